#include "garment/print.h"

#include "garment/cut/fabric.h"
#include "image/colour.h"
#include "image/image.h"

#include <string.h>

enum {
    REPEATS = 4, /* of a print along each side of the image */
    MOST_REPEAT = KKH_WEAVE_SIDE / REPEATS,
    DISTANT_SIDE = 64
};

#define PALE_GROUND 0.3f /* the luminance above which the usual ink is dark */

kkh_vec3 kkh_usual_ink(kkh_vec3 ground, uint32_t ink)
{
    const kkh_vec3 navy = {0.02f, 0.035f, 0.1f};
    const kkh_vec3 ivory = {0.8f, 0.78f, 0.72f};
    if (ink == 2)
        return kkh_v3_scale(ground, 0.35f);
    return kkh_luminance(ground) > PALE_GROUND ? navy : ivory;
}

bool kkh_printed_cloth_make(kkh_arena *arena, const kkh_print *print, const kkh_image *weave, uint32_t lod,
                            kkh_printed_cloth *cloth)
{
    const bool is_distant = lod >= KKH_FIRST_DISTANT_LEVEL;
    const uint32_t side = is_distant ? DISTANT_SIDE : KKH_WEAVE_SIDE;
    *cloth = (kkh_printed_cloth){.print = print, .weave = is_distant ? NULL : weave};
    cloth->pixels = kkh_image_create(arena, "print", side, side, &cloth->image);
    cloth->image.per_person = true;
    return cloth->pixels != NULL;
}

/* It lies on the outline of a figure, where it is not noticed. */
uint32_t kkh_printed_cloth_blank(const kkh_printed_cloth *cloth, size_t axis)
{
    const kkh_print_figure *figure = &cloth->print->figures[0];
    const bool is_narrower = (figure->size[0] < figure->size[1]) == (axis == 0);
    const float place = figure->middle[axis] + (is_narrower ? 0.5f * figure->size[axis] : 0.0f);
    const uint32_t side = cloth->image.width / REPEATS;
    return side + (uint32_t)(place * (float)side);
}

/* From the middle of a texel to the nearest copy of a place, in shares of the repeat. */
static float distance_to(float place, uint32_t texel, uint32_t side)
{
    const float apart = fabsf(((float)texel + 0.5f) / (float)side - place);
    return kkh_min(apart, 1.0f - apart);
}

/* How far inside a figure's outline a point is. */
static float depth_in(const kkh_print_figure *figure, float across, float down)
{
    const float half_x = 0.5f * figure->size[0];
    const float half_y = 0.5f * figure->size[1];
    if (figure->shape == KKH_FIGURE_BOX)
        return kkh_min(half_x - across, half_y - down);
    const float x = across / half_x;
    const float y = down / half_y;
    return (1.0f - (figure->shape == KKH_FIGURE_OVAL ? sqrtf(x * x + y * y) : x + y)) *
           kkh_min(half_x, half_y);
}

static void stamp(const kkh_print_figure *figure, const uint8_t ink[4], uint32_t side, uint8_t *repeat)
{
    for (uint32_t y = 0; y < side; y++) {
        const float down = distance_to(figure->middle[1], y, side);
        for (uint32_t x = 0; down < 0.5f * figure->size[1] + 1.0f / (float)side && x < side; x++) {
            const float texels =
                (float)side * depth_in(figure, distance_to(figure->middle[0], x, side), down);
            const uint32_t share = kkh_unit_byte(figure->opacity * kkh_min(texels + 0.5f, 1.0f));
            uint8_t *pixel = repeat + 4 * ((size_t)y * side + x);
            for (size_t channel = 0; share > 0 && channel < 3; channel++)
                pixel[channel] = (uint8_t)((ink[channel] * share + pixel[channel] * (255 - share)) / 255);
        }
    }
}

static void weave_row(const uint8_t *restrict from, const uint8_t *restrict weave, size_t size,
                      uint8_t *restrict to)
{
    for (size_t at = 0; at < size; at++)
        to[at] = (uint8_t)((from[at] * weave[at] + 255) >> 8);
}

kkh_vec3 kkh_printed_cloth_draw(kkh_printed_cloth *cloth, const kkh_vec3 inks[3])
{
    const kkh_print *print = cloth->print;
    kkh_vec3 brightest = kkh_v3_max(inks[0], kkh_v3(1e-4f, 1e-4f, 1e-4f));
    for (uint32_t at = 0; at < print->figure_count; at++)
        brightest = kkh_v3_max(brightest, inks[print->figures[at].ink]);
    uint8_t bytes[3][4];
    for (size_t ink = 0; ink < 3; ink++) {
        kkh_put_rgb(bytes[ink], kkh_v3(kkh_linear_to_srgb(kkh_min(inks[ink].x / brightest.x, 1.0f)),
                                       kkh_linear_to_srgb(kkh_min(inks[ink].y / brightest.y, 1.0f)),
                                       kkh_linear_to_srgb(kkh_min(inks[ink].z / brightest.z, 1.0f))));
        bytes[ink][3] = 255;
    }
    const uint32_t side = cloth->image.width / REPEATS;
    const size_t row_size = 4 * (size_t)side;
    uint8_t repeat[4 * MOST_REPEAT * MOST_REPEAT];
    for (size_t texel = 0; texel < (size_t)side * side; texel++)
        memcpy(repeat + 4 * texel, bytes[0], 4);
    for (uint32_t at = 0; at < print->figure_count; at++)
        stamp(&print->figures[at], bytes[print->figures[at].ink], side, repeat);

    const uint8_t *weave = cloth->weave ? cloth->weave->data : NULL;
    for (size_t run = 0; run < (size_t)REPEATS * cloth->image.height; run++) {
        const uint8_t *from = repeat + run / REPEATS % side * row_size;
        const size_t threads = weave ? cloth->weave->width : 1; /* a small weave is tiled */
        const size_t start = run / REPEATS % threads * threads + run % REPEATS * side % threads;
        if (weave)
            weave_row(from, weave + 4 * start, row_size, cloth->pixels + run * row_size);
        else
            memcpy(cloth->pixels + run * row_size, from, row_size);
    }
    const size_t blank =
        kkh_printed_cloth_blank(cloth, 1) * cloth->image.width + kkh_printed_cloth_blank(cloth, 0);
    memset(cloth->pixels + 4 * blank, 255, 4);
    /* The repeat and the weave settle every pixel, and are far less to hash. */
    cloth->image.id = kkh_content_id(weave ? cloth->weave->id : 0, repeat, row_size * side);
    return brightest;
}
