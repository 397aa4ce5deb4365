/* Bands, seams, pockets and buttons. */
#include "garment/cut/cut.h"

enum {
    BUTTON_SIDES = 8
};

#define LEAST_FAR_DETAIL 0.1f /* metres */

kkh_tint kkh_paint_tint(const kkh_recipe *recipe, uint32_t paint)
{
    if (paint == 0)
        return (kkh_tint){.shade = 1.0f};
    return paint <= recipe->detail_count ? recipe->details[paint - 1].tint
                                         : recipe->button_rows[paint - 1 - recipe->detail_count].tint;
}

float kkh_paint_raise(const kkh_cutting *cutting, uint32_t paint)
{
    const bool is_detail = paint > 0 && paint <= cutting->recipe->detail_count;
    return is_detail && cutting->lod < 2 ? cutting->recipe->details[paint - 1].raise * cutting->size : 0.0f;
}

/* Whether a detail is too fine to be seen at this level of detail. */
static bool is_lost(const kkh_detail *detail, uint32_t lod)
{
    static const float metres[KKH_GAUGES] = {0.25f, 0.25f, 0.1f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f};
    if (detail->is_hole || lod < 2)
        return false;
    bool is_narrow = false;
    for (int gauge = 0; gauge < KKH_GAUGES; gauge++)
        is_narrow |=
            (detail->within[gauge].high - detail->within[gauge].low) * metres[gauge] < LEAST_FAR_DETAIL;
    return is_narrow || !detail->tint.fixed;
}

static bool is_within(const kkh_cloth *cloth, const kkh_cloth_triangle *triangle, const kkh_detail *detail)
{
    for (int gauge = 0; gauge < KKH_GAUGES; gauge++) {
        const float middle = kkh_cloth_middle(cloth, triangle, gauge);
        if (middle < detail->within[gauge].low || middle > detail->within[gauge].high)
            return false;
    }
    return true;
}

static void gauge_hips(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    const kkh_mannequin *mannequin = cutting->mannequin;
    const float height =
        kkh_lerp(mannequin->joints[KKH_TUBE_TRUNK][2].y, mannequin->joints[KKH_TUBE_LEFT_LEG][0].y, 0.3f);
    float side = 0.0f;
    for (uint32_t index = 0; index < cloth->point_count; index++)
        if (fabsf(cloth->points[index].values[KKH_GAUGE_LEVEL] - KKH_LEVEL_HIP_BONES) < 0.1f)
            side = kkh_max(side, cloth->points[index].values[KKH_GAUGE_ACROSS]);
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        float *values = cloth->points[index].values;
        values[KKH_GAUGE_HIP] = kkh_v3_length(kkh_v3(
            side - values[KKH_GAUGE_ACROSS], (cloth->points[index].position.y - height) / cutting->size,
            0.5f * values[KKH_GAUGE_DEPTH]));
    }
}

/* As seen from the front; above 0 on the left of one who walks the line from its first place. */
static void gauge_line(const kkh_cutting *cutting, const float line[4], kkh_cloth *cloth)
{
    const kkh_mannequin *mannequin = cutting->mannequin;
    const kkh_vec3 from = {line[0] * cutting->size, kkh_mannequin_height_of_level(mannequin, line[1]), 0.0f};
    const kkh_vec3 to = {line[2] * cutting->size, kkh_mannequin_height_of_level(mannequin, line[3]), 0.0f};
    const kkh_vec3 along = kkh_v3_unit(kkh_v3_sub(to, from));
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_vec3 place = cloth->points[index].position;
        place.x -= mannequin->middle;
        place.x = line[0] < 0.0f || line[2] < 0.0f ? place.x : fabsf(place.x);
        cloth->points[index].values[KKH_GAUGE_BESIDE] =
            kkh_v3_cross(along, kkh_v3_sub(place, from)).z / cutting->size;
    }
}

static void cut_holes(const kkh_recipe *recipe, kkh_cloth *cloth)
{
    uint32_t kept = 0;
    for (uint32_t index = 0; index < cloth->triangle_count; index++) {
        const uint32_t paint = cloth->triangles[index].paint;
        if (paint == 0 || !recipe->details[paint - 1].is_hole)
            cloth->triangles[kept++] = cloth->triangles[index];
    }
    cloth->triangle_count = kept;
}

void kkh_cut_side_seams(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    if (piece->shape != KKH_PIECE_TOP || cutting->lod >= 2)
        return;
    for (uint32_t index = 0; index < cloth->point_count; index++)
        cloth->points[index].values[KKH_POINT_BEHIND] = -cloth->points[index].values[KKH_GAUGE_DEPTH];
    kkh_cloth_split_up_to(cloth, KKH_POINT_BEHIND, 0.0f, KKH_GAUGE_SLEEVE, 0.5f);
}

