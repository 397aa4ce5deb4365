/* The finished body's triangles and surfaces, without what is covered or replaced. */
#include "human/human.h"

#include "human/levels.h"
#include "human/skin_patches.h"
#include "part/clip_skin.h"
#include "part/trim_skin.h"

#include <string.h>

typedef struct indexing {
    const kkh_attire *attire;
    uint8_t *hidden;             /* for each vertex of the bare body */
    const kkh_edge_stops *stops; /* a pack's skin has one of these two */
    const kkh_skin_patches *patches;
    uint32_t *indices;
    uint32_t index_count;
    kkh_surface *surfaces;
    uint32_t surface_count;
} indexing;

/* For when its indices have been written. */
static void close_surface(indexing *list, kkh_surface surface, uint32_t index_count)
{
    surface.first_index = list->index_count;
    surface.index_count = index_count;
    list->index_count += index_count;
    if (index_count > 0)
        list->surfaces[list->surface_count++] = surface;
}

static inline bool is_hidden(const uint8_t *hidden, const uint32_t *corners)
{
    return hidden[corners[0]] && hidden[corners[1]] && hidden[corners[2]];
}

/* `hidden` may be NULL. Hidden and drawn triangles come in long runs, so it copies a run at a time. */
static void add_surface(indexing *list, kkh_surface surface, const uint32_t *restrict from,
                        const uint8_t *hidden, uint32_t first_vertex)
{
    uint32_t *start = list->indices + list->index_count;
    uint32_t *to = start;
    for (size_t at = 0, count = surface.index_count; at < count;) {
        while (hidden && at < count && is_hidden(hidden, from + at))
            at += 3;
        size_t end = hidden ? at : count;
        while (end < count && !is_hidden(hidden, from + end))
            end += 3;
        for (; at < end; at++)
            *to++ = from[at] + first_vertex;
    }
    close_surface(list, surface, (uint32_t)(to - start));
}

static void add_packed_part(indexing *list, const kkh_submesh *submesh, const uint8_t *hidden)
{
    const uint16_t *restrict from = submesh->part->short_indices;
    const uint32_t first_vertex = submesh->first_vertex;
    uint32_t *start = list->indices + list->index_count;
    uint32_t *to = start;
    const size_t count = submesh->part->index_count;
    for (size_t at = 0; !hidden && at < count; at++)
        *to++ = from[at] + first_vertex;
    for (size_t at = 0; hidden && at < count; at += 3) { /* its runs are too short to branch on */
        const uint32_t a = from[at], b = from[at + 1], c = from[at + 2];
        const size_t is_dropped = hidden[a] & hidden[b] & hidden[c];
        to[0] = a + first_vertex;
        to[1] = b + first_vertex;
        to[2] = c + first_vertex;
        to += 3 - 3 * is_dropped;
    }
    close_surface(list, (kkh_surface){submesh->part->name, 0, 0, &submesh->material}, (uint32_t)(to - start));
}

static void add_part(indexing *list, const kkh_submesh *submesh)
{
    const kkh_part *part = submesh->part;
    const uint8_t *hidden = submesh->shape.hidden;
    if (part->short_indices) {
        add_packed_part(list, submesh, hidden);
        return;
    }
    const uint32_t opaque = part->opaque_index_count;
    add_surface(list, (kkh_surface){part->name, 0, opaque, &submesh->opaque_material}, part->indices, hidden,
                submesh->first_vertex);
    add_surface(list, (kkh_surface){part->name, 0, part->index_count - opaque, &submesh->material},
                part->indices + opaque, hidden, submesh->first_vertex);
}

static void list_bare(const kkh_wearer *wearer, const kkh_level *level, kkh_index_list skin, indexing *list)
{
    const kkh_attire *attire = list->attire;
    const kkh_body *bare = wearer->body;
    const kkh_layering *layering = &attire->layering;
    const uint8_t *hidden =
        !wearer->pack && kkh_find_hidden_skin(layering, list->hidden) ? list->hidden : NULL;
    for (uint32_t at = 0; at < bare->surface_count; at++) {
        const kkh_surface *whole = &level->surfaces[at];
        const kkh_index_list triangles =
            at == KKH_GROUP_SKIN ? skin
                                 : (kkh_index_list){whole->index_count, level->indices + whole->first_index};
        const kkh_surface surface = {bare->surfaces[at].name, 0, triangles.count,
                                     &attire->bare_materials[at]};
        if (kkh_is_replaced(&attire->parts, surface.name, 0))
            continue;
        uint32_t *to = list->indices + list->index_count;
        if (at == KKH_GROUP_SKIN && list->stops)
            close_surface(list, surface, kkh_clip_skin(skin, list->stops, layering, list->hidden, to));
        else if (at == KKH_GROUP_SKIN && list->patches)
            close_surface(list, surface, kkh_drop_hidden_skin(skin, list->patches, layering, to));
        else
            add_surface(list, surface, triangles.indices, hidden, 0);
    }
}

