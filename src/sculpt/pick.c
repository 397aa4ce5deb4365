/* From a ray to the point and the area under it. */
#include "geometry/triangles.h"
#include "sculpt/pull.h"

#include <string.h>

kkh_pull *kkh_pull_create(const kkh_pack *pack, kkh_error *error)
{
    if (!pack) {
        kkh_set_error(error, KKH_ERROR_ARGUMENT, "the pack is NULL");
        return NULL;
    }
    const kkh_area_map *map = NULL;
    const kkh_shape_plan *plan = NULL;
    if (kkh_area_map_get(pack, &map, error) != KKH_OK || kkh_shape_plan_get(pack, &plan, error) != KKH_OK)
        return NULL;
    kkh_arena arena = kkh_arena_make(&pack->arena.allocator);
    kkh_pull *pull = KKH_NEW(&arena, kkh_pull, 1);
    void *shape = kkh_arena_raw(&arena, 1, kkh_shape_size(plan, true));
    uint32_t *body_vertex = KKH_NEW_RAW(&arena, uint32_t, pack->info.vertex_count);
    kkh_vec3 *skin = KKH_NEW(&arena, kkh_vec3, pack->info.vertex_count);
    uint8_t *quadrants = KKH_NEW(&arena, uint8_t, pack->info.vertex_count);
    kkh_glow_node *glow = KKH_NEW_RAW(&arena, kkh_glow_node, (size_t)KKH_GLOW_X * KKH_GLOW_Y * KKH_GLOW_Z);
    if (arena.failed) {
        kkh_arena_release(&arena);
        (void)kkh_fail_memory(error);
        return NULL;
    }
    *pull = (kkh_pull){.arena = arena,
                       .pack = pack,
                       .map = map,
                       .body_vertex = body_vertex,
                       .skin = skin,
                       .quadrants = quadrants,
                       .glow = glow};
    kkh_shape_start(&pull->shape, plan, true, shape);
    (void)kkh_shape_update(&pull->shape, plan->default_values);
    return pull;
}

void kkh_pull_destroy(kkh_pull *pull)
{
    if (pull)
        kkh_arena_release(&pull->arena);
}

bool kkh_pull_read_ray(const float *origin, const float *direction, kkh_vec3 *from, kkh_vec3 *unit)
{
    if (!origin || !direction)
        return false;
    const float length = kkh_v3_length(kkh_v3_at(direction, 0));
    *from = kkh_v3_at(origin, 0);
    *unit = kkh_v3_unit(kkh_v3_at(direction, 0));
    return isfinite(kkh_v3_length(*from)) && isfinite(length) && length > 1e-12f;
}

static kkh_vec3 target_offset(const kkh_pull *pull, uint32_t target, uint32_t vertex)
{
    const kkh_layers *layers = &pull->pack->layers;
    const uint32_t point = pull->shape.plan->point_of[vertex];
    const uint32_t twin = point / KKH_BLOCK % 2, lane = point % KKH_BLOCK;
    const uint32_t listed[2] = {layers->targets[target].layers[twin],
                                layers->targets[target].layers[KKH_LAYER_BOTH]};
    kkh_vec3 sum = {0};
    for (size_t at = 0; at < 2; at++) {
        const int16_t *block = listed[at] == KKH_NONE
                                   ? NULL
                                   : kkh_layer_block(&layers->layers[listed[at]], point / KKH_BLOCK / 2);
        if (block)
            sum = kkh_v3_add(sum, kkh_v3(block[lane], block[KKH_BLOCK + lane], block[2 * KKH_BLOCK + lane]));
    }
    sum.x = twin ? -sum.x : sum.x;
    return kkh_v3_scale(sum, KKH_METRES_PER_OFFSET);
}

