/* Where each pigment goes: every vertex of the skin has doses of up to three. */
#ifndef KKH_SKIN_DOSES_H
#define KKH_SKIN_DOSES_H

#include "skin/pictures.h"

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
    KKH_PALM,
    KKH_NAIL,
    KKH_PIGMENTS
} kkh_pigment;

enum {
    KKH_DOSE_STEPS = 32, /* of a dose above none */
    KKH_DOSES = 3,
    KKH_SHADES = 32 /* from white, for the tongue and whatever else is not skin */
};

typedef struct kkh_dosage {
    uint16_t doses[KKH_DOSES]; /* pigment x (KKH_DOSE_STEPS + 1) + step, the strongest first */
} kkh_dosage;

/* Vertices share few dosages, and those are mixed once. */
typedef struct kkh_skin_plan {
    kkh_skin_pictures pictures;
    uint32_t dosage_count;
    const kkh_dosage *dosages;
    const uint16_t *dosage_of; /* for each of the body's vertices, after the KKH_SHADES */
} kkh_skin_plan;

/* From the cache. */
kkh_status kkh_skin_plan_get(kkh_cache *cache, const kkh_face_survey *survey, const kkh_skin_plan **plan,
                             kkh_error *error);

#endif
