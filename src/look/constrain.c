/* Pulling a look inside a game's limits. Whatever moves lands on a step of the share code, so that rounding
 * cannot carry it out again. */
#include "look/limits.h"

#include <string.h>

static const kkh_slider *slider_at(const kkh_look *look, uint32_t slider)
{
    return &look->pack->sliders[slider].shown;
}

static bool age_is_inside(const kkh_rules *rules, float age)
{
    return age >= rules->min_age && age <= rules->max_age;
}

/* The step nearest to `wanted` that is inside the limits, if any is. */
static uint32_t age_step_near(const kkh_rules *rules, const kkh_slider *age, float wanted)
{
    const uint32_t step = kkh_slider_to_step(age, kkh_clamp(wanted, rules->min_age, rules->max_age));
    const float value = kkh_slider_from_step(age, step);
    return step + (value < rules->min_age && step < KKH_CODE_TOP_STEP) - (value > rules->max_age && step > 0);
}

static void constrain_age(const kkh_rules *rules, kkh_look *look)
{
    const uint32_t slider = kkh_look_macro_slider(look, KKH_MACRO_AGE);
    if (slider == KKH_NONE)
        return;
    const kkh_slider *age = slider_at(look, slider);
    float *value = &look->values[slider];
    if (!age_is_inside(rules, *value) || !age_is_inside(rules, kkh_slider_quantise(age, *value)))
        *value = kkh_slider_from_step(age, age_step_near(rules, age, *value));
}

static void reset_flagged(kkh_look *look, uint32_t flag)
{
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++)
        if (slider_at(look, slider)->flags & flag)
            look->values[slider] = slider_at(look, slider)->default_value;
}

static void reset_banned(const kkh_rules *rules, kkh_look *look)
{
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        const kkh_slider *shown = slider_at(look, slider);
        if (!rules->banned[slider] || look->values[slider] == shown->default_value)
            continue;
        look->values[slider] = shown->default_value;
        if (shown->flags & KKH_SLIDER_ANCESTRY) /* the three must still sum to 1 */
            reset_flagged(look, KKH_SLIDER_ANCESTRY);
    }
}

/* -1 if the look or its share code is too short, 1 if either is too tall, and otherwise 0. */
static kkh_status height_side(const kkh_limits *limits, kkh_look *look, int *side, kkh_error *error)
{
    float exact[KKH_MAX_SLIDERS], own = 0.0f, others = 0.0f;
    KKH_TRY(kkh_look_height(look, &own, error));
    memcpy(exact, look->values, sizeof exact); /* far smaller on the stack than a second look */
    kkh_look_quantise_sliders(look);
    const kkh_status status = kkh_look_height(look, &others, error);
    memcpy(look->values, exact, sizeof exact);
    KKH_TRY(status);
    if (kkh_min(own, others) < limits->min_height)
        *side = -1;
    else
        *side = limits->max_height > 0.0f && kkh_max(own, others) > limits->max_height;
    return KKH_OK;
}

/* Slides a macro towards step `far`, and stops at the first step where the height is no longer wrong
 * in the way that `side` says. */
static kkh_status slide(const kkh_rules *rules, kkh_look *look, kkh_macro macro, uint32_t far, int *side,
                        kkh_error *error)
{
    const uint32_t slider = kkh_look_macro_slider(look, macro);
    if (*side == 0 || slider == KKH_NONE || rules->banned[slider])
        return KKH_OK;
    const kkh_slider *shown = slider_at(look, slider);
    int outside = kkh_slider_to_step(shown, look->values[slider]), beyond = (int)far;
    while (beyond - outside > 1 || outside - beyond > 1) {
        const int middle = (outside + beyond) / 2;
        int found = 0;
        look->values[slider] = kkh_slider_from_step(shown, (uint32_t)middle);
        KKH_TRY(height_side(&rules->limits, look, &found, error));
        *(found == *side ? &outside : &beyond) = middle;
    }
    look->values[slider] = kkh_slider_from_step(shown, (uint32_t)beyond);
    return height_side(&rules->limits, look, side, error);
}

static uint32_t far_step(int side)
{
    return side < 0 ? KKH_CODE_TOP_STEP : 0;
}

