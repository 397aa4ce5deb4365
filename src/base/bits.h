/* Sets of small integers, as arrays of 64-bit words. */
#ifndef KKH_BASE_BITS_H
#define KKH_BASE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

enum {
    KKH_BLOCK = 16 /* vertices to a block: the unit of SIMD work, and of tracking what moved */
};

static inline uint32_t kkh_blocks_for(uint32_t count)
{
    return (count + KKH_BLOCK - 1) / KKH_BLOCK;
}

static inline size_t kkh_words_for(size_t bit_count)
{
    return (bit_count + 63) / 64;
}

static inline void kkh_bit_set(uint64_t *bits, size_t index)
{
    bits[index / 64] |= (uint64_t)1 << index % 64;
}

static inline bool kkh_bit_test(const uint64_t *bits, size_t index)
{
    return (bits[index / 64] >> index % 64 & 1) != 0;
}

/* Sets the first `count` bits, and clears the rest of their last word. */
static inline void kkh_bits_fill(uint64_t *bits, size_t count)
{
    for (size_t word = 0; word < count / 64; word++)
        bits[word] = UINT64_MAX;
    if (count % 64 != 0)
        bits[count / 64] = ((uint64_t)1 << count % 64) - 1;
}

static inline void kkh_bits_set_run(uint64_t *bits, size_t first, size_t end)
{
    for (; first < end; first = (first | 63) + 1)
        bits[first / 64] |= (end - first < 64 ? ((uint64_t)1 << (end - first)) - 1 : UINT64_MAX)
                            << first % 64;
}

static inline bool kkh_bits_intersect(const uint64_t *a, const uint64_t *b, size_t word_count)
{
    uint64_t common = 0;
    for (size_t word = 0; word < word_count; word++)
        common |= a[word] & b[word];
    return common != 0;
}

static inline uint32_t kkh_count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

/* The first set bit from `from` on, or `count`. Bits from `count` on must be clear. */
static inline uint32_t kkh_bit_next(const uint64_t *bits, uint32_t from, uint32_t count)
{
    for (; from < count; from = (from | 63) + 1) {
        const uint64_t rest = bits[from / 64] >> from % 64;
        if (rest == 0)
            continue;
#ifdef _MSC_VER
        unsigned long lowest;
        _BitScanForward64(&lowest, rest);
        return from + lowest;
#else
        return from + (uint32_t)__builtin_ctzll(rest);
#endif
    }
    return count;
}

/* The first clear bit from `from` on, or `count`. Bits from `count` on must be clear. */
static inline uint32_t kkh_bit_next_clear(const uint64_t *bits, uint32_t from, uint32_t count)
{
    for (; from < count; from = (from | 63) + 1) {
        const uint64_t rest = ~bits[from / 64] >> from % 64;
        if (rest != 0)
            return from + kkh_bit_next(&rest, 0, 64);
    }
    return count;
}

#define KKH_EACH_BIT(index, bits, count)                                                                     \
    for (uint32_t index = kkh_bit_next(bits, 0, count); (index) < (count);                                   \
         (index) = kkh_bit_next(bits, (index) + 1, count))

#endif
