/* People who resemble others: variations and relatives. They differ from their models in the ways that random
 * people differ from each other, so the odds in shape.c serve here too. */
#include "creator/random/random.h"
#include "sculpt/traits.h"

#include <string.h>

enum {
    WHO = KKH_TRAIT_GENDER | KKH_TRAIT_AGE | KKH_TRAIT_ANCESTRY,
    FEATURES =
        KKH_TRAIT_BODY | KKH_TRAIT_FACE | KKH_TRAIT_EYES | KKH_TRAIT_NOSE | KKH_TRAIT_MOUTH | KKH_TRAIT_EARS
};

/* At an amount of 1. */
#define VARIED_FEATURES 1.8f /* times the difference between two strangers */
#define VARIED_ANCESTRY 0.6f
#define VARIED_SKIN 0.14f
#define VARIED_IRIS 0.3f
#define VARIED_HAIR 0.6f

#define OWN_FEATURES 0.3f     /* how far a child is from its parents' mix, in the same measure */
#define ACROSS_GENDERS 0.5f   /* the share of a father's jaw that a daughter gets, and the reverse */
#define DARKER_CHANCE 0.72f   /* of having the darker of the parents' irises, or of their hair */
#define LEAST_LIKENESS 0.65f  /* of a feature, to the parent that it takes after */
#define COLOURING_SPREAD 0.2f /* about the middle of the parents' ancestry and skin */
#define SHADE_SPREAD 0.06f
#define MOST_INHERITED_BELLY 0.3f /* more is a pregnancy */
#define EARLIEST_GREY_YEARS 35.0f

static const char *const inherited_marks[] = {"freckles", "pointed ears"};

/* Adds `amount` of the difference between two strangers of the look's gender, age and ancestry. What
 * strangers have in common cancels, so repeating this drifts nowhere. */
static kkh_status add_differences(kkh_look *look, kkh_random *random, float amount,
                                  const kkh_sculpt_rules *read, kkh_error *error)
{
    if (!look->pack)
        return KKH_OK;
    kkh_rules rules = read->rules;
    float own[KKH_MAX_SLIDERS], first[KKH_MAX_SLIDERS];
    kkh_random streams[2];
    streams[0].state = kkh_random_bits(random);
    streams[1].state = kkh_random_bits(random);
    kkh_rules_lock(&rules, look, WHO);
    memcpy(own, look->values, sizeof own);
    KKH_TRY(kkh_draw_shape(look, &streams[0], NULL, &rules, error));
    memcpy(first, look->values, sizeof first);
    KKH_TRY(kkh_draw_shape(look, &streams[1], NULL, &rules, error));
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        const float change = amount * (first[slider] - look->values[slider]);
        look->values[slider] =
            change == 0.0f ? own[slider]
                           : kkh_slider_quantise(&look->pack->sliders[slider].shown, own[slider] + change);
    }
    return KKH_OK;
}

/* Takes ancestry `share` of the way to `towards`, which has one for each. */
static void mix_ancestry(kkh_look *look, const float *towards, float share)
{
    for (int at = 0; at < 3; at++) {
        const uint32_t slider = kkh_look_macro_slider(look, (kkh_macro)(KKH_MACRO_AFRICAN + at));
        if (slider != KKH_NONE)
            look->values[slider] = kkh_slider_quantise(&look->pack->sliders[slider].shown,
                                                       kkh_lerp(look->values[slider], towards[at], share));
    }
}

static float *colour_of(kkh_look *look, kkh_look_slot slot, uint32_t place)
{
    return kkh_look_edit(look, slot, 0)->colours[place];
}

