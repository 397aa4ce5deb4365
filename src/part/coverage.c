#include "part/coverage.h"

#include "base/error.h"
#include "geometry/aabb_tree.h"
#include "image/colour.h"
#include "pack/pack.h"
#include "part/heels.h"
#include "part/texture.h"

#include <string.h>

/* Metres along a ray, from the skin. */
#define DEEPEST 0.025f /* cloth may lie inside skin that it hides */
#define REACH 0.12f    /* cloth further off than this can be seen round */
#define SNUG 0.015f    /* nobody can look in between cloth this near and the skin */
#define GRAZING 0.003f
#define TROUSER_LEG 0.6f /* a ray from the crotch may run far down one before it meets it */
/* Metres along the skin. */
#define EDGE_MARGIN 0.012f /* how far a hem may slide from one body to another */
#define CREVICE 0.03f      /* half the widest patch that rays may miss inside what a file claims */

#define MOST_OF_A_ZONE 0.6f
#define MOST_HAIR_ON_THE_HIPS 0.1f

typedef struct measurer {
    const kkh_skin_map *map;
    const kkh_coverage_request *request;
    const kkh_part *part;
    kkh_arena *arena;
    kkh_arena scratch;
    kkh_box reach; /* around all the skin whose ray may meet the part */
    kkh_aabb_tree tree;
    uint32_t opaque_triangles;
    kkh_coverage *coverage;
    uint64_t *under, *screens, *hides;
    uint64_t *snug;
    uint32_t height_count;
    int8_t *heights;
    uint32_t swatch_count;
    kkh_swatch *swatches;
    kkh_vec3 *blurred;
} measurer;

/* Cloth that faces the skin from afar belongs to another limb, as a sleeve does beside the ribs. */
static bool is_over_skin(void *context, const kkh_hit *hit)
{
    const uint32_t *triangle_count = context;
    const float height = hit->distance - DEEPEST;
    return hit->item < *triangle_count && (!hit->front || (height > -GRAZING && height < SNUG));
}

static kkh_hit cast_out(const measurer *work, uint32_t id, uint32_t triangle_count)
{
    const kkh_vec3 outward = work->map->outward[id];
    const kkh_vec3 start = kkh_v3_add_scaled(kkh_skin_position(work->map, id), outward, -DEEPEST);
    return kkh_raycast(&work->tree, start, outward, DEEPEST + REACH,
                       &(kkh_hit_filter){is_over_skin, &triangle_count});
}

static uint32_t nearest_corner(const kkh_part *part, const kkh_hit *hit)
{
    size_t best = 0;
    for (size_t corner = 1; corner < 3; corner++)
        best = hit->weights[corner] > hit->weights[best] ? corner : best;
    return part->indices[3 * (size_t)hit->item + best];
}

static bool may_be_under(const measurer *work, uint32_t id)
{
    return work->map->vertex_of[id] != KKH_NONE &&
           kkh_box_distance_squared(work->reach, kkh_skin_position(work->map, id)) == 0.0f;
}

static void find_skin_under(measurer *work)
{
    const kkh_skin_map *map = work->map;
    uint32_t *hits = KKH_NEW_RAW(&work->scratch, uint32_t, map->id_count);
    uint32_t count = 0;
    for (uint32_t id = 0; hits && id < map->id_count; id++) {
        if (!may_be_under(work, id))
            continue;
        const kkh_hit hit = cast_out(work, id, work->opaque_triangles);
        if (hit.item == KKH_NONE)
            continue;
        kkh_bit_set(work->under, id);
        work->heights[work->height_count++] = (int8_t)roundf(1000.0f * (hit.distance - DEEPEST));
        if (hit.distance < DEEPEST + SNUG)
            kkh_bit_set(work->snug, id);
        if (kkh_bit_test(map->guarded_on_minors, id))
            hits[count++] = nearest_corner(work->part, &hit);
    }
    work->coverage->hit_count = count;
    work->coverage->hits = hits ? kkh_arena_copy(work->arena, hits, count, sizeof *hits) : NULL;
}

static bool is_among_first(void *context, const kkh_hit *hit)
{
    return hit->item < *(const uint32_t *)context;
}

/* In a crevice, such as the crotch of trousers, a ray may meet cloth from either side. */
static bool is_boxed_in(measurer *work, uint32_t id)
{
    const kkh_skin_map *map = work->map;
    const kkh_vec3 ways[] = {map->outward[id], kkh_v3_at(map->reference->normals, map->vertex_of[id])};
    const kkh_hit_filter opaque = {is_among_first, &work->opaque_triangles};
    for (size_t at = 0; at < KKH_COUNT_OF(ways); at++) {
        const kkh_vec3 start = kkh_v3_add_scaled(kkh_skin_position(map, id), ways[at], -DEEPEST);
        if (kkh_raycast(&work->tree, start, ways[at], TROUSER_LEG, &opaque).item != KKH_NONE)
            return true;
    }
    return false;
}

