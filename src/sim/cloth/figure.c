#include "sim/cloth/figure.h"

#include "body/pose_frames.h"
#include "geometry/box.h"

#include <string.h>

/* In metres, on an ordinary person. */
#define LEG_LENGTH 0.84f
#define HIPS_TO_CROTCH 0.09f
#define THINNEST_LIMB 0.03f

/* Of the way down the shin. Its capsule has the calf's radius there, and so more at the knee. */
#define THICKEST_OF_CALF 0.35f

enum {
    NO_LIMB = 0xFF
};

/* The stretches of a limb, as shares of its length, that its capsule is fitted to. */
static const float bands[2][2] = {{0.25f, 0.5f}, {0.75f, 1.0f}};

static const uint8_t limb_roles[KKH_LIMBS] = {
    KKH_UAL_THIGH_L, KKH_UAL_THIGH_R,    KKH_UAL_CALF_L,     KKH_UAL_CALF_R,     KKH_UAL_FOOT_L,
    KKH_UAL_FOOT_R,  KKH_UAL_UPPERARM_L, KKH_UAL_UPPERARM_R, KKH_UAL_LOWERARM_L, KKH_UAL_LOWERARM_R};

static kkh_vec3 place_of(const kkh_figure *figure, uint32_t role)
{
    return kkh_bind_origin(figure->whole->rig->inverse_bind, figure->roles.joint[role]);
}

static kkh_vec3 between(const kkh_figure *figure, uint32_t left, uint32_t right)
{
    return kkh_v3_lerp(place_of(figure, left), place_of(figure, right), 0.5f);
}

float kkh_figure_arm_weight(const kkh_figure *figure, const kkh_body *body, size_t vertex)
{
    float sum = 0.0f;
    for (size_t at = 4 * vertex; at < 4 * vertex + 4; at++) {
        const uint32_t role = figure->roles.carrier[body->joints[at]];
        if (role > KKH_UAL_CLAVICLE_L && role < KKH_UAL_THIGH_L && role != KKH_UAL_CLAVICLE_R)
            sum += body->weights[at];
    }
    return sum;
}

/* The limb of each vertex: of the skin, and of trousers, boots and sleeves. */
static void label_limbs(const kkh_figure *figure, const kkh_range *hanging, uint8_t *labels)
{
    uint8_t limb_of_role[KKH_UAL_COUNT];
    memset(limb_of_role, NO_LIMB, sizeof limb_of_role);
    for (size_t limb = 0; limb < KKH_LIMBS; limb++)
        limb_of_role[limb_roles[limb]] = (uint8_t)limb;
    limb_of_role[KKH_UAL_BALL_L] = limb_of_role[KKH_UAL_FOOT_L];
    limb_of_role[KKH_UAL_BALL_R] = limb_of_role[KKH_UAL_FOOT_R];
    const kkh_body *body = figure->whole;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        labels[vertex] = limb_of_role[figure->roles.carrier[body->joints[4 * vertex]]];
    for (const kkh_range *range = hanging; range < hanging + figure->cage_count; range++)
        for (size_t vertex = range->first; vertex < (size_t)range->first + range->count; vertex++)
            labels[vertex] = labels[vertex] < KKH_LEG_LIMBS ? NO_LIMB : labels[vertex];
}

/* From heel to toe. */
static kkh_collider foot_axis(const kkh_figure *figure, const uint8_t *labels, size_t limb)
{
    const kkh_vec3 ankle = place_of(figure, limb_roles[limb]);
    kkh_box box = {ankle, ankle};
    for (size_t vertex = 0; vertex < figure->whole->vertex_count; vertex++)
        if (labels[vertex] == limb && kkh_v3_at(figure->whole->positions, vertex).y < ankle.y)
            kkh_box_add(&box, kkh_v3_at(figure->whole->positions, vertex));
    const kkh_vec3 size = kkh_box_size(box);
    const float radius = kkh_clamp(0.4f * size.x, THINNEST_LIMB * figure->scale, 0.3f * size.z);
    const kkh_vec3 heel = {ankle.x, box.low.y + 0.6f * size.y, box.low.z + radius};
    const kkh_vec3 toe = {kkh_box_centre(box).x, box.low.y + 0.3f * size.y, box.high.z - 0.8f * radius};
    return (kkh_collider){heel, kkh_v3_sub(toe, heel), radius};
}

