#include "hair/texture/canvas.h"

#include "base/random.h"

enum {
    SHADES = 512
};

bool kkh_canvas_create(kkh_arena *arena, uint32_t width, uint32_t height, kkh_texel ground,
                       kkh_canvas *canvas)
{
    const size_t count = (size_t)width * height;
    *canvas = (kkh_canvas){
        width, height, KKH_NEW_RAW(arena, kkh_texel, count), {0, 0, (int32_t)width, (int32_t)height}};
    for (size_t i = 0; canvas->texels && i < count; i++)
        canvas->texels[i] = ground;
    return canvas->texels != NULL;
}

static int32_t ceiling_within(float value, int32_t low, int32_t high)
{
    return high - (int32_t)((float)high - kkh_clamp(value, (float)low, (float)high));
}

void kkh_canvas_line(const kkh_canvas *canvas, kkh_pen *pen, float x, float y)
{
    const float from[2] = {pen->x - 0.5f, pen->y - 0.5f};
    const float run[2] = {x - pen->x, y - pen->y};
    pen->x = x;
    pen->y = y;
    const size_t major = fabsf(run[1]) > fabsf(run[0]);
    const size_t minor = 1 - major;
    if (fabsf(run[major]) < 1e-6f)
        return;
    const float slope = run[minor] / run[major];
    const float slant = 1.0f / sqrtf(1.0f + slope * slope);
    const float reach = 0.5f * pen->width + 0.5f;
    const float lean = pen->round * slant / reach;
    const float lean_right = major ? lean : -slope * lean;
    const float lean_up = major ? slope * lean : -lean;
    const size_t strides[2] = {1, canvas->width};
    const int32_t *clip = canvas->clip;
    const kkh_texel ink = pen->ink;
    const int32_t end = ceiling_within(from[major] + kkh_max(run[major], 0.0f), clip[major], clip[major + 2]);
    for (int32_t i = ceiling_within(from[major] + kkh_min(run[major], 0.0f), clip[major], clip[major + 2]);
         i < end; i++) {
        const float middle = from[minor] + slope * ((float)i - from[major]);
        const int32_t last = ceiling_within(middle + reach / slant, clip[minor], clip[minor + 2]);
        for (int32_t j = ceiling_within(middle - reach / slant, clip[minor], clip[minor + 2]); j < last;
             j++) {
            const float off = ((float)j - middle) * slant;
            const float cover = ink.alpha * kkh_clamp(reach - fabsf(off), 0.0f, 1.0f);
            kkh_texel *texel = &canvas->texels[(size_t)i * strides[major] + (size_t)j * strides[minor]];
            texel->shade += (ink.shade - texel->shade) * cover;
            texel->alpha += (1.0f - texel->alpha) * cover;
            texel->right += (ink.right + lean_right * off - texel->right) * cover;
            texel->up += (ink.up + lean_up * off - texel->up) * cover;
        }
    }
}

static uint8_t to_byte(float value)
{
    return (uint8_t)(kkh_clamp(value, 0.0f, 1.0f) * 255.0f + 0.5f);
}

const kkh_hair_pictures *kkh_canvas_finish(kkh_arena *arena, const kkh_canvas *canvas,
                                           const char *colour_name, const char *normal_name)
{
    const size_t size = (size_t)canvas->width * canvas->height * 4;
    kkh_hair_pictures *pictures = KKH_NEW(arena, kkh_hair_pictures, 1);
    uint8_t *colours = KKH_NEW_RAW(arena, uint8_t, size);
    uint8_t *normals = KKH_NEW_RAW(arena, uint8_t, size);
    if (!pictures || !colours || !normals)
        return NULL;
    uint8_t greys[SHADES + 1];
    for (uint32_t i = 0; i <= SHADES; i++)
        greys[i] = to_byte(kkh_linear_to_srgb((float)i / SHADES));
    for (size_t at = 0; at < size; at += 4) {
        const kkh_texel texel = canvas->texels[at / 4];
        colours[at] = colours[at + 1] = colours[at + 2] =
            greys[(uint32_t)(kkh_clamp(texel.shade, 0.0f, 1.0f) * SHADES)];
        colours[at + 3] = to_byte(texel.alpha);
        const kkh_vec3 normal = kkh_v3_unit(kkh_v3(texel.right, texel.up, 1.0f));
        normals[at] = to_byte(0.5f + 0.5f * normal.x);
        normals[at + 1] = to_byte(0.5f + 0.5f * normal.y);
        normals[at + 2] = to_byte(0.5f + 0.5f * normal.z);
        normals[at + 3] = 255;
    }
    pictures->colour = (kkh_image){colour_name, NULL, canvas->width, canvas->height, colours, size};
    pictures->normal = (kkh_image){normal_name, NULL, canvas->width, canvas->height, normals, size};
    kkh_arena_free(arena, canvas->texels);
    return pictures;
}

static float lattice(uint32_t at, uint32_t seed)
{
    return (float)(uint32_t)(kkh_scramble(((uint64_t)seed << 32 | at) + 0x9E3779B97F4A7C15u) >> 40) /
           16777216.0f;
}

float kkh_hair_noise(float at, uint32_t period, uint32_t seed)
{
    const float shifted = at + 16.0f * (float)period;
    const uint32_t whole = (uint32_t)kkh_max(shifted, 0.0f);
    return kkh_lerp(lattice(whole % period, seed), lattice((whole + 1) % period, seed),
                    kkh_smoothstep(0.0f, 1.0f, shifted - (float)whole));
}
