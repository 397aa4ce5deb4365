#include "creator/layout.h"

#include "creator/generators/generator.h"
#include "creator/options.h"
#include "creator/scenery.h"

#include <string.h>

enum {
    MOST_JSON_VALUES = 4096
};

typedef struct layout_reader {
    kkh_creator *creator;
    kkh_layout *layout;
    const cJSON *swatches;
    const cJSON *section_views;
    const char *section;
    bool placed[KKH_MAX_SLIDERS];
} layout_reader;

const kkh_binding *kkh_creator_binding(const kkh_creator *creator, uint32_t control, kkh_error *error)
{
    if (creator && control < creator->layout.control_count)
        return &creator->layout.controls[control];
    kkh_set_error(error, KKH_ERROR_ARGUMENT, "the creator is NULL, or has no control %u", (unsigned)control);
    return NULL;
}

static const char *text_of(layout_reader *read, const cJSON *item)
{
    return cJSON_IsString(item) ? kkh_arena_string(&read->creator->arena, item->valuestring) : "";
}

static void add_control(layout_reader *read, const kkh_binding *control)
{
    kkh_layout *layout = read->layout;
    kkh_binding *controls =
        kkh_arena_grow(&read->creator->arena, layout->controls, layout->control_count + 1, sizeof *controls);
    if (!controls)
        return;
    layout->controls = controls;
    controls[layout->control_count++] = *control;
}

static bool is_offered(const layout_reader *read, uint32_t slider)
{
    return slider != KKH_NONE && !read->creator->rules.banned[slider] &&
           !(kkh_pack_slider(read->creator->info.pack, slider)->flags & KKH_SLIDER_HIDDEN);
}

static void add_slider(layout_reader *read, kkh_binding control, uint32_t slider)
{
    if (!is_offered(read, slider) || read->placed[slider])
        return;
    const kkh_creator *creator = read->creator;
    const kkh_slider *shown = kkh_pack_slider(creator->info.pack, slider);
    const bool is_age = slider == kkh_look_macro_slider(&creator->look, KKH_MACRO_AGE);
    read->placed[slider] = true;
    control.slider = slider;
    control.twin = is_offered(read, shown->mirror) ? shown->mirror : KKH_NONE;
    control.shown.name = shown->name;
    control.shown.minimum = is_age ? creator->rules.min_age : shown->minimum;
    control.shown.maximum = is_age ? creator->rules.max_age : shown->maximum;
    control.shown.default_value =
        kkh_clamp(shown->default_value, control.shown.minimum, control.shown.maximum);
    control.shown.side = shown->flags & (KKH_SLIDER_LEFT | KKH_SLIDER_RIGHT);
    add_control(read, &control);
    add_slider(read, control, control.twin);
}

static void offer_swatches(layout_reader *read, const cJSON *palette, kkh_control *control)
{
    kkh_option *options = KKH_NEW(&read->creator->arena, kkh_option, (size_t)cJSON_GetArraySize(palette));
    const cJSON *swatch = NULL;
    control->options = options;
    cJSON_ArrayForEach (swatch, palette) {
        float bytes[3];
        if (!options || !kkh_json_to_floats(swatch, bytes, 3))
            continue;
        options[control->option_count++] =
            (kkh_option){"",
                         kkh_arena_string(&read->creator->arena, swatch->string),
                         "",
                         {bytes[0] / 255.0f, bytes[1] / 255.0f, bytes[2] / 255.0f}};
    }
}

/* A number that stands for one of a few things is a choice. An option's place is its value. */
static void offer_numbers(layout_reader *read, const cJSON *labels, kkh_control *control)
{
    kkh_option *options = KKH_NEW(&read->creator->arena, kkh_option, (size_t)cJSON_GetArraySize(labels));
    const cJSON *label = NULL;
    control->kind = KKH_CONTROL_CHOICE;
    control->options = options;
    cJSON_ArrayForEach (label, labels)
        if (options)
            options[control->option_count++] =
                (kkh_option){.name = kkh_arena_string(&read->creator->arena, label->string),
                             .label = text_of(read, label),
                             .group = ""};
}

