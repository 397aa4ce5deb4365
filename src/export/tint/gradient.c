/* The image is the plane of colour space that holds the vertices' colours best. A UV is then a linear
 * function of the colour, so interpolating one interpolates the other. */
#include "export/tint/gradient.h"

#include "geometry/box.h"
#include "image/colour.h"
#include "image/image.h"

enum {
    SIDE = 64,
    ITERATIONS = 8
};

static kkh_vec3 colour_of(const kkh_primitive *primitive, size_t vertex)
{
    const uint8_t *bytes = primitive->colours + 4 * vertex;
    return kkh_v3_scale(kkh_v3(bytes[0], bytes[1], bytes[2]), 1.0f / 255.0f);
}

/* The direction square to `taken` in which the colours vary most, by power iteration. */
static kkh_vec3 principal_axis(const kkh_primitive *primitive, kkh_vec3 mean, kkh_vec3 taken)
{
    kkh_vec3 axis = kkh_v3_unit(kkh_v3_reject(kkh_v3(0.8f, 0.1f, 0.3f), taken));
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        kkh_vec3 sum = {0};
        for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
            const kkh_vec3 offset = kkh_v3_reject(kkh_v3_sub(colour_of(primitive, vertex), mean), taken);
            sum = kkh_v3_add_scaled(sum, offset, kkh_v3_dot(offset, axis));
        }
        axis = kkh_v3_length(sum) > 1e-6f ? kkh_v3_unit(sum) : axis;
    }
    return axis;
}

bool kkh_tint_make_gradient(kkh_arena *arena, kkh_primitive *primitive)
{
    kkh_image *image = KKH_NEW(arena, kkh_image, 1);
    uint8_t *pixels = image ? kkh_image_create(arena, primitive->name, SIDE, SIDE, image) : NULL;
    if (!pixels)
        return false;
    kkh_vec3 mean = {0};
    for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++)
        mean = kkh_v3_add_scaled(mean, colour_of(primitive, vertex), 1.0f / (float)primitive->vertex_count);
    const kkh_vec3 across = principal_axis(primitive, mean, kkh_v3(0.0f, 0.0f, 0.0f));
    const kkh_vec3 down = principal_axis(primitive, mean, across);
    kkh_box box = {{-1e-3f, -1e-3f, 0.0f}, {1e-3f, 1e-3f, 0.0f}};
    for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        const kkh_vec3 offset = kkh_v3_sub(colour_of(primitive, vertex), mean);
        float *uv = primitive->uvs + 2 * vertex;
        uv[0] = kkh_v3_dot(offset, across);
        uv[1] = kkh_v3_dot(offset, down);
        kkh_box_add(&box, kkh_v3(uv[0], uv[1], 0.0f));
    }
    /* The image repeats, so the colours keep to its middle, away from what mip maps would mix in. */
    const float margin = SIDE / 8.0f;
    const kkh_vec3 texel = kkh_v3_scale(kkh_box_size(box), 1.0f / (SIDE - 2.0f * margin));
    for (float *uv = primitive->uvs; uv < primitive->uvs + 2 * (size_t)primitive->vertex_count; uv += 2) {
        uv[0] = ((uv[0] - box.low.x) / texel.x + margin) / SIDE;
        uv[1] = ((uv[1] - box.low.y) / texel.y + margin) / SIDE;
    }
    kkh_srgb_table table;
    kkh_srgb_table_fill(&table);
    for (size_t y = 0; y < SIDE; y++) {
        const kkh_vec3 start =
            kkh_v3_add_scaled(mean, down, box.low.y + ((float)y + 0.5f - margin) * texel.y);
        for (size_t x = 0; x < SIDE; x++)
            kkh_put_srgb(&table, pixels + 4 * (y * SIDE + x),
                         kkh_v3_add_scaled(start, across, box.low.x + ((float)x + 0.5f - margin) * texel.x));
    }
    primitive->material.colour_image = image;
    return true;
}
