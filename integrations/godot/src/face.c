/* The living face, and speech. */
#include "fields.h"

#include <math.h>

static const gd_field speech_fields[] = {GD_FIELD(kkh_speech_info, duration), GD_END};
static const gd_field key_fields[] = {GD_FIELD(kkh_viseme_key, start), GD_FIELD(kkh_viseme_key, viseme),
                                      GD_FIELD(kkh_viseme_key, strength), GD_END};

GD_LIST(emotions, kkh_face_animator_emotion(OBJECT(0), at), gd_text(kkh_face_animator_emotion(OBJECT(0), at)))
GD_LIST(keys, OBJECT(0) && at < kkh_speech_describe(OBJECT(0))->key_count,
        gd_record(key_fields, &kkh_speech_describe(OBJECT(0))->keys[at]))

static kkh_face_animator *create(gd_call *call)
{
    const kkh_face_animator_options options = {
        .size = sizeof options, .seed = (uint64_t)gd_to_int(VALUE(2)), .flags = INDEX(3)};
    return kkh_face_animator_create(BODY(0), &options, FAULT);
}

/* From an animator, its human and level, the seconds and the pose. It gives the "joints" that turned, and
 * each morph's weight in "weights", which is NAN for one that the animator does not drive. */
static gd_value step(gd_call *call, const kkh_body *body)
{
    if (!body)
        return gd_fail(call, KKH_ERROR_ARGUMENT, "there is no such body");
    kkh_transform *pose = gd_to_pose(call, body->rig, VALUE(4));
    const kkh_transform *before = gd_to_pose(call, body->rig, VALUE(4));
    float *weights = gd_scratch(call, body->morph_count * sizeof *weights);
    for (uint32_t morph = 0; morph < body->morph_count; morph++)
        weights[morph] = NAN;
    if (kkh_face_animator_step(OBJECT(0), REAL(3), pose, weights, FAULT) != KKH_OK)
        return GD_NIL;
    gd_value record = gd_empty(GD_TYPE(DICTIONARY));
    gd_put(&record, "joints", gd_turned_joints(body->rig, pose, before));
    gd_put(&record, "weights", gd_floats(weights, body->morph_count));
    return record;
}

static kkh_speech *from_visemes(gd_call *call)
{
    const size_t count = gd_size(VALUE(0));
    kkh_viseme_key *list = gd_scratch(call, count * sizeof *list);
    for (size_t at = 0; at < count; at++)
        gd_read_fields(call, gd_hold(call, gd_at(VALUE(0), at)), key_fields, &list[at]);
    return kkh_speech_from_visemes(list, (uint32_t)count, REAL(1), NULL, FAULT);
}

/* From Godot's stereo frames. */
static kkh_speech *from_audio(gd_call *call)
{
    const float *stereo = gd_to_floats(VALUE(0));
    const size_t count = gd_size(VALUE(0)) / 2;
    float *mono = gd_scratch(call, count * sizeof *mono);
    for (size_t at = 0; at < count; at++)
        mono[at] = 0.5f * (stereo[2 * at] + stereo[2 * at + 1]);
    return kkh_speech_from_audio(mono, count, INDEX(1), NULL, FAULT);
}

/* clang-format off */
#define ROWS(X) \
    X(face_create, "F:Hiii", gd_handle(call, GD_FACE, create(call))) \
    X(face_emotions, "a:F", emotions(call)) \
    X(face_look_at, "i:F*", STATUS(kkh_face_animator_look_at(OBJECT(0), VECTOR(1), FAULT))) \
    X(face_feel, "i:F*ff", STATUS(kkh_face_animator_feel(OBJECT(0), TEXT(1), REAL(2), REAL(3), FAULT))) \
    X(face_say, "i:FVf", STATUS(kkh_face_animator_say(OBJECT(0), OBJECT(1), REAL(2), FAULT))) \
    X(face_step, "d:FHifa", step(call, BODY(1))) \
    X(speech_from_text, "V:sf", gd_handle(call, GD_SPEECH, kkh_speech_from_text(TEXT(0), REAL(1), NULL, FAULT))) \
    X(speech_from_visemes, "V:af", gd_handle(call, GD_SPEECH, from_visemes(call))) \
    X(speech_from_audio, "V:yi", gd_handle(call, GD_SPEECH, from_audio(call))) \
    X(speech_info, "d:V", gd_record(speech_fields, kkh_speech_describe(OBJECT(0)))) \
    X(speech_keys, "a:V", keys(call))
/* clang-format on */
GD_METHODS(gd_face_methods, ROWS);