static void vary_colours(kkh_look *look, kkh_random *random, float amount)
{
    float *skin = colour_of(look, KKH_LOOK_SKIN, 0), *iris = colour_of(look, KKH_LOOK_EYES, 0);
    kkh_draw_shade(skin, kkh_v3_at(skin, 0), VARIED_SKIN * amount, random);
    kkh_draw_shade(iris, kkh_v3_at(iris, 0), VARIED_IRIS * amount, random);
    for (uint32_t place = KKH_ITEM_ROOT; place <= KKH_ITEM_TIP; place++) {
        kkh_random same = *random; /* so that root and tip are lightened alike */
        float *hair = colour_of(look, KKH_LOOK_HAIR, place);
        kkh_draw_shade(hair, kkh_v3_at(hair, 0), VARIED_HAIR * amount, &same);
    }
}

kkh_status kkh_look_vary(kkh_look *look, uint64_t seed, float amount, const kkh_sculpt_options *options,
                         kkh_error *error)
{
    kkh_sculpt_rules rules;
    KKH_TRY(kkh_sculpt_rules_read(&rules, look, options, error));
    if (!(amount >= 0.0f && amount <= 1.0f))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the amount of a variation is from 0 to 1");
    kkh_look varied = *look;
    if (amount > 0.0f) {
        kkh_random random = {kkh_scramble(seed)};
        float towards[3] = {0.0f, 0.0f, 0.0f};
        towards[kkh_random_below(&random, 3)] = 1.0f;
        mix_ancestry(&varied, towards, kkh_random_between(&random, 0.0f, VARIED_ANCESTRY * amount));
        KKH_TRY(add_differences(&varied, &random, VARIED_FEATURES * amount, &rules, error));
        vary_colours(&varied, &random, amount);
    }
    return kkh_sculpt_commit(look, &varied, &rules, error);
}

typedef struct family {
    const kkh_look *parents[2];
    kkh_look *child;
    kkh_random random;
} family;

static float draw_middle(family *kin)
{
    return kkh_random_between(&kin->random, 0.5f - COLOURING_SPREAD, 0.5f + COLOURING_SPREAD);
}

static void inherit_ancestry(family *kin, float share)
{
    float second[3];
    for (int at = 0; at < 3; at++)
        second[at] = kkh_look_macro(kin->parents[1], (kkh_macro)(KKH_MACRO_AFRICAN + at));
    kkh_look_take_traits(kin->child, kin->parents[0], KKH_TRAIT_ANCESTRY);
    mix_ancestry(kin->child, second, share);
}

/* These shape one gender's figure, so they come from the parent who is nearer to the child in that. */
static bool is_gendered(const kkh_slider *slider)
{
    return slider->flags & KKH_SLIDER_ADULT_ONLY || strcmp(slider->group, "bodyshapes") == 0;
}

static void inherit_trait(family *kin, uint32_t trait)
{
    kkh_look *child = kin->child;
    const bool after_second = kkh_random_chance(&kin->random, 0.5f);
    const float likeness = kkh_random_between(&kin->random, LEAST_LIKENESS, 1.0f);
    const float share = trait == KKH_TRAIT_BODY ? draw_middle(kin)
                        : after_second          ? likeness
                                                : 1.0f - likeness;
    const float gender = kkh_look_macro(child, KKH_MACRO_GENDER);
    const float unlike[2] = {fabsf(kkh_look_macro(kin->parents[0], KKH_MACRO_GENDER) - gender),
                             fabsf(kkh_look_macro(kin->parents[1], KKH_MACRO_GENDER) - gender)};
    const size_t nearer = unlike[1] < unlike[0];
    /* An adult's build is too much for a small body. */
    const float grown =
        trait == KKH_TRAIT_BODY ? kkh_min(kkh_look_years(child) / KKH_ADULT_YEARS, 1.0f) : 1.0f;
    for (uint32_t slider = 0; slider < kkh_look_slider_count(child); slider++) {
        const kkh_slider *shown = &child->pack->sliders[slider].shown;
        if (kkh_slider_trait(child->pack, slider) != trait)
            continue;
        float given[2];
        for (size_t at = 0; at < 2; at++)
            given[at] = trait == KKH_TRAIT_FACE && !(shown->flags & KKH_SLIDER_CUSTOM) && unlike[at] > 0.5f
                            ? ACROSS_GENDERS * kin->parents[at]->values[slider]
                            : kin->parents[at]->values[slider];
        float value = kkh_lerp(given[0], given[1], share);
        if (is_gendered(shown))
            value = unlike[nearer] < 0.5f ? kin->parents[nearer]->values[slider] : shown->default_value;
        if (kkh_span_starts_with(kkh_span_of(shown->name), "stomach/stomach-pregnant"))
            value = kkh_min(value, MOST_INHERITED_BELLY);
        child->values[slider] = kkh_slider_quantise(shown, kkh_lerp(shown->default_value, value, grown));
    }
}

