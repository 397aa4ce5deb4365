#include "creator/covers.h"

#include "creator/layout.h"
#include "fitted/parts.h"
#include "geometry/triangles.h"
#include "image/image.h"
#include "shape/shape.h"

#include <string.h>

#define COVER_REACH 0.12f  /* metres from the skin, within which something is in the way */
#define COVER_DEPTH 0.004f /* that a tight garment may lie under the skin that it hides */
#define COVERED_SHARE 0.2f /* of a part's samples */

/* NULL for what is never left off. */
static const char *surface_name(const kkh_look_item *item)
{
    if (!item->name[0])
        return NULL;
    if (item->slot == KKH_LOOK_CLOTHES)
        return item->name;
    return item->slot == KKH_LOOK_HAIR ? "hair" : item->slot == KKH_LOOK_BEARD ? "beard" : NULL;
}

static uint32_t hidden_flag(kkh_look_slot slot)
{
    return slot == KKH_LOOK_CLOTHES                          ? KKH_HIDE_CLOTHES
           : slot == KKH_LOOK_HAIR || slot == KKH_LOOK_BEARD ? KKH_HIDE_HAIR
                                                             : 0;
}

static bool is_left_off(const kkh_creator *creator, const kkh_look_item *item)
{
    const char *name = surface_name(item);
    for (uint32_t at = 0; name && at < creator->covers.count; at++)
        if (creator->covers.names[at] == kkh_content_id(0, name, strlen(name)))
            return true;
    return name && (creator->info.hidden & hidden_flag(item->slot));
}

const kkh_look *kkh_covers_leave_off(const kkh_creator *creator, kkh_look *spare)
{
    if (!creator->info.hidden && creator->covers.count == 0)
        return &creator->look;
    *spare = creator->look;
    KKH_EACH_SLOT (slot)
        for (uint32_t index = kkh_look_count(spare, slot); index-- > 0;)
            if (is_left_off(creator, kkh_look_at(spare, slot, index)))
                kkh_look_remove(spare, slot, index);
    return spare;
}

static void note_change(kkh_creator *creator)
{
    creator->preview.behind = true;
    creator->info.settled = false;
    creator->info.uncovered = creator->covers.count > 0;
}

static void put_back(kkh_creator *creator)
{
    const bool had_any = creator->covers.count > 0;
    creator->covers = (kkh_covers){0};
    if (had_any)
        note_change(creator);
}

void kkh_creator_hide(kkh_creator *creator, uint32_t hidden)
{
    hidden &= KKH_HIDE_HAIR | KKH_HIDE_CLOTHES;
    if (!creator || creator->info.hidden == hidden)
        return;
    creator->info.hidden = hidden;
    note_change(creator);
}

void kkh_covers_show(kkh_creator *creator, const kkh_binding *control)
{
    const uint32_t flag = control->kind == KKH_BINDS_SLIDER ? 0 : hidden_flag(control->slot);
    if (!flag)
        return;
    put_back(creator);
    kkh_creator_hide(creator, creator->info.hidden & ~flag);
}

static bool meets_item(const kkh_body *body, const char *name, kkh_vec3 origin, kkh_vec3 direction)
{
    const kkh_ray ray = kkh_ray_make(origin, direction);
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++) {
        const uint32_t count = kkh_surface_is_of(surface, name) ? surface->index_count : 0;
        for (uint32_t at = 0; at < count; at += 3) {
            const uint32_t *indices = body->indices + surface->first_index + at;
            const kkh_vec3 corners[3] = {kkh_v3_at(body->positions, indices[0]),
                                         kkh_v3_at(body->positions, indices[1]),
                                         kkh_v3_at(body->positions, indices[2])};
            float weights[3];
            if (fabsf(corners[0].y - origin.y) > 2.0f * COVER_REACH)
                continue;
            const float distance = kkh_ray_meets_triangle(&ray, corners, weights);
            if (distance >= 0.0f && distance < COVER_REACH)
                return true;
        }
    }
    return false;
}

/* The body's vertices for the samples. One that a coarse level lacks is left out. */
static uint32_t find_samples(const kkh_covers *covers, const kkh_body *body, uint32_t *vertices)
{
    uint32_t count = 0;
    for (uint32_t sample = 0; body->source_vertex && sample < covers->sample_count; sample++) {
        uint32_t vertex = 0;
        while (vertex < body->vertex_count && body->source_vertex[vertex] != covers->samples[sample])
            vertex++;
        if (vertex < body->vertex_count)
            vertices[count++] = vertex;
    }
    return count;
}

