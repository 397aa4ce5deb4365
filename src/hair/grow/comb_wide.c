/* The paths of guides, with a strand in each lane. A strand first walks over the scalp, along the flow, and
 * then lets go and falls over the torso. Lanes do both at once, and keep the result that applies to each. */
#include "hair/grow/comb.h"

#include "base/wide/maths.h"

enum {
    POINT_FLOATS = sizeof(kkh_guide_point) / sizeof(float),
    TAUT_PASSES = 3,
    MOST_STRIDES = 8
};

static const float longest_stride = 0.018f; /* metres over the scalp, between looks at the flow */
/* In radii. The head is carried forward of the shoulders, so hair from this far back still falls in front. */
static const float behind_ear = 0.4f;
/* Inner layers do from further back than outer ones, so they cross, and close the gap over the shoulder. */
static const float crossing = 0.3f, neck_slope = 3.0f;
static const float ear_back = 0.3f, ear_to_nape = 0.65f; /* radii */
static const float taper_depth = 0.8f;   /* of its height, that hair from the top has lost at the sides */
static const float most_upright = 0.68f; /* of the way from the scalp's normal to straight up */

/* As kkh_guide_point. */
typedef struct point {
    wide3 position, normal;
    wide u, v, loose, chest;
} point;

typedef struct walkers {
    wide length, layer, clearance, flatness, stray; /* as kkh_strand */
    wide falling;                                   /* 1 or 0 */
    wide step;                                      /* between points */

    /* While it walks. */
    wide3 direction; /* on the sphere */
    wide height;
    wide radius; /* metres of hair for each radian */
    wide strides;

    /* While it falls. */
    wide3 heading, outward;
    wide forward; /* 1 in front of the shoulders, and -1 behind them */
    wide margin, fan;
    wide last_walked; /* the index of that point */
} walkers;

WIDE_INLINE wide plus(wide value, float amount)
{
    return wide_add(value, wide_splat(amount));
}

WIDE_INLINE wide positive(wide value)
{
    return wide_max(value, wide_splat(0.0f));
}

WIDE_INLINE wide3 unit_or(wide3 v, wide3 fallback)
{
    const wide square = wide3_dot(v, v);
    const wide least = wide_splat(1e-30f);
    return wide3_if_less(least, square,
                         wide3_scale(v, wide_div(wide_splat(1.0f), wide_sqrt(wide_max(square, least)))),
                         fallback);
}

WIDE_INLINE wide3 reject(wide3 v, wide3 axis)
{
    return wide3_sub(v, wide3_scale(axis, wide3_dot(v, axis)));
}

/* Splits places in a grid into the first sample of their cells, and what is left over on each axis. */
WIDE_INLINE void find_cells(wide *x, wide *y, wide first_row, float columns, uint32_t cells[WIDE])
{
    const wide column = wide_round(positive(plus(*x, -0.5f)));
    const wide row = wide_round(positive(plus(*y, -0.5f)));
    float whole[WIDE];
    wide_store(whole, wide_add(wide_times(wide_add(row, first_row), columns), column));
    for (size_t lane = 0; lane < WIDE; lane++)
        cells[lane] = (uint32_t)(int32_t)whole[lane];
    *x = wide_sub(*x, column);
    *y = wide_sub(*y, row);
}

WIDE_INLINE wide3 blend_nodes(const kkh_vec3 *nodes, const uint32_t *cells, wide across, wide down)
{
    const kkh_vec3 *below = nodes + KKH_HEAD_SIDE;
    return wide3_lerp(
        wide3_lerp(wide_gather_xyz(&nodes[0].x, cells, 3), wide_gather_xyz(&nodes[1].x, cells, 3), across),
        wide3_lerp(wide_gather_xyz(&below[0].x, cells, 3), wide_gather_xyz(&below[1].x, cells, 3), across),
        down);
}

