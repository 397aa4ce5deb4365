/* Mixes emotions, speech, gaze and blinks, in that order, so that each can push the earlier ones aside. */
#include "acting/eye_rhythm.h"
#include "acting/gaze.h"
#include "acting/repertoire.h"
#include "base/error.h"

#include <kkhuman/face_animator.h>

#include <string.h>

/* Radians that an eye turns when each of its shapes has a weight of 1. */
static const float shape_turns[KKH_EYE_MOVES] = {
    [KKH_EYE_UP] = 0.311f, [KKH_EYE_DOWN] = 0.372f, [KKH_EYE_IN] = 0.43f, [KKH_EYE_OUT] = 0.425f};

/* In seconds. */
static const float longest_step = 10.0f;
static const float mouth_lag = 0.03f; /* after a speech is cut off */
static const float talk_lag = 0.18f;

static const float talk_suppression = 0.7f; /* of an emotion's open mouth */
static const float nod_for_stress = 0.09f;  /* radians */

typedef struct emotion_fade {
    float from, to, seconds, elapsed;
} emotion_fade;

struct kkh_face_animator {
    kkh_arena arena;
    uint32_t flags;
    uint32_t joint_count; /* as far as the last that it turns: spring bones, which come after, may go */
    uint32_t morph_count;
    kkh_repertoire repertoire;
    float *channels;
    kkh_eye_rhythm rhythm;
    kkh_gaze gaze;
    emotion_fade fades[KKH_MOST_EMOTIONS];
    const kkh_speech *speech;
    double speech_time;
    float visemes[KKH_VISEME_COUNT];
    float talking; /* from 0 to 1 */
    float stress;  /* how wide the mouth has lately been */
};

static kkh_status start(kkh_face_animator *animator, const kkh_body *body, kkh_error *error)
{
    kkh_repertoire *repertoire = &animator->repertoire;
    KKH_TRY(kkh_repertoire_read(&animator->arena, body, repertoire, error));
    KKH_TRY(kkh_gaze_start(&animator->gaze, body, error));
    const kkh_gaze *gaze = &animator->gaze;
    const uint32_t turned[] = {gaze->neck, gaze->head, gaze->eye_joints[0], gaze->eye_joints[1]};
    animator->joint_count = repertoire->units ? repertoire->units->pack->info.bone_count : 0;
    for (size_t at = 0; at < KKH_COUNT_OF(turned); at++)
        if (turned[at] != KKH_NONE && turned[at] >= animator->joint_count)
            animator->joint_count = turned[at] + 1;
    animator->morph_count = body->morph_count;
    animator->channels = KKH_NEW(&animator->arena, float, repertoire->channel_count);
    if (!animator->channels)
        return kkh_fail_memory(error);
    if (animator->gaze.head == KKH_NONE && !memchr(repertoire->is_used, true, repertoire->channel_count))
        return kkh_fail(error, KKH_ERROR_MISMATCH,
                        "the body has no head, and no morphs with ARKit's or Oculus' names");
    return KKH_OK;
}

kkh_face_animator *kkh_face_animator_create(const kkh_body *body, const kkh_face_animator_options *options,
                                            kkh_error *error)
{
    kkh_face_animator_options chosen;
    if (kkh_read_options(&chosen, sizeof chosen, options, error) != KKH_OK)
        return NULL;
    if (!body || !body->rig) {
        kkh_set_error(error, KKH_ERROR_ARGUMENT, "the body is NULL, or has no rig");
        return NULL;
    }
    kkh_arena arena = kkh_arena_make(&chosen.allocator);
    kkh_face_animator *animator = KKH_NEW(&arena, kkh_face_animator, 1);
    if (!animator) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    animator->arena = arena;
    animator->flags = chosen.flags;
    kkh_eye_rhythm_start(&animator->rhythm, chosen.seed);
    if (start(animator, body, error) == KKH_OK)
        return animator;
    kkh_face_animator_destroy(animator);
    return NULL;
}

void kkh_face_animator_destroy(kkh_face_animator *animator)
{
    if (animator)
        kkh_arena_release(&animator->arena);
}

kkh_status kkh_face_animator_look_at(kkh_face_animator *animator, const float point[3], kkh_error *error)
{
    if (!animator || (point && !(kkh_v3_length(kkh_v3_at(point, 0)) < 1e9f)))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the animator is NULL, or the point is not finite");
    animator->gaze.has_target = point != NULL;
    if (point)
        animator->gaze.target = kkh_v3_at(point, 0);
    return KKH_OK;
}

