/* Preparing a pack is baking sample people who between them wear everything that the library lists. So it
 * knows nothing of what any part keeps in the cache. */
#include <kkhuman/hair.h>
#include <kkhuman/prepare.h>
#include <kkhuman/wardrobe.h>

#include "budget/limits.h"
#include "human/detail.h"
#include "look/ids.h"
#include "shape/measure.h"

#include <string.h>

enum {
    ADULT_IN_BASE_LAYER,
    MINOR_IN_BASE_LAYER,
    FIRST_DRESSED_SAMPLE
};

enum {
    MOST_WAYS = 24
};

/* One way to bake every sample. */
typedef struct way {
    uint32_t lod;
    kkh_budget budget; /* its size is 0 if there is none */
} way;

typedef struct preparation {
    kkh_prepare_options options;
    kkh_bake_options bake;
    uint32_t way_count;
    way ways[MOST_WAYS];
} preparation;

/* Short curls have a texture of their own. */
static const float hair_lengths[] = {1.0f, 0.5f};

typedef struct listing {
    kkh_wardrobe *wardrobe;
    kkh_hairstyles *hairstyles;
    uint32_t other_count;
    const char **others; /* names that codes know, of items in the remaining slots */
} listing;

static bool is_listed(const listing *list, const char *name)
{
    for (uint32_t at = 0; at < kkh_hairstyles_count(list->hairstyles); at++)
        if (strcmp(kkh_hairstyles_at(list->hairstyles, at)->name, name) == 0)
            return true;
    return kkh_wardrobe_find(list->wardrobe, name) != NULL;
}

static kkh_status list_items(kkh_arena *arena, const struct kkh_assets *assets, listing *list,
                             kkh_error *error)
{
    const kkh_wardrobe_options options = {
        .size = sizeof options, .allocator = arena->allocator, .assets = assets};
    list->wardrobe = kkh_wardrobe_create(&options, error);
    list->hairstyles = list->wardrobe ? kkh_hairstyles_create(assets, &arena->allocator, error) : NULL;
    if (!list->hairstyles)
        return error->code;
    uint32_t name_count = 0;
    while (kkh_name_of_id(name_count))
        name_count++;
    list->others = KKH_NEW(arena, const char *, name_count);
    if (!list->others)
        return kkh_fail_memory(error);
    for (uint32_t id = 0; id < name_count; id++)
        if (!is_listed(list, kkh_name_of_id(id)))
            list->others[list->other_count++] = kkh_name_of_id(id);
    return KKH_OK;
}

static uint32_t sample_count(const listing *list)
{
    const uint32_t garments = kkh_wardrobe_count(list->wardrobe);
    const uint32_t hairstyles = kkh_hairstyles_count(list->hairstyles) * (uint32_t)KKH_COUNT_OF(hair_lengths);
    const uint32_t most = garments > hairstyles ? garments : hairstyles;
    return FIRST_DRESSED_SAMPLE + (most > list->other_count ? most : list->other_count);
}

static kkh_status dress_sample(const listing *list, uint32_t sample, kkh_look *look, kkh_error *error)
{
    kkh_look_reset(look);
    /* The old have lined skin, which an atlas takes at sizes of its own. */
    const float years = sample == MINOR_IN_BASE_LAYER ? 15.0f : sample % 3 == 2 ? 70.0f : 25.0f;
    (void)kkh_look_set_at(look, look->pack->macro_sliders[KKH_MACRO_AGE], kkh_age_from_years(years));
    if (sample < FIRST_DRESSED_SAMPLE)
        return KKH_OK;
    const uint32_t item = sample - FIRST_DRESSED_SAMPLE;
    if (item < kkh_wardrobe_count(list->wardrobe))
        KKH_TRY(kkh_look_wear(look, kkh_wardrobe_at(list->wardrobe, item)->name, NULL, error));
    const kkh_hairstyle *style = kkh_hairstyles_at(list->hairstyles, item / KKH_COUNT_OF(hair_lengths));
    if (style) {
        KKH_TRY(kkh_look_set_hair(look, style->name, error));
        (void)kkh_look_set_hair_length(look, hair_lengths[item % KKH_COUNT_OF(hair_lengths)]);
    }
    /* An id does not tell its slot. A bake passes over the name in all the wrong ones. */
    KKH_EACH_SLOT (slot)
        if (item < list->other_count && slot != KKH_LOOK_CLOTHES && slot != KKH_LOOK_HAIR)
            (void)kkh_look_add_item(look, slot, list->others[item], NULL);
    return KKH_OK;
}

static kkh_status add_budget(preparation *work, const kkh_budget *budget, kkh_error *error)
{
    KKH_ASSERT(work->way_count + 2 <= MOST_WAYS);
    way added = {.lod = work->bake.lod};
    kkh_budget limits;
    KKH_TRY(kkh_read_options(&added.budget, sizeof added.budget, budget, error));
    KKH_TRY(kkh_budget_read(budget, &limits, error));
    work->ways[work->way_count++] = added;
    added.budget.triangles = kkh_limit_for_heavy_outfits(limits.triangles);
    if (added.budget.triangles > 0)
        work->ways[work->way_count++] = added;
    return KKH_OK;
}

