/* Where a source's vertices are kept. A person's lie in the bare body's arrays and in each part's, and most
 * are not drawn at a low level, so a reduced body takes them from there and they need never be joined. */
#ifndef KKH_BUDGET_RUNS_H
#define KKH_BUDGET_RUNS_H

#include <kkhuman/body.h>

/* Runs follow one another, and no surface's triangles leave their run. Each array starts at `first`. */
typedef struct kkh_vertex_run {
    uint32_t first, count;
    const float *positions; /* a fourth float may be read after the last, as after the normals */
    const float *normals;
    /* The rest is read only by kkh_reduce. */
    const float *uvs;
    bool has_unit_uvs; /* they are known to lie from 0 to 1 */
    const uint16_t *joints;
    const float *weights;
    bool is_on_other_rig;
    const uint32_t *source_vertex; /* or NULL */
} kkh_vertex_run;

typedef struct kkh_vertex_runs {
    uint32_t count;
    const kkh_vertex_run *items;
    /* Parts are weighted on the pack's rig, whatever the source's. This gives the source's joint for each. */
    uint32_t other_joint_count;
    const uint16_t *joint_of_other;
} kkh_vertex_runs;

/* How many of some ascending vertices come before this one. */
static inline uint32_t kkh_count_before(const uint32_t *vertices, size_t count, uint32_t vertex)
{
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += vertices[low + count / 2 - 1] < vertex ? count / 2 : 0;
    return (uint32_t)low + (count == 1 && vertices[low] < vertex);
}

static inline uint32_t kkh_run_end(const kkh_vertex_run *run, const uint32_t *vertices, size_t count)
{
    return kkh_count_before(vertices, count, run->first + run->count);
}

static inline bool kkh_uvs_are_unit(const float *uvs, size_t vertex_count)
{
    unsigned outside = 0;
    for (size_t at = 0; at < 2 * vertex_count; at++)
        outside |= (unsigned)(uvs[at] < 0.0f) | (unsigned)(uvs[at] > 1.0f);
    return outside == 0;
}

#endif
