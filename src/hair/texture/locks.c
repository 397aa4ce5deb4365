/* The textures on long cards: straight locks and ringlets. A lock is painted whole, row by row, from a table
 * of its cross-section, which is far quicker than a stroke for each hair. Widths are in texels, and places
 * down a card run from 0 to 1. */
#include "hair/texture/textures.h"
#include "image/noise.h"

enum {
    SIDE = KKH_HAIR_TEXTURE_SIDE,
    COLUMN = SIDE / KKH_CARD_COLUMNS,
    STRAND_ROWS = SIDE / 2,      /* straight hair changes little along its length */
    RINGLET_COLUMN = COLUMN / 2, /* and a ringlet little across it */
    WISPS = 13,
    STRAY_WISPS = 7, /* of a ringlet that goes round a tube */
    SAMPLES = 64     /* across a lock */
};

static const kkh_ink clear = {0.5f, 0.0f, 0.0f, 0.0f}, underlay = {0.55f, 1.0f, 0.0f, 0.0f};
static const float darkest_hair = 0.46f, lightest_hair = 1.15f;
static const float deepest_shade = 0.66f; /* of the lock that is painted first */
static const float edge_shadow = 0.25f;   /* sets a lock off from those under it */
/* Slopes. Each lock and each hair tips its own way, which breaks a highlight into streaks. */
static const float lock_roundness = 0.22f, lock_tilt = 0.5f, hair_tilt = 0.3f;
static const float end_fade = 40.0f; /* of a hair's alpha, over the length of a card */

/* One place across a lock. */
typedef struct fibre {
    kkh_ink ink;
    float start, end; /* along the lock */
} fibre;

typedef struct lock_look {
    float hair_width;
    float ragged_root, ragged_tip; /* how far its hairs begin and end apart */
    float gather;                  /* the share of its width that it has lost at the tip */
    float wander;
    uint32_t thinning; /* divides the number of locks */
} lock_look;

static const lock_look flowing = {2.0f, 0.05f, 0.3f, 0.4f, 20.0f, 1};
static const lock_look clipped = {2.8f, 0.13f, 0.42f, 0.55f, 12.0f, 1};
static const lock_look before_curls = {1.8f, 0.1f, 0.4f, 0.3f, 22.0f, 2};

/* From the fullest column of cards to the wispiest. */
static const struct {
    uint32_t locks, strays;
    float half_width;
    float looseness; /* how clear the gaps between its hairs are */
} columns[KKH_CARD_COLUMNS] = {
    {12, 2, 11.0f, 0.5f}, {9, 4, 9.0f, 1.2f}, {7, 6, 6.0f, 1.6f}, {4, 12, 3.5f, 1.5f}};

static const float stray_half_width = 1.1f, stray_wander = 3.0f; /* the second, against a lock's */

/* A lock is pointed at both ends, since its outer hairs are the shortest. */
static void fill_section(fibre *section, const lock_look *look, float width, float looseness,
                         kkh_random *random)
{
    const float hairs = floorf(kkh_max(width / look->hair_width, 1.0f));
    fibre hair = {.start = 0.0f};
    int32_t drawn = -1;
    for (size_t i = 0; i < SAMPLES; i++) {
        const float across = ((float)i + 0.5f) / SAMPLES;
        const int32_t index = (int32_t)(across * hairs);
        if (index != drawn) {
            const float outer = 2.0f * ((float)index + 0.5f) / hairs - 1.0f;
            const float early = kkh_random_between(random, 0.0f, 1.0f);
            hair.ink.shade = kkh_random_between(random, darkest_hair, lightest_hair);
            hair.ink.up = kkh_random_between(random, -hair_tilt, hair_tilt);
            hair.ink.alpha =
                kkh_random_between(random, 0.0f, 1.0f) < 0.22f * looseness && hairs > 2.0f ? 0.1f : 1.0f;
            hair.start = look->ragged_root * (kkh_random_between(random, 0.0f, 0.5f) + 0.5f * outer * outer);
            hair.end = 1.0f - look->ragged_tip * (0.6f * early * early + 0.4f * outer * outer);
            drawn = index;
        }
        const float side = 2.0f * across - 1.0f;
        const float off_hair = fabsf(2.0f * (across * hairs - (float)index) - 1.0f);
        section[i] = hair;
        section[i].ink.shade *= hairs > 2.0f ? 1.0f - edge_shadow * side * side : 1.0f;
        section[i].ink.right = lock_roundness * side;
        section[i].end -= 0.06f * off_hair;
    }
}

