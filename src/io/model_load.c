/* The third producer of bodies: a glTF that is already skinned, to UAL's skeleton or to another humanoid's.
 */
#include "body/model.h"
#include "body/rig_repair.h"
#include "geometry/box.h"
#include "io/facing.h"
#include "io/gltf/bind_pose.h"
#include "io/gltf/human_bones.h"
#include "io/gltf/rig.h"
#include "io/gltf/scene.h"
#include "io/joint_map.h"

#include <float.h>
#include <string.h>

static const char *next_letter(const char *text)
{
    while (*text && strchr("._- ", *text))
        text++;
    return text;
}

/* Tools change the case of names, put a namespace before them, and drop or replace their dots. */
static bool is_spelling_of(const char *written, const char *name)
{
    for (written = next_letter(written); *name; name = next_letter(name + 1)) {
        if (kkh_ascii_lower(*written) != kkh_ascii_lower(*name))
            return false;
        written = next_letter(written + 1);
    }
    return *written == '\0';
}

static uint32_t ual_joint_named(const char *written)
{
    for (const char *at = written; *at; at++)
        if (*at == ':' || *at == '|')
            written = at + 1;
    written = next_letter(written);
    for (uint32_t joint = 0; joint < KKH_UAL_COUNT; joint++)
        if (is_spelling_of(written, kkh_ual_names[joint]) ||
            (kkh_ual_def_names[joint] && is_spelling_of(written, kkh_ual_def_names[joint])))
            return joint;
    return KKH_NONE;
}

static bool is_needed(uint32_t joint)
{
    return kkh_ual_takes_skin(joint) && !kkh_role_is_finger(joint);
}

/* A skin's joints have the first claim, since a mesh may be called "Head" too. Other nodes can be joints
 * that an exporter left out of the skin for having no weight. */
static kkh_status find_joints(const kkh_gltf *gltf, const bool *in_skin, uint32_t node_of[KKH_UAL_COUNT])
{
    kkh_roles roles;
    memset(&roles, 0xFF, sizeof roles);
    for (uint32_t at = 0; at < gltf->node_count; at++) {
        const uint32_t node = gltf->node_order[at];
        const uint32_t joint = ual_joint_named(gltf->nodes[node].name);
        if (joint == KKH_NONE ||
            (!in_skin[node] && kkh_json_get(gltf->lists[KKH_GLTF_NODE].items[node], "mesh")))
            continue;
        /* An exporter's own "Root" may hold the whole scene. It has no parent, and is no joint. */
        if (!in_skin[node] && gltf->nodes[node].parent == KKH_NONE)
            continue;
        if (roles.joint[joint] == KKH_NONE || (in_skin[node] && !in_skin[roles.joint[joint]]))
            roles.joint[joint] = node;
    }
    memcpy(node_of, roles.joint, sizeof roles.joint);
    return kkh_roles_require(&roles, is_needed,
                             "it is not skinned to UAL's skeleton, so it needs KKH_LOAD_ANY_SKELETON: it",
                             gltf->load->error);
}

/* Continues from the parent as the mannequin does, in proportion to the bone before. */
static kkh_frame invent_joint(const kkh_frame *frames, uint32_t joint)
{
    const uint32_t parent = kkh_ual_parents[joint];
    const uint32_t before = kkh_ual_parents[parent];
    const kkh_frame *model = kkh_ual_rest;
    const float scale = kkh_v3_distance(frames[parent].origin, frames[before].origin) /
                        kkh_v3_distance(model[parent].origin, model[before].origin);
    const kkh_quat turn = kkh_quat_mul(frames[parent].rotation, kkh_quat_inverse(model[parent].rotation));
    const kkh_vec3 reach = kkh_quat_rotate(turn, kkh_v3_sub(model[joint].origin, model[parent].origin));
    return (kkh_frame){kkh_v3_add_scaled(frames[parent].origin, reach, scale),
                       kkh_quat_unit(kkh_quat_mul(turn, model[joint].rotation))};
}

static void place_joints(const kkh_gltf *gltf, const uint32_t *node_of, kkh_frame *frames)
{
    bool lacks_fingers = false;
    frames[KKH_UAL_ROOT] = kkh_ual_rest[KKH_UAL_ROOT];
    for (uint32_t joint = 0; joint < KKH_UAL_COUNT; joint++) {
        if (node_of[joint] != KKH_NONE)
            frames[joint] = (kkh_frame){gltf->nodes[node_of[joint]].world.origin,
                                        kkh_affine_orientation(&gltf->nodes[node_of[joint]].world)};
        else if (joint != KKH_UAL_ROOT)
            frames[joint] = invent_joint(frames, joint);
        lacks_fingers |= node_of[joint] == KKH_NONE && kkh_ual_takes_skin(joint);
    }
    if (lacks_fingers)
        kkh_note(&gltf->load->options.reporter, KKH_NOTE_REPLACED, gltf->load->name,
                 "%s: the finger joints that it lacks were added, and move no skin.", gltf->load->name);
}