static bool has_gone_grey(const kkh_look *look)
{
    const float *root = kkh_look_hair(look)->colours[KKH_ITEM_ROOT];
    const float most = kkh_max(root[0], kkh_max(root[1], root[2]));
    const float least = kkh_min(root[0], kkh_min(root[1], root[2]));
    return kkh_look_years(look) > EARLIEST_GREY_YEARS && most > 0.2f && most - least < 0.25f * most;
}

static size_t draw_parent(family *kin, kkh_look_slot slot)
{
    const float *first = kkh_look_at(kin->parents[0], slot, 0)->colours[0];
    const float *second = kkh_look_at(kin->parents[1], slot, 0)->colours[0];
    const bool second_is_darker = second[0] + second[1] + second[2] < first[0] + first[1] + first[2];
    return kkh_random_chance(&kin->random, DARKER_CHANCE) == second_is_darker;
}

/* The child has a stranger's colours. It keeps that hair if it is grey, or if both parents' is. */
static void inherit_colours(family *kin, float share)
{
    kkh_draw_shade(colour_of(kin->child, KKH_LOOK_SKIN, 0),
                   kkh_v3_lerp(kkh_v3_at(kkh_look_skin(kin->parents[0]), 0),
                               kkh_v3_at(kkh_look_skin(kin->parents[1]), 0), share),
                   0.0f, &kin->random);
    const kkh_look *eyes = kin->parents[draw_parent(kin, KKH_LOOK_EYES)];
    kkh_draw_shade(colour_of(kin->child, KKH_LOOK_EYES, 0), kkh_v3_at(kkh_look_iris(eyes), 0), SHADE_SPREAD,
                   &kin->random);
    const size_t first = draw_parent(kin, KKH_LOOK_HAIR);
    const kkh_look *hair = kin->parents[has_gone_grey(kin->parents[first]) ? 1 - first : first];
    if (has_gone_grey(hair) || has_gone_grey(kin->child))
        return;
    for (uint32_t place = KKH_ITEM_ROOT; place <= KKH_ITEM_TIP; place++) {
        kkh_random same = kin->random;
        kkh_draw_shade(colour_of(kin->child, KKH_LOOK_HAIR, place),
                       kkh_v3_at(kkh_look_hair(hair)->colours[place], 0), SHADE_SPREAD, &same);
    }
}

static void inherit_marks(family *kin)
{
    for (size_t at = 0; at < KKH_COUNT_OF(inherited_marks); at++) {
        const kkh_look *parent = kin->parents[kkh_random_below(&kin->random, 2)];
        const uint32_t index = kkh_look_find(parent, KKH_LOOK_MARKS, kkh_span_of(inherited_marks[at]));
        if (index != KKH_NONE)
            (void)kkh_look_put(kin->child, kkh_look_at(parent, KKH_LOOK_MARKS, index), NULL);
    }
}

