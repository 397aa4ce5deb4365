#include "io/obj/triangles.h"

#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

enum {
    FREE_EAR_TESTS = 1 << 24,
    EAR_TESTS_PER_CORNER = 64
};

typedef struct numbered_corner {
    kkh_obj_corner corner;
    uint32_t number;
} numbered_corner;

typedef struct polygon {
    uint32_t count;
    uint32_t vertices[KKH_OBJ_MAX_FACE_CORNERS];
    kkh_vec3 points[KKH_OBJ_MAX_FACE_CORNERS];
    kkh_vec3 normal;
    int64_t tests_left; /* for the whole file: cutting ears is cubic at worst */
} polygon;

static int compare_corners(const void *first, const void *second)
{
    const kkh_obj_corner a = ((const numbered_corner *)first)->corner;
    const kkh_obj_corner b = ((const numbered_corner *)second)->corner;
    if (a.position != b.position)
        return a.position < b.position ? -1 : 1;
    if (a.uv != b.uv)
        return a.uv < b.uv ? -1 : 1;
    return (a.normal > b.normal) - (a.normal < b.normal);
}

static bool turns_left(const polygon *face, kkh_vec3 a, kkh_vec3 b, kkh_vec3 c)
{
    return kkh_v3_dot(kkh_v3_cross(kkh_v3_sub(b, a), kkh_v3_sub(c, a)), face->normal) > 0.0f;
}

static bool is_ear(polygon *face, uint32_t tip)
{
    const kkh_vec3 a = face->points[(tip + face->count - 1) % face->count];
    const kkh_vec3 b = face->points[tip];
    const kkh_vec3 c = face->points[(tip + 1) % face->count];
    face->tests_left--;
    if (!turns_left(face, a, b, c))
        return false;
    for (uint32_t step = 2; step + 1 < face->count; step++) {
        const kkh_vec3 other = face->points[(tip + step) % face->count];
        face->tests_left--;
        if (turns_left(face, a, b, other) && turns_left(face, b, c, other) && !turns_left(face, a, c, other))
            return false;
    }
    return true;
}

/* A convex face becomes a fan from its first corner, and so does one that has no ear. */
static uint32_t *cut_ears(polygon *face, uint32_t *indices)
{
    face->normal = kkh_v3(0.0f, 0.0f, 0.0f);
    for (uint32_t at = 2; at < face->count; at++)
        face->normal =
            kkh_v3_add(face->normal, kkh_v3_cross(kkh_v3_sub(face->points[at - 1], face->points[0]),
                                                  kkh_v3_sub(face->points[at], face->points[0])));
    face->normal = kkh_v3_unit(face->normal);
    for (; face->count >= 3 && face->tests_left > 0; face->count--) {
        uint32_t tried = face->count == 3 ? 3 : 0;
        while (tried < face->count && !is_ear(face, (1 + tried) % face->count))
            tried++;
        const uint32_t tip = (1 + tried) % face->count;
        *indices++ = face->vertices[(tip + face->count - 1) % face->count];
        *indices++ = face->vertices[tip];
        *indices++ = face->vertices[(tip + 1) % face->count];
        const size_t after = face->count - 1 - tip;
        memmove(face->vertices + tip, face->vertices + tip + 1, after * sizeof *face->vertices);
        memmove(face->points + tip, face->points + tip + 1, after * sizeof *face->points);
    }
    return indices;
}

static kkh_status weld(kkh_arena *arena, const kkh_obj *obj, bool by_normal, uint32_t *vertex_of,
                       kkh_obj_triangles *triangles, kkh_error *error)
{
    numbered_corner *sorted = KKH_NEW_RAW(arena, numbered_corner, obj->corner_count);
    if (!sorted)
        return kkh_fail_memory(error);
    for (uint32_t at = 0; at < obj->corner_count; at++) {
        sorted[at] = (numbered_corner){obj->corners[at], at};
        sorted[at].corner.normal = by_normal ? sorted[at].corner.normal : KKH_NONE;
    }
    qsort(sorted, obj->corner_count, sizeof *sorted, compare_corners);
    for (uint32_t at = 0; at < obj->corner_count; at++) {
        if (at == 0 || compare_corners(&sorted[at - 1], &sorted[at]) != 0)
            triangles->vertices[triangles->vertex_count++] = sorted[at].corner;
        vertex_of[sorted[at].number] = triangles->vertex_count - 1;
    }
    kkh_arena_free(arena, sorted);
    return KKH_OK;
}

kkh_status kkh_obj_triangulate(kkh_arena *arena, const kkh_obj *obj, bool by_normal,
                               kkh_obj_triangles *triangles, kkh_error *error)
{
    *triangles = (kkh_obj_triangles){.index_count = 3 * (obj->corner_count - 2 * obj->face_count)};
    triangles->vertices = KKH_NEW_RAW(arena, kkh_obj_corner, obj->corner_count);
    triangles->indices = KKH_NEW_RAW(arena, uint32_t, triangles->index_count);
    uint32_t *vertex_of = KKH_NEW_RAW(arena, uint32_t, obj->corner_count);
    polygon *cut = KKH_NEW_RAW(arena, polygon, 1);
    if (!triangles->vertices || !triangles->indices || !vertex_of || !cut)
        return kkh_fail_memory(error);
    KKH_TRY(weld(arena, obj, by_normal, vertex_of, triangles, error));
    cut->tests_left = FREE_EAR_TESTS + (int64_t)EAR_TESTS_PER_CORNER * obj->corner_count;
    uint32_t *next = triangles->indices;
    for (const kkh_obj_face *face = obj->faces; face < obj->faces + obj->face_count; face++) {
        cut->count = face->corner_count;
        for (uint32_t at = 0; at < face->corner_count; at++) {
            cut->vertices[at] = vertex_of[face->first_corner + at];
            cut->points[at] = kkh_v3_at(obj->positions, obj->corners[face->first_corner + at].position);
        }
        next = cut_ears(cut, next);
        if (cut->tests_left <= 0)
            return kkh_fail(error, KKH_ERROR_TOO_LARGE,
                            "line %u: too many faces have hundreds of corners; export triangles",
                            (unsigned)face->line);
    }
    kkh_arena_free(arena, cut);
    kkh_arena_free(arena, vertex_of);
    return KKH_OK;
}
