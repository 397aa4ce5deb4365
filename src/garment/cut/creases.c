/* Creases: the sharp folds at armpits, elbows, hips, knees and hems, as assets/fabrics/creases.json draws
 * them. The cloth is split along each, so that it is crisp with few triangles. */
#include "base/embedded.h"
#include "base/json.h"
#include "base/random.h"
#include "garment/cut/cut.h"
#include "image/image.h"

#include <string.h>

enum {
    MOST_VALUES = 4096,
    MOST_CREASED_TRIANGLES = 60000
};

/* Metres in one turn round each part of the body, and from the shoulder to the elbow. */
static const float girths[KKH_HANG_REGIONS] = {0.92f, 0.44f, 0.3f};
#define UPPER_ARM 0.25f

#define USUAL_FOLDS 0.008f /* at which a crease has the strength that the file gives it */
#define FITTED_DARTS 0.7f  /* from which a top has too little slack for long creases */
#define MOST_STRENGTH 1.3f
#define WANDER 0.011f   /* metres by which each end differs from the file's, so that left and right differ */
#define END_WIDTH 0.45f /* beside the middle's */
#define MARGIN 0.045f   /* metres; more than a triangle's side */

/* A crease in section, from above it to below. */
typedef struct section {
    float across; /* in widths */
    float height; /* metres */
    float lean;   /* of the normal, towards the lower side */
    float shadow; /* the share of the light that is lost */
    float rubbed;
} section;

static const section profile[] = {{-2.6f, 0.0f, 0.0f, 0.0f, 0.0f},
                                  {-0.55f, 0.002f, -0.42f, 0.0f, 0.6f},
                                  {0.25f, -0.0025f, 0.62f, 0.3f, 0.0f},
                                  {1.3f, -0.003f, -0.05f, 0.05f, 0.0f},
                                  {2.6f, 0.0f, 0.0f, 0.0f, 0.0f}};

static const kkh_interval clear_of_edges = {0.012f, 0.045f}; /* of KKH_GAUGE_EDGE */
static const kkh_interval over_nothing = {0.06f,
                                          0.09f}; /* likewise; nearer, a hollow would show what is under it */
static const kkh_interval off_trunk = {0.25f, 0.6f}; /* of KKH_GAUGE_SLEEVE */
static const kkh_interval onto_sleeve = {0.5f, 0.8f};

/* It lies on a chart of one part of the body, in metres: x goes round from the front by the outer side, and y
 * goes down. */
typedef struct crease {
    kkh_hang_region region;
    float side; /* 1 on the left, and -1 on the right */
    kkh_vec3 middle, along, across;
    float half_length, width, sag, strength;
    float lapel; /* its width; the cloth under one lies smooth */
} crease;

/* While a crease is cut, these hold a point's place on it: -1 to 1 along it, and in widths across. */
enum {
    ALONG = KKH_GAUGE_BESIDE,
    ACROSS = KKH_POINT_SCRATCH
};

static float share_on(const crease *fold, const float *values)
{
    if (values[KKH_GAUGE_EDGE] >= KKH_UNBOUNDED ||
        (fold->region != KKH_HANG_TRUNK && values[KKH_POINT_SIDE] * fold->side <= 0.0f))
        return 0.0f;
    return fold->region == KKH_HANG_ARMS ? kkh_fade_in(onto_sleeve, values[KKH_GAUGE_SLEEVE])
                                         : kkh_fade_out(off_trunk, values[KKH_GAUGE_SLEEVE]);
}

/* Sets ALONG and ACROSS, and returns whether the point is near the crease. ALONG is out of range if not. */
static bool gauge(const kkh_cutting *cutting, const crease *fold, kkh_cloth_point *point)
{
    float *values = point->values;
    values[ALONG] = KKH_UNBOUNDED;
    const float reach = profile[KKH_COUNT_OF(profile) - 1].across * fold->width + fabsf(fold->sag) + MARGIN;
    const float down = (fold->region == KKH_HANG_ARMS ? UPPER_ARM * values[KKH_GAUGE_ARM]
                                                      : -point->position.y / cutting->size) -
                       fold->middle.y;
    if (fabsf(down) > fabsf(fold->along.y) * fold->half_length + reach || share_on(fold, values) == 0.0f)
        return false;
    const float *spoke = values + (fold->region == KKH_HANG_TRUNK ? KKH_POINT_TRUNK_U : KKH_POINT_LIMB_U);
    const float girth = girths[fold->region];
    const float turns = kkh_atan2(fold->side * spoke[0], spoke[1]) / (2.0f * KKH_PI) - fold->middle.x / girth;
    const kkh_vec3 offset = {girth * (turns - floorf(turns + 0.5f)), down, 0.0f};
    const float along = kkh_v3_dot(offset, fold->along), across = kkh_v3_dot(offset, fold->across);
    if (fabsf(along) > fold->half_length + MARGIN || fabsf(across) > reach)
        return false;
    values[ALONG] = along / fold->half_length;
    const float arch = kkh_max(1.0f - values[ALONG] * values[ALONG], 0.0f);
    values[ACROSS] = (across - fold->sag * arch) / (fold->width * kkh_lerp(END_WIDTH, 1.0f, arch));
    return true;
}

