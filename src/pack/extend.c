#include "pack/extend.h"

#include <string.h>

/* The items, with room for `more` after them. */
static void *copy_with_room(kkh_arena *arena, const void *items, size_t count, size_t more, size_t size)
{
    void *copy = kkh_arena_zeroed(arena, count + more, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

/* Each slider's negative end, if it has one, and then its positive end. */
static kkh_status write_targets(const kkh_added_slider *added, uint32_t count, kkh_writer *block,
                                kkh_error *error)
{
    const kkh_writer empty = {.arena = kkh_arena_make(&block->arena.allocator)};
    kkh_plain_writer plain = {.records = empty, .entries = empty};
    kkh_status status = KKH_OK;
    for (size_t end = 0; status == KKH_OK && end < 2 * (size_t)count; end++) {
        const kkh_named_offsets *target = end % 2 == 0 ? &added[end / 2].negative : &added[end / 2].positive;
        if (target->name)
            status = kkh_plain_add(&plain, target->name, target->offsets, error);
    }
    return kkh_plain_finish(&plain, block) ? status : kkh_fail_memory(error);
}

static kkh_status append_layers(kkh_pack *pack, kkh_bytes block, kkh_error *error)
{
    const kkh_layers *old = &pack->cooked->layers;
    kkh_layers own = {.vertex_count = old->vertex_count,
                      .block_count = old->block_count,
                      .vertex_in = {old->vertex_in[0], old->vertex_in[1]}};
    KKH_TRY(kkh_layers_from_plain(&pack->arena, block, &own, error));
    if (old->target_count + own.target_count > KKH_MAX_TARGETS ||
        old->layer_count + own.layer_count > 2 * KKH_MAX_TARGETS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "with the pack's own there would be over %d targets",
                        KKH_MAX_TARGETS);
    kkh_layer *layers =
        copy_with_room(&pack->arena, old->layers, old->layer_count, own.layer_count, sizeof *layers);
    kkh_target *targets =
        copy_with_room(&pack->arena, old->targets, old->target_count, own.target_count, sizeof *targets);
    kkh_pack_name *names = copy_with_room(&pack->arena, pack->targets_by_name, old->target_count,
                                          own.target_count, sizeof *names);
    if (pack->arena.failed)
        return kkh_fail_memory(error);
    memcpy(layers + old->layer_count, own.layers, own.layer_count * sizeof *layers);
    for (uint32_t at = 0, index = old->target_count; at < own.target_count; at++, index++) {
        targets[index] = own.targets[at];
        names[index] = (kkh_pack_name){targets[index].name, index};
        for (size_t side = 0; side < KKH_LAYER_SIDES; side++)
            targets[index].layers[side] += targets[index].layers[side] == KKH_NONE ? 0 : old->layer_count;
    }
    pack->layers.layers = layers;
    pack->layers.layer_count += own.layer_count;
    pack->layers.targets = targets;
    pack->info.target_count = pack->layers.target_count += own.target_count;
    pack->targets_by_name = names;
    const char *twice = kkh_names_sort(names, pack->info.target_count);
    return twice ? kkh_fail(error, KKH_ERROR_FORMAT, "two targets are named \"%s\"", twice) : KKH_OK;
}

static kkh_slider keep_slider(kkh_pack *pack, const kkh_added_slider *added)
{
    const kkh_slider *shown = &added->shown;
    kkh_slider kept = {.group = "custom",
                       .minimum = added->negative.name ? -1.0f : 0.0f,
                       .maximum = 1.0f,
                       .flags = shown->flags | KKH_SLIDER_CUSTOM,
                       .mirror =
                           shown->mirror == KKH_NONE ? KKH_NONE : pack->cooked_slider_count + shown->mirror};
    kept.name = kkh_arena_string(&pack->arena, shown->name);
    kept.label = kkh_arena_string(&pack->arena, shown->label);
    kept.description = kkh_arena_string(&pack->arena, shown->description);
    kept.tab = kkh_arena_string(&pack->arena, shown->tab);
    return kept;
}

static kkh_status append_sliders(kkh_pack *pack, const kkh_added_slider *added, uint32_t count,
                                 kkh_error *error)
{
    const uint32_t first = pack->cooked_slider_count;
    kkh_pack_slider_entry *sliders =
        copy_with_room(&pack->arena, pack->sliders, first, count, sizeof *sliders);
    kkh_pack_name *names = copy_with_room(&pack->arena, pack->sliders_by_name, first, count, sizeof *names);
    kkh_pack_name *ends = KKH_NEW(&pack->arena, kkh_pack_name, 2 * (size_t)count);
    if (pack->arena.failed)
        return kkh_fail_memory(error);
    uint32_t target = pack->cooked->layers.target_count;
    for (uint32_t at = 0, index = first; at < count; at++, index++) {
        kkh_pack_slider_entry *slider = &sliders[index];
        slider->shown = keep_slider(pack, &added[at]);
        slider->negative_target = added[at].negative.name ? target++ : KKH_NONE;
        slider->positive_target = target++;
        names[index] = (kkh_pack_name){slider->shown.name, index};
        if (slider->negative_target == KKH_NONE)
            continue;
        ends[pack->slider_end_count++] = (kkh_pack_name){pack->layers.targets[target - 1].name, 2 * index};
        ends[pack->slider_end_count++] =
            (kkh_pack_name){pack->layers.targets[target - 2].name, 2 * index + 1};
    }
    KKH_ASSERT(target == pack->layers.target_count);
    if (pack->arena.failed)
        return kkh_fail_memory(error);
    pack->sliders = sliders;
    pack->sliders_by_name = names;
    pack->slider_ends = ends;
    pack->info.slider_count += count;
    (void)kkh_names_sort(ends, pack->slider_end_count);
    const char *twice = kkh_names_sort(names, pack->info.slider_count);
    return twice ? kkh_fail(error, KKH_ERROR_FORMAT, "two sliders are named \"%s\"", twice) : KKH_OK;
}

/* Labels and tabs shape nobody, so they are left out, and a translation keeps the id. */
static kkh_digest identify(const kkh_pack *pack, kkh_bytes block)
{
    kkh_sha256 hash = kkh_sha256_begin();
    kkh_sha256_add(&hash, pack->cooked->id.hex, sizeof pack->cooked->id.hex);
    kkh_sha256_add(&hash, block.data, block.size);
    for (uint32_t index = pack->cooked_slider_count; index < pack->info.slider_count; index++) {
        const kkh_pack_slider_entry *slider = &pack->sliders[index];
        const uint32_t numbers[] = {slider->negative_target, slider->shown.flags & KKH_SLIDER_ADULT_ONLY};
        kkh_sha256_add(&hash, slider->shown.name, strlen(slider->shown.name) + 1);
        kkh_sha256_add(&hash, numbers, sizeof numbers);
    }
    return kkh_sha256_end(&hash);
}

static kkh_status append(kkh_pack *pack, const kkh_added_slider *added, uint32_t count, kkh_writer *block,
                         kkh_error *error)
{
    if (pack->cooked_slider_count + count > KKH_MAX_SLIDERS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE,
                        "%u sliders of a game's own are too many; this pack has room for %u", count,
                        KKH_MAX_SLIDERS - pack->cooked_slider_count);
    KKH_TRY(write_targets(added, count, block, error));
    KKH_TRY(append_layers(pack, (kkh_bytes){block->data, block->size}, error));
    KKH_TRY(append_sliders(pack, added, count, error));
    pack->id = identify(pack, (kkh_bytes){block->data, block->size});
    return KKH_OK;
}

kkh_pack *kkh_pack_add_sliders(const kkh_pack *cooked, const kkh_added_slider *added, uint32_t count,
                               kkh_error *error)
{
    KKH_ASSERT(!cooked->cooked);
    kkh_arena arena = kkh_arena_make(&cooked->arena.allocator);
    kkh_pack *pack = kkh_arena_copy(&arena, cooked, 1, sizeof *cooked);
    kkh_cache *cache = KKH_NEW(&arena, kkh_cache, 1);
    if (!pack || !cache) {
        kkh_arena_release(&arena);
        (void)kkh_fail_memory(error);
        return NULL;
    }
    cache->allocator = arena.allocator;
    pack->arena = arena;
    pack->cache = cache;
    pack->cooked = cooked;
    pack->info.id = pack->id.hex;

    kkh_writer block = {.arena = kkh_arena_make(&arena.allocator)};
    const kkh_status status = count > 0 ? append(pack, added, count, &block, error) : KKH_OK;
    kkh_arena_release(&block.arena);
    if (status == KKH_OK)
        return pack;
    kkh_pack_destroy(pack);
    return NULL;
}