/* A place is one of the look's slots, or one of the wardrobe's within the clothes. */
static bool bind_place(kkh_span place, kkh_binding *control)
{
    for (uint32_t slot = 0; kkh_garment_slot_name((kkh_garment_slot)slot); slot++)
        if (kkh_span_equals(place, kkh_garment_slot_name((kkh_garment_slot)slot)))
            control->garment_slot = slot;
    const uint32_t slot = control->garment_slot != KKH_NONE ? KKH_LOOK_CLOTHES : kkh_slot_named(place);
    if (slot != KKH_NONE)
        control->slot = (kkh_look_slot)slot;
    return slot != KKH_NONE;
}

/* "PLACE" chooses an item and "PLACE-PROPERTY" edits one. False for anything else, which names a slider. */
static bool bind_key(const char *key, kkh_binding *control)
{
    const char *dash = strrchr(key, '-');
    if (bind_place(kkh_span_of(key), control)) {
        control->kind = KKH_BINDS_ITEM;
    } else if (dash && bind_place((kkh_span){key, (size_t)(dash - key)}, control)) {
        control->kind = KKH_BINDS_PROPERTY;
        control->property = kkh_property_named(control->slot, kkh_span_of(dash + 1));
        KKH_ASSERT(control->property);
    }
    return control->kind != KKH_BINDS_SLIDER;
}

static void read_property(layout_reader *read, const cJSON *entry, kkh_binding *control)
{
    const kkh_property *property = &control->property->shown;
    if (property->is_colour) {
        control->shown.kind = KKH_CONTROL_COLOUR;
        control->lightened =
            kkh_property_named(control->slot, kkh_span_of(kkh_json_get_string(entry, "lightens", "")));
        offer_swatches(read, kkh_json_get(read->swatches, kkh_json_get_string(entry, "swatches", "")),
                       &control->shown);
        return;
    }
    control->shown.minimum = kkh_json_get_float(entry, "minimum", property->minimum);
    control->shown.maximum = kkh_json_get_float(entry, "maximum", property->maximum);
    control->shown.default_value = property->default_value;
    if (kkh_json_get(entry, "options"))
        offer_numbers(read, kkh_json_get(entry, "options"), &control->shown);
}

static kkh_view view_named(const char *name, kkh_view fallback)
{
    static const char *const views[] = {"body", "back", "face", "profile", "torso", "hair", "feet"};
    for (size_t view = 0; view < KKH_COUNT_OF(views); view++)
        if (strcmp(views[view], name) == 0)
            return (kkh_view)view;
    return fallback;
}

static kkh_binding blank_control(const layout_reader *read)
{
    const uint32_t tab = read->layout->tab_count - 1;
    const char *view = read->section ? kkh_json_get_string(read->section_views, read->section, "") : "";
    return (kkh_binding){.shown = {.tab = tab,
                                   .section = read->section,
                                   .view = view_named(view, read->layout->tabs[tab].view)},
                         .slider = KKH_NONE,
                         .twin = KKH_NONE,
                         .garment_slot = KKH_NONE};
}

static void read_generator(layout_reader *read, const cJSON *entry, kkh_binding control)
{
    control.kind = KKH_BINDS_GENERATOR;
    control.generator = kkh_generator_named(kkh_json_get_string(entry, "makes", ""));
    if (!control.generator)
        return;
    control.which = (uint32_t)kkh_json_get_float(entry, "which", 0.0f);
    control.shown.name = kkh_arena_string(&read->creator->arena, entry->string);
    control.shown.kind = control.generator->kind;
    control.shown.minimum = kkh_json_get_float(entry, "minimum", 0.0f);
    control.shown.maximum = kkh_json_get_float(entry, "maximum", 0.0f);
    control.generator->offer(read->creator, entry, &control);
    if (control.shown.kind == KKH_CONTROL_SLIDER || control.shown.option_count > 0)
        add_control(read, &control);
}

