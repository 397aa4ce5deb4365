#include "creator/words/query.h"

enum {
    SHORTEST_STEM = 3 /* bytes; less than that would begin too many words */
};

/* Takes a character off the text, in lower case and with no accent: for Latin, Greek and Cyrillic letters. */
static uint32_t take_folded(kkh_span *text)
{
    static const char latin[] = "aaaaaaaceeeeiiiidnooooo*ouuuuyts"
                                "aaaaaaaceeeeiiiidnooooo/ouuuuyty"
                                "aaaaaaccccccccddddeeeeeeeeeegggg"
                                "gggghhhhiiiiiiiiiiiijjkkklllllll"
                                "lllnnnnnnnnnoooooooorrrrrrssssss"
                                "ssttttttuuuuuuuuuuuuwwyyyzzzzzzs";
    const size_t length = kkh_printable_character(text->start, text->length);
    uint32_t point = (uint8_t)text->start[0] & (length > 1 ? 0x7Fu >> length : 0xFFu);
    for (size_t at = 1; at < length; at++)
        point = point << 6 | ((uint8_t)text->start[at] & 0x3Fu);
    const size_t taken = length > 0 ? length : 1;
    *text = (kkh_span){text->start + taken, text->length - taken};
    if (length == 0)
        return 0xFFFD;
    if (point >= 0xC0 && point < 0xC0 + sizeof latin - 1)
        return (uint32_t)latin[point - 0xC0];
    const bool is_capital = (point >= 'A' && point <= 'Z') || (point >= 0x391 && point <= 0x3A9) ||
                            (point >= 0x410 && point <= 0x42F);
    return is_capital ? point + 0x20 : point;
}

static bool begins_with(kkh_span text, kkh_span start)
{
    while (start.length > 0)
        if (text.length == 0 || take_folded(&text) != take_folded(&start))
            return false;
    return true;
}

/* Scripts from U+2E80 on put no spaces between words, so any of their characters may begin one. */
static bool begins_a_word(kkh_span typed, const char *text)
{
    bool after_letter = false;
    for (kkh_span rest = kkh_span_of(text); rest.length > 0;) {
        if (!after_letter && begins_with(rest, typed))
            return true;
        const uint32_t point = take_folded(&rest);
        after_letter = (point >= 'a' && point <= 'z') || (point >= 0x180 && point < 0x2000);
    }
    return false;
}

static kkh_span singular(kkh_span word)
{
    const bool is_plural = word.length > SHORTEST_STEM && kkh_span_ends_with_any_case(word, "s");
    return (kkh_span){word.start, word.length - is_plural};
}

void kkh_query_add_synonyms(kkh_query *query, const kkh_words *words)
{
    for (kkh_term *term = query->terms; term < query->terms + query->term_count; term++)
        for (size_t at = 0; at < words->synonym_count && term->form_count < KKH_TERM_FORMS; at++)
            if (term->forms[0].length >= SHORTEST_STEM &&
                begins_a_word(term->forms[0], words->synonyms[at].text))
                term->forms[term->form_count++] = kkh_span_of(words->synonyms[at].key);
}

void kkh_query_read(kkh_query *query, const char *search, const kkh_words *words)
{
    kkh_span rest = kkh_span_of(search ? search : "");
    for (query->term_count = 0; query->term_count < KKH_QUERY_TERMS; query->term_count++) {
        const kkh_span word = kkh_span_take_word(&rest);
        if (word.length == 0)
            break;
        query->terms[query->term_count].form_count = 1;
        query->terms[query->term_count].forms[0] = singular(word);
    }
    kkh_query_add_synonyms(query, words);
}

bool kkh_term_is_in(const kkh_term *term, const char *text)
{
    for (uint32_t form = 0; form < term->form_count; form++)
        if (begins_a_word(term->forms[form], text))
            return true;
    return false;
}
