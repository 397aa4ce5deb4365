#include "io/gltf/scene.h"

#include "io/gltf/materials.h"
#include "io/gltf/primitive.h"
#include "io/mesh.h"

#include <stdio.h>
#include <string.h>

enum {
    BYTES_PER_VERTEX = 80 /* of all its arrays together */
};

/* A primitive, as one node shows it. */
typedef struct instance {
    kkh_gltf_primitive primitive;
    uint32_t mesh;
    uint32_t node;
    uint32_t surface;
    uint32_t first_index;
    const kkh_gltf_skin *skin; /* NULL if it is rigid */
    uint32_t *new_index;       /* of each of its vertices, or KKH_NONE for one that no triangle uses */
} instance;

typedef struct scene_reader {
    kkh_gltf *gltf;
    kkh_gltf_materials materials;
    kkh_gltf_skin *skins;
    uint32_t *surface_of; /* for each material and then for none: its surface + 1, or 0 */
    kkh_gltf_material *surface_materials;
    kkh_surface *surfaces;
    uint32_t surface_count;
    instance *instances;
    uint32_t instance_count;
    uint32_t vertex_count;
    uint32_t index_count;
    bool any_normals, any_uvs, any_colours, lacks_tangents, any_morphs, any_lines;

    float *positions, *normals, *tangents, *uvs, *weights;
    uint8_t *colours;
    uint16_t *nodes;
    uint32_t *indices;
} scene_reader;

static kkh_status find_surface(scene_reader *reader, const cJSON *primitive, uint32_t *surface)
{
    uint32_t material = KKH_NONE;
    KKH_TRY(kkh_gltf_link(reader->gltf, primitive, "material", KKH_GLTF_MATERIAL, &material));
    uint32_t *known =
        &reader->surface_of[material == KKH_NONE ? reader->gltf->lists[KKH_GLTF_MATERIAL].count : material];
    if (*known == 0) {
        kkh_gltf_material *read = &reader->surface_materials[reader->surface_count];
        KKH_TRY(kkh_gltf_read_material(&reader->materials, material, read));
        reader->surfaces[reader->surface_count] =
            (kkh_surface){.name = read->name, .material = read->material};
        *known = ++reader->surface_count;
    }
    *surface = *known - 1;
    return KKH_OK;
}

/* Primitives may weight one set of vertices, so each keeps only those that it uses. */
static kkh_status number_vertices(scene_reader *reader, instance *added)
{
    kkh_load *load = reader->gltf->load;
    const kkh_gltf_primitive *primitive = &added->primitive;
    KKH_TRY(kkh_load_spend(load, primitive->vertex_count, sizeof(uint32_t)));
    added->new_index = KKH_NEW(&load->scratch, uint32_t, primitive->vertex_count);
    if (!added->new_index)
        return kkh_fail_memory(load->error);
    for (uint32_t at = 0; at < primitive->index_count; at++)
        added->new_index[primitive->indices[at]] = 1;
    const uint32_t first = reader->vertex_count;
    for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++)
        added->new_index[vertex] = added->new_index[vertex] ? reader->vertex_count++ : KKH_NONE;
    reader->index_count += primitive->index_count;
    if (reader->vertex_count > KKH_MESH_MAX_VERTICES || reader->index_count / 3 > KKH_MESH_MAX_TRIANGLES)
        return kkh_fail(load->error, KKH_ERROR_TOO_LARGE, "the scene has over %d vertices or %d triangles",
                        KKH_MESH_MAX_VERTICES, KKH_MESH_MAX_TRIANGLES);
    return kkh_load_spend(load, reader->vertex_count - first, BYTES_PER_VERTEX);
}

static kkh_status add_instance(scene_reader *reader, const cJSON *json, const cJSON *morph_weights,
                               instance added)
{
    kkh_load *load = reader->gltf->load;
    const kkh_gltf_primitive *primitive = &added.primitive;
    KKH_TRY(kkh_load_spend(load, 1, 1024));
    KKH_TRY(find_surface(reader, json, &added.surface));
    KKH_TRY(kkh_gltf_read_primitive(reader->gltf, json, reader->surface_materials[added.surface].mapping.set,
                                    morph_weights, &added.primitive));
    if (primitive->index_count == 0) {
        reader->any_lines = true;
        return KKH_OK;
    }
    KKH_TRY(number_vertices(reader, &added));
    instance *instances =
        kkh_arena_grow(&load->scratch, reader->instances, reader->instance_count + 1, sizeof *instances);
    if (!instances)
        return kkh_fail_memory(load->error);
    added.skin = primitive->set_count > 0 ? added.skin : NULL;
    reader->instances = instances;
    instances[reader->instance_count++] = added;
    reader->surfaces[added.surface].index_count += primitive->index_count;
    reader->any_normals |= primitive->normals.count > 0;
    reader->any_uvs |= primitive->uvs.count > 0;
    reader->any_colours |= primitive->colours.count > 0;
    reader->lacks_tangents |= primitive->tangents.count == 0 || primitive->normals.count == 0;
    reader->any_morphs |= kkh_json_get(json, "targets") != NULL;
    return KKH_OK;
}

