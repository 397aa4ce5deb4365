/* The texture of a cloud: tufts of coils, drawn hair by hair. */
#include "hair/texture/textures.h"
#include "image/noise.h"

enum {
    SIDE = KKH_HAIR_TEXTURE_SIDE,
    QUARTER = SIDE / 2,
    PELLET = 19, /* its radius, in texels */
    STEPS_PER_TURN = 8,
    STAMPS = 4 /* along each side of the solid quarter */
};

static const kkh_ink clear = {0.55f, 0.0f, 0.0f, 0.0f}, underlay = {0.4f, 1.0f, 0.0f, 0.0f};
static const float coil_hair_width = 2.2f;
static const int32_t margin = (int32_t)(0.5f * KKH_CORE_INSET * SIDE); /* round the solid quarter */

/* A ribbon of hairs wound round a line. */
typedef struct ringlet {
    float x, y;
    float run_x, run_y; /* to its end */
    float radius;
    float turns;
    float phase;
    float band; /* the fraction of each turn that the ribbon fills */
    float tilt; /* how far a turn is seen from its end, which opens it into a loop */
    float shade;
    float lean_right, lean_up; /* of its normals */
    float hair_width;
    uint32_t hairs;
    uint32_t seed;
    bool zigzag;
} ringlet;

typedef enum coil_half {
    FAR_HALF = 1,
    NEAR_HALF = 2,
    BOTH_HALVES = FAR_HALF | NEAR_HALF
} coil_half;

static void draw_coil_hair(const kkh_canvas *canvas, const ringlet *it, uint32_t index, coil_half halves)
{
    kkh_random random = {(uint64_t)it->seed << 16 | index};
    const float place = kkh_random_between(&random, -0.5f, 0.5f);
    const float stray = index % 6 == 5 ? 0.55f : 0.16f;
    const float girth = 1.0f + kkh_random_between(&random, -stray, stray) - 0.8f * place * place;
    const float slip = kkh_random_between(&random, -0.3f * stray, 0.3f * stray);
    const float shade = it->shade * kkh_random_between(&random, 0.65f, 1.15f) * (1.0f - 1.1f * place * place);
    const float end = 1.0f - kkh_random_between(&random, 0.0f, 0.14f);
    const float length = sqrtf(it->run_x * it->run_x + it->run_y * it->run_y);
    const float along_x = it->run_x / length;
    const float along_y = it->run_y / length;
    const uint32_t steps =
        (uint32_t)(it->turns * end * (it->zigzag ? 4.0f : kkh_min(4.0f + 0.8f * it->radius, STEPS_PER_TURN)));
    kkh_pen pen = {.width = it->hair_width, .ink.alpha = 1.0f, .round = 0.3f};
    for (uint32_t step = 0; step <= steps; step++) {
        const float t = end * (float)step / (float)(steps + 1);
        const float unevenness = kkh_noise1(0.45f * t * it->turns, 64, it->seed) - 0.5f;
        const float turn = it->phase + slip + t * it->turns + 0.7f * unevenness;
        const float sine = kkh_turn_sin(turn);
        const float depth = kkh_turn_cos(turn);
        const float radius = it->radius * girth * (1.0f - 0.4f * unevenness) * (1.0f - 0.35f * t * t * t);
        const float side =
            radius * sine + 0.8f * it->radius * (kkh_noise1(0.3f * t * it->turns, 64, it->seed + 1) - 0.5f);
        const float down = length * (t + (place * it->band + it->tilt * depth + 0.3f) / it->turns) * 0.95f;
        const float x = it->x + along_x * down + along_y * side;
        const float y = it->y + along_y * down - along_x * side;
        pen.ink.shade = shade * (0.62f + 0.4f * depth);
        pen.ink.right = it->lean_right + 0.6f * sine * along_y + 0.9f * place * along_x;
        pen.ink.up = it->lean_up + 0.6f * sine * along_x - 0.9f * place * along_y;
        if (step > 0 && (halves & (depth > -0.2f ? NEAR_HALF : FAR_HALF)))
            kkh_canvas_line(canvas, &pen, x, y);
        pen.x = x;
        pen.y = y;
    }
}

/* The far halves of a ribbon's hairs go under all the near halves. A pair of hairs is too thin to show that.
 */
static void draw_ringlet(const kkh_canvas *canvas, const ringlet *it)
{
    for (uint32_t i = 0; i < it->hairs && it->hairs > 2; i++)
        draw_coil_hair(canvas, it, i, FAR_HALF);
    for (uint32_t i = 0; i < it->hairs; i++)
        draw_coil_hair(canvas, it, i, it->hairs > 2 ? NEAR_HALF : BOTH_HALVES);
}

/* Coily hair gathers in small pellets. Each is lit as a ball, and the gaps between them hide a card's edge.
 */
