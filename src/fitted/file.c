/* The .kkhasset format, which docs/formats.md describes. */
#include "fitted/asset.h"

#include "base/json.h"
#include "catalogue/entries.h"
#include "image/image.h"
#include "image/png_write.h"
#include "io/load.h"
#include "pack/pack.h"

#include <string.h>

#define LARGEST_NUMBER 1e3f /* small enough that no sum of products overflows */
#define LARGEST_UV 1e6f

enum {
    MAPS = 5, /* of a material */
    MOST_IMAGES = MAPS * KKH_FITTED_MAX_SURFACES
};

/* These are stored as they lie in memory. */
_Static_assert(sizeof(kkh_role_weights) == 24 && sizeof(kkh_skin_sample) == 48 &&
                   sizeof(kkh_mhclo_row) == 36 && sizeof(kkh_mhclo_ruler) == 12 && sizeof(kkh_box) == 24,
               "a record of the file has padding");

typedef struct image_list {
    uint32_t count;
    const kkh_image *items[MOST_IMAGES];
} image_list;

static const kkh_image **map_of(kkh_material *material, size_t map)
{
    const kkh_image **maps[MAPS] = {&material->colour_image, &material->normal_image,
                                    &material->metallic_roughness_image, &material->occlusion_image,
                                    &material->emissive_image};
    return maps[map];
}

/* ---- Writing ---- */

static void write_block(kkh_writer *out, const void *data, size_t size)
{
    kkh_write_u32(out, (uint32_t)size);
    kkh_write_bytes(out, data, size);
}

static void write_name(kkh_writer *out, const char *name)
{
    name = name ? name : "";
    write_block(out, name, kkh_look_printable_length(kkh_span_of(name), KKH_FITTED_NAME_SIZE - 1));
}

/* Appends what `part` holds, and releases it. */
static void write_nested(kkh_writer *out, kkh_writer *part)
{
    write_block(out, part->data, part->size);
    out->arena.failed = out->arena.failed || part->arena.failed;
    kkh_arena_release(&part->arena);
}

static void write_head(kkh_writer *out, const kkh_fitted *asset, const kkh_fitted_label *label)
{
    float colours[KKH_ITEM_COLOURS][3] = {{1.0f, 1.0f, 1.0f}};
    for (uint32_t at = asset->surface_count; at-- > 0;)
        for (size_t channel = 0; asset->surfaces[at].colour != KKH_NONE && channel < 3; channel++)
            colours[asset->surfaces[at].colour][channel] =
                kkh_linear_to_srgb(asset->surfaces[at].material.colour[channel]);
    kkh_writer head = {.arena = kkh_arena_make(&out->arena.allocator)};
    kkh_json_writer json = {.out = &head};
    kkh_json_begin_object(&json, NULL);
    kkh_json_string(&json, "format", kkh_recipe_format(KKH_ASSET_FITTED));
    kkh_json_string(&json, "name", label->name);
    kkh_json_string(&json, "slot", kkh_fitted_slot_name(asset->slot));
    kkh_json_floats(&json, "colour", colours[0], 3);
    kkh_json_string(&json, "label", label->label);
    kkh_json_string(&json, "author", label->author);
    kkh_json_string(&json, "licence", label->licence);
    kkh_json_end_object(&json);
    kkh_write_text(out, KKH_FITTED_MAGIC);
    kkh_write_u32(out, KKH_FITTED_VERSION);
    write_nested(out, &head);
}

static uint32_t list_image(image_list *images, const kkh_image *image)
{
    if (!image)
        return KKH_NONE;
    uint32_t at = 0;
    while (at < images->count && images->items[at] != image)
        at++;
    if (at == images->count)
        images->items[images->count++] = image;
    return at;
}

