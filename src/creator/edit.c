/* The player's edits: drags, choices, resets and random draws. */
#include "base/random.h"
#include "creator/bindings.h"
#include "creator/covers.h"
#include "creator/generators/generator.h"
#include "creator/history.h"
#include "creator/layout.h"
#include "creator/recall.h"

enum {
    MOST_DRAWS = 12 /* for one press of a tab's Random, until one changes something */
};

static kkh_status drag_binding(kkh_creator *creator, uint32_t control, const float *value, kkh_error *error)
{
    const kkh_binding *binding = &creator->layout.controls[control];
    const kkh_look_generator *generator = binding->generator;
    const bool begins = creator->history.dragged != control;
    kkh_look look = *kkh_creator_drag_start(creator, control);
    KKH_TRY(generator ? generator->slide(creator, binding,
                                         kkh_clamp(*value, binding->shown.minimum, binding->shown.maximum),
                                         &look, error)
                      : kkh_binding_set(creator, binding, &look, value, error));
    KKH_TRY(kkh_creator_drag_to(creator, control, &look, error));
    if (begins && generator && generator->makes_stranger) {
        creator->identity = kkh_creator_stranger(creator);
        kkh_creator_describe(creator);
    }
    kkh_covers_show(creator, binding);
    return KKH_OK;
}

kkh_status kkh_creator_drag(kkh_creator *creator, uint32_t control, float value, kkh_error *error)
{
    const kkh_binding *slider = kkh_creator_binding(creator, control, error);
    if (!slider)
        return KKH_ERROR_ARGUMENT;
    if (slider->shown.kind != KKH_CONTROL_SLIDER || isnan(value))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "\"%s\" is no slider, or the value is not a number",
                        slider->shown.name);
    return drag_binding(creator, control, (const float[3]){value}, error);
}

kkh_status kkh_creator_drag_colour(kkh_creator *creator, uint32_t control, const float colour[3],
                                   kkh_error *error)
{
    const kkh_binding *picker = kkh_creator_binding(creator, control, error);
    if (!picker)
        return KKH_ERROR_ARGUMENT;
    if (picker->shown.kind != KKH_CONTROL_COLOUR || !colour || isnan(colour[0]) || isnan(colour[1]) ||
        isnan(colour[2]))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "\"%s\" is no colour, or the value is not three numbers",
                        picker->shown.name);
    return drag_binding(creator, control, colour, error);
}

static kkh_status choose_generated(kkh_creator *creator, const kkh_binding *choice, uint32_t option,
                                   kkh_error *error)
{
    const kkh_look_generator *generator = choice->generator;
    if (generator->select && generator->select(creator, choice, option))
        return KKH_OK;
    kkh_look look = creator->look;
    KKH_TRY(generator->make(creator, choice, option, &look, error));
    KKH_TRY(kkh_creator_commit_as(
        creator, &look, generator->makes_stranger ? kkh_creator_stranger(creator) : creator->identity,
        error));
    if (generator->stamp)
        creator->workbench.last_choice = kkh_choice_stamp(creator, choice, option);
    return KKH_OK;
}

static kkh_status choose_item(kkh_creator *creator, const kkh_binding *choice, uint32_t option,
                              kkh_error *error)
{
    kkh_look look = creator->look;
    KKH_TRY(kkh_binding_choose(creator, choice, &look, &choice->shown.options[option], error));
    if (choice->kind == KKH_BINDS_ITEM)
        kkh_recall(creator, &look);
    return kkh_creator_commit(creator, &look, error);
}

kkh_status kkh_creator_choose(kkh_creator *creator, uint32_t control, uint32_t option, kkh_error *error)
{
    const kkh_binding *choice = kkh_creator_binding(creator, control, error);
    if (!choice)
        return KKH_ERROR_ARGUMENT;
    if (option >= choice->shown.option_count)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "\"%s\" has no option %u", choice->shown.name,
                        (unsigned)option);
    KKH_TRY((choice->generator ? choose_generated : choose_item)(creator, choice, option, error));
    kkh_covers_show(creator, choice);
    return KKH_OK;
}

kkh_status kkh_creator_reset(kkh_creator *creator, uint32_t control, kkh_error *error)
{
    const kkh_binding *binding = kkh_creator_binding(creator, control, error);
    if (!binding)
        return KKH_ERROR_ARGUMENT;
    kkh_look look = creator->look;
    kkh_binding_reset(creator, binding, &look);
    if (binding->kind == KKH_BINDS_ITEM)
        kkh_recall(creator, &look);
    return kkh_creator_commit(creator, &look, error);
}

static kkh_status check_tab(const kkh_creator *creator, uint32_t tab, kkh_error *error)
{
    if (creator && (tab == KKH_NONE || tab < creator->layout.tab_count))
        return KKH_OK;
    return kkh_fail(error, KKH_ERROR_ARGUMENT, "the creator is NULL, or has no tab %u", (unsigned)tab);
}

static void copy_tab(const kkh_creator *creator, uint32_t tab, kkh_look *to, const kkh_look *from)
{
    for (uint32_t at = 0; at < creator->layout.control_count; at++)
        if (creator->layout.controls[at].shown.tab == tab)
            kkh_binding_copy(creator, &creator->layout.controls[at], to, from);
}

kkh_status kkh_creator_reset_tab(kkh_creator *creator, uint32_t tab, kkh_error *error)
{
    KKH_TRY(check_tab(creator, tab, error));
    kkh_look look = tab == KKH_NONE ? creator->plain : creator->look;
    copy_tab(creator, tab, &look, &creator->plain);
    return kkh_creator_commit_as(creator, &look,
                                 tab == KKH_NONE ? kkh_creator_stranger(creator) : creator->identity, error);
}

static uint32_t aspect_of(const kkh_binding *control)
{
    if (control->kind == KKH_BINDS_SLIDER)
        return KKH_RANDOM_SHAPE;
    if (control->slot == KKH_LOOK_CLOTHES)
        return KKH_RANDOM_CLOTHES;
    if (control->slot == KKH_LOOK_MARKS || control->slot == KKH_LOOK_BROWS ||
        control->slot == KKH_LOOK_LASHES)
        return KKH_RANDOM_MARKS;
    return control->shown.kind == KKH_CONTROL_COLOUR ? KKH_RANDOM_COLOURS : KKH_RANDOM_HAIR;
}

static uint64_t next_seed(kkh_creator *creator)
{
    return kkh_scramble(creator->options.seed) + creator->draws++;
}

/* What is locked, or not drawn, stays as uneven as the player made it. */
static void mirror_drawn(const kkh_creator *creator, kkh_look *drawn)
{
    for (uint32_t at = 0; creator->info.mirrored && at < creator->layout.control_count; at++) {
        const kkh_binding *control = &creator->layout.controls[at];
        if (control->shown.side != KKH_SLIDER_RIGHT || control->twin == KKH_NONE)
            continue;
        const float *before = creator->look.values;
        if (drawn->values[control->slider] != before[control->slider] ||
            drawn->values[control->twin] != before[control->twin])
            drawn->values[control->twin] = drawn->values[control->slider];
    }
}

static kkh_status draw_person(kkh_creator *creator, kkh_error *error)
{
    kkh_random_options options = kkh_creator_random_options(creator);
    options.locks = creator->workbench.locks;
    kkh_look drawn = creator->look;
    KKH_TRY(kkh_look_randomise(&drawn, next_seed(creator), &options, error));
    mirror_drawn(creator, &drawn);
    return kkh_creator_commit_as(creator, &drawn, kkh_creator_stranger(creator), error);
}

/* Draws what suits the person, as far as the tab edits it. */
static kkh_status draw_to_suit(kkh_creator *creator, uint32_t tab, kkh_look *look, kkh_error *error)
{
    const char *sliders[KKH_MAX_SLIDERS + 1] = {NULL};
    size_t slider_count = 0;
    kkh_random_options options = kkh_creator_random_options(creator);
    for (uint32_t at = 0; at < creator->layout.control_count; at++) {
        const kkh_binding *control = &creator->layout.controls[at];
        if (control->shown.tab != tab || control->generator)
            continue;
        options.aspects |= aspect_of(control);
        if (control->kind == KKH_BINDS_SLIDER)
            sliders[slider_count++] = control->shown.name;
    }
    options.sliders = slider_count > 0 ? sliders : NULL;
    for (int draw = 0; options.aspects && draw < MOST_DRAWS && kkh_look_equals(look, &creator->look);
         draw++) {
        kkh_look drawn = creator->look;
        KKH_TRY(kkh_look_randomise(&drawn, next_seed(creator), &options, error));
        mirror_drawn(creator, &drawn);
        copy_tab(creator, tab, look, &drawn);
    }
    return KKH_OK;
}

/* For a tab on which nothing suits, such as beards for a woman, or that has only generators: any option of
 * its first choice that changes the look. */
static kkh_status draw_any_option(kkh_creator *creator, uint32_t tab, kkh_error *error)
{
    kkh_random random = {next_seed(creator)};
    for (uint32_t at = 0; at < creator->layout.control_count; at++) {
        const kkh_binding *control = &creator->layout.controls[at];
        const uint32_t count = control->shown.option_count;
        if (control->shown.tab != tab || control->shown.kind != KKH_CONTROL_CHOICE || count < 2 ||
            control->generator == &kkh_parent_generator || !kkh_creator_state(creator, at).enabled)
            continue;
        const uint32_t option = 1 + kkh_random_below(&random, count - 1);
        return kkh_creator_choose(creator, at, option - kkh_creator_is_chosen(creator, at, option), error);
    }
    return KKH_OK;
}

kkh_status kkh_creator_randomise(kkh_creator *creator, uint32_t tab, kkh_error *error)
{
    KKH_TRY(check_tab(creator, tab, error));
    if (tab == KKH_NONE)
        return draw_person(creator, error);
    kkh_look look = creator->look;
    KKH_TRY(draw_to_suit(creator, tab, &look, error));
    return kkh_look_equals(&look, &creator->look) ? draw_any_option(creator, tab, error)
                                                  : kkh_creator_commit(creator, &look, error);
}

void kkh_creator_set_mirrored(kkh_creator *creator, bool mirrored)
{
    kkh_creator_release(creator);
    if (creator)
        creator->info.mirrored = mirrored;
}
