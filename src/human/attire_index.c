/* The finished body's triangles and surfaces, without what is covered or replaced. */
#include "human/human.h"

#include "human/levels.h"

#include <string.h>

typedef struct indexing {
    const kkh_attire *attire;
    const int32_t *top_layer; /* for each skin id, the highest layer that covers it */
    uint8_t *hidden;          /* for each vertex of the piece in hand */
    uint32_t *indices;
    uint32_t index_count;
    kkh_surface *surfaces;
    uint32_t surface_count;
} indexing;

static bool is_replaced(const kkh_attire *attire, const char *name, uint32_t first_part)
{
    for (uint32_t part = first_part; part < attire->parts.count; part++)
        if (attire->parts.items[part]->replaces && strcmp(attire->parts.items[part]->replaces, name) == 0)
            return true;
    return false;
}

static const int32_t *find_top_layers(kkh_arena *scratch, const kkh_attire *attire, size_t id_count)
{
    int32_t *top = KKH_NEW_RAW(scratch, int32_t, id_count);
    for (size_t id = 0; top && id < id_count; id++)
        top[id] = INT32_MIN;
    for (uint32_t index = 0; top && index < attire->parts.count; index++) {
        const kkh_part *part = attire->parts.items[index];
        if (is_replaced(attire, part->name, index + 1))
            continue;
        for (uint32_t at = 0; at < part->cover_count; at++)
            if (top[part->covers[at]] < part->layer)
                top[part->covers[at]] = part->layer;
    }
    return top;
}

/* `hidden` may be NULL. */
static void add_surface(indexing *list, kkh_surface surface, const uint32_t *from, const uint8_t *hidden,
                        uint32_t first_vertex)
{
    uint32_t *start = list->indices + list->index_count;
    uint32_t *to = start;
    if (!hidden) {
        for (size_t at = 0, count = surface.index_count; at < count; at++)
            to[at] = from[at] + first_vertex;
        to += surface.index_count;
    }
    for (const uint32_t *end = from + surface.index_count; hidden && from < end; from += 3) {
        const uint32_t a = from[0], b = from[1], c = from[2];
        to[0] = a + first_vertex;
        to[1] = b + first_vertex;
        to[2] = c + first_vertex;
        to += hidden[a] & hidden[b] & hidden[c] ? 0 : 3;
    }
    surface.first_index = list->index_count;
    surface.index_count = (uint32_t)(to - start);
    list->index_count += surface.index_count;
    if (surface.index_count > 0)
        list->surfaces[list->surface_count++] = surface;
}

static bool may_be_covered(const kkh_parts *parts, const kkh_part *part)
{
    for (uint32_t other = 0; part->anchors && other < parts->count; other++)
        if (parts->items[other]->cover_count > 0 && parts->items[other]->layer > part->layer)
            return true;
    return false;
}

static void add_part(indexing *list, const kkh_piece *piece)
{
    const kkh_part *part = piece->part;
    const int32_t *top_layer = list->top_layer;
    const int32_t layer = part->layer;
    const uint32_t *anchors = part->anchors;
    uint8_t *hidden = list->hidden;
    const size_t count = may_be_covered(&list->attire->parts, part) ? part->vertex_count : 0;
    bool any = false;
    for (size_t vertex = 0; vertex < count; vertex++, anchors += 3) {
        unsigned covered = 0;
        for (size_t at = 0; at < 3; at++)
            covered += anchors[at] != KKH_NONE && top_layer[anchors[at]] > layer;
        hidden[vertex] = covered >= 2;
        any |= covered >= 2;
    }
    add_surface(list, (kkh_surface){part->name, 0, part->index_count, &part->material}, part->indices,
                any ? hidden : NULL, piece->first_vertex);
}

static kkh_status list_visible(const kkh_wearer *wearer, const kkh_level *level, kkh_arena *scratch,
                               indexing *list, kkh_error *error)
{
    const kkh_attire *attire = list->attire;
    const kkh_body *bare = wearer->body;
    list->top_layer =
        find_top_layers(scratch, attire, wearer->pack ? wearer->pack->info.vertex_count : bare->vertex_count);
    list->hidden = KKH_NEW_RAW(scratch, uint8_t, attire->body.vertex_count);
    if (!list->top_layer || !list->hidden)
        return kkh_fail_memory(error);
    const int32_t *top_layer = list->top_layer; /* in locals, since a store of a byte might alias any field */
    const uint32_t *ids = wearer->pack ? bare->source_vertex : NULL;
    uint8_t *covered = list->hidden;
    for (size_t vertex = 0, count = bare->vertex_count; vertex < count; vertex++)
        covered[vertex] = top_layer[ids ? ids[vertex] : vertex] != INT32_MIN;
    for (uint32_t at = 0; at < bare->surface_count; at++) {
        const kkh_surface surface = {bare->surfaces[at].name, 0, level->surfaces[at].index_count,
                                     &attire->bare_materials[at]};
        /* MakeHuman's clothes hide all its helpers, and our eyes, teeth and tongue are among those. */
        const uint8_t *hidden = wearer->pack && at != KKH_GROUP_SKIN ? NULL : list->hidden;
        if (!is_replaced(attire, surface.name, 0))
            add_surface(list, surface, level->indices + level->surfaces[at].first_index, hidden, 0);
    }
    for (uint32_t part = 0; part < attire->parts.count; part++)
        if (attire->parts.items[part]->index_count > 0 &&
            !is_replaced(attire, attire->parts.items[part]->name, part + 1))
            add_part(list, &attire->pieces[part + 1]);
    return KKH_OK;
}

kkh_status kkh_attire_index(const kkh_human *human, kkh_attire *attire, kkh_error *error)
{
    const kkh_body *bare = human->wearer.body;
    kkh_level level;
    KKH_TRY(kkh_level_of(&human->wearer, &level, error));
    indexing list = {.attire = attire};
    list.surfaces = KKH_NEW(&attire->arena, kkh_surface, (size_t)bare->surface_count + attire->parts.count);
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
        size_t most = 0;
        for (uint32_t at = 0; at < bare->surface_count; at++)
            most += level.surfaces[at].index_count;
        for (uint32_t part = 0; part < attire->parts.count; part++)
            most += attire->parts.items[part]->index_count;
        list.indices = KKH_NEW_RAW(&attire->arena, uint32_t, most);
        kkh_arena scratch = kkh_arena_make(&attire->arena.allocator);
        const kkh_status status = list.indices ? list_visible(&human->wearer, &level, &scratch, &list, error)
                                               : kkh_fail_memory(error);
        kkh_arena_release(&scratch);
        KKH_TRY(status);
        attire->body.indices = list.indices;
        attire->body.index_count = list.index_count;
    }
    attire->body.surfaces = list.surfaces;
    attire->body.surface_count = list.surface_count;
    return KKH_OK;
}