/* What follows another node goes to the nearest joint above that node, or else to the first. */
static void move_weights(const kkh_gltf *gltf, uint32_t *joint_of, const kkh_gltf_scene *scene)
{
    for (uint32_t at = 0; at < gltf->node_count; at++) {
        const uint32_t node = gltf->node_order[at];
        if (joint_of[node] == KKH_NONE)
            joint_of[node] = gltf->nodes[node].parent == KKH_NONE ? 0 : joint_of[gltf->nodes[node].parent];
    }
    for (size_t first = 0; first < 4 * (size_t)scene->mesh.vertex_count; first += 4) {
        uint16_t joints[4];
        float weights[4];
        for (size_t at = 0; at < 4; at++) {
            joints[at] = (uint16_t)joint_of[scene->nodes[first + at]];
            weights[at] = scene->weights[first + at];
        }
        kkh_keep_four_weights(joints, weights, 4, scene->nodes + first, scene->weights + first);
    }
}

/* The floor is under the feet's own skin, so that a tail does not set it. Hair alone has the root's. */
static void measure(kkh_body *body, const kkh_frame *frames)
{
    kkh_roles roles;
    kkh_roles_find(body->rig, &roles);
    float sole = FLT_MAX;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (kkh_role_is_foot(roles.carrier[body->joints[4 * vertex]]))
            sole = kkh_min(sole, kkh_v3_at(body->positions, vertex).y);
    const kkh_box bounds = kkh_box_of(body->positions, NULL, body->vertex_count);
    kkh_vec3 root = kkh_v3_lerp(frames[roles.joint[KKH_UAL_FOOT_L]].origin,
                                frames[roles.joint[KKH_UAL_FOOT_R]].origin, 0.5f);
    /* Feet that were added to the rig have no skin, and the shins' reaches the floor. */
    const bool added_feet = body->rig->role_joints &&
                            body->rig->names[roles.joint[KKH_UAL_FOOT_L]] == kkh_ual_names[KKH_UAL_FOOT_L];
    root.y = sole < FLT_MAX ? sole : (added_feet ? bounds.low.y : frames[0].origin.y);
    kkh_v3_put(body->root, 0, root);
    kkh_v3_put(body->bounds_min, 0, bounds.low);
    kkh_v3_put(body->bounds_max, 0, bounds.high);
}

static void take_scene(kkh_body *body, const kkh_gltf_scene *scene)
{
    body->vertex_count = scene->mesh.vertex_count;
    body->positions = scene->mesh.positions;
    body->normals = scene->mesh.normals;
    body->uvs = scene->mesh.uvs;
    body->tangents = scene->tangents;
    body->colours = scene->mesh.colours;
    body->joints = scene->nodes;
    body->weights = scene->weights;
    body->index_count = scene->mesh.index_count;
    body->indices = scene->mesh.indices;
    body->surface_count = scene->mesh.surface_count;
    body->surfaces = scene->mesh.surfaces;
}

static kkh_status make_ual_rig(const kkh_gltf *gltf, const uint32_t *node_of, uint32_t *joint_of,
                               kkh_model *model, kkh_frame *frames)
{
    kkh_transform *rest = KKH_NEW(&model->arena, kkh_transform, KKH_UAL_COUNT);
    float *inverse_bind = KKH_NEW(&model->arena, float, 16 * (size_t)KKH_UAL_COUNT);
    if (!rest || !inverse_bind)
        return kkh_fail_memory(gltf->load->error);
    place_joints(gltf, node_of, frames);
    memset(joint_of, 0xFF, gltf->node_count * sizeof *joint_of);
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++) {
        kkh_frame_to_joint(&frames[joint], joint == KKH_UAL_ROOT ? NULL : &frames[kkh_ual_parents[joint]],
                           &rest[joint], inverse_bind + 16 * joint);
        if (node_of[joint] != KKH_NONE)
            joint_of[node_of[joint]] = (uint32_t)joint;
    }
    model->rig = (kkh_rig){KKH_UAL_COUNT, kkh_ual_names, kkh_ual_parents, rest, inverse_bind, NULL};
    return KKH_OK;
}

