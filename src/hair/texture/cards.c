/* The textures on cards: straight locks, ringlets, and tufts of coils. */
#include "hair/texture/textures.h"
#include "image/noise.h"

enum {
    SIDE = KKH_HAIR_TEXTURE_SIDE,
    COLUMN = SIDE / KKH_CARD_COLUMNS,
    QUARTER = SIDE / 2,
    PELLET = 19, /* its radius, in texels */
    STRAND_STEPS = 32,
    STEPS_PER_TURN = 12
};

static const kkh_ink clear = {0.55f, 0.0f, 0.0f, 0.0f};

/* Hairs that wander together, in light and dark stripes, look like the grain of wood. */
static const float lock_wander = 2.0f; /* texels */
static const float darkest_hair = 0.7f, lightest_hair = 1.2f;
static const float hair_tilt = 0.8f;
static const kkh_ink underlay = {0.66f, 1.0f, 0.0f, 0.0f};

/* A clear texel around each cell keeps filtering from mixing it with its neighbours. */
static void clip_to(kkh_canvas *canvas, uint32_t left, uint32_t top, uint32_t width, uint32_t height)
{
    kkh_canvas_clip(canvas, left + 1, top + 1, width - 2, height - 2);
}

/* Hairs that leave the root side by side and end in one point. */
typedef struct lock {
    float middle, spread; /* in texels */
    float drift;
    float start, end; /* down the card, from 0 to 1 */
    float ragged;     /* how much later than the start a hair may begin */
    float gather;
    float wander;
    float hair_width;
    float shade;
    uint32_t seed;
} lock;

static void draw_hair(const kkh_canvas *canvas, const lock *it, float depth, kkh_random *random)
{
    const float offset = kkh_random_between(random, -1.0f, 1.0f);
    const float late = kkh_random_between(random, 0.0f, 1.0f);
    const float early = kkh_random_between(random, 0.0f, 1.0f);
    const float start = it->start + it->ragged * late * (0.4f + 0.6f * offset * offset);
    const float end = it->end - (it->end - it->start) * 0.4f * early * kkh_lerp(early, 1.0f, 0.4f);
    const uint32_t seed = kkh_random_below(random, 1 << 20);
    const float shade =
        it->shade * kkh_lerp(0.6f, 1.0f, depth) * kkh_random_between(random, darkest_hair, lightest_hair);
    const float width = it->hair_width * kkh_random_between(random, 0.7f, 1.3f);
    kkh_pen pen = {.ink = {.alpha = 1.0f, .right = 0.15f * offset}, .round = 0.35f};
    for (uint32_t step = 0; step <= STRAND_STEPS; step++) {
        const float t = (float)step / STRAND_STEPS;
        const float v = kkh_lerp(start, end, t);
        const float x = it->middle + it->drift * v * v +
                        offset * it->spread * (1.0f - it->gather * v * v * v) +
                        lock_wander * (kkh_noise1(3.0f * v, 64, it->seed) - 0.5f) +
                        it->wander * (0.3f + v) * (kkh_noise1(5.0f * v, 64, seed) - 0.5f);
        const float glint = kkh_noise1(7.0f * v, 64, seed + 1) - 0.5f;
        pen.ink.shade = shade * (1.0f + 0.25f * glint);
        /* Each hair tips its own way, which breaks the highlight into streaks. */
        pen.ink.up = hair_tilt * glint;
        pen.width = width * kkh_min(0.35f + 4.0f * (1.0f - t), 1.0f);
        if (step == 0) {
            pen.x = x;
            pen.y = v * SIDE;
        }
        kkh_canvas_line(canvas, &pen, x, v * SIDE);
    }
}

/* From the fullest column of cards to the wispiest. Lengths are in texels. */
static const struct {
    uint32_t locks, hairs_to_lock;
    float spread;
} columns[KKH_CARD_COLUMNS] = {{6, 34, 14.0f}, {6, 22, 13.0f}, {5, 14, 13.0f}, {5, 7, 12.0f}};

typedef struct strand_look {
    float hair_width;
    uint32_t thinning;               /* divides the number of hairs */
    float ragged_roots, ragged_tips; /* as fractions of the card's length */
} strand_look;

static const strand_look flowing = {1.8f, 1, 0.035f, 0.06f};
static const strand_look clipped = {3.2f, 2, 0.3f, 0.25f};
static const float smooth_wander = 9.0f, frizzy_wander = 16.0f;
static const float ringlet_hair_width = 1.9f, coil_hair_width = 2.2f;

static void lay_solid(const kkh_canvas *canvas)
{
    const uint32_t margin = (uint32_t)(0.5f * (1.0f - KKH_SOLID_WIDTH) * COLUMN) - 2;
    for (uint32_t y = (uint32_t)(KKH_SOLID_TOP * SIDE) - 2; y < (uint32_t)(KKH_SOLID_BOTTOM * SIDE) + 2; y++)
        for (uint32_t x = margin; x < COLUMN - margin; x++)
            *kkh_canvas_at(canvas, x, y) = kkh_texel_of(underlay);
}

