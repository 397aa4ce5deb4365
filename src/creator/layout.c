/* Reading assets/creator into tabs and controls, for one pack and one game's limits. */
#include "creator/creator.h"

#include "base/embedded.h"
#include "base/json.h"

#include <string.h>

enum {
    MOST_JSON_VALUES = 4096
};

#define SHORTEST_HAIR 0.4f
#define LONGEST_HAIR 1.8f

typedef struct reading {
    kkh_creator *creator;
    kkh_layout *layout;
    const cJSON *swatches;
    const char *section;
    bool placed[KKH_MAX_SLIDERS];
} reading;

static const char *text_of(reading *read, const cJSON *item)
{
    return cJSON_IsString(item) ? kkh_arena_string(&read->creator->arena, item->valuestring) : "";
}

static void add_control(reading *read, const kkh_binding *control)
{
    kkh_layout *layout = read->layout;
    kkh_binding *controls =
        kkh_arena_grow(&read->creator->arena, layout->controls, layout->control_count + 1, sizeof *controls);
    if (!controls)
        return;
    layout->controls = controls;
    controls[layout->control_count++] = *control;
}

static bool is_offered(const reading *read, uint32_t slider)
{
    return slider != KKH_NONE && !read->creator->rules.banned[slider] &&
           !(kkh_pack_slider(read->creator->info.pack, slider)->flags & KKH_SLIDER_HIDDEN);
}

static void add_slider(reading *read, kkh_binding control, uint32_t slider)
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

static void offer_swatches(reading *read, const cJSON *palette, kkh_control *control)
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

/* False if the key is no field's, and so a slider's. */
static bool bind_field(const char *key, kkh_binding *control)
{
    static const char *const keys[] = {
        [KKH_FIELD_SKIN] = "skin",           [KKH_FIELD_IRIS] = "iris",
        [KKH_FIELD_HAIR] = "hair",           [KKH_FIELD_HAIR_LENGTH] = "hair-length",
        [KKH_FIELD_HAIR_TIPS] = "hair-tips", [KKH_FIELD_HAIR_COLOUR] = "hair-colour",
        [KKH_FIELD_EXTRAS] = "extras"};
    for (size_t field = 0; field < KKH_COUNT_OF(keys); field++)
        if (keys[field] && strcmp(keys[field], key) == 0)
            control->field = (kkh_field)field;
    for (int slot = 0; kkh_garment_slot_name((kkh_garment_slot)slot); slot++) {
        const char *name = kkh_garment_slot_name((kkh_garment_slot)slot);
        if (!kkh_span_starts_with(kkh_span_of(key), name))
            continue;
        control->slot = (kkh_garment_slot)slot;
        if (strcmp(key, name) == 0)
            control->field = KKH_FIELD_GARMENT;
        else if (strcmp(key + strlen(name), "-colour") == 0)
            control->field = KKH_FIELD_GARMENT_COLOUR;
    }
    return control->field != KKH_FIELD_SLIDER;
}

static kkh_binding blank_control(const reading *read)
{
    return (kkh_binding){.shown = {.tab = read->layout->tab_count - 1, .section = read->section},
                         .slider = KKH_NONE,
                         .twin = KKH_NONE};
}

static void read_control(reading *read, const cJSON *entry)
{
    const cJSON *ends = kkh_json_get(entry, "ends");
    const char *palette = kkh_json_get_string(entry, "swatches", NULL);
    kkh_binding control = blank_control(read);
    control.shown.label = text_of(read, kkh_json_get(entry, "label"));
    control.shown.description = text_of(read, kkh_json_get(entry, "about"));
    control.shown.low_label = text_of(read, cJSON_GetArrayItem(ends, 0));
    control.shown.high_label = text_of(read, cJSON_GetArrayItem(ends, 1));
    if (!bind_field(entry->string, &control)) {
        add_slider(read, control,
                   kkh_pack_slider_named(read->creator->info.pack, entry->string, strlen(entry->string)));
        return;
    }
    control.shown.name = kkh_arena_string(&read->creator->arena, entry->string);
    if (control.field == KKH_FIELD_HAIR_LENGTH) {
        control.shown.minimum = SHORTEST_HAIR;
        control.shown.maximum = LONGEST_HAIR;
        control.shown.default_value = 1.0f;
    } else if (palette) {
        control.shown.kind = KKH_CONTROL_COLOUR;
        offer_swatches(read, kkh_json_get(read->swatches, palette), &control.shown);
    } else {
        control.shown.kind = KKH_CONTROL_CHOICE;
        if (!kkh_layout_offer(read->creator, &control))
            return;
    }
    add_control(read, &control);
}

