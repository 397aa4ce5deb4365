#include "support/support.h"

#include "base/assert.h"
#include "base/json.h"

#include <signal.h>

static jmp_buf after_abort;

static void leave_abort(int signal_number)
{
    (void)signal_number;
    longjmp(after_abort, 1);
}

/* The assert is in the library's code and not in this file's, so this shows which copy the tests link. */
static void a_broken_invariant_aborts_a_test(void **state)
{
    (void)state;
    static kkh_writer out;
    kkh_json_writer json = {.out = &out};
    (void)signal(SIGABRT, leave_abort);
    if (setjmp(after_abort) == 0) {
        kkh_json_end_object(&json);
        fail_msg("closing an object that was never opened went unnoticed");
    }
    (void)signal(SIGABRT, SIG_DFL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_broken_invariant_aborts_a_test)};
    return RUN_TESTS(tests);
}