kkh_vec3 kkh_pull_slope(const kkh_pull *pull, uint32_t slider, uint32_t twin, bool above)
{
    const uint32_t sliders[2] = {slider, twin};
    kkh_vec3 move = {0};
    float soles[2] = {0.0f, 0.0f};
    for (size_t each = 0; each < 2 && sliders[each] != KKH_NONE; each++) {
        const kkh_pack_slider_entry *entry = &pull->pack->sliders[sliders[each]];
        const uint32_t target = above ? entry->positive_target : entry->negative_target;
        for (size_t at = 0; target != KKH_NONE && at < 3; at++)
            move = kkh_v3_add_scaled(move, target_offset(pull, target, pull->corners[at]), pull->weights[at]);
        for (size_t side = 0; target != KKH_NONE && side < 2; side++)
            soles[side] += target_offset(pull, target, pull->soles[side]).y;
    }
    move.y -= kkh_min(soles[0], soles[1]); /* the lower stays on the floor */
    return kkh_v3_scale(move, above ? 1.0f : -1.0f);
}

bool kkh_pull_owns(const kkh_pull *pull, uint32_t slider)
{
    const kkh_slider *shown = &pull->pack->sliders[slider].shown;
    return pull->map->sliders[slider].areas >> pull->area & 1 &&
           !(shown->flags & (pull->on_left ? KKH_SLIDER_RIGHT : KKH_SLIDER_LEFT));
}

static bool is_skin(const kkh_pull *pull, uint32_t vertex)
{
    return pull->map->vertices[vertex].first != KKH_NO_AREA;
}

/* A body at full detail has all of the skin, drawn or not. Otherwise the bare shape stands in for it, raised
 * as the body is by its shoes. Returns whether the body's own served. */
static bool place_skin(kkh_pull *pull, const kkh_body *body, const float *drawn)
{
    const uint32_t count = pull->pack->info.vertex_count;
    uint32_t highest = KKH_NONE;
    memset(pull->body_vertex, 0xFF, count * sizeof *pull->body_vertex);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (body->source_vertex[vertex] < count)
            pull->body_vertex[body->source_vertex[vertex]] = vertex;
    bool is_whole = true;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        if (pull->body_vertex[vertex] == KKH_NONE) {
            is_whole = is_whole && !is_skin(pull, vertex);
            continue;
        }
        pull->skin[vertex] = kkh_v3_at(drawn, pull->body_vertex[vertex]);
        highest = highest == KKH_NONE || pull->skin[vertex].y > pull->skin[highest].y ? vertex : highest;
    }
    if (is_whole)
        return true;
    const float lift = highest == KKH_NONE ? 0.0f
                                           : kkh_v3_at(body->positions, pull->body_vertex[highest]).y -
                                                 kkh_shape_vertex(&pull->shape, highest).y;
    for (uint32_t vertex = 0; vertex < count; vertex++)
        if (is_skin(pull, vertex))
            pull->skin[vertex] = kkh_v3_add(kkh_shape_vertex(&pull->shape, vertex), kkh_v3(0.0f, lift, 0.0f));
    return false;
}

/* The skin changes with every frame of a drag, so a tree would cost more than it saves. A quad is passed over
 * if all its corners lie to one side of the ray. */
static bool cast_ray(kkh_pull *pull, kkh_vec3 origin, kkh_vec3 direction)
{
    const float margin = 1e-4f;
    const kkh_vec3 across = kkh_v3_perpendicular(direction), up = kkh_v3_cross(direction, across);
    for (uint32_t vertex = 0; vertex < pull->pack->info.vertex_count; vertex++) {
        const kkh_vec3 away = kkh_v3_sub(pull->skin[vertex], origin);
        const float x = kkh_v3_dot(away, across), y = kkh_v3_dot(away, up);
        pull->quadrants[vertex] =
            (uint8_t)((x > margin) | (x < -margin) << 1 | (y > margin) << 2 | (y < -margin) << 3);
    }
    const kkh_ray ray = kkh_ray_make(origin, direction);
    const uint8_t *sides = pull->quadrants;
    float nearest = INFINITY;
    for (const uint16_t *quad = pull->map->quads; quad < pull->map->quads + 4 * (size_t)pull->map->quad_count;
         quad += 4) {
        if (sides[quad[0]] & sides[quad[1]] & sides[quad[2]] & sides[quad[3]])
            continue;
        for (size_t half = 1; half <= 2; half++) {
            const uint32_t vertices[3] = {quad[0], quad[half], quad[half + 1]};
            const kkh_vec3 corners[3] = {pull->skin[vertices[0]], pull->skin[vertices[1]],
                                         pull->skin[vertices[2]]};
            float weights[3];
            const float distance = kkh_ray_meets_triangle(&ray, corners, weights);
            if (distance >= 0.0f && distance < nearest) {
                nearest = distance;
                memcpy(pull->corners, vertices, sizeof vertices);
                memcpy(pull->weights, weights, sizeof weights);
            }
        }
    }
    if (isfinite(nearest))
        kkh_v3_put(pull->pick.point, 0, kkh_v3_add_scaled(origin, direction, nearest));
    return isfinite(nearest);
}