const char *kkh_face_animator_emotion(const kkh_face_animator *animator, uint32_t index)
{
    return animator && index < animator->repertoire.emotion_count ? animator->repertoire.emotion_names[index]
                                                                  : NULL;
}

static float strength_of(const emotion_fade *fade)
{
    return fade->elapsed >= fade->seconds
               ? fade->to
               : kkh_lerp(fade->from, fade->to, kkh_smoothstep(0.0f, fade->seconds, fade->elapsed));
}

kkh_status kkh_face_animator_feel(kkh_face_animator *animator, const char *emotion, float strength,
                                  float seconds, kkh_error *error)
{
    if (!animator || !(strength >= 0.0f && strength <= 1.0f) || !(seconds >= 0.0f && isfinite(seconds)))
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "an emotion needs an animator, a strength from 0 to 1, and a time of 0 or more");
    const kkh_repertoire *repertoire = &animator->repertoire;
    const kkh_span name = kkh_span_trim(kkh_span_of(emotion ? emotion : ""));
    const char *nearest = repertoire->emotion_names[0];
    bool found = false;
    for (size_t at = 0; at < repertoire->emotion_count; at++) {
        const char *known = repertoire->emotion_names[at];
        if (emotion && !kkh_span_equals_any_case(name, known))
            continue;
        found = true;
        emotion_fade *fade = &animator->fades[at];
        if (fade->to != strength || seconds == 0.0f) /* a game may ask for the same in every frame */
            *fade = (emotion_fade){strength_of(fade), strength, seconds, 0.0f};
    }
    if (found)
        return KKH_OK;
    for (size_t at = 1; at < repertoire->emotion_count; at++)
        if (kkh_name_distance(name, repertoire->emotion_names[at]) < kkh_name_distance(name, nearest))
            nearest = repertoire->emotion_names[at];
    return kkh_fail(error, KKH_ERROR_NOT_FOUND, "unknown emotion \"%.*s\"; did you mean \"%s\"?",
                    KKH_SPAN_ARGS(name), nearest);
}

kkh_status kkh_face_animator_say(kkh_face_animator *animator, const kkh_speech *speech, float time,
                                 kkh_error *error)
{
    if (!animator || !isfinite(time))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the animator is NULL, or the time is not finite");
    animator->speech = speech;
    animator->speech_time = (double)time;
    return KKH_OK;
}

static void mix_emotions(kkh_face_animator *animator, float seconds)
{
    const kkh_repertoire *repertoire = &animator->repertoire;
    float sum = 0.0f;
    for (size_t at = 0; at < repertoire->emotion_count; at++) {
        animator->fades[at].elapsed =
            kkh_min(animator->fades[at].elapsed + seconds, animator->fades[at].seconds);
        sum += strength_of(&animator->fades[at]);
    }
    for (size_t at = 0; at < repertoire->emotion_count; at++)
        kkh_mix_add(&repertoire->emotions[at], strength_of(&animator->fades[at]) / kkh_max(sum, 1.0f),
                    animator->channels);
}

static float eased(float value, float goal, float lag, float seconds)
{
    const float off = (value - goal) * kkh_exp(-seconds / lag);
    return fabsf(off) > 1e-4f ? goal + off : goal;
}

static void mix_speech(kkh_face_animator *animator, float seconds)
{
    const kkh_repertoire *repertoire = &animator->repertoire;
    float *visemes = animator->visemes;
    if (animator->speech) {
        kkh_speech_sample(animator->speech, (float)animator->speech_time, visemes);
        if (animator->speech_time >= (double)kkh_speech_describe(animator->speech)->duration)
            animator->speech = NULL;
    } else {
        for (size_t viseme = 0; viseme < KKH_VISEME_COUNT; viseme++)
            visemes[viseme] = eased(visemes[viseme], 0.0f, mouth_lag, seconds);
    }
    const float width = visemes[KKH_VISEME_AA] + 0.6f * (visemes[KKH_VISEME_E] + visemes[KKH_VISEME_O]);
    animator->talking = eased(animator->talking, animator->speech ? 1.0f : 0.0f, talk_lag, seconds);
    animator->stress = eased(animator->stress, width, talk_lag, seconds);
    const float contact = kkh_min(visemes[KKH_VISEME_PP] + visemes[KKH_VISEME_FF], 1.0f);
    kkh_mix_suppress(&repertoire->parting, kkh_lerp(talk_suppression * animator->talking, 1.0f, contact),
                     animator->channels);
    for (size_t viseme = KKH_VISEME_PP; viseme < KKH_VISEME_COUNT; viseme++)
        kkh_mix_add(&repertoire->visemes[viseme], visemes[viseme], animator->channels);
}

