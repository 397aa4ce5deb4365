#include "hair/grow/comb.h"

#define LONGEST_STRIDE 0.018f /* over the scalp, between looks at the flow */
#define ROOT_HEIGHT 0.0015f
#define TAUT_PASSES 3u
#define BATCH 16u

float kkh_comb_length(const kkh_grower *grower, kkh_vec3 root)
{
    const kkh_style *style = grower->style;
    const float top = kkh_smoothstep(0.15f, 0.85f, root.y);
    const float cut = grower->length * kkh_lerp(style->sides, 1.0f, top);
    /* For a level hem, a root is shortened by the distance that hair from the top has run to reach it. */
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
    const float t = kkh_smoothstep(0.45f, -0.35f, at.y) * kkh_smoothstep(-0.75f, -0.3f, at.z);
    const float reach = scalp->ear_reach * (1.0f - 0.14f * kkh_smoothstep(0.1f, 0.6f, at.z)) + clearance;
    const float lacking = kkh_max(reach - fabsf(at.x) * scalp->radius, 0.0f) * t;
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
    if (!grower->torso || point->chest == 0.0f)
        return;
    const float front = kkh_torso_map_at(grower->torso, KKH_TORSO_FRONT, point->position).gap;
    const float back = kkh_torso_map_at(grower->torso, KKH_TORSO_BACK, point->position).gap;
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

/* A strand on its way, first over the scalp and then down. Each step is a long chain of roots and divisions,
 * so a batch of strands takes each step together, and the processor overlaps them. */
typedef struct walker {
    const kkh_strand *strand;
    kkh_guide_point *points;
    uint32_t placed; /* points so far */
    float step;

    kkh_vec3 direction, flow;
    float height;
    float reach; /* metres of hair for each radian travelled */
    float loose;
    uint32_t strides; /* in a step */

    kkh_vec3 heading, outward;
    kkh_torso_side side;
    float margin, fan, bend;
} walker;

static void let_go(const kkh_grower *grower, kkh_vec3 heading, float step, walker *it)
{
    const kkh_scalp *scalp = grower->scalp;
    const kkh_vec3 start = kkh_v3_sub(it->points[it->placed - 1].position, scalp->centre);
    const bool in_front = start.z > -0.12f * scalp->radius && fabsf(start.x) > 0.5f * scalp->radius;
    it->heading = heading;
    it->step = step;
    it->outward = kkh_v3_unit_or(kkh_v3(start.x, 0.0f, start.z), kkh_v3(0.0f, 0.0f, -1.0f));
    it->side = in_front ? KKH_TORSO_FRONT : KKH_TORSO_BACK;
    it->margin = standoff(grower, it->strand) + 0.004f * scalp->scale;
    /* What falls in front fans out over the collarbone, since it cannot stay one lock behind another. */
    it->fan = in_front && grower->torso ? it->outward.x * 0.4f * (0.3f - start.z / scalp->radius) *
                                              kkh_smoothstep(2.0f, 4.0f, grower->length / scalp->radius)
                                        : 0.0f;
    it->bend = step / (step + 0.008f * scalp->scale);
}

static void drop(const kkh_grower *grower, walker *it)
{
    kkh_guide_point *next = &it->points[it->placed];
    const kkh_guide_point *last = next - 1;
    const float flare = grower->style->flare * (0.3f + it->strand->layer) * (1.0f - last->chest);
    kkh_vec3 hanging = kkh_v3_add_scaled(kkh_v3(0.0f, -1.0f, 0.0f), it->outward, flare);
    hanging.x += 0.12f * it->strand->stray + it->fan * (1.0f - 0.8f * last->chest);
    it->heading = kkh_v3_unit(kkh_v3_lerp(it->heading, hanging, it->bend));
    next->position =
        over_ears(grower, 0.6f * it->margin, kkh_v3_add_scaled(last->position, it->heading, it->step));
    next->normal = kkh_v3_lerp(last->normal, kkh_v3(it->outward.x, 0.12f, it->outward.z), 0.5f);
    next->anchor = last->anchor;
    next->loose = last->loose + it->step;
}

static void slide_over_body(const kkh_grower *grower, walker *it)
{
    kkh_guide_point *next = &it->points[it->placed];
    const kkh_guide_point *last = next - 1;
    const float forward = it->side == KKH_TORSO_FRONT ? 1.0f : -1.0f;
    kkh_torso_contact contact = kkh_torso_map_at(grower->torso, it->side, next->position);
    if (contact.gap < it->margin) {
        /* Going out to clear the body uses up length, so the strand drops less. */
        kkh_vec3 link = kkh_v3_sub(next->position, last->position);
        link.z += forward * (it->margin - contact.gap);
        it->heading = kkh_v3_unit(link);
        next->position = kkh_v3_add_scaled(last->position, it->heading, it->step);
        contact = kkh_torso_map_at(grower->torso, it->side, next->position);
        next->position.z += forward * kkh_max(it->margin - contact.gap, 0.0f);
    }
    const float lying = kkh_smoothstep(it->margin + 0.04f * grower->scalp->scale, it->margin, contact.gap);
    next->normal = kkh_v3_lerp(next->normal, contact.normal, kkh_max(0.6f * lying, 0.5f * last->chest));
}

static void fall(const kkh_grower *grower, walker *batch, uint32_t count)
{
    const uint32_t end = grower->groom->points_per_guide;
    uint32_t firsts[BATCH];
    walker *falling[BATCH];
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        firsts[i] = batch[i].placed - 1;
        falling[left] = &batch[i];
        left += batch[i].placed < end;
    }
    while (left > 0) {
        const uint32_t active = left;
        for (uint32_t i = 0; i < active; i++)
            drop(grower, falling[i]);
        for (uint32_t i = 0; grower->torso && i < active; i++)
            slide_over_body(grower, falling[i]);
        left = 0;
        for (uint32_t i = 0; i < active; i++) {
            walker *it = falling[left] = falling[i];
            kkh_guide_point *point = &it->points[it->placed++];
            point->normal = kkh_v3_unit(point->normal);
            point->chest = chest_weight(grower->scalp, point->position);
            left += it->placed < end;
        }
    }
    for (uint32_t i = 0; grower->torso && i < count; i++)
        if (firsts[i] + 2 < end)
            pull_taut(batch[i].points + firsts[i], end - firsts[i],
                      batch[i].side == KKH_TORSO_FRONT ? 1.0f : -1.0f);
}

