#include "io/gltf/human_bones.h"

#include <string.h>

typedef struct human_bone {
    const char *name;
    uint8_t role;
} human_bone;

static const human_bone middle_bones[] = {{"hips", KKH_UAL_PELVIS},    {"spine", KKH_UAL_SPINE_01},
                                          {"chest", KKH_UAL_SPINE_02}, {"upperChest", KKH_UAL_SPINE_03},
                                          {"neck", KKH_UAL_NECK_01},   {"head", KKH_UAL_HEAD}};

/* After "left" or "right". */
static const human_bone side_bones[] = {
    {"Shoulder", KKH_UAL_CLAVICLE_L}, {"UpperArm", KKH_UAL_UPPERARM_L}, {"LowerArm", KKH_UAL_LOWERARM_L},
    {"Hand", KKH_UAL_HAND_L},         {"UpperLeg", KKH_UAL_THIGH_L},    {"LowerLeg", KKH_UAL_CALF_L},
    {"Foot", KKH_UAL_FOOT_L},         {"Toes", KKH_UAL_BALL_L},         {"Eye", KKH_ROLE_EYE_L}};

static const human_bone fingers[] = {{"Thumb", KKH_UAL_THUMB_01_L},
                                     {"Index", KKH_UAL_INDEX_01_L},
                                     {"Middle", KKH_UAL_MIDDLE_01_L},
                                     {"Ring", KKH_UAL_RING_01_L},
                                     {"Little", KKH_UAL_PINKY_01_L}};

static uint32_t look_up(const human_bone *bones, size_t count, const char *name)
{
    for (size_t at = 0; at < count; at++)
        if (kkh_span_equals_any_case(kkh_span_of(name), bones[at].name))
            return bones[at].role;
    return KKH_NONE;
}

/* VRM 1.0 renamed the first two joints of the thumb. */
static uint32_t finger_role(const char *name, bool new_thumb)
{
    static const char *const joints[2][3] = {{"Proximal", "Intermediate", "Distal"},
                                             {"Metacarpal", "Proximal", "Distal"}};
    for (size_t finger = 0; finger < KKH_COUNT_OF(fingers); finger++)
        for (uint32_t along = 0; along < 3 && kkh_span_starts_with(kkh_span_of(name), fingers[finger].name);
             along++)
            if (strcmp(name + strlen(fingers[finger].name), joints[finger == 0 && new_thumb][along]) == 0)
                return fingers[finger].role + along;
    return KKH_NONE;
}

static uint32_t role_of(const char *name, bool new_thumb)
{
    const bool right = kkh_span_starts_with(kkh_span_of(name), "right");
    if (!right && !kkh_span_starts_with(kkh_span_of(name), "left"))
        return look_up(middle_bones, KKH_COUNT_OF(middle_bones), name);
    name += strlen(right ? "right" : "left");
    uint32_t role = look_up(side_bones, KKH_COUNT_OF(side_bones), name);
    if (role == KKH_NONE)
        role = finger_role(name, new_thumb);
    if (role == KKH_NONE || !right)
        return role;
    if (role == KKH_ROLE_EYE_L)
        return KKH_ROLE_EYE_R;
    return role + (role >= KKH_UAL_THIGH_L ? KKH_UAL_LEG_JOINTS : KKH_UAL_ARM_JOINTS);
}

/* An object by name from 1.0 on, and before that an array. */
static const cJSON *find_human_bones(const kkh_gltf *gltf)
{
    static const char *const extensions[] = {"VRMC_vrm", "VRMC_vrm_animation", "VRM"};
    const cJSON *bones = NULL;
    for (size_t at = 0; !bones && at < KKH_COUNT_OF(extensions); at++)
        bones = kkh_json_get(
            kkh_json_get(kkh_json_get(kkh_json_get(gltf->root, "extensions"), extensions[at]), "humanoid"),
            "humanBones");
    return bones;
}

kkh_status kkh_gltf_read_human_bones(const kkh_gltf *gltf, uint32_t nodes[KKH_ROLE_COUNT], bool *marks)
{
    memset(nodes, 0xFF, KKH_ROLE_COUNT * sizeof *nodes);
    const cJSON *bones = find_human_bones(gltf);
    for (const cJSON *bone = bones ? bones->child : NULL; bone; bone = bone->next) {
        const char *name = bone->string ? bone->string : kkh_json_get_string(bone, "bone", "");
        const uint32_t role = role_of(name, bone->string != NULL);
        /* Some exporters of 0.x list the bones that a model lacks, with a node of -1. */
        if (role == KKH_NONE || kkh_json_get_float(bone, "node", 0.0f) < 0.0f)
            continue;
        const kkh_status status = kkh_gltf_link(gltf, bone, "node", KKH_GLTF_NODE, &nodes[role]);
        if (status != KKH_OK) {
            kkh_error_locate(gltf->load->error, "humanBones: %s", name);
            return status;
        }
        if (nodes[role] != KKH_NONE)
            marks[nodes[role]] = true;
    }
    if (nodes[KKH_UAL_SPINE_03] == KKH_NONE) { /* the arms hang from the last joint of the spine */
        const size_t last = nodes[KKH_UAL_SPINE_02] != KKH_NONE ? KKH_UAL_SPINE_02 : KKH_UAL_SPINE_01;
        nodes[KKH_UAL_SPINE_03] = nodes[last];
        nodes[last] = KKH_NONE;
    }
    return KKH_OK;
}
