#include "audit.h"

#include "body/check.h"
#include "budget/atlas.h"

#include <stdlib.h>

uint64_t texture_bytes_of(const kkh_body *body)
{
    uint64_t ids[256], bytes = 0;
    size_t count = 0;
    for (size_t at = 0; at < (size_t)KKH_MAPS * body->surface_count; at++) {
        const kkh_image *image = kkh_material_map(body->surfaces[at / KKH_MAPS].material, at % KKH_MAPS);
        size_t seen = 0;
        while (image && seen < count && ids[seen] != image->id)
            seen++;
        if (!image || seen < count)
            continue;
        assert_true(image->id != 0 && count < KKH_COUNT_OF(ids));
        ids[count++] = image->id;
        bytes += 4 * (uint64_t)kkh_image_extent(image).width * kkh_image_extent(image).height;
    }
    return bytes;
}

void assert_within(const kkh_body *body, const kkh_budget *budget)
{
    kkh_error error;
    assert_ok(kkh_body_check(body, &error), error);
    bool *used = calloc(body->vertex_count, sizeof *used);
    uint32_t drawn = 0, used_count = 0;
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++) {
        for (uint32_t at = 0; used && at < surface->index_count; at++, drawn++) {
            used_count += !used[body->indices[surface->first_index + at]];
            used[body->indices[surface->first_index + at]] = true;
        }
        if (budget && (budget->flags & KKH_BUDGET_NO_BLENDING))
            assert_int_not_equal(surface->material->alpha_mode, KKH_ALPHA_BLEND);
    }
    free(used);
    assert_int_equal(used_count, body->vertex_count);
    assert_int_equal(drawn, body->index_count);
    for (const float *four = body->weights; four < body->weights + 4 * (size_t)body->vertex_count; four += 4)
        assert_true(fabsf(four[0] + four[1] + four[2] + four[3] - 1.0f) < 1e-4f && four[0] >= four[1]);
    if (!budget)
        return;
    assert_in_range(body->index_count / 3, 1, budget->triangles);
    assert_in_range(body->surface_count, 1, budget->draws);
    assert_in_range(body->rig->joint_count, 1, budget->joints);
    assert_in_range(texture_bytes_of(body), 0, budget->texture_bytes);
    assert_in_range(body->vertex_count, 3, 65535);
}

void colour_in_triangle(const kkh_body *body, const kkh_material *material, const uint32_t *corners,
                        float rgba[4])
{
    const kkh_image *image = material->colour_image;
    float uv[2] = {0.0f, 0.0f};
    for (size_t at = 0; at < 6; at++)
        uv[at % 2] += body->uvs[2 * (size_t)corners[at / 2] + at % 2] / 3.0f;
    for (size_t channel = 0; channel < 4; channel++) {
        float sum = 0.0f;
        for (size_t corner = 0; corner < 3; corner++)
            sum += body->colours ? (float)body->colours[4 * (size_t)corners[corner] + channel] : 255.0f;
        rgba[channel] = material->colour[channel] * sum / (3.0f * 255.0f);
        if (!image)
            continue;
        const size_t x = (size_t)((uv[0] - floorf(uv[0])) * (float)image->width) % image->width;
        const size_t y = (size_t)((uv[1] - floorf(uv[1])) * (float)image->height) % image->height;
        const float texel = (float)image->data[4 * (y * image->width + x) + channel] / 255.0f;
        rgba[channel] *= channel < 3 ? kkh_srgb_to_linear(texel) : texel;
    }
}

kkh_look dressed_look(uint64_t seed)
{
    kkh_look look;
    kkh_look_init(&look, test_pack());
    assert_int_equal(kkh_look_randomise(&look, seed, NULL, NULL), KKH_OK);
    return look;
}
