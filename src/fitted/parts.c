#include "fitted/parts.h"

#include "fitted/prepared.h"
#include "garment/outfit.h"
#include "garment/recipe/recipe.h"
#include "image/colour.h"
#include "part/layering.h"

#include <string.h>

enum {
    PARTS_FOR_OTHERS = KKH_LOOK_GARMENTS + 12 /* recipes, the base layer and grown hair come later */
};

/* The whole asset on one person. Its first part moves it, and each part copies its own vertices. */
typedef struct worn_asset {
    const kkh_prepared_fitted *prepared;
    kkh_look_slot slot; /* of its item in the look */
    uint32_t item;
    kkh_fitting fitting;
    float *points, *nodes;
    kkh_part_shape shape;
    bool started, moved;
} worn_asset;

typedef struct fitted_part {
    kkh_part part;
    worn_asset *worn;
    uint32_t surface;
    float brightness; /* of its colour image */
} fitted_part;

static void move_asset(worn_asset *worn, const kkh_wearer *wearer)
{
    const kkh_prepared_fitted *prepared = worn->prepared;
    worn->moved = prepared->fixed_points
                      ? !worn->started
                      : kkh_prepared_follow(prepared, wearer, &worn->fitting, worn->points);
    const float *points = prepared->fixed_points ? prepared->fixed_points : worn->points;
    if (!worn->moved)
        return;
    for (size_t node = 0; node < prepared->node_count; node++)
        kkh_v3_put(worn->nodes + 4 * node, 0, kkh_v3_at(points, prepared->point_of_node[node]));
    memset(worn->shape.moved, 0,
           kkh_words_for(kkh_blocks_for(prepared->loaded->asset.vertex_count)) * sizeof(uint64_t));
    const kkh_surfacer_job job = {.kernel = wearer->kernel,
                                  .points = worn->nodes,
                                  .positions = worn->shape.positions,
                                  .normals = worn->shape.normals,
                                  .moved_vertices = worn->shape.moved};
    kkh_surfacer_run(prepared->surfacer, &job);
    worn->started = true;
}

static void fit(kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape)
{
    const fitted_part *own = (const fitted_part *)part;
    worn_asset *worn = own->worn;
    if (own->surface == 0)
        move_asset(worn, wearer);
    if (!worn->moved)
        return;
    const size_t first = 3 * (size_t)worn->prepared->loaded->asset.surfaces[own->surface].first_vertex;
    memcpy(shape->positions, worn->shape.positions + first, 3 * sizeof(float) * part->vertex_count);
    memcpy(shape->normals, worn->shape.normals + first, 3 * sizeof(float) * part->vertex_count);
    kkh_bits_fill(shape->moved, kkh_blocks_for(part->vertex_count));
}

static kkh_vec3 colour_of(const fitted_part *own, const kkh_fitted_surface *surface, const kkh_look *look)
{
    const kkh_look_item *item = kkh_look_at(look, own->worn->slot, own->worn->item);
    const float *chosen = surface->colour == KKH_NONE ? NULL : kkh_item_colour(item, surface->colour, NULL);
    if (own->worn->slot == KKH_LOOK_CLOTHES || surface->colour == KKH_NONE)
        return chosen ? kkh_linear_colour(chosen) : kkh_v3_at(surface->material.colour, 0);
    float middle[3];
    const kkh_look_item *hair = kkh_look_hair(look);
    kkh_v3_put(middle, 0,
               kkh_v3_lerp(kkh_v3_at(hair->colours[KKH_ITEM_ROOT], 0),
                           kkh_v3_at(hair->colours[KKH_ITEM_TIP], 0), 0.5f));
    const kkh_vec3 wanted = kkh_linear_colour(own->worn->slot == KKH_LOOK_BEARD && chosen ? chosen : middle);
    /* The image darkens it, so it is brightened by as much, as far as it can be. */
    return kkh_v3_scale(wanted,
                        1.0f / kkh_max(kkh_max(wanted.x, wanted.y), kkh_max(wanted.z, own->brightness)));
}

