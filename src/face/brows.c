#include "face/brows.h"

#include "face/art.h"
#include "face/brow_texture.h"
#include "geometry/simplify.h"
#include "image/colour.h"
#include "skin/complexion.h"
#include "skin/palette.h"

#include <string.h>

enum {
    MOST_VERTICES = 512,
    MOST_LID_VERTICES = 20,
    LASH_RING = 3,
    LAST_LEVEL_WITH_LASHES = 1
};

/* In millimetres. Lower levels cut corners of the skin, which would otherwise come through. */
static const float brow_lifts[KKH_LEVELS] = {0.3f, 0.8f, 2.2f, 3.6f};
static const float longest_brow_edge = 20.0f, upper_lash = 7.2f, lower_lash = 3.4f;
static const float brow_gain = 0.9f, brow_darkening = 2.2f, lash_gain = 0.3f, lash_darkening = 5.0f;
static const float palest_dark_brow = 0.38f, pale_from = 2.0f,
                   pale_to = 2.4f;     /* against the skin's luminance */
static const float pale_cover = 0.62f; /* of brows that are paler than the skin */
static const float baby_fullness = 0.45f, old_fullness = 0.6f;
static const float full_years = 14.0f, thinning_years = 50.0f, oldest_years = 90.0f;
static const float female_fullness = 0.15f, male_fullness = 0.95f; /* of a brow's second layer */
static const float solid_cover = 0.95f; /* how much of the skin a full brow hides */
/* As for hair: a white highlight would make black brows greyer than dark skin. */
static const float dark_metallic = 0.9f, fair_brow = 0.04f;

typedef struct brow_mesh {
    kkh_face_mesh mesh; /* a tint's x is 1 in the second layer */
    bool is_brows;
    float lift;        /* along the skin's normal */
    uint32_t gauge[2]; /* two of the roots, whose distance sets the length of a millimetre */
    float gauge_length;
    uint64_t *root_blocks;
} brow_mesh;

typedef struct brow_part {
    kkh_part part;
    const brow_mesh *grown;
    const kkh_brow_shape *shape; /* or NULL */
    kkh_complexion painted;
    float cover; /* as painted */
} brow_part;

static bool is_under_brow(const kkh_skin_survey *survey, const uint32_t *corners)
{
    if (kkh_coords_of(survey, corners[0])->at.y < KKH_BROW_BOTTOM - longest_brow_edge)
        return false;
    kkh_vec3 low = {1e9f, 1e9f, 1e9f};
    kkh_vec3 high = {-1e9f, -1e9f, -1e9f};
    for (size_t at = 0; at < 3; at++) {
        const kkh_skin_coords *coords = kkh_coords_of(survey, corners[at]);
        low = kkh_v3_min(low, kkh_v3(coords->across, coords->at.y, coords->lid_ring));
        high = kkh_v3_max(high, kkh_v3(coords->across, coords->at.y, coords->at.z));
    }
    return low.z >= 8.0f && high.z > -15.0f && high.x > KKH_BROW_INNER && low.x < KKH_BROW_OUTER &&
           high.y > KKH_BROW_BOTTOM && low.y < KKH_BROW_TOP;
}

static void add_brow_layer(const kkh_skin_survey *survey, size_t layer, kkh_face_mesh *mesh)
{
    const kkh_body *body = survey->body;
    const uint32_t first = mesh->built.vertex_count;
    for (const uint32_t *corners = body->indices; corners < body->indices + body->surfaces[0].index_count;
         corners += 3) {
        if (!is_under_brow(survey, corners) || mesh->built.vertex_count + 3 > MOST_VERTICES ||
            mesh->built.index_count + 3 > 6 * MOST_VERTICES)
            continue;
        for (size_t at = 0; at < 3; at++) {
            uint32_t vertex = first;
            while (vertex < mesh->built.vertex_count && mesh->roots[vertex] != corners[at])
                vertex++;
            mesh->built.indices[mesh->built.index_count++] = vertex;
            if (vertex < mesh->built.vertex_count)
                continue;
            const kkh_skin_coords *coords = kkh_coords_of(survey, corners[at]);
            kkh_face_mesh_vertex corner = {.tint = {(float)layer, 0.0f, 0.0f}, .root = corners[at]};
            kkh_brow_uv(layer, coords->across, coords->at.y, corner.uv);
            kkh_face_mesh_add(mesh, body, KKH_NONE, corner);
        }
    }
}