/* As kkh_chart_of and then kkh_scalp_at. */
static void find_skin(const kkh_scalp *scalp, const wide3 *direction, point *skin)
{
    const wide up =
        wide_sub(wide_times(direction->y, KKH_CROWN_COSINE), wide_times(direction->z, KKH_CROWN_SINE));
    const wide forward =
        wide_add(wide_times(direction->y, KKH_CROWN_SINE), wide_times(direction->z, KKH_CROWN_COSINE));
    const wide scale =
        wide_div(wide_splat(0.5f), wide_sqrt(wide_max(wide_mix(2.0f, 4.0f, up), wide_splat(1e-6f))));
    skin->u = plus(wide_mul(direction->x, scale), 0.5f);
    skin->v = plus(wide_mul(forward, scale), 0.5f);
    wide across = wide_times(wide_clamp(skin->u, 0.0f, 0.9999f), KKH_HEAD_SIDE - 1);
    wide down = wide_times(wide_clamp(skin->v, 0.0f, 0.9999f), KKH_HEAD_SIDE - 1);
    uint32_t cells[WIDE];
    find_cells(&across, &down, wide_splat(0.0f), KKH_HEAD_SIDE, cells);
    skin->position = blend_nodes(scalp->points, cells, across, down);
    skin->normal = wide3_unit(blend_nodes(scalp->normals, cells, across, down));
}

typedef struct contact {
    wide gap; /* along z, from the surface out to the point */
    wide3 normal;
} contact;

static contact touch_torso(const kkh_torso_map *torso, const wide3 *position, const wide *forward)
{
    const wide3 off =
        wide3_scale(wide3_sub(*position, wide3_splat(torso->origin)), wide_splat(torso->per_metre));
    wide across = wide_clamp(off.x, 0.0f, KKH_TORSO_COLUMNS - 1.001f);
    wide down = wide_clamp(wide_times(off.y, -1.0f), 0.0f, (float)torso->rows - 1.001f);
    uint32_t cells[WIDE];
    find_cells(&across, &down, wide_mix(0.5f * KKH_TORSO_ROWS, 0.0f, *forward), KKH_TORSO_COLUMNS, cells);
    const wide3 upper = wide_gather_xyz(torso->reach, cells, 1);
    const wide3 lower = wide_gather_xyz(torso->reach + KKH_TORSO_COLUMNS, cells, 1);
    const wide upper_rise = wide_sub(upper.y, upper.x);
    const wide lower_rise = wide_sub(lower.y, lower.x);
    const wide above = wide_add(upper.x, wide_mul(upper_rise, across));
    const wide ledge = wide_sub(wide_add(lower.x, wide_mul(lower_rise, across)), above);
    /* Above the map the ramp goes on, and draws back faster. */
    const wide reach = wide_sub(wide_add(above, wide_mul(ledge, down)), wide_times(positive(off.y), 2.0f));
    return (contact){wide_times(wide_sub(wide_mul(*forward, off.z), reach), torso->cell),
                     {wide_clamp(wide_times(wide_add(upper_rise, lower_rise), -0.5f), -1.0f, 1.0f),
                      wide_clamp(ledge, 0.0f, 1.0f), *forward}};
}

/* Hair that hangs passes outside the ears, cheeks and jaw. Returns the position's new x. */
WIDE_INLINE wide clear_ears(const kkh_grower *grower, wide clearance, wide3 position)
{
    const kkh_scalp *scalp = grower->scalp;
    if (kkh_style_is_close_cut(grower->style))
        return position.x;
    const wide3 off = wide3_sub(position, wide3_splat(scalp->centre));
    const wide y = wide_times(off.y, 1.0f / scalp->radius);
    const wide z = wide_times(off.z, 1.0f / scalp->radius);
    /* Below the ear there is only the jaw, further forward, and hair at the nape must stay on the neck. */
    const wide ahead = wide_sub(z, wide_times(wide_smoothstep(-0.3f, -0.65f, y), 0.45f));
    const wide beside = wide_smoothstep(0.45f, -0.35f, y);
    /* Behind the ear it closes in as an ellipse, so that no slit opens there. */
    const wide behind = wide_clamp(wide_times(plus(ahead, ear_back), -1.0f / ear_to_nape), 0.0f, 1.0f);
    const wide reach = wide_mul(
        wide_add(wide_mix(scalp->ear_reach, 0.86f * scalp->ear_reach, wide_smoothstep(0.1f, 0.6f, z)),
                 clearance),
        wide_sqrt(wide_mix(1.0f, 0.0f, wide_mul(behind, behind))));
    const wide lacking = wide_if_less(y, wide_splat(-1.5f), wide_splat(0.0f),
                                      wide_mul(positive(wide_sub(reach, wide_abs(off.x))), beside));
    return wide_if_less(off.x, wide_splat(0.0f), wide_sub(position.x, lacking),
                        wide_add(position.x, lacking));
}