static void write_surfaces(kkh_writer *out, const kkh_fitted *asset)
{
    image_list images = {0};
    uint32_t maps[KKH_FITTED_MAX_SURFACES][MAPS];
    for (uint32_t at = 0; at < asset->surface_count; at++) {
        kkh_material material = asset->surfaces[at].material;
        for (size_t map = 0; map < MAPS; map++)
            maps[at][map] = list_image(&images, *map_of(&material, map));
    }
    kkh_write_u32(out, images.count);
    for (uint32_t at = 0; at < images.count; at++) {
        const kkh_image *image = images.items[at];
        kkh_writer file = {.arena = kkh_arena_make(&out->arena.allocator)};
        if (image->mime_type)
            kkh_write_bytes(&file, image->data, image->size);
        else
            kkh_png_write(&file, image->data, image->width, image->height);
        write_name(out, image->name);
        write_nested(out, &file);
    }
    kkh_write_u32(out, asset->surface_count);
    for (uint32_t at = 0; at < asset->surface_count; at++) {
        const kkh_fitted_surface *surface = &asset->surfaces[at];
        const kkh_material *material = &surface->material;
        write_name(out, surface->name);
        kkh_write_u32(out, surface->vertex_count);
        kkh_write_u32(out, surface->index_count);
        kkh_write_u32(out, surface->colour);
        kkh_write_bytes(out, material->colour, sizeof material->colour);
        kkh_write_bytes(out, material->emissive, sizeof material->emissive);
        kkh_write_f32(out, material->metallic);
        kkh_write_f32(out, material->roughness);
        kkh_write_f32(out, material->alpha_cutoff);
        kkh_write_u32(out, (uint32_t)material->alpha_mode);
        kkh_write_u32(out, material->double_sided);
        kkh_write_bytes(out, maps[at], sizeof maps[at]);
    }
}

static void write_physique(kkh_writer *out, const kkh_physique *physique)
{
    kkh_write_bytes(out, physique->joints, sizeof physique->joints);
    kkh_write_bytes(out, physique->has, sizeof physique->has);
    kkh_write_bytes(out, &physique->head, sizeof physique->head);
    kkh_write_bytes(out, physique->feet, sizeof physique->feet);
    kkh_write_u32(out, physique->sample_count);
    kkh_write_bytes(out, physique->samples, physique->sample_count * sizeof *physique->samples);
}

kkh_buffer *kkh_fitted_write(const kkh_fitted *asset, const kkh_fitted_label *label,
                             const kkh_allocator *allocator, kkh_error *error)
{
    const kkh_point_mesh *mesh = &asset->mesh;
    const kkh_mhclo *binding = &asset->binding;
    const size_t points = mesh->count, vertices = asset->vertex_count;
    kkh_writer out = {.arena = kkh_arena_make(allocator)};
    write_head(&out, asset, label);
    write_surfaces(&out, asset);
    kkh_write_u32(&out, mesh->count);
    kkh_write_u32(&out, mesh->piece_count);
    kkh_write_bytes(&out, mesh->positions, 3 * points * sizeof(float));
    kkh_write_bytes(&out, mesh->on, points * sizeof *mesh->on);
    kkh_write_bytes(&out, mesh->pieces, points * sizeof(uint32_t));
    kkh_write_bytes(&out, mesh->stretches, mesh->piece_count * sizeof(uint32_t));
    kkh_write_bytes(&out, asset->point_of_vertex, vertices * sizeof(uint32_t));
    kkh_write_bytes(&out, asset->shares_normal, vertices * sizeof(uint32_t));
    kkh_write_bytes(&out, asset->uvs, 2 * vertices * sizeof(float));
    kkh_write_bytes(&out, asset->colours, 4 * vertices);
    kkh_write_bytes(&out, asset->indices, mesh->corner_count * sizeof(uint32_t));
    kkh_write_u32(&out, asset->pack_vertex_count);
    kkh_write_u32(&out, binding->has_rulers);
    kkh_write_bytes(&out, binding->rulers, sizeof binding->rulers);
    kkh_write_u32(&out, binding->row_count);
    kkh_write_bytes(&out, binding->rows, binding->row_count * sizeof *binding->rows);
    kkh_write_bytes(&out, asset->drape, points * sizeof(float));
    kkh_write_u32(&out, binding->deleted_count);
    kkh_write_bytes(&out, binding->deleted, binding->deleted_count * sizeof(uint32_t));
    write_physique(&out, &asset->physique);
    if (out.size > KKH_ASSET_MAX_BYTES && !out.arena.failed) {
        kkh_arena_release(&out.arena);
        kkh_set_error(error, KKH_ERROR_TOO_LARGE, "with its images the asset is over %d bytes",
                      KKH_ASSET_MAX_BYTES);
        return NULL;
    }
    return kkh_writer_finish(&out, error);
}

/* ---- Reading ---- */

