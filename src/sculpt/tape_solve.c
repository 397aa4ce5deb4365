/* From measures to a body: Gauss-Newton steps over the sliders of the build, each step the smallest that
 * serves. */
#include "sculpt/levers.h"
#include "sculpt/tape.h"
#include "sculpt/traits.h"

#include <string.h>

enum {
    MOST_STEPS = 6,
    MOST_RETREATS = 3
};

#define NUDGE 0.04f        /* of a slider, to find its slope */
#define CLOSE 0.001f       /* metres */
#define NEAR_ENOUGH 0.007f /* which leaves room for rounding */
#define HOPELESS 0.15f     /* a miss that only a monster would make up */
#define LONGEST 10.0f      /* metres; more is a mistake of units */
#define STRICT 1e-6f       /* the softness of a measure that is asked for */
#define YIELDING 1e-3f     /* of one that gives way to those */
#define FREE 1e3f
#define LAST_RESORT 20.0f /* the cost of a slider that is not listed below */

/* The cheap ones do most of the work, and the dear ones only extend its reach. */
static const struct {
    const char *slider;
    float cost;
} build[] = {{"macrodetails-height/Height", 2.0f},
             {"macrodetails-universal/Weight", 0.7f},
             {"macrodetails-universal/Muscle", 12.0f},
             {"breast/BreastSize", 12.0f},
             {"measure/measure-bust-circ-decr|incr", 3.0f},
             {"measure/measure-waist-circ-decr|incr", 2.0f},
             {"measure/measure-hips-circ-decr|incr", 3.0f},
             {"measure/measure-upperleg-height-decr|incr", 3.0f},
             {"measure/measure-lowerleg-height-decr|incr", 3.0f},
             {"measure/measure-napetowaist-dist-decr|incr", 4.0f},
             {"measure/measure-waisttohip-dist-decr|incr", 6.0f},
             {"torso/torso-scale-horiz-decr|incr", 4.0f},
             {"torso/torso-scale-depth-decr|incr", 3.0f},
             {"torso/torso-scale-vert-decr|incr", 6.0f},
             {"torso/torso-vshape-decr|incr", 8.0f},
             {"torso/torso-muscle-dorsi-decr|incr", 8.0f},
             {"torso/torso-muscle-pectoral-decr|incr", 8.0f},
             {"hip/hip-scale-horiz-decr|incr", 3.0f},
             {"hip/hip-scale-depth-decr|incr", 3.0f},
             {"hip/hip-scale-vert-decr|incr", 12.0f},
             {"buttocks/buttocks-volume-decr|incr", 4.0f},
             {"stomach/stomach-pregnant-decr|incr", 12.0f},
             {"armslegs/upperlegs-height-decr|incr", 12.0f},
             {"armslegs/lowerlegs-height-decr|incr", 12.0f}};

enum {
    MOST_LEVERS = 160
};

typedef struct fitting {
    kkh_look *look; /* whose values are already those that shape it */
    const kkh_sculpt_rules *rules;
    size_t count;
    uint32_t sliders[MOST_LEVERS];
    float costs[MOST_LEVERS];
    float wanted[KKH_TAPE_COUNT], softness[KKH_TAPE_COUNT];
    float now[KKH_TAPE_COUNT];
} fitting;

static const kkh_slider *slider_of(const fitting *fit, size_t lever)
{
    return &fit->look->pack->sliders[fit->sliders[lever]].shown;
}

/* A twin moves by as much. */
static void set_slider(const fitting *fit, size_t lever, const float *before, float change)
{
    const kkh_slider *shown = slider_of(fit, lever);
    const uint32_t pair[2] = {fit->sliders[lever], shown->mirror};
    for (size_t at = 0; at < 2 && pair[at] != KKH_NONE; at++)
        fit->look->values[pair[at]] = kkh_clamp(before[pair[at]] + change, shown->minimum, shown->maximum);
}

static void add_slider(fitting *fit, uint32_t slider, float cost)
{
    if (slider == KKH_NONE || fit->count == MOST_LEVERS ||
        !kkh_sculpt_may_move(fit->rules, fit->look, slider))
        return;
    const uint32_t twin = fit->look->pack->sliders[slider].shown.mirror;
    for (size_t at = 0; at < fit->count; at++)
        if (fit->sliders[at] == slider || fit->sliders[at] == twin)
            return;
    if (twin != KKH_NONE && !kkh_sculpt_may_move(fit->rules, fit->look, twin))
        return;
    fit->costs[fit->count] = cost;
    fit->sliders[fit->count++] = slider;
}

static kkh_status measure(const fitting *fit, float *metres, kkh_error *error)
{
    return kkh_tape_read(fit->look->pack, fit->look->values, metres, error);
}

static float cost_of_misses(const fitting *fit)
{
    float sum = 0.0f;
    for (size_t row = 0; row < KKH_TAPE_COUNT; row++)
        sum += (fit->now[row] - fit->wanted[row]) * (fit->now[row] - fit->wanted[row]) / fit->softness[row];
    return sum;
}

