#include "specimen.h"

#include "body/roles.h"
#include "io/gltf/rig.h"
#include "support/people.h"

#include <stdlib.h>
#include <string.h>

#define DEGREE (KKH_PI / 180.0f)

const artist_mesh artist_meshes[] = {
    {"ual/def53/AnimationLibrary_Godot_Standard.gltf", false, {NULL}},
    {"ual/base-characters/Superhero_Male_FullBody.gltf", false, {NULL}},
    {"ual/ue66/mannequin-male.glb", false, {NULL}},
    {"ual/ue66/mannequin-female.glb", false, {NULL}},
    {"meshes/cesium_man.gltf", false, {"14", "11", "5", "1"}},
    {"meshes/rigged_figure.glb", false, {"arm_joint_L_1", "arm_joint_R_1", "leg_joint_L_1", "leg_joint_R_1"}},
    {"meshes/kaykit_rogue.glb", true, {"upperarm.l", "upperarm.r", "upperleg.l", "upperleg.r"}},
    {"meshes/bunny.glb", true, {NULL}},
    {"meshes/kaiju.glb",
     true,
     {"Front_Leg_Upper_L", "Front_Leg_Upper_R", "Back_Leg_Upper_L", "Back_Leg_Upper_R"}}};
const size_t artist_mesh_count = KKH_COUNT_OF(artist_meshes);

uint32_t joint_of_marker(int marker)
{
    static const uint32_t lefts[] = {KKH_UAL_HAND_L,     KKH_UAL_LOWERARM_L, KKH_UAL_CALF_L,
                                     KKH_UAL_UPPERARM_L, KKH_UAL_THIGH_L,    KKH_UAL_FOOT_L};
    const uint32_t left = lefts[(marker - FIRST_JOINT_MARKER) / 2];
    return left + (marker % 2 == 0 ? 0u : left < KKH_UAL_THIGH_L ? KKH_UAL_ARM_JOINTS : KKH_UAL_LEG_JOINTS);
}

void specimen_release(specimen *subject)
{
    kkh_arena_release(&subject->arena);
}

static specimen copy_of(const float *positions, uint32_t vertex_count, const uint32_t *indices,
                        uint32_t index_count)
{
    specimen made = {0};
    specimen_resize(&made, vertex_count, index_count);
    memcpy(made.positions, positions, 3 * sizeof *positions * vertex_count);
    memcpy(made.indices, indices, sizeof *indices * index_count);
    return made;
}

static void measure_height(specimen *subject)
{
    float low = INFINITY;
    float high = -INFINITY;
    for (uint32_t at = 0; at < subject->mesh.index_count; at++) {
        low = kkh_min(low, kkh_v3_at(subject->positions, subject->indices[at]).y);
        high = kkh_max(high, kkh_v3_at(subject->positions, subject->indices[at]).y);
    }
    subject->height = high - low;
}

static uint32_t first_child(const kkh_rig *rig, uint32_t joint)
{
    uint32_t child = joint;
    while (child < rig->joint_count && rig->parents[child] != joint)
        child++;
    assert_true(child < rig->joint_count);
    return child;
}

specimen specimen_of_artist(const artist_mesh *from)
{
    static const int chains[2][3] = {{KKH_MARKER_SHOULDER_L, KKH_MARKER_ELBOW_L, KKH_MARKER_WRIST_L},
                                     {KKH_MARKER_HIP_L, KKH_MARKER_KNEE_L, KKH_MARKER_ANKLE_L}};
    const test_path path = test_shared_path("data/%s", from->file);
    kkh_error error;
    kkh_mesh *mesh = kkh_mesh_load(path.text, NULL, &error);
    assert_non_null(mesh);
    specimen made = copy_of(mesh->positions, mesh->vertex_count, mesh->indices, mesh->index_count);
    kkh_mesh_destroy(mesh);
    kkh_rig rig;
    kkh_roles roles;
    kkh_frame frames[KKH_MAX_JOINTS];
    assert_ok(kkh_gltf_load_rig(path.text, &made.arena, &rig, &error), error);
    kkh_rig_frames(&rig, frames);
    kkh_roles_find(&rig, &roles);
    for (int limb = 0; limb < 4; limb++) {
        const char *name = from->limbs[limb];
        uint32_t joint = name ? kkh_rig_find_joint(&rig, name)
                              : roles.joint[joint_of_marker(chains[limb / 2][0] + limb % 2)];
        if (name && joint == KKH_NONE)
            joint = (uint32_t)strtoul(name, NULL, 10);
        for (int link = 0; link < 3; link++) {
            joint = link ? first_child(&rig, joint) : joint;
            made.truth[chains[limb / 2][link] + limb % 2] = frames[joint].origin;
        }
    }
    measure_height(&made);
    return made;
}