static void mix_eyes(kkh_face_animator *animator)
{
    const kkh_repertoire *repertoire = &animator->repertoire;
    const float closure =
        animator->flags & KKH_FACE_NO_BLINKS ? 0.0f : kkh_eye_rhythm_closure(&animator->rhythm);
    for (size_t side = 0; side < 2; side++) {
        const float *aim = animator->gaze.eye_aims[side];
        const float outwards = side == 0 ? aim[0] : -aim[0];
        /* The shapes for up and down move the lids too, so they give way to a blink, whose own shuts the eye.
         */
        const float pitch = aim[1] * (1.0f - closure);
        const kkh_eye_move across = outwards > 0.0f ? KKH_EYE_OUT : KKH_EYE_IN;
        const kkh_eye_move upright = pitch > 0.0f ? KKH_EYE_UP : KKH_EYE_DOWN;
        const kkh_channel_mix *mixes = repertoire->eyes[side];
        kkh_mix_suppress(&repertoire->lids[side], closure, animator->channels);
        kkh_mix_add(&mixes[across], kkh_min(fabsf(outwards) / shape_turns[across], 1.0f), animator->channels);
        kkh_mix_add(&mixes[upright], kkh_min(fabsf(pitch) / shape_turns[upright], 1.0f), animator->channels);
        kkh_mix_add(&mixes[KKH_EYE_BLINK], closure, animator->channels);
    }
}

static void write_face(const kkh_face_animator *animator, kkh_transform *pose, float *morph_weights)
{
    const kkh_repertoire *repertoire = &animator->repertoire;
    const kkh_rig *rig = repertoire->body->rig;
    if (repertoire->units && pose) {
        kkh_unit_blend blend = {0};
        for (uint32_t unit = 0; unit < repertoire->channel_count; unit++)
            if (animator->channels[unit] != 0.0f)
                kkh_unit_blend_set(&blend, unit, animator->channels[unit]);
        kkh_unit_blend_pose(repertoire->units, &blend, 1.0f, rig, pose);
    }
    for (size_t morph = 0; !repertoire->units && morph_weights && morph < repertoire->channel_count; morph++)
        if (repertoire->is_used[morph])
            morph_weights[morph] = kkh_min(animator->channels[morph], 1.0f);
    if (pose && (repertoire->units || repertoire->eyes[0][KKH_EYE_IN].count == 0))
        kkh_gaze_turn_eye_joints(&animator->gaze, rig, pose);
}

kkh_status kkh_face_animator_step(kkh_face_animator *animator, float seconds, kkh_transform *pose,
                                  float *morph_weights, kkh_error *error)
{
    if (!animator || !(seconds >= 0.0f && isfinite(seconds)))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the animator is NULL, or the seconds are not 0 or more");
    const kkh_body *body = animator->repertoire.body;
    if (body->rig->joint_count < animator->joint_count || body->morph_count != animator->morph_count)
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the body has changed since its face animator was made");
    animator->speech_time += (double)seconds;
    memset(animator->channels, 0, animator->repertoire.channel_count * sizeof(float));
    mix_emotions(animator, seconds);
    seconds = kkh_min(seconds, longest_step);
    mix_speech(animator, seconds);

    kkh_gaze *gaze = &animator->gaze;
    kkh_eye_rhythm_step(&animator->rhythm, seconds, gaze->has_target, animator->speech != NULL);
    float offset[2] = {0.0f, 0.0f};
    for (size_t axis = 0; axis < 2 && !(animator->flags & KKH_FACE_NO_SACCADES); axis++)
        offset[axis] = kkh_eye_rhythm_offset(&animator->rhythm, axis);
    if (pose && !(animator->flags & KKH_FACE_NO_HEAD_TURN))
        kkh_gaze_turn_head(gaze, body->rig, pose, nod_for_stress * animator->stress, seconds);
    kkh_gaze_aim_eyes(gaze, body->rig, pose ? pose : body->rig->rest, offset, seconds);
    if (gaze->has_shifted)
        kkh_eye_rhythm_prompt(&animator->rhythm);
    mix_eyes(animator);
    write_face(animator, pose, morph_weights);
    return KKH_OK;
}