void kkh_comb_fall(const kkh_grower *grower, const kkh_strand *strand, kkh_vec3 heading, float step,
                   kkh_guide_point *points, uint32_t first)
{
    walker it = {.strand = strand, .points = points, .placed = first};
    let_go(grower, heading, step, &it);
    fall(grower, &it, 1);
}

static void take_stride(const kkh_grower *grower, walker *it)
{
    const kkh_strand *strand = it->strand;
    const float stride = it->step / (float)it->strides;
    const float ceiling =
        strand->clearance + grower->style->volume * grower->scalp->scale * (0.12f + 0.88f * strand->layer);
    const float room = kkh_max(ceiling - it->height, 0.0f);
    const float lift = grower->style->lift * (1.0f - strand->flatness);
    const float rise = room * lift * stride / (ceiling + 0.5f * lift * stride);
    const float climbed = kkh_min(kkh_min(rise, room), 0.995f * stride);
    const float stray = strand->stray * kkh_smoothstep(0.8f, 0.3f, it->direction.z - it->direction.y + 0.3f);
    const kkh_vec3 way = kkh_v3_add_scaled(it->flow, kkh_v3_cross(it->direction, it->flow), stray);
    const float angle = sqrtf(stride * stride - climbed * climbed) / (it->reach + it->height);
    it->direction = kkh_v3_unit(kkh_v3_add_scaled(it->direction, way, angle));
    it->height += climbed;
}

