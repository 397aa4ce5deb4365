/* Any humanoid rig, seen standing along +Y and facing +Z.
 *
 * Retargeting speaks in "turns". A role's turn is the rotation, in that upright space, that takes that part
 * of UAL's mannequin from its T to where the figure has it. Turns know nothing of a rig's rest pose or rolls.
 */
#ifndef KKH_ANIM_FIGURE_H
#define KKH_ANIM_FIGURE_H

#include "base/arena.h"
#include "body/roles.h"

typedef struct kkh_figure {
    const kkh_rig *rig;
    kkh_roles roles;
    kkh_quat upright;                   /* from the rig's own space */
    kkh_frame *rest;                    /* of each joint, upright */
    kkh_vec3 *scales;                   /* of each joint with its ancestors', in the last pose placed */
    kkh_quat rest_turns[KKH_UAL_COUNT]; /* of each role */
    float leg;                          /* from hip to knee to ankle, in the rig's unit */
} kkh_figure;

/* `whose` begins an error's message. */
kkh_status kkh_figure_open(kkh_figure *figure, kkh_arena *arena, const kkh_rig *rig, const char *whose,
                           kkh_error *error);

/* Takes `pose` as the figure's rest. False if it is not that of a standing person. */
bool kkh_figure_rest_in(kkh_figure *figure, const kkh_transform *pose);

/* Each joint's upright frame in `pose`. */
void kkh_figure_place(kkh_figure *figure, const kkh_transform *pose, kkh_frame *frames);

static inline bool kkh_figure_has(const kkh_figure *figure, size_t role)
{
    return figure->roles.joint[role] != KKH_NONE;
}

static inline kkh_vec3 kkh_role_origin(const kkh_figure *figure, const kkh_frame *frames, size_t role)
{
    return frames[figure->roles.joint[role]].origin;
}

/* From a joint of a limb to the next. */
static inline kkh_vec3 kkh_role_bone(const kkh_figure *figure, const kkh_frame *frames, size_t role)
{
    return kkh_v3_sub(kkh_role_origin(figure, frames, role + 1), kkh_role_origin(figure, frames, role));
}

/* Midway between the hip joints. Rigs agree on this point, as they do not on the pelvis. */
static inline kkh_vec3 kkh_figure_hips(const kkh_figure *figure, const kkh_frame *frames)
{
    return kkh_v3_lerp(kkh_role_origin(figure, frames, KKH_UAL_THIGH_L),
                       kkh_role_origin(figure, frames, KKH_UAL_THIGH_R), 0.5f);
}

enum {
    KKH_LIMB_BONES = 8
};

/* Upper and lower by turns: the arms, and then the legs. */
extern const uint8_t kkh_limb_bones[KKH_LIMB_BONES];

/* The same rotation for the other side of the body. */
static inline kkh_quat kkh_quat_mirror(kkh_quat q)
{
    return (kkh_quat){q.x, -q.y, -q.z, q.w};
}

/* A finger joint's turn within the hand, when the hand hangs loose. */
kkh_quat kkh_relaxed_finger(size_t role);

#endif
