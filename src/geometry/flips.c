#include "geometry/flips.h"

#include "base/maths.h"
#include "geometry/adjacency.h"

static const float least_flatness = 0.7f; /* the cosine between two triangles, before a flip and after it */
static const float least_gain = 1.05f;

typedef struct facet {
    kkh_vec3 normal;
    float fatness; /* in proportion to its area over the sum of its sides' squares */
} facet;

static facet facet_of(const float *positions, uint32_t a, uint32_t b, uint32_t c)
{
    const kkh_vec3 ab = kkh_v3_sub(kkh_v3_at(positions, b), kkh_v3_at(positions, a));
    const kkh_vec3 ac = kkh_v3_sub(kkh_v3_at(positions, c), kkh_v3_at(positions, a));
    const kkh_vec3 bc = kkh_v3_sub(ac, ab), area = kkh_v3_cross(ab, ac);
    const float squares = kkh_v3_dot(ab, ab) + kkh_v3_dot(ac, ac) + kkh_v3_dot(bc, bc);
    return (facet){kkh_v3_unit(area), kkh_v3_length(area) / kkh_max(squares, 1e-12f)};
}

/* The place in `indices` where an edge starts, or `count`. */
static uint32_t find_edge(const uint32_t *indices, uint32_t count, uint32_t from, uint32_t to)
{
    uint32_t at = 0;
    while (at < count && (indices[at] != from || indices[kkh_next_corner(at)] != to))
        at++;
    return at;
}

static bool is_better_flipped(const float *positions, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const facet now[2] = {facet_of(positions, a, b, c), facet_of(positions, b, a, d)};
    const facet then[2] = {facet_of(positions, a, d, c), facet_of(positions, b, c, d)};
    return kkh_v3_dot(now[0].normal, now[1].normal) > least_flatness &&
           kkh_v3_dot(then[0].normal, then[1].normal) > least_flatness &&
           kkh_min(then[0].fatness, then[1].fatness) > least_gain * kkh_min(now[0].fatness, now[1].fatness);
}

/* Each flip fattens the thinner of two triangles, so the passes come to an end. */
void kkh_flip_slivers(const float *positions, const bool *is_free, uint32_t *indices, uint32_t index_count)
{
    for (bool flipped = true; flipped;) {
        flipped = false;
        for (uint32_t at = 0; at < index_count; at++) {
            const uint32_t next = kkh_next_corner(at);
            const uint32_t a = indices[at], b = indices[next], c = indices[kkh_next_corner(next)];
            if (a > b || !is_free[a] || !is_free[b] || !is_free[c])
                continue;
            const uint32_t twin = find_edge(indices, index_count, b, a);
            if (twin == index_count)
                continue;
            const uint32_t d = indices[kkh_next_corner(kkh_next_corner(twin))];
            if (!is_free[d] || !is_better_flipped(positions, a, b, c, d) ||
                find_edge(indices, index_count, c, d) < index_count)
                continue;
            indices[next] = d;
            indices[kkh_next_corner(twin)] = c;
            flipped = true;
        }
    }
}
