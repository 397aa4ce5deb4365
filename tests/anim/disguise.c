#include "anim/disguise.h"

#include "base/random.h"
#include "body/ual.h"

#include <stdio.h>
#include <string.h>

enum {
    STEPS_A_LOOP = 66,
    MOST_NODES = KKH_UAL_COUNT + 8
};

/* Node 0 is the armature. Each other one follows a joint of UAL's, at some point along its bone. */
typedef struct layout {
    uint32_t count;
    const char **names;
    uint32_t *parents;
    uint32_t follows[MOST_NODES];
    float along[MOST_NODES];
    kkh_quat rolls[MOST_NODES];
} layout;

static bool name_like_mixamo(uint32_t joint, bool as_cmu, char *name, size_t size)
{
    static const char *const trunks[2][6] = {{"Hips", "Spine", "Spine1", "Spine2", "Neck", "Head"},
                                             {"Hips", "LowerBack", "Spine", "Spine1", "Neck", "Head"}};
    static const char *const arm[] = {"Shoulder", "Arm", "ForeArm", "Hand"};
    static const char *const fingers[] = {"Index", "Middle", "Pinky", "Ring", "Thumb"};
    static const char *const leg[] = {"UpLeg", "Leg", "Foot", "ToeBase", "Toe_End"};
    const char *prefix = as_cmu ? "" : "mixamorig:";
    if (joint <= KKH_UAL_HEAD)
        return joint != KKH_UAL_ROOT && snprintf(name, size, "%s%s", prefix, trunks[as_cmu][joint - 1]) > 0;
    const bool in_leg = joint >= KKH_UAL_THIGH_L;
    const uint32_t first = in_leg ? KKH_UAL_THIGH_L : KKH_UAL_CLAVICLE_L;
    const uint32_t length = in_leg ? KKH_UAL_LEG_JOINTS : KKH_UAL_ARM_JOINTS;
    const char *side = joint - first < length ? "Left" : "Right";
    const unsigned at = (joint - first) % length;
    if (in_leg || at < 4)
        return snprintf(name, size, "%s%s%s", prefix, side, in_leg ? leg[at] : arm[at]) > 0;
    return !as_cmu && snprintf(name, size, "%s%sHand%s%u", prefix, side, fingers[at / 4 - 1], at % 4 + 1) > 0;
}

static const char *name_of(kkh_arena *arena, name_style style, uint32_t joint)
{
    char name[64];
    if (style == NAMES_DEF)
        return kkh_ual_def_names[joint];
    if (style == NAMES_MIXAMO || style == NAMES_CMU)
        return name_like_mixamo(joint, style == NAMES_CMU, name, sizeof name) ? kkh_arena_string(arena, name)
                                                                              : NULL;
    if (style == NAMES_UNREAL && kkh_ual_is_leaf(joint))
        return NULL;
    return style == NAMES_UNREAL && joint == KKH_UAL_HEAD ? "head" : kkh_ual_names[joint];
}

static uint32_t add_node(layout *nodes, const char *name, uint32_t parent, uint32_t follows, float along)
{
    nodes->names[nodes->count] = name;
    nodes->parents[nodes->count] = parent;
    nodes->follows[nodes->count] = follows;
    nodes->along[nodes->count] = along;
    return nodes->count++;
}

