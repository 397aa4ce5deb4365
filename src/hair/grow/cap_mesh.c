/* All of the cap that no slider changes: rings from the top of the head down to just past the hairline. */
#include "base/error.h"
#include "hair/grow/cap.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_COLUMNS = 44,
    LEAST_COLUMNS = 6,
    MOST_RINGS = 14
};

typedef struct cap_request {
    const kkh_head *head;
    const kkh_body *reference;
    uint32_t columns, rings;
} cap_request;

/* Far enough down that the straight edges to both neighbours pass outside the hairline. */
static float rim_at(uint32_t column, uint32_t columns)
{
    float polar = 0.0f;
    for (int step = -4; step <= 4; step++)
        polar = kkh_max(polar, kkh_hairline_polar(((float)column + 0.2f * (float)step) / (float)columns));
    return polar + 0.01f;
}

static void lay_out(const cap_request *request, float *uvs, uint16_t *joints, float *weights)
{
    for (uint32_t column = 0; column < request->columns; column++) {
        const float rim = rim_at(column, request->columns);
        for (uint32_t ring = column == 0 ? 0 : 1; ring <= request->rings; ring++) {
            const size_t i = ring ? 1 + (ring - 1) * request->columns + column : 0;
            const kkh_chart_point point = kkh_chart_of(kkh_chart_polar(
                (float)column / (float)request->columns, rim * (float)ring / (float)request->rings));
            const kkh_head_node *node = &request->head->nodes[kkh_head_nearest_node(point)];
            uvs[2 * i] = point.u;
            uvs[2 * i + 1] = point.v;
            memcpy(joints + 4 * i, node->joints, sizeof node->joints);
            memcpy(weights + 4 * i, node->weights, sizeof node->weights);
        }
    }
}

/* Where the rim is steep, quads are skewed, and only their shorter diagonal stays near the skin. */
static void join_rings(const cap_request *request, uint32_t *indices)
{
    const uint32_t columns = request->columns;
    for (uint32_t column = 0; column < columns; column++) {
        const uint32_t next = (column + 1) % columns;
        const bool falling = rim_at(next, columns) > rim_at(column, columns);
        memcpy(indices, (const uint32_t[]){0, 1 + column, 1 + next}, 3 * sizeof *indices);
        indices += 3;
        for (uint32_t upper = 1; upper < 1 + (request->rings - 1) * columns; upper += columns, indices += 6) {
            const uint32_t a = upper + column;
            const uint32_t b = upper + next;
            const uint32_t quads[2][6] = {{a, a + columns, b + columns, a, b + columns, b},
                                          {a, a + columns, b, b, a + columns, b + columns}};
            memcpy(indices, quads[falling], sizeof quads[0]);
        }
    }
}

/* Flat triangles cut into a round head. Each vertex is raised by as much as those around it would. */
static void find_heights(const kkh_part *part, const kkh_scalp *scalp, float *heights)
{
    static const float samples[][3] = {
        {0.5f, 0.5f, 0}, {0, 0.5f, 0.5f}, {0.5f, 0, 0.5f}, {0.33f, 0.33f, 0.34f}};
    for (const uint32_t *corners = part->indices; corners < part->indices + part->index_count; corners += 3) {
        float sag = 0.0f;
        for (size_t sample = 0; sample < KKH_COUNT_OF(samples); sample++) {
            kkh_vec3 flat = {0};
            kkh_vec3 direction = {0};
            for (size_t i = 0; i < 3; i++) {
                const kkh_chart_point point = kkh_cap_point(part, corners[i]);
                flat = kkh_v3_add_scaled(flat, kkh_scalp_at(scalp, point).position, samples[sample][i]);
                direction = kkh_v3_add_scaled(direction, kkh_chart_direction(point), samples[sample][i]);
            }
            const kkh_skin_point skin = kkh_scalp_at(scalp, kkh_chart_of(kkh_v3_unit(direction)));
            sag = kkh_max(sag, kkh_v3_dot(kkh_v3_sub(skin.position, flat), skin.normal));
        }
        for (size_t i = 0; i < 3; i++)
            heights[corners[i]] = kkh_max(heights[corners[i]], kkh_min(1.4f * sag / scalp->radius, 0.2f));
    }
}

static kkh_status build_mesh(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const cap_request *request = context;
    const uint32_t count = request->rings ? 1 + request->rings * request->columns : 0;
    const uint32_t index_count = request->rings ? 3 * request->columns * (2 * request->rings - 1) : 0;
    kkh_cap_mesh *mesh = KKH_NEW(arena, kkh_cap_mesh, 1);
    float *uvs = KKH_NEW(arena, float, 2 * (size_t)count);
    uint16_t *joints = KKH_NEW(arena, uint16_t, 4 * (size_t)count);
    float *weights = KKH_NEW(arena, float, 4 * (size_t)count);
    uint32_t *indices = KKH_NEW(arena, uint32_t, index_count);
    float *heights = KKH_NEW(arena, float, count);
    kkh_scalp *scalp = KKH_NEW_RAW(arena, kkh_scalp, 1);
    if (arena->failed)
        return kkh_fail_memory(error);
    *mesh = (kkh_cap_mesh){{.name = "hair",
                            .vertex_count = count,
                            .uvs = uvs,
                            .joints = joints,
                            .weights = weights,
                            .index_count = index_count,
                            .indices = indices},
                           heights};
    if (count > 0) {
        lay_out(request, uvs, joints, weights);
        join_rings(request, indices);
        kkh_scalp_measure(request->head, request->reference, scalp);
        find_heights(&mesh->part, scalp, heights);
    }
    /* The rim lies close. Further in, the cap must also clear the corners of the skull's own triangles. */
    for (uint32_t i = 0; i < count; i++) {
        const float depth = kkh_hairline_depth(&request->head->hairline, kkh_cap_point(&mesh->part, i));
        heights[i] +=
            0.012f + (request->head->may_be_coarse ? 0.024f : 0.012f) * kkh_smoothstep(-0.05f, 0.2f, depth);
    }
    kkh_arena_free(arena, scalp);
    *item = mesh;
    return KKH_OK;
}

kkh_status kkh_cap_mesh_get(const kkh_wearer *wearer, const kkh_head *head, uint32_t triangles,
                            const kkh_cap_mesh **mesh, kkh_error *error)
{
    cap_request request = {head, wearer->reference,
                           2 * (uint32_t)kkh_min(0.5f * sqrtf(1.6f * (float)triangles), 0.5f * MOST_COLUMNS),
                           0};
    if (request.columns >= LEAST_COLUMNS)
        request.rings =
            (uint32_t)kkh_min(0.5f * ((float)triangles / (float)request.columns + 1.0f), MOST_RINGS);
    char key[24];
    const void *item;
    (void)snprintf(key, sizeof key, "%u %u", (unsigned)request.columns, (unsigned)request.rings);
    KKH_TRY(kkh_cache_get(wearer->cache, build_mesh, key, &request, &item, error));
    *mesh = item;
    return KKH_OK;
}
