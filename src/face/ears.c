#include "face/ears.h"

#include "face/art.h"
#include "shape/correctives.h"

/* MakeHuman's small point picks out the top of each ear, and tapers it. */
static const char *const point_sliders[2] = {"ears/l-ear-shape-pointed|triangle",
                                             "ears/r-ear-shape-pointed|triangle"};

typedef struct kkh_ear_pulls {
    uint32_t tips[2];
    kkh_correctives morph; /* at full length, in spans from one ear's tip to the other's */
} kkh_ear_pulls;

typedef struct ear_art {
    float tip[3];    /* how far the left one's goes, in those spans */
    float sharpness; /* the power of a point's share of the small point's move */
    float curl[3];   /* and how much further its very end goes */
    float taper;     /* how many times that move is added */
} ear_art;

static const kkh_look_item *find_ears(const kkh_look *look)
{
    for (uint32_t at = 0; at < kkh_look_count(look, KKH_LOOK_MARKS); at++)
        if (kkh_span_equals_any_case(kkh_span_of(kkh_look_at(look, KKH_LOOK_MARKS, at)->name),
                                     KKH_POINTED_EARS))
            return kkh_look_at(look, KKH_LOOK_MARKS, at);
    return NULL;
}

float kkh_ear_length(const kkh_look *look)
{
    const kkh_look_item *item = find_ears(look);
    return item ? item->numbers[KKH_ITEM_STRENGTH] : 0.0f;
}

static kkh_vec3 move_of(const float *before, const float *after, uint32_t point)
{
    return kkh_v3_sub(kkh_point_at(after, point), kkh_point_at(before, point));
}

static bool list_pulls(kkh_arena *arena, const ear_art *art, const float *before, const float *after,
                       uint32_t point_count, kkh_ear_pulls *pulls)
{
    float longest[2] = {0.0f, 0.0f};
    size_t moved = 0;
    for (uint32_t point = 0; point < point_count; point++) {
        const size_t side = kkh_point_at(before, point).x < 0.0f;
        const float length = kkh_v3_length(move_of(before, after, point));
        pulls->tips[side] = length > longest[side] ? point : pulls->tips[side];
        longest[side] = kkh_max(longest[side], length);
        moved += length > 0.0f;
    }
    const float span =
        kkh_v3_distance(kkh_point_at(before, pulls->tips[0]), kkh_point_at(before, pulls->tips[1]));
    kkh_corrective_offset *offsets = KKH_NEW_RAW(arena, kkh_corrective_offset, moved);
    uint32_t count = 0;
    for (uint32_t point = 0; offsets && span > 0.0f && point < point_count; point++) {
        const size_t side = kkh_point_at(before, point).x < 0.0f;
        const kkh_vec3 move = move_of(before, after, point);
        if (kkh_v3_length(move) == 0.0f)
            continue;
        const float share = kkh_pow(kkh_v3_length(move) / longest[side], art->sharpness);
        kkh_vec3 pull =
            kkh_v3_add_scaled(kkh_v3_at(art->tip, 0), kkh_v3_at(art->curl, 0), share * share * share);
        pull.x = side ? -pull.x : pull.x;
        offsets[count++] = (kkh_corrective_offset){
            point, 0, kkh_v3_add_scaled(kkh_v3_scale(pull, share), move, art->taper / span)};
    }
    const bool built = offsets && kkh_correctives_build(arena, offsets, count, 1, &pulls->morph);
    kkh_arena_free(arena, offsets);
    return built;
}

static bool find_pulls(kkh_arena *arena, kkh_arena *scratch, const kkh_shape_plan *plan, const ear_art *art,
                       kkh_ear_pulls *pulls)
{
    const kkh_pack *pack = plan->pack;
    void *memory = KKH_NEW_RAW(scratch, char, kkh_shape_size(plan, false));
    float *values = kkh_arena_copy(scratch, plan->default_values, pack->info.slider_count, sizeof *values);
    if (!memory || !values)
        return false;
    kkh_shape shape;
    kkh_shape_start(&shape, plan, false, memory);
    (void)kkh_shape_update(&shape, values);
    const float *before = kkh_arena_copy(scratch, shape.points, plan->point_count, 4 * sizeof *before);
    for (size_t side = 0; side < 2; side++) {
        const uint32_t slider = kkh_pack_find_slider(pack, point_sliders[side], NULL);
        if (slider != KKH_NONE)
            values[slider] = pack->sliders[slider].shown.minimum;
    }
    (void)kkh_shape_update(&shape, values);
    return before && list_pulls(arena, art, before, shape.points, plan->point_count, pulls);
}

static kkh_status build_pulls(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_shape_plan *plan = NULL;
    cJSON *json = NULL;
    KKH_TRY(kkh_shape_plan_get(context, &plan, error));
    KKH_TRY(kkh_face_art_parse("marks/pointed-ears.json", &arena->allocator, &json, error));
    ear_art art = {.sharpness = kkh_json_get_float(json, "sharpness", 1.0f),
                   .taper = kkh_json_get_float(json, "taper", 1.0f)};
    (void)kkh_json_to_floats(kkh_json_get(json, "tip"), art.tip, 3);
    (void)kkh_json_to_floats(kkh_json_get(json, "curl"), art.curl, 3);
    cJSON_Delete(json);
    kkh_ear_pulls *pulls = KKH_NEW(arena, kkh_ear_pulls, 1);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const bool found = pulls && find_pulls(arena, &scratch, plan, &art, pulls);
    kkh_arena_release(&scratch);
    *item = pulls;
    return found ? KKH_OK : kkh_fail_memory(error);
}

kkh_status kkh_ears_prepare(const kkh_look *look, kkh_ears *ears, kkh_error *error)
{
    if (ears->pulls || !find_ears(look))
        return KKH_OK;
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(look->pack->cache, build_pulls, "", look->pack, &item, error));
    ears->pulls = item;
    return KKH_OK;
}

bool kkh_ears_reweigh(kkh_ears *ears, float length, kkh_shape *shape)
{
    if (!ears->pulls)
        return false;
    const float wanted = length * kkh_v3_distance(kkh_shape_summed_point(shape, ears->pulls->tips[0]),
                                                  kkh_shape_summed_point(shape, ears->pulls->tips[1]));
    return kkh_correctives_reweigh(&ears->pulls->morph, &wanted, &ears->weight, shape);
}

void kkh_ears_add(const kkh_ears *ears, kkh_shape *shape)
{
    if (ears->pulls)
        kkh_correctives_add(&ears->pulls->morph, &ears->weight, shape);
}
