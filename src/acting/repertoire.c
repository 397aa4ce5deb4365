#include "acting/repertoire.h"

#include "base/embedded.h"
#include "base/json.h"
#include "face/shapes.h"
#include "look/look.h"

#include <stdio.h>
#include <string.h>

static const char *const sides[2] = {"Left", "Right"};

typedef struct repertoire_reader {
    kkh_repertoire *repertoire;
    const kkh_face_shape *shapes; /* with pose units */
} repertoire_reader;

static uint32_t morph_named(const kkh_body *body, const char *name)
{
    for (uint32_t at = 0; at < body->morph_count; at++)
        if (body->morphs[at].name && kkh_span_equals_any_case(kkh_span_of(body->morphs[at].name), name))
            return at;
    return KKH_NONE;
}

static void add_term(kkh_repertoire *repertoire, kkh_channel_mix *mix, uint32_t channel, float weight)
{
    if (channel == KKH_NONE)
        return;
    KKH_ASSERT(mix->count < KKH_MIX_TERMS);
    mix->channels[mix->count] = channel;
    mix->weights[mix->count++] = weight;
    repertoire->is_used[channel] = true;
}

/* Adds the channel whose name is `name`, with `side` in the place of its * or else after it. */
static void add_channel(kkh_repertoire *repertoire, kkh_channel_mix *mix, const char *name, const char *side,
                        float weight)
{
    char whole[64];
    const size_t split = strcspn(name, "*");
    (void)snprintf(whole, sizeof whole, "%.*s%s%s", (int)split, name, side,
                   name + split + (name[split] == '*'));
    add_term(repertoire, mix,
             repertoire->units ? kkh_pose_unit_named(repertoire->units, kkh_span_of(whole))
                               : morph_named(repertoire->body, whole),
             weight);
}

static void add_weights(kkh_repertoire *repertoire, kkh_channel_mix *mix, const cJSON *weights)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry, weights) {
        const uint32_t before = mix->count;
        add_channel(repertoire, mix, entry->string, "", (float)entry->valuedouble);
        const bool is_whole_name = mix->count > before;
        for (size_t side = 0; !is_whole_name && side < 2; side++)
            add_channel(repertoire, mix, entry->string, sides[side], (float)entry->valuedouble);
    }
}

/* A face shape is a morph, or the units that the morph is made from. */
static void add_shape(const repertoire_reader *reader, kkh_channel_mix *mix, const char *name,
                      const char *side)
{
    if (!reader->shapes) {
        add_channel(reader->repertoire, mix, name, side, 1.0f);
        return;
    }
    const size_t length = strlen(name);
    for (const kkh_face_shape *shape = reader->shapes; shape < reader->shapes + KKH_FACE_SHAPES; shape++)
        if (strncmp(shape->name, name, length) == 0 && strcmp(shape->name + length, side) == 0)
            for (size_t at = 0; at < shape->blend.count; at++)
                add_term(reader->repertoire, mix, shape->blend.units[at], shape->blend.weights[at]);
}

static void read_mixes(kkh_arena *arena, const repertoire_reader *reader, const cJSON *root)
{
    static const char *const moves[KKH_EYE_MOVES] = {"eyeBlink", "eyeLookUp", "eyeLookDown", "eyeLookIn",
                                                     "eyeLookOut"};
    static const char *const lids[2][3] = {{"eyeBlink", "eyeSquint", "eyeWide"},
                                           {"*UpperLidClosed", "*LowerLidUp", "*UpperLidOpen"}};
    static const char *const visemes[KKH_VISEME_COUNT] = {"viseme_sil", "viseme_PP", "viseme_FF", "viseme_TH",
                                                          "viseme_DD",  "viseme_kk", "viseme_CH", "viseme_SS",
                                                          "viseme_nn",  "viseme_RR", "viseme_aa", "viseme_E",
                                                          "viseme_I",   "viseme_O",  "viseme_U"};
    kkh_repertoire *repertoire = reader->repertoire;
    const char *kind = repertoire->units ? "units" : "shapes";
    for (size_t side = 0; side < 2; side++) {
        for (size_t move = 0; move < KKH_EYE_MOVES; move++)
            add_shape(reader, &repertoire->eyes[side][move], moves[move], sides[side]);
        for (size_t at = 0; at < 3; at++)
            add_channel(repertoire, &repertoire->lids[side], lids[repertoire->units != NULL][at], sides[side],
                        1.0f);
    }
    for (size_t viseme = KKH_VISEME_PP; viseme < KKH_VISEME_COUNT; viseme++) {
        kkh_channel_mix *mix = &repertoire->visemes[viseme];
        add_shape(reader, mix, visemes[viseme], "");
        if (mix->count == 0)
            add_weights(repertoire, mix,
                        kkh_json_get(kkh_json_get(root, "visemes from ARKit's shapes"), visemes[viseme]));
    }
    add_weights(repertoire, &repertoire->parting, kkh_json_get(kkh_json_get(root, "part the lips"), kind));
    const cJSON *emotions = kkh_json_get(root, "emotions");
    const cJSON *emotion;
    cJSON_ArrayForEach (emotion, emotions) {
        KKH_ASSERT(repertoire->emotion_count < KKH_MOST_EMOTIONS);
        repertoire->emotion_names[repertoire->emotion_count] = kkh_arena_string(arena, emotion->string);
        add_weights(repertoire, &repertoire->emotions[repertoire->emotion_count++],
                    kkh_json_get(emotion, kind));
    }
}

/* The pack whose face bones the body has, or NULL. */
static const kkh_pack *pack_of_bones(const kkh_body *body)
{
    while (body->made && body->made->undressed)
        body = body->made->undressed;
    const kkh_pack *pack = body->made && body->made->look ? body->made->look->pack : NULL;
    return pack && pack->info.pose_unit_count > 0 ? pack : NULL;
}

kkh_status kkh_repertoire_read(kkh_arena *arena, const kkh_body *body, kkh_repertoire *repertoire,
                               kkh_error *error)
{
    repertoire->body = body;
    repertoire_reader reader = {.repertoire = repertoire};
    const kkh_pack *pack = pack_of_bones(body);
    if (pack && morph_named(body, "jawOpen") == KKH_NONE && kkh_rig_has_face_bones(body->rig, pack)) {
        KKH_TRY(kkh_pose_units_get(pack, &repertoire->units, error));
        KKH_TRY(kkh_face_shapes_get(repertoire->units, &reader.shapes, error));
    }
    repertoire->channel_count = repertoire->units ? repertoire->units->count : body->morph_count;
    repertoire->is_used = KKH_NEW(arena, bool, repertoire->channel_count);
    if (!repertoire->is_used)
        return kkh_fail_memory(error);
    const kkh_embedded_file *file = kkh_embedded_find("faces/acting.json");
    cJSON *root = NULL;
    KKH_TRY(kkh_json_parse(file->data, file->size, file->size, &arena->allocator, &root, error));
    read_mixes(arena, &reader, root);
    cJSON_Delete(root);
    return arena->failed ? kkh_fail_memory(error) : KKH_OK;
}
