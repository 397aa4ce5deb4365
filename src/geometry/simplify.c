/* Moves one end of an edge onto the other, cheapest first, by Garland and Heckbert's quadric error (1997).
 * No vertex is made or moved, so a level follows every reshape and needs no weights or UVs of its own.
 *
 * Vertices at one position form a point. A point may move only along an edge that takes each of its vertices
 * to one of the other point's, which keeps UV seams whole; a point on an open edge may move only along it. */
#include "geometry/simplify.h"

#include "base/error.h"
#include "base/maths.h"
#include "geometry/groups.h"
#include "geometry/weld.h"

#include <string.h>

enum {
    MOST_AROUND = 48, /* a point with more triangles stays */
    MOST_PASSES = 100
};

static const float edge_stiffness = 4.0f; /* of open edges, against the surface's own 1 */
static const float bend_cost = 0.0025f;   /* of the edge's squared length, where the weights differ wholly */
static const float length_cost = 0.0001f; /* likewise anywhere, so that flat places keep even triangles */
static const float swing_cost = 0.1f;     /* in the place of bend_cost */

/* A sum of squared distances from planes, and the area that they stand for. */
typedef struct quadric {
    double xx, xy, xz, yy, yz, zz, x, y, z, constant, area;
} quadric;

typedef struct collapse {
    float cost;
    uint32_t from;
    uint32_t to;
} collapse;

typedef struct simplifier {
    const kkh_simplify_mesh *mesh;
    const uint32_t *point_of; /* the first vertex at the same position */
    quadric *quadrics;
    uint32_t *indices;
    uint32_t triangle_count;
    uint32_t *first; /* each point's place in `around` */
    uint32_t *around;
    uint8_t *locked; /* until the next pass, since its neighbours have changed */
    collapse *collapses;
    kkh_vertex_fate *fates; /* or NULL */
} simplifier;

/* One triangle as seen from a point: its own vertex, and the next two. */
typedef struct wedge {
    uint32_t *own;
    uint32_t vertices[2];
    uint32_t points[2];
} wedge;

typedef struct fan {
    uint32_t count;
    wedge wedges[MOST_AROUND];
} fan;

float kkh_level_share(uint32_t level)
{
    static const float shares[KKH_LEVELS] = {1.0f, 0.5f, 0.2f, 0.06f};
    return shares[level < KKH_LEVELS ? level : KKH_LEVELS - 1];
}

static kkh_vec3 place_of(const simplifier *work, uint32_t vertex)
{
    return kkh_v3_at(work->mesh->positions, vertex);
}

/* Drops the triangles that have collapsed, and lists the rest around each point. */
static void list_triangles(simplifier *work)
{
    const size_t vertex_count = work->mesh->vertex_count;
    size_t kept = 0;
    memset(work->first, 0, (vertex_count + 2) * sizeof *work->first);
    for (size_t at = 0; at < 3 * (size_t)work->triangle_count; at += 3) {
        const uint32_t *corners = work->indices + at;
        const uint32_t points[3] = {work->point_of[corners[0]], work->point_of[corners[1]],
                                    work->point_of[corners[2]]};
        if (points[0] == points[1] || points[1] == points[2] || points[2] == points[0])
            continue;
        for (size_t corner = 0; corner < 3; corner++) {
            kkh_groups_count(work->first, points[corner]);
            work->indices[kept++] = corners[corner];
        }
    }
    work->triangle_count = (uint32_t)(kept / 3);
    kkh_groups_sum(work->first, vertex_count);
    for (size_t at = 0; at < kept; at++)
        work->around[kkh_groups_place(work->first, work->point_of[work->indices[at]])] = (uint32_t)at;
}

static bool find_fan(const simplifier *work, uint32_t point, fan *found)
{
    found->count = work->first[point + 1] - work->first[point];
    for (uint32_t at = 0; found->count <= MOST_AROUND && at < found->count; at++) {
        const uint32_t index = work->around[work->first[point] + at];
        const uint32_t *corners = work->indices + (index - index % 3);
        const uint32_t next = corners[(index + 1) % 3];
        const uint32_t last = corners[(index + 2) % 3];
        found->wedges[at] =
            (wedge){work->indices + index, {next, last}, {work->point_of[next], work->point_of[last]}};
    }
    return found->count > 0 && found->count <= MOST_AROUND;
}

static uint32_t triangles_on_edge(const fan *around, uint32_t point)
{
    uint32_t count = 0;
    for (const wedge *each = around->wedges; each < around->wedges + around->count; each++)
        count += each->points[0] == point || each->points[1] == point;
    return count;
}

