/* The head in its present shape. */
#include "hair/grow/surroundings.h"

#include <string.h>

/* The kernel writes a float past its last node, so the last of all is done here. */
static void at_nodes(const kkh_scalp_plan *plan, const float *values, kkh_vec3 *results)
{
    const size_t last = KKH_HEAD_NODES - 1;
    KKH_PICK_WIDE(kkh_surroundings, plan->kernel)
        ->blend(values, plan->vertices[0], plan->weights[0], last, &results->x);
    results[last] = kkh_v3(0.0f, 0.0f, 0.0f);
    for (size_t corner = 0; corner < 3; corner++)
        results[last] = kkh_v3_add_scaled(results[last], kkh_v3_at(values, plan->vertices[last][corner]),
                                          plan->weights[last][corner]);
}

void kkh_head_points(const kkh_head *head, const kkh_body *body, kkh_vec3 *points)
{
    at_nodes(&head->plan, body->positions, points);
}

bool kkh_head_has_skin(const kkh_head *head, kkh_chart_point point)
{
    return kkh_bit_test(head->plan.found, kkh_head_nearest_node(point));
}

static bool on_skull(const kkh_head *head, uint32_t node)
{
    const uint32_t step = (KKH_HAIRLINE_SIDE - 1) / (KKH_HEAD_SIDE - 1);
    const uint32_t sample = step * (node / KKH_HEAD_SIDE * KKH_HAIRLINE_SIDE + node % KKH_HEAD_SIDE);
    return head->directions[node].y > -0.35f && head->hairline.depth[sample] > 0.0f;
}

static void find_normals(const kkh_head *head, const kkh_body *body, kkh_vec3 *normals)
{
    at_nodes(&head->plan, body->normals, normals);
    for (uint32_t i = 0; i < head->plan.rough_count; i++)
        normals[head->plan.rough[i]] = head->directions[head->plan.rough[i]];
}

void kkh_scalp_plan_fill(kkh_head *head, const kkh_body *reference, kkh_kernel kernel)
{
    kkh_scalp_plan *plan = &head->plan;
    plan->kernel = kernel;
    for (uint32_t i = 0; i < KKH_HEAD_NODES; i++) {
        memcpy(plan->vertices[i], head->nodes[i].vertices, sizeof head->nodes[i].vertices);
        memcpy(plan->weights[i], head->nodes[i].barycentric, sizeof head->nodes[i].barycentric);
        if (head->nodes[i].found)
            kkh_bit_set(plan->found, i);
        if (!head->nodes[i].smooth)
            plan->rough[plan->rough_count++] = (uint16_t)i;
        if (i % 2 == 0 && i / KKH_HEAD_SIDE % 2 == 0 && on_skull(head, i)) /* a quarter are enough */
            plan->skull[plan->skull_count++] = (uint16_t)i;
    }
    plan->reference_normals = reference->normals;
    find_normals(head, reference, plan->usual_normals);
}

/* Least squares. About the points' mean, the centre c solves (sum of p pT) c = (sum of p |p|^2) / 2. */
static void fit_sphere(const kkh_head *head, kkh_scalp *scalp)
{
    const uint16_t *used = head->plan.skull;
    const uint32_t count = head->plan.skull_count;
    kkh_vec3 mean = {0};
    for (uint32_t i = 0; i < count; i++)
        mean = kkh_v3_add(mean, scalp->points[used[i]]);
    mean = kkh_v3_scale(mean, 1.0f / (float)count);
    kkh_vec3 rows[3] = {{0}};
    kkh_vec3 right = {0};
    for (uint32_t i = 0; i < count; i++) {
        const kkh_vec3 p = kkh_v3_sub(scalp->points[used[i]], mean);
        rows[0] = kkh_v3_add_scaled(rows[0], p, p.x);
        rows[1] = kkh_v3_add_scaled(rows[1], p, p.y);
        rows[2] = kkh_v3_add_scaled(rows[2], p, p.z);
        right = kkh_v3_add_scaled(right, p, 0.5f * kkh_v3_dot(p, p));
    }
    const float spread = (rows[0].x + rows[1].y + rows[2].z) / (float)count;
    const kkh_vec3 minors[3] = {kkh_v3_cross(rows[1], rows[2]), kkh_v3_cross(rows[2], rows[0]),
                                kkh_v3_cross(rows[0], rows[1])};
    kkh_vec3 offset = kkh_v3_scale(
        kkh_v3(kkh_v3_dot(minors[0], right), kkh_v3_dot(minors[1], right), kkh_v3_dot(minors[2], right)),
        1.0f / kkh_v3_dot(rows[0], minors[0]));
    /* The best sphere through a nearly flat scalp is huge, so take one about its mean. */
    if (!(kkh_v3_dot(offset, offset) < 4.0f * spread))
        offset = kkh_v3(0.0f, 0.0f, 0.0f);
    scalp->centre = kkh_v3_add(mean, offset);
    scalp->radius = kkh_max(sqrtf(spread + kkh_v3_dot(offset, offset)), 1e-4f);
}

void kkh_scalp_measure(const kkh_head *head, const kkh_body *body, kkh_scalp *scalp)
{
    kkh_head_points(head, body, scalp->points);
    scalp->normals =
        body->normals == head->plan.reference_normals ? head->plan.usual_normals : scalp->own_normals;
    if (scalp->normals == scalp->own_normals)
        find_normals(head, body, scalp->own_normals);
    fit_sphere(head, scalp);
    scalp->scale = scalp->radius / KKH_USUAL_SCALP_RADIUS;
    float ear_reach = 0.0f;
    for (uint32_t i = 0; i < head->side_count; i++)
        ear_reach = kkh_max(ear_reach, fabsf(kkh_v3_at(body->positions, head->sides[i]).x - scalp->centre.x));
    /* Long ears and horns stand out of the hair. */
    scalp->ear_reach = kkh_min(ear_reach, 1.15f * scalp->radius);
}
