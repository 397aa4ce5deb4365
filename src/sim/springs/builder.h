/* What the makers of hair's and cloth's chains share. */
#ifndef KKH_SIM_SPRINGS_BUILDER_H
#define KKH_SIM_SPRINGS_BUILDER_H

#include "sim/springs/springs.h"

enum {
    KKH_CHAIN_JOINTS = 5, /* the most; the last only marks the tip */
    KKH_HAIR_CHAINS = 14,
    KKH_SKIRT_CHAINS = 10, /* so that one is beside each leg, and none midway between them */
    KKH_MOST_CHAINS = KKH_HAIR_CHAINS + KKH_MOST_CAGES * KKH_SKIRT_CHAINS,
    KKH_MOST_COLLIDERS = 32,
    KKH_SPRING_KINDS = KKH_SPRING_CAPE + 1,
    KKH_CHAIN_NAME_SIZE = 24
};

/* From assets/sim/springs.json. */
typedef struct kkh_spring_tuning {
    float root_stiffness, tip_stiffness, gravity, drag, radius;
} kkh_spring_tuning;

typedef struct kkh_spring_builder {
    const kkh_body *body;
    kkh_sprung *sprung;
    kkh_roles roles;
    kkh_spring_tuning tunings[KKH_SPRING_KINDS];
    /* The sprung body's arrays, with room for all that can be added. */
    const char **names;
    uint32_t *parents;
    kkh_transform *rest;
    float *inverse_bind;
    char (*own_names)[KKH_CHAIN_JOINTS][KKH_CHAIN_NAME_SIZE];
    kkh_spring_chain *chains;
    kkh_spring_joint (*settings)[KKH_CHAIN_JOINTS];
    kkh_capsule *colliders;
    kkh_vec3 points[KKH_MOST_CHAINS][KKH_CHAIN_JOINTS];
} kkh_spring_builder;

/* Where a joint of the rig is at rest. */
kkh_vec3 kkh_spring_joint_place(const kkh_spring_builder *builder, uint32_t joint);

/* Returns its first joint. `scale` is the size of what it swings on, beside an ordinary person's. */
uint32_t kkh_springs_add_chain(kkh_spring_builder *builder, kkh_spring_kind kind, uint32_t parent,
                               const kkh_vec3 *points, uint32_t count, float scale);

/* For the chains of one kind, which must all have been added. It shrinks until none of their joints is inside
 * it at rest, so that they stay as they were made until something moves. */
void kkh_springs_add_collider(kkh_spring_builder *builder, kkh_spring_kind kind, uint32_t role, kkh_vec3 from,
                              kkh_vec3 to, float radius);

/* A capsule across the trunk at one height, as deep as the body and its clothes are there, but for the
 * vertices in `ignored`. */
void kkh_springs_add_trunk(kkh_spring_builder *builder, kkh_spring_kind kind, uint32_t role, float height,
                           kkh_range ignored);

/* A vertex's share in one chain. */
typedef struct kkh_chain_share {
    uint32_t first_joint, joint_count;
    float place; /* along it, in joints */
    float weight;
} kkh_chain_share;

/* The vertex keeps its own joints for what the two shares leave. */
void kkh_springs_skin_vertex(const kkh_spring_builder *builder, size_t vertex,
                             const kkh_chain_share shares[2]);

/* Short hair gets no chains. False if memory ran out. */
bool kkh_springs_add_hair(kkh_arena *arena, kkh_spring_builder *builder, const kkh_hair *hair);
void kkh_springs_add_cloth(kkh_spring_builder *builder, const kkh_figure *figure);

#endif