typedef struct lock {
    float middle, half_width, drift, wander;
    float start, end;
    float shade;
    uint32_t seed;
} lock;

/* The texels of a row that lie within `reach` of `middle`, and inside the clip. */
static void find_run(const kkh_canvas *canvas, float middle, float reach, int32_t run[2])
{
    run[0] = (int32_t)kkh_clamp(middle - reach, (float)canvas->clip[0], (float)canvas->clip[2]);
    run[1] = (int32_t)kkh_clamp(middle + reach + 1.0f, (float)canvas->clip[0], (float)canvas->clip[2]);
}

static size_t sample_at(float side)
{
    return (size_t)(int32_t)kkh_clamp((side + 1.0f) * (0.5f * SAMPLES), 0.0f, SAMPLES - 1);
}

static void paint_lock(const kkh_canvas *canvas, const lock_look *look, const lock *it, const fibre *section)
{
    kkh_texel texels[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        const kkh_ink ink = section[i].ink;
        texels[i] =
            kkh_texel_of((kkh_ink){it->shade * ink.shade, 1.0f, ink.right, ink.up - 0.5f * lock_tilt});
    }
    const float top = it->start * (float)canvas->height, bottom = it->end * (float)canvas->height;
    for (uint32_t y = 1 + (uint32_t)top; y < (uint32_t)bottom; y++) {
        const float along = ((float)y - top) / (bottom - top);
        const float middle = it->middle + it->drift * along * along +
                             it->wander * (kkh_noise1(4.0f * along + 0.1f, 64, it->seed) - 0.5f);
        const float half = kkh_max(it->half_width * (1.0f - look->gather * along * along), 0.8f);
        const float per_texel = 1.0f / half;
        const kkh_texel tilt =
            (kkh_texel)(lock_tilt * KKH_SLOPE_STEPS * kkh_noise1(7.0f * along + 0.1f, 64, it->seed + 1))
            << 24;
        kkh_texel *row = kkh_canvas_at(canvas, 0, y);
        int32_t run[2];
        find_run(canvas, middle, half, run);
        for (int32_t x = run[0]; x < run[1]; x++) {
            const float off = (float)x + 0.5f - middle;
            const size_t i = sample_at(off * per_texel);
            const float within = kkh_min(along - section[i].start, section[i].end - along) * end_fade + 0.5f;
            const float coverage = kkh_min(kkh_min(half + 0.5f - fabsf(off), within), section[i].ink.alpha);
            row[x] = kkh_texel_blend(row[x], texels[i] + tilt, coverage);
        }
    }
}

static void clip_to_column(kkh_canvas *canvas, uint32_t column)
{
    /* A clear texel around each keeps filtering from mixing it with its neighbours. */
    const uint32_t width = canvas->width / KKH_CARD_COLUMNS;
    kkh_canvas_clip(canvas, column * width + 1, 1, width - 2, canvas->height - 2);
}

/* From the deepest lock to the topmost, and then single hairs that stray over them. */
static void paint_column(const kkh_canvas *canvas, uint32_t column, const lock_look *look, float length,
                         kkh_random *random)
{
    const uint32_t locks = columns[column].locks / look->thinning;
    const float shrunk = (float)canvas->width / SIDE;
    const uint32_t stride = 5; /* shuffles their places */
    KKH_ASSERT(locks % stride != 0);
    for (uint32_t i = 0; i < locks + columns[column].strays; i++) {
        const bool strays = i >= locks;
        const float across = strays ? kkh_random_between(random, -0.8f, 0.8f)
                                    : 2.0f * ((float)(i * stride % locks) + 0.5f) / (float)locks - 1.0f;
        const float depth = strays ? 1.0f : (float)(i + 1 + 2 * column) / (float)(locks + 2 * column);
        lock it = {.middle = ((float)column + 0.5f + 0.38f * across) * COLUMN * shrunk,
                   .wander = shrunk * look->wander * (strays ? stray_wander : 1.0f),
                   .shade = kkh_lerp(deepest_shade, 1.0f, depth)};
        it.half_width = strays ? stray_half_width
                               : shrunk * columns[column].half_width * kkh_random_between(random, 0.7f, 1.2f);
        it.drift = shrunk * (kkh_random_between(random, -12.0f, 12.0f) - 6.0f * across);
        it.start = kkh_random_between(random, 0.0f, 0.4f * look->ragged_root) * length;
        it.end = (0.997f - kkh_random_between(random, 0.0f, 0.05f + 0.12f * across * across)) * length;
        it.seed = kkh_random_below(random, 1 << 20);
        fibre section[SAMPLES];
        fill_section(section, look, 2.0f * it.half_width, columns[column].looseness, random);
        paint_lock(canvas, look, &it, section);
    }
}