static void draw_pellet(const kkh_canvas *canvas, ringlet it, float reach, kkh_random *random)
{
    const float middle_x = it.x;
    const float middle_y = it.y;
    const float shade = it.shade * kkh_random_between(random, 0.85f, 1.1f);
    const uint32_t count = 2 + (uint32_t)(1.1f * reach * reach / (it.radius * (float)(it.hairs + 3)));
    for (uint32_t i = 0; i < count; i++) {
        const float bearing = kkh_random_between(random, 0.0f, 1.0f);
        /* From the outside in, so that the top of the ball is drawn last. */
        const float out = sqrtf(1.0f - ((float)i + 0.5f) / (float)count);
        const float heading = kkh_random_between(random, 0.0f, 1.0f);
        it.turns = kkh_random_between(random, 1.5f, 2.6f);
        const float length = kkh_min(it.turns * it.radius * 1.7f, 0.25f * QUARTER);
        it.run_x = length * kkh_turn_cos(heading);
        it.run_y = length * kkh_turn_sin(heading);
        it.x = middle_x + reach * out * kkh_turn_cos(bearing) - 0.5f * it.run_x;
        it.y = middle_y + reach * out * kkh_turn_sin(bearing) - 0.5f * it.run_y;
        it.lean_right = 0.7f * out * kkh_turn_cos(bearing);
        it.lean_up = -0.7f * out * kkh_turn_sin(bearing);
        it.phase = kkh_random_between(random, 0.0f, 1.0f);
        it.shade = shade * kkh_lerp(1.25f, 0.75f, out * out) * kkh_random_between(random, 0.85f, 1.1f);
        it.seed = kkh_random_below(random, 1 << 20);
        draw_ringlet(canvas, &it);
    }
}

/* Pellets on a sunflower's spiral, which thins towards its rim. */
static void draw_tuft(const kkh_canvas *canvas, const ringlet *coil, uint32_t count, float reach,
                      kkh_random *random)
{
    for (uint32_t i = count; i-- > 0;) {
        const float t = ((float)i + 0.3f) / (float)count;
        const float out = reach * kkh_lerp(sqrtf(t), t, 0.3f);
        const float bearing = 0.382f * (float)i + kkh_random_between(random, -0.05f, 0.05f);
        ringlet it = *coil;
        it.x += out * kkh_turn_cos(bearing);
        it.y += out * kkh_turn_sin(bearing);
        draw_pellet(canvas, it, PELLET * kkh_random_between(random, 0.7f, 1.25f) * (1.0f - 0.3f * t), random);
    }
}

/* Lays the tuft of a quarter over the solid one, with its corner at `left` and `top`. */
static void stamp(const kkh_canvas *canvas, uint32_t quarter, int32_t left, int32_t top)
{
    for (int32_t y = top < margin ? margin : top; y < QUARTER - margin && y < top + QUARTER; y++) {
        const kkh_texel *from =
            kkh_canvas_at(canvas, quarter % 2 * QUARTER, quarter / 2 * QUARTER + (uint32_t)(y - top));
        kkh_texel *to = kkh_canvas_at(canvas, 0, (uint32_t)y);
        for (int32_t x = left < margin ? margin : left; x < QUARTER - margin && x < left + QUARTER; x++)
            if (kkh_texel_alpha(from[x - left]) > 0.5f)
                to[x] = from[x - left] | KKH_TEXEL_OPAQUE;
    }
}

static void fill_solid_quarter(const kkh_canvas *canvas, kkh_random *random)
{
    const kkh_texel ground = kkh_texel_of(underlay);
    for (int32_t y = margin; y < QUARTER - margin; y++)
        for (int32_t x = margin; x < QUARTER - margin; x++)
            *kkh_canvas_at(canvas, (uint32_t)x, (uint32_t)y) = ground;
    for (int32_t i = 0; i < STAMPS * STAMPS; i++) {
        const int32_t left =
            i % STAMPS * QUARTER / (STAMPS - 1) - (int32_t)kkh_random_below(random, 2 * PELLET);
        const int32_t top =
            i / STAMPS * QUARTER / (STAMPS - 1) - (int32_t)kkh_random_below(random, 2 * PELLET);
        stamp(canvas, 1 + (uint32_t)i % 3, left + PELLET - QUARTER / 2, top + PELLET - QUARTER / 2);
    }
}

bool kkh_draw_tufts(kkh_arena *arena, kkh_hair_pattern pattern, uint32_t coil_texels, kkh_canvas *canvas)
{
    if (!kkh_canvas_create(arena, SIDE, SIDE, clear, canvas))
        return false;
    kkh_random random = {37};
    const float radius = (float)coil_texels;
    /* Wide coils hold together as springs, and fine ones as a haze of single hairs. */
    ringlet coil = {.radius = radius,
                    .band = 0.3f,
                    .tilt = 0.4f,
                    .shade = 1.0f,
                    .hair_width = coil_hair_width,
                    .hairs = coil_texels > 12 ? coil_texels / 2 : 2,
                    .zigzag = pattern == KKH_HAIR_ZIGZAG};

    for (uint32_t cell = 1; cell < 4; cell++) {
        const uint32_t left = cell % 2 * QUARTER;
        const uint32_t top = cell / 2 * QUARTER;
        /* A clear texel around each keeps filtering from mixing it with its neighbours. */
        kkh_canvas_clip(canvas, left + 1, top + 1, QUARTER - 2, QUARTER - 2);
        coil.x = (float)left + 0.5f * QUARTER;
        coil.y = (float)top + 0.5f * QUARTER;
        const float reach = 0.45f * QUARTER - 0.6f * PELLET - 1.6f * radius;
        draw_tuft(canvas, &coil, 18 - 2 * cell, reach, &random);
    }
    fill_solid_quarter(canvas, &random);
    return true;
}
