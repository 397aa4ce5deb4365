/* The nodes: first the joints, then one above all their roots, then the sockets, and then those of the
 * meshes. */
#include "export/writer.h"

#include "body/transform.h"

#include <stdio.h>

static void write_children(kkh_json_writer *json, const kkh_glb_writer *glb, uint32_t parent)
{
    const kkh_rig *rig = glb->body->rig;
    const uint32_t first_socket = rig->joint_count + 1;
    bool any = false;
    for (uint32_t node = 0; node < first_socket + glb->socket_count; node++) {
        if (node == rig->joint_count ||
            (node < first_socket ? rig->parents[node] : glb->sockets[node - first_socket].joint) != parent)
            continue;
        if (!any)
            kkh_json_begin_array(json, "children");
        any = true;
        kkh_json_integer(json, NULL, node);
    }
    if (any)
        kkh_json_end_array(json);
}

static kkh_status add_node(kkh_glb_writer *glb, const char *name, const kkh_transform *rest)
{
    const kkh_vec3 sum = kkh_v3_add(kkh_v3_at(rest->translation, 0), kkh_v3_at(rest->scale, 0));
    if (!isfinite(sum.x + sum.y + sum.z))
        return kkh_fail(glb->error, KKH_ERROR_ARGUMENT, "the joint \"%s\" is not finite", name);
    float rotation[4];
    kkh_quat_store(rotation, kkh_quat_unit(kkh_quat_load(rest->rotation)));
    for (int part = 0; part < 4; part++)
        rotation[part] = kkh_clamp(rotation[part], -1.0f, 1.0f);
    uint32_t node = 0;
    kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_NODES, &node);
    kkh_json_string(json, "name", name);
    kkh_json_floats(json, "translation", rest->translation, 3);
    kkh_json_floats(json, "rotation", rotation, 4);
    if (rest->scale[0] != 1.0f || rest->scale[1] != 1.0f || rest->scale[2] != 1.0f)
        kkh_json_floats(json, "scale", rest->scale, 3);
    write_children(json, glb, node);
    kkh_json_end_object(json);
    return KKH_OK;
}

static kkh_status add_skin(kkh_glb_writer *glb)
{
    const kkh_rig *rig = glb->body->rig;
    const kkh_glb_array matrices = {
        .data = rig->inverse_bind, .count = rig->joint_count, .width = 16, .component = KKH_GLB_FLOAT};
    uint32_t accessor = 0;
    KKH_TRY(kkh_glb_add_array(glb, &matrices, &accessor));
    kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_SKINS, NULL);
    kkh_json_string(json, "name", "Armature");
    kkh_json_integer(json, "inverseBindMatrices", accessor);
    kkh_json_begin_array(json, "joints");
    for (uint32_t joint = 0; joint < rig->joint_count; joint++)
        kkh_json_integer(json, NULL, joint);
    kkh_json_end_array(json);
    kkh_json_end_object(json);
    return KKH_OK;
}

kkh_status kkh_glb_add_skeleton(kkh_glb_writer *glb)
{
    const kkh_rig *rig = glb->body->rig;
    for (uint32_t joint = 0; joint < rig->joint_count; joint++)
        KKH_TRY(add_node(glb, rig->names[joint], &rig->rest[joint]));
    kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_NODES, NULL);
    kkh_json_string(json, "name", "Armature");
    write_children(json, glb, KKH_NONE);
    kkh_json_end_object(json);
    for (size_t at = 0; at < glb->socket_count; at++) {
        char name[32];
        (void)snprintf(name, sizeof name, "socket_%s", glb->sockets[at].name);
        KKH_TRY(add_node(glb, name, &glb->sockets[at].offset));
    }
    return add_skin(glb);
}

/* The lower levels are in no scene, so an importer that does not know MSFT_lod shows only the first. */
static void add_mesh_nodes(kkh_glb_writer *glb, kkh_glb_group *group)
{
    for (uint32_t level = 0; level <= glb->options.level_count; level++) {
        uint32_t node = 0;
        kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_NODES, &node);
        if (group->meshes[level] != KKH_NONE) {
            kkh_json_string(json, "name", group->names[level]);
            kkh_json_integer(json, "mesh", group->meshes[level]);
            kkh_json_integer(json, "skin", 0);
        }
        group->node = level == 0 ? node : group->node;
        if (level == 0 && glb->options.level_count > 0) {
            kkh_json_begin_object(json, "extensions");
            kkh_json_begin_object(json, "MSFT_lod");
            kkh_json_begin_array(json, "ids");
            for (uint32_t lower = 1; lower <= glb->options.level_count; lower++)
                kkh_json_integer(json, NULL, node + lower);
            kkh_json_end_array(json);
            kkh_json_end_object(json);
            kkh_json_end_object(json);
        }
        kkh_json_end_object(json);
    }
}

/* glTF wants skinned meshes at the top of the scene, not under their skeleton. */
void kkh_glb_add_scene(kkh_glb_writer *glb)
{
    kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_SCENES, NULL);
    kkh_json_begin_array(json, "nodes");
    kkh_json_integer(json, NULL, glb->body->rig->joint_count);
    for (kkh_glb_group *group = glb->groups; group < glb->groups + KKH_GLB_GROUPS; group++) {
        if (!group->used)
            continue;
        add_mesh_nodes(glb, group);
        kkh_json_integer(json, NULL, group->node);
    }
    kkh_json_end_array(json);
    kkh_json_end_object(json);
}