/* Resets each detail slider that carries the height the wrong way by a millimetre or more, until it fits. */
static kkh_status drop_details(const kkh_rules *rules, kkh_look *look, int *side, kkh_error *error)
{
    for (uint32_t slider = 0; *side != 0 && slider < kkh_look_slider_count(look); slider++) {
        const kkh_slider *shown = slider_at(look, slider);
        const float value = look->values[slider];
        if (shown->flags & KKH_SLIDER_MACRO || value == shown->default_value)
            continue;
        float with = 0.0f, without = 0.0f;
        KKH_TRY(kkh_look_height(look, &with, error));
        look->values[slider] = shown->default_value;
        KKH_TRY(kkh_look_height(look, &without, error));
        if ((with - without) * (float)*side < 0.001f)
            look->values[slider] = value;
        else
            KKH_TRY(height_side(&rules->limits, look, side, error));
    }
    return KKH_OK;
}

/* Tries what changes the person least first. */
static kkh_status constrain_height(const kkh_rules *rules, kkh_look *look, kkh_error *error)
{
    if (rules->limits.min_height == 0.0f && rules->limits.max_height == 0.0f)
        return KKH_OK;
    int side = 0;
    KKH_TRY(height_side(&rules->limits, look, &side, error));
    KKH_TRY(slide(rules, look, KKH_MACRO_HEIGHT, far_step(side), &side, error));
    KKH_TRY(drop_details(rules, look, &side, error));
    KKH_TRY(slide(rules, look, KKH_MACRO_HEIGHT, far_step(side), &side, error));
    const uint32_t age = kkh_look_macro_slider(look, KKH_MACRO_AGE);
    if (age != KKH_NONE) {
        const kkh_slider *shown = slider_at(look, age); /* people are tallest at its default, 25 years */
        const uint32_t far = age_step_near(rules, shown, side < 0 ? shown->default_value : shown->minimum);
        KKH_TRY(slide(rules, look, KKH_MACRO_AGE, far, &side, error));
    }
    KKH_TRY(slide(rules, look, KKH_MACRO_HEIGHT, far_step(side), &side, error));
    KKH_TRY(slide(rules, look, KKH_MACRO_GENDER, far_step(side), &side, error));
    return side == 0
               ? KKH_OK
               : kkh_fail(error, KKH_ERROR_NOT_ALLOWED, "no body of a height within the limits was found");
}

kkh_status kkh_rules_apply(const kkh_rules *rules, kkh_look *look, kkh_error *error)
{
    KKH_EACH_SLOT (slot)
        for (uint32_t index = kkh_look_count(look, slot); index-- > 0;)
            if (!kkh_name_is_allowed(&rules->limits, slot, kkh_look_at(look, slot, index)->name))
                kkh_look_remove(look, slot, index);
    if (!look->pack)
        return KKH_OK;

    constrain_age(rules, look);
    reset_banned(rules, look);
    if (kkh_look_is_minor(look)) /* before the height: rounding can make this person 18 */
        reset_flagged(look, KKH_SLIDER_ADULT_ONLY);
    KKH_TRY(constrain_height(rules, look, error));
    if (kkh_look_is_minor(look))
        reset_flagged(look, KKH_SLIDER_ADULT_ONLY);
    return kkh_rules_check(rules, look, error);
}

static void report_changes(const kkh_look *before, const kkh_look *after, const kkh_rules *rules,
                           const kkh_reporter *reporter)
{
    for (uint32_t slider = 0; slider < kkh_look_slider_count(before); slider++) {
        const char *name = slider_at(before, slider)->name;
        if (before->values[slider] != after->values[slider])
            kkh_note(reporter, KKH_NOTE_CLAMPED, name,
                     "The slider \"%s\" was moved to suit the game's limits.", name);
    }
    for (const kkh_look_item *item = before->items; item < before->items + kkh_look_item_count(before);
         item++)
        if (!kkh_name_is_allowed(&rules->limits, item->slot, item->name))
            kkh_note(reporter, KKH_NOTE_SKIPPED, item->name, "The game does not allow the %s \"%s\".",
                     kkh_slot_row_of(item->slot)->noun, item->name);
}

kkh_status kkh_look_constrain(kkh_look *look, const kkh_limits *limits, const kkh_reporter *reporter,
                              kkh_error *error)
{
    kkh_rules rules;
    KKH_TRY(kkh_rules_read(&rules, look, limits, error));
    kkh_look inside = *look;
    KKH_TRY(kkh_rules_apply(&rules, &inside, error));
    report_changes(look, &inside, &rules, reporter);
    kkh_look_assign(look, &inside);
    return KKH_OK;
}