/* Thins out the triangles from `first_index` on. */
static kkh_status simplify_brows(kkh_arena *arena, const kkh_face_request *request, uint32_t first_index,
                                 kkh_face_mesh *mesh, kkh_error *error)
{
    float positions[3 * MOST_VERTICES];
    for (size_t vertex = 0; vertex < mesh->built.vertex_count;
         vertex++) /* the layers are set apart, or they would weld */
        kkh_v3_put(positions, vertex,
                   kkh_v3_add(kkh_v3_at(request->survey->body->positions, mesh->roots[vertex]),
                              mesh->tints[vertex]));
    const kkh_simplify_mesh whole = {.vertex_count = mesh->built.vertex_count,
                                     .positions = positions,
                                     .index_count = mesh->built.index_count - first_index,
                                     .indices = mesh->built.indices + first_index};
    kkh_index_list kept;
    const float fraction = kkh_max(kkh_level_share(request->level), request->level < 3 ? 0.35f : 0.16f);
    KKH_TRY(kkh_simplify(arena, &whole, (uint32_t)((float)whole.index_count * fraction) / 3, &kept, error));
    memmove(mesh->built.indices + first_index, kept.indices, kept.count * sizeof *kept.indices);
    mesh->built.index_count = first_index + kept.count;
    return KKH_OK;
}

/* The vertices along one lid's edge, from the nose's side, without those of the tear duct. */
static uint32_t list_lid(const kkh_skin_survey *survey, bool on_right, bool upper, uint32_t *roots)
{
    uint32_t count = 0;
    for (const uint32_t *vertex = survey->skin; vertex < survey->skin + survey->skin_count; vertex++) {
        const kkh_skin_coords *coords = kkh_coords_of(survey, *vertex);
        if (coords->lid_ring != LASH_RING || (coords->at.x < 0.0f) != on_right ||
            (kkh_above_eye(survey, coords) > 0.0f) != upper || fabsf(coords->at.x) < survey->eye.x - 10.5f ||
            count == MOST_LID_VERTICES)
            continue;
        uint32_t place = count++;
        for (; place > 0 && fabsf(kkh_coords_of(survey, roots[place - 1])->at.x) > fabsf(coords->at.x);
             place--)
            roots[place] = roots[place - 1];
        roots[place] = *vertex;
    }
    return count;
}

/* Lashes leave the lid forwards, fan out to the side and curl away from the eye. */
static kkh_vec3 lash_offset(kkh_lash_row row, float along, float out)
{
    const bool upper = row != KKH_LASHES_LOWER;
    const float length =
        (upper ? upper_lash : lower_lash) * kkh_lerp(0.5f, 1.0f, kkh_smoothstep(0.0f, 0.55f, along));
    const float curl = upper ? out * (0.75f * out - 0.14f) : -out * (0.35f + 0.4f * out);
    const kkh_vec3 course = {kkh_lerp(-0.2f, 0.75f, along * along) * out,
                             curl * (row == KKH_LASHES_LONG ? 1.1f : 1.0f),
                             out * (1.0f - 0.25f * out) * (1.0f - 0.25f * along * along)};
    return kkh_v3_add(kkh_v3(0.0f, upper ? 0.1f : -0.1f, -0.1f), kkh_v3_scale(course, length));
}

