#include "garment/garment.h"

#include "garment/cut/bind.h"
#include "garment/cut/fabric.h"
#include "garment/cut/shapes.h"
#include "garment/mannequin/reference_form.h"
#include "garment/recipe/built_in.h"
#include "geometry/simplify.h"
#include "pack/prepared.h"
#include "part/coverage_archive.h"

#include <stdio.h>

#define CLEARANCE 0.002f /* for what smoothing, and the chords between vertices, take off the hull */
#define LAYER_GAP 0.002f /* between a garment's outside and the next one's nodes */

typedef struct request {
    const kkh_wearer *wearer;
    const kkh_recipe *recipe;
    const char *key;
    uint32_t pieces;
    uint32_t lod; /* at which it is cut: 0, 2 or 3 */
    uint32_t thinnings;
    const uint32_t *triangle_count; /* at full detail, if it is known */
} request;

/* One garment on its way from the cutter, or from the pack, to the cache. */
typedef struct workpiece {
    const request *wanted;
    kkh_arena *arena; /* for what the garment keeps; the cutting's is for the rest */
    const kkh_reference_form *reference;
    kkh_cutting cutting;
    kkh_form *form;
    kkh_garment_table table;
    kkh_cut_garment *garment;
} workpiece;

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
            const float relief =
                cutting->lod < 2 ? 0.4f * recipe->folds + raise_at(recipe, tube, place) : 0.0f;
            const float outside = relief + flutes + LAYER_GAP;
            drape->bulk[ring] = kkh_max(cutting->thickness + (outside - 0.003f) * cutting->size, 0.0f);
        }
    }
}

/* Sets all that follows from the recipe without cutting. */
static kkh_status plan(workpiece *work, kkh_error *error)
{
    /* Extra metres at each level of detail, which keep coarser cloth off coarser skin. */
    static const float coarseness[KKH_LEVELS] = {0.0f, 0.0f, 0.004f, 0.01f};
    const request *wanted = work->wanted;
    KKH_ASSERT(wanted->lod < KKH_LEVELS);
    KKH_TRY(kkh_reference_form_get(wanted->wearer, &work->reference, error));
    kkh_cut_garment *garment = work->garment = KKH_NEW(work->arena, kkh_cut_garment, 1);
    kkh_tube_drape *drapes = KKH_NEW(work->arena, kkh_tube_drape, KKH_TUBES);
    if (!garment || !drapes)
        return kkh_fail_memory(error);
    const kkh_recipe *recipe = wanted->recipe;
    const float room = coarseness[wanted->lod] * (recipe->slot == KKH_GARMENT_OUTER ? 1.3f : 1.0f);
    kkh_cutting *cutting = &work->cutting;
    cutting->recipe = recipe;
    cutting->lod = wanted->lod;
    cutting->size = work->reference->plan.size;
    cutting->thickness = (recipe->thickness + room) * cutting->size;
    cutting->drapes = garment->drapes = drapes;
    for (int tube = 0; tube < KKH_TUBES; tube++) {
        plan_drape(wanted, cutting, (kkh_tube)tube, &drapes[tube]);
        drapes[tube].first_node = garment->node_count;
        garment->node_count += garment->drapes[tube].span.count * KKH_SPOKES;
    }
    kkh_part *part = &garment->part;
    *part = (kkh_part){.material = kkh_plain_material(recipe->colour, recipe->roughness),
                       .role = KKH_PART_CLOTH,
                       .layer = (int32_t)recipe->layer,
                       .tailored = true};
    part->material.metallic = recipe->metallic;
    cutting->body = wanted->wearer->reference;
    for (uint32_t index = 0; index < recipe->piece_count; index++) {
        const kkh_shape_cutter *shape = kkh_shape_cutter_for(recipe->pieces[index].shape);
        part->stands |= has_piece(wanted, index) && shape->stands;
        part->has_skirt |= has_piece(wanted, index) && recipe->pieces[index].shape == KKH_PIECE_SKIRT;
        part->has_slits |= has_piece(wanted, index) && recipe->pieces[index].slits.count > 0;
        part->material.double_sided |= has_piece(wanted, index) && shape->double_sided;
    }
    cutting->part = part;
    return KKH_OK;
}