/* The strict measure that is farthest off, or KKH_NONE if all are within `tolerance`. */
static uint32_t worst_miss(const fitting *fit, float tolerance)
{
    uint32_t worst = KKH_NONE;
    for (uint32_t row = 0; row < KKH_TAPE_COUNT; row++) {
        if (fit->softness[row] == STRICT && fabsf(fit->now[row] - fit->wanted[row]) > tolerance) {
            tolerance = fabsf(fit->now[row] - fit->wanted[row]);
            worst = row;
        }
    }
    return worst;
}

static kkh_status find_slopes(const fitting *fit, size_t lever, const float *before, float nudge,
                              float *slopes, kkh_error *error)
{
    float nudged[KKH_TAPE_COUNT];
    set_slider(fit, lever, before, nudge);
    const float moved = fit->look->values[fit->sliders[lever]] - before[fit->sliders[lever]];
    const kkh_status status = moved != 0.0f ? measure(fit, nudged, error) : KKH_OK;
    set_slider(fit, lever, before, 0.0f);
    for (size_t row = 0; status == KKH_OK && moved != 0.0f && row < KKH_TAPE_COUNT; row++)
        slopes[row] = (nudged[row] - fit->now[row]) / moved;
    return status;
}

/* A lever is the change from the present value. A slider bends only at its default. */
static kkh_status make_lever(const fitting *fit, size_t index, const float *before, kkh_lever *lever,
                             kkh_error *error)
{
    const kkh_slider *slider = slider_of(fit, index);
    const float value = fit->look->values[fit->sliders[index]];
    *lever = (kkh_lever){
        .low = slider->minimum - value, .high = slider->maximum - value, .cost = fit->costs[index]};
    if (fabsf(value - slider->default_value) < NUDGE) {
        KKH_TRY(find_slopes(fit, index, before, NUDGE, lever->above, error));
        return find_slopes(fit, index, before, -NUDGE, lever->below, error);
    }
    KKH_TRY(
        find_slopes(fit, index, before, value > slider->default_value ? -NUDGE : NUDGE, lever->above, error));
    memcpy(lever->below, lever->above, sizeof lever->below);
    return KKH_OK;
}

static bool has_effect(const kkh_lever *lever)
{
    for (size_t row = 0; row < KKH_TAPE_COUNT; row++)
        if (fabsf(lever->above[row]) > CLOSE || fabsf(lever->below[row]) > CLOSE)
            return true;
    return false;
}

/* Takes as much of one step as helps. */
static kkh_status take_step(fitting *fit, bool *helped, kkh_error *error)
{
    kkh_lever levers[MOST_LEVERS];
    kkh_lever_goal goal = {.rows = KKH_TAPE_COUNT};
    float before[KKH_MAX_SLIDERS];
    memcpy(before, fit->look->values, sizeof before);
    size_t kept = 0;
    for (size_t at = 0; at < fit->count; at++) {
        KKH_TRY(make_lever(fit, at, before, &levers[kept], error));
        fit->sliders[kept] = fit->sliders[at];
        fit->costs[kept] = fit->costs[at];
        kept += has_effect(&levers[kept]);
    }
    fit->count = kept;
    for (size_t row = 0; row < KKH_TAPE_COUNT; row++) {
        goal.change[row] = fit->wanted[row] - fit->now[row];
        goal.softness[row] = fit->softness[row];
    }
    kkh_levers_solve(levers, fit->count, &goal);
    const float cost = cost_of_misses(fit);
    for (int retreat = 0; retreat <= MOST_RETREATS; retreat++) {
        const float length = retreat < MOST_RETREATS ? 1.0f / (float)(1 << retreat) : 0.0f;
        for (size_t at = 0; at < fit->count; at++)
            set_slider(fit, at, before, length * levers[at].value);
        KKH_TRY(measure(fit, fit->now, error));
        if (cost_of_misses(fit) < cost)
            break;
    }
    *helped = cost_of_misses(fit) < 0.98f * cost;
    return KKH_OK;
}

static kkh_status converge(fitting *fit, int most_steps, kkh_error *error)
{
    bool helped = true;
    for (int step = 0; step < most_steps && helped && worst_miss(fit, CLOSE) != KKH_NONE; step++)
        KKH_TRY(take_step(fit, &helped, error));
    return KKH_OK;
}

/* Rounds the sliders with all of `flags` that have moved, and solves for them no more. */
static kkh_status round_off(fitting *fit, const kkh_look *original, uint32_t flags, kkh_error *error)
{
    kkh_look *look = fit->look;
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        const kkh_slider *shown = &look->pack->sliders[slider].shown;
        if ((shown->flags & flags) == flags && look->values[slider] != original->values[slider])
            look->values[slider] = kkh_slider_quantise(shown, look->values[slider]);
    }
    size_t kept = 0;
    for (size_t at = 0; at < fit->count; at++) {
        fit->costs[kept] = fit->costs[at];
        fit->sliders[kept] = fit->sliders[at];
        kept += (slider_of(fit, kept)->flags & flags) != flags;
    }
    fit->count = kept;
    return measure(fit, fit->now, error);
}

