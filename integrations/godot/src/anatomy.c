/* Sockets and the ragdoll. */
#include "fields.h"

static const gd_field socket_fields[] = {GD_FIELD(kkh_socket, joint), GD_FIELD(kkh_socket, offset),
                                         GD_FIELD(kkh_socket, width), GD_END};
static const gd_field limb_fields[] = {
    GD_FIELD(kkh_ragdoll_limb, name),         GD_FIELD(kkh_ragdoll_limb, joint),
    GD_FIELD(kkh_ragdoll_limb, parent),       GD_FIELD(kkh_ragdoll_limb, mass),
    GD_FIELD(kkh_ragdoll_limb, inertia),      GD_FIELD(kkh_ragdoll_limb, friction),
    GD_FIELD(kkh_ragdoll_limb, radius),       GD_FIELD(kkh_ragdoll_limb, length),
    GD_FIELD(kkh_ragdoll_limb, offset),       GD_FIELD(kkh_ragdoll_limb, pivot),
    GD_FIELD(kkh_ragdoll_limb, parent_pivot), GD_FIELD(kkh_ragdoll_limb, limits),
    GD_FIELD(kkh_ragdoll_limb, ignores),      GD_END};

static gd_value sockets(gd_call *call)
{
    kkh_socket found[KKH_SOCKET_COUNT];
    if (kkh_body_sockets(BODY(0), found, FAULT) != KKH_OK)
        return GD_NIL;
    gd_value list = gd_empty(GD_TYPE(ARRAY));
    for (size_t at = 0; at < KKH_SOCKET_COUNT; at++)
        gd_append(&list, gd_record(socket_fields, &found[at]));
    return list;
}

static gd_value limbs(gd_call *call)
{
    kkh_ragdoll ragdoll;
    if (kkh_body_ragdoll(BODY(0), NULL, &ragdoll, FAULT) != KKH_OK)
        return GD_NIL;
    gd_value list = gd_empty(GD_TYPE(ARRAY));
    for (size_t at = 0; at < ragdoll.limb_count; at++)
        gd_append(&list, gd_record(limb_fields, &ragdoll.limbs[at]));
    return list;
}

/* The rest pose with one hand closed. */
static gd_value fist(gd_call *call, const kkh_body *body, kkh_ik_limb hand)
{
    kkh_ik *ik = kkh_ik_create(body, NULL, FAULT);
    if (!ik)
        return GD_NIL;
    kkh_transform *pose = gd_to_pose(call, body->rig, NULL);
    kkh_ik_grip(ik, pose, hand, 1.0f, FAULT);
    kkh_ik_destroy(ik);
    return gd_turned_joints(body->rig, pose, body->rig->rest);
}

/* The fist that is fitted to a prop, and its socket. `faces` has three corners for each triangle. */
static gd_value grip(gd_call *call, const kkh_body *body, kkh_socket_id hand, const gd_value *faces)
{
    const uint32_t count = (uint32_t)(gd_size(faces) / 3);
    uint32_t *indices = gd_scratch(call, count * sizeof *indices);
    for (uint32_t at = 0; at < count; at++)
        indices[at] = at;
    const kkh_mesh prop = {.size = sizeof prop,
                           .vertex_count = count,
                           .positions = gd_to_floats(faces),
                           .index_count = count,
                           .indices = indices};
    kkh_grip fitted;
    if (kkh_body_grip(body, hand, &(kkh_grip_options){.size = sizeof(kkh_grip_options), .prop = &prop},
                      &fitted, FAULT) != KKH_OK)
        return GD_NIL;
    kkh_transform *pose = gd_to_pose(call, body->rig, NULL);
    kkh_grip_close(&fitted, body->rig, pose, 1.0f, FAULT);
    gd_value record = gd_record(socket_fields, &fitted.socket);
    gd_put(&record, "fist", gd_turned_joints(body->rig, pose, body->rig->rest));
    return record;
}

/* clang-format off */
#define ROWS(X) \
    X(body_sockets, "a:Hi", sockets(call)) \
    X(body_ragdoll, "a:Hi", limbs(call)) \
    X(body_fist, "d:Hii", fist(call, BODY(0), (kkh_ik_limb)INDEX(2))) \
    X(body_grip, "d:Hiiy", grip(call, BODY(0), (kkh_socket_id)INDEX(2), VALUE(3)))
/* clang-format on */
GD_METHODS(gd_anatomy_methods, ROWS);
