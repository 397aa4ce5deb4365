/* A .kkhwords file: English texts with their translations, and synonyms for the search. */
#ifndef KKH_CREATOR_WORDS_WORDS_H
#define KKH_CREATOR_WORDS_WORDS_H

#include "base/bytes.h"

enum {
    KKH_WORDS_MAX_BYTES = 2 << 20,
    KKH_WORDS_MAX_VALUES = 32768,
    KKH_WORDS_MAX_TEXT = 1023,
    KKH_WORDS_MAX_SYNONYMS = 1024
};

typedef struct kkh_phrase {
    const char *context; /* a control's or a tab's name, "screen", or "" for anywhere */
    const char *key;
    const char *text;
} kkh_phrase;

/* All zero is a table that translates nothing. */
typedef struct kkh_words {
    kkh_arena arena;
    kkh_phrase *phrases; /* by context, and then by key */
    size_t phrase_count;
    kkh_phrase *synonyms; /* a search for a word of `text` finds `key` */
    size_t synonym_count;
} kkh_words;

/* End it by releasing its arena. A failure leaves `words` alone. */
kkh_status kkh_words_read(kkh_bytes file, const kkh_allocator *allocator, kkh_words *words, kkh_error *error);

/* The translation for exactly this context, or NULL. */
const char *kkh_words_find(const kkh_words *words, const char *context, const char *english);

/* That for the context, or else the general one, or else `english`. */
const char *kkh_words_get(const kkh_words *words, const char *context, const char *english);

/* Writes `pattern` with `value` in the place of its "{}", cut at a whole character if it is too long. */
void kkh_words_fill(char *line, size_t capacity, const char *pattern, const char *value);

#endif