/* The unit tangent along which loose hair runs. */
static wide3 flow_at(const kkh_style *style, const wide3 *direction)
{
    const wide3 at = *direction;
    const wide3 down = reject(wide3_splat(kkh_v3(0.0f, -1.0f, 0.0f)), at);
    const wide3 back = reject(wide3_splat(kkh_v3(0.0f, -0.2f, -1.0f)), at);
    wide3 middle = wide3_unit((wide3){wide_splat(0.0f), at.y, at.z});
    const wide3 end = wide3_if_less(wide_splat(0.3f), middle.z, wide3_splat(KKH_PARTING_FRONT),
                                    wide3_splat(KKH_PARTING_BACK));
    middle =
        wide3_if_less(wide_min(plus(middle.z, -KKH_PARTING_BACK.z), plus(middle.y, -KKH_PARTING_FRONT.y)),
                      wide_splat(0.0f), end, middle);
    const wide x = wide_times(wide_mix(0.75f, 1.15f, middle.z), style->part_at);
    wide3 parting = wide3_scale(middle, wide_sqrt(wide_mix(1.0f, 0.0f, wide_mul(x, x))));
    parting.x = x;
    const wide3 away = unit_or(reject(wide3_sub(at, parting), at), back);
    const wide high = wide_smoothstep(-0.05f, 0.75f, at.y);
    const wide front = wide_smoothstep(0.25f, 0.75f, at.z);
    const wide fringe = wide_mul(wide_times(wide_smoothstep(0.0f, 0.6f, at.z), style->fringe),
                                 wide_smoothstep(0.1f, 0.5f, at.y));
    const wide off_face = wide_mul(front, wide_mix(0.55f, 0.0f, high));
    const wide swept = wide_mul(wide_add(wide_times(plus(high, 0.4f), style->sweep), off_face),
                                wide_mix(1.0f, 0.0f, fringe));
    const wide fallen = wide_add(wide_mul(wide_mix(1.05f, 0.05f, high), wide_mix(1.0f, 0.2f, front)),
                                 wide_times(fringe, 0.9f));
    const wide3 parted = wide3_scale(away, wide_times(wide_max(high, front), style->parting));
    return unit_or(wide3_add_scaled(wide3_add_scaled(parted, down, fallen), back, swept), away);
}

/* Takes the lanes that are walking one step on, in strides that each follow the flow and climb a little. */
static void walk(const kkh_grower *grower, walkers *it)
{
    const kkh_style *style = grower->style;
    const wide stride = wide_div(it->step, it->strides);
    const wide ceiling = wide_add(
        it->clearance, wide_times(wide_mix(0.12f, 1.0f, it->layer), style->volume * grower->scalp->scale));
    const wide lift = wide_mul(wide_mix(style->lift, 0.0f, it->flatness), stride);
    const wide rate = wide_min(wide_div(lift, wide_add(ceiling, wide_times(lift, 0.5f))), wide_splat(1.0f));
    const wide strides = wide_mul(it->strides, wide_mix(1.0f, 0.0f, it->falling));
    for (int taken = 0; wide_any_less(wide_splat((float)taken), strides); taken++) {
        const wide3 flow = flow_at(style, &it->direction);
        const wide climbed =
            wide_min(wide_mul(positive(wide_sub(ceiling, it->height)), rate), wide_times(stride, 0.995f));
        const wide stray =
            wide_mul(it->stray, wide_smoothstep(0.5f, 0.0f, wide_sub(it->direction.z, it->direction.y)));
        const wide3 way = wide3_add_scaled(flow, wide3_cross(it->direction, flow), stray);
        const wide angle = wide_div(wide_sqrt(wide_mul(wide_sub(stride, climbed), wide_add(stride, climbed))),
                                    wide_add(it->radius, it->height));
        const wide count = wide_splat((float)taken);
        it->direction = wide3_if_less(count, strides, wide3_unit(wide3_add_scaled(it->direction, way, angle)),
                                      it->direction);
        it->height = wide_if_less(count, strides, wide_add(it->height, climbed), it->height);
    }
}

static bool tapers(const kkh_style *style)
{
    return kkh_style_is_close_cut(style) && style->lift < 0.8f && style->strip == 1.0f;
}

