#include "hair/beard/beard.h"

#include "base/error.h"
#include "hair/beard/beard_mesh.h"
#include "hair/beard/images.h"
#include "hair/tint.h"
#include "image/colour.h"
#include "image/image.h"
#include "look/look.h"

#include <string.h>

static const float gains[KKH_BEARD_LAYERS] = {1.4f, 2.1f}; /* for what images and shades take away */
static const float roughnesses[KKH_BEARD_LAYERS] = {0.9f, 0.7f};
static const float tip_weight = 0.3f;    /* in the colour that it takes from the hair */
static const float sheen_share = 0.6f;   /* of that on the head, since it is wiry */
static const float least_offset = 5e-5f; /* metres, in a morph */
static const float least_cut_out_fill = 0.5f;
/* Grey hair is white and dark hairs mixed. These are how much paler the white are, and how much the dark
 * lose. */
static const float salt_gain = 0.75f, pepper_loss = 0.85f;

typedef struct beard_part {
    kkh_part part;
    const kkh_beard_mesh *mesh;
    size_t layer;
    bool fitted;
    kkh_vec3 colour; /* as painted */
} beard_part;

static kkh_vec3 at_anchor(const kkh_beard_anchor *anchor, const float *values)
{
    kkh_vec3 sum = kkh_v3_scale(kkh_v3_at(values, anchor->vertices[0]), anchor->weights[0]);
    sum = kkh_v3_add_scaled(sum, kkh_v3_at(values, anchor->vertices[1]), anchor->weights[1]);
    return kkh_v3_add_scaled(sum, kkh_v3_at(values, anchor->vertices[2]), anchor->weights[2]);
}

static void fit(kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape)
{
    beard_part *beard = (beard_part *)part;
    const kkh_beard_mesh *mesh = beard->mesh;
    const kkh_beard_layer *layer = &mesh->layers[beard->layer];
    const float *skin = wearer->body->positions;
    if (!beard->fitted)
        memcpy(shape->normals, layer->mesh.normals, part->vertex_count * sizeof(kkh_vec3));
    else if (wearer->moved_vertices &&
             !kkh_bits_intersect(wearer->moved_vertices, mesh->blocks,
                                 kkh_words_for(kkh_blocks_for(wearer->body->vertex_count))))
        return;
    beard->fitted = true;
    const float millimetre =
        kkh_v3_distance(kkh_v3_at(skin, mesh->gauge[0]), kkh_v3_at(skin, mesh->gauge[1])) /
        mesh->gauge_length;
    for (size_t i = 0; i < part->vertex_count; i++) {
        const kkh_beard_vertex *vertex = &layer->vertices[i];
        kkh_vec3 at =
            kkh_v3_add_scaled(at_anchor(&vertex->anchor, skin), layer->mesh.positions[i], millimetre);
        if (vertex->guard != KKH_NONE)
            at.z = kkh_max(at.z, kkh_v3_at(skin, vertex->guard).z + vertex->clearance * millimetre);
        kkh_v3_put(shape->positions, i, at);
    }
    kkh_bits_fill(shape->moved, kkh_blocks_for(part->vertex_count));
}

bool kkh_is_beard_part(const kkh_part *part)
{
    return part->fit == fit;
}

/* From 0, for hair that has a hue or is black or white, to 1 for iron grey. */
static float greyness_of(kkh_vec3 colour)
{
    const float most = kkh_max(kkh_max(colour.x, colour.y), kkh_max(colour.z, 1e-6f));
    const float least = kkh_min(kkh_min(colour.x, colour.y), colour.z);
    return kkh_smoothstep(0.35f, 0.7f, least / most) * kkh_smoothstep(0.02f, 0.1f, most) *
           kkh_smoothstep(0.8f, 0.25f, most);
}