/* The bone is not in the middle of the flesh, so the capsule goes through the middles of two bands. */
static void fit_limb(kkh_figure *figure, const uint8_t *labels, size_t limb)
{
    const kkh_body *body = figure->whole;
    const kkh_vec3 start = place_of(figure, limb_roles[limb]);
    const kkh_vec3 run = kkh_v3_sub(place_of(figure, limb_roles[limb] + 1u), start);
    const float per_square = 1.0f / kkh_max(kkh_v3_dot(run, run), 1e-12f);
    kkh_box boxes[2] = {0};
    float radii[2] = {THINNEST_LIMB * figure->scale, THINNEST_LIMB * figure->scale};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
            if (labels[vertex] != limb)
                continue;
            const kkh_vec3 from_start = kkh_v3_sub(kkh_v3_at(body->positions, vertex), start);
            const float t = kkh_v3_dot(from_start, run) * per_square;
            const size_t band = t > bands[0][1];
            const kkh_vec3 offset = kkh_v3_add_scaled(from_start, run, -t);
            if (t < bands[band][0] || t > bands[band][1])
                continue;
            if (pass == 0)
                kkh_box_add(&boxes[band], offset);
            else
                radii[band] = kkh_max(radii[band], kkh_v3_distance(offset, kkh_box_centre(boxes[band])));
        }
    }
    const kkh_vec3 from = kkh_v3_add(start, kkh_box_centre(boxes[0]));
    const kkh_vec3 to = kkh_v3_add(kkh_v3_add(start, run), kkh_box_centre(boxes[1]));
    if (limb_roles[limb] == KKH_UAL_CALF_L || limb_roles[limb] == KKH_UAL_CALF_R)
        radii[0] = kkh_lerp(radii[1], radii[0], 1.0f / (1.0f - THICKEST_OF_CALF));
    figure->limbs[limb].capsule = (kkh_collider){from, kkh_v3_sub(to, from), radii[0]};
    figure->limbs[limb].growth = radii[1] - radii[0];
}

static void fit_limbs(kkh_figure *figure, const uint8_t *labels)
{
    for (size_t limb = 0; limb < KKH_LIMBS; limb++) {
        figure->limb_joints[limb] = figure->roles.joint[limb_roles[limb]];
        figure->limbs[limb].turn = KKH_AFFINE_IDENTITY;
        if (kkh_role_is_foot(limb_roles[limb]))
            figure->limbs[limb].capsule = foot_axis(figure, labels, limb);
        else
            fit_limb(figure, labels, limb);
    }
}

kkh_figure *kkh_figure_survey(kkh_arena *arena, const kkh_figure_source *source)
{
    kkh_figure *figure = KKH_NEW(arena, kkh_figure, 1);
    if (!figure)
        return NULL;
    figure->whole = source->whole;
    figure->drawn = source->drawn;
    kkh_roles_find(source->whole->rig, &figure->roles);
    if (kkh_roles_require(&figure->roles, kkh_role_is_essential, "", NULL) != KKH_OK)
        return figure;
    figure->shoulders = between(figure, KKH_UAL_UPPERARM_L, KKH_UAL_UPPERARM_R);
    figure->hips = between(figure, KKH_UAL_THIGH_L, KKH_UAL_THIGH_R);
    figure->knees = between(figure, KKH_UAL_CALF_L, KKH_UAL_CALF_R);
    figure->ankles = between(figure, KKH_UAL_FOOT_L, KKH_UAL_FOOT_R);
    figure->scale = (figure->hips.y - figure->ankles.y) / LEG_LENGTH;
    figure->crotch = figure->hips.y - HIPS_TO_CROTCH * figure->scale;
    if (!(figure->shoulders.y > figure->hips.y && figure->hips.y > figure->knees.y &&
          figure->knees.y > figure->ankles.y))
        return figure;
    kkh_range hanging[KKH_MOST_CAGES];
    for (uint32_t at = 0; at < source->garment_count && figure->cage_count < KKH_MOST_CAGES; at++) {
        figure->cages[figure->cage_count] = kkh_cloth_cage_fit(arena, figure, &source->garments[at]);
        if (figure->cages[figure->cage_count])
            hanging[figure->cage_count++] =
                (kkh_range){source->garments[at].first_vertex, source->garments[at].part->vertex_count};
    }
    uint8_t *labels = KKH_NEW_RAW(arena, uint8_t, source->whole->vertex_count);
    if (arena->failed)
        return NULL;
    if (figure->cage_count > 0) {
        label_limbs(figure, hanging, labels);
        fit_limbs(figure, labels);
    }
    kkh_arena_free(arena, labels);
    return figure;
}
