/* A coarse spectrum of a voice, every hundredth of a second, from a bank of band-pass filters. */
#ifndef KKH_SPEECH_SPECTRUM_H
#define KKH_SPEECH_SPECTRUM_H

#include <stddef.h>
#include <stdint.h>

enum {
    KKH_VOICE_FRAMES_A_SECOND = 100
};

/* Levels are in decibels from an arbitrary zero. */
typedef struct kkh_voice_frame {
    float level;
    float murmur;      /* the level under 400 Hz, which is all that closed lips let out */
    float voice;       /* from there to 2,500 Hz */
    float hiss;        /* above that */
    float formants[2]; /* in hertz. The first rises as the jaw drops, and the second falls as lips round */
    float hiss_pitch;  /* in hertz */
} kkh_voice_frame;

size_t kkh_voice_frame_count(size_t sample_count, uint32_t rate);

/* `gain` brings the samples within -1 to 1. */
void kkh_voice_analyse(const float *samples, size_t count, uint32_t rate, float gain,
                       kkh_voice_frame *frames);

#endif