static kkh_status list_ways(preparation *work, kkh_error *error)
{
    for (size_t at = 0; at < KKH_MAX_BUDGETS && work->bake.budgets[at]; at++)
        KKH_TRY(add_budget(work, work->bake.budgets[at], error));
    if (work->options.bake && work->way_count == 0)
        work->ways[work->way_count++].lod = work->bake.lod;
    if (work->options.bake)
        return KKH_OK;
    for (uint32_t lod = 0; lod < KKH_LEVELS; lod++)
        work->ways[work->way_count++].lod = lod;
    for (uint32_t name = 0; kkh_budget_named((kkh_budget_name)name); name++)
        KKH_TRY(add_budget(work, kkh_budget_named((kkh_budget_name)name), error));
    return KKH_OK;
}

static kkh_bake_options options_for(const preparation *work, const kkh_pack *pack, const way *chosen,
                                    uint32_t sample)
{
    kkh_bake_options bake = work->bake;
    bake.allocator = pack->arena.allocator;
    bake.reporter = (kkh_reporter){0};
    bake.lod = chosen->lod;
    memset((void *)bake.budgets, 0, sizeof bake.budgets);
    bake.budgets[0] = chosen->budget.size > 0 ? &chosen->budget : NULL;
    if (sample != ADULT_IN_BASE_LAYER) /* one person's face shapes ready everyone's */
        bake.flags &= ~(uint32_t)KKH_BAKE_FACE_SHAPES;
    else if (!work->options.bake && chosen == work->ways && pack->info.pose_unit_count > 0)
        bake.flags |= KKH_BAKE_FACE_SHAPES;
    return bake;
}

/* As servers, limits and random people do. */
static kkh_status measure(const kkh_look *look, kkh_error *error)
{
    KKH_TRY(kkh_look_measure(look, &(kkh_measures){0}, error));
    return kkh_shape_height(look->pack, look->values, &(float){0.0f}, error);
}

static kkh_status bake_samples(const preparation *work, const listing *list, kkh_look *look, kkh_error *error)
{
    const kkh_prepare_options *options = &work->options;
    const uint32_t samples = sample_count(list);
    const uint32_t all = work->way_count * samples;
    const uint32_t total = options->share < all ? (all - options->share - 1) / options->share_count + 1 : 0;
    for (uint32_t done = 0; done < total; done++) {
        const uint32_t step = options->share + done * options->share_count;
        const kkh_bake_options bake =
            options_for(work, look->pack, &work->ways[step / samples], step % samples);
        KKH_TRY(dress_sample(list, step % samples, look, error));
        kkh_human *human = kkh_bake(look, &bake, error);
        if (!human)
            return error->code;
        const kkh_status measured = step == 0 ? measure(look, error) : KKH_OK;
        kkh_human_destroy(human);
        KKH_TRY(measured);
        if (options->progress.report && !options->progress.report(options->progress.user, done + 1, total))
            break;
    }
    return KKH_OK;
}

kkh_status kkh_pack_prepare(const kkh_pack *pack, const kkh_prepare_options *options, kkh_error *error)
{
    kkh_error unheard;
    error = error ? error : &unheard;
    if (!pack)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the pack is NULL");
    preparation work = {0};
    KKH_TRY(kkh_read_options(&work.options, sizeof work.options, options, error));
    KKH_TRY(kkh_read_options(&work.bake, sizeof work.bake, work.options.bake, error));
    work.options.share_count += work.options.share_count == 0;
    if (work.options.share >= work.options.share_count)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "there is no share %u of %u; they count from 0",
                        work.options.share, work.options.share_count);
    KKH_TRY(list_ways(&work, error));
    kkh_arena scratch = kkh_arena_make(&pack->arena.allocator);
    listing list = {0};
    kkh_look *look = kkh_look_create(pack, error);
    kkh_status status = look ? list_items(&scratch, work.bake.assets, &list, error) : KKH_ERROR_MEMORY;
    if (status == KKH_OK)
        status = bake_samples(&work, &list, look, error);
    kkh_hairstyles_destroy(list.hairstyles);
    kkh_wardrobe_destroy(list.wardrobe);
    kkh_look_destroy(look);
    kkh_arena_release(&scratch);
    return status;
}

size_t kkh_pack_memory(const kkh_pack *pack)
{
    return pack ? kkh_arena_bytes(&pack->arena) + kkh_cache_bytes(pack->cache) : 0;
}

size_t kkh_pack_trim(const kkh_pack *pack)
{
    return pack ? kkh_cache_trim(pack->cache) : 0;
}
