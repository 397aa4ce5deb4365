/* The player's edits: drags, choices, resets and random draws. */
#include "base/random.h"
#include "creator/bindings.h"
#include "creator/history.h"
#include "creator/layout.h"

/* Each move starts from the look before the drag. So what the limits or the ancestries' sum take away at one
 * end of the slider comes back when it returns. */
static kkh_look drag_start(const kkh_creator *creator, uint32_t control)
{
    return creator->history.dragged == control ? *kkh_history_look(&creator->history) : creator->look;
}

static kkh_status drag_to(kkh_creator *creator, uint32_t control, kkh_look *look, kkh_error *error)
{
    KKH_TRY(kkh_creator_conform(creator, look, NULL, error));
    if (creator->history.dragged != control)
        kkh_creator_release(creator);
    creator->history.dragged = control;
    kkh_creator_set_look(creator, look);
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
    kkh_look look = drag_start(creator, control);
    KKH_TRY(kkh_binding_set(creator, slider, &look, (const float[3]){value}, error));
    return drag_to(creator, control, &look, error);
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
    kkh_look look = drag_start(creator, control);
    KKH_TRY(kkh_binding_set(creator, picker, &look, colour, error));
    return drag_to(creator, control, &look, error);
}

kkh_status kkh_creator_choose(kkh_creator *creator, uint32_t control, uint32_t option, kkh_error *error)
{
    const kkh_binding *choice = kkh_creator_binding(creator, control, error);
    if (!choice)
        return KKH_ERROR_ARGUMENT;
    if (option >= choice->shown.option_count)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "\"%s\" has no option %u", choice->shown.name,
                        (unsigned)option);
    kkh_look look = creator->look;
    KKH_TRY(kkh_binding_choose(creator, choice, &look, &choice->shown.options[option], error));
    return kkh_creator_commit(creator, &look, error);
}

kkh_status kkh_creator_reset(kkh_creator *creator, uint32_t control, kkh_error *error)
{
    const kkh_binding *binding = kkh_creator_binding(creator, control, error);
    if (!binding)
        return KKH_ERROR_ARGUMENT;
    kkh_look look = creator->look;
    kkh_binding_reset(creator, binding, &look);
    return kkh_creator_commit(creator, &look, error);
}

static kkh_status check_tab(const kkh_creator *creator, uint32_t tab, kkh_error *error)
{
    if (creator && (tab == KKH_NONE || tab < creator->layout.tab_count))
        return KKH_OK;
    return kkh_fail(error, KKH_ERROR_ARGUMENT, "the creator is NULL, or has no tab %u", (unsigned)tab);
}

static kkh_status commit_tab(kkh_creator *creator, uint32_t tab, const kkh_look *from, kkh_error *error)
{
    kkh_look look = tab == KKH_NONE ? *from : creator->look;
    for (uint32_t at = 0; at < creator->layout.control_count; at++)
        if (creator->layout.controls[at].shown.tab == tab)
            kkh_binding_copy(creator, &creator->layout.controls[at], &look, from);
    return kkh_creator_commit(creator, &look, error);
}

kkh_status kkh_creator_reset_tab(kkh_creator *creator, uint32_t tab, kkh_error *error)
{
    KKH_TRY(check_tab(creator, tab, error));
    return commit_tab(creator, tab, &creator->plain, error);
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

kkh_status kkh_creator_randomise(kkh_creator *creator, uint32_t tab, kkh_error *error)
{
    KKH_TRY(check_tab(creator, tab, error));
    const char *sliders[KKH_MAX_SLIDERS + 1] = {NULL};
    size_t slider_count = 0;
    kkh_random_options options = {.size = sizeof options,
                                  .limits = &creator->rules.limits,
                                  .assets = creator->bake.assets,
                                  .wardrobe = creator->wardrobe,
                                  .hairstyles = creator->hairstyles,
                                  .weights = creator->random.weights,
                                  .outfits = creator->random.outfits,
                                  .outfit = creator->random.outfit};
    for (uint32_t at = 0; at < creator->layout.control_count; at++) {
        const kkh_binding *control = &creator->layout.controls[at];
        if (control->shown.tab != tab)
            continue;
        options.aspects |= aspect_of(control);
        if (control->kind == KKH_BINDS_SLIDER)
            sliders[slider_count++] = control->shown.name;
    }
    options.sliders = slider_count > 0 ? sliders : NULL;
    kkh_look drawn = creator->look;
    KKH_TRY(
        kkh_look_randomise(&drawn, kkh_scramble(creator->options.seed) + creator->draws, &options, error));
    if (creator->info.mirrored)
        kkh_look_mirror(&drawn, KKH_MIRROR_RIGHT_TO_LEFT);
    KKH_TRY(commit_tab(creator, tab, &drawn, error));
    creator->draws++;
    return KKH_OK;
}

void kkh_creator_set_mirrored(kkh_creator *creator, bool mirrored)
{
    kkh_creator_release(creator);
    if (creator)
        creator->info.mirrored = mirrored;
}
