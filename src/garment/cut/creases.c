/* Creases: the sharp folds at armpits, elbows, hips, knees and hems, as assets/fabrics/creases.json draws
 * them. The cloth is split along each, so that it is crisp with few triangles. */
#include "base/random.h"
#include "garment/cut/cut.h"
#include "image/image.h"

#include <string.h>

enum {
    MOST_CREASED_TRIANGLES = 60000
};

/* Metres in one turn round each part of the body, and from the shoulder to the elbow. */
static const float girths[KKH_HANG_REGIONS] = {0.92f, 0.44f, 0.3f};
#define UPPER_ARM 0.25f

#define USUAL_FOLDS 0.008f /* at which a crease has the strength that the file gives it */
#define MOST_STRENGTH 1.3f
#define END_WIDTH 0.45f /* beside the middle's */
#define MARGIN 0.045f   /* metres; more than a triangle's side */

static const kkh_interval strengths = {0.5f, 1.05f};         /* beside the file's */
static const kkh_interval clear_of_edges = {0.012f, 0.045f}; /* of KKH_GAUGE_EDGE */
static const kkh_interval over_nothing = {0.06f,
                                          0.09f}; /* likewise; nearer, a hollow would show what is under it */
static const kkh_interval off_trunk = {0.25f, 0.6f}; /* of KKH_GAUGE_SLEEVE */
static const kkh_interval onto_sleeve = {0.5f, 0.8f};

/* It lies on a chart of one part of the body, in metres: x goes round from the front by the outer side, and y
 * goes down. */
typedef struct crease {
    kkh_hang_region region;
    const kkh_crease_profile *profile;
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
    const float reach =
        fold->profile->sections[fold->profile->count - 1].across * fold->width + fabsf(fold->sag) + MARGIN;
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
    while (below < fold->profile->count && fold->profile->sections[below].across < values[ACROSS])
        below++;
    if (below == 0 || below == fold->profile->count)
        return;
    const kkh_crease_section *a = &fold->profile->sections[below - 1], *b = &fold->profile->sections[below];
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
    for (size_t line = 1; line + 1 < fold->profile->count; line++)
        kkh_cloth_split_edges(cloth, first, cross_crease, &fold->profile->sections[line].across);
    for (uint32_t index = 0; index < cloth->point_count; index++)
        if (index >= old_count || is_near[index])
            press(cutting, fold, &cloth->points[index]);
    kkh_arena_free(cutting->arena, is_near);
}

/* `place` is turns round, and a level or a place on the arm. */
static kkh_vec3 on_chart(const kkh_cutting *cutting, kkh_hang_region region, const float place[2],
                         float wander, kkh_random *random)
{
    const float x = girths[region] * place[0] + kkh_random_between(random, -wander, wander);
    const float y = region == KKH_HANG_ARMS
                        ? UPPER_ARM * place[1]
                        : -kkh_mannequin_height_of_level(cutting->mannequin, place[1]) / cutting->size;
    return kkh_v3(x, y + kkh_random_between(random, -wander, wander), 0.0f);
}

static void cut_pair(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_hang_region region,
                     const kkh_crease_line *drawn, kkh_random *random, kkh_cloth *cloth)
{
    const float end = region == KKH_HANG_ARMS ? kkh_min(piece->arm.high, 2.0f) : piece->level.high;
    const float origin = drawn->is_from_hem ? end : 0.0f;
    const float line[4] = {drawn->line[0], drawn->line[1] + origin, drawn->line[2], drawn->line[3] + origin};
    for (int side = -1; side <= 1; side += 2) {
        const kkh_vec3 from = on_chart(cutting, region, line, drawn->profile.wander, random);
        const kkh_vec3 to = on_chart(cutting, region, line + 2, drawn->profile.wander, random);
        const kkh_vec3 along = kkh_v3_unit(kkh_v3_sub(to, from));
        const float downward = along.x < 0.0f ? -1.0f : 1.0f;
        const crease fold = {.region = region,
                             .profile = &drawn->profile,
                             .side = (float)side,
                             .lapel = piece->lapel,
                             .middle = kkh_v3_lerp(from, to, 0.5f),
                             .along = along,
                             .across = {-downward * along.y, downward * along.x, 0.0f},
                             .half_length = 0.5f * kkh_v3_distance(from, to),
                             .width = drawn->width,
                             .sag = drawn->sag,
                             .strength = drawn->strength *
                                         kkh_min(cutting->recipe->folds / USUAL_FOLDS, MOST_STRENGTH) *
                                         kkh_random_between(random, strengths.low, strengths.high)};
        if (end >= drawn->if_it_ends.low && end <= drawn->if_it_ends.high && drawn->side != -fold.side &&
            kkh_min(line[1], line[3]) < end && cloth->triangle_count < MOST_CREASED_TRIANGLES)
            cut_crease(cutting, &fold, cloth);
    }
}

void kkh_cut_creases(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    const kkh_recipe *recipe = cutting->recipe;
    if (cutting->lod >= 2 || recipe->folds < KKH_LEAST_WRINKLED_FOLDS || piece->quilt > 0.0f ||
        piece->flutes > 0.0f)
        return;
    for (int region = 0; region < KKH_HANG_REGIONS; region++) {
        if (region == KKH_HANG_ARMS && piece->armhole > 0.0f)
            continue;
        /* No two garments crease alike. */
        kkh_random random = {kkh_content_id((uint64_t)region, recipe->name, strlen(recipe->name))};
        const kkh_crease_list *list = &cutting->creases->lists[piece->shape][recipe->creases][region];
        for (uint32_t at = 0; at < list->count; at++)
            cut_pair(cutting, piece, (kkh_hang_region)region, &list->items[at], &random, cloth);
    }
}
