/* The triangles of the reference skin that a beard grows on. */
#ifndef KKH_HAIR_BEARD_PATCH_H
#define KKH_HAIR_BEARD_PATCH_H

#include "base/random.h"
#include "geometry/aabb_tree.h"
#include "hair/beard/beard_style.h"

/* The context of a cache's builders. */
typedef struct kkh_beard_request {
    kkh_cache *cache;
    const kkh_skin_survey *survey;
    const kkh_beard_style *style;
    uint32_t level;
} kkh_beard_request;

typedef struct kkh_beard_patch {
    const kkh_skin_survey *survey;
    const kkh_beard_style *style;
    uint32_t vertex_count;
    uint32_t *vertices; /* the body's */
    kkh_vec3 *places;   /* in the survey's millimetres */
    uint32_t triangle_count;
    uint32_t *indices;
    float *areas; /* of the triangles up to and including each */
    kkh_aabb_tree tree;
} kkh_beard_patch;

/* Styles that shave the same skin share its arrays, which are the cache's. */
kkh_status kkh_beard_patch_get(const kkh_beard_request *request, kkh_beard_patch *patch, kkh_error *error);

/* Likewise, the patch's triangles at the request's level. */
kkh_status kkh_beard_patch_thin(const kkh_beard_request *request, kkh_index_list *triangles,
                                kkh_error *error);

static inline float kkh_beard_patch_area(const kkh_beard_patch *patch)
{
    return patch->triangle_count > 0 ? patch->areas[patch->triangle_count - 1] : 0.0f;
}

/* A point of the skin that follows three of the body's vertices. */
typedef struct kkh_beard_anchor {
    uint32_t vertices[3];
    float weights[3];
} kkh_beard_anchor;

typedef struct kkh_beard_root {
    kkh_beard_anchor anchor;
    kkh_vec3 at, normal;
    kkh_beard_growth growth;
} kkh_beard_root;

kkh_beard_root kkh_beard_root_at(const kkh_beard_patch *patch, uint32_t triangle, const float weights[3]);

/* A random point of the triangle that lies a fraction `t` through the patch's area. */
kkh_beard_root kkh_beard_scatter(const kkh_beard_patch *patch, float t, kkh_random *random);

/* Each half of the lower face lies in the unit square, as seen from inside the head. */
void kkh_beard_uv(kkh_vec3 at, float uv[2]);

#endif
