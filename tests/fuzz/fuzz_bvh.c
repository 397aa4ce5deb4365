#include "loaded.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_as_clips(data, size);
    return 0;
}
