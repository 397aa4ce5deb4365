#include "image/colour.h"

void kkh_srgb_table_fill(kkh_srgb_table *table)
{
    for (int step = 0; step <= KKH_SRGB_STEPS; step++) {
        const float root = ((float)step + 0.5f) / KKH_SRGB_STEPS;
        table->bytes[step] = kkh_unit_byte(kkh_linear_to_srgb(root * root));
    }
}
