/* UAL's joints in an upright mesh, from its markers and its shape. */
#ifndef KKH_AUTORIG_FIT_H
#define KKH_AUTORIG_FIT_H

#include "autorig/slices.h"
#include "body/ual.h"

#include <kkhuman/autorig.h>

typedef struct kkh_fit {
    kkh_vec3 origins[KKH_UAL_COUNT];
    bool takes_skin[KKH_UAL_COUNT];   /* not so the fingers that the mesh lacks */
    float half_widths[KKH_UAL_COUNT]; /* of the trunk, at its joints */
    kkh_vec3 chin;
    kkh_vec3 crown; /* in the top of the skull */
    kkh_vec3 hand_ends[2];
    uint32_t finger_counts[2];
} kkh_fit;

/* Both are false when out of memory. */
bool kkh_fit_skeleton(kkh_upright_mesh *upright, const kkh_markers *markers, kkh_fit *fit);
bool kkh_fit_hands(kkh_upright_mesh *upright, kkh_fit *fit); /* after the rest of the arms */

#endif
