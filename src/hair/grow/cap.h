/* The scalp cap: a thin shell over the skin inside the hairline, which hides it between hairs. */
#ifndef KKH_HAIR_GROW_CAP_H
#define KKH_HAIR_GROW_CAP_H

#include "hair/grow/head.h"
#include "hair/style/style.h"

typedef struct kkh_cap_mesh {
    kkh_part part;        /* its UVs are points of the chart */
    const float *heights; /* of each vertex over the skin, in radii of the scalp */
} kkh_cap_mesh;

static inline kkh_chart_point kkh_cap_point(const kkh_part *part, size_t vertex)
{
    return (kkh_chart_point){part->uvs[2 * vertex], part->uvs[2 * vertex + 1]};
}

/* From the wearer's cache: a mesh of at most `triangles`, or of none if that is too few. */
kkh_status kkh_cap_mesh_get(const kkh_wearer *wearer, const kkh_head *head, uint32_t triangles,
                            const kkh_cap_mesh **mesh, kkh_error *error);

typedef struct kkh_cap {
    kkh_part part;
    const kkh_head *head;
    const kkh_scalp *scalp; /* as the hair was grown */
    kkh_vec3 *refitted;
    const kkh_vec3 *now; /* the head's nodes at the last fit; the rest of the hair follows them too */
    const float *heights;
    const kkh_style *style;
    bool fitted;
    bool moved;     /* by the last fit */
    float paleness; /* of the hair, as the vertices' alpha was painted */
} kkh_cap;

/* Returns whether that changed it, since a drag uploads only what moved. */
static inline bool kkh_replace_point(float *points, size_t index, kkh_vec3 point)
{
    const kkh_vec3 was = kkh_v3_at(points, index);
    kkh_v3_put(points, index, point);
    return was.x != point.x || was.y != point.y || was.z != point.z;
}

/* Its material is the caller's to set. NULL if memory ran out. */
kkh_cap *kkh_cap_create(kkh_arena *arena, const kkh_cap_mesh *mesh, const kkh_head *head,
                        const kkh_scalp *scalp);

#endif
