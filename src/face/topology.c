#include "face/topology.h"

#include "geometry/adjacency.h"

#include <string.h>

/* In millimetres from between the eyes. */
static const float pushes_bottom = -125.0f, pushes_top = 65.0f, pushes_back = -45.0f;
static const float smoothing_top = -23.0f;

static bool is_in_reach_of_pushes(const kkh_skin_survey *survey, uint32_t source)
{
    const kkh_vec3 at = survey->coords[source].at;
    return source < survey->skin_count && at.y > pushes_bottom && at.y < pushes_top && at.z > pushes_back;
}

static uint32_t add_node(kkh_face_topology *topology, const kkh_body *body, uint32_t vertex)
{
    uint32_t *node = &topology->node_of[body->source_vertex[vertex]];
    if (*node == KKH_NONE) {
        *node = topology->node_count++;
        topology->nodes[*node] = (kkh_face_node){.vertex = vertex};
    }
    return *node;
}

static void find_nodes(const kkh_skin_survey *survey, kkh_face_topology *topology)
{
    const kkh_body *body = survey->body;
    memset(topology->node_of, 0xFF, survey->pack->info.vertex_count * sizeof *topology->node_of);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const bool is_pushed = is_in_reach_of_pushes(survey, body->source_vertex[vertex]);
        if (is_pushed || kkh_face_bones_move(topology, body->joints + 4 * (size_t)vertex,
                                             body->weights + 4 * (size_t)vertex))
            topology->nodes[add_node(topology, body, vertex)].is_pushed = is_pushed;
    }
    topology->moving_count = topology->node_count;
    for (uint32_t first = 0; first < body->index_count; first += 3) {
        const uint32_t *corners = body->indices + first;
        const bool is_skin = first < body->surfaces[KKH_GROUP_SKIN].index_count;
        bool moves = false;
        for (size_t corner = 0; corner < 3; corner++)
            moves |= topology->node_of[body->source_vertex[corners[corner]]] < topology->moving_count;
        for (size_t corner = 0; moves && corner < 3; corner++) {
            const uint32_t node = add_node(topology, body, corners[corner]);
            topology->nodes[node].is_skin |= is_skin;
            topology->indices[topology->index_count++] = node;
        }
        topology->skin_index_count = is_skin ? topology->index_count : topology->skin_index_count;
    }
}

/* A full step takes the mean of a node's triangles, in which the node itself counts for a third. */
static void list_smoothed(const kkh_skin_survey *survey, kkh_face_topology *topology)
{
    static const float spared_lip_rings[2] = {-4.0f, 5.0f};
    for (uint32_t node = 0; node < topology->moving_count; node++) {
        const kkh_skin_coords *coords = kkh_coords_of(survey, topology->nodes[node].vertex);
        const uint32_t neighbours = kkh_group_size(&topology->neighbours, node);
        if (neighbours == 0 || coords->at.y >= smoothing_top)
            continue;
        kkh_smoothed_node *smoothed = &topology->smoothed[topology->smoothed_count++];
        smoothed->node = node;
        for (size_t stage = 0; stage < 2; stage++) {
            const float spared = spared_lip_rings[stage];
            const float given = kkh_smoothstep(spared, spared + 4.0f, coords->lip_ring) * (2.0f / 3.0f);
            smoothed->own_weight[stage] = 1.0f - given;
            smoothed->neighbour_weight[stage] = given / (float)neighbours;
        }
    }
}

/* The lids' edges are left to their bones, which keep them on the eyeball. */
static kkh_vec3 pushes_at(const kkh_skin_survey *survey, const kkh_face_shape *shape, uint32_t vertex)
{
    const kkh_skin_coords *coords = kkh_coords_of(survey, vertex);
    kkh_vec3 sum = {0.0f, 0.0f, 0.0f};
    for (const kkh_skin_push *push = shape->pushes; push < shape->pushes + shape->push_count; push++) {
        const float weight = kkh_patch_weight(coords->at, push->at, push->reach);
        if (weight > 0.0f &&
            (push->lip == 0 ||
             kkh_above_mouth(coords, kkh_v3_at(survey->body->normals, vertex)) == (push->lip > 0)))
            sum = kkh_v3_add_scaled(sum, push->by, weight);
    }
    const float left = kkh_smoothstep(-8.0f, 8.0f, coords->at.x);
    const float side = !shape->is_sided ? 1.0f : shape->on_right ? 1.0f - left : left;
    sum.x *= 2.0f * left - 1.0f;
    return kkh_v3_scale(sum, side * kkh_smoothstep(4.0f, 10.0f, coords->lid_ring));
}

