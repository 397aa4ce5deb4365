#include "accessory/parts.h"

#include "accessory/bound.h"
#include "image/colour.h"
#include "part/coverage.h"

#include <string.h>

enum {
    PARTS_FOR_HAIR = 6 /* hair and a beard come later */
};

/* Millimetres. */
#define MOST_LIFT 65.0f       /* cloth further off is on another limb */
#define MOST_VEIL_LIFT 24.0f  /* so that it goes inside a hood that is down */
#define SEARCH_CLEARANCE 3.0f /* for the coarse skin between two handles */

/* What the parts of one accessory share. The first of them moves it. */
typedef struct placement {
    kkh_worn_accessory worn;
    const kkh_bound_accessory *bound;
    const kkh_parts *parts;
    uint32_t first_part;
    bool started, moved;
    kkh_vec3 scale;
    kkh_vec3 *shifts; /* for each handle */
} placement;

typedef struct accessory_part {
    kkh_part part;
    placement *placed;
    const kkh_bound_surface *surface;
    uint8_t palette[KKH_ITEM_COLOURS][3]; /* as painted */
} accessory_part;

/* A handle on the wearer now. */
typedef struct seat {
    kkh_vec3 skin, outward;
    float lift;
} seat;

/* Raises each seat to the top of the cloth around it. What is hidden has been sunk, and does not count. */
static void lift_over(const kkh_wearer *wearer, const kkh_bound_accessory *bound, const kkh_part *cloth,
                      const float *positions, const uint8_t *hidden, seat *seats)
{
    bool is_met[KKH_NO_HANDLE] = {false};
    const uint8_t *handle_over = bound->handle_over;
    for (size_t vertex = 0, count = cloth->vertex_count; vertex < count; vertex++) {
        const uint8_t handle = handle_over[kkh_part_anchor(cloth, vertex)];
        if (handle == KKH_NO_HANDLE || (hidden && hidden[vertex]))
            continue;
        seat *under = &seats[handle];
        under->lift = kkh_max(
            under->lift, kkh_v3_dot(kkh_v3_sub(kkh_v3_at(positions, vertex), under->skin), under->outward));
        is_met[handle] = true;
    }
    /* Coarse cloth may span a handle with no vertex near it. */
    for (uint32_t handle = 0; handle < bound->handle_count; handle++) {
        const uint32_t id = kkh_skin_id(wearer, bound->handles[handle].vertex);
        if (!is_met[handle] && kkh_bit_test(cloth->coverage->under, id))
            seats[handle].lift =
                kkh_max(seats[handle].lift, 1e-3f * (float)kkh_cover_height(cloth->coverage, id));
    }
}

/* The same for a body that no look made. Its vertices may be far apart, so the cloth's anchors say little. */
static void lift_by_search(const kkh_bound_accessory *bound, const kkh_part *cloth, const float *positions,
                           seat *seats)
{
    const float reach = KKH_LIFTING_REACH * bound->unit;
    for (seat *under = seats; under < seats + bound->handle_count; under++) {
        for (size_t vertex = 0; vertex < cloth->vertex_count; vertex++) {
            const kkh_vec3 off = kkh_v3_sub(kkh_v3_at(positions, vertex), under->skin);
            const float height = kkh_v3_dot(off, under->outward);
            if (height < MOST_LIFT * bound->unit && kkh_v3_dot(off, off) - height * height < reach * reach)
                under->lift = kkh_max(under->lift, height + SEARCH_CLEARANCE * bound->unit);
        }
    }
}

static bool replace(kkh_vec3 *stored, kkh_vec3 value)
{
    const bool differs = stored->x != value.x || stored->y != value.y || stored->z != value.z;
    *stored = value;
    return differs;
}

static void fit(kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape);

/* Such as glasses, whose rims would draw a veil away from the face. */
static bool is_rigid(const kkh_part *part)
{
    return part->fit == fit && ((const accessory_part *)part)->placed->worn.accessory->rigid;
}

static void place(placement *placed, const kkh_wearer *wearer)
{
    const kkh_bound_accessory *bound = placed->bound;
    const kkh_body *body = wearer->body;
    float scale[3];
    for (size_t axis = 0; axis < 3; axis++)
        scale[axis] = !wearer->pack ? 1.0f
                                    : kkh_v3_distance(kkh_v3_at(body->positions, bound->gauges[axis][0]),
                                                      kkh_v3_at(body->positions, bound->gauges[axis][1])) /
                                          bound->gauge_lengths[axis];
    placed->moved = replace(&placed->scale, kkh_v3_at(scale, 0)) || !placed->started;
    placed->started = true;
    seat seats[KKH_NO_HANDLE];
    for (uint32_t at = 0; at < bound->handle_count; at++) {
        const kkh_handle *handle = &bound->handles[at];
        const kkh_vec3 normal = wearer->pack ? kkh_v3_at(body->normals, handle->vertex) : handle->outward;
        seats[at] = (seat){kkh_v3_at(body->positions, handle->vertex),
                           kkh_v3_unit(kkh_v3_add(handle->outward, normal)), 0.0f};
    }
    for (uint32_t at = 0; !placed->worn.accessory->rigid && at < placed->first_part; at++) {
        const kkh_part *cloth = placed->parts->items[at];
        if (cloth->role != KKH_PART_CLOTH || cloth->layer >= (int32_t)placed->worn.accessory->layer ||
            is_rigid(cloth))
            continue;
        if (wearer->pack)
            lift_over(wearer, bound, cloth, placed->parts->positions[at], placed->parts->hidden[at], seats);
        else
            lift_by_search(bound, cloth, placed->parts->positions[at], seats);
    }
    const float most =
        placed->worn.accessory->slot == KKH_GARMENT_HAT ? MOST_VEIL_LIFT * bound->unit * scale[1] : INFINITY;
    for (uint32_t at = 0; at < bound->handle_count; at++) {
        const kkh_vec3 top =
            kkh_v3_add_scaled(seats[at].skin, seats[at].outward, kkh_min(seats[at].lift, most));
        placed->moved |= replace(&placed->shifts[at],
                                 kkh_v3_sub(top, kkh_tinted(bound->handles[at].place, placed->scale)));
    }
}

