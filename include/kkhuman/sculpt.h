/* Making a person without touching sliders: from presets, from other people, from a tape measure, and by
 * pulling the skin. See docs/sculpting.md.
 *
 * A call that changes a look quantises what it changes, leaves it inside the game's limits, and gives the
 * same result on every platform. Nothing here allocates unless it says so, except in the pack on its first
 * use. */
#ifndef KKHUMAN_SCULPT_H
#define KKHUMAN_SCULPT_H

#include "dress.h"
#include "human.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_sculpt_options {
    size_t size;
    const kkh_limits *limits; /* NULL means any adult */
    uint32_t locks;           /* kkh_traits that stay as the look has them, as far as the limits allow */
} kkh_sculpt_options;

/* ---- Presets ---- */

/* Any number of threads may read one. */
typedef struct kkh_presets kkh_presets;

/* Lent by its list. Later releases may add fields at the end. */
typedef struct kkh_preset {
    const char *name;  /* such as "silver-pixie", or for a part "nose/button" */
    const char *label; /* for a player */
    const char *group; /* "people", "body", "face", "eyes", "nose", "mouth" or "ears" */
    uint32_t traits;   /* the kkh_traits that it sets */
} kkh_preset;

/* The built-in presets, group by group. Saves in the catalogue's presets/GROUP/ take the place of that
 * group's; one that cannot be read is reported and skipped. `assets` and `reporter` may be NULL, and are not
 * kept. The pack must outlive the list. Allocates from the pack's allocator. Any thread. */
KKH_API kkh_presets *kkh_presets_create(const kkh_pack *pack, const kkh_assets *assets,
                                        const kkh_reporter *reporter, kkh_error *error);
KKH_API void kkh_presets_destroy(kkh_presets *presets);

/* NULL past the last, or if none has that name in any letter case. */
KKH_API const kkh_preset *kkh_presets_at(const kkh_presets *presets, uint32_t index);
KKH_API const kkh_preset *kkh_presets_find(const kkh_presets *presets, const char *name);

/* Gives the look the preset's traits, and keeps its others. A look of another pack is KKH_ERROR_MISMATCH. */
KKH_API kkh_status kkh_look_apply_preset(kkh_look *look, const kkh_preset *preset,
                                         const kkh_sculpt_options *options, kkh_error *error);

/* ---- From other people. `look` may be one of them. Looks of different packs are KKH_ERROR_MISMATCH. ---- */

/* "More like this": changes the features, build and colouring a little, by a seed. `amount` runs from 0, the
 * same person, to 1, someone else; 0.5 suits a grid. Gender, age and all that is worn stay. */
KKH_API kkh_status kkh_look_vary(kkh_look *look, uint64_t seed, float amount,
                                 const kkh_sculpt_options *options, kkh_error *error);

/* The person `amount` of the way from `a`, at 0, to `b`, at 1. What cannot be mixed, such as a hairstyle, is
 * the nearer one's, and at 0.5 is `a`'s. */
KKH_API kkh_status kkh_look_blend(kkh_look *look, const kkh_look *a, const kkh_look *b, float amount,
                                  const kkh_sculpt_options *options, kkh_error *error);

/* Draws a child of `a` and `b`: each feature takes after one or the other, and the colouring after both. Hair
 * and clothes are drawn, within the limits and locks of `random`, which may be NULL. `years` is the age,
 * or 0 to draw one; an age outside the limits is KKH_ERROR_NOT_ALLOWED. One seed is one person at every age.
 * To choose the gender, set it in `look` and lock it. */
KKH_API kkh_status kkh_look_relative(kkh_look *look, const kkh_look *a, const kkh_look *b, uint64_t seed,
                                     float years, const kkh_random_options *random, kkh_error *error);

/* ---- The tape measure ---- */

