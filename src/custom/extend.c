/* kkh_pack_extend, and the rules that a game's sliders are held to. */
#include "catalogue/entries.h"
#include "custom/sliders.h"

#include <kkhuman/sliders.h>

#include <stdlib.h>

static void mark_target(const kkh_pack *pack, uint32_t target, int16_t *dense, bool *zone)
{
    if (target == KKH_NONE)
        return;
    kkh_layers_expand(&pack->layers, target, dense);
    for (size_t at = 0; at < 3 * (size_t)pack->info.vertex_count; at++)
        zone[at / 3] = zone[at / 3] || dense[at] != 0;
}

/* For each vertex, whether any of the pack's adult-only detail sliders moves it. */
static const bool *find_adult_zone(kkh_arena *arena, const kkh_pack *pack)
{
    bool *zone = KKH_NEW(arena, bool, pack->info.vertex_count);
    int16_t *dense = KKH_NEW_RAW(arena, int16_t, 3 * (size_t)pack->info.vertex_count);
    if (!zone || !dense)
        return NULL;
    for (const kkh_pack_slider_entry *slider = pack->sliders;
         slider < pack->sliders + pack->info.slider_count; slider++) {
        if (slider->shown.flags & KKH_SLIDER_ADULT_ONLY) {
            mark_target(pack, slider->negative_target, dense, zone);
            mark_target(pack, slider->positive_target, dense, zone);
        }
    }
    return zone;
}

static bool moves_any(kkh_offsets offsets, const bool *zone)
{
    for (uint32_t at = 0; at < offsets.count; at++)
        if (zone[offsets.rows[at].vertex])
            return true;
    return false;
}

static kkh_status mark_adult_only(kkh_arena *arena, const kkh_pack *pack, kkh_custom_sliders sliders,
                                  kkh_error *error)
{
    const bool *zone = find_adult_zone(arena, pack);
    if (!zone)
        return kkh_fail_memory(error);
    for (kkh_added_slider *slider = sliders.items; slider < sliders.items + sliders.count; slider++)
        if (moves_any(slider->positive.offsets, zone) || moves_any(slider->negative.offsets, zone))
            slider->shown.flags |= KKH_SLIDER_ADULT_ONLY;
    return KKH_OK;
}

/* Sliders that are each within the limit may pass it together. None is to blame, so all stay. */
static kkh_status warn_of_overflow(const kkh_custom_morphs *morphs, kkh_error *error)
{
    int32_t *reach = KKH_NEW(morphs->arena, int32_t, 6 * (size_t)morphs->pack->info.vertex_count);
    if (!reach)
        return kkh_fail_memory(error);
    for (const kkh_named_offsets *morph = morphs->items; morph < morphs->items + morphs->count; morph++) {
        for (size_t at = 0; at < 3 * (size_t)morph->offsets.count; at++) {
            const kkh_offset *row = &morph->offsets.rows[at / 3];
            int32_t *total = &reach[6 * (size_t)row->vertex + 2 * (at % 3) + (row->by[at % 3] < 0 ? 1 : 0)];
            *total += abs(row->by[at % 3]);
            if (*total <= KKH_CUSTOM_MAX_OFFSET)
                continue;
            kkh_note(
                morphs->reporter, KKH_NOTE_CLAMPED, morph->name,
                "With the sliders before it, %s can move vertex %u by over %d cm, which may tear the tallest "
                "bodies.",
                morph->name, (unsigned)row->vertex, KKH_CUSTOM_MAX_OFFSET / 100);
            return KKH_OK;
        }
    }
    return KKH_OK;
}

static kkh_status read_sliders(kkh_custom_morphs *morphs, const kkh_asset_files *files,
                               kkh_custom_sliders *sliders, kkh_error *error)
{
    KKH_TRY(kkh_custom_morphs_read(morphs, files, error));
    KKH_TRY(kkh_custom_sliders_make(morphs, files, sliders, error));
    if (sliders->count == 0)
        return KKH_OK;
    KKH_TRY(mark_adult_only(morphs->arena, morphs->pack, *sliders, error));
    return warn_of_overflow(morphs, error);
}

kkh_pack *kkh_pack_extend(const kkh_pack *pack, const kkh_assets *assets, const kkh_reporter *reporter,
                          kkh_error *error)
{
    if (!pack || pack->cooked) {
        (void)kkh_fail(error, KKH_ERROR_ARGUMENT, "the pack is NULL, or is already extended");
        return NULL;
    }
    kkh_arena scratch = kkh_arena_make(&pack->arena.allocator);
    kkh_custom_morphs morphs = {.arena = &scratch, .pack = pack, .reporter = reporter};
    kkh_custom_sliders sliders = {0};
    kkh_pack *extended = NULL;
    if (!assets || read_sliders(&morphs, &assets->files, &sliders, error) == KKH_OK)
        extended = kkh_pack_add_sliders(pack, sliders.items, sliders.count, error);
    kkh_arena_release(&scratch);
    return extended;
}
