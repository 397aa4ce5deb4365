/* Splits text into words, numerals and pauses, and gives each sound its time. */
#include "speech/speech.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/text.h"
#include "speech/spelling.h"

#include <string.h>

enum {
    MOST_TEXT_BYTES = 1 << 15,
    LONGEST_WORD = 47,
    LONGEST_TAG = 64,
    MOST_DIGITS = 9 /* a longer numeral is read out digit by digit */
};

/* In seconds, which come to about 160 words a minute. */
static const float consonant_time = 0.068f;
static const float vowel_time = 0.1f;
static const float glide_time = 0.06f; /* of a vowel's second half */
static const float short_pause = 0.2f;
static const float long_pause = 0.42f;

static const float later_vowel_strength = 0.65f; /* most words stress their first */

/* The base letter of each character from U+00C0 to U+017F. */
static const char latin_letters[] = "aaaaaaeceeeeiiiidnooooo ouuuuytsaaaaaaeceeeeiiiidnooooo ouuuuyty"
                                    "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiiiiijjkkklllllll"
                                    "lllnnnnnnnnnooooooeerrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

/* Those of Romanian and Vietnamese names. */
static const struct {
    uint16_t first, last;
    char letter;
} letter_runs[] = {{0x1A0, 0x1A1, 'o'},   {0x1AF, 0x1B0, 'u'},   {0x218, 0x219, 's'},   {0x21A, 0x21B, 't'},
                   {0x1EA0, 0x1EB7, 'a'}, {0x1EB8, 0x1EC7, 'e'}, {0x1EC8, 0x1ECB, 'i'}, {0x1ECC, 0x1EE3, 'o'},
                   {0x1EE4, 0x1EF1, 'u'}, {0x1EF2, 0x1EF9, 'y'}};

static void add_sound(kkh_speech *speech, kkh_viseme viseme, float strength, float seconds)
{
    const uint32_t count = speech->info.key_count;
    if (count > 0 && speech->keys[count - 1].viseme == viseme && viseme < KKH_VISEME_AA)
        return; /* a doubled letter, or several marks of punctuation */
    kkh_speech_append(speech, (kkh_viseme_key){speech->info.duration, viseme, strength});
    speech->info.duration += seconds;
}

static void say_word(kkh_speech *speech, const char *word)
{
    float strength = 1.0f;
    for (size_t at = 0; word[at];) {
        bool had_vowel = false;
        for (const char *sound = kkh_spelling_next(word, &at); *sound; sound++) {
            static const char letters[] = KKH_VISEME_LETTERS;
            const kkh_viseme viseme = (kkh_viseme)(strchr(letters, *sound) - letters);
            const bool is_vowel = viseme >= KKH_VISEME_AA;
            add_sound(speech, viseme, is_vowel ? strength : 1.0f,
                      !is_vowel   ? consonant_time
                      : had_vowel ? glide_time
                                  : vowel_time);
            had_vowel |= is_vowel;
        }
        strength = had_vowel ? later_vowel_strength : strength;
    }
}

static void say_below_thousand(kkh_speech *speech, uint32_t number)
{
    static const char *const ones[] = {"",        "one",     "two",       "three",    "four",
                                       "fighv",   "six",     "seven",     "eight",    "nine",
                                       "ten",     "eleven",  "twelve",    "thirteen", "fourteen",
                                       "fifteen", "sixteen", "seventeen", "eighteen", "nighnteen"};
    static const char *const tens[] = {"twenty", "thirty",  "forty",  "fifty",
                                       "sixty",  "seventy", "eighty", "nighnty"};
    if (number >= 100) {
        say_word(speech, ones[number / 100]);
        say_word(speech, "hundred");
        number %= 100;
    }
    if (number >= 20)
        say_word(speech, tens[number / 10 - 2]);
    say_word(speech, ones[number >= 20 ? number % 10 : number]);
}

static void say_number(kkh_speech *speech, uint32_t number)
{
    static const char *const scales[] = {"million", "thousand", ""};
    if (number == 0)
        say_word(speech, "zero");
    for (uint32_t scale = 0, unit = 1000000; scale < KKH_COUNT_OF(scales); scale++, unit /= 1000) {
        if (number / unit % 1000 == 0)
            continue;
        say_below_thousand(speech, number / unit % 1000);
        say_word(speech, scales[scale]);
    }
}

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

/* Returns what follows a numeral such as 7, 1,500 or 3.25. */
static const char *say_numeral(kkh_speech *speech, const char *text)
{
    const char *end = text + count_digits(text);
    size_t digits = (size_t)(end - text);
    for (; *end == ',' && count_digits(end + 1) == 3; end += 4)
        digits += 3;
    uint32_t number = 0;
    for (const char *at = text; at < end; at++) {
        if (*at != ',' && digits > MOST_DIGITS)
            say_number(speech, (uint32_t)(*at - '0'));
        else if (*at != ',')
            number = 10 * number + (uint32_t)(*at - '0');
    }
    if (digits <= MOST_DIGITS)
        say_number(speech, number);
    if (*end != '.' || count_digits(end + 1) == 0)
        return end;
    say_word(speech, "point");
    for (end++; *end >= '0' && *end <= '9'; end++)
        say_number(speech, (uint32_t)(*end - '0'));
    return end;
}