static void paint(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look, const kkh_part_paint *paint)
{
    (void)wearer;
    beard_part *beard = (beard_part *)part;
    const kkh_look_item *hair = kkh_look_hair(look);
    float from_hair[3];
    kkh_v3_put(from_hair, 0,
               kkh_v3_lerp(kkh_v3_at(hair->colours[KKH_ITEM_ROOT], 0),
                           kkh_v3_at(hair->colours[KKH_ITEM_TIP], 0), tip_weight));
    const kkh_vec3 colour =
        kkh_linear_colour(kkh_item_colour(kkh_look_at(look, KKH_LOOK_BEARD, 0), 0, from_hair));
    if (!paint->first && kkh_v3_distance(colour, beard->colour) == 0.0f)
        return;
    beard->colour = colour;
    const kkh_vec3 sheen = kkh_v3_scale(kkh_hair_sheen(colour), sheen_share);
    float lit[3];
    kkh_v3_put(lit, 0, kkh_v3_add(colour, sheen));
    const float greyness = greyness_of(colour);
    kkh_hair_tint(&part->material, lit, gains[beard->layer] * (1.0f + salt_gain * greyness),
                  roughnesses[beard->layer], paint);
    const kkh_vec3 scale = {255.0f / kkh_max(lit[0], 1e-6f), 255.0f / kkh_max(lit[1], 1e-6f),
                            255.0f / kkh_max(lit[2], 1e-6f)};
    const uint64_t plain = kkh_spread_channels(kkh_tinted(colour, scale), 0.49f);
    const uint64_t gloss = kkh_spread_channels(kkh_tinted(sheen, scale), 0.0f);
    const kkh_beard_vertex *vertices = beard->mesh->layers[beard->layer].vertices;
    uint8_t *to = paint->colours;
    const uint32_t loss = kkh_unit_byte(pepper_loss * greyness);
    for (size_t i = 0, count = part->vertex_count; i < count; i++) {
        const uint32_t kept = 256 - (loss * vertices[i].pepper >> 8);
        kkh_put_shaded(to + 4 * i,
                       plain * (kept * vertices[i].shade >> 8) + gloss * (kept * vertices[i].sheen >> 8));
    }
    paint->changes->colours_changed = true;
}

static kkh_status add_layer(const kkh_beard_mesh *mesh, size_t index, const kkh_image *image,
                            kkh_parts *parts, kkh_error *error)
{
    const kkh_beard_layer *layer = &mesh->layers[index];
    if (layer->mesh.index_count == 0)
        return KKH_OK;
    beard_part *beard = KKH_NEW(parts->arena, beard_part, 1);
    if (!beard)
        return kkh_fail_memory(error);
    beard->mesh = mesh;
    beard->layer = index;
    beard->part =
        (kkh_part){.name = "beard",
                   .material = {.colour = {1.0f, 1.0f, 1.0f, 1.0f},
                                .alpha_mode = index == KKH_BEARD_SHELL ? KKH_ALPHA_BLEND : KKH_ALPHA_MASK,
                                .alpha_cutoff = 0.4f,
                                .colour_image = image},
                   .vertex_count = layer->mesh.vertex_count,
                   .uvs = layer->mesh.uvs,
                   .joints = layer->joints,
                   .weights = layer->weights,
                   .index_count = layer->mesh.index_count,
                   .indices = layer->mesh.indices,
                   .fit = fit,
                   .paint = paint};
    return kkh_parts_add(parts, &beard->part, error);
}

static kkh_status add_beard(const kkh_wearer *wearer, const char *name, kkh_parts *parts, kkh_error *error)
{
    kkh_beard_style style;
    kkh_beard_request request = {.cache = wearer->cache, .style = &style, .level = wearer->options->lod};
    KKH_TRY(kkh_beard_style_find(wearer->cache, name, &style, error));
    if (wearer->minor)
        return kkh_fail(error, KKH_ERROR_NOT_ALLOWED, "no one under 18 grows one");
    if (wearer->pack)
        KKH_TRY(kkh_skin_survey_get(wearer, &request.survey, error));
    if (!request.survey)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "it grows only on a face that is baked from a look");
    /* Small budgets cut alpha out, which would turn stubble into blotches, and show bright skin in the gaps
     * of a beard. */
    const bool is_cut_out = wearer->budgeted && request.level >= KKH_FIRST_DISTANT_LEVEL;
    parts->has_beard_shadow = is_cut_out && style.cheeks > 0.0f;
    if (is_cut_out && style.fill < least_cut_out_fill)
        return KKH_OK;
    const kkh_beard_mesh *mesh;
    const kkh_image *shell, *cards;
    KKH_TRY(kkh_beard_mesh_get(&request, &mesh, error));
    KKH_TRY(kkh_beard_shell_image(&request, &shell, error));
    KKH_TRY(kkh_beard_card_image(wearer->cache, &cards, error));
    KKH_TRY(add_layer(mesh, KKH_BEARD_SHELL, shell, parts, error));
    return add_layer(mesh, KKH_BEARD_CARDS, cards, parts, error);
}

