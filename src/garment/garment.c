#include "garment/garment.h"

#include "garment/cut/bind.h"
#include "garment/cut/fabric.h"
#include "garment/cut/shapes.h"
#include "geometry/simplify.h"

#include <stdio.h>

#define CLEARANCE 0.002f /* for what smoothing, and the chords between vertices, take off the hull */
#define LAYER_GAP 0.002f /* between a garment's outside and the next one's nodes */

typedef struct request {
    const kkh_wearer *wearer;
    const kkh_mannequin *mannequin;
    const kkh_recipe *recipe;
    const char *key;
    uint32_t pieces;
    uint32_t lod;
    uint32_t triangle_budget; /* 0 at full detail */
} request;

static bool has_piece(const request *wanted, uint32_t index)
{
    return (wanted->pieces >> index & 1) != 0;
}

/* The most that the recipe's details stand out at a ring. */
static float raise_at(const kkh_recipe *recipe, kkh_tube tube, float place)
{
    float raise = 0.0f;
    for (uint32_t index = 0; index < recipe->detail_count; index++) {
        const kkh_interval within =
            recipe->details[index].within[kkh_tube_is_arm(tube) ? KKH_GAUGE_ARM : KKH_GAUGE_LEVEL];
        if (place > within.low - 0.1f && place < within.high + 0.1f)
            raise = kkh_max(raise, recipe->details[index].raise);
    }
    return raise;
}

static void plan_drape(const request *wanted, const kkh_cutting *cutting, kkh_tube tube,
                       kkh_tube_drape *drape)
{
    const kkh_recipe *recipe = wanted->recipe;
    const kkh_hang_region region = tube == KKH_TUBE_TRUNK  ? KKH_HANG_TRUNK
                                   : kkh_tube_is_arm(tube) ? KKH_HANG_ARMS
                                                           : KKH_HANG_LEGS;
    const uint32_t count = kkh_tube_rings(tube);
    for (uint32_t ring = 0; ring < count; ring++) {
        drape->ease[ring] =
            (kkh_curve_at(&recipe->hangs[region].ease, kkh_ring_place(tube, ring)) + CLEARANCE) *
            cutting->size;
        drape->taper[ring] = kkh_curve_at(&recipe->hangs[region].taper, kkh_ring_place(tube, ring));
        drape->bulk[ring] = -1.0f;
    }
    for (uint32_t index = 0; index < recipe->piece_count; index++) {
        const kkh_pattern_piece *piece = &recipe->pieces[index];
        const kkh_interval extent = kkh_shape_cutter_for(piece->shape)->extent(piece, region);
        if (!has_piece(wanted, index) || extent.high < extent.low)
            continue;
        const uint32_t first = (uint32_t)kkh_max(kkh_ring_at_place(tube, extent.low) - 0.99f, 0.0f);
        const uint32_t last =
            (uint32_t)kkh_min(kkh_ring_at_place(tube, extent.high) + 1.99f, (float)(count - 1));
        drape->span = kkh_ring_span_join(drape->span, (kkh_ring_span){first, last - first + 1});
        for (uint32_t ring = first; ring <= last; ring++) {
            const float place = kkh_ring_place(tube, ring);
            const float flutes =
                piece->flutes *
                kkh_smoothstep(KKH_LEVEL_WAIST, kkh_max(piece->level.high, KKH_LEVEL_WAIST + 0.1f), place);
            const float outside = 0.4f * recipe->folds + flutes + raise_at(recipe, tube, place) + LAYER_GAP;
            drape->bulk[ring] = kkh_max(cutting->thickness + (outside - 0.003f) * cutting->size, 0.0f);
        }
    }
}

/* Plans how the garment hangs, and hangs it on the reference. */
static bool drape_reference(const request *wanted, kkh_cutting *cutting, kkh_cut_garment *garment)
{
    const kkh_mannequin *mannequin = wanted->mannequin;
    kkh_ring_span spans[KKH_TUBES];
    for (int tube = 0; tube < KKH_TUBES; tube++) {
        plan_drape(wanted, cutting, (kkh_tube)tube, &garment->drapes[tube]);
        spans[tube] = garment->drapes[tube].span;
        garment->drapes[tube].first_node = garment->node_count;
        garment->node_count += spans[tube].count * KKH_SPOKES;
    }
    kkh_form *form = KKH_NEW_RAW(cutting->arena, kkh_form, 1);
    float *positions = KKH_NEW(cutting->arena, float, 3 * (size_t)garment->node_count + 1);
    float *normals = KKH_NEW(cutting->arena, float, 3 * (size_t)garment->node_count + 1);
    if (cutting->arena->failed)
        return false;
    const kkh_cloth_kernels *kernels = KKH_PICK_WIDE(kkh_cloth, wanted->wearer->kernel);
    kkh_form_place_rings(form, &mannequin->plan, mannequin->skin.positions);
    kkh_form_measure(form, spans, mannequin->skin.positions, kernels);
    kkh_garment_drape(garment, form, kernels, positions, normals);
    cutting->drapes = garment->drapes;
    cutting->nodes = (kkh_oriented_points){positions, normals};
    return true;
}

static void add_piece(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_piece_cutter *cut,
                      kkh_cloth *whole)
{
    kkh_cloth cloth = {.arena = cutting->arena};
    cut(cutting, piece, &cloth);
    kkh_cut_details(cutting, &cloth);
    kkh_cut_hems(cutting, piece, &cloth);
    kkh_cloth_append(whole, &cloth, NULL);
    kkh_arena_free(cutting->arena, cloth.points);
}

