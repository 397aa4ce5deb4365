/* Giving a human's parts the colours of a look. */
#include "human/human.h"

#include "image/colour.h"

#include <string.h>

static bool same_colour(const float a[3], const float b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* The skin takes the look's colour flat, unless a part has painted it some other way. */
static void paint_plain_skin(kkh_material *skin, const kkh_look *look, const kkh_look *before,
                             kkh_changes *changes)
{
    if (before && same_colour(kkh_look_skin(before), kkh_look_skin(look)))
        return;
    const kkh_material was =
        kkh_plain_material(before ? kkh_look_skin(before) : kkh_look_skin(look), skin->roughness);
    if (before && (skin->colour_image || !same_colour(was.colour, skin->colour)))
        return;
    const kkh_material now = kkh_plain_material(kkh_look_skin(look), skin->roughness);
    memcpy(skin->colour, now.colour, sizeof now.colour);
    changes->materials_changed = true;
}

/* Nothing reads the rest of a transient human's, unless a game's body mesh takes its colours from there. */
static kkh_index_list drawn_skin(const kkh_human *human)
{
    const kkh_body *body = &human->attire->body;
    if (!human->is_transient || !human->attire->is_read_in_runs || human->options.assets)
        return (kkh_index_list){0};
    uint32_t count = 0;
    for (uint32_t at = 0; at < body->surface_count && body->indices[count] < human->wearer.body->vertex_count;
         at++)
        count += body->surfaces[at].index_count;
    return (kkh_index_list){count, body->indices};
}

static void paint_submesh(const kkh_human *human, const kkh_submesh *submesh, const kkh_look *look,
                          bool first, kkh_changes *changes)
{
    const kkh_attire *attire = human->attire;
    const kkh_part_paint paint = {first,           attire->colours + 4 * (size_t)submesh->first_vertex,
                                  attire->colours, attire->bare_materials,
                                  changes,         drawn_skin(human)};
    if (submesh->part->paint)
        submesh->part->paint(submesh->part, &human->wearer, look, &paint);
}

static kkh_vec3 skin_tone(const kkh_human *human, const kkh_look *look)
{
    const kkh_parts *parts = &human->attire->parts;
    for (uint32_t at = parts->count; at-- > 0;)
        if (parts->items[at]->skin_tone)
            return kkh_v3_at(parts->items[at]->skin_tone, 0);
    return kkh_linear_colour(kkh_look_skin(human->body_look ? human->body_look : look));
}

static void keep_apart_from_skin(const kkh_human *human, kkh_submesh *submesh, kkh_vec3 skin,
                                 kkh_changes *changes)
{
    const kkh_part *part = submesh->part;
    const kkh_recolouring before = submesh->recolouring;
    submesh->recolouring = kkh_keep_apart_from_skin(
        part, skin, &submesh->material, human->attire->colours + 4 * (size_t)submesh->first_vertex);
    changes->materials_changed |= before != KKH_COLOUR_KEPT || submesh->recolouring != KKH_COLOUR_KEPT;
    if ((before == KKH_COLOUR_FLATTENED) != (submesh->recolouring == KKH_COLOUR_FLATTENED))
        changes->colours_changed = changes->images_changed = true;
    if (before == KKH_COLOUR_KEPT && submesh->recolouring != KKH_COLOUR_KEPT)
        kkh_note(&human->options.reporter, KKH_NOTE_REPLACED, part->name,
                 "\"%s\" is given another colour, because under 18 it must differ from the skin%s.",
                 part->name,
                 part->coverage->has_unknown_colour ? ", and only a PNG texture can be checked" : "");
}

void kkh_attire_paint(const kkh_human *human, const kkh_look *look, const kkh_look *before,
                      kkh_changes *changes)
{
    kkh_attire *attire = human->attire;
    const kkh_submesh *end = attire->submeshes + attire->submesh_count;
    if (human->bare)
        paint_plain_skin(&attire->bare_materials[KKH_GROUP_SKIN], look, before, changes);
    for (const kkh_submesh *submesh = attire->submeshes + 1; submesh < end; submesh++)
        paint_submesh(human, submesh, look, !before, changes);
    if (before && !changes->materials_changed && !changes->colours_changed && !changes->images_changed &&
        same_colour(kkh_look_skin(before), kkh_look_skin(look)))
        return;
    const kkh_vec3 skin = skin_tone(human, look);
    for (kkh_submesh *submesh = attire->submeshes + 1; submesh < end; submesh++) {
        if (submesh->recolouring == KKH_COLOUR_FLATTENED) /* its vertices need their own colours back */
            paint_submesh(human, submesh, look, true, changes);
        submesh->material = submesh->part->material;
        if (human->wearer.minor)
            keep_apart_from_skin(human, submesh, skin, changes);
        submesh->opaque_material = submesh->material;
        submesh->opaque_material.alpha_mode = KKH_ALPHA_OPAQUE;
    }
}
