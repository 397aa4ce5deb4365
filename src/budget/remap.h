/* Numbering the vertices that triangles use. They keep their order, so that a run of the source's vertices is
 * still a run. One that lies in several charts of an atlas, or in several repeats of an image, gets a copy
 * for each. */
#ifndef KKH_BUDGET_REMAP_H
#define KKH_BUDGET_REMAP_H

#include "budget/atlas.h"

typedef struct kkh_vertex_copy {
    uint32_t next;     /* the next copy of the same vertex, or KKH_NONE */
    uint32_t chart;    /* or KKH_NONE, to keep its UVs */
    int16_t repeat[2]; /* taken off its UVs */
} kkh_vertex_copy;

typedef struct kkh_remap {
    const kkh_body *source;
    const bool *on_head;
    uint32_t *first_copy; /* for each of the source's vertices, or KKH_NONE */
    kkh_vertex_copy *copies;
    uint32_t copy_count;
    uint32_t *indices; /* into `copies`, until kkh_remap_finish */
    uint32_t index_count;
    kkh_atlas_chart *charts; /* of every atlas */
    uint32_t chart_count;
} kkh_remap;

/* `indices` has room for all that the source draws, and `charts` for two to each surface that will be merged.
 * False if memory ran out. */
bool kkh_remap_start(kkh_arena *scratch, kkh_remap *remap, size_t index_count);

/* Adds a surface's triangles. If it is merged, it also adds its charts, with their windows and weights. */
void kkh_remap_add(kkh_remap *remap, const kkh_surface *surface, bool is_merged);

/* Writes the source's vertex and the copy for each new vertex, and renumbers the indices. After this, a
 * vertex's `first_copy` is its first new number. */
void kkh_remap_finish(kkh_remap *remap, uint32_t *source_of, uint32_t *copy_of);

/* A copy's UVs, once its chart is laid out. */
void kkh_remap_uvs(const kkh_remap *remap, const uint32_t *source_of, const uint32_t *copy_of, float *uvs);

#endif
