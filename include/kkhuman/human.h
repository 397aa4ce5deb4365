/* The human: a body baked from a look, and the state that makes reshaping it cheap. */
#ifndef KKHUMAN_HUMAN_H
#define KKHUMAN_HUMAN_H

#include "body.h"
#include "budget.h"
#include "look.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_human kkh_human;

typedef enum kkh_skeleton {
    KKH_SKELETON_MAKEHUMAN = 0, /* the pack's own: 163 bones, with a face */
    KKH_SKELETON_UAL = 1        /* the 65 joints of Quaternius' Universal Animation Library */
} kkh_skeleton;

typedef enum kkh_rest_pose {
    KKH_REST_AS_MODELLED = 0, /* for a body baked from a look, an A */
    KKH_REST_T = 1            /* needs KKH_SKELETON_UAL */
} kkh_rest_pose;

typedef enum kkh_bake_flags {
    KKH_BAKE_TANGENTS = 1,
    KKH_BAKE_FACE_SHAPES = 2, /* ARKit's 52 shapes and the 15 Oculus visemes, as morphs */
    /* Leaves the base layer off an adult. Under 18, opaque cloth that is not the skin's colour covers
     * the body from the shoulders to mid-thigh, whatever the flags say. */
    KKH_BAKE_NO_BASE_LAYER = 4,
    /* The pack's own eyes and flat colours: no painted skin, no eyeballs of ours, no brows or lashes. */
    KKH_BAKE_PLAIN_FACE = 8,
    /* Adds chains of joints to hanging hair, skirts and capes, and skins those to them: see sway.h. Under
     * budgets only level 0 has them, over and above its limit on joints, and a lean human has none.
     * kkh_reshape then does the work of kkh_restyle. */
    KKH_BAKE_SPRING_BONES = 16
} kkh_bake_flags;

typedef struct kkh_bake_options {
    size_t size;
    kkh_allocator allocator; /* zero takes the pack's */
    kkh_reporter reporter;   /* hears of garments and hairstyles that are missing; kept for kkh_restyle */
    const struct kkh_assets *assets; /* more to wear than what is built in; must outlive the human */
    uint32_t flags;                  /* kkh_bake_flags */
    kkh_skeleton skeleton;
    kkh_rest_pose rest_pose;
    uint32_t lod;            /* 0 is full detail; 1, 2 and 3 have about 50%, 20% and 6% of the triangles */
    uint32_t hair_triangles; /* the most that grown hair may have at full detail; zero means 15,000 */
    /* Up to the first NULL, each gives the human a level: a body within that budget, with no more detail than
     * `lod` allows. They are copied. A limit on joints that the pack's rig exceeds implies KKH_SKELETON_UAL.
     */
    const kkh_budget *budgets[KKH_MAX_BUDGETS];
    kkh_image_decoder decoder; /* kept for kkh_restyle */
} kkh_bake_options;

typedef struct kkh_range {
    uint32_t first;
    uint32_t count;
} kkh_range;

#define KKH_MAX_RANGES 32

/* What to upload after a change. */
typedef struct kkh_changes {
    /* The vertices whose positions, normals or tangents changed lie in these ascending, disjoint ranges. */
    uint32_t range_count;
    kkh_range ranges[KKH_MAX_RANGES];
    bool joints_moved;      /* the rig's rest pose and inverse bind matrices */
    bool colours_changed;   /* the vertex colours */
    bool materials_changed; /* the materials' numbers */
    bool images_changed; /* which images the materials name, or the pixels of those that the library made */
    bool rebuilt;        /* every array of the body is new, and so are its counts */
} kkh_changes;

/* Bakes a look. The result is the same, bit for bit, on every machine. The look is copied. Allocates.
 * Many threads may bake from one pack. The first bake to need a table or a garment's cut works it out and
 * keeps it in the pack, which may cost a frame: kkh_pack_prepare pays that early. */
KKH_API kkh_human *kkh_bake(const kkh_look *look, const kkh_bake_options *options, kkh_error *error);

/* Puts the look's clothes and hair on any rigged body, which must outlive the result and stay as it is: do
 * not reshape or restyle a human whose body is dressed. The look's sliders and the options' skeleton and
 * rest pose play no part. Allocates. Any thread. */