static void add_lashes(const kkh_face_request *request, bool on_right, kkh_lash_row row, kkh_face_mesh *mesh)
{
    const kkh_skin_survey *survey = request->survey;
    uint32_t roots[MOST_LID_VERTICES];
    const uint32_t count = list_lid(survey, on_right, row != KKH_LASHES_LOWER, roots);
    const uint32_t rows = (row == KKH_LASHES_LOWER ? 3 : 4) - request->level;
    if (count < 2)
        return;
    float distance[MOST_LID_VERTICES] = {0.0f};
    for (size_t at = 1; at < count; at++)
        distance[at] =
            distance[at - 1] + 1e-3f +
            kkh_v3_distance(kkh_coords_of(survey, roots[at - 1])->at, kkh_coords_of(survey, roots[at])->at);
    for (uint32_t step = 0; step < rows; step++) {
        for (size_t at = 0; at < count; at++) {
            const float along = distance[at] / distance[count - 1];
            const float out = (float)step / (float)(rows - 1);
            kkh_face_mesh_vertex corner = {.position = lash_offset(row, along, out),
                                           .tint = {row == KKH_LASHES_LONG ? 1.0f : 0.0f, 0.0f, 0.0f},
                                           .root = roots[at]};
            corner.position.x = on_right ? -corner.position.x : corner.position.x;
            kkh_lash_uv(row, along, out, corner.uv);
            kkh_face_mesh_add(mesh, survey->body, KKH_NONE, corner);
        }
    }
    kkh_face_mesh_sheet(mesh, rows, count, on_right == (row != KKH_LASHES_LOWER));
}

static brow_mesh *start_mesh(kkh_arena *arena, const kkh_body *body)
{
    brow_mesh *grown = KKH_NEW(arena, brow_mesh, 1);
    if (!grown)
        return NULL;
    grown->root_blocks = KKH_NEW(arena, uint64_t, kkh_words_for(kkh_blocks_for(body->vertex_count)));
    return kkh_face_mesh_start(arena, MOST_VERTICES, &grown->mesh) ? grown : NULL;
}

static float gauge_of(const brow_mesh *grown, const kkh_body *body)
{
    return kkh_v3_distance(kkh_v3_at(body->positions, grown->gauge[0]),
                           kkh_v3_at(body->positions, grown->gauge[1]));
}

static void finish_mesh(const kkh_skin_survey *survey, brow_mesh *grown)
{
    const kkh_body *body = survey->body;
    for (size_t vertex = 0; vertex < grown->mesh.built.vertex_count; vertex++) {
        const uint32_t root = grown->mesh.roots[vertex];
        const float x = body->positions[3 * (size_t)root];
        kkh_bit_set(grown->root_blocks, root / KKH_BLOCK);
        if (vertex == 0 || x < body->positions[3 * (size_t)grown->gauge[0]])
            grown->gauge[0] = root;
        if (vertex == 0 || x > body->positions[3 * (size_t)grown->gauge[1]])
            grown->gauge[1] = root;
    }
    grown->gauge_length = kkh_max(gauge_of(grown, body) / survey->millimetre, 1.0f);
}

static kkh_status build_brows(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_face_request *request = context;
    brow_mesh *grown = start_mesh(arena, request->survey->body);
    if (!grown)
        return kkh_fail_memory(error);
    grown->is_brows = true;
    grown->lift = brow_lifts[request->level];
    for (size_t layer = 0; layer < 2; layer++) {
        const uint32_t first_index = grown->mesh.built.index_count;
        add_brow_layer(request->survey, layer, &grown->mesh);
        if (request->level > 0 && grown->mesh.built.index_count > first_index)
            KKH_TRY(simplify_brows(arena, request, first_index, &grown->mesh, error));
    }
    finish_mesh(request->survey, grown);
    *item = grown;
    return KKH_OK;
}

static kkh_status build_lashes(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_face_request *request = context;
    brow_mesh *grown = start_mesh(arena, request->survey->body);
    if (!grown)
        return kkh_fail_memory(error);
    for (size_t side = 0; side < 2; side++)
        for (kkh_lash_row row = 0; row < KKH_LASH_ROWS; row++)
            add_lashes(request, side == 1, row, &grown->mesh);
    finish_mesh(request->survey, grown);
    *item = grown;
    return KKH_OK;
}