void kkh_cut_details(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    gauge_hips(cutting, cloth);
    for (uint32_t index = 0; index < cutting->recipe->detail_count; index++) {
        const kkh_detail *detail = &cutting->recipe->details[index];
        if (is_lost(detail, cutting->lod) || cloth->triangle_count > KKH_MOST_DETAILED_TRIANGLES)
            continue;
        if (detail->line[0] != detail->line[2] || detail->line[1] != detail->line[3])
            gauge_line(cutting, detail->line, cloth);
        for (int gauge = 0; gauge < KKH_GAUGES; gauge++) {
            kkh_cloth_split(cloth, gauge, detail->within[gauge].low, detail);
            kkh_cloth_split(cloth, gauge, detail->within[gauge].high, detail);
        }
        for (uint32_t triangle = 0; triangle < cloth->triangle_count; triangle++)
            if (is_within(cloth, &cloth->triangles[triangle], detail))
                cloth->triangles[triangle].paint = index + 1;
    }
    cut_holes(cutting->recipe, cloth);
}

/* Finds the foremost cloth on the trunk at this level and x, lifted by what is sewn on there. */
static bool find_front(const kkh_cutting *cutting, const kkh_cloth *cloth, float level, float x,
                       kkh_cloth_point *found)
{
    bool is_found = false;
    for (uint32_t index = 0; index < cloth->triangle_count; index++) {
        const kkh_cloth_triangle *triangle = &cloth->triangles[index];
        const kkh_cloth_point *corners[3];
        float xs[3];
        float levels[3];
        for (int corner = 0; corner < 3; corner++) {
            corners[corner] = &cloth->points[triangle->corners[corner]];
            xs[corner] = corners[corner]->position.x - x;
            levels[corner] = corners[corner]->values[KKH_GAUGE_LEVEL] - level;
        }
        const float a = xs[2] * levels[1] - xs[1] * levels[2];
        const float b = xs[0] * levels[2] - xs[2] * levels[0];
        const float c = xs[1] * levels[0] - xs[0] * levels[1];
        if (a < 0.0f || b < 0.0f || c < 0.0f || a + b < 1e-12f ||
            corners[0]->values[KKH_GAUGE_DEPTH] < 0.0f || triangle->paint > cutting->recipe->detail_count ||
            (is_found && corners[0]->position.z < found->position.z))
            continue;
        const kkh_cloth_point side = kkh_cloth_blend(corners[0], corners[1], b / (a + b));
        *found = kkh_cloth_blend(&side, corners[2], c / (a + b + c));
        found->position =
            kkh_v3_add_scaled(found->position, found->normal, kkh_paint_raise(cutting, triangle->paint));
        is_found = true;
    }
    return is_found;
}

static void add_button(const kkh_cutting *cutting, const kkh_cloth_point *middle, float radius,
                       uint32_t paint, kkh_cloth *cloth)
{
    const kkh_vec3 u = kkh_v3_perpendicular(middle->normal);
    const kkh_vec3 v = kkh_v3_cross(middle->normal, u);
    const uint32_t first = cloth->point_count;
    for (uint32_t index = 0; index < 2 * BUTTON_SIDES; index++) {
        const bool is_top = index % 2 == 1;
        const uint32_t spoke = index / 2 * (KKH_SPOKES / BUTTON_SIDES);
        const kkh_vec3 out = kkh_v3_add_scaled(kkh_v3_scale(u, cutting->mannequin->plan.spoke_v[spoke]), v,
                                               cutting->mannequin->plan.spoke_u[spoke]);
        kkh_cloth_point point = *middle;
        point.position = kkh_v3_add_scaled(point.position, out, is_top ? 0.85f * radius : radius);
        point.position = kkh_v3_add_scaled(point.position, point.normal,
                                           is_top ? kkh_max(0.003f * cutting->size, 0.4f * radius) : 0.0f);
        point.normal = kkh_v3_unit(kkh_v3_add_scaled(point.normal, out, is_top ? 0.3f : 2.0f));
        point.values[KKH_POINT_SHADE] = is_top ? 1.0f : 0.4f;
        kkh_cloth_add_point(cloth, point);
    }
    for (uint32_t side = 0; side < BUTTON_SIDES; side++) {
        const uint32_t here = first + 2 * side;
        const uint32_t next = first + 2 * ((side + 1) % BUTTON_SIDES);
        kkh_cloth_add_quad(cloth, (uint32_t[]){here, next, next + 1, here + 1}, paint);
        kkh_cloth_add_triangle(cloth, first + 1, here + 1, next + 1, paint);
    }
}

void kkh_cut_buttons(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    const kkh_recipe *recipe = cutting->recipe;
    for (uint32_t index = 0; cutting->lod < 2 && index < recipe->button_row_count; index++) {
        const kkh_button_row *row = &recipe->button_rows[index];
        const float x = cutting->mannequin->middle + row->across * cutting->size;
        for (uint32_t button = 0; button < (uint32_t)row->count; button++) {
            const float level =
                kkh_lerp(row->level.low, row->level.high, (float)button / kkh_max(row->count - 1.0f, 1.0f));
            kkh_cloth_point middle;
            if (find_front(cutting, cloth, level, x, &middle))
                add_button(cutting, &middle, row->radius * cutting->size, 1 + recipe->detail_count + index,
                           cloth);
        }
    }
}
