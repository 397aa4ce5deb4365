#include "creator/words/query.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever loads can be looked up, filled in and searched. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kkh_words words;
    if (kkh_words_read((kkh_bytes){data, size}, NULL, &words, NULL) != KKH_OK)
        return 0;
    for (size_t at = 0; at < words.phrase_count && at < 64; at++) {
        const kkh_phrase *phrase = &words.phrases[at];
        char line[24];
        kkh_query query;
        kkh_words_fill(line, sizeof line, phrase->text, phrase->key);
        kkh_query_read(&query, phrase->text, &words);
        if (!kkh_words_find(&words, phrase->context, phrase->key) ||
            (query.term_count > 0 && !kkh_term_is_in(query.terms, phrase->text)))
            abort();
    }
    kkh_arena_release(&words.arena);
    return 0;
}
