#include "base/inflate.h"

#include <string.h>

enum {
    END_OF_BLOCK = 256,
    LITERAL_CODES = 288, /* with those of lengths, and two that no stream may use */
    DISTANCE_CODES = 32, /* likewise */
    LENGTH_CODES = 19,   /* which spell the other two codes */
    LONGEST_CODE = 15,
    LITERAL_BITS = 10, /* that index a table; longer codes are searched for */
    DISTANCE_BITS = 7,
    LOOKUPS_PER_REFILL = 5
};

/* A table's entry has the bits that it takes in its lowest byte, then one of these, and then its value. With
 * none of them, the code is longer than the table's index, or is not in use. */
enum {
    LITERAL = 1 << 8,
    BASE = 1 << 10, /* of a length or a distance */
    END = 1 << 11,
    EXTRA_BITS_AT = 12, /* four bits: how many follow the code, and are added to a base */
    VALUE_AT = 16
};

/* A symbol's entry, but for the bits that it takes. */
typedef uint32_t symbol_meaning(uint32_t symbol);

typedef struct prefix_code {
    uint32_t table[1 << LITERAL_BITS];
    uint32_t entries[LITERAL_CODES]; /* in the order of their codes */
    /* For each length: where its entries end, and its codes, with their first bit in bit 15. */
    uint32_t ends[LONGEST_CODE + 1];
    uint32_t limits[LONGEST_CODE + 1];
} prefix_code;

typedef struct bit_reader {
    kkh_bytes bytes;
    size_t at; /* past the end, zeros are read */
    uint64_t bits;
    uint32_t count;
} bit_reader;

/* Leaves at least 56 bits. */
static inline void refill(bit_reader *in)
{
    uint64_t word = 0;
    if (in->at + sizeof word <= in->bytes.size)
        memcpy(&word, in->bytes.data + in->at, sizeof word);
    else
        for (size_t at = in->bytes.size; at > in->at; at--)
            word = word << 8 | in->bytes.data[at - 1];
    in->bits |= word << in->count;
    in->at += (63 - in->count) / 8;
    in->count |= 56;
}

static inline uint32_t take(bit_reader *in, uint32_t count)
{
    const uint32_t taken = (uint32_t)in->bits & ((1u << count) - 1);
    in->bits >>= count;
    in->count -= count;
    return taken;
}

/* Of the first byte that no bit has been taken from. */
static size_t position_of(const bit_reader *in)
{
    return in->at - in->count / 8;
}

static inline uint32_t reverse_16_bits(uint32_t bits)
{
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F);
    return (bits & 0x00FF) << 8 | (bits >> 8 & 0x00FF);
}

static inline uint32_t base_entry(uint32_t base, uint32_t extra_bits)
{
    return BASE | extra_bits << EXTRA_BITS_AT | base << VALUE_AT;
}

static inline uint32_t literal_meaning(uint32_t symbol)
{
    if (symbol <= END_OF_BLOCK)
        return symbol < END_OF_BLOCK ? LITERAL | symbol << VALUE_AT : END;
    const uint32_t step = symbol - END_OF_BLOCK - 1;
    if (step >= 28)
        return step == 28 ? base_entry(258, 0) : 0;
    return step < 4 ? base_entry(3 + step, 0)
                    : base_entry(3 + ((4 + step % 4) << (step / 4 - 1)), step / 4 - 1);
}

static inline uint32_t distance_meaning(uint32_t symbol)
{
    if (symbol >= 30)
        return 0;
    return symbol < 2 ? base_entry(1 + symbol, 0)
                      : base_entry(1 + ((2 + symbol % 2) << (symbol / 2 - 1)), symbol / 2 - 1);
}

