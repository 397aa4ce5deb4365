/* The trunk, head and feet of a body turn as the clip's turn from a neutral stand, so that stand must be
 * known. It is a skin's bind pose, or else the rest pose. With no skin the rest may be any pose that the file
 * was saved in, and a BVH's need not be a human's at all. */
#include "anim/humanoid.h"
#include "anim/prepare/prepare.h"
#include "base/error.h"
#include "body/rig_repair.h"
#include "body/transform.h"

#include <string.h>

enum {
    ADDED_JOINTS = 4, /* at most, by kkh_rig_add_limb_ends */
    STAND_SAMPLES = 64
};

static const float most_asymmetry = 0.1f; /* legs */

typedef struct pose_search {
    kkh_clips *clips;
    const kkh_clip_origin *origin;
    kkh_humanoid humanoid;
    kkh_transform *neutral;
    kkh_transform *trial;
    uint32_t *role_joints;
} pose_search;

static void copy_pose(const pose_search *search, kkh_transform *to, const kkh_transform *from)
{
    memcpy(to, from, search->clips->skeleton.joint_count * sizeof *to);
}

/* Whether it has a pelvis and four limbs, with or without their ends. */
static bool find_roles_in(pose_search *search, const kkh_transform *pose)
{
    kkh_rig posed = search->clips->skeleton;
    posed.rest = pose;
    kkh_roles_search(&posed, search->origin->given, search->role_joints);
    bool found = search->role_joints[KKH_UAL_PELVIS] != KKH_NONE;
    for (size_t bone = 0; bone < KKH_LIMB_BONES; bone++)
        found &= search->role_joints[kkh_limb_bones[bone]] != KKH_NONE;
    return found;
}

/* How far the two sides are from mirroring each other, in legs. */
static float asymmetry(const kkh_humanoid *humanoid)
{
    const float middle = kkh_humanoid_hips(humanoid, humanoid->rest).x;
    float worst = 0.0f;
    for (size_t bone = 0; bone < 4; bone++) {
        const kkh_vec3 left =
            kkh_role_origin(humanoid, humanoid->rest, kkh_limb_role(bone >= 2, 0) + bone % 2);
        const kkh_vec3 right =
            kkh_role_origin(humanoid, humanoid->rest, kkh_limb_role(bone >= 2, 1) + bone % 2);
        worst = kkh_max(worst, kkh_v3_distance(kkh_v3(2.0f * middle - left.x, left.y, left.z), right));
    }
    return worst / humanoid->leg;
}

/* Highest for straight legs under a straight back, with the head on top. */
static float stand_score(const kkh_humanoid *humanoid)
{
    const kkh_vec3 hips = kkh_humanoid_hips(humanoid, humanoid->rest);
    const size_t top = kkh_humanoid_has(humanoid, KKH_UAL_HEAD) ? KKH_UAL_HEAD : KKH_UAL_UPPERARM_L;
    float score = 4.0f * kkh_v3_unit(kkh_v3_sub(kkh_role_origin(humanoid, humanoid->rest, top), hips)).y;
    for (size_t bone = KKH_LIMB_BONES / 2; bone < KKH_LIMB_BONES; bone++)
        score -= kkh_v3_unit(kkh_role_bone(humanoid, humanoid->rest, kkh_limb_bones[bone])).y;
    return score - asymmetry(humanoid);
}

static void take_straightest_frame(pose_search *search)
{
    const kkh_clips *clips = search->clips;
    float best = -INFINITY;
    for (uint32_t sample = 0; sample < STAND_SAMPLES; sample++) {
        const kkh_clip *clip = &clips->clips[sample % clips->clip_count];
        kkh_clip_sample(&clips->skeleton, clip, clip->duration * (float)sample / STAND_SAMPLES,
                        search->trial);
        if (kkh_humanoid_rest_in(&search->humanoid, search->trial) && stand_score(&search->humanoid) > best) {
            best = stand_score(&search->humanoid);
            copy_pose(search, search->neutral, search->trial);
        }
    }
}

/* Many rigs rest with no rotation in any joint. If this one stands like that, and most of its joints have
 * none or its saved pose is lopsided, the rotations are a pose. */
