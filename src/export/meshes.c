/* The mesh: a primitive for each surface, with only the vertices that it uses, in the body's order. */
#include "export/writer.h"

#include "body/rig.h"

#include <string.h>

typedef struct primitive {
    kkh_glb_writer *glb;
    kkh_json_writer *json;
    const kkh_surface *surface;
    uint32_t count;
    uint32_t *kept;      /* the body's vertex for each of the primitive's */
    uint32_t *place_of;  /* the other way; KKH_NONE for a vertex that is not kept */
    uint32_t *places;    /* room for one number a vertex */
    float *values;       /* and for six floats */
    uint32_t no_offsets; /* the accessor of the morphs that leave this surface alone, or KKH_NONE */
} primitive;

static kkh_status keep_vertices(primitive *part)
{
    const kkh_body *body = part->glb->body;
    const kkh_surface *surface = part->surface;
    if (!surface->material || surface->index_count % 3 != 0 ||
        (uint64_t)surface->first_index + surface->index_count > body->index_count)
        return kkh_fail(part->glb->error, KKH_ERROR_ARGUMENT,
                        "a surface of the body lacks a material or whole triangles");
    memset(part->place_of, 0xff, body->vertex_count * sizeof *part->place_of);
    for (uint32_t at = 0; at < surface->index_count; at++) {
        const uint32_t vertex = body->indices[surface->first_index + at];
        if (vertex >= body->vertex_count)
            return kkh_fail(part->glb->error, KKH_ERROR_ARGUMENT,
                            "the body has an index past its last vertex");
        part->place_of[vertex] = 0;
    }
    part->count = 0;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (part->place_of[vertex] != KKH_NONE) {
            part->place_of[vertex] = part->count;
            part->kept[part->count++] = vertex;
        }
    }
    return KKH_OK;
}

static void gather(const primitive *part, const void *source, size_t size)
{
    for (size_t place = 0; place < part->count; place++)
        memcpy((uint8_t *)part->values + place * size, (const uint8_t *)source + part->kept[place] * size,
               size);
}