static void lay_out(layout *nodes, kkh_arena *arena, const disguise *how)
{
    uint32_t node_of[KKH_UAL_COUNT] = {0};
    nodes->names = KKH_NEW(arena, const char *, MOST_NODES);
    nodes->parents = KKH_NEW(arena, uint32_t, MOST_NODES);
    add_node(nodes, "Armature", KKH_NONE, KKH_UAL_ROOT, 0.0f);
    for (uint32_t joint = 0; joint < KKH_UAL_COUNT; joint++) {
        const char *name = name_of(arena, how->names, joint);
        uint32_t parent = joint == KKH_UAL_ROOT ? 0 : node_of[kkh_ual_parents[joint]];
        if (how->names == NAMES_CMU && (joint == KKH_UAL_THIGH_L || joint == KKH_UAL_THIGH_R))
            parent = add_node(nodes, joint == KKH_UAL_THIGH_L ? "LHipJoint" : "RHipJoint", parent,
                              KKH_UAL_PELVIS, 0.0f);
        if (how->names == NAMES_UNREAL && joint == KKH_UAL_PELVIS) {
            add_node(nodes, "ik_hand_l", parent, KKH_UAL_ROOT, 0.0f);
            add_node(nodes, "ik_foot_r", parent, KKH_UAL_ROOT, 0.0f);
        }
        if (how->names == NAMES_UNREAL && joint == KKH_UAL_HAND_L)
            add_node(nodes, "lowerarm_twist_01_l", parent, KKH_UAL_LOWERARM_L, 0.5f);
        if (how->names == NAMES_UNREAL && joint == KKH_UAL_CALF_R)
            add_node(nodes, "thigh_twist_01_r", parent, KKH_UAL_THIGH_R, 0.5f);
        node_of[joint] = name ? add_node(nodes, name, parent, joint, 0.0f) : parent;
    }
}

static kkh_quat random_turn(kkh_random *random, float most)
{
    float axis[3];
    for (size_t at = 0; at < 3; at++)
        axis[at] = kkh_random_between(random, -1.0f, 1.0f);
    return kkh_quat_from_axis_angle(kkh_v3_unit(kkh_v3_at(axis, 0)), kkh_random_between(random, 0.0f, most));
}

/* From the frames of UAL's joints in the model's space to the nodes' local transforms. */
static void express(const layout *nodes, const disguise *how, const kkh_frame *joints, kkh_transform *pose)
{
    kkh_frame frames[MOST_NODES] = {{{0.0f, 0.0f, 0.0f}, KKH_QUAT_IDENTITY}};
    const float scale = how->scaled_armature ? how->unit : 1.0f;
    pose[0] = (kkh_transform){.scale = {scale, scale, scale}};
    kkh_quat_store(pose[0].rotation, how->turn);
    for (uint32_t node = 1; node < nodes->count; node++) {
        const kkh_frame *joint = &joints[nodes->follows[node]];
        const float along = nodes->along[node];
        const kkh_vec3 origin =
            along > 0.0f ? kkh_v3_lerp(joint->origin, joint[1].origin, along) : joint->origin;
        frames[node] = (kkh_frame){kkh_v3_scale(origin, 1.0f / how->unit),
                                   kkh_quat_mul(joint->rotation, nodes->rolls[node])};
        float unused[16];
        kkh_frame_to_joint(&frames[node], &frames[nodes->parents[node]], &pose[node], unused);
    }
}

static void rest_frames(const disguise *how, kkh_frame *frames)
{
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++) {
        frames[joint] = kkh_ual_rest[joint];
        const size_t shoulder = joint < KKH_UAL_CLAVICLE_R ? KKH_UAL_UPPERARM_L : KKH_UAL_UPPERARM_R;
        if (joint >= shoulder && joint < KKH_UAL_THIGH_L) {
            const kkh_vec3 pivot = kkh_ual_rest[shoulder].origin;
            const kkh_quat down =
                kkh_quat_from_axis_angle(kkh_v3(0.0f, 0.0f, pivot.x > 0.0f ? -1.0f : 1.0f), how->arms_down);
            frames[joint].origin =
                kkh_v3_add(pivot, kkh_quat_rotate(down, kkh_v3_sub(frames[joint].origin, pivot)));
            frames[joint].rotation = kkh_quat_mul(down, frames[joint].rotation);
        }
        if (how->captured)
            frames[joint].origin.y -= kkh_ual_rest[KKH_UAL_PELVIS].origin.y;
    }
}

