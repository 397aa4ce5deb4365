#include "creator/framing.h"

#include "body/roles.h"

#include <float.h>
#include <string.h>

#define MARGIN 0.05f /* of the picture, on each side */

static kkh_box rest_box(const kkh_body *body)
{
    return kkh_box_of(body->positions, body->indices, body->index_count);
}

void kkh_framing_place(const kkh_body *body, float placement[16])
{
    const kkh_box box = rest_box(body);
    const kkh_vec3 size = kkh_v3_sub(box.high, box.low);
    const float longest = kkh_max(size.y, kkh_max(size.x, size.z));
    const bool as_it_is = body->rig || (longest > 0.3f && longest < 3.0f) || !(longest > 1e-12f);
    const float scale = as_it_is ? 1.0f : 1.75f / longest;
    memset(placement, 0, 16 * sizeof *placement);
    placement[0] = placement[5] = placement[10] = scale;
    placement[13] = body->rig ? 0.0f : -scale * box.low.y;
    placement[15] = 1.0f;
}

/* The height of the chin at rest. Hair may hang from the head's joint too, and does not count. */
static float find_chin(const kkh_body *body, const kkh_roles *roles)
{
    float chin = FLT_MAX;
    for (uint32_t index = 0; roles && index < body->surface_count; index++) {
        const kkh_surface *surface = &body->surfaces[index];
        const uint32_t count = strcmp(surface->name, "hair") == 0 ? 0 : surface->index_count;
        for (uint32_t at = 0; at < count; at++) {
            const size_t vertex = body->indices[surface->first_index + at];
            if (roles->carrier[body->joints[4 * vertex]] == KKH_UAL_HEAD)
                chin = kkh_min(chin, body->positions[3 * vertex + 1]);
        }
    }
    const kkh_box box = rest_box(body);
    return chin < FLT_MAX ? chin : kkh_lerp(box.low.y, box.high.y, 0.85f);
}

static bool is_of_head(const kkh_body *body, const kkh_roles *roles, float chin, size_t vertex)
{
    const bool on_head = !roles || roles->joint[KKH_UAL_HEAD] == KKH_NONE ||
                         roles->carrier[body->joints[4 * vertex]] == KKH_UAL_HEAD;
    return on_head && body->positions[3 * vertex + 1] >= chin;
}

kkh_box kkh_framing_box(const kkh_posed_body *posed, const kkh_camera *camera, bool head_only)
{
    const kkh_body *body = posed->body;
    const kkh_axes axes = kkh_orbit_axes(camera->yaw, camera->pitch);
    kkh_roles found;
    const kkh_roles *roles = head_only && body->rig ? &found : NULL;
    if (roles)
        kkh_roles_find(body->rig, &found);
    const float chin = head_only ? find_chin(body, roles) : 0.0f;
    kkh_box box = KKH_BOX_EMPTY;
    for (uint32_t at = 0; at < body->index_count; at++) {
        const uint32_t vertex = body->indices[at];
        if (head_only && !is_of_head(body, roles, chin, vertex))
            continue;
        const kkh_vec3 point = kkh_matrix_move(posed->placement, kkh_posed_vertex(body, posed->pose, vertex));
        kkh_box_add(&box, kkh_v3(kkh_v3_dot(point, axes.right), kkh_v3_dot(point, axes.up),
                                 kkh_v3_dot(point, axes.back)));
    }
    if (kkh_box_is_empty(box))
        return (kkh_box){{-1.0f, 0.0f, -1.0f}, {1.0f, 2.0f, 1.0f}};
    if (head_only) /* room for the neck */
        box.low.y -= 0.2f * (box.high.y - box.low.y);
    return box;
}

float kkh_framing_span(kkh_box box, float aspect, float field_of_view)
{
    const kkh_vec3 size = kkh_v3_sub(box.high, box.low);
    const float flat = kkh_max(kkh_max(size.y, size.x / aspect), 1e-3f) / (1.0f - 2.0f * MARGIN);
    return flat + 0.5f * size.z * tanf(0.5f * field_of_view);
}

void kkh_framing_aim(kkh_camera *camera, kkh_box box, float span, bool standing)
{
    const kkh_axes axes = kkh_orbit_axes(camera->yaw, camera->pitch);
    kkh_vec3 centre = kkh_v3_lerp(box.low, box.high, 0.5f);
    if (standing)
        centre.y = box.low.y + (0.5f - 1.2f * MARGIN) * span;
    kkh_vec3 target = kkh_v3_scale(axes.right, centre.x);
    target = kkh_v3_add_scaled(kkh_v3_add_scaled(target, axes.up, centre.y), axes.back, centre.z);
    kkh_v3_put(camera->target, 0, target);
    camera->distance = 0.5f * span / tanf(0.5f * camera->field_of_view);
}
