/* A hood that is up. It is cut as arches, like a pram's: the first is the rim round the face, and the last
 * shrinks to the nape. Each runs from the neckline over the centre seam. They are laid out on a chart, a disc
 * with the crown in its middle, the neckline round its edge and +Z at the throat. */
#include "body/roles.h"
#include "garment/cut/cut.h"
#include "geometry/aabb_tree.h"
#include "geometry/box.h"
#include "geometry/simplify.h"
#include "image/noise.h"

enum {
    HALF_ARCH = 28, /* points on each side of the seam */
    ARCH = 2 * HALF_ARCH + 1,
    SHELL_ARCHES = 36,
    ROLL_ARCHES = 7,
    LINING_ARCHES = 9,
    TRIANGLES = 1500 /* that are kept of them all */
};

/* Metres on a person of ordinary size. */
#define ROOM 0.027f         /* round the head, for hair that is pressed flat */
#define DOME_HEIGHT 0.105f  /* from the level of the brows to the crown */
#define NECK_ROOM 0.017f    /* beyond the garment's thickness */
#define BASE_DROP 0.05f     /* below the base of the neck, */
#define BASE_LEAN 0.025f    /* and so much more in front */
#define FOREHEAD_DROP 0.06f /* from the crown to where the face begins */
#define PEAK 0.016f         /* how far the seam at the back of the crown stands out */
#define THROAT_DROP 0.08f   /* from the base of the neck to the bottom of the opening */
#define ROLL_RADIUS 0.0095f
#define LINING_DEPTH 0.009f
#define SEAM_DEPTH 0.002f
#define FOLD_HEIGHT 0.012f
#define SKIN_SPREAD 0.03f /* between the places whose skin a point follows */

/* On the chart. */
#define BROWS 0.5f /* from the crown */
#define SEAM_HALF_WIDTH 0.011f
#define LINING_END 0.92f /* of the way to the nape */
#define NUDGE 0.004f
static const kkh_vec3 rim_curve[4] = {/* a cubic, from the forehead to the throat */
                                      {0.0f, 0.0f, 0.3f},
                                      {0.5f, 0.0f, 0.17f},
                                      {1.0f, 0.0f, 0.3f},
                                      {0.26f, 0.0f, 0.9656f}};
static const kkh_vec3 nape = {0.0f, 0.0f, -1.0f};
static const kkh_interval gathered = {0.36f, 0.8f}, into_neckline = {0.86f, 1.02f}; /* from the crown */

/* Folds from the crown to the neckline, and how many of those a fold climbs from the throat to the back. */
#define FOLDS 6.0f
#define FOLD_CLIMB 2.2f
#define FOLD_WANDER 0.9f
#define FOLD_NOISE 1.7f /* its cells across half the chart */

#define HOLLOW_SHADE 0.68f
#define SEAM_SHADE 0.62f
#define NECKLINE_SHADE 0.6f
#define LINING_SHADE 0.22f
#define LINING_IMPORTANCE 0.3f

/* The skin of the head and neck, which the hood follows. */
typedef struct head {
    kkh_box box; /* of the head alone */
    uint32_t *vertices;
    kkh_aabb_tree tree;
} head;

static bool find_head(const kkh_cutting *cutting, head *found)
{
    const kkh_body *body = cutting->body;
    const kkh_mannequin *mannequin = cutting->mannequin;
    kkh_roles roles;
    kkh_roles_find(body->rig, &roles);
    found->box = KKH_BOX_EMPTY;
    found->vertices = KKH_NEW_RAW(cutting->arena, uint32_t, body->vertex_count);
    float *positions = KKH_NEW_RAW(cutting->arena, float, 3 * (size_t)body->vertex_count);
    if (!found->vertices || !positions)
        return false;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (roles.carrier[body->joints[4 * (size_t)vertex]] == KKH_UAL_HEAD)
            kkh_box_add(&found->box, kkh_v3_at(body->positions, vertex));
    const float forehead = found->box.high.y - FOREHEAD_DROP * cutting->size;
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const kkh_vec3 place = kkh_v3_at(body->positions, vertex);
        const uint32_t role = roles.carrier[body->joints[4 * (size_t)vertex]];
        /* The face is left out, so that the jaw does not pull at the hood. */
        const bool is_face =
            role == KKH_UAL_HEAD && place.y < forehead && place.z > mannequin->neck_z + 0.02f * cutting->size;
        if (place.y > mannequin->plan.height - 2.0f * THROAT_DROP * cutting->size && !is_face &&
            fabsf(place.x - mannequin->middle) < 0.8f * mannequin->shoulder_half_width) {
            kkh_v3_put(positions, count, place);
            found->vertices[count++] = vertex;
        }
    }
    return found->box.high.y > mannequin->plan.height && count > 0 &&
           kkh_aabb_tree_of_points(cutting->arena, positions, NULL, count, &found->tree);
}

/* The hood without its folds. */
static kkh_vec3 place_at(const kkh_cutting *cutting, kkh_box box, kkh_vec3 chart)
{
    const kkh_mannequin *mannequin = cutting->mannequin;
    const float size = cutting->size;
    const float down = kkh_max(kkh_v3_length(chart), 1e-6f);
    const float u = chart.x / down, v = chart.z / down;
    const float brows = box.high.y - DOME_HEIGHT * size;
    const float back = box.low.z - ROOM * size;
    const float front = box.high.z + 0.4f * ROOM * size;
    const float half_width = 0.5f * (box.high.x - box.low.x) + 0.8f * ROOM * size;
    const float squared = 1.0f + 0.32f * u * u * v * v; /* a skull is fuller than an oval */
    kkh_vec3 around = {half_width * u * squared, 0.0f, 0.5f * (front - back) * v * squared};
    const kkh_vec3 middle = {mannequin->middle, brows, 0.5f * (front + back)};
    if (down < BROWS) {
        const float rise = kkh_cos(0.5f * KKH_PI * down / BROWS),
                    spread = kkh_sin(0.5f * KKH_PI * down / BROWS);
        const float full = 1.0f + 0.12f * rise * rise * spread * spread;
        around = kkh_v3_scale(around, spread * full);
        around.y = (DOME_HEIGHT + ROOM) * size * rise * full;
        around.z -= PEAK * size * 4.0f * rise * rise * spread * spread * kkh_smoothstep(0.6f, 1.0f, -v);
        return kkh_v3_add(middle, around);
    }
    const float neck_room = NECK_ROOM * size + cutting->thickness;
    const kkh_vec3 base = {mannequin->middle + u * (mannequin->neck_half_width + neck_room),
                           mannequin->plan.height - (BASE_DROP + BASE_LEAN * v) * size,
                           mannequin->neck_z + v * (mannequin->neck_half_depth + neck_room)};
    const float share = (down - BROWS) / (1.0f - BROWS);
    kkh_vec3 place = kkh_v3_lerp(kkh_v3_add(middle, around), base, share * share);
    place.y = kkh_lerp(brows, base.y, share);
    return place;
}

/* `back` is 0 on the rim and 1 at the nape. */
static kkh_vec3 chart_at(float back, uint32_t index)
{
    const uint32_t from_seam = index < HALF_ARCH ? HALF_ARCH - index : index - HALF_ARCH;
    const float along = from_seam > 0 ? (float)(from_seam - 1) / (HALF_ARCH - 1) : 0.0f;
    kkh_vec3 rim[4] = {rim_curve[0], rim_curve[1], rim_curve[2], rim_curve[3]};
    for (size_t count = 3; count > 0; count--)
        for (size_t at = 0; at < count; at++)
            rim[at] = kkh_v3_lerp(rim[at], rim[at + 1], along);
    const float turn = kkh_lerp(kkh_atan2(rim_curve[3].x, rim_curve[3].z), KKH_PI, back);
    const kkh_vec3 bow =
        kkh_v3_sub(kkh_v3(kkh_sin(turn), 0.0f, kkh_cos(turn)), kkh_v3_lerp(rim_curve[3], nape, back));
    kkh_vec3 chart = kkh_v3_add_scaled(kkh_v3_lerp(rim[0], nape, back), bow, along * along);
    chart.x += from_seam > 0 ? SEAM_HALF_WIDTH * (1.0f - along) * (1.0f - back * back * back) : 0.0f;
    chart.x *= index < HALF_ARCH ? -1.0f : 1.0f;
    return chart;
}

