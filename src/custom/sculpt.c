#include "custom/sculpt.h"

#include "custom/helpers.h"
#include "custom/resting_face.h"
#include "io/gltf/primitive.h"
#include "io/obj/obj.h"

#include <string.h>

static const float noise = 1.5e-4f; /* metres: what rounding in an exporter may leave of no move at all */
static const float farthest_base = 0.005f; /* of the mesh under shape keys, from the default body */

typedef struct sculpt_reader {
    kkh_load *load;
    const kkh_pack *pack;
    kkh_sculpt_sink sink;
    kkh_body_match match;
    kkh_helper_binding helpers;
    float *moves; /* 3 for each of the pack's vertices, in metres */
    int16_t *dense;
} sculpt_reader;

static kkh_status start_morphs(sculpt_reader *reader)
{
    kkh_arena *scratch = &reader->load->scratch;
    reader->moves = KKH_NEW(scratch, float, 3 * (size_t)reader->pack->info.vertex_count);
    reader->dense = KKH_NEW(scratch, int16_t, 3 * (size_t)reader->pack->info.vertex_count);
    return !scratch->failed && kkh_helpers_bind(scratch, &reader->match, &reader->helpers)
               ? KKH_OK
               : kkh_fail_memory(reader->load->error);
}

/* `moves` is set for the vertices that the file has. */
static kkh_status finish_morph(sculpt_reader *reader, const char *key)
{
    const uint32_t count = reader->pack->info.vertex_count;
    for (uint32_t vertex = 0; vertex < count; vertex++)
        if (reader->match.source_of[vertex] == KKH_NONE ||
            kkh_v3_length(kkh_v3_at(reader->moves, vertex)) < noise)
            kkh_v3_put(reader->moves, vertex, kkh_v3(0.0f, 0.0f, 0.0f));
    kkh_helpers_follow(&reader->helpers, reader->moves);
    for (size_t at = 0; at < 3 * (size_t)count; at++)
        reader->dense[at] =
            (int16_t)roundf(kkh_clamp(reader->moves[at] / KKH_METRES_PER_OFFSET, -INT16_MAX, INT16_MAX));
    kkh_offsets offsets;
    if (!kkh_offsets_from_dense(&reader->load->scratch, reader->dense, count, &offsets))
        return kkh_fail_memory(reader->load->error);
    const kkh_status status = reader->sink.add(reader->sink.user, key, offsets, reader->load->error);
    kkh_arena_free(&reader->load->scratch, offsets.rows);
    return status;
}

static kkh_status add_sculpt(sculpt_reader *reader, const kkh_source_mesh *mesh)
{
    KKH_TRY(start_morphs(reader));
    for (uint32_t vertex = 0; vertex < reader->pack->info.vertex_count; vertex++)
        if (reader->match.source_of[vertex] != KKH_NONE)
            kkh_v3_put(reader->moves, vertex, kkh_body_match_move(&reader->match, mesh, vertex));
    KKH_TRY(kkh_remove_resting_face(&reader->load->scratch, reader->pack, &reader->match, reader->moves,
                                    reader->load->error));
    return finish_morph(reader, "");
}

static kkh_status read_obj(sculpt_reader *reader)
{
    kkh_load *load = reader->load;
    kkh_obj obj;
    KKH_TRY(kkh_obj_read(&load->scratch, load->bytes.data, load->bytes.size, &obj, load->error));
    const size_t count = 3 * ((size_t)obj.corner_count - 2 * (size_t)obj.face_count);
    KKH_TRY(kkh_load_spend(load, count, sizeof(kkh_source_corner)));
    kkh_source_mesh mesh = {obj.position_count, obj.positions, 0,
                            KKH_NEW(&load->scratch, kkh_source_corner, count)};
    if (!mesh.corners)
        return kkh_fail_memory(load->error);
    for (const kkh_obj_face *face = obj.faces; face < obj.faces + obj.face_count; face++) {
        for (uint32_t at = 0; at < 3 * (face->corner_count - 2); at++) {
            const kkh_obj_corner *corner =
                &obj.corners[face->first_corner + (at % 3 == 0 ? 0 : at / 3 + at % 3)];
            kkh_source_corner *to = &mesh.corners[mesh.corner_count++];
            *to = (kkh_source_corner){corner->position, corner->uv != KKH_NONE, {0.0f, 0.0f}};
            if (to->has_uv)
                memcpy(to->uv, obj.uvs + 2 * (size_t)corner->uv, sizeof to->uv);
        }
    }
    KKH_TRY(kkh_body_match_find(&load->scratch, reader->pack, &mesh, false, &reader->match, load->error));
    return add_sculpt(reader, &mesh);
}

