/* The TGTB chunk: each layer as its difference from a similar one, packed at the fewest bits for each row
 * of 16. It is smaller than deflate makes the same values, and several times quicker to read. */
#include "pack/container.h"
#include "pack/pack.h"

#include <string.h>

enum {
    VERSION = 1,
    NO_LAYER = 0xFFFF,
    WIDTH_BITS = 5,
    STEPPED = 1 << 15, /* in a block's header: each value is stored less the one before it */
    CANDIDATES = 160,  /* earlier layers that the writer tries as a predictor */
    SAMPLES = 10       /* blocks that it tries them on */
};

/* What a layer is stored against: an earlier layer, or nothing, times 1 or -1. */
typedef struct predictor {
    const kkh_layer *layer;
    uint16_t sign;
} predictor;

static const int16_t zeros[KKH_BLOCK_VALUES];

static const int16_t *predicted_block(predictor basis, uint32_t block)
{
    const int16_t *values = basis.layer ? kkh_layer_block(basis.layer, block) : NULL;
    return values ? values : zeros;
}

/* Zigzag-encodes the values, and returns the block's header. `last` is each axis's running value. */
static uint16_t fold_block(const int16_t *values, const int16_t *basis, uint16_t sign, bool stepped,
                           uint16_t last[3], uint16_t *codes)
{
    unsigned header = stepped ? STEPPED : 0;
    for (size_t axis = 0; axis < 3; axis++) {
        unsigned any = 0;
        for (size_t at = axis * KKH_BLOCK; at < (axis + 1) * KKH_BLOCK; at++) {
            const uint16_t rest = (uint16_t)((unsigned)values[at] - (unsigned)basis[at] * sign);
            const unsigned stored = (uint16_t)(stepped ? rest - last[axis] : rest);
            codes[at] = (uint16_t)(stored << 1 ^ (0u - (stored >> 15)));
            any |= codes[at];
            last[axis] = rest;
        }
        for (; any != 0; any >>= 1)
            header += 1u << axis * WIDTH_BITS;
    }
    return (uint16_t)header;
}

static unsigned width_of(unsigned header, size_t axis)
{
    return header >> axis * WIDTH_BITS & ((1u << WIDTH_BITS) - 1);
}

static unsigned total_width(unsigned header)
{
    return width_of(header, 0) + width_of(header, 1) + width_of(header, 2);
}

static uint16_t encode_best(const kkh_layer *layer, size_t at, predictor basis, uint16_t last[3],
                            uint16_t *codes)
{
    const int16_t *values = layer->values + at * KKH_BLOCK_VALUES;
    const int16_t *like_values = predicted_block(basis, layer->blocks[at]);
    uint16_t unused[3] = {0};
    uint16_t plain[KKH_BLOCK_VALUES];
    const uint16_t plain_header = fold_block(values, like_values, basis.sign, false, unused, plain);
    const uint16_t stepped_header = fold_block(values, like_values, basis.sign, true, last, codes);
    if (total_width(stepped_header) < total_width(plain_header))
        return stepped_header;
    memcpy(codes, plain, sizeof plain);
    return plain_header;
}

static unsigned sampled_cost(const kkh_layer *layer, predictor basis)
{
    unsigned cost = 0;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        const size_t at = (2 * sample + 1) * layer->block_count / (2 * (size_t)SAMPLES);
        uint16_t last[3] = {0};
        uint16_t codes[KKH_BLOCK_VALUES];
        if (at > 0)
            (void)encode_best(layer, at - 1, basis, last, codes);
        cost += total_width(encode_best(layer, at, basis, last, codes));
    }
    return cost;
}

static predictor choose_predictor(const kkh_layers *layers, uint32_t index)
{
    const kkh_layer *layer = &layers->layers[index];
    predictor best = {NULL, 1};
    unsigned least = sampled_cost(layer, best);
    for (uint32_t earlier = index > CANDIDATES ? index - CANDIDATES : 0; earlier < index; earlier++) {
        if (!kkh_layer_block(&layers->layers[earlier], layer->blocks[layer->block_count / 2]))
            continue;
        for (size_t negated = 0; negated < 2; negated++) {
            const predictor tried = {&layers->layers[earlier], negated ? UINT16_MAX : 1};
            const unsigned cost = sampled_cost(layer, tried);
            if (cost < least) {
                least = cost;
                best = tried;
            }
        }
    }
    return best;
}

static void write_row(kkh_writer *chunk, const uint16_t *codes, unsigned width)
{
    uint8_t bytes[2 * KKH_BLOCK + 2] = {0};
    for (size_t lane = 0; lane < KKH_BLOCK; lane++) {
        const size_t bit = lane * width;
        for (size_t byte = 0; byte < 3; byte++)
            bytes[bit / 8 + byte] |= (uint8_t)((uint32_t)codes[lane] << bit % 8 >> 8 * byte);
    }
    kkh_write_bytes(chunk, bytes, 2 * (size_t)width);
}

static void write_layer(const kkh_layers *layers, uint32_t index, kkh_writer *chunk)
{
    const kkh_layer *layer = &layers->layers[index];
    const predictor basis = choose_predictor(layers, index);
    kkh_write_u16(chunk, basis.layer ? (uint16_t)(basis.layer - layers->layers) : (uint16_t)NO_LAYER);
    kkh_write_u16(chunk, basis.sign);
    uint64_t listed[(KKH_MAX_BLOCKS + 63) / 64] = {0};
    for (size_t at = 0; at < layer->block_count; at++)
        kkh_bit_set(listed, layer->blocks[at]);
    kkh_write_bytes(chunk, listed, (layers->block_count + 7) / 8);
    uint16_t last[3] = {0};
    for (size_t at = 0; at < layer->block_count; at++) {
        uint16_t codes[KKH_BLOCK_VALUES];
        const uint16_t header = encode_best(layer, at, basis, last, codes);
        kkh_write_u16(chunk, header);
        for (size_t axis = 0; axis < 3; axis++)
            write_row(chunk, codes + axis * KKH_BLOCK, width_of(header, axis));
    }
}

void kkh_layers_encode(const kkh_layers *layers, kkh_writer *chunk)
{
    uint32_t total_blocks = 0;
    for (uint32_t layer = 0; layer < layers->layer_count; layer++)
        total_blocks += layers->layers[layer].block_count;
    const uint32_t counts[] = {VERSION, layers->block_count, layers->layer_count, layers->target_count,
                               total_blocks};
    kkh_write_bytes(chunk, counts, sizeof counts);
    for (size_t twin = 0; twin < 2; twin++)
        kkh_write_bytes(chunk, layers->vertex_in[twin],
                        (size_t)layers->block_count * KKH_BLOCK * sizeof(uint16_t));
    for (uint32_t target = 0; target < layers->target_count; target++) {
        kkh_write_name(chunk, layers->targets[target].name);
        for (size_t side = 0; side < KKH_LAYER_SIDES; side++)
            kkh_write_u16(chunk, (uint16_t)layers->targets[target].layers[side]);
    }
    for (uint32_t layer = 0; layer < layers->layer_count; layer++)
        write_layer(layers, layer, chunk);
}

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

/* Writes a row's values, before the predictor's are added, and returns the last. */
static inline uint16_t read_row(const uint8_t *row, unsigned width, bool stepped, uint16_t last,
                                int16_t *rests)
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

static inline bool read_block(kkh_reader *reader, uint16_t last[3], int16_t *values)
{
    uint16_t header;
    if (reader->bytes.size - reader->at < sizeof header)
        return false;
    memcpy(&header, reader->bytes.data + reader->at, sizeof header);
    const size_t size = 2 * (size_t)total_width(header);
    const size_t left = reader->bytes.size - reader->at - sizeof header;
    if (size > left || width_of(header, 0) > 16 || width_of(header, 1) > 16 || width_of(header, 2) > 16)
        return false;
    const uint8_t *row = reader->bytes.data + reader->at + sizeof header;
    reader->at += sizeof header + size;
    uint8_t padded[2 * KKH_BLOCK_VALUES + sizeof(uint64_t)];
    if (left - size < sizeof(uint64_t)) /* whole words are read below */
        row = memcpy(memset(padded, 0, sizeof padded), row, size);

    for (size_t axis = 0; axis < 3; axis++) {
        const unsigned width = width_of(header, axis);
        last[axis] = read_row(row, width, header & STEPPED, last[axis], values + axis * KKH_BLOCK);
        row += 2 * (size_t)width;
    }
    return true;
}

static void add_prediction(uint16_t *restrict values, const uint16_t *restrict basis, uint16_t sign)
{
    for (size_t at = 0; at < KKH_BLOCK_VALUES; at++)
        values[at] = (uint16_t)(values[at] + (unsigned)basis[at] * sign);
}

/* Every layer's blocks and values lie in one pair of arrays. */
typedef struct layer_pool {
    uint16_t *blocks;
    int16_t *values;
    size_t room;
} layer_pool;

static bool read_layer(kkh_reader *reader, uint32_t block_count, kkh_layer *layers, uint32_t index,
                       layer_pool *pool)
{
    const uint16_t earlier = kkh_read_u16(reader);
    const uint16_t sign = kkh_read_u16(reader);
    const uint8_t *listed = kkh_read_bytes(reader, (block_count + 7) / 8, 1);
    if (!listed || (earlier != NO_LAYER && earlier >= index))
        return false;
    const kkh_layer basis = earlier == NO_LAYER ? (kkh_layer){0} : layers[earlier];
    int16_t *values = pool->values;
    kkh_layer *layer = &layers[index];
    *layer = (kkh_layer){0, pool->blocks, pool->values};
    uint16_t last[3] = {0};
    for (uint32_t block = 0; block < block_count; block++) {
        if (!(listed[block / 8] >> block % 8 & 1))
            continue;
        if (pool->room == 0 || !read_block(reader, last, pool->values))
            return false;
        *pool->blocks++ = (uint16_t)block;
        pool->values += KKH_BLOCK_VALUES;
        pool->room--;
        layer->block_count++;
    }
    /* A pass of its own, since reading a vector that was just written in pieces would stall. */
    for (size_t at = 0, beside = 0; at < layer->block_count; at++) {
        while (beside < basis.block_count && basis.blocks[beside] < layer->blocks[at])
            beside++;
        if (beside < basis.block_count && basis.blocks[beside] == layer->blocks[at])
            add_prediction((uint16_t *)values + at * KKH_BLOCK_VALUES,
                           (const uint16_t *)basis.values + beside * KKH_BLOCK_VALUES, sign);
    }
    return true;
}

/* True if every vertex has exactly one place. */
static bool read_slots(kkh_arena *arena, kkh_reader *reader, kkh_layers *layers)
{
    const size_t slot_count = (size_t)layers->block_count * KKH_BLOCK;
    const uint8_t *stored = kkh_read_bytes(reader, 2 * slot_count, sizeof(uint16_t));
    const uint16_t *vertices =
        stored ? kkh_arena_copy(arena, stored, 2 * slot_count, sizeof(uint16_t)) : NULL;
    if (!vertices)
        return false;
    uint64_t placed[(KKH_MAX_PACK_VERTICES + 63) / 64] = {0};
    uint32_t count = 0;
    for (size_t at = 0; at < 2 * slot_count; at++) {
        if (vertices[at] == KKH_NO_VERTEX)
            continue;
        if (vertices[at] >= layers->vertex_count || kkh_bit_test(placed, vertices[at]))
            return false;
        kkh_bit_set(placed, vertices[at]);
        count++;
    }
    layers->vertex_in[0] = vertices;
    layers->vertex_in[1] = vertices + slot_count;
    return count == layers->vertex_count;
}

static bool read_targets(kkh_arena *arena, kkh_reader *reader, kkh_layers *layers)
{
    kkh_target *targets = KKH_NEW(arena, kkh_target, layers->target_count);
    layers->targets = targets;
    for (uint32_t target = 0; targets && target < layers->target_count; target++) {
        targets[target].name = kkh_read_name(reader, arena);
        for (size_t side = 0; side < KKH_LAYER_SIDES; side++) {
            const uint16_t layer = kkh_read_u16(reader);
            if (!targets[target].name || (layer != NO_LAYER && layer >= layers->layer_count))
                return false;
            targets[target].layers[side] = layer == NO_LAYER ? KKH_NONE : layer;
        }
    }
    return targets && !reader->overrun;
}

kkh_status kkh_layers_decode(kkh_arena *arena, kkh_bytes chunk, uint32_t vertex_count, kkh_layers *layers,
                             kkh_error *error)
{
    kkh_reader reader = {.bytes = chunk};
    const uint32_t version = kkh_read_u32(&reader);
    if (version != VERSION)
        return kkh_fail(
            error, KKH_ERROR_UNSUPPORTED,
            "the pack's targets are version %u, and this library reads version %d: use a newer library",
            version, VERSION);
    *layers = (kkh_layers){.vertex_count = vertex_count};
    layers->block_count = kkh_read_u32(&reader);
    layers->layer_count = kkh_read_u32(&reader);
    layers->target_count = kkh_read_u32(&reader);
    layer_pool pool = {.room = kkh_read_u32(&reader)};
    if (layers->block_count > KKH_MAX_BLOCKS || layers->layer_count > 2 * KKH_MAX_TARGETS ||
        layers->target_count > KKH_MAX_TARGETS || pool.room > KKH_MAX_LAYER_BLOCKS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE,
                        "the pack's targets are past the limits in number or size");
    if (layers->block_count % 2 != 0 || pool.room > chunk.size / 2 || !read_slots(arena, &reader, layers) ||
        !read_targets(arena, &reader, layers))
        return kkh_fail_chunk(arena, KKH_CHUNK_DENSE_TARGETS, "its tables are wrong", error);

    kkh_layer *decoded = KKH_NEW(arena, kkh_layer, layers->layer_count);
    pool.blocks = KKH_NEW_RAW(arena, uint16_t, pool.room);
    pool.values = kkh_arena_large(arena, pool.room * KKH_BLOCK_VALUES * sizeof *pool.values);
    if (!decoded || !pool.blocks || !pool.values)
        return kkh_fail_memory(error);
    layers->layers = decoded;
    for (uint32_t layer = 0; layer < layers->layer_count; layer++)
        if (!read_layer(&reader, layers->block_count, decoded, layer, &pool))
            return kkh_fail_chunk(arena, KKH_CHUNK_DENSE_TARGETS, "a layer is wrong or cut short", error);
    return KKH_OK;
}
