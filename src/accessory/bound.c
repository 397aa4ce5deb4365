#include "accessory/bound.h"

#include "accessory/finish.h"
#include "accessory/shapes.h"
#include "image/colour.h"
#include "part/layering.h"

#include <stdio.h>
#include <string.h>

/* Millimetres. */
#define HANDLE_SPACING 24.0f
#define BELOW_SHOULDERS 40.0f /* above it the trunk is taken for a dome */
#define ABOVE_CHEST (-30.0f)
#define BELOW_CHEST (-140.0f)

#define LEAST_KEPT 1e-3f /* of a weight, so that a vertex with no other keeps its joint */

enum {
    FIRST_THINNED_LEVEL = 2
};

typedef struct binder {
    const kkh_wearer *wearer;
    const kkh_accessory *accessory;
    const kkh_site *site;
    const kkh_skin_map *map;
    kkh_arena *arena;
    kkh_arena scratch;
    kkh_piece_mesh mesh;
    uint32_t *under; /* the body's vertex below each of the mesh's */
    uint32_t handle_count;
    kkh_handle handles[KKH_NO_HANDLE];
    kkh_vec3 places[KKH_NO_HANDLE]; /* the handles', in the site's millimetres */
} binder;

/* The handles that a piece's vertices choose from. */
typedef struct handle_list {
    uint32_t count;
    uint8_t handles[KKH_NO_HANDLE];
} handle_list;

/* The nearest handle within reach, or KKH_NO_HANDLE. */
static uint8_t handle_near(const binder *work, kkh_vec3 place, float reach)
{
    uint8_t nearest = KKH_NO_HANDLE;
    float least = reach * reach;
    for (uint32_t at = 0; at < work->handle_count; at++) {
        const kkh_vec3 off = kkh_v3_sub(work->places[at], place);
        if (kkh_v3_dot(off, off) < least) {
            least = kkh_v3_dot(off, off);
            nearest = (uint8_t)at;
        }
    }
    return nearest;
}

/* Another body's normals may lead across a cleft or into a joint, so there it is away from the site's axis.
 */
static kkh_vec3 outward_at(const binder *work, uint32_t vertex)
{
    if (work->map)
        return work->map->outward[kkh_skin_id(work->wearer, vertex)];
    const kkh_vec3 place = kkh_site_vertex(work->site, vertex);
    kkh_vec3 from = kkh_hull_at(work->site, 0.0f, place.y).from;
    from.y = work->site->landmark == KKH_SITE_SHOULDERS ? kkh_min(from.y, -BELOW_SHOULDERS) : from.y;
    return kkh_v3_unit(kkh_site_offset(work->site, kkh_v3_sub(place, from)));
}

/* Adds one, unless there is one within `spacing` or no room. */
static uint8_t handle_at(binder *work, uint32_t vertex, float spacing)
{
    const kkh_vec3 place = kkh_site_vertex(work->site, vertex);
    const uint8_t near = handle_near(work, place, work->handle_count < KKH_NO_HANDLE ? spacing : INFINITY);
    if (near != KKH_NO_HANDLE)
        return near;
    work->places[work->handle_count] = place;
    work->handles[work->handle_count] =
        (kkh_handle){vertex, kkh_site_offset(work->site, place), outward_at(work, vertex)};
    return (uint8_t)work->handle_count++;
}

static const kkh_pins *pins_of(const binder *work, const kkh_accessory_piece *piece)
{
    return piece->pins.count > 0 ? &piece->pins : &work->accessory->pins;
}

static bool are_same_pins(const kkh_pins *a, const kkh_pins *b)
{
    bool same = a->count == b->count;
    for (uint32_t at = 0; same && a != b && at < a->count; at++)
        same = kkh_v3_distance(kkh_v3_at(a->places[at], 0), kkh_v3_at(b->places[at], 0)) == 0.0f;
    return same;
}