static kkh_status add_attribute(const primitive *part, const char *name, const void *data, uint32_t width,
                                kkh_glb_component component)
{
    const kkh_glb_array array = {.data = data,
                                 .count = part->count,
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

static kkh_status add_floats(const primitive *part, const char *name, const float *source, uint32_t width)
{
    gather(part, source, width * sizeof *source);
    return add_attribute(part, name, part->values, width, KKH_GLB_FLOAT);
}

/* Adds the triangle's directions of rising u and of falling v to the six sums of each corner. */
static void add_triangle_directions(const primitive *part, const uint32_t corners[3])
{
    const kkh_body *body = part->glb->body;
    kkh_vec3 edges[2];
    float u[2];
    float v[2];
    for (int edge = 0; edge < 2; edge++) {
        const size_t from = corners[0];
        const size_t to = corners[edge + 1];
        edges[edge] = kkh_v3_sub(kkh_v3_at(body->positions, to), kkh_v3_at(body->positions, from));
        u[edge] = body->uvs[2 * to] - body->uvs[2 * from];
        v[edge] = body->uvs[2 * to + 1] - body->uvs[2 * from + 1];
    }
    const float turn = u[0] * v[1] < u[1] * v[0] ? -1.0f : 1.0f;
    const kkh_vec3 directions[2] = {kkh_v3_add_scaled(kkh_v3_scale(edges[0], v[1]), edges[1], -v[0]),
                                    kkh_v3_add_scaled(kkh_v3_scale(edges[0], u[1]), edges[1], -u[0])};
    for (int corner = 0; corner < 3; corner++) {
        for (size_t which = 0; which < 2; which++) {
            const size_t sum = 2 * (size_t)part->place_of[corners[corner]] + which;
            kkh_v3_put(part->values, sum,
                       kkh_v3_add_scaled(kkh_v3_at(part->values, sum), directions[which], turn));
        }
    }
}

/* Engines disagree on how to make up tangents for a normal map, so the file carries some. */
static kkh_status add_made_tangents(const primitive *part)
{
    const kkh_body *body = part->glb->body;
    memset(part->values, 0, 6 * sizeof(float) * part->count);
    for (uint32_t at = 0; at < part->surface->index_count; at += 3)
        add_triangle_directions(part, body->indices + part->surface->first_index + at);
    for (size_t place = 0; place < part->count; place++) {
        const kkh_vec3 normal = kkh_v3_unit(kkh_v3_at(body->normals, part->kept[place]));
        const kkh_vec3 upward = kkh_v3_at(part->values, 2 * place + 1);
        const kkh_vec3 tangent = kkh_v3_unit_or(kkh_v3_reject(kkh_v3_at(part->values, 2 * place), normal),
                                                kkh_v3_perpendicular(normal));
        kkh_v3_put(part->values + 4 * place, 0, tangent);
        part->values[4 * place + 3] = kkh_v3_dot(kkh_v3_cross(normal, tangent), upward) < 0.0f ? -1.0f : 1.0f;
    }
    return add_attribute(part, "TANGENT", part->values, 4, KKH_GLB_FLOAT);
}

static kkh_status add_colours(const primitive *part)
{
    gather(part, part->glb->body->colours, 4);
    const uint8_t *colours = (const uint8_t *)part->values;
    for (size_t at = 0; at < 4 * (size_t)part->count; at++)
        if (colours[at] != 255)
            return add_attribute(part, "COLOR_0", colours, 4, KKH_GLB_U8);
    return KKH_OK;
}

/* glTF is strict: no joint twice, joint 0 where there is no weight, and a sum of 1 to the last bit or two. */
static kkh_status add_skinning(const primitive *part)
{
    const kkh_body *body = part->glb->body;
    const bool narrow = body->rig->joint_count <= 256;
    const size_t size = narrow ? 1 : 2;
    uint8_t *packed = (uint8_t *)(part->values + 4 * (size_t)part->count);
    for (size_t place = 0; place < part->count; place++) {
        uint16_t joints[4];
        float weights[4];
        uint16_t kept[4];
        memcpy(joints, body->joints + 4 * (size_t)part->kept[place], sizeof joints);
        memcpy(weights, body->weights + 4 * (size_t)part->kept[place], sizeof weights);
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

static kkh_status add_attributes(const primitive *part)
{
    const kkh_body *body = part->glb->body;
    kkh_json_begin_object(part->json, "attributes");
    KKH_TRY(add_floats(part, "POSITION", body->positions, 3));
    KKH_TRY(add_floats(part, "NORMAL", body->normals, 3));
    KKH_TRY(add_floats(part, "TEXCOORD_0", body->uvs, 2));
    if (body->tangents)
        KKH_TRY(add_floats(part, "TANGENT", body->tangents, 4));
    else if (part->surface->material->normal_image)
        KKH_TRY(add_made_tangents(part));
    if (body->colours)
        KKH_TRY(add_colours(part));
    KKH_TRY(add_skinning(part));
    kkh_json_end_object(part->json);
    return KKH_OK;
}

static kkh_status add_indices(const primitive *part)
{
    kkh_glb_writer *glb = part->glb;
    const uint32_t count = part->surface->index_count;
    const size_t size = part->count <= UINT16_MAX ? 2 : 4;
    uint8_t *packed = kkh_arena_raw(&glb->scratch, count, size);
    if (!packed)
        return kkh_fail_memory(glb->error);
    for (size_t at = 0; at < count; at++)
        memcpy(packed + at * size, &part->place_of[glb->body->indices[part->surface->first_index + at]],
               size);
    const kkh_glb_array array = {.data = packed,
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

static kkh_status add_offsets(primitive *part, const char *name, const kkh_morph *morph, const float *offsets)
{
    kkh_glb_array array = {.data = part->values,
                           .count = part->count,
                           .width = 3,
                           .component = KKH_GLB_FLOAT,
                           .bounded = true,
                           .places = part->places};
    for (uint32_t at = 0; offsets && at < morph->count; at++) {
        const uint32_t vertex = morph->vertices[at];
        if (vertex >= part->glb->body->vertex_count || (at > 0 && vertex <= morph->vertices[at - 1]))
            return kkh_fail(part->glb->error, KKH_ERROR_ARGUMENT,
                            "the vertices of the morph \"%s\" do not ascend within the body", morph->name);
        if (part->place_of[vertex] == KKH_NONE)
            continue;
        kkh_v3_put(part->values, array.place_count, kkh_v3_at(offsets, at));
        part->places[array.place_count++] = part->place_of[vertex];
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

static kkh_status add_targets(primitive *part)
{
    const kkh_body *body = part->glb->body;
    part->no_offsets = KKH_NONE;
    kkh_json_begin_array(part->json, "targets");
    for (const kkh_morph *morph = body->morphs; morph < body->morphs + body->morph_count; morph++) {
        kkh_json_begin_object(part->json, NULL);
        KKH_TRY(add_offsets(part, "POSITION", morph, morph->position_offsets));
        KKH_TRY(add_offsets(part, "NORMAL", morph, morph->normal_offsets));
        kkh_json_end_object(part->json);
    }
    kkh_json_end_array(part->json);
    return KKH_OK;
}

static kkh_status add_primitive(primitive *part)
{
    uint32_t material = 0;
    KKH_TRY(keep_vertices(part));
    KKH_TRY(kkh_glb_add_material(part->glb, part->surface, &material));
    kkh_json_begin_object(part->json, NULL);
    KKH_TRY(add_attributes(part));
    KKH_TRY(add_indices(part));
    kkh_json_integer(part->json, "material", material);
    if (part->glb->body->morph_count > 0)
        KKH_TRY(add_targets(part));
    kkh_json_end_object(part->json);
    return KKH_OK;
}

static kkh_status write_morph_names(const kkh_glb_writer *glb, kkh_json_writer *json)
{
    const kkh_body *body = glb->body;
    kkh_json_begin_array(json, "weights");
    for (uint32_t morph = 0; morph < body->morph_count; morph++) {
        const float weight = glb->options.morph_weights ? glb->options.morph_weights[morph] : 0.0f;
        if (!isfinite(weight))
            return kkh_fail(glb->error, KKH_ERROR_ARGUMENT, "the weight of the morph \"%s\" is not finite",
                            body->morphs[morph].name);
        kkh_json_float(json, NULL, weight);
    }
    kkh_json_end_array(json);
    kkh_json_begin_object(json, "extras");
    kkh_json_begin_array(json, "targetNames");
    for (uint32_t morph = 0; morph < body->morph_count; morph++)
        kkh_json_string(json, NULL, body->morphs[morph].name);
    kkh_json_end_array(json);
    kkh_json_end_object(json);
    return KKH_OK;
}

kkh_status kkh_glb_add_mesh(kkh_glb_writer *glb)
{
    const kkh_body *body = glb->body;
    primitive part = {.glb = glb, .json = kkh_glb_begin(glb, KKH_GLB_MESHES, NULL)};
    part.kept = KKH_NEW_RAW(&glb->scratch, uint32_t, body->vertex_count);
    part.place_of = KKH_NEW_RAW(&glb->scratch, uint32_t, body->vertex_count);
    part.places = KKH_NEW_RAW(&glb->scratch, uint32_t, body->vertex_count);
    part.values = kkh_arena_raw(&glb->scratch, body->vertex_count, 6 * sizeof(float));
    if (glb->scratch.failed)
        return kkh_fail_memory(glb->error);
    kkh_json_string(part.json, "name", glb->options.name);
    kkh_json_begin_array(part.json, "primitives");
    for (uint32_t surface = 0; surface < body->surface_count; surface++) {
        part.surface = &body->surfaces[surface];
        if (part.surface->index_count > 0)
            KKH_TRY(add_primitive(&part));
    }
    kkh_json_end_array(part.json);
    if (part.count == 0)
        return kkh_fail(glb->error, KKH_ERROR_ARGUMENT, "the body has no triangles");
    if (body->morph_count > 0)
        KKH_TRY(write_morph_names(glb, part.json));
    kkh_json_end_object(part.json);
    return KKH_OK;
}
