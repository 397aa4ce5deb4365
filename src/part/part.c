#include "part/part.h"

#include "base/error.h"
#include "base/maths.h"
#include "pack/pack.h"

uint32_t kkh_skin_id_count(const kkh_wearer *wearer)
{
    return wearer->pack ? wearer->pack->info.vertex_count : wearer->reference->vertex_count;
}

kkh_status kkh_parts_add(kkh_parts *parts, kkh_part *part, kkh_error *error)
{
    KKH_ASSERT(part->opaque_index_count <= part->index_count);
    KKH_ASSERT(part->role == KKH_PART_FEATURE ||
               (part->anchors && (part->coverage || part->role == KKH_PART_BODY)));
    if (parts->count == KKH_MAX_PARTS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a person has over %d parts", KKH_MAX_PARTS);
    parts->items[parts->count++] = part;
    return KKH_OK;
}

kkh_material kkh_plain_material(const float srgb[3], float roughness)
{
    return (kkh_material){.colour = {kkh_srgb_to_linear(srgb[0]), kkh_srgb_to_linear(srgb[1]),
                                     kkh_srgb_to_linear(srgb[2]), 1.0f},
                          .roughness = roughness,
                          .alpha_cutoff = 0.5f};
}