static void add_plane(quadric *sum, kkh_vec3 normal, kkh_vec3 through, float area)
{
    const double x = (double)normal.x, y = (double)normal.y, z = (double)normal.z, w = (double)area;
    const double d = -(x * (double)through.x + y * (double)through.y + z * (double)through.z);
    *sum = (quadric){sum->xx + w * x * x, sum->xy + w * x * y,       sum->xz + w * x * z, sum->yy + w * y * y,
                     sum->yz + w * y * z, sum->zz + w * z * z,       sum->x + w * x * d,  sum->y + w * y * d,
                     sum->z + w * z * d,  sum->constant + w * d * d, sum->area + w};
}

static void add_quadric(quadric *sum, const quadric *more)
{
    *sum = (quadric){sum->xx + more->xx,    sum->xy + more->xy,
                     sum->xz + more->xz,    sum->yy + more->yy,
                     sum->yz + more->yz,    sum->zz + more->zz,
                     sum->x + more->x,      sum->y + more->y,
                     sum->z + more->z,      sum->constant + more->constant,
                     sum->area + more->area};
}

static float mean_square_distance(const quadric *sum, kkh_vec3 place)
{
    const double x = (double)place.x, y = (double)place.y, z = (double)place.z;
    const double total = x * (sum->xx * x + 2.0 * (sum->xy * y + sum->xz * z + sum->x)) +
                         y * (sum->yy * y + 2.0 * (sum->yz * z + sum->y)) + z * (sum->zz * z + 2.0 * sum->z) +
                         sum->constant;
    return kkh_clamp((float)(total / (sum->area + 1e-30)), 0.0f, 1e30f);
}

static void start_quadrics(simplifier *work)
{
    for (uint32_t point = 0; point < work->mesh->vertex_count; point++) {
        fan around;
        if (!find_fan(work, point, &around))
            continue;
        const kkh_vec3 place = place_of(work, point);
        for (const wedge *each = around.wedges; each < around.wedges + around.count; each++) {
            const kkh_vec3 edges[2] = {kkh_v3_sub(place_of(work, each->points[0]), place),
                                       kkh_v3_sub(place_of(work, each->points[1]), place)};
            const kkh_vec3 normal = kkh_v3_cross(edges[0], edges[1]);
            add_plane(&work->quadrics[point], kkh_v3_unit(normal), place, kkh_v3_length(normal));
            for (size_t side = 0; side < 2; side++)
                if (triangles_on_edge(&around, each->points[side]) == 1)
                    add_plane(&work->quadrics[point], kkh_v3_unit(kkh_v3_cross(edges[side], normal)), place,
                              edge_stiffness * kkh_v3_dot(edges[side], edges[side]));
        }
    }
}

/* The vertex of point `to` that shares a triangle with `vertex`, or KKH_NONE. */
static uint32_t partner_of(const fan *around, uint32_t vertex, uint32_t to)
{
    uint32_t partner = KKH_NONE;
    for (const wedge *each = around->wedges; each < around->wedges + around->count; each++) {
        for (size_t side = 0; *each->own == vertex && side < 2; side++) {
            if (each->points[side] != to)
                continue;
            if (partner != KKH_NONE && partner != each->vertices[side])
                return KKH_NONE;
            partner = each->vertices[side];
        }
    }
    return partner;
}

/* True if no triangle turns over or loses its UVs or its dye, and the surface is not pinched. */
static bool may_collapse(const simplifier *work, const fan *around, uint32_t from, uint32_t to)
{
    fan other;
    if (!find_fan(work, to, &other))
        return false;
    const uint32_t on_edge = triangles_on_edge(around, to);
    for (const wedge *each = around->wedges; each < around->wedges + around->count; each++) {
        if (each->points[0] == to || each->points[1] == to)
            continue;
        const kkh_vec3 next = place_of(work, each->points[0]);
        const kkh_vec3 far_edge = kkh_v3_sub(place_of(work, each->points[1]), next);
        const kkh_vec3 before = kkh_v3_cross(far_edge, kkh_v3_sub(place_of(work, from), next));
        const kkh_vec3 after = kkh_v3_cross(far_edge, kkh_v3_sub(place_of(work, to), next));
        if (kkh_v3_dot(before, after) <= 0.3f * kkh_v3_length(before) * kkh_v3_length(after))
            return false;
        const uint32_t partner = partner_of(around, *each->own, to), *dyes = work->mesh->dyes;
        if (partner == KKH_NONE || (dyes && dyes[partner] != dyes[*each->own]))
            return false;
    }
    uint32_t shared = 0;
    for (const wedge *each = around->wedges; each < around->wedges + around->count; each++) {
        shared += each->points[0] != to && triangles_on_edge(&other, each->points[0]) > 0;
        if (on_edge == 1 && triangles_on_edge(around, each->points[1]) == 1) /* the fan's open end */
            shared += each->points[1] != to && triangles_on_edge(&other, each->points[1]) > 0;
    }
    return shared <= on_edge && around->count + other.count > 3 * on_edge;
}

