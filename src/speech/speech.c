/* Timed visemes, and their blending. */
#include "speech/speech.h"

#include "base/error.h"
#include "base/maths.h"

enum {
    MOST_KEYS = 1 << 19
};

/* In seconds. */
static const float glide = 0.06f;         /* from the middle of a change of shape to its end */
static const float shortest_hold = 0.05f; /* of closed lips */
static const float parting = 0.045f;      /* in which they close or open */

kkh_speech *kkh_speech_begin(const kkh_allocator *allocator, kkh_error *error)
{
    kkh_arena arena = kkh_arena_make(allocator);
    kkh_speech *speech = KKH_NEW(&arena, kkh_speech, 1);
    if (speech)
        speech->arena = arena;
    else
        (void)kkh_fail_memory(error);
    return speech;
}

void kkh_speech_append(kkh_speech *speech, kkh_viseme_key key)
{
    kkh_viseme_key *keys =
        kkh_arena_grow(&speech->arena, speech->keys, speech->info.key_count + 1, sizeof key);
    if (!keys)
        return;
    speech->info.keys = speech->keys = keys;
    keys[speech->info.key_count++] = key;
}

kkh_speech *kkh_speech_end(kkh_speech *speech, kkh_status status, kkh_error *error)
{
    if (status == KKH_OK && speech->arena.failed)
        status = kkh_fail_memory(error);
    if (status == KKH_OK)
        return speech;
    kkh_speech_destroy(speech);
    return NULL;
}

void kkh_speech_destroy(kkh_speech *speech)
{
    if (speech)
        kkh_arena_release(&speech->arena);
}

static kkh_status copy_keys(kkh_speech *speech, const kkh_viseme_key *keys, uint32_t count, kkh_error *error)
{
    if ((!keys && count > 0) || !(speech->info.duration >= 0.0f))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a speech needs its keys, and a duration of 0 or more");
    if (count > MOST_KEYS || speech->info.duration > KKH_LONGEST_SPEECH)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a speech has at most %d keys, and lasts at most an hour",
                        MOST_KEYS);
    for (uint32_t at = 0; at < count; at++) {
        kkh_viseme_key key = keys[at];
        if (!(key.start >= (at > 0 ? keys[at - 1].start : 0.0f) && key.start <= speech->info.duration))
            return kkh_fail(error, KKH_ERROR_ARGUMENT,
                            "key %u starts before the one that it follows, or outside the duration",
                            (unsigned)at);
        if ((unsigned)key.viseme >= KKH_VISEME_COUNT || !(key.strength >= 0.0f && key.strength <= 1.0f))
            return kkh_fail(error, KKH_ERROR_ARGUMENT,
                            "key %u has no such viseme, or a strength outside 0 to 1", (unsigned)at);
        key.strength = key.strength == 0.0f ? 1.0f : key.strength;
        kkh_speech_append(speech, key);
    }
    return KKH_OK;
}

kkh_speech *kkh_speech_from_visemes(const kkh_viseme_key *keys, uint32_t count, float duration,
                                    const kkh_allocator *allocator, kkh_error *error)
{
    kkh_speech *speech = kkh_speech_begin(allocator, error);
    if (!speech)
        return NULL;
    speech->info.duration = duration;
    return kkh_speech_end(speech, copy_keys(speech, keys, count, error), error);
}

const kkh_speech_info *kkh_speech_describe(const kkh_speech *speech)
{
    return speech ? &speech->info : NULL;
}

/* The last key that starts by `time`, or else the first. */
static uint32_t key_at(const kkh_speech_info *info, float time)
{
    uint32_t low = 0;
    for (uint32_t high = info->key_count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        if (info->keys[middle].start <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* 1 through the sound, however short it is, and fading on either side. */
static float contact_weight(float start, float end, float time)
{
    const float half = 0.5f * kkh_max(end - start - 0.5f * glide, shortest_hold);
    return kkh_smoothstep(half + parting, half, fabsf(time - 0.5f * (start + end)));
}

/* Most shapes are averaged over a window, so that a quick one is only hinted at, as in real speech. The lips
 * must still meet each other on PP and the teeth on FF, so those two push the rest aside. */
void kkh_speech_sample(const kkh_speech *speech, float time, float weights[KKH_VISEME_COUNT])
{
    if (!weights)
        return;
    for (size_t viseme = 0; viseme < KKH_VISEME_COUNT; viseme++)
        weights[viseme] = 0.0f;
    const kkh_speech_info *info = speech && isfinite(time) ? &speech->info : &(kkh_speech_info){0};
    const float reach = glide + shortest_hold;
    float contacts[2] = {0.0f, 0.0f};
    for (uint32_t at = key_at(info, time - reach);
         at < info->key_count && info->keys[at].start < time + reach; at++) {
        const kkh_viseme_key key = info->keys[at];
        const float end = at + 1 < info->key_count ? info->keys[at + 1].start : info->duration;
        if (key.viseme == KKH_VISEME_PP || key.viseme == KKH_VISEME_FF) {
            float *contact = &contacts[key.viseme - KKH_VISEME_PP];
            *contact = kkh_max(*contact, contact_weight(key.start, end, time));
        } else if (key.viseme != KKH_VISEME_SIL) {
            const float share =
                kkh_smoothstep(-glide, glide, time - key.start) - kkh_smoothstep(-glide, glide, time - end);
            weights[key.viseme] += key.strength * kkh_max(share, 0.0f);
        }
    }
    const float left = (1.0f - contacts[0]) * (1.0f - contacts[1]);
    weights[KKH_VISEME_PP] = contacts[0];
    weights[KKH_VISEME_FF] = contacts[1] * (1.0f - contacts[0]);
    float sum = 1.0f - left;
    for (size_t viseme = KKH_VISEME_TH; viseme < KKH_VISEME_COUNT; viseme++) {
        weights[viseme] *= left;
        sum += weights[viseme];
    }
    weights[KKH_VISEME_SIL] = kkh_max(1.0f - sum, 0.0f);
}