static void lay_solid(const kkh_canvas *canvas)
{
    const uint32_t margin = (uint32_t)(0.5f * (1.0f - KKH_SOLID_WIDTH) * COLUMN) - 2;
    const kkh_texel texel = kkh_texel_of(underlay);
    for (uint32_t y = (uint32_t)(KKH_SOLID_TOP * STRAND_ROWS) - 2;
         y < (uint32_t)(KKH_SOLID_BOTTOM * STRAND_ROWS) + 2; y++)
        for (uint32_t x = margin; x < COLUMN - margin; x++)
            *kkh_canvas_at(canvas, x, y) = texel;
}

bool kkh_draw_strands(kkh_arena *arena, bool close_cut, kkh_canvas *canvas)
{
    if (!kkh_canvas_create(arena, SIDE, close_cut ? STRAND_ROWS / 2 : STRAND_ROWS, clear, canvas))
        return false;
    if (!close_cut)
        lay_solid(canvas);
    kkh_random random = {11};
    for (uint32_t column = 0; column < KKH_CARD_COLUMNS; column++) {
        clip_to_column(canvas, column);
        paint_column(canvas, column, close_cut ? &clipped : &flowing, 1.0f, &random);
    }
    return true;
}

/* A lock that is wound round a line. */
typedef struct ringlet {
    float middle, radius;
    float start, end;
    float turns; /* over the whole card; its sign is the way that it winds */
    float phase;
    float shade;
    uint32_t seed;
} ringlet;

static const lock_look curled = {.hair_width = 2.0f}, unrolled = {.hair_width = 1.7f, .ragged_root = 0.05f};
static const float curl_band = 0.42f; /* the share of each turn that the lock fills */
static const float far_shade = 0.45f; /* of the half of a turn that is seen from inside */
static const float coil_highlight = 1.05f, coil_edge = 0.55f;  /* shades, from a turn's crest to its side */
static const float widest_band = 0.6f, narrowest_band = 0.44f; /* round a tube, from its root to its tip */
static const float wisp_wander = 0.36f, stray_wisp_wander = 1.1f; /* in turns */
static const float tight_turns = 1.5f, loose_turns = 1.15f; /* of the two tubes, against a flat card's */
static const float slow_start = 0.4f;     /* the share of its length over which its turns come to pace */
static const float uneven_pitch = 0.7f;   /* turns, that a ringlet gains or loses as a whole */
static const float side_pinch = 0.3f;     /* of its band, where it turns away at the tube's sides */
static const float inner_shade = 0.36f;   /* of the side that faces the head */
static const float shadowed_wisp = 0.68f; /* every third, which draws the line of the hair along a turn */
static const float tip_girth = 0.55f;
static const float straight_root = 0.14f;

/* One half of a turn, at a place `side` of the way out to its edge. The lock is round, so a turn bulges in
 * its middle and is pinched where it meets the next. */
static inline kkh_texel paint_coil(kkh_texel under, const fibre *section, float turn, float side, float shade,
                                   float radius)
{
    const float across = (2.0f / curl_band) * (turn - (float)(int32_t)turn) - 1.0f;
    if (across >= 1.0f)
        return under;
    const kkh_ink hair = section[sample_at(across)].ink;
    const float reach = 1.0f - 0.3f * across * across + 0.35f * hair.up;
    const float facing = (1.0f - side * side) * (1.0f - 0.6f * across * across);
    const kkh_ink ink = {shade * (0.3f + 0.8f * hair.shade) *
                             kkh_lerp(coil_edge, coil_highlight, facing * facing),
                         1.0f, 0.7f * side, 0.5f * hair.up - 0.55f * across};
    return kkh_texel_blend(under, kkh_texel_of(ink), kkh_min((reach - fabsf(side)) * radius, hair.alpha));
}

