/* A girth is taken round a ring of points that is level on the base mesh and then rides the skin, so that it
 * stays at the same place on every body. Seen from above, the tape is that ring's convex hull. */
#include "sculpt/tape.h"

#include "geometry/adjacency.h"
#include "look/look.h"
#include "shape/probe.h"

enum {
    RINGS = 4,
    MOST_RING_POINTS = 256,
    MOST_CROTCH_VERTICES = 32
};

#define MIDLINE 1e-3f /* in the base mesh's decimetres, as is the next */
#define CROTCH_REACH 0.25f

/* Each ring lies where its target widens the body most. A girth is the longest of its rings. */
static const struct {
    const char *target;
    kkh_tape girth;
} ring_places[RINGS] = {{"measure/measure-bust-circ-incr", KKH_TAPE_CHEST},
                        {"measure/measure-waist-circ-incr", KKH_TAPE_WAIST},
                        {"measure/measure-hips-circ-incr", KKH_TAPE_HIPS},
                        {"buttocks/buttocks-volume-incr", KKH_TAPE_HIPS}};

typedef struct ring_point {
    uint32_t from, to;
    float along;
} ring_point;

typedef struct ring {
    uint32_t count;
    ring_point points[MOST_RING_POINTS];
} ring;

typedef struct tape {
    const kkh_outline *outline;
    kkh_shape_plan plan;
    ring rings[RINGS];
    uint32_t crotch_count;
    uint32_t crotch[MOST_CROTCH_VERTICES];
} tape;

typedef struct tape_builder {
    const kkh_pack *pack;
    kkh_vertex_set skin, used;
    int16_t *offsets;
    uint32_t *loops; /* union-find, over the vertices */
} tape_builder;

static kkh_vec3 base_at(const tape_builder *builder, uint32_t vertex)
{
    return kkh_v3_at(builder->pack->positions, vertex);
}

static float level_of(const tape_builder *builder, uint32_t target)
{
    double sum = 0.0, total = 0.0;
    kkh_layers_expand(&builder->pack->layers, target, builder->offsets);
    KKH_EACH_BIT (vertex, builder->skin.bits, builder->pack->info.vertex_count) {
        const double x = builder->offsets[3 * (size_t)vertex], z = builder->offsets[3 * (size_t)vertex + 2];
        const double weight = (x * x + z * z) * (x * x + z * z);
        sum += weight * (double)base_at(builder, vertex).y;
        total += weight;
    }
    return total > 0.0 ? (float)(sum / total) : 0.0f;
}

/* Whether the edge that leaves this corner is the skin's, and rises through the level. */
static bool rises_through(const tape_builder *builder, uint32_t corner, float level, ring_point *point)
{
    const kkh_pack *pack = builder->pack;
    point->from = pack->face_vertices[corner];
    point->to = pack->face_vertices[corner - corner % 4 + (corner + 1) % 4];
    const float low = base_at(builder, point->from).y, high = base_at(builder, point->to).y;
    if (kkh_pack_face_kind(pack, corner / 4) != KKH_GROUP_SKIN || low >= level || high < level)
        return false;
    point->along = (level - low) / (high - low);
    return true;
}

/* The level also cuts the arms, so this takes only the loop that comes nearest to the midline. */
static bool find_ring(tape_builder *builder, float level, ring *found)
{
    const kkh_pack *pack = builder->pack;
    uint32_t inmost = KKH_NONE;
    ring_point point;
    for (uint32_t vertex = 0; vertex < pack->info.vertex_count; vertex++)
        builder->loops[vertex] = vertex;
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++) {
        if (!rises_through(builder, corner, level, &point))
            continue;
        const uint32_t root = kkh_set_root(builder->loops, point.from);
        for (uint32_t other = corner - corner % 4; other <= (corner | 3); other++)
            builder->loops[kkh_set_root(builder->loops, pack->face_vertices[other])] = root;
        if (inmost == KKH_NONE || fabsf(base_at(builder, point.from).x) < fabsf(base_at(builder, inmost).x))
            inmost = point.from;
    }
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++) {
        if (!rises_through(builder, corner, level, &point) ||
            kkh_set_root(builder->loops, point.from) != kkh_set_root(builder->loops, inmost))
            continue;
        if (found->count == MOST_RING_POINTS)
            return false;
        found->points[found->count++] = point;
        kkh_bit_set(builder->used.bits, point.from);
        kkh_bit_set(builder->used.bits, point.to);
    }
    return found->count >= 3;
}

/* The skin's lowest vertices on the midline. */
static bool find_crotch(tape_builder *builder, tape *made)
{
    float lowest = INFINITY;
    for (int pass = 0; pass < 2; pass++) {
        KKH_EACH_BIT (vertex, builder->skin.bits, builder->pack->info.vertex_count) {
            const kkh_vec3 at = base_at(builder, vertex);
            if (fabsf(at.x) > MIDLINE)
                continue;
            lowest = kkh_min(lowest, at.y);
            if (pass == 1 && at.y < lowest + CROTCH_REACH && made->crotch_count < MOST_CROTCH_VERTICES) {
                made->crotch[made->crotch_count++] = vertex;
                kkh_bit_set(builder->used.bits, vertex);
            }
        }
    }
    return made->crotch_count > 0;
}

