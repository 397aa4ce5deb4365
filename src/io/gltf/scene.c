#include "io/gltf/scene.h"

#include "io/gltf/materials.h"
#include "io/gltf/primitive.h"
#include "io/mesh.h"

#include <string.h>

enum {
    BYTES_PER_VERTEX = 80 /* of all its arrays together */
};

/* A primitive, as one node shows it. */
typedef struct piece {
    kkh_gltf_primitive primitive;
    uint32_t mesh;
    uint32_t node;
    uint32_t surface;
    const kkh_gltf_skin *skin; /* NULL if it is rigid */
    uint32_t *new_index;       /* of each of its vertices, or KKH_NONE for one that no triangle uses */
} piece;

typedef struct gatherer {
    kkh_gltf *gltf;
    kkh_gltf_materials materials;
    kkh_gltf_skin *skins;
    uint32_t *surface_of; /* for each material and then for none: its surface + 1, or 0 */
    kkh_gltf_material *surface_materials;
    kkh_surface *surfaces;
    uint32_t surface_count;
    piece *pieces;
    uint32_t piece_count;
    uint32_t vertex_count;
    uint32_t index_count;
    bool any_normals, any_uvs, any_colours, lacks_tangents, any_morphs, any_lines;

    float *positions, *normals, *tangents, *uvs, *weights;
    uint8_t *colours;
    uint16_t *nodes;
    uint32_t *indices;
} gatherer;

static kkh_status find_surface(gatherer *all, const cJSON *primitive, uint32_t *surface)
{
    uint32_t material = KKH_NONE;
    KKH_TRY(kkh_gltf_link(all->gltf, primitive, "material", KKH_GLTF_MATERIAL, &material));
    uint32_t *known =
        &all->surface_of[material == KKH_NONE ? all->gltf->lists[KKH_GLTF_MATERIAL].count : material];
    if (*known == 0) {
        kkh_gltf_material *read = &all->surface_materials[all->surface_count];
        KKH_TRY(kkh_gltf_read_material(&all->materials, material, read));
        all->surfaces[all->surface_count] = (kkh_surface){.name = read->name, .material = read->material};
        *known = ++all->surface_count;
    }
    *surface = *known - 1;
    return KKH_OK;
}

/* Primitives may share one set of vertices, so each keeps only those that it uses. */
static kkh_status number_vertices(gatherer *all, piece *added)
{
    kkh_load *load = all->gltf->load;
    const kkh_gltf_primitive *primitive = &added->primitive;
    KKH_TRY(kkh_load_spend(load, primitive->vertex_count, sizeof(uint32_t)));
    added->new_index = KKH_NEW(&load->scratch, uint32_t, primitive->vertex_count);
    if (!added->new_index)
        return kkh_fail_memory(load->error);
    for (uint32_t at = 0; at < primitive->index_count; at++)
        added->new_index[primitive->indices[at]] = 1;
    const uint32_t first = all->vertex_count;
    for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++)
        added->new_index[vertex] = added->new_index[vertex] ? all->vertex_count++ : KKH_NONE;
    all->index_count += primitive->index_count;
    if (all->vertex_count > KKH_MESH_MAX_VERTICES || all->index_count / 3 > KKH_MESH_MAX_TRIANGLES)
        return kkh_fail(load->error, KKH_ERROR_TOO_LARGE, "the scene has over %d vertices or %d triangles",
                        KKH_MESH_MAX_VERTICES, KKH_MESH_MAX_TRIANGLES);
    return kkh_load_spend(load, all->vertex_count - first, BYTES_PER_VERTEX);
}

static kkh_status add_piece(gatherer *all, const cJSON *json, const cJSON *morph_weights, piece added)
{
    kkh_load *load = all->gltf->load;
    const kkh_gltf_primitive *primitive = &added.primitive;
    KKH_TRY(kkh_load_spend(load, 1, 1024));
    KKH_TRY(find_surface(all, json, &added.surface));
    KKH_TRY(kkh_gltf_read_primitive(all->gltf, json, all->surface_materials[added.surface].mapping.set,
                                    morph_weights, &added.primitive));
    if (primitive->index_count == 0) {
        all->any_lines = true;
        return KKH_OK;
    }
    KKH_TRY(number_vertices(all, &added));
    piece *pieces = kkh_arena_grow(&load->scratch, all->pieces, all->piece_count + 1, sizeof *pieces);
    if (!pieces)
        return kkh_fail_memory(load->error);
    added.skin = primitive->set_count > 0 ? added.skin : NULL;
    all->pieces = pieces;
    pieces[all->piece_count++] = added;
    all->surfaces[added.surface].index_count += primitive->index_count;
    all->any_normals |= primitive->normals.count > 0;
    all->any_uvs |= primitive->uvs.count > 0;
    all->any_colours |= primitive->colours.count > 0;
    all->lacks_tangents |= primitive->tangents.count == 0 || primitive->normals.count == 0;
    all->any_morphs |= kkh_json_get(json, "targets") != NULL;
    return KKH_OK;
}

