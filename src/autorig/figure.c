#include "autorig/figure.h"

#include <string.h>

#define SURVEY_CELLS 64.0f    /* along the mesh's longest side */
#define FIGURE_CELLS 150.0f   /* along a slim figure's height */
#define MOST_VOXELS 70000.0f  /* a stout figure gets larger cells, and so takes no longer */
#define MOST_CELLS 1500000.0f /* likewise one with a long tail */

typedef struct mirror {
    kkh_vec3 normal;
    float offset;
    float likeness; /* the share of the surface that it maps onto the surface */
} mirror;

kkh_status kkh_survey_mesh(const kkh_welded *welded, kkh_arena *arena, kkh_survey *survey, kkh_error *error)
{
    survey->welded = welded;
    const kkh_solid *solid = &survey->solid;
    if (!kkh_solid_fill(&welded->triangles, kkh_triangles_box(&welded->triangles), 1.0f / SURVEY_CELLS, arena,
                        &survey->solid))
        return kkh_fail_memory(error);
    kkh_vec3 sum = {0};
    float total = 0.0f;
    uint32_t touched = 0;
    for (uint32_t index = 0; index < solid->count; index++) {
        const kkh_voxel *voxel = &solid->voxels[index];
        sum = kkh_v3_add_scaled(sum, voxel->centre, voxel->depth * voxel->depth);
        total += voxel->depth * voxel->depth;
        touched += voxel->triangle != KKH_NONE;
    }
    if (total <= 0.0f)
        return kkh_no_humanoid(error, "it is flat or open, and encloses no space");
    survey->core = kkh_v3_scale(sum, 1.0f / total);
    const uint32_t stride = touched / KKH_MIRROR_SAMPLES + 1;
    survey->sample_count = 0;
    for (uint32_t index = 0, seen = 0; index < solid->count; index++)
        if (solid->voxels[index].triangle != KKH_NONE && seen++ % stride == 0)
            survey->samples[survey->sample_count++] =
                kkh_triangle_centre(&welded->triangles, solid->voxels[index].triangle);
    return KKH_OK;
}

static const kkh_voxel *mirror_image(const kkh_survey *survey, const mirror *plane, kkh_vec3 point)
{
    const float away = kkh_v3_dot(point, plane->normal) - plane->offset;
    return kkh_solid_at(&survey->solid, kkh_v3_add_scaled(point, plane->normal, -2.0f * away));
}

/* The best of the planes with this normal, within `reach` thirds of a cell of the core. */
static mirror best_mirror(const kkh_survey *survey, kkh_vec3 normal, int reach)
{
    mirror best = {normal, 0.0f, -1.0f};
    for (int shift = -reach; shift <= reach; shift++) {
        mirror plane = {normal, kkh_v3_dot(survey->core, normal) + (float)shift * survey->solid.step / 3.0f,
                        0.0f};
        uint32_t hits = 0;
        for (uint32_t sample = 0; sample < survey->sample_count; sample++) {
            const kkh_voxel *image = mirror_image(survey, &plane, survey->samples[sample]);
            hits += image && image->flags & KKH_CELL_SURFACE;
        }
        plane.likeness = (float)hits / (float)survey->sample_count;
        if (plane.likeness > best.likeness)
            best = plane;
    }
    return best;
}

/* `usual` turned about `up`; exactly so by a right angle. */
static kkh_vec3 heading(kkh_vec3 up, kkh_vec3 usual, int degrees)
{
    const kkh_vec3 left = kkh_v3_cross(up, usual);
    if (degrees % 90 == 0)
        return degrees % 180 ? left : usual;
    const float angle = (float)degrees * KKH_PI / 180.0f;
    return kkh_v3_add_scaled(kkh_v3_scale(usual, kkh_cos(angle)), left, kkh_sin(angle));
}

