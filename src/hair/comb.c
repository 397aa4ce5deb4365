#include "hair/comb.h"

#define LONGEST_STRIDE 0.018f /* over the scalp, between looks at the flow */
#define ROOT_HEIGHT 0.0015f
#define TAUT_PASSES 3u

float kkh_comb_length(const kkh_grower *grower, kkh_vec3 root)
{
    const kkh_style *style = grower->style;
    const float top = kkh_smoothstep(0.15f, 0.85f, root.y);
    const float cut = grower->length * kkh_lerp(style->sides, 1.0f, top);
    /* For a level hem, a root gives up the way that hair from the top has come to reach it. */
    const float below = 1.0f - root.y;
    const float head_start = grower->scalp->radius * (1.1f * sqrtf(kkh_max(below, 0.0f)) + 0.5f * below);
    return kkh_max(cut - style->level * head_start, 0.25f * cut);
}

float kkh_comb_layer(const kkh_style *style, kkh_vec3 root)
{
    const float from_parting = kkh_v3_distance(root, kkh_parting_nearest(style, root));
    return kkh_clamp(1.0f - from_parting / 1.55f, 0.05f, 1.0f);
}

/* Hair that hangs passes outside the ears, cheeks and jaw. */
static kkh_vec3 over_ears(const kkh_grower *grower, float clearance, kkh_vec3 position)
{
    const kkh_scalp *scalp = grower->scalp;
    const kkh_vec3 at = kkh_v3_scale(kkh_v3_sub(position, scalp->centre), 1.0f / scalp->radius);
    if (at.y > 0.45f || at.y < -1.5f || at.z < -0.75f || kkh_style_is_close_cut(grower->style))
        return position;
    const float share = kkh_smoothstep(0.45f, -0.35f, at.y) * kkh_smoothstep(-0.75f, -0.3f, at.z);
    const float reach = scalp->ear_reach * (1.0f - 0.14f * kkh_smoothstep(0.1f, 0.6f, at.z)) + clearance;
    const float lacking = kkh_max(reach - fabsf(at.x) * scalp->radius, 0.0f) * share;
    position.x += at.x < 0.0f ? -lacking : lacking;
    return position;
}

static float chest_weight(const kkh_scalp *scalp, kkh_vec3 position)
{
    return kkh_smoothstep(0.9f, 2.9f, (scalp->centre.y - position.y) / scalp->radius);
}

static float standoff(const kkh_grower *grower, const kkh_strand *strand)
{
    const float thickness = kkh_min(grower->style->volume, 0.03f) * grower->scalp->scale;
    return strand->clearance + strand->layer * thickness;
}

void kkh_comb_clear(const kkh_grower *grower, float clearance, kkh_guide_point *point)
{
    if (!grower->drape || point->chest == 0.0f)
        return;
    const float front = kkh_drape_at(grower->drape, KKH_DRAPE_FRONT, point->position).gap;
    const float back = kkh_drape_at(grower->drape, KKH_DRAPE_BACK, point->position).gap;
    const float lacking = kkh_max(clearance - kkh_max(front, back), 0.0f);
    point->position.z += front > back ? lacking : -lacking;
}

/* Hair's weight pulls it straight, so it leans out towards a shoulder long before it gets there. */
static void pull_taut(kkh_guide_point *points, uint32_t count, float forward)
{
    for (uint32_t pass = 0; pass < TAUT_PASSES; pass++) {
        for (uint32_t i = count - 1; i-- > 1;) {
            const float slack =
                0.5f * (points[i - 1].position.z + points[i + 1].position.z) - points[i].position.z;
            points[i].position.z += forward * kkh_max(forward * slack, 0.0f);
        }
    }
}

void kkh_comb_fall(const kkh_grower *grower, const kkh_strand *strand, kkh_vec3 heading, float step,
                   kkh_guide_point *points, uint32_t first)
{
    const kkh_scalp *scalp = grower->scalp;
    const kkh_vec3 start = kkh_v3_sub(points[first - 1].position, scalp->centre);
    const kkh_vec3 outward = kkh_v3_unit_or(kkh_v3(start.x, 0.0f, start.z), kkh_v3(0.0f, 0.0f, -1.0f));
    const bool in_front = start.z > -0.12f * scalp->radius && fabsf(start.x) > 0.5f * scalp->radius;
    const kkh_drape_side side = in_front ? KKH_DRAPE_FRONT : KKH_DRAPE_BACK;
    const float forward = in_front ? 1.0f : -1.0f;
    const float margin = standoff(grower, strand) + 0.004f * scalp->scale;
    /* What falls in front fans out over the collarbone, since it cannot stay one lock behind another. */
    const float fan = in_front && grower->drape
                          ? outward.x * 0.4f * (0.3f - start.z / scalp->radius) *
                                kkh_smoothstep(2.0f, 4.0f, grower->length / scalp->radius)
                          : 0.0f;
    const float bend = step / (step + 0.008f * scalp->scale);
    for (uint32_t i = first; i < grower->groom->points_per_guide; i++) {
        const kkh_guide_point *last = &points[i - 1];
        const float flare = grower->style->flare * (0.3f + strand->layer) * (1.0f - last->chest);
        kkh_vec3 hanging = kkh_v3_add_scaled(kkh_v3(0.0f, -1.0f, 0.0f), outward, flare);
        hanging.x += 0.12f * strand->stray + fan * (1.0f - 0.8f * last->chest);
        heading = kkh_v3_unit(kkh_v3_lerp(heading, hanging, bend));
        kkh_vec3 position =
            over_ears(grower, 0.6f * margin, kkh_v3_add_scaled(last->position, heading, step));
        kkh_vec3 normal = kkh_v3_lerp(last->normal, kkh_v3(outward.x, 0.12f, outward.z), 0.5f);
        if (grower->drape) {
            kkh_drape_contact contact = kkh_drape_at(grower->drape, side, position);
            if (contact.gap < margin) {
                /* Going out to clear the body uses up length, so the strand drops less. */
                position.z += forward * (margin - contact.gap);
                heading = kkh_v3_unit(kkh_v3_sub(position, last->position));
                position = kkh_v3_add_scaled(last->position, heading, step);
                contact = kkh_drape_at(grower->drape, side, position);
                position.z += forward * kkh_max(margin - contact.gap, 0.0f);
            }
            const float lying = kkh_smoothstep(margin + 0.04f * scalp->scale, margin, contact.gap);
            normal = kkh_v3_lerp(normal, contact.normal, kkh_max(0.6f * lying, 0.5f * last->chest));
        }
        points[i] = (kkh_guide_point){position, kkh_v3_unit(normal), last->rides, last->loose + step,
                                      chest_weight(scalp, position)};
    }
    if (grower->drape)
        pull_taut(points + first - 1, grower->groom->points_per_guide - first + 1, forward);
}