/* A pin is on the default person's skin. On another body it draws the piece to the nearest skin there. */
static uint8_t pin_at(binder *work, kkh_vec3 place)
{
    const kkh_site *site = work->site;
    const uint32_t count = work->handle_count;
    const uint8_t handle = handle_at(work, kkh_site_nearest_vertex(site, place), 0.01f);
    if (!site->is_from_pack && handle == count) {
        const kkh_vec3 off = kkh_v3_sub(place, kkh_nearest(&site->skin, place, INFINITY, NULL).point);
        work->handles[handle].place = kkh_site_offset(site, kkh_v3_add(work->places[handle], off));
    }
    return handle;
}

static void list_handles(binder *work, const kkh_pins *pins, uint32_t spread_count, handle_list *list)
{
    list->count = 0;
    for (uint32_t at = 0; pins->count == 0 && at < spread_count; at++)
        list->handles[list->count++] = (uint8_t)at;
    for (uint32_t at = 0; at < 2 * pins->count; at++) {
        kkh_vec3 place = kkh_v3_at(pins->places[at / 2], 0);
        place.x = at % 2 ? -place.x : place.x;
        if (at % 2 == 0 || place.x != 0.0f)
            list->handles[list->count++] = pin_at(work, place);
    }
}

/* Finds the skin under each vertex, and spreads handles under the pieces that have no pins. Ears get none,
 * since their sliders must not bend a hat. */
static void spread_handles(binder *work)
{
    const kkh_site *site = work->site;
    kkh_vec3 last = {0};
    for (uint32_t at = 0; at < work->mesh.vertex_count; at++) {
        const kkh_piece_vertex *vertex = &work->mesh.vertices[at];
        if (at > 0 && vertex->piece == vertex[-1].piece &&
            kkh_v3_distance(vertex->foot, vertex[-1].foot) == 0.0f) {
            work->under[at] = work->under[at - 1];
            continue;
        }
        /* The skin under the vertex before is near, which shortens the search. */
        const float reach = at > 0 ? kkh_v3_distance(vertex->foot, last) + 1.0f : INFINITY;
        const kkh_hit hit = kkh_nearest(&site->skin, vertex->foot, reach, NULL);
        last = hit.point;
        const size_t best = hit.weights[1] > hit.weights[0] ? 1 : 0;
        const uint32_t under =
            site->indices[3 * (size_t)hit.item + (hit.weights[2] > hit.weights[best] ? 2 : best)];
        work->under[at] = under;
        if (pins_of(work, vertex->piece)->count == 0 &&
            (work->handle_count == 0 || !kkh_site_is_by_ear(site, kkh_site_vertex(site, under))))
            (void)handle_at(work, under,
                            site->landmark == KKH_SITE_WRIST ? 0.5f * HANDLE_SPACING : HANDLE_SPACING);
    }
}

/* Shepard's weights over the nearest four, which fall to 0 at the fifth so that nothing jumps. */
static void weigh(const binder *work, const handle_list *list, kkh_vec3 foot, kkh_bound_vertex *bound)
{
    float pulls[6] = {0};
    uint8_t handles[6] = {0};
    for (uint32_t at = 0; at < list->count; at++) {
        const kkh_vec3 off = kkh_v3_sub(work->places[list->handles[at]], foot);
        const float pull = 1.0f / (kkh_v3_dot(off, off) + 0.5f * HANDLE_SPACING * HANDLE_SPACING);
        size_t place = 5;
        for (; place > 0 && pulls[place - 1] < pull; place--) {
            pulls[place] = pulls[place - 1];
            handles[place] = handles[place - 1];
        }
        pulls[place] = pull;
        handles[place] = list->handles[at];
    }
    float sum = 0.0f;
    for (size_t at = 0; at < 4; at++) {
        const float lead = (pulls[at] - 0.999f * pulls[4]) / pulls[0];
        bound->handles[at] = handles[at];
        bound->weights[at] = lead * sqrtf(lead);
        sum += bound->weights[at];
    }
    for (size_t at = 0; at < 4; at++)
        bound->weights[at] /= sum;
}

/* How much of the skin's weight on a joint of this role a place keeps. A belt stays with its waistband when a
 * thigh rises. The ends of a scarf go less with a stoop than a jacket does, or they would swing into it. */
