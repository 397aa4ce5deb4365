/* Gives each frame of a voice a viseme, by its spectrum. Closed lips lengthen the mouth's cavity, so a stop
 * or a nasal is taken for p, b or m where its second formant is low. */
#include "speech/speech.h"

#include "base/error.h"
#include "base/maths.h"
#include "speech/spectrum.h"

/* In decibels. */
static const float quiet = 32.0f;   /* below the line's loud frames */
static const float muffled = 6.0f;  /* of the murmur over the voice */
static const float breathy = 20.0f; /* below the loud frames: f, v and th */
static const float faint = 16.0f;   /* likewise: too faint for a vowel */
static const float dip = 9.0f;      /* below the vowels on both sides */

/* In hertz. */
static const float sibilant_pitch = 4800.0f; /* between sh and s */
static const float labial_formant = 1450.0f;

enum {
    LONGEST_STOP = 14, /* frames; a longer silence is a pause */
    DIP_REACH = 7,
    SHORTEST_SOUND = 3
};

/* Formants in hertz, midway between a man's and a woman's. */
static const struct {
    kkh_viseme viseme;
    float formants[2];
} vowels[] = {{KKH_VISEME_AA, {760, 1350}}, {KKH_VISEME_E, {600, 1850}}, {KKH_VISEME_I, {390, 2150}},
              {KKH_VISEME_O, {540, 1120}},  {KKH_VISEME_U, {360, 1250}}, {KKH_VISEME_RR, {450, 1480}}};

typedef struct voice_track {
    size_t count;
    kkh_voice_frame *frames;
    uint8_t *visemes;
    float loud;
} voice_track;

/* The level that a tenth of the sounding frames pass, so that neither one click nor long silences set it. */
static float loud_level(const voice_track *track)
{
    enum {
        LEVELS = 128
    };
    size_t counts[LEVELS] = {0};
    for (size_t at = 0; at < track->count; at++)
        counts[(size_t)kkh_clamp(-track->frames[at].level, 0.0f, LEVELS - 1)]++;
    size_t top = 0;
    while (top + 1 < LEVELS && counts[top] == 0)
        top++;
    size_t sounding = 0;
    for (size_t level = top; level < LEVELS && (float)(level - top) < quiet; level++)
        sounding += counts[level];
    for (size_t passed = counts[top]; 10 * passed < sounding; passed += counts[top])
        top++;
    return -(float)top;
}

static kkh_viseme nearest_vowel(const kkh_voice_frame *frame)
{
    kkh_viseme nearest = KKH_VISEME_AA;
    float least = INFINITY;
    for (size_t at = 0; at < KKH_COUNT_OF(vowels); at++) {
        float distance = 0.0f;
        for (size_t formant = 0; formant < 2; formant++) {
            const float usual = vowels[at].formants[formant];
            const float off = (frame->formants[formant] - usual) / (frame->formants[formant] + usual);
            distance += off * off;
        }
        nearest = distance < least ? vowels[at].viseme : nearest;
        least = kkh_min(distance, least);
    }
    return nearest;
}

static bool is_in_dip(const voice_track *track, size_t at)
{
    float sides[2] = {-INFINITY, -INFINITY};
    for (size_t step = 1; step <= DIP_REACH; step++) {
        sides[0] = step <= at ? kkh_max(sides[0], track->frames[at - step].voice) : sides[0];
        sides[1] = at + step < track->count ? kkh_max(sides[1], track->frames[at + step].voice) : sides[1];
    }
    return track->frames[at].voice < kkh_min(sides[0], sides[1]) - dip;
}

static kkh_viseme classify(const voice_track *track, size_t at)
{
    const kkh_voice_frame *frame = &track->frames[at];
    if (frame->level < track->loud - quiet)
        return KKH_VISEME_SIL;
    if (frame->hiss > frame->voice) {
        if (frame->hiss < track->loud - breathy)
            return KKH_VISEME_FF;
        return frame->hiss_pitch > sibilant_pitch ? KKH_VISEME_SS : KKH_VISEME_CH;
    }
    const bool is_muffled = frame->murmur > frame->voice + muffled && frame->voice < track->loud - dip;
    if (!is_muffled && frame->voice > track->loud - faint && !is_in_dip(track, at))
        return nearest_vowel(frame);
    if (frame->formants[1] < labial_formant)
        return KKH_VISEME_PP;
    return is_muffled ? KKH_VISEME_NN : KKH_VISEME_DD;
}

