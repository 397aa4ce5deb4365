/* One primitive's attributes, indices and morph targets. */
#include "export/writer.h"

#include "body/rig.h"

#include <string.h>

typedef struct primitive_writer {
    kkh_glb_writer *glb;
    kkh_json_writer *json;
    const kkh_primitive *from;
    uint32_t *places;    /* room for one number a vertex */
    float *values;       /* and for six floats */
    uint32_t no_offsets; /* the accessor of the morphs that leave this primitive alone, or KKH_NONE */
} primitive_writer;

static inline void gather(const primitive_writer *part, const void *source, size_t size)
{
    for (size_t place = 0; place < part->from->vertex_count; place++)
        memcpy((uint8_t *)part->values + place * size,
               (const uint8_t *)source + part->from->sources[place] * size, size);
}

static kkh_status add_attribute(const primitive_writer *part, const char *name, const void *data,
                                uint32_t width, kkh_glb_component component)
{
    const kkh_glb_array array = {.data = data,
                                 .count = part->from->vertex_count,
                                 .width = width,
                                 .component = component,
                                 .target = KKH_GLB_VERTICES,
                                 .normalised = strcmp(name, "COLOR_0") == 0,
                                 .bounded = strcmp(name, "POSITION") == 0};
    uint32_t accessor = 0;
    KKH_TRY(kkh_glb_add_array(part->glb, &array, &accessor));
    kkh_json_integer(part->json, name, accessor);
    return KKH_OK;
}

static inline kkh_status add_floats(const primitive_writer *part, const char *name, const float *source,
                                    uint32_t width)
{
    gather(part, source, width * sizeof *source);
    return add_attribute(part, name, part->values, width, KKH_GLB_FLOAT);
}

/* Adds the triangle's directions of rising u and of falling v to the six sums of each corner. */
static void add_triangle_directions(const primitive_writer *part, const uint32_t corners[3])
{
    const kkh_body *body = part->from->body;
    const uint32_t *sources = part->from->sources;
    const float *uvs = part->from->uvs;
    kkh_vec3 edges[2];
    float u[2];
    float v[2];
    for (int edge = 0; edge < 2; edge++) {
        const size_t from = corners[0];
        const size_t to = corners[edge + 1];
        edges[edge] =
            kkh_v3_sub(kkh_v3_at(body->positions, sources[to]), kkh_v3_at(body->positions, sources[from]));
        u[edge] = uvs[2 * to] - uvs[2 * from];
        v[edge] = uvs[2 * to + 1] - uvs[2 * from + 1];
    }
    const float turn = u[0] * v[1] < u[1] * v[0] ? -1.0f : 1.0f;
    const kkh_vec3 directions[2] = {kkh_v3_add_scaled(kkh_v3_scale(edges[0], v[1]), edges[1], -v[0]),
                                    kkh_v3_add_scaled(kkh_v3_scale(edges[0], u[1]), edges[1], -u[0])};
    for (int corner = 0; corner < 3; corner++) {
        for (size_t which = 0; which < 2; which++) {
            const size_t sum = 2 * (size_t)corners[corner] + which;
            kkh_v3_put(part->values, sum,
                       kkh_v3_add_scaled(kkh_v3_at(part->values, sum), directions[which], turn));
        }
    }
}

/* Engines disagree on how to make up tangents for a normal map, so the file carries some. */
static kkh_status add_made_tangents(const primitive_writer *part)
{
    const kkh_body *body = part->from->body;
    memset(part->values, 0, 6 * sizeof(float) * part->from->vertex_count);
    for (uint32_t at = 0; at < part->from->index_count; at += 3)
        add_triangle_directions(part, part->from->indices + at);
    for (size_t place = 0; place < part->from->vertex_count; place++) {
        const kkh_vec3 normal = kkh_v3_unit(kkh_v3_at(body->normals, part->from->sources[place]));
        const kkh_vec3 upward = kkh_v3_at(part->values, 2 * place + 1);
        const kkh_vec3 tangent = kkh_v3_unit_or(kkh_v3_reject(kkh_v3_at(part->values, 2 * place), normal),
                                                kkh_v3_perpendicular(normal));
        kkh_v3_put(part->values + 4 * place, 0, tangent);
        part->values[4 * place + 3] = kkh_v3_dot(kkh_v3_cross(normal, tangent), upward) < 0.0f ? -1.0f : 1.0f;
    }
    return add_attribute(part, "TANGENT", part->values, 4, KKH_GLB_FLOAT);
}

/* glTF is strict: no joint twice, joint 0 where there is no weight, and a sum of 1 to the last bit or two. */
static kkh_status add_skinning(const primitive_writer *part)
{
    const kkh_body *body = part->from->body;
    const bool narrow = body->rig->joint_count <= 256;
    const size_t size = narrow ? 1 : 2;
    uint8_t *packed = (uint8_t *)(part->values + 4 * (size_t)part->from->vertex_count);
    for (size_t place = 0; place < part->from->vertex_count; place++) {
        uint16_t joints[4];
        float weights[4];
        uint16_t kept[4];
        memcpy(joints, body->joints + 4 * (size_t)part->from->sources[place], sizeof joints);
        memcpy(weights, body->weights + 4 * (size_t)part->from->sources[place], sizeof weights);
        kkh_keep_four_weights(joints, weights, 4, kept, part->values + 4 * place);
        for (size_t slot = 0; slot < 4; slot++) {
            if (kept[slot] >= body->rig->joint_count)
                return kkh_fail(part->glb->error, KKH_ERROR_ARGUMENT,
                                "the body is skinned to a joint that it lacks");
            memcpy(packed + (4 * place + slot) * size, &kept[slot], size); /* the low byte comes first */
        }
    }
    KKH_TRY(add_attribute(part, "JOINTS_0", packed, 4, narrow ? KKH_GLB_U8 : KKH_GLB_U16));
    return add_attribute(part, "WEIGHTS_0", part->values, 4, KKH_GLB_FLOAT);
}

