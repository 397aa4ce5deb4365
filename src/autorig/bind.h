/* Skin weights for a figure's points. */
#ifndef KKH_AUTORIG_BIND_H
#define KKH_AUTORIG_BIND_H

#include "autorig/fit.h"
#include "autorig/heat.h"

typedef enum kkh_limb {
    KKH_LIMB_TRUNK,
    KKH_LIMB_HEAD,
    KKH_LIMB_ARM_L,
    KKH_LIMB_ARM_R,
    KKH_LIMB_LEG_L,
    KKH_LIMB_LEG_R,
    KKH_LIMB_COUNT
} kkh_limb;

/* The bone that holds a point before the heat spreads. */
typedef struct kkh_hold {
    uint8_t joint;
    uint8_t limb;
    bool seen;      /* there is flesh all the way to the bone */
    bool rigid;     /* in the skull, or in a prop */
    float distance; /* over which the weight gives way to its neighbours' */
} kkh_hold;

/* Fills in a hold for each point. `normals` may have any length. */
void kkh_find_holds(const kkh_figure *figure, const kkh_fit *fit, const kkh_vec3 *normals, kkh_hold *holds);

/* Ties the points of smaller pieces to the larger piece that they lie on. False when out of memory. */
bool kkh_tie_pieces(kkh_figure *figure, const kkh_hold *holds, const float *areas, kkh_ties *ties);

/* Takes up what slack the spreading left: a point that lies close gets the very heat that is under it. */
void kkh_tighten_ties(const kkh_ties *ties, kkh_heat *heat);

/* Writes four joints and weights for each of the mesh's vertices. False when out of memory. */
bool kkh_bind_skin(kkh_figure *figure, const kkh_fit *fit, uint32_t vertex_count, uint16_t *joints,
                   float *weights);

#endif