static float share_kept(const kkh_accessory *accessory, uint32_t role, kkh_vec3 place)
{
    if (accessory->slot == KKH_GARMENT_BELT && role >= KKH_UAL_THIGH_L)
        return LEAST_KEPT;
    if (accessory->slot == KKH_GARMENT_NECK && accessory->layer > KKH_LAYER_JACKETS &&
        role >= KKH_UAL_SPINE_03)
        return kkh_lerp(LEAST_KEPT, 1.0f, kkh_smoothstep(BELOW_CHEST, ABOVE_CHEST, place.y));
    return 1.0f;
}

/* It moves with the skin at its handles, but the face's joints count as the head. */
static void skin_vertex(const binder *work, const kkh_bound_vertex *bound, kkh_vec3 place, uint16_t *joints,
                        uint8_t *steps)
{
    const kkh_site *site = work->site;
    uint16_t all_joints[16];
    float all_weights[16];
    for (size_t at = 0; at < 16; at++) {
        const size_t from = 4 * (size_t)work->handles[bound->handles[at / 4]].vertex + at % 4;
        const uint32_t joint = site->body->joints[from];
        const uint32_t carrier = site->carriers[joint] == KKH_UAL_HEAD ? site->head : joint;
        all_joints[at] = (uint16_t)(work->accessory->rigid ? site->joint : carrier);
        all_weights[at] = share_kept(work->accessory, site->carriers[joint], place) * bound->weights[at / 4] *
                          site->body->weights[from];
    }
    float weights[4];
    kkh_keep_four_weights(all_joints, all_weights, 16, joints, weights);
    steps[0] = KKH_JOINT_WEIGHT_STEPS;
    for (size_t slot = 1; slot < 4; slot++) { /* rounded down, so that the first stays the greatest */
        steps[slot] = (uint8_t)(weights[slot] * KKH_JOINT_WEIGHT_STEPS);
        steps[0] = (uint8_t)(steps[0] - steps[slot]);
        joints[slot] = steps[slot] > 0 ? joints[slot] : 0;
    }
}

/* An accessory stands in for no clothes, so only its colours over guarded skin are measured. */
static kkh_status measure_coverage(binder *work, kkh_part *part, const float *positions, kkh_error *error)
{
    const kkh_coverage *measured = NULL;
    kkh_part measurable = *part; /* on another body only the colours of tailored cloth can be */
    measurable.tailored = !work->map;
    measurable.material.alpha_mode = work->map ? part->material.alpha_mode : KKH_ALPHA_OPAQUE;
    KKH_TRY(kkh_coverage_measure(work->arena, work->wearer,
                                 &(kkh_coverage_request){&measurable, positions, NULL}, &measured, error));
    kkh_coverage *coverage = kkh_arena_copy(work->arena, measured, 1, sizeof *measured);
    /* Another body's ears are part of its hull, so it passes over them. */
    const bool hides_ears = work->accessory->hides_ears && work->map;
    uint64_t *ears = KKH_NEW(work->arena, uint64_t, hides_ears ? work->map->words : 0);
    if (!coverage || !ears)
        return kkh_fail_memory(error);
    for (uint32_t at = 0; hides_ears && at < work->site->index_count; at++) {
        const uint32_t vertex = work->site->indices[at];
        if (kkh_site_is_by_ear(work->site, kkh_site_vertex(work->site, vertex)))
            kkh_bit_set(ears, work->site->body->source_vertex[vertex]);
        coverage->hides = ears;
    }
    coverage->zones = work->accessory->slot == KKH_GARMENT_HAT ? KKH_ZONE_BIT(KKH_ZONE_CROWN) : 0;
    part->coverage = coverage;
    part->role = KKH_PART_CLOTH;
    return KKH_OK;
}

