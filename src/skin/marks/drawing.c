/* Draws a built-in mark from its layers, which docs/marks.md describes. Each shape is turned into every
 * texel's distance from its edge, so softness, ragged edges and erasing work alike on all of them. Lengths
 * are in millimetres from the picture's middle, with y up. */
#include "skin/marks/picture.h"

#include "base/error.h"
#include "image/colour.h"
#include "image/image.h"
#include "image/noise.h"

enum {
    MOST_POINTS = 256,
    ROUNDINGS = 2, /* each about doubles a path's points */
    NOISE_PERIOD = 4096
};

static const float far_outside = 1e6f;

/* A point's z is the radius of the stroke there. */
typedef struct path {
    uint32_t count;
    bool is_filled;
    kkh_vec3 points[MOST_POINTS];
} path;

typedef struct brush {
    float soft, alpha, shade;
    float ragged[2]; /* how far the edge wanders, and the size of its lobes */
    float grain[3];  /* the width and height of its flecks, and how much they thin the paint */
    bool erases;
} brush;

typedef struct easel {
    uint8_t *pixels;
    float *distances;
    int32_t width, height;
    float step[2]; /* millimetres to a texel */
    kkh_random random;
} easel;

typedef struct window {
    int32_t left, top, right, bottom; /* the last two are not included */
} window;

static kkh_vec3 texel_place(const easel *work, int32_t column, int32_t row)
{
    return kkh_v3(((float)column + 0.5f - 0.5f * (float)work->width) * work->step[0],
                  (0.5f * (float)work->height - (float)row - 0.5f) * work->step[1], 0.0f);
}

static int32_t texel_index(float place, float step, int32_t side)
{
    return (int32_t)kkh_clamp(place / step + 0.5f * (float)side, 0.0f, (float)side);
}

static window window_around(const easel *work, const kkh_vec3 *points, size_t count, float reach)
{
    kkh_vec3 low = points[0], high = points[0];
    for (size_t at = 1; at < count; at++) {
        low = kkh_v3_min(low, points[at]);
        high = kkh_v3_max(high, points[at]);
    }
    reach += high.z + work->step[0] + work->step[1];
    return (window){texel_index(low.x - reach, work->step[0], work->width),
                    texel_index(-high.y - reach, work->step[1], work->height),
                    texel_index(high.x + reach, work->step[0], work->width),
                    texel_index(-low.y + reach, work->step[1], work->height)};
}

/* From -1 to 1. */
static float noise_at(float x, float y, uint32_t seed)
{
    const float middle = 0.5f * NOISE_PERIOD;
    return 2.0f * kkh_noise2(x + middle, y + middle, NOISE_PERIOD, NOISE_PERIOD, seed) - 1.0f;
}

static void add_segment(const easel *work, kkh_vec3 from, kkh_vec3 to, float reach)
{
    const window box = window_around(work, (kkh_vec3[2]){from, to}, 2, reach);
    const kkh_vec3 run = {to.x - from.x, to.y - from.y, 0.0f};
    const float per_square = 1.0f / kkh_max(kkh_v3_dot(run, run), 1e-9f);
    for (int32_t row = box.top; row < box.bottom; row++) {
        float *distances = work->distances + (size_t)row * (size_t)work->width;
        for (int32_t column = box.left; column < box.right; column++) {
            const kkh_vec3 off = kkh_v3_sub(texel_place(work, column, row), kkh_v3(from.x, from.y, 0.0f));
            const float along = kkh_clamp(kkh_v3_dot(off, run) * per_square, 0.0f, 1.0f);
            const float distance = kkh_v3_distance(off, kkh_v3_scale(run, along));
            distances[column] = kkh_min(distances[column], distance - kkh_lerp(from.z, to.z, along));
        }
    }
}

/* Negates the distances inside a closed path, by the even-odd rule. */
static void fill_inside(const easel *work, const path *shape, window box)
{
    for (int32_t row = box.top; row < box.bottom; row++) {
        float *distances = work->distances + (size_t)row * (size_t)work->width;
        const float y = texel_place(work, 0, row).y;
        for (size_t at = 0; at < shape->count; at++) {
            const kkh_vec3 from = shape->points[at], to = shape->points[(at + 1) % shape->count];
            if ((from.y > y) == (to.y > y))
                continue;
            const float x = kkh_lerp(from.x, to.x, (y - from.y) / (to.y - from.y));
            for (int32_t column = texel_index(x + 0.5f * work->step[0], work->step[0], work->width);
                 column < box.right; column++)
                distances[column] = -distances[column];
        }
    }
}

