/* From kk-engine's sparse lists of offsets to layers. */
#include "pack/container.h"
#include "pack/pack.h"

#include <string.h>
#include <zlib.h>

enum {
    PLANES = 8,         /* the low and high bytes of the step, x, y and z */
    MAX_WORK = 1 << 27, /* targets x vertices */
    DENSE_PERCENT = 75, /* a fuller layer is padded, and summed with others in registers */
    DIFFERENCE = 2      /* the third grid: the second twins less the first */
};

typedef struct builder {
    kkh_arena *arena;
    kkh_layers *layers;
    kkh_layer *made;
    uint32_t *checksums;
    size_t total_blocks;
    uint32_t *place_of; /* a vertex's x in `grids` */
    size_t grid_size;
    int16_t *grids; /* one target's values for the first twins, the second, and their difference */
    int16_t *packed;
    uint16_t *packed_blocks;
} builder;

static bool is_empty(const int16_t *block)
{
    static const int16_t zeros[KKH_BLOCK_VALUES];
    return memcmp(block, zeros, sizeof zeros) == 0;
}

static uint32_t count_blocks(const builder *build, const int16_t *grid)
{
    uint32_t count = 0;
    for (size_t at = 0; at < build->grid_size; at += KKH_BLOCK_VALUES)
        count += is_empty(grid + at) ? 0 : 1;
    return count;
}