static size_t run_end(const voice_track *track, size_t start)
{
    size_t end = start + 1;
    while (end < track->count && track->visemes[end] == track->visemes[start])
        end++;
    return end;
}

static void fill_run(voice_track *track, size_t start, size_t end, uint8_t viseme)
{
    for (size_t at = start; at < end; at++)
        track->visemes[at] = viseme;
}

/* A short silence is a stop, which is a t if it bursts with a hiss. Shapes that flicker by are dropped. */
static void tidy_runs(voice_track *track)
{
    for (size_t start = 0, end = 0; start < track->count; start = end) {
        end = run_end(track, start);
        const uint8_t viseme = track->visemes[start];
        if (end == track->count)
            continue;
        const kkh_voice_frame *burst = &track->frames[end];
        if (viseme == KKH_VISEME_SIL && end - start <= LONGEST_STOP)
            fill_run(track, start, end, burst->hiss > burst->voice ? KKH_VISEME_DD : KKH_VISEME_PP);
        else if (start > 0 && end - start < (viseme == KKH_VISEME_PP ? 2 : SHORTEST_SOUND))
            fill_run(track, start, end,
                     track->visemes[start - 1] >= KKH_VISEME_SS ? track->visemes[start - 1]
                                                                : track->visemes[end]);
    }
}

static void add_keys(kkh_speech *speech, const voice_track *track)
{
    for (size_t start = 0, end = 0; start < track->count; start = end) {
        end = run_end(track, start);
        float peak = -INFINITY;
        for (size_t at = start; at < end; at++)
            peak = kkh_max(peak, track->frames[at].level);
        const kkh_viseme viseme = track->visemes[start];
        const float strength =
            viseme < KKH_VISEME_RR ? 1.0f : kkh_clamp(1.0f + (peak - track->loud) / 24.0f, 0.3f, 1.0f);
        /* The filters lag by a frame. */
        const float time = (float)(start > 0 ? start - 1 : 0) / KKH_VOICE_FRAMES_A_SECOND;
        kkh_speech_append(speech, (kkh_viseme_key){time, viseme, strength});
    }
}

static kkh_status listen_to(kkh_speech *speech, const float *samples, size_t count, uint32_t rate,
                            kkh_error *error)
{
    if ((!samples && count > 0) || rate < 8000 || rate > 192000)
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "audio needs its samples, and a rate from 8,000 to 192,000");
    if ((uint64_t)count > (uint64_t)KKH_LONGEST_SPEECH * rate)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a speech lasts at most an hour");
    float peak = 0.0f;
    for (size_t at = 0; at < count; at++) {
        if (!isfinite(samples[at]))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "sample %u is not finite", (unsigned)at);
        peak = kkh_max(peak, fabsf(samples[at]));
    }
    speech->info.duration = (float)((double)count / rate);
    if (peak < 1e-6f)
        return KKH_OK;
    voice_track track = {.count = kkh_voice_frame_count(count, rate)};
    track.frames = KKH_NEW_RAW(&speech->arena, kkh_voice_frame, track.count);
    track.visemes = KKH_NEW_RAW(&speech->arena, uint8_t, track.count);
    if (!track.frames || !track.visemes)
        return kkh_fail_memory(error);
    kkh_voice_analyse(samples, count, rate, 1.0f / peak, track.frames);
    track.loud = loud_level(&track);
    for (size_t at = 0; at < track.count; at++)
        track.visemes[at] = (uint8_t)classify(&track, at);
    tidy_runs(&track);
    add_keys(speech, &track);
    kkh_arena_free(&speech->arena, track.visemes);
    kkh_arena_free(&speech->arena, track.frames);
    return KKH_OK;
}

kkh_speech *kkh_speech_from_audio(const float *samples, size_t count, uint32_t sample_rate,
                                  const kkh_allocator *allocator, kkh_error *error)
{
    kkh_speech *speech = kkh_speech_begin(allocator, error);
    return speech ? kkh_speech_end(speech, listen_to(speech, samples, count, sample_rate, error), error)
                  : NULL;
}
