#include "body/role_search/names.h"

#include "base/text.h"

#include <string.h>

enum {
    MAX_WORD = 24
};

typedef struct spelling {
    const char *word; /* one, or two run together */
    uint8_t kind;
} spelling;

/* Where a name has several of these, the earliest wins: "LeftHandIndex" is a finger, "IndexToe" a toe. */
static const spelling spellings[] = {{"toebase", KKH_JOINT_TOE},
                                     {"toe", KKH_JOINT_TOE},
                                     {"toes", KKH_JOINT_TOE},
                                     {"ball", KKH_JOINT_TOE},
                                     {"thumb", KKH_JOINT_THUMB},
                                     {"metacarpal", KKH_JOINT_METACARPAL},
                                     {"carpal", KKH_JOINT_METACARPAL},
                                     {"inhand", KKH_JOINT_METACARPAL},
                                     {"palm", KKH_JOINT_METACARPAL},
                                     {"index", KKH_JOINT_INDEX},
                                     {"middle", KKH_JOINT_MIDDLE},
                                     {"mid", KKH_JOINT_MIDDLE},
                                     {"ring", KKH_JOINT_RING},
                                     {"pinky", KKH_JOINT_PINKY},
                                     {"little", KKH_JOINT_PINKY},
                                     {"hand", KKH_JOINT_HAND},
                                     {"wrist", KKH_JOINT_HAND},
                                     {"foot", KKH_JOINT_FOOT},
                                     {"ankle", KKH_JOINT_FOOT},
                                     {"forearm", KKH_JOINT_FOREARM},
                                     {"lowerarm", KKH_JOINT_FOREARM},
                                     {"lowarm", KKH_JOINT_FOREARM},
                                     {"loarm", KKH_JOINT_FOREARM},
                                     {"armlower", KKH_JOINT_FOREARM},
                                     {"elbow", KKH_JOINT_FOREARM},
                                     {"radius", KKH_JOINT_FOREARM},
                                     {"upperarm", KKH_JOINT_UPPER_ARM},
                                     {"uparm", KKH_JOINT_UPPER_ARM},
                                     {"armupper", KKH_JOINT_UPPER_ARM},
                                     {"shldr", KKH_JOINT_UPPER_ARM},
                                     {"humerus", KKH_JOINT_UPPER_ARM},
                                     {"clavicle", KKH_JOINT_CLAVICLE},
                                     {"collar", KKH_JOINT_CLAVICLE},
                                     {"shoulder", KKH_JOINT_SHOULDER},
                                     {"calf", KKH_JOINT_CALF},
                                     {"shin", KKH_JOINT_CALF},
                                     {"lowerleg", KKH_JOINT_CALF},
                                     {"lowleg", KKH_JOINT_CALF},
                                     {"loleg", KKH_JOINT_CALF},
                                     {"leglower", KKH_JOINT_CALF},
                                     {"knee", KKH_JOINT_CALF},
                                     {"tibia", KKH_JOINT_CALF},
                                     {"thigh", KKH_JOINT_THIGH},
                                     {"upperleg", KKH_JOINT_THIGH},
                                     {"upleg", KKH_JOINT_THIGH},
                                     {"legupper", KKH_JOINT_THIGH},
                                     {"femur", KKH_JOINT_THIGH},
                                     {"hip", KKH_JOINT_HIP},
                                     {"pelvis", KKH_JOINT_PELVIS},
                                     {"hips", KKH_JOINT_PELVIS},
                                     {"arm", KKH_JOINT_ARM},
                                     {"leg", KKH_JOINT_LEG},
                                     {"eye", KKH_JOINT_EYE},
                                     {"head", KKH_JOINT_HEAD},
                                     {"neck", KKH_JOINT_NECK},
                                     {"spine", KKH_JOINT_SPINE},
                                     {"chest", KKH_JOINT_SPINE},
                                     {"root", KKH_JOINT_ROOT}};

static const char *const helper_words[] = {"twist",  "roll",  "ik",    "pole",   "target", "ctrl",  "control",
                                           "share",  "mch",   "tweak", "parent", "slot",   "prop",  "socket",
                                           "weapon", "dummy", "lid",   "brow",   "lash",   "helper"};
static const char *const tip_words[] = {"end", "leaf", "tip", "nub", "site"};
static const char *const side_words[] = {"left", "right", "l", "r", "lf", "rt"};

typedef struct name_reader {
    kkh_joint_hint hint;
    size_t best; /* the earliest spelling found */
    uint32_t words;
    uint32_t words_of_best;
    char pair[2 * MAX_WORD]; /* the word before and the current one, in small letters */
    size_t before;           /* the length of the first of those */
} name_reader;

static bool is_lower(char character)
{
    return character >= 'a' && character <= 'z';
}

static bool is_upper(char character)
{
    return character >= 'A' && character <= 'Z';
}

/* A run of capitals, or of small letters after at most one capital. Empty at the end. */
static kkh_span take_word(const char **text)
{
    const char *start = *text;
    while (*start && !is_lower(*start) && !is_upper(*start))
        start++;
    const char *end = *start ? start + 1 : start;
    if (is_upper(*start) && is_upper(*end)) {
        while (is_upper(*end) && !is_lower(end[1]))
            end++;
    } else {
        while (is_lower(*end))
            end++;
    }
    *text = end;
    return (kkh_span){start, (size_t)(end - start)};
}

static size_t find_word(const char *const *words, size_t count, const char *word)
{
    size_t at = 0;
    while (at < count && (words[at][0] != word[0] || strcmp(words[at], word) != 0))
        at++;
    return at;
}

static bool try_spelling(name_reader *reader, const char *text, size_t length, uint32_t words)
{
    for (size_t at = 0; at < KKH_COUNT_OF(spellings); at++) {
        const char *word = spellings[at].word;
        if (word[0] != text[0] || strncmp(word, text, length) != 0 || word[length] != '\0')
            continue;
        if (at < reader->best) {
            reader->best = at;
            reader->words_of_best = words;
        }
        return true;
    }
    return false;
}

/* A name in one case has no seam between the side and the bone: "leftupleg", "lfemur", "thighr". */
static void try_joined_side(name_reader *reader, const char *word, size_t length)
{
    for (size_t at = 0; at < KKH_COUNT_OF(side_words); at++) {
        const size_t side = strlen(side_words[at]);
        if (length > side && ((memcmp(word, side_words[at], side) == 0 &&
                               try_spelling(reader, word + side, length - side, 1)) ||
                              (memcmp(word + length - side, side_words[at], side) == 0 &&
                               try_spelling(reader, word, length - side, 1)))) {
            reader->hint.side = (uint8_t)(at % 2);
            return;
        }
    }
}

static void read_word(name_reader *reader, kkh_span written)
{
    const size_t length = written.length < MAX_WORD ? written.length : MAX_WORD - 1;
    char *word = reader->pair + reader->before;
    for (size_t at = 0; at < length; at++)
        word[at] = kkh_ascii_lower(written.start[at]);
    word[length] = '\0';

    const size_t side = find_word(side_words, KKH_COUNT_OF(side_words), word);
    if (side < KKH_COUNT_OF(side_words)) {
        reader->hint.side = (uint8_t)(side % 2);
    } else if (find_word(helper_words, KKH_COUNT_OF(helper_words), word) < KKH_COUNT_OF(helper_words)) {
        reader->hint.helper = true;
    } else if (find_word(tip_words, KKH_COUNT_OF(tip_words), word) < KKH_COUNT_OF(tip_words)) {
        reader->hint.tip = true;
    } else if (strcmp(word, "def") != 0) { /* Rigify's mark on the bones that deform the skin */
        reader->words++;
        if (reader->before > 0)
            (void)try_spelling(reader, reader->pair, reader->before + length, 2);
        if (!try_spelling(reader, word, length, 1) && reader->hint.side == KKH_SIDE_NONE)
            try_joined_side(reader, word, length);
        memmove(reader->pair, word, length);
        reader->before = length;
    }
}

/* MakeHuman numbers its fingers from the thumb, and then their joints: "finger2-1.L". */
static uint8_t numbered_finger(const char *name)
{
    const size_t digit = strlen("finger");
    if (strncmp(name, "finger", digit) != 0 || name[digit] < '1' || name[digit] > '5' ||
        name[digit + 1] != '-')
        return KKH_JOINT_UNKNOWN;
    return (uint8_t)(KKH_JOINT_THUMB + name[digit] - '1');
}

kkh_joint_hint kkh_read_joint_name(const char *name)
{
    name_reader reader = {.hint = {.side = KKH_SIDE_NONE}, .best = KKH_COUNT_OF(spellings)};
    if (!name)
        return reader.hint;
    for (const char *at = name; *at; at++)
        if (*at == ':' || *at == '|')
            name = at + 1;
    reader.hint.kind = numbered_finger(name);
    for (kkh_span word = take_word(&name); word.length > 0; word = take_word(&name))
        read_word(&reader, word);
    if (reader.best < KKH_COUNT_OF(spellings))
        reader.hint.kind = spellings[reader.best].kind;
    reader.hint.spelling = (uint8_t)reader.best;
    const uint32_t others = reader.words - reader.words_of_best;
    reader.hint.other_words = (uint8_t)(others < UINT8_MAX ? others : UINT8_MAX);
    return reader.hint;
}