static kkh_status set_years(kkh_look *child, float years, const kkh_rules *rules, kkh_error *error)
{
    if (!(years >= 1.0f && years <= KKH_OLDEST_YEARS))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "an age is from 1 to 90 years, or 0 to draw one");
    const float age = kkh_age_from_years(years);
    if (age < rules->min_age || age > rules->max_age)
        return kkh_fail(error, KKH_ERROR_NOT_ALLOWED, "the game's limits do not allow that age");
    const uint32_t slider = kkh_look_macro_slider(child, KKH_MACRO_AGE);
    if (slider == KKH_NONE)
        return KKH_OK;
    /* Rounding must not carry anyone across 18. */
    const kkh_slider *shown = &child->pack->sliders[slider].shown;
    const uint32_t step = kkh_slider_to_step(shown, age);
    child->values[slider] = kkh_slider_from_step(shown, step);
    const bool is_minor = years < KKH_ADULT_YEARS;
    if (kkh_look_is_minor(child) != is_minor)
        child->values[slider] = kkh_slider_from_step(shown, is_minor ? step - 1 : step + 1);
    return KKH_OK;
}

/* A stranger gives the child its gender, and its age unless that is set, with the lines that go with it. */
static kkh_status draw_stranger(family *kin, bool has_age, const kkh_sculpt_rules *read, kkh_error *error)
{
    kkh_rules rules = read->rules;
    kkh_random stream = {kkh_random_bits(&kin->random)};
    if (!kin->child->pack)
        return KKH_OK;
    kkh_rules_lock(&rules, kin->child, read->locks | KKH_TRAIT_ANCESTRY);
    const uint32_t age = kkh_look_macro_slider(kin->child, KKH_MACRO_AGE);
    if (has_age && age != KKH_NONE)
        rules.banned[age] = true;
    return kkh_draw_shape(kin->child, &stream, NULL, &rules, error);
}

kkh_status kkh_look_relative(kkh_look *look, const kkh_look *a, const kkh_look *b, uint64_t seed, float years,
                             const kkh_random_options *random, kkh_error *error)
{
    kkh_random_options options;
    kkh_sculpt_rules rules;
    KKH_TRY(kkh_sculpt_check_source(look, a, error));
    KKH_TRY(kkh_sculpt_check_source(look, b, error));
    KKH_TRY(kkh_read_options(&options, sizeof options, random, error));
    const kkh_sculpt_options given = {sizeof given, options.limits, options.locks};
    KKH_TRY(kkh_sculpt_rules_read(&rules, look, &given, error));
    options.size = sizeof options;
    options.sliders = NULL;
    options.aspects = 0;
    KKH_TRY(kkh_random_options_check(&options, error));
    options.limits = &rules.rules.limits;

    kkh_look child;
    kkh_look_init(&child, look->pack);
    family kin = {{a, b}, &child, {kkh_scramble(seed)}};
    kkh_random streams[3];
    for (size_t at = 0; at < KKH_COUNT_OF(streams); at++)
        streams[at].state = kkh_random_bits(&kin.random);
    const float colouring = draw_middle(&kin);
    inherit_ancestry(&kin, colouring);
    if (years != 0.0f)
        KKH_TRY(set_years(&child, years, &rules.rules, error));
    kkh_look_take_traits(&child, look, rules.locks);
    KKH_TRY(draw_stranger(&kin, years != 0.0f, &rules, error));
    for (uint32_t trait = 1; trait <= FEATURES; trait *= 2)
        if (trait & FEATURES)
            inherit_trait(&kin, trait);
    KKH_TRY(add_differences(&child, &kin.random, OWN_FEATURES, &rules, error));
    KKH_TRY(kkh_rules_apply(&rules.rules, &child, error)); /* now, so that the rest suits the final body */

    kkh_draw_colours(&child, &streams[0]);
    kkh_draw_hair(&child, &streams[1], &options);
    KKH_TRY(kkh_draw_clothes(&child, &streams[1], &options, error));
    if (child.pack)
        kkh_draw_marks(&child, &streams[2], &options);
    inherit_marks(&kin);
    inherit_colours(&kin, colouring);
    return kkh_sculpt_commit(look, &child, &rules, error);
}
