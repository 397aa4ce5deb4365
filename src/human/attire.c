/* Making and fitting a human's parts. */
#include "human/human.h"

#include "accessory/parts.h"
#include "face/face.h"
#include "fitted/parts.h"
#include "garment/outfit.h"
#include "hair/beard/beard.h"
#include "hair/hair_parts.h"
#include "human/face_shapes.h"
#include "human/levels.h"
#include "makehuman/parts.h"

#include <string.h>

static size_t moved_words(const kkh_submesh *submesh)
{
    return kkh_words_for(kkh_blocks_for(submesh->vertex_count));
}

static void fit_submesh(const kkh_submesh *submesh, const kkh_wearer *wearer)
{
    memset(submesh->shape.moved, 0, moved_words(submesh) * sizeof(uint64_t));
    kkh_tucks_undo(&submesh->tucks, &submesh->shape);
    if (submesh->part->fit)
        submesh->part->fit(submesh->part, wearer, &submesh->shape);
    if (!submesh->tucks.headroom)
        kkh_tucks_apply(&submesh->tucks, wearer, &submesh->shape);
}

/* It comes last, since a hat may be a later part than the hair. */
static void press_hair(const kkh_attire *attire, const kkh_wearer *wearer)
{
    for (uint32_t at = 1; at < attire->submesh_count; at++)
        if (attire->submeshes[at].tucks.headroom)
            kkh_tucks_apply(&attire->submeshes[at].tucks, wearer, &attire->submeshes[at].shape);
}

void kkh_attire_fit(kkh_attire *attire, const kkh_wearer *wearer)
{
    for (uint32_t submesh = 1; submesh < attire->submesh_count; submesh++)
        fit_submesh(&attire->submeshes[submesh], wearer);
    press_hair(attire, wearer);
}

static void list_new_parts(kkh_attire *attire, const kkh_wearer *wearer)
{
    for (; !wearer->is_rehearsal && attire->submesh_count <= attire->parts.count; attire->submesh_count++) {
        kkh_submesh *submesh = &attire->submeshes[attire->submesh_count];
        kkh_part *part = attire->parts.items[attire->submesh_count - 1];
        *submesh = (kkh_submesh){.part = part,
                                 .first_vertex = submesh[-1].first_vertex + submesh[-1].vertex_count,
                                 .vertex_count = part->vertex_count};
    }
}

/* Runs one maker. What it makes is fitted later, since a budget may yet give up on the attire. */
static kkh_status add_parts(kkh_attire *attire, kkh_part_maker *make, const kkh_wearer *wearer,
                            const kkh_look *look, kkh_error *error)
{
    KKH_TRY(make(wearer, look, &attire->parts, error));
    list_new_parts(attire, wearer);
    return KKH_OK;
}

/* Fits the submeshes that have no shape yet. */
static kkh_status fit_new_parts(kkh_attire *attire, const kkh_wearer *wearer, kkh_error *error)
{
    for (uint32_t at = 1; at < attire->submesh_count; at++) {
        kkh_submesh *submesh = &attire->submeshes[at];
        const kkh_part *part = submesh->part;
        const size_t floats = 3 * (size_t)part->vertex_count;
        if (submesh->shape.positions)
            continue;
        submesh->shape.positions =
            part->own_positions ? part->own_positions : KKH_NEW_RAW(&attire->arena, float, floats + 1);
        submesh->shape.normals =
            part->fixed_normals ? part->fixed_normals : KKH_NEW_RAW(&attire->arena, float, floats + 1);
        submesh->shape.moved = KKH_NEW_RAW(&attire->arena, uint64_t, moved_words(submesh));
        if (attire->arena.failed)
            return kkh_fail_memory(error);
        submesh->shape.positions[floats] = submesh->shape.normals[floats] = 0.0f;
        fit_submesh(submesh, wearer);
        attire->parts.hidden[at - 1] = submesh->shape.hidden;
        attire->parts.positions[at - 1] = submesh->shape.positions;
    }
    return KKH_OK;
}

static kkh_status find_tucks(kkh_attire *attire, kkh_submesh *submesh, kkh_error *error)
{
    return kkh_tucks_find(&attire->arena, &attire->layering, submesh->part, &submesh->tucks)
               ? KKH_OK
               : kkh_fail_memory(error);
}