static void read_control(layout_reader *read, const cJSON *entry)
{
    const cJSON *ends = kkh_json_get(entry, "ends");
    kkh_binding control = blank_control(read);
    control.shown.label = text_of(read, kkh_json_get(entry, "label"));
    control.shown.description = text_of(read, kkh_json_get(entry, "about"));
    control.shown.low_label = text_of(read, cJSON_GetArrayItem(ends, 0));
    control.shown.high_label = text_of(read, cJSON_GetArrayItem(ends, 1));
    const cJSON *picture = kkh_json_get(entry, "picture");
    control.close_up =
        (kkh_close_up){view_named(kkh_json_get_string(picture, "view", ""), KKH_VIEW_FACE),
                       kkh_json_get_float(picture, "yaw", 0.0f), kkh_json_get_float(picture, "up", 0.0f),
                       kkh_json_get_float(picture, "ahead", 0.0f), kkh_json_get_float(picture, "span", 1.0f)};
    if (kkh_json_get(entry, "makes")) {
        read_generator(read, entry, control);
        return;
    }
    if (!bind_key(kkh_json_get_string(entry, "edits", entry->string), &control)) {
        add_slider(read, control,
                   kkh_pack_slider_named(read->creator->info.pack, entry->string, strlen(entry->string)));
        return;
    }
    control.shown.name = kkh_arena_string(&read->creator->arena, entry->string);
    const cJSON *item = kkh_json_get(entry, "item");
    control.item = item ? text_of(read, item) : NULL;
    if (control.garment_slot != KKH_NONE && !kkh_options_any_garment(read->creator, control.garment_slot))
        return;
    if (control.kind == KKH_BINDS_PROPERTY) {
        read_property(read, entry, &control);
    } else {
        control.shown.kind = KKH_CONTROL_CHOICE;
        if (!kkh_options_fill(read->creator, entry, &control))
            return;
    }
    add_control(read, &control);
}

/* A section whose choice offers nothing but "none" goes, with the colour or length that comes with it. */
static void read_section(layout_reader *read, const cJSON *section)
{
    kkh_layout *layout = read->layout;
    const uint32_t first = layout->control_count;
    const cJSON *entry = NULL;
    read->section = kkh_arena_string(&read->creator->arena, section->string);
    cJSON_ArrayForEach (entry, section)
        read_control(read, entry);
    for (uint32_t at = first; at < layout->control_count; at++)
        if (layout->controls[at].kind == KKH_BINDS_ITEM && layout->controls[at].shown.option_count < 2)
            layout->control_count = first;
}

static bool add_tab(layout_reader *read, kkh_tab tab)
{
    kkh_layout *layout = read->layout;
    kkh_tab *tabs = kkh_arena_grow(&read->creator->arena, layout->tabs, layout->tab_count + 1, sizeof *tabs);
    if (!tabs)
        return false;
    layout->tabs = tabs;
    tabs[layout->tab_count++] = tab;
    return true;
}

static void drop_tab_if_empty(kkh_layout *layout)
{
    if (layout->control_count == 0 ||
        layout->controls[layout->control_count - 1].shown.tab != layout->tab_count - 1)
        layout->tab_count--;
}

/* Sliders that no file has words for: a game's own that ask for the tab `name`, or with NULL any that have
 * `flags`. */
static void add_unlisted_sliders(layout_reader *read, const char *name, uint32_t flags)
{
    const kkh_pack *pack = read->creator->info.pack;
    for (uint32_t slider = 0; slider < pack->info.slider_count; slider++) {
        const kkh_slider *shown = kkh_pack_slider(pack, slider);
        const bool is_custom = (shown->flags & KKH_SLIDER_CUSTOM) != 0;
        if ((shown->flags & flags) != flags ||
            (name && !kkh_span_equals_any_case(kkh_span_of(shown->tab), name)))
            continue;
        const char *slash = strchr(shown->name, '/');
        read->section = is_custom ? "Custom" : shown->group;
        kkh_binding control = blank_control(read);
        control.shown.label = shown->label[0] ? shown->label : slash ? slash + 1 : shown->name;
        control.shown.description = shown->description;
        control.shown.low_label = "Less";
        control.shown.high_label = "More";
        add_slider(read, control, slider);
    }
}

