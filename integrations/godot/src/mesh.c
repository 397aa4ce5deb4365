/* Writes Godot's own buffers, as ArrayMesh saves them since 4.2, so that the main thread only has to upload.
 *
 * In Godot each surface has its own vertices, and stores every blend shape for all of them. So a body's
 * surface becomes one piece or two: the triangles that a morph moves, and the rest. */
#include "mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct piece {
    uint32_t surface;
    bool morphs;
    uint32_t vertex_count, index_count;
    const uint32_t
        *vertices; /* the body's, ascending, so that a range of the body's is a range of the piece's */
} piece;

/* One allocation, with the pieces' lists at its end. */
struct gd_mesh {
    uint32_t vertex_count, piece_count;
    piece pieces[];
};

/* The vertex buffer is all the positions, and then a frame for each. */
typedef struct frame {
    uint16_t normal[2], tangent[2];
} frame;

typedef struct attributes {
    uint8_t colour[4];
    float uv[2];
} attributes;

typedef struct influences {
    uint16_t bones[4], weights[4];
} influences;

enum {
    POSITION_SIZE = 3 * sizeof(float),
    VERTEX_SIZE = POSITION_SIZE + sizeof(frame)
};

/* ---- Pieces ---- */

static const bool *find_morphed(gd_call *call, const kkh_body *body)
{
    bool *morphed = gd_scratch(call, body->vertex_count * sizeof *morphed);
    for (const kkh_morph *morph = body->morphs; body->morph_count && morph < body->morphs + body->morph_count;
         morph++)
        for (uint32_t at = 0; at < morph->count; at++)
            morphed[morph->vertices[at]] = true;
    return morphed;
}

/* Writes the piece's triangles, clockwise as Godot has them, and returns how many indices that is. */
static uint32_t list_triangles(const kkh_body *body, const bool *morphed, const piece *of, uint32_t *indices)
{
    const kkh_surface *surface = &body->surfaces[of->surface];
    uint32_t count = 0;
    for (uint32_t at = 0; at < surface->index_count; at += 3) {
        const uint32_t *corners = body->indices + surface->first_index + at;
        if ((morphed[corners[0]] || morphed[corners[1]] || morphed[corners[2]]) != of->morphs)
            continue;
        indices[count++] = corners[0];
        indices[count++] = corners[2];
        indices[count++] = corners[1];
    }
    return count;
}