static kkh_status add_mesh(gatherer *all, const cJSON *node, piece shown)
{
    const cJSON *mesh = all->gltf->lists[KKH_GLTF_MESH].items[shown.mesh];
    const cJSON *morph_weights = kkh_json_get(kkh_json_get(node, "weights") ? node : mesh, "weights");
    kkh_gltf_list primitives;
    KKH_TRY(kkh_gltf_objects(all->gltf, mesh, "primitives", &primitives));
    for (uint32_t at = 0; at < primitives.count; at++)
        KKH_TRY(add_piece(all, primitives.items[at], morph_weights, shown));
    return KKH_OK;
}

static kkh_status add_node(gatherer *all, uint32_t node)
{
    kkh_gltf *gltf = all->gltf;
    const cJSON *json = gltf->lists[KKH_GLTF_NODE].items[node];
    piece shown = {.node = node};
    uint32_t skin = KKH_NONE;
    KKH_TRY(kkh_gltf_link(gltf, json, "mesh", KKH_GLTF_MESH, &shown.mesh));
    KKH_TRY(kkh_gltf_link(gltf, json, "skin", KKH_GLTF_SKIN, &skin));
    if (shown.mesh == KKH_NONE || !gltf->nodes[node].shown)
        return KKH_OK;
    if (skin != KKH_NONE) {
        if (all->skins[skin].joint_count == 0)
            KKH_TRY(kkh_gltf_read_skin(gltf, skin, &all->skins[skin]));
        shown.skin = &all->skins[skin];
    }
    return kkh_gltf_locate(gltf, add_mesh(all, json, shown), KKH_GLTF_MESH, shown.mesh);
}

static kkh_status gather(gatherer *all)
{
    kkh_gltf *gltf = all->gltf;
    kkh_arena *scratch = &gltf->load->scratch;
    const size_t most_surfaces = (size_t)gltf->lists[KKH_GLTF_MATERIAL].count + 1;
    all->skins = KKH_NEW(scratch, kkh_gltf_skin, gltf->lists[KKH_GLTF_SKIN].count);
    all->surface_of = KKH_NEW(scratch, uint32_t, most_surfaces);
    all->surface_materials = KKH_NEW(scratch, kkh_gltf_material, most_surfaces);
    all->surfaces = KKH_NEW(all->materials.arena, kkh_surface, most_surfaces);
    if (!all->skins || !all->surface_of || !all->surface_materials || !all->surfaces)
        return kkh_fail_memory(gltf->load->error);
    for (uint32_t node = 0; node < gltf->node_count; node++)
        KKH_TRY(kkh_gltf_locate(gltf, add_node(all, node), KKH_GLTF_NODE, node));
    return all->index_count > 0 ? KKH_OK : kkh_gltf_fail(gltf, "its scene has no triangles");
}

typedef struct binding {
    kkh_affine transform;
    size_t count;
    uint16_t nodes[4 * KKH_GLTF_WEIGHT_SETS];
    float weights[4 * KKH_GLTF_WEIGHT_SETS];
} binding;

/* A vertex with no weight follows its skin's first joint, so that it stays in the same space as the rest. */
static kkh_status bind_vertex(const kkh_gltf *gltf, const piece *from, size_t vertex, binding *bound)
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
        const float share = bound->weights[at] / sum;
        blend = (kkh_affine){
            kkh_v3_add_scaled(blend.x, own->x, share), kkh_v3_add_scaled(blend.y, own->y, share),
            kkh_v3_add_scaled(blend.z, own->z, share), kkh_v3_add_scaled(blend.origin, own->origin, share)};
        bound->nodes[at] = skin->nodes[joints[at]];
    }
    bound->transform = blend;
    return KKH_OK;
}

static void write_directions(gatherer *all, const kkh_gltf_primitive *from, size_t vertex,
                             const kkh_affine *transform, size_t to)
{
    if (all->normals && from->normals.floats)
        kkh_v3_put(all->normals, to, kkh_affine_normal(transform, kkh_v3_at(from->normals.floats, vertex)));
    if (!all->tangents)
        return;
    const float *tangent = from->tangents.floats + 4 * vertex;
    const kkh_vec3 turned = kkh_v3_unit(kkh_affine_direction(transform, kkh_v3_at(tangent, 0)));
    kkh_v3_put(all->tangents + 4 * to, 0, kkh_v3_length(turned) > 0.5f ? turned : kkh_v3(1, 0, 0));
    all->tangents[4 * to + 3] = (tangent[3] < 0.0f) != kkh_affine_mirrors(transform) ? -1.0f : 1.0f;
}

static void write_paint(gatherer *all, const piece *from, size_t vertex, size_t to)
{
    const kkh_gltf_array *uvs = &from->primitive.uvs;
    const kkh_gltf_array *colours = &from->primitive.colours;
    for (size_t axis = 0; uvs->floats && axis < 2; axis++) {
        const float *row = all->surface_materials[from->surface].mapping.matrix[axis];
        const float mapped = row[0] * uvs->floats[2 * vertex] + row[1] * uvs->floats[2 * vertex + 1] + row[2];
        all->uvs[2 * to + axis] = kkh_clamp(mapped, -KKH_MESH_MAX_COORDINATE, KKH_MESH_MAX_COORDINATE);
    }
    for (size_t channel = 0; all->colours && channel < 4; channel++) {
        const float value =
            channel < colours->width ? colours->floats[colours->width * vertex + channel] : 1.0f;
        all->colours[4 * to + channel] = (uint8_t)roundf(255.0f * kkh_clamp(value, 0.0f, 1.0f));
    }
}

