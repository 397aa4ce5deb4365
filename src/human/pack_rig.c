#include "human/pack_rig.h"

#include "base/dependents.h"

#include <string.h>

/* How a bone is rolled on the pack's default person. */
typedef struct usual_roll {
    kkh_vec3 side;  /* its plane's normal */
    float openness; /* the sine of the plane's corner */
} usual_roll;

typedef struct kkh_pack_rig_plan {
    const char **names;
    uint32_t *parents;
    usual_roll *usual;
    uint32_t feet[2];      /* bones; the root for a rig with none */
    kkh_dependents joints; /* of the blocks of points */
    kkh_dependents bones;  /* of the joints */
} rig_plan;

/* Its length is the sine of the plane's corner. */
static kkh_vec3 plane_normal(const kkh_pack_bone *bone, const kkh_vec3 *joints)
{
    const kkh_vec3 first = kkh_v3_unit(kkh_v3_sub(joints[bone->plane[1]], joints[bone->plane[0]]));
    const kkh_vec3 second = kkh_v3_unit(kkh_v3_sub(joints[bone->plane[2]], joints[bone->plane[1]]));
    return kkh_v3_cross(second, first);
}

static kkh_vec3 direction_of(const kkh_pack_bone *bone, const kkh_vec3 *joints)
{
    return kkh_v3_unit(kkh_v3_sub(joints[bone->tail], joints[bone->head]));
}

static usual_roll usual_roll_of(const kkh_pack_bone *bone, const kkh_vec3 *joints)
{
    if (bone->plane[0] != KKH_NONE) {
        const kkh_vec3 normal = plane_normal(bone, joints);
        return (usual_roll){kkh_v3_unit(normal), kkh_v3_length(normal)};
    }
    if (!bone->has_roll)
        return (usual_roll){{0.0f, 1.0f, 0.0f}, 0.0f};
    const kkh_vec3 direction = direction_of(bone, joints);
    const kkh_quat turn = kkh_quat_mul(kkh_quat_from_axis_angle(direction, bone->roll),
                                       kkh_quat_between(kkh_v3(0.0f, 0.0f, -1.0f), direction));
    return (usual_roll){kkh_quat_rotate(turn, kkh_v3(1.0f, 0.0f, 0.0f)), 0.0f};
}

/* MakeHuman takes the plane's normal as it comes, so a lip bone, whose plane is nearly a line, flips on some
 * faces. Here the normal gives way to the usual one as its plane collapses or turns from it. */
static kkh_vec3 side_of(const kkh_pack_bone *bone, const usual_roll *usual, const kkh_vec3 *joints)
{
    if (usual->openness < 1e-6f)
        return usual->side;
    const kkh_vec3 normal = plane_normal(bone, joints);
    const float openness = kkh_max(kkh_v3_length(normal), 1e-12f);
    const kkh_vec3 side = kkh_v3_scale(normal, 1.0f / openness);
    const float trust = kkh_clamp(2.0f * kkh_v3_dot(side, usual->side), 0.0f, 1.0f) *
                        kkh_min(4.0f * openness / usual->openness, 1.0f);
    return trust < 1.0f ? kkh_v3_lerp(usual->side, side, trust) : side;
}

static kkh_frame frame_of(const kkh_pack_bone *bone, const usual_roll *usual, const kkh_vec3 *joints)
{
    const kkh_vec3 y = direction_of(bone, joints);
    const kkh_vec3 across = kkh_v3_cross(side_of(bone, usual, joints), y);
    const kkh_vec3 z = kkh_v3_dot(across, across) > 1e-12f ? kkh_v3_unit(across) : kkh_v3_perpendicular(y);
    return (kkh_frame){joints[bone->head], kkh_quat_from_axes(kkh_v3_cross(y, z), y, z)};
}

static bool plan_dependents(kkh_arena *arena, const kkh_shape_plan *shape_plan, rig_plan *plan)
{
    const kkh_pack *pack = shape_plan->pack;
    kkh_dependents_builder joints = {.arena = arena,
                                     .input_count = shape_plan->point_count / KKH_BLOCK,
                                     .result_count = pack->joint_count};
    for (uint32_t joint = 0; joint < pack->joint_count; joint++)
        for (uint32_t at = 0; at < pack->joints[joint].count; at++)
            kkh_dependents_add(&joints, shape_plan->point_of[pack->joints[joint].vertices[at]] / KKH_BLOCK,
                               joint);
    kkh_dependents_builder bones = {
        .arena = arena, .input_count = pack->joint_count, .result_count = pack->info.bone_count};
    for (uint32_t index = 0; index < pack->info.bone_count; index++) {
        const kkh_pack_bone *bone = &pack->bones[index];
        const uint32_t used[] = {bone->head, bone->tail, bone->plane[0], bone->plane[1], bone->plane[2]};
        for (size_t at = 0; at < KKH_COUNT_OF(used) && used[at] != KKH_NONE; at++)
            kkh_dependents_add(&bones, used[at], index);
    }
    return kkh_dependents_finish(&joints, &plan->joints) && kkh_dependents_finish(&bones, &plan->bones);
}