static float likeness_facing(const kkh_survey *survey, kkh_vec3 up, kkh_vec3 facing)
{
    return best_mirror(survey, kkh_v3_cross(up, facing), 3).likeness;
}

static int best_heading(const kkh_survey *survey, kkh_vec3 up, kkh_vec3 usual, int first, int last,
                        int stride)
{
    int best = first;
    float most = -1.0f;
    for (int degrees = first; degrees <= last; degrees += stride) {
        const float likeness = likeness_facing(survey, up, heading(up, usual, degrees));
        if (likeness > most) {
            most = likeness;
            best = degrees;
        }
    }
    return best;
}

uint32_t kkh_survey_facings(const kkh_survey *survey, kkh_vec3 up, kkh_vec3 facings[2])
{
    /* Y-up programs face a character along +Z, and Z-up ones along -Y. */
    const kkh_vec3 usual = kkh_v3_unit(
        kkh_v3_reject(fabsf(up.z) < 0.7f ? kkh_v3(0.0f, 0.0f, 1.0f) : kkh_v3(0.0f, -up.z, 0.0f), up));
    int degrees = best_heading(survey, up, usual, -85, 90, 5);
    degrees = best_heading(survey, up, usual, degrees - 3, degrees + 3, 1);
    const int square = (degrees + 135) / 90 * 90 - 90;
    if (degrees >= square - 4 && degrees <= square + 4)
        degrees = square;
    facings[0] = heading(up, usual, degrees);
    facings[1] = heading(up, usual, degrees > 0 ? degrees - 90 : degrees + 90);
    const float most = likeness_facing(survey, up, facings[0]);
    if (most < 0.45f)
        return 0;
    return likeness_facing(survey, up, facings[1]) > most - 0.2f ? 2 : 1;
}

kkh_stance kkh_stance_of(kkh_vec3 up, kkh_vec3 facing)
{
    kkh_stance stance = {.up = kkh_v3_unit(up)};
    stance.facing = kkh_v3_unit(kkh_v3_reject(facing, stance.up));
    stance.left = kkh_v3_cross(stance.up, stance.facing);
    return stance;
}

kkh_vec3 kkh_stance_turn(const kkh_stance *stance, kkh_vec3 vector)
{
    return kkh_v3(kkh_v3_dot(vector, stance->left), kkh_v3_dot(vector, stance->up),
                  kkh_v3_dot(vector, stance->facing));
}

static kkh_vec3 from_welded(const kkh_figure *figure, kkh_vec3 point)
{
    return kkh_v3_scale(kkh_v3_add(kkh_stance_turn(&figure->stance, point), figure->offset),
                        1.0f / figure->height);
}

kkh_vec3 kkh_figure_from_mesh(const kkh_figure *figure, kkh_vec3 position)
{
    const kkh_welded *welded = figure->welded;
    return from_welded(figure, kkh_v3_scale(kkh_v3_sub(position, welded->centre), 1.0f / welded->extent));
}

kkh_vec3 kkh_figure_to_mesh(const kkh_figure *figure, kkh_vec3 point)
{
    const kkh_vec3 turned = kkh_v3_sub(kkh_v3_scale(point, figure->height), figure->offset);
    kkh_vec3 welded = kkh_v3_scale(figure->stance.left, turned.x);
    welded = kkh_v3_add_scaled(welded, figure->stance.up, turned.y);
    welded = kkh_v3_add_scaled(welded, figure->stance.facing, turned.z);
    return kkh_v3_add_scaled(figure->welded->centre, welded, figure->welded->extent);
}

/* A piece of the same size about as far out on the other side: a limb's twin, even if it is posed
 * differently. */
