/* Making, fitting and painting a human's parts. */
#include "human/human.h"

#include "face/face.h"
#include "garment/outfit.h"
#include "hair/hair_parts.h"
#include "human/face_shapes.h"
#include "makehuman/parts.h"

#include <string.h>

static size_t moved_words(const kkh_piece *piece)
{
    return kkh_words_for(kkh_blocks_for(piece->vertex_count));
}

static void fit_piece(const kkh_piece *piece, const kkh_wearer *wearer)
{
    memset(piece->shape.moved, 0, moved_words(piece) * sizeof(uint64_t));
    if (piece->part->fit)
        piece->part->fit(piece->part, wearer, &piece->shape);
}

void kkh_attire_fit(kkh_attire *attire, const kkh_wearer *wearer)
{
    for (uint32_t piece = 1; piece < attire->piece_count; piece++)
        fit_piece(&attire->pieces[piece], wearer);
}

/* Runs one maker, and fits what it made, so that later makers can keep clear of it. */
static kkh_status add_parts(kkh_attire *attire, kkh_part_maker *make, const kkh_wearer *wearer,
                            const kkh_look *look, kkh_error *error)
{
    KKH_TRY(make(wearer, look, &attire->parts, error));
    for (; attire->piece_count <= attire->parts.count; attire->piece_count++) {
        kkh_piece *piece = &attire->pieces[attire->piece_count];
        kkh_part *part = attire->parts.items[attire->piece_count - 1];
        const size_t floats = 3 * (size_t)part->vertex_count;
        *piece = (kkh_piece){.part = part,
                             .first_vertex = piece[-1].first_vertex + piece[-1].vertex_count,
                             .vertex_count = part->vertex_count};
        piece->shape.positions = KKH_NEW_RAW(&attire->arena, float, floats + 1);
        piece->shape.normals = KKH_NEW_RAW(&attire->arena, float, floats + 1);
        piece->shape.moved = KKH_NEW_RAW(&attire->arena, uint64_t, moved_words(piece));
        if (attire->arena.failed)
            return kkh_fail_memory(error);
        piece->shape.positions[floats] = piece->shape.normals[floats] = 0.0f;
        fit_piece(piece, wearer);
        attire->parts.positions[attire->piece_count - 1] = piece->shape.positions;
    }
    return KKH_OK;
}

static kkh_status fill_attire(const kkh_human *human, const kkh_look *look, kkh_attire *attire,
                              kkh_error *error)
{
    const kkh_wearer *wearer = &human->wearer;
    attire->parts.arena = &attire->arena;
    attire->piece_count = 1;
    attire->pieces[0] =
        (kkh_piece){.vertex_count = wearer->body->vertex_count,
                    .shape = {(float *)wearer->body->positions, (float *)wearer->body->normals,
                              human->bare ? human->bare->surfacing.moved_vertices : NULL}};
    if (wearer->pack && !(human->options.flags & KKH_BAKE_PLAIN_FACE))
        KKH_TRY(add_parts(attire, kkh_face_parts, wearer, look, error));
    KKH_TRY(add_parts(attire, kkh_asset_parts, wearer, look, error));
    KKH_TRY(add_parts(attire, kkh_outfit_parts, wearer, look, error));
    KKH_TRY(add_parts(attire, kkh_asset_proxy_part, wearer, look, error));
    KKH_TRY(add_parts(attire, kkh_hair_parts, wearer, look, error));
    KKH_TRY(kkh_attire_join(human, attire, error));
    if (human->options.flags & KKH_BAKE_FACE_SHAPES)
        KKH_TRY(kkh_attire_face_morphs(human, attire, error));
    return kkh_attire_index(human, attire, error);
}

kkh_status kkh_attire_create(const kkh_human *human, const kkh_look *look, kkh_attire **attire,
                             kkh_error *error)
{
    kkh_arena arena = kkh_arena_make(&human->arena.allocator);
    kkh_attire *made = KKH_NEW(&arena, kkh_attire, 1);
    if (!made)
        return kkh_fail_memory(error);
    made->arena = arena;
    const kkh_status status = fill_attire(human, look, made, error);
    if (status == KKH_OK)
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

void kkh_attire_paint(const kkh_human *human, const kkh_look *look, const kkh_look *before,
                      kkh_changes *changes)
{
    const kkh_attire *attire = human->attire;
    if (human->bare)
        paint_plain_skin(&attire->bare_materials[KKH_GROUP_SKIN], look, before, changes);
    for (const kkh_piece *piece = attire->pieces + 1; piece < attire->pieces + attire->piece_count; piece++) {
        const kkh_part_paint paint = {!before, attire->colours + 4 * (size_t)piece->first_vertex,
                                      attire->colours, attire->bare_materials, changes};
        if (piece->part->paint)
            piece->part->paint(piece->part, &human->wearer, look, &paint);
    }
}