/* A mesh with holes in it may still have cloth over every point of the skin, so this looks between them. */
static void open_at_holes(measurer *work, uint64_t *set)
{
    const kkh_skin_map *map = work->map;
    const kkh_body *body = map->reference;
    const kkh_surface *skin = &body->surfaces[KKH_GROUP_SKIN];
    const kkh_hit_filter opaque = {is_among_first, &work->opaque_triangles};
    for (uint32_t first = skin->first_index; first < skin->first_index + skin->index_count; first += 3) {
        uint32_t ids[3];
        kkh_vec3 middle = {0}, outward = {0};
        bool is_under = true;
        for (size_t corner = 0; corner < 3; corner++) {
            ids[corner] = body->source_vertex[body->indices[first + corner]];
            is_under = is_under && kkh_bit_test(work->under, ids[corner]);
            middle = kkh_v3_add_scaled(middle, kkh_skin_position(map, ids[corner]), 1.0f / 3.0f);
            outward = kkh_v3_add(outward, map->outward[ids[corner]]);
        }
        if (!is_under)
            continue;
        outward = kkh_v3_unit(outward);
        const kkh_vec3 start = kkh_v3_add_scaled(middle, outward, -DEEPEST);
        const bool is_open = kkh_raycast(&work->tree, start, outward, TROUSER_LEG, &opaque).item == KKH_NONE;
        for (size_t corner = 0; is_open && corner < 3; corner++)
            set[ids[corner] / 64] &= ~((uint64_t)1 << ids[corner] % 64);
    }
}

/* `hides` holds the claims when this starts. The cutter's own are exact. A file's may be anything, so they
 * count only on or beside a broad piece of opaque cloth, which a net or a lace has not. */
static void settle_claims(measurer *work)
{
    const kkh_skin_map *map = work->map;
    if (work->part->tailored) {
        for (size_t word = 0; word < map->words; word++)
            work->screens[word] = work->under[word] & work->hides[word];
        return;
    }
    uint64_t *spanned = kkh_arena_copy(&work->scratch, work->under, map->words, sizeof *spanned);
    if (!spanned)
        return;
    kkh_skin_dilate(map, &work->scratch, spanned, CREVICE);
    kkh_skin_erode(map, &work->scratch, spanned, CREVICE);
    memcpy(work->screens, work->under, map->words * sizeof *work->under);
    KKH_EACH_BIT (id, spanned, map->id_count)
        if (kkh_bit_test(work->hides, id) && !kkh_bit_test(work->under, id) && is_boxed_in(work, id))
            kkh_bit_set(work->screens, id);
    open_at_holes(work, work->screens);
    kkh_skin_erode(map, &work->scratch, work->screens, EDGE_MARGIN);

    uint64_t *beside = kkh_arena_copy(&work->scratch, work->screens, map->words, sizeof *beside);
    if (!beside)
        return;
    kkh_skin_dilate(map, &work->scratch, beside, CREVICE);
    for (size_t word = 0; word < map->words; word++)
        work->hides[word] = (work->hides[word] & beside[word] & (spanned[word] | work->under[word])) |
                            (work->screens[word] & work->snug[word]);
}

/* A shoe or a hat is one even where it is see-through. */
static void find_zones(measurer *work)
{
    const kkh_skin_map *map = work->map;
    const uint32_t triangle_count = work->part->index_count / 3;
    for (uint32_t zone = 0; zone < KKH_ZONES; zone++) {
        const bool any_counts = zone >= KKH_ZONE_SOLES && work->opaque_triangles < triangle_count;
        float all = 0.0f, under = 0.0f, snug = 0.0f;
        KKH_EACH_BIT (id, map->zones[zone], map->id_count) {
            const bool is_under = kkh_bit_test(work->under, id) ||
                                  (any_counts && cast_out(work, id, triangle_count).item != KKH_NONE);
            all += 1.0f;
            under += is_under ? 1.0f : 0.0f;
            snug += kkh_bit_test(work->snug, id) ? 1.0f : 0.0f;
        }
        work->coverage->zones |= under > MOST_OF_A_ZONE * all ? KKH_ZONE_BIT(zone) : 0;
        work->coverage->snug_zones |= snug > MOST_OF_A_ZONE * all ? KKH_ZONE_BIT(zone) : 0;
    }
}