static float coverage_at(const brush *paint, kkh_vec3 place, float distance, float edge)
{
    if (paint->ragged[0] > 0.0f && distance > -edge - paint->ragged[0]) {
        const float x = place.x / paint->ragged[1], y = place.y / paint->ragged[1];
        distance += paint->ragged[0] * (0.62f * noise_at(x, y, 1) + 0.26f * noise_at(2.7f * x, 2.7f * y, 2) +
                                        0.12f * noise_at(7.0f * x, 7.0f * y, 3));
    }
    const float coverage = paint->alpha * kkh_smoothstep(edge, -edge, distance);
    if (paint->grain[2] == 0.0f || coverage == 0.0f)
        return coverage;
    const float fleck = noise_at(place.x / paint->grain[0], place.y / paint->grain[1], 4);
    return coverage * (1.0f - paint->grain[2] * kkh_smoothstep(-0.4f, 0.8f, fleck));
}

static void put_paint(uint8_t *texel, const brush *paint, float coverage)
{
    const float under = (float)texel[3] / 255.0f * (1.0f - coverage);
    texel[3] = kkh_unit_byte(paint->erases ? under : under + coverage);
    if (!paint->erases)
        texel[0] = texel[1] = texel[2] =
            kkh_unit_byte(kkh_lerp((float)texel[0] / 255.0f, paint->shade, coverage / (under + coverage)));
}

static void draw_path(const easel *work, const path *shape, const brush *paint)
{
    const float edge = kkh_max(paint->soft, 0.4f * (work->step[0] + work->step[1]));
    const float reach = edge + paint->ragged[0];
    const window box = window_around(work, shape->points, shape->count, reach);
    for (int32_t row = box.top; row < box.bottom; row++)
        for (int32_t column = box.left; column < box.right; column++)
            work->distances[row * work->width + column] = far_outside;
    const size_t segments = shape->is_filled || shape->count == 1 ? shape->count : shape->count - 1;
    for (size_t at = 0; at < segments; at++)
        add_segment(work, shape->points[at], shape->points[(at + 1) % shape->count], reach);
    if (shape->is_filled)
        fill_inside(work, shape, box);
    for (int32_t row = box.top; row < box.bottom; row++) {
        for (int32_t column = box.left; column < box.right; column++) {
            const size_t at = (size_t)row * (size_t)work->width + (size_t)column;
            const float coverage =
                work->distances[at] < reach
                    ? coverage_at(paint, texel_place(work, column, row), work->distances[at], edge)
                    : 0.0f;
            if (coverage > 0.0f)
                put_paint(work->pixels + 4 * at, paint, coverage);
        }
    }
}

/* Chaikin's corner cutting. An open path keeps its ends. */
static void round_corners(path *shape)
{
    const path old = *shape;
    KKH_ASSERT(2 * old.count <= MOST_POINTS);
    shape->count = old.is_filled ? 0 : 1;
    for (size_t at = 0; at < (old.is_filled ? old.count : old.count - 1); at++) {
        shape->points[shape->count++] = kkh_v3_lerp(old.points[at], old.points[(at + 1) % old.count], 0.25f);
        shape->points[shape->count++] = kkh_v3_lerp(old.points[at], old.points[(at + 1) % old.count], 0.75f);
    }
    if (!old.is_filled)
        shape->points[shape->count++] = old.points[old.count - 1];
}

static void read_path(const cJSON *layer, path *shape)
{
    const cJSON *filled = kkh_json_get(layer, "fill");
    const cJSON *point = NULL;
    shape->count = 0;
    shape->is_filled = filled != NULL;
    cJSON_ArrayForEach (point, (filled ? filled : kkh_json_get(layer, "stroke"))) {
        float values[3] = {0.0f};
        (void)kkh_json_to_floats(point, values, filled ? 2 : 3);
        KKH_ASSERT(shape->count < MOST_POINTS);
        shape->points[shape->count++] = kkh_v3_at(values, 0);
    }
    KKH_ASSERT(shape->count > 0);
    for (int pass = 0; pass < ROUNDINGS && shape->count > 2 && !kkh_json_get(layer, "sharp"); pass++)
        round_corners(shape);
}

