/* The library reads only a JPEG's header, for its size. */
#include "budget/mips.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const kkh_image file = {.mime_type = "image/jpeg", .data = data, .size = size};
    const kkh_extent extent = kkh_image_extent(&file);
    if (extent.width > UINT16_MAX || extent.height > UINT16_MAX ||
        (extent.width == 0) != (extent.height == 0))
        abort();
    return 0;
}