/* They lie over the clothes as those are finally drawn, so they come after the layering. */
static kkh_status add_accessories(kkh_attire *attire, const kkh_worn_accessories *worn,
                                  const kkh_wearer *wearer, kkh_error *error)
{
    const uint32_t first = attire->parts.count;
    KKH_TRY(kkh_accessory_parts(wearer, worn, &attire->parts, error));
    for (uint32_t at = first; at < attire->parts.count; at++)
        for (size_t word = 0; word < attire->layering.words; word++)
            attire->layering.hidden_skin[word] |= attire->parts.items[at]->coverage->hides[word];
    list_new_parts(attire, wearer);
    /* Only now are all hats there to press modelled hair. No top has made room for a belt or a watch. */
    for (uint32_t at = 1; at < attire->submesh_count; at++) {
        const kkh_part *part = attire->submeshes[at].part;
        if (part->role == KKH_PART_HAIR || (at > first && part->layer <= KKH_LAYER_BELT))
            KKH_TRY(find_tucks(attire, &attire->submeshes[at], error));
    }
    return KKH_OK;
}

/* For when all that is worn is there. */
static kkh_status find_hidden_vertices(kkh_attire *attire, kkh_error *error)
{
    for (uint32_t at = 1; at < attire->submesh_count; at++) {
        kkh_submesh *submesh = &attire->submeshes[at];
        if (!kkh_find_hidden_vertices(&attire->arena, &attire->layering, submesh->part,
                                      &submesh->shape.hidden))
            return kkh_fail_memory(error);
    }
    return KKH_OK;
}

static kkh_status face_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts,
                             kkh_error *error)
{
    kkh_level level;
    KKH_TRY(kkh_level_of(wearer, &level, error));
    const kkh_surface *skin = &level.surfaces[KKH_GROUP_SKIN];
    return kkh_face_parts(wearer, (kkh_index_list){skin->index_count, level.indices + skin->first_index},
                          look, parts, error);
}

/* For when all the cloth is there. */
static kkh_status layer_parts(kkh_attire *attire, const kkh_wearer *wearer, kkh_error *error)
{
    KKH_TRY(kkh_layering_start(&attire->arena, wearer, &attire->parts, &attire->layering, error));
    for (uint32_t at = 1; at < attire->submesh_count; at++)
        if (attire->submeshes[at].part->role != KKH_PART_HAIR)
            KKH_TRY(find_tucks(attire, &attire->submeshes[at], error));
    return KKH_OK;
}

/* Hair takes the triangles that the rest leaves of a budget, rounded down to one of few sizes, since each
 * size has a cap mesh in the cache. */
static kkh_status add_hair_within_limit(const kkh_human *human, const kkh_look *look, kkh_attire *attire,
                                        kkh_error *error)
{
    const uint32_t taken = attire->body.index_count / 3;
    const uint32_t least = kkh_least_hair_triangles(human->triangle_limit);
    const uint32_t left = taken + least < human->triangle_limit ? human->triangle_limit - taken : least;
    /* At the last level more hair would not show, and it is dear in vertices. */
    const uint32_t most = human->options.lod + 1 == KKH_LEVELS && left > 3 * least ? 3 * least : left;
    uint32_t size = 16;
    while (size < human->options.hair_triangles && size + size / 6 <= most)
        size += size / 6;
    kkh_bake_options options = human->options;
    kkh_wearer wearer = human->wearer;
    size = size < options.hair_triangles ? size : options.hair_triangles;
    options.hair_triangles = (uint32_t)((float)size / kkh_level_share(options.lod));
    wearer.options = &options;
    return add_parts(attire, kkh_hair_parts, &wearer, look, error);
}

static bool is_over_limit(const kkh_human *human, const kkh_look *look, const kkh_attire *attire)
{
    const bool grows_hair = kkh_look_hair(look)->name[0] != '\0' && !attire->parts.hair_made;
    const uint32_t hair = grows_hair ? kkh_least_hair_triangles(human->triangle_limit) : 0;
    return attire->body.index_count / 3 + hair > human->triangle_limit;
}

