/* What a body stands on. */
#ifndef KKH_BODY_FLOOR_H
#define KKH_BODY_FLOOR_H

#include "body/roles.h"

/* Whether the feet and toes have over half of the vertex's weight. Only these meet the floor, so that a
 * drooping tail or hem does not lift the body. */
static inline bool kkh_on_foot(const kkh_body *body, const kkh_roles *roles, size_t vertex)
{
    float weight = 0.0f;
    for (size_t at = 4 * vertex; at < 4 * vertex + 4; at++)
        if (kkh_role_is_foot(roles->carrier[body->joints[at]]))
            weight += body->weights[at];
    return weight > 0.5f;
}

enum {
    KKH_CACHED_JOINTS = 64
};

/* Skinning matrices of one pose, made as they are needed. Feet use few joints, so this spares the caller a
 * buffer and the stack a whole rig's matrices. */
typedef struct kkh_matrix_cache {
    const kkh_rig *rig;
    const kkh_transform *pose;
    uint32_t joints[KKH_CACHED_JOINTS];
    float matrices[KKH_CACHED_JOINTS][16];
} kkh_matrix_cache;

void kkh_matrix_cache_open(kkh_matrix_cache *cache, const kkh_rig *rig, const kkh_transform *pose);
kkh_vec3 kkh_skin_vertex(kkh_matrix_cache *cache, const kkh_body *body, size_t vertex);

/* KKH_ERROR_ARGUMENT unless the body has vertices with weights, and a rig within the limit. */
kkh_status kkh_require_skinned(const kkh_body *body, kkh_error *error);

#endif
