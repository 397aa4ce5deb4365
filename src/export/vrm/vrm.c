#include "export/vrm/vrm.h"

#include "base/embedded.h"
#include "export/vrm/avatar.h"
#include "export/vrm/springs.h"

#include <stdio.h>
#include <string.h>

/* Bones that follow one another in VRM's table and among the roles. */
static const struct {
    uint8_t first_role;
    uint8_t to_right; /* what to add for the right side; 0 for the trunk */
    const char *stem;
    const char *names[6];
} bone_runs[] = {{KKH_UAL_PELVIS, 0, "", {"hips", "spine", "chest", "upperChest", "neck", "head"}},
                 {KKH_UAL_CLAVICLE_L, KKH_UAL_ARM_JOINTS, "", {"Shoulder", "UpperArm", "LowerArm", "Hand"}},
                 {KKH_UAL_THUMB_01_L, KKH_UAL_ARM_JOINTS, "Thumb", {"Metacarpal", "Proximal", "Distal"}},
                 {KKH_UAL_INDEX_01_L, KKH_UAL_ARM_JOINTS, "Index", {"Proximal", "Intermediate", "Distal"}},
                 {KKH_UAL_MIDDLE_01_L, KKH_UAL_ARM_JOINTS, "Middle", {"Proximal", "Intermediate", "Distal"}},
                 {KKH_UAL_RING_01_L, KKH_UAL_ARM_JOINTS, "Ring", {"Proximal", "Intermediate", "Distal"}},
                 {KKH_UAL_PINKY_01_L, KKH_UAL_ARM_JOINTS, "Little", {"Proximal", "Intermediate", "Distal"}},
                 {KKH_UAL_THIGH_L, KKH_UAL_LEG_JOINTS, "", {"UpperLeg", "LowerLeg", "Foot", "Toes"}}};

kkh_status kkh_vrm_prepare(kkh_glb_writer *glb)
{
    kkh_vrm *vrm = KKH_NEW(&glb->scratch, kkh_vrm, 1);
    if (!vrm)
        return kkh_fail_memory(glb->error);
    KKH_TRY(kkh_vrm_make_avatar(&glb->scratch, glb->body, vrm, glb->error));
    glb->vrm = vrm;
    glb->body = &vrm->body;
    return KKH_OK;
}

/* The credits as lines of text, or NULL if memory ran out. */
static kkh_buffer *list_credits(const kkh_glb_writer *glb)
{
    kkh_writer out = {.arena = kkh_arena_make(&glb->options.allocator)};
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, kkh_json_get(glb->credits, "assets"))
        kkh_write_format(&out, "%s, by %s: %s\n", kkh_json_get_string(entry, "what", "An asset"),
                         kkh_json_get_string(entry, "authors", "authors not stated"),
                         kkh_json_get_string(entry, "licence", "licence not stated"));
    return kkh_writer_finish(&out, glb->error);
}

static kkh_status write_meta(const kkh_glb_writer *glb, kkh_json_writer *json)
{
    const bool is_open = (glb->options.flags & KKH_GLB_VRM_OPEN_LICENCE) != 0;
    kkh_buffer *credits = list_credits(glb);
    if (!credits)
        return KKH_ERROR_MEMORY;
    kkh_json_begin_object(json, "meta");
    kkh_json_string(json, "name", glb->options.name);
    kkh_json_begin_array(json, "authors");
    kkh_json_string(json, NULL,
                    glb->options.author && glb->options.author[0] ? glb->options.author : "not stated");
    kkh_json_end_array(json);
    if (glb->options.copyright)
        kkh_json_string(json, "copyrightInformation", glb->options.copyright);
    if (kkh_buffer_size(credits) > 0)
        kkh_json_string(json, "thirdPartyLicenses", kkh_buffer_data(credits));
    kkh_json_string(json, "licenseUrl", "https://vrm.dev/licenses/1.0/");
    kkh_json_string(json, "avatarPermission", is_open ? "everyone" : "onlyAuthor");
    kkh_json_string(json, "commercialUsage", is_open ? "corporation" : "personalNonProfit");
    kkh_json_string(json, "modification", is_open ? "allowModificationRedistribution" : "prohibited");
    kkh_json_bool(json, "allowRedistribution", is_open);
    kkh_json_string(json, "creditNotation", "required");
    kkh_json_bool(json, "allowExcessivelySexualUsage", false);
    kkh_json_end_object(json);
    kkh_buffer_destroy(credits);
    return KKH_OK;
}

static void write_bone(kkh_json_writer *json, const char *side, const char *stem, const char *name,
                       uint32_t joint)
{
    char key[48];
    if (joint == KKH_NONE)
        return;
    (void)snprintf(key, sizeof key, "%s%s%s", side, stem, name);
    kkh_json_begin_object(json, key);
    kkh_json_integer(json, "node", joint);
    kkh_json_end_object(json);
}

static void write_humanoid(const kkh_vrm *vrm, kkh_json_writer *json)
{
    static const char *const sides[] = {"left", "right"};
    kkh_json_begin_object(json, "humanoid");
    kkh_json_begin_object(json, "humanBones");
    for (size_t run = 0; run < KKH_COUNT_OF(bone_runs); run++) {
        const size_t to_right = bone_runs[run].to_right;
        for (size_t side = 0; side < (to_right ? 2u : 1u); side++)
            for (size_t at = 0; at < 6 && bone_runs[run].names[at]; at++)
                write_bone(json, to_right ? sides[side] : "", bone_runs[run].stem, bone_runs[run].names[at],
                           vrm->roles.joint[bone_runs[run].first_role + side * to_right + at]);
    }
    for (size_t side = 0; side < 2; side++)
        write_bone(json, sides[side], "", "Eye", vrm->roles.eyes[side]);
    kkh_json_end_object(json);
    kkh_json_end_object(json);
}

