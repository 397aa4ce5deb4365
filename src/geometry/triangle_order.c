/* Fans out around one vertex after another, always choosing one that is still in the cache: the method of
 * Sander, Nehab and Barczak (2007). It takes linear time. */
#include "geometry/simplify.h"

#include "base/error.h"
#include "geometry/groups.h"

enum {
    CACHE_SIZE = 16
};

typedef struct ordering {
    const uint32_t *indices;
    uint32_t index_count;
    kkh_groups corners; /* at each vertex */
    uint32_t *waiting;  /* how many of their triangles are not out yet */
    uint32_t *cached_at;
    uint8_t *is_out;
    uint32_t *recent; /* a stack of vertices, for dead ends */
    uint32_t recent_count;
    uint32_t unvisited; /* an index before which no vertex waits */
    uint32_t clock;
} ordering;

/* Among the vertices just written, the oldest whose fan will not push it out of the cache. */
static uint32_t next_hub(ordering *order, const uint32_t *written, const uint32_t *end)
{
    uint32_t best = KKH_NONE;
    uint32_t best_score = 0;
    for (; written < end; written++) {
        const uint32_t age = order->clock - order->cached_at[*written];
        const uint32_t score = age + 2 * order->waiting[*written] <= CACHE_SIZE ? age + 1 : 1;
        if (order->waiting[*written] > 0 && score > best_score) {
            best_score = score;
            best = *written;
        }
    }
    while (best == KKH_NONE && order->recent_count > 0)
        if (order->waiting[order->recent[--order->recent_count]] > 0)
            best = order->recent[order->recent_count];
    for (; best == KKH_NONE && order->unvisited < order->index_count; order->unvisited++)
        if (order->waiting[order->indices[order->unvisited]] > 0)
            best = order->indices[order->unvisited];
    return best;
}

static uint32_t *write_fan(ordering *order, uint32_t hub, uint32_t *out)
{
    for (uint32_t at = order->corners.starts[hub]; at < order->corners.starts[hub + 1]; at++) {
        const size_t triangle = order->corners.items[at] / 3;
        for (size_t corner = 0; !order->is_out[triangle] && corner < 3; corner++) {
            const uint32_t vertex = *out++ = order->indices[3 * triangle + corner];
            order->recent[order->recent_count++] = vertex;
            order->waiting[vertex]--;
            if (order->clock - order->cached_at[vertex] > CACHE_SIZE)
                order->cached_at[vertex] = order->clock++;
        }
        order->is_out[triangle] = 1;
    }
    return out;
}

kkh_status kkh_order_triangles(const kkh_allocator *allocator, uint32_t *indices, uint32_t index_count,
                               uint32_t vertex_count, kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(allocator);
    ordering order = {.index_count = index_count, .clock = CACHE_SIZE + 1};
    order.indices = kkh_arena_copy(&scratch, indices, index_count, sizeof *indices);
    order.waiting = KKH_NEW(&scratch, uint32_t, vertex_count);
    order.cached_at = KKH_NEW(&scratch, uint32_t, vertex_count);
    order.is_out = KKH_NEW(&scratch, uint8_t, index_count / 3);
    order.recent = KKH_NEW_RAW(&scratch, uint32_t, index_count);
    const bool ready =
        !scratch.failed && kkh_group_by_key(&scratch, indices, index_count, vertex_count, &order.corners);
    if (ready) {
        for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
            order.waiting[vertex] = kkh_group_size(&order.corners, vertex);
        for (uint32_t hub = next_hub(&order, indices, indices); hub != KKH_NONE;) {
            const uint32_t *fan = indices;
            indices = write_fan(&order, hub, indices);
            hub = next_hub(&order, fan, indices);
        }
    }
    kkh_arena_release(&scratch);
    return ready ? KKH_OK : kkh_fail_memory(error);
}