static kkh_status add_mesh(scene_reader *reader, const cJSON *node, instance shown)
{
    const cJSON *mesh = reader->gltf->lists[KKH_GLTF_MESH].items[shown.mesh];
    const cJSON *morph_weights = kkh_json_get(kkh_json_get(node, "weights") ? node : mesh, "weights");
    kkh_gltf_list primitives;
    KKH_TRY(kkh_gltf_objects(reader->gltf, mesh, "primitives", &primitives));
    for (uint32_t at = 0; at < primitives.count; at++)
        KKH_TRY(add_instance(reader, primitives.items[at], morph_weights, shown));
    return KKH_OK;
}

static kkh_status add_node(scene_reader *reader, uint32_t node)
{
    kkh_gltf *gltf = reader->gltf;
    const cJSON *json = gltf->lists[KKH_GLTF_NODE].items[node];
    instance shown = {.node = node};
    uint32_t skin = KKH_NONE;
    KKH_TRY(kkh_gltf_link(gltf, json, "mesh", KKH_GLTF_MESH, &shown.mesh));
    KKH_TRY(kkh_gltf_link(gltf, json, "skin", KKH_GLTF_SKIN, &skin));
    if (shown.mesh == KKH_NONE || !gltf->nodes[node].shown)
        return KKH_OK;
    if (skin != KKH_NONE) {
        if (reader->skins[skin].joint_count == 0)
            KKH_TRY(kkh_gltf_read_skin(gltf, skin, &reader->skins[skin]));
        shown.skin = &reader->skins[skin];
    }
    return kkh_gltf_locate(gltf, add_mesh(reader, json, shown), KKH_GLTF_MESH, shown.mesh);
}

static kkh_status gather(scene_reader *reader)
{
    kkh_gltf *gltf = reader->gltf;
    kkh_arena *scratch = &gltf->load->scratch;
    const size_t most_surfaces = (size_t)gltf->lists[KKH_GLTF_MATERIAL].count + 1;
    reader->skins = KKH_NEW(scratch, kkh_gltf_skin, gltf->lists[KKH_GLTF_SKIN].count);
    reader->surface_of = KKH_NEW(scratch, uint32_t, most_surfaces);
    reader->surface_materials = KKH_NEW(scratch, kkh_gltf_material, most_surfaces);
    reader->surfaces = KKH_NEW(reader->materials.arena, kkh_surface, most_surfaces);
    if (!reader->skins || !reader->surface_of || !reader->surface_materials || !reader->surfaces)
        return kkh_fail_memory(gltf->load->error);
    for (uint32_t node = 0; node < gltf->node_count; node++)
        KKH_TRY(kkh_gltf_locate(gltf, add_node(reader, node), KKH_GLTF_NODE, node));
    return reader->index_count > 0 ? KKH_OK : kkh_gltf_fail(gltf, "its scene has no triangles");
}

typedef struct binding {
    kkh_affine transform;
    size_t count;
    uint16_t nodes[4 * KKH_GLTF_WEIGHT_SETS];
    float weights[4 * KKH_GLTF_WEIGHT_SETS];
} binding;