static kkh_status make_own_rig(const kkh_gltf *gltf, bool *wanted, uint32_t *joint_of, kkh_model *model)
{
    kkh_load *load = gltf->load;
    kkh_rig *rig = &model->rig;
    uint32_t *role_joints = KKH_NEW(&model->arena, uint32_t, KKH_ROLE_COUNT);
    uint32_t *new_index = KKH_NEW(&load->scratch, uint32_t, KKH_MAX_JOINTS);
    if (!role_joints || !new_index)
        return kkh_fail_memory(load->error);
    uint32_t given[KKH_ROLE_COUNT];
    KKH_TRY(kkh_gltf_read_human_bones(gltf, given, wanted));
    KKH_TRY(kkh_gltf_make_rig(gltf, wanted, &model->arena, joint_of, rig));
    kkh_gltf_roles_to_joints(given, joint_of);
    KKH_TRY(kkh_load_joint_map(load, rig, given));
    kkh_roles_search(rig, given, role_joints);
    KKH_TRY(kkh_rig_add_limb_ends(&model->arena, rig, role_joints, load->error));
    KKH_TRY(kkh_rig_connect_roles(&model->arena, rig, role_joints, new_index, load->error));
    for (uint32_t node = 0; node < gltf->node_count; node++)
        if (joint_of[node] != KKH_NONE)
            joint_of[node] = new_index[joint_of[node]];
    kkh_roles roles;
    kkh_roles_find(rig, &roles);
    return kkh_roles_require(&roles, kkh_role_is_essential, "its skeleton", load->error);
}

static kkh_status make_rig(kkh_gltf *gltf, uint32_t *joint_of, kkh_model *model, kkh_frame *frames)
{
    kkh_load *load = gltf->load;
    if (gltf->lists[KKH_GLTF_SKIN].count == 0)
        return kkh_fail(load->error, KKH_ERROR_MISMATCH, "it has no skin; rig it as a mesh instead");
    bool *in_skin = KKH_NEW(&load->scratch, bool, gltf->node_count);
    if (!in_skin)
        return kkh_fail_memory(load->error);
    KKH_TRY(kkh_gltf_mark_joints(gltf, in_skin));
    KKH_TRY(kkh_gltf_take_bind_pose(gltf));
    const bool any = load->options.flags & KKH_LOAD_ANY_SKELETON;
    uint32_t node_of[KKH_UAL_COUNT];
    if (!(any && load->options.joint_map) && find_joints(gltf, in_skin, node_of) == KKH_OK)
        return make_ual_rig(gltf, node_of, joint_of, model, frames);
    if (!any)
        return KKH_ERROR_MISMATCH;
    KKH_TRY(make_own_rig(gltf, in_skin, joint_of, model));
    kkh_rig_frames(&model->rig, frames);
    return KKH_OK;
}

static kkh_status read_model(kkh_gltf *gltf, void *user)
{
    kkh_model *model = user;
    kkh_load *load = gltf->load;
    uint32_t *joint_of = KKH_NEW(&load->scratch, uint32_t, gltf->node_count);
    kkh_frame *frames = KKH_NEW(&load->scratch, kkh_frame, KKH_MAX_JOINTS);
    const char *source = load->options.name ? kkh_arena_string(&model->arena, load->options.name) : NULL;
    if (!joint_of || !frames || model->arena.failed)
        return kkh_fail_memory(load->error);
    kkh_gltf_scene scene;
    KKH_TRY(make_rig(gltf, joint_of, model, frames));
    KKH_TRY(kkh_gltf_read_scene(gltf, &model->arena, true, &scene));
    move_weights(gltf, joint_of, &scene);
    model->made = (kkh_made){.producer = KKH_MADE_FROM_SKIN, .source = source};
    take_scene(&model->body, &scene);
    measure(&model->body, frames);
    kkh_model_face_forward(load, model);
    return KKH_OK;
}

static kkh_status load_model(kkh_load *load, void *result)
{
    kkh_model *model = kkh_model_create(&load->options.allocator, load->error);
    const kkh_status status = model ? kkh_gltf_with(load, read_model, model) : KKH_ERROR_MEMORY;
    if (status == KKH_OK)
        *(kkh_model **)result = model;
    else
        kkh_model_destroy(model);
    return status;
}

kkh_model *kkh_model_load(const char *path, const kkh_load_options *options, kkh_error *error)
{
    kkh_model *model = NULL;
    (void)kkh_load_path(path, options, load_model, (void *)&model, error);
    return model;
}

kkh_model *kkh_model_load_memory(const void *data, size_t size, const kkh_load_options *options,
                                 kkh_error *error)
{
    kkh_model *model = NULL;
    (void)kkh_load_memory(data, size, options, load_model, (void *)&model, error);
    return model;
}
