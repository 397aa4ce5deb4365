/* Poses what hair collides with, and steps it. */
#include "sim/hair/motion.h"

#include <string.h>

#define LONGEST_STEP (1.0f / 48.0f)
#define FLUTTER 0.35f

static kkh_status read_pose(const kkh_hair *hair, const kkh_moment *moment, kkh_affine *head,
                            kkh_hair_pose *pose, kkh_error *error)
{
    kkh_affine joint;
    KKH_TRY(kkh_moment_joint(moment, hair->head_joint, "head's", head, error));
    const kkh_affine to_head = kkh_affine_inverse(head);
    KKH_TRY(kkh_moment_joint(moment, hair->chest_joint, "chest's", &joint, error));
    pose->chest = kkh_affine_mul(&to_head, &joint);
    for (uint32_t side = 0; side < 2; side++) {
        const kkh_collider *arm = &hair->arms[side];
        KKH_TRY(kkh_moment_joint(moment, hair->arm_joints[side], "arm's", &joint, error));
        joint = kkh_affine_mul(&to_head, &joint);
        pose->arms[side] = (kkh_collider){kkh_affine_point(&joint, arm->start),
                                          kkh_affine_direction(&joint, arm->run), arm->radius};
    }
    return KKH_OK;
}

/* After a jump, what hangs is carried by the chest as the skinned mesh is, and loses its speed. */
static void carry_along(kkh_hair *hair)
{
    const kkh_strands *strands = &hair->strands;
    const kkh_affine identity = KKH_AFFINE_IDENTITY;
    const kkh_affine undo = kkh_affine_inverse(&hair->simulated.chest);
    const kkh_affine change = kkh_affine_mul(&hair->pose.chest, &undo);
    for (size_t i = strands->block_count; i < (size_t)strands->block_count * strands->point_count; i++) {
        kkh_point_block *block = &strands->blocks[i];
        for (size_t lane = 0; lane < KKH_BLOCK; lane++) {
            const kkh_affine blend = kkh_affine_lerp(&identity, &change, block->chest[lane]);
            const kkh_vec3 parent = kkh_lane_get((block - strands->block_count)->position, lane);
            const kkh_vec3 link =
                kkh_v3_sub(kkh_affine_point(&blend, kkh_lane_get(block->position, lane)), parent);
            kkh_lane_set(block->position, lane,
                         kkh_v3_add_scaled(parent, kkh_v3_unit(link), block->length[lane]));
        }
        memset(block->velocity, 0, sizeof block->velocity);
    }
    hair->simulated = hair->pose;
}

static void place_body(const kkh_hair *hair, float t, kkh_substep *substep)
{
    substep->from_chest = kkh_affine_lerp(&hair->simulated.chest, &hair->pose.chest, t);
    substep->to_chest = kkh_affine_inverse(&substep->from_chest);
    for (uint32_t side = 0; side < 2; side++) {
        const kkh_collider *from = &hair->simulated.arms[side];
        const kkh_collider *to = &hair->pose.arms[side];
        substep->arms[side] = (kkh_collider){kkh_v3_lerp(from->start, to->start, t),
                                             kkh_v3_lerp(from->run, to->run, t), to->radius};
    }
}

static void simulate(kkh_hair *hair, const kkh_passage *passage)
{
    const uint32_t count = 1 + (uint32_t)(passage->seconds / LONGEST_STEP);
    kkh_substep substep = kkh_carrier_substep(&hair->carrier, passage, count, 1.0f);
    /* Over a short step, a small push would be a hard kick. */
    substep.cushion = kkh_max(1.0f - 61.0f * substep.seconds, 0.0f);
    kkh_carrier_stir(&hair->carrier, passage, hair->guides.scalp_radius, FLUTTER, &hair->strands);
    float farthest = 0.0f;
    for (uint32_t i = 1; i <= count; i++) {
        place_body(hair, (float)i / (float)count, &substep);
        farthest = hair->kernels->step(&hair->strands, &substep);
    }
    kkh_carrier_settle(&hair->carrier, passage, sqrtf(farthest) / substep.seconds);
    hair->simulated = hair->pose;
}

kkh_status kkh_hair_step(kkh_hair *hair, const kkh_hair_frame *frame, kkh_error *error)
{
    if (!hair || !frame)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a step needs hair and a frame");
    kkh_moment moment;
    kkh_affine head;
    kkh_hair_pose pose;
    KKH_TRY(kkh_moment_read(frame, &moment, error));
    KKH_TRY(read_pose(hair, &moment, &head, &pose, error));
    hair->pose = pose;
    const kkh_passage passage =
        kkh_carrier_advance(&hair->carrier, &moment, &head,
                            memcmp((const void *)&pose, (const void *)&hair->simulated, sizeof pose) != 0);
    if (passage.jumped)
        carry_along(hair);
    if (passage.seconds > 0.0f)
        simulate(hair, &passage);
    return KKH_OK;
}

bool kkh_hair_resting(const kkh_hair *hair)
{
    return !hair || hair->carrier.resting;
}