/* A vertex with no weight follows its skin's first joint, so that it stays in the same space as the rest. */
static kkh_status bind_vertex(const kkh_gltf *gltf, const instance *from, size_t vertex, binding *bound)
{
    const kkh_gltf_primitive *primitive = &from->primitive;
    const kkh_gltf_skin *skin = from->skin;
    uint32_t joints[4 * KKH_GLTF_WEIGHT_SETS];
    float sum = 0.0f;
    bound->count = 0;
    for (size_t at = 0; skin && at < 4 * (size_t)primitive->set_count; at++) {
        const uint32_t joint = primitive->joints[at / 4].integers[4 * vertex + at % 4];
        const float weight = primitive->weights[at / 4].floats[4 * vertex + at % 4];
        if (weight <= 1e-12f)
            continue;
        if (joint >= skin->joint_count)
            return kkh_gltf_fail(gltf, "vertex %zu uses joint %u, but its skin has %u", vertex,
                                 (unsigned)joint, (unsigned)skin->joint_count);
        joints[bound->count] = joint;
        bound->weights[bound->count] = kkh_min(weight, 1e12f);
        sum += bound->weights[bound->count++];
    }
    if (bound->count == 0) {
        *bound = (binding){skin ? skin->to_rest[0] : gltf->nodes[from->node].world,
                           1,
                           {skin ? skin->nodes[0] : (uint16_t)from->node},
                           {1.0f}};
        return KKH_OK;
    }
    kkh_affine blend = {0};
    for (size_t at = 0; at < bound->count; at++) {
        const kkh_affine *own = &skin->to_rest[joints[at]];
        const float weight = bound->weights[at] / sum;
        blend = (kkh_affine){
            kkh_v3_add_scaled(blend.x, own->x, weight), kkh_v3_add_scaled(blend.y, own->y, weight),
            kkh_v3_add_scaled(blend.z, own->z, weight), kkh_v3_add_scaled(blend.origin, own->origin, weight)};
        bound->nodes[at] = skin->nodes[joints[at]];
    }
    bound->transform = blend;
    return KKH_OK;
}

static void write_directions(scene_reader *reader, const kkh_gltf_primitive *from, size_t vertex,
                             const kkh_affine *transform, size_t to)
{
    if (reader->normals && from->normals.floats)
        kkh_v3_put(reader->normals, to,
                   kkh_affine_normal(transform, kkh_v3_at(from->normals.floats, vertex)));
    if (!reader->tangents)
        return;
    const float *tangent = from->tangents.floats + 4 * vertex;
    const kkh_vec3 turned = kkh_v3_unit(kkh_affine_direction(transform, kkh_v3_at(tangent, 0)));
    kkh_v3_put(reader->tangents + 4 * to, 0, kkh_v3_length(turned) > 0.5f ? turned : kkh_v3(1, 0, 0));
    reader->tangents[4 * to + 3] = (tangent[3] < 0.0f) != kkh_affine_mirrors(transform) ? -1.0f : 1.0f;
}

static void write_uv_and_colour(scene_reader *reader, const instance *from, size_t vertex, size_t to)
{
    const kkh_gltf_array *uvs = &from->primitive.uvs;
    const kkh_gltf_array *colours = &from->primitive.colours;
    for (size_t axis = 0; uvs->floats && axis < 2; axis++) {
        const float *row = reader->surface_materials[from->surface].mapping.matrix[axis];
        const float mapped = row[0] * uvs->floats[2 * vertex] + row[1] * uvs->floats[2 * vertex + 1] + row[2];
        reader->uvs[2 * to + axis] = kkh_clamp(mapped, -KKH_MESH_MAX_COORDINATE, KKH_MESH_MAX_COORDINATE);
    }
    for (size_t channel = 0; reader->colours && channel < 4; channel++) {
        const float value =
            channel < colours->width ? colours->floats[colours->width * vertex + channel] : 1.0f;
        reader->colours[4 * to + channel] = (uint8_t)roundf(255.0f * kkh_clamp(value, 0.0f, 1.0f));
    }
}

static kkh_status write_instance(scene_reader *reader, instance *from)
{
    const kkh_gltf_primitive *primitive = &from->primitive;
    bool mirrored = false;
    for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        const size_t to = from->new_index[vertex];
        if (to == KKH_NONE)
            continue;
        binding bound;
        KKH_TRY(bind_vertex(reader->gltf, from, vertex, &bound));
        const kkh_vec3 position =
            kkh_affine_point(&bound.transform, kkh_v3_at(primitive->positions.floats, vertex));
        if (!(kkh_v3_length(position) <= KKH_MESH_MAX_COORDINATE))
            return kkh_gltf_fail(reader->gltf, "vertex %zu lies too far from the origin", vertex);
        kkh_v3_put(reader->positions, to, position);
        write_directions(reader, primitive, vertex, &bound.transform, to);
        write_uv_and_colour(reader, from, vertex, to);
        if (reader->nodes)
            kkh_keep_four_weights(bound.nodes, bound.weights, bound.count, reader->nodes + 4 * to,
                                  reader->weights + 4 * to);
        mirrored = kkh_affine_mirrors(&bound.transform);
    }
    kkh_surface *surface = &reader->surfaces[from->surface];
    KKH_ASSERT(surface->first_index + surface->index_count + primitive->index_count <= reader->index_count);
    from->first_index = surface->first_index + surface->index_count;
    uint32_t *indices = reader->indices + from->first_index;
    for (uint32_t at = 0; at < primitive->index_count; at++)
        indices[at] = from->new_index[primitive->indices[mirrored ? at + 2 - 2 * (at % 3) : at]];
    surface->index_count += primitive->index_count;
    return KKH_OK;
}