static bool hang_on_reference(workpiece *work)
{
    const kkh_cut_garment *garment = work->garment;
    kkh_arena *scratch = work->cutting.arena;
    kkh_ring_span spans[KKH_TUBES];
    for (int tube = 0; tube < KKH_TUBES; tube++)
        spans[tube] = garment->drapes[tube].span;
    work->form = KKH_NEW_RAW(scratch, kkh_form, 1);
    float *positions = KKH_NEW(scratch, float, 3 * (size_t)garment->node_count + 1);
    float *normals = KKH_NEW(scratch, float, 3 * (size_t)garment->node_count + 1);
    if (scratch->failed)
        return false;
    const kkh_cloth_kernels *kernels = KKH_PICK_WIDE(kkh_cloth, work->wanted->wearer->kernel);
    kkh_form_place_rings(work->form, &work->reference->plan, work->reference->skin.positions);
    kkh_form_measure(work->form, spans, work->reference->skin.positions, kernels);
    kkh_garment_drape(garment->drapes, work->form, kernels, positions, normals);
    work->cutting.nodes = (kkh_oriented_points){positions, normals};
    return true;
}

static void add_piece(kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_piece_cutter *cut,
                      kkh_cloth *whole)
{
    kkh_cloth cloth = {.arena = cutting->arena};
    cut(cutting, piece, &cloth);
    const uint32_t smooth_count = cloth.triangle_count;
    kkh_cut_creases(cutting, piece, &cloth);
    kkh_cut_side_seams(cutting, piece, &cloth);
    cutting->crease_triangles += cloth.triangle_count - smooth_count;
    if (piece->shape != KKH_PIECE_HOOD)
        kkh_cut_details(cutting, &cloth);
    kkh_cut_hems(cutting, piece, &cloth);
    kkh_cloth_append(whole, &cloth, NULL);
    kkh_arena_free(cutting->arena, cloth.points);
}

static kkh_status get_full_triangle_count(const request *wanted, uint32_t *count, kkh_error *error);

/* Makes the table. A lower level is cut more plainly, so its share of triangles is of the garment in full. */
static kkh_status cut(workpiece *work, kkh_error *error)
{
    const request *wanted = work->wanted;
    kkh_cutting *cutting = &work->cutting;
    KKH_TRY(kkh_mannequin_get(wanted->wearer, &cutting->mannequin, error));
    KKH_TRY(kkh_built_in_creases(wanted->wearer->cache, &cutting->creases, error));
    if (work->reference->skin_count > KKH_MAX_BOUND_POINTS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a body to be dressed may have at most %d vertices",
                        KKH_MAX_BOUND_POINTS);
    cutting->triangle_budget = (uint32_t)cutting->recipe->triangles;
    if (wanted->lod > 0) {
        uint32_t full = 0;
        KKH_TRY(get_full_triangle_count(wanted, &full, error));
        cutting->triangle_budget = (uint32_t)((float)full * kkh_level_share(wanted->lod)) + 1;
    }
    cutting->covered = KKH_NEW(cutting->arena, bool, cutting->mannequin->cloth.point_count);
    if (!hang_on_reference(work))
        return kkh_fail_memory(error);
    kkh_cloth whole = {.arena = cutting->arena};
    for (uint32_t index = 0; index < cutting->recipe->piece_count; index++) {
        const kkh_pattern_piece *piece = &cutting->recipe->pieces[index];
        if (!has_piece(wanted, index))
            continue;
        const kkh_shape_cutter *shape = kkh_shape_cutter_for(piece->shape);
        add_piece(cutting, piece, shape->cut, &whole);
        if (shape->cut_twin)
            add_piece(cutting, piece, shape->cut_twin, &whole);
    }
    kkh_cut_buttons(cutting, &whole);
    return cutting->arena->failed ? kkh_fail_memory(error)
                                  : kkh_garment_bind(cutting, &whole, &work->table, error);
}

/* Fits the garment to the reference, and measures what it covers there. It claims the skin in `whole`'s
 * coverage, or if that is NULL, what the cutter marked. */
