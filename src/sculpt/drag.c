/* Moving the held point to a ray. Each frame solves from where the drag began, so nothing drifts. */
#include "sculpt/pull.h"
#include "shape/measure.h"

#include <string.h>

enum {
    MOST_TRIES = 4,
    HEIGHT_HALVINGS = 7,
    SLACK_HALVINGS = 7
};

/* A slider that moves the point across the view by less than this share of its peak has its range cut to
 * match. Otherwise a pointer that strays out of reach would run it to its end, and wreck another place for
 * nothing. */
#define LEAST_SHARE 0.12f
#define CLOSE 0.0005f /* metres */

/* Softnesses, as shares of how easily all the sliders together move the point. The pointer says nothing of
 * depth, but a pull from the front should leave the profile much as it was. */
#define SOFT_ACROSS 2e-4f
#define SOFT_IN_DEPTH 0.3f
#define SLACKEST 200.0f /* across, for a pointer that is metres out of reach */

/* The most that one drag changes the sliders, as the sum of the squares. The last millimetres of a part's
 * reach take every slider that helps at all to its end, and nobody wants that face. */
#define MOST_EFFORT_OF_FACE 1.5f
#define MOST_EFFORT_OF_BODY 3.5f

static kkh_vec3 shaped_point(const kkh_pull *pull)
{
    kkh_vec3 point = {0};
    for (size_t at = 0; at < 3; at++)
        point =
            kkh_v3_add_scaled(point, kkh_shape_vertex(&pull->shape, pull->corners[at]), pull->weights[at]);
    return point;
}

static kkh_vec3 drawn_slope(const kkh_pull *pull, const kkh_pull_handle *handle, bool above)
{
    return kkh_quat_rotate(pull->turn, kkh_pull_slope(pull, handle->slider, handle->twin, above));
}

static void find_handles(kkh_pull *pull, const kkh_look *look, bool mirrored, const kkh_sculpt_rules *rules)
{
    pull->handle_count = 0;
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look) && pull->handle_count < KKH_MOST_HANDLES;
         slider++) {
        kkh_pull_handle handle = {.slider = slider,
                                  .twin = mirrored ? pull->pack->sliders[slider].shown.mirror : KKH_NONE};
        if (!kkh_pull_owns(pull, slider) || !kkh_sculpt_may_move(rules, look, slider))
            continue;
        if (handle.twin != KKH_NONE ? !kkh_sculpt_may_move(rules, look, handle.twin)
                                    : mirrored && pull->map->sliders[slider].lopsided)
            continue;
        handle.above = drawn_slope(pull, &handle, true);
        handle.below = drawn_slope(pull, &handle, false);
        if (kkh_v3_length(handle.above) + kkh_v3_length(handle.below) > 0.0f)
            pull->handles[pull->handle_count++] = handle;
    }
}

kkh_status kkh_pull_begin(kkh_pull *pull, const kkh_look *look, bool mirrored,
                          const kkh_sculpt_options *options, kkh_error *error)
{
    kkh_sculpt_rules rules;
    KKH_TRY(kkh_sculpt_rules_read(&rules, look, options, error));
    if (!pull || !pull->has_pick)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the pull is NULL, or has picked nothing");
    if (!kkh_packs_share_people(look->pack, pull->pack))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the look and the pull are of different packs");
    KKH_TRY(kkh_rules_check(&rules.rules, look, error));
    kkh_look_shape_values(look, pull->start);
    (void)kkh_shape_update(&pull->shape, pull->start);
    pull->start_drawn = kkh_v3_at(pull->pick.point, 0);
    pull->start_shaped = shaped_point(pull);
    pull->min_height = rules.rules.limits.min_height;
    pull->max_height = rules.rules.limits.max_height;
    rules.locks = rules.locks & pull->pick.trait ? KKH_TRAIT_ALL : rules.locks;
    find_handles(pull, look, mirrored, &rules);
    pull->is_held = true;
    return KKH_OK;
}

typedef struct frame {
    kkh_pull *pull;
    kkh_vec3 origin;
    kkh_vec3 axes[3]; /* two across the ray, and then its own */
    size_t count;
    const kkh_pull_handle *handles[KKH_MOST_HANDLES];
    kkh_lever levers[KKH_MOST_HANDLES];
    float ease;    /* how far a unit of force moves the point */
    bool is_spent; /* the drag has reached its most effort */
    float values[KKH_MAX_SLIDERS];
} frame;