/* Where a joint goes, and what it does to the skin round it. */
typedef struct bone_change {
    kkh_vec3 from, to;
    kkh_quat turn;
    kkh_vec3 axis;
    float length, girth;
} bone_change;

static kkh_vec3 carried(const bone_change *bone, kkh_vec3 point)
{
    const kkh_vec3 offset = kkh_v3_sub(point, bone->from);
    const kkh_vec3 scaled = kkh_v3_add_scaled(kkh_v3_scale(offset, 1.0f + bone->girth), bone->axis,
                                              kkh_v3_dot(offset, bone->axis) * (bone->length - bone->girth));
    return kkh_v3_add(bone->to, kkh_quat_rotate(bone->turn, scaled));
}

/* `joint` is the left one of its pair, and `sign` is -1 for the right. */
static void change_limb_bone(uint32_t joint, float sign, figure_change change, bone_change *bone)
{
    const kkh_vec3 forwards = {0.0f, 0.0f, 1.0f};
    const kkh_vec3 now = kkh_quat_rotate(bone->turn, bone->axis);
    kkh_quat more = KKH_QUAT_IDENTITY;
    if (joint == KKH_UAL_UPPERARM_L && change.arms_down != 0.0f)
        more = kkh_quat_from_axis_angle(forwards,
                                        sign * (kkh_atan2(-now.y, sign * now.x) - change.arms_down * DEGREE));
    else if (joint == KKH_UAL_LOWERARM_L)
        more = kkh_quat_from_axis_angle(kkh_v3_unit(kkh_v3_cross(now, forwards)), change.elbow_bend * DEGREE);
    else if (joint == KKH_UAL_THIGH_L)
        more = kkh_quat_from_axis_angle(forwards, sign * change.legs_apart * DEGREE);
    bone->turn = joint == KKH_UAL_FOOT_L ? KKH_QUAT_IDENTITY : kkh_quat_mul(more, bone->turn);
    const bool in_arm = joint == KKH_UAL_UPPERARM_L || joint == KKH_UAL_LOWERARM_L;
    if (in_arm || joint == KKH_UAL_THIGH_L || joint == KKH_UAL_CALF_L) {
        bone->length = in_arm ? change.arm_length : change.leg_length;
        bone->girth = change.limb_girth;
    }
}

static void change_bones(const kkh_rig *rig, figure_change change, bone_change *bones)
{
    kkh_frame frames[KKH_UAL_COUNT];
    kkh_rig_frames(rig, frames);
    bones[0] = (bone_change){.turn = KKH_QUAT_IDENTITY};
    for (uint32_t joint = 1; joint < KKH_UAL_COUNT; joint++) {
        const bone_change *parent = &bones[kkh_ual_parents[joint]];
        const kkh_vec3 origin = frames[joint].origin;
        const kkh_vec3 axis = kkh_v3_unit(kkh_v3_sub(frames[(joint + 1) % KKH_UAL_COUNT].origin, origin));
        bones[joint] = (bone_change){origin, carried(parent, origin), parent->turn, axis, 0.0f, 0.0f};
        if (joint == KKH_UAL_HEAD)
            bones[joint].length = bones[joint].girth = change.head_size;
        else if (joint >= KKH_UAL_THIGH_R)
            change_limb_bone(joint - KKH_UAL_LEG_JOINTS, -1.0f, change, &bones[joint]);
        else if (joint >= KKH_UAL_CLAVICLE_R && joint < KKH_UAL_THIGH_L)
            change_limb_bone(joint - KKH_UAL_ARM_JOINTS, -1.0f, change, &bones[joint]);
        else
            change_limb_bone(joint, 1.0f, change, &bones[joint]);
    }
}

specimen specimen_of_body(const kkh_body *body, figure_change change)
{
    specimen made = copy_of(body->positions, body->vertex_count, body->indices, body->index_count);
    bone_change bones[KKH_UAL_COUNT];
    change_bones(body->rig, change, bones);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        kkh_vec3 sum = {0};
        for (size_t slot = 4 * vertex; slot < 4 * vertex + 4; slot++)
            sum = kkh_v3_add_scaled(sum,
                                    carried(&bones[body->joints[slot]], kkh_v3_at(body->positions, vertex)),
                                    body->weights[slot]);
        kkh_v3_put(made.positions, vertex, sum);
    }
    for (int marker = FIRST_JOINT_MARKER; marker < KKH_MARKER_COUNT; marker++)
        made.truth[marker] = bones[joint_of_marker(marker)].to;
    measure_height(&made);
    return made;
}

