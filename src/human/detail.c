#include "human/detail.h"

#include "budget/limits.h"

#include <string.h>

/* The steps by which a source gets coarser. `triangles` is about what an ordinary dressed person needs at
 * that step, with the least of hair. It only says where to start: a look that needs more moves on down. */
static const struct {
    uint32_t lod;
    bool thinned;
    uint32_t triangles;
} steps[] = {{0, false, 44000}, {1, false, 23000}, {1, true, 15000}, {2, false, 9500},
             {2, true, 6200},   {3, false, 2800},  {3, true, 0}};

static size_t first_step(uint32_t lod, uint32_t limit)
{
    size_t step = 0;
    while (steps[step].lod < lod || steps[step].triangles > limit)
        step++;
    return step;
}

static bool is_only_distant(const kkh_level_set *detail)
{
    bool is_distant = true;
    for (uint32_t level = 0; level < detail->count; level++)
        is_distant =
            is_distant && steps[first_step(0, detail->levels[level].limits.triangles)].lod + 1 == KKH_LEVELS;
    return is_distant;
}

uint32_t kkh_limit_for_heavy_outfits(uint32_t limit)
{
    const size_t step = first_step(0, limit);
    return limit < steps[step].triangles + steps[step].triangles / 4 ? steps[step].triangles - 1 : 0;
}

static void free_sources(kkh_human *sources[KKH_MAX_BUDGETS])
{
    for (size_t level = KKH_MAX_BUDGETS; level-- > 0;) { /* the first owns the bare body */
        kkh_human_free(sources[level]);
        sources[level] = NULL;
    }
}

static void free_reduction(kkh_reduction *reduction)
{
    if (reduction)
        kkh_arena_release(&reduction->arena);
}

/* Every part is made for its level by its own maker, so that the covering rule is judged on the very
 * triangles that are drawn, and the choice depends on what is worn and not on the shape. */
static kkh_status dress_within(kkh_human *source, uint32_t limit, kkh_error *error)
{
    const bool wears_nothing = !source->bare && !kkh_look_get_garment(&source->look, 0, NULL) &&
                               kkh_look_get_hair(&source->look)[0] == '\0';
    if (limit == UINT32_MAX || wears_nothing) /* then the body can be decimated to the limit exactly */
        return kkh_human_put_on(source, error);
    source->triangle_limit = limit;
    source->wearer.budgeted = true;
    for (size_t step = first_step(source->asked.lod, limit); !source->attire; step++) {
        source->options.lod = steps[step].lod;
        source->wearer.thinned = steps[step].thinned;
        source->has_coarser_step = step + 1 < KKH_COUNT_OF(steps);
        KKH_TRY(kkh_human_put_on(source, error));
        source->options.reporter = (kkh_reporter){0}; /* another try would only say the same again */
    }
    source->options.reporter = source->asked.reporter;
    return KKH_OK;
}

static kkh_status bake_sources(const kkh_human *human, const kkh_look *look,
                               kkh_human *sources[KKH_MAX_BUDGETS], kkh_error *error)
{
    const kkh_level_set *detail = human->detail;
    kkh_bake_options options = human->asked;
    options.size = sizeof options;
    options.allocator = human->arena.allocator;
    options.skeleton = human->options.skeleton;
    for (uint32_t level = 0; level < detail->count; level++) {
        kkh_human *source = sources[level] = kkh_human_create(look, &options, error);
        if (!source)
            return error->code;
        source->is_distant = is_only_distant(detail);
        source->is_transient = detail->is_lean;
        if (source->is_transient)
            kkh_arena_start_pooling(&source->arena);
        source->wearer.cache = human->wearer.cache;
        if (human->wearer.pack)
            source->look.pack = human->wearer.pack;
        if (level > 0 || human->made.undressed)
            KKH_TRY(kkh_human_start_beside(source, level > 0 ? sources[0] : human, error));
        else
            KKH_TRY(kkh_human_start_from_look(source, error));
        source->wearer.never_blends = detail->levels[level].limits.flags & KKH_BUDGET_NO_BLENDING;
        KKH_TRY(dress_within(source, detail->levels[level].limits.triangles, error));
        options.reporter = (kkh_reporter){0};
    }
    return KKH_OK;
}

/* A tailored garment is cut with room for its level. An artist's loses that room when it is simplified, as
 * its long triangles cut through the curves of the body. Shoes and gloves are left out: toes and fingers are
 * too thin. */
