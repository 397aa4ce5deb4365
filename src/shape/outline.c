#include "shape/probe.h"

#include "base/random.h"
#include "pack/prepared.h"

#include <float.h>
#include <string.h>

enum {
    SAMPLE_BODIES = 96,
    BANDS = 8,
    BODIES_PER_END = 3,       /* of a game's own slider */
    MOST_ADDED_VERTICES = 128 /* by all of those, so that a probe still holds the outline */
};

static float reach_of(const kkh_shape *shape, uint32_t point, size_t direction)
{
    const float coordinate = shape->points[4 * (size_t)point + direction / 2];
    return direction % 2 == 1 ? coordinate : -coordinate;
}

/* Later bodies move more sliders. So if a list fills up, it holds the vertices of the commoner bodies. */
static void draw_values(const kkh_pack *pack, uint32_t body, float *values)
{
    kkh_random random = {body};
    float ancestry = 0.0f;
    for (uint32_t index = 0; index < pack->info.slider_count; index++) {
        const kkh_slider *slider = &pack->sliders[index].shown;
        const float any = kkh_random_between(&random, slider->minimum, slider->maximum);
        const bool moves =
            (slider->flags & KKH_SLIDER_MACRO) || kkh_random_below(&random, 2 * SAMPLE_BODIES) < body;
        values[index] = moves ? any : slider->default_value;
        ancestry += slider->flags & KKH_SLIDER_ANCESTRY ? values[index] : 0.0f;
    }
    for (uint32_t index = 0; index < pack->info.slider_count; index++)
        if (pack->sliders[index].shown.flags & KKH_SLIDER_ANCESTRY)
            values[index] /= kkh_max(ancestry, FLT_MIN);
}

/* Lists a vertex and its mirror twin, which shares its slot and is the farthest on the mirrored body. */
static void list_twins(const kkh_shape_plan *plan, uint32_t point, size_t direction, kkh_outline *outline)
{
    const uint32_t block = point / KKH_BLOCK;
    const uint32_t slot = block / 2 * KKH_BLOCK + point % KKH_BLOCK;
    for (size_t twin = 0; twin < 2; twin++) {
        const uint32_t vertex = plan->layers->vertex_in[twin][slot];
        const size_t list = direction < 2 && twin != block % 2 ? 1 - direction : direction;
        uint32_t at = 0;
        while (at < outline->counts[list] && outline->vertices[list][at] != vertex)
            at++;
        if (vertex != KKH_NO_VERTEX && at == outline->counts[list] &&
            at < KKH_COUNT_OF(outline->vertices[list]))
            outline->vertices[list][outline->counts[list]++] = vertex;
    }
}

static size_t band_of(const kkh_shape *shape, uint32_t point, float height)
{
    return (size_t)kkh_clamp(reach_of(shape, point, KKH_UP) / height * BANDS, 0.0f, BANDS - 1);
}

/* The rearmost point may be on the heels, buttocks, shoulder blades or skull, and the foremost on the toes,
 * hands, belly or breasts. So for -z and +z it lists a vertex in each band of height that comes close. */
static void add_extremes(const kkh_shape *shape, kkh_outline *outline)
{
    const kkh_shape_plan *plan = shape->plan;
    float reach[KKH_DIRECTIONS][BANDS];
    uint32_t farthest[KKH_DIRECTIONS][BANDS];
    for (size_t at = 0; at < (size_t)KKH_DIRECTIONS * BANDS; at++)
        reach[at / BANDS][at % BANDS] = -FLT_MAX;
    float height = FLT_MIN;
    for (uint32_t point = 0; point < plan->point_count; point++)
        height = kkh_max(height, reach_of(shape, point, KKH_UP) - plan->floor_bias[point]);
    for (uint32_t point = 0; point < plan->point_count; point++) {
        const size_t band = band_of(shape, point, height);
        for (size_t direction = 0; plan->floor_bias[point] == 0.0f && direction < KKH_DIRECTIONS;
             direction++) {
            if (reach_of(shape, point, direction) > reach[direction][band]) {
                reach[direction][band] = reach_of(shape, point, direction);
                farthest[direction][band] = point;
            }
        }
    }
    for (size_t direction = 0; direction < KKH_DIRECTIONS; direction++) {
        const bool in_depth = direction > KKH_UP;
        float listed[BANDS], most = -FLT_MAX;
        for (size_t band = 0; band < BANDS; band++) {
            listed[band] = -FLT_MAX;
            most = kkh_max(most, reach[direction][band]);
        }
        for (uint32_t at = 0; at < outline->counts[direction]; at++) {
            const uint32_t point = plan->point_of[outline->vertices[direction][at]];
            const size_t band = band_of(shape, point, height);
            listed[band] = kkh_max(listed[band], reach_of(shape, point, direction));
        }
        for (size_t band = 0; band < BANDS; band++)
            if (reach[direction][band] > -FLT_MAX &&
                reach[direction][band] >= most - (in_depth ? 0.05f : 0.0f) &&
                reach[direction][band] > listed[band] + (in_depth ? 0.002f : 0.0f))
                list_twins(plan, farthest[direction][band], direction, outline);
    }
}

