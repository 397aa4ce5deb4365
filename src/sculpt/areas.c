/* No vertex is named here: the areas are worked out from what the pack's targets move. */
#include "sculpt/areas.h"

#include "base/maths.h"
#include "base/text.h"

#include <kkhuman/look.h>

#include <string.h>

#define BORDER_WIDTH 0.3f    /* as a share of the stronger claim */
#define LEAST_OWN_SHARE 0.2f /* of a game's slider's movement, for an area to pull it */
#define LOPSIDED_SHARE 0.25f
#define SOCKET_RADIUS 1.4f /* in radii of the eyeball, from its centre */
#define SOCKET_FRONT 0.2f

enum {
    EYE = 3
};

/* clang-format off */
static const kkh_area areas[] = {
    {"head", KKH_TRAIT_FACE, false, 0.25f, 0.0f, "head-trans-in",
     "head-scale head-back head-fat head-oval head-round head-rect head-square head-tri head-inv head-dia forehead-"},
    {"forehead", KKH_TRAIT_FACE, false, 1.1f, 0.1f, "forehead-trans forehead-temple", "forehead- head-scale eyebrows-trans-back"},
    {"brow", KKH_TRAIT_EYES, false, 1.1f, 0.6f, "eyebrows-trans-down", "eyebrows-"},
    [EYE] = {"eye", KKH_TRAIT_EYES, true, 1.6f, 0.0f, "eye-trans-in eye-bag-decr", "eye-"},
    {"nose", KKH_TRAIT_NOSE, false, 1.5f, 0.25f, "nose-trans-in nose-trans-back nose-width1", "nose-"},
    {"mouth", KKH_TRAIT_MOUTH, false, 1.4f, 0.1f, "mouth-trans-in", "mouth-"},
    {"ear", KKH_TRAIT_EARS, true, 1.4f, 0.6f, "ear-trans-down", "ear-"},
    {"cheek", KKH_TRAIT_FACE, true, 1.2f, 0.0f, "cheek-", "cheek- head-fat head-scale-horiz"},
    {"jaw", KKH_TRAIT_FACE, false, 1.0f, 0.2f, "chin-prominent chin-bones chin-width neck-double",
     "chin-cleft chin-pro chin-width chin-height chin-bones head-fat head-square head-scale-horiz neck-double"},
    {"neck", KKH_TRAIT_BODY, false, 1.0f, 0.0f, "neck-scale-horiz neck-scale-depth",
     "neck-scale neck-double neck-back measure-neck"},
    {"shoulder", KKH_TRAIT_BODY, true, 1.2f, 0.0f, "upperarm-shoulder",
     "upperarm-shoulder measure-shoulder torso-scale torso-vshape measure-napetowaist"},
    {"chest", KKH_TRAIT_BODY, false, 1.0f, 0.0f, "measure-bust torso-muscle-pec measure-frontchest",
     "breast- torso-scale torso-vshape torso-muscle measure-bust measure-underbust measure-frontchest"},
    {"waist", KKH_TRAIT_BODY, false, 1.2f, 0.0f, "measure-waist-circ stomach-pregnant",
     "stomach- measure-waist measure-underbust hip-waist torso-scale-horiz torso-scale-depth"},
    {"hips", KKH_TRAIT_BODY, false, 1.0f, 0.0f, "measure-hips buttocks-",
     "hip-scale hip-waist buttocks- pelvis-tone measure-hips measure-upperleg"},
    {"upper-arm", KKH_TRAIT_BODY, true, 1.0f, 0.0f, "upperarm-fat upperarm-scale-vert upperarm-scale-depth",
     "upperarm- measure-upperarm"},
    {"forearm", KKH_TRAIT_BODY, true, 1.0f, 0.0f, "lowerarm-fat lowerarm-scale-vert lowerarm-scale-depth",
     "lowerarm- measure-lowerarm measure-wrist measure-upperarm-length"},
    {"hand", KKH_TRAIT_BODY, true, 2.0f, 0.0f, "hand-scale", "hand-scale hand-fingers measure-lowerarm measure-wrist"},
    {"thigh", KKH_TRAIT_BODY, true, 1.0f, 0.0f, "upperleg-fat measure-thigh measure-knee",
     "upperleg- leg-valgus measure-thigh measure-knee measure-upperleg measure-lowerleg"},
    {"shin", KKH_TRAIT_BODY, true, 1.2f, 0.0f, "lowerleg-fat measure-calf measure-ankle",
     "lowerleg- leg-valgus measure-calf measure-knee measure-ankle measure-lowerleg"},
    {"foot", KKH_TRAIT_BODY, true, 2.0f, 0.93f, "foot-trans-back", "foot-scale measure-ankle"},
};
/* clang-format on */

