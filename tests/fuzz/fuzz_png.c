#include "image/png_read.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_image image;
    if (kkh_png_read(&arena, (kkh_bytes){data, size}, &image, NULL) == KKH_OK &&
        image.size != 4 * (size_t)image.width * image.height)
        abort();
    kkh_arena_release(&arena);
    return 0;
}