static void walk_frames(const kkh_clips *plain, const disguise *how, uint32_t key, kkh_random *random,
                        kkh_frame *frames)
{
    posed pose;
    pose_by_clip(&pose, plain, "walk", (float)(key % STEPS_A_LOOP) / 60.0f);
    for (size_t joint = KKH_UAL_THIGH_L; how->captured && joint < KKH_UAL_COUNT; joint++)
        kkh_quat_store(pose.local[joint].rotation,
                       kkh_quat_mul(kkh_quat_load(pose.local[joint].rotation), random_turn(random, 0.015f)));
    kkh_rig moved = plain->skeleton;
    moved.rest = pose.local;
    kkh_rig_frames(&moved, frames);
    const float ahead = WALK_SPEED * (float)key / 60.0f;
    for (size_t joint = KKH_UAL_PELVIS; how->captured && joint < KKH_UAL_COUNT; joint++)
        frames[joint].origin =
            kkh_v3_add(frames[joint].origin, kkh_v3(2.0f, 0.06f + 0.015f * ahead, ahead - 3.0f));
}

static kkh_track *key_nodes(kkh_arena *arena, const layout *nodes, const disguise *how, uint32_t keys)
{
    kkh_clips *plain = must_load_clips(NULL);
    kkh_random random = {2};
    float *times = KKH_NEW(arena, float, keys);
    float *values = KKH_NEW(arena, float, (size_t)7 * keys * nodes->count);
    kkh_track *tracks = KKH_NEW(arena, kkh_track, (size_t)2 * nodes->count);
    for (size_t key = 0; key < keys; key++) {
        kkh_frame frames[KKH_UAL_COUNT];
        kkh_transform pose[MOST_NODES];
        times[key] = (float)key / 60.0f;
        walk_frames(plain, how, (uint32_t)key, &random, frames);
        express(nodes, how, frames, pose);
        for (size_t node = 0; node < nodes->count; node++) {
            float *turns = values + 7 * node * keys;
            float *moves = turns + (size_t)4 * keys;
            memcpy(turns + 4 * key, pose[node].rotation, sizeof pose->rotation);
            memcpy(moves + 3 * key, pose[node].translation, sizeof pose->translation);
            tracks[2 * node] =
                (kkh_track){(uint32_t)node, KKH_TRACK_ROTATION, KKH_KEYS_LINEAR, keys, times, turns};
            tracks[2 * node + 1] =
                (kkh_track){(uint32_t)node, KKH_TRACK_TRANSLATION, KKH_KEYS_LINEAR, keys, times, moves};
        }
    }
    kkh_clips_destroy(plain);
    return tracks;
}

kkh_clips *disguised_walk(disguise how)
{
    how.unit = how.unit > 0.0f ? how.unit : 1.0f;
    how.turn = kkh_quat_unit(how.turn);
    kkh_clips *clips = kkh_clips_create(NULL, NULL);
    layout nodes = {0};
    lay_out(&nodes, &clips->arena, &how);
    kkh_random random = {1};
    for (size_t node = 0; node < nodes.count; node++)
        nodes.rolls[node] = random_turn(&random, how.rolled ? KKH_PI : 0.0f);

    kkh_frame frames[KKH_UAL_COUNT];
    kkh_transform *rest = KKH_NEW(&clips->arena, kkh_transform, nodes.count);
    rest_frames(&how, frames);
    express(&nodes, &how, frames, rest);
    clips->skeleton = (kkh_rig){nodes.count, nodes.names, nodes.parents, rest, NULL, NULL};

    const uint32_t steps = (how.captured ? 3U : 1U) * STEPS_A_LOOP;
    kkh_clip *clip = KKH_NEW(&clips->arena, kkh_clip, 1);
    *clip = (kkh_clip){"walk", (float)steps / 60.0f, 2 * nodes.count,
                       key_nodes(&clips->arena, &nodes, &how, steps + 1), NULL};
    clips->clips = clip;
    clips->clip_count = 1;
    assert_int_equal(kkh_clips_check(clips, NULL), KKH_OK);
    return clips;
}