static kkh_status write_instances(scene_reader *reader, kkh_arena *arena, bool for_body)
{
    const size_t count = reader->vertex_count;
    reader->positions = KKH_NEW(arena, float, 3 * count + 1);
    reader->normals = for_body || reader->any_normals ? KKH_NEW(arena, float, 3 * count + 1) : NULL;
    reader->uvs = for_body || reader->any_uvs ? KKH_NEW(arena, float, 2 * count) : NULL;
    reader->colours = reader->any_colours ? KKH_NEW(arena, uint8_t, 4 * count) : NULL;
    reader->tangents = for_body && !reader->lacks_tangents ? KKH_NEW(arena, float, 4 * count) : NULL;
    reader->nodes = for_body ? KKH_NEW(arena, uint16_t, 4 * count) : NULL;
    reader->weights = for_body ? KKH_NEW(arena, float, 4 * count) : NULL;
    reader->indices = KKH_NEW(arena, uint32_t, reader->index_count);
    if (arena->failed)
        return kkh_fail_memory(reader->gltf->load->error);
    for (uint32_t at = 0, first = 0; at < reader->surface_count; at++) {
        reader->surfaces[at].first_index = first;
        first += reader->surfaces[at].index_count;
        reader->surfaces[at].index_count = 0;
    }
    for (uint32_t at = 0; at < reader->instance_count; at++)
        KKH_TRY(kkh_gltf_locate(reader->gltf, write_instance(reader, &reader->instances[at]), KKH_GLTF_MESH,
                                reader->instances[at].mesh));
    uint32_t kept = 0;
    for (uint32_t at = 0; at < reader->surface_count; at++)
        if (reader->surfaces[at].index_count > 0)
            reader->surfaces[kept++] = reader->surfaces[at];
    reader->surface_count = kept;
    return KKH_OK;
}

static kkh_status split_surfaces(scene_reader *reader, kkh_arena *arena)
{
    kkh_surface *split = KKH_NEW(arena, kkh_surface, reader->instance_count);
    for (uint32_t at = 0; split && at < reader->instance_count; at++) {
        const instance *from = &reader->instances[at];
        const kkh_gltf_material *material = &reader->surface_materials[from->surface];
        char name[256];
        (void)snprintf(name, sizeof name, "%.100s/%.150s", reader->gltf->nodes[from->node].name,
                       material->name);
        split[at] = (kkh_surface){kkh_arena_string(arena, name), from->first_index,
                                  from->primitive.index_count, material->material};
    }
    reader->surfaces = split;
    reader->surface_count = reader->instance_count;
    return arena->failed ? kkh_fail_memory(reader->gltf->load->error) : KKH_OK;
}

kkh_status kkh_gltf_read_scene(kkh_gltf *gltf, kkh_arena *arena, bool for_body, kkh_gltf_scene *scene)
{
    kkh_load *load = gltf->load;
    scene_reader reader = {.gltf = gltf, .materials = {.gltf = gltf, .arena = arena}};
    KKH_TRY(gather(&reader));
    KKH_TRY(write_instances(&reader, arena, for_body));
    if (load->options.flags & KKH_LOAD_SURFACE_PER_MESH)
        KKH_TRY(split_surfaces(&reader, arena));
    *scene = (kkh_gltf_scene){.mesh = {.vertex_count = reader.vertex_count,
                                       .positions = reader.positions,
                                       .normals = reader.normals,
                                       .uvs = reader.uvs,
                                       .colours = reader.colours,
                                       .index_count = reader.index_count,
                                       .indices = reader.indices,
                                       .surface_count = reader.surface_count,
                                       .surfaces = reader.surfaces},
                              .tangents = reader.tangents,
                              .nodes = reader.nodes,
                              .weights = reader.weights};
    if (reader.any_lines)
        kkh_note(&load->options.reporter, KKH_NOTE_SKIPPED, load->name,
                 "%s: primitives with no triangles, such as points and lines, are left out.", load->name);
    if (reader.any_morphs)
        kkh_note(&load->options.reporter, KKH_NOTE_SKIPPED, load->name,
                 "%s: its morph targets are fixed at their default weights.", load->name);
    return reader.normals ? kkh_mesh_fill_normals(&load->scratch, &scene->mesh, reader.normals, load->error)
                          : KKH_OK;
}