/* False if there are more codes than their lengths have room for. */
static inline bool build_code(const uint8_t *lengths, uint32_t count, symbol_meaning *meaning,
                              uint32_t table_bits, prefix_code *code)
{
    uint32_t counts[LONGEST_CODE + 1] = {0};
    uint16_t used[LITERAL_CODES];
    uint32_t used_count = 0;
    for (uint32_t symbol = 0; symbol < count; symbol++) {
        used[used_count] = (uint16_t)symbol;
        used_count += lengths[symbol] > 0;
    }
    for (uint32_t at = 0; at < used_count; at++)
        counts[lengths[used[at]]]++;
    code->ends[0] = code->limits[0] = 0;
    for (uint32_t length = 1; length <= LONGEST_CODE; length++) {
        code->ends[length] = code->ends[length - 1] + counts[length - 1]; /* its start, until it is filled */
        code->limits[length] = code->limits[length - 1] + (counts[length] << (16 - length));
    }
    if (code->limits[LONGEST_CODE] > 1 << 16)
        return false;
    for (uint32_t at = 0; at < used_count; at++)
        code->entries[code->ends[lengths[used[at]]]++] = meaning(used[at]) | lengths[used[at]];
    code->table[0] = 0;
    for (uint32_t length = 1, next = 0; length <= table_bits; length++) {
        memcpy(code->table + (1u << length) / 2, code->table, (sizeof *code->table << length) / 2);
        for (uint32_t at = code->ends[length - 1]; at < code->ends[length]; at++, next += 1u << (16 - length))
            code->table[reverse_16_bits(next)] = code->entries[at];
    }
    return true;
}

static uint32_t find_long_code(const prefix_code *code, uint32_t table_bits, uint64_t bits)
{
    const uint32_t next = reverse_16_bits((uint32_t)bits & 0xFFFF);
    for (uint32_t length = table_bits + 1; length <= LONGEST_CODE; length++)
        if (next < code->limits[length])
            return code
                ->entries[code->ends[length - 1] + ((next - code->limits[length - 1]) >> (16 - length))];
    return 0;
}

static inline uint32_t take_symbol(bit_reader *in, const prefix_code *code, uint32_t table_bits)
{
    uint32_t entry = code->table[in->bits & ((1u << table_bits) - 1)];
    if (entry == 0)
        entry = find_long_code(code, table_bits, in->bits);
    (void)take(in, entry & 63);
    return entry;
}

static inline size_t take_extra_bits(bit_reader *in, uint32_t entry)
{
    return (entry >> VALUE_AT) + take(in, entry >> EXTRA_BITS_AT & 15);
}

static bool read_lengths(bit_reader *in, uint8_t *lengths, uint32_t count, uint32_t spelled_count,
                         prefix_code *spelling)
{
    static const uint8_t order[LENGTH_CODES] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                11, 4,  12, 3, 13, 2, 14, 1, 15};
    uint8_t own_lengths[LENGTH_CODES] = {0};
    for (uint32_t at = 0; at < spelled_count; at++) {
        refill(in);
        own_lengths[order[at]] = (uint8_t)take(in, 3);
    }
    if (!build_code(own_lengths, LENGTH_CODES, literal_meaning, DISTANCE_BITS, spelling))
        return false;
    for (uint32_t at = 0; at < count;) {
        refill(in);
        const uint32_t entry = take_symbol(in, spelling, DISTANCE_BITS), symbol = entry >> VALUE_AT;
        if (entry == 0 || (symbol == 16 && at == 0))
            return false;
        if (symbol <= LONGEST_CODE) {
            lengths[at++] = (uint8_t)symbol;
            continue;
        }
        const uint32_t run = symbol == 16   ? 3 + take(in, 2)
                             : symbol == 17 ? 3 + take(in, 3)
                                            : 11 + take(in, 7);
        if (run > count - at)
            return false;
        memset(lengths + at, symbol == 16 ? lengths[at - 1] : 0, run);
        at += run;
    }
    return true;
}

static bool read_codes(bit_reader *in, bool are_fixed, prefix_code *literals, prefix_code *distances)
{
    uint8_t lengths[LITERAL_CODES + DISTANCE_CODES];
    const uint32_t literal_count = are_fixed ? LITERAL_CODES : END_OF_BLOCK + 1 + take(in, 5);
    const uint32_t distance_count = are_fixed ? DISTANCE_CODES : 1 + take(in, 5);
    for (size_t at = 0; are_fixed && at < sizeof lengths; at++)
        lengths[at] = at < 144 ? 8 : at < END_OF_BLOCK ? 9 : at < 280 ? 7 : at < LITERAL_CODES ? 8 : 5;
    if (!are_fixed && !read_lengths(in, lengths, literal_count + distance_count, 4 + take(in, 4), distances))
        return false;
    return build_code(lengths, literal_count, literal_meaning, LITERAL_BITS, literals) &&
           build_code(lengths + literal_count, distance_count, distance_meaning, DISTANCE_BITS, distances);
}