static bool list_pushes(kkh_arena *scratch, const kkh_skin_survey *survey, const kkh_face_shape *shapes,
                        kkh_face_topology *topology)
{
    uint32_t count = 0;
    for (size_t shape = 0; shape < KKH_FACE_SHAPES; shape++) {
        const uint32_t nodes = shapes[shape].push_count > 0 ? topology->moving_count : 0;
        topology->pushes =
            kkh_arena_grow(scratch, topology->pushes, (size_t)count + nodes + 1, sizeof(kkh_node_push));
        if (!topology->pushes)
            return false;
        for (uint32_t node = 0; node < nodes; node++) {
            if (!topology->nodes[node].is_pushed)
                continue;
            const kkh_vec3 offset = pushes_at(survey, &shapes[shape], topology->nodes[node].vertex);
            topology->pushes[count] = (kkh_node_push){node, offset};
            count += kkh_v3_dot(offset, offset) > 0.0f;
        }
        topology->push_starts[shape + 1] = count;
    }
    return true;
}

/* The lists are made in `scratch`, and then copied at their real sizes. */
static kkh_status fill_topology(kkh_arena *arena, kkh_arena *scratch, const kkh_skin_survey *survey,
                                kkh_face_topology *topology, kkh_error *error)
{
    const kkh_rig *rig = survey->body->rig;
    const uint32_t most = survey->pack->info.vertex_count;
    const kkh_pose_units *units = NULL;
    const kkh_face_shape *shapes = NULL;
    KKH_TRY(kkh_pose_units_get(survey->pack, &units, error));
    KKH_TRY(kkh_face_shapes_get(units, &shapes, error));
    memcpy(topology->moving_bones, units->face_bones, sizeof topology->moving_bones);
    for (uint32_t bone = 0; bone < rig->joint_count; bone++)
        if (rig->parents[bone] != KKH_NONE && kkh_bit_test(topology->moving_bones, rig->parents[bone]))
            kkh_bit_set(topology->moving_bones, bone);
    topology->node_of = KKH_NEW_RAW(arena, uint32_t, most);
    topology->nodes = KKH_NEW_RAW(scratch, kkh_face_node, most);
    topology->indices = KKH_NEW_RAW(scratch, uint32_t, survey->body->index_count);
    topology->smoothed = KKH_NEW_RAW(scratch, kkh_smoothed_node, most);
    if (arena->failed || scratch->failed)
        return kkh_fail_memory(error);
    find_nodes(survey, topology);
    if (!kkh_vertex_neighbours(arena, topology->indices, topology->skin_index_count, topology->node_count,
                               &topology->neighbours) ||
        !list_pushes(scratch, survey, shapes, topology))
        return kkh_fail_memory(error);
    list_smoothed(survey, topology);
    topology->nodes = kkh_arena_copy(arena, topology->nodes, topology->node_count, sizeof(kkh_face_node));
    topology->indices = kkh_arena_copy(arena, topology->indices, topology->index_count, sizeof(uint32_t));
    topology->smoothed =
        kkh_arena_copy(arena, topology->smoothed, topology->smoothed_count, sizeof(kkh_smoothed_node));
    topology->pushes = kkh_arena_copy(arena, topology->pushes, topology->push_starts[KKH_FACE_SHAPES],
                                      sizeof(kkh_node_push));
    return arena->failed ? kkh_fail_memory(error) : KKH_OK;
}

static kkh_status build_topology(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_face_topology *topology = KKH_NEW(arena, kkh_face_topology, 1);
    if (!topology)
        return kkh_fail_memory(error);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const kkh_status status = fill_topology(arena, &scratch, context, topology, error);
    kkh_arena_release(&scratch);
    *item = topology;
    return status;
}

kkh_status kkh_face_topology_get(const kkh_skin_survey *survey, const kkh_face_topology **topology,
                                 kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(survey->pack->cache, build_topology, "", survey, &item, error));
    *topology = item;
    return KKH_OK;
}
