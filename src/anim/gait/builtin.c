/* The gaits, keyed as ordinary clips. */
#include "anim/clip.h"
#include "anim/gait/gait.h"
#include "base/error.h"
#include "body/transform.h"

#include <kkhuman/look.h>

enum {
    TRACKS = KKH_UAL_COUNT /* the pelvis' translation stands in for the root's rotation */
};

typedef struct kkh_gait {
    const char *name;
    void (*pose)(const kkh_gait_style *style, float phase, kkh_gait_pose *pose);
    uint32_t steps;
    float steps_a_second;
} kkh_gait;

static const kkh_gait gaits[] = {{"idle", kkh_gait_idle, 105, 15.0f},
                                 {"walk", kkh_gait_walk, 66, 60.0f},
                                 {"run", kkh_gait_run, 44, 60.0f}};

static void write_key(const kkh_gait_pose *pose, size_t key, size_t key_count, float *values)
{
    kkh_quat rotations[KKH_UAL_COUNT];
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++)
        rotations[joint] = kkh_quat_mul(pose->turns[joint], kkh_ual_rest[joint].rotation);
    for (size_t joint = KKH_UAL_PELVIS; joint < KKH_UAL_COUNT; joint++)
        kkh_quat_store(values + 4 * (joint * key_count + key),
                       kkh_quat_mul(kkh_quat_inverse(rotations[kkh_ual_parents[joint]]), rotations[joint]));

    const kkh_vec3 rest_hips =
        kkh_v3_lerp(kkh_ual_rest[KKH_UAL_THIGH_L].origin, kkh_ual_rest[KKH_UAL_THIGH_R].origin, 0.5f);
    const kkh_vec3 behind = kkh_quat_rotate(pose->turns[KKH_UAL_PELVIS],
                                            kkh_v3_sub(kkh_ual_rest[KKH_UAL_PELVIS].origin, rest_hips));
    kkh_v3_put(values, key,
               kkh_quat_rotate(kkh_quat_inverse(rotations[KKH_UAL_ROOT]), kkh_v3_add(pose->hips, behind)));
}

static bool key_gait(kkh_arena *arena, const kkh_gait *source, const kkh_gait_style *style, float slowness,
                     kkh_clip *clip)
{
    const uint32_t key_count = source->steps + 1;
    float *times = KKH_NEW(arena, float, key_count);
    float *values = KKH_NEW(arena, float, (size_t)4 * TRACKS * key_count);
    kkh_track *tracks = KKH_NEW(arena, kkh_track, TRACKS);
    if (!times || !values || !tracks)
        return false;
    const float ticks =
        roundf(slowness * (float)KKH_TICKS_A_SECOND / source->steps_a_second); /* between keys */
    for (uint32_t key = 0; key < key_count; key++) {
        kkh_gait_pose pose;
        source->pose(style, key == source->steps ? 0.0f : (float)key / (float)source->steps, &pose);
        times[key] = (float)key * ticks / (float)KKH_TICKS_A_SECOND;
        write_key(&pose, key, key_count, values);
    }
    tracks[0] = (kkh_track){KKH_UAL_PELVIS, KKH_TRACK_TRANSLATION, KKH_KEYS_LINEAR, key_count, times, values};
    for (uint32_t joint = KKH_UAL_PELVIS; joint < KKH_UAL_COUNT; joint++)
        tracks[joint] = (kkh_track){joint,           KKH_TRACK_ROTATION,
                                    KKH_KEYS_LINEAR, key_count,
                                    times,           values + (size_t)4 * joint * key_count};
    *clip = (kkh_clip){source->name, times[source->steps], TRACKS, tracks, source};
    return true;
}

static bool fill_set(kkh_clips *clips)
{
    kkh_transform *rest = KKH_NEW(&clips->arena, kkh_transform, KKH_UAL_COUNT);
    kkh_clip *list = KKH_NEW(&clips->arena, kkh_clip, KKH_COUNT_OF(gaits));
    if (!rest || !list)
        return false;
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++) {
        float unused[16];
        kkh_frame_to_joint(&kkh_ual_rest[joint], joint > 0 ? &kkh_ual_rest[kkh_ual_parents[joint]] : NULL,
                           &rest[joint], unused);
    }
    clips->skeleton = (kkh_rig){KKH_UAL_COUNT, kkh_ual_names, kkh_ual_parents, rest, NULL, NULL};
    clips->clips = list;
    for (; clips->clip_count < KKH_COUNT_OF(gaits); clips->clip_count++)
        if (!key_gait(&clips->arena, &gaits[clips->clip_count], &(kkh_gait_style){0}, 1.0f,
                      &list[clips->clip_count]))
            return false;
    return true;
}

kkh_clips *kkh_clips_builtin(const kkh_allocator *allocator, kkh_error *error)
{
    kkh_clips *clips = kkh_clips_create(allocator, error);
    if (!clips || fill_set(clips))
        return clips;
    (void)kkh_fail_memory(error);
    kkh_clips_destroy(clips);
    return NULL;
}

static kkh_gait_style style_of(const kkh_look *look)
{
    const float years = kkh_age_to_years(kkh_look_get(look, "macrodetails/Age"));
    const float fat = kkh_look_get(look, "macrodetails-universal/Weight") -
                      0.3f * kkh_max(kkh_look_get(look, "macrodetails-universal/Muscle") - 0.5f, 0.0f);
    return (kkh_gait_style){.child = kkh_smoothstep(15.0f, 1.0f, years),
                            .elder = kkh_smoothstep(52.0f, 92.0f, years),
                            .heavy = kkh_smoothstep(0.55f, 1.0f, fat),
                            .feminine =
                                kkh_smoothstep(0.5f, 0.0f, kkh_look_get(look, "macrodetails/Gender")) *
                                kkh_smoothstep(18.0f, 21.0f, years)};
}

kkh_status kkh_gait_suit_body(kkh_arena *arena, const kkh_clip *clip, const kkh_body *body,
                              bool keep_duration, kkh_clip *suited, kkh_error *error)
{
    *suited = *clip;
    if (!clip->gait || !body->made || body->made->producer != KKH_MADE_FROM_LOOK || !body->made->look)
        return KKH_OK;
    const kkh_gait_style style = style_of(body->made->look);
    /* Legs swing as pendulums, so a child's are quicker. */
    const float slowness =
        1.0f - 0.3f * style.child + 0.1f * style.elder + 0.05f * style.heavy - 0.04f * style.feminine;
    return key_gait(arena, clip->gait, &style, keep_duration ? 1.0f : slowness, suited)
               ? KKH_OK
               : kkh_fail_memory(error);
}
