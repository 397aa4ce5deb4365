#include "base/assert.h"

/* A release neither prints nor aborts, so it does not even link to the calls that would. */
#ifdef KKH_ASSERTS
#include <stdio.h>
#include <stdlib.h>

void kkh_assert_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: libkkhuman's invariant does not hold: %s\n", file, line, condition);
    abort();
}
#endif
