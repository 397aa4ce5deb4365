#include "support/support.h"

#include "image/colour.h"

#include <stdlib.h>

/* IEC 61966-2-1, with libm's power. */
static int exact_srgb_byte(double linear)
{
    return (int)lround(255.0 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055));
}

static void the_table_is_within_one_step_of_the_standard(void **state)
{
    (void)state;
    kkh_srgb_table table;
    kkh_srgb_table_fill(&table);
    for (int step = 0; step <= 20000; step++) {
        const float linear = (float)step / 20000.0f;
        uint8_t rgba[4];
        kkh_put_srgb(&table, rgba, kkh_v3(linear, -1.0f, 2.0f));
        assert_true(abs(rgba[0] - exact_srgb_byte((double)linear)) <= 1);
        assert_true(rgba[1] == 0 && rgba[2] == 255 && rgba[3] == 255);
    }
}

static void bytes_round_trip_and_clamp(void **state)
{
    (void)state;
    for (int byte = 0; byte < 256; byte++) {
        const float srgb[3] = {(float)byte / 255.0f, 0.0f, 1.0f};
        assert_int_equal(kkh_unit_byte(srgb[0]), byte);
        assert_int_equal(exact_srgb_byte((double)kkh_linear_colour(srgb).x), byte);
    }
    assert_true(kkh_unit_byte(-3.0f) == 0 && kkh_unit_byte(NAN) == 0 && kkh_unit_byte(INFINITY) == 255);
    assert_float_equal(kkh_luminance(KKH_WHITE), 1.0f, 1e-6f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_table_is_within_one_step_of_the_standard),
                                       cmocka_unit_test(bytes_round_trip_and_clamp)};
    return RUN_TESTS(tests);
}
