#include "base/decimal.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    EXACT_POWERS = 22, /* 1e22 is the last power of ten that a double holds exactly */
    FLOAT_DIGITS = 9,
    LARGEST_EXPONENT = 9999
};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static double times_power_of_ten(double value, int exponent)
{
    static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    for (; exponent > EXACT_POWERS; exponent -= EXACT_POWERS)
        value *= powers[EXACT_POWERS];
    for (; exponent < -EXACT_POWERS; exponent += EXACT_POWERS)
        value /= powers[EXACT_POWERS];
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

static size_t read_exponent(const char *text, size_t length, int64_t *exponent)
{
    if (length < 2 || (text[0] != 'e' && text[0] != 'E'))
        return 0;
    const size_t first = text[1] == '-' || text[1] == '+' ? 2 : 1;
    size_t at = first;
    int64_t magnitude = 0;
    for (; at < length && is_digit(text[at]); at++)
        if (magnitude < INT32_MAX)
            magnitude = magnitude * 10 + (text[at] - '0');
    *exponent += text[1] == '-' ? -magnitude : magnitude;
    return at > first ? at : 0;
}

size_t kkh_read_decimal(const char *text, size_t length, double *value)
{
    size_t at = length > 0 && (text[0] == '-' || text[0] == '+') ? 1 : 0;
    uint64_t digits = 0;
    int64_t exponent = 0;
    bool any_digit = false;
    bool in_fraction = false;
    for (; at < length && (is_digit(text[at]) || (text[at] == '.' && !in_fraction)); at++) {
        if (text[at] == '.') {
            in_fraction = true;
            continue;
        }
        any_digit = true;
        const bool kept = digits < UINT64_MAX / 10 - 1;
        if (kept)
            digits = digits * 10 + (uint64_t)(text[at] - '0');
        exponent += (kept ? 0 : 1) - (in_fraction ? 1 : 0);
    }
    if (!any_digit)
        return 0;
    at += read_exponent(text + at, length - at, &exponent);
    if (exponent > LARGEST_EXPONENT || exponent < -LARGEST_EXPONENT)
        exponent = exponent > 0 ? LARGEST_EXPONENT : -LARGEST_EXPONENT;
    const double magnitude = times_power_of_ten((double)digits, (int)exponent);
    if (magnitude > DBL_MAX)
        return 0;
    *value = text[0] == '-' ? -magnitude : magnitude;
    return at;
}

/* The shortest digits x 10^exponent that round to `magnitude`, which is positive and finite. */
static uint32_t shortest_digits(float magnitude, int *exponent)
{
    *exponent = FLT_MAX_10_EXP;
    while (times_power_of_ten((double)magnitude, -*exponent) < 1.0)
        --*exponent;
    for (int count = 1;; count++, --*exponent) {
        uint32_t digits = (uint32_t)(times_power_of_ten((double)magnitude, -*exponent) + 0.5);
        if (count == FLOAT_DIGITS || (float)times_power_of_ten(digits, *exponent) == magnitude) {
            for (; digits % 10 == 0; digits /= 10)
                ++*exponent;
            return digits;
        }
    }
}

kkh_decimal_text kkh_decimal(float value)
{
    kkh_decimal_text out = {{0}};
    char *at = out.text;
    if (signbit(value) && !isnan(value))
        *at++ = '-';
    const size_t room = sizeof out.text - 1;
    if (value == 0.0f || !isfinite(value)) {
        (void)snprintf(at, room, "%s", value == 0.0f ? "0" : isnan(value) ? "nan" : "inf");
        return out;
    }
    int exponent;
    const uint32_t number = shortest_digits(fabsf(value), &exponent);
    char digits[FLOAT_DIGITS + 2];
    const int count = snprintf(digits, sizeof digits, "%u", (unsigned)number);
    const int whole = count + exponent; /* digits before the point */
    if (whole > FLOAT_DIGITS || whole < -6) {
        (void)snprintf(at, room, "%se%d", digits, exponent);
        return out;
    }
    for (int place = whole > 0 ? 0 : whole - 1; place < count || place < whole; place++) {
        if (place == whole)
            *at++ = '.';
        *at++ = (char)(place >= 0 && place < count ? digits[place] : '0');
    }
    return out;
}