typedef enum kkh_tape {
    KKH_TAPE_HEIGHT = 0,
    KKH_TAPE_CHEST = 1, /* this and the next two are girths, with the tape taut across hollows */
    KKH_TAPE_WAIST = 2,
    KKH_TAPE_HIPS = 3,
    KKH_TAPE_INSIDE_LEG = 4, /* from the crotch to the floor */
    KKH_TAPE_COUNT = 5
} kkh_tape;

#define KKH_TAPE_TOLERANCE 0.01f

/* Measures the bare body, in metres, without baking it. Any thread. */
KKH_API kkh_status kkh_look_get_tape(const kkh_look *look, float metres[KKH_TAPE_COUNT], kkh_error *error);

/* Changes the build as little as gives it these measures; one that is 0 is left free. Gender, age, ancestry
 * and the features stay. If no body has them all, the look gets the nearest and the call still succeeds:
 * `missed`, which may be NULL, gets the bit 1 << kkh_tape of each that is off by over KKH_TAPE_TOLERANCE. */
KKH_API kkh_status kkh_look_set_tape(kkh_look *look, const float metres[KKH_TAPE_COUNT],
                                     const kkh_sculpt_options *options, uint32_t *missed, kkh_error *error);

/* ---- Pulling. Rays are in the space of the human's body, and their directions may have any length. ---- */

/* One pointer's hold on one figure. It belongs to one thread at a time. */
typedef struct kkh_pull kkh_pull;

/* Lent by the pull, until its next pick. Later releases may add fields at the end. */
typedef struct kkh_pick {
    const char *part; /* a key such as "nose" or "upper-arm"; docs/sculpting.md lists them */
    uint32_t trait;   /* the one of kkh_traits that the part belongs to */
    uint32_t side;    /* KKH_SLIDER_LEFT, KKH_SLIDER_RIGHT, or 0 for a part that is not one of a pair */
    uint32_t slider;  /* the part's slider that is most particular to this point: a control to open */
    float point[3];   /* on the skin. It follows a drag */
    float miss;       /* in a drag, how far the point is from the ray: over 2 mm, it can go no farther */
} kkh_pick;

/* The pack must outlive it. Allocates about 1 MB from the pack's allocator. */
KKH_API kkh_pull *kkh_pull_create(const kkh_pack *pack, kkh_error *error);
KKH_API void kkh_pull_destroy(kkh_pull *pull);

/* Finds the skin under a ray, through any hair and clothes, and ends any drag. `posed` is NULL for the figure
 * at rest, or has the 3 floats of each of its vertices as they are drawn; it is ignored under a budget, at a
 * `lod` above 0 and with a proxy. NULL for a miss, and for a human that was not baked from a look of the
 * pull's pack. */
KKH_API const kkh_pick *kkh_pull_pick(kkh_pull *pull, const kkh_human *human, const float *posed,
                                      const float origin[3], const float direction[3]);

/* Writes for each vertex of the human's body how much it belongs to the picked part, from 0 to 1, and with
 * `mirrored` to its twin as well. What is worn takes after the skin under it. All are 0 without a pick. */
KKH_API void kkh_pull_highlight(kkh_pull *pull, const kkh_human *human, bool mirrored, float *weights);

/* Takes hold of the picked point, on the look that the human has. With `mirrored` both sides move alike.
 * Without a pick it is KKH_ERROR_ARGUMENT, and a look outside the limits is KKH_ERROR_NOT_ALLOWED. The
 * options are not kept. */
KKH_API kkh_status kkh_pull_begin(kkh_pull *pull, const kkh_look *look, bool mirrored,
                                  const kkh_sculpt_options *options, kkh_error *error);

/* Sets the look's sliders to the smallest change, from where the drag began, that puts the point on this ray
 * or nearest to it. So a pointer that comes back undoes the drag. One drag stops well short of putting all of
 * a part's sliders at their ends, and another goes on from there. Call kkh_reshape afterwards. */
KKH_API kkh_status kkh_pull_drag(kkh_pull *pull, kkh_look *look, const float origin[3],
                                 const float direction[3], kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif
