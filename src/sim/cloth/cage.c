/* Finds the part of a garment that hangs, by casting level rays at it from all round. */
#include "geometry/aabb_tree.h"
#include "sim/cloth/figure.h"

enum {
    RAYS_PER_COLUMN = 6,
    RAYS = KKH_SHEET_COLUMNS * RAYS_PER_COLUMN,
    BLUR = 9 /* rays on either side of a column, which take in a whole fold */
};

/* In metres, on an ordinary person. */
#define REACH 1.5f
#define ROW_SPACING 0.058f
#define SHORTEST_DROP 0.11f /* from the crotch to the hem, of a garment that swings */
#define LEAST_DEPTH 0.04f   /* of cloth behind the legs. Trousers that touch have less */
#define PROBE_STEP 0.02f
#define HEM_RAGGEDNESS 0.08f
#define THICKEST_CLOTH 0.05f
#define ABOVE_LINING 0.02f /* to which a hem may rise */

#define FLESH_DEPTH 0.25f /* of a knee's radius. Tight cloth lies less far inside a capsule */

#define OVAL 0.75f          /* a row's usual depth over its width, by which columns are evenly spaced */
#define CAPE_TOP 0.4f       /* of the way from the shoulders to the hips */
#define NARROWEST_CAPE 1.0f /* radians */
#define BESIDE_VENT 0.4f
#define WIDEST_CAPE 3.8f
#define EDGE_FADE 0.5f /* radians beyond an open edge */

typedef struct survey {
    const kkh_figure *figure;
    kkh_aabb_tree tree;
    const uint32_t *indices;
} survey;

static kkh_vec3 middle_at(const kkh_figure *figure, float height)
{
    const bool is_low = height < figure->knees.y;
    const kkh_vec3 upper = is_low ? figure->knees : figure->hips;
    const kkh_vec3 lower = is_low ? figure->ankles : figure->knees;
    return kkh_v3(
        figure->hips.x, height,
        kkh_lerp(upper.z, lower.z, kkh_clamp((upper.y - height) / (upper.y - lower.y), 0.0f, 1.0f)));
}

static kkh_vec3 direction_at(float angle)
{
    return kkh_v3_unit(kkh_v3(kkh_sin(angle), 0.0f, OVAL * kkh_cos(angle)));
}

/* The outermost cloth. Its `distance` is from the middle of the body. */
static kkh_hit cast_inwards(const survey *work, float height, float angle)
{
    const float reach = REACH * work->figure->scale;
    const kkh_vec3 out = direction_at(angle);
    kkh_hit hit = kkh_raycast(&work->tree, kkh_v3_add_scaled(middle_at(work->figure, height), out, reach),
                              kkh_v3_scale(out, -1.0f), reach, NULL);
    hit.distance = reach - hit.distance;
    return hit;
}

/* As a lining does. */
static bool faces_down(const kkh_body *body, size_t vertex)
{
    return kkh_v3_at(body->normals, vertex).y < -0.5f;
}

static bool is_upright(void *context, const kkh_hit *hit)
{
    const survey *work = context;
    return !faces_down(work->figure->whole, work->indices[3 * (size_t)hit->item]);
}

/* Whether one thickness of cloth, and no more, is on this side of the body. */
static bool has_one_layer(const survey *work, float height, float angle)
{
    const float scale = work->figure->scale;
    const kkh_hit outer = cast_inwards(work, height, angle);
    const kkh_hit inner = kkh_raycast(&work->tree, middle_at(work->figure, height), direction_at(angle),
                                      REACH * scale, &(kkh_hit_filter){is_upright, (void *)work});
    return outer.item == KKH_NONE || outer.distance - inner.distance < THICKEST_CLOTH * scale;
}

/* How far down the cloth goes, from a height, on one side of the body. */
static float follow_down(const survey *work, float height, float angle)
{
    const float scale = work->figure->scale;
    for (int steps = 0; steps < 100; steps++) {
        const kkh_hit hit = cast_inwards(work, height - PROBE_STEP * scale, angle);
        if (hit.item == KKH_NONE || hit.distance < LEAST_DEPTH * scale)
            break;
        height -= PROBE_STEP * scale;
    }
    return height;
}

