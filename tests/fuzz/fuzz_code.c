#include "fuzz/any_look.h"

static kkh_status read_payload(kkh_look *look, const uint8_t *data, size_t size)
{
    return kkh_look_from_bytes(look, data, size, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_look(size > 0 && data[0] < ' ' ? read_payload : read_save, data, size);
    return 0;
}