/* A node's mesh, with its primitives' vertices one after another. */
typedef struct gltf_mesh {
    kkh_source_mesh source;
    const cJSON *json;
    kkh_gltf_list primitives;
    uint32_t *first_vertex; /* of each primitive, and one more */
    kkh_affine to_scene;
} gltf_mesh;

static kkh_status append_primitive(kkh_gltf *gltf, const cJSON *json, gltf_mesh *mesh)
{
    kkh_arena *scratch = &gltf->load->scratch;
    kkh_source_mesh *source = &mesh->source;
    kkh_gltf_primitive primitive;
    KKH_TRY(kkh_gltf_read_primitive(gltf, json, 0, NULL, &primitive));
    KKH_TRY(kkh_load_spend(gltf->load, (uint64_t)primitive.vertex_count + primitive.index_count,
                           sizeof(kkh_source_corner)));
    source->positions = kkh_arena_grow(
        scratch, source->positions, (size_t)source->vertex_count + primitive.vertex_count, 3 * sizeof(float));
    source->corners =
        kkh_arena_grow(scratch, source->corners, (size_t)source->corner_count + primitive.index_count,
                       sizeof *source->corners);
    if (scratch->failed)
        return kkh_fail_memory(gltf->load->error);
    for (uint32_t at = 0; at < primitive.index_count; at++) {
        const size_t vertex = primitive.indices[at];
        const float *uv = primitive.uvs.floats ? primitive.uvs.floats + 2 * vertex : NULL;
        source->corners[source->corner_count++] =
            (kkh_source_corner){source->vertex_count + (uint32_t)vertex,
                                uv != NULL,
                                {uv ? uv[0] : 0.0f, uv ? 1.0f - uv[1] : 0.0f}};
    }
    for (uint32_t vertex = 0; vertex < primitive.vertex_count; vertex++)
        kkh_v3_put(source->positions, source->vertex_count++,
                   kkh_affine_point(&mesh->to_scene, kkh_v3_at(primitive.positions.floats, vertex)));
    return KKH_OK;
}

/* A skinned mesh is taken as it was bound, whatever pose its joints are in: then every joint carries it
 * alike. */
static kkh_status read_mesh(kkh_gltf *gltf, uint32_t node, uint32_t index, gltf_mesh *mesh)
{
    *mesh = (gltf_mesh){.json = gltf->lists[KKH_GLTF_MESH].items[index], .to_scene = gltf->nodes[node].world};
    uint32_t skin_index = KKH_NONE;
    KKH_TRY(kkh_gltf_link(gltf, gltf->lists[KKH_GLTF_NODE].items[node], "skin", KKH_GLTF_SKIN, &skin_index));
    if (skin_index != KKH_NONE) {
        kkh_gltf_skin skin;
        KKH_TRY(kkh_gltf_read_skin(gltf, skin_index, &skin));
        mesh->to_scene = skin.to_rest[0];
    }
    KKH_TRY(kkh_gltf_objects(gltf, mesh->json, "primitives", &mesh->primitives));
    mesh->first_vertex = KKH_NEW(&gltf->load->scratch, uint32_t, (size_t)mesh->primitives.count + 1);
    if (!mesh->first_vertex)
        return kkh_fail_memory(gltf->load->error);
    for (uint32_t at = 0; at < mesh->primitives.count; at++) {
        KKH_TRY(append_primitive(gltf, mesh->primitives.items[at], mesh));
        mesh->first_vertex[at + 1] = mesh->source.vertex_count;
    }
    return KKH_OK;
}

static const cJSON *targets_of(const gltf_mesh *mesh, uint32_t primitive)
{
    const cJSON *targets = primitive < mesh->primitives.count
                               ? kkh_json_get(mesh->primitives.items[primitive], "targets")
                               : NULL;
    return cJSON_IsArray(targets) ? targets : NULL;
}

