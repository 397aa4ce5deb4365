/* The ground is probed under the heel, the middle and the toes, and each probe stands for a plane. Where two
 * planes do not meet there is a step, whose edge is found by halving. */
#include "anim/foothold.h"

#include "anim/two_bone.h"
#include "base/error.h"

enum {
    HALVINGS = 4,
    RAMP_PROBES = 4
};

static const float steepest_ground = 0.7f; /* radians that a foot tilts, at most */
/* In legs. */
static const float airborne = 0.06f; /* a sole this high is swinging, and one a quarter as high is planted */
static const float ramp_length = 0.7f;     /* of the ground whose mean height a swinging foot follows */
static const float furthest_ground = 0.7f; /* up or down; beyond that is a wall or a drop */
static const float least_step = 0.015f;

typedef struct ground_plane {
    kkh_vec3 point;
    kkh_vec3 normal;
} ground_plane;

/* Ground that is missing, out of reach or not a number counts as the level floor. */
static ground_plane probe(const kkh_foothold *foot, kkh_vec3 point)
{
    const ground_plane level = {{point.x, foot->floor, point.z}, {0.0f, 1.0f, 0.0f}};
    const float at[3] = {point.x, point.y, point.z};
    float normal[3] = {0.0f, 1.0f, 0.0f};
    ground_plane found = level;
    if (!foot->ground->probe(foot->ground->user, at, &found.point.y, normal) ||
        !(fabsf(found.point.y - foot->floor) < furthest_ground * foot->leg))
        return level;
    const kkh_vec3 up = kkh_v3_unit(kkh_v3_at(normal, 0));
    found.normal = up.y > 0.3f ? up : level.normal; /* not a riser's */
    return found;
}

static float height_on(const ground_plane *plane, kkh_vec3 point)
{
    const kkh_vec3 offset = kkh_v3_sub(point, plane->point);
    return plane->point.y - (offset.x * plane->normal.x + offset.z * plane->normal.z) / plane->normal.y;
}

static kkh_vec3 furthest(const kkh_foothold *foot, kkh_vec3 direction)
{
    kkh_vec3 best = foot->sole[0];
    for (size_t at = 1; at < foot->count; at++)
        if (kkh_v3_dot(foot->sole[at], direction) > kkh_v3_dot(best, direction))
            best = foot->sole[at];
    return best;
}

/* Where the first plane gives way to the second. At a step it errs towards the lower side. */
static kkh_vec3 find_border(const kkh_foothold *foot, const ground_plane planes[2])
{
    kkh_vec3 ends[2] = {planes[0].point, planes[1].point};
    const kkh_vec3 middle = kkh_v3_lerp(ends[0], ends[1], 0.5f);
    const float step = height_on(&planes[1], middle) - height_on(&planes[0], middle);
    if (fabsf(step) < least_step * foot->leg)
        return middle;
    for (size_t halving = 0; halving < HALVINGS; halving++) {
        const kkh_vec3 point = probe(foot, kkh_v3_lerp(ends[0], ends[1], 0.5f)).point;
        ends[fabsf(point.y - height_on(&planes[1], point)) < fabsf(point.y - height_on(&planes[0], point))] =
            point;
    }
    return ends[step < 0.0f];
}

/* The rise that keeps the sole over the plane, from one distance along the foot to another. The sole's points
 * are those of its hull, so the lines between them count where they cross those ends. */
static float rise_over(const kkh_foothold *foot, const ground_plane *plane, const float span[2])
{
    float along[KKH_COUNT_OF(foot->sole)];
    float depths[KKH_COUNT_OF(foot->sole)];
    float rise = -INFINITY;
    for (size_t at = 0; at < foot->count; at++) {
        along[at] = kkh_v3_dot(foot->sole[at], foot->ahead);
        depths[at] = height_on(plane, foot->sole[at]) - foot->sole[at].y;
        if (along[at] >= span[0] && along[at] <= span[1])
            rise = kkh_max(rise, depths[at]);
    }
    for (size_t end = 0; end < 2; end++)
        for (size_t back = 0; back < foot->count; back++)
            for (size_t front = 0; along[back] < span[end] && front < foot->count; front++)
                if (along[front] > span[end])
                    rise = kkh_max(rise, kkh_lerp(depths[back], depths[front],
                                                  (span[end] - along[back]) / (along[front] - along[back])));
    return rise;
}

static float least_rise(const kkh_foothold *foot, const ground_plane *middle)
{
    const ground_plane planes[3] = {probe(foot, furthest(foot, kkh_v3_scale(foot->ahead, -1.0f))), *middle,
                                    probe(foot, furthest(foot, foot->ahead))};
    const float borders[4] = {-INFINITY, kkh_v3_dot(find_border(foot, planes), foot->ahead),
                              kkh_v3_dot(find_border(foot, planes + 1), foot->ahead), INFINITY};
    float rise = -INFINITY;
    for (size_t at = 0; at < 3; at++)
        rise = kkh_max(rise, rise_over(foot, &planes[at], borders + at));
    return rise;
}

void kkh_find_foothold(kkh_foothold *foot)
{
    KKH_ASSERT(foot->count > 0);
    const float clearance = kkh_max(furthest(foot, kkh_v3(0.0f, -1.0f, 0.0f)).y - foot->floor, 0.0f);
    const kkh_vec3 centre =
        kkh_v3_lerp(furthest(foot, kkh_v3_scale(foot->ahead, -1.0f)), furthest(foot, foot->ahead), 0.5f);
    const ground_plane middle = probe(foot, centre);
    foot->tilt = kkh_limited_arc(kkh_v3(0.0f, 1.0f, 0.0f), middle.normal, steepest_ground);
    for (size_t at = 0; at < foot->count; at++)
        foot->sole[at] =
            kkh_v3_add(foot->ankle, kkh_quat_rotate(foot->tilt, kkh_v3_sub(foot->sole[at], foot->ankle)));
    const float touching = least_rise(foot, &middle);
    foot->rise = touching + clearance;

    /* A foot in the air follows the mean height around it, which turns stairs into a ramp. */
    const float swinging = kkh_smoothstep(0.25f * airborne, airborne, clearance / foot->leg);
    if (swinging == 0.0f)
        return;
    float mean = 0.0f;
    for (size_t at = 0; at < RAMP_PROBES; at++) {
        const float along = (((float)at + 0.5f) / RAMP_PROBES - 0.5f) * ramp_length * foot->leg;
        mean += probe(foot, kkh_v3_add_scaled(centre, foot->ahead, along)).point.y / RAMP_PROBES;
    }
    foot->rise = kkh_max(kkh_lerp(foot->rise, mean - foot->floor, swinging), touching);
}