/* It remembers the first thing that was wrong, and after that gives zeros and NULLs. */
typedef struct parser {
    kkh_reader in;
    kkh_arena *arena;
    const char *fault;
} parser;

static bool is_sound(const parser *file)
{
    return !file->fault && !file->in.overrun && !file->arena->failed;
}

static void require(parser *file, bool holds, const char *what)
{
    if (!holds && is_sound(file))
        file->fault = what;
}

static uint32_t read_count(parser *file, uint32_t most, const char *what)
{
    const uint32_t count = kkh_read_u32(&file->in);
    require(file, count <= most, what);
    return is_sound(file) ? count : 0;
}

static void *read_array(parser *file, size_t count, size_t size)
{
    const uint8_t *bytes = is_sound(file) ? kkh_read_bytes(&file->in, count, size) : NULL;
    return bytes ? kkh_arena_copy(file->arena, bytes, count, size) : NULL;
}

static void read_into(parser *file, void *to, size_t size)
{
    const uint8_t *bytes = kkh_read_bytes(&file->in, 1, size);
    if (bytes)
        memcpy(to, bytes, size);
}

static void check_floats(parser *file, const float *values, size_t count, const char *what)
{
    for (size_t at = 0; is_sound(file) && at < count; at++)
        require(file, fabsf(values[at]) <= LARGEST_NUMBER, what);
}

static void check_vector(parser *file, kkh_vec3 vector, const char *what)
{
    check_floats(file, (const float[]){vector.x, vector.y, vector.z}, 3, what);
}

static void check_indices(parser *file, const uint32_t *values, size_t count, uint32_t limit,
                          const char *what)
{
    for (size_t at = 0; is_sound(file) && at < count; at++)
        require(file, values[at] < limit, what);
}

static void check_roles(parser *file, const kkh_role_weights *on)
{
    float sum = 0.0f;
    for (size_t at = 0; at < 4; at++) {
        require(file, on->roles[at] < KKH_UAL_COUNT && on->weights[at] >= 0.0f, "weights");
        sum += on->weights[at];
    }
    require(file, fabsf(sum - 1.0f) < 0.01f, "weights");
}

static const char *read_name(parser *file)
{
    const uint32_t length = read_count(file, KKH_FITTED_NAME_SIZE - 1, "names");
    const char *text = (const char *)kkh_read_bytes(&file->in, length, 1);
    require(file, text && kkh_look_printable_length((kkh_span){text, length}, length) == length, "names");
    return is_sound(file) ? kkh_arena_text(file->arena, text, length) : "";
}

static void read_images(parser *file, image_list *images)
{
    images->count = read_count(file, MOST_IMAGES, "images");
    for (uint32_t at = 0; is_sound(file) && at < images->count; at++) {
        kkh_image image = {.name = read_name(file)};
        image.size = kkh_read_u32(&file->in);
        image.data = read_array(file, image.size, 1);
        image.mime_type = image.data ? kkh_image_type((kkh_bytes){image.data, image.size}) : NULL;
        require(file, image.mime_type != NULL, "images");
        if (is_sound(file))
            kkh_image_finish(&image);
        images->items[at] = kkh_arena_copy(file->arena, &image, 1, sizeof image);
    }
}

static float read_between(parser *file, float most)
{
    const float value = kkh_read_f32(&file->in);
    require(file, value >= 0.0f && value <= most, "materials");
    return value;
}

static void read_material(parser *file, const image_list *images, kkh_material *material)
{
    for (size_t at = 0; at < 4; at++)
        material->colour[at] = read_between(file, 1.0f);
    for (size_t at = 0; at < 3; at++)
        material->emissive[at] = read_between(file, LARGEST_NUMBER);
    material->metallic = read_between(file, 1.0f);
    material->roughness = read_between(file, 1.0f);
    material->alpha_cutoff = read_between(file, 1.0f);
    material->alpha_mode = (kkh_alpha_mode)read_count(file, KKH_ALPHA_BLEND, "materials");
    material->double_sided = read_count(file, 1, "materials") != 0;
    for (size_t map = 0; map < MAPS; map++) {
        const uint32_t image = kkh_read_u32(&file->in);
        require(file, image == KKH_NONE || image < images->count, "materials");
        *map_of(material, map) = image < images->count ? images->items[image] : NULL;
    }
}

