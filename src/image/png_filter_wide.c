/* Plain C, which the compiler widens for each instruction set. */
#include "base/wide.h"
#include "image/png_filter.h"

static inline uint8_t gap(uint8_t a, uint8_t b)
{
    return (uint8_t)((a > b ? a : b) - (a < b ? a : b));
}

/* Paeth's predictor in 8-bit arithmetic, which compilers vectorise. The corner can win only when it lies
 * between the other two. */
static inline uint8_t predict(uint8_t left, uint8_t above, uint8_t corner)
{
    const uint8_t from_left = gap(above, corner);
    const uint8_t from_above = gap(left, corner);
    const uint8_t same_side = (left >= corner) == (above >= corner) ? 255 : 0;
    const uint8_t from_corner = gap(from_left, from_above) | same_side;
    const uint8_t nearer = from_left <= from_above ? left : above;
    return (from_left < from_above ? from_left : from_above) <= from_corner ? nearer : corner;
}

static void subtract_predictions(const uint8_t *row, const uint8_t *above, size_t size, uint8_t *restrict out)
{
    for (size_t at = 0; at < 4; at++)
        out[at] = (uint8_t)(row[at] - above[at]);
    for (size_t at = 4; at < size; at++)
        out[at] = (uint8_t)(row[at] - predict(row[at - 4], above[at], above[at - 4]));
}

const kkh_png_filter_kernels KKH_WIDE_NAME(kkh_png_filter) = {subtract_predictions};
