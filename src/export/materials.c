/* Materials and their images. */
#include "export/writer.h"

#include "base/maths.h"
#include "base/sha256.h"
#include "image/png_write.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

static void encode(kkh_writer *out, const kkh_image *image)
{
    if (image->mime_type)
        kkh_write_bytes(out, image->data, image->size);
    else
        kkh_png_write(out, image->data, image->width, image->height);
}

/* Hands the image over as a file named by its content, so that people who have the same one name the same. */
static kkh_status share_image(kkh_glb_writer *glb, kkh_json_writer *json, const kkh_image *image)
{
    kkh_writer file = {.arena = kkh_arena_make(&glb->options.allocator)};
    encode(&file, image);
    kkh_status status = file.arena.failed ? kkh_fail_memory(glb->error) : KKH_OK;
    if (status == KKH_OK) {
        kkh_sha256 hash = kkh_sha256_begin();
        kkh_sha256_add(&hash, file.data, file.size);
        const kkh_digest digest = kkh_sha256_end(&hash);
        char name[40];
        (void)snprintf(name, sizeof name, "kkh-%.20s.%s", digest.hex,
                       image->mime_type && strcmp(image->mime_type, "image/jpeg") == 0 ? "jpg" : "png");
        kkh_json_string(json, "uri", name);
        if (!glb->options.files.write(glb->options.files.user, name, file.data, file.size))
            status = kkh_fail(glb->error, KKH_ERROR_FILE, "the texture %s could not be written", name);
    }
    kkh_arena_release(&file.arena);
    return status;
}

static kkh_status add_texture(kkh_glb_writer *glb, const kkh_image *image, uint32_t *texture)
{
    const uint32_t count = glb->lists[KKH_GLB_IMAGES].count;
    for (*texture = 0; *texture < count; ++*texture)
        if (kkh_same_image(glb->images[*texture], image))
            return KKH_OK;
    const kkh_image **images = (const kkh_image **)kkh_arena_grow(&glb->scratch, (void *)glb->images,
                                                                  count + 1, sizeof(kkh_image *));
    if (!images)
        return kkh_fail_memory(glb->error);
    glb->images = images;
    images[count] = image;

    kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_IMAGES, NULL);
    if (image->name)
        kkh_json_string(json, "name", image->name);
    kkh_json_string(json, "mimeType", image->mime_type ? image->mime_type : "image/png");
    if (glb->options.flags & KKH_GLB_SHARED_TEXTURES) {
        KKH_TRY(share_image(glb, json, image));
    } else {
        const size_t start = glb->binary.size;
        encode(&glb->binary, image);
        kkh_json_integer(json, "bufferView", kkh_glb_add_view(glb, start, KKH_GLB_NO_TARGET));
    }
    kkh_json_end_object(json);

    json = kkh_glb_begin(glb, KKH_GLB_TEXTURES, NULL);
    kkh_json_integer(json, "source", count);
    kkh_json_integer(json, "sampler", 0);
    kkh_json_end_object(json);
    return KKH_OK;
}

/* Only a normal map has a `scale`, and 0 leaves it out. */
static kkh_status write_texture(kkh_glb_writer *glb, kkh_json_writer *json, const char *key,
                                const kkh_image *image, float scale)
{
    uint32_t texture = 0;
    if (!image)
        return KKH_OK;
    KKH_TRY(add_texture(glb, image, &texture));
    kkh_json_begin_object(json, key);
    kkh_json_integer(json, "index", texture);
    if (scale > 0.0f)
        kkh_json_float(json, "scale", kkh_min(scale, FLT_MAX));
    kkh_json_end_object(json);
    return KKH_OK;
}

static void write_colour(kkh_json_writer *json, const char *key, const float *colour, size_t count)
{
    float clamped[4];
    for (size_t channel = 0; channel < count; channel++)
        clamped[channel] = kkh_clamp(colour[channel], 0.0f, 1.0f);
    kkh_json_floats(json, key, clamped, count);
}

kkh_status kkh_glb_add_material(kkh_glb_writer *glb, const char *name, const kkh_material *from,
                                uint32_t *material)
{
    kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_MATERIALS, material);
    kkh_json_string(json, "name", name);
    kkh_json_begin_object(json, "pbrMetallicRoughness");
    write_colour(json, "baseColorFactor", from->colour, 4);
    kkh_json_float(json, "metallicFactor", kkh_clamp(from->metallic, 0.0f, 1.0f));
    kkh_json_float(json, "roughnessFactor", kkh_clamp(from->roughness, 0.0f, 1.0f));
    KKH_TRY(write_texture(glb, json, "baseColorTexture", from->colour_image, 0.0f));
    KKH_TRY(write_texture(glb, json, "metallicRoughnessTexture", from->metallic_roughness_image, 0.0f));
    kkh_json_end_object(json);
    KKH_TRY(write_texture(glb, json, "normalTexture", from->normal_image, from->normal_scale));
    KKH_TRY(write_texture(glb, json, "occlusionTexture", from->occlusion_image, 0.0f));
    if (from->emissive[0] > 0.0f || from->emissive[1] > 0.0f || from->emissive[2] > 0.0f) {
        write_colour(json, "emissiveFactor", from->emissive, 3);
        KKH_TRY(write_texture(glb, json, "emissiveTexture", from->emissive_image, 0.0f));
    }
    if (from->alpha_mode != KKH_ALPHA_OPAQUE)
        kkh_json_string(json, "alphaMode", from->alpha_mode == KKH_ALPHA_MASK ? "MASK" : "BLEND");
    if (from->alpha_mode == KKH_ALPHA_MASK)
        kkh_json_float(json, "alphaCutoff", kkh_clamp(from->alpha_cutoff, 0.0f, 2.0f));
    if (from->double_sided)
        kkh_json_bool(json, "doubleSided", true);
    kkh_json_end_object(json);
    return KKH_OK;
}