static void fit(kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape)
{
    const brow_mesh *grown = ((brow_part *)part)->grown;
    const kkh_body *body = wearer->body;
    if (wearer->moved_vertices && !kkh_bits_intersect(wearer->moved_vertices, grown->root_blocks,
                                                      kkh_words_for(kkh_blocks_for(body->vertex_count))))
        return;
    const float millimetre = gauge_of(grown, body) / grown->gauge_length;
    const float lift = grown->lift * millimetre;
    const kkh_brow_shape *chosen = ((brow_part *)part)->shape;
    const float scale = millimetre * (chosen ? chosen->length : 1.0f);
    for (size_t vertex = 0; vertex < part->vertex_count; vertex++) {
        const uint32_t from = grown->mesh.roots[vertex];
        const kkh_vec3 normal = kkh_v3_at(body->normals, from);
        const kkh_vec3 root = kkh_v3_add_scaled(kkh_v3_at(body->positions, from), normal, lift);
        kkh_v3_put(shape->positions, vertex,
                   kkh_v3_add_scaled(root, grown->mesh.built.positions[vertex], scale));
        kkh_v3_put(shape->normals, vertex, normal);
    }
    kkh_bits_fill(shape->moved, kkh_blocks_for(part->vertex_count));
}

const uint32_t *kkh_brow_roots(const kkh_part *part)
{
    return part->fit == fit ? ((const brow_part *)part)->grown->mesh.roots : NULL;
}

static kkh_look_slot slot_of(const brow_mesh *grown)
{
    return grown->is_brows ? KKH_LOOK_BROWS : KKH_LOOK_LASHES;
}

static float skin_luminance(const kkh_complexion *complexion)
{
    return kkh_max(kkh_luminance(kkh_linear_colour(complexion->skin)), 1e-3f);
}

/* 1 for a colour that is clearly paler than the skin. */
static float paleness_of(kkh_vec3 colour, const kkh_complexion *complexion)
{
    return kkh_smoothstep(pale_from, pale_to, kkh_luminance(colour) / skin_luminance(complexion));
}

/* Fair people's brows are darker than their hair, and lashes are darker still. Brows of the skin's own tone
 * would read as a stain, so they are either well below it or, for hair far paler than the skin, above. */
static kkh_vec3 colour_of(const brow_mesh *grown, const kkh_complexion *complexion)
{
    const kkh_vec3 hair = kkh_linear_colour(complexion->hair);
    const float fairness = kkh_max(kkh_luminance(hair), 1e-6f);
    if (!grown->is_brows)
        return kkh_v3_scale(hair, lash_gain / (1.0f + lash_darkening * fairness));
    const float darkened = kkh_min(brow_gain / (1.0f + brow_darkening * fairness),
                                   palest_dark_brow * skin_luminance(complexion) / fairness);
    return kkh_v3_scale(hair, kkh_lerp(darkened, brow_gain, paleness_of(hair, complexion)));
}

static void paint(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look, const kkh_part_paint *paint)
{
    brow_part *hair = (brow_part *)part;
    const kkh_complexion *now = &hair->painted;
    const bool changed = kkh_complexion_update(&hair->painted, look, paint);
    const float *own = kkh_item_colour(kkh_look_at(look, slot_of(hair->grown), 0), 0, NULL);
    const float fullness =
        kkh_lerp(baby_fullness, 1.0f, kkh_smoothstep(1.0f, full_years, now->years)) *
        kkh_lerp(1.0f, old_fullness, kkh_smoothstep(thinning_years, oldest_years, now->years));
    /* Sparse brows would be cut away whole, so they are drawn solid, with the skin mixed in. */
    const bool is_solid = wearer->never_blends && hair->grown->is_brows;
    kkh_vec3 colour = own ? kkh_linear_colour(own) : colour_of(hair->grown, now);
    if (is_solid)
        colour = kkh_v3_lerp(kkh_linear_colour(now->skin), colour, solid_cover * sqrtf(fullness));
    const float metallic = dark_metallic * kkh_smoothstep(fair_brow, 0.0f, kkh_luminance(colour)) *
                           kkh_tone_darkness(kkh_linear_colour(now->skin));
    paint->changes->materials_changed |= metallic != part->material.metallic;
    part->material.metallic = metallic;
    paint->changes->materials_changed |= kkh_v3_distance(colour, kkh_v3_at(part->material.colour, 0)) != 0.0f;
    kkh_v3_put(part->material.colour, 0, colour);
    /* Blending is in linear light, where a little pale hair hides dark skin. */
    const float paleness = is_solid || !hair->grown->is_brows ? 0.0f : paleness_of(colour, now);
    const float cover = kkh_min(fullness, kkh_lerp(1.0f, pale_cover, paleness));
    if (!changed && cover == hair->cover)
        return;
    hair->cover = cover;

    const float usual = hair->grown->is_brows ? kkh_lerp(female_fullness, male_fullness, now->masculinity)
                                              : 1.0f - now->masculinity;
    const float second = hair->shape && hair->shape->fullness >= 0.0f ? hair->shape->fullness : usual;
    const uint8_t alphas[2] = {kkh_unit_byte(hair->grown->is_brows && !is_solid ? cover : 1.0f),
                               kkh_unit_byte(cover * cover / fullness * second)};
    for (size_t vertex = 0; vertex < part->vertex_count; vertex++) {
        const uint8_t alpha = alphas[hair->grown->mesh.tints[vertex].x > 0.0f];
        paint->changes->colours_changed |= paint->colours[4 * vertex + 3] != alpha;
        paint->colours[4 * vertex + 3] = alpha;
    }
}