static float cross_crease(const kkh_cloth_point *from, const kkh_cloth_point *to, const void *across)
{
    const float start = from->values[ACROSS] - *(const float *)across;
    const float end = to->values[ACROSS] - *(const float *)across;
    if (start * end >= -1e-6f || fabsf(from->values[ALONG] - to->values[ALONG]) > 1.5f)
        return -1.0f;
    const float share = start / (start - end);
    return fabsf(kkh_lerp(from->values[ALONG], to->values[ALONG], share)) < 0.95f ? share : -1.0f;
}

static void press(const kkh_cutting *cutting, const crease *fold, kkh_cloth_point *point)
{
    float *values = point->values;
    size_t below = 0;
    while (below < KKH_COUNT_OF(profile) && profile[below].across < values[ACROSS])
        below++;
    if (below == 0 || below == KKH_COUNT_OF(profile))
        return;
    const section *a = &profile[below - 1], *b = &profile[below];
    const float between = (values[ACROSS] - a->across) / (b->across - a->across);
    const float strength =
        fold->strength * kkh_smoothstep(1.0f, 0.1f, fabsf(values[ALONG])) * share_on(fold, values) *
        kkh_fade_in(clear_of_edges, kkh_min(values[KKH_GAUGE_EDGE], values[KKH_GAUGE_NECK] - fold->lapel));
    const kkh_vec3 *arm = cutting->mannequin->joints[kkh_point_limb(point)];
    const kkh_vec3 down =
        fold->region == KKH_HANG_ARMS ? kkh_v3_unit(kkh_v3_sub(arm[2], arm[0])) : kkh_v3(0.0f, -1.0f, 0.0f);
    const kkh_vec3 across = kkh_v3_add_scaled(kkh_v3_scale(down, fold->across.y),
                                              kkh_v3_cross(point->normal, down), fold->side * fold->across.x);
    const float height = strength * kkh_lerp(a->height, b->height, between) * cutting->size;
    const float room = height > 0.0f ? 1.0f : kkh_fade_in(over_nothing, values[KKH_GAUGE_EDGE]);
    point->position = kkh_v3_add_scaled(point->position, point->normal, room * height);
    values[KKH_POINT_LEAN_X] += strength * kkh_lerp(a->lean, b->lean, between) * across.x;
    values[KKH_POINT_LEAN_Y] += strength * kkh_lerp(a->lean, b->lean, between) * across.y;
    values[KKH_POINT_LEAN_Z] += strength * kkh_lerp(a->lean, b->lean, between) * across.z;
    values[KKH_POINT_SHADE] =
        kkh_lerp(values[KKH_POINT_SHADE], 1.0f,
                 strength * cutting->recipe->wear * kkh_lerp(a->rubbed, b->rubbed, between)) *
        (1.0f - strength * kkh_lerp(a->shadow, b->shadow, between));
}

static void cut_crease(const kkh_cutting *cutting, const crease *fold, kkh_cloth *cloth)
{
    bool *is_near = KKH_NEW_RAW(cutting->arena, bool, cloth->point_count);
    if (!is_near)
        return;
    const uint32_t old_count = cloth->point_count;
    for (uint32_t index = 0; index < old_count; index++)
        is_near[index] = gauge(cutting, fold, &cloth->points[index]);
    uint32_t first = cloth->triangle_count; /* those near it go last, and only they are searched */
    for (uint32_t index = first; index-- > 0;) {
        const kkh_cloth_triangle triangle = cloth->triangles[index];
        if (is_near[triangle.corners[0]] + is_near[triangle.corners[1]] + is_near[triangle.corners[2]] >= 2) {
            cloth->triangles[index] = cloth->triangles[--first];
            cloth->triangles[first] = triangle;
        }
    }
    for (size_t line = 1; line + 1 < KKH_COUNT_OF(profile); line++)
        kkh_cloth_split_edges(cloth, first, cross_crease, &profile[line].across);
    for (uint32_t index = 0; index < cloth->point_count; index++)
        if (index >= old_count || is_near[index])
            press(cutting, fold, &cloth->points[index]);
    kkh_arena_free(cutting->arena, is_near);
}