enum {
    AREA_COUNT = KKH_COUNT_OF(areas),
    SMOOTHING_ROUNDS = 3
};

const kkh_area *kkh_area_at(uint32_t index)
{
    KKH_ASSERT(index < AREA_COUNT);
    return &areas[index];
}

typedef struct map_builder {
    const kkh_pack *pack;
    kkh_area_map *map;
    kkh_vertex_areas *vertices;
    int16_t *offsets;
    float *moves;  /* the square of each skin vertex's, under the slider in hand */
    float *claims; /* AREA_COUNT for each vertex */
    float *spread; /* likewise, with a count after each */
} map_builder;

static bool is_listed(const char *words, const kkh_slider *slider)
{
    const char *slash = strchr(slider->name, '/');
    const char *key = slash ? slash + 1 : slider->name;
    if (strncmp(key, "l-", 2) == 0 || strncmp(key, "r-", 2) == 0)
        key += 2;
    for (kkh_span rest = kkh_span_of(words), word; (word = kkh_span_take_word(&rest)).length > 0;)
        if (strncmp(key, word.start, word.length) == 0)
            return true;
    return false;
}

static kkh_vec3 offset_at(const map_builder *builder, size_t vertex)
{
    const int16_t *offset = builder->offsets + 3 * vertex;
    return kkh_v3_scale(kkh_v3(offset[0], offset[1], offset[2]), KKH_METRES_PER_OFFSET);
}

/* Leaves the target's moves in the builder. */
static kkh_slider_reach reach_of(const map_builder *builder, uint32_t target)
{
    const kkh_layers *layers = &builder->pack->layers;
    float peak = 0.0f, sum = 0.0f, sideways = 0.0f;
    kkh_layers_expand(layers, target, builder->offsets);
    for (size_t vertex = 0; vertex < layers->vertex_count; vertex++) {
        const int16_t *offset = builder->offsets + 3 * vertex;
        builder->moves[vertex] = 0.0f;
        if (!(offset[0] | offset[1] | offset[2]) || builder->vertices[vertex].first == KKH_NO_AREA)
            continue;
        const kkh_vec3 move = offset_at(builder, vertex);
        builder->moves[vertex] = kkh_v3_dot(move, move);
        peak = kkh_max(peak, builder->moves[vertex]);
        sum += builder->moves[vertex];
        sideways += move.x * kkh_v3_length(move); /* which cancels between mirrored twins */
    }
    return (kkh_slider_reach){sqrtf(peak), sqrtf(sum), fabsf(sideways) > LOPSIDED_SHARE * sum, 0};
}

static void add_claims(const map_builder *builder, size_t area, float peak)
{
    for (size_t vertex = 0; peak > 0.0f && vertex < builder->pack->info.vertex_count; vertex++) {
        float *claim = &builder->claims[vertex * AREA_COUNT + area];
        if (builder->moves[vertex] == 0.0f)
            continue;
        const float share =
            (sqrtf(builder->moves[vertex]) / peak - areas[area].fringe) / (1.0f - areas[area].fringe);
        *claim = kkh_max(*claim, areas[area].claim * share);
    }
}

