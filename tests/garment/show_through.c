/* Finds what shows through clothes by casting rays. It sees only the finished body, and none of the cutter's
 * own idea of what covers what. */
#include "fitting_room.h"

#include "geometry/box.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUCKETS = 1 << 15,
    MOMENTS = 4
};

#define CELL 0.025f
#define STEP 0.02f
#define OVER 0.08f /* a garment this near along a vertex's normal covers it */
#define SIGHT 1.5f /* wider than any garment, in any stride */
#define BEHIND 0.03f

typedef enum vertex_state {
    UNCOVERED,
    COVERED,
    DEEP,
    RIM
} vertex_state;

struct room_layers {
    uint32_t vertex_count;
    uint32_t triangle_count; /* of garments */
    uint32_t *corners;
    uint8_t
        *ranks; /* for each vertex: 0 if it is not drawn, 1 for the body, and then each garment outwards */
    uint8_t *states;
};

typedef struct listed_triangle {
    kkh_box box;
    uint32_t rank;
} listed_triangle;

typedef struct grid {
    const room_layers *layers;
    const float *positions;
    kkh_box box; /* around all the cloth */
    listed_triangle *listed;
    uint32_t *starts;
    uint32_t *triangles; /* in each bucket, from the outermost garment in */
} grid;

typedef struct cells {
    int low[3], high[3];
} cells;

static cells cells_of(kkh_box box)
{
    const kkh_vec3 low = kkh_v3_add_scaled(kkh_v3(500.0f, 500.0f, 500.0f), box.low, 1.0f / CELL);
    const kkh_vec3 high = kkh_v3_add_scaled(kkh_v3(500.0f, 500.0f, 500.0f), box.high, 1.0f / CELL);
    return (cells){{(int)low.x, (int)low.y, (int)low.z}, {(int)high.x, (int)high.y, (int)high.z}};
}

/* Declares x, y and z, and `bucket` for them. */
#define EACH_BUCKET(box)                                                                                     \
    for (int x = (box).low[0]; x <= (box).high[0]; x++)                                                      \
        for (int y = (box).low[1]; y <= (box).high[1]; y++)                                                  \
            for (int z = (box).low[2], bucket = 0;                                                           \
                 bucket = (x & 31) | (z & 15) << 5 | (y & 63) << 9, z <= (box).high[2]; z++)

static bool boxes_meet(const kkh_box *a, const kkh_box *b)
{
    return (a->low.x <= b->high.x) & (a->low.y <= b->high.y) & (a->low.z <= b->high.z) &
           (b->low.x <= a->high.x) & (b->low.y <= a->high.y) & (b->low.z <= a->high.z);
}

static grid grid_create(const room_layers *layers, const float *positions)
{
    grid space = {.layers = layers,
                  .positions = positions,
                  .box = KKH_BOX_EMPTY,
                  .listed = malloc((layers->triangle_count + 1) * sizeof(listed_triangle)),
                  .starts = calloc(BUCKETS + 2, sizeof(uint32_t))};
    for (uint32_t triangle = 0; triangle < layers->triangle_count; triangle++) {
        const uint32_t *corners = layers->corners + 3 * triangle;
        space.listed[triangle] =
            (listed_triangle){kkh_box_of(positions, corners, 3), layers->ranks[corners[0]]};
        space.box = kkh_box_union(space.box, space.listed[triangle].box);
        const cells box = cells_of(space.listed[triangle].box);
        EACH_BUCKET(box)
        space.starts[bucket + 2]++;
    }
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        space.starts[bucket + 2] += space.starts[bucket + 1];
    space.triangles = calloc(space.starts[BUCKETS + 1] + 1, sizeof(uint32_t));
    for (uint32_t triangle = layers->triangle_count; triangle-- > 0;) {
        const cells box = cells_of(space.listed[triangle].box);
        EACH_BUCKET(box)
        space.triangles[space.starts[bucket + 1]++] = triangle;
    }
    return space;
}

static void grid_destroy(grid *space)
{
    free(space->listed);
    free(space->starts);
    free(space->triangles);
}

typedef struct crossing {
    float distance; /* INFINITY if there is none */
    float cosine;   /* of the cloth's normal with the vertex's: above 0 if the vertex faces its inside */
    uint8_t rank;
} crossing;

