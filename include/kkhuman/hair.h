/* Hair: the styles on offer, and the guide strands and motion of a human's hair.
 *
 * A bake needs none of this. It grows the look's style into the body's `hair` surfaces, which are skinned and
 * drawn like the rest. A kkh_hair is for drawing strands of your own, or for swinging that mesh alone; sway.h
 * swings it together with the clothes.
 * Use each kkh_hair from one thread at a time; different ones may be stepped side by side. */
#ifndef KKHUMAN_HAIR_H
#define KKHUMAN_HAIR_H

#include "human.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_hairstyles kkh_hairstyles;
typedef struct kkh_hair kkh_hair;

/* Later releases may add fields at the end of kkh_hairstyle and kkh_guides. */
typedef struct kkh_hairstyle {
    const char *name;  /* what a look and a share code carry */
    const char *label; /* for the player, in English */
    const char *group; /* a heading for a menu, such as "Cuts" or "Braids and locs" */
} kkh_hairstyle;

/* Lists the built-in styles in the order of a menu, and then those of `assets`. A game's style takes the
 * place of a built-in one of its name, and a broken one is an error. `assets` and `allocator` may be NULL.
 * Allocates. Any thread. */
KKH_API kkh_hairstyles *kkh_hairstyles_create(const struct kkh_assets *assets, const kkh_allocator *allocator,
                                              kkh_error *error);
/* Likewise the beards, whose names go in a look's KKH_LOOK_BEARD. */
KKH_API kkh_hairstyles *kkh_beards_create(const struct kkh_assets *assets, const kkh_allocator *allocator,
                                          kkh_error *error);
KKH_API void kkh_hairstyles_destroy(kkh_hairstyles *styles);

/* No allocation. Past the last style, NULL. */
KKH_API uint32_t kkh_hairstyles_count(const kkh_hairstyles *styles);
KKH_API const kkh_hairstyle *kkh_hairstyles_at(const kkh_hairstyles *styles, uint32_t index);

/* What hairs do around their guide, which is the lock's centre line. */
typedef enum kkh_hair_pattern {
    KKH_HAIR_STRAIGHT = 0,
    KKH_HAIR_WAVE = 1, /* a flat S */
    KKH_HAIR_COIL = 2, /* a helix */
    KKH_HAIR_ZIGZAG = 3,
    KKH_HAIR_BRAID = 4, /* three strands, plaited */
    KKH_HAIR_TWIST = 5, /* two strands, wound together */
    KKH_HAIR_LOC = 6    /* one matted rope */
} kkh_hair_pattern;

/* The hair at rest, in the space of the human's body, for a strand renderer. */
typedef struct kkh_guides {
    uint32_t guide_count;
    uint32_t points_per_guide;
    const float *points;  /* 3 a point: one guide after another, each from its root on the skin to its tip */
    const float *normals; /* 3 a point: out of the mass of the hair, to shade with and to orient curls */
    const float *radii;   /* for each guide, how far from it its hairs spread at the root */
    float tip_spread;     /* the same at the tip, as a share of that */
    uint32_t hairs_per_guide; /* enough to cover the scalp */
    kkh_hair_pattern pattern;
    float turns_per_metre; /* of the pattern, along the guide */
    float pattern_radius;
    float frizz;          /* how far single hairs stray */
    float root_colour[3]; /* linear RGB */
    float tip_colour[3];
    float roughness;
    uint32_t head_joint;   /* in the body's rig; it carries the roots */
    float scalp_centre[3]; /* of the sphere that fits the scalp best */
    float scalp_radius;
} kkh_guides;

typedef struct kkh_hair_options {
    size_t size;
    kkh_allocator allocator; /* zero takes the human's */
    float gravity[3];        /* in the world, in m/s2; zero means 9.81 along -Y */
} kkh_hair_options;

/* Where the figure is at the end of a step. Zero it and set `size`, as with options. */
typedef struct kkh_hair_frame {
    size_t size;
    float seconds; /* since the last step. Any time from 0 up is stable; at most 1/15 s of it is simulated */
    /* The matrices that you skin the body with, 16 floats for each joint of its rig: the joint's pose in the
     * model's space times its inverse bind. NULL is the rest pose. */
    const float *skinning;
    const float *world; /* 16 floats, from the model's space to the world, in metres; NULL is the identity */
    float wind[3];      /* the air's velocity in the world, in m/s; a breeze is about 3 */
    bool teleported;    /* carry the hair along without a swing; a jump too fast to be real does so too */
} kkh_hair_frame;

/* Takes a copy of the human's hair, and of the shape of its body and clothes to collide with. Make another
 * after the human changes. It does not need the human afterwards. A human with no grown hair is
 * KKH_ERROR_NOT_FOUND. Allocates. Any thread. */
KKH_API kkh_hair *kkh_hair_create(const kkh_human *human, const kkh_hair_options *options, kkh_error *error);
KKH_API void kkh_hair_destroy(kkh_hair *hair);

/* The guides at rest, which last as long as `hair`. No allocation. */
KKH_API const kkh_guides *kkh_hair_guides(const kkh_hair *hair);

/* The vertices of the human's body that the hair moves. No allocation. */
KKH_API kkh_range kkh_hair_vertices(const kkh_hair *hair);

/* Moves the hair under gravity, inertia, wind and its style's hold. Numbers that are not finite, a negative
 * time and a matrix with no inverse are KKH_ERROR_ARGUMENT. No allocation. */
KKH_API kkh_status kkh_hair_step(kkh_hair *hair, const kkh_hair_frame *frame, kkh_error *error);

/* Whether the hair has come to rest: the last step moved nothing, so there is nothing to upload, and steps
 * cost next to nothing until the figure or the wind moves. No allocation. */
KKH_API bool kkh_hair_resting(const kkh_hair *hair);

/* Writes three floats for each of kkh_hair_vertices, starting with its first, `stride` bytes apart (0 means
 * 12). They are in the rest pose's space: put them in the place of the body's own and skin them as ever,
 * with the matrices of the last step. `normals` may be NULL. No allocation. */
KKH_API void kkh_hair_write_vertices(kkh_hair *hair, float *positions, float *normals, size_t stride);

/* Writes the guides' points, and their normals unless that is NULL, as they are after the last step: posed,
 * in the model's space, and laid out as in kkh_guides. No allocation. */
KKH_API void kkh_hair_write_guides(kkh_hair *hair, float *points, float *normals);

#ifdef __cplusplus
}
#endif

#endif