/* A point of the model's space, in a joint's. */
static void write_point(const kkh_vrm *vrm, kkh_json_writer *json, const char *key, uint32_t joint,
                        kkh_vec3 point)
{
    const kkh_frame *frame = &vrm->frames[joint];
    float local[3];
    kkh_v3_put(local, 0,
               kkh_quat_rotate(kkh_quat_inverse(frame->rotation), kkh_v3_sub(point, frame->origin)));
    kkh_json_floats(json, key, local, 3);
}

/* With no joints for the eyes, gaze drives the expressions lookUp, lookDown, lookLeft and lookRight. */
static void write_gaze(const kkh_vrm *vrm, const cJSON *settings, kkh_json_writer *json)
{
    const uint32_t *eyes = vrm->roles.eyes;
    const bool has_eyes = eyes[0] != KKH_NONE && eyes[1] != KKH_NONE;
    kkh_json_begin_object(json, "lookAt");
    kkh_json_string(json, "type", has_eyes ? "bone" : "expression");
    if (has_eyes)
        write_point(vrm, json, "offsetFromHeadBone", vrm->roles.joint[KKH_UAL_HEAD],
                    kkh_v3_lerp(vrm->frames[eyes[0]].origin, vrm->frames[eyes[1]].origin, 0.5f));
    const cJSON *range = NULL;
    cJSON_ArrayForEach (range, kkh_json_get(settings, "gaze_degrees")) {
        kkh_json_begin_object(json, range->string);
        kkh_json_float(json, "inputMaxValue", (float)range->valuedouble);
        kkh_json_float(json, "outputScale", has_eyes ? (float)range->valuedouble : 1.0f);
        kkh_json_end_object(json);
    }
    kkh_json_end_object(json);
}

static void write_bind(const kkh_glb_writer *glb, kkh_json_writer *json, uint32_t morph, float weight)
{
    kkh_json_begin_object(json, NULL);
    kkh_json_integer(json, "node", glb->groups[KKH_GLB_MORPHED].node);
    kkh_json_integer(json, "index", morph);
    kkh_json_float(json, "weight", weight);
    kkh_json_end_object(json);
}

/* Each morph is also a custom expression of its own name, which is how face tracking drives a VRM. */
static void write_expressions(const kkh_glb_writer *glb, const cJSON *settings, kkh_json_writer *json)
{
    const kkh_body *body = glb->body;
    kkh_json_begin_object(json, "expressions");
    kkh_json_begin_object(json, "preset");
    const cJSON *preset = NULL;
    cJSON_ArrayForEach (preset, kkh_json_get(settings, "expressions")) {
        bool any = false;
        for (uint32_t morph = 0; morph < body->morph_count; morph++) {
            const float weight = kkh_json_get_float(preset, body->morphs[morph].name, 0.0f);
            if (weight > 0.0f && !any) {
                kkh_json_begin_object(json, preset->string);
                kkh_json_begin_array(json, "morphTargetBinds");
                any = true;
            }
            if (weight > 0.0f)
                write_bind(glb, json, morph, weight);
        }
        if (any) {
            kkh_json_end_array(json);
            kkh_json_end_object(json);
        }
    }
    kkh_json_end_object(json);
    kkh_json_begin_object(json, "custom");
    for (uint32_t morph = 0; morph < body->morph_count; morph++) {
        if (kkh_json_get(kkh_json_get(settings, "expressions"), body->morphs[morph].name))
            continue; /* VRM keeps the presets' names for them */
        kkh_json_begin_object(json, body->morphs[morph].name);
        kkh_json_begin_array(json, "morphTargetBinds");
        write_bind(glb, json, morph, 1.0f);
        kkh_json_end_array(json);
        kkh_json_end_object(json);
    }
    kkh_json_end_object(json);
    kkh_json_end_object(json);
}

static kkh_status write_all(const kkh_glb_writer *glb, const cJSON *settings, kkh_json_writer *json)
{
    const kkh_vrm *vrm = glb->vrm;
    kkh_write_format(json->out, ",\"extensionsUsed\":[\"VRMC_vrm\"%s]",
                     glb->options.springs ? ",\"VRMC_springBone\"" : "");
    kkh_json_begin_object(json, "extensions");
    kkh_json_begin_object(json, "VRMC_vrm");
    kkh_json_string(json, "specVersion", "1.0");
    KKH_TRY(write_meta(glb, json));
    write_humanoid(vrm, json);
    write_gaze(vrm, settings, json);
    if (glb->groups[KKH_GLB_MORPHED].used)
        write_expressions(glb, settings, json);
    kkh_json_end_object(json);
    if (glb->options.springs)
        kkh_glb_write_springs(glb, json);
    kkh_json_end_object(json);
    return KKH_OK;
}

kkh_status kkh_vrm_write_extensions(kkh_glb_writer *glb, kkh_json_writer *json)
{
    const kkh_embedded_file *file = kkh_embedded_find("export/vrm.json");
    cJSON *settings = NULL;
    KKH_TRY(
        kkh_json_parse(file->data, file->size, file->size, &glb->options.allocator, &settings, glb->error));
    const kkh_status status = write_all(glb, settings, json);
    cJSON_Delete(settings);
    return status;
}