static const float *shaped_uvs(kkh_arena *arena, const kkh_skin_survey *survey, const kkh_face_mesh *mesh,
                               const kkh_brow_shape *shape)
{
    float *uvs = KKH_NEW_RAW(arena, float, 2 * (size_t)mesh->built.vertex_count);
    for (size_t vertex = 0; uvs && vertex < mesh->built.vertex_count; vertex++) {
        const kkh_skin_coords *coords = kkh_coords_of(survey, mesh->roots[vertex]);
        kkh_brow_uv(mesh->tints[vertex].x > 0.0f, coords->across,
                    kkh_brow_unshape(shape, coords->across, coords->at.y), uvs + 2 * vertex);
    }
    return uvs;
}

static kkh_status add_part(const kkh_wearer *wearer, const kkh_skin_survey *survey, const kkh_look *look,
                           const brow_mesh *grown, kkh_parts *parts, kkh_error *error)
{
    brow_part hair = {.part = kkh_face_mesh_part(&grown->mesh, grown->is_brows ? "brows" : "lashes", 1.0f),
                      .grown = grown};
    KKH_TRY(kkh_brow_shape_find(wearer->cache, kkh_look_at(look, slot_of(grown), 0), &hair.shape, error));
    parts->slots_made |= (uint32_t)(hair.shape != NULL) << slot_of(grown);
    if (hair.shape && grown->is_brows)
        hair.part.uvs = shaped_uvs(parts->arena, survey, &grown->mesh, hair.shape);
    if (!hair.part.uvs)
        return kkh_fail_memory(error);
    KKH_TRY(kkh_brow_texture_get(wearer->cache, wearer->options->lod + 1 == KKH_LEVELS,
                                 &hair.part.material.colour_image, error));
    hair.part.material.alpha_mode = KKH_ALPHA_BLEND;
    hair.part.material.double_sided = !grown->is_brows;
    hair.part.fit = fit;
    hair.part.paint = paint;
    return kkh_face_add(parts, &hair, sizeof hair, error);
}

kkh_status kkh_add_brows_and_lashes(const kkh_wearer *wearer, const kkh_skin_survey *survey,
                                    const kkh_look *look, kkh_parts *parts, kkh_error *error)
{
    const void *grown = NULL;
    KKH_TRY(kkh_face_cached(wearer, survey, build_brows, &grown, error));
    KKH_TRY(add_part(wearer, survey, look, grown, parts, error));
    if (wearer->options->lod > LAST_LEVEL_WITH_LASHES) {
        const kkh_brow_shape *unseen = NULL;
        KKH_TRY(kkh_brow_shape_find(wearer->cache, kkh_look_at(look, KKH_LOOK_LASHES, 0), &unseen, error));
        parts->slots_made |= (uint32_t)(unseen != NULL) << KKH_LOOK_LASHES;
        return KKH_OK;
    }
    KKH_TRY(kkh_face_cached(wearer, survey, build_lashes, &grown, error));
    return add_part(wearer, survey, look, grown, parts, error);
}