static void list_parts(uint32_t first, indexing *list)
{
    const kkh_attire *attire = list->attire;
    for (uint32_t at = first; at < attire->parts.count; at++) {
        const kkh_part *part = attire->parts.items[at];
        if (part->index_count > 0 &&
            (part->role == KKH_PART_CLOTH || !kkh_is_replaced(&attire->parts, part->name, at + 1)))
            add_part(list, &attire->submeshes[at + 1]);
    }
}

/* The first part that is not in the body yet, or KKH_NONE if all must be listed from the start. */
static uint32_t first_new_part(const kkh_attire *attire)
{
    for (uint32_t at = attire->indexed_count; at > 0 && at <= attire->parts.count; at++)
        if (attire->parts.items[at - 1]->replaces)
            return KKH_NONE;
    return attire->indexed_count > 1 ? attire->indexed_count - 1 : KKH_NONE;
}

static kkh_status index_dressed(const kkh_wearer *wearer, kkh_attire *attire, const kkh_level *level,
                                indexing *list, kkh_error *error)
{
    const kkh_surface *whole = &level->surfaces[KKH_GROUP_SKIN];
    const uint32_t first = first_new_part(attire);
    kkh_index_list skin = {whole->index_count, level->indices + whole->first_index};
    KKH_TRY(kkh_trim_skin(&attire->layering, &skin, error));
    KKH_TRY(kkh_edge_stops_get(&attire->layering, skin, &list->stops, error));
    if (wearer->pack && !list->stops)
        KKH_TRY(kkh_skin_patches_get(&attire->layering, skin, &list->patches, error));
    size_t most = (size_t)skin.count * (list->stops ? 2 : 1);
    for (uint32_t at = KKH_GROUP_SKIN + 1; at < wearer->body->surface_count; at++)
        most += level->surfaces[at].index_count;
    for (uint32_t at = 0; at < attire->parts.count; at++)
        most += attire->parts.items[at]->index_count;
    list->indices = KKH_NEW_RAW(&attire->arena, uint32_t, most);
    list->hidden = KKH_NEW_RAW(&attire->arena, uint8_t, wearer->body->vertex_count);
    if (!list->indices || !list->hidden)
        return kkh_fail_memory(error);
    if (first == KKH_NONE) {
        list_bare(wearer, level, skin, list);
    } else {
        list->index_count = attire->body.index_count;
        list->surface_count = attire->body.surface_count;
        memcpy(list->indices, attire->body.indices, list->index_count * sizeof *list->indices);
        memcpy(list->surfaces, attire->body.surfaces, list->surface_count * sizeof *list->surfaces);
        kkh_arena_free(&attire->arena, attire->body.indices);
    }
    list_parts(first == KKH_NONE ? 0 : first, list);
    kkh_arena_free(&attire->arena, list->hidden);
    return KKH_OK;
}

kkh_status kkh_attire_index(const kkh_human *human, kkh_attire *attire, kkh_error *error)
{
    const kkh_body *bare = human->wearer.body;
    kkh_level level;
    KKH_TRY(kkh_level_of(&human->wearer, &level, error));
    indexing list = {.attire = attire};
    list.surfaces =
        KKH_NEW(&attire->arena, kkh_surface, (size_t)bare->surface_count + 2 * (size_t)attire->parts.count);
    if (!list.surfaces)
        return kkh_fail_memory(error);

    if (attire->parts.count == 0) {
        for (uint32_t at = 0; at < bare->surface_count; at++) {
            list.surfaces[list.surface_count] = level.surfaces[at];
            list.surfaces[list.surface_count].material = &attire->bare_materials[at];
            list.surface_count += level.surfaces[at].index_count > 0 ? 1 : 0;
        }
        attire->body.indices = level.indices;
        attire->body.index_count = level.index_count;
    } else {
        KKH_TRY(index_dressed(&human->wearer, attire, &level, &list, error));
        attire->body.indices = list.indices;
        attire->body.index_count = list.index_count;
    }
    attire->indexed_count = attire->submesh_count;
    attire->body.surfaces = list.surfaces;
    attire->body.surface_count = list.surface_count;
    return KKH_OK;
}