static void paint(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look, const kkh_part_paint *paint)
{
    (void)wearer;
    const fitted_part *own = (const fitted_part *)part;
    const kkh_fitted *asset = &own->worn->prepared->loaded->asset;
    const kkh_fitted_surface *surface = &asset->surfaces[own->surface];
    if (paint->first)
        memcpy(paint->colours, asset->colours + 4 * (size_t)surface->first_vertex,
               4 * (size_t)part->vertex_count);
    const kkh_vec3 colour = colour_of(own, surface, look);
    float *stored = part->material.colour;
    if (stored[0] != colour.x || stored[1] != colour.y || stored[2] != colour.z)
        paint->changes->materials_changed = true;
    kkh_v3_put(stored, 0, colour);
}

static float brightness_of(const kkh_part *part, const kkh_texture_summary *texture)
{
    enum {
        SAMPLES = 32
    };
    float sum = 0.0f;
    for (size_t at = 0; texture && at < SAMPLES; at++)
        sum += kkh_luminance(
            kkh_texel_at(&texture->thumbnail, part->uvs + 2 * (at * part->vertex_count / SAMPLES)));
    return texture ? kkh_max(sum / SAMPLES, 0.02f) : 1.0f;
}

static kkh_status add_asset(const kkh_prepared_fitted *prepared, kkh_look_slot slot, uint32_t item,
                            kkh_parts *parts, kkh_error *error)
{
    const kkh_fitted *asset = &prepared->loaded->asset;
    const size_t blocks = kkh_blocks_for(asset->vertex_count);
    worn_asset *worn = KKH_NEW(parts->arena, worn_asset, 1);
    fitted_part *made = KKH_NEW(parts->arena, fitted_part, asset->surface_count);
    kkh_part_shape shape = {.positions = KKH_NEW_RAW(parts->arena, float, 3 * blocks * KKH_BLOCK + 1)};
    shape.normals = KKH_NEW_RAW(parts->arena, float, 3 * blocks * KKH_BLOCK + 1);
    shape.moved = KKH_NEW(parts->arena, uint64_t, kkh_words_for(blocks));
    float *points = KKH_NEW_RAW(parts->arena, float, 3 * (size_t)asset->mesh.count);
    float *nodes = KKH_NEW(parts->arena, float, (size_t)4 * KKH_BLOCK * kkh_blocks_for(prepared->node_count));
    if (!worn || !made || parts->arena->failed)
        return kkh_fail_memory(error);
    *worn = (worn_asset){
        .prepared = prepared, .slot = slot, .item = item, .points = points, .nodes = nodes, .shape = shape};
    if (!prepared->fixed_points)
        KKH_TRY(kkh_fitting_start(parts->arena, &prepared->fitter, &worn->fitting, error));
    for (uint32_t at = 0; at < asset->surface_count; at++) {
        made[at] = (fitted_part){prepared->parts[at], worn, at,
                                 brightness_of(&prepared->parts[at], prepared->loaded->textures[at])};
        made[at].part.fit = fit;
        made[at].part.paint = paint;
        KKH_TRY(kkh_parts_add(parts, &made[at].part, error));
    }
    return KKH_OK;
}

typedef struct part_maker {
    const kkh_wearer *wearer;
    const kkh_look *look;
    kkh_parts *parts;
    kkh_error *error;
} part_maker;

/* Leaves *found NULL unless the item names a sound asset that goes in that slot of a look. */
static kkh_status find_asset(const part_maker *maker, kkh_look_slot slot, uint32_t item,
                             const kkh_prepared_fitted **found)
{
    const kkh_bake_options *options = maker->wearer->options;
    const kkh_asset_entry *entry =
        kkh_assets_choose_fitted(options->assets, kkh_look_at(maker->look, slot, item));
    const kkh_loaded_fitted *loaded = NULL;
    *found = NULL;
    if (!entry)
        return KKH_OK;
    kkh_error cause;
    kkh_status status = kkh_fitted_load(options->assets, entry, &loaded, &cause);
    if (status == KKH_OK)
        status = kkh_fitted_prepare(maker->wearer, loaded, found, &cause);
    return kkh_asset_skip(&options->reporter, entry->shown.name, status, &cause, maker->error);
}