KKH_API kkh_human *kkh_dress(const kkh_body *body, const kkh_look *look, const kkh_bake_options *options,
                             kkh_error *error);

KKH_API void kkh_human_destroy(kkh_human *human);

/* The human's body, or its first level's. The pointer lasts as long as the human, and its arrays until a
 * change says `rebuilt`. Under a budget or at a `lod` above 0, every vertex is in a triangle. No allocation.
 */
KKH_API const kkh_body *kkh_human_body(const kkh_human *human);

/* The body for one of the options' budgets, or NULL past the last. A human with no budget has level 0 alone.
 * Each level's joints are the first so many of the level that has the most, so the skinning matrices of that
 * one pose them all. `changes` may be NULL, or is told what the last bake, reshape or restyle changed in this
 * level; a human with no budget says `rebuilt`. No allocation. */
KKH_API const kkh_body *kkh_human_level(const kkh_human *human, uint32_t level, kkh_changes *changes);

/* Gives the human the sliders and colours of `look`, in place. Skin, skeleton and clothes then equal a fresh
 * bake bit for bit. Grown hair rides the scalp at its old length, and face shapes stay as they were, until
 * kkh_restyle. A look that wears something else is KKH_ERROR_RESTYLE, as is an age that crosses 18, under
 * which more is covered. A look whose pack has another id is KKH_ERROR_MISMATCH. `changes` may be NULL.
 * No allocation, unless a budget forces a level to be made again, and then `changes` says `rebuilt`: if the
 * human is lean, if an image in an atlas gives way to another, or if the level had to be decimated. */
KKH_API kkh_status kkh_reshape(kkh_human *human, const kkh_look *look, kkh_changes *changes,
                               kkh_error *error);

/* Gives the human all of `look`: changes its garments and hairstyle, regrows its hair and remakes its face
 * shapes, so that it equals a fresh bake. Call it when a slider comes to rest. Allocates. */
KKH_API kkh_status kkh_restyle(kkh_human *human, const kkh_look *look, kkh_changes *changes,
                               kkh_error *error);

typedef enum kkh_hit_zone {
    KKH_HIT_HEAD = 0,
    KKH_HIT_CHEST = 1,
    KKH_HIT_HIPS = 2,
    KKH_HIT_LEFT_UPPER_ARM = 3,
    KKH_HIT_LEFT_FOREARM = 4,
    KKH_HIT_LEFT_HAND = 5,
    KKH_HIT_LEFT_THIGH = 6,
    KKH_HIT_LEFT_SHIN = 7,
    KKH_HIT_LEFT_FOOT = 8,
    KKH_HIT_RIGHT_UPPER_ARM = 9,
    KKH_HIT_RIGHT_FOREARM = 10,
    KKH_HIT_RIGHT_HAND = 11,
    KKH_HIT_RIGHT_THIGH = 12,
    KKH_HIT_RIGHT_SHIN = 13,
    KKH_HIT_RIGHT_FOOT = 14,
    KKH_HIT_COUNT = 15
} kkh_hit_zone;

typedef struct kkh_capsule {
    float from[3];
    float to[3];
    float radius;
    uint32_t joint; /* whose skinning matrix poses it: of the human's rig, or for a look of the pack's own */
} kkh_capsule;

/* Of the bare skin, at rest. */
typedef struct kkh_measures {
    float height;
    float eye_height;
    float bounds_min[3];
    float bounds_max[3];
    kkh_capsule capsules[KKH_HIT_COUNT];
} kkh_measures;

/* Measures a look without baking it, as a server would. Height and bounds come from the vertices that can be
 * outermost, and are within a few millimetres of a bake's. Only a pack's first measuring allocates, from the
 * pack's allocator. Any thread. */
KKH_API kkh_status kkh_look_measure(const kkh_look *look, kkh_measures *measures, kkh_error *error);

/* The same figures for a human from kkh_bake as it is now: raised by its shoes, which `height` leaves out,
 * and in its rest pose. In a T, the bounds are the whole body's. Allocates as kkh_look_measure does. */
KKH_API kkh_status kkh_human_measure(const kkh_human *human, kkh_measures *measures, kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif
