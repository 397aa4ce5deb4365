/* The TGTB chunk: each layer as its difference from a similar one, packed at the fewest bits for each row
 * of 16. It is smaller than deflate makes the same values, and several times quicker to read. */
#include "pack/container.h"
#include "pack/layers_unpack.h"
#include "pack/pack.h"

#include <string.h>

enum {
    VERSION = 1,
    NO_LAYER = 0xFFFF,
    CANDIDATES = 160, /* earlier layers that the writer tries as a predictor */
    SAMPLES = 10      /* blocks that it tries them on */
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
    unsigned header = stepped ? KKH_STEPPED : 0;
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
            header += 1u << axis * KKH_WIDTH_BITS;
    }
    return (uint16_t)header;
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
    if (kkh_block_width(stepped_header) < kkh_block_width(plain_header))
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
        cost += kkh_block_width(encode_best(layer, at, basis, last, codes));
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
            write_row(chunk, codes + axis * KKH_BLOCK, kkh_row_width(header, axis));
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

static bool read_layer(const kkh_unpack_kernels *kernels, kkh_reader *reader, uint32_t block_count,
                       kkh_layer *layers, uint32_t index, layer_pool *pool)
{
    const uint16_t earlier = kkh_read_u16(reader);
    const uint16_t sign = kkh_read_u16(reader);
    const uint8_t *bits = kkh_read_bytes(reader, (block_count + 7) / 8, 1);
    if (!bits || (earlier != NO_LAYER && earlier >= index))
        return false;
    const kkh_layer basis = earlier == NO_LAYER ? (kkh_layer){0} : layers[earlier];
    int16_t *values = pool->values;
    uint64_t listed[(KKH_MAX_BLOCKS + 63) / 64] = {0};
    memcpy(listed, bits, (block_count + 7) / 8);
    listed[block_count / 64] &= ((uint64_t)1 << block_count % 64) - 1;
    kkh_layer *layer = &layers[index];
    *layer = (kkh_layer){0, pool->blocks, pool->values};
    for (size_t word = 0; word < kkh_words_for(block_count); word++)
        layer->block_count += kkh_count_bits(listed[word]);
    if (layer->block_count > pool->room || !kernels->unpack(reader, layer->block_count, values))
        return false;
    KKH_EACH_BIT (block, listed, block_count)
        *pool->blocks++ = (uint16_t)block;
    pool->values += (size_t)layer->block_count * KKH_BLOCK_VALUES;
    pool->room -= layer->block_count;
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

static char *room_for_names(kkh_arena *arena, kkh_reader reader, uint32_t target_count)
{
    size_t size = 0;
    for (uint32_t target = 0; target < target_count; target++) {
        const size_t length = kkh_read_u16(&reader);
        size += kkh_read_bytes(&reader, length, 1) ? length + 1 : 1;
        (void)kkh_read_bytes(&reader, KKH_LAYER_SIDES, sizeof(uint16_t));
    }
    return KKH_NEW_RAW(arena, char, size);
}

static bool read_targets(kkh_arena *arena, kkh_reader *reader, kkh_layers *layers)
{
    kkh_target *targets = KKH_NEW(arena, kkh_target, layers->target_count);
    char *names = room_for_names(arena, *reader, layers->target_count);
    layers->targets = targets;
    for (uint32_t target = 0; targets && names && target < layers->target_count; target++) {
        targets[target].name = kkh_read_name_into(reader, &names);
        for (size_t side = 0; side < KKH_LAYER_SIDES; side++) {
            const uint16_t layer = kkh_read_u16(reader);
            if (!targets[target].name || (layer != NO_LAYER && layer >= layers->layer_count))
                return false;
            targets[target].layers[side] = layer == NO_LAYER ? KKH_NONE : layer;
        }
    }
    return targets && names && !reader->overrun;
}

kkh_status kkh_layers_decode(kkh_arena *arena, kkh_bytes chunk, uint32_t vertex_count, kkh_kernel kernel,
                             kkh_layers *layers, kkh_error *error)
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
    pool.values = kkh_arena_whole_pages(arena, pool.room * (KKH_BLOCK_VALUES + 1) * sizeof *pool.values);
    if (!decoded || !pool.values)
        return kkh_fail_memory(error);
    pool.blocks = (uint16_t *)pool.values + pool.room * KKH_BLOCK_VALUES;
    const kkh_unpack_kernels *kernels =
        KKH_PICK_WIDE(kkh_unpack, kernel == KKH_KERNEL_AVX512 ? KKH_KERNEL_AVX2 : kernel);
    layers->layers = decoded;
    for (uint32_t layer = 0; layer < layers->layer_count; layer++)
        if (!read_layer(kernels, &reader, layers->block_count, decoded, layer, &pool))
            return kkh_fail_chunk(arena, KKH_CHUNK_DENSE_TARGETS, "a layer is wrong or cut short", error);
    return KKH_OK;
}