kkh_status kkh_beard_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts, kkh_error *error)
{
    const char *name = kkh_look_at(look, KKH_LOOK_BEARD, 0)->name;
    if (name[0] == '\0' || parts->beard_made)
        return KKH_OK;
    kkh_error cause;
    const kkh_status status = add_beard(wearer, name, parts, &cause);
    if (status == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    if (status != KKH_OK)
        kkh_note(&wearer->options->reporter,
                 status == KKH_ERROR_NOT_FOUND ? KKH_NOTE_MISSING : KKH_NOTE_SKIPPED, name,
                 "The beard was left off: %s.", cause.message);
    return KKH_OK;
}

/* A morph's offsets, spread out by vertex: those of the skin, and those found for the beard. */
typedef struct morph_follower {
    const kkh_beard_layer *layer;
    uint32_t skin_count, first_vertex;
    float *skin[2]; /* positions and normals */
    float *beard[2];
    uint32_t *moved;
} morph_follower;

static void spread_morph(const morph_follower *work, const kkh_morph *morph, float weight)
{
    for (size_t i = 0; i < morph->count && morph->vertices[i] < work->skin_count; i++) {
        kkh_v3_put(work->skin[0], morph->vertices[i],
                   kkh_v3_scale(kkh_v3_at(morph->position_offsets, i), weight));
        kkh_v3_put(work->skin[1], morph->vertices[i],
                   kkh_v3_scale(kkh_v3_at(morph->normal_offsets, i), weight));
    }
}

/* A copy of an array of `width` words to an item, with `added` of them put in at `place`. */
static void *spliced(kkh_arena *arena, const void *items, size_t count, size_t width, size_t place,
                     const void *more, size_t added)
{
    const size_t size = width * sizeof(uint32_t);
    uint8_t *all = (uint8_t *)KKH_NEW_RAW(arena, uint32_t, width * (count + added));
    if (!all)
        return NULL;
    memcpy(all, items, place * size);
    memcpy(all + place * size, more, added * size);
    memcpy(all + (place + added) * size, (const uint8_t *)items + place * size, (count - place) * size);
    return all;
}

static bool follow_morph(kkh_arena *arena, const morph_follower *work, kkh_morph *morph)
{
    size_t count = 0;
    spread_morph(work, morph, 1.0f);
    for (uint32_t i = 0; i < work->layer->mesh.vertex_count; i++) {
        const kkh_beard_anchor *anchor = &work->layer->vertices[i].anchor;
        const kkh_vec3 offset = at_anchor(anchor, work->skin[0]);
        if (kkh_v3_dot(offset, offset) < least_offset * least_offset)
            continue;
        kkh_v3_put(work->beard[0], count, offset);
        kkh_v3_put(work->beard[1], count, at_anchor(anchor, work->skin[1]));
        work->moved[count++] = work->first_vertex + i;
    }
    spread_morph(work, morph, 0.0f);
    if (count == 0)
        return true;
    size_t place = morph->count;
    while (place > 0 && morph->vertices[place - 1] > work->first_vertex)
        place--;
    morph->vertices = spliced(arena, morph->vertices, morph->count, 1, place, work->moved, count);
    morph->position_offsets =
        spliced(arena, morph->position_offsets, morph->count, 3, place, work->beard[0], count);
    morph->normal_offsets =
        spliced(arena, morph->normal_offsets, morph->count, 3, place, work->beard[1], count);
    morph->count += (uint32_t)count;
    return !arena->failed;
}

bool kkh_beard_follow_morphs(kkh_arena *arena, const kkh_wearer *wearer, const kkh_part *part,
                             uint32_t first_vertex, kkh_morph *morphs, uint32_t morph_count)
{
    const beard_part *beard = (const beard_part *)part;
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    morph_follower work = {.layer = &beard->mesh->layers[beard->layer],
                           .skin_count = wearer->body->vertex_count,
                           .first_vertex = first_vertex,
                           .moved = KKH_NEW_RAW(&scratch, uint32_t, part->vertex_count)};
    for (size_t i = 0; i < 2; i++) {
        work.skin[i] = KKH_NEW(&scratch, float, 3 * (size_t)work.skin_count);
        work.beard[i] = KKH_NEW_RAW(&scratch, float, 3 * (size_t)part->vertex_count);
    }
    bool followed = !scratch.failed;
    for (uint32_t i = 0; followed && i < morph_count; i++)
        followed = follow_morph(arena, &work, &morphs[i]);
    kkh_arena_release(&scratch);
    return followed;
}