/* From the back round to each edge. */
static bool find_edges(const survey *work, float height, kkh_cloth_cage *cage)
{
    const float step = 2.0f * KKH_PI / RAYS;
    uint32_t reach[2] = {0, 0};
    for (size_t side = 0; side < 2; side++)
        while (reach[side] < RAYS / 2 &&
               cast_inwards(work, height, KKH_PI + (side ? step : -step) * (float)(reach[side] + 1)).item !=
                   KKH_NONE)
            reach[side]++;
    cage->first_angle = KKH_PI - step * (float)reach[0];
    cage->last_angle = KKH_PI + step * (float)reach[1];
    cage->is_closed = reach[0] + reach[1] == RAYS;
    cage->is_cape = cage->last_angle - cage->first_angle < WIDEST_CAPE;
    return cage->last_angle - cage->first_angle > NARROWEST_CAPE;
}

/* A cape may be wider at its hem, and corners that overhung the cage would swing wide. */
static bool find_widest_edges(const survey *work, float bottom, kkh_cloth_cage *cage)
{
    const float crotch = work->figure->crotch;
    if (!find_edges(work, kkh_lerp(crotch, bottom, 0.6f), cage))
        return false;
    const float span = cage->last_angle - cage->first_angle;
    if (cage->is_cape && !(find_edges(work, kkh_lerp(crotch, bottom, 0.9f), cage) && cage->is_cape &&
                           cage->last_angle - cage->first_angle > span))
        (void)find_edges(work, kkh_lerp(crotch, bottom, 0.6f), cage);
    return true;
}

/* Cloth hangs if it passes behind both legs below the seat, and goes on down to the hem at least beside a
 * vent. A mesh that also has trouser legs or boots inside it does not count, since they would swing with it.
 */
static bool find_outline(const survey *work, float lowest, kkh_cloth_cage *cage)
{
    const kkh_figure *figure = work->figure;
    const float vent = follow_down(work, figure->crotch, KKH_PI);
    const float halfway = kkh_lerp(figure->crotch, lowest, 0.5f);
    cage->hem = lowest;
    return vent < figure->crotch &&
           follow_down(work, vent, KKH_PI - BESIDE_VENT) - lowest < HEM_RAGGEDNESS * figure->scale &&
           has_one_layer(work, halfway, 0.5f * KKH_PI) && has_one_layer(work, halfway, 1.5f * KKH_PI) &&
           find_widest_edges(work, vent, cage);
}

static float column_step(const kkh_cloth_cage *cage)
{
    return (cage->last_angle - cage->first_angle) / (float)(KKH_SHEET_COLUMNS - !cage->is_closed);
}

kkh_vec3 kkh_cloth_cage_outward(const kkh_cloth_cage *cage, uint32_t column)
{
    return direction_at(cage->first_angle + column_step(cage) * (float)column);
}

static void take_weights(const survey *work, const kkh_hit *hit, kkh_cloth_cage_point *point)
{
    const kkh_body *body = work->figure->whole;
    uint16_t joints[12];
    float weights[12];
    for (size_t at = 0; at < 12; at++) {
        const size_t slot = 4 * (size_t)work->indices[3 * (size_t)hit->item + at / 4] + at % 4;
        joints[at] = body->joints[slot];
        weights[at] = body->weights[slot] * hit->weights[at / 4];
    }
    kkh_keep_four_weights(joints, weights, 12, point->joints, point->weights);
}

/* A ray that misses takes the hit of the next towards the back. False if the back itself is missed. */
static bool cast_row(const survey *work, const kkh_cloth_cage *cage, float height, kkh_hit hits[RAYS])
{
    const float step = column_step(cage) / RAYS_PER_COLUMN;
    for (size_t at = 0; at < RAYS; at++) {
        const size_t ray = at < RAYS / 2 ? RAYS / 2 + at : RAYS - 1 - at;
        hits[ray] = cast_inwards(work, height, cage->first_angle + step * (float)ray);
        if (hits[ray].item == KKH_NONE && at == 0)
            return false;
        if (hits[ray].item == KKH_NONE)
            hits[ray] = hits[ray > RAYS / 2 ? ray - 1 : ray + 1];
    }
    return true;
}

