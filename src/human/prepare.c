/* Preparing a pack is rehearsing sample people who between them wear everything that the library lists. A
 * rehearsal only calls the makers of parts, so this knows nothing of what any of them keeps in the cache. */
#include <kkhuman/hair.h>
#include <kkhuman/prepare.h>
#include <kkhuman/wardrobe.h>

#include "budget/atlas.h"
#include "budget/limits.h"
#include "garment/recipe/built_in.h"
#include "human/detail.h"
#include "image/image.h"
#include "look/ids.h"
#include "shape/measure.h"

#include <string.h>

/* These two are baked whole, for all that a person needs beyond their parts. */
enum {
    ADULT_IN_BASE_LAYER,
    MINOR_IN_BASE_LAYER,
    FIRST_REHEARSED_SAMPLE
};

enum {
    MOST_WAYS = 24,
    READY_HEAP = 1 << 20, /* bytes, in blocks of each size: over the largest that a crowd person takes */
    MOST_MIP_TEXELS = 128 * 128,
    TRIES_OF_A_HAIRSTYLE = 2 /* with all the triangles that it may have, and with fewer */
};

/* One way to bake every sample. */
typedef struct way {
    uint32_t lod;
    kkh_budget budget; /* its size is 0 if there is none */
    uint32_t texture_bytes;
} way;

typedef struct preparation {
    kkh_prepare_options options;
    kkh_bake_options bake;
    uint32_t way_count;
    way ways[MOST_WAYS];
} preparation;

typedef struct listing {
    kkh_wardrobe *wardrobe;
    kkh_hairstyles *hairstyles;
    kkh_hairstyles *beards;
    uint32_t other_count;
    const char **others; /* names that codes know, of items in the remaining slots */
} listing;

static bool is_listed(const listing *list, const char *name)
{
    for (uint32_t at = 0; at < kkh_hairstyles_count(list->hairstyles); at++)
        if (strcmp(kkh_hairstyles_at(list->hairstyles, at)->name, name) == 0)
            return true;
    for (uint32_t at = 0; at < kkh_hairstyles_count(list->beards); at++)
        if (strcmp(kkh_hairstyles_at(list->beards, at)->name, name) == 0)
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
    list->beards = list->hairstyles ? kkh_beards_create(assets, &arena->allocator, error) : NULL;
    if (!list->beards)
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
    return FIRST_REHEARSED_SAMPLE + kkh_wardrobe_count(list->wardrobe) +
           TRIES_OF_A_HAIRSTYLE * kkh_hairstyles_count(list->hairstyles) +
           kkh_hairstyles_count(list->beards) + 2 * list->other_count;
}

static void set_age(kkh_look *look, bool is_minor)
{
    (void)kkh_look_set_at(look, look->pack->macro_sliders[KKH_MACRO_AGE],
                          kkh_age_from_years(is_minor ? 15.0f : 25.0f));
}

/* Under a budget hair gets what the clothes leave, and each size has a mesh of its own. So the styles take
 * turns at the sizes, from the least that hair may get. */
static uint32_t hair_allowance(uint32_t limit, uint32_t turn)
{
    uint32_t allowance = kkh_least_hair_triangles(limit);
    for (; turn > 0 && allowance < limit; turn--)
        allowance += allowance / 8 + 1;
    return allowance < limit ? allowance : limit;
}

/* Gives the look one item, and spares the stand-in the makers that have nothing to do with it. */
static kkh_status dress_sample(const listing *list, uint32_t item, kkh_look *look, kkh_human *stand_in,
                               kkh_error *error)
{
    if (item < kkh_wardrobe_count(list->wardrobe)) {
        stand_in->options.flags |= KKH_BAKE_PLAIN_FACE;
        return kkh_look_wear(look, kkh_wardrobe_at(list->wardrobe, item)->name, NULL, error);
    }
    item -= kkh_wardrobe_count(list->wardrobe);
    stand_in->options.flags |= KKH_BAKE_NO_BASE_LAYER;
    const kkh_hairstyle *style = kkh_hairstyles_at(list->hairstyles, item / TRIES_OF_A_HAIRSTYLE);
    if (style) {
        stand_in->options.flags |= KKH_BAKE_PLAIN_FACE;
        if (item % TRIES_OF_A_HAIRSTYLE > 0)
            stand_in->triangle_limit = hair_allowance(stand_in->triangle_limit, item / TRIES_OF_A_HAIRSTYLE);
        return kkh_look_set_hair(look, style->name, error);
    }
    item -= TRIES_OF_A_HAIRSTYLE * kkh_hairstyles_count(list->hairstyles);
    if (item < kkh_hairstyles_count(list->beards))
        return kkh_look_add_item(look, KKH_LOOK_BEARD, kkh_hairstyles_at(list->beards, item)->name, error);
    item -= kkh_hairstyles_count(list->beards);
    stand_in->wearer.minor = item % 2 == 1; /* on whom a mark shows in fewer places */
    /* An id does not tell its slot. A maker passes over the name in all the wrong ones. */
    KKH_EACH_SLOT (slot)
        if (slot != KKH_LOOK_CLOTHES && slot != KKH_LOOK_HAIR && slot != KKH_LOOK_BEARD)
            (void)kkh_look_add_item(look, slot, list->others[item / 2], NULL);
    return KKH_OK;
}