/* A game's slider has no name that we know, so it goes to the areas where it does its work. */
static uint32_t areas_moved(const map_builder *builder)
{
    float sums[AREA_COUNT] = {0}, total = 0.0f;
    for (size_t vertex = 0; vertex < builder->pack->info.vertex_count; vertex++) {
        if (builder->moves[vertex] > 0.0f) {
            sums[builder->vertices[vertex].first] += builder->moves[vertex];
            total += builder->moves[vertex];
        }
    }
    uint32_t found = 0, most = 0;
    for (uint32_t area = 0; area < AREA_COUNT; area++) {
        found |= sums[area] > LEAST_OWN_SHARE * total ? 1u << area : 0;
        most = sums[area] > sums[most] ? area : most;
    }
    return total > 0.0f ? found | 1u << most : 0;
}

static kkh_slider_reach study_slider(const map_builder *builder, uint32_t slider)
{
    const kkh_pack_slider_entry *entry = &builder->pack->sliders[slider];
    const bool is_own = entry->shown.flags & KKH_SLIDER_CUSTOM;
    const uint32_t targets[2] = {entry->positive_target, entry->negative_target};
    kkh_slider_reach strongest = {0};
    uint32_t pulled_by = 0;
    for (size_t end = 0; end < 2; end++) {
        if (targets[end] == KKH_NONE)
            continue;
        const kkh_slider_reach reach = reach_of(builder, targets[end]);
        strongest = reach.size > strongest.size ? reach : strongest;
        pulled_by |= is_own ? areas_moved(builder) : 0;
        for (uint32_t area = 0; !is_own && area < AREA_COUNT; area++) {
            pulled_by |= is_listed(areas[area].pulls, &entry->shown) ? 1u << area : 0;
            if (is_listed(areas[area].marks, &entry->shown))
                add_claims(builder, area, reach.peak);
        }
    }
    strongest.areas = strongest.size > 0.0f ? pulled_by : 0;
    return strongest;
}

/* Each vertex takes the mean of its quads. That evens the borders, and reaches skin that nothing claims. */
static void smooth_claims(const map_builder *builder)
{
    const size_t vertex_count = builder->pack->info.vertex_count, stride = AREA_COUNT + 1;
    memset(builder->spread, 0, vertex_count * stride * sizeof(float));
    for (const uint16_t *quad = builder->map->quads;
         quad < builder->map->quads + 4 * (size_t)builder->map->quad_count; quad += 4) {
        float sums[AREA_COUNT + 1] = {[AREA_COUNT] = 4.0f};
        for (size_t corner = 0; corner < 4; corner++)
            for (size_t area = 0; area < AREA_COUNT; area++)
                sums[area] += builder->claims[(size_t)quad[corner] * AREA_COUNT + area];
        for (size_t corner = 0; corner < 4; corner++)
            for (size_t area = 0; area < stride; area++)
                builder->spread[quad[corner] * stride + area] += sums[area];
    }
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        const float *sums = builder->spread + vertex * stride;
        for (size_t area = 0; sums[AREA_COUNT] > 0.0f && area < AREA_COUNT; area++)
            builder->claims[vertex * AREA_COUNT + area] = sums[area] / sums[AREA_COUNT];
    }
}

static kkh_vertex_areas settle_claims(const float *claims)
{
    size_t first = claims[1] > claims[0], second = !first;
    for (size_t area = 2; area < AREA_COUNT; area++) {
        if (claims[area] > claims[first]) {
            second = first;
            first = area;
        } else if (claims[area] > claims[second]) {
            second = area;
        }
    }
    const float ratio = claims[first] > 0.0f ? claims[second] / claims[first] : 0.0f;
    return (kkh_vertex_areas){(uint8_t)first, (uint8_t)second,
                              (uint8_t)(127.0f * kkh_smoothstep(1.0f - BORDER_WIDTH, 1.0f, ratio)), false};
}

static kkh_vec3 folded_position(const kkh_pack *pack, size_t vertex)
{
    const kkh_vec3 position = kkh_v3_at(pack->positions, vertex);
    return kkh_v3(fabsf(position.x), position.y, position.z);
}

