/* What a player typed in the search box, and whether a text answers it. */
#ifndef KKH_CREATOR_WORDS_QUERY_H
#define KKH_CREATOR_WORDS_QUERY_H

#include "base/text.h"
#include "creator/words/words.h"

enum {
    KKH_QUERY_TERMS = 8, /* further words are ignored */
    KKH_TERM_FORMS = 24
};

/* One typed word without a plural's ending, and then all that it is a synonym of. */
typedef struct kkh_term {
    uint32_t form_count;
    kkh_span forms[KKH_TERM_FORMS];
} kkh_term;

typedef struct kkh_query {
    uint32_t term_count;
    kkh_term terms[KKH_QUERY_TERMS];
} kkh_query;

/* It points into `search`, which may be NULL, and into `words`. */
void kkh_query_read(kkh_query *query, const char *search, const kkh_words *words);
void kkh_query_add_synonyms(kkh_query *query, const kkh_words *words);

/* Whether some form begins a word of the text, whatever the case and the accents. */
bool kkh_term_is_in(const kkh_term *term, const char *text);

#endif
