/* The POSE chunk: each frame of face-poseunits.bvh, under the name that the JSON beside it gives. */
#include "cook/context.h"

#include "body/transform.h"
#include "face/units.h"
#include "io/bvh/bvh.h"

#include <string.h>

static const char frames_file[] = "poseunits/face-poseunits.bvh";
static const float least_angle = 1e-5f; /* the file has noise in its sixth decimal */

/* The axis times the angle, turned from the file's Z up to our Y up. */
static kkh_vec3 turn_of(const kkh_bvh_joint *joint, size_t frame)
{
    const kkh_quat q = joint->rotations ? kkh_quat_load(joint->rotations + 4 * frame) : KKH_QUAT_IDENTITY;
    const kkh_vec3 axis = kkh_v3_scale(kkh_v3(q.x, q.z, -q.y), q.w < 0.0f ? -1.0f : 1.0f);
    return kkh_v3_scale(kkh_v3_unit(axis), 2.0f * kkh_atan2(kkh_v3_length(axis), fabsf(q.w)));
}

static void write_unit(const kkh_pack *pack, const kkh_bvh *frames, size_t frame, kkh_writer *chunk)
{
    uint16_t bones[KKH_MAX_JOINTS];
    kkh_vec3 turns[KKH_MAX_JOINTS];
    uint16_t count = 0;
    for (const kkh_bvh_joint *joint = frames->joints; joint < frames->joints + frames->joint_count; joint++) {
        uint16_t bone = 0;
        while (bone < pack->info.bone_count && strcmp(pack->bones[bone].name, joint->name) != 0)
            bone++;
        turns[count] = turn_of(joint, frame);
        if (bone < pack->info.bone_count && kkh_v3_length(turns[count]) > least_angle)
            bones[count++] = bone;
    }
    kkh_write_u16(chunk, count);
    for (size_t at = 0; at < count; at++) {
        kkh_write_u16(chunk, bones[at]);
        kkh_write_bytes(chunk, &turns[at], sizeof turns[at]);
    }
}

static kkh_status use_names(cook_context *context, const cJSON *root, kkh_error *error)
{
    kkh_bytes text;
    kkh_bvh frames;
    KKH_TRY(cook_read(context, frames_file, &text, error));
    const kkh_status status = kkh_bvh_read(&context->arena, text.data, text.size, &frames, error);
    if (status != KKH_OK) {
        kkh_error_locate(error, "%s", frames_file);
        return status;
    }
    const cJSON *names = kkh_json_get(root, "framemapping");
    if (!cJSON_IsArray(names) || (uint32_t)cJSON_GetArraySize(names) != frames.frame_count ||
        frames.frame_count > KKH_MAX_POSE_UNITS)
        return kkh_fail(error, KKH_ERROR_FORMAT,
                        "\"framemapping\" must name each of the %u frames, at most %d", frames.frame_count,
                        KKH_MAX_POSE_UNITS);
    kkh_writer *chunk = &context->chunks[KKH_CHUNK_POSE_UNITS];
    kkh_write_u32(chunk, frames.frame_count);
    size_t frame = 0;
    const cJSON *name;
    cJSON_ArrayForEach (name, names) {
        if (!cJSON_IsString(name) || strlen(name->valuestring) >= COOK_NAME_SIZE)
            return kkh_fail(error, KKH_ERROR_FORMAT, "frame %zu has no name, or too long a one", frame);
        kkh_write_name(chunk, name->valuestring);
        write_unit(context->pack, &frames, frame++, chunk);
    }
    return KKH_OK;
}

kkh_status cook_pose_units(cook_context *context, kkh_error *error)
{
    return cook_has(context, frames_file)
               ? cook_with_json(context, "poseunits/face-poseunits.json", use_names, error)
               : KKH_OK;
}