/* `last` is NULL for the root. */
static void place_on_scalp(const kkh_grower *grower, walkers *it, const point *last, point *next)
{
    const kkh_scalp *scalp = grower->scalp;
    find_skin(scalp, &it->direction, next);
    it->radius = wide_max(wide3_length(wide3_sub(next->position, wide3_splat(scalp->centre))),
                          wide_splat(0.5f * scalp->radius));
    wide height = it->height;
    /* Hair that lies down sinks onto the forehead, or it would jut like the peak of a cap. */
    if (grower->style->lift < 0.8f) {
        const wide sunk = wide_mul(wide_smoothstep(0.25f, 0.7f, it->direction.z),
                                   wide_smoothstep(0.85f, 0.45f, it->direction.y));
        height = wide_sub(height, wide_mul(wide_times(sunk, 0.7f),
                                           positive(wide_sub(height, wide_times(it->clearance, 0.9f)))));
    }
    /* A barber tapers a close cut, so hair from the top sinks into the sides and leaves no ledge. */
    if (tapers(grower->style))
        height =
            wide_sub(height, wide_mul(wide_times(wide_smoothstep(0.85f, 0.15f, it->direction.y), taper_depth),
                                      positive(wide_sub(height, it->clearance))));
    /* Hair with a strong hold is pushed up. */
    const wide upright = wide_splat(most_upright * kkh_smoothstep(0.7f, 0.92f, grower->style->hold));
    next->position = wide3_add_scaled(
        next->position, wide3_lerp(next->normal, wide3_splat(kkh_v3(0.0f, 1.0f, 0.0f)), upright), height);
    next->loose = next->chest = wide_splat(0.0f);
    if (!last)
        return;
    next->position.x = clear_ears(grower, wide_times(it->height, 0.6f), next->position);
    /* Hair that lies on the head can hardly swing, and hair that stands off it can. */
    const wide free = wide_mix(0.2f, 0.8f, wide_smoothstep(0.0f, 0.06f * scalp->scale, it->height));
    next->loose = wide_add(last->loose, wide_mul(it->step, free));
}

/* Sets up the fall from points[index] in the lanes that are not yet falling. */
static void prepare_fall(const kkh_grower *grower, const point *points, uint32_t index, walkers *it)
{
    const kkh_scalp *scalp = grower->scalp;
    const wide half = wide_splat(0.5f);
    const wide3 start = wide3_scale(wide3_sub(points[index].position, wide3_splat(scalp->centre)),
                                    wide_splat(1.0f / scalp->radius));
    const wide3 outward =
        unit_or((wide3){start.x, wide_splat(0.0f), start.z}, wide3_splat(kkh_v3(0.0f, 0.0f, -1.0f)));
    const wide ahead = wide_add(start.z, wide_mix(behind_ear + crossing, behind_ear - crossing, it->layer));
    /* From behind the ear, only what is also well out to the side can pass the neck. */
    const wide clear =
        wide_sub(plus(wide_abs(start.x), -0.5f),
                 wide_times(positive(wide_mix(-behind_ear, -behind_ear - 1.0f, start.z)), neck_slope));
    const wide in_front =
        wide_if_less(wide_splat(0.0f), wide_min(ahead, clear), wide_splat(1.0f), wide_splat(0.0f));
    /* What falls in front fans out over the collarbone, since it cannot stay one lock behind another. */
    const float spread =
        grower->torso ? 0.4f * kkh_smoothstep(2.0f, 4.0f, grower->length / scalp->radius) : 0.0f;
    const wide fan =
        wide_mul(wide_times(in_front, spread), wide_mul(outward.x, wide_sub(wide_splat(0.3f), start.z)));
    it->heading =
        wide3_if_less(it->falling, half,
                      wide3_unit(wide3_sub(points[index].position, points[index - 1].position)), it->heading);
    it->outward = wide3_if_less(it->falling, half, outward, it->outward);
    it->forward = wide_if_less(it->falling, half, wide_mix(-1.0f, 1.0f, in_front), it->forward);
    it->fan = wide_if_less(it->falling, half, fan, it->fan);
    it->last_walked = wide_if_less(it->falling, half, wide_splat((float)index), it->last_walked);
}

