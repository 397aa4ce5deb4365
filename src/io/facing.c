#include "io/facing.h"

#include "body/roles.h"
#include "body/transform.h"
#include "geometry/box.h"

/* Quarter turns only swap and negate coordinates, so nothing is rounded. */
static kkh_vec3 turned(kkh_vec3 v, uint32_t quarters)
{
    for (; quarters > 0; quarters--)
        v = kkh_v3(v.z, v.y, -v.x);
    return v;
}

/* The model owns the arrays that its body shows as constant. */
static void turn_all(const float *vectors, size_t count, size_t stride, uint32_t quarters)
{
    for (size_t at = 0; vectors && at < count; at++)
        kkh_v3_put((float *)vectors + at * stride, 0, turned(kkh_v3_at(vectors + at * stride, 0), quarters));
}

static kkh_vec3 joint_origin(const kkh_rig *rig, size_t joint)
{
    const float *inverse = rig->inverse_bind + 16 * joint;
    const kkh_vec3 back = kkh_v3_scale(kkh_v3_at(inverse + 12, 0), -1.0f);
    return kkh_v3(kkh_v3_dot(kkh_v3_at(inverse, 0), back), kkh_v3_dot(kkh_v3_at(inverse + 4, 0), back),
                  kkh_v3_dot(kkh_v3_at(inverse + 8, 0), back));
}

/* Whoever faces +Z has their left side on +X. */
static uint32_t quarters_needed(const kkh_rig *rig)
{
    static const uint32_t pairs[2][2] = {{KKH_UAL_THIGH_L, KKH_UAL_THIGH_R},
                                         {KKH_UAL_UPPERARM_L, KKH_UAL_UPPERARM_R}};
    kkh_roles roles;
    kkh_roles_find(rig, &roles);
    kkh_vec3 left = {0};
    for (size_t pair = 0; pair < 2; pair++) {
        const uint32_t own = roles.joint[pairs[pair][0]];
        const uint32_t twin = roles.joint[pairs[pair][1]];
        if (own != KKH_NONE && twin != KKH_NONE)
            left = kkh_v3_add(left, kkh_v3_sub(joint_origin(rig, own), joint_origin(rig, twin)));
    }
    uint32_t best = 0;
    for (uint32_t quarters = 1; quarters < 4; quarters++)
        best = turned(left, quarters).x > turned(left, best).x ? quarters : best;
    return best;
}

static void turn_rig(const kkh_rig *rig, uint32_t quarters)
{
    const kkh_quat turn = kkh_quat_from_axis_angle(kkh_v3(0, 1, 0), (float)quarters * (KKH_PI / 2));
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        float *inverse = (float *)rig->inverse_bind + 16 * joint;
        for (size_t row = 0; row < 3; row++) {
            const kkh_vec3 axis = turned(kkh_v3(inverse[row], inverse[4 + row], inverse[8 + row]), quarters);
            inverse[row] = axis.x;
            inverse[8 + row] = axis.z;
        }
        if (rig->parents[joint] != KKH_NONE)
            continue;
        kkh_transform *rest = (kkh_transform *)&rig->rest[joint];
        turn_all(rest->translation, 1, 3, quarters);
        kkh_quat_store(rest->rotation, kkh_quat_unit(kkh_quat_mul(turn, kkh_quat_load(rest->rotation))));
    }
}

void kkh_model_face_forward(kkh_load *load, kkh_model *model)
{
    static const char *const facings[4] = {"+Z", "-X", "-Z", "+X"};
    kkh_body *body = &model->body;
    const uint32_t quarters = quarters_needed(body->rig);
    if (quarters == 0)
        return;
    turn_rig(body->rig, quarters);
    turn_all(body->positions, body->vertex_count, 3, quarters);
    turn_all(body->normals, body->vertex_count, 3, quarters);
    turn_all(body->tangents, body->vertex_count, 4, quarters);
    turn_all(body->root, 1, 3, quarters);
    const kkh_box bounds = kkh_box_of(body->positions, NULL, body->vertex_count);
    kkh_v3_put(body->bounds_min, 0, bounds.low);
    kkh_v3_put(body->bounds_max, 0, bounds.high);
    kkh_note(&load->options.reporter, KKH_NOTE_REPLACED, load->name,
             "%s: it faced %s, and was turned to face +Z.", load->name, facings[quarters]);
}