static kkh_status build_plan(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_pack *pack = context;
    const kkh_shape_plan *shape_plan = NULL;
    KKH_TRY(kkh_shape_plan_get(pack, &shape_plan, error));
    rig_plan *plan = KKH_NEW(arena, rig_plan, 1);
    kkh_vec3 *joints = KKH_NEW(arena, kkh_vec3, pack->joint_count);
    void *memory = kkh_arena_raw(arena, kkh_shape_size(shape_plan, true), 1);
    if (!plan || !joints || !memory)
        return kkh_fail_memory(error);
    plan->names = KKH_NEW(arena, const char *, pack->info.bone_count);
    plan->parents = KKH_NEW(arena, uint32_t, pack->info.bone_count);
    plan->usual = KKH_NEW(arena, usual_roll, pack->info.bone_count);
    if (!plan_dependents(arena, shape_plan, plan))
        return kkh_fail_memory(error);

    kkh_shape shape;
    kkh_shape_start(&shape, shape_plan, true, memory);
    (void)kkh_shape_update(&shape, shape_plan->default_values);
    for (uint32_t joint = 0; joint < pack->joint_count; joint++)
        joints[joint] = kkh_shape_joint(&shape, joint);
    for (uint32_t bone = 0; bone < pack->info.bone_count; bone++) {
        plan->names[bone] = pack->bones[bone].name;
        plan->parents[bone] = pack->bones[bone].parent;
        plan->usual[bone] = usual_roll_of(&pack->bones[bone], joints);
    }
    const kkh_rig named = {.joint_count = pack->info.bone_count, .names = plan->names};
    for (size_t side = 0; side < 2; side++) {
        const uint32_t foot = kkh_rig_find_joint(&named, side == 0 ? "foot.L" : "foot.R");
        plan->feet[side] = foot == KKH_NONE ? 0 : foot;
    }
    kkh_arena_free(arena, memory);
    kkh_arena_free(arena, joints);
    *item = plan;
    return KKH_OK;
}

kkh_status kkh_pack_rig_start(kkh_arena *arena, const kkh_pack *pack, kkh_pack_rig *rig, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(pack->cache, build_plan, "", pack, &item, error));
    const uint32_t count = pack->info.bone_count;
    rig->plan = item;
    rig->joints = KKH_NEW(arena, kkh_vec3, pack->joint_count);
    rig->frames = KKH_NEW_RAW(arena, kkh_frame, count);
    rig->rest = KKH_NEW_RAW(arena, kkh_transform, count);
    rig->inverse_bind = KKH_NEW_RAW(arena, float, 16 * (size_t)count);
    rig->rig = (kkh_rig){count, rig->plan->names, rig->plan->parents, rig->rest, rig->inverse_bind};
    return arena->failed ? kkh_fail_memory(error) : KKH_OK;
}

bool kkh_pack_rig_update(kkh_pack_rig *rig, const kkh_shape *shape)
{
    const kkh_pack *pack = shape->plan->pack;
    uint64_t suspects[KKH_MAX_PACK_JOINTS / 64] = {0};
    uint64_t moved[KKH_MAX_PACK_JOINTS / 64] = {0};
    bool any = !shape->moved;
    kkh_dependents_mark(&rig->plan->joints, shape->moved, suspects);
    KKH_EACH_BIT (joint, suspects, pack->joint_count) {
        const kkh_vec3 now = kkh_shape_joint(shape, joint);
        const kkh_vec3 before = rig->joints[joint];
        rig->joints[joint] = now;
        if (now.x != before.x || now.y != before.y || now.z != before.z) {
            kkh_bit_set(moved, joint);
            any = true;
        }
    }
    if (!any)
        return false;

    uint64_t turned[KKH_MAX_BONES / 64] = {0};
    kkh_dependents_mark(&rig->plan->bones, shape->moved ? moved : NULL, turned);
    KKH_EACH_BIT (bone, turned, pack->info.bone_count)
        rig->frames[bone] = frame_of(&pack->bones[bone], &rig->plan->usual[bone], rig->joints);
    for (uint32_t bone = 0; bone < pack->info.bone_count; bone++) {
        const uint32_t parent = rig->plan->parents[bone];
        if (kkh_bit_test(turned, bone) || (parent != KKH_NONE && kkh_bit_test(turned, parent)))
            kkh_frame_to_joint(&rig->frames[bone], parent == KKH_NONE ? NULL : &rig->frames[parent],
                               &rig->rest[bone], rig->inverse_bind + 16 * (size_t)bone);
    }
    return true;
}

kkh_vec3 kkh_pack_rig_root(const kkh_pack_rig *rig)
{
    const uint32_t *feet = rig->plan->feet;
    const kkh_vec3 middle = kkh_v3_lerp(rig->frames[feet[0]].origin, rig->frames[feet[1]].origin, 0.5f);
    return kkh_v3(middle.x, 0.0f, middle.z);
}
