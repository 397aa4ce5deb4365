#include "image/png_deflate.h"

#include "base/bits.h"

#include <stdlib.h>
#include <string.h>

enum {
    END_OF_BLOCK = 256,
    LITERAL_CODES = 286,
    DISTANCE_CODES = 30,
    LONGEST_CODE = 14,  /* bits */
    BANDS_PER_CODE = 3, /* an image changes slowly, so counting one band in so many will do */
    KEY_BYTES = 8,      /* that must agree for a match */
    LONGEST_MATCH = 258,
    WINDOW = 32768,
    HASH_BITS = 13,
    MISSES_PER_STRIDE = 4, /* in noise, the search takes ever longer strides */
    MOST_STRIDE = 8,       /* pixels */
    MOST_HEADER_BYTES = 256
};

/* Some literal bytes and then a match, whose length may be 0. */
typedef struct sequence {
    uint32_t literals;
    uint16_t length;
    uint16_t distance;
} sequence;

typedef struct prefix_code {
    uint32_t counts[LITERAL_CODES];
    uint16_t codes[LITERAL_CODES]; /* with their first bit lowest */
    uint8_t lengths[LITERAL_CODES];
} prefix_code;

/* A length or a distance as deflate spells it. */
typedef struct spelling {
    uint32_t symbol;
    uint32_t extra;
    uint32_t extra_bits;
} spelling;

typedef struct bit_writer {
    uint8_t *next;
    uint64_t bits;
    uint32_t count;
} bit_writer;

struct kkh_deflater {
    size_t row_size;
    size_t pixel_size;
    size_t band_count;
    sequence *sequences;
    uint8_t *output;
    bit_writer writer;
    prefix_code literals;
    prefix_code distances;
    uint32_t latest[1 << HASH_BITS]; /* where in the band each hash was last seen */
    uint8_t log2[256];
};

kkh_deflater *kkh_deflater_create(kkh_arena *arena, size_t width, size_t pixel_size, size_t row_count)
{
    kkh_deflater *deflater = KKH_NEW(arena, kkh_deflater, 1);
    if (!deflater)
        return NULL;
    deflater->row_size = 1 + width * pixel_size;
    deflater->pixel_size = pixel_size;
    const size_t size = deflater->row_size * row_count;
    deflater->sequences = KKH_NEW_RAW(arena, sequence, size / 4 + 1);
    deflater->output = KKH_NEW_RAW(arena, uint8_t, size / 8 * LONGEST_CODE + MOST_HEADER_BYTES);
    for (size_t value = 2; value < sizeof deflater->log2; value++)
        deflater->log2[value] = (uint8_t)(deflater->log2[value / 2] + 1);
    return deflater->sequences && deflater->output ? deflater : NULL;
}

