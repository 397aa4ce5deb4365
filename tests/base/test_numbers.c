/* Our decimals, maths and hash against the C library's and published values. */
#include "support/support.h"

#include "base/decimal.h"
#include "base/random.h"
#include "base/sha256.h"
#include "base/text.h"

#include <float.h>
#include <string.h>

static void every_float_survives_its_text(void **state)
{
    (void)state;
    kkh_random random = {1};
    for (int trial = 0; trial < 200000; trial++) {
        const uint32_t bits = (uint32_t)kkh_random_bits(&random);
        float value;
        float read = 0.0f;
        memcpy(&value, &bits, sizeof value);
        value = trial == 0   ? FLT_MAX
                : trial == 1 ? FLT_TRUE_MIN
                : trial % 2  ? value
                             : kkh_random_between(&random, -1.0f, 1.0f);
        const kkh_decimal_text decimal = kkh_decimal(value);
        assert_int_equal(kkh_span_to_float(kkh_span_of(decimal.text), &read), isfinite(value) != 0);
        assert_true(read == value || !isfinite(value));
    }
}

static void decimals_are_short_and_strict(void **state)
{
    static const struct {
        float value;
        const char *text;
    } written[] = {
        {0.7f, "0.7"},     {-0.008f, "-0.008"},        {100.0f, "100"}, {12.5f, "12.5"}, {0.0f, "0"},
        {1e-20f, "1e-20"}, {1.0f / 3.0f, "0.33333334"}};
    static const char *const refused[] = {"",    "-",     ".",    "1,5",  "1.2.3", "nan",
                                          "inf", "1e999", "1e39", "0x10", "1e",    "1 "};
    (void)state;
    for (size_t at = 0; at < KKH_COUNT_OF(written); at++) {
        const kkh_decimal_text decimal = kkh_decimal(written[at].value);
        assert_string_equal(decimal.text, written[at].text);
    }
    float read = 0.0f;
    for (size_t at = 0; at < KKH_COUNT_OF(refused); at++)
        assert_false(kkh_span_to_float(kkh_span_of(refused[at]), &read));
    assert_true(kkh_span_to_float(kkh_span_of("-.008"), &read) && read == -0.008f);
    assert_true(kkh_span_to_float(kkh_span_of("+2.E+1"), &read) && read == 20.0f);
    assert_true(kkh_span_to_float(kkh_span_of("0.100000000000000000000000001"), &read) && read == 0.1f);
}

static void assert_close(float ours, double theirs)
{
    assert_true(fabs((double)ours - theirs) <= 1.2e-7 * fabs(theirs) + 2e-9);
}

static void our_series_agree_with_libm(void **state)
{
    (void)state;
    kkh_random random = {2};
    for (int trial = 0; trial < 20000; trial++) {
        const float x = kkh_random_between(&random, -40.0f, 40.0f);
        const float y = kkh_random_between(&random, -1.0f, 1.0f);
        assert_close(kkh_sin(x), sin((double)x));
        assert_close(kkh_cos(x), cos((double)x));
        assert_close(kkh_atan2(y * 40.0f, x), atan2((double)(y * 40.0f), (double)x));
        assert_close(kkh_acos(y), acos((double)y));
        assert_close(kkh_exp(x), exp((double)x));
        assert_close(kkh_pow(fabsf(x), y), pow(fabs((double)x), (double)y));
    }
}

static void sha256_gives_the_standards_examples(void **state)
{
    static const char *const cases[][2] = {
        {"abc", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
        {"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
         "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"}};
    (void)state;
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++) {
        kkh_sha256 hash = kkh_sha256_begin();
        kkh_sha256_add(&hash, cases[at][0], strlen(cases[at][0]));
        const kkh_digest digest = kkh_sha256_end(&hash);
        assert_string_equal(digest.hex, cases[at][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_float_survives_its_text), cmocka_unit_test(decimals_are_short_and_strict),
        cmocka_unit_test(our_series_agree_with_libm), cmocka_unit_test(sha256_gives_the_standards_examples)};
    return RUN_TESTS(tests);
}
