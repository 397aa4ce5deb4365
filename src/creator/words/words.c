#include "creator/words/words.h"

#include "base/json.h"
#include "look/look.h"

#include <stdlib.h>
#include <string.h>

static int compare_phrases(const void *left, const void *right)
{
    const kkh_phrase *a = left, *b = right;
    const int order = strcmp(a->context, b->context);
    return order != 0 ? order : strcmp(a->key, b->key);
}

static kkh_status check_phrase(const cJSON *entry, kkh_error *error)
{
    const kkh_span key = kkh_span_of(entry->string);
    if (!cJSON_IsString(entry))
        return kkh_fail(error, KKH_ERROR_FORMAT, "the words for \"%.*s\" are not text", KKH_SPAN_ARGS(key));
    const kkh_span text = kkh_span_trim(kkh_span_of(entry->valuestring));
    if (text.length > KKH_WORDS_MAX_TEXT)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the words for \"%.*s\" are over %d bytes",
                        KKH_SPAN_ARGS(key), KKH_WORDS_MAX_TEXT);
    if (kkh_look_printable_length(text, text.length) != text.length)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the words for \"%.*s\" are not one line of UTF-8",
                        KKH_SPAN_ARGS(key));
    if (text.length > 0 && strstr(entry->string, "{}") && !strstr(entry->valuestring, "{}"))
        return kkh_fail(error, KKH_ERROR_FORMAT, "the words for \"%.*s\" lack its {}", KKH_SPAN_ARGS(key));
    return KKH_OK;
}

static const char *trimmed_copy(kkh_arena *arena, const char *text)
{
    const kkh_span span = kkh_span_trim(kkh_span_of(text));
    return kkh_arena_text(arena, span.start, span.length);
}

/* An empty text is one that is not translated yet. */
static kkh_status read_table(kkh_arena *arena, const cJSON *table, const char *context, kkh_phrase **phrases,
                             size_t *count, kkh_error *error)
{
    const cJSON *entry = NULL;
    if (table && !cJSON_IsObject(table))
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"%.80s\" is not an object", table->string);
    cJSON_ArrayForEach (entry, table) {
        KKH_TRY(check_phrase(entry, error));
        const kkh_phrase phrase = {context, trimmed_copy(arena, entry->string),
                                   trimmed_copy(arena, entry->valuestring)};
        kkh_phrase *grown = kkh_arena_grow(arena, *phrases, *count + 1, sizeof *grown);
        if (arena->failed)
            return kkh_fail_memory(error);
        *phrases = grown;
        if (phrase.key[0] && phrase.text[0])
            grown[(*count)++] = phrase;
    }
    return KKH_OK;
}

static kkh_status sort_phrases(kkh_words *words, kkh_error *error)
{
    if (words->phrase_count > 0)
        qsort(words->phrases, words->phrase_count, sizeof *words->phrases, compare_phrases);
    for (size_t at = 1; at < words->phrase_count; at++) {
        const kkh_phrase *phrase = &words->phrases[at];
        if (compare_phrases(phrase - 1, phrase) == 0 && strcmp(phrase[-1].text, phrase->text) != 0)
            return kkh_fail(error, KKH_ERROR_FORMAT, "\"%.80s\" has two translations", phrase->key);
    }
    return KKH_OK;
}

static kkh_status read_root(const cJSON *root, kkh_words *words, kkh_error *error)
{
    kkh_arena *arena = &words->arena;
    const cJSON *contexts = kkh_json_get(root, "contexts");
    const cJSON *entry = NULL;
    if (!kkh_span_equals_any_case(kkh_span_trim(kkh_span_of(kkh_json_get_string(root, "format", ""))),
                                  "kkh-words"))
        return kkh_fail(error, KKH_ERROR_FORMAT, "its \"format\" is not \"kkh-words\"");
    if (kkh_json_get_float(root, "version", 0.0f) != 1.0f)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "its \"version\" is not the number 1");
    if (!kkh_json_get(root, "words") || (contexts && !cJSON_IsObject(contexts)))
        return kkh_fail(error, KKH_ERROR_FORMAT,
                        "it has no \"words\", or its \"contexts\" are not an object");
    KKH_TRY(read_table(arena, kkh_json_get(root, "words"), "", &words->phrases, &words->phrase_count, error));
    cJSON_ArrayForEach (entry, contexts)
        KKH_TRY(read_table(arena, entry, trimmed_copy(arena, entry->string), &words->phrases,
                           &words->phrase_count, error));
    KKH_TRY(read_table(arena, kkh_json_get(root, "synonyms"), "", &words->synonyms, &words->synonym_count,
                       error));
    if (words->synonym_count > KKH_WORDS_MAX_SYNONYMS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "it has over %d synonyms", KKH_WORDS_MAX_SYNONYMS);
    return arena->failed ? kkh_fail_memory(error) : sort_phrases(words, error);
}

kkh_status kkh_words_read(kkh_bytes file, const kkh_allocator *allocator, kkh_words *words, kkh_error *error)
{
    if (file.size > KKH_WORDS_MAX_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a file of words is at most %d bytes",
                        KKH_WORDS_MAX_BYTES);
    cJSON *root = NULL;
    KKH_TRY(kkh_json_parse(file.data, file.size, KKH_WORDS_MAX_VALUES, allocator, &root, error));
    kkh_words read = {.arena = kkh_arena_make(allocator)};
    const kkh_status status = read_root(root, &read, error);
    cJSON_Delete(root);
    if (status == KKH_OK)
        *words = read;
    else
        kkh_arena_release(&read.arena);
    return status;
}

const char *kkh_words_find(const kkh_words *words, const char *context, const char *english)
{
    const kkh_phrase wanted = {context, english, NULL};
    const kkh_phrase *found = words->phrase_count > 0 ? bsearch(&wanted, words->phrases, words->phrase_count,
                                                                sizeof wanted, compare_phrases)
                                                      : NULL;
    return found ? found->text : NULL;
}

const char *kkh_words_get(const kkh_words *words, const char *context, const char *english)
{
    const char *text = kkh_words_find(words, context, english);
    if (!text)
        text = kkh_words_find(words, "", english);
    return text ? text : english;
}

void kkh_words_fill(char *line, size_t capacity, const char *pattern, const char *value)
{
    const char *gap = strstr(pattern, "{}");
    const kkh_span pieces[] = {{pattern, gap ? (size_t)(gap - pattern) : strlen(pattern)},
                               kkh_span_of(gap ? value : ""),
                               kkh_span_of(gap ? gap + 2 : "")};
    size_t length = 0;
    for (size_t at = 0; at < KKH_COUNT_OF(pieces); at++) {
        const size_t fitting = kkh_look_printable_length(pieces[at], capacity - 1 - length);
        memcpy(line + length, pieces[at].start, fitting);
        length += fitting;
    }
    line[length] = '\0';
}