static kkh_sunken_skin find_sunken_skin(kkh_arena *arena, const kkh_human *source)
{
    static const float depths[KKH_LEVELS] = {0.0f, 0.0f, 0.006f, 0.012f};
    const uint32_t trunk = KKH_ZONE_BIT(KKH_ZONE_CHEST) | KKH_ZONE_BIT(KKH_ZONE_SEAT);
    const float depth = source->wearer.pack ? depths[source->options.lod] : 0.0f;
    const kkh_parts *parts = &source->attire->parts;
    const size_t words = kkh_words_for(kkh_skin_id_count(&source->wearer));
    uint64_t *ids = NULL;
    for (uint32_t at = 0; depth > 0.0f && at < parts->count; at++) {
        const kkh_part *part = parts->items[at];
        if (part->role != KKH_PART_CLOTH || part->tailored || !part->coverage ||
            !(part->coverage->zones & trunk))
            continue;
        ids = ids ? ids : KKH_NEW(arena, uint64_t, words);
        for (size_t word = 0; ids && word < words; word++)
            ids[word] |= part->coverage->under[word];
    }
    return (kkh_sunken_skin){ids, depth};
}

static kkh_underlays find_underlays(kkh_arena *scratch, const kkh_attire *attire)
{
    kkh_underlays found = {0};
    for (uint32_t at = 1; at < attire->submesh_count; at++) {
        const kkh_submesh *submesh = &attire->submeshes[at];
        if (!submesh->part->ground)
            continue;
        found.items = found.items ? found.items : KKH_NEW_RAW(scratch, kkh_underlay, attire->submesh_count);
        if (found.items)
            found.items[found.count++] = (kkh_underlay){&submesh->material, submesh->part->ground};
    }
    return found;
}

static kkh_status fill_reduction(const kkh_human *human, kkh_human *const *sources, kkh_arena *scratch,
                                 kkh_reduction *reduction, kkh_error *error)
{
    const kkh_level_set *detail = human->detail;
    kkh_budget limits[KKH_MAX_BUDGETS];
    for (uint32_t level = 0; level < detail->count; level++)
        limits[level] = detail->levels[level].limits;
    if (!kkh_joint_subsets_choose(&reduction->arena, &sources[0]->rig, limits, detail->count,
                                  &reduction->joints))
        return kkh_fail_memory(error);
    for (uint32_t level = 0; level < detail->count; level++) {
        KKH_ASSERT(sources[level]->rig.joint_count == sources[0]->rig.joint_count);
        const kkh_image_reader images = {sources[level]->wearer.cache, human->asked.decoder,
                                         &sources[level]->options.reporter};
        kkh_vertex_runs runs;
        if (!kkh_attire_runs(sources[level], scratch, &runs))
            return kkh_fail_memory(error);
        const kkh_reduce_request request = {&sources[level]->body,
                                            runs,
                                            limits[level],
                                            &reduction->joints.levels[level],
                                            reduction->joints.on_head,
                                            &images,
                                            sources[level]->options.lod >= 2,
                                            find_sunken_skin(&reduction->arena, sources[level]),
                                            find_underlays(scratch, sources[level]->attire),
                                            sources[level]->wearer.kernel};
        if (reduction->arena.failed || scratch->failed)
            return kkh_fail_memory(error);
        KKH_TRY(kkh_reduce(&reduction->arena, &request, &reduction->bodies[level], error));
    }
    return KKH_OK;
}

/* On success it takes the place of the human's reduction, and every level is marked as rebuilt. */
static kkh_status reduce_sources(kkh_human *human, kkh_human *const *sources, kkh_error *error)
{
    kkh_level_set *detail = human->detail;
    kkh_arena arena = kkh_arena_make(&human->arena.allocator);
    kkh_reduction *reduction = KKH_NEW(&arena, kkh_reduction, 1);
    if (!reduction)
        return kkh_fail_memory(error);
    reduction->arena = arena;
    kkh_arena scratch = kkh_arena_pooled(&arena.allocator);
    const kkh_status status = fill_reduction(human, sources, &scratch, reduction, error);
    kkh_arena_release(&scratch);
    free_reduction(status == KKH_OK ? detail->reduction : reduction);
    KKH_TRY(status);
    detail->reduction = reduction;
    for (uint32_t level = 0; level < detail->count; level++)
        detail->levels[level].changes = (kkh_changes){.joints_moved = true,
                                                      .colours_changed = true,
                                                      .materials_changed = true,
                                                      .images_changed = true,
                                                      .rebuilt = true};
    return KKH_OK;
}

/* Carries the changes that wait in the levels from the sources to the bodies that the game sees. */
static void publish(kkh_human *human)
{
    kkh_level_set *detail = human->detail;
    const kkh_human *first = detail->sources[0];
    const bool joints_moved = detail->levels[0].changes.joints_moved;
    detail->lift = first->attire->lift;
    if (joints_moved)
        kkh_joint_subsets_update(&detail->reduction->joints, &first->rig);
    for (uint32_t at = 0; at < detail->count; at++) {
        kkh_detail_level *level = &detail->levels[at];
        kkh_reduced *reduced = &detail->reduction->bodies[at];
        const kkh_human *source = detail->sources[at];
        level->changes.joints_moved = joints_moved;
        const float lifted = source->attire->is_read_in_runs ? 0.0f : source->attire->lift;
        kkh_reduced_update(reduced, &source->body, detail->lift - lifted, &level->changes);
        level->rig = *reduced->body.rig;
        level->body = reduced->body;
        level->body.rig = &level->rig;
        level->body.made = &human->made;
    }
    kkh_look_assign(&human->look, &first->look);
    human->bare = first->bare;
    human->ual = first->ual;
    human->attire = first->attire;
    human->wearer = first->wearer;
    human->rig = first->rig;
    human->body = first->body;
}