/* `from` and `to` are the mesh as it was before and after this finish's pieces. */
static kkh_status make_surface(binder *work, const kkh_piece_mesh *from, const kkh_piece_mesh *to,
                               uint32_t spread_count, kkh_bound_surface *surface, kkh_error *error)
{
    const size_t count = to->vertex_count - from->vertex_count;
    const uint32_t index_count = to->index_count - from->index_count;
    kkh_bound_vertex *vertices = KKH_NEW(work->arena, kkh_bound_vertex, count);
    float *normals = KKH_NEW_RAW(work->arena, float, 3 * count);
    kkh_packed_vertex *packed = KKH_NEW_RAW(work->arena, kkh_packed_vertex, count);
    uint16_t *joints = KKH_NEW_RAW(work->arena, uint16_t, 4 * count);
    uint32_t *anchors = KKH_NEW_RAW(work->arena, uint32_t, count);
    uint16_t *indices = KKH_NEW_RAW(work->arena, uint16_t, index_count);
    float *positions = KKH_NEW_RAW(&work->scratch, float, 3 * count);
    if (work->arena->failed || !positions)
        return kkh_fail_memory(error);
    const kkh_piece_vertex *made = work->mesh.vertices + from->vertex_count;
    handle_list list = {0};
    for (size_t at = 0; at < count; at++) {
        const kkh_pins *pins = pins_of(work, made[at].piece);
        if (at == 0 || !are_same_pins(pins, pins_of(work, made[at - 1].piece)))
            list_handles(work, pins, spread_count, &list);
        vertices[at].place = kkh_site_offset(work->site, made[at].position);
        vertices[at].colour = made[at].colour;
        vertices[at].shade = kkh_unit_byte(made[at].shade * made[at].shade);
        surface->colours |= 1u << made[at].colour;
        weigh(work, &list, made[at].foot, &vertices[at]);
        skin_vertex(work, &vertices[at], made[at].position, joints + 4 * at, packed[at].weights);
        kkh_v3_put(positions, at, kkh_v3_add(work->site->frame.origin, vertices[at].place));
        kkh_v3_put(normals, at, kkh_v3_unit(kkh_site_direction_to_body(work->site, made[at].normal)));
        for (size_t axis = 0; axis < 2; axis++)
            packed[at].uv[axis] =
                (int16_t)kkh_min(made[at].uv[axis] * (KKH_UV_STEPS / KKH_FINISH_REPEAT), INT16_MAX);
        anchors[at] = kkh_skin_id(work->wearer, work->under[from->vertex_count + at]);
    }
    for (uint32_t at = 0; at < index_count; at++)
        indices[at] = (uint16_t)(work->mesh.indices[from->index_count + at] - from->vertex_count);
    surface->vertices = vertices;
    surface->normals = normals;
    surface->part = (kkh_part){.vertex_count = (uint32_t)count,
                               .packed = packed,
                               .joints = joints,
                               .index_count = index_count,
                               .short_indices = indices,
                               .layer = (int32_t)work->accessory->layer,
                               .anchors = anchors};
    KKH_TRY(kkh_finish_material(work->wearer, (kkh_finish)made->piece->finish, work->accessory->opacity,
                                &surface->part.material, error));
    return measure_coverage(work, &surface->part, positions, error);
}

static const uint8_t *map_handles(const binder *work)
{
    const kkh_site *site = work->site;
    const uint32_t id_count = kkh_skin_id_count(work->wearer);
    uint8_t *handle_over = KKH_NEW_RAW(work->arena, uint8_t, id_count);
    if (!handle_over)
        return NULL;
    memset(handle_over, KKH_NO_HANDLE, id_count);
    kkh_box around = KKH_BOX_EMPTY;
    for (uint32_t at = 0; at < work->handle_count; at++)
        kkh_box_add(&around, work->places[at]);
    KKH_EACH_BIT (vertex, site->members, site->body->vertex_count) {
        const kkh_vec3 place = kkh_site_vertex(site, vertex);
        if (kkh_box_distance_squared(around, place) < KKH_LIFTING_REACH * KKH_LIFTING_REACH)
            handle_over[kkh_skin_id(work->wearer, vertex)] = handle_near(work, place, KKH_LIFTING_REACH);
    }
    return handle_over;
}

/* From level 2 on, a budget's thinned meshes serve for all, and before it the whole ones. */
static float triangle_share(uint32_t lod)
{
    return kkh_level_share(lod) * (lod >= FIRST_THINNED_LEVEL ? KKH_THINNED_SHARE : 1.0f);
}