static kkh_status build_tape(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_pack *pack = context;
    tape *made = KKH_NEW(arena, tape, 1);
    tape_builder *builder = KKH_NEW(arena, tape_builder, 1);
    int16_t *offsets = KKH_NEW_RAW(arena, int16_t, 3 * (size_t)pack->info.vertex_count);
    uint32_t *loops = KKH_NEW_RAW(arena, uint32_t, pack->info.vertex_count);
    if (arena->failed)
        return kkh_fail_memory(error);
    builder->pack = pack;
    builder->offsets = offsets;
    builder->loops = loops;
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++)
        if (kkh_pack_face_kind(pack, corner / 4) == KKH_GROUP_SKIN)
            kkh_bit_set(builder->skin.bits, pack->face_vertices[corner]);
    bool found = find_crotch(builder, made);
    for (size_t at = 0; found && at < RINGS; at++) {
        const uint32_t target = kkh_pack_find_target(pack, ring_places[at].target);
        found = target != KKH_NONE && find_ring(builder, level_of(builder, target), &made->rings[at]);
    }
    if (!found)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                        "the tape needs a pack with MakeHuman's measure sliders");
    KKH_TRY(kkh_outline_get(pack, &made->outline, error));
    kkh_outline_add(made->outline, KKH_DOWN, &builder->used);
    kkh_outline_add(made->outline, KKH_UP, &builder->used);
    KKH_TRY(kkh_probe_build(arena, pack, &builder->used, &made->plan, error));
    kkh_arena_free(arena, loops);
    kkh_arena_free(arena, offsets);
    kkh_arena_free(arena, builder);
    *item = made;
    return KKH_OK;
}

/* The length of the hull's front or back, as `side` is 1 or -1. The points are level, and in order of x. */
static float half_hull(const kkh_vec3 *points, uint32_t count, float side)
{
    kkh_vec3 hull[MOST_RING_POINTS];
    uint32_t kept = 0;
    for (uint32_t at = 0; at < count; at++) {
        const kkh_vec3 next = points[side > 0.0f ? at : count - 1 - at];
        while (kept >= 2 &&
               kkh_v3_cross(kkh_v3_sub(hull[kept - 1], hull[kept - 2]), kkh_v3_sub(next, hull[kept - 2])).y <=
                   0.0f)
            kept--;
        hull[kept++] = next;
    }
    float length = 0.0f;
    for (uint32_t at = 1; at < kept; at++)
        length += kkh_v3_distance(hull[at - 1], hull[at]);
    return length;
}

static bool comes_before(kkh_vec3 a, kkh_vec3 b)
{
    return a.x < b.x || (a.x == b.x && a.z < b.z);
}

static float girth_of(const ring *around, const kkh_shape *shape)
{
    kkh_vec3 points[MOST_RING_POINTS];
    for (uint32_t count = 0; count < around->count; count++) {
        const ring_point *point = &around->points[count];
        kkh_vec3 next = kkh_v3_lerp(kkh_shape_vertex(shape, point->from), kkh_shape_vertex(shape, point->to),
                                    point->along);
        next.y = 0.0f;
        uint32_t at = count;
        for (; at > 0 && comes_before(next, points[at - 1]); at--)
            points[at] = points[at - 1];
        points[at] = next;
    }
    return half_hull(points, around->count, 1.0f) + half_hull(points, around->count, -1.0f);
}

static void read_all(const tape *found, const float *values, float metres[KKH_TAPE_COUNT])
{
    kkh_probe probe;
    kkh_probe_run(&probe, &found->plan, values);
    metres[KKH_TAPE_HEIGHT] = kkh_outline_reach(found->outline, KKH_UP, &probe.shape);
    metres[KKH_TAPE_CHEST] = metres[KKH_TAPE_WAIST] = metres[KKH_TAPE_HIPS] = 0.0f;
    for (size_t at = 0; at < RINGS; at++) {
        float *girth = &metres[ring_places[at].girth];
        *girth = kkh_max(*girth, girth_of(&found->rings[at], &probe.shape));
    }
    float lowest = INFINITY;
    for (uint32_t at = 0; at < found->crotch_count; at++)
        lowest = kkh_min(lowest, kkh_shape_vertex(&probe.shape, found->crotch[at]).y);
    metres[KKH_TAPE_INSIDE_LEG] = lowest;
}

kkh_status kkh_tape_read(const kkh_pack *pack, const float *values, float metres[KKH_TAPE_COUNT],
                         kkh_error *error)
{
    const void *item = NULL;
    pack = kkh_pack_for_values(pack, values);
    KKH_TRY(kkh_cache_get(pack->cache, build_tape, "", pack, &item, error));
    read_all(item, values, metres);
    return KKH_OK;
}

kkh_status kkh_look_get_tape(const kkh_look *look, float metres[KKH_TAPE_COUNT], kkh_error *error)
{
    if (!look || !look->pack || !metres)
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "the look is NULL or has no sliders, or the measures are NULL");
    float values[KKH_MAX_SLIDERS];
    kkh_look_shape_values(look, values);
    return kkh_tape_read(look->pack, values, metres, error);
}
