#include "speech/spelling.h"

#include "base/error.h"

#include <stdbool.h>
#include <string.h>

/* A pattern is BEFORE[LETTERS]AFTER. In the contexts, ^ and $ are the word's ends, V is a vowel and C a
 * consonant, A means a vowel anywhere earlier, and E an ending that makes a vowel long, as in "tapes". The
 * first pattern that fits is taken. Only what shows on the lips is worth a rule. */
static const struct {
    const char *pattern, *sounds;
} rules[] = {
    {"^[are]$", "aR"},  {"^[any]", "eNi"},  {"^h[a]ve", "a"},    {"^l[augh]", "aF"}, {"[augh]", "o"},
    {"[air]", "eR"},    {"[ai]", "ei"},     {"[ay]", "ei"},      {"[au]", "o"},      {"[aw]", "o"},
    {"[al]k", "o"},     {"[al]f", "a"},     {"[al]m", "a"},      {"[a]ll", "o"},     {"w[a]", "o"},
    {"[a]rE", "e"},     {"[a]CE", "ei"},    {"[a]tion", "ei"},   {"[a]", "a"},       {"m[b]$", ""},
    {"m[b]E", ""},      {"ou[b]t", ""},     {"e[b]t", ""},       {"u[b]tl", ""},     {"[b]", "P"},
    {"s[ch]", "K"},     {"[ch]r", "K"},     {"[ch]", "C"},       {"[ci]V", "C"},     {"[c]e", "S"},
    {"[c]i", "S"},      {"[c]y", "S"},      {"[c]", "K"},        {"[dg]", "C"},      {"[d]", "D"},
    {"[eigh]", "ei"},   {"[eau]", "iu"},    {"[ea]d", "e"},      {"[ea]", "i"},      {"[ee]", "i"},
    {"[ei]", "i"},      {"[ey]", "i"},      {"[eo]p", "i"},      {"[ew]", "u"},      {"[er]e$", "eR"},
    {"^th[e]$", "e"},   {"AC[e]$", ""},     {"[e]$", "i"},       {"Ad[e]d$", "i"},   {"At[e]d$", "i"},
    {"AC[e]d$", ""},    {"As[e]s$", "i"},   {"Ac[e]s$", "i"},    {"AC[e]s$", ""},    {"AC[e]ly$", ""},
    {"[e]", "e"},       {"[f]", "F"},       {"^[gh]", "K"},      {"[gh]", ""},       {"[g]n$", ""},
    {"^[g]n", ""},      {"A[g]e", "C"},     {"[gu]V", "K"},      {"n[g]", ""},       {"[g]", "K"},
    {"[h]", ""},        {"^[i]$", "ai"},    {"^[i]m$", "ai"},    {"^[i]ll$", "ai"},  {"[igh]", "ai"},
    {"[i]nd$", "ai"},   {"[i]ld$", "ai"},   {"[ie]", "i"},       {"[ir]", "eR"},     {"[i]ve", "i"},
    {"[i]CE", "ai"},    {"[i]", "i"},       {"[j]", "C"},        {"^[k]n", ""},      {"[k]", "K"},
    {"ou[l]d", ""},     {"[l]", "N"},       {"[mn]$", "P"},      {"[m]", "P"},       {"[n]", "N"},
    {"^[of]$", "oF"},   {"^[one]", "uaN"},  {"^[once]", "uaNS"}, {"^t[o]$", "u"},    {"^d[o]$", "u"},
    {"^wh[o]", "u"},    {"^tw[o]", ""},     {"en[ough]", "aF"},  {"^r[ough]", "aF"}, {"^t[ough]", "aF"},
    {"^c[ough]", "oF"}, {"thr[ough]", "u"}, {"[ough]", "o"},     {"[oo]r", "o"},     {"[oo]", "u"},
    {"[ou]r", "o"},     {"y[ou]", "u"},     {"[ou]l", "u"},      {"[ou]s$", "e"},    {"[ou]", "au"},
    {"^h[ow]$", "au"},  {"^n[ow]$", "au"},  {"[ow]n", "au"},     {"[ow]", "ou"},     {"[oa]", "ou"},
    {"[oi]", "oi"},     {"[oy]", "oi"},     {"[o]me", "a"},      {"[o]ve", "a"},     {"[o]ther", "a"},
    {"[o]$", "ou"},     {"[o]", "o"},       {"^u[p]h", "P"},     {"she[p]h", "P"},   {"oo[p]h", "P"},
    {"ee[p]h", "P"},    {"[p]haz", "P"},    {"[ph]", "F"},       {"^[p]s", ""},      {"^[p]n", ""},
    {"^[p]t", ""},      {"cei[p]t", ""},    {"[p]", "P"},        {"[que]$", "K"},    {"[qu]", "Ku"},
    {"[q]", "K"},       {"[r]", "R"},       {"[sh]", "C"},       {"[sion]", "CeN"},  {"[s]ure", "C"},
    {"[s]", "S"},       {"[th]", "T"},      {"[tch]", "C"},      {"[tion]", "CeN"},  {"[ti]a", "C"},
    {"[ture]", "CeR"},  {"s[t]en$", ""},    {"[t]", "D"},        {"[ur]", "eR"},     {"[ue]", "u"},
    {"[ui]", "u"},      {"[uy]", "ai"},     {"[u]ll", "u"},      {"p[u]t", "u"},     {"[u]CV", "u"},
    {"[u]", "a"},       {"[v]", "F"},       {"^[w]r", ""},       {"^[wh]o", ""},     {"[w]", "u"},
    {"^[x]", "S"},      {"[x]", "KS"},      {"^C[y]$", "ai"},    {"^CC[y]$", "ai"},  {"[y]", "i"},
    {"[z]", "S"}};

static bool is_vowel(char letter)
{
    return letter != '\0' && strchr("aeiouy", letter) != NULL;
}

static bool letter_fits(char mark, char letter)
{
    if (mark == 'V')
        return is_vowel(letter);
    return mark == 'C' ? letter != '\0' && !is_vowel(letter) : mark == letter;
}

/* `end` is just past the context, and `at` just past the letters that it is tried on. */
static bool fits_before(const char *pattern, const char *end, const char *word, size_t at)
{
    for (; end > pattern; end--, at--) {
        if (end[-1] == '^')
            return at == 0;
        if (end[-1] == 'A')
            return strcspn(word, "aeiouy") < at;
        if (at == 0 || !letter_fits(end[-1], word[at - 1]))
            return false;
    }
    return true;
}

static bool fits_after(const char *context, const char *rest)
{
    static const char *const endings[] = {"e", "es", "ed", "er", "ely", "ing"};
    for (; *context; context++, rest++) {
        if (*context == '$')
            return *rest == '\0';
        for (size_t at = 0; *context == 'E' && at < KKH_COUNT_OF(endings); at++)
            if (strcmp(rest, endings[at]) == 0)
                return true;
        if (!letter_fits(*context, *rest))
            return false;
    }
    return true;
}

const char *kkh_spelling_next(const char *word, size_t *at)
{
    for (size_t rule = 0; rule < KKH_COUNT_OF(rules); rule++) {
        const char *pattern = rules[rule].pattern;
        const char *letters = strchr(pattern, '[') + 1;
        if (*letters != word[*at])
            continue;
        const size_t length = strcspn(letters, "]");
        if (strncmp(letters, word + *at, length) != 0 || !fits_before(pattern, letters - 1, word, *at) ||
            !fits_after(letters + length + 1, word + *at + length))
            continue;
        *at += length;
        return rules[rule].sounds;
    }
    (*at)++;
    return "";
}