/* A ray through an eyeball meets the back of its socket. The point is then put between the lids, and moves
 * with their nearest vertex. */
static void stop_at_lids(kkh_pull *pull, kkh_vec3 origin, kkh_vec3 direction)
{
    const kkh_vertex_areas *areas = pull->map->vertices;
    uint32_t socket = KKH_NONE;
    for (size_t at = 0; at < 3; at++)
        socket = areas[pull->corners[at]].in_socket ? pull->corners[at] : socket;
    float nearest = INFINITY;
    for (uint32_t vertex = 0; socket != KKH_NONE && vertex < pull->pack->info.vertex_count; vertex++) {
        if (areas[vertex].first != areas[socket].first || areas[vertex].in_socket ||
            kkh_is_on_left(pull->pack, vertex) != kkh_is_on_left(pull->pack, socket))
            continue;
        const kkh_vec3 away = kkh_v3_sub(pull->skin[vertex], origin);
        const float aside = kkh_v3_length(kkh_v3_reject(away, direction));
        if (aside < nearest) {
            nearest = aside;
            pull->corners[0] = pull->corners[1] = pull->corners[2] = vertex;
            kkh_v3_put(pull->pick.point, 0,
                       kkh_v3_add_scaled(origin, direction, kkh_v3_dot(away, direction)));
        }
    }
}

/* The vertex of the picked area and side that is farthest from a line through the point, or with no `axis`
 * from the point itself. */
static uint32_t farthest_in_area(const kkh_pull *pull, kkh_vec3 axis)
{
    uint32_t farthest = pull->corners[0];
    float most = 0.0f;
    for (uint32_t vertex = 0; vertex < pull->pack->info.vertex_count; vertex++) {
        if (pull->map->vertices[vertex].first != pull->area ||
            kkh_is_on_left(pull->pack, vertex) != pull->on_left)
            continue;
        const kkh_vec3 away =
            kkh_v3_reject(kkh_v3_sub(pull->skin[vertex], pull->skin[pull->corners[0]]), axis);
        if (kkh_v3_dot(away, away) > most) {
            most = kkh_v3_dot(away, away);
            farthest = vertex;
        }
    }
    return farthest;
}

static kkh_quat frame_of(const kkh_vec3 points[3])
{
    const kkh_vec3 x = kkh_v3_unit(kkh_v3_sub(points[1], points[0]));
    const kkh_vec3 y =
        kkh_v3_unit_or(kkh_v3_reject(kkh_v3_sub(points[2], points[0]), x), kkh_v3_perpendicular(x));
    return kkh_quat_from_axes(x, y, kkh_v3_cross(x, y));
}

/* How a pose has turned the area, from three of its vertices that lie far apart. `modelled` is NULL if the
 * body's own rest is turned too. */
static kkh_quat find_turn(const kkh_pull *pull, const float *modelled)
{
    uint32_t vertices[3] = {pull->corners[0], farthest_in_area(pull, kkh_v3(0.0f, 0.0f, 0.0f))};
    vertices[2] =
        farthest_in_area(pull, kkh_v3_unit(kkh_v3_sub(pull->skin[vertices[1]], pull->skin[vertices[0]])));
    kkh_vec3 before[3], after[3];
    for (size_t at = 0; at < 3; at++) {
        before[at] = modelled ? kkh_v3_at(modelled, pull->body_vertex[vertices[at]])
                              : kkh_shape_vertex(&pull->shape, vertices[at]);
        after[at] = pull->skin[vertices[at]];
    }
    return kkh_quat_unit(kkh_quat_mul(frame_of(after), kkh_quat_inverse(frame_of(before))));
}