static void fit(kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape)
{
    const accessory_part *self = (const accessory_part *)part;
    placement *placed = self->placed;
    if (self->surface == placed->bound->surfaces)
        place(placed, wearer);
    if (!placed->moved)
        return;
    const kkh_vec3 *restrict shifts = placed->shifts;
    const kkh_vec3 scale = placed->scale;
    float *restrict positions = shape->positions;
    for (size_t at = 0, count = part->vertex_count; at < count; at++) {
        const kkh_bound_vertex *vertex = &self->surface->vertices[at];
        kkh_vec3 position = kkh_tinted(vertex->place, scale);
        for (size_t handle = 0; handle < 4; handle++)
            position = kkh_v3_add_scaled(position, shifts[vertex->handles[handle]], vertex->weights[handle]);
        kkh_v3_put(positions, at, position);
    }
    memcpy(shape->normals, self->surface->normals, 3 * sizeof(float) * part->vertex_count);
    kkh_bits_fill(shape->moved, kkh_blocks_for(part->vertex_count));
}

/* The material has the brightest of the colours, and vertices dim it to their own. */
static void paint(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look, const kkh_part_paint *job)
{
    (void)wearer;
    accessory_part *self = (accessory_part *)part;
    const kkh_worn_accessory *worn = &self->placed->worn;
    const kkh_look_item *item = kkh_look_at(look, KKH_LOOK_CLOTHES, worn->item);
    bool changed = job->first;
    for (size_t channel = 0; channel < 3; channel++) {
        float linear[KKH_ITEM_COLOURS] = {0};
        float brightest = 1e-6f;
        for (uint32_t at = 0; at < KKH_ITEM_COLOURS; at++) {
            if (self->surface->colours >> at & 1)
                linear[at] =
                    kkh_srgb_to_linear(kkh_item_colour(item, at, worn->accessory->colours[at])[channel]);
            brightest = kkh_max(brightest, linear[at]);
        }
        job->changes->materials_changed |= part->material.colour[channel] != brightest;
        part->material.colour[channel] = brightest;
        for (size_t at = 0; at < KKH_ITEM_COLOURS; at++) {
            const uint8_t byte = kkh_unit_byte(linear[at] / brightest);
            changed |= self->palette[at][channel] != byte;
            self->palette[at][channel] = byte;
        }
    }
    job->changes->colours_changed |= changed;
    for (size_t at = 0, count = changed ? part->vertex_count : 0; at < count; at++) {
        const kkh_bound_vertex *vertex = &self->surface->vertices[at];
        const uint8_t *colour = self->palette[vertex->colour];
        const unsigned shade = vertex->shade + 1u;
        const uint8_t pixel[4] = {(uint8_t)((colour[0] * shade + 128) >> 8),
                                  (uint8_t)((colour[1] * shade + 128) >> 8),
                                  (uint8_t)((colour[2] * shade + 128) >> 8), 255};
        memcpy(job->colours + 4 * at, pixel, sizeof pixel);
    }
}

static kkh_status add_accessory(const kkh_wearer *wearer, const kkh_worn_accessory *worn, kkh_parts *parts,
                                kkh_error *error)
{
    const char *name = worn->accessory->name;
    const kkh_bound_accessory *bound = NULL;
    kkh_error cause = {.message = "the person already wears too many materials"};
    const kkh_status status = parts->count + KKH_FINISHES + PARTS_FOR_HAIR > KKH_MAX_PARTS
                                  ? KKH_ERROR_TOO_LARGE
                                  : kkh_accessory_bind(wearer, worn->accessory, worn->key, &bound, &cause);
    if (status == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    if (status != KKH_OK) {
        kkh_note(&wearer->options->reporter, KKH_NOTE_SKIPPED, name, "\"%s\" is left off, because %s.", name,
                 cause.message);
        return KKH_OK;
    }
    placement *placed = KKH_NEW(parts->arena, placement, 1);
    accessory_part *made = KKH_NEW(parts->arena, accessory_part, bound->surface_count);
    kkh_vec3 *shifts = KKH_NEW(parts->arena, kkh_vec3, bound->handle_count);
    const char *kept_name = kkh_arena_string(parts->arena, name);
    if (!placed || !made || !shifts || !kept_name)
        return kkh_fail_memory(error);
    *placed = (placement){
        .worn = *worn, .bound = bound, .parts = parts, .first_part = parts->count, .shifts = shifts};
    for (uint32_t at = 0; at < bound->surface_count; at++) {
        made[at] = (accessory_part){
            .part = bound->surfaces[at].part, .placed = placed, .surface = &bound->surfaces[at]};
        made[at].part.name = kept_name;
        made[at].part.replaces = worn->accessory->hides_hair && wearer->pack ? "hair" : NULL;
        made[at].part.fit = fit;
        made[at].part.paint = paint;
        KKH_TRY(kkh_parts_add(parts, &made[at].part, error));
    }
    return KKH_OK;
}

kkh_status kkh_accessory_parts(const kkh_wearer *wearer, const kkh_worn_accessories *worn, kkh_parts *parts,
                               kkh_error *error)
{
    for (uint32_t at = 0; at < worn->count; at++)
        KKH_TRY(add_accessory(wearer, &worn->items[at], parts, error));
    return KKH_OK;
}
