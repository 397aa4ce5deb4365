#include "custom/helpers.h"

#include "geometry/aabb_tree.h"

/* A solid follows the skin within this many times its distance to the nearest, so that the far side of a limb
 * counts too. The reach is never less than the solid's own size, or than takes in the nearest triangle. */
static const float reach_by_depth = 2.5f;
static const float reach_by_corner = 1.5f;

static bool is_known(const kkh_body_match *match, uint32_t vertex)
{
    return match->source_of[vertex] != KKH_NONE;
}

static bool is_solid(const kkh_pack *pack, uint32_t group)
{
    return pack->group_kinds[group] != KKH_GROUP_SKIN && pack->group_kinds[group] != KKH_GROUP_HELPER;
}

/* The triangles of the skin that the sculpt has whole. */
static uint32_t list_triangles(const kkh_body_match *match, uint32_t *indices)
{
    const kkh_pack *pack = match->pack;
    uint32_t count = 0;
    for (uint32_t half = 0; half < 2 * pack->face_count; half++) {
        const uint32_t *face = pack->face_vertices + 4 * (size_t)(half / 2);
        const uint32_t corners[3] = {face[0], face[1 + half % 2], face[2 + half % 2]};
        if (kkh_pack_face_kind(pack, half / 2) != KKH_GROUP_SKIN || corners[1] == corners[2] ||
            !is_known(match, corners[0]) || !is_known(match, corners[1]) || !is_known(match, corners[2]))
            continue;
        for (size_t at = 0; at < 3; at++)
            indices[3 * (size_t)count + at] = corners[at];
        count++;
    }
    return count;
}

bool kkh_helpers_bind(kkh_arena *arena, const kkh_body_match *match, kkh_helper_binding *binding)
{
    const kkh_pack *pack = match->pack;
    const uint32_t vertex_count = pack->info.vertex_count;
    uint16_t *group_of = KKH_NEW(arena, uint16_t, vertex_count);
    uint32_t *skin = KKH_NEW_RAW(arena, uint32_t, vertex_count);
    uint32_t *indices = KKH_NEW_RAW(arena, uint32_t, 6 * (size_t)pack->face_count);
    kkh_box *boxes = KKH_NEW_RAW(arena, kkh_box, pack->group_count);
    kkh_helper_anchor *anchors = KKH_NEW_RAW(arena, kkh_helper_anchor, vertex_count);
    kkh_helper_solid *solids = KKH_NEW_RAW(arena, kkh_helper_solid, pack->group_count);
    kkh_aabb_tree tree;
    if (arena->failed ||
        !kkh_aabb_tree_of_triangles(arena, match->rest, indices, list_triangles(match, indices), &tree))
        return false;
    *binding = (kkh_helper_binding){match, group_of, .skin = skin, .anchors = anchors, .solids = solids};
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++)
        group_of[pack->face_vertices[corner]] = pack->face_groups[corner / 4];
    for (uint32_t group = 0; group < pack->group_count; group++)
        boxes[group] = KKH_BOX_EMPTY;

    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        const kkh_vec3 position = kkh_v3_at(match->rest, vertex);
        if (is_known(match, vertex)) {
            if (pack->group_kinds[group_of[vertex]] == KKH_GROUP_SKIN)
                skin[binding->skin_count++] = vertex;
        } else if (is_solid(pack, group_of[vertex])) {
            kkh_box_add(&boxes[group_of[vertex]], position);
        } else if (tree.count > 0) {
            const kkh_hit hit = kkh_nearest(&tree, position, INFINITY, NULL);
            const uint32_t *corners = indices + 3 * (size_t)hit.item;
            anchors[binding->anchor_count++] =
                (kkh_helper_anchor){vertex,
                                    {corners[0], corners[1], corners[2]},
                                    {hit.weights[0], hit.weights[1], hit.weights[2]}};
        }
    }
    for (uint32_t group = 0; tree.count > 0 && group < pack->group_count; group++) {
        if (kkh_box_is_empty(boxes[group]))
            continue;
        const kkh_vec3 centre = kkh_box_centre(boxes[group]);
        const kkh_hit hit = kkh_nearest(&tree, centre, INFINITY, NULL);
        float reach = kkh_max(reach_by_depth * hit.distance, kkh_box_longest_side(boxes[group]));
        for (size_t at = 3 * (size_t)hit.item; at < 3 * (size_t)hit.item + 3; at++)
            reach = kkh_max(reach,
                            reach_by_corner * kkh_v3_distance(centre, kkh_v3_at(match->rest, indices[at])));
        solids[binding->solid_count++] = (kkh_helper_solid){group, centre, reach};
    }
    return true;
}

/* Fits a shift and a uniform scale to the moves of the skin within reach, by weighted least squares. */
static void follow_solid(const kkh_helper_binding *binding, const kkh_helper_solid *solid, float *moves)
{
    const kkh_body_match *match = binding->match;
    kkh_vec3 places = {0}, shifts = {0};
    float total = 0.0f, squares = 0.0f, products = 0.0f;
    for (uint32_t at = 0; at < binding->skin_count; at++) {
        const kkh_vec3 place = kkh_v3_sub(kkh_v3_at(match->rest, binding->skin[at]), solid->centre);
        const float nearness = 1.0f - kkh_v3_dot(place, place) / (solid->reach * solid->reach);
        if (!(nearness > 0.0f))
            continue;
        const float weight = nearness * nearness;
        const kkh_vec3 move = kkh_v3_at(moves, binding->skin[at]);
        total += weight;
        places = kkh_v3_add_scaled(places, place, weight);
        shifts = kkh_v3_add_scaled(shifts, move, weight);
        squares += weight * kkh_v3_dot(place, place);
        products += weight * kkh_v3_dot(place, move);
    }
    if (total == 0.0f)
        return;
    const kkh_vec3 middle = kkh_v3_scale(places, 1.0f / total), shift = kkh_v3_scale(shifts, 1.0f / total);
    const float spread = squares / total - kkh_v3_dot(middle, middle);
    const float growth = spread > 1e-8f ? (products / total - kkh_v3_dot(middle, shift)) / spread : 0.0f;
    for (uint32_t vertex = 0; vertex < match->pack->info.vertex_count; vertex++) {
        if (binding->group_of[vertex] != solid->group || is_known(match, vertex))
            continue;
        const kkh_vec3 place = kkh_v3_sub(kkh_v3_at(match->rest, vertex), solid->centre);
        kkh_v3_put(moves, vertex, kkh_v3_add_scaled(shift, kkh_v3_sub(place, middle), growth));
    }
}

void kkh_helpers_follow(const kkh_helper_binding *binding, float *moves)
{
    for (uint32_t at = 0; at < binding->anchor_count; at++) {
        const kkh_helper_anchor *anchor = &binding->anchors[at];
        kkh_vec3 move = {0};
        for (size_t corner = 0; corner < 3; corner++)
            move =
                kkh_v3_add_scaled(move, kkh_v3_at(moves, anchor->corners[corner]), anchor->weights[corner]);
        kkh_v3_put(moves, anchor->vertex, move);
    }
    for (uint32_t at = 0; at < binding->solid_count; at++)
        follow_solid(binding, &binding->solids[at], moves);
}
