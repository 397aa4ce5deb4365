/* Reading a game's limits, and checking a look against them. */
#include "look/limits.h"

#include "base/decimal.h"
#include "look/code/code.h"
#include "shape/measure.h"

#include <string.h>

kkh_status kkh_choose_sliders(const kkh_look *look, const char *const *names, bool *chosen, kkh_error *error)
{
    for (; look->pack && names && *names; names++) {
        bool found = false;
        for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
            const kkh_slider *shown = &look->pack->sliders[slider].shown;
            if (strcmp(shown->name, *names) == 0 || strcmp(shown->group, *names) == 0)
                chosen[slider] = found = true;
        }
        if (!found) {
            (void)kkh_pack_find_slider(look->pack, *names, error);
            return KKH_ERROR_NOT_FOUND;
        }
    }
    return KKH_OK;
}

static bool is_range(float low, float high)
{
    return isfinite(low) && isfinite(high) && low >= 0.0f && (high == 0.0f || high >= low);
}

/* A range that lies between two steps of the share code would let nobody in, so it grows to the next step.
 * Upwards, so that it never admits someone younger. */
static void widen_age_to_a_step(kkh_rules *rules, const kkh_look *look)
{
    const uint32_t slider = kkh_look_macro_slider(look, KKH_MACRO_AGE);
    if (slider == KKH_NONE)
        return;
    const kkh_slider *age = &look->pack->sliders[slider].shown;
    uint32_t step = kkh_slider_to_step(age, rules->min_age);
    step += kkh_slider_from_step(age, step) < rules->min_age && step < KKH_CODE_TOP_STEP;
    rules->max_age = kkh_max(rules->max_age, kkh_slider_from_step(age, step));
}

kkh_status kkh_rules_read(kkh_rules *rules, const kkh_look *look, const kkh_limits *limits, kkh_error *error)
{
    if (!look)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look is NULL");
    kkh_limits *ours = &rules->limits;
    KKH_TRY(kkh_read_options(ours, sizeof *ours, limits, error));
    if (ours->min_years == 0.0f)
        ours->min_years = KKH_ADULT_YEARS;
    if (!is_range(ours->min_years, ours->max_years) || ours->min_years > KKH_OLDEST_YEARS)
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "the limits allow no age from 1 to 90: min_years, which is 18 unless set, must not "
                        "be above max_years");
    if (!is_range(ours->min_height, ours->max_height))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the limits' min_height and max_height are no range");
    rules->min_age = kkh_age_from_years(ours->min_years);
    rules->max_age = kkh_age_from_years(ours->max_years > 0.0f ? ours->max_years : KKH_OLDEST_YEARS);
    widen_age_to_a_step(rules, look);
    memset(rules->banned, 0, sizeof rules->banned);
    return kkh_choose_sliders(look, ours->banned_sliders, rules->banned, error);
}

const char *const *kkh_allowed_names(const kkh_limits *limits, kkh_look_slot slot)
{
    return slot == KKH_LOOK_HAIR      ? limits->allowed_hair
           : slot == KKH_LOOK_CLOTHES ? limits->allowed_garments
                                      : limits->allowed_items;
}

bool kkh_name_is_allowed(const kkh_limits *limits, kkh_look_slot slot, const char *name)
{
    const char *const *allowed = kkh_allowed_names(limits, slot);
    if (!allowed || !name[0])
        return true;
    for (; *allowed; allowed++)
        if (strcmp(*allowed, name) == 0 || kkh_span_equals(kkh_kh1_name(*allowed), name))
            return true;
    return false;
}

kkh_status kkh_look_height(const kkh_look *look, float *height, kkh_error *error)
{
    float values[KKH_MAX_SLIDERS];
    kkh_look_shape_values(look, values);
    return kkh_shape_height(look->pack, values, height, error);
}

static kkh_status refuse(const char *what, float value, const char *unit, bool is_over, float bound,
                         kkh_error *error)
{
    const float bound_tenths = roundf(bound * 10.0f);
    float tenths = roundf(value * 10.0f);
    if (tenths == bound_tenths) /* a near miss must still read as a miss */
        tenths += is_over ? 1.0f : -1.0f;
    return kkh_fail(error, KKH_ERROR_NOT_ALLOWED, "the %s is %s %s, and the game allows at %s %s", what,
                    kkh_decimal(tenths / 10.0f).text, unit, is_over ? "most" : "least",
                    kkh_decimal(bound_tenths / 10.0f).text);
}

static kkh_status check_body(const kkh_look *look, const kkh_rules *rules, kkh_error *error)
{
    const kkh_limits *limits = &rules->limits;
    const float age = kkh_look_macro(look, KKH_MACRO_AGE);
    const bool too_old = age > rules->max_age;
    if (too_old || age < rules->min_age)
        return refuse("age", kkh_age_to_years(age), "years", too_old,
                      too_old ? limits->max_years : limits->min_years, error);

    const bool minor = kkh_look_is_minor(look);
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        const kkh_slider *shown = &look->pack->sliders[slider].shown;
        if (look->values[slider] == shown->default_value)
            continue;
        if (rules->banned[slider])
            return kkh_fail(error, KKH_ERROR_NOT_ALLOWED, "the game does not allow the slider \"%s\" to move",
                            shown->name);
        if (minor && shown->flags & KKH_SLIDER_ADULT_ONLY)
            return kkh_fail(error, KKH_ERROR_NOT_ALLOWED, "the slider \"%s\" may not move under 18 years",
                            shown->name);
    }

    if (limits->min_height == 0.0f && limits->max_height == 0.0f)
        return KKH_OK;
    float height = 0.0f;
    KKH_TRY(kkh_look_height(look, &height, error));
    const bool too_tall = limits->max_height > 0.0f && height > limits->max_height;
    if (too_tall || height < limits->min_height)
        return refuse("height", 100.0f * height, "cm", too_tall,
                      100.0f * (too_tall ? limits->max_height : limits->min_height), error);
    return KKH_OK;
}

kkh_status kkh_rules_check(const kkh_rules *rules, const kkh_look *look, kkh_error *error)
{
    if (look->pack)
        KKH_TRY(check_body(look, rules, error));
    for (const kkh_look_item *item = look->items; item < look->items + kkh_look_item_count(look); item++)
        if (!kkh_name_is_allowed(&rules->limits, item->slot, item->name))
            return kkh_fail(error, KKH_ERROR_NOT_ALLOWED, "the game does not allow the %s \"%s\"",
                            kkh_slot_row_of(item->slot)->noun, item->name);
    return KKH_OK;
}

kkh_status kkh_look_check(const kkh_look *look, const kkh_limits *limits, kkh_error *error)
{
    kkh_rules rules;
    KKH_TRY(kkh_rules_read(&rules, look, limits, error));
    return kkh_rules_check(&rules, look, error);
}