static inline uint64_t load(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline spelling spell_length(const kkh_deflater *deflater, uint32_t length)
{
    const uint32_t value = length - 3;
    if (length == LONGEST_MATCH)
        return (spelling){LITERAL_CODES - 1, 0, 0};
    const uint32_t bits = value < 8 ? 0 : deflater->log2[value] - 2u;
    return (spelling){END_OF_BLOCK + 1 + 4 * bits + (value >> bits), value & ((1u << bits) - 1), bits};
}

static inline spelling spell_distance(const kkh_deflater *deflater, uint32_t distance)
{
    const uint32_t value = distance - 1;
    const uint32_t bits = value < 4     ? 0
                          : value < 256 ? deflater->log2[value] - 1u
                                        : deflater->log2[value >> 8] + 7u;
    return (spelling){2 * bits + (value >> bits), value & ((1u << bits) - 1), bits};
}

static inline size_t match_length(const uint8_t *here, const uint8_t *earlier, size_t most)
{
    size_t length = 0;
    for (; length < most; length += 8) {
        const uint64_t difference = load(here + length) ^ load(earlier + length);
        if (difference != 0) {
            length += kkh_bit_next(&difference, 0, 64) / 8;
            break;
        }
    }
    return length < most ? length : most;
}

/* Matches cover whole pixels and end with their row, so that every look-up starts on a pixel. */
static inline size_t find_sequences(kkh_deflater *deflater, const uint8_t *rows, size_t row_count,
                                    const size_t pixel)
{
    sequence *next = deflater->sequences;
    size_t unwritten = 0;
    for (size_t row = 0; row < row_count; row++) {
        const size_t end = (row + 1) * deflater->row_size;
        for (size_t at = row * deflater->row_size + 1, misses = 0; at + KEY_BYTES <= end;) {
            const uint64_t key = load(rows + at);
            size_t from = at - pixel;
            if (load(rows + at - pixel) != key || at < pixel) {
                uint32_t *latest = &deflater->latest[key * 0x9E3779B97F4A7C15u >> (64 - HASH_BITS)];
                from = *latest;
                *latest = (uint32_t)at;
                if (load(rows + from) != key || at - from >= WINDOW) {
                    at += pixel * (1 + misses / MISSES_PER_STRIDE);
                    misses += misses < (size_t)(MOST_STRIDE - 1) * MISSES_PER_STRIDE;
                    continue;
                }
            }
            const size_t most = end - at < LONGEST_MATCH ? end - at : LONGEST_MATCH;
            const size_t length = match_length(rows + at, rows + from, most) / pixel * pixel;
            *next++ = (sequence){(uint32_t)(at - unwritten), (uint16_t)length, (uint16_t)(at - from)};
            unwritten = at += length;
            misses = 0;
        }
    }
    *next++ = (sequence){(uint32_t)(row_count * deflater->row_size - unwritten), 0, 0};
    return (size_t)(next - deflater->sequences);
}

static void count_symbols(kkh_deflater *deflater, const uint8_t *rows, size_t sequence_count)
{
    uint32_t *literals = deflater->literals.counts;
    uint32_t *distances = deflater->distances.counts;
    for (size_t symbol = 0; symbol < LITERAL_CODES; symbol++) /* the next bands may use any symbol */
        literals[symbol] = distances[symbol] = 1;
    for (const sequence *each = deflater->sequences; each < deflater->sequences + sequence_count; each++) {
        for (const uint8_t *end = rows + each->literals; rows < end; rows++)
            literals[*rows]++;
        if (each->length == 0)
            continue;
        literals[spell_length(deflater, each->length).symbol]++;
        distances[spell_distance(deflater, each->distance).symbol]++;
        rows += each->length;
    }
}

static int compare_words(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Huffman's algorithm on leaves sorted by count, each count << 16 | symbol, with no count below `least`.
 * Returns the longest length. */
static uint32_t find_lengths(const uint64_t *leaves, size_t count, uint64_t least, uint8_t *lengths)
{
    uint64_t weights[2 * LITERAL_CODES];
    uint16_t parents[2 * LITERAL_CODES];
    uint8_t depths[2 * LITERAL_CODES] = {0};
    for (size_t leaf = 0; leaf < count; leaf++)
        weights[leaf] = leaves[leaf] >> 16 > least ? leaves[leaf] >> 16 : least;
    size_t end = count;
    for (size_t leaf = 0, branch = count; end + 1 < 2 * count; end++) {
        weights[end] = 0;
        for (int child = 0; child < 2; child++) {
            const size_t taken =
                leaf < count && (branch == end || weights[leaf] <= weights[branch]) ? leaf++ : branch++;
            weights[end] += weights[taken];
            parents[taken] = (uint16_t)end;
        }
    }
    uint32_t longest = 0;
    for (size_t node = end; node-- > 1;) {
        depths[node - 1] = (uint8_t)(depths[parents[node - 1]] + 1);
        longest = depths[node - 1] > longest ? depths[node - 1] : longest;
    }
    for (size_t leaf = 0; leaf < count; leaf++)
        lengths[leaves[leaf] & 0xFFFF] = depths[leaf];
    return longest;
}

static uint32_t reversed(uint32_t code, uint32_t length)
{
    uint32_t result = 0;
    for (uint32_t bit = 0; bit < length; bit++)
        result = result << 1 | (code >> bit & 1);
    return result;
}

/* Rare symbols count as more frequent until no code is too long. */
static void build_code(prefix_code *code, size_t symbol_count)
{
    uint64_t leaves[LITERAL_CODES];
    size_t count = 0;
    uint64_t total = 0;
    for (size_t symbol = 0; symbol < symbol_count; symbol++) {
        total += code->counts[symbol];
        if (code->counts[symbol] > 0)
            leaves[count++] = (uint64_t)code->counts[symbol] << 16 | symbol;
    }
    KKH_ASSERT(count >= 2);
    qsort(leaves, count, sizeof *leaves, compare_words);
    memset(code->lengths, 0, sizeof code->lengths);
    for (uint64_t least = (total >> LONGEST_CODE) + 1;
         find_lengths(leaves, count, least, code->lengths) > LONGEST_CODE;)
        least *= 2;
    uint32_t next[LONGEST_CODE + 2] = {0};
    for (size_t symbol = 0; symbol < symbol_count; symbol++)
        next[code->lengths[symbol] + 1]++;
    next[1] = 0;
    for (size_t length = 2; length <= LONGEST_CODE; length++)
        next[length] = (next[length] + next[length - 1]) << 1;
    for (size_t symbol = 0; symbol < symbol_count; symbol++)
        code->codes[symbol] = (uint16_t)reversed(next[code->lengths[symbol]]++, code->lengths[symbol]);
}

static inline void put(bit_writer *writer, uint64_t value, uint32_t count)
{
    writer->bits |= value << writer->count;
    writer->count += count;
}

/* At most 56 bits may be put between two flushes. */
static inline void flush(bit_writer *writer)
{
    memcpy(writer->next, &writer->bits, sizeof writer->bits);
    writer->next += writer->count / 8;
    writer->bits >>= writer->count & ~7u;
    writer->count &= 7;
}

static inline void put_symbol(bit_writer *writer, const prefix_code *code, uint32_t symbol)
{
    put(writer, code->codes[symbol], code->lengths[symbol]);
}

/* The two codes' lengths are written plainly, in four bits each. */
static void write_header(const kkh_deflater *deflater, bit_writer *writer, bool last)
{
    enum {
        DYNAMIC_BLOCK = 2,
        LENGTH_CODES = 19,
        REPEAT_CODES = 3 /* listed first, and not used */
    };
    put(writer, last, 1);
    put(writer, DYNAMIC_BLOCK, 2);
    put(writer, LITERAL_CODES - 257, 5);
    put(writer, DISTANCE_CODES - 1, 5);
    put(writer, LENGTH_CODES - 4, 4);
    for (size_t at = 0; at < LENGTH_CODES; at++) {
        put(writer, at < REPEAT_CODES ? 0 : 4, 3);
        flush(writer);
    }
    for (size_t at = 0; at < LITERAL_CODES + DISTANCE_CODES; at++) {
        put(writer,
            reversed(at < LITERAL_CODES ? deflater->literals.lengths[at]
                                        : deflater->distances.lengths[at - LITERAL_CODES],
                     4),
            4);
        flush(writer);
    }
}

static void write_sequences(const kkh_deflater *deflater, const uint8_t *rows, size_t count, bit_writer *to)
{
    bit_writer writer = *to;
    const uint16_t *codes = deflater->literals.codes;
    const uint8_t *lengths = deflater->literals.lengths;
    for (const sequence *next = deflater->sequences, *end = next + count; next < end; next++) {
        const sequence each = *next;
        size_t left = each.literals;
        for (; left >= 4; left -= 4, rows += 4) { /* joined first, so that the writer waits only once */
            const uint32_t first = lengths[rows[0]], half = first + lengths[rows[1]],
                           third = lengths[rows[2]];
            const uint64_t low = codes[rows[0]] | (uint32_t)codes[rows[1]] << first;
            const uint64_t high = codes[rows[2]] | (uint32_t)codes[rows[3]] << third;
            put(&writer, low | high << half, half + third + lengths[rows[3]]);
            flush(&writer);
        }
        for (; left > 0; left--) {
            put_symbol(&writer, &deflater->literals, *rows++);
            flush(&writer);
        }
        if (each.length == 0)
            continue;
        const spelling length = spell_length(deflater, each.length);
        const spelling distance = spell_distance(deflater, each.distance);
        put_symbol(&writer, &deflater->literals, length.symbol);
        put(&writer, length.extra, length.extra_bits);
        put_symbol(&writer, &deflater->distances, distance.symbol);
        put(&writer, distance.extra, distance.extra_bits);
        flush(&writer);
        rows += each.length;
    }
    *to = writer;
}

const uint8_t *kkh_deflate_band(kkh_deflater *deflater, const uint8_t *rows, size_t row_count, bool last,
                                size_t *size)
{
    memset(deflater->latest, 0, sizeof deflater->latest);
    /* A constant pixel size lets the compiler drop the divisions. */
    const size_t count = deflater->pixel_size == 1   ? find_sequences(deflater, rows, row_count, 1)
                         : deflater->pixel_size == 3 ? find_sequences(deflater, rows, row_count, 3)
                                                     : find_sequences(deflater, rows, row_count, 4);
    if (deflater->band_count++ % BANDS_PER_CODE == 0) {
        count_symbols(deflater, rows, count);
        build_code(&deflater->literals, LITERAL_CODES);
        build_code(&deflater->distances, DISTANCE_CODES);
    }
    bit_writer *writer = &deflater->writer;
    writer->next = deflater->output;
    write_header(deflater, writer, last);
    write_sequences(deflater, rows, count, writer);
    put_symbol(writer, &deflater->literals, END_OF_BLOCK);
    put(writer, 0, last ? 7 : 0);
    flush(writer);
    *size = (size_t)(writer->next - deflater->output);
    return deflater->output;
}

uint32_t kkh_adler32(uint32_t checksum, const uint8_t *bytes, size_t size)
{
    enum {
        MODULUS = 65521,
        LANES = 32,
        ROUNDS = 22 /* after which a lane's sum of sums may fill 16 bits */
    };
    uint64_t low = checksum & 0xFFFF;
    uint64_t high = checksum >> 16;
    const size_t stride = (size_t)LANES * ROUNDS;
    for (; size >= stride; size -= stride) {
        uint16_t sums[LANES] = {0};
        uint16_t earlier[LANES] = {0};
        for (size_t round = 0; round < ROUNDS; round++, bytes += LANES) {
            for (size_t lane = 0; lane < LANES; lane++) {
                earlier[lane] = (uint16_t)(earlier[lane] + sums[lane]);
                sums[lane] = (uint16_t)(sums[lane] + bytes[lane]);
            }
        }
        uint32_t total = 0;
        uint32_t weighted = 0;
        for (uint32_t lane = 0; lane < LANES; lane++) {
            total += sums[lane];
            weighted += LANES * (uint32_t)earlier[lane] + (LANES - lane) * sums[lane];
        }
        high = (high + low * stride + weighted) % MODULUS;
        low = (low + total) % MODULUS;
    }
    for (size_t at = 0; at < size; at++) {
        low += bytes[at];
        high += low;
    }
    return (uint32_t)(high % MODULUS << 16 | low % MODULUS);
}
