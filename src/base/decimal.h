/* Decimals in and out of text. The C library's routines follow the host's locale, so we have our own. */
#ifndef KKH_BASE_DECIMAL_H
#define KKH_BASE_DECIMAL_H

#include <stddef.h>

/* Reads a number such as -.5, +2 or 1e-3 from the start of `text`, and returns how many bytes it took.
 * Returns 0 if there is none, or if it is beyond a double's range. */
size_t kkh_read_decimal(const char *text, size_t length, double *value);

typedef struct kkh_decimal_text {
    char text[24];
} kkh_decimal_text;

/* The fewest digits that read back as `value`, valid in JSON if it is finite. Use: kkh_decimal(x).text */
kkh_decimal_text kkh_decimal(float value);

#endif