static void paint_ringlet(const kkh_canvas *canvas, const ringlet *it, const fibre *section)
{
    const float way = it->turns < 0.0f ? -1.0f : 1.0f, turns = fabsf(it->turns);
    const float rows = (float)canvas->height;
    for (uint32_t y = (uint32_t)(it->start * rows); y < (uint32_t)(it->end * rows); y++) {
        const float v = (float)y / rows;
        const float unevenness = kkh_noise1(0.45f * v * turns, 64, it->seed) - 0.5f;
        /* Its own weight draws out the upper turns. */
        const float turn = 2.0f + it->phase + v * (0.75f + 0.35f * v) * turns + 0.6f * unevenness;
        const float middle =
            it->middle + 0.7f * it->radius * (kkh_noise1(0.4f * v * turns, 64, it->seed + 1) - 0.5f);
        const float ends = kkh_min(v - it->start, it->end - v) * turns;
        const float radius = 1.0f + it->radius * (1.0f - 0.3f * unevenness) *
                                        kkh_lerp(1.0f, tip_girth, v * v) * sqrtf(kkh_clamp(ends, 0.0f, 1.0f));
        const float per_texel = 1.0f / radius;
        kkh_texel *row = kkh_canvas_at(canvas, 0, y);
        int32_t run[2];
        find_run(canvas, middle, radius, run);
        for (int32_t x = run[0]; x < run[1]; x++) {
            const float side = ((float)x + 0.5f - middle) * per_texel;
            const float round = way * side * (0.17f + 0.08f * side * side); /* about its arcsine, in turns */
            const kkh_texel far =
                paint_coil(row[x], section, turn + 0.5f + round, side, far_shade * it->shade, radius);
            row[x] = paint_coil(far, section, turn - round, side, it->shade, radius);
        }
    }
}

/* One of the thin locks of a ringlet, unrolled to go round a tube. `place` is from -1 to 1 across the
 * ringlet. Its turns start slowly, so the crown has waves, and tighten towards the tip. */
static void paint_wisp(const kkh_canvas *canvas, uint32_t column, const ringlet *it, float place,
                       const fibre *section)
{
    kkh_texel texels[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        const kkh_ink ink = section[i].ink;
        texels[i] = kkh_texel_of(
            (kkh_ink){it->shade * ink.shade, 1.0f, ink.right + 0.3f * place, ink.up - 0.5f * place});
    }
    const float rows = (float)canvas->height;
    for (uint32_t y = 1 + (uint32_t)(it->start * rows); y < (uint32_t)(it->end * rows); y++) {
        const float v = (float)y / rows;
        const float band =
            kkh_lerp(1.0f, kkh_lerp(widest_band, narrowest_band, v), kkh_smoothstep(0.0f, slow_start, v));
        const float wander = it->middle * (kkh_noise1(1.3f * v * it->turns, 64, it->seed) - 0.5f);
        const float turn = 3.0f + v * v / (v + slow_start) * it->turns +
                           uneven_pitch * kkh_noise1(0.5f * v * it->turns, 64, column);
        const float aside = kkh_turn_sin(turn + 0.5f * band * place);
        const float middle =
            RINGLET_COLUMN * (turn + 0.5f * band * place * (1.0f - side_pinch * aside * aside) + wander);
        const float half = kkh_max(it->radius * band * kkh_min(8.0f * (it->end - v), 1.0f), 0.9f);
        const float per_texel = 1.0f / half;
        kkh_texel *row = kkh_canvas_at(canvas, column * RINGLET_COLUMN, y);
        for (uint32_t x = (uint32_t)(middle - half); x <= (uint32_t)(middle + half); x++) {
            const float off = (float)x + 0.5f - middle;
            const size_t i = sample_at(off * per_texel);
            const float coverage =
                kkh_min(half + 0.5f - fabsf(off), v > section[i].start ? section[i].ink.alpha : 0.0f);
            row[x % RINGLET_COLUMN] = kkh_texel_blend(row[x % RINGLET_COLUMN], texels[i], coverage);
        }
    }
}

/* The far half of each turn shows through the gaps. As bright as the near half, it would make a flat zigzag.
 */