static kkh_cloth_point point_at(const kkh_cutting *cutting, kkh_box box, kkh_vec3 chart)
{
    kkh_vec3 slopes[2];
    for (size_t axis = 0; axis < 2; axis++) {
        const kkh_vec3 nudge = axis ? kkh_v3(NUDGE, 0.0f, 0.0f) : kkh_v3(0.0f, 0.0f, NUDGE);
        slopes[axis] = kkh_v3_sub(place_at(cutting, box, kkh_v3_add(chart, nudge)),
                                  place_at(cutting, box, kkh_v3_sub(chart, nudge)));
    }
    kkh_cloth_point point = {.position = place_at(cutting, box, chart),
                             .normal =
                                 kkh_v3_unit(kkh_v3_cross(kkh_v3_unit(slopes[0]), kkh_v3_unit(slopes[1]))),
                             .origin = KKH_NONE};
    point.skin = point.position; /* until it is attached */
    const kkh_vec3 spoke = kkh_v3_unit_or(chart, nape);
    point.values[KKH_POINT_TRUNK_U] = point.values[KKH_POINT_SIDE] = spoke.x;
    point.values[KKH_POINT_TRUNK_V] = spoke.z;
    point.values[KKH_GAUGE_LEVEL] = KKH_LEVEL_WAIST; /* which lays the fabric as round a trunk */
    point.values[KKH_GAUGE_EDGE] = point.values[KKH_GAUGE_NECK] = point.values[KKH_POINT_RIGID] = 1.0f;
    point.values[KKH_POINT_SHADE] =
        kkh_lerp(1.0f, NECKLINE_SHADE, kkh_fade_in(into_neckline, kkh_v3_length(chart)));
    return point;
}

/* Folds only stand out, so they take no room from the head. They die away at the rim, which is stiffer. */
static kkh_cloth_point shell_point(const kkh_cutting *cutting, kkh_box box, float back, uint32_t index)
{
    const kkh_vec3 chart = chart_at(back, index);
    kkh_cloth_point point = point_at(cutting, box, chart);
    if (cutting->lod >= 2)
        return point;
    const float down = kkh_v3_length(chart);
    const float wander = kkh_noise3(kkh_v3_add_scaled(kkh_v3(9.0f, 0.5f, 9.0f), chart, FOLD_NOISE));
    const float turns =
        FOLDS * down - 0.5f * FOLD_CLIMB * point.values[KKH_POINT_TRUNK_V] + FOLD_WANDER * wander;
    const float hollow = 0.5f + 0.5f * kkh_sin(2.0f * KKH_PI * turns);
    const float depth = kkh_fade_in(gathered, down) * kkh_smoothstep(0.0f, 0.12f, back);
    const float height = FOLD_HEIGHT * depth * (1.0f - hollow * hollow) * kkh_fade_out(into_neckline, down) -
                         (index == HALF_ARCH ? SEAM_DEPTH : 0.0f);
    point.position = kkh_v3_add_scaled(point.position, point.normal, height * cutting->size);
    point.values[KKH_POINT_SHADE] *= kkh_lerp(1.0f, HOLLOW_SHADE, depth * hollow * hollow) *
                                     (index == HALF_ARCH || back == 0.0f ? SEAM_SHADE : 1.0f);
    return point;
}

/* The roll stands before the rim, and thins towards the throat. `share` runs from its outside to its inside.
 */