/* Strands let go where they have passed as far round the skull as the style hugs it. */
static void let_go(const kkh_grower *grower, const point *points, uint32_t index, walkers *it)
{
    const wide level = wide_splat(0.12f - grower->style->hug);
    const wide height = wide_if_less(it->falling, wide_splat(0.5f), it->direction.y, level);
    if (!wide_any_less(height, level))
        return;
    prepare_fall(grower, points, index, it);
    const float to_go = (float)(grower->groom->points_per_guide - 1 - index);
    it->step = wide_if_less(
        height, level, wide_times(wide_sub(it->length, wide_times(it->step, (float)index)), 1.0f / to_go),
        it->step);
    it->falling = wide_if_less(height, level, wide_splat(1.0f), it->falling);
}

static void slide_over_torso(const kkh_grower *grower, walkers *it, const point *last, point *next)
{
    const contact first = touch_torso(grower->torso, &next->position, &it->forward);
    contact found = first;
    if (wide_any_less(first.gap, it->margin)) {
        /* Going out to clear the body uses up length, so the strand drops less. */
        wide3 link = wide3_sub(next->position, last->position);
        link.z = wide_add(link.z, wide_mul(it->forward, wide_sub(it->margin, first.gap)));
        it->heading = wide3_if_less(first.gap, it->margin, wide3_unit(link), it->heading);
        next->position = wide3_if_less(
            first.gap, it->margin, wide3_add_scaled(last->position, it->heading, it->step), next->position);
        found = touch_torso(grower->torso, &next->position, &it->forward);
        const wide cleared =
            wide_add(next->position.z, wide_mul(it->forward, wide_sub(it->margin, found.gap)));
        next->position.z = wide_if_less(found.gap, it->margin, cleared, next->position.z);
    }
    const wide lying = wide_smoothstep(0.04f * grower->scalp->scale, 0.0f, wide_sub(found.gap, it->margin));
    next->normal = wide3_lerp(next->normal, found.normal,
                              wide_max(wide_times(lying, 0.6f), wide_times(last->chest, 0.5f)));
}

static void fall(const kkh_grower *grower, walkers *it, const point *last, point *next)
{
    const kkh_scalp *scalp = grower->scalp;
    const wide flare =
        wide_mul(wide_times(plus(it->layer, 0.3f), grower->style->flare), wide_mix(1.0f, 0.0f, last->chest));
    const wide aside =
        wide_add(wide_times(it->stray, 0.12f), wide_mul(it->fan, wide_mix(1.0f, 0.2f, last->chest)));
    const wide3 hanging =
        wide3_add_scaled((wide3){aside, wide_splat(-1.0f), wide_splat(0.0f)}, it->outward, flare);
    const wide bend = wide_div(it->step, plus(it->step, 0.008f * scalp->scale));
    it->heading = wide3_unit(wide3_lerp(it->heading, hanging, bend));
    *next = *last;
    next->position = wide3_add_scaled(last->position, it->heading, it->step);
    next->position.x = clear_ears(grower, wide_times(it->margin, 0.6f), next->position);
    next->normal =
        wide3_lerp(last->normal, (wide3){it->outward.x, wide_splat(0.12f), it->outward.z}, wide_splat(0.5f));
    next->loose = wide_add(last->loose, it->step);
    if (grower->torso)
        slide_over_torso(grower, it, last, next);
    next->normal = wide3_unit(next->normal);
    next->chest = wide_smoothstep(scalp->centre.y - 0.9f * scalp->radius,
                                  scalp->centre.y - 2.9f * scalp->radius, next->position.y);
}

static void keep_if_falling(const walkers *it, const point *fallen, point *next)
{
    const wide half = wide_splat(0.5f);
    next->position = wide3_if_less(half, it->falling, fallen->position, next->position);
    next->normal = wide3_if_less(half, it->falling, fallen->normal, next->normal);
    next->u = wide_if_less(half, it->falling, fallen->u, next->u);
    next->v = wide_if_less(half, it->falling, fallen->v, next->v);
    next->loose = wide_if_less(half, it->falling, fallen->loose, next->loose);
    next->chest = wide_if_less(half, it->falling, fallen->chest, next->chest);
}

/* Hair's weight pulls it straight, so it leans out towards a shoulder long before it gets there. Inner
 * layers stay by the neck. */
