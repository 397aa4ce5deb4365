/* CI runs the tests under a decimal-comma locale, which proves something only if they adopt it. */
#include "support/support.h"

#include <locale.h>
#include <stdio.h>

static void tests_adopt_the_locale_of_the_environment(void **state)
{
    (void)state;
    char adopted[256];
    (void)snprintf(adopted, sizeof adopted, "%s", setlocale(LC_NUMERIC, NULL));
    const char *wanted = setlocale(LC_ALL, "") ? setlocale(LC_NUMERIC, NULL) : "C";
    assert_string_equal(adopted, wanted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(tests_adopt_the_locale_of_the_environment)};
    return RUN_TESTS(tests);
}
