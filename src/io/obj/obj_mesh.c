#include "io/obj/obj_mesh.h"

#include "base/maths.h"
#include "io/mesh.h"
#include "io/obj/mtl.h"
#include "io/obj/triangles.h"

#include <string.h>

/* Faces with no material come after the OBJ's own. */
static uint32_t slot_of(const kkh_obj *obj, const kkh_obj_face *face)
{
    return face->material == KKH_NONE ? obj->material_count : face->material;
}

static kkh_status make_surfaces(kkh_load *load, const kkh_obj *obj, const kkh_obj_triangles *triangles,
                                const kkh_material *materials, kkh_arena *arena, kkh_mesh *mesh)
{
    const uint32_t slot_count = obj->material_count + 1;
    kkh_surface *surfaces = KKH_NEW(arena, kkh_surface, slot_count);
    uint32_t *indices = KKH_NEW_RAW(arena, uint32_t, triangles->index_count);
    uint32_t *next = KKH_NEW(&load->scratch, uint32_t, slot_count);
    if (!surfaces || !indices || !next)
        return kkh_fail_memory(load->error);
    for (uint32_t face = 0; face < obj->face_count; face++)
        next[slot_of(obj, &obj->faces[face])] += 3 * (obj->faces[face].corner_count - 2);
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        const uint32_t count = next[slot];
        const char *name = slot < obj->material_count ? obj->materials[slot] : KKH_MESH_PLAIN_SURFACE;
        next[slot] = mesh->index_count;
        mesh->index_count += count;
        if (count > 0)
            surfaces[mesh->surface_count++] =
                (kkh_surface){kkh_arena_string(arena, name), next[slot], count, &materials[slot]};
    }
    const uint32_t *from = triangles->indices;
    for (uint32_t face = 0; face < obj->face_count; face++) {
        const uint32_t count = 3 * (obj->faces[face].corner_count - 2);
        uint32_t *to = &next[slot_of(obj, &obj->faces[face])];
        memcpy(indices + *to, from, count * sizeof *indices);
        *to += count;
        from += count;
    }
    KKH_ASSERT(mesh->index_count == triangles->index_count);
    mesh->indices = indices;
    mesh->surfaces = surfaces;
    return arena->failed ? kkh_fail_memory(load->error) : KKH_OK;
}

/* They are sRGB, and some scanners write them from 0 to 255. */
static void write_colours(const kkh_obj *obj, const kkh_obj_triangles *triangles, uint8_t *colours)
{
    float full = 1.0f;
    for (size_t at = 0; at < 3 * (size_t)obj->position_count; at++)
        full = obj->colours[at] >= 2.0f ? 255.0f : full;
    for (size_t vertex = 0; vertex < triangles->vertex_count; vertex++) {
        const float *colour = obj->colours + 3 * (size_t)triangles->vertices[vertex].position;
        for (size_t channel = 0; channel < 3; channel++)
            colours[4 * vertex + channel] =
                (uint8_t)roundf(255.0f * kkh_srgb_to_linear(kkh_clamp(colour[channel] / full, 0.0f, 1.0f)));
        colours[4 * vertex + 3] = 255;
    }
}

static kkh_status make_vertices(kkh_load *load, const kkh_obj *obj, const kkh_obj_triangles *triangles,
                                kkh_arena *arena, kkh_mesh *mesh)
{
    const size_t count = triangles->vertex_count;
    float *positions = KKH_NEW(arena, float, 3 * count + 1);
    float *normals = obj->normal_count > 0 ? KKH_NEW(arena, float, 3 * count + 1) : NULL;
    float *uvs = obj->uv_count > 0 ? KKH_NEW(arena, float, 2 * count) : NULL;
    uint8_t *colours = obj->colours ? KKH_NEW(arena, uint8_t, 4 * count) : NULL;
    if (arena->failed)
        return kkh_fail_memory(load->error);
    for (size_t vertex = 0; vertex < count; vertex++) {
        const kkh_obj_corner corner = triangles->vertices[vertex];
        const kkh_vec3 position = kkh_v3_at(obj->positions, corner.position);
        if (!(kkh_v3_length(position) <= KKH_MESH_MAX_COORDINATE))
            return kkh_fail(load->error, KKH_ERROR_FORMAT, "vertex %u lies too far from the origin",
                            (unsigned)corner.position + 1);
        kkh_v3_put(positions, vertex, position);
        if (normals && corner.normal != KKH_NONE)
            kkh_v3_put(normals, vertex,
                       kkh_v3_unit_or(kkh_v3_at(obj->normals, corner.normal), kkh_v3(0, 0, 0)));
        if (uvs && corner.uv != KKH_NONE) {
            uvs[2 * vertex] = obj->uvs[2 * (size_t)corner.uv];
            uvs[2 * vertex + 1] = 1.0f - obj->uvs[2 * (size_t)corner.uv + 1];
        }
    }
    if (colours)
        write_colours(obj, triangles, colours);
    mesh->vertex_count = triangles->vertex_count;
    mesh->positions = positions;
    mesh->normals = normals;
    mesh->uvs = uvs;
    mesh->colours = colours;
    return normals ? kkh_mesh_fill_normals(&load->scratch, mesh, normals, load->error) : KKH_OK;
}