static void pull_taut(const walkers *it, point *points, uint32_t count)
{
    const wide first = wide_if_less(wide_splat(0.5f), it->falling, it->last_walked, wide_splat((float)count));
    const wide pull = wide_mul(it->forward, wide_min(it->layer, wide_splat(1.0f)));
    for (int pass = 0; pass < TAUT_PASSES; pass++) {
        for (uint32_t i = count - 2; i > 0 && wide_any_less(first, wide_splat((float)i)); i--) {
            const wide z = points[i].position.z;
            const wide slack =
                wide_sub(wide_times(wide_add(points[i - 1].position.z, points[i + 1].position.z), 0.5f), z);
            const wide pulled = wide_add(z, wide_mul(pull, positive(wide_mul(it->forward, slack))));
            points[i].position.z = wide_if_less(first, wide_splat((float)i), pulled, z);
        }
    }
}

/* Spare lanes repeat the last strand. */
static void list_lanes(uint32_t first, uint32_t count, uint32_t lanes[WIDE])
{
    for (uint32_t lane = 0; lane < WIDE; lane++)
        lanes[lane] = first + lane < count ? first + lane : count - 1;
}

static void start_walkers(const kkh_grower *grower, const kkh_strand *strands, const uint32_t *lanes,
                          walkers *it)
{
    const size_t stride = sizeof(kkh_strand) / sizeof(float);
    const float scale = grower->scalp->scale;
    const wide4 root = wide4_gather(&strands->root.x, lanes, stride);
    const wide4 lie = wide4_gather(&strands->layer, lanes, stride);
    const wide zero = wide_splat(0.0f);
    const wide3 none = {zero, zero, zero};
    *it = (walkers){.length = root.w,
                    .layer = lie.xyz.x,
                    .clearance = lie.xyz.y,
                    .flatness = lie.xyz.z,
                    .stray = lie.w,
                    .falling = zero,
                    .direction = root.xyz,
                    .height = wide_splat(KKH_ROOT_HEIGHT * scale),
                    .heading = none,
                    .outward = none,
                    .forward = wide_splat(1.0f),
                    .fan = zero,
                    .last_walked = zero};
    const float thickness = kkh_min(grower->style->volume, 0.03f) * scale;
    it->margin = plus(wide_add(it->clearance, wide_times(it->layer, thickness)), 0.004f * scale);
    /* Long hair spends more of its points on the curve of the skull than on the straight fall. */
    const wide even = wide_times(it->length, 1.0f / (float)(grower->groom->points_per_guide - 1));
    it->step = wide_max(wide_min(even, wide_splat(0.021f * scale)), wide_times(even, 0.45f));
    it->strides = wide_round(
        wide_clamp(plus(wide_times(it->step, 1.0f / (longest_stride * scale)), 0.5f), 1.0f, MOST_STRIDES));
}

WIDE_INLINE point load_point(const kkh_guide_point *of_first_guide, const uint32_t *guides, size_t stride)
{
    const wide4 last = wide4_gather(&of_first_guide->anchor.u, guides, stride);
    return (point){wide_gather_xyz(&of_first_guide->position.x, guides, stride),
                   wide_gather_xyz(&of_first_guide->normal.x, guides, stride),
                   last.xyz.x,
                   last.xyz.y,
                   last.xyz.z,
                   last.w};
}

static void comb(const kkh_grower *grower, const kkh_strand *strands, uint32_t count, uint32_t placed,
                 kkh_guide_point *guides)
{
    const uint32_t per_guide = grower->groom->points_per_guide;
    const size_t stride = (size_t)per_guide * POINT_FLOATS;
    KKH_ASSERT(per_guide <= KKH_MAX_GUIDE_POINTS && placed != 1 && placed < per_guide);
    for (uint32_t first = 0; first < count; first += WIDE) {
        uint32_t lanes[WIDE];
        point points[KKH_MAX_GUIDE_POINTS];
        walkers it;
        list_lanes(first, count, lanes);
        start_walkers(grower, strands, lanes, &it);
        for (uint32_t i = 0; i < placed; i++)
            points[i] = load_point(guides + i, lanes, stride);
        if (placed > 0) {
            prepare_fall(grower, points, placed - 1, &it);
            it.step = wide_times(it.length, 1.0f / (float)(per_guide - placed));
            it.falling = wide_splat(1.0f);
        } else {
            place_on_scalp(grower, &it, NULL, points);
        }
        for (uint32_t i = placed > 0 ? placed : 1; i < per_guide; i++) {
            const bool any_walk = wide_any_less(it.falling, wide_splat(0.5f));
            if (any_walk) {
                walk(grower, &it);
                place_on_scalp(grower, &it, &points[i - 1], &points[i]);
            }
            if (wide_any_less(wide_splat(0.5f), it.falling)) {
                point fallen;
                fall(grower, &it, &points[i - 1], any_walk ? &fallen : &points[i]);
                if (any_walk)
                    keep_if_falling(&it, &fallen, &points[i]);
            }
            if (i + 1 < per_guide)
                let_go(grower, points, i, &it);
        }
        if (grower->torso)
            pull_taut(&it, points, per_guide);
        for (uint32_t i = placed; i < per_guide; i++) {
            kkh_guide_point *to = guides + (size_t)first * per_guide + i;
            wide4_scatter(&to->position.x, stride, (wide4){points[i].position, points[i].normal.x});
            wide4_scatter(&to->normal.x, stride, (wide4){points[i].normal, points[i].u});
            wide4_scatter(&to->anchor.u, stride,
                          (wide4){{points[i].u, points[i].v, points[i].loose}, points[i].chest});
        }
    }
}

