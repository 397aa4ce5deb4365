#include "human/bare_order.h"

#include "geometry/index_table.h"
#include "geometry/simplify.h"
#include "pack/prepared.h"

#include <stdio.h>

typedef struct reordering {
    kkh_arena *scratch;
    uint32_t count; /* of triangles */
    const uint32_t *before;
    uint32_t *after;
} reordering;

static uint64_t key_of(const uint32_t *indices, size_t triangle)
{
    const uint32_t *corners = indices + 3 * triangle;
    return (uint64_t)corners[0] << 42 | (uint64_t)corners[1] << 21 | corners[2];
}

static bool find_sources(const reordering *work, uint32_t *sources)
{
    kkh_index_table table;
    if (!kkh_index_table_make(work->scratch, work->count, &table))
        return false;
    for (uint32_t at = 0; at < work->count; at++)
        *kkh_index_table_at(&table, key_of(work->before, at)) = at;
    for (uint32_t at = 0; at < work->count; at++)
        sources[at] = *kkh_index_table_at(&table, key_of(work->after, at));
    return true;
}

/* It stores where each triangle came from, so that no file can make one up or leave one out. */
static void archive_order(kkh_archive *archive, void *object)
{
    const reordering *work = object;
    uint32_t *sources = KKH_NEW_RAW(work->scratch, uint32_t, work->count);
    uint64_t *taken = KKH_NEW(work->scratch, uint64_t, kkh_words_for(work->count));
    archive->failed = archive->out_of_memory =
        !sources || !taken || (archive->out && !find_sources(work, sources));
    kkh_archive_ids(archive, sources, work->count, 1, work->count);
    for (size_t at = 0; !archive->failed && at < work->count; at++) {
        kkh_archive_require(archive, !kkh_bit_test(taken, sources[at]));
        kkh_bit_set(taken, sources[at]);
        memcpy(work->after + 3 * at, work->before + 3 * (size_t)sources[at], 3 * sizeof *work->after);
    }
}

static kkh_status read_or_order(const kkh_pack *pack, const char *name, reordering *work,
                                uint32_t vertex_count, kkh_error *error)
{
    bool found = false;
    KKH_TRY(kkh_prepared_read(pack, name, archive_order, work, &found, error));
    if (found)
        return KKH_OK;
    memcpy(work->after, work->before, 3 * sizeof *work->after * work->count);
    KKH_TRY(kkh_order_triangles(&pack->arena.allocator, work->after, 3 * work->count, vertex_count, error));
    kkh_prepared_record(pack, name, 0, archive_order, work);
    return KKH_OK;
}

kkh_status kkh_order_bare_triangles(const kkh_pack *pack, kkh_group_kind surface, uint32_t *indices,
                                    uint32_t index_count, uint32_t vertex_count, kkh_error *error)
{
    char name[32];
    (void)snprintf(name, sizeof name, "order %u", (unsigned)surface);
    kkh_arena scratch = kkh_arena_make(&pack->arena.allocator);
    reordering work = {&scratch, index_count / 3,
                       kkh_arena_copy(&scratch, indices, index_count, sizeof *indices), indices};
    const kkh_status status =
        work.before ? read_or_order(pack, name, &work, vertex_count, error) : kkh_fail_memory(error);
    kkh_arena_release(&scratch);
    return status;
}