static void find_soles(kkh_pull *pull)
{
    float lowest[2] = {INFINITY, INFINITY};
    for (uint32_t vertex = 0; vertex < pull->pack->info.vertex_count; vertex++) {
        const size_t side = kkh_is_on_left(pull->pack, vertex);
        if (is_skin(pull, vertex) && kkh_shape_vertex(&pull->shape, vertex).y < lowest[side]) {
            lowest[side] = kkh_shape_vertex(&pull->shape, vertex).y;
            pull->soles[side] = vertex;
        }
    }
}

/* The slider that moves this point most, for all that it moves. Anyone may use it, whatever their age. */
static uint32_t likeliest_slider(const kkh_pull *pull)
{
    uint32_t best = KKH_NONE;
    float most = -1.0f;
    for (uint32_t slider = 0; slider < pull->pack->info.slider_count; slider++) {
        if (!kkh_pull_owns(pull, slider) ||
            pull->pack->sliders[slider].shown.flags & (KKH_SLIDER_ADULT_ONLY | KKH_SLIDER_HIDDEN))
            continue;
        const float share =
            kkh_v3_length(kkh_pull_slope(pull, slider, KKH_NONE, true)) / pull->map->sliders[slider].size;
        if (share > most) {
            most = share;
            best = slider;
        }
    }
    return best;
}

static void describe_pick(kkh_pull *pull)
{
    size_t nearest = 0;
    float x = 0.0f;
    for (size_t at = 0; at < 3; at++) {
        nearest = pull->weights[at] > pull->weights[nearest] ? at : nearest;
        x += pull->weights[at] * kkh_v3_at(pull->pack->positions, pull->corners[at]).x;
    }
    pull->area = pull->map->vertices[pull->corners[nearest]].first;
    pull->on_left = x >= 0.0f;
    find_soles(pull);
    const kkh_area *area = kkh_area_at(pull->area);
    pull->pick.part = area->name;
    pull->pick.trait = area->trait;
    pull->pick.side = !area->paired ? 0 : pull->on_left ? KKH_SLIDER_LEFT : KKH_SLIDER_RIGHT;
    pull->pick.slider = likeliest_slider(pull);
    pull->pick.miss = 0.0f;
}

const kkh_body *kkh_pull_body(const kkh_pull *pull, const kkh_human *human)
{
    const kkh_body *body = kkh_human_body(human);
    const bool is_ours = body && body->source_vertex && body->made->look && !body->made->undressed &&
                         kkh_packs_share_people(body->made->look->pack, pull->pack);
    return is_ours ? body : NULL;
}

const kkh_pick *kkh_pull_pick(kkh_pull *pull, const kkh_human *human, const float *posed,
                              const float origin[3], const float direction[3])
{
    if (!pull)
        return NULL;
    pull->has_pick = pull->is_held = false;
    const kkh_body *body = kkh_pull_body(pull, human);
    kkh_vec3 from, unit;
    if (!body || !kkh_pull_read_ray(origin, direction, &from, &unit))
        return NULL;
    kkh_look_shape_values(body->made->look, pull->start);
    (void)kkh_shape_update(&pull->shape, pull->start);
    const bool is_as_drawn = place_skin(pull, body, posed ? posed : body->positions);
    if (!cast_ray(pull, from, unit))
        return NULL;
    stop_at_lids(pull, from, unit);
    describe_pick(pull);
    const bool in_t = body->made->bake_options->rest_pose == KKH_REST_T;
    pull->turn =
        is_as_drawn && (posed || in_t) ? find_turn(pull, in_t ? NULL : body->positions) : KKH_QUAT_IDENTITY;
    pull->has_pick = true;
    return &pull->pick;
}