/* Each copy is turned about the picture's middle, or moved, from the one before. */
static void draw_copies(const easel *work, const cJSON *layer, const brush *paint, path *shape)
{
    float shift[2] = {0.0f, 0.0f};
    const bool shifts = kkh_json_to_floats(kkh_json_get(layer, "shift"), shift, 2);
    const int copies = (int)kkh_json_get_float(layer, "copies", 1.0f);
    const float turn = shifts ? 0.0f : 2.0f * KKH_PI / (float)copies;
    const float cosine = kkh_cos(turn), sine = kkh_sin(turn);
    for (int side = kkh_json_get(layer, "mirror") ? -1 : 1; side <= 1; side += 2) {
        read_path(layer, shape);
        for (kkh_vec3 *point = shape->points; point < shape->points + shape->count; point++)
            point->x *= (float)side;
        for (int copy = 0; copy < copies; copy++) {
            draw_path(work, shape, paint);
            for (kkh_vec3 *point = shape->points; point < shape->points + shape->count; point++)
                *point = kkh_v3(cosine * point->x - sine * point->y + (float)side * shift[0],
                                sine * point->x + cosine * point->y + shift[1], point->z);
        }
    }
}

/* They thin out towards the edge of an oval, and most are small. */
static void draw_spots(easel *work, const cJSON *layer, const brush *paint, path *shape)
{
    float oval[4] = {0.0f}, radii[2] = {0.0f};
    (void)kkh_json_to_floats(kkh_json_get(layer, "within"), oval, 4);
    (void)kkh_json_to_floats(kkh_json_get(layer, "radii"), radii, 2);
    const bool mirrors = kkh_json_get(layer, "mirror") != NULL;
    for (int left = (int)kkh_json_get_float(layer, "spots", 0.0f); left > 0;) {
        const float x = kkh_random_between(&work->random, -1.0f, 1.0f);
        const float y = kkh_random_between(&work->random, -1.0f, 1.0f);
        if (kkh_random_between(&work->random, 0.0f, 1.0f) < x * x + y * y)
            continue;
        const float size = kkh_random_between(&work->random, 0.0f, 1.0f);
        const float radius = kkh_lerp(radii[0], radii[1], size * size * size);
        const float side = mirrors && left % 2 ? -1.0f : 1.0f;
        brush spot = *paint;
        spot.alpha *= kkh_random_between(&work->random, 0.35f, 1.0f);
        shape->count = 1;
        shape->is_filled = false;
        shape->points[0] = kkh_v3(side * (oval[0] + x * oval[2]), oval[1] + y * oval[3], radius);
        draw_path(work, shape, &spot);
        left--;
    }
}

static void draw_layer(easel *work, const cJSON *layer, path *shape)
{
    brush paint = {.soft = kkh_json_get_float(layer, "soft", 0.0f),
                   .alpha = kkh_json_get_float(layer, "alpha", 1.0f),
                   .shade = kkh_json_get_float(layer, "shade", 1.0f),
                   .erases = kkh_json_get(layer, "erase") != NULL};
    (void)kkh_json_to_floats(kkh_json_get(layer, "ragged"), paint.ragged, 2);
    (void)kkh_json_to_floats(kkh_json_get(layer, "grain"), paint.grain, 3);
    if (kkh_json_get(layer, "spots"))
        draw_spots(work, layer, &paint, shape);
    else
        draw_copies(work, layer, &paint, shape);
}

kkh_status kkh_mark_picture_draw(kkh_arena *arena, const kkh_mark *mark, float fineness,
                                 kkh_mark_picture *picture, kkh_error *error)
{
    cJSON *json = NULL;
    KKH_TRY(kkh_json_parse(mark->json.data, mark->json.size, KKH_MARK_MAX_VALUES, &arena->allocator, &json,
                           error));
    float density[2] = {1.0f, 1.0f};
    (void)kkh_json_to_floats(kkh_json_get(json, "density"), density, 2);
    density[0] *= fineness;
    density[1] *= fineness;
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    easel work = {.pixels = kkh_mark_picture_start(arena, mark, density, picture), .random = {1}};
    path *shape = work.pixels ? KKH_NEW(&scratch, path, 1) : NULL;
    work.distances = shape ? KKH_NEW_RAW(&scratch, float, picture->image.size / 4) : NULL;
    if (work.distances) {
        work.width = (int32_t)picture->image.width;
        work.height = (int32_t)picture->image.height;
        work.step[0] = picture->extent[0] / (float)work.width;
        work.step[1] = picture->extent[1] / (float)work.height;
        const cJSON *layer = NULL;
        cJSON_ArrayForEach (layer, kkh_json_get(json, "layers"))
            draw_layer(&work, layer, shape);
        kkh_image_finish(&picture->image);
    }
    kkh_arena_release(&scratch);
    cJSON_Delete(json);
    return work.distances ? KKH_OK : kkh_fail_memory(error);
}
