/* Numbering the vertices that triangles use. They keep their order, so that a run of the source's vertices is
 * still a run. One that lies in several charts of an atlas, or in several repeats of an image, gets a copy
 * for each. */
#ifndef KKH_BUDGET_REMAP_H
#define KKH_BUDGET_REMAP_H

#include "budget/atlas.h"
#include "budget/runs.h"

enum {
    KKH_MOST_CHARTS = (1 << 17) - 1
};

/* How a surface's UVs get into an atlas. */
typedef enum kkh_charting {
    KKH_CHART_NONE,  /* they stay as they are */
    KKH_CHART_FLAT,  /* the surface shows only its images' means */
    KKH_CHART_WINDOW /* it shows a window on them */
} kkh_charting;

typedef struct kkh_remap {
    const kkh_body *source;
    const kkh_vertex_run *runs;
    uint32_t run_count;
    const uint16_t *joint_of_other;
    const bool *on_head;
    kkh_kernel kernel;
    bool is_distant;   /* the atlases are so small that only what is seen from afar gets room */
    uint32_t *indices; /* not numbered until kkh_remap_finish */
    uint32_t index_count;
    kkh_atlas_chart *charts; /* of every atlas */
    uint32_t chart_count;

    struct kkh_added_surface *added;
    uint32_t added_count;
    uint32_t *tags_in_run;   /* for each run: how many its triangles may have, or more */
    uint32_t *triangle_tags; /* where each one's UVs go */
    uint8_t *is_used;        /* for each of the source's vertices */
    uint64_t *used;          /* the same as bits */
    /* For each of those that is used, and then each copy: its tag. At the end, its first new number. */
    uint32_t *tags;
    struct kkh_vertex_copy *copies; /* of the vertices that have several */
    uint32_t copy_count;
    uint32_t extra_count; /* of copies besides each vertex's first */
} kkh_remap;

/* `indices` has room for all that the source draws, and `charts` for two to each surface that will be merged.
 * False if memory ran out. */
bool kkh_remap_start(kkh_arena *scratch, kkh_remap *remap, size_t index_count);

/* Adds a surface's triangles, and its charts with their weights. */
void kkh_remap_add(kkh_remap *remap, const kkh_surface *surface, kkh_charting charting);

/* For when all are added. Returns the count of new vertices. */
uint32_t kkh_remap_split(kkh_remap *remap);

/* Writes the source's vertex, the chart or KKH_NONE, and the UVs in that chart's window for each new vertex.
 * It also renumbers the indices, and sets the charts' windows. */
void kkh_remap_finish(kkh_remap *remap, uint32_t *source_of, uint32_t *chart_of, float *uvs);

/* The end of the vertices from `first` on that lie in its chart. */
size_t kkh_chart_end(const uint32_t *chart_of, size_t first, size_t count);

/* After kkh_remap_finish, the first new number of one of the source's vertices, or KKH_NONE. */
static inline uint32_t kkh_remap_first(const kkh_remap *remap, uint32_t vertex)
{
    return remap->is_used[vertex] ? remap->tags[vertex] : KKH_NONE;
}

#endif