static kkh_status add_key(sculpt_reader *reader, kkh_gltf *gltf, const gltf_mesh *mesh, int key,
                          const char *name)
{
    const uint32_t count = reader->pack->info.vertex_count;
    memset(reader->moves, 0, 3 * sizeof(float) * count);
    for (uint32_t primitive = 0; primitive < mesh->primitives.count; primitive++) {
        const cJSON *accessor =
            kkh_json_get(cJSON_GetArrayItem(targets_of(mesh, primitive), key), "POSITION");
        const uint32_t first = mesh->first_vertex[primitive], end = mesh->first_vertex[primitive + 1];
        kkh_gltf_array offsets;
        KKH_TRY(kkh_load_spend(gltf->load, accessor ? count : 1, 1));
        if (!accessor || first == end)
            continue;
        KKH_TRY(kkh_gltf_floats(gltf, accessor, 3, &offsets));
        if (offsets.count != end - first)
            return kkh_gltf_fail(gltf, "a shape key has %u offsets for %u vertices", offsets.count,
                                 end - first);
        for (uint32_t vertex = 0; vertex < count; vertex++) {
            const uint32_t source = reader->match.source_of[vertex];
            if (source < first || source >= end)
                continue;
            const kkh_vec3 move =
                kkh_affine_direction(&mesh->to_scene, kkh_v3_at(offsets.floats, source - first));
            kkh_v3_put(reader->moves, vertex, kkh_v3_scale(move, reader->match.metres_per_unit));
        }
    }
    return finish_morph(reader, name);
}

static kkh_status add_keys(sculpt_reader *reader, kkh_gltf *gltf, const gltf_mesh *mesh, int count)
{
    for (uint32_t vertex = 0; vertex < reader->pack->info.vertex_count; vertex++)
        if (reader->match.source_of[vertex] != KKH_NONE &&
            !(kkh_v3_length(kkh_body_match_move(&reader->match, &mesh->source, vertex)) <= farthest_base))
            return kkh_fail(
                gltf->load->error, KKH_ERROR_MISMATCH,
                "the mesh under its shape keys is not the default body as modelled: vertex %u has moved",
                vertex);
    if (count > 2 * KKH_MAX_SLIDERS)
        return kkh_fail(gltf->load->error, KKH_ERROR_TOO_LARGE, "it has over %d shape keys",
                        2 * KKH_MAX_SLIDERS);
    KKH_TRY(start_morphs(reader));
    const cJSON *names = kkh_json_get(kkh_json_get(mesh->json, "extras"), "targetNames");
    for (int key = 0; key < count; key++) {
        const char *name = cJSON_GetStringValue(cJSON_GetArrayItem(cJSON_IsArray(names) ? names : NULL, key));
        if (count > 1 && (!name || !name[0]))
            return kkh_gltf_fail(gltf, "shape key %d has no name in the mesh's extras.targetNames", key);
        KKH_TRY(add_key(reader, gltf, mesh, key, name ? name : ""));
    }
    return KKH_OK;
}

enum {
    MOST_MESHES_TRIED = 64
};

/* Takes the first mesh that is our body, so hair and clothes may lie beside it. */
static kkh_status read_gltf(kkh_gltf *gltf, void *user)
{
    sculpt_reader *reader = user;
    kkh_load *load = gltf->load;
    kkh_error best = {KKH_ERROR_FORMAT, "its scene has no mesh"};
    uint32_t most_corners = 0;
    for (uint32_t node = 0, tried = 0; node < gltf->node_count && tried < MOST_MESHES_TRIED; node++) {
        uint32_t index = KKH_NONE;
        KKH_TRY(kkh_gltf_link(gltf, gltf->lists[KKH_GLTF_NODE].items[node], "mesh", KKH_GLTF_MESH, &index));
        if (index == KKH_NONE || !gltf->nodes[node].shown)
            continue;
        gltf_mesh mesh;
        KKH_TRY(kkh_gltf_locate(gltf, read_mesh(gltf, node, index, &mesh), KKH_GLTF_MESH, index));
        const int keys = cJSON_GetArraySize(targets_of(&mesh, 0));
        const kkh_status status = kkh_body_match_find(&load->scratch, reader->pack, &mesh.source, keys > 0,
                                                      &reader->match, load->error);
        if (status == KKH_OK)
            return keys > 0 ? add_keys(reader, gltf, &mesh, keys) : add_sculpt(reader, &mesh.source);
        if (status == KKH_ERROR_MEMORY)
            return status;
        if (mesh.source.corner_count >= most_corners) { /* the largest is likeliest to be meant as the body */
            most_corners = mesh.source.corner_count;
            best = *load->error;
        }
        tried++;
    }
    *load->error = best;
    return best.code;
}

static kkh_status load_sculpt(kkh_load *load, void *user)
{
    sculpt_reader *reader = user;
    reader->load = load;
    return kkh_is_gltf(load->bytes) ? kkh_gltf_with(load, read_gltf, reader) : read_obj(reader);
}

kkh_status kkh_sculpt_read(const kkh_pack *pack, kkh_bytes file, const kkh_load_options *options,
                           kkh_sculpt_sink sink, kkh_error *error)
{
    sculpt_reader reader = {.pack = pack, .sink = sink};
    return kkh_load_memory(file.data, file.size, options, load_sculpt, &reader, error);
}