bool kkh_draw_strands(kkh_arena *arena, bool close_cut, bool frizzy, kkh_canvas *canvas)
{
    const strand_look *look = close_cut ? &clipped : &flowing;
    if (!kkh_canvas_create(arena, SIDE, SIDE, clear, canvas))
        return false;
    if (!close_cut)
        lay_solid(canvas);
    kkh_random random = {11};
    for (uint32_t column = 0; column < KKH_CARD_COLUMNS; column++) {
        clip_to(canvas, column * COLUMN, 0, COLUMN, SIDE);
        for (uint32_t i = 0; i < columns[column].locks; i++) {
            const float across = 2.0f * ((float)i + 0.5f) / (float)columns[column].locks - 1.0f;
            lock it = {.middle = ((float)column + 0.5f + 0.4f * across) * COLUMN,
                       .spread = columns[column].spread,
                       .ragged = look->ragged_roots,
                       .gather = 0.7f,
                       .hair_width = look->hair_width,
                       .wander = frizzy ? frizzy_wander : smooth_wander};
            it.drift = -8.0f * across + kkh_random_between(&random, -6.0f, 6.0f);
            it.end = 0.995f - kkh_random_between(&random, 0.0f, look->ragged_tips + 0.12f * across * across);
            it.shade = kkh_random_between(&random, 0.84f, 1.0f);
            it.seed = kkh_random_below(&random, 1 << 20);
            const uint32_t count = columns[column].hairs_to_lock / look->thinning;
            for (uint32_t hair = 0; hair < count; hair++)
                draw_hair(canvas, &it, column == 3 ? 1.0f : (float)hair / (float)count, &random);
            it.wander *= 3.0f;
            it.gather = 0.0f;
            for (uint32_t stray = 0; stray < (frizzy ? 2u : 1u); stray++)
                draw_hair(canvas, &it, 1.0f, &random);
        }
    }
    return true;
}

/* A ribbon of hairs wound round a line. */
typedef struct ringlet {
    float x, y;
    float run_x, run_y; /* to its end */
    float radius;
    float turns;
    float phase;
    float band;  /* the fraction of each turn that the ribbon fills */
    float tilt;  /* how far a turn is seen from its end, which opens it into a loop */
    float loose; /* the fraction of the length, at the root, before it curls */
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
        const float curled = it->loose > 0.0f ? kkh_smoothstep(0.0f, it->loose, t) : 1.0f;
        const float sine = kkh_turn_sin(turn);
        const float depth = kkh_turn_cos(turn);
        const float radius = it->radius * girth * (1.0f - 0.4f * unevenness) * (1.0f - 0.35f * t * t * t);
        const float side = kkh_lerp(2.6f * place * it->radius + 0.3f * radius * sine, radius * sine, curled) +
                           0.8f * it->radius * (kkh_noise1(0.3f * t * it->turns, 64, it->seed + 1) - 0.5f);
        const float down =
            length * (t + (place * it->band + it->tilt * depth * curled + 0.3f) / it->turns) * 0.95f;
        const float x = it->x + along_x * down + along_y * side;
        const float y = it->y + along_y * down - along_x * side;
        pen.ink.shade = shade * kkh_lerp(0.8f, 0.62f + 0.4f * depth, curled);
        pen.ink.right = it->lean_right + 0.6f * curled * sine * along_y + 0.9f * place * along_x;
        pen.ink.up = it->lean_up + 0.6f * curled * sine * along_x - 0.9f * place * along_y;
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

bool kkh_draw_ringlets(kkh_arena *arena, uint32_t turns, uint32_t abreast, kkh_canvas *canvas)
{
    if (!kkh_canvas_create(arena, SIDE, SIDE, clear, canvas))
        return false;
    kkh_random random = {23};
    for (uint32_t column = 0; column < KKH_CARD_COLUMNS; column++) {
        clip_to(canvas, column * COLUMN, 0, COLUMN, SIDE);
        /* The fullest column has a darker row of ringlets behind the gaps of the first. */
        const uint32_t behind = column == 0 ? abreast : 0;
        for (uint32_t i = 0; i < behind + abreast; i++) {
            const float lane = 0.86f * COLUMN / (float)abreast;
            ringlet it = {.x = ((float)column + 0.07f) * COLUMN + lane * ((float)(i % abreast) + 0.5f),
                          .radius = 0.36f * lane,
                          .band = column > 1 ? 0.3f : 0.44f,
                          .tilt = 0.2f,
                          .loose = 1.3f / (float)turns,
                          .hair_width = ringlet_hair_width,
                          .hairs = 8 + 260 / (turns + 2)};
            const float length = kkh_random_between(&random, abreast > 1 ? 0.8f : 0.95f, 0.98f);
            it.run_y = length * SIDE;
            it.turns = length * (float)turns * kkh_random_between(&random, 0.78f, 1.25f);
            it.phase = kkh_random_between(&random, 0.0f, 1.0f);
            it.shade = kkh_random_between(&random, 0.9f, 1.1f) * (i < behind ? 0.55f : 1.0f);
            it.seed = kkh_random_below(&random, 1 << 20);
            draw_ringlet(canvas, &it);
        }
    }
    return true;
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

bool kkh_draw_tufts(kkh_arena *arena, kkh_hair_pattern pattern, uint32_t coil_texels, kkh_canvas *canvas)
{
    if (!kkh_canvas_create(arena, SIDE, SIDE, clear, canvas))
        return false;
    for (uint32_t y = 0; y < QUARTER; y++)
        for (uint32_t x = 0; x < QUARTER; x++)
            *kkh_canvas_at(canvas, x, y) = kkh_texel_of((kkh_ink){0.4f, 1.0f, 0.0f, 0.0f});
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

    for (uint32_t cell = 0; cell < 4; cell++) {
        const uint32_t left = cell % 2 * QUARTER;
        const uint32_t top = cell / 2 * QUARTER;
        clip_to(canvas, left, top, QUARTER, QUARTER);
        coil.x = (float)left + 0.5f * QUARTER;
        coil.y = (float)top + 0.5f * QUARTER;
        const float reach = cell == 0 ? 0.62f * QUARTER : 0.45f * QUARTER - 0.6f * PELLET - 1.6f * radius;
        draw_tuft(canvas, &coil, cell == 0 ? 110 : 18 - 2 * cell, reach, &random);
    }
    return true;
}