/* Moves hanging points out of the body and clothes, towards the side that each is on. Returns their new z. */
static wide clear_torso(const kkh_torso_map *torso, const point *at, const wide *clearance)
{
    const wide ways[2] = {wide_splat(1.0f), wide_splat(-1.0f)};
    const wide front = touch_torso(torso, &at->position, &ways[0]).gap;
    const wide back = touch_torso(torso, &at->position, &ways[1]).gap;
    const wide lacking = positive(wide_sub(*clearance, wide_max(front, back)));
    const wide z = at->position.z;
    return wide_if_less(wide_splat(0.0f), at->chest,
                        wide_if_less(back, front, wide_add(z, lacking), wide_sub(z, lacking)), z);
}

static void clump(const kkh_grower *grower, const kkh_strand *strands, const uint32_t *leaders,
                  uint32_t count, kkh_guide_point *guides)
{
    const uint32_t last = grower->groom->points_per_guide - 1;
    const size_t stride = ((size_t)last + 1) * POINT_FLOATS;
    const wide apart = wide_splat(0.5f * grower->scalp->radius);
    for (uint32_t first = 0; first < count; first += WIDE) {
        uint32_t own[WIDE], led_by[WIDE];
        float leads[WIDE];
        list_lanes(first, count, own);
        for (size_t lane = 0; lane < WIDE; lane++) {
            led_by[lane] = leaders[own[lane]];
            leads[lane] = led_by[lane] == own[lane] ? INFINITY : 0.0f;
            KKH_ASSERT(leaders[led_by[lane]] == led_by[lane]);
        }
        /* Neighbours may fall on opposite sides of a shoulder, and then stay apart. */
        const wide tips = wide_sub(wide_gather_xyz(&guides[last].position.x, own, stride).z,
                                   wide_gather_xyz(&guides[last].position.x, led_by, stride).z);
        const wide gap = wide_add(wide_abs(tips), wide_load(leads));
        const wide clearance = wide4_gather(&strands->layer, own, sizeof(kkh_strand) / sizeof(float)).xyz.y;
        wide3 before = wide_gather_xyz(&guides->position.x, own, stride);
        for (uint32_t i = 1; i <= last && wide_any_less(gap, apart); i++) {
            point at = load_point(guides + i, own, stride);
            const wide3 was = at.position;
            wide3 pull = wide3_sub(wide_gather_xyz(&guides[i].position.x, led_by, stride), was);
            if (grower->style->lift < 0.8f) {
                /* Hair that lies down keeps its layer and its length. */
                const wide3 side = wide3_cross(at.normal, wide3_sub(was, before));
                pull = wide3_scale(side, wide_div(wide3_dot(pull, side),
                                                  wide_max(wide3_dot(side, side), wide_splat(1e-30f))));
            }
            at.position =
                wide3_add_scaled(was, pull, wide_splat(grower->style->clump * (float)i / (float)last));
            if (grower->torso && wide_any_less(wide_splat(0.0f), at.chest))
                at.position.z = clear_torso(grower->torso, &at, &clearance);
            before = wide3_if_less(gap, apart, at.position, was);
            wide4_scatter(&guides[(size_t)first * (last + 1) + i].position.x, stride,
                          (wide4){before, at.normal.x});
        }
    }
}

const kkh_comb_kernels KKH_WIDE_NAME(kkh_comber) = {comb, clump};