static kkh_status measure(const workpiece *work, const kkh_cut_garment *whole, kkh_error *error)
{
    kkh_wearer reference = *work->wanted->wearer;
    reference.body = reference.reference;
    const kkh_cutting *cutting = &work->cutting;
    kkh_cut_garment *garment = work->garment;
    const size_t block_count = kkh_blocks_for(garment->part.vertex_count);
    float *positions = KKH_NEW(cutting->arena, float, 3 * block_count * KKH_BLOCK + 1);
    uint32_t *covers = KKH_NEW_RAW(cutting->arena, uint32_t,
                                   (size_t)reference.body->vertex_count + kkh_skin_id_count(&reference));
    if (!positions || !covers)
        return kkh_fail_memory(error);
    const kkh_bind_job job = kkh_garment_bind_job(garment, work->form, work->reference->skin, cutting->nodes);
    for (size_t block = 0; block < block_count; block++) {
        float normals[3 * KKH_BLOCK];
        KKH_PICK_WIDE(kkh_cloth, reference.kernel)
            ->bind(&job, &garment->blocks[block], positions + 3 * block * KKH_BLOCK, normals);
    }
    kkh_part claiming = garment->part;
    claiming.covers = covers;
    if (whole) {
        KKH_EACH_BIT (id, whole->part.coverage->hides, kkh_skin_id_count(&reference))
            covers[claiming.cover_count++] = (uint32_t)id;
    } else if (!kkh_recipe_has_holes(cutting->recipe)) {
        const uint32_t *point_of_vertex = cutting->mannequin->point_of_vertex;
        for (uint32_t vertex = 0; vertex < reference.body->vertex_count; vertex++)
            if (point_of_vertex[vertex] != KKH_NONE && cutting->covered[point_of_vertex[vertex]])
                covers[claiming.cover_count++] = kkh_skin_id(&reference, vertex);
    }
    return kkh_coverage_measure(work->arena, &reference, &(kkh_coverage_request){&claiming, positions, NULL},
                                &garment->part.coverage, error);
}

/* All that `cut` and `measure` give. Anything else in a garment must follow from these and the recipe. */
static void archive_garment(kkh_archive *archive, void *object)
{
    workpiece *work = object;
    const kkh_wearer *wearer = work->wanted->wearer;
    const kkh_recipe *recipe = work->wanted->recipe;
    const kkh_table_limits limits = {
        work->reference->skin_count, work->garment->node_count, wearer->reference->rig->joint_count,
        1 + recipe->detail_count + recipe->button_row_count, kkh_part_weight_steps(&work->garment->part)};
    kkh_table_archive(archive, work->cutting.arena, &limits, &work->table);
    kkh_coverage_archive(archive, work->arena, kkh_skin_id_count(wearer), work->table.vertex_count, NULL,
                         &work->garment->part.coverage);
}

static void write_name(const request *wanted, char name[KKH_PREPARED_NAME_SIZE])
{
    (void)snprintf(name, KKH_PREPARED_NAME_SIZE, "garment %c%c %u %s", (char)('0' + wanted->lod),
                   (char)('0' + wanted->thinnings), (unsigned)wanted->pieces, wanted->key);
}

static kkh_status read_or_cut(workpiece *work, bool *was_read, kkh_error *error)
{
    char name[KKH_PREPARED_NAME_SIZE];
    write_name(work->wanted, name);
    KKH_TRY(plan(work, error));
    KKH_TRY(kkh_prepared_read(work->wanted->wearer->pack, name, archive_garment, work, was_read, error));
    return *was_read ? KKH_OK : cut(work, error);
}

/* It keeps the count alone, so that a game which never shows full detail does not hold it. */
static kkh_status build_count(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const request *wanted = context;
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    workpiece work = {.wanted = wanted, .arena = &scratch, .cutting.arena = &scratch};
    const kkh_status status = wanted->triangle_count ? KKH_OK : read_or_cut(&work, &(bool){false}, error);
    kkh_arena_release(&scratch);
    KKH_TRY(status);
    const uint32_t count = wanted->triangle_count ? *wanted->triangle_count : work.table.index_count / 3;
    *item = kkh_arena_copy(arena, &count, 1, sizeof count);
    return *item ? KKH_OK : kkh_fail_memory(error);
}

static kkh_status get_full_triangle_count(const request *wanted, uint32_t *count, kkh_error *error)
{
    request in_full = *wanted;
    in_full.lod = in_full.thinnings = 0;
    char name[KKH_PREPARED_NAME_SIZE];
    write_name(&in_full, name);
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wanted->wearer->cache, build_count, name, &in_full, &item, error));
    *count = *(const uint32_t *)item;
    return KKH_OK;
}

/* When a pack has no room for all, it goes without what is quickest to work out, and then level 2. */
static uint32_t rank_of(const request *wanted)
{
    return wanted->lod == 3 ? 1 : wanted->thinnings > 0 ? 4 : wanted->lod == 2 ? 3 : 2;
}