static void fit_row(const survey *work, const kkh_hit hits[RAYS], float height, uint32_t row,
                    kkh_cloth_cage *cage)
{
    const kkh_vec3 middle = middle_at(work->figure, height);
    const int last = cage->is_closed ? RAYS : RAYS - RAYS_PER_COLUMN;
    for (uint32_t column = 0; column < KKH_SHEET_COLUMNS; column++) {
        float sum = 0.0f, least = INFINITY, most = 0.0f;
        for (int aside = -BLUR; aside <= BLUR; aside++) {
            const int ray = (int)column * RAYS_PER_COLUMN + aside;
            const float distance = hits[cage->is_closed ? (ray + RAYS) % RAYS
                                        : ray < 0       ? 0
                                        : ray > last    ? last
                                                        : ray]
                                       .distance;
            sum += distance;
            least = kkh_min(least, distance);
            most = kkh_max(most, distance);
        }
        kkh_cloth_cage_point *point = &cage->points[row][column];
        point->position =
            kkh_v3_add_scaled(middle, kkh_cloth_cage_outward(cage, column), sum / (2 * BLUR + 1));
        point->depth = kkh_min(0.5f * (most - least), 0.5f * THICKEST_CLOTH * work->figure->scale);
        take_weights(work, &hits[(size_t)column * RAYS_PER_COLUMN], point);
    }
    float cloth = 0.0f, across = 0.0f;
    for (int ray = 0; ray < last; ray++)
        cloth += kkh_v3_distance(hits[ray].point, hits[(ray + 1) % RAYS].point);
    for (uint32_t column = 0; column < KKH_SHEET_COLUMNS; column++)
        across += kkh_v3_distance(
            cage->points[row][column].position,
            cage->points[row][kkh_column_beside(kkh_cloth_cage_gaps(cage), column, 1)].position);
    cage->spare[row] = kkh_clamp(cloth / across, 1.0f, 1.5f);
}

static bool fit_rows(const survey *work, kkh_cloth_cage *cage)
{
    const kkh_figure *figure = work->figure;
    cage->top = cage->is_cape ? kkh_lerp(figure->shoulders.y, figure->hips.y, CAPE_TOP) : figure->hips.y;
    const float drop = cage->top - cage->hem;
    cage->row_count =
        (uint32_t)kkh_clamp(drop / (ROW_SPACING * figure->scale) + 1.5f, 3.0f, KKH_CAGE_MOST_ROWS);
    kkh_hit hits[2][RAYS];
    size_t good = 0;
    for (uint32_t row = 0; row < cage->row_count; row++) {
        const float height = cage->top - drop * (float)row / (float)(cage->row_count - 1);
        if (cast_row(work, cage, kkh_max(height, cage->hem + 0.02f * figure->scale), hits[!good]))
            good = !good;
        else if (row == 0)
            return false;
        fit_row(work, hits[good], height, row, cage);
    }
    return true;
}

/* The legs are drawn from a little above a tailored skirt's lining. An artist's may hide them right to its
 * hem. */
static float find_highest_hem(const survey *work, const kkh_cloth_cage *cage, bool is_tailored)
{
    const kkh_figure *figure = work->figure;
    if (!is_tailored)
        return cage->hem;
    const kkh_hit lining = kkh_raycast(&work->tree, figure->knees, kkh_v3(0.0f, 1.0f, 0.0f),
                                       figure->crotch - figure->knees.y, NULL);
    return kkh_max(cage->hem,
                   lining.item == KKH_NONE ? figure->knees.y : lining.point.y + ABOVE_LINING * figure->scale);
}

