/* A speech while its keys are gathered. */
#ifndef KKH_SPEECH_SPEECH_H
#define KKH_SPEECH_SPEECH_H

#include "base/arena.h"

#include <kkhuman/speech.h>

#define KKH_LONGEST_SPEECH 3600.0f /* seconds */

struct kkh_speech {
    kkh_arena arena;
    kkh_speech_info info;
    kkh_viseme_key *keys;
};

/* With no keys. NULL if memory ran out, and then `error` says so. */
kkh_speech *kkh_speech_begin(const kkh_allocator *allocator, kkh_error *error);

/* Running out of memory is remembered until the end. */
void kkh_speech_append(kkh_speech *speech, kkh_viseme_key key);

/* Gives the speech back or, unless `status` is KKH_OK and memory held, destroys it. */
kkh_speech *kkh_speech_end(kkh_speech *speech, kkh_status status, kkh_error *error);

#endif
