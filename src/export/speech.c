/* A speech as an animation of the morphs' weights. */
#include "export/writer.h"

#include <kkhuman/face_animator.h>

enum {
    KEYS_A_SECOND = 30,
    REST_KEYS = 6 /* after its end, in which the mouth comes to rest */
};

static kkh_status sample_face(kkh_glb_writer *glb, uint32_t key_count, float *times, float *weights)
{
    const kkh_face_animator_options options = {.size = sizeof options,
                                               .allocator = glb->options.allocator,
                                               .flags = KKH_FACE_NO_BLINKS | KKH_FACE_NO_SACCADES};
    kkh_face_animator *animator = kkh_face_animator_create(glb->body, &options, glb->error);
    kkh_status status =
        animator ? kkh_face_animator_say(animator, glb->options.speech, 0.0f, glb->error) : glb->error->code;
    const size_t morphs = glb->body->morph_count;
    for (uint32_t key = 0; status == KKH_OK && key < key_count; key++) {
        float *row = weights + key * morphs;
        times[key] = (float)key / KEYS_A_SECOND;
        status =
            kkh_face_animator_step(animator, key > 0 ? 1.0f / KEYS_A_SECOND : 0.0f, NULL, row, glb->error);
        for (size_t morph = 0; glb->options.morph_weights && morph < morphs; morph++)
            row[morph] += glb->options.morph_weights[morph];
    }
    kkh_face_animator_destroy(animator);
    return status;
}

static void write_animation(kkh_glb_writer *glb, uint32_t input, uint32_t output)
{
    const kkh_glb_group *group = &glb->groups[KKH_GLB_MORPHED];
    kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_ANIMATIONS, NULL);
    kkh_json_string(json, "name", "speech");
    kkh_json_begin_array(json, "samplers");
    kkh_json_begin_object(json, NULL);
    kkh_json_integer(json, "input", input);
    kkh_json_integer(json, "output", output);
    kkh_json_end_object(json);
    kkh_json_end_array(json);
    kkh_json_begin_array(json, "channels");
    for (uint32_t level = 0; level <= glb->options.level_count; level++) {
        if (group->meshes[level] == KKH_NONE)
            continue;
        kkh_json_begin_object(json, NULL);
        kkh_json_integer(json, "sampler", 0);
        kkh_json_begin_object(json, "target");
        kkh_json_integer(json, "node", group->node + level);
        kkh_json_string(json, "path", "weights");
        kkh_json_end_object(json);
        kkh_json_end_object(json);
    }
    kkh_json_end_array(json);
    kkh_json_end_object(json);
}

kkh_status kkh_glb_add_speech(kkh_glb_writer *glb)
{
    if (!glb->options.speech)
        return KKH_OK;
    if (!glb->groups[KKH_GLB_MORPHED].used)
        return kkh_fail(glb->error, KKH_ERROR_MISMATCH, "a speech needs a body with face shapes");
    const uint32_t count =
        (uint32_t)(kkh_speech_describe(glb->options.speech)->duration * KEYS_A_SECOND) + 1 + REST_KEYS;
    float *times = KKH_NEW_RAW(&glb->scratch, float, count);
    float *weights = KKH_NEW(&glb->scratch, float, (size_t)count * glb->body->morph_count);
    if (!times || !weights)
        return kkh_fail_memory(glb->error);
    KKH_TRY(sample_face(glb, count, times, weights));
    kkh_glb_array array = {
        .data = times, .count = count, .width = 1, .component = KKH_GLB_FLOAT, .bounded = true};
    uint32_t input = 0;
    uint32_t output = 0;
    KKH_TRY(kkh_glb_add_array(glb, &array, &input));
    array = (kkh_glb_array){
        .data = weights, .count = count * glb->body->morph_count, .width = 1, .component = KKH_GLB_FLOAT};
    KKH_TRY(kkh_glb_add_array(glb, &array, &output));
    write_animation(glb, input, output);
    return KKH_OK;
}
