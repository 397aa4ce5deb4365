/* A skirt's joint weights as a function of the place alone: a quadratic B-spline over a coarse grid, which
 * runs down the legs and round the left half of the body. tools/skirt_weights fits its control points. */
#ifndef KKH_GARMENT_CUT_SKIRT_FIELD_H
#define KKH_GARMENT_CUT_SKIRT_FIELD_H

#include "garment/recipe/recipe.h"

/* Each has a grid of its own. */
typedef enum kkh_skirt_kind {
    KKH_SKIRT_SHORT, /* or open: the thighs are drawn up to the lap */
    KKH_SKIRT_CLOSE, /* about knee-length, as is the next */
    KKH_SKIRT_FLARED,
    KKH_SKIRT_LONG, /* it needs the calves to hold it */
    KKH_SKIRT_KINDS
} kkh_skirt_kind;

enum {
    KKH_SKIRT_ROWS = 25,
    KKH_SKIRT_COLUMNS = 18, /* from the middle of the front to the middle of the back */
    KKH_SKIRT_GRID = KKH_SKIRT_ROWS * KKH_SKIRT_COLUMNS,
    KKH_SKIRT_CELLS = KKH_SKIRT_KINDS * KKH_SKIRT_GRID,
    KKH_SKIRT_TAPS = 9
};

/* The bones that have weights; the pelvis has the rest. */
typedef enum kkh_skirt_bone {
    KKH_SKIRT_LEFT_THIGH,
    KKH_SKIRT_LEFT_SHIN,
    KKH_SKIRT_RIGHT_THIGH,
    KKH_SKIRT_RIGHT_SHIN,
    KKH_SKIRT_BONES
} kkh_skirt_bone;

#define KKH_SKIRT_OTHER_LEG 2u /* a bone's number, exclusive-or this, is its twin's */

/* Of kkh_skirt_place's `down`. */
#define KKH_SKIRT_FIRST_ROW (-0.45f)
#define KKH_SKIRT_ROW_STEP 0.1f

typedef struct kkh_skirt_place {
    float down;   /* 0 at the hip joints, 1 at the knees and 2 at the ankles */
    float around; /* 0 in front and 1 behind; below 0 on the right */
} kkh_skirt_place;

/* `leg` is the left hip, knee and ankle at rest, and `middle` the x of the body's plane of symmetry. */
kkh_skirt_place kkh_skirt_place_of(const kkh_vec3 leg[3], float middle, kkh_vec3 position);

/* One control point's part in the weights at a place. */
typedef struct kkh_skirt_tap {
    uint16_t cell;
    uint16_t mirror; /* 0 or KKH_SKIRT_OTHER_LEG */
    float share;
} kkh_skirt_tap;

kkh_skirt_kind kkh_skirt_kind_of(const kkh_recipe *recipe, const kkh_pattern_piece *skirt);

void kkh_skirt_taps(kkh_skirt_kind kind, kkh_skirt_place place, kkh_skirt_tap taps[KKH_SKIRT_TAPS]);

/* About the waist a skirt keeps this share of the skin's own weights, which the top over it has too. */
float kkh_skirt_skin_share(kkh_skirt_place place, bool is_open);

/* Each front of an open coat goes with its own leg, which takes this share of the other's weights. */
float kkh_skirt_parting(kkh_skirt_place place);

/* Percentages, in skirt_weights.c. */
extern const uint8_t kkh_skirt_weights[KKH_SKIRT_BONES][KKH_SKIRT_CELLS];

#endif