static kkh_status add_attributes(const primitive_writer *part)
{
    const kkh_body *body = part->from->body;
    kkh_json_begin_object(part->json, "attributes");
    KKH_TRY(add_floats(part, "POSITION", body->positions, 3));
    KKH_TRY(add_floats(part, "NORMAL", body->normals, 3));
    KKH_TRY(add_attribute(part, "TEXCOORD_0", part->from->uvs, 2, KKH_GLB_FLOAT));
    if (body->tangents)
        KKH_TRY(add_floats(part, "TANGENT", body->tangents, 4));
    else if (part->from->material.normal_image)
        KKH_TRY(add_made_tangents(part));
    if (part->from->colours)
        KKH_TRY(add_attribute(part, "COLOR_0", part->from->colours, 4, KKH_GLB_U8));
    KKH_TRY(add_skinning(part));
    kkh_json_end_object(part->json);
    return KKH_OK;
}

static kkh_status add_indices(const primitive_writer *part)
{
    kkh_glb_writer *glb = part->glb;
    const uint32_t count = part->from->index_count;
    const size_t size = part->from->vertex_count <= UINT16_MAX ? 2 : 4;
    uint16_t *packed = KKH_NEW_RAW(&glb->scratch, uint16_t, size == 2 ? count : 0);
    if (!packed)
        return kkh_fail_memory(glb->error);
    for (size_t at = 0; size == 2 && at < count; at++)
        packed[at] = (uint16_t)part->from->indices[at];
    const kkh_glb_array array = {.data = size == 2 ? (const void *)packed : part->from->indices,
                                 .count = count,
                                 .width = 1,
                                 .component = size == 2 ? KKH_GLB_U16 : KKH_GLB_U32,
                                 .target = KKH_GLB_INDICES};
    uint32_t accessor = 0;
    KKH_TRY(kkh_glb_add_array(glb, &array, &accessor));
    kkh_json_integer(part->json, "indices", accessor);
    kkh_arena_free(&glb->scratch, packed);
    return KKH_OK;
}

static kkh_status add_offsets(primitive_writer *part, const char *name, const kkh_morph *morph,
                              const float *offsets)
{
    kkh_glb_array array = {.data = part->values,
                           .count = part->from->vertex_count,
                           .width = 3,
                           .component = KKH_GLB_FLOAT,
                           .bounded = true,
                           .places = part->places};
    for (uint32_t vertex = 0, at = 0; offsets && vertex < array.count; vertex++) {
        if (!kkh_morph_seek(morph, part->from->sources[vertex], &at))
            continue;
        kkh_v3_put(part->values, array.place_count, kkh_v3_at(offsets, at));
        part->places[array.place_count++] = vertex;
    }
    uint32_t own = KKH_NONE;
    uint32_t *accessor = array.place_count > 0 ? &own : &part->no_offsets;
    if (array.place_count == 0) { /* one zero, since some importers refuse an accessor with no data at all */
        kkh_v3_put(part->values, 0, kkh_v3(0.0f, 0.0f, 0.0f));
        part->places[array.place_count++] = 0;
    }
    if (*accessor == KKH_NONE)
        KKH_TRY(kkh_glb_add_array(part->glb, &array, accessor));
    kkh_json_integer(part->json, name, *accessor);
    return KKH_OK;
}

static kkh_status add_targets(primitive_writer *part)
{
    const kkh_body *body = part->from->body;
    part->no_offsets = KKH_NONE;
    kkh_json_begin_array(part->json, "targets");
    for (uint32_t which = 0; which < body->morph_count; which++) {
        const kkh_morph *morph = &body->morphs[which];
        kkh_json_begin_object(part->json, NULL);
        KKH_TRY(add_offsets(part, "POSITION", morph, morph->position_offsets));
        KKH_TRY(add_offsets(part, "NORMAL", morph, morph->normal_offsets));
        kkh_json_end_object(part->json);
    }
    kkh_json_end_array(part->json);
    return KKH_OK;
}

kkh_status kkh_glb_write_primitive(kkh_glb_writer *glb, kkh_json_writer *json, const kkh_primitive *primitive,
                                   bool morphed)
{
    primitive_writer part = {.glb = glb, .json = json, .from = primitive};
    part.places = KKH_NEW_RAW(&glb->scratch, uint32_t, primitive->vertex_count);
    part.values = kkh_arena_raw(&glb->scratch, primitive->vertex_count, 6 * sizeof(float));
    if (!part.places || !part.values)
        return kkh_fail_memory(glb->error);
    uint32_t material = 0;
    KKH_TRY(kkh_glb_add_material(glb, primitive->name, &primitive->material, &material));
    kkh_json_begin_object(json, NULL);
    KKH_TRY(add_attributes(&part));
    KKH_TRY(add_indices(&part));
    kkh_json_integer(json, "material", material);
    if (morphed)
        KKH_TRY(add_targets(&part));
    kkh_json_end_object(json);
    kkh_arena_free(&glb->scratch, part.values);
    kkh_arena_free(&glb->scratch, part.places);
    return KKH_OK;
}