static void read_surfaces(parser *file, kkh_fitted *asset)
{
    image_list images = {0};
    read_images(file, &images);
    asset->surface_count = read_count(file, KKH_FITTED_MAX_SURFACES, "surfaces");
    require(file, asset->surface_count > 0, "surfaces");
    for (uint32_t at = 0; is_sound(file) && at < asset->surface_count; at++) {
        kkh_fitted_surface *surface = &asset->surfaces[at];
        surface->name = read_name(file);
        surface->first_vertex = asset->vertex_count;
        surface->first_index = asset->mesh.corner_count;
        surface->vertex_count = read_count(file, KKH_FITTED_MAX_VERTICES - surface->first_vertex, "surfaces");
        surface->index_count =
            read_count(file, 3 * KKH_FITTED_MAX_TRIANGLES - surface->first_index, "surfaces");
        surface->colour = kkh_read_u32(&file->in);
        require(file, surface->index_count > 0 && surface->index_count % 3 == 0, "surfaces");
        require(file, surface->colour == KKH_NONE || surface->colour < KKH_ITEM_COLOURS, "surfaces");
        read_material(file, &images, &surface->material);
        asset->vertex_count += surface->vertex_count;
        asset->mesh.corner_count += surface->index_count;
    }
}

static void read_points(parser *file, kkh_fitted *asset)
{
    kkh_point_mesh *mesh = &asset->mesh;
    mesh->count = read_count(file, asset->vertex_count, "points");
    mesh->piece_count = read_count(file, mesh->count, "rigid pieces");
    mesh->positions = read_array(file, mesh->count, 3 * sizeof(float));
    mesh->on = read_array(file, mesh->count, sizeof *mesh->on);
    mesh->pieces = read_array(file, mesh->count, sizeof(uint32_t));
    mesh->stretches = read_array(file, mesh->piece_count, sizeof(uint32_t));
    check_floats(file, mesh->positions, 3 * (size_t)mesh->count, "points");
    check_indices(file, mesh->stretches, mesh->piece_count, 2, "rigid pieces");
    for (uint32_t at = 0; is_sound(file) && at < mesh->count; at++) {
        check_roles(file, &mesh->on[at]);
        require(file, mesh->pieces[at] == KKH_NONE || mesh->pieces[at] < mesh->piece_count, "rigid pieces");
    }
}

static void read_vertices(parser *file, kkh_fitted *asset)
{
    kkh_point_mesh *mesh = &asset->mesh;
    const uint32_t count = asset->vertex_count;
    asset->point_of_vertex = read_array(file, count, sizeof(uint32_t));
    asset->shares_normal = read_array(file, count, sizeof(uint32_t));
    asset->uvs = read_array(file, count, 2 * sizeof(float));
    asset->colours = read_array(file, count, 4);
    asset->indices = read_array(file, mesh->corner_count, sizeof(uint32_t));
    mesh->corners = is_sound(file) ? KKH_NEW(file->arena, uint32_t, mesh->corner_count) : NULL;
    check_indices(file, asset->point_of_vertex, count, mesh->count, "vertices");
    for (size_t at = 0; is_sound(file) && at < 2 * (size_t)count; at++)
        require(file, fabsf(asset->uvs[at]) <= LARGEST_UV, "UVs");
    for (uint32_t at = 0; is_sound(file) && at < count; at++) {
        const uint32_t first = asset->shares_normal[at];
        require(file, first <= at && asset->point_of_vertex[first] == asset->point_of_vertex[at], "normals");
    }
    const kkh_fitted_surface *surface = asset->surfaces;
    for (uint32_t at = 0; is_sound(file) && at < mesh->corner_count; at++) {
        surface += at == surface->first_index + surface->index_count;
        require(file, asset->indices[at] - surface->first_vertex < surface->vertex_count, "triangles");
        if (is_sound(file))
            mesh->corners[at] = asset->point_of_vertex[asset->indices[at]];
    }
}

