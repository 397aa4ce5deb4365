/* A random person, aspect by aspect. */
#include "creator/random/random.h"

#include "sculpt/traits.h"

enum {
    EVERY_ASPECT =
        KKH_RANDOM_SHAPE | KKH_RANDOM_COLOURS | KKH_RANDOM_HAIR | KKH_RANDOM_CLOTHES | KKH_RANDOM_MARKS
};

#define HEAVIEST_WEIGHT 1e6f /* so that no sum of them overflows */

kkh_status kkh_random_options_check(const kkh_random_options *options, kkh_error *error)
{
    if (options->aspects & ~(uint32_t)EVERY_ASPECT)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the options name an unknown aspect");
    for (const kkh_random_weight *weight = options->weights; weight && weight->name; weight++)
        if (!(weight->weight >= 0.0f && weight->weight <= HEAVIEST_WEIGHT))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "the weight of \"%s\" is not from 0 to a million",
                            weight->name);
    return kkh_check_locks(options->locks, error);
}

static uint32_t locked_aspects(uint32_t locks)
{
    return (locks & KKH_TRAIT_COLOURS ? KKH_RANDOM_COLOURS : 0u) |
           (locks & KKH_TRAIT_HAIR ? KKH_RANDOM_HAIR : 0u) |
           (locks & KKH_TRAIT_CLOTHES ? KKH_RANDOM_CLOTHES : 0u) |
           (locks & KKH_TRAIT_MARKS ? KKH_RANDOM_MARKS : 0u);
}

kkh_status kkh_look_randomise(kkh_look *look, uint64_t seed, const kkh_random_options *options,
                              kkh_error *error)
{
    kkh_random_options ours;
    kkh_rules rules;
    bool chosen[KKH_MAX_SLIDERS] = {false};
    KKH_TRY(kkh_read_options(&ours, sizeof ours, options, error));
    KKH_TRY(kkh_rules_read(&rules, look, ours.limits, error));
    KKH_TRY(kkh_choose_sliders(look, ours.sliders, chosen, error));
    KKH_TRY(kkh_random_options_check(&ours, error));
    if (!ours.aspects)
        ours.aspects = ours.sliders ? KKH_RANDOM_SHAPE : EVERY_ASPECT;
    ours.aspects &= ~locked_aspects(ours.locks);
    ours.limits = &rules.limits;
    kkh_rules with_locks = rules;
    kkh_rules_lock(&with_locks, look, ours.locks);

    kkh_random seeds = {seed};
    kkh_random streams[5];
    for (size_t at = 0; at < KKH_COUNT_OF(streams); at++)
        streams[at].state = kkh_random_bits(&seeds);

    kkh_look drawn = *look;
    if (ours.aspects & KKH_RANDOM_SHAPE && drawn.pack)
        KKH_TRY(kkh_draw_shape(&drawn, &streams[0], ours.sliders ? chosen : NULL, &with_locks, error));
    KKH_TRY(kkh_rules_apply(&rules, &drawn, error)); /* now, so that the rest suits the final body */
    if (ours.aspects & KKH_RANDOM_COLOURS)
        kkh_draw_colours(&drawn, &streams[1]);
    if (ours.aspects & KKH_RANDOM_HAIR)
        kkh_draw_hair(&drawn, &streams[2], &ours);
    if (ours.aspects & KKH_RANDOM_CLOTHES)
        KKH_TRY(kkh_draw_clothes(&drawn, &streams[3], &ours, error));
    if (ours.aspects & KKH_RANDOM_MARKS && drawn.pack)
        kkh_draw_marks(&drawn, &streams[4], &ours);
    kkh_look_assign(look, &drawn);
    return KKH_OK;
}
