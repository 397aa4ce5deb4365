/* What a UI asks in order to draw: which controls to show, and how each stands. */
#include "base/random.h"
#include "creator/bindings.h"
#include "creator/layout.h"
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

static bool is_letter(char character)
{
    const char lower = kkh_ascii_lower(character);
    return (lower >= 'a' && lower <= 'z') || (unsigned char)character >= 0x80;
}

static bool begins_a_word(kkh_span typed, const char *text)
{
    for (size_t start = 0; text[start]; start++) {
        if (start > 0 && is_letter(text[start - 1]))
            continue;
        size_t same = 0;
        while (same < typed.length &&
               kkh_ascii_lower(text[start + same]) == kkh_ascii_lower(typed.start[same]))
            same++;
        if (same == typed.length)
            return true;
    }
    return false;
}

static bool mentions(const kkh_creator *creator, const kkh_control *control, kkh_span typed)
{
    const char *side = control->side == KKH_SLIDER_LEFT ? "left" : control->side ? "right" : "";
    const char *const texts[] = {
        control->label,     control->section,    side,
        control->low_label, control->high_label, creator->layout.tabs[control->tab].label};
    for (size_t text = 0; text < KKH_COUNT_OF(texts); text++)
        if (begins_a_word(typed, texts[text]))
            return true;
    for (uint32_t option = 1; control->kind == KKH_CONTROL_CHOICE && option < control->option_count; option++)
        if (begins_a_word(typed, control->options[option].label))
            return true;
    return false;
}

static bool matches(const kkh_creator *creator, const kkh_control *control, const char *search)
{
    kkh_span rest = kkh_span_of(search ? search : "");
    for (kkh_span word = kkh_span_take_word(&rest); word.length > 0; word = kkh_span_take_word(&rest))
        if (!mentions(creator, control, word))
            return false;
    return true;
}

static bool is_shown(const kkh_creator *creator, const kkh_binding *control)
{
    if (creator->info.guest)
        return control->kind != KKH_BINDS_SLIDER &&
               (control->slot == KKH_LOOK_HAIR || control->slot == KKH_LOOK_CLOTHES);
    if (control->kind != KKH_BINDS_SLIDER)
        return true;
    if (creator->info.mirrored && control->twin != KKH_NONE && control->shown.side == KKH_SLIDER_LEFT)
        return false;
    return !(kkh_pack_slider(creator->info.pack, control->slider)->flags & KKH_SLIDER_ADULT_ONLY) ||
           !kkh_look_is_minor(&creator->look);
}

uint32_t kkh_creator_list(const kkh_creator *creator, uint32_t tab, const char *search, uint32_t *controls,
                          uint32_t capacity)
{
    uint32_t count = 0;
    for (uint32_t at = 0; creator && at < creator->layout.control_count; at++) {
        const kkh_binding *control = &creator->layout.controls[at];
        if ((tab != KKH_NONE && control->shown.tab != tab) || !is_shown(creator, control) ||
            !matches(creator, &control->shown, search))
            continue;
        if (controls && count < capacity)
            controls[count] = at;
        count++;
    }
    return count;
}

static void describe_slider(const kkh_creator *creator, const kkh_binding *control, kkh_control_state *state)
{
    const kkh_look *look = &creator->look;
    const bool of_pack = control->kind == KKH_BINDS_SLIDER;
    const float *value = kkh_binding_value(creator, control, look);
    state->value = value ? *value : control->shown.default_value;
    state->enabled = of_pack || (value && kkh_binding_item(creator, control, look)->name[0]);
    const int percent = (int)roundf(100.0f * state->value);
    const int years = (int)(kkh_age_to_years(state->value) + 0.001f); /* as ages are told: rounded down */
    if (of_pack && control->slider == kkh_look_macro_slider(look, KKH_MACRO_AGE))
        (void)snprintf(state->text, sizeof state->text, years == 1 ? "%d year" : "%d years", years);
    else if (of_pack && control->slider == kkh_look_macro_slider(look, KKH_MACRO_HEIGHT))
        (void)snprintf(state->text, sizeof state->text, "%d cm", (int)roundf(100.0f * creator->info.height));
    else if (control->shown.minimum < 0.0f)
        (void)snprintf(state->text, sizeof state->text, percent == 0 ? "%d" : "%+d", percent);
    else
        (void)snprintf(state->text, sizeof state->text, "%d%%", percent);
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
    for (size_t at = 0; at < count; at++)
        hash = kkh_scramble(hash + (uint64_t)(int64_t)(values[at] * 4096.0f) + 1);
    return hash;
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

static void describe_choice(const kkh_creator *creator, const kkh_binding *control, kkh_control_state *state)
{
    state->enabled = control->kind == KKH_BINDS_ITEM || kkh_binding_item(creator, control, &creator->look);
    state->samples = samples_stamp(creator, control);
    for (uint32_t at = 0; at < control->shown.option_count && !state->text[0]; at++) {
        const kkh_option *option = &control->shown.options[at];
        if (kkh_binding_has(creator, control, &creator->look, option))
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
    else
        (binding->shown.kind == KKH_CONTROL_COLOUR ? describe_colour : describe_choice)(creator, binding,
                                                                                        &state);
    state.changed =
        (binding->kind == KKH_BINDS_SLIDER ? is_slider_changed : is_item_changed)(creator, binding);
    return state;
}

bool kkh_creator_is_chosen(const kkh_creator *creator, uint32_t control, uint32_t option)
{
    const kkh_binding *binding = kkh_creator_binding(creator, control, NULL);
    return binding && option < binding->shown.option_count &&
           kkh_binding_has(creator, binding, &creator->look, &binding->shown.options[option]);
}