static void read_binding(parser *file, kkh_fitted *asset)
{
    kkh_mhclo *binding = &asset->binding;
    const uint32_t limit = asset->pack_vertex_count = read_count(file, KKH_MAX_PACK_VERTICES, "binding");
    binding->has_rulers = read_count(file, 1, "binding") != 0;
    read_into(file, binding->rulers, sizeof binding->rulers);
    for (const kkh_mhclo_ruler *ruler = binding->rulers; ruler < binding->rulers + 3; ruler++)
        require(file,
                ruler->from < limit && ruler->to < limit &&
                    (!binding->has_rulers || (ruler->length >= 1e-2f && ruler->length <= LARGEST_NUMBER)),
                "binding");
    const uint32_t points = asset->mesh.count;
    binding->row_count = kkh_read_u32(&file->in);
    require(file, binding->row_count == points || binding->row_count == 2 * points, "binding");
    binding->rows = read_array(file, binding->row_count, sizeof *binding->rows);
    for (uint32_t at = 0; is_sound(file) && at < binding->row_count; at++) {
        const kkh_mhclo_row *row = &binding->rows[at];
        check_indices(file, row->vertices, 3, limit, "binding");
        check_floats(file, row->weights, 3, "binding");
        check_floats(file, row->offset, 3, "binding");
    }
    asset->drape = read_array(file, points, sizeof(float));
    for (uint32_t at = 0; is_sound(file) && at < points; at++)
        require(file, asset->drape[at] >= 0.0f && asset->drape[at] <= 1.0f, "binding");
    binding->deleted_count = read_count(file, limit, "hidden vertices");
    binding->deleted = read_array(file, binding->deleted_count, sizeof(uint32_t));
    check_indices(file, binding->deleted, binding->deleted_count, limit, "hidden vertices");
}

static void read_physique(parser *file, kkh_physique *physique)
{
    read_into(file, physique->joints, sizeof physique->joints);
    read_into(file, physique->has, sizeof physique->has);
    read_into(file, &physique->head, sizeof physique->head);
    read_into(file, physique->feet, sizeof physique->feet);
    for (uint32_t role = 0; role < KKH_UAL_COUNT; role++) {
        check_vector(file, physique->joints[role], "joints");
        require(file, physique->has[role] || !kkh_role_is_essential(role), "joints");
    }
    const kkh_box boxes[] = {physique->head, physique->feet[0], physique->feet[1]};
    for (size_t at = 0; at < KKH_COUNT_OF(boxes); at++) {
        check_vector(file, boxes[at].low, "measures");
        check_vector(file, boxes[at].high, "measures");
    }
    require(file, kkh_physique_stature(physique) > 0.1f, "joints");
    physique->sample_count = read_count(file, KKH_FITTED_MAX_SAMPLES, "samples of skin");
    physique->samples = read_array(file, physique->sample_count, sizeof *physique->samples);
    for (uint32_t at = 0; is_sound(file) && at < physique->sample_count; at++) {
        check_vector(file, physique->samples[at].position, "samples of skin");
        check_vector(file, physique->samples[at].normal, "samples of skin");
        check_roles(file, &physique->samples[at].on);
    }
}

static kkh_status read_slot(kkh_bytes head, const kkh_allocator *allocator, uint32_t *slot, kkh_error *error)
{
    cJSON *json = NULL;
    KKH_TRY(kkh_json_parse(head.data, head.size, KKH_FITTED_HEAD_BYTES, allocator, &json, error));
    const kkh_status status = kkh_fitted_slot_find(kkh_json_get_string(json, "slot", ""), slot, error);
    cJSON_Delete(json);
    return status;
}

kkh_status kkh_fitted_read(kkh_arena *arena, kkh_bytes bytes, kkh_fitted *asset, kkh_error *error)
{
    parser file = {.in = {.bytes = bytes}, .arena = arena};
    kkh_bytes head = {0};
    *asset = (kkh_fitted){0};
    KKH_TRY(kkh_fitted_head(&file.in, &head, error));
    KKH_TRY(read_slot(head, &arena->allocator, &asset->slot, error));
    read_surfaces(&file, asset);
    read_points(&file, asset);
    read_vertices(&file, asset);
    read_binding(&file, asset);
    read_physique(&file, &asset->physique);
    require(&file, file.in.at == bytes.size, "length");
    if (arena->failed)
        return kkh_fail_memory(error);
    if (file.fault)
        return kkh_fail(error, KKH_ERROR_FORMAT, "it is damaged, in its %s", file.fault);
    return file.in.overrun ? kkh_fail(error, KKH_ERROR_FORMAT, "it is cut short") : KKH_OK;
}
