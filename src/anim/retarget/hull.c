/* Each half of a bone moves almost rigidly, so it keeps its furthest vertex in each of a set of directions.
 * Skin that it shares with another bone bulges elsewhere when they bend, and so keeps its own. */
#include "anim/retarget/hull.h"

#include "base/error.h"

#include <stdlib.h>

enum {
    AXES = 49,        /* through the points of a 5 x 5 x 5 lattice */
    FINGER_AXES = 13, /* the first of those, through a 3 x 3 x 3 one */
    GROUPS = 2 * KKH_UAL_COUNT,
    BLENDS = 3
};

typedef struct extremes {
    float reach[2 * AXES];
    uint32_t vertices[2 * AXES]; /* plus 1; 0 for none */
} extremes;

static void list_axes(kkh_vec3 *axes)
{
    size_t count = 0;
    for (int size = 1; size <= 2; size++) {
        for (int cell = 63; cell < 125; cell++) { /* one of each two opposite points */
            const int x = cell / 25 - 2;
            const int y = cell / 5 % 5 - 2;
            const int z = cell % 5 - 2;
            const bool inner = abs(x) < 2 && abs(y) < 2 && abs(z) < 2;
            if (size == 1 ? inner : !inner && (x % 2 != 0 || y % 2 != 0 || z % 2 != 0))
                axes[count++] = kkh_v3((float)x, (float)y, (float)z);
        }
    }
    KKH_ASSERT(count == AXES);
}

static size_t part_of_group(size_t group)
{
    const size_t role = group / 2;
    if (role <= KKH_UAL_HEAD)
        return role <= KKH_UAL_SPINE_01 ? KKH_BODY_SEAT
                                        : (role <= KKH_UAL_NECK_01 ? KKH_BODY_CHEST : KKH_BODY_HEAD);
    const bool leg = role >= KKH_UAL_THIGH_L;
    const size_t side = role >= (leg ? KKH_UAL_THIGH_R : KKH_UAL_CLAVICLE_R);
    const size_t top = 2 * kkh_limb_role(leg, side);
    if (group <= top)
        return leg ? KKH_BODY_SEAT : KKH_BODY_CHEST;
    if (group <= top + 2)
        return (leg ? KKH_BODY_KNEE : KKH_BODY_ELBOW) + side;
    return (leg ? KKH_BODY_FOOT : KKH_BODY_HAND) + side;
}

static size_t group_of(const kkh_humanoid *humanoid, size_t role, kkh_vec3 point)
{
    for (size_t bone = 0; bone < KKH_LIMB_BONES; bone++) {
        if (kkh_limb_bones[bone] != role)
            continue;
        const kkh_vec3 along = kkh_role_bone(humanoid, humanoid->rest, role);
        const kkh_vec3 offset = kkh_v3_sub(point, kkh_role_origin(humanoid, humanoid->rest, role));
        const float split =
            bone % 2 ? 0.75f : 0.5f; /* the muscle of a calf or a forearm goes with the hinge */
        return 2 * role + (kkh_v3_dot(offset, along) > split * kkh_v3_dot(along, along));
    }
    return 2 * role;
}

static size_t blend_of(const kkh_humanoid *humanoid, const kkh_body *body, size_t vertex, size_t role)
{
    float own = 0.0f;
    for (size_t slot = 4 * vertex; slot < 4 * vertex + 4; slot++)
        own += humanoid->roles.carrier[body->joints[slot]] == role ? body->weights[slot] : 0.0f;
    return own > 0.9f ? 0 : (own > 0.7f ? 1 : 2);
}

/* A file's tail, cape or plait has joints of its own, which hang from the trunk or the head. */
static bool bears_weight(const kkh_humanoid *humanoid, const kkh_body *body, uint32_t vertex)
{
    const uint32_t joint = body->joints[4 * (size_t)vertex];
    const size_t role = humanoid->roles.carrier[joint];
    if (role == KKH_UAL_ROOT)
        return false;
    if (body->source_vertex)
        return body->source_vertex[vertex] != KKH_NONE || kkh_role_is_foot((uint32_t)role);
    return role > KKH_UAL_HEAD || kkh_rig_steps_up(humanoid->rig, joint, humanoid->roles.joint[role]) < 2;
}

static void add_vertex(extremes *group, const kkh_vec3 *axes, size_t count, uint32_t vertex, kkh_vec3 point)
{
    for (size_t axis = 0; axis < count; axis++) {
        const float along = kkh_v3_dot(point, axes[axis]);
        for (size_t way = 0; way < 2; way++) {
            const size_t at = 2 * axis + way;
            const float reach = way ? -along : along;
            if (reach > group->reach[at] || group->vertices[at] == 0) {
                group->reach[at] = reach;
                group->vertices[at] = vertex + 1;
            }
        }
    }
}