static kkh_status write_piece(gatherer *all, const piece *from)
{
    const kkh_gltf_primitive *primitive = &from->primitive;
    bool mirrored = false;
    for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        const size_t to = from->new_index[vertex];
        if (to == KKH_NONE)
            continue;
        binding bound;
        KKH_TRY(bind_vertex(all->gltf, from, vertex, &bound));
        const kkh_vec3 position =
            kkh_affine_point(&bound.transform, kkh_v3_at(primitive->positions.floats, vertex));
        if (!(kkh_v3_length(position) <= KKH_MESH_MAX_COORDINATE))
            return kkh_gltf_fail(all->gltf, "vertex %zu lies too far from the origin", vertex);
        kkh_v3_put(all->positions, to, position);
        write_directions(all, primitive, vertex, &bound.transform, to);
        write_paint(all, from, vertex, to);
        if (all->nodes)
            kkh_keep_four_weights(bound.nodes, bound.weights, bound.count, all->nodes + 4 * to,
                                  all->weights + 4 * to);
        mirrored = kkh_affine_mirrors(&bound.transform);
    }
    kkh_surface *surface = &all->surfaces[from->surface];
    uint32_t *indices = all->indices + surface->first_index + surface->index_count;
    for (uint32_t at = 0; at < primitive->index_count; at++)
        indices[at] = from->new_index[primitive->indices[mirrored ? at + 2 - 2 * (at % 3) : at]];
    surface->index_count += primitive->index_count;
    return KKH_OK;
}

static kkh_status write_pieces(gatherer *all, kkh_arena *arena, bool for_body)
{
    const size_t count = all->vertex_count;
    all->positions = KKH_NEW(arena, float, 3 * count + 1);
    all->normals = for_body || all->any_normals ? KKH_NEW(arena, float, 3 * count + 1) : NULL;
    all->uvs = for_body || all->any_uvs ? KKH_NEW(arena, float, 2 * count) : NULL;
    all->colours = all->any_colours ? KKH_NEW(arena, uint8_t, 4 * count) : NULL;
    all->tangents = for_body && !all->lacks_tangents ? KKH_NEW(arena, float, 4 * count) : NULL;
    all->nodes = for_body ? KKH_NEW(arena, uint16_t, 4 * count) : NULL;
    all->weights = for_body ? KKH_NEW(arena, float, 4 * count) : NULL;
    all->indices = KKH_NEW(arena, uint32_t, all->index_count);
    if (arena->failed)
        return kkh_fail_memory(all->gltf->load->error);
    for (uint32_t at = 0, first = 0; at < all->surface_count; at++) {
        all->surfaces[at].first_index = first;
        first += all->surfaces[at].index_count;
        all->surfaces[at].index_count = 0;
    }
    for (uint32_t at = 0; at < all->piece_count; at++)
        KKH_TRY(kkh_gltf_locate(all->gltf, write_piece(all, &all->pieces[at]), KKH_GLTF_MESH,
                                all->pieces[at].mesh));
    uint32_t kept = 0;
    for (uint32_t at = 0; at < all->surface_count; at++)
        if (all->surfaces[at].index_count > 0)
            all->surfaces[kept++] = all->surfaces[at];
    all->surface_count = kept;
    return KKH_OK;
}

kkh_status kkh_gltf_read_scene(kkh_gltf *gltf, kkh_arena *arena, bool for_body, kkh_gltf_scene *scene)
{
    kkh_load *load = gltf->load;
    gatherer all = {.gltf = gltf, .materials = {.gltf = gltf, .arena = arena}};
    KKH_TRY(gather(&all));
    KKH_TRY(write_pieces(&all, arena, for_body));
    *scene = (kkh_gltf_scene){.mesh = {.vertex_count = all.vertex_count,
                                       .positions = all.positions,
                                       .normals = all.normals,
                                       .uvs = all.uvs,
                                       .colours = all.colours,
                                       .index_count = all.index_count,
                                       .indices = all.indices,
                                       .surface_count = all.surface_count,
                                       .surfaces = all.surfaces},
                              .tangents = all.tangents,
                              .nodes = all.nodes,
                              .weights = all.weights};
    if (all.any_lines)
        kkh_note(&load->options.reporter, KKH_NOTE_SKIPPED, load->name,
                 "%s: primitives with no triangles, such as points and lines, are left out.", load->name);
    if (all.any_morphs)
        kkh_note(&load->options.reporter, KKH_NOTE_SKIPPED, load->name,
                 "%s: its morph targets are fixed at their default weights.", load->name);
    return all.normals ? kkh_mesh_fill_normals(load, &scene->mesh, all.normals) : KKH_OK;
}