kkh_human *specimen_human(uint64_t seed, uint32_t aspects)
{
    const kkh_look look = random_look(test_pack(), seed, KKH_RANDOM_SHAPE | aspects);
    return must_bake(&look, (kkh_bake_options){.flags = BARE, .skeleton = KKH_SKELETON_UAL});
}

specimen specimen_of_person(uint64_t seed, uint32_t aspects, figure_change change)
{
    kkh_human *human = specimen_human(seed, aspects);
    const specimen made = specimen_of_body(kkh_human_body(human), change);
    kkh_human_destroy(human);
    return made;
}

kkh_markers specimen_true_markers(const specimen *subject)
{
    kkh_markers markers = {0};
    for (int marker = FIRST_JOINT_MARKER; marker < KKH_MARKER_COUNT; marker++) {
        kkh_v3_put(markers.points[marker], 0, subject->truth[marker]);
        markers.placed |= 1u << marker;
    }
    return markers;
}

specimen specimen_doll(void)
{
    static const kkh_vec3 lefts[] = {{0.56f, 1.02f, 0.0f}, {0.37f, 1.2f, 0.0f},  {0.11f, 0.48f, 0.0f},
                                     {0.17f, 1.38f, 0.0f}, {0.09f, 0.88f, 0.0f}, {0.12f, 0.08f, 0.0f}};
    specimen doll = {.height = 1.7f};
    specimen_add_capsule(&doll, kkh_v3(0.0f, 0.95f, 0.0f), kkh_v3(0.0f, 1.3f, 0.0f), 0.14f);
    specimen_add_capsule(&doll, kkh_v3(-0.15f, 1.37f, 0.0f), kkh_v3(0.15f, 1.37f, 0.0f), 0.065f);
    specimen_add_capsule(&doll, kkh_v3(0.0f, 1.4f, 0.0f), kkh_v3(0.0f, 1.55f, 0.0f), 0.045f);
    specimen_add_capsule(&doll, kkh_v3(0.0f, 1.57f, 0.02f), kkh_v3(0.0f, 1.61f, 0.01f), 0.09f);
    for (int side = 0; side < 2; side++) {
        const kkh_vec3 *at = &doll.truth[side];
        const float sign = side ? -1.0f : 1.0f;
        for (int pair = 0; pair < 6; pair++)
            doll.truth[FIRST_JOINT_MARKER + 2 * pair + side] =
                kkh_v3(sign * lefts[pair].x, lefts[pair].y, 0.0f);
        specimen_add_capsule(&doll, at[KKH_MARKER_SHOULDER_L], at[KKH_MARKER_ELBOW_L], 0.048f);
        specimen_add_capsule(&doll, at[KKH_MARKER_ELBOW_L], at[KKH_MARKER_WRIST_L], 0.034f);
        specimen_add_capsule(&doll, kkh_v3(sign * 0.6f, 0.98f, 0.0f), kkh_v3(sign * 0.65f, 0.93f, 0.0f),
                             0.043f);
        specimen_add_capsule(&doll, at[KKH_MARKER_HIP_L], at[KKH_MARKER_KNEE_L], 0.07f);
        specimen_add_capsule(&doll, at[KKH_MARKER_KNEE_L], at[KKH_MARKER_ANKLE_L], 0.05f);
        specimen_add_capsule(&doll, kkh_v3(sign * 0.12f, 0.04f, -0.01f), kkh_v3(sign * 0.12f, 0.04f, 0.15f),
                             0.04f);
    }
    return doll;
}

kkh_model *specimen_rig(const specimen *subject, const kkh_autorig_options *options)
{
    kkh_error error;
    kkh_model *model = kkh_autorig(&subject->mesh, options, &error);
    if (!model)
        fail_msg("%s", error.message);
    return model;
}

float specimen_error(const specimen *subject, const kkh_markers *markers)
{
    float sum = 0.0f;
    for (int marker = FIRST_JOINT_MARKER; marker < KKH_MARKER_COUNT; marker++)
        sum += kkh_v3_distance(kkh_v3_at(markers->points[marker], 0), subject->truth[marker]);
    return 100.0f * sum / (float)(KKH_MARKER_COUNT - FIRST_JOINT_MARKER) / subject->height;
}

float specimen_guess_error(const specimen *subject)
{
    kkh_model *model = specimen_rig(subject, NULL);
    const float error = specimen_error(subject, kkh_model_body(model)->made->markers);
    kkh_model_destroy(model);
    return error;
}
