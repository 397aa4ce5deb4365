#include "makehuman/cover.h"

#include "base/maths.h"

#include <stdlib.h>

#define REACH 0.12f /* metres: cloth further from the skin than this can be seen round */

static int compare_vertices(const void *first, const void *second)
{
    const uint32_t a = *(const uint32_t *)first;
    const uint32_t b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

/* Whether a ray from the origin meets the triangle within reach. */
static bool meets(kkh_vec3 direction, kkh_vec3 a, kkh_vec3 b, kkh_vec3 c)
{
    const float ab = kkh_v3_dot(kkh_v3_cross(a, b), direction);
    const float bc = kkh_v3_dot(kkh_v3_cross(b, c), direction);
    if (ab * bc < 0.0f)
        return false;
    const float ca = kkh_v3_dot(kkh_v3_cross(c, a), direction);
    if (ab * ca < 0.0f || bc * ca < 0.0f || ab + bc + ca == 0.0f)
        return false;
    const float distance = kkh_v3_dot(kkh_v3_cross(a, b), c) / (ab + bc + ca);
    return distance > 0.0f && distance < REACH;
}

static bool is_screened(const kkh_bound_asset *bound, kkh_vec3 place, kkh_vec3 normal)
{
    const kkh_index_list *list = &bound->triangles;
    for (const uint32_t *corners = list->indices; corners < list->indices + list->count; corners += 3) {
        const kkh_vec3 a = kkh_v3_sub(kkh_v3_at(bound->positions, corners[0]), place);
        if (fabsf(a.y) < 2.0f * REACH &&
            meets(normal, a, kkh_v3_sub(kkh_v3_at(bound->positions, corners[1]), place),
                  kkh_v3_sub(kkh_v3_at(bound->positions, corners[2]), place)))
            return true;
    }
    return false;
}

void kkh_asset_find_hidden_samples(const kkh_body *reference, const kkh_asset_base *base,
                                   kkh_bound_asset *bound)
{
    const kkh_loaded_asset *loaded = bound->loaded;
    const bool is_opaque =
        loaded->mhmat.opacity == 1.0f && !(loaded->mhmat.transparent && loaded->images[KKH_MHMAT_DIFFUSE]);
    float bottom = INFINITY;
    float top = -INFINITY;
    for (uint32_t vertex = 0; vertex < bound->vertex_count; vertex++) {
        bottom = kkh_min(bottom, kkh_v3_at(bound->positions, vertex).y - REACH);
        top = kkh_max(top, kkh_v3_at(bound->positions, vertex).y + REACH);
    }
    for (size_t zone = 0; zone < KKH_BASE_ZONES; zone++) {
        for (uint32_t at = 0; at < base->sample_counts[zone]; at++) {
            const uint32_t vertex = base->samples[zone][at];
            const kkh_vec3 place = kkh_v3_at(reference->positions, vertex);
            const bool is_deleted =
                bsearch(&reference->source_vertex[vertex], loaded->mhclo.deleted, loaded->mhclo.deleted_count,
                        sizeof vertex, compare_vertices) != NULL;
            const bool shape_counts = is_opaque || zone == KKH_BASE_SOLES || zone == KKH_BASE_HEAD;
            if (is_deleted || (shape_counts && place.y > bottom && place.y < top &&
                               is_screened(bound, place, kkh_v3_at(reference->normals, vertex))))
                kkh_bit_set(bound->hidden_samples + zone * KKH_ZONE_WORDS, at);
        }
    }
}

static uint32_t count_samples(const uint64_t *samples)
{
    uint32_t count = 0;
    KKH_EACH_BIT (sample, samples, KKH_ZONE_SAMPLES)
        count++;
    return count;
}

bool kkh_asset_has_soles(const kkh_asset_base *base, const kkh_bound_asset *bound)
{
    return count_samples(bound->hidden_samples + (size_t)KKH_BASE_SOLES * KKH_ZONE_WORDS) >
           base->sample_counts[KKH_BASE_SOLES] / 2;
}

static kkh_status bind_choice(const kkh_wearer *wearer, const kkh_look *look, uint32_t choice,
                              const kkh_bound_asset **bound, kkh_error *error)
{
    const kkh_asset_entry *entry = kkh_assets_choose(wearer->options->assets, KKH_ASSET_CLOTHES,
                                                     kkh_look_at(look, KKH_LOOK_CLOTHES, choice));
    *bound = NULL;
    if (wearer->pack && entry && kkh_asset_bind(wearer, entry, bound, NULL) == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    return KKH_OK;
}

static uint32_t zones_hidden(const kkh_asset_base *base, const uint64_t *samples)
{
    uint32_t zones = 0;
    for (uint32_t zone = 0; zone <= KKH_BASE_HEAD; zone++, samples += KKH_ZONE_WORDS) {
        /* Where the base layer is at stake, every sample must be hidden. */
        const uint32_t spare = zone <= KKH_BASE_HIPS ? 0 : base->sample_counts[zone] / 4;
        const uint32_t count = count_samples(samples);
        if (count > 0 && count + spare >= base->sample_counts[zone])
            zones |= 1u << zone;
    }
    return zones;
}

kkh_status kkh_assets_covered_zones(const kkh_wearer *wearer, const kkh_look *look, uint32_t *zones,
                                    kkh_error *error)
{
    uint64_t hidden[KKH_BASE_ZONES * KKH_ZONE_WORDS] = {0};
    const kkh_asset_base *base = NULL;
    for (uint32_t choice = 0; choice < kkh_look_count(look, KKH_LOOK_CLOTHES); choice++) {
        const kkh_bound_asset *bound;
        KKH_TRY(bind_choice(wearer, look, choice, &bound, error));
        if (!bound)
            continue;
        KKH_TRY(kkh_asset_base_get(wearer, &base, error));
        for (size_t word = 0; word < KKH_COUNT_OF(hidden); word++)
            hidden[word] |= bound->hidden_samples[word];
    }
    *zones = base ? zones_hidden(base, hidden) : 0;
    return KKH_OK;
}

kkh_status kkh_assets_find_rival(const kkh_wearer *wearer, const kkh_look *look, uint32_t zones,
                                 int32_t layer, const char **name, kkh_error *error)
{
    *name = NULL;
    for (uint32_t choice = 0; zones != 0 && choice < kkh_look_count(look, KKH_LOOK_CLOTHES); choice++) {
        const kkh_bound_asset *bound;
        const kkh_asset_base *base;
        KKH_TRY(bind_choice(wearer, look, choice, &bound, error));
        if (!bound)
            continue;
        KKH_TRY(kkh_asset_base_get(wearer, &base, error));
        if (zones == KKH_ASSET_ZONE_FEET ? kkh_asset_has_soles(base, bound)
                                         : bound->loaded->mhclo.z_depth >= layer &&
                                               (zones & ~zones_hidden(base, bound->hidden_samples)) == 0)
            *name = bound->loaded->entry->shown.name;
    }
    return KKH_OK;
}
