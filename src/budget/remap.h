/* Numbering the vertices that triangles use. They keep their order, so that a run of the source's vertices is
 * still a run. One that lies in several charts of an atlas, or in several repeats of an image, gets a copy
 * for each. */
#ifndef KKH_BUDGET_REMAP_H
#define KKH_BUDGET_REMAP_H

#include "budget/atlas.h"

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
    const bool *on_head;
    bool is_distant;   /* the atlases are so small that only what is seen from afar gets room */
    uint32_t *indices; /* not numbered until kkh_remap_finish */
    uint32_t index_count;
    kkh_atlas_chart *charts; /* of every atlas */
    uint32_t chart_count;

    uint64_t *used; /* a bit for each of the source's vertices */
    /* For each of those, and then each copy: where its UVs go. At the end, its first new number. */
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

uint32_t kkh_remap_vertex_count(const kkh_remap *remap);

/* Writes the source's vertex, the chart or KKH_NONE, and the UVs in that chart's window for each new vertex.
 * It also renumbers the indices, and sets the charts' windows. */
void kkh_remap_finish(kkh_remap *remap, uint32_t *source_of, uint32_t *chart_of, float *uvs);

/* After that, the first new number of one of the source's vertices, or KKH_NONE. */
static inline uint32_t kkh_remap_first(const kkh_remap *remap, uint32_t vertex)
{
    return remap->tags[vertex];
}

#endif