/* A section whose choice offers nothing but "none" goes, with the colour or length that comes with it. */
static void read_section(reading *read, const cJSON *section)
{
    kkh_layout *layout = read->layout;
    const uint32_t first = layout->control_count;
    const cJSON *entry = NULL;
    read->section = kkh_arena_string(&read->creator->arena, section->string);
    cJSON_ArrayForEach (entry, section)
        read_control(read, entry);
    for (uint32_t at = first; at < layout->control_count; at++)
        if (layout->controls[at].shown.kind == KKH_CONTROL_CHOICE &&
            layout->controls[at].shown.option_count < 2)
            layout->control_count = first;
}

static bool add_tab(reading *read, kkh_tab tab)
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

static void read_tab(reading *read, const cJSON *root)
{
    static const char *const views[] = {"body", "back", "face", "profile", "torso", "hair"};
    kkh_tab tab = {text_of(read, kkh_json_get(root, "name")), text_of(read, kkh_json_get(root, "label")),
                   KKH_VIEW_BODY, cJSON_IsTrue(kkh_json_get(root, "paged"))};
    for (size_t view = 0; view < KKH_COUNT_OF(views); view++)
        if (strcmp(views[view], kkh_json_get_string(root, "view", "")) == 0)
            tab.view = (kkh_view)view;
    if (!add_tab(read, tab))
        return;
    const cJSON *sections = kkh_json_get(root, "sections");
    const cJSON *section = NULL;
    cJSON_ArrayForEach (section, sections)
        read_section(read, section);
    drop_tab_if_empty(read->layout);
}

/* A pack cooked from a game's own targets has sliders that we have no words for. */
static void add_unlisted_sliders(reading *read)
{
    const kkh_pack *pack = read->creator->info.pack;
    if (!add_tab(read, (kkh_tab){"more", "More", KKH_VIEW_BODY, false}))
        return;
    for (uint32_t slider = 0; slider < pack->info.slider_count; slider++) {
        const kkh_slider *shown = kkh_pack_slider(pack, slider);
        const char *slash = strchr(shown->name, '/');
        read->section = shown->group;
        kkh_binding control = blank_control(read);
        control.shown.label = shown->label[0] ? shown->label : slash ? slash + 1 : shown->name;
        control.shown.description = shown->description;
        control.shown.low_label = "Less";
        control.shown.high_label = "More";
        add_slider(read, control, slider);
    }
    drop_tab_if_empty(read->layout);
}

kkh_status kkh_layout_read(kkh_creator *creator, kkh_error *error)
{
    reading read = {.creator = creator, .layout = &creator->layout};
    cJSON *swatches = NULL;
    kkh_status status = KKH_OK;
    /* In the order of their paths, which puts the swatches before the tabs. */
    for (const kkh_embedded_file *file = kkh_embedded_files; status == KKH_OK && file->path; file++) {
        cJSON *root = NULL;
        if (!kkh_span_starts_with(kkh_span_of(file->path), "creator/"))
            continue;
        status =
            kkh_json_parse(file->data, file->size, MOST_JSON_VALUES, &creator->arena.allocator, &root, error);
        if (status != KKH_OK) {
            kkh_error_locate(error, "%s", file->path);
        } else if (strcmp(file->path, "creator/swatches.json") == 0) {
            read.swatches = swatches = root;
        } else {
            read_tab(&read, root);
            cJSON_Delete(root);
        }
    }
    cJSON_Delete(swatches);
    KKH_TRY(status);
    add_unlisted_sliders(&read);
    return creator->arena.failed ? kkh_fail_memory(error) : KKH_OK;
}
