#include "speech/spectrum.h"

#include "base/maths.h"

enum {
    BANDS = 16,
    FIRST_VOICE_BAND = 2,
    FIRST_HISS_BAND = 12,
    STAGES = 2 /* one filter's skirts would let the loud low bands drown the rest */
};

static const float centres[BANDS] = {200,  320,  450,  580,  720,  880,  1060, 1270,
                                     1500, 1770, 2070, 2400, 3000, 3800, 5000, 7000};

typedef struct filter_bank {
    float gains[BANDS], feedback[2][BANDS];
    float states[STAGES][2][BANDS];
} filter_bank;

static void tune(filter_bank *bank, uint32_t rate)
{
    *bank = (filter_bank){0};
    for (size_t band = 0; band < BANDS; band++) {
        if (centres[band] > 0.48f * (float)rate)
            continue;
        const float width = 1.3f * (band > 0 ? centres[band] - centres[band - 1] : centres[1] - centres[0]);
        const float angle = 2.0f * KKH_PI * centres[band] / (float)rate;
        const float damping = KKH_PI * width / (float)rate;
        bank->gains[band] = damping / (1.0f + damping);
        bank->feedback[0][band] = 2.0f * kkh_cos(angle) / (1.0f + damping);
        bank->feedback[1][band] = (damping - 1.0f) / (1.0f + damping);
    }
}

static void filter_sample(filter_bank *bank, float sample, float powers[BANDS])
{
    for (size_t band = 0; band < BANDS; band++) {
        float value = sample;
        for (size_t stage = 0; stage < STAGES; stage++) {
            const float fed = bank->gains[band] * value;
            value = fed + bank->states[stage][0][band];
            bank->states[stage][0][band] = bank->feedback[0][band] * value + bank->states[stage][1][band];
            bank->states[stage][1][band] = bank->feedback[1][band] * value - fed;
        }
        powers[band] += value * value;
    }
}

static float decibels(const float *powers, size_t first, size_t end)
{
    float sum = 1e-12f;
    for (size_t band = first; band < end; band++)
        sum += powers[band];
    /* 10 log10(x) is nearly this for a tiny exponent, and kkh_pow has the same bits everywhere. */
    return (kkh_pow(sum, 0.001f) - 1.0f) * 4342.9f;
}

/* The centre of the bands' peak. `tilt` makes up for a voice being weaker in each higher octave. */
static float peak_of(const float *powers, size_t first, size_t end, float tilt)
{
    float sum = 1e-30f;
    float moment = 0.0f;
    for (size_t band = first; band < end; band++) {
        const float lifted = powers[band] * kkh_pow(centres[band] / centres[first], tilt);
        sum += lifted * lifted;
        moment += lifted * lifted * centres[band];
    }
    return kkh_max(moment / sum, centres[first]);
}

static kkh_voice_frame describe(const float powers[BANDS])
{
    const float first_formant = peak_of(powers, 1, 6, 1.0f);
    size_t above = 4;
    while (centres[above] < first_formant + 330.0f)
        above++;
    return (kkh_voice_frame){.level = decibels(powers, 0, BANDS),
                             .murmur = decibels(powers, 0, FIRST_VOICE_BAND),
                             .voice = decibels(powers, FIRST_VOICE_BAND, FIRST_HISS_BAND),
                             .hiss = decibels(powers, FIRST_HISS_BAND, BANDS),
                             .formants = {first_formant, peak_of(powers, above, FIRST_HISS_BAND, 1.0f)},
                             .hiss_pitch = peak_of(powers, FIRST_HISS_BAND - 1, BANDS, 0.0f)};
}

size_t kkh_voice_frame_count(size_t sample_count, uint32_t rate)
{
    return (size_t)((uint64_t)sample_count * KKH_VOICE_FRAMES_A_SECOND / rate);
}

void kkh_voice_analyse(const float *samples, size_t count, uint32_t rate, float gain, kkh_voice_frame *frames)
{
    filter_bank bank;
    tune(&bank, rate);
    float before[BANDS] = {0};
    const size_t frame_count = kkh_voice_frame_count(count, rate);
    for (size_t frame = 0, at = 0; frame < frame_count; frame++) {
        float powers[BANDS] = {0};
        /* The faint ripple keeps the filters out of the slow, denormal numbers in a silence. */
        for (; (uint64_t)at * KKH_VOICE_FRAMES_A_SECOND < (uint64_t)(frame + 1) * rate; at++)
            filter_sample(&bank, gain * samples[at] + (at % 7 ? 0.0f : 1e-9f), powers);
        /* A deep voice has one pulse in about a frame, so each is averaged with the one before. */
        float smoothed[BANDS];
        for (size_t band = 0; band < BANDS; band++) {
            smoothed[band] = (powers[band] + before[band]) * (0.5f * KKH_VOICE_FRAMES_A_SECOND / (float)rate);
            before[band] = powers[band];
        }
        frames[frame] = describe(smoothed);
    }
}