void kkh_covers_find(kkh_creator *creator)
{
    kkh_covers *covers = &creator->covers;
    const kkh_body *body = kkh_human_body(creator->preview.human);
    uint32_t vertices[KKH_COVER_SAMPLES];
    const uint32_t count = creator->info.guest ? 0 : find_samples(covers, body, vertices);
    for (uint32_t index = 0; count > 0 && index < kkh_look_item_count(&creator->look); index++) {
        const kkh_look_item *item = &creator->look.items[index];
        const char *name = surface_name(item);
        if (!name || is_left_off(creator, item) || covers->count == KKH_COUNT_OF(covers->names))
            continue;
        uint32_t covered = 0;
        for (uint32_t at = 0; at < count; at++) {
            const kkh_vec3 normal = kkh_v3_unit(kkh_v3_at(body->normals, vertices[at]));
            const kkh_vec3 point = kkh_v3_at(body->positions, vertices[at]);
            covered += meets_item(body, name, kkh_v3_add_scaled(point, normal, -COVER_DEPTH), normal);
        }
        if ((float)covered >= COVERED_SHARE * (float)count) {
            covers->names[covers->count++] = kkh_content_id(0, name, strlen(name));
            note_change(creator);
        }
    }
}

/* How much a face of the skin changes its shape. Merely moving, as the head does on a longer back, is none.
 */
static float strain_of(const kkh_pack *pack, const kkh_shape ends[2], uint32_t face)
{
    if (kkh_pack_face_kind(pack, face) != KKH_GROUP_SKIN)
        return 0.0f;
    const uint32_t *corners = pack->face_vertices + 4 * (size_t)face;
    kkh_vec3 moves[4];
    for (size_t at = 0; at < 4; at++)
        moves[at] =
            kkh_v3_sub(kkh_shape_vertex(&ends[1], corners[at]), kkh_shape_vertex(&ends[0], corners[at]));
    const float strain = kkh_v3_distance(moves[0], moves[2]) + kkh_v3_distance(moves[1], moves[3]);
    return strain * strain;
}

/* Spreads the samples over the skin in step with its strain between the slider's ends. */
static kkh_status choose_samples(kkh_creator *creator, const kkh_binding *slider, kkh_error *error)
{
    const kkh_pack *pack = creator->info.pack;
    const kkh_shape_plan *plan = NULL;
    KKH_TRY(kkh_shape_plan_get(pack, &plan, error));
    kkh_arena arena = kkh_arena_make(&creator->arena.allocator);
    kkh_shape ends[2];
    float values[KKH_MAX_SLIDERS];
    memcpy(values, plan->default_values, pack->info.slider_count * sizeof *values);
    for (size_t end = 0; end < 2; end++) {
        void *memory = kkh_arena_raw(&arena, kkh_shape_size(plan, false), 1);
        if (!memory) {
            kkh_arena_release(&arena);
            return kkh_fail_memory(error);
        }
        kkh_shape_start(&ends[end], plan, false, memory);
        values[slider->slider] = end ? slider->shown.maximum : slider->shown.minimum;
        (void)kkh_shape_update(&ends[end], values);
    }
    kkh_covers *covers = &creator->covers;
    float total = 0.0f, passed = 0.0f;
    for (uint32_t face = 0; face < pack->face_count; face++)
        total += strain_of(pack, ends, face);
    covers->slider = slider->slider;
    covers->sample_count = 0;
    for (uint32_t face = 0; face < pack->face_count && covers->sample_count < KKH_COVER_SAMPLES; face++) {
        passed += strain_of(pack, ends, face);
        if (passed * KKH_COVER_SAMPLES > total * ((float)covers->sample_count + 0.5f))
            covers->samples[covers->sample_count++] = pack->face_vertices[4 * (size_t)face];
    }
    kkh_arena_release(&arena);
    return KKH_OK;
}

kkh_status kkh_creator_uncover(kkh_creator *creator, uint32_t control, kkh_error *error)
{
    if (creator && control == KKH_NONE) {
        put_back(creator);
        return KKH_OK;
    }
    const kkh_binding *slider = kkh_creator_binding(creator, control, error);
    if (!slider)
        return KKH_ERROR_ARGUMENT;
    /* The long ears are a mark, and lie where their tab's first slider works. */
    for (uint32_t at = 0; slider->item && at < creator->layout.control_count; at++)
        if (creator->layout.controls[at].kind == KKH_BINDS_SLIDER &&
            creator->layout.controls[at].shown.tab == slider->shown.tab)
            slider = &creator->layout.controls[at];
    /* Age, weight and the like change the whole figure, and show through anything. */
    if (slider->kind != KKH_BINDS_SLIDER ||
        kkh_pack_slider(creator->info.pack, slider->slider)->flags & KKH_SLIDER_MACRO ||
        (creator->covers.sample_count > 0 && creator->covers.slider == slider->slider))
        return KKH_OK;
    KKH_TRY(choose_samples(creator, slider, error));
    kkh_covers_find(creator);
    return KKH_OK;
}
