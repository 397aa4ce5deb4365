#include "fuzz/any_look.h"

#include "look/code/kh2.h"

/* A mutated payload would stop at its checksum, so that is put right first. */
static kkh_status read_payload(kkh_look *look, const uint8_t *data, size_t size)
{
    uint8_t payload[KKH_LOOK_BYTES_SIZE];
    if (kkh_code_version(data[0]) != KKH_KH2_VERSION || size < 2 + KKH_KH2_CHECKSUM_BYTES ||
        size > sizeof payload)
        return kkh_look_from_bytes(look, data, size, NULL);
    memcpy(payload, data, size);
    const uint32_t checksum = kkh_kh2_checksum(payload, size - sizeof checksum);
    memcpy(payload + size - sizeof checksum, &checksum, sizeof checksum);
    return kkh_look_from_bytes(look, payload, size, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t byte_order_mark = 0xEF;
    const bool is_payload =
        size > 0 && (data[0] < ' ' || (data[0] >= KKH_KH2_PLAIN && data[0] != byte_order_mark));
    fuzz_look(is_payload ? read_payload : read_save, data, size);
    return 0;
}
