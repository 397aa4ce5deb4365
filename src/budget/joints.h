/* The rigs of a person's levels. They are one list of joints, of which each level takes the first so many, so
 * that the skinning matrices of the longest serve them all. */
#ifndef KKH_BUDGET_JOINTS_H
#define KKH_BUDGET_JOINTS_H

#include "base/arena.h"

#include <kkhuman/budget.h>

typedef struct kkh_joint_subset {
    kkh_rig rig;
    const uint16_t *joint_of; /* for each of the source's joints, the one that takes its weights */
    bool is_whole;            /* the rig is the source's, joint for joint */
} kkh_joint_subset;

typedef struct kkh_joint_subsets {
    kkh_joint_subset levels[KKH_MAX_BUDGETS];
    const bool *on_head; /* for each of the source's joints, whether the head carries it */
    uint32_t count;      /* of the longest */
    const uint32_t *source_joint;
    const uint32_t *parents;
    kkh_transform *rest;
    float *inverse_bind;
} kkh_joint_subsets;

/* Chooses by the joints' names and parents alone. False if memory ran out. */
bool kkh_joint_subsets_choose(kkh_arena *arena, const kkh_rig *source, const kkh_budget *budgets,
                              uint32_t level_count, kkh_joint_subsets *subsets);

/* Takes the source's rest pose as it is now. */
void kkh_joint_subsets_update(const kkh_joint_subsets *subsets, const kkh_rig *source);

#endif