static void make_levers(frame *now)
{
    const kkh_pull *pull = now->pull;
    now->count = 0;
    now->ease = 0.0f;
    for (const kkh_pull_handle *handle = pull->handles; handle < pull->handles + pull->handle_count;
         handle++) {
        const kkh_slider *shown = &pull->pack->sliders[handle->slider].shown;
        const kkh_slider_reach *reach = &pull->map->sliders[handle->slider];
        const float across = kkh_max(kkh_v3_length(kkh_v3_reject(handle->above, now->axes[2])),
                                     kkh_v3_length(kkh_v3_reject(handle->below, now->axes[2])));
        const float start = pull->start[handle->slider], room = across / (LEAST_SHARE * reach->peak);
        if (room < 0.1f)
            continue;
        /* A slider costs more the more skin it moves, so the tip of a nose goes before the whole of it. */
        kkh_lever *lever = &now->levers[now->count];
        *lever = (kkh_lever){.start = start,
                             .low = kkh_max(shown->minimum, start - room),
                             .high = kkh_min(shown->maximum, start + room),
                             .cost = sqrtf(reach->size)};
        for (size_t row = 0; row < 3; row++) {
            lever->above[row] = kkh_v3_dot(handle->above, now->axes[row]);
            lever->below[row] = kkh_v3_dot(handle->below, now->axes[row]);
        }
        now->ease += across * across / lever->cost;
        now->handles[now->count++] = handle;
    }
}

/* A change too small to show leaves a value exactly as it was. */
static void change_value(frame *now, uint32_t slider, float change)
{
    const kkh_slider *shown = &now->pull->pack->sliders[slider].shown;
    const float start = now->pull->start[slider];
    if (kkh_slider_to_step(shown, start + change) != kkh_slider_to_step(shown, start))
        now->values[slider] = kkh_slider_quantise(shown, start + change);
}

/* Takes `share` of the levers' changes. A twin changes by as much, so that a difference between the sides
 * stays. */
static void set_values(frame *now, float share)
{
    memcpy(now->values, now->pull->start, sizeof now->values);
    for (size_t at = 0; at < now->count; at++) {
        const float change = share * (now->levers[at].value - now->levers[at].start);
        change_value(now, now->handles[at]->slider, change);
        if (now->handles[at]->twin != KKH_NONE)
            change_value(now, now->handles[at]->twin, change);
    }
}

/* Where the point is drawn with the frame's values. */
static kkh_vec3 place_point(const frame *now)
{
    kkh_pull *pull = now->pull;
    (void)kkh_shape_update(&pull->shape, now->values);
    return kkh_v3_add(pull->start_drawn,
                      kkh_quat_rotate(pull->turn, kkh_v3_sub(shaped_point(pull), pull->start_shaped)));
}

static kkh_vec3 way_to_ray(const frame *now, kkh_vec3 point)
{
    return kkh_v3_reject(kkh_v3_sub(now->origin, point), now->axes[2]);
}

static kkh_vec3 expected_move(const frame *now)
{
    kkh_vec3 move = {0};
    for (size_t at = 0; at < now->count; at++) {
        const kkh_lever *lever = &now->levers[at];
        const kkh_pull_handle *handle = now->handles[at];
        move = kkh_v3_add_scaled(move, lever->value > 0.0f ? handle->above : handle->below, lever->value);
        move = kkh_v3_add_scaled(move, lever->start > 0.0f ? handle->above : handle->below, -lever->start);
    }
    return move;
}

static float most_effort(const frame *now)
{
    return now->pull->pick.trait == KKH_TRAIT_BODY ? MOST_EFFORT_OF_BODY : MOST_EFFORT_OF_FACE;
}

/* Returns the effort. */
static float solve_levers(frame *now, kkh_vec3 way, float softness)
{
    const kkh_lever_goal goal = {3,
                                 {kkh_v3_dot(way, now->axes[0]), kkh_v3_dot(way, now->axes[1]), 0.0f},
                                 {softness * now->ease, softness * now->ease, SOFT_IN_DEPTH * now->ease}};
    if (now->count > 0)
        kkh_levers_solve(now->levers, now->count, &goal);
    float effort = 0.0f;
    for (const kkh_lever *lever = now->levers; lever < now->levers + now->count; lever++)
        effort += (lever->value - lever->start) * (lever->value - lever->start);
    return effort;
}

/* Both ends of some sliders move the point the same way, and such a one would snap from end to end as the
 * pointer wanders. So it keeps to the side that it was on in the last frame, while that helps. */
static void keep_sides(frame *now, kkh_vec3 way)
{
    for (size_t at = 0; at < now->count; at++) {
        const kkh_pull_handle *handle = now->handles[at];
        kkh_lever *lever = &now->levers[at];
        if (handle->last > 0.0f && kkh_v3_dot(handle->above, way) > 0.0f)
            lever->low = kkh_max(lever->low, kkh_min(lever->start, 0.0f));
        if (handle->last < 0.0f && kkh_v3_dot(handle->below, way) < 0.0f)
            lever->high = kkh_min(lever->high, kkh_max(lever->start, 0.0f));
    }
}

