#include "hair/cap.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_COLUMNS = 44,
    LEAST_COLUMNS = 6
};

static void fit_cap(kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape)
{
    kkh_cap *cap = (kkh_cap *)part;
    const size_t words = kkh_words_for(kkh_blocks_for(wearer->body->vertex_count));
    cap->moved = !cap->fitted || !wearer->moved_vertices ||
                 kkh_bits_intersect(wearer->moved_vertices, cap->head->blocks, words);
    if (!cap->moved)
        return;
    if (cap->fitted) {
        kkh_head_points(cap->head, wearer->body, cap->now);
    } else {
        memcpy(cap->now, cap->scalp->points, sizeof cap->scalp->points);
        memset(shape->positions, 0, part->vertex_count * sizeof(kkh_vec3));
        kkh_bits_fill(shape->moved, kkh_blocks_for(part->vertex_count));
    }
    cap->fitted = true;
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        const kkh_chart_point point = {part->uvs[2 * (size_t)i], part->uvs[2 * (size_t)i + 1]};
        const kkh_chart_cell cell = kkh_chart_cell_of(point, KKH_HEAD_SIDE);
        const kkh_vec3 normal = kkh_v3_unit(kkh_chart_blend(cap->scalp->normals, KKH_HEAD_SIDE, cell));
        /* The rim lies close. Further in, the cap must clear the corners of a coarse skull. */
        const float depth = kkh_hairline_depth(&cap->head->hairline, point);
        const float height = cap->height + cap->clearance * kkh_smoothstep(0.0f, 0.3f, depth);
        const kkh_vec3 skin = kkh_chart_blend(cap->now, KKH_HEAD_SIDE, cell);
        if (kkh_replace_point(shape->positions, i, kkh_v3_add_scaled(skin, normal, height)))
            kkh_bit_set(shape->moved, i / KKH_BLOCK);
        kkh_v3_put(shape->normals, i, normal);
    }
}

/* Far enough down that the straight edges to both neighbours pass outside the hairline. */
static float rim_at(uint32_t column, uint32_t columns)
{
    float polar = 0.0f;
    for (int step = -4; step <= 4; step++)
        polar = kkh_max(polar, kkh_hairline_polar(((float)column + 0.2f * (float)step) / (float)columns));
    return polar + 0.008f;
}

static void join_rings(uint32_t *indices, uint32_t columns, uint32_t rings)
{
    for (uint32_t ring = 0; ring < rings; ring++) {
        for (uint32_t column = 0; column < columns; column++) {
            const uint32_t below = 1 + ring * columns + column;
            const uint32_t below_next = 1 + ring * columns + (column + 1) % columns;
            const uint32_t corners[6] = {
                ring ? below - columns : 0, below, below_next, below - columns, below_next,
                below_next - columns};
            const size_t count = ring ? 6 : 3;
            memcpy(indices, corners, count * sizeof *indices);
            indices += count;
        }
    }
}

typedef struct cap_order {
    const kkh_head *head;
    uint32_t columns, rings;
} cap_order;

/* All of the part that no slider changes. */
static kkh_status build_mesh(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const cap_order *order = context;
    const uint32_t columns = order->columns;
    const uint32_t rings = order->rings;
    const uint32_t count = rings ? 1 + rings * columns : 0;
    const uint32_t index_count = rings ? 3 * columns * (2 * rings - 1) : 0;
    kkh_part *part = KKH_NEW(arena, kkh_part, 1);
    float *uvs = KKH_NEW_RAW(arena, float, 2 * (size_t)count);
    uint16_t *joints = KKH_NEW_RAW(arena, uint16_t, 4 * (size_t)count);
    float *weights = KKH_NEW_RAW(arena, float, 4 * (size_t)count);
    uint32_t *indices = KKH_NEW_RAW(arena, uint32_t, index_count);
    if (arena->failed)
        return kkh_fail_memory(error);
    float rims[MOST_COLUMNS];
    for (uint32_t column = 0; column < columns; column++)
        rims[column] = rim_at(column, columns);
    for (size_t i = 0; i < count; i++) {
        const size_t column = i ? (i - 1) % columns : 0;
        const size_t ring = i ? (i - 1) / columns + 1 : 0;
        const kkh_chart_point point = kkh_chart_of(
            kkh_chart_polar((float)column / (float)columns, rims[column] * (float)ring / (float)rings));
        const kkh_head_node *node = &order->head->nodes[kkh_head_nearest_node(point)];
        uvs[2 * i] = point.u;
        uvs[2 * i + 1] = point.v;
        memcpy(joints + 4 * i, node->joints, sizeof node->joints);
        memcpy(weights + 4 * i, node->weights, sizeof node->weights);
    }
    join_rings(indices, columns, rings);
    *part = (kkh_part){.name = "hair",
                       .vertex_count = count,
                       .uvs = uvs,
                       .joints = joints,
                       .weights = weights,
                       .index_count = index_count,
                       .indices = indices,
                       .regrows = true,
                       .fit = fit_cap};
    *item = part;
    return KKH_OK;
}

kkh_status kkh_cap_create(kkh_arena *arena, kkh_cache *cache, const kkh_head *head, const kkh_scalp *scalp,
                          uint32_t triangles, kkh_cap **cap, kkh_error *error)
{
    cap_order order = {head,
                       2 * (uint32_t)kkh_min(0.5f * sqrtf(1.6f * (float)triangles), 0.5f * MOST_COLUMNS), 0};
    if (order.columns >= LEAST_COLUMNS)
        order.rings = (uint32_t)kkh_min(0.5f * ((float)triangles / (float)order.columns + 1.0f), 14.0f);
    char key[24];
    const void *mesh;
    (void)snprintf(key, sizeof key, "%u %u", (unsigned)order.columns, (unsigned)order.rings);
    KKH_TRY(kkh_cache_get(cache, build_mesh, key, &order, &mesh, error));
    kkh_vec3 *now = KKH_NEW_RAW(arena, kkh_vec3, KKH_HEAD_NODES);
    *cap = KKH_NEW(arena, kkh_cap, 1);
    if (!now || !*cap)
        return kkh_fail_memory(error);
    /* Flat triangles cut into a round head, and the fewer they are the deeper. */
    const float step = 2.0f * KKH_PI / kkh_max((float)order.columns, 1.0f);
    **cap = (kkh_cap){.part = *(const kkh_part *)mesh,
                      .head = head,
                      .scalp = scalp,
                      .now = now,
                      .height = scalp->radius * (0.013f + kkh_min(0.36f * step * step, 0.15f)),
                      .clearance = scalp->radius * (head->may_be_coarse ? 0.022f : 0.011f)};
    return KKH_OK;
}
