#include "creator/search.h"

#include "creator/bindings.h"
#include "creator/generators/generator.h"
#include "creator/history.h"
#include "creator/layout.h"
#include "creator/words/query.h"

bool kkh_sides_are_apart(const kkh_creator *creator, const kkh_binding *slider)
{
    if (slider->twin == KKH_NONE)
        return false;
    /* As before a drag, which evens them out, so that the row does not vanish from under the pointer. */
    const float *values = kkh_history_look(&creator->history)->values;
    return !creator->info.mirrored || values[slider->slider] != values[slider->twin];
}

static bool is_shown(const kkh_creator *creator, const kkh_binding *control)
{
    if (creator->info.guest)
        return control->kind != KKH_BINDS_SLIDER &&
               (control->slot == KKH_LOOK_HAIR || control->slot == KKH_LOOK_CLOTHES);
    if (control->kind != KKH_BINDS_SLIDER)
        return true;
    if (control->twin != KKH_NONE && control->shown.side == KKH_SLIDER_LEFT &&
        !kkh_sides_are_apart(creator, control))
        return false;
    return !(kkh_pack_slider(creator->info.pack, control->slider)->flags & KKH_SLIDER_ADULT_ONLY) ||
           !kkh_look_is_minor(&creator->look);
}

static bool names_control(const kkh_creator *creator, const kkh_control *control, const kkh_term *term)
{
    const char *side = control->side == KKH_SLIDER_LEFT ? "left" : control->side ? "right" : "";
    const char *const texts[] = {
        control->label,     control->section,    kkh_creator_translate(creator, side),
        control->low_label, control->high_label, creator->layout.tabs[control->tab].label};
    for (size_t text = 0; text < KKH_COUNT_OF(texts); text++)
        if (kkh_term_is_in(term, texts[text]))
            return true;
    return false;
}

static bool names_option(const kkh_option *option, const kkh_term *term)
{
    return kkh_term_is_in(term, option->label) || kkh_term_is_in(term, option->group);
}

/* The swatches of what is not worn would bury the rest, and a generator may repeat another's options. */
static bool has_searchable_options(const kkh_creator *creator, const kkh_binding *control)
{
    if (control->generator)
        return control->generator->is_searched;
    const kkh_look_item *item =
        control->kind == KKH_BINDS_PROPERTY ? kkh_binding_item(creator, control, &creator->look) : NULL;
    return control->kind == KKH_BINDS_ITEM || item;
}

static bool matches(const kkh_creator *creator, const kkh_binding *control, const kkh_query *query,
                    bool by_description)
{
    const kkh_control *shown = &control->shown;
    for (const kkh_term *term = query->terms; term < query->terms + query->term_count; term++) {
        bool found = names_control(creator, shown, term) ||
                     (by_description && kkh_term_is_in(term, shown->description));
        const uint32_t options = !found && has_searchable_options(creator, control) ? shown->option_count : 0;
        for (uint32_t option = 0; !found && option < options; option++)
            found = names_option(&shown->options[option], term);
        if (!found)
            return false;
    }
    return true;
}

static void read_query(const kkh_creator *creator, const char *search, kkh_query *query)
{
    kkh_query_read(query, search, &creator->words);
    kkh_query_add_synonyms(query, &creator->english);
}

uint32_t kkh_creator_list(const kkh_creator *creator, uint32_t tab, const char *search, uint32_t *controls,
                          uint32_t capacity)
{
    if (!creator)
        return 0;
    kkh_query query;
    read_query(creator, search, &query);
    uint32_t count = 0;
    for (int pass = 0; pass < 2 && count == 0; pass++) {
        for (uint32_t at = 0; at < creator->layout.control_count; at++) {
            const kkh_binding *control = &creator->layout.controls[at];
            if ((tab != KKH_NONE && control->shown.tab != tab) || !is_shown(creator, control) ||
                !matches(creator, control, &query, pass == 1))
                continue;
            if (controls && count < capacity)
                controls[count] = at;
            count++;
        }
    }
    return count;
}

/* A word that names the control, as "hair" does in "curly hair", narrows nothing. */
static bool option_matches(const kkh_creator *creator, const kkh_control *control, uint32_t option,
                           const kkh_query *query)
{
    for (const kkh_term *term = query->terms; term < query->terms + query->term_count; term++)
        if (!names_option(&control->options[option], term) && !names_control(creator, control, term))
            return false;
    return true;
}

uint32_t kkh_creator_list_options(const kkh_creator *creator, uint32_t control, const char *search,
                                  uint32_t *options, uint32_t capacity)
{
    const kkh_control *shown = kkh_creator_control(creator, control);
    if (!shown)
        return 0;
    kkh_query query;
    read_query(creator, search, &query);
    uint32_t count = 0;
    for (int pass = 0; pass < 2 && count == 0; pass++) {
        for (uint32_t at = 0; at < shown->option_count; at++) {
            if (pass == 0 && !option_matches(creator, shown, at, &query))
                continue;
            if (options && count < capacity)
                options[count] = at;
            count++;
        }
    }
    return count;
}
