#include "io/gltf/primitive.h"

#include <stdio.h>

enum {
    MODE_TRIANGLES = 4,
    MODE_STRIP = 5,
    MODE_FAN = 6
};

static kkh_status read_skin(kkh_gltf *gltf, const cJSON *json, kkh_gltf_skin *skin)
{
    const cJSON *joints = kkh_json_get(json, "joints");
    if (!joints || !cJSON_IsArray(joints) || !joints->child)
        return kkh_gltf_fail(gltf, "it has no joints");
    const uint32_t count = (uint32_t)cJSON_GetArraySize(joints);
    kkh_gltf_array binds = {0};
    if (kkh_json_get(json, "inverseBindMatrices")) {
        KKH_TRY(kkh_gltf_floats(gltf, kkh_json_get(json, "inverseBindMatrices"), 16, &binds));
        if (binds.count < count)
            return kkh_gltf_fail(gltf, "it has %u joints but %u inverse bind matrices", (unsigned)count,
                                 (unsigned)binds.count);
    }
    skin->nodes = KKH_NEW(&gltf->load->scratch, uint16_t, count);
    skin->to_rest = KKH_NEW(&gltf->load->scratch, kkh_affine, count);
    if (!skin->nodes || !skin->to_rest)
        return kkh_fail_memory(gltf->load->error);
    skin->joint_count = 0;
    for (const cJSON *item = joints->child; item; item = item->next) {
        const size_t joint = skin->joint_count++;
        uint32_t node = 0;
        KKH_TRY(kkh_gltf_index(gltf, item, KKH_GLTF_NODE, &node));
        const kkh_affine bind =
            binds.floats ? kkh_affine_from_matrix(binds.floats + 16 * joint) : KKH_AFFINE_IDENTITY;
        skin->nodes[joint] = (uint16_t)node;
        skin->to_rest[joint] = kkh_affine_mul(&gltf->nodes[node].world, &bind);
    }
    return KKH_OK;
}

kkh_status kkh_gltf_read_skin(kkh_gltf *gltf, uint32_t index, kkh_gltf_skin *skin)
{
    return kkh_gltf_locate(gltf, read_skin(gltf, gltf->lists[KKH_GLTF_SKIN].items[index], skin),
                           KKH_GLTF_SKIN, index);
}

typedef struct attributes {
    kkh_gltf *gltf;
    const cJSON *json;
    uint32_t vertex_count; /* 0 until the positions are read */
} attributes;

/* `set` is KKH_NONE for an attribute that has no number. */
static kkh_status read_attribute(const attributes *from, const char *name, uint32_t set, uint32_t width,
                                 kkh_gltf_array *array)
{
    char key[32];
    (void)snprintf(key, sizeof key, "%s_%u", name, (unsigned)set);
    const cJSON *item = kkh_json_get(from->json, set == KKH_NONE ? name : key);
    if (!item)
        return KKH_OK;
    kkh_status status = kkh_span_equals(kkh_span_of(name), "JOINTS")
                            ? kkh_gltf_integers(from->gltf, item, width, array)
                            : kkh_gltf_floats(from->gltf, item, width, array);
    if (status == KKH_OK && from->vertex_count > 0 && array->count != from->vertex_count)
        status = kkh_gltf_fail(from->gltf, "it has %u elements for %u vertices", (unsigned)array->count,
                               (unsigned)from->vertex_count);
    if (status != KKH_OK)
        kkh_error_locate(from->gltf->load->error, "%s", item->string);
    return status;
}

static kkh_status read_weights(const attributes *from, kkh_gltf_primitive *primitive)
{
    for (uint32_t set = 0; set < KKH_GLTF_WEIGHT_SETS; set++) {
        KKH_TRY(read_attribute(from, "JOINTS", set, 4, &primitive->joints[set]));
        KKH_TRY(read_attribute(from, "WEIGHTS", set, 4, &primitive->weights[set]));
        if (primitive->joints[set].count != primitive->weights[set].count)
            return kkh_gltf_fail(from->gltf, "it has only one of JOINTS_%u and WEIGHTS_%u", (unsigned)set,
                                 (unsigned)set);
        if (primitive->joints[set].count == 0)
            break;
        primitive->set_count++;
    }
    return KKH_OK;
}

static kkh_status add_morph(const attributes *target, const char *name, float weight, kkh_gltf_array *array)
{
    kkh_load *load = target->gltf->load;
    kkh_gltf_array offsets = {0};
    KKH_TRY(read_attribute(target, name, KKH_NONE, 3, &offsets));
    if (!offsets.floats || !array->floats)
        return KKH_OK;
    KKH_TRY(kkh_load_spend(load, array->count, 3 * sizeof(float)));
    float *sums = KKH_NEW_RAW(&load->scratch, float, 3 * (size_t)array->count);
    if (!sums)
        return kkh_fail_memory(load->error);
    for (size_t at = 0; at < 3 * (size_t)array->count; at++)
        sums[at] = array->floats[at] + weight * offsets.floats[at];
    array->floats = sums;
    return KKH_OK;
}