static void add_body(const kkh_shape_plan *plan, const float *values, void *memory, kkh_outline *outline)
{
    kkh_shape shape;
    kkh_shape_start(&shape, plan, true, memory);
    (void)kkh_shape_update(&shape, values);
    add_extremes(&shape, outline);
}

static uint32_t count_vertices(const kkh_outline *outline)
{
    uint32_t count = 0;
    for (size_t direction = 0; direction < KKH_DIRECTIONS; direction++)
        count += outline->counts[direction];
    return count;
}

/* Adds the tips of horns and the like to the cooked pack's outline: each end of each of a game's sliders is
 * tried alone, on the default person and on a few others. */
static void add_own_sliders(const kkh_shape_plan *plan, void *memory, kkh_outline *outline)
{
    const kkh_pack *pack = plan->pack;
    const uint32_t most = count_vertices(outline) + MOST_ADDED_VERTICES;
    for (uint32_t body = 0; body < BODIES_PER_END; body++) {
        float values[KKH_MAX_SLIDERS];
        memcpy(values, plan->default_values, pack->info.slider_count * sizeof *values);
        if (body > 0)
            draw_values(pack->cooked, body, values);
        for (uint32_t end = 2 * pack->cooked_slider_count; end < 2 * pack->info.slider_count; end++) {
            const kkh_slider *slider = &pack->sliders[end / 2].shown;
            values[end / 2] = end % 2 == 0 ? slider->maximum : slider->minimum;
            kkh_outline grown = *outline;
            if (values[end / 2] != 0.0f)
                add_body(plan, values, memory, &grown);
            if (count_vertices(&grown) <= most)
                *outline = grown;
            values[end / 2] = 0.0f;
        }
    }
}

typedef struct stored_outline {
    kkh_outline *outline;
    uint32_t vertex_count;
} stored_outline;

static void archive_outline(kkh_archive *archive, void *object)
{
    const stored_outline *stored = object;
    kkh_outline *outline = stored->outline;
    for (size_t direction = 0; direction < KKH_DIRECTIONS; direction++) {
        kkh_archive_count(archive, &outline->counts[direction], KKH_COUNT_OF(outline->vertices[direction]));
        kkh_archive_require(archive, outline->counts[direction] > 0);
        kkh_archive_ids(archive, outline->vertices[direction], outline->counts[direction], 1,
                        stored->vertex_count);
    }
}

static kkh_status read_or_sample(const kkh_shape_plan *plan, void *memory, kkh_outline *outline,
                                 kkh_error *error)
{
    static const char name[] = "outline";
    stored_outline stored = {outline, plan->pack->info.vertex_count};
    bool found = false;
    KKH_TRY(kkh_prepared_read(plan->pack, name, archive_outline, &stored, &found, error));
    if (found)
        return KKH_OK;
    *outline = (kkh_outline){0};
    for (uint32_t body = 0; body < SAMPLE_BODIES; body++) {
        float values[KKH_MAX_SLIDERS];
        draw_values(plan->pack, body, values);
        add_body(plan, body == 0 ? plan->default_values : values, memory, outline);
    }
    kkh_prepared_record(plan->pack, name, 0, archive_outline, &stored);
    return KKH_OK;
}

static kkh_status build_outline(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_shape_plan *plan = NULL;
    KKH_TRY(kkh_shape_plan_get(context, &plan, error));
    kkh_outline *outline = KKH_NEW(arena, kkh_outline, 1);
    void *memory = kkh_arena_raw(arena, kkh_shape_size(plan, true), 1);
    if (!outline || !memory)
        return kkh_fail_memory(error);
    if (plan->pack->cooked) {
        const kkh_outline *cooked = NULL;
        KKH_TRY(kkh_outline_get(plan->pack->cooked, &cooked, error));
        *outline = *cooked;
        add_own_sliders(plan, memory, outline);
    } else {
        KKH_TRY(read_or_sample(plan, memory, outline, error));
    }
    kkh_arena_free(arena, memory);
    *item = outline;
    return KKH_OK;
}

kkh_status kkh_outline_get(const kkh_pack *pack, const kkh_outline **outline, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(pack->cache, build_outline, "", pack, &item, error));
    *outline = item;
    return KKH_OK;
}

void kkh_outline_add(const kkh_outline *outline, size_t direction, kkh_vertex_set *set)
{
    for (uint32_t at = 0; at < outline->counts[direction]; at++)
        kkh_bit_set(set->bits, outline->vertices[direction][at]);
}

float kkh_outline_reach(const kkh_outline *outline, size_t direction, const kkh_shape *shape)
{
    float reach = -FLT_MAX;
    for (uint32_t at = 0; at < outline->counts[direction]; at++)
        reach = kkh_max(reach,
                        reach_of(shape, shape->plan->point_of[outline->vertices[direction][at]], direction));
    return direction % 2 == 1 ? reach : -reach;
}
