#include "makehuman/maps.h"

#include "image/colour.h"
#include "image/image.h"
#include "image/png_read.h"

#include <string.h>

/* `pixels` has no data if the file is not a PNG that can be read. */
static kkh_status decode(kkh_arena *arena, const kkh_image *file, kkh_image *pixels, kkh_error *error)
{
    *pixels = (kkh_image){0};
    if (file && kkh_png_read(arena, (kkh_bytes){file->data, file->size}, pixels, NULL) == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    return KKH_OK;
}

/* `colour` may have no data, for white. The result has the size of the larger of the two. */
static const kkh_image *merge_alpha(kkh_arena *arena, const kkh_image *colour, const kkh_image *grey,
                                    float strength, const char *name)
{
    const kkh_image *larger = colour->size > grey->size ? colour : grey;
    const size_t width = larger->width, height = larger->height;
    kkh_image *merged = KKH_NEW(arena, kkh_image, 1);
    uint8_t *texel = merged ? kkh_image_create(arena, name, larger->width, larger->height, merged) : NULL;
    if (!texel)
        return NULL;
    memset(texel, 255, merged->size);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++, texel += 4) {
            const uint8_t *mask =
                grey->data + 4 * (y * grey->height / height * grey->width + x * grey->width / width);
            if (colour->data)
                memcpy(texel,
                       colour->data +
                           4 * (y * colour->height / height * colour->width + x * colour->width / width),
                       4);
            const float kept = kkh_lerp(1.0f, (float)(mask[0] * mask[3]) / (255.0f * 255.0f), strength);
            texel[3] = kkh_unit_byte(kept * (float)texel[3] / 255.0f);
        }
    }
    kkh_image_finish(merged);
    return merged;
}

static kkh_status read_colour(kkh_arena *arena, kkh_arena *scratch, const kkh_mhmat *mhmat,
                              kkh_asset_maps *maps, kkh_error *error)
{
    const kkh_image *diffuse = maps->images[KKH_MHMAT_DIFFUSE];
    const kkh_image *transparency = maps->images[KKH_MHMAT_TRANSPARENCY];
    kkh_image colour, grey;
    KKH_TRY(decode(scratch, diffuse, &colour, error));
    KKH_TRY(decode(scratch, transparency, &grey, error));
    const bool merges = grey.data && (colour.data || !diffuse);
    if (merges) {
        const kkh_image *merged = merge_alpha(arena, &colour, &grey, mhmat->transparency_strength,
                                              diffuse ? diffuse->name : transparency->name);
        if (!merged)
            return kkh_fail_memory(error);
        maps->images[KKH_MHMAT_DIFFUSE] = merged;
        colour = *merged;
    }
    if (colour.data) {
        kkh_texture_summary *summary = KKH_NEW(arena, kkh_texture_summary, 1);
        if (!summary || !kkh_texture_summarise(arena, &colour, summary))
            return kkh_fail_memory(error);
        maps->colour = summary;
    }
    if (transparency && !merges)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                        "a transparency map and its diffuse map must be sound PNGs");
    return KKH_OK;
}

kkh_status kkh_asset_maps_read_colour(kkh_arena *arena, const kkh_mhmat *mhmat, kkh_asset_maps *maps,
                                      kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const kkh_status status = read_colour(arena, &scratch, mhmat, maps, error);
    kkh_arena_release(&scratch);
    return status;
}

kkh_status kkh_asset_maps_scale_normals(kkh_arena *arena, const kkh_mhmat *mhmat, kkh_asset_maps *maps,
                                        kkh_error *error)
{
    const kkh_image **map = &maps->images[KKH_MHMAT_NORMAL];
    const float strength = mhmat->normal_strength;
    if (strength == 0.0f)
        *map = NULL;
    if (!*map || strength == 1.0f)
        return KKH_OK;
    kkh_image pixels;
    KKH_TRY(decode(arena, *map, &pixels, error));
    if (!pixels.data)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                        "normalmapIntensity needs a normal map that is a sound PNG");
    for (uint8_t *texel = (uint8_t *)pixels.data; texel < pixels.data + pixels.size; texel += 4) {
        const kkh_vec3 normal =
            kkh_v3_unit_or(kkh_v3(strength * ((float)texel[0] - 127.5f),
                                  strength * ((float)texel[1] - 127.5f), (float)texel[2] - 127.5f),
                           kkh_v3(0.0f, 0.0f, 1.0f));
        kkh_put_rgb(texel, kkh_v3_lerp(normal, KKH_WHITE, 0.5f));
    }
    pixels.name = (*map)->name;
    kkh_image_finish(&pixels);
    *map = kkh_arena_copy(arena, &pixels, 1, sizeof pixels);
    return *map ? KKH_OK : kkh_fail_memory(error);
}