static void find_sockets(const map_builder *builder)
{
    const kkh_pack *pack = builder->pack;
    kkh_vec3 low = kkh_v3(INFINITY, INFINITY, INFINITY), high = kkh_v3_scale(low, -1.0f);
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++) {
        if (kkh_pack_face_kind(pack, corner / 4) == KKH_GROUP_EYES) {
            low = kkh_v3_min(low, folded_position(pack, pack->face_vertices[corner]));
            high = kkh_v3_max(high, folded_position(pack, pack->face_vertices[corner]));
        }
    }
    const float radius = 0.5f * (high.x - low.x);
    for (size_t vertex = 0; radius > 0.0f && vertex < pack->info.vertex_count; vertex++) {
        const kkh_vec3 away = kkh_v3_sub(folded_position(pack, vertex), kkh_v3_lerp(low, high, 0.5f));
        if (builder->vertices[vertex].first != KKH_NO_AREA && kkh_v3_length(away) < SOCKET_RADIUS * radius &&
            away.z < SOCKET_FRONT * radius)
            builder->vertices[vertex] = (kkh_vertex_areas){EYE, EYE, 0, true};
    }
}

static void list_skin(const map_builder *builder, uint16_t *quads)
{
    const kkh_pack *pack = builder->pack;
    for (size_t vertex = 0; vertex < pack->info.vertex_count; vertex++)
        builder->vertices[vertex] = (kkh_vertex_areas){KKH_NO_AREA, KKH_NO_AREA, 0, false};
    size_t count = 0;
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++) {
        if (kkh_pack_face_kind(pack, corner / 4) == KKH_GROUP_SKIN) {
            quads[count++] = (uint16_t)pack->face_vertices[corner];
            builder->vertices[pack->face_vertices[corner]].first = 0;
        }
    }
    builder->map->quad_count = (uint32_t)(count / 4);
    builder->map->quads = quads;
}

static kkh_status build_map(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_pack *pack = context;
    const size_t count = pack->info.vertex_count;
    map_builder builder = {.pack = pack};
    builder.map = KKH_NEW(arena, kkh_area_map, 1);
    builder.vertices = KKH_NEW_RAW(arena, kkh_vertex_areas, count);
    builder.offsets = KKH_NEW_RAW(arena, int16_t, 3 * count);
    builder.moves = KKH_NEW_RAW(arena, float, count);
    builder.claims = KKH_NEW(arena, float, (count * AREA_COUNT));
    builder.spread = KKH_NEW_RAW(arena, float, (count * (AREA_COUNT + 1)));
    uint16_t *quads = KKH_NEW_RAW(arena, uint16_t, 4 * (size_t)pack->face_count);
    kkh_slider_reach *sliders = KKH_NEW(arena, kkh_slider_reach, pack->info.slider_count);
    if (arena->failed)
        return kkh_fail_memory(error);

    list_skin(&builder, quads);
    for (uint32_t slider = 0; slider < pack->cooked_slider_count; slider++)
        sliders[slider] = study_slider(&builder, slider);
    for (int round = 0; round < SMOOTHING_ROUNDS; round++)
        smooth_claims(&builder);
    for (size_t vertex = 0; vertex < count; vertex++)
        if (builder.vertices[vertex].first != KKH_NO_AREA)
            builder.vertices[vertex] = settle_claims(builder.claims + vertex * AREA_COUNT);
    find_sockets(&builder);
    for (uint32_t slider = pack->cooked_slider_count; slider < pack->info.slider_count; slider++)
        sliders[slider] = study_slider(&builder, slider);

    kkh_arena_free(arena, builder.spread);
    kkh_arena_free(arena, builder.claims);
    kkh_arena_free(arena, builder.moves);
    kkh_arena_free(arena, builder.offsets);
    builder.map->vertices = builder.vertices;
    builder.map->sliders = sliders;
    *item = builder.map;
    return KKH_OK;
}

kkh_status kkh_area_map_get(const kkh_pack *pack, const kkh_area_map **map, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(pack->cache, build_map, "", pack, &item, error));
    *map = item;
    return KKH_OK;
}
