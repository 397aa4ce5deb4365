/* What one body's face can do. A channel is one of its morphs, or else one of its pack's pose units, and all
 * that the animator does is a mix of channels. */
#ifndef KKH_ACTING_REPERTOIRE_H
#define KKH_ACTING_REPERTOIRE_H

#include "face/units.h"

#include <kkhuman/speech.h>

enum {
    KKH_MOST_EMOTIONS = 16,
    KKH_MIX_TERMS = 16
};

typedef struct kkh_channel_mix {
    uint32_t count;
    uint32_t channels[KKH_MIX_TERMS];
    float weights[KKH_MIX_TERMS];
} kkh_channel_mix;

typedef enum kkh_eye_move {
    KKH_EYE_BLINK,
    KKH_EYE_UP,
    KKH_EYE_DOWN,
    KKH_EYE_IN,
    KKH_EYE_OUT,
    KKH_EYE_MOVES
} kkh_eye_move;

typedef struct kkh_repertoire {
    const kkh_body *body;
    const kkh_pose_units *units; /* NULL if the channels are morphs */
    uint32_t channel_count;
    bool *is_used;                          /* for each channel */
    kkh_channel_mix eyes[2][KKH_EYE_MOVES]; /* left and right */
    kkh_channel_mix lids[2]; /* the channels that move an eye's lids, and so give way to a blink */
    kkh_channel_mix parting; /* how far each channel that parts the lips gives way when they must close */
    kkh_channel_mix visemes[KKH_VISEME_COUNT];
    uint32_t emotion_count;
    const char *emotion_names[KKH_MOST_EMOTIONS];
    kkh_channel_mix emotions[KKH_MOST_EMOTIONS];
} kkh_repertoire;

/* A body with no face gets the emotions' names, and mixes that are all empty. */
kkh_status kkh_repertoire_read(kkh_arena *arena, const kkh_body *body, kkh_repertoire *repertoire,
                               kkh_error *error);

static inline void kkh_mix_add(const kkh_channel_mix *mix, float weight, float *channels)
{
    for (size_t at = 0; weight != 0.0f && at < mix->count; at++)
        channels[mix->channels[at]] += weight * mix->weights[at];
}

static inline void kkh_mix_suppress(const kkh_channel_mix *mix, float share, float *channels)
{
    for (size_t at = 0; at < mix->count; at++)
        channels[mix->channels[at]] *= 1.0f - share * mix->weights[at];
}

#endif