/* All but grown hair. */
static kkh_status dress(const kkh_human *human, const kkh_look *look, kkh_attire *attire, kkh_error *error)
{
    const kkh_wearer *wearer = &human->wearer;
    attire->body = *wearer->body;
    attire->bare_materials = KKH_NEW_RAW(&attire->arena, kkh_material, wearer->body->surface_count);
    if (!attire->bare_materials)
        return kkh_fail_memory(error);
    for (uint32_t surface = 0; surface < wearer->body->surface_count; surface++)
        attire->bare_materials[surface] = *wearer->body->surfaces[surface].material;
    attire->parts.arena = &attire->arena;
    attire->submesh_count = 1;
    attire->submeshes[0] =
        (kkh_submesh){.vertex_count = wearer->body->vertex_count,
                      .shape = {(float *)wearer->body->positions, (float *)wearer->body->normals,
                                human->bare ? human->bare->surfacing.moved_vertices : NULL, NULL}};
    if (wearer->pack && !(human->options.flags & KKH_BAKE_PLAIN_FACE))
        KKH_TRY(add_parts(attire, face_parts, wearer, look, error));
    KKH_TRY(add_parts(attire, kkh_asset_parts, wearer, look, error));
    KKH_TRY(add_parts(attire, kkh_fitted_parts, wearer, look, error));
    kkh_worn_accessories accessories;
    KKH_TRY(kkh_accessories_choose(wearer, look, kkh_outfit_slot_of, &attire->parts, &accessories, error));
    /* Makers of cloth go before this one, which adds the base layer wherever they leave the body bare. */
    KKH_TRY(add_parts(attire, kkh_outfit_parts, wearer, look, error));
    KKH_TRY(layer_parts(attire, wearer, error));
    KKH_TRY(add_accessories(attire, &accessories, wearer, error));
    KKH_TRY(find_hidden_vertices(attire, error));
    KKH_TRY(add_parts(attire, kkh_beard_parts, wearer, look, error));
    if (wearer->is_rehearsal)
        attire->body.index_count = 0; /* so that hair has the whole limit */
    return human->triangle_limit > 0 && !wearer->is_rehearsal ? kkh_attire_index(human, attire, error)
                                                              : KKH_OK;
}

static kkh_status complete(const kkh_human *human, const kkh_look *look, kkh_attire *attire, kkh_error *error)
{
    KKH_TRY(fit_new_parts(attire, &human->wearer, error));
    press_hair(attire, &human->wearer);
    KKH_TRY(human->triangle_limit > 0 ? add_hair_within_limit(human, look, attire, error)
                                      : add_parts(attire, kkh_hair_parts, &human->wearer, look, error));
    if (human->wearer.is_rehearsal)
        return KKH_OK;
    KKH_TRY(fit_new_parts(attire, &human->wearer, error));
    KKH_TRY(kkh_attire_index(human, attire, error));
    KKH_TRY(kkh_attire_join(human, attire, error));
    if (human->options.flags & KKH_BAKE_FACE_SHAPES)
        KKH_TRY(kkh_attire_face_morphs(human, attire, error));
    return KKH_OK;
}

kkh_status kkh_attire_create(const kkh_human *human, const kkh_look *look, kkh_attire **attire,
                             kkh_error *error)
{
    kkh_arena arena = kkh_arena_pooled(&human->arena.allocator);
    kkh_attire *made = KKH_NEW_RAW(&arena, kkh_attire, 1);
    if (!made)
        return kkh_fail_memory(error);
    memset(made, 0, offsetof(kkh_attire, submeshes));
    made->arena = arena;
    kkh_status status = dress(human, look, made, error);
    const bool gives_up = status == KKH_OK && human->has_coarser_step && is_over_limit(human, look, made);
    if (status == KKH_OK && !gives_up)
        status = complete(human, look, made, error);
    *attire = NULL;
    if (status == KKH_OK && !gives_up)
        *attire = made;
    else
        kkh_attire_destroy(made);
    return status;
}

void kkh_attire_destroy(kkh_attire *attire)
{
    if (attire)
        kkh_arena_release(&attire->arena);
}