static kkh_status wear(const part_maker *maker, const kkh_prepared_fitted *prepared, kkh_look_slot slot,
                       uint32_t item)
{
    const char *name = prepared->loaded->entry->shown.name;
    if (maker->parts->count + prepared->loaded->asset.surface_count + PARTS_FOR_OTHERS <= KKH_MAX_PARTS)
        return add_asset(prepared, slot, item, maker->parts, maker->error);
    kkh_note(&maker->wearer->options->reporter, KKH_NOTE_SKIPPED, name,
             "\"%s\" is left off, because the person already wears too many materials.", name);
    return KKH_OK;
}

/* Of two that clash the later is worn, as among recipes. MakeHuman's clothes displace both kinds. */
static kkh_status add_garments(const part_maker *maker)
{
    const uint32_t count = kkh_look_count(maker->look, KKH_LOOK_CLOTHES);
    const kkh_prepared_fitted *own[KKH_LOOK_GARMENTS] = {0};
    uint32_t slots[KKH_LOOK_GARMENTS];
    const kkh_part *rivals[KKH_LOOK_GARMENTS] = {0};
    for (uint32_t at = 0; at < count; at++) {
        slots[at] = KKH_NONE;
        if (maker->parts->garments_made >> at & 1)
            continue;
        KKH_TRY(find_asset(maker, KKH_LOOK_CLOTHES, at, &own[at]));
        if (!own[at]) {
            KKH_TRY(kkh_outfit_slot_of(maker->wearer, kkh_look_at(maker->look, KKH_LOOK_CLOTHES, at)->name,
                                       &slots[at], maker->error));
            continue;
        }
        slots[at] = own[at]->loaded->asset.slot;
        rivals[at] = kkh_displacing_part(maker->parts, kkh_fitted_slot_at(slots[at])->takes);
    }
    for (uint32_t at = 0; at < count; at++) {
        const char *name = kkh_look_at(maker->look, KKH_LOOK_CLOTHES, at)->name;
        const char *rival = rivals[at] ? rivals[at]->name : NULL;
        for (uint32_t later = at + 1; slots[at] != KKH_NONE && later < count; later++)
            if ((own[at] || own[later]) && slots[later] != KKH_NONE &&
                kkh_slots_clash((kkh_garment_slot)slots[at], (kkh_garment_slot)slots[later]))
                rival = kkh_look_at(maker->look, KKH_LOOK_CLOTHES, later)->name;
        if (rival)
            kkh_note_displaced(maker->wearer, name, rival);
        else if (own[at])
            KKH_TRY(wear(maker, own[at], KKH_LOOK_CLOTHES, at));
        if (rival || own[at])
            maker->parts->garments_made |= (uint64_t)1 << at;
    }
    return KKH_OK;
}

static kkh_status add_hairy(const part_maker *maker, kkh_look_slot slot, bool *made)
{
    const kkh_prepared_fitted *prepared = NULL;
    if (!*made)
        KKH_TRY(find_asset(maker, slot, 0, &prepared));
    *made = *made || prepared;
    return prepared ? wear(maker, prepared, slot, 0) : KKH_OK;
}

kkh_status kkh_fitted_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts,
                            kkh_error *error)
{
    if (kkh_assets_count(wearer->options->assets, KKH_ASSET_FITTED) == 0)
        return KKH_OK;
    const part_maker maker = {wearer, look, parts, error};
    KKH_TRY(add_garments(&maker));
    KKH_TRY(add_hairy(&maker, KKH_LOOK_HAIR, &parts->hair_made));
    return add_hairy(&maker, KKH_LOOK_BEARD, &parts->beard_made);
}

bool kkh_surface_is_of(const kkh_surface *surface, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(surface->name, name, length) == 0 &&
           (surface->name[length] == '\0' || surface->name[length] == '/');
}