static bool take_zero_pose(pose_search *search, bool lopsided)
{
    const kkh_rig *skeleton = &search->clips->skeleton;
    const kkh_quat upright = search->humanoid.upright;
    uint32_t joints = 0;
    uint32_t turned = 0;
    copy_pose(search, search->trial, search->neutral);
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        const float cosine = fabsf(search->trial[joint].rotation[3]);
        /* A large turn of the pelvis is more likely a change of axes. */
        if (search->humanoid.roles.carrier[joint] == KKH_UAL_ROOT ||
            (joint == search->role_joints[KKH_UAL_PELVIS] && cosine < 0.9f))
            continue;
        joints++;
        turned += cosine < 0.99999f;
        kkh_quat_store(search->trial[joint].rotation, KKH_QUAT_IDENTITY);
    }
    if (turned == 0 || (!lopsided && 2 * turned > joints) ||
        !kkh_humanoid_rest_in(&search->humanoid, search->trial) ||
        !(asymmetry(&search->humanoid) < most_asymmetry))
        return false;
    const kkh_quat change = kkh_quat_mul(search->humanoid.upright, kkh_quat_inverse(upright));
    if (kkh_quat_rotate(change, kkh_v3(0.0f, 1.0f, 0.0f)).y < 0.9f)
        return false;
    copy_pose(search, search->neutral, search->trial);
    return true;
}

static void choose_pose(pose_search *search)
{
    const kkh_clip_origin *origin = search->origin;
    const bool standing = kkh_humanoid_rest_in(&search->humanoid, search->neutral);
    const bool lopsided = !standing || !(asymmetry(&search->humanoid) < most_asymmetry);
    if (standing && (origin->bind_pose || origin->is_capture))
        return;
    if (take_zero_pose(search, lopsided) || !lopsided)
        return;
    if (!standing)
        take_straightest_frame(search);
    kkh_note(
        origin->reporter, KKH_NOTE_REPLACED, origin->name,
        standing
            ? "%s: it was saved in a pose and has no skin to tell its rest pose, so the back and the head "
              "may be turned."
            : "%s: its rest pose is not a standing person's, so its straightest frame is taken for one.",
        origin->name);
}

kkh_status kkh_find_neutral_pose(kkh_clips *clips, const kkh_clip_origin *origin, kkh_arena *scratch,
                                 kkh_error *error)
{
    kkh_rig *skeleton = &clips->skeleton;
    const uint32_t count = skeleton->joint_count;
    pose_search search = {.clips = clips, .origin = origin};
    search.neutral = KKH_NEW(&clips->arena, kkh_transform, count + ADDED_JOINTS);
    search.role_joints = KKH_NEW(&clips->arena, uint32_t, KKH_ROLE_COUNT);
    search.trial = KKH_NEW(scratch, kkh_transform, count + ADDED_JOINTS);
    if (!search.neutral || !search.role_joints || !search.trial)
        return kkh_fail_memory(error);
    copy_pose(&search, search.neutral, origin->bind_pose ? origin->bind_pose : skeleton->rest);

    /* A rest pose may fold the limbs or the neck out of recognition, and only the keys unfold a person. */
    const kkh_clip *clip = &clips->clips[0];
    bool found = find_roles_in(&search, search.neutral);
    for (int quarter = 0; quarter < 4 && !(found && search.role_joints[KKH_UAL_HEAD] != KKH_NONE);
         quarter++) {
        kkh_clip_sample(skeleton, clip, 0.25f * (float)quarter * clip->duration, search.trial);
        found = find_roles_in(&search, search.trial);
    }
    found = found || find_roles_in(&search, search.neutral);
    skeleton->role_joints = search.role_joints;
    if (!found)
        return KKH_OK;
    KKH_TRY(kkh_rig_add_limb_ends(&clips->arena, skeleton, search.role_joints, error));
    for (uint32_t added = count; added < skeleton->joint_count; added++)
        search.neutral[added] = skeleton->rest[added];

    const kkh_status status = kkh_humanoid_open(&search.humanoid, scratch, skeleton, "it", NULL);
    if (status != KKH_OK)
        return status == KKH_ERROR_MEMORY ? kkh_fail_memory(error) : KKH_OK;
    choose_pose(&search);
    clips->neutral = search.neutral;
    return KKH_OK;
}