static bool moves_uvs(const kkh_mtl_placement *placement)
{
    return placement->scale[0] != 1.0f || placement->scale[1] != 1.0f || placement->offset[0] != 0.0f ||
           placement->offset[1] != 0.0f;
}

/* Points the corners of one face at moved copies of their UVs, since other materials may use the originals.
 * `copies` has two numbers for each original: its latest copy, and one more than that copy's material. */
static kkh_status place_face(kkh_load *load, kkh_obj *obj, const kkh_obj_face *face,
                             const kkh_mtl_placement *placement, uint32_t *copies)
{
    for (uint32_t at = 0; at < face->corner_count; at++) {
        kkh_obj_corner *corner = &obj->corners[face->first_corner + at];
        if (corner->uv == KKH_NONE)
            continue;
        uint32_t *copy = copies + 2 * (size_t)corner->uv;
        if (copy[1] != face->material + 1) {
            float *uvs = kkh_arena_grow(&load->scratch, obj->uvs, (size_t)obj->uv_count + 1, 2 * sizeof *uvs);
            if (!uvs)
                return kkh_fail_memory(load->error);
            for (size_t axis = 0; axis < 2; axis++)
                uvs[2 * (size_t)obj->uv_count + axis] = kkh_clamp(
                    uvs[2 * (size_t)corner->uv + axis] * placement->scale[axis] + placement->offset[axis],
                    -KKH_MESH_MAX_COORDINATE, KKH_MESH_MAX_COORDINATE);
            obj->uvs = uvs;
            copy[0] = obj->uv_count++;
            copy[1] = face->material + 1;
        }
        corner->uv = copy[0];
    }
    return KKH_OK;
}

/* Gives one material for each slot, and applies the placement of their maps to the OBJ's UVs. */
static kkh_status read_materials(kkh_load *load, kkh_obj *obj, kkh_arena *arena, kkh_material **materials)
{
    *materials = KKH_NEW(arena, kkh_material, obj->material_count + 1);
    kkh_mtl_placement *placements = KKH_NEW(&load->scratch, kkh_mtl_placement, obj->material_count);
    uint32_t *copies = KKH_NEW(&load->scratch, uint32_t, 2 * (size_t)obj->uv_count);
    if (!*materials || !placements || !copies)
        return kkh_fail_memory(load->error);
    (*materials)[obj->material_count] = kkh_mesh_plain_material();
    KKH_TRY(kkh_mtl_read(load, obj, arena, *materials, placements));
    for (const kkh_obj_face *face = obj->faces; face < obj->faces + obj->face_count; face++)
        if (face->material != KKH_NONE && moves_uvs(&placements[face->material]))
            KKH_TRY(place_face(load, obj, face, &placements[face->material], copies));
    return KKH_OK;
}

kkh_status kkh_mesh_from_obj(kkh_load *load, kkh_arena *arena, kkh_mesh *mesh)
{
    kkh_obj obj;
    kkh_obj_triangles triangles;
    if (memchr(load->bytes.data, 0, load->bytes.size))
        return kkh_fail(load->error, KKH_ERROR_FORMAT,
                        "not a .glb, nor an OBJ or a .gltf; if it is UTF-16 text, save it as UTF-8");
    KKH_TRY(kkh_obj_read(&load->scratch, load->bytes.data, load->bytes.size, &obj, load->error));
    kkh_material *materials = NULL;
    KKH_TRY(read_materials(load, &obj, arena, &materials));
    KKH_TRY(kkh_obj_triangulate(&load->scratch, &obj, true, &triangles, load->error));
    if (triangles.vertex_count > KKH_MESH_MAX_VERTICES || triangles.index_count / 3 > KKH_MESH_MAX_TRIANGLES)
        return kkh_fail(load->error, KKH_ERROR_TOO_LARGE, "over %d vertices or %d triangles",
                        KKH_MESH_MAX_VERTICES, KKH_MESH_MAX_TRIANGLES);
    *mesh = (kkh_mesh){0};
    KKH_TRY(make_surfaces(load, &obj, &triangles, materials, arena, mesh));
    return make_vertices(load, &obj, &triangles, arena, mesh);
}