static inline void copy_match(uint8_t *out, size_t length, size_t distance)
{
    const uint8_t *end = out + length;
    if (distance >= 16) {
        for (; out < end; out += 16)
            memcpy(out, out - distance, 16);
    } else if (distance == 1) {
        for (const uint8_t byte = out[-1]; out < end; out += 16)
            memset(out, byte, 16);
    } else {
        for (; out < end; out++)
            *out = *(out - distance);
    }
}

/* Returns the end of what it wrote, or NULL. */
static uint8_t *read_symbols(bit_reader *reader, const prefix_code *literals, const prefix_code *distances,
                             const uint8_t *start, uint8_t *out, const uint8_t *end)
{
    bit_reader in = *reader; /* a copy, which can stay in registers */
    while (out <= end) {
        refill(&in);
        size_t lookups = 0;
        for (; lookups < LOOKUPS_PER_REFILL; lookups++) {
            const uint32_t entry = literals->table[in.bits & ((1u << LITERAL_BITS) - 1)];
            if (!(entry & LITERAL))
                break;
            *out++ = (uint8_t)(entry >> VALUE_AT);
            in.bits >>= entry & 63;
            in.count -= entry & 63;
        }
        if (lookups == LOOKUPS_PER_REFILL)
            continue;
        refill(&in); /* enough for a length and a distance */
        const uint32_t entry = take_symbol(&in, literals, LITERAL_BITS);
        if (entry & LITERAL) {
            *out++ = (uint8_t)(entry >> VALUE_AT);
            continue;
        }
        if (!(entry & BASE)) {
            *reader = in;
            return entry & END && out <= end ? out : NULL;
        }
        const size_t length = take_extra_bits(&in, entry);
        const uint32_t back = take_symbol(&in, distances, DISTANCE_BITS);
        const size_t distance = take_extra_bits(&in, back);
        if (!(back & BASE) || distance > (size_t)(out - start) || end - out < (ptrdiff_t)length)
            return NULL;
        copy_match(out, length, distance);
        out += length;
    }
    return NULL;
}

static uint8_t *read_stored(bit_reader *in, uint8_t *out, const uint8_t *end)
{
    if (position_of(in) > in->bytes.size)
        return NULL;
    kkh_reader reader = {.bytes = in->bytes, .at = position_of(in)};
    const uint16_t size = kkh_read_u16(&reader);
    const uint16_t complement = kkh_read_u16(&reader);
    const uint8_t *bytes = kkh_read_bytes(&reader, size, 1);
    if (!bytes || (size ^ complement) != UINT16_MAX || size > end - out)
        return NULL;
    *in = (bit_reader){.bytes = in->bytes, .at = reader.at};
    return (uint8_t *)memcpy(out, bytes, size) + size;
}

bool kkh_inflate(kkh_reader *stream, uint8_t *bytes, size_t size)
{
    enum {
        STORED,
        FIXED_CODES,
        OWN_CODES
    };
    uint8_t *out = stream->overrun ? NULL : bytes;
    bit_reader in = {.bytes = stream->bytes, .at = stream->at};
    prefix_code literals, distances;
    for (bool is_last = false; out && !is_last;) {
        refill(&in);
        is_last = take(&in, 1) != 0;
        const uint32_t kind = take(&in, 2);
        if (kind == STORED)
            out = read_stored(&in, out, bytes + size);
        else if (kind <= OWN_CODES && read_codes(&in, kind == FIXED_CODES, &literals, &distances))
            out = read_symbols(&in, &literals, &distances, bytes, out, bytes + size);
        else
            out = NULL;
    }
    if (!out || out != bytes + size || position_of(&in) > stream->bytes.size)
        return false;
    stream->at = position_of(&in);
    return true;
}
