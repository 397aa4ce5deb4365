/* Works out the skin's texels. textures.c rasterises each triangle in UV space, and a kernel shades it. */
#ifndef KKH_SKIN_SHADER_H
#define KKH_SKIN_SHADER_H

#include "base/kernel.h"
#include "skin/creases.h"
#include "skin/textures.h"

enum {
    KKH_GRAIN_SIDE = 128,
    KKH_MAX_FRAGMENTS = 256,
    KKH_PADDED_CREASES = (KKH_FACE_CREASES + KKH_BLOCK - 1) / KKH_BLOCK * KKH_BLOCK,
    KKH_HEIGHT_STEPS = 48, /* of a height's byte, to a millimetre */
    KKH_LEVEL_HEIGHT = 191
};

/* How far a finger's creases reach back from its middle joint, in millimetres, and a nail's fold from the
 * nail. */
#define KKH_KNUCKLE_REACH (-12.0f)
#define KKH_NAIL_RINGS 4.0f

/* In millimetres from the eyes. */
#define KKH_FACE_BOTTOM (-160.0f)
#define KKH_FACE_BACK (-75.0f)
#define KKH_LOWEST_HAND (-1100.0f)

/* All creases and oily skin of the head lie within this. */
static inline bool kkh_is_on_face(const kkh_skin_coords *coords)
{
    return coords->at.y > KKH_FACE_BOTTOM && coords->at.z > KKH_FACE_BACK;
}

/* Soles count as palms too, but have none. */
static inline bool kkh_has_hand_creases(const kkh_skin_coords *coords)
{
    return coords->knuckles[1] > KKH_KNUCKLE_REACH || (coords->palm > 0.1f && coords->at.y > KKH_LOWEST_HAND);
}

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
    uint32_t side_bits;          /* a side has 2 to this power texels, and the sheen's half as many */
    uint8_t *colours;
    uint8_t *heights; /* a byte a texel, at the age of 90; or NULL */
    uint8_t *sheen;
    float crease_lows[2][KKH_PADDED_CREASES]; /* the box that each of the face's may reach */
    float crease_highs[2][KKH_PADDED_CREASES];
} kkh_skin_target;

static inline uint32_t kkh_sheen_texel(uint32_t side_bits, uint32_t texel)
{
    return (texel >> (side_bits + 1) << (side_bits - 1)) + ((texel & ((1u << side_bits) - 1)) >> 1);
}

/* Texels of one triangle. The kernel pads the arrays to its width with the last of them. */
typedef struct kkh_skin_fragments {
    const kkh_skin_coords *corners[3];
    kkh_skin_sheen sheens[3];
    uint32_t count;
    uint32_t texels[KKH_MAX_FRAGMENTS + KKH_BLOCK];
    float weights[2][KKH_MAX_FRAGMENTS + KKH_BLOCK]; /* of the second and third corners */
} kkh_skin_fragments;

typedef struct kkh_skin_shader_kernels {
    void (*start)(kkh_skin_target *target); /* fills in the boxes */
    void (*shade)(const kkh_skin_target *target, kkh_skin_fragments *fragments);
} kkh_skin_shader_kernels;

KKH_DECLARE_WIDE(kkh_skin_shader_kernels, kkh_skin_shader);

#endif
