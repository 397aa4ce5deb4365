/* How fast the body goes over the ground, and where its pelvis and root are at each key. */
#include "anim/retarget/context.h"
#include "anim/retarget/ground.h"

/* The median, because a foot that lands or skims is not yet moving with the floor. `work` has room for two
 * floats a key. */
static kkh_vec3 usual_slip(const kkh_bind_context *bind, bool as_hips_face, float *work)
{
    const size_t keys = bind->motion->info.key_count;
    size_t count = 0;
    for (size_t key = 1; key < keys; key++) {
        const kkh_key_record *record = &bind->records[key];
        if (!record->on_sole || !record[-1].on_sole)
            continue;
        const kkh_root_key slip =
            kkh_root_between((kkh_root_key){0.0f, 0.0f, as_hips_face ? record->heading : 0.0f},
                             (kkh_root_key){record->slip.x, record->slip.z, 0.0f});
        work[count] = slip.x;
        work[keys + count++] = slip.z;
    }
    return kkh_v3(kkh_quantile(work, count, 0.5f), 0.0f, kkh_quantile(work + keys, count, 0.5f));
}

/* A clip that walks on the spot gets the path of the ground that passes under it. */
kkh_status kkh_bind_measure_speed(kkh_bind_context *bind, bool on_the_spot, kkh_error *error)
{
    kkh_motion *motion = bind->motion;
    float *work = KKH_NEW(&bind->scratch, float, 2 * (size_t)motion->info.key_count);
    if (!work)
        return kkh_fail_memory(error);
    const float leg = bind->target.humanoid.leg;
    const float speed = kkh_v3_length(usual_slip(bind, true, work));
    const float sway = 0.05f * leg; /* of someone who stands still */
    motion->info.ground_speed = speed > sway ? speed : 0.0f;
    const kkh_vec3 velocity = kkh_v3_scale(usual_slip(bind, false, work), -1.0f / leg);
    for (size_t key = 0; on_the_spot && speed > sway && key < motion->info.key_count; key++) {
        motion->path[key].x += velocity.x * motion->info.key_times[key];
        motion->path[key].z += velocity.z * motion->info.key_times[key];
    }
    return KKH_OK;
}

/* An upright offset, as a change to the joint's translation in the motion's unit. */
static kkh_vec3 as_travel(const kkh_bind_context *bind, uint32_t joint, kkh_vec3 offset)
{
    const kkh_humanoid *humanoid = &bind->target.humanoid;
    const uint32_t parent = humanoid->rig->parents[joint];
    const kkh_quat above = parent == KKH_NONE ? humanoid->upright : humanoid->rest[parent].rotation;
    const kkh_vec3 scale =
        kkh_v3_scale(parent == KKH_NONE ? kkh_v3(1.0f, 1.0f, 1.0f) : humanoid->scales[parent],
                     kkh_motion_leg(bind->motion, humanoid->rig));
    const kkh_vec3 local = kkh_quat_rotate(kkh_quat_inverse(above), offset);
    return kkh_v3(local.x / scale.x, local.y / scale.y, local.z / scale.z);
}

void kkh_bind_store_travel(const kkh_bind_context *bind)
{
    const kkh_humanoid *humanoid = &bind->target.humanoid;
    const kkh_motion *motion = bind->motion;
    const kkh_vec3 rest_hips = kkh_humanoid_hips(humanoid, humanoid->rest);
    for (size_t key = 0; key < motion->info.key_count; key++) {
        const kkh_key_record *record = &bind->records[key];
        kkh_vec3 hips = kkh_v3_add_scaled(rest_hips, bind->travel[key].hips, humanoid->leg);
        hips.y = kkh_bind_floor(bind) + record->height;
        kkh_vec3 pelvis = kkh_v3_sub(kkh_v3_add(hips, record->pelvis),
                                     kkh_role_origin(humanoid, humanoid->rest, KKH_UAL_PELVIS));
        kkh_vec3 *travel = motion->travel + key * KKH_TRANSLATED_JOINTS;
        if (motion->translated[1] != KKH_NONE) {
            const kkh_vec3 root = kkh_v3_scale(bind->travel[key].root, humanoid->leg);
            travel[1] = as_travel(bind, motion->translated[1], root);
            pelvis = kkh_v3_sub(pelvis, root);
        }
        travel[0] = as_travel(bind, motion->translated[0], pelvis);
    }
}
