/* read_row writes the 16 values of one axis, and returns the last of them. It needs a shuffle of bytes, which
 * wide.h lacks because SSE2 does, so it is written for AVX2 and for plain 64-bit words. */
#include "pack/layers_unpack.h"

#include "base/wide.h"

#include <string.h>

enum {
    OVERREAD = 16 /* bytes after a row */
};

#ifdef KKH_WIDE_AVX2

typedef __m256i carry; /* in every lane */

/* Eight codes fill whole bytes, so both halves are unpacked alike. Products stand in for shifts by lane. */
static inline __m256i sixteen_codes(const uint8_t *row, unsigned width)
{
    const __m256i bytes =
        _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)row)),
                                _mm_loadu_si128((const __m128i *)(row + width)), 1);
    const __m256i bits = _mm256_mullo_epi16(
        _mm256_set1_epi16((short)width), _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7));
    const __m256i first = _mm256_mullo_epi16(_mm256_srli_epi16(bits, 3), _mm256_set1_epi16(0x0101));
    /* A code's first byte, in the top of its lane, and the next two. */
    const __m256i low = _mm256_shuffle_epi8(bytes, _mm256_or_si256(first, _mm256_set1_epi16(0x0080)));
    const __m256i high = _mm256_shuffle_epi8(bytes, _mm256_add_epi16(first, _mm256_set1_epi16(0x0201)));
    const __m256i half = _mm256_shuffle_epi8(_mm256_set1_epi64x(0x0102040810204080),
                                             _mm256_or_si256(bits, _mm256_set1_epi16(INT16_MIN)));
    const __m256i factor = _mm256_add_epi16(half, half); /* 2^8, over 2 to the code's first bit in its byte */
    return _mm256_and_si256(
        _mm256_or_si256(_mm256_mulhi_epu16(low, factor), _mm256_mullo_epi16(high, factor)),
        _mm256_set1_epi16((short)((1u << width) - 1)));
}

static inline __m256i last_of_each_half(__m256i values)
{
    return _mm256_shuffle_epi8(values, _mm256_set1_epi16(0x0F0E));
}

static inline carry read_row(const uint8_t *row, unsigned width, bool stepped, carry last, int16_t *rests)
{
    const __m256i codes = sixteen_codes(row, width);
    const __m256i plain =
        _mm256_xor_si256(_mm256_srli_epi16(codes, 1), _mm256_srai_epi16(_mm256_slli_epi16(codes, 15), 15));
    __m256i sums = _mm256_add_epi16(plain, _mm256_slli_si256(plain, 2));
    sums = _mm256_add_epi16(sums, _mm256_slli_si256(sums, 4));
    sums = _mm256_add_epi16(sums, _mm256_slli_si256(sums, 8));
    const __m256i halves = last_of_each_half(sums);
    sums = _mm256_add_epi16(_mm256_add_epi16(sums, _mm256_permute2x128_si256(halves, halves, 0x08)), last);
    const __m256i values = _mm256_blendv_epi8(plain, sums, _mm256_set1_epi16((short)-stepped));
    _mm256_storeu_si256((__m256i *)rests, values);
    return _mm256_permute4x64_epi64(last_of_each_half(values), 0xFF);
}

#else

typedef uint16_t carry;

#define EACH_LANE 0x0001000100010001u /* of four 16-bit lanes in a word */

/* Spreads four packed codes over the lanes of a word. */
static inline uint64_t four_codes(const uint8_t *row, size_t first, unsigned width)
{
    uint64_t word;
    memcpy(&word, row + first * width / 8, sizeof word);
    word >>= first * width % 8;
    const uint64_t pair = ((uint64_t)1 << 2 * width) - 1;
    const uint64_t single = (((uint64_t)1 << width) - 1) * 0x100000001u;
    word = (word & pair) | (word >> 2 * width & pair) << 32;
    return (word & single) | (word >> width & single) << 16;
}

/* Adds lane to lane, with no carry between them. */
static inline uint64_t add_lanes(uint64_t a, uint64_t b)
{
    const uint64_t tops = 0x8000 * EACH_LANE;
    return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops);
}

static inline carry read_row(const uint8_t *row, unsigned width, bool stepped, carry last, int16_t *rests)
{
    enum {
        WIDEST_SUMMED_AT_ONCE = 13
    }; /* four such values, each raised by 2^12, stay within a lane */
    for (size_t first = 0; first < KKH_BLOCK; first += 4) {
        const uint64_t codes = four_codes(row, first, width);
        const uint64_t halves = codes >> 1 & 0x7FFF * EACH_LANE, signs = codes & EACH_LANE;
        uint64_t values = halves ^ ((signs << 16) - signs);
        if (stepped && width <= WIDEST_SUMMED_AT_ONCE) {
            const uint64_t raised = (values & 0x1FFF * EACH_LANE) ^ 0x1000 * EACH_LANE;
            const uint64_t sums = raised * EACH_LANE + 0x0000100020003000u; /* all are now 2^14 too high */
            values = add_lanes(sums, (uint16_t)(last - 0x4000) * EACH_LANE);
        } else if (stepped) {
            values = add_lanes(values, values << 16);
            values = add_lanes(add_lanes(values, values << 32), last * EACH_LANE);
        }
        last = (uint16_t)(values >> 48);
        memcpy(rests + first, &values, sizeof values);
    }
    return last;
}

#endif

static bool unpack(kkh_reader *reader, size_t block_count, int16_t *values)
{
    const uint8_t *next = reader->bytes.data + reader->at, *end = reader->bytes.data + reader->bytes.size;
    carry last[3];
    memset(last, 0, sizeof last);
    for (size_t block = 0; block < block_count; block++) {
        uint16_t header;
        if ((size_t)(end - next) < sizeof header)
            return false;
        memcpy(&header, next, sizeof header);
        const uint8_t *row = next + sizeof header;
        const size_t size = 2 * (size_t)kkh_block_width(header), left = (size_t)(end - row);
        if (size > left || kkh_row_width(header, 0) > 16 || kkh_row_width(header, 1) > 16 ||
            kkh_row_width(header, 2) > 16)
            return false;
        next = row + size;
        uint8_t padded[2 * KKH_BLOCK_VALUES + OVERREAD];
        if (left - size < OVERREAD)
            row = memcpy(memset(padded, 0, sizeof padded), row, size);
        for (size_t axis = 0; axis < 3; axis++, values += KKH_BLOCK) {
            const unsigned width = kkh_row_width(header, axis);
            last[axis] = read_row(row, width, header & KKH_STEPPED, last[axis], values);
            row += 2 * (size_t)width;
        }
    }
    reader->at = (size_t)(next - reader->bytes.data);
    return true;
}

const kkh_unpack_kernels KKH_WIDE_NAME(kkh_unpack) = {unpack};