static void forget_sources(kkh_human *human)
{
    kkh_level_set *detail = human->detail;
    if (detail->lean_ual)
        *detail->lean_ual = *human->ual;
    human->ual = detail->lean_ual;
    human->bare = NULL;
    human->attire = NULL;
    human->rig = detail->levels[0].rig;
    human->body = (kkh_body){.rig = &human->rig};
    human->wearer.options = &human->options;
    if (human->wearer.pack) {
        human->wearer.body = NULL;
        human->wearer.points = human->wearer.floor = NULL;
    }
    free_sources(detail->sources);
    for (uint32_t level = 0; level < detail->count; level++)
        kkh_reduced_detach(&detail->reduction->arena, &detail->reduction->bodies[level]);
}

kkh_status kkh_detail_restyle(kkh_human *human, const kkh_look *look, kkh_error *error)
{
    kkh_level_set *detail = human->detail;
    kkh_human *sources[KKH_MAX_BUDGETS] = {NULL};
    kkh_error unheard;
    error = error ? error : &unheard;
    kkh_status status = bake_sources(human, look, sources, error);
    if (status == KKH_OK)
        status = reduce_sources(human, sources, error);
    free_sources(status == KKH_OK ? detail->sources : sources);
    KKH_TRY(status);
    memcpy((void *)detail->sources, (const void *)sources, sizeof sources);
    publish(human);
    if (detail->is_lean)
        forget_sources(human);
    return KKH_OK;
}

/* Returns whether every level can follow in place. */
static bool reshape_sources(const kkh_level_set *detail, const kkh_look *look, kkh_changes *changes)
{
    const bool moved = kkh_human_shape(detail->sources[0], look);
    bool in_place = true;
    for (uint32_t level = 0; level < detail->count; level++) {
        kkh_human_follow(detail->sources[level], look, moved, &changes[level]);
        in_place = in_place && kkh_reduced_can_follow(&detail->reduction->bodies[level],
                                                      &detail->sources[level]->body, &changes[level]);
    }
    return in_place;
}

kkh_status kkh_detail_reshape(kkh_human *human, const kkh_look *look, kkh_error *error)
{
    kkh_level_set *detail = human->detail;
    KKH_ASSERT(!detail->is_lean);
    kkh_changes changes[KKH_MAX_BUDGETS];
    if (reshape_sources(detail, look, changes)) {
        for (uint32_t level = 0; level < detail->count; level++)
            detail->levels[level].changes = changes[level];
    } else {
        const kkh_status status = reduce_sources(human, detail->sources, error);
        if (status != KKH_OK) {
            (void)reshape_sources(detail, &human->look, changes);
            return status;
        }
    }
    publish(human);
    return KKH_OK;
}

kkh_status kkh_detail_create(kkh_human *human, kkh_error *error)
{
    kkh_level_set *detail = human->detail = KKH_NEW(&human->arena, kkh_level_set, 1);
    if (!detail)
        return kkh_fail_memory(error);
    const kkh_pack *pack = human->made.undressed ? NULL : human->look.pack;
    const kkh_budget **budgets = human->asked.budgets;
    detail->is_lean = true;
    for (; detail->count == 0 || (detail->count < KKH_MAX_BUDGETS && budgets[0] && budgets[detail->count]);
         detail->count++) {
        kkh_detail_level *level = &detail->levels[detail->count];
        KKH_TRY(kkh_budget_read(budgets[detail->count], &level->limits, error));
        if (budgets[detail->count])
            budgets[detail->count] = &level->limits;
        detail->is_lean = detail->is_lean && (level->limits.flags & KKH_BUDGET_LEAN);
        if (pack && level->limits.joints < pack->info.bone_count)
            human->options.skeleton = KKH_SKELETON_UAL;
    }
    if (pack && detail->is_lean && human->options.rest_pose == KKH_REST_T)
        detail->lean_ual = KKH_NEW_RAW(&human->arena, kkh_ual_rig, 1);
    human->made.look = &human->look;
    human->made.bake_options = &human->asked;
    return human->arena.failed ? kkh_fail_memory(error) : kkh_detail_restyle(human, &human->look, error);
}

void kkh_detail_release(kkh_human *human)
{
    free_sources(human->detail->sources);
    free_reduction(human->detail->reduction);
    human->attire = NULL;
}