/* What stands for a character in ASCII, with 0 for one that is passed over and '?' for a long pause; or -1.
 */
static int fold_character(uint32_t code)
{
    if (code == '\'' || code == 0x2018 || code == 0x2019 || code == 0xAD || code == 0xB4 ||
        (code >= 0x2B0 && code < 0x370))
        return 0; /* apostrophes, soft hyphens and accents that stand alone */
    if (code < 0x80)
        return kkh_ascii_lower((char)code);
    if (code >= 0xC0 && code < 0x180)
        return latin_letters[code - 0xC0];
    for (size_t at = 0; at < KKH_COUNT_OF(letter_runs); at++)
        if (code >= letter_runs[at].first && code <= letter_runs[at].last)
            return letter_runs[at].letter;
    if (code == 0x2013 || code == 0x2014 || code == 0x2026)
        return code == 0x2026 ? '?' : ',';
    const bool is_symbol = code < 0xC0 || (code >= 0x2000 && code < 0x2C00) || code == 0x3000 ||
                           (code >= 0xFE00 && code <= 0xFEFF) || (code >= 0x1F000 && code < 0x20000);
    return is_symbol ? ' ' : -1;
}

/* The length of the markup or the stage direction that the text starts with, such as </i> or [sighs]; or 0.
 */
static size_t tag_length(const char *text)
{
    if (text[0] != '<' && text[0] != '[')
        return 0;
    const char first = kkh_ascii_lower(text[1]);
    const bool opens = first == '/' || (first >= 'a' && first <= 'z');
    for (size_t at = 2; opens && at < LONGEST_TAG && text[at]; at++)
        if (text[at] == (text[0] == '<' ? '>' : ']'))
            return at + 1;
    return 0;
}

static kkh_status take_character(const char **text, const char *end, int *folded, kkh_error *error)
{
    const uint8_t *bytes = (const uint8_t *)*text;
    const size_t tag = tag_length(*text);
    if (tag > 0) {
        *text += tag;
        *folded = ' ';
        return KKH_OK;
    }
    const bool is_space = bytes[0] >= '\t' && bytes[0] <= '\r';
    const size_t length = is_space ? 1 : kkh_printable_character(*text, (size_t)(end - *text));
    if (length == 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the text is not printable UTF-8");
    uint32_t code = length == 1 ? bytes[0] : bytes[0] & (0x7FU >> length);
    for (size_t at = 1; at < length; at++)
        code = code << 6 | (bytes[at] & 0x3FU);
    *folded = fold_character(code);
    if (*folded < 0)
        return kkh_fail(
            error, KKH_ERROR_UNSUPPORTED,
            "only English is read from text, and \"%.*s\" is not one of its letters; use the audio",
            (int)length, *text);
    *text += length;
    return KKH_OK;
}

static kkh_status say_text(kkh_speech *speech, const char *text, const char *end, kkh_error *error)
{
    char word[LONGEST_WORD + 1];
    size_t length = 0;
    for (bool more = true; more;) {
        int next = ' ';
        more = text < end;
        if (more)
            KKH_TRY(take_character(&text, end, &next, error));
        const bool is_letter = next >= 'a' && next <= 'z';
        if (is_letter)
            word[length++] = (char)next;
        if (next == 0 || (is_letter && length < LONGEST_WORD))
            continue;
        word[length] = '\0';
        length = 0;
        say_word(speech, word);
        if (next >= '0' && next <= '9')
            text = say_numeral(speech, text - 1);
        else if (next == '&' || next == '%')
            say_word(speech, next == '&' ? "and" : "percent");
        else if (speech->info.key_count > 0 && strchr(".!?,;:", next))
            add_sound(speech, KKH_VISEME_SIL, 1.0f, strchr(".!?", next) ? long_pause : short_pause);
    }
    return KKH_OK;
}

static kkh_status fill_speech(kkh_speech *speech, const char *text, float duration, kkh_error *error)
{
    if (!text || !(duration >= 0.0f))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a speech needs its text, and a duration of 0 or more");
    const size_t length = strlen(text);
    if (length > MOST_TEXT_BYTES || duration > KKH_LONGEST_SPEECH)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE,
                        "a speech has at most %d bytes of text, and lasts at most an hour", MOST_TEXT_BYTES);
    KKH_TRY(say_text(speech, text, text + length, error));
    kkh_speech_info *info = &speech->info;
    if (info->key_count > 0 && speech->keys[info->key_count - 1].viseme == KKH_VISEME_SIL)
        info->duration = speech->keys[--info->key_count].start;
    const float wanted = duration > 0.0f ? duration : kkh_min(info->duration, KKH_LONGEST_SPEECH);
    for (uint32_t at = 0; at < info->key_count; at++)
        speech->keys[at].start = speech->keys[at].start / info->duration * wanted;
    info->duration = wanted;
    return KKH_OK;
}

kkh_speech *kkh_speech_from_text(const char *text, float duration, const kkh_allocator *allocator,
                                 kkh_error *error)
{
    kkh_speech *speech = kkh_speech_begin(allocator, error);
    return speech ? kkh_speech_end(speech, fill_speech(speech, text, duration, error), error) : NULL;
}