static gd_mesh *create_mesh(gd_call *call, const kkh_body *body)
{
    if (!body) {
        gd_fail(call, KKH_ERROR_ARGUMENT, "there is no such body");
        return NULL;
    }
    const bool *morphed = find_morphed(call, body);
    uint32_t *indices = gd_scratch(call, body->index_count * sizeof *indices);
    uint32_t *lists = gd_scratch(call, body->index_count * sizeof *lists), listed = 0, count = 0;
    uint32_t *last_user = gd_scratch(call, body->vertex_count * sizeof *last_user);
    piece *pieces = gd_scratch(call, 2 * sizeof *pieces * body->surface_count);
    for (uint32_t half = 0; half < 2 * body->surface_count; half++) {
        piece next = {.surface = half / 2, .morphs = half % 2 == 1};
        next.index_count = list_triangles(body, morphed, &next, indices);
        if (next.index_count == 0)
            continue;
        for (uint32_t at = 0; at < next.index_count; at++)
            last_user[indices[at]] = half + 1;
        for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
            if (last_user[vertex] == half + 1)
                lists[listed + next.vertex_count++] = vertex;
        listed += next.vertex_count;
        pieces[count++] = next;
    }

    gd_mesh *mesh = malloc(sizeof *mesh + count * sizeof *pieces + listed * sizeof *lists);
    if (!mesh) {
        gd_fail(call, KKH_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    mesh->vertex_count = body->vertex_count;
    mesh->piece_count = count;
    const uint32_t *list = memcpy(mesh->pieces + count, lists, listed * sizeof *lists);
    for (uint32_t at = 0; at < count; list += pieces[at++].vertex_count) {
        mesh->pieces[at] = pieces[at];
        mesh->pieces[at].vertices = list;
    }
    return mesh;
}

bool gd_mesh_fits(gd_call *call, const gd_mesh *mesh, const kkh_body *body)
{
    const bool fits = mesh && body && mesh->vertex_count == body->vertex_count;
    if (!fits)
        gd_fail(call, KKH_ERROR_MISMATCH, "the mesh was made from another body");
    return fits;
}

/* The place in the piece of the body's `vertex`, or of the next that it has. */
static uint32_t place_of(const piece *in, uint32_t vertex)
{
    uint32_t low = 0, high = in->vertex_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (in->vertices[middle] < vertex)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* ---- Buffers ---- */

static uint16_t unorm16(float value)
{
    return (uint16_t)(value * 65535.0f + 0.5f);
}

/* From 0 to 1. What has no length, or is not a number, points along +Z. */
static void to_octahedron(const float direction[3], float point[2])
{
    const float sum = fabsf(direction[0]) + fabsf(direction[1]) + fabsf(direction[2]);
    const float x = sum > 0.0f ? direction[0] / sum : 0.0f, y = sum > 0.0f ? direction[1] / sum : 0.0f;
    const bool behind = direction[2] < 0.0f;
    point[0] = 0.5f + 0.5f * (behind ? copysignf(1.0f - fabsf(y), x) : x);
    point[1] = 0.5f + 0.5f * (behind ? copysignf(1.0f - fabsf(x), y) : y);
}

/* The tangent's second number has half its range, and which half says whether it is mirrored. */
static frame encode_frame(const float normal[3], const float tangent[4])
{
    float n[2], t[2];
    to_octahedron(normal, n);
    to_octahedron(tangent, t);
    const float half = 0.5f * (t[1] > 1.0f / 32767.0f ? t[1] : 1.0f / 32767.0f);
    frame encoded = {{unorm16(n[0]), unorm16(n[1])},
                     {unorm16(t[0]), unorm16(tangent[3] < 0.0f ? 0.5f - half : 0.5f + half)}};
    /* Godot keeps this pair to mean that the surface is compressed. Its neighbour is the same direction. */
    if (encoded.tangent[0] == 0 && encoded.tangent[1] == UINT16_MAX)
        encoded.tangent[0] = UINT16_MAX;
    return encoded;
}

/* Godot stores a tangent even where there is no normal map to need it. */
static const float *tangent_of(const kkh_body *body, size_t vertex)
{
    static const float any[4] = {1.0f, 0.0f, 0.0f, 1.0f};
    return body->tangents ? body->tangents + 4 * vertex : any;
}

/* `positions` and `normals` start at the body's vertex `first`. */
static void write_vertices(const kkh_body *body, const uint32_t *vertices, uint32_t count, uint32_t first,
                           const float *positions, const float *normals, uint8_t *to_positions,
                           frame *to_frames)
{
    for (size_t at = 0; at < count; at++) {
        const size_t vertex = vertices[at];
        memcpy(to_positions + at * POSITION_SIZE, positions + 3 * (vertex - first), POSITION_SIZE);
        to_frames[at] = encode_frame(normals + 3 * (vertex - first), tangent_of(body, vertex));
    }
}

static gd_value vertex_data(const kkh_body *body, const piece *of)
{
    uint8_t *bytes;
    const gd_value data = gd_new_bytes((size_t)VERTEX_SIZE * of->vertex_count, &bytes);
    write_vertices(body, of->vertices, of->vertex_count, 0, body->positions, body->normals, bytes,
                   (frame *)(bytes + (size_t)POSITION_SIZE * of->vertex_count));
    return data;
}

static uint8_t to_srgb(float linear)
{
    const float srgb = linear > 0.0031308f ? 1.055f * powf(linear, 1.0f / 2.4f) - 0.055f : 12.92f * linear;
    return (uint8_t)lroundf(255.0f * fminf(fmaxf(srgb, 0.0f), 1.0f));
}

/* The Compatibility renderer takes vertex colours as sRGB, whatever the material says, and multiplies colours
 * in sRGB, which lightens dark ones. So these are sRGB, and the material's colour is already in them. */
static gd_value attribute_data(const kkh_body *body, const piece *of)
{
    uint8_t srgb[3][256], *bytes;
    for (size_t channel = 0; channel < 3; channel++)
        for (size_t level = 0; level < 256; level++)
            srgb[channel][level] =
                to_srgb(body->surfaces[of->surface].material->colour[channel] * (float)level / 255.0f);
    const gd_value data = gd_new_bytes(sizeof(attributes) * of->vertex_count, &bytes);
    for (size_t at = 0; at < of->vertex_count; at++) {
        static const uint8_t white[4] = {255, 255, 255, 255};
        const size_t vertex = of->vertices[at];
        const uint8_t *colour = body->colours ? body->colours + 4 * vertex : white;
        ((attributes *)bytes)[at] =
            (attributes){{srgb[0][colour[0]], srgb[1][colour[1]], srgb[2][colour[2]], colour[3]},
                         {body->uvs[2 * vertex], body->uvs[2 * vertex + 1]}};
    }
    return data;
}

static gd_value skin_data(const kkh_body *body, const piece *of)
{
    uint8_t *bytes;
    const gd_value data = gd_new_bytes(sizeof(influences) * of->vertex_count, &bytes);
    for (size_t at = 0; at < of->vertex_count; at++)
        for (size_t slot = 0; slot < 4; slot++) {
            ((influences *)bytes)[at].bones[slot] = body->joints[4 * (size_t)of->vertices[at] + slot];
            ((influences *)bytes)[at].weights[slot] =
                unorm16(body->weights[4 * (size_t)of->vertices[at] + slot]);
        }
    return data;
}

static gd_value index_data(gd_call *call, const kkh_body *body, const bool *morphed, const piece *of)
{
    uint32_t *indices = gd_scratch(call, of->index_count * sizeof *indices);
    uint32_t *places = gd_scratch(call, body->vertex_count * sizeof *places);
    list_triangles(body, morphed, of, indices);
    for (uint32_t at = 0; at < of->vertex_count; at++)
        places[of->vertices[at]] = at;
    const bool is_short = of->vertex_count <= 1U << 16;
    uint8_t *bytes;
    const gd_value data = gd_new_bytes((size_t)of->index_count * (is_short ? 2 : 4), &bytes);
    for (uint32_t at = 0; at < of->index_count; at++) {
        if (is_short)
            ((uint16_t *)bytes)[at] = (uint16_t)places[indices[at]];
        else
            ((uint32_t *)bytes)[at] = places[indices[at]];
    }
    return data;
}

/* The shapes are relative, so they stay right while a slider moves the vertices under them. Godot then adds a
 * shape's unit normal to the vertex's and normalises, which halves the turn: so it is written doubled. */
static gd_value blend_shape_data(const kkh_body *body, const piece *of, const gd_value *vertices)
{
    const size_t positions_size = (size_t)POSITION_SIZE * of->vertex_count,
                 size = (size_t)VERTEX_SIZE * of->vertex_count;
    const uint8_t *rest_frames = gd_to_bytes(vertices) + positions_size;
    uint8_t *bytes;
    const gd_value data = gd_new_bytes(size * body->morph_count, &bytes);
    for (uint32_t shape = 0; shape < body->morph_count; shape++, bytes += size) {
        const kkh_morph *morph = &body->morphs[shape];
        frame *frames = memcpy(bytes + positions_size, rest_frames, size - positions_size);
        for (size_t at = 0, place = 0; at < morph->count; at++) {
            const size_t vertex = morph->vertices[at];
            while (place < of->vertex_count && of->vertices[place] < vertex)
                place++;
            if (place == of->vertex_count || of->vertices[place] != vertex)
                continue;
            float normal[3];
            for (size_t axis = 0; axis < 3; axis++)
                normal[axis] = body->normals[3 * vertex + axis] + 2.0f * morph->normal_offsets[3 * at + axis];
            memcpy(bytes + place * POSITION_SIZE, morph->position_offsets + 3 * at, POSITION_SIZE);
            frames[place] = encode_frame(normal, tangent_of(body, vertex));
        }
    }
    return data;
}

typedef struct box {
    float low[3], high[3];
    bool used;
} box;

static void grow(box *bounds, const float point[3])
{
    for (size_t axis = 0; axis < 3; axis++) {
        if (!bounds->used || point[axis] < bounds->low[axis])
            bounds->low[axis] = point[axis];
        if (!bounds->used || point[axis] > bounds->high[axis])
            bounds->high[axis] = point[axis];
    }
    bounds->used = true;
}

/* A size of -1 tells Godot that a bone moves nothing. */
static gd_value to_aabb(const box *bounds)
{
    float aabb[6];
    for (size_t axis = 0; axis < 3; axis++) {
        aabb[axis] = bounds->low[axis];
        aabb[3 + axis] = bounds->used ? bounds->high[axis] - bounds->low[axis] : -1.0f;
    }
    return gd_wrap(GD_TYPE(AABB), aabb);
}

static void put_bounds(gd_call *call, const kkh_body *body, const piece *of, gd_value *surface)
{
    box whole = {0}, *bones = gd_scratch(call, body->rig->joint_count * sizeof *bones);
    for (size_t at = 0; at < of->vertex_count; at++) {
        const size_t vertex = of->vertices[at];
        grow(&whole, body->positions + 3 * vertex);
        for (size_t slot = 4 * vertex; slot < 4 * vertex + 4 && body->weights[slot] > 0.0f; slot++)
            grow(&bones[body->joints[slot]], body->positions + 3 * vertex);
    }
    gd_value list = gd_empty(GD_TYPE(ARRAY));
    for (uint32_t joint = 0; joint < body->rig->joint_count; joint++)
        gd_append(&list, to_aabb(&bones[joint]));
    gd_put(surface, "aabb", to_aabb(&whole));
    gd_put(surface, "bone_aabbs", list);
}

/* ---- Methods. But for mesh_create, each takes a mesh, a human and a level. ---- */

static gd_value surfaces(gd_call *call, const gd_mesh *mesh, const kkh_body *body)
{
    if (!gd_mesh_fits(call, mesh, body))
        return GD_NIL;
    const bool *morphed = find_morphed(call, body);
    gd_value list = gd_empty(GD_TYPE(ARRAY));
    for (const piece *next = mesh->pieces; next < mesh->pieces + mesh->piece_count; next++) {
        gd_value surface = gd_empty(GD_TYPE(DICTIONARY));
        const gd_value vertices = vertex_data(body, next);
        if (next->morphs)
            gd_put(&surface, "blend_shapes", blend_shape_data(body, next, &vertices));
        gd_put(&surface, "surface", gd_int(next->surface));
        gd_put(&surface, "vertex_count", gd_int(next->vertex_count));
        gd_put(&surface, "vertex_data", vertices);
        gd_put(&surface, "attribute_data", attribute_data(body, next));
        gd_put(&surface, "skin_data", skin_data(body, next));
        gd_put(&surface, "index_count", gd_int(next->index_count));
        gd_put(&surface, "index_data", index_data(call, body, morphed, next));
        put_bounds(call, body, next, &surface);
        gd_append(&list, surface);
    }
    return list;
}

static void add_region(gd_value *regions, uint32_t in_piece, size_t offset, gd_value bytes)
{
    gd_value region = gd_empty(GD_TYPE(ARRAY));
    gd_append(&region, gd_int(in_piece));
    gd_append(&region, gd_int((int64_t)offset));
    gd_append(&region, bytes);
    gd_append(regions, region);
}

void gd_mesh_regions(const gd_mesh *mesh, const kkh_body *body, kkh_range range, const float *positions,
                     const float *normals, gd_value *regions)
{
    for (uint32_t at = 0; at < mesh->piece_count; at++) {
        const piece *in = &mesh->pieces[at];
        const uint32_t first = place_of(in, range.first),
                       count = place_of(in, range.first + range.count) - first;
        if (count == 0)
            continue;
        uint8_t *to_positions, *to_frames;
        add_region(regions, at, (size_t)POSITION_SIZE * first,
                   gd_new_bytes((size_t)POSITION_SIZE * count, &to_positions));
        add_region(regions, at, (size_t)POSITION_SIZE * in->vertex_count + sizeof(frame) * first,
                   gd_new_bytes(sizeof(frame) * count, &to_frames));
        write_vertices(body, in->vertices + first, count, range.first, positions, normals, to_positions,
                       (frame *)to_frames);
    }
}

/* For the "ranges" of gd_changes. */
static gd_value moved_regions(gd_call *call, const gd_mesh *mesh, const kkh_body *body, const void *bytes,
                              size_t size)
{
    if (!gd_mesh_fits(call, mesh, body))
        return GD_NIL;
    gd_value regions = gd_empty(GD_TYPE(ARRAY));
    for (size_t at = 0; at < size / sizeof(kkh_range); at++) {
        const kkh_range range = ((const kkh_range *)bytes)[at];
        if (range.first < body->vertex_count && range.count <= body->vertex_count - range.first)
            gd_mesh_regions(mesh, body, range, body->positions + 3 * (size_t)range.first,
                            body->normals + 3 * (size_t)range.first, &regions);
    }
    return regions;
}

/* Each piece's whole attribute buffer. `lit` is empty, or says from 0 to 1 how far to light up each vertex.
 */
static gd_value attribute_buffers(gd_call *call, const gd_mesh *mesh, const kkh_body *body,
                                  const gd_value *lit)
{
    static const float glow[3] = {255.0f, 200.0f, 90.0f}, most = 0.4f;
    if (!gd_mesh_fits(call, mesh, body))
        return GD_NIL;
    const float *weights = gd_size(lit) == body->vertex_count ? gd_to_floats(lit) : NULL;
    gd_value list = gd_empty(GD_TYPE(ARRAY));
    for (const piece *next = mesh->pieces; next < mesh->pieces + mesh->piece_count; next++) {
        const gd_value data = attribute_data(body, next);
        attributes *written = (attributes *)gd_to_bytes(&data);
        for (size_t at = 0; weights && at < next->vertex_count; at++)
            for (size_t channel = 0; channel < 3; channel++) {
                const float level = written[at].colour[channel], share = most * weights[next->vertices[at]];
                written[at].colour[channel] = (uint8_t)(level + share * (glow[channel] - level));
            }
        gd_append(&list, data);
    }
    return list;
}

/* clang-format off */
#define ROWS(X) \
    X(mesh_create, "M:Hi", gd_handle(call, GD_MESH, create_mesh(call, BODY(0)))) \
    X(mesh_surfaces, "a:MHi", surfaces(call, OBJECT(0), BODY(1))) \
    X(mesh_regions, "a:MHix", moved_regions(call, OBJECT(0), BODY(1), BYTES(3))) \
    X(mesh_attributes, "a:MHiy", attribute_buffers(call, OBJECT(0), BODY(1), VALUE(3)))
/* clang-format on */
GD_METHODS(gd_mesh_methods, ROWS);