static kkh_status find_or_add_layer(builder *build, const int16_t *grid, uint32_t *index, kkh_error *error)
{
    kkh_layers *layers = build->layers;
    const bool dense = count_blocks(build, grid) * 100 > layers->block_count * DENSE_PERCENT;
    uint32_t count = 0;
    for (size_t block = 0; block < layers->block_count; block++) {
        const int16_t *values = grid + block * KKH_BLOCK_VALUES;
        if (!dense && is_empty(values))
            continue;
        memcpy(build->packed + (size_t)count * KKH_BLOCK_VALUES, values, KKH_BLOCK_VALUES * sizeof *values);
        build->packed_blocks[count++] = (uint16_t)block;
    }
    *index = KKH_NONE;
    if (count == 0)
        return KKH_OK;

    const size_t size = (size_t)count * KKH_BLOCK_VALUES * sizeof *grid;
    const uint32_t checksum = (uint32_t)crc32(0, (const uint8_t *)build->packed, (uInt)size);
    for (*index = 0; *index < layers->layer_count; ++*index) {
        const kkh_layer *old = &build->made[*index];
        if (build->checksums[*index] == checksum && old->block_count == count &&
            memcmp(old->blocks, build->packed_blocks, count * sizeof *old->blocks) == 0 &&
            memcmp(old->values, build->packed, size) == 0)
            return KKH_OK;
    }
    build->total_blocks += count;
    if (build->total_blocks > KKH_MAX_LAYER_BLOCKS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the targets would take over 96 MB");
    build->checksums[layers->layer_count++] = checksum;
    build->made[*index].block_count = count;
    build->made[*index].blocks = kkh_arena_copy(build->arena, build->packed_blocks, count, sizeof(uint16_t));
    build->made[*index].values = kkh_arena_copy(build->arena, build->packed, size, 1);
    return build->arena->failed ? kkh_fail_memory(error) : KKH_OK;
}

/* False if a difference does not fit 16 bits. */
static bool subtract_twins(const builder *build)
{
    bool fits = true;
    for (size_t row = 0; row < build->grid_size / KKH_BLOCK; row++) {
        const uint16_t *twins = build->layers->vertex_in[KKH_LAYER_SECOND] + row / 3 * KKH_BLOCK;
        int16_t *first = build->grids + row * KKH_BLOCK;
        for (size_t lane = 0; lane < KKH_BLOCK; lane++) {
            const int difference =
                twins[lane] == KKH_NO_VERTEX ? 0 : first[build->grid_size + lane] - first[lane];
            fits &= difference == (int16_t)difference;
            first[DIFFERENCE * build->grid_size + lane] = (int16_t)difference;
        }
    }
    return fits;
}

static kkh_status add_target(builder *build, kkh_target *target, kkh_error *error)
{
    const int16_t *second = build->grids + build->grid_size;
    const int16_t *difference = build->grids + DIFFERENCE * build->grid_size;
    const bool shared =
        subtract_twins(build) && count_blocks(build, difference) < count_blocks(build, second);
    target->layers[shared ? KKH_LAYER_FIRST : KKH_LAYER_BOTH] = KKH_NONE;
    KKH_TRY(find_or_add_layer(build, build->grids, &target->layers[shared ? KKH_LAYER_BOTH : KKH_LAYER_FIRST],
                              error));
    return find_or_add_layer(build, shared ? difference : second, &target->layers[KKH_LAYER_SECOND], error);
}

/* `planes` points at the target's first entry in the first plane. */
static bool scatter_entries(const builder *build, const uint8_t *planes, size_t plane_size, size_t count)
{
    memset(build->grids, 0, 2 * build->grid_size * sizeof *build->grids);
    size_t vertex = 0;
    for (const uint8_t *entry = planes; entry < planes + count; entry++) {
        vertex += (size_t)(entry[0] | entry[plane_size] << 8);
        if (vertex >= build->layers->vertex_count)
            return false;
        const size_t place = build->place_of[vertex];
        for (size_t axis = 0; axis < 3; axis++) {
            const uint8_t *low = entry + (2 + 2 * axis) * plane_size;
            const int value = (int16_t)(low[0] | low[plane_size] << 8);
            if (value == INT16_MIN) /* it has no mirror image */
                return false;
            build->grids[place + axis * KKH_BLOCK] =
                (int16_t)(axis == 0 && place >= build->grid_size ? -value : value);
        }
    }
    return true;
}

static kkh_status build_layers(builder *build, kkh_arena *scratch, kkh_reader *reader, kkh_target *targets,
                               kkh_error *error)
{
    const kkh_layers *layers = build->layers;
    uint32_t *counts = KKH_NEW(scratch, uint32_t, layers->target_count);
    build->checksums = KKH_NEW(scratch, uint32_t, 2 * (size_t)layers->target_count);
    build->place_of = KKH_NEW(scratch, uint32_t, layers->vertex_count);
    build->grids = KKH_NEW(scratch, int16_t, 3 * build->grid_size);
    build->packed = KKH_NEW(scratch, int16_t, build->grid_size);
    build->packed_blocks = KKH_NEW(scratch, uint16_t, layers->block_count);
    if (scratch->failed)
        return kkh_fail_memory(error);
    for (size_t twin = 0; twin < 2; twin++)
        for (size_t slot = 0; slot < (size_t)layers->block_count * KKH_BLOCK; slot++)
            if (layers->vertex_in[twin][slot] != KKH_NO_VERTEX)
                build->place_of[layers->vertex_in[twin][slot]] =
                    (uint32_t)(twin * build->grid_size + slot / KKH_BLOCK * KKH_BLOCK_VALUES +
                               slot % KKH_BLOCK);

    size_t plane_size = 0;
    for (uint32_t target = 0; target < layers->target_count; target++) {
        targets[target].name = kkh_read_name(reader, build->arena);
        kkh_read_padding(reader);
        counts[target] = kkh_read_u32(reader);
        if (!targets[target].name || counts[target] > layers->vertex_count)
            return kkh_fail_chunk(build->arena, KKH_CHUNK_PLAIN_TARGETS, "a target's record is wrong", error);
        plane_size += counts[target];
    }
    const uint8_t *planes = kkh_read_bytes(reader, plane_size, PLANES);
    if (!planes)
        return kkh_fail_chunk(build->arena, KKH_CHUNK_PLAIN_TARGETS, "it is cut short", error);
    for (uint32_t target = 0; target < layers->target_count; planes += counts[target++]) {
        if (!scatter_entries(build, planes, plane_size, counts[target]))
            return kkh_fail(error, KKH_ERROR_FORMAT,
                            "the target \"%s\" has a vertex or an offset out of range", targets[target].name);
        KKH_TRY(add_target(build, &targets[target], error));
    }
    return KKH_OK;
}

kkh_status kkh_layers_from_plain(kkh_arena *arena, kkh_bytes plain, kkh_layers *layers, kkh_error *error)
{
    kkh_reader reader = {.bytes = plain};
    layers->target_count = kkh_read_u32(&reader);
    if (layers->target_count > KKH_MAX_TARGETS || layers->target_count * layers->vertex_count > MAX_WORK)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "%u targets on %u vertices are past the limit",
                        layers->target_count, layers->vertex_count);
    builder build = {
        .arena = arena, .layers = layers, .grid_size = (size_t)layers->block_count * KKH_BLOCK_VALUES};
    kkh_target *targets = KKH_NEW(arena, kkh_target, layers->target_count);
    build.made = KKH_NEW(arena, kkh_layer, 2 * (size_t)layers->target_count);
    if (!targets || !build.made)
        return kkh_fail_memory(error);
    layers->targets = targets;
    layers->layers = build.made;
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const kkh_status status = build_layers(&build, &scratch, &reader, targets, error);
    kkh_arena_release(&scratch);
    return status;
}