/* `place` is turns round, and a level or a place on the arm. */
static kkh_vec3 on_chart(const kkh_cutting *cutting, kkh_hang_region region, const float place[2],
                         kkh_random *random)
{
    const float x = girths[region] * place[0] + kkh_random_between(random, -WANDER, WANDER);
    const float y = region == KKH_HANG_ARMS
                        ? UPPER_ARM * place[1]
                        : -kkh_mannequin_height_of_level(cutting->mannequin, place[1]) / cutting->size;
    return kkh_v3(x, y + kkh_random_between(random, -WANDER, WANDER), 0.0f);
}

/* The file is built in, so a fault in it is ours. */
static void cut_pair(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_hang_region region,
                     const cJSON *item, kkh_random *random, kkh_cloth *cloth)
{
    const float end = region == KKH_HANG_ARMS ? kkh_min(piece->arm.high, 2.0f) : piece->level.high;
    float ends[2] = {-KKH_UNBOUNDED, KKH_UNBOUNDED}, line[4] = {0.0f};
    (void)kkh_json_to_floats(kkh_json_get(item, "if_it_ends"), ends, 2);
    if (kkh_json_to_floats(kkh_json_get(item, "from_hem"), line, 4)) {
        line[1] += end;
        line[3] += end;
    }
    (void)kkh_json_to_floats(kkh_json_get(item, "line"), line, 4);
    for (int side = -1; side <= 1; side += 2) {
        const kkh_vec3 from = on_chart(cutting, region, line, random);
        const kkh_vec3 to = on_chart(cutting, region, line + 2, random);
        const kkh_vec3 along = kkh_v3_unit(kkh_v3_sub(to, from));
        const float downward = along.x < 0.0f ? -1.0f : 1.0f;
        const crease fold = {.region = region,
                             .side = (float)side,
                             .lapel = piece->lapel,
                             .middle = kkh_v3_lerp(from, to, 0.5f),
                             .along = along,
                             .across = {-downward * along.y, downward * along.x, 0.0f},
                             .half_length = 0.5f * kkh_v3_distance(from, to),
                             .width = kkh_json_get_float(item, "width", 0.01f),
                             .sag = kkh_json_get_float(item, "sag", 0.0f),
                             .strength = kkh_json_get_float(item, "strength", 1.0f) *
                                         kkh_min(cutting->recipe->folds / USUAL_FOLDS, MOST_STRENGTH) *
                                         kkh_random_between(random, 0.5f, 1.05f)};
        const int only = (int)kkh_json_get_float(item, "side", 0.0f);
        if (end >= ends[0] && end <= ends[1] && only != -side && kkh_min(line[1], line[3]) < end &&
            cloth->triangle_count < MOST_CREASED_TRIANGLES)
            cut_crease(cutting, &fold, cloth);
    }
}

void kkh_cut_creases(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    static const char *const shapes[KKH_PIECE_SHAPES] = {
        [KKH_PIECE_TOP] = "top", [KKH_PIECE_TROUSERS] = "trousers", [KKH_PIECE_SKIRT] = "skirt"};
    static const char *const regions[KKH_HANG_REGIONS] = {"trunk", "legs", "arms"};
    if (cutting->lod >= 2 || cutting->recipe->folds < KKH_LEAST_WRINKLED_FOLDS || !shapes[piece->shape] ||
        piece->quilt > 0.0f || piece->flutes > 0.0f)
        return;
    const bool is_fitted = piece->shape == KKH_PIECE_TOP && cutting->recipe->darts >= FITTED_DARTS;
    const char *name = cutting->recipe->name; /* so that no two garments crease alike */
    const kkh_embedded_file *file = kkh_embedded_find("fabrics/creases.json");
    cJSON *root = NULL;
    if (kkh_json_parse(file->data, file->size, MOST_VALUES, &cutting->arena->allocator, &root, NULL) !=
        KKH_OK) {
        cutting->arena->failed = true;
        return;
    }
    for (int region = 0; region < KKH_HANG_REGIONS; region++) {
        kkh_random random = {kkh_content_id((uint64_t)region, name, strlen(name))};
        const cJSON *creases = kkh_json_get(
            kkh_json_get(root, is_fitted ? "fitted top" : shapes[piece->shape]), regions[region]);
        const cJSON *item = NULL;
        cJSON_ArrayForEach (item, creases)
            if (region != KKH_HANG_ARMS || piece->armhole <= 0.0f)
                cut_pair(cutting, piece, (kkh_hang_region)region, item, &random, cloth);
    }
    cJSON_Delete(root);
}
