#include "dress/asset_cover.h"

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
    for (size_t zone = 0; zone < KKH_BASE_ZONES; zone++) {
        for (uint32_t at = 0; at < base->sample_counts[zone]; at++) {
            const uint32_t vertex = base->samples[zone][at];
            const bool is_deleted =
                bsearch(&reference->source_vertex[vertex], loaded->mhclo.deleted, loaded->mhclo.deleted_count,
                        sizeof vertex, compare_vertices) != NULL;
            const bool shape_counts = is_opaque || zone == KKH_BASE_SOLES || zone == KKH_BASE_HEAD;
            if (is_deleted || (shape_counts && is_screened(bound, kkh_v3_at(reference->positions, vertex),
                                                           kkh_v3_at(reference->normals, vertex))))
                bound->hidden_samples[zone] |= 1u << at;
        }
    }
}

static uint32_t count_bits(uint32_t bits)
{
    uint32_t count = 0;
    for (; bits != 0; bits &= bits - 1)
        count++;
    return count;
}

bool kkh_asset_has_soles(const kkh_bound_asset *bound)
{
    return count_bits(bound->hidden_samples[KKH_BASE_SOLES]) > KKH_ZONE_SAMPLES / 2;
}

static kkh_status gather_hidden(const kkh_wearer *wearer, const kkh_look *look, uint32_t *hidden,
                                kkh_error *error)
{
    for (uint32_t at = 0; at < look->garment_count; at++) {
        const kkh_asset_entry *entry =
            kkh_assets_choose(wearer->options->assets, KKH_ASSET_CLOTHES, &look->garments[at].item);
        const kkh_bound_asset *bound = NULL;
        if (entry && kkh_asset_bind(wearer, entry, &bound, NULL) == KKH_ERROR_MEMORY)
            return kkh_fail_memory(error);
        for (size_t zone = 0; bound && zone < KKH_BASE_ZONES; zone++)
            hidden[zone] |= bound->hidden_samples[zone];
    }
    return KKH_OK;
}

kkh_status kkh_assets_covered_zones(const kkh_wearer *wearer, const kkh_look *look, uint32_t *zones,
                                    kkh_error *error)
{
    uint32_t hidden[KKH_BASE_ZONES] = {0};
    if (wearer->pack)
        KKH_TRY(gather_hidden(wearer, look, hidden, error));
    *zones = 0;
    for (uint32_t zone = 0; zone <= KKH_BASE_HEAD; zone++) {
        const kkh_asset_base *base = NULL;
        if (hidden[zone] == 0)
            continue;
        KKH_TRY(kkh_asset_base_get(wearer, &base, error));
        /* Where the base layer is at stake, every sample must be hidden. */
        const uint32_t spare = zone <= KKH_BASE_HIPS ? 0 : KKH_ZONE_SAMPLES / 4;
        if (count_bits(hidden[zone]) + spare >= base->sample_counts[zone])
            *zones |= 1u << zone;
    }
    return KKH_OK;
}
