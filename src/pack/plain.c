#include "pack/plain.h"

#include "pack/container.h"
#include "pack/pack.h"

#include <string.h>

static bool moves(const int16_t *dense, size_t vertex)
{
    return dense[3 * vertex] != 0 || dense[3 * vertex + 1] != 0 || dense[3 * vertex + 2] != 0;
}

bool kkh_offsets_from_dense(kkh_arena *arena, const int16_t *dense, uint32_t vertex_count,
                            kkh_offsets *offsets)
{
    KKH_ASSERT(vertex_count <= KKH_MAX_PACK_VERTICES);
    size_t count = 0;
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        count += moves(dense, vertex) ? 1 : 0;
    *offsets = (kkh_offsets){0, KKH_NEW_RAW(arena, kkh_offset, count)};
    for (size_t vertex = 0; offsets->rows && vertex < vertex_count; vertex++) {
        const int16_t *by = dense + 3 * vertex;
        if (moves(dense, vertex))
            offsets->rows[offsets->count++] = (kkh_offset){(uint16_t)vertex, {by[0], by[1], by[2]}};
    }
    return offsets->rows != NULL;
}

kkh_status kkh_plain_add(kkh_plain_writer *plain, const char *name, kkh_offsets offsets, kkh_error *error)
{
    for (uint32_t at = 0; at < offsets.count; at++) {
        kkh_offset entry = offsets.rows[at];
        entry.vertex = (uint16_t)(entry.vertex - (at > 0 ? offsets.rows[at - 1].vertex : 0));
        kkh_write_bytes(&plain->entries, &entry, sizeof entry);
    }
    kkh_write_name(&plain->records, name);
    kkh_write_padding(&plain->records, 0);
    kkh_write_u32(&plain->records, offsets.count);
    if (++plain->count > KKH_MAX_TARGETS || plain->entries.size + plain->records.size >= KKH_MAX_PACK_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "there are over %d targets, or over %d MiB of them",
                        KKH_MAX_TARGETS, KKH_MAX_PACK_BYTES >> 20);
    return KKH_OK;
}

/* Byte 0 of every entry comes first, then byte 1, and so on. */
bool kkh_plain_finish(kkh_plain_writer *plain, kkh_writer *block)
{
    kkh_write_u32(block, plain->count);
    kkh_write_bytes(block, plain->records.data, plain->records.size);
    uint8_t *planes = kkh_write_space(block, plain->entries.size);
    const bool whole = !block->arena.failed && !plain->records.arena.failed && !plain->entries.arena.failed;
    const size_t count = plain->entries.size / sizeof(kkh_offset);
    for (size_t entry = 0; whole && entry < count; entry++)
        for (size_t plane = 0; plane < sizeof(kkh_offset); plane++)
            planes[plane * count + entry] = plain->entries.data[entry * sizeof(kkh_offset) + plane];
    kkh_arena_release(&plain->records.arena);
    kkh_arena_release(&plain->entries.arena);
    return whole;
}
