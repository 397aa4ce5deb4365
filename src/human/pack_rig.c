#include "human/pack_rig.h"

#include "body/roles.h"
#include "geometry/dependents.h"
#include "geometry/groups.h"
#include "human/bones.h"

#include <string.h>

/* How a bone is rolled on the pack's default person. */
typedef struct usual_roll {
    kkh_vec3 side;  /* its plane's normal */
    float openness; /* the sine of the plane's corner */
} usual_roll;

typedef struct kkh_pack_rig_plan {
    const char **names;
    uint32_t *parents;
    kkh_bone_block *blocks;
    uint32_t role_joints[KKH_ROLE_COUNT];
    uint32_t feet[2];      /* the foot bones, or the root if the rig has none */
    kkh_dependents joints; /* which joints each block of points moves */
    kkh_groups points;     /* of each joint, as the index of their first floats */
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

static void plan_bone(const kkh_pack *pack, uint32_t index, const kkh_vec3 *joints, kkh_bone_block *block)
{
    const kkh_pack_bone *bone = &pack->bones[index];
    const usual_roll usual = usual_roll_of(bone, joints);
    const size_t lane = index % KKH_BLOCK;
    block->head[lane] = bone->head;
    block->tail[lane] = bone->tail;
    block->parent[lane] =
        bone->parent != KKH_NONE ? bone->parent : kkh_blocks_for(pack->info.bone_count) * KKH_BLOCK;
    for (size_t at = 0; bone->plane[0] != KKH_NONE && at < 3; at++)
        block->plane[at][lane] = bone->plane[at];
    block->usual_side[0][lane] = usual.side.x;
    block->usual_side[1][lane] = usual.side.y;
    block->usual_side[2][lane] = usual.side.z;
    block->usual_openness[lane] = usual.openness;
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
    return kkh_dependents_finish(&joints, &plan->joints);
}

static bool list_points(kkh_arena *arena, const kkh_shape_plan *shape_plan, kkh_groups *points)
{
    const kkh_pack *pack = shape_plan->pack;
    points->starts = KKH_NEW(arena, uint32_t, (size_t)pack->joint_count + 1);
    for (uint32_t joint = 0; points->starts && joint < pack->joint_count; joint++)
        points->starts[joint + 1] = points->starts[joint] + pack->joints[joint].count;
    points->items = points->starts ? KKH_NEW_RAW(arena, uint32_t, points->starts[pack->joint_count]) : NULL;
    for (uint32_t joint = 0; points->items && joint < pack->joint_count; joint++)
        for (uint32_t at = 0; at < pack->joints[joint].count; at++)
            points->items[points->starts[joint] + at] =
                4 * shape_plan->point_of[pack->joints[joint].vertices[at]];
    return points->items != NULL;
}

/* kkh_shape_joint, bit for bit, with one look-up and one addition of four floats for each point. */
static kkh_vec3 mean_point(const kkh_groups *points, uint32_t joint, const float *floats)
{
    const uint32_t *point = points->items + points->starts[joint],
                   *end = points->items + points->starts[joint + 1];
    float sum[4];
    memcpy(sum, floats + *point, sizeof sum);
    while (++point < end)
        for (size_t axis = 0; axis < 4; axis++)
            sum[axis] += floats[*point + axis];
    const float share = 1.0f / (float)kkh_group_size(points, joint);
    for (size_t axis = 0; axis < 4; axis++)
        sum[axis] *= share;
    return kkh_v3_at(sum, 0);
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
    plan->blocks = KKH_NEW(arena, kkh_bone_block, kkh_blocks_for(pack->info.bone_count));
    if (!plan_dependents(arena, shape_plan, plan) || !list_points(arena, shape_plan, &plan->points))
        return kkh_fail_memory(error);

    kkh_shape shape;
    kkh_shape_start(&shape, shape_plan, true, memory);
    (void)kkh_shape_update(&shape, shape_plan->default_values);
    for (uint32_t joint = 0; joint < pack->joint_count; joint++)
        joints[joint] = kkh_shape_joint(&shape, joint);
    for (uint32_t bone = 0; bone < pack->info.bone_count; bone++) {
        plan->names[bone] = pack->bones[bone].name;
        plan->parents[bone] = pack->bones[bone].parent;
        plan_bone(pack, bone, joints, &plan->blocks[bone / KKH_BLOCK]);
    }
    const kkh_rig named = {
        .joint_count = pack->info.bone_count, .names = plan->names, .parents = plan->parents};
    kkh_roles_search(&named, NULL, plan->role_joints);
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
    const size_t padded = (size_t)kkh_blocks_for(count) * KKH_BLOCK;
    rig->plan = item;
    rig->joints = KKH_NEW(arena, kkh_vec3, (size_t)pack->joint_count + 1);
    rig->frames = KKH_NEW_RAW(arena, kkh_frame, padded + 1);
    rig->rest = KKH_NEW_RAW(arena, kkh_transform, padded);
    rig->inverse_bind = KKH_NEW_RAW(arena, float, 16 * padded);
    if (arena->failed)
        return kkh_fail_memory(error);
    rig->frames[padded] = (kkh_frame){.rotation = KKH_QUAT_IDENTITY};
    rig->rig = (kkh_rig){count,     rig->plan->names,  rig->plan->parents,
                         rig->rest, rig->inverse_bind, rig->plan->role_joints};
    return KKH_OK;
}

bool kkh_pack_rig_update(kkh_pack_rig *rig, const kkh_shape *shape)
{
    const kkh_pack *pack = shape->plan->pack;
    uint64_t suspects[KKH_MAX_PACK_JOINTS / 64] = {0};
    bool any = !shape->moved;
    kkh_dependents_mark(&rig->plan->joints, shape->moved, suspects);
    KKH_EACH_BIT (joint, suspects, pack->joint_count) {
        const kkh_vec3 now = mean_point(&rig->plan->points, joint, shape->points);
        const kkh_vec3 before = rig->joints[joint];
        rig->joints[joint] = now;
        any = any || now.x != before.x || now.y != before.y || now.z != before.z;
    }
    if (any)
        KKH_PICK_WIDE(kkh_bones, pack->info.kernel)
            ->place(rig->plan->blocks, kkh_blocks_for(pack->info.bone_count), rig->joints, rig->frames,
                    rig->rest, rig->inverse_bind);
    return any;
}

kkh_vec3 kkh_pack_rig_root(const kkh_pack_rig *rig)
{
    const uint32_t *feet = rig->plan->feet;
    const kkh_vec3 middle = kkh_v3_lerp(rig->frames[feet[0]].origin, rig->frames[feet[1]].origin, 0.5f);
    return kkh_v3(middle.x, 0.0f, middle.z);
}
