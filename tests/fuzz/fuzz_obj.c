#include "loaded.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_as_mesh(data, size);
    return 0;
}