static void shade_tube(const kkh_canvas *canvas, uint32_t column)
{
    uint32_t lights[RINGLET_COLUMN];
    for (uint32_t x = 0; x < RINGLET_COLUMN; x++) {
        const float facing = -kkh_turn_cos(((float)x + 0.5f) / RINGLET_COLUMN);
        lights[x] = kkh_unit_byte(kkh_lerp(inner_shade, 1.0f, kkh_smoothstep(-0.7f, 0.9f, facing)));
    }
    for (uint32_t y = 0; y < canvas->height; y++) {
        kkh_texel *row = kkh_canvas_at(canvas, column * RINGLET_COLUMN, y);
        for (uint32_t x = 0; x < RINGLET_COLUMN; x++)
            row[x] = (row[x] & ~(kkh_texel)0xFF) | (row[x] & 0xFF) * lights[x] >> 8;
    }
}

/* From the ringlet's dark edges in to its crest, and then hairs that stray from it. */
static void paint_unrolled(const kkh_canvas *canvas, uint32_t column, float turns, kkh_random *random)
{
    for (uint32_t i = 0; i < WISPS + STRAY_WISPS; i++) {
        const bool strays = i >= WISPS;
        const float out =
            strays ? kkh_random_between(random, 0.8f, 2.2f) : 0.9f * (1.0f - (float)i / (WISPS - 1));
        const float thickness = kkh_random_between(random, 0.6f, 1.0f);
        ringlet it = {.middle = strays ? stray_wisp_wander : wisp_wander * (0.3f + out),
                      .radius = strays ? 0.0f : thickness * (1.5f - out) * RINGLET_COLUMN / (WISPS - 2),
                      .turns = turns,
                      .shade = strays ? 0.8f
                                      : kkh_lerp(coil_highlight, coil_edge, out) *
                                            (i % 3 == 1 ? shadowed_wisp : 1.0f)};
        it.start = kkh_random_between(random, 0.0f, strays ? 0.15f : 0.03f);
        it.end = 0.995f - kkh_random_between(random, 0.0f, 0.12f * out);
        it.seed = kkh_random_below(random, 1 << 20);
        fibre section[SAMPLES];
        fill_section(section, &unrolled, 2.0f * it.radius, 1.3f * out, random);
        paint_wisp(canvas, column, &it, i % 2 ? out : -out, section);
    }
    shade_tube(canvas, column);
}

bool kkh_draw_ringlets(kkh_arena *arena, uint32_t turns, uint32_t abreast, kkh_canvas *canvas)
{
    if (!kkh_canvas_create(arena, KKH_CARD_COLUMNS * RINGLET_COLUMN, SIDE, clear, canvas))
        return false;
    kkh_random random = {23};
    const float lane = 0.9f * RINGLET_COLUMN / (float)abreast;
    for (uint32_t column = KKH_FLAT_RINGLETS; column < KKH_CARD_COLUMNS; column++)
        paint_unrolled(canvas, column, (float)turns * (column % 2 ? tight_turns : loose_turns), &random);
    for (uint32_t column = 0; column < KKH_FLAT_RINGLETS; column++) {
        clip_to_column(canvas, column);
        for (uint32_t i = 0; i < abreast; i++) {
            ringlet it = {.middle = ((float)column + 0.05f) * RINGLET_COLUMN + lane * ((float)i + 0.5f),
                          .radius = lane * (0.42f - 0.08f * (float)column),
                          .start = 0.3f * straight_root};
            it.end = kkh_random_between(&random, abreast > 1 ? 0.82f : 0.95f, 0.99f);
            it.turns = (float)turns * kkh_random_between(&random, 0.85f, 1.25f) * (i % 2 ? -1.0f : 1.0f);
            it.phase = kkh_random_between(&random, 0.0f, 1.0f);
            it.shade = kkh_random_between(&random, 0.95f, 1.1f);
            it.seed = kkh_random_below(&random, 1 << 20);
            fibre section[SAMPLES];
            fill_section(section, &curled, curl_band * (float)canvas->height / (float)turns,
                         0.3f + 0.2f * (float)column, &random);
            paint_ringlet(canvas, &it, section);
        }
        paint_column(canvas, column, &before_curls, straight_root, &random);
    }
    return true;
}