/* A strand on its way over the scalp. */
typedef struct walker {
    kkh_vec3 direction;
    kkh_vec3 flow;
    float height;
    float reach; /* metres of hair for each radian travelled */
} walker;

static void advance(const kkh_grower *grower, const kkh_strand *strand, float stride, walker *walk)
{
    const kkh_style *style = grower->style;
    const float ceiling =
        strand->clearance + style->volume * grower->scalp->scale * (0.12f + 0.88f * strand->layer);
    const float room = kkh_max(ceiling - walk->height, 0.0f);
    const float lift = style->lift * (1.0f - strand->flatness);
    const float rise = room * lift * stride / (ceiling + 0.5f * lift * stride);
    const float climbed = kkh_min(kkh_min(rise, room), 0.995f * stride);
    const kkh_vec3 flow = kkh_comb_flow(style, walk->direction);
    const float stray =
        strand->stray * kkh_smoothstep(0.8f, 0.3f, walk->direction.z - walk->direction.y + 0.3f);
    walk->flow = kkh_v3_add_scaled(flow, kkh_v3_cross(walk->direction, flow), stray);
    const float angle = sqrtf(stride * stride - climbed * climbed) / (walk->reach + walk->height);
    walk->direction = kkh_v3_unit(kkh_v3_add_scaled(walk->direction, walk->flow, angle));
    walk->height += climbed;
}

void kkh_comb_strand(const kkh_grower *grower, const kkh_strand *strand, kkh_guide_point *points)
{
    const kkh_scalp *scalp = grower->scalp;
    const uint32_t count = grower->groom->points_per_guide;
    const float even_step = strand->length / (float)(count - 1);
    /* Long hair spends more of its points on the curve of the skull than on the straight fall. */
    const float step = kkh_max(kkh_min(even_step, 0.03f * scalp->scale), 0.55f * even_step);
    const uint32_t strides = 1 + (uint32_t)kkh_min(step / (LONGEST_STRIDE * scalp->scale), 7.0f);
    walker walk = {.direction = strand->root, .height = ROOT_HEIGHT * scalp->scale};
    /* Hair with a strong hold is pushed up. */
    const float upright = 0.45f * kkh_smoothstep(0.7f, 0.85f, grower->style->hold);
    float loose = 0.0f;
    for (uint32_t i = 0;; i++) {
        const kkh_chart_point chart = kkh_chart_of(walk.direction);
        const kkh_skin_point skin = kkh_scalp_at(scalp, chart);
        kkh_vec3 position = kkh_v3_add_scaled(
            skin.position, kkh_v3_lerp(skin.normal, kkh_v3(0.0f, 1.0f, 0.0f), upright), walk.height);
        if (i > 0)
            position = over_ears(grower, 0.6f * walk.height, position);
        points[i] = (kkh_guide_point){position, skin.normal, chart, loose, 0.0f};
        if (i + 1 == count)
            return;
        if (i > 0 && walk.direction.y < 0.12f - grower->style->hug) {
            const float rest = (strand->length - step * (float)i) / (float)(count - 1 - i);
            kkh_comb_fall(grower, strand, kkh_v3_unit(kkh_v3_sub(position, points[i - 1].position)), rest,
                          points, i + 1);
            return;
        }
        walk.reach = kkh_max(kkh_v3_distance(skin.position, scalp->centre), 0.5f * scalp->radius);
        for (uint32_t stride = 0; stride < strides; stride++)
            advance(grower, strand, step / (float)strides, &walk);
        /* Hair that lies on the head can hardly swing, and hair that stands off it can. */
        loose += step * kkh_lerp(0.2f, 0.8f, kkh_smoothstep(0.0f, 0.06f * scalp->scale, walk.height));
    }
}

void kkh_comb_gather(const kkh_grower *grower, kkh_vec3 from, kkh_vec3 to, kkh_guide_point *points,
                     uint32_t last)
{
    for (uint32_t i = 0; i <= last; i++) {
        const kkh_chart_point chart =
            kkh_chart_of(kkh_v3_unit(kkh_v3_lerp(from, to, (float)i / (float)last)));
        const kkh_skin_point skin = kkh_scalp_at(grower->scalp, chart);
        const float height = (i == 0 ? ROOT_HEIGHT : 0.004f) * grower->scalp->scale;
        points[i] = (kkh_guide_point){kkh_v3_add_scaled(skin.position, skin.normal, height), skin.normal,
                                      chart, 0.0f, 0.0f};
    }
}
