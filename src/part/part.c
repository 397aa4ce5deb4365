#include "part/part.h"

#include "base/error.h"
#include "base/maths.h"
#include "pack/pack.h"

#include <string.h>

uint32_t kkh_skin_id_count(const kkh_wearer *wearer)
{
    return wearer->pack ? wearer->pack->info.vertex_count : wearer->reference->vertex_count;
}

bool kkh_part_look_up_anchors(kkh_arena *arena, const kkh_part *part, const uint64_t *set, uint8_t **found)
{
    const size_t count = part->vertex_count;
    uint8_t *restrict bytes = KKH_NEW_RAW(arena, uint8_t, count + KKH_BLOCK);
    if (!bytes)
        return false;
    memset(bytes + count, 0, KKH_BLOCK);
    const uint16_t *short_anchors = part->short_anchors; /* which a store of a byte would have read again */
    const uint32_t *anchors = part->anchors;
    for (size_t vertex = 0; vertex < count; vertex++)
        bytes[vertex] = kkh_bit_test(set, short_anchors ? short_anchors[vertex] : anchors[vertex]);
    *found = memchr(bytes, 1, count) ? bytes : NULL;
    return true;
}

void kkh_part_write_uvs(const kkh_part *part, float *restrict uvs)
{
    const kkh_packed_vertex *restrict packed = part->packed;
    if (!packed)
        memcpy(uvs, part->uvs, 2 * sizeof *uvs * part->vertex_count);
    for (size_t vertex = 0, count = packed ? part->vertex_count : 0; vertex < count; vertex++)
        for (size_t axis = 0; axis < 2; axis++)
            uvs[2 * vertex + axis] = (float)packed[vertex].uv[axis] / KKH_UV_STEPS;
}

void kkh_part_write_joints(const kkh_part *part, uint16_t *restrict joints)
{
    const uint8_t *restrict bytes = part->byte_joints;
    if (!bytes)
        memcpy(joints, part->joints, 4 * sizeof *joints * part->vertex_count);
    for (size_t at = 0, count = bytes ? 4 * (size_t)part->vertex_count : 0; at < count; at++)
        joints[at] = bytes[at];
}

void kkh_part_write_weights(const kkh_part *part, float *restrict weights)
{
    const kkh_packed_vertex *restrict packed = part->packed;
    const float step = 1.0f / (float)kkh_part_weight_steps(part);
    if (!packed)
        memcpy(weights, part->weights, 4 * sizeof *weights * part->vertex_count);
    for (size_t vertex = 0, count = packed ? part->vertex_count : 0; vertex < count; vertex++)
        for (size_t slot = 0; slot < 4; slot++)
            weights[4 * vertex + slot] = (float)packed[vertex].weights[slot] * step;
}

kkh_status kkh_parts_add(kkh_parts *parts, kkh_part *part, kkh_error *error)
{
    KKH_ASSERT(part->opaque_index_count <= part->index_count);
    KKH_ASSERT(part->role == KKH_PART_FEATURE ||
               ((part->anchors || part->short_anchors) && (part->coverage || part->role == KKH_PART_BODY)));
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