/* Lists the triangles that are no sleeve's, and returns the height of the lowest. */
static float list_triangles(const kkh_figure *figure, const kkh_worn_mesh *garment, uint32_t *indices,
                            uint32_t *count)
{
    float lowest = INFINITY;
    for (size_t at = 0; at + 2 < garment->part->index_count; at += 3) {
        const uint32_t first = garment->first_vertex;
        if (kkh_figure_arm_weight(figure, figure->whole, first + kkh_part_index(garment->part, at)) > 0.5f)
            continue;
        for (size_t corner = at; corner < at + 3; corner++) {
            indices[*count] = first + kkh_part_index(garment->part, corner);
            lowest = kkh_min(lowest, kkh_v3_at(figure->whole->positions, indices[(*count)++]).y);
        }
    }
    return lowest;
}

kkh_cloth_cage *kkh_cloth_cage_fit(kkh_arena *arena, const kkh_figure *figure, const kkh_worn_mesh *garment)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    uint32_t *indices = KKH_NEW_RAW(&scratch, uint32_t, garment->part->index_count);
    kkh_cloth_cage *cage = KKH_NEW(&scratch, kkh_cloth_cage, 1);
    survey work = {.figure = figure, .indices = indices};
    uint32_t count = 0;
    const float lowest = scratch.failed ? INFINITY : list_triangles(figure, garment, indices, &count);
    kkh_cloth_cage *kept = NULL;
    if (lowest < figure->crotch - SHORTEST_DROP * figure->scale &&
        kkh_aabb_tree_of_triangles(&scratch, figure->whole->positions, indices, count / 3, &work.tree) &&
        find_outline(&work, lowest, cage) && fit_rows(&work, cage)) {
        cage->drawn = garment->drawn;
        cage->may_ride_up = garment->part->tailored;
        cage->highest_hem = find_highest_hem(&work, cage, garment->part->tailored);
        kept = kkh_arena_copy(arena, cage, 1, sizeof *cage);
    }
    arena->failed |= scratch.failed;
    kkh_arena_release(&scratch);
    return kept;
}

kkh_cloth_cage_place kkh_cloth_cage_locate(const kkh_figure *figure, const kkh_cloth_cage *cage,
                                           kkh_vec3 point)
{
    const kkh_vec3 offset = kkh_v3_sub(point, middle_at(figure, point.y));
    const float angle = KKH_PI + kkh_atan2(-offset.x, -offset.z / OVAL);
    const float last_column = (float)(KKH_SHEET_COLUMNS - !cage->is_closed);
    const float last_row = (float)(cage->row_count - 1);
    const float around = kkh_clamp((angle - cage->first_angle) / column_step(cage), 0.0f, last_column);
    const float down = kkh_clamp(last_row * (cage->top - point.y) / (cage->top - cage->hem), 0.0f, last_row);
    kkh_cloth_cage_place place = {.row = (uint32_t)kkh_min(down, last_row - 1.0f),
                                  .column = (uint32_t)kkh_min(around, last_column - 1.0f)};
    place.down = down - (float)place.row;
    place.around = around - (float)place.column;
    const float beyond = kkh_max(cage->first_angle - angle, angle - cage->last_angle);
    place.share = kkh_smoothstep(0.0f, 1.5f, down) * kkh_smoothstep(2.0f * EDGE_FADE, EDGE_FADE, beyond);
    return place;
}

/* A lining may end inside the thighs. */
static bool is_in_flesh(const kkh_figure *figure, size_t vertex)
{
    const kkh_vec3 point = kkh_v3_at(figure->drawn->positions, vertex);
    const kkh_limb *thigh = &figure->limbs[point.x < figure->hips.x];
    return point.y < figure->crotch && faces_down(figure->drawn, vertex) &&
           kkh_limb_distance(thigh, point) < -FLESH_DEPTH * (thigh->capsule.radius + thigh->growth);
}

kkh_cloth_cage_place kkh_cloth_cage_locate_vertex(const kkh_figure *figure, const kkh_cloth_cage *cage,
                                                  size_t vertex)
{
    kkh_cloth_cage_place place =
        kkh_cloth_cage_locate(figure, cage, kkh_v3_at(figure->drawn->positions, vertex));
    place.share *= kkh_smoothstep(0.5f, 0.2f, kkh_figure_arm_weight(figure, figure->drawn, vertex));
    place.is_in_thigh = is_in_flesh(figure, vertex);
    place.share = place.is_in_thigh ? 0.0f : place.share;
    return place;
}
