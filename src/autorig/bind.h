/* Skin weights for an upright mesh's points. */
#ifndef KKH_AUTORIG_BIND_H
#define KKH_AUTORIG_BIND_H

#include "autorig/fit.h"
#include "autorig/heat.h"

typedef enum kkh_bone_chain {
    KKH_CHAIN_TRUNK,
    KKH_CHAIN_HEAD,
    KKH_CHAIN_ARM_L,
    KKH_CHAIN_ARM_R,
    KKH_CHAIN_LEG_L,
    KKH_CHAIN_LEG_R,
    KKH_CHAIN_COUNT
} kkh_bone_chain;

/* The bone that a point starts with, before the heat spreads. */
typedef struct kkh_seed_bone {
    uint8_t joint;
    uint8_t limb;
    bool seen;      /* there is flesh all the way to the bone */
    bool rigid;     /* in the skull, or in a prop */
    float distance; /* over which the weight gives way to its neighbours' */
} kkh_seed_bone;

/* Fills in a seed for each point. `normals` may have any length. */
void kkh_find_seed_bones(const kkh_upright_mesh *upright, const kkh_fit *fit, const kkh_vec3 *normals,
                         kkh_seed_bone *seeds);

/* Links the points of smaller pieces to the larger piece that they lie on. False when out of memory. */
bool kkh_link_layers(kkh_upright_mesh *upright, const kkh_seed_bone *seeds, const float *areas,
                     kkh_layer_links *layer_links);

/* After the spreading, copies to each close-lying point the weights of the surface under it. */
void kkh_copy_layer_weights(const kkh_layer_links *layer_links, kkh_heat *heat);

/* Writes four joints and weights for each of the mesh's vertices. False when out of memory. */
bool kkh_bind_skin(kkh_upright_mesh *upright, const kkh_fit *fit, uint32_t vertex_count, uint16_t *joints,
                   float *weights);

#endif
