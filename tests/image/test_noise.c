#include "support/support.h"

#include "image/noise.h"

enum {
    SAMPLES = 20000
};

static float sample(int dimensions, kkh_vec3 at)
{
    return dimensions == 1   ? kkh_noise1(at.x, KKH_NOISE_MAX_PERIOD, 3)
           : dimensions == 2 ? kkh_noise2(at.x, at.y, KKH_NOISE_MAX_PERIOD, KKH_NOISE_MAX_PERIOD, 3)
                             : kkh_noise3(kkh_v3_sub(at, kkh_v3(500.0f, 500.0f, 500.0f)));
}

static void each_form_is_even_varied_and_smooth(void **state)
{
    (void)state;
    for (int dimensions = 1; dimensions <= 3; dimensions++) {
        kkh_random random = {7};
        float sum = 0.0f;
        float squares = 0.0f;
        for (int i = 0; i < SAMPLES; i++) {
            float at[3];
            for (size_t axis = 0; axis < 3; axis++)
                at[axis] = kkh_random_between(&random, 0.0f, 1000.0f);
            const float value = sample(dimensions, kkh_v3_at(at, 0));
            const float beside = sample(dimensions, kkh_v3(at[0] + 0.01f, at[1] + 0.01f, at[2] + 0.01f));
            assert_true(value >= 0.0f && value <= 1.0f);
            /* A smooth step's slope is at most 1.5 along each axis. */
            assert_true(fabsf(value - beside) < 0.0152f * (float)dimensions);
            sum += value;
            squares += (value - 0.5f) * (value - 0.5f);
        }
        assert_float_equal(sum / SAMPLES, 0.5f, 0.03f);
        assert_true(sqrtf(squares / SAMPLES) > 0.15f);
    }
}

static void it_repeats_after_its_period_and_differs_by_seed(void **state)
{
    (void)state;
    for (int step = 0; step < 7 * 16; step++) {
        const float x = (float)step / 16.0f;
        assert_true(kkh_noise1(x, 7, 1) == kkh_noise1(x + 7.0f, 7, 1));
        assert_true(kkh_noise2(x, 4.5f, 7, 5, 1) == kkh_noise2(x + 14.0f, 9.5f, 7, 5, 1));
        assert_true(kkh_noise2(x, 4.5f, 7, 5, 1) != kkh_noise2(x, 4.5f, 7, 5, 2));
    }
    assert_float_equal(kkh_noise2(6.999f, 4.999f, 7, 5, 1), kkh_white_noise(0, 0, 1), 1e-4f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_form_is_even_varied_and_smooth),
                                       cmocka_unit_test(it_repeats_after_its_period_and_differs_by_seed)};
    return RUN_TESTS(tests);
}
