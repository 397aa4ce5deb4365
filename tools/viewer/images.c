/* A figure's textures. */
#include "studio.h"

#include <limits.h>
#include <stb_image.h>
#include <string.h>

static void list_images(const kkh_material *material, const kkh_image *images[MATERIAL_UNITS])
{
    images[UNIT_COLOUR] = material->colour_image;
    images[UNIT_NORMAL] = material->normal_image;
    images[UNIT_METALLIC_ROUGHNESS] = material->metallic_roughness_image;
    images[UNIT_OCCLUSION] = material->occlusion_image;
    images[UNIT_EMISSIVE] = material->emissive_image;
}

static bool holds_colours(int unit)
{
    return unit == UNIT_COLOUR || unit == UNIT_EMISSIVE;
}

static const viewer_texture *find_texture(const viewer_figure *figure, const kkh_image *image, bool srgb)
{
    for (size_t texture = 0; image && texture < figure->texture_count; texture++)
        if (figure->textures[texture].image == image && figure->textures[texture].srgb == srgb)
            return &figure->textures[texture];
    return NULL;
}

static void upload_pixels(viewer_studio *studio, viewer_texture *texture, const uint8_t *pixels, int width,
                          int height)
{
    const viewer_gl *gl = &studio->gl;
    gl->GenTextures(1, &texture->name);
    gl->BindTexture(GL_TEXTURE_2D, texture->name);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    gl->TexImage2D(GL_TEXTURE_2D, 0, texture->srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, width, height, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, pixels);
    gl->GenerateMipmap(GL_TEXTURE_2D);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    texture->bytes = 4 * (size_t)width * (size_t)height;
    studio->uploaded_bytes += texture->bytes;
}

static void upload_image(viewer_studio *studio, viewer_texture *texture)
{
    const int largest_side = 8192;
    const kkh_image *image = texture->image;
    if (!image->mime_type) {
        upload_pixels(studio, texture, image->data, (int)image->width, (int)image->height);
        return;
    }
    int width = 0;
    int height = 0;
    const int size = image->size <= INT_MAX ? (int)image->size : 0;
    const bool fits = stbi_info_from_memory(image->data, size, &width, &height, NULL) &&
                      width <= largest_side && height <= largest_side;
    uint8_t *pixels = fits ? stbi_load_from_memory(image->data, size, &width, &height, NULL, 4) : NULL;
    const char *name = image->name ? image->name : "";
    if (pixels)
        upload_pixels(studio, texture, pixels, width, height);
    else
        kkh_note(&studio->reporter, KKH_NOTE_SKIPPED, name,
                 "The image \"%s\" is damaged or over %d pixels a side, and is not drawn.", name,
                 largest_side);
    stbi_image_free(pixels);
}

static bool decode(void *user, const kkh_image *file, uint32_t width, uint32_t height, uint8_t *pixels)
{
    (void)user;
    int size[2] = {0, 0};
    uint8_t *read = file->size <= INT_MAX
                        ? stbi_load_from_memory(file->data, (int)file->size, &size[0], &size[1], NULL, 4)
                        : NULL;
    const bool matches = read && (uint32_t)size[0] == width && (uint32_t)size[1] == height;
    if (matches)
        memcpy(pixels, read, 4 * (size_t)width * height);
    stbi_image_free(read);
    return matches;
}

kkh_image_decoder viewer_image_decoder(void)
{
    return (kkh_image_decoder){decode, NULL};
}

/* An image with no id is uploaded each time. False if memory ran out. */
static bool acquire(viewer_studio *studio, const kkh_image *image, bool srgb, viewer_texture *texture)
{
    size_t at = 0;
    while (at < studio->texture_count &&
           (image->id == 0 || studio->textures[at].id != image->id || studio->textures[at].srgb != srgb))
        at++;
    if (at == studio->texture_count) {
        viewer_texture *textures = kkh_arena_grow(&studio->arena, studio->textures, at + 1, sizeof *textures);
        if (!textures)
            return false;
        studio->textures = textures;
        textures[studio->texture_count++] = (viewer_texture){.image = image, .id = image->id, .srgb = srgb};
        upload_image(studio, &textures[at]);
    }
    studio->textures[at].users++;
    *texture = studio->textures[at];
    texture->image = image;
    return true;
}

static void release(viewer_studio *studio, const viewer_texture *textures, size_t count)
{
    for (const viewer_texture *texture = textures; count > 0; texture++, count--) {
        viewer_texture *shared = studio->textures;
        while (shared->name != texture->name || shared->id != texture->id || shared->srgb != texture->srgb)
            shared++;
        if (--shared->users > 0)
            continue;
        studio->gl.DeleteTextures(1, &shared->name);
        *shared = studio->textures[--studio->texture_count];
    }
}

/* The old textures are released last, so that those which stay are not uploaded again. */
kkh_status viewer_upload_images(viewer_figure *figure, kkh_error *error)
{
    const kkh_body *body = figure->body;
    viewer_texture *old = figure->textures;
    const size_t old_count = figure->texture_count;
    viewer_texture *fresh =
        KKH_NEW(&figure->arena, viewer_texture, (size_t)MATERIAL_UNITS * body->surface_count);
    if (!fresh)
        return kkh_fail_memory(error);
    figure->textures = fresh;
    figure->texture_count = 0;
    bool has_room = true;
    for (uint32_t surface = 0; surface < body->surface_count; surface++) {
        const kkh_image *images[MATERIAL_UNITS];
        list_images(body->surfaces[surface].material, images);
        for (int unit = 0; has_room && unit < MATERIAL_UNITS; unit++) {
            if (!images[unit] || find_texture(figure, images[unit], holds_colours(unit)))
                continue;
            has_room =
                acquire(figure->studio, images[unit], holds_colours(unit), &fresh[figure->texture_count]);
            figure->texture_count += has_room;
        }
    }
    release(figure->studio, old, old_count);
    kkh_arena_free(&figure->arena, old);
    return has_room ? KKH_OK : kkh_fail_memory(error);
}

void viewer_delete_images(viewer_figure *figure)
{
    release(figure->studio, figure->textures, figure->texture_count);
    figure->texture_count = 0;
}

uint64_t viewer_texture_bytes(const viewer_studio *studio)
{
    uint64_t bytes = 0;
    for (size_t at = 0; at < studio->texture_count; at++)
        bytes += studio->textures[at].bytes;
    return bytes;
}

unsigned viewer_bind_images(const viewer_figure *figure, const kkh_material *material)
{
    static const unsigned feature_of[MATERIAL_UNITS] = {FEATURE_COLOUR_IMAGE, FEATURE_NORMAL_IMAGE,
                                                        FEATURE_OTHER_IMAGES, FEATURE_OTHER_IMAGES,
                                                        FEATURE_OTHER_IMAGES};
    const viewer_gl *gl = &figure->studio->gl;
    const kkh_image *images[MATERIAL_UNITS];
    list_images(material, images);
    unsigned features = 0;
    for (int unit = 0; unit < MATERIAL_UNITS; unit++) {
        const viewer_texture *texture = find_texture(figure, images[unit], holds_colours(unit));
        const bool present = texture && texture->name;
        gl->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        gl->BindTexture(GL_TEXTURE_2D, present ? texture->name : figure->studio->white_texture);
        features |= present ? feature_of[unit] : 0;
    }
    return features;
}
