/* Finding the two keys that a time lies between. */
#ifndef KKH_ANIM_KEYS_H
#define KKH_ANIM_KEYS_H

#include "anim/clip.h"

typedef struct kkh_key_span {
    size_t key;
    size_t next; /* the same as `key` outside the keys */
    float share;
} kkh_key_span;

static inline kkh_key_span kkh_find_keys(const float *times, size_t count, float time)
{
    KKH_ASSERT(count > 0);
    size_t key = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        key += times[key + left / 2] <= time ? left / 2 : 0;
    if (key + 1 == count || !(time > times[key]))
        return (kkh_key_span){key, key, 0.0f};
    return (kkh_key_span){key, key + 1, (time - times[key]) / (times[key + 1] - times[key])};
}

/* Floats in one value, and in one key. */
static inline size_t kkh_track_width(const kkh_track *track)
{
    return track->path == KKH_TRACK_ROTATION ? 4 : 3;
}

static inline size_t kkh_track_stride(const kkh_track *track)
{
    return kkh_track_width(track) * (track->interpolation == KKH_KEYS_CUBIC ? 3 : 1);
}

#endif
