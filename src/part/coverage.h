/* What one part really covers. It is measured once, on the reference body, by rays from the skin through the
 * triangles that the part draws. What a file claims to cover counts only where that bears it out. */
#ifndef KKH_PART_COVERAGE_H
#define KKH_PART_COVERAGE_H

#include "part/skin_map.h"
#include "part/texture.h"

enum {
    KKH_SWATCH_RAYS = 256 /* spread over the skin that is guarded under 18 */
};

/* A place on the outside of a part, over guarded skin. */
typedef struct kkh_swatch {
    uint32_t vertex;
    kkh_srgb_texel texel; /* white where the material has no image */
} kkh_swatch;

/* Constant, and it points into no pack. With no skin map there are only `hides` and the swatches. */
typedef struct kkh_coverage {
    /* Sets of skin ids. All are empty unless the part is cloth. */
    const uint64_t *under;        /* an opaque triangle lies over the point */
    const uint64_t *screens;      /* and its edge is far enough off that a change of shape will not bare it */
    const uint64_t *hides;        /* what lies lower here cannot be seen, and is not drawn */
    const int8_t *heights;        /* for each point in `under`, in order: see kkh_cover_height */
    const uint16_t *under_before; /* for each word of `under`, how many points the earlier ones have */

    uint32_t zones;      /* a bit for each kkh_zone that lies mostly under it */
    uint32_t snug_zones; /* those of them that it fits closely */
    float heel_pitch;    /* for a shoe, as kkh_heel_pitch gives it */

    /* For each point of `under` that is guarded on minors, in order, a vertex of the opaque triangle over it;
     * or KKH_NONE if that is in another part of the same file. */
    uint32_t hit_count;
    const uint32_t *hits;
    uint32_t swatch_count;
    const kkh_swatch *swatches;
    const kkh_vec3 *blurred; /* each one's texel from afar. A tailored part need not have them: see
                                kkh_blurred_texel_at */
    bool has_unknown_colour; /* its image cannot be read, so the swatches tell nothing */
} kkh_coverage;

/* Millimetres from a point of skin in `under` to the cloth. */
static inline int kkh_cover_height(const kkh_coverage *coverage, uint32_t id)
{
    const uint64_t earlier = coverage->under[id / 64] & (((uint64_t)1 << id % 64) - 1);
    return coverage->heights[coverage->under_before[id / 64] + kkh_count_bits(earlier)];
}

/* Sets `under_before` from `under`, or to NULL if memory ran out, and returns the count of `under`. */
uint32_t kkh_coverage_count_under(kkh_arena *arena, size_t words, kkh_coverage *coverage);

typedef struct kkh_coverage_request {
    const kkh_part *part;       /* its role, mesh, material and claims */
    const float *positions;     /* of its vertices on the reference */
    const kkh_image *thumbnail; /* pixels for a colour image that is a file's bytes; or NULL */
} kkh_coverage_request;

/* The result goes into `arena`. Keep it with the rest of the part's constant data. */
kkh_status kkh_coverage_measure(kkh_arena *arena, const kkh_wearer *wearer,
                                const kkh_coverage_request *request, const kkh_coverage **coverage,
                                kkh_error *error);

#endif
