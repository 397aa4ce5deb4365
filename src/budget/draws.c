#include "budget/draws.h"

#include <stdlib.h>
#include <string.h>

enum {
    GROUPS = KKH_ALPHA_BLEND + 1,
    OWN = GROUPS /* in the place of a group */
};

typedef struct planner {
    const kkh_body *source;
    const kkh_budget *budget;
    uint8_t *group_of;
    uint32_t members[GROUPS];
    const kkh_image **counted; /* the images of the surfaces that keep their own */
    size_t counted_count;
    uint64_t bytes;
} planner;

kkh_material kkh_material_under(const kkh_material *material, const kkh_budget *budget)
{
    kkh_material drawn = *material;
    if (drawn.alpha_mode == KKH_ALPHA_BLEND && (budget->flags & KKH_BUDGET_NO_BLENDING)) {
        drawn.alpha_mode = KKH_ALPHA_MASK;
        drawn.alpha_cutoff = KKH_BLEND_CUTOFF;
    }
    return drawn;
}

/* Counts those of a material's images that are not counted yet. */
static void count_images(planner *work, const kkh_material *material)
{
    for (size_t map = 0; map < KKH_MAPS; map++) {
        const kkh_image *image = kkh_material_map(material, map);
        bool is_new = image != NULL;
        for (size_t at = 0; is_new && at < work->counted_count; at++)
            is_new = work->counted[at] != image;
        if (!is_new)
            continue;
        const kkh_extent size = kkh_image_extent(image);
        const uint64_t texels = (uint64_t)size.width * size.height;
        /* A file whose header cannot be read may be of any size. */
        work->bytes += texels > 0 && texels < UINT32_MAX ? 4 * texels : UINT32_MAX;
        work->counted[work->counted_count++] = image;
    }
}

/* A lean human frees the images that were made for it. */
static bool may_keep_own(const planner *work, const kkh_material *material)
{
    for (size_t map = 0; (work->budget->flags & KKH_BUDGET_LEAN) && map < KKH_MAPS; map++)
        if (kkh_material_map(material, map) && kkh_material_map(material, map)->per_person)
            return false;
    return true;
}

static bool fits_as_it_is(planner *work)
{
    const bool counts_bytes = work->budget->texture_bytes < UINT32_MAX;
    uint32_t draws = 0;
    for (uint32_t at = 0; at < work->source->surface_count; at++) {
        const kkh_surface *surface = &work->source->surfaces[at];
        if (surface->index_count == 0)
            continue;
        if (counts_bytes)
            count_images(work, surface->material);
        if (++draws > work->budget->draws || work->bytes > work->budget->texture_bytes ||
            !may_keep_own(work, surface->material))
            return false;
    }
    return true;
}

/* Opaque, masked and blended surfaces stay apart as far as there are draws for them. */
static void group_by_alpha(planner *work)
{
    const uint32_t affordable = work->budget->texture_bytes / KKH_LEAST_ATLAS_BYTES;
    const uint32_t groups = work->budget->draws < affordable ? work->budget->draws : affordable;
    for (uint32_t at = 0; at < work->source->surface_count; at++) {
        const kkh_surface *surface = &work->source->surfaces[at];
        const uint32_t mode = (uint32_t)kkh_material_under(surface->material, work->budget).alpha_mode;
        const uint32_t known = mode < GROUPS ? mode : KKH_ALPHA_OPAQUE;
        work->group_of[at] = (uint8_t)(known < groups ? known : groups - 1);
        work->members[work->group_of[at]] += surface->index_count > 0;
    }
}

static uint32_t merged_count(const planner *work)
{
    return (uint32_t)(work->members[0] > 0) + (work->members[1] > 0) + (work->members[2] > 0);
}

static int compare_keys(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* Spare draws go to the surfaces with the largest images, which people then share and an atlas need not
 * shrink. They may take two thirds of the bytes. */
static void spend_spare_draws(planner *work, uint64_t *order)
{
    const kkh_body *source = work->source;
    for (uint32_t at = 0; at < source->surface_count; at++) {
        work->bytes = work->counted_count = 0;
        count_images(work, source->surfaces[at].material);
        order[at] = (uint64_t)(work->bytes < UINT32_MAX ? UINT32_MAX - work->bytes : 0) << 32 | at;
    }
    qsort(order, source->surface_count, sizeof *order, compare_keys);
    work->bytes = work->counted_count = 0;
    uint32_t own = 0;
    for (uint32_t rank = 0; rank < source->surface_count; rank++) {
        const kkh_surface *surface = &source->surfaces[(uint32_t)order[rank]];
        uint8_t *group = &work->group_of[(uint32_t)order[rank]];
        const uint32_t draws = own + merged_count(work) + (work->members[*group] > 1);
        if (surface->index_count == 0 || draws > work->budget->draws ||
            !may_keep_own(work, surface->material))
            continue;
        const planner before = *work;
        count_images(work, surface->material);
        if (work->bytes > work->budget->texture_bytes / 3 * 2 ||
            work->bytes + (uint64_t)merged_count(work) * KKH_LEAST_ATLAS_BYTES >
                work->budget->texture_bytes) {
            *work = before;
            continue;
        }
        work->members[*group]--;
        *group = OWN;
        own++;
    }
}

bool kkh_plan_draws(kkh_arena *scratch, const kkh_body *source, const kkh_budget *budget, kkh_draw_plan *plan)
{
    const uint32_t count = source->surface_count;
    planner work = {.source = source, .budget = budget, .group_of = KKH_NEW_RAW(scratch, uint8_t, count)};
    work.counted = KKH_NEW_RAW(scratch, const kkh_image *, (size_t)KKH_MAPS *count);
    uint64_t *order = KKH_NEW_RAW(scratch, uint64_t, count);
    *plan = (kkh_draw_plan){.draw_of = KKH_NEW_RAW(scratch, uint32_t, count)};
    plan->is_merged = KKH_NEW(scratch, bool, count);
    if (scratch->failed)
        return false;
    memset(work.group_of, OWN, count);
    if (!fits_as_it_is(&work)) {
        group_by_alpha(&work);
        spend_spare_draws(&work, order);
        if (merged_count(&work) > 0)
            plan->atlas_bytes = (uint32_t)(budget->texture_bytes - work.bytes) / merged_count(&work);
    }
    uint32_t draw_of_group[GROUPS] = {KKH_NONE, KKH_NONE, KKH_NONE};
    for (uint32_t at = 0; at < count; at++) {
        const uint8_t group = work.group_of[at];
        if (source->surfaces[at].index_count == 0) {
            plan->draw_of[at] = KKH_NONE;
        } else if (group == OWN) {
            plan->draw_of[at] = plan->draw_count++;
        } else {
            if (draw_of_group[group] == KKH_NONE)
                draw_of_group[group] = plan->draw_count++;
            plan->draw_of[at] = draw_of_group[group];
            plan->is_merged[plan->draw_of[at]] = true;
        }
    }
    return true;
}