static kkh_cloth_point roll_point(const kkh_cutting *cutting, kkh_box box, float share, uint32_t index)
{
    kkh_cloth_point point = point_at(cutting, box, chart_at(0.0f, index));
    const kkh_vec3 along = kkh_v3_sub(place_at(cutting, box, chart_at(0.0f, index + (index + 1 < ARCH))),
                                      place_at(cutting, box, chart_at(0.0f, index - (index > 0))));
    const kkh_vec3 out = kkh_v3_unit(kkh_v3_cross(along, point.normal));
    const float aside = fabsf((float)index / HALF_ARCH - 1.0f);
    const float radius = ROLL_RADIUS * cutting->size * (1.0f - 0.55f * kkh_smoothstep(0.75f, 1.0f, aside));
    const float turns = kkh_lerp(0.36f, -0.48f, share);
    const kkh_vec3 spoke = kkh_v3_add_scaled(kkh_v3_scale(out, kkh_cos(2.0f * KKH_PI * turns)), point.normal,
                                             kkh_sin(2.0f * KKH_PI * turns));
    point.position = kkh_v3_add_scaled(point.position, kkh_v3_add(out, spoke), radius);
    point.values[KKH_POINT_SHADE] *= kkh_lerp(1.0f, 2.0f * LINING_SHADE, kkh_smoothstep(0.45f, 0.85f, share));
    point.values[KKH_GAUGE_EDGE] = share < 1.0f ? 1.0f : KKH_LINING;
    return point;
}

/* Its edge lies inside the roll. */
static kkh_cloth_point lining_point(const kkh_cutting *cutting, kkh_box box, float back, uint32_t index)
{
    kkh_cloth_point point = point_at(cutting, box, chart_at(back, index));
    point.position = kkh_v3_add_scaled(point.position, point.normal, -LINING_DEPTH * cutting->size);
    if (back == 0.0f)
        point.position = kkh_v3_lerp(roll_point(cutting, box, 0.0f, index).position,
                                     roll_point(cutting, box, 0.6f, index).position, 0.7f);
    point.values[KKH_POINT_SHADE] = LINING_SHADE;
    point.values[KKH_GAUGE_EDGE] = KKH_LINING;
    return point;
}

/* The shell runs from the nape to the rim and round the roll. The lining is a second sheet, which faces out
 * as all cloth does, and is seen from its back. Far levels have only the shell. */
static void add_arches(const kkh_cutting *cutting, kkh_box box, kkh_cloth *cloth)
{
    const uint32_t arches = SHELL_ARCHES + (cutting->lod < 2 ? ROLL_ARCHES + LINING_ARCHES : 0);
    kkh_cloth_add_point(cloth, shell_point(cutting, box, 1.0f, HALF_ARCH));
    for (uint32_t arch = 0; arch < arches; arch++) {
        const float past_rim = (float)arch - SHELL_ARCHES;
        const float inside = (past_rim - ROLL_ARCHES) / (LINING_ARCHES - 1);
        for (uint32_t index = 0; index < ARCH; index++) {
            kkh_cloth_add_point(
                cloth, past_rim < 0.0f ? shell_point(cutting, box, (-1.0f - past_rim) / SHELL_ARCHES, index)
                       : inside < 0.0f ? roll_point(cutting, box, past_rim / (ROLL_ARCHES - 1), index)
                                       : lining_point(cutting, box, LINING_END * (1.0f - inside), index));
            const uint32_t here = 1 + arch * ARCH + index;
            if (index > 0 && arch == 0)
                kkh_cloth_add_triangle(cloth, 0, here - 1, here, 0);
            else if (index > 0 && arch != SHELL_ARCHES + ROLL_ARCHES)
                kkh_cloth_add_quad(cloth, (uint32_t[]){here - 1 - ARCH, here - 1, here, here - ARCH}, 0);
        }
    }
}