static bool list_covers(const kkh_cutting *cutting, const kkh_wearer *wearer, kkh_arena *arena,
                        kkh_part *part)
{
    const uint32_t *point_of_vertex = cutting->mannequin->point_of_vertex;
    uint32_t *covers = KKH_NEW_RAW(cutting->arena, uint32_t, wearer->reference->vertex_count);
    if (!covers)
        return false;
    for (uint32_t vertex = 0; vertex < wearer->reference->vertex_count; vertex++)
        if (point_of_vertex[vertex] != KKH_NONE && cutting->covered[point_of_vertex[vertex]])
            covers[part->cover_count++] = kkh_skin_id(wearer, vertex);
    part->covers = kkh_arena_copy(arena, covers, part->cover_count, sizeof *covers);
    return part->covers != NULL;
}

static kkh_status cut(const request *wanted, kkh_arena *scratch, kkh_arena *arena, kkh_cut_garment *garment,
                      kkh_error *error)
{
    /* Extra metres at each level of detail, which keep coarser cloth off coarser skin. */
    static const float coarseness[KKH_LEVELS] = {0.0f, 0.001f, 0.004f, 0.0095f};
    KKH_ASSERT(wanted->lod < KKH_LEVELS);
    const kkh_recipe *recipe = &garment->recipe;
    const uint32_t lod = wanted->lod;
    const float room = coarseness[lod] * (recipe->slot == KKH_GARMENT_OUTER ? 1.3f : 1.0f);
    kkh_cutting cutting = {.arena = scratch,
                           .mannequin = wanted->mannequin,
                           .recipe = recipe,
                           .lod = lod,
                           .triangle_budget = wanted->triangle_budget,
                           .size = wanted->mannequin->plan.size,
                           .thickness = (recipe->thickness + room) * wanted->mannequin->plan.size,
                           .covered = KKH_NEW(scratch, bool, wanted->mannequin->cloth.point_count)};
    if (!drape_reference(wanted, &cutting, garment))
        return kkh_fail_memory(error);

    kkh_part *part = &garment->part;
    *part = (kkh_part){.name = recipe->name,
                       .material = kkh_plain_material(recipe->colour, recipe->roughness),
                       .layer = (int32_t)recipe->layer};
    kkh_cloth whole = {.arena = scratch};
    for (uint32_t index = 0; index < recipe->piece_count; index++) {
        const kkh_pattern_piece *piece = &recipe->pieces[index];
        if (!has_piece(wanted, index))
            continue;
        const kkh_shape_cutter *shape = kkh_shape_cutter_for(piece->shape);
        add_piece(&cutting, piece, shape->cut, &whole);
        if (shape->cut_twin)
            add_piece(&cutting, piece, shape->cut_twin, &whole);
        part->stands |= shape->stands;
        part->material.double_sided |= shape->double_sided;
    }
    kkh_cut_buttons(&cutting, &whole);
    if (scratch->failed || !list_covers(&cutting, wanted->wearer, arena, part))
        return kkh_fail_memory(error);
    KKH_TRY(kkh_fabric_apply(wanted->wearer->cache, recipe, &part->material, error));
    return kkh_garment_bind(&cutting, wanted->wearer, &whole, arena, garment, error);
}

static kkh_status get(const request *wanted, const kkh_cut_garment **garment, kkh_error *error);

/* A lower level is cut more plainly, so its share of triangles is taken from the garment at full detail. */
static kkh_status find_budget(request *wanted, kkh_error *error)
{
    request in_full = *wanted;
    const kkh_cut_garment *full = NULL;
    in_full.lod = 0;
    KKH_TRY(get(&in_full, &full, error));
    const uint32_t triangle_count = full->part.index_count / 3;
    wanted->triangle_budget = (uint32_t)((float)triangle_count * kkh_triangle_share(wanted->wearer)) + 1;
    return KKH_OK;
}

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    request wanted = *(const request *)context;
    KKH_TRY(kkh_mannequin_get(wanted.wearer, &wanted.mannequin, error));
    if (wanted.lod > 0)
        KKH_TRY(find_budget(&wanted, error));
    kkh_cut_garment *garment = KKH_NEW(arena, kkh_cut_garment, 1);
    if (!garment)
        return kkh_fail_memory(error);
    garment->recipe = *wanted.recipe;
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const kkh_status status = cut(&wanted, &scratch, arena, garment, error);
    kkh_arena_release(&scratch);
    *item = garment;
    return status;
}

static kkh_status get(const request *wanted, const kkh_cut_garment **garment, kkh_error *error)
{
    char key[KKH_LOOK_NAME_SIZE + 32];
    snprintf(key, sizeof key, "%u %c %s", (unsigned)wanted->pieces,
             wanted->lod > 0 ? kkh_detail_digit(wanted->wearer) : '0', wanted->key);
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wanted->wearer->cache, build, key, wanted, &item, error));
    *garment = item;
    return KKH_OK;
}

kkh_status kkh_garment_get(const kkh_wearer *wearer, const kkh_recipe *recipe, const char *key,
                           uint32_t pieces, const kkh_cut_garment **garment, kkh_error *error)
{
    const request wanted = {
        .wearer = wearer, .recipe = recipe, .key = key, .pieces = pieces, .lod = wearer->options->lod};
    return get(&wanted, garment, error);
}
