#include "export/tint/pages.h"

#include "geometry/adjacency.h"
#include "geometry/triangles.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    DARK_GREEN = 170, /* of a vertex colour, where the lightest has 255 */
    LEAST_PILE = 8,   /* of charts on the same texels; fewer may be unlike panels of cloth */
    MOST_PILES = 32,
    CANDIDATES = 24 /* that are tried in a pile */
};

kkh_texel_rect kkh_texel_rect_around(const float low[2], const float high[2])
{
    int32_t first[2];
    int32_t size[2];
    for (size_t axis = 0; axis < 2; axis++) {
        first[axis] = KKH_TINT_BLOCK * (int32_t)floorf((low[axis] - KKH_TINT_GUTTER) / KKH_TINT_BLOCK);
        size[axis] = KKH_TINT_BLOCK * ((int32_t)floorf((high[axis] + KKH_TINT_GUTTER) / KKH_TINT_BLOCK) + 1) -
                     first[axis];
    }
    return (kkh_texel_rect){first[0], first[1], size[0], size[1]};
}

static void measure_triangles(kkh_tint_job *job, uint32_t *keys)
{
    const kkh_primitive *primitive = job->primitive;
    const bool splits_dark = primitive->material.alpha_mode == KKH_ALPHA_OPAQUE; /* hair cards stay whole */
    for (size_t triangle = 0; triangle < primitive->index_count / 3; triangle++) {
        const uint32_t *corners = primitive->indices + 3 * triangle;
        kkh_vec3 points[3];
        kkh_vec3 places[3];
        bool dark = false;
        for (size_t at = 0; at < 3; at++) {
            dark |= primitive->colours[4 * (size_t)corners[at] + 1] < DARK_GREEN;
            points[at] = kkh_v3_at(primitive->body->positions, primitive->sources[corners[at]]);
            places[at] =
                kkh_v3(job->places[2 * (size_t)corners[at]], job->places[2 * (size_t)corners[at] + 1], 0.0f);
        }
        const float turn = kkh_area_normal(places[0], places[1], places[2]).z;
        job->kinds[triangle] = (uint8_t)((turn > 1e-4f    ? 0
                                          : turn < -1e-4f ? 1
                                                          : 2) +
                                         (dark && splits_dark ? 3 : 0));
        job->areas[triangle] =
            kkh_clamp(kkh_v3_length(kkh_area_normal(points[0], points[1], points[2])), 1e-12f, 1e12f);
        for (size_t at = 0; at < 3; at++)
            keys[3 * triangle + at] = KKH_TINT_KINDS * corners[at] + job->kinds[triangle];
    }
}

static kkh_tint_chart describe_chart(const kkh_tint_job *job, const uint32_t *triangles, uint32_t count)
{
    kkh_tint_chart chart = {.triangles = triangles, .triangle_count = count, .error = 255.0f};
    float low[2] = {FLT_MAX, FLT_MAX};
    float high[2] = {-FLT_MAX, -FLT_MAX};
    for (size_t at = 0; at < count; at++) {
        chart.area += job->areas[triangles[at]];
        for (size_t corner = 0; corner < 3; corner++) {
            const float *place =
                job->places + 2 * (size_t)job->primitive->indices[3 * (size_t)triangles[at] + corner];
            for (size_t axis = 0; axis < 2; axis++) {
                low[axis] = kkh_min(low[axis], place[axis]);
                high[axis] = kkh_max(high[axis], place[axis]);
            }
        }
    }
    chart.rect = kkh_texel_rect_around(low, high);
    for (size_t at = 0; at < KKH_TINT_PROFILE; at++) {
        const size_t triangle = triangles[(2 * at + 1) * count / KKH_TINT_PROFILE / 2];
        size_t green = 0;
        for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
            green += job->primitive->colours[4 * (size_t)job->primitive->indices[corner] + 1];
        chart.profile[at] = job->gain_of[KKH_TINT_MARGIN + green * KKH_TINT_STEPS / 3 / 255];
    }
    return chart;
}

static int compare_charts(const void *first, const void *second)
{
    const kkh_tint_chart *a = first;
    const kkh_tint_chart *b = second;
    if (a->area != b->area)
        return a->area > b->area ? -1 : 1;
    return (a->triangles[0] > b->triangles[0]) - (a->triangles[0] < b->triangles[0]);
}

