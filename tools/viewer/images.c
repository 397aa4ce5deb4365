/* A figure's textures. */
#include "studio.h"

#include <limits.h>
#include <stb_image.h>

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
    if (!texture->name)
        gl->GenTextures(1, &texture->name);
    gl->BindTexture(GL_TEXTURE_2D, texture->name);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    gl->TexImage2D(GL_TEXTURE_2D, 0, texture->srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, width, height, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, pixels);
    gl->GenerateMipmap(GL_TEXTURE_2D);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    studio->uploaded_bytes += (uint64_t)width * (uint64_t)height * 4;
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

kkh_status viewer_upload_images(viewer_figure *figure, bool again, kkh_error *error)
{
    for (size_t texture = 0; again && texture < figure->texture_count; texture++)
        if (!figure->textures[texture].image->mime_type)
            upload_image(figure->studio, &figure->textures[texture]);
    for (uint32_t surface = 0; surface < figure->body->surface_count; surface++) {
        const kkh_image *images[MATERIAL_UNITS];
        list_images(figure->body->surfaces[surface].material, images);
        for (int unit = 0; unit < MATERIAL_UNITS; unit++) {
            if (!images[unit] || find_texture(figure, images[unit], holds_colours(unit)))
                continue;
            viewer_texture *textures =
                kkh_arena_grow(&figure->arena, figure->textures, figure->texture_count + 1, sizeof *textures);
            if (!textures)
                return kkh_fail_memory(error);
            figure->textures = textures;
            textures[figure->texture_count] = (viewer_texture){images[unit], holds_colours(unit), 0};
            upload_image(figure->studio, &textures[figure->texture_count++]);
        }
    }
    return KKH_OK;
}

void viewer_delete_images(viewer_figure *figure)
{
    for (size_t texture = 0; texture < figure->texture_count; texture++)
        figure->studio->gl.DeleteTextures(1, &figure->textures[texture].name);
    figure->texture_count = 0;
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