static kkh_status add_budget(preparation *work, const kkh_budget *budget, kkh_error *error)
{
    KKH_ASSERT(work->way_count + 2 <= MOST_WAYS);
    way added = {.lod = work->bake.lod};
    kkh_budget limits;
    KKH_TRY(kkh_read_options(&added.budget, sizeof added.budget, budget, error));
    KKH_TRY(kkh_budget_read(budget, &limits, error));
    added.texture_bytes = limits.texture_bytes;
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

static kkh_human *bake_whole(const preparation *work, const way *chosen, uint32_t flags, const kkh_look *look,
                             kkh_error *error)
{
    kkh_bake_options bake = work->bake;
    kkh_budget budget = chosen->budget;
    budget.flags &= ~(uint32_t)KKH_BUDGET_LEAN; /* which would destroy the source that rehearses */
    bake.allocator = look->pack->arena.allocator;
    bake.reporter = (kkh_reporter){0};
    bake.lod = chosen->lod;
    bake.flags = flags;
    memset((void *)bake.budgets, 0, sizeof bake.budgets);
    bake.budgets[0] = budget.size > 0 ? &budget : NULL;
    return kkh_bake(look, &bake, error);
}

/* As servers, limits and random people do. */
static kkh_status measure(const kkh_look *look, kkh_error *error)
{
    KKH_TRY(kkh_look_measure(look, &(kkh_measures){0}, error));
    return kkh_shape_height(look->pack, look->values, &(float){0.0f}, error);
}

/* A person who was baked in one way, on whose body that way's samples are rehearsed. */
typedef struct model {
    const way *way;
    kkh_human *human;
} model;

static kkh_status bake_model(const preparation *work, const way *chosen, bool is_own_step, kkh_look *look,
                             model *baked, kkh_error *error)
{
    /* One person's face shapes ready everyone's. */
    uint32_t flags = work->bake.flags & (is_own_step ? UINT32_MAX : ~(uint32_t)KKH_BAKE_FACE_SHAPES);
    if (is_own_step && !work->options.bake && chosen == work->ways && look->pack->info.pose_unit_count > 0)
        flags |= KKH_BAKE_FACE_SHAPES;
    kkh_human_destroy(baked->human);
    *baked = (model){chosen, bake_whole(work, chosen, flags, look, error)};
    return baked->human ? KKH_OK : error->code;
}

/* Which size of an image an atlas takes depends on all else that is worn, so this makes each that is likely.
 */
static kkh_status make_mips(const kkh_image_reader *reader, const kkh_material *material,
                            uint32_t texture_bytes, kkh_error *error)
{
    const uint32_t most_texels = texture_bytes / 32 < MOST_MIP_TEXELS ? texture_bytes / 32 : MOST_MIP_TEXELS;
    for (size_t map = 0; map < KKH_MAPS; map++) {
        const kkh_image *image = kkh_material_map(material, map);
        if (!image || image->id == 0 || image->per_person ||
            (image->mime_type && !reader->decoder.decode && strcmp(image->mime_type, "image/png") != 0))
            continue;
        for (uint32_t level = 0;; level++) {
            const kkh_extent size = kkh_mip_extent(kkh_image_extent(image), level);
            if (size.width * size.height <= most_texels)
                KKH_TRY(kkh_mip_get(reader, NULL, image, map == KKH_MAP_COLOUR || map == KKH_MAP_EMISSIVE,
                                    level, &(kkh_mip){0}, error));
            if (size.width * size.height == 1)
                break;
        }
    }
    return KKH_OK;
}

static kkh_status rehearse(const listing *list, uint32_t item, const model *baked, kkh_look *look,
                           kkh_error *error)
{
    kkh_human stand_in = baked->human->detail ? *baked->human->detail->sources[0] : *baked->human;
    stand_in.wearer.options = &stand_in.options;
    stand_in.wearer.is_rehearsal = true;
    stand_in.has_coarser_step = false;
    KKH_TRY(dress_sample(list, item, look, &stand_in, error));
    kkh_attire *attire = NULL;
    KKH_TRY(kkh_attire_create(&stand_in, look, &attire, error));
    const kkh_image_reader images = {stand_in.wearer.cache, stand_in.asked.decoder,
                                     &stand_in.options.reporter};
    /* A nearer person's atlas takes most images whole, and is slow enough to hide the making of a mip. */
    const bool takes_mips = baked->way->budget.size > 0 && stand_in.options.lod >= KKH_FIRST_DISTANT_LEVEL;
    kkh_status status = KKH_OK;
    for (uint32_t at = 0; status == KKH_OK && takes_mips && at < attire->parts.count; at++)
        status = make_mips(&images, &attire->parts.items[at]->material, baked->way->texture_bytes, error);
    kkh_attire_destroy(attire);
    return status;
}

/* The cache has taken all the heap that was used before, so the first bakes would fault fresh pages in, which
 * takes as long as a crowd person does. This leaves malloc some that have been written. Blocks of many sizes
 * fill the gaps that a bake's would. */
static void fault_in_heap(const kkh_pack *pack)
{
    kkh_arena heap = {0};
    for (size_t size = READY_HEAP; !pack->arena.allocator.allocate && size >= READY_HEAP / 256; size /= 4)
        for (size_t taken = 0; taken < READY_HEAP; taken += size)
            (void)kkh_arena_zeroed(&heap, size, 1);
    kkh_arena_release(&heap);
}

/* Rehearsals fit nothing and grow no hair. This runs that code, on someone with a garment in every slot. */
static kkh_status bake_dressed(const preparation *work, const listing *list, kkh_look *look, kkh_error *error)
{
    kkh_look_reset(look);
    uint32_t slots = 1u << KKH_GARMENT_DRESS; /* which would displace two others */
    for (uint32_t at = 0; at < kkh_wardrobe_count(list->wardrobe); at++) {
        const kkh_garment *garment = kkh_wardrobe_at(list->wardrobe, at);
        if (!(slots >> garment->slot & 1))
            KKH_TRY(kkh_look_wear(look, garment->name, NULL, error));
        slots |= 1u << garment->slot;
    }
    KKH_TRY(kkh_look_set_hair(look, kkh_hairstyles_at(list->hairstyles, 0)->name, error));
    kkh_human *human = bake_whole(work, work->ways, work->bake.flags, look, error);
    const kkh_status status = human ? KKH_OK : error->code;
    kkh_human_destroy(human);
    return status;
}

static kkh_status take_step(const preparation *work, const listing *list, uint32_t step, kkh_look *look,
                            model *baked, kkh_error *error)
{
    if (step == work->way_count * sample_count(list)) {
        kkh_human_destroy(baked->human);
        baked->human = NULL;
        KKH_TRY(kkh_built_in_prepare(look->pack->cache, error));
        fault_in_heap(look->pack);
        /* Nobody asked for this outfit, so it is no fault if a game's file in it cannot be baked. */
        return bake_dressed(work, list, look, &(kkh_error){0}) == KKH_ERROR_MEMORY ? kkh_fail_memory(error)
                                                                                   : KKH_OK;
    }
    const way *chosen = &work->ways[step / sample_count(list)];
    const uint32_t sample = step % sample_count(list);
    kkh_look_reset(look);
    set_age(look, sample == MINOR_IN_BASE_LAYER);
    if (sample == MINOR_IN_BASE_LAYER) {
        kkh_human *minor =
            bake_whole(work, chosen, work->bake.flags & ~(uint32_t)KKH_BAKE_FACE_SHAPES, look, error);
        const kkh_status status = minor ? KKH_OK : error->code;
        kkh_human_destroy(minor);
        return status;
    }
    if (baked->way != chosen)
        KKH_TRY(bake_model(work, chosen, sample == ADULT_IN_BASE_LAYER, look, baked, error));
    if (sample == ADULT_IN_BASE_LAYER)
        return step == 0 ? measure(look, error) : KKH_OK;
    return rehearse(list, sample - FIRST_REHEARSED_SAMPLE, baked, look, error);
}

static kkh_status take_steps(const preparation *work, const listing *list, kkh_look *look, kkh_error *error)
{
    const kkh_prepare_options *options = &work->options;
    const uint32_t all = work->way_count * sample_count(list) + 1;
    const uint32_t total = options->share < all ? (all - options->share - 1) / options->share_count + 1 : 0;
    model baked = {0};
    kkh_status status = KKH_OK;
    for (uint32_t done = 0; status == KKH_OK && done < total; done++) {
        status = take_step(work, list, options->share + done * options->share_count, look, &baked, error);
        if (status == KKH_OK && options->progress.report &&
            !options->progress.report(options->progress.user, done + 1, total))
            break;
    }
    kkh_human_destroy(baked.human);
    return status;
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
        status = take_steps(&work, &list, look, error);
    kkh_hairstyles_destroy(list.beards);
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