static uint32_t append_distinct(const extremes *group, uint32_t *vertices, uint32_t count)
{
    const uint32_t first = count;
    for (size_t at = 0; at < KKH_COUNT_OF(group->vertices); at++) {
        bool known = group->vertices[at] == 0;
        for (uint32_t other = first; other < count; other++)
            known |= vertices[other] + 1 == group->vertices[at];
        if (!known)
            vertices[count++] = group->vertices[at] - 1;
    }
    return count;
}

kkh_status kkh_hull_find(kkh_hull *hull, kkh_arena *arena, const kkh_humanoid *humanoid, const kkh_body *body,
                         kkh_error *error)
{
    extremes *groups = KKH_NEW(arena, extremes, (size_t)GROUPS * BLENDS);
    *hull = (kkh_hull){.body = body};
    hull->vertices = KKH_NEW_RAW(arena, uint32_t, (size_t)GROUPS * BLENDS * 2 * AXES);
    hull->rows = KKH_NEW_RAW(arena, float, 4 * (size_t)body->rig->joint_count);
    if (!groups || !hull->vertices || !hull->rows)
        return kkh_fail_memory(error);
    kkh_vec3 axes[AXES];
    list_axes(axes);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (!bears_weight(humanoid, body, vertex))
            continue;
        const size_t role = humanoid->roles.carrier[body->joints[4 * (size_t)vertex]];
        const kkh_vec3 point = kkh_quat_rotate(humanoid->upright, kkh_v3_at(body->positions, vertex));
        const size_t blend = kkh_role_is_finger(role) ? 0 : blend_of(humanoid, body, vertex, role);
        add_vertex(&groups[BLENDS * group_of(humanoid, role, point) + blend], axes,
                   kkh_role_is_finger(role) ? FINGER_AXES : AXES, vertex, point);
    }
    for (size_t part = 0; part < KKH_BODY_PARTS; part++) {
        hull->starts[part + 1] = hull->starts[part];
        for (size_t group = 0; group < (size_t)GROUPS * BLENDS; group++)
            if (part_of_group(group / BLENDS) == part)
                hull->starts[part + 1] =
                    append_distinct(&groups[group], hull->vertices, hull->starts[part + 1]);
    }
    kkh_arena_free(arena, groups);
    return KKH_OK;
}

size_t kkh_body_part_role(const kkh_humanoid *humanoid, size_t part)
{
    if (part >= KKH_BODY_ELBOW) {
        const size_t along = (part - KKH_BODY_ELBOW) / 2;
        return kkh_limb_role(along >= 2, (part - KKH_BODY_ELBOW) % 2) + 1 + along % 2;
    }
    size_t role =
        part == KKH_BODY_SEAT ? KKH_UAL_PELVIS : (part == KKH_BODY_CHEST ? KKH_UAL_SPINE_03 : KKH_UAL_HEAD);
    while (!kkh_humanoid_has(humanoid, role))
        role--;
    return role;
}

kkh_vec3 kkh_hull_lowest(kkh_hull *hull, const kkh_retarget_target *target, size_t part)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    const kkh_body *body = hull->body;
    for (size_t joint = 0; joint < body->rig->joint_count; joint++) {
        const kkh_vec3 up =
            kkh_quat_rotate(kkh_quat_inverse(target->posed[joint].rotation), kkh_v3(0.0f, 1.0f, 0.0f));
        kkh_v3_put(hull->rows + 4 * joint, 0, up);
        hull->rows[4 * joint + 3] =
            target->posed[joint].origin.y - kkh_v3_dot(up, humanoid->rest[joint].origin);
    }
    uint32_t lowest = KKH_NONE;
    float least = INFINITY;
    for (uint32_t at = hull->starts[part]; at < hull->starts[part + 1]; at++) {
        const size_t vertex = hull->vertices[at];
        const kkh_vec3 point = kkh_quat_rotate(humanoid->upright, kkh_v3_at(body->positions, vertex));
        float height = 0.0f;
        for (size_t slot = 4 * vertex; slot < 4 * vertex + 4; slot++) {
            const float *row = hull->rows + 4 * (size_t)body->joints[slot];
            height += body->weights[slot] * (kkh_v3_dot(kkh_v3_at(row, 0), point) + row[3]);
        }
        lowest = height < least ? (uint32_t)vertex : lowest;
        least = kkh_min(height, least);
    }
    return lowest == KKH_NONE ? kkh_role_origin(humanoid, target->posed, kkh_body_part_role(humanoid, part))
                              : kkh_retarget_target_skin(target, body, lowest);
}
