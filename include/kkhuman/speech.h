/* What a mouth does while a line is spoken. A speech belongs to no body, and never changes once it is made,
 * so any threads may share it. face_animator.h plays one on a face. */
#ifndef KKHUMAN_SPEECH_H
#define KKHUMAN_SPEECH_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The Oculus visemes, each with sounds that it stands for. */
typedef enum kkh_viseme {
    KKH_VISEME_SIL = 0, /* silence */
    KKH_VISEME_PP = 1,  /* p, b, m */
    KKH_VISEME_FF = 2,  /* f, v */
    KKH_VISEME_TH = 3,
    KKH_VISEME_DD = 4, /* t, d */
    KKH_VISEME_KK = 5, /* k, g */
    KKH_VISEME_CH = 6, /* ch, j, sh */
    KKH_VISEME_SS = 7, /* s, z */
    KKH_VISEME_NN = 8, /* n, l */
    KKH_VISEME_RR = 9,
    KKH_VISEME_AA = 10, /* car */
    KKH_VISEME_E = 11,  /* bed */
    KKH_VISEME_I = 12,  /* tip */
    KKH_VISEME_O = 13,  /* toe */
    KKH_VISEME_U = 14,  /* book */
    KKH_VISEME_COUNT = 15
} kkh_viseme;

/* It lasts until the next key starts. */
typedef struct kkh_viseme_key {
    float start; /* in seconds */
    kkh_viseme viseme;
    float strength; /* up to 1, which is also what zero means. The lips always close fully on PP */
} kkh_viseme_key;

typedef struct kkh_speech kkh_speech;

/* Each of these three allocates, from `allocator`, which may be NULL, and copies what it needs. Any thread.
 * A speech lasts at most an hour. */

/* From a voice tool's timings. The keys ascend from 0, and the last one ends at `duration`. */
KKH_API kkh_speech *kkh_speech_from_visemes(const kkh_viseme_key *keys, uint32_t count, float duration,
                                            const kkh_allocator *allocator, kkh_error *error);

/* From English spelling and numerals, spread over `duration` seconds, or with 0 at a natural pace.
 * Punctuation makes pauses, and tags such as <i> and [sighs] are silent. Common accents are dropped, and any
 * other letter is KKH_ERROR_UNSUPPORTED. */
KKH_API kkh_speech *kkh_speech_from_text(const char *text, float duration, const kkh_allocator *allocator,
                                         kkh_error *error);

/* From one voice with no music, in any language: `count` mono samples at any loudness, and 8,000 to 192,000
 * of them a second. */
KKH_API kkh_speech *kkh_speech_from_audio(const float *samples, size_t count, uint32_t sample_rate,
                                          const kkh_allocator *allocator, kkh_error *error);

KKH_API void kkh_speech_destroy(kkh_speech *speech);

typedef struct kkh_speech_info {
    float duration;
    uint32_t key_count;
    const kkh_viseme_key *keys; /* store them, and kkh_speech_from_visemes makes the same speech again */
} kkh_speech_info;

/* It lasts as long as the speech, and later releases may add fields. No allocation. */
KKH_API const kkh_speech_info *kkh_speech_describe(const kkh_speech *speech);

/* Writes each viseme's weight at `time`, with neighbours blended. They sum to 1, and from a tenth of a second
 * outside the speech all is silence. PP holds at 1 for longer than a frame at 24 a second. No allocation. */
KKH_API void kkh_speech_sample(const kkh_speech *speech, float time, float weights[KKH_VISEME_COUNT]);

#ifdef __cplusplus
}
#endif

#endif