static bool has_twin(const kkh_welded *welded, const kkh_box *boxes, uint32_t piece)
{
    const uint32_t reach = 8; /* pieces are sorted by area */
    const kkh_piece *ours = &welded->pieces[piece];
    for (uint32_t other = piece < reach ? 0 : piece - reach;
         other < welded->piece_count && other <= piece + reach; other++) {
        const kkh_piece *theirs = &welded->pieces[other];
        const float tolerance = ours->triangle_count == theirs->triangle_count ? 0.1f : 0.02f;
        const float out =
            -(boxes[other].low.x + boxes[other].high.x) / (boxes[piece].low.x + boxes[piece].high.x);
        if (fabsf(ours->area - theirs->area) < tolerance * ours->area && out > 0.55f && out < 1.8f)
            return true;
    }
    return false;
}

/* Whether anything is near a point's mirror image. A lock of hair or a pocket has the body there. */
static bool has_image(const kkh_survey *survey, const mirror *plane, kkh_vec3 point)
{
    static const kkh_vec3 ways[] = {{0, 0, 0},  {1, 0, 0}, {-1, 0, 0}, {0, 1, 0},
                                    {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    for (size_t way = 0; way < KKH_COUNT_OF(ways); way++)
        if (mirror_image(survey, plane, kkh_v3_add_scaled(point, ways[way], 1.5f * survey->solid.step)))
            return true;
    return false;
}

static bool is_lopsided(const kkh_survey *survey, const mirror *plane, uint32_t piece)
{
    const kkh_triangles triangles =
        kkh_piece_triangles(survey->welded, survey->welded->triangles.points, piece);
    float unmatched = 0.0f;
    for (size_t triangle = 0; triangle < triangles.count; triangle++)
        if (!has_image(survey, plane, kkh_triangle_centre(&triangles, triangle)))
            unmatched += 0.5f * kkh_v3_length(kkh_triangle_cross(&triangles, triangle));
    return unmatched > 0.35f * survey->welded->pieces[piece].area;
}

/* A blade or a staff, of which each hand may hold one: long, thin across the body, and pointing forwards. */
static bool is_levelled(kkh_box box, kkh_box whole)
{
    const kkh_vec3 size = kkh_v3_sub(box.high, box.low);
    const float height = whole.high.y - whole.low.y;
    return size.z > 0.22f * height && size.z > 2.0f * kkh_max(size.x, size.y) &&
           box.low.y > whole.low.y + 0.25f * height;
}

/* Lowest of all, flat, and under both feet. The piece that reaches highest is never one. */
static bool is_base(kkh_box box, kkh_box whole)
{
    const kkh_vec3 size = kkh_v3_sub(box.high, box.low);
    const float height = whole.high.y - whole.low.y;
    return box.low.y < whole.low.y + 0.005f * height && box.high.y < whole.low.y + 0.15f * height &&
           box.low.x < 0.0f && box.high.x > 0.0f &&
           kkh_min(size.x, size.z) > kkh_max(3.0f * size.y, 0.25f * height);
}

static bool find_props(const kkh_survey *survey, const mirror *plane, kkh_figure *figure)
{
    const kkh_welded *welded = survey->welded;
    uint8_t *kinds = KKH_NEW(&figure->arena, uint8_t, welded->piece_count);
    kkh_box *boxes = KKH_NEW(&figure->arena, kkh_box, welded->piece_count);
    uint32_t *corners = KKH_NEW(&figure->arena, uint32_t, 3 * (size_t)welded->triangles.count);
    if (figure->arena.failed)
        return false;
    const kkh_triangles all = {figure->points, welded->triangles.corners, welded->triangles.count};
    const kkh_box whole = kkh_triangles_box(&all);
    for (uint32_t piece = 0; piece < welded->piece_count; piece++) {
        const kkh_triangles triangles = kkh_piece_triangles(welded, figure->points, piece);
        boxes[piece] = kkh_triangles_box(&triangles);
    }
    figure->triangles = (kkh_triangles){figure->points, corners, 0};
    for (uint32_t piece = 0; piece < welded->piece_count; piece++) {
        const bool to_one_side = boxes[piece].low.x > 0.0f || boxes[piece].high.x < 0.0f;
        if (is_base(boxes[piece], whole))
            kinds[piece] = KKH_PIECE_BASE;
        else if (figure->triangles.count > 0 && to_one_side &&
                 (is_levelled(boxes[piece], whole) ||
                  (!has_twin(welded, boxes, piece) && is_lopsided(survey, plane, piece))))
            kinds[piece] = KKH_PIECE_PROP;
        if (kinds[piece] != KKH_PIECE_BODY)
            continue;
        const kkh_triangles triangles = kkh_piece_triangles(welded, figure->points, piece);
        memcpy(&corners[3 * (size_t)figure->triangles.count], triangles.corners,
               3 * (size_t)triangles.count * sizeof *corners);
        figure->triangles.count += triangles.count;
    }
    figure->kinds = kinds;
    return true;
}

/* The survey finds the middle to within a cell. A symmetric surface's centre is on it exactly. */
static float exact_middle(const kkh_figure *figure, float tolerance)
{
    double moment = 0.0;
    double area = 0.0;
    for (size_t triangle = 0; triangle < figure->triangles.count; triangle++) {
        const double weight = (double)kkh_v3_length(kkh_triangle_cross(&figure->triangles, triangle));
        moment += weight * (double)kkh_triangle_centre(&figure->triangles, triangle).x;
        area += weight;
    }
    return fabs(moment) < (double)tolerance * area ? (float)(moment / area) : 0.0f;
}

static float cell_size(const kkh_survey *survey, const kkh_figure *figure, kkh_box box)
{
    uint32_t inside = 0;
    for (uint32_t voxel = 0; voxel < survey->solid.count; voxel++)
        inside += (survey->solid.voxels[voxel].flags & KKH_CELL_INSIDE) != 0;
    const kkh_vec3 size = kkh_v3_sub(box.high, box.low);
    const float for_voxels =
        survey->solid.step / figure->height * kkh_pow((float)inside / MOST_VOXELS, 1.0f / 3.0f);
    const float for_cells = kkh_pow(size.x * size.y * size.z / MOST_CELLS, 1.0f / 3.0f);
    return kkh_max(1.0f / FIGURE_CELLS, kkh_max(for_voxels, for_cells));
}

static void place_points(const kkh_figure *figure, kkh_vec3 *points)
{
    for (uint32_t point = 0; point < figure->welded->point_count; point++)
        points[point] = from_welded(figure, figure->welded->triangles.points[point]);
}

kkh_status kkh_figure_stand(const kkh_survey *survey, kkh_stance stance, kkh_figure *figure, kkh_error *error)
{
    const mirror plane = best_mirror(survey, stance.left, 9);
    kkh_vec3 *points = KKH_NEW(&figure->arena, kkh_vec3, survey->welded->point_count);
    if (!points)
        return kkh_fail_memory(error);
    figure->welded = survey->welded;
    figure->stance = stance;
    figure->offset = kkh_v3(-plane.offset, 0.0f, 0.0f);
    figure->height = 1.0f;
    figure->points = points;
    place_points(figure, points);
    if (!find_props(survey, &plane, figure))
        return kkh_fail_memory(error);

    kkh_box box = kkh_triangles_box(&figure->triangles);
    if (!(5.0f * (box.high.y - box.low.y) > kkh_max(kkh_box_longest_side(box), 0.1f)))
        return kkh_no_humanoid(error, "it is over five times as wide as it is tall");
    figure->offset.x -= exact_middle(figure, 0.5f * survey->solid.step);
    figure->offset.y = -box.low.y;
    figure->height = box.high.y - box.low.y;
    place_points(figure, points);
    box = kkh_triangles_box(&figure->triangles);
    if (!kkh_solid_fill(&figure->triangles, box, cell_size(survey, figure, box), &figure->arena,
                        &figure->solid))
        return kkh_fail_memory(error);
    return KKH_OK;
}
