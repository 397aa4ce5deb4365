#include "support/edited.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

test_text test_fixture(const char *path)
{
    test_text result;
    (void)snprintf(result.text, sizeof result.text, "tests/fixtures/%s", path);
    size_t size = 0;
    char *text = test_read_file(test_source_path(result.text).text, &size);
    assert_true(size < sizeof result.text);
    (void)snprintf(result.text, sizeof result.text, "%s", text);
    free(text);
    return result;
}

/* Returns where the new piece ends. */
static char *splice(test_text *text, char *place, const char *old, const char *fresh)
{
    const test_text before = *text;
    const size_t room = sizeof text->text - (size_t)(place - text->text);
    const int length = snprintf(place, room, "%s%s", fresh, before.text + (place - text->text) + strlen(old));
    assert_true((size_t)length < room);
    return place + strlen(fresh);
}

void test_edit(test_text *text, const char *old, const char *fresh)
{
    char *place = strstr(text->text, old);
    assert_contains(text->text, old);
    if (place)
        (void)splice(text, place, old, fresh);
}

void test_edit_all(test_text *text, const char *old, const char *fresh)
{
    assert_contains(text->text, old);
    for (char *place = strstr(text->text, old); place; place = strstr(place, old))
        place = splice(text, place, old, fresh);
}

static void log_note(void *user, kkh_note_kind kind, const char *subject, const char *message)
{
    (void)kind, (void)subject;
    test_text *log = user;
    const size_t length = strlen(log->text);
    (void)snprintf(log->text + length, sizeof log->text - length, "%s\n", message);
}

kkh_reporter test_log_notes(test_text *log)
{
    log->text[0] = '\0';
    return (kkh_reporter){log_note, log};
}
