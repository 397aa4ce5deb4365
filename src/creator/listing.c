/* What a UI asks in order to draw: what controls there are, and how each stands. */
#include "creator/bindings.h"
#include "creator/generators/generator.h"
#include "creator/layout.h"
#include "creator/search.h"
#include "creator/units.h"
#include "image/image.h"

#include <stdio.h>
#include <string.h>

const kkh_tab *kkh_creator_tab(const kkh_creator *creator, uint32_t tab)
{
    return creator && tab < creator->layout.tab_count ? &creator->layout.tabs[tab] : NULL;
}

const kkh_control *kkh_creator_control(const kkh_creator *creator, uint32_t control)
{
    const kkh_binding *binding = kkh_creator_binding(creator, control, NULL);
    return binding ? &binding->shown : NULL;
}

uint32_t kkh_creator_find(const kkh_creator *creator, const char *name)
{
    for (uint32_t at = 0; creator && name && at < creator->layout.control_count; at++)
        if (strcmp(creator->layout.controls[at].shown.name, name) == 0)
            return at;
    return KKH_NONE;
}

static void describe_slider(const kkh_creator *creator, const kkh_binding *control, kkh_control_state *state)
{
    const kkh_look *look = &creator->look;
    const float *value = control->generator ? NULL : kkh_binding_value(creator, control, look);
    state->value = control->generator ? control->generator->value(creator, control)
                   : value            ? *value
                                      : control->shown.default_value;
    state->enabled =
        !kkh_binds_items(control) || (value && kkh_binding_item(creator, control, look)->name[0]);
    state->uneven = control->kind == KKH_BINDS_SLIDER && kkh_sides_are_apart(creator, control);
    kkh_units_write(creator, control, state->value, state->text, sizeof state->text);
}

static void describe_colour(const kkh_creator *creator, const kkh_binding *control, kkh_control_state *state)
{
    const float *colour = kkh_binding_value(creator, control, &creator->look);
    state->enabled = colour != NULL;
    if (!colour)
        return;
    memcpy(state->colour, colour, sizeof state->colour);
    (void)snprintf(state->text, sizeof state->text, "#%02x%02x%02x", kkh_channel_to_byte(colour[0]),
                   kkh_channel_to_byte(colour[1]), kkh_channel_to_byte(colour[2]));
}

static uint64_t mix(uint64_t hash, const float *values, size_t count)
{
    return kkh_content_id(hash, values, count * sizeof *values);
}

/* Covers what a small picture can show: the build and the colours, but no detail of the face. */
static uint64_t samples_stamp(const kkh_creator *creator, const kkh_binding *control)
{
    const kkh_look *look = &creator->look;
    uint64_t hash = mix((uintptr_t)creator->info.guest, kkh_look_skin(look), 3);
    for (int macro = 0; macro < KKH_MACRO_COUNT; macro++)
        hash = mix(hash, &(float){kkh_look_macro(look, (kkh_macro)macro)}, 1);
    for (size_t at = 0; !kkh_slot_is_list(control->slot) && at < KKH_ITEM_COLOURS; at++)
        hash = mix(hash, kkh_look_at(look, control->slot, 0)->colours[at], 3);
    const kkh_look_item *item =
        control->kind == KKH_BINDS_PROPERTY ? kkh_binding_item(creator, control, look) : NULL;
    for (size_t at = 0; item && at < KKH_ITEM_COLOURS; at++) /* its samples are of what is worn */
        hash = mix(hash, item->colours[at], 3);
    return item ? kkh_content_id(hash, item->name, strlen(item->name)) : hash;
}

static bool is_chosen(const kkh_creator *creator, const kkh_binding *control, uint32_t option)
{
    if (!control->generator)
        return kkh_binding_has(creator, control, &creator->look, &control->shown.options[option]);
    return control->generator->has && control->generator->has(creator, control, option);
}

static void describe_choice(const kkh_creator *creator, const kkh_binding *control, kkh_control_state *state)
{
    state->enabled =
        control->kind != KKH_BINDS_PROPERTY || kkh_binding_item(creator, control, &creator->look);
    state->samples = control->generator && control->generator->stamp
                         ? control->generator->stamp(creator, control)
                         : samples_stamp(creator, control);
    for (uint32_t at = 0; at < control->shown.option_count && !state->text[0]; at++) {
        const kkh_option *option = &control->shown.options[at];
        if (is_chosen(creator, control, at))
            memcpy(state->text, option->label,
                   kkh_look_printable_length(kkh_span_of(option->label), sizeof state->text - 1));
    }
}

static bool is_slider_changed(const kkh_creator *creator, const kkh_binding *control)
{
    const float *now = creator->look.values, *plain = creator->plain.values;
    return now[control->slider] != plain[control->slider] ||
           (creator->info.mirrored && control->twin != KKH_NONE &&
            now[control->twin] != plain[control->twin]);
}

static bool is_item_changed(const kkh_creator *creator, const kkh_binding *control)
{
    kkh_look reset = creator->look;
    kkh_binding_reset(creator, control, &reset);
    return !kkh_look_equals(&reset, &creator->look);
}

kkh_control_state kkh_creator_state(const kkh_creator *creator, uint32_t control)
{
    kkh_control_state state = {0};
    const kkh_binding *binding = kkh_creator_binding(creator, control, NULL);
    if (!binding)
        return state;
    if (binding->shown.kind == KKH_CONTROL_SLIDER)
        describe_slider(creator, binding, &state);
    else if (binding->shown.kind == KKH_CONTROL_SWITCHES)
        state.enabled = true;
    else
        (binding->shown.kind == KKH_CONTROL_COLOUR ? describe_colour : describe_choice)(creator, binding,
                                                                                        &state);
    if (!binding->generator)
        state.changed =
            (binding->kind == KKH_BINDS_SLIDER ? is_slider_changed : is_item_changed)(creator, binding);
    return state;
}

bool kkh_creator_is_chosen(const kkh_creator *creator, uint32_t control, uint32_t option)
{
    const kkh_binding *binding = kkh_creator_binding(creator, control, NULL);
    return binding && option < binding->shown.option_count && is_chosen(creator, binding, option);
}