/* Brings in the body's other sliders. They stay only if they meet the measures: at their ends they make a
 * monster. */
static kkh_status try_every_slider(fitting *fit, kkh_error *error)
{
    const kkh_pack *pack = fit->look->pack;
    const fitting usual = *fit;
    float before[KKH_MAX_SLIDERS];
    memcpy(before, fit->look->values, sizeof before);
    for (uint32_t slider = 0; slider < pack->cooked_slider_count; slider++)
        if (kkh_slider_trait(pack, slider) == KKH_TRAIT_BODY &&
            !strstr(pack->sliders[slider].shown.name, "trans-in|out"))
            add_slider(fit, slider, LAST_RESORT);
    KKH_TRY(converge(fit, MOST_STEPS, error));
    if (worst_miss(fit, NEAR_ENOUGH) != KKH_NONE) {
        *fit = usual;
        memcpy(fit->look->values, before, sizeof before);
    }
    return KKH_OK;
}

static kkh_status solve(fitting *fit, const kkh_look *original, kkh_error *error)
{
    KKH_TRY(converge(fit, MOST_STEPS, error));
    if (worst_miss(fit, NEAR_ENOUGH) != KKH_NONE && worst_miss(fit, HOPELESS) == KKH_NONE)
        KKH_TRY(try_every_slider(fit, error));
    /* A measure that is out of reach drags the others off with it, unless it gives way: first a little, and
     * then as far as they need. */
    for (uint32_t worst; (worst = worst_miss(fit, NEAR_ENOUGH)) != KKH_NONE;) {
        fit->wanted[worst] = fit->now[worst];
        fit->softness[worst] = YIELDING;
        KKH_TRY(converge(fit, MOST_STEPS / 2, error));
        fit->softness[worst] = FREE;
        KKH_TRY(converge(fit, MOST_STEPS, error));
    }
    /* A step of the Height slider is over 5 mm, so the finer sliders make up for its rounding. */
    KKH_TRY(round_off(fit, original, KKH_SLIDER_MACRO, error));
    KKH_TRY(converge(fit, 1, error));
    return round_off(fit, original, 0, error);
}

static void set_goals(fitting *fit, const float *metres, const kkh_limits *limits)
{
    for (size_t row = 0; row < KKH_TAPE_COUNT; row++) {
        fit->wanted[row] = metres[row] > 0.0f ? metres[row] : fit->now[row];
        fit->softness[row] = metres[row] > 0.0f ? STRICT : row == KKH_TAPE_HEIGHT ? YIELDING : FREE;
    }
    const float margin = 3.0f * CLOSE; /* so that rounding does not carry it over */
    float *height = &fit->wanted[KKH_TAPE_HEIGHT];
    *height = kkh_max(*height, limits->min_height + margin);
    if (limits->max_height > 0.0f)
        *height = kkh_min(*height, limits->max_height - margin);
}

kkh_status kkh_look_set_tape(kkh_look *look, const float metres[KKH_TAPE_COUNT],
                             const kkh_sculpt_options *options, uint32_t *missed, kkh_error *error)
{
    kkh_sculpt_rules rules;
    KKH_TRY(kkh_sculpt_rules_read(&rules, look, options, error));
    if (!look->pack || !metres)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look has no sliders, or the measures are NULL");
    for (size_t row = 0; row < KKH_TAPE_COUNT; row++)
        if (!(metres[row] >= 0.0f && metres[row] <= LONGEST))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "a measure is in metres, from 0 to 10");

    kkh_look edited = *look;
    fitting fit = {.look = &edited, .rules = &rules};
    KKH_TRY(kkh_rules_apply(&rules.rules, &edited, error)); /* which settles the age, and a minor's sliders */
    for (size_t at = 0; at < KKH_COUNT_OF(build); at++)
        add_slider(&fit, kkh_pack_slider_named(look->pack, build[at].slider, strlen(build[at].slider)),
                   build[at].cost);
    KKH_TRY(measure(&fit, fit.now, error));
    set_goals(&fit, metres, &rules.rules.limits);
    KKH_TRY(solve(&fit, look, error));
    KKH_TRY(kkh_rules_apply(&rules.rules, &edited, error));
    KKH_TRY(measure(&fit, fit.now, error));

    uint32_t misses = 0;
    for (uint32_t row = 0; row < KKH_TAPE_COUNT; row++)
        if (metres[row] > 0.0f && fabsf(fit.now[row] - metres[row]) > KKH_TAPE_TOLERANCE)
            misses |= 1u << row;
    if (missed)
        *missed = misses;
    kkh_look_assign(look, &edited);
    return KKH_OK;
}