static kkh_status apply_morphs(kkh_gltf *gltf, const cJSON *targets, const cJSON *weights,
                               kkh_gltf_primitive *primitive)
{
    const cJSON *target = targets ? targets->child : NULL;
    const cJSON *weight = weights ? weights->child : NULL;
    for (; target && weight; target = target->next, weight = weight->next) {
        KKH_TRY(kkh_load_spend(gltf->load, 1, KKH_ALIGNMENT));
        if (!cJSON_IsNumber(weight) || fabs(weight->valuedouble) > 1e6)
            return kkh_gltf_fail(gltf, "a morph weight is not a number in range");
        if (weight->valuedouble == 0.0)
            continue;
        const attributes from = {gltf, target, primitive->vertex_count};
        KKH_TRY(add_morph(&from, "POSITION", (float)weight->valuedouble, &primitive->positions));
        KKH_TRY(add_morph(&from, "NORMAL", (float)weight->valuedouble, &primitive->normals));
    }
    return KKH_OK;
}

/* Where one corner of a triangle lies in the primitive's own list. */
static uint32_t list_place(uint32_t mode, uint32_t triangle, uint32_t corner)
{
    if (mode == MODE_FAN)
        return corner == 2 ? 0 : triangle + 1 + corner;
    if (mode == MODE_STRIP)
        return triangle + (triangle % 2 == 1 && corner > 0 ? 3 - corner : corner);
    return 3 * triangle + corner;
}

static kkh_status read_triangles(kkh_gltf *gltf, const cJSON *json, uint32_t mode,
                                 kkh_gltf_primitive *primitive)
{
    kkh_gltf_array list = {.count = primitive->vertex_count};
    if (kkh_json_get(json, "indices"))
        KKH_TRY(kkh_gltf_integers(gltf, kkh_json_get(json, "indices"), 1, &list));
    if (list.count < 3 || (mode == MODE_TRIANGLES && list.count % 3 != 0))
        return kkh_gltf_fail(gltf, "%u indices do not make whole triangles", (unsigned)list.count);
    const uint32_t triangle_count = mode == MODE_TRIANGLES ? list.count / 3 : list.count - 2;
    KKH_TRY(kkh_load_spend(gltf->load, triangle_count, 6 * sizeof(uint32_t)));
    primitive->indices = KKH_NEW_RAW(&gltf->load->scratch, uint32_t, 3 * (size_t)triangle_count);
    if (!primitive->indices)
        return kkh_fail_memory(gltf->load->error);
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++) {
        uint32_t *corners = primitive->indices + primitive->index_count;
        for (uint32_t corner = 0; corner < 3; corner++) {
            const uint32_t place = list_place(mode, triangle, corner);
            corners[corner] = list.integers ? list.integers[place] : place;
            if (corners[corner] >= primitive->vertex_count)
                return kkh_gltf_fail(gltf, "index %u is %u, but there are %u vertices", (unsigned)place,
                                     (unsigned)corners[corner], (unsigned)primitive->vertex_count);
        }
        /* Strips are joined by triangles that repeat a vertex. */
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
            primitive->index_count += 3;
    }
    return KKH_OK;
}

kkh_status kkh_gltf_read_primitive(kkh_gltf *gltf, const cJSON *json, uint32_t uv_set,
                                   const cJSON *morph_weights, kkh_gltf_primitive *primitive)
{
    *primitive = (kkh_gltf_primitive){0};
    uint32_t mode = MODE_TRIANGLES;
    KKH_TRY(kkh_gltf_whole(gltf, json, "mode", &mode));
    if (mode > MODE_FAN)
        return kkh_gltf_fail(gltf, "there is no mode %u", (unsigned)mode);
    if (mode < MODE_TRIANGLES)
        return KKH_OK;
    attributes from = {gltf, kkh_json_get(json, "attributes"), 0};
    KKH_TRY(read_attribute(&from, "POSITION", KKH_NONE, 3, &primitive->positions));
    from.vertex_count = primitive->vertex_count = primitive->positions.count;
    if (from.vertex_count == 0)
        return KKH_OK;
    KKH_TRY(read_attribute(&from, "NORMAL", KKH_NONE, 3, &primitive->normals));
    KKH_TRY(read_attribute(&from, "TANGENT", KKH_NONE, 4, &primitive->tangents));
    KKH_TRY(read_attribute(&from, "TEXCOORD", uv_set, 2, &primitive->uvs));
    KKH_TRY(read_attribute(&from, "COLOR", 0, 0, &primitive->colours));
    if (primitive->colours.count > 0 && primitive->colours.width != 3 && primitive->colours.width != 4)
        return kkh_gltf_fail(gltf, "COLOR_0 is neither VEC3 nor VEC4");
    KKH_TRY(read_weights(&from, primitive));
    KKH_TRY(apply_morphs(gltf, kkh_json_get(json, "targets"), morph_weights, primitive));
    return read_triangles(gltf, json, mode, primitive);
}