static void read_tab(layout_reader *read, const cJSON *root)
{
    kkh_tab tab = {text_of(read, kkh_json_get(root, "name")), text_of(read, kkh_json_get(root, "label")),
                   view_named(kkh_json_get_string(root, "view", ""), KKH_VIEW_BODY),
                   cJSON_IsTrue(kkh_json_get(root, "paged")), text_of(read, kkh_json_get(root, "group"))};
    if (!add_tab(read, tab))
        return;
    read->section_views = kkh_json_get(root, "views");
    const cJSON *sections = kkh_json_get(root, "sections");
    const cJSON *section = NULL;
    cJSON_ArrayForEach (section, sections)
        read_section(read, section);
    read->section_views = NULL;
    add_unlisted_sliders(read, tab.name, KKH_SLIDER_CUSTOM);
    add_unlisted_sliders(read, tab.label, KKH_SLIDER_CUSTOM);
    drop_tab_if_empty(read->layout);
}

/* A game's own sliders may ask for a tab that no file has, or for none. */
static void add_last_tabs(layout_reader *read)
{
    const kkh_pack *pack = read->creator->info.pack;
    for (uint32_t slider = pack->cooked_slider_count; slider < pack->info.slider_count; slider++) {
        const char *name = kkh_pack_slider(pack, slider)->tab;
        if (!name[0] || read->placed[slider] ||
            !add_tab(read, (kkh_tab){name, name, KKH_VIEW_BODY, false, "More"}))
            continue;
        add_unlisted_sliders(read, name, KKH_SLIDER_CUSTOM);
        drop_tab_if_empty(read->layout);
    }
    static const kkh_tab tabs[] = {{"custom", "Custom", KKH_VIEW_BODY, false, "More"},
                                   {"more", "More", KKH_VIEW_BODY, false, "More"}};
    for (size_t at = 0; at < KKH_COUNT_OF(tabs) && add_tab(read, tabs[at]); at++) {
        add_unlisted_sliders(read, NULL, at == 0 ? KKH_SLIDER_CUSTOM : 0);
        drop_tab_if_empty(read->layout);
    }
}

kkh_status kkh_layout_read(kkh_creator *creator, const kkh_embedded_file *files, kkh_error *error)
{
    layout_reader read = {.creator = creator, .layout = &creator->layout};
    cJSON *swatches = NULL;
    kkh_status status = KKH_OK;
    /* In the order of their paths, which puts all else before the tabs. */
    for (const kkh_embedded_file *file = files; status == KKH_OK && file->path; file++) {
        cJSON *root = NULL;
        if (!kkh_span_starts_with(kkh_span_of(file->path), "creator/"))
            continue;
        if (strcmp(file->path, "creator/synonyms.json") == 0) {
            status = kkh_words_read((kkh_bytes){file->data, file->size}, &creator->arena.allocator,
                                    &creator->english, error);
            continue;
        }
        status =
            kkh_json_parse(file->data, file->size, MOST_JSON_VALUES, &creator->arena.allocator, &root, error);
        if (status != KKH_OK) {
            kkh_error_locate(error, "%s", file->path);
        } else if (strcmp(file->path, "creator/swatches.json") == 0) {
            read.swatches = swatches = root;
        } else {
            if (strcmp(file->path, "creator/outfits.json") == 0)
                kkh_outfits_read(creator, root);
            else if (strcmp(file->path, "creator/scenery.json") == 0)
                kkh_scenery_read(creator, root);
            else
                read_tab(&read, root);
            cJSON_Delete(root);
        }
    }
    cJSON_Delete(swatches);
    KKH_TRY(status);
    add_last_tabs(&read);
    return creator->arena.failed ? kkh_fail_memory(error) : KKH_OK;
}
