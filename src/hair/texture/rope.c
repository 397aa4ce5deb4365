/* The texture round a braid, a twist or a loc. */
#include "hair/texture/textures.h"
#include "image/noise.h"

enum {
    WIDTH = 128,
    HEIGHT = 256,
    LOC_FIBRES = 2600
};

/* Short fibres every which way, drawn again wherever they run off an edge. */
static void draw_fuzz(const kkh_canvas *canvas, uint32_t count)
{
    kkh_random random = {41};
    for (uint32_t i = 0; i < count; i++) {
        const float x = kkh_random_between(&random, 0.0f, WIDTH);
        const float y = kkh_random_between(&random, 0.0f, HEIGHT);
        const float heading = kkh_random_between(&random, 0.0f, 1.0f);
        kkh_pen pen = {.width = 1.8f, .ink.alpha = 0.6f};
        pen.ink.shade = kkh_random_between(&random, 0.25f, 1.0f);
        pen.ink.right = kkh_random_between(&random, -0.8f, 0.8f);
        pen.ink.up = kkh_random_between(&random, -0.8f, 0.8f);
        for (uint32_t copy = 0; copy < 4; copy++) {
            pen.x = x + (copy % 2 ? (x < 0.5f * WIDTH ? WIDTH : -WIDTH) : 0.0f);
            pen.y = y + (copy / 2 ? (y < 0.5f * HEIGHT ? HEIGHT : -HEIGHT) : 0.0f);
            kkh_canvas_line(canvas, &pen, pen.x + 16.0f * kkh_turn_cos(heading),
                            pen.y + 6.0f * kkh_turn_sin(heading));
        }
    }
}

static void find_row(kkh_hair_pattern pattern, uint32_t y, kkh_rope_point *row)
{
    for (uint32_t x = 0; x < WIDTH; x++)
        row[x] = kkh_rope_at(pattern, ((float)x + 0.5f) / WIDTH, ((float)y + 0.5f) / HEIGHT);
}

bool kkh_draw_rope(kkh_arena *arena, kkh_hair_pattern pattern, kkh_canvas *canvas)
{
    if (!kkh_canvas_create(arena, WIDTH, HEIGHT, (kkh_ink){0}, canvas))
        return false;
    kkh_noise_tile noise;
    kkh_noise_tile_fill(&noise, 43);
    kkh_rope_point rows[3][WIDTH]; /* the one in hand and those on either side, by turns */
    find_row(pattern, HEIGHT - 1, rows[2]);
    find_row(pattern, 0, rows[0]);
    for (uint32_t y = 0; y < HEIGHT; y++) {
        const kkh_rope_point *above = rows[(y + 2) % 3], *row = rows[y % 3], *below = rows[(y + 1) % 3];
        find_row(pattern, y + 1, rows[(y + 1) % 3]);
        for (uint32_t x = 0; x < WIDTH; x++) {
            const kkh_rope_point at = row[x];
            const float hairs = kkh_noise_tile_at(&noise, 7.0f * at.across + 32.0f, (float)at.strand) - 0.5f;
            const float rise_right = row[(x + 1) % WIDTH].height - row[(x + WIDTH - 1) % WIDTH].height;
            const float rise_down = below[x].height - above[x].height;
            *kkh_canvas_at(canvas, x, y) =
                kkh_texel_of((kkh_ink){(0.1f + 0.85f * at.height * at.height) * (1.0f + 0.5f * hairs), 1.0f,
                                       kkh_clamp(-4.5f * rise_right, -1.0f, 1.0f),
                                       kkh_clamp(4.5f * rise_down, -1.0f, 1.0f) + 0.4f * hairs});
        }
    }
    draw_fuzz(canvas, pattern == KKH_HAIR_LOC ? LOC_FIBRES : pattern == KKH_HAIR_TWIST ? LOC_FIBRES / 8 : 0);
    return true;
}