/* Keeps the triangles where the cloth bends. Its points keep the normals of the fine cut. */
static bool thin_out(const kkh_cloth *fine, kkh_cloth *cloth)
{
    kkh_groups neighbours;
    const kkh_vec3 *normals =
        kkh_cloth_neighbours(fine, &neighbours) ? kkh_cloth_normals(fine, &neighbours) : NULL;
    float *positions = KKH_NEW_RAW(fine->arena, float, 3 * (size_t)fine->point_count);
    float *importance = KKH_NEW_RAW(fine->arena, float, fine->point_count);
    const uint32_t *indices = kkh_cloth_indices(fine);
    if (fine->arena->failed || !normals)
        return false;
    for (uint32_t index = 0; index < fine->point_count; index++) {
        kkh_cloth_point *point = &fine->points[index];
        point->normal = normals[index];
        kkh_v3_put(positions, index, point->position);
        importance[index] = point->values[KKH_GAUGE_EDGE] == KKH_LINING ? LINING_IMPORTANCE : 1.0f;
    }
    const kkh_simplify_mesh mesh = {.vertex_count = fine->point_count,
                                    .positions = positions,
                                    .importance = importance,
                                    .index_count = 3 * fine->triangle_count,
                                    .indices = indices};
    kkh_index_list kept;
    if (kkh_simplify(fine->arena, &mesh, TRIANGLES, &kept, NULL) != KKH_OK) {
        fine->arena->failed = true;
        return false;
    }
    kkh_cloth fewer = {.arena = fine->arena, .point_count = fine->point_count, .points = fine->points};
    for (const uint32_t *corners = kept.indices; corners < kept.indices + kept.count; corners += 3)
        kkh_cloth_add_triangle(&fewer, corners[0], corners[1], corners[2], 0);
    kkh_cloth_append(cloth, &fewer, NULL);
    return !fine->arena->failed;
}

static uint32_t skin_near(const head *skull, kkh_vec3 place)
{
    const uint32_t nearest = kkh_nearest(&skull->tree, place, INFINITY, NULL).item;
    return skull->vertices[nearest == KKH_NONE ? 0 : nearest];
}

/* It follows the skin under a lattice of places round it, so that no single vertex dents the hood, and the
 * lining moves as the shell does. */
static void attach(const kkh_cutting *cutting, const head *skull, kkh_cloth_point *point)
{
    const kkh_body *body = cutting->body;
    for (int at = 0; at < 27; at++) {
        const int steps[3] = {at % 3 - 1, at / 3 % 3 - 1, at / 9 - 1};
        const kkh_vec3 step = {(float)steps[0], (float)steps[1], (float)steps[2]};
        const uint32_t vertex =
            skin_near(skull, kkh_v3_add_scaled(point->skin, step, SKIN_SPREAD * cutting->size));
        /* A body that keeps its shape has no skin points on its head, and any other will do. */
        kkh_influences_add(&point->follows, cutting->mannequin->changes_shape ? vertex : 0,
                           1.0f / (1.0f + 2.0f * kkh_v3_dot(step, step)));
        for (size_t slot = 4 * (size_t)vertex; slot < 4 * (size_t)vertex + 4; slot++)
            kkh_influences_add(&point->joints, body->joints[slot], body->weights[slot]);
    }
    kkh_influences_normalise(&point->follows, KKH_MOST_INFLUENCES);
    kkh_influences_normalise(&point->joints, KKH_MOST_INFLUENCES);
    point->anchor = skin_near(skull, point->skin);
    point->skin = kkh_v3_at(body->positions, point->anchor);
}

void kkh_cut_hood(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    (void)piece;
    head skull;
    if (!find_head(cutting, &skull))
        return;
    kkh_cloth fine = {.arena = cloth->arena};
    add_arches(cutting, skull.box, &fine);
    if (cloth->arena->failed || !thin_out(&fine, cloth))
        return;
    for (uint32_t index = 0; index < cloth->point_count; index++)
        attach(cutting, &skull, &cloth->points[index]);
}
