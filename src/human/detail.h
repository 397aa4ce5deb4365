/* A human at a `lod` above 0 or under budgets. Each level has a source, which is a plain human baked with
 * about the right number of triangles, and a body that src/budget reduces from it. The sources share one bare
 * body.
 *
 * The human that the game holds then has no attire of its own. Its `bare`, `ual`, `attire`, `wearer` and
 * `body` repeat its first source's, so code that reads those need not know. A lean human has destroyed its
 * sources: its `attire` and `bare` are NULL and its `body` is empty. */
#ifndef KKH_HUMAN_DETAIL_H
#define KKH_HUMAN_DETAIL_H

#include "budget/reduced.h"
#include "human/human.h"

typedef struct kkh_reduction {
    kkh_arena arena;
    kkh_joint_subsets joints;
    kkh_reduced bodies[KKH_MAX_BUDGETS];
} kkh_reduction;

/* What the game sees of a level, at addresses that outlast a restyle. */
typedef struct kkh_detail_level {
    kkh_budget limits;
    kkh_body body;
    kkh_rig rig;
    kkh_changes changes;
} kkh_detail_level;

typedef struct kkh_level_set {
    uint32_t count;
    bool is_lean;
    float lift; /* the first level's. The others take it too, so that all have one rest pose */
    kkh_detail_level levels[KKH_MAX_BUDGETS];
    kkh_human *sources[KKH_MAX_BUDGETS];
    kkh_reduction *reduction;
    kkh_ual_rig *lean_ual; /* a copy that measuring needs, of a lean human in a T */
} kkh_level_set;

/* For a human that is new, or has been started from a body. */
kkh_status kkh_detail_create(kkh_human *human, kkh_error *error);
void kkh_detail_release(kkh_human *human);

/* If heavy outfits within this many triangles take coarser parts than light ones, a limit under which all
 * take those. Otherwise 0. */
uint32_t kkh_limit_for_heavy_outfits(uint32_t limit);

/* They leave their changes in the levels. */
kkh_status kkh_detail_reshape(kkh_human *human, const kkh_look *look, kkh_error *error);
kkh_status kkh_detail_restyle(kkh_human *human, const kkh_look *look, kkh_error *error);

/* The joint of kkh_human_body's rig that carries what a joint of the whole rig did. */
static inline uint32_t kkh_drawn_joint(const kkh_human *human, uint32_t joint)
{
    return human->detail ? human->detail->reduction->joints.levels[0].joint_of[joint] : joint;
}

#endif