static kkh_status bind_pieces(binder *work, kkh_bound_accessory *bound, kkh_error *error)
{
    const kkh_accessory *accessory = work->accessory;
    KKH_TRY(kkh_site_get(work->wearer, (kkh_site_landmark)accessory->landmark, &work->site, error));
    if (work->site->frame.is_guessed && accessory->slot == KKH_GARMENT_GLASSES)
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the body has no joints for its eyes");
    if (accessory->slot == KKH_GARMENT_EARS && !kkh_site_has_ears(work->site))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "no ears stand out from the body's head");
    KKH_TRY(kkh_skin_map_get(work->wearer, &work->map, error));
    work->mesh.vertices = KKH_NEW_RAW(&work->scratch, kkh_piece_vertex, KKH_ACCESSORY_MAX_VERTICES);
    work->mesh.indices = KKH_NEW_RAW(&work->scratch, uint32_t, (size_t)6 * KKH_ACCESSORY_MAX_VERTICES);
    work->under = KKH_NEW_RAW(&work->scratch, uint32_t, KKH_ACCESSORY_MAX_VERTICES);
    if (work->scratch.failed)
        return kkh_fail_memory(error);
    kkh_piece_mesh stages[KKH_FINISHES + 1] = {{0}};
    for (uint32_t finish = 0; finish < KKH_FINISHES; finish++) {
        for (const kkh_accessory_piece *piece = accessory->pieces;
             piece < accessory->pieces + accessory->piece_count; piece++)
            if (piece->finish == finish && (float)work->wearer->options->lod <= piece->last_level)
                kkh_piece_generate(work->site, piece, triangle_share(work->wearer->options->lod),
                                   &work->mesh);
        stages[finish + 1] = work->mesh;
    }
    spread_handles(work);
    const uint32_t spread_count = work->handle_count;
    for (const kkh_piece_mesh *stage = stages; stage < stages + KKH_FINISHES; stage++)
        if (stage[1].index_count > stage->index_count)
            KKH_TRY(make_surface(work, stage, stage + 1, spread_count,
                                 &bound->surfaces[bound->surface_count++], error));
    memcpy(bound->gauges, work->site->gauges, sizeof bound->gauges);
    for (size_t axis = 0; axis < 3; axis++) {
        const float *positions = work->site->body->positions;
        const float length = kkh_v3_distance(kkh_v3_at(positions, bound->gauges[axis][0]),
                                             kkh_v3_at(positions, bound->gauges[axis][1]));
        bound->gauge_lengths[axis] = kkh_max(length, 1e-3f);
    }
    bound->handle_count = work->handle_count;
    bound->handles = kkh_arena_copy(work->arena, work->handles, work->handle_count, sizeof *work->handles);
    bound->handle_over = accessory->rigid || !work->map ? NULL : map_handles(work);
    bound->unit = work->site->frame.unit.y;
    return work->arena->failed ? kkh_fail_memory(error) : KKH_OK;
}

typedef struct bind_request {
    const kkh_wearer *wearer;
    const kkh_accessory *accessory;
} bind_request;

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const bind_request *wanted = context;
    kkh_bound_accessory *bound = KKH_NEW(arena, kkh_bound_accessory, 1);
    binder work = {.wearer = wanted->wearer,
                   .accessory = wanted->accessory,
                   .arena = arena,
                   .scratch = kkh_arena_make(&arena->allocator)};
    const kkh_status status = bound ? bind_pieces(&work, bound, error) : kkh_fail_memory(error);
    kkh_arena_release(&work.scratch);
    *item = bound;
    return status;
}

kkh_status kkh_accessory_bind(const kkh_wearer *wearer, const kkh_accessory *accessory, const char *key,
                              const kkh_bound_accessory **bound, kkh_error *error)
{
    char level_key[KKH_LOOK_NAME_SIZE + 2];
    (void)snprintf(level_key, sizeof level_key, "%c%s", (char)('0' + wearer->options->lod), key);
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, build, level_key, &(bind_request){wearer, accessory}, &item, error));
    *bound = item;
    return KKH_OK;
}