/* 0 for equal weights, and 1 for no joint in common. */
static float weight_difference(const kkh_simplify_mesh *mesh, size_t a, size_t b)
{
    float common = mesh->joints ? 0.0f : 1.0f;
    for (size_t of_a = 4 * a; mesh->joints && of_a < 4 * a + 4; of_a++)
        for (size_t of_b = 4 * b; of_b < 4 * b + 4; of_b++)
            if (mesh->joints[of_a] == mesh->joints[of_b])
                common += kkh_min(mesh->weights[of_a], mesh->weights[of_b]);
    return 1.0f - common;
}

static collapse cheapest_collapse(const simplifier *work, uint32_t from)
{
    collapse best = {0.0f, from, KKH_NONE};
    fan around;
    if (!find_fan(work, from, &around))
        return best;
    bool is_open = false;
    for (uint32_t at = 0; at < around.count; at++)
        is_open = is_open || triangles_on_edge(&around, around.wedges[at].points[0]) != 2;
    const float importance = work->mesh->importance ? work->mesh->importance[from] : 1.0f;
    const float bending = work->mesh->swings_wide ? swing_cost : bend_cost;
    collapse edges[2 * MOST_AROUND];
    size_t count = 0;
    for (size_t side = 0; side < (is_open ? 2 : 1); side++) {
        for (const wedge *each = around.wedges; each < around.wedges + around.count; each++) {
            const uint32_t to = each->points[side];
            if (is_open && triangles_on_edge(&around, to) != 1)
                continue;
            const kkh_vec3 edge = kkh_v3_sub(place_of(work, to), place_of(work, from));
            const float bend = weight_difference(work->mesh, from, to);
            const float cost = importance * importance *
                               (mean_square_distance(&work->quadrics[from], place_of(work, to)) +
                                (length_cost + bending * bend * bend) * kkh_v3_dot(edge, edge));
            edges[count++] = (collapse){cost, from, to};
        }
    }
    /* The test is the dear part, and the cheapest edge usually passes it. */
    for (; count > 0; count--) {
        size_t least = 0;
        for (size_t at = 1; at < count; at++)
            least = edges[at].cost < edges[least].cost ? at : least;
        if (may_collapse(work, &around, from, edges[least].to))
            return edges[least];
        memmove(edges + least, edges + least + 1, (count - least - 1) * sizeof *edges);
    }
    return best;
}

static uint32_t cost_byte(collapse of, unsigned shift)
{
    uint32_t bits;
    memcpy(&bits, &of.cost, sizeof bits);
    return bits >> shift & 0xFF;
}

/* By cost, and then in the order that they had. Costs are not negative, so their bits sort as they do. */
static void sort_collapses(collapse *items, collapse *spare, size_t count)
{
    for (unsigned shift = 0; shift < 32; shift += 8) {
        uint32_t starts[256 + 2] = {0};
        for (size_t at = 0; at < count; at++)
            kkh_groups_count(starts, cost_byte(items[at], shift));
        kkh_groups_sum(starts, 256);
        for (size_t at = 0; at < count; at++)
            spare[kkh_groups_place(starts, cost_byte(items[at], shift))] = items[at];
        collapse *sorted = spare;
        spare = items;
        items = sorted;
    }
}

/* Returns how many triangles it took away. */
static uint32_t apply(simplifier *work, collapse chosen)
{
    fan around;
    if (work->locked[chosen.from] || work->locked[chosen.to] || !find_fan(work, chosen.from, &around))
        return 0;
    uint32_t partners[MOST_AROUND];
    for (uint32_t at = 0; at < around.count; at++)
        partners[at] = partner_of(&around, *around.wedges[at].own, chosen.to);
    for (uint32_t at = 0; at < around.count; at++) {
        if (work->fates)
            work->fates[*around.wedges[at].own].heir = partners[at];
        *around.wedges[at].own = partners[at] == KKH_NONE ? chosen.to : partners[at];
        work->locked[around.wedges[at].points[0]] = work->locked[around.wedges[at].points[1]] = 1;
    }
    work->locked[chosen.from] = 1;
    add_quadric(&work->quadrics[chosen.to], &work->quadrics[chosen.from]);
    return triangles_on_edge(&around, chosen.to);
}