/* Hair that lies over these is in effect a garment. */
static void find_zones_under_hair(measurer *work)
{
    for (uint32_t zone = KKH_ZONE_CHEST; zone <= KKH_ZONE_HIPS; zone++) {
        float all = 0.0f, under = 0.0f;
        KKH_EACH_BIT (id, work->map->zones[zone], work->map->id_count) {
            all += 1.0f;
            if (may_be_under(work, id) && cast_out(work, id, work->part->index_count / 3).item != KKH_NONE)
                under += 1.0f;
        }
        const float most = zone == KKH_ZONE_HIPS ? MOST_HAIR_ON_THE_HIPS : MOST_OF_A_ZONE;
        work->coverage->zones |= under > most * all ? KKH_ZONE_BIT(zone) : 0;
    }
}

static void add_swatch(measurer *work, const kkh_hit *hit)
{
    const kkh_part *part = work->part;
    const kkh_image *image = part->material.colour_image;
    if (image && image->mime_type)
        image = work->request->thumbnail;
    float uv[2] = {0.0f, 0.0f};
    for (size_t at = 0; at < 6; at++)
        uv[at % 2] +=
            hit->weights[at / 2] * kkh_part_uv(part, part->indices[3 * (size_t)hit->item + at / 2], at % 2);
    const kkh_srgb_texel texel = image ? kkh_srgb_texel_at(image, uv) : KKH_WHITE_TEXEL;
    work->blurred[work->swatch_count] =
        image && !part->tailored ? kkh_blurred_texel_at(image, uv) : KKH_WHITE;
    work->swatches[work->swatch_count++] = (kkh_swatch){nearest_corner(part, hit), texel};
}

static void add_swatch_on(measurer *work, uint32_t triangle)
{
    add_swatch(work, &(kkh_hit){.item = triangle, .weights = {0.4f, 0.3f, 0.3f}});
}

/* Adds what the rays cannot meet of a file's mesh: what stands far off guarded skin, or lies between them. */
static void take_missed_swatches(measurer *work)
{
    const kkh_part *part = work->part;
    const uint32_t triangle_count = part->tailored || !part->anchors ? 0 : part->index_count / 3;
    const float nearest = work->swatch_count > 0 ? REACH : 0.0f;
    for (uint32_t triangle = 0; triangle < triangle_count && work->swatch_count < 2 * KKH_SWATCH_RAYS;
         triangle += triangle_count / KKH_SWATCH_RAYS + 1) {
        const uint32_t vertex = part->indices[3 * (size_t)triangle];
        const uint32_t id = part->anchors[vertex];
        if (kkh_bit_test(work->map->guarded_on_minors, id) &&
            kkh_v3_distance(kkh_v3_at(work->request->positions, vertex), kkh_skin_position(work->map, id)) >=
                nearest)
            add_swatch_on(work, triangle);
    }
}

/* Looks in from outside, at the outermost triangle and, where that is see-through, at the opaque one behind.
 */
static void take_swatches(measurer *work)
{
    const kkh_skin_map *map = work->map;
    uint32_t total = 0, seen = 0;
    KKH_EACH_BIT (id, map->guarded_on_minors, map->id_count)
        total++;
    KKH_EACH_BIT (id, map->guarded_on_minors, map->id_count) {
        if (seen++ % (total / KKH_SWATCH_RAYS + 1) != 0 || !may_be_under(work, id))
            continue;
        const kkh_vec3 start = kkh_v3_add_scaled(kkh_skin_position(map, id), map->outward[id], REACH);
        const kkh_vec3 inward = kkh_v3_scale(map->outward[id], -1.0f);
        kkh_hit hit = kkh_raycast(&work->tree, start, inward, REACH + DEEPEST, NULL);
        if (hit.item != KKH_NONE && hit.item >= work->opaque_triangles) {
            add_swatch(work, &hit);
            hit = kkh_raycast(&work->tree, start, inward, REACH + DEEPEST,
                              &(kkh_hit_filter){is_among_first, &work->opaque_triangles});
        }
        if (hit.item != KKH_NONE)
            add_swatch(work, &hit);
    }
    take_missed_swatches(work);
}

/* A body that no look made has no zones, so all of the part counts. */
static void take_swatches_anywhere(measurer *work)
{
    const uint32_t triangle_count = work->part->index_count / 3;
    for (uint32_t triangle = 0; triangle < triangle_count; triangle += triangle_count / KKH_SWATCH_RAYS + 1)
        add_swatch_on(work, triangle);
}

