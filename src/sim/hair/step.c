/* From a game's frame to the solver's steps. */
#include "sim/hair/motion.h"

#include <string.h>

#define SHORTEST_STEP (1.0f / 500.0f) /* shorter frames are saved up */
#define LONGEST_STEP (1.0f / 48.0f)
#define LONGEST_FRAME (1.0f / 15.0f)
#define JUMP_SPEED 40.0f     /* a head that moves faster has been teleported */
#define JUMP_TURN_RATE 30.0f /* likewise, in radians a second */
#define MOST_ACCELERATION 60.0f
#define MOST_AIR_SPEED 20.0f
#define CALM_SPEED 0.004f /* hair that stays slower than this for CALM_SECONDS is at rest */
#define CALM_SECONDS 0.25f
/* Left alone for this long, the last few hairs that still creep over the body catch and stop. */
#define CATCH_SECONDS 5.0f

static bool is_sound(const kkh_affine *matrix)
{
    const float volume = fabsf(kkh_affine_determinant(matrix));
    const float size = kkh_v3_length(matrix->x) + kkh_v3_length(matrix->y) + kkh_v3_length(matrix->z);
    return volume > 1e-12f && size < 1e4f && volume > 1e-5f * size * size * size &&
           kkh_v3_length(matrix->origin) < 1e12f;
}

static kkh_status read_matrix(const float *matrices, uint32_t index, const char *what, kkh_affine *matrix,
                              kkh_error *error)
{
    *matrix = matrices ? kkh_affine_from_matrix(matrices + 16 * (size_t)index) : KKH_AFFINE_IDENTITY;
    return is_sound(matrix)
               ? KKH_OK
               : kkh_fail(error, KKH_ERROR_ARGUMENT, "the %s matrix is not finite or has no inverse", what);
}

static kkh_status read_pose(const kkh_hair *hair, const kkh_hair_frame *frame, kkh_hair_pose *pose,
                            kkh_error *error)
{
    kkh_affine joint;
    KKH_TRY(read_matrix(frame->world, 0, "world", &pose->world, error));
    KKH_TRY(read_matrix(frame->skinning, hair->head_joint, "head's skinning", &pose->head, error));
    const kkh_affine to_head = kkh_affine_inverse(&pose->head);
    KKH_TRY(read_matrix(frame->skinning, hair->chest_joint, "chest's skinning", &joint, error));
    pose->chest = kkh_affine_mul(&to_head, &joint);
    for (uint32_t side = 0; side < 2; side++) {
        const kkh_collider *arm = &hair->arms[side];
        KKH_TRY(read_matrix(frame->skinning, hair->arm_joints[side], "arm's skinning", &joint, error));
        joint = kkh_affine_mul(&to_head, &joint);
        pose->arms[side] = (kkh_collider){kkh_affine_point(&joint, arm->start),
                                          kkh_affine_direction(&joint, arm->run), arm->radius};
    }
    return KKH_OK;
}

static kkh_vec3 at_most(kkh_vec3 v, float length)
{
    return kkh_v3_scale(v, kkh_min(length / kkh_max(kkh_v3_length(v), 1e-20f), 1.0f));
}

/* How the head moved since the hair was last simulated. */
typedef struct head_motion {
    kkh_affine from_world; /* for directions */
    kkh_quat turn;         /* of what stays still in the world, as the head sees it */
    kkh_vec3 velocity;
    bool jumped;
} head_motion;

static head_motion find_motion(const kkh_hair *hair, float seconds)
{
    const kkh_hair_pose *old = &hair->simulated;
    const kkh_hair_pose *now = &hair->pose;
    const kkh_vec3 centre = kkh_v3_at(hair->guides.scalp_centre, 0);
    const kkh_affine before = kkh_affine_mul(&old->world, &old->head);
    const kkh_affine after = kkh_affine_mul(&now->world, &now->head);
    head_motion motion = {.from_world = kkh_affine_inverse(&after)};
    /* The large numbers cancel first. */
    kkh_vec3 travel = kkh_v3_sub(now->world.origin, old->world.origin);
    travel = kkh_v3_add(travel,
                        kkh_v3_sub(kkh_affine_direction(&now->world, kkh_affine_point(&now->head, centre)),
                                   kkh_affine_direction(&old->world, kkh_affine_point(&old->head, centre))));
    motion.velocity = kkh_v3_scale(travel, 1.0f / seconds);
    const kkh_vec3 x = kkh_v3_unit(kkh_affine_direction(&motion.from_world, before.x));
    const kkh_vec3 y = kkh_v3_unit_or(kkh_v3_reject(kkh_affine_direction(&motion.from_world, before.y), x),
                                      kkh_v3_perpendicular(x));
    motion.turn = kkh_quat_from_axes(x, y, kkh_v3_cross(x, y));
    const float angle = 2.0f * kkh_acos(fabsf(motion.turn.w));
    motion.jumped = !(kkh_v3_length(motion.velocity) < JUMP_SPEED) ||
                    angle > JUMP_TURN_RATE * kkh_min(seconds, 0.5f * LONGEST_FRAME);
    return motion;
}

