/* From an English word's letters to what the mouth does. */
#ifndef KKH_SPEECH_SPELLING_H
#define KKH_SPEECH_SPELLING_H

#include <stddef.h>

/* A letter for each kkh_viseme, in order. */
#define KKH_VISEME_LETTERS ".PFTDKCSNRaeiou"

/* The sounds of the letters from word[*at] on that belong together, as such letters; perhaps none. It moves
 * *at past them. The word is in a to z, and ends with a zero. */
const char *kkh_spelling_next(const char *word, size_t *at);

#endif
