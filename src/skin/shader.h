/* Works out the skin's texels. textures.c rasterises each triangle in UV space, and a kernel shades it. */
#ifndef KKH_SKIN_SHADER_H
#define KKH_SKIN_SHADER_H

#include "base/kernel.h"
#include "skin/creases.h"
#include "skin/textures.h"

enum {
    KKH_GRAIN_SIDE = 128,
    KKH_MAX_FRAGMENTS = 256,
    KKH_HEIGHT_STEPS = 48, /* of a height's byte, to a millimetre */
    KKH_LEVEL_HEIGHT = 191
};

/* How far a finger's creases reach back from its middle joint, in millimetres, and a nail's fold from the
 * nail. */
#define KKH_KNUCKLE_REACH (-12.0f)
#define KKH_NAIL_RINGS 4.0f

/* One texel of a tile of noises, each from about -1 to 1. */
typedef struct kkh_skin_grain {
    float blotch, fleck, pore;
    float wander; /* of creases from their course */
} kkh_skin_grain;

/* What is smooth enough to be worked out for each vertex. */
typedef struct kkh_skin_sheen {
    float occlusion, roughness;
} kkh_skin_sheen;

typedef struct kkh_skin_target {
    const kkh_skin_grain *grain; /* KKH_GRAIN_SIDE squared */
    uint8_t *colours;
    uint8_t *heights; /* a byte a texel, at the age of 90; or NULL */
    uint8_t *sheen;
} kkh_skin_target;

/* Texels of one triangle. The kernel pads the arrays to its width. */
typedef struct kkh_skin_fragments {
    const kkh_skin_coords *corners[3];
    kkh_skin_sheen sheens[3];
    uint32_t count;
    uint32_t texels[KKH_MAX_FRAGMENTS], sheen_texels[KKH_MAX_FRAGMENTS];
    uint32_t grains[KKH_MAX_FRAGMENTS + KKH_BLOCK];
    float weights[2][KKH_MAX_FRAGMENTS + KKH_BLOCK]; /* of the second and third corners */
} kkh_skin_fragments;

typedef struct kkh_skin_shader_kernels {
    void (*shade)(const kkh_skin_target *target, kkh_skin_fragments *fragments);
} kkh_skin_shader_kernels;

KKH_DECLARE_WIDE(kkh_skin_shader_kernels, kkh_skin_shader);

#endif