bool kkh_tint_find_charts(kkh_tint_job *job)
{
    const uint32_t triangle_count = job->primitive->index_count / 3;
    const uint32_t key_count = KKH_TINT_KINDS * job->primitive->vertex_count;
    uint32_t *keys = KKH_NEW_RAW(&job->scratch, uint32_t, job->primitive->index_count);
    job->kinds = KKH_NEW_RAW(&job->scratch, uint8_t, triangle_count);
    job->areas = KKH_NEW_RAW(&job->scratch, float, triangle_count);
    if (job->scratch.failed)
        return false;
    measure_triangles(job, keys);
    const uint32_t *islands = kkh_islands(&job->scratch, keys, job->primitive->index_count, key_count);
    if (!islands)
        return false;
    for (size_t triangle = 0; triangle < triangle_count; triangle++)
        keys[triangle] = islands[keys[3 * triangle]];
    kkh_groups groups;
    if (!kkh_group_by_key(&job->scratch, keys, triangle_count, key_count, &groups))
        return false;
    size_t count = 0;
    for (size_t key = 0; key < key_count; key++)
        count += kkh_group_size(&groups, key) > 0;
    job->charts = KKH_NEW_RAW(&job->scratch, kkh_tint_chart, count);
    if (!job->charts)
        return false;
    for (size_t key = 0; key < key_count; key++)
        if (kkh_group_size(&groups, key) > 0)
            job->charts[job->chart_count++] =
                describe_chart(job, groups.items + groups.starts[key], kkh_group_size(&groups, key));
    qsort(job->charts, count, sizeof *job->charts, compare_charts);
    return true;
}

static bool share_texels(const kkh_tint_chart *a, const kkh_tint_chart *b)
{
    return memcmp(&a->rect, &b->rect, sizeof a->rect) == 0;
}

/* About how much less the pile would be off with a page that is painted from `own`. */
static float help_from(const kkh_tint_job *job, const kkh_tint_chart *own, float tolerance)
{
    float help = 0.0f;
    for (const kkh_tint_chart *chart = job->charts; chart < job->charts + job->chart_count; chart++) {
        if (chart->error <= tolerance || !share_texels(chart, own))
            continue;
        int squares = 0;
        for (size_t at = 0; at < KKH_TINT_PROFILE; at++)
            squares += (chart->profile[at] - own->profile[at]) * (chart->profile[at] - own->profile[at]);
        help += chart->area * kkh_max(chart->error - sqrtf((float)squares / KKH_TINT_PROFILE), 0.0f);
    }
    return help;
}

kkh_tint_chart *kkh_tint_typical_chart(const kkh_tint_job *job, kkh_tint_chart *like, float tolerance)
{
    kkh_tint_chart *const end = job->charts + job->chart_count;
    size_t count = 0;
    for (const kkh_tint_chart *chart = job->charts; chart < end; chart++)
        count += chart->error > tolerance && share_texels(chart, like);
    kkh_tint_chart *best = like;
    float most = 0.0f;
    size_t seen = 0;
    for (kkh_tint_chart *chart = job->charts; count >= LEAST_PILE && chart < end; chart++) {
        if (chart->error <= tolerance || !share_texels(chart, like) || seen++ % (count / CANDIDATES + 1) != 0)
            continue;
        const float help = help_from(job, chart, tolerance);
        best = help > most ? chart : best;
        most = kkh_max(help, most);
    }
    return best;
}

void kkh_tint_put_typical_first(kkh_tint_job *job)
{
    kkh_tint_chart *const end = job->charts + job->chart_count;
    size_t piles = 0;
    for (kkh_tint_chart *first = job->charts; first < end && piles < MOST_PILES; first++) {
        if (first->is_sorted)
            continue;
        piles++;
        for (kkh_tint_chart *chart = first; chart < end; chart++)
            chart->is_sorted |= share_texels(chart, first);
        kkh_tint_chart *typical = kkh_tint_typical_chart(job, first, 0.0f);
        const kkh_tint_chart largest = *first;
        *first = *typical;
        *typical = largest;
    }
}

bool kkh_tint_single_chart(kkh_tint_job *job)
{
    const uint32_t count = job->primitive->index_count / 3;
    uint32_t *triangles = KKH_NEW_RAW(&job->scratch, uint32_t, count);
    job->areas = KKH_NEW_RAW(&job->scratch, float, count);
    job->charts = KKH_NEW_RAW(&job->scratch, kkh_tint_chart, 1);
    if (job->scratch.failed)
        return false;
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        triangles[triangle] = triangle;
        job->areas[triangle] = 1.0f;
    }
    *job->charts = (kkh_tint_chart){.triangles = triangles, .triangle_count = count, .area = (float)count};
    return true;
}
