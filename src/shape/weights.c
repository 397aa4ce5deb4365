#include "shape/weights.h"

typedef struct factors {
    double of[KKH_FACTOR_COUNT];
    uint32_t zeros; /* a bit for each that is 0 */
} factors;

static double at_least_zero(double value)
{
    return value > 0.0 ? value : 0.0;
}

static void set_age(double *of, double age)
{
    if (age >= 0.5) {
        of[KKH_FACTOR_OLD] = 2.0 * age - 1.0;
        of[KKH_FACTOR_YOUNG] = 1.0 - of[KKH_FACTOR_OLD];
        return;
    }
    const double grown = 5.333 * age; /* MakeHuman's constant, which is not quite 16/3 */
    of[KKH_FACTOR_BABY] = at_least_zero(1.0 - grown);
    of[KKH_FACTOR_YOUNG] = at_least_zero(3.2 * (age - 0.1875));
    of[KKH_FACTOR_CHILD] = at_least_zero((grown < 1.0 ? grown : 1.0) - of[KKH_FACTOR_YOUNG]);
}

static factors factors_of(const kkh_pack *pack, const float *values)
{
    factors made = {.zeros = UINT32_MAX};
    if (!values)
        return made;
    double macros[KKH_MACRO_COUNT];
    for (size_t macro = 0; macro < KKH_MACRO_COUNT; macro++)
        macros[macro] =
            pack->macro_sliders[macro] == KKH_NONE ? 0.0 : (double)values[pack->macro_sliders[macro]];
    made.of[KKH_FACTOR_MALE] = macros[KKH_MACRO_GENDER];
    made.of[KKH_FACTOR_FEMALE] = 1.0 - macros[KKH_MACRO_GENDER];
    set_age(made.of, macros[KKH_MACRO_AGE]);
    for (size_t macro = KKH_MACRO_MUSCLE; macro <= KKH_MACRO_FIRMNESS; macro++) {
        double *steps = made.of + KKH_FACTOR_MUSCLE + 3 * (macro - KKH_MACRO_MUSCLE);
        steps[0] = at_least_zero(1.0 - 2.0 * macros[macro]);
        steps[2] = at_least_zero(2.0 * macros[macro] - 1.0);
        steps[1] = 1.0 - steps[0] - steps[2];
    }
    for (size_t ancestry = 0; ancestry < 3; ancestry++)
        made.of[KKH_FACTOR_ANCESTRY + ancestry] = macros[KKH_MACRO_AFRICAN + ancestry];
    for (uint32_t factor = 0; factor < KKH_FACTOR_COUNT; factor++)
        if (made.of[factor] != 0.0)
            made.zeros &= ~(1u << factor);
    return made;
}

static int32_t to_fixed(double weight)
{
    return (int32_t)(at_least_zero(weight) * KKH_WEIGHT_ONE + 0.5);
}

static int32_t macro_weight(const factors *all, uint64_t used)
{
    if (used & all->zeros)
        return 0;
    double product = 1.0;
    KKH_EACH_BIT (factor, &used, KKH_FACTOR_COUNT)
        product *= all->of[factor];
    return to_fixed(product);
}

static void report_change(kkh_weight_listener *listen, void *user, uint32_t target, int32_t change)
{
    if (change != 0 && target != KKH_NONE)
        listen(user, target, change);
}

void kkh_weight_changes(const kkh_pack *pack, const float *from, const float *to, kkh_weight_listener *listen,
                        void *user)
{
    bool macro_moved = !from;
    for (uint32_t index = 0; index < pack->info.slider_count; index++) {
        const float before = from ? from[index] : 0.0f;
        if (before == to[index])
            continue;
        const kkh_pack_slider_entry *slider = &pack->sliders[index];
        macro_moved = macro_moved || (slider->shown.flags & KKH_SLIDER_MACRO);
        report_change(listen, user, slider->positive_target,
                      to_fixed((double)to[index]) - to_fixed((double)before));
        report_change(listen, user, slider->negative_target,
                      to_fixed((double)-to[index]) - to_fixed((double)-before));
    }
    if (!macro_moved)
        return;
    const factors before = factors_of(pack, from);
    const factors after = factors_of(pack, to);
    for (uint32_t index = 0; index < pack->macro_target_count; index++) {
        const kkh_macro_target *macro = &pack->macro_targets[index];
        report_change(listen, user, macro->target,
                      macro_weight(&after, macro->factors) - macro_weight(&before, macro->factors));
    }
}