static kkh_status make(workpiece *work, kkh_error *error)
{
    request wanted = *work->wanted;
    bool was_read = false;
    KKH_TRY(read_or_cut(work, &was_read, error));
    kkh_cut_garment *garment = work->garment;
    if (!kkh_table_expand(work->arena, &work->table, wanted.wearer, work->reference->skin_count, garment))
        return kkh_fail_memory(error);
    KKH_TRY(kkh_fabric_apply(wanted.wearer, wanted.recipe, wanted.lod, &garment->part.material, error));
    if (was_read)
        return KKH_OK;
    KKH_TRY(measure(work, NULL, error));
    char name[KKH_PREPARED_NAME_SIZE];
    write_name(&wanted, name);
    kkh_prepared_record(wanted.wearer->pack, name, rank_of(&wanted), archive_garment, work);
    uint32_t triangle_count = work->table.index_count / 3;
    wanted.triangle_count = &triangle_count; /* which spares the lower levels another cut */
    return wanted.lod == 0 ? get_full_triangle_count(&wanted, &triangle_count, error) : KKH_OK;
}

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    workpiece work = {.wanted = context, .arena = arena, .cutting.arena = &scratch};
    const kkh_status status = make(&work, error);
    kkh_arena_release(&scratch);
    *item = work.garment;
    return status;
}

static kkh_status get(const request *wanted, const kkh_cut_garment **garment, kkh_error *error);

typedef struct thinning {
    workpiece work;
    const kkh_cut_garment *whole;
} thinning;

static void archive_thinned(kkh_archive *archive, void *object)
{
    const thinning *job = object;
    kkh_part *part = &job->work.garment->part;
    kkh_coverage_archive(archive, job->work.arena, kkh_skin_id_count(job->work.wanted->wearer),
                         part->vertex_count, job->whole->part.coverage, &part->coverage);
}

/* It has triangles of its own, so it has a coverage of its own too. */
static kkh_status thin(thinning *job, kkh_error *error)
{
    workpiece *work = &job->work;
    const request *wanted = work->wanted;
    request unthinned = *wanted;
    unthinned.thinnings = 0;
    KKH_TRY(get(&unthinned, &job->whole, error));
    work->garment = kkh_arena_copy(work->arena, job->whole, 1, sizeof *job->whole);
    if (!work->garment || !kkh_garment_thin(work->arena, wanted->thinnings, work->garment))
        return kkh_fail_memory(error);
    char name[KKH_PREPARED_NAME_SIZE];
    write_name(wanted, name);
    bool was_read = false;
    KKH_TRY(kkh_prepared_read(wanted->wearer->pack, name, archive_thinned, job, &was_read, error));
    if (was_read)
        return KKH_OK;
    KKH_TRY(kkh_reference_form_get(wanted->wearer, &work->reference, error));
    if (!hang_on_reference(work))
        return kkh_fail_memory(error);
    KKH_TRY(measure(work, job->whole, error));
    kkh_prepared_record(wanted->wearer->pack, name, rank_of(wanted), archive_thinned, job);
    return KKH_OK;
}

static kkh_status build_thinned(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    thinning job = {.work = {.wanted = context, .arena = arena, .cutting.arena = &scratch}};
    const kkh_status status = thin(&job, error);
    kkh_arena_release(&scratch);
    *item = job.work.garment;
    return status;
}

static kkh_status get(const request *wanted, const kkh_cut_garment **garment, kkh_error *error)
{
    char name[KKH_PREPARED_NAME_SIZE];
    write_name(wanted, name);
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wanted->wearer->cache, wanted->thinnings > 0 ? build_thinned : build, name, wanted,
                          &item, error));
    *garment = item;
    return KKH_OK;
}

/* Level 1 is full detail thinned. The lower two are cut more plainly, and with more room. */
kkh_status kkh_garment_get(const kkh_wearer *wearer, const kkh_recipe *recipe, const char *key,
                           uint32_t pieces, const kkh_cut_garment **garment, kkh_error *error)
{
    const uint32_t lod = wearer->options->lod;
    const request wanted = {.wearer = wearer,
                            .recipe = recipe,
                            .key = key,
                            .pieces = pieces,
                            .lod = lod == 1 ? 0 : lod,
                            .thinnings = (lod == 1 ? 1u : 0u) + (lod > 0 && wearer->thinned ? 1u : 0u)};
    return get(&wanted, garment, error);
}