/* Returns whether the strand goes on over the scalp. */
static bool place_on_scalp(const kkh_grower *grower, float upright, walker *it)
{
    const kkh_scalp *scalp = grower->scalp;
    const uint32_t index = it->placed++;
    const uint32_t to_go = grower->groom->points_per_guide - it->placed;
    const kkh_chart_point chart = kkh_chart_of(it->direction);
    const kkh_skin_point skin = kkh_scalp_at(scalp, chart);
    /* Hair that lies down sinks onto the forehead, or it would jut like the peak of a cap. */
    const float sunk = grower->style->lift < 0.8f ? kkh_smoothstep(0.25f, 0.7f, it->direction.z) *
                                                        kkh_smoothstep(0.85f, 0.45f, it->direction.y)
                                                  : 0.0f;
    const float height = it->height - 0.7f * sunk * kkh_max(it->height - 0.9f * it->strand->clearance, 0.0f);
    kkh_vec3 position =
        kkh_v3_add_scaled(skin.position, kkh_v3_lerp(skin.normal, kkh_v3(0.0f, 1.0f, 0.0f), upright), height);
    if (index > 0) {
        position = over_ears(grower, 0.6f * it->height, position);
        /* Hair that lies on the head can hardly swing, and hair that stands off it can. */
        it->loose += it->step * kkh_lerp(0.2f, 0.8f, kkh_smoothstep(0.0f, 0.06f * scalp->scale, it->height));
    }
    it->points[index] = (kkh_guide_point){position, skin.normal, chart, it->loose, 0.0f};
    it->reach = kkh_max(kkh_v3_distance(skin.position, scalp->centre), 0.5f * scalp->radius);
    if (to_go == 0 || index == 0 || it->direction.y >= 0.12f - grower->style->hug)
        return to_go > 0;
    let_go(grower, kkh_v3_unit(kkh_v3_sub(position, it->points[index - 1].position)),
           (it->strand->length - it->step * (float)index) / (float)to_go, it);
    return false;
}

static void walk(const kkh_grower *grower, walker *batch, uint32_t count)
{
    /* Hair with a strong hold is pushed up. */
    const float upright = 0.45f * kkh_smoothstep(0.7f, 0.85f, grower->style->hold);
    walker *walking[BATCH];
    uint32_t strides = 0;
    for (uint32_t i = 0; i < count; i++) {
        walking[i] = &batch[i];
        strides = batch[i].strides > strides ? batch[i].strides : strides;
    }
    for (bool at_root = true; count > 0; at_root = false) {
        const uint32_t active = count;
        count = 0;
        for (uint32_t i = 0; i < active; i++) {
            walking[count] = walking[i];
            count += place_on_scalp(grower, upright, walking[i]);
        }
        for (uint32_t stride = 0; stride < strides; stride++) {
            for (uint32_t i = 0; i < count && (stride > 0 || !at_root); i++)
                if (stride < walking[i]->strides)
                    walking[i]->flow = kkh_comb_flow(grower->style, walking[i]->direction);
            for (uint32_t i = 0; i < count; i++)
                if (stride < walking[i]->strides)
                    take_stride(grower, walking[i]);
        }
    }
}

void kkh_comb_strands(const kkh_grower *grower, const kkh_strand *strands, uint32_t count,
                      kkh_guide_point *points)
{
    const float scale = grower->scalp->scale;
    const size_t per_guide = grower->groom->points_per_guide;
    for (uint32_t first = 0; first < count; first += BATCH) {
        const uint32_t size = count - first < BATCH ? count - first : BATCH;
        walker batch[BATCH];
        for (uint32_t i = 0; i < size; i++) {
            const kkh_strand *strand = &strands[first + i];
            const float even_step = strand->length / (float)(per_guide - 1);
            /* Long hair spends more of its points on the curve of the skull than on the straight fall. */
            const float step = kkh_max(kkh_min(even_step, 0.03f * scale), 0.55f * even_step);
            batch[i] = (walker){.strand = strand,
                                .points = points + (first + i) * per_guide,
                                .step = step,
                                .direction = strand->root,
                                .flow = strand->flow,
                                .height = ROOT_HEIGHT * scale,
                                .strides = 1 + (uint32_t)kkh_min(step / (LONGEST_STRIDE * scale), 7.0f)};
        }
        walk(grower, batch, size);
        fall(grower, batch, size);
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