uint32_t kkh_coverage_count_under(kkh_arena *arena, size_t words, kkh_coverage *coverage)
{
    uint16_t *before = KKH_NEW_RAW(arena, uint16_t, words);
    uint32_t count = 0;
    for (size_t word = 0; before && word < words; word++) {
        before[word] = (uint16_t)count; /* only a pack's skin is ever under cloth, and its ids have 16 bits */
        count += kkh_count_bits(coverage->under[word]);
    }
    coverage->under_before = before;
    return count;
}

static bool measure(measurer *work, size_t id_count)
{
    const kkh_part *part = work->part;
    const size_t words = kkh_words_for(id_count);
    kkh_coverage *coverage = work->coverage = KKH_NEW(work->arena, kkh_coverage, 1);
    uint64_t *sets = KKH_NEW(work->arena, uint64_t, 3 * words);
    work->heights = KKH_NEW(&work->scratch, int8_t, work->map && part->role == KKH_PART_CLOTH ? id_count : 0);
    work->snug = KKH_NEW(&work->scratch, uint64_t, words);
    work->swatches = KKH_NEW_RAW(&work->scratch, kkh_swatch, (size_t)2 * KKH_SWATCH_RAYS);
    work->blurred = KKH_NEW_RAW(&work->scratch, kkh_vec3, (size_t)2 * KKH_SWATCH_RAYS);
    if (work->arena->failed || work->scratch.failed ||
        (work->map && !kkh_aabb_tree_of_triangles(&work->scratch, work->request->positions, part->indices,
                                                  part->index_count / 3, &work->tree)))
        return false;
    coverage->under = work->under = sets;
    coverage->screens = work->screens = sets + words;
    coverage->hides = work->hides = sets + 2 * words;
    for (uint32_t at = 0; part->role == KKH_PART_CLOTH && at < part->cover_count; at++) {
        KKH_ASSERT(part->covers[at] < id_count);
        kkh_bit_set(work->hides, part->covers[at]);
    }
    if (work->map && part->role == KKH_PART_HAIR)
        find_zones_under_hair(work);
    if (work->map && part->role == KKH_PART_CLOTH) {
        find_skin_under(work);
        settle_claims(work);
        find_zones(work);
        if (coverage->zones & KKH_ZONE_BIT(KKH_ZONE_SOLES))
            coverage->heel_pitch =
                kkh_heel_pitch(work->map->reference->rig, work->request->positions, part->vertex_count);
    }
    coverage->heights = kkh_arena_copy(work->arena, work->heights, work->height_count, 1);
    (void)kkh_coverage_count_under(work->arena, words, coverage);
    const kkh_image *image = part->material.colour_image;
    coverage->has_unknown_colour = image && image->mime_type && !work->request->thumbnail;
    if (work->map)
        take_swatches(work);
    else
        take_swatches_anywhere(work);
    coverage->swatch_count = work->swatch_count;
    coverage->swatches =
        kkh_arena_copy(work->arena, work->swatches, work->swatch_count, sizeof *work->swatches);
    if (!part->tailored)
        coverage->blurred =
            kkh_arena_copy(work->arena, work->blurred, work->swatch_count, sizeof *work->blurred);
    return !work->arena->failed && !work->scratch.failed;
}

kkh_status kkh_coverage_measure(kkh_arena *arena, const kkh_wearer *wearer,
                                const kkh_coverage_request *request, const kkh_coverage **coverage,
                                kkh_error *error)
{
    const kkh_skin_map *map = NULL;
    KKH_TRY(kkh_skin_map_get(wearer, &map, error));
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    kkh_part unpacked = *request->part;
    const kkh_part *part = &unpacked;
    if (part->short_indices) {
        uint32_t *indices = KKH_NEW_RAW(&scratch, uint32_t, part->index_count);
        if (!indices)
            return kkh_fail_memory(error);
        for (size_t at = 0; at < part->index_count; at++)
            indices[at] = part->short_indices[at];
        unpacked.indices = indices;
    }
    KKH_ASSERT(wearer->pack || part->tailored);
    KKH_ASSERT(!part->tailored || part->material.alpha_mode == KKH_ALPHA_OPAQUE);
    const kkh_box box = kkh_box_of(request->positions, part->indices, part->index_count);
    const kkh_vec3 margin = {REACH, REACH, REACH};
    measurer work = {.map = map,
                     .request = request,
                     .part = part,
                     .arena = arena,
                     .scratch = scratch,
                     .reach = {kkh_v3_sub(box.low, margin), kkh_v3_add(box.high, margin)},
                     .opaque_triangles = kkh_opaque_index_count(part) / 3};
    const bool done = measure(&work, kkh_skin_id_count(wearer));
    kkh_arena_release(&work.scratch);
    *coverage = work.coverage;
    return done ? KKH_OK : kkh_fail_memory(error);
}
