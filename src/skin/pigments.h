/* Where each pigment goes: every vertex of the skin has up to three. */
#ifndef KKH_SKIN_PIGMENTS_H
#define KKH_SKIN_PIGMENTS_H

#include "skin/survey.h"

typedef enum kkh_pigment {
    KKH_FLUSH,
    KKH_MELANIN,
    KKH_EYE_SHADE,
    KKH_LASH_LINE,
    KKH_LID_RIM,
    KKH_UPPER_LIP,
    KKH_LOWER_LIP,
    KKH_MOUTH,
    KKH_BEARD,
    KKH_SUNKEN,  /* where a face darkens and hollows with the years */
    KKH_SPOTTED, /* blotches that come with the years */
    KKH_PALM,
    KKH_NAIL,
    KKH_PIGMENTS
} kkh_pigment;

enum {
    KKH_WEIGHT_STEPS = 32, /* of a weight above 0 */
    KKH_MIX_PIGMENTS = 3,
    KKH_SHADES = 32 /* from white, for the tongue and whatever else is not skin */
};

typedef struct kkh_pigment_mix {
    uint16_t weights[KKH_MIX_PIGMENTS]; /* pigment x (KKH_WEIGHT_STEPS + 1) + step, the strongest first */
} kkh_pigment_mix;

/* Many vertices have the same mix, so a look works out the colour of each mix once. */
typedef struct kkh_pigment_map {

    uint32_t mix_count;
    const kkh_pigment_mix *mixes;
    const uint16_t *mix_of; /* for each of the body's vertices: a shade, or KKH_SHADES plus its mix */
} kkh_pigment_map;

/* From the cache. */
kkh_status kkh_pigment_map_get(kkh_cache *cache, const kkh_skin_survey *survey, const kkh_pigment_map **map,
                               kkh_error *error);

#endif