/* Where a segment crosses a triangle, in lengths of the segment. */
static crossing cross(const grid *space, const uint32_t *corners, kkh_vec3 from, kkh_vec3 run,
                      kkh_vec3 normal)
{
    const kkh_vec3 a = kkh_v3_at(space->positions, corners[0]);
    const kkh_vec3 ab = kkh_v3_sub(kkh_v3_at(space->positions, corners[1]), a);
    const kkh_vec3 ac = kkh_v3_sub(kkh_v3_at(space->positions, corners[2]), a);
    const kkh_vec3 face = kkh_v3_cross(ab, ac);
    const float slope = kkh_v3_dot(run, face);
    const kkh_vec3 offset = kkh_v3_sub(a, from);
    const float share = kkh_v3_dot(offset, face) / slope;
    if (!(share >= 0.0f && share <= 1.0f))
        return (crossing){.distance = INFINITY};
    const kkh_vec3 swept = kkh_v3_cross(offset, run);
    const float u = kkh_v3_dot(ac, swept) / slope;
    const float v = -kkh_v3_dot(ab, swept) / slope;
    if (!(u >= -1e-3f && v >= -1e-3f && u + v <= 1.001f))
        return (crossing){.distance = INFINITY};
    return (crossing){share, kkh_v3_dot(kkh_v3_unit(face), normal), space->layers->ranks[corners[0]]};
}

/* The first garment outside the vertex's own within `reach` along its normal; backwards if negative.
 * `ignored` has a bit for each rank that the ray passes through. */
static crossing first_cloth(const grid *space, uint32_t vertex, kkh_vec3 normal, float reach,
                            float least_cosine, uint32_t ignored)
{
    const room_layers *layers = space->layers;
    const int steps = (int)(fabsf(reach) / STEP) + 1;
    const kkh_vec3 run = kkh_v3_scale(normal, reach / (float)steps);
    kkh_vec3 from = kkh_v3_at(space->positions, vertex);
    bool has_entered = false;
    for (int step = 0; step < steps; step++) {
        const kkh_vec3 to = kkh_v3_add(from, run);
        const kkh_box passed = {kkh_v3_min(from, to), kkh_v3_max(from, to)};
        const bool is_among_cloth = boxes_meet(&passed, &space->box);
        if (has_entered && !is_among_cloth)
            break;
        has_entered = is_among_cloth;
        const cells box = cells_of(passed);
        crossing first = {.distance = INFINITY};
        EACH_BUCKET(box)
        {
            for (uint32_t at = space->starts[bucket]; at < space->starts[bucket + 1]; at++) {
                const uint32_t triangle = space->triangles[at];
                const listed_triangle *listed = &space->listed[triangle];
                if (listed->rank <= layers->ranks[vertex])
                    break;
                if (!boxes_meet(&passed, &listed->box) || (ignored >> listed->rank & 1u))
                    continue;
                const crossing met = cross(space, layers->corners + 3 * triangle, from, run, normal);
                if (met.distance < first.distance && met.cosine >= least_cosine)
                    first = met;
            }
        }
        if (first.distance <= 1.0f)
            return (crossing){((float)step + first.distance) * fabsf(reach) / (float)steps, first.cosine,
                              first.rank};
        from = to;
    }
    return (crossing){.distance = INFINITY};
}

static bool meets_cloth(const grid *space, uint32_t vertex, kkh_vec3 normal, float reach, float least_cosine)
{
    return first_cloth(space, vertex, normal, reach, least_cosine, 0).distance < INFINITY;
}

/* A vertex that faces the inside of a garment is within it, however wide that is. One that faces the outside,
 * as a hip faces a sleeve, is in the open, and a viewer can look round that cloth unless it is close. */
static bool is_hidden(const grid *space, uint32_t vertex, kkh_vec3 normal)
{
    for (uint32_t outside = 0;;) {
        const crossing first = first_cloth(space, vertex, normal, SIGHT, -2.0f, outside);
        if (first.distance > SIGHT)
            return false;
        if (first.cosine > 0.0f || first.distance <= OVER)
            return true;
        outside |= 1u << first.rank;
    }
}

static void rank_vertices(const kkh_body *body, room_layers *layers)
{
    uint8_t garments = 0;
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++) {
        const bool is_garment = room_is_garment(surface->name);
        const uint32_t *indices = body->indices + surface->first_index;
        garments = (uint8_t)(garments + is_garment);
        for (uint32_t at = 0; at < surface->index_count; at++)
            layers->ranks[indices[at]] = is_garment ? (uint8_t)(1 + garments) : 1;
        if (is_garment) {
            memcpy(layers->corners + 3 * layers->triangle_count, indices,
                   surface->index_count * sizeof *indices);
            layers->triangle_count += surface->index_count / 3;
        }
    }
}