/* Takes the cheaper collapses that do not touch each other. Returns whether there were any. */
static bool run_pass(simplifier *work, uint32_t goal)
{
    size_t count = 0;
    for (uint32_t point = 0; point < work->mesh->vertex_count; point++) {
        work->collapses[count] = cheapest_collapse(work, point);
        count += work->collapses[count].to != KKH_NONE;
    }
    sort_collapses(work->collapses, work->collapses + count, count);
    memset(work->locked, 0, work->mesh->vertex_count);
    uint32_t left = work->triangle_count;
    for (size_t at = 0; at < (count + 1) / 2 && left > goal; at++)
        left -= apply(work, work->collapses[at]);
    const bool any = left < work->triangle_count;
    list_triangles(work);
    return any;
}

static bool start(kkh_arena *scratch, const kkh_simplify_mesh *mesh, uint32_t goal, simplifier *work)
{
    *work = (simplifier){.mesh = mesh, .triangle_count = mesh->index_count / 3};
    work->point_of = kkh_weld(scratch, mesh->positions, mesh->vertex_count, 0.0f);
    work->quadrics = KKH_NEW(scratch, quadric, work->triangle_count > goal ? mesh->vertex_count : 0);
    work->indices = kkh_arena_copy(scratch, mesh->indices, mesh->index_count, sizeof(uint32_t));
    work->first = KKH_NEW_RAW(scratch, uint32_t, (size_t)mesh->vertex_count + 2);
    work->around = KKH_NEW_RAW(scratch, uint32_t, mesh->index_count);
    work->locked = KKH_NEW_RAW(scratch, uint8_t, mesh->vertex_count);
    work->collapses = KKH_NEW_RAW(scratch, collapse, 2 * (size_t)mesh->vertex_count);
    if (scratch->failed)
        return false;
    list_triangles(work);
    if (work->triangle_count > goal)
        start_quadrics(work);
    return true;
}

static void collapse_to(simplifier *work, uint32_t goal)
{
    for (int pass = 0; pass < MOST_PASSES && work->triangle_count > goal && run_pass(work, goal);)
        pass++;
}

kkh_status kkh_simplify(kkh_arena *arena, const kkh_simplify_mesh *mesh, uint32_t triangle_count,
                        kkh_index_list *result, kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    simplifier work;
    uint32_t *indices = NULL;
    if (start(&scratch, mesh, triangle_count, &work)) {
        collapse_to(&work, triangle_count);
        indices = kkh_arena_copy(arena, work.indices, 3 * (size_t)work.triangle_count, sizeof *indices);
    }
    kkh_arena_release(&scratch);
    if (!indices)
        return kkh_fail_memory(error);
    KKH_TRY(
        kkh_order_triangles(&arena->allocator, indices, 3 * work.triangle_count, mesh->vertex_count, error));
    *result = (kkh_index_list){3 * work.triangle_count, indices};
    return KKH_OK;
}

/* Counts a stage for the vertices that are still drawn, and follows the others' heirs to one that is. */
static void settle_fates(const simplifier *work, uint32_t stage)
{
    kkh_vertex_fate *fates = work->fates;
    for (size_t at = 0; at < 3 * (size_t)work->triangle_count; at++)
        fates[work->indices[at]].thinnings = stage + 1;
    for (kkh_vertex_fate *fate = fates; fate < fates + work->mesh->vertex_count; fate++)
        while (fate->thinnings == stage && fate->heir != KKH_NONE && fates[fate->heir].thinnings == stage)
            fate->heir = fates[fate->heir].heir;
}

kkh_status kkh_simplify_in_stages(const kkh_allocator *allocator, const kkh_simplify_mesh *mesh,
                                  const uint32_t *triangle_counts, uint32_t stage_count,
                                  kkh_vertex_fate *fates, kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(allocator);
    simplifier work;
    const bool started = start(&scratch, mesh, 0, &work);
    work.fates = fates;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        fates[vertex] = (kkh_vertex_fate){0, KKH_NONE};
    for (uint32_t stage = 0; started && stage < stage_count; stage++) {
        collapse_to(&work, triangle_counts[stage]);
        settle_fates(&work, stage);
    }
    kkh_arena_release(&scratch);
    return started ? KKH_OK : kkh_fail_memory(error);
}