/* Gusts differ from guide to guide, so that hair flutters. */
static void stir_air(kkh_hair *hair, kkh_vec3 air)
{
    const float speed = kkh_v3_length(air);
    const float gust = 1.0f + 0.3f * kkh_turn_sin(0.45f * hair->clock);
    for (uint32_t guide = 0; guide < hair->strands.block_count * KKH_BLOCK; guide++) {
        const kkh_vec3 root = kkh_lane_get(hair->strands.blocks[guide / KKH_BLOCK].rest, guide % KKH_BLOCK);
        const float phase =
            1.3f * hair->clock +
            0.6f * (root.x + root.z - hair->guides.scalp_centre[0] - hair->guides.scalp_centre[2]) /
                hair->guides.scalp_radius +
            0.04f * (float)(guide % 8);
        const float flutter = 0.35f * speed * kkh_turn_sin(phase);
        kkh_lane_set(hair->strands.air[guide / KKH_BLOCK].velocity, guide % KKH_BLOCK,
                     kkh_v3_add_scaled(kkh_v3_scale(air, gust), kkh_v3(0.8f, 0.4f, guide % 2 ? 0.5f : -0.5f),
                                       flutter));
    }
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
    hair->moving = false;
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

/* Returns the top speed of any point in the last substep. */
static float simulate(kkh_hair *hair, const head_motion *motion, kkh_vec3 wind, float seconds)
{
    const uint32_t count = 1 + (uint32_t)(seconds / LONGEST_STEP);
    const float step = seconds / (float)count;
    const kkh_vec3 centre = kkh_v3_at(hair->guides.scalp_centre, 0);
    const kkh_vec3 change =
        hair->moving ? kkh_v3_sub(motion->velocity, hair->velocity) : kkh_v3(0.0f, 0.0f, 0.0f);
    const kkh_vec3 pull =
        kkh_v3_sub(hair->gravity, at_most(kkh_v3_scale(change, 1.0f / seconds), MOST_ACCELERATION));
    const kkh_vec3 air = at_most(kkh_v3_sub(wind, motion->velocity), MOST_AIR_SPEED);
    const float drag = step * (0.7f + 0.14f * kkh_v3_length(air));
    /* Hairs catch on each other more and more as they settle. */
    const float friction = 2.0f + 12.0f * kkh_smoothstep(1.0f, 3.0f, hair->still);
    kkh_substep substep = {
        .seconds = step,
        .carry = kkh_affine_rotation(kkh_quat_nlerp(KKH_QUAT_IDENTITY, motion->turn, 1.0f / (float)count)),
        .kick = kkh_affine_direction(&motion->from_world, kkh_v3_scale(pull, step)),
        .upright = step * kkh_v3_length(kkh_affine_direction(&motion->from_world, hair->gravity)),
        .drag = drag / (1.0f + drag),
        .keep = 1.0f / (1.0f + step * friction),
        /* Over a short step, a small push would be a hard kick. */
        .cushion = kkh_max(1.0f - 61.0f * step, 0.0f)};
    substep.carry.origin = kkh_v3_sub(centre, kkh_affine_direction(&substep.carry, centre));
    /* Whole turns of both gusts and flutter, so that the clock wraps unseen. */
    hair->clock += seconds - (hair->clock > 20.0f ? 20.0f : 0.0f);
    stir_air(hair, kkh_affine_direction(&motion->from_world, air));
    float farthest = 0.0f;
    for (uint32_t i = 1; i <= count; i++) {
        place_body(hair, (float)i / (float)count, &substep);
        farthest = hair->kernels->step(&hair->strands, &substep);
    }
    return sqrtf(farthest) / step;
}

static void advance(kkh_hair *hair, kkh_vec3 wind, bool teleported)
{
    const float seconds = kkh_min(hair->pending, LONGEST_FRAME);
    const bool disturbed =
        memcmp((const void *)&hair->pose, (const void *)&hair->simulated, sizeof hair->pose) != 0 ||
        kkh_v3_dot(wind, wind) > 0.0f;
    if (disturbed)
        hair->still = hair->calm = 0.0f;
    hair->resting = hair->calm > CALM_SECONDS || hair->still > CATCH_SECONDS;
    if (hair->resting) {
        hair->pending = 0.0f;
        return;
    }
    if (teleported)
        carry_along(hair);
    if (hair->pending < SHORTEST_STEP)
        return;
    head_motion motion = find_motion(hair, hair->pending);
    const bool carried = teleported || motion.jumped;
    if (motion.jumped) {
        carry_along(hair);
        motion = find_motion(hair, hair->pending);
    }
    const float speed = simulate(hair, &motion, wind, seconds);
    hair->still += seconds;
    hair->calm = speed < CALM_SPEED ? hair->calm + seconds : 0.0f;
    hair->velocity = motion.velocity;
    hair->moving = !carried;
    hair->simulated = hair->pose;
    hair->pending = 0.0f;
}

kkh_status kkh_hair_step(kkh_hair *hair, const kkh_hair_frame *frame, kkh_error *error)
{
    if (!hair || !frame)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a step needs hair and a frame");
    kkh_hair_frame given;
    KKH_TRY(kkh_read_options(&given, sizeof given, frame, error));
    const kkh_vec3 wind = kkh_v3_at(given.wind, 0);
    if (!(given.seconds >= 0.0f && given.seconds < INFINITY))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a step's time must be finite, and not negative");
    if (!(kkh_v3_length(wind) < INFINITY))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the wind must be finite");
    kkh_hair_pose pose;
    KKH_TRY(read_pose(hair, &given, &pose, error));
    if (!hair->started)
        hair->simulated = hair->pose;
    hair->pose = pose;
    hair->pending += given.seconds;
    advance(hair, wind, given.teleported || !hair->started);
    hair->started = true;
    return KKH_OK;
}

bool kkh_hair_resting(const kkh_hair *hair)
{
    return !hair || hair->resting;
}
