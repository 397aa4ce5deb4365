/* Fixtures with one thing changed, and the notes that loading them gives. */
#ifndef KKH_TESTS_EDITED_H
#define KKH_TESTS_EDITED_H

#include "support/support.h"

typedef struct test_text {
    char text[16384];
} test_text;

/* A text file under tests/fixtures. */
test_text test_fixture(const char *path);

/* Replaces the first `old`, which must be there, or every one. */
void test_edit(test_text *text, const char *old, const char *fresh);
void test_edit_all(test_text *text, const char *old, const char *fresh);

/* Empties `log`, and then adds each note's message to it as a line. */
kkh_reporter test_log_notes(test_text *log);

#endif