/* Slackens the pointer's hold until the effort is within bounds. The sliders that help most then do most. */
static void slacken(frame *now, kkh_vec3 way)
{
    const float most = most_effort(now);
    float taut = SOFT_ACROSS, slack = SLACKEST;
    keep_sides(now, way);
    for (int halving = 0; halving < SLACK_HALVINGS; halving++) {
        const float middle = sqrtf(taut * slack);
        *(solve_levers(now, way, middle) > most ? &taut : &slack) = middle;
    }
    /* The halvings leave steps, which would show as the pointer moves. */
    const float share = sqrtf(most / kkh_max(solve_levers(now, way, taut), most));
    for (kkh_lever *lever = now->levers; lever < now->levers + now->count; lever++)
        lever->value = kkh_lerp(lever->start, lever->value, share);
}

/* Solves for the ray, allowing for `surprise`, and returns how far the point then is from where the levers
 * should have put it: rounding, a twin at its end, or another vertex meeting the floor. */
static kkh_vec3 try_levers(frame *now, kkh_vec3 surprise, float *miss)
{
    make_levers(now);
    const kkh_vec3 way = kkh_v3_sub(way_to_ray(now, now->pull->start_drawn), surprise);
    now->is_spent = solve_levers(now, way, SOFT_ACROSS) > most_effort(now);
    if (now->is_spent)
        slacken(now, way);
    set_values(now, 1.0f);
    const kkh_vec3 point = place_point(now);
    *miss = kkh_v3_length(way_to_ray(now, point));
    return kkh_v3_reject(kkh_v3_sub(point, kkh_v3_add(now->pull->start_drawn, expected_move(now))),
                         now->axes[2]);
}

static void solve(frame *now)
{
    kkh_vec3 surprise = {0};
    float least = INFINITY, best[KKH_MOST_HANDLES] = {0};
    for (int tries = 0; tries < MOST_TRIES && least > CLOSE && !now->is_spent; tries++) {
        float miss = 0.0f;
        const kkh_vec3 allowed = surprise;
        surprise = try_levers(now, allowed, &miss);
        for (size_t at = 0; (tries == 0 || miss < least) && at < now->count; at++)
            best[at] = now->levers[at].value;
        least = kkh_min(least, miss);
        if (kkh_v3_distance(surprise, allowed) < CLOSE)
            break;
    }
    for (size_t at = 0; at < now->count; at++)
        now->levers[at].value = best[at];
    set_values(now, 1.0f);
}

static kkh_status height_fits(const frame *now, bool *fits, kkh_error *error)
{
    const kkh_pull *pull = now->pull;
    float height = 0.0f;
    KKH_TRY(kkh_shape_height(pull->pack, now->values, &height, error));
    *fits = height >= pull->min_height && (pull->max_height == 0.0f || height <= pull->max_height);
    return KKH_OK;
}

/* Stops the drag where it meets the game's limit on height. */
static kkh_status limit_height(frame *now, kkh_error *error)
{
    bool fits = now->pull->min_height == 0.0f && now->pull->max_height == 0.0f;
    if (!fits)
        KKH_TRY(height_fits(now, &fits, error));
    if (fits)
        return KKH_OK;
    float inside = 0.0f, outside = 1.0f;
    for (int halving = 0; halving < HEIGHT_HALVINGS; halving++) {
        const float middle = 0.5f * (inside + outside);
        set_values(now, middle);
        KKH_TRY(height_fits(now, &fits, error));
        *(fits ? &inside : &outside) = middle;
    }
    set_values(now, inside);
    return KKH_OK;
}

kkh_status kkh_pull_drag(kkh_pull *pull, kkh_look *look, const float origin[3], const float direction[3],
                         kkh_error *error)
{
    frame now = {.pull = pull};
    if (!pull || !pull->is_held || !look)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the pull or the look is NULL, or no drag has begun");
    if (!kkh_pull_read_ray(origin, direction, &now.origin, &now.axes[2]))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a ray needs a finite origin and a direction");
    if (!kkh_packs_share_people(look->pack, pull->pack))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the look and the pull are of different packs");
    now.axes[0] = kkh_v3_perpendicular(now.axes[2]);
    now.axes[1] = kkh_v3_cross(now.axes[2], now.axes[0]);
    solve(&now);
    KKH_TRY(limit_height(&now, error));

    const kkh_vec3 point = place_point(&now);
    kkh_v3_put(pull->pick.point, 0, point);
    pull->pick.miss = kkh_v3_length(way_to_ray(&now, point));
    for (kkh_pull_handle *handle = pull->handles; handle < pull->handles + pull->handle_count; handle++) {
        look->values[handle->slider] = handle->last = now.values[handle->slider];
        if (handle->twin != KKH_NONE)
            look->values[handle->twin] = now.values[handle->twin];
    }
    return KKH_OK;
}
