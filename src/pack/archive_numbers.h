/* How an archive spells a number. */
#ifndef KKH_PACK_ARCHIVE_NUMBERS_H
#define KKH_PACK_ARCHIVE_NUMBERS_H

#include "pack/archive.h"

/* Seven bits to a byte, the lowest first. */
static inline void kkh_write_number(kkh_writer *out, uint32_t number)
{
    uint8_t bytes[5];
    size_t count = 0;
    for (; number >= 0x80; number >>= 7)
        bytes[count++] = (uint8_t)(number | 0x80);
    bytes[count++] = (uint8_t)number;
    kkh_write_bytes(out, bytes, count);
}

static inline uint32_t kkh_read_number(kkh_reader *in)
{
    if (in->at < in->bytes.size && in->bytes.data[in->at] < 0x80)
        return in->bytes.data[in->at++];
    uint32_t number = 0;
    for (unsigned shift = 0; shift < 32 && in->at < in->bytes.size; shift += 7) {
        const uint32_t byte = in->bytes.data[in->at++];
        number |= (byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    in->overrun = true;
    return 0;
}

/* Small differences of either sign become small numbers. */
static inline uint32_t kkh_zigzag(uint32_t difference)
{
    return difference << 1 ^ (0u - (difference >> 31));
}

static inline uint32_t kkh_unzigzag(uint32_t code)
{
    return code >> 1 ^ (0u - (code & 1));
}

static inline uint32_t kkh_bits_in(uint32_t number)
{
    uint32_t bits = 0;
    for (; number != 0; number >>= 1)
        bits++;
    return bits;
}

#endif