/* The skin is closed, so around each of its points the triangles' sides pair up, unless some were dropped. */
static void find_rims(const kkh_body *body, room_layers *layers)
{
    const kkh_surface *skin = room_surface(body, "skin");
    if (!body->source_vertex || !skin)
        return;
    const uint32_t *indices = body->indices + skin->first_index;
    uint32_t *unpaired = calloc(1 << 16, sizeof *unpaired);
    for (uint32_t at = 0; at < skin->index_count; at++) {
        const uint32_t *corners = indices + at - at % 3;
        unpaired[body->source_vertex[indices[at]]] ^=
            body->source_vertex[corners[(at + 1) % 3]] ^ body->source_vertex[corners[(at + 2) % 3]];
    }
    for (uint32_t at = 0; at < skin->index_count; at++)
        if (unpaired[body->source_vertex[indices[at]]] != 0)
            layers->states[indices[at]] = RIM;
    free(unpaired);
}

room_layers *room_layers_find(const kkh_body *body)
{
    room_layers *layers = calloc(1, sizeof *layers);
    layers->vertex_count = body->vertex_count;
    layers->corners = calloc(body->index_count, sizeof *layers->corners);
    layers->ranks = calloc(body->vertex_count, 1);
    layers->states = calloc(body->vertex_count, 1);
    rank_vertices(body, layers);
    find_rims(body, layers);
    grid space = grid_create(layers, body->positions);
    const uint32_t outermost = layers->triangle_count > 0 ? space.listed[layers->triangle_count - 1].rank : 1;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const kkh_vec3 normal = kkh_v3_at(body->normals, vertex);
        if (layers->ranks[vertex] == 0 || layers->ranks[vertex] == outermost || layers->states[vertex] == RIM)
            continue;
        if (meets_cloth(&space, vertex, normal, OVER, 0.5f) ||
            (layers->ranks[vertex] == 1 && meets_cloth(&space, vertex, normal, -0.01f, 0.9f)))
            layers->states[vertex] = COVERED;
        else if (first_cloth(&space, vertex, normal, SIGHT, -2.0f, 0).cosine >= 0.5f)
            layers->states[vertex] = DEEP;
    }
    grid_destroy(&space);
    return layers;
}

void room_layers_destroy(room_layers *layers)
{
    free(layers->corners);
    free(layers->ranks);
    free(layers->states);
    free(layers);
}

room_tally room_look_for_gaps(const room_layers *layers, const float *positions, const float *normals)
{
    room_tally tally = {0};
    grid space = grid_create(layers, positions);
    for (uint32_t vertex = 0; vertex < layers->vertex_count; vertex++) {
        if (layers->states[vertex] == UNCOVERED)
            continue;
        const kkh_vec3 normal = kkh_v3_at(normals, vertex);
        const bool is_deep = layers->states[vertex] == DEEP;
        const bool shows =
            (layers->states[vertex] == RIM || meets_cloth(&space, vertex, normal, -BEHIND, 0.5f)) &&
            !is_hidden(&space, vertex, normal);
        *(is_deep ? &tally.deep : &tally.drawn) += 1;
        *(is_deep ? &tally.deep_showing : &tally.showing) += shows;
    }
    grid_destroy(&space);
    return tally;
}

room_tally room_watch_clip(const room_layers *layers, const kkh_body *body, const kkh_clips *clips,
                           uint32_t clip, float phase)
{
    kkh_error error;
    kkh_motion *motion = kkh_motion_bind(clips, clip, body, NULL, &error);
    assert_non_null(motion);
    kkh_transform *pose = calloc(body->rig->joint_count, sizeof *pose);
    float *matrices = calloc(body->rig->joint_count, 16 * sizeof(float));
    float *posed = calloc(body->vertex_count, 6 * sizeof(float));
    const kkh_skinning skinning = {.size = sizeof skinning,
                                   .matrices = matrices,
                                   .positions = posed,
                                   .normals = posed + 3 * (size_t)body->vertex_count};
    room_tally tally = {0};
    for (uint32_t moment = 0; moment < MOMENTS; moment++) {
        const float time = kkh_clips_duration(clips, clip) * ((float)moment + phase) / MOMENTS;
        assert_ok(kkh_motion_sample(motion, body->rig, time, KKH_PLAY_LOOP, pose, &error), error);
        kkh_pose_skinning_matrices(body->rig, pose, matrices);
        assert_ok(kkh_skin(body, &skinning, &error), error);
        room_tally_add(&tally, room_look_for_gaps(layers, skinning.positions, skinning.normals));
    }
    free(posed);
    free(matrices);
    free(pose);
    kkh_motion_destroy(motion);
    return tally;
}

void room_tally_add(room_tally *sum, room_tally more)
{
    sum->drawn += more.drawn;
    sum->showing += more.showing;
    sum->deep += more.deep;
    sum->deep_showing += more.deep_showing;
}
