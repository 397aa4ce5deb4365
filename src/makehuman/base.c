#include "makehuman/base.h"

#include "base/maths.h"
#include "pack/pack.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

typedef struct skin_point {
    kkh_vec3 position;
    uint32_t vertex; /* of the bare body */
} skin_point;

typedef struct skin_list {
    uint32_t count;
    skin_point *points; /* from the soles up */
} skin_list;

void kkh_vertex_weights_add(kkh_vertex_weights *to, uint32_t joint, float weight)
{
    uint32_t place = to->count;
    if (place == KKH_BASE_WEIGHTS) {
        place = 0;
        for (uint32_t at = 1; at < KKH_BASE_WEIGHTS; at++)
            place = to->weights[at] < to->weights[place] ? at : place;
    }
    if (joint == KKH_NONE || weight <= (place == to->count ? 0.0f : to->weights[place]))
        return;
    to->count += place == to->count ? 1 : 0;
    to->joints[place] = (uint16_t)joint;
    to->weights[place] = weight;
}

uint32_t kkh_skin_surface(const kkh_body *body)
{
    for (uint32_t at = 0; at < body->surface_count; at++)
        if (strcmp(body->surfaces[at].name, "skin") == 0)
            return at;
    return 0;
}

static void gather_weights(const kkh_wearer *wearer, kkh_vertex_weights *weights)
{
    const kkh_pack *pack = wearer->pack;
    for (const kkh_pack_bone *bone = pack->bones; bone < pack->bones + pack->info.bone_count; bone++) {
        const uint32_t joint = kkh_rig_find_joint(wearer->reference->rig, bone->name);
        for (uint32_t at = 0; at < bone->weight_count; at++)
            kkh_vertex_weights_add(&weights[bone->weight_vertices[at]], joint, bone->weights[at]);
    }
    for (kkh_vertex_weights *own = weights; own < weights + pack->info.vertex_count; own++) {
        float sum = 0.0f;
        for (uint32_t at = 0; at < own->count; at++)
            sum += own->weights[at];
        for (uint32_t at = 0; at < own->count; at++)
            own->weights[at] /= sum;
    }
}

static int compare_heights(const void *first, const void *second)
{
    const skin_point *a = first;
    const skin_point *b = second;
    if (a->position.y != b->position.y)
        return a->position.y < b->position.y ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static void list_skin(const kkh_body *body, uint32_t *body_vertex, skin_list *skin)
{
    const kkh_surface *surface = &body->surfaces[kkh_skin_surface(body)];
    for (uint32_t at = 0; at < surface->index_count; at++) {
        const uint32_t vertex = body->indices[surface->first_index + at];
        if (body_vertex[body->source_vertex[vertex]] == KKH_NONE) {
            body_vertex[body->source_vertex[vertex]] = vertex;
            skin->points[skin->count++] = (skin_point){kkh_v3_at(body->positions, vertex), vertex};
        }
    }
    qsort(skin->points, skin->count, sizeof *skin->points, compare_heights);
}

/* Looks up and down from the point's own height until height alone rules the rest out. */
static uint32_t find_nearest(const skin_list *skin, kkh_vec3 point)
{
    uint32_t start = 0;
    for (uint32_t end = skin->count; start + 1 < end;) {
        const uint32_t middle = start + (end - start) / 2;
        if (skin->points[middle].position.y <= point.y)
            start = middle;
        else
            end = middle;
    }
    uint32_t best = 0;
    float least = FLT_MAX;
    for (int64_t step = -1; step <= 1; step += 2) {
        for (int64_t at = start + (step > 0); at >= 0 && at < skin->count; at += step) {
            const kkh_vec3 gap = kkh_v3_sub(skin->points[at].position, point);
            if (gap.y * gap.y > least)
                break;
            if (kkh_v3_dot(gap, gap) < least) {
                least = kkh_v3_dot(gap, gap);
                best = skin->points[at].vertex;
            }
        }
    }
    return best;
}

/* The reference is always the default person, so shares of its height are enough. The chest and hips are wide
 * enough that scanty clothes leave some of them bare. */
static bool is_in_zone(kkh_base_zone zone, kkh_vec3 place, kkh_vec3 normal)
{
    const float side = fabsf(place.x);
    if (zone == KKH_BASE_CHEST)
        return place.y > 0.71f && place.y < 0.755f && side > 0.015f && side < 0.08f && normal.z > 0.3f;
    if (zone == KKH_BASE_HIPS)
        return place.y > 0.47f && place.y < 0.54f && side < 0.13f;
    if (zone == KKH_BASE_FEET)
        return place.y < 0.025f;
    return zone == KKH_BASE_HEAD ? place.y > 0.98f : place.y < 0.005f && normal.y < -0.8f;
}

static void sample_zone(const kkh_body *body, const skin_list *skin, kkh_base_zone zone, uint32_t *members,
                        kkh_asset_base *base)
{
    const float per_height = 1.0f / kkh_max(skin->points[skin->count - 1].position.y, 1e-3f);
    uint32_t count = 0;
    for (const skin_point *point = skin->points; point < skin->points + skin->count; point++)
        if (is_in_zone(zone, kkh_v3_scale(point->position, per_height),
                       kkh_v3_at(body->normals, point->vertex)))
            members[count++] = point->vertex;
    const uint32_t kept = count < KKH_ZONE_SAMPLES ? count : KKH_ZONE_SAMPLES;
    for (uint32_t at = 0; at < kept; at++)
        base->samples[zone][at] = members[at * count / kept];
    base->sample_counts[zone] = kept;
}

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_wearer *wearer = context;
    const kkh_body *body = wearer->reference;
    const uint32_t count = wearer->pack->info.vertex_count;
    kkh_asset_base *base = KKH_NEW(arena, kkh_asset_base, 1);
    kkh_vertex_weights *weights = KKH_NEW(arena, kkh_vertex_weights, count);
    uint32_t *nearest_skin = KKH_NEW_RAW(arena, uint32_t, count);
    uint32_t *body_vertex = KKH_NEW_RAW(arena, uint32_t, count);
    skin_list skin = {0, KKH_NEW_RAW(arena, skin_point, count)};
    if (!base || !weights || !nearest_skin || !body_vertex || !skin.points)
        return kkh_fail_memory(error);
    gather_weights(wearer, weights);
    memset(body_vertex, 0xFF, count * sizeof *body_vertex);
    list_skin(body, body_vertex, &skin);
    if (skin.count == 0)
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the pack has no skin to wear an asset on");
    for (uint32_t zone = 0; zone < KKH_BASE_ZONES; zone++)
        sample_zone(body, &skin, (kkh_base_zone)zone, nearest_skin, base);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        if (body_vertex[vertex] == KKH_NONE)
            body_vertex[vertex] = find_nearest(
                &skin, kkh_v3_at(wearer->reference_points + 4 * (size_t)wearer->point_of[vertex], 0));
        nearest_skin[vertex] = body->source_vertex[body_vertex[vertex]];
    }
    kkh_arena_free(arena, skin.points);
    base->weights = weights;
    base->nearest_skin = nearest_skin;
    base->body_vertex = body_vertex;
    *item = base;
    return KKH_OK;
}

kkh_status kkh_asset_base_get(const kkh_wearer *wearer, const kkh_asset_base **base, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, build, "", wearer, &item, error));
    *base = item;
    return KKH_OK;
}
