/* Writing MakeHuman's .mhm. What MakeHuman cannot know goes in "# kkhuman" comments. */
#include "base/decimal.h"
#include "look/save.h"

#include <math.h>
#include <string.h>

static const float white[3] = {1.0f, 1.0f, 1.0f};

static void write_numbers(kkh_writer *out, const float *numbers, size_t count)
{
    for (size_t at = 0; at < count; at++)
        kkh_write_format(out, " %s", kkh_decimal(numbers[at]).text);
}

/* MakeHuman splits lines at Unicode's spaces as well as ASCII's. */
static bool is_plain(char character)
{
    return (uint8_t)character > ' ' && (uint8_t)character <= '~';
}

static bool is_plain_word(const char *name)
{
    while (is_plain(*name))
        name++;
    return !*name;
}

/* "KEY NAME UUID", with the name as one word. */
static void write_identity(kkh_writer *out, const char *key, const kkh_look_item *item)
{
    kkh_write_format(out, "%s ", key);
    for (const char *at = item->name; *at; at++)
        kkh_write_u8(out, (uint8_t)(is_plain(*at) ? *at : '_'));
    kkh_write_format(out, " %s", item->uuid);
}

static void write_asset(kkh_writer *out, const kkh_look_item *item)
{
    const float *colour = item->slot == KKH_LOOK_CLOTHES ? item->colours[0] : white;
    if (!is_plain_word(item->name) || colour[0] != 1.0f || colour[1] != 1.0f || colour[2] != 1.0f) {
        kkh_write_format(out, "# kkhuman next %s", item->uuid);
        write_numbers(out, colour, 3);
        kkh_write_format(out, " %s\n", item->name);
    }
    write_identity(out, kkh_slot_row_of(item->slot)->shown.name, item);
    kkh_write_text(out, "\n");
    if (item->material[0]) {
        write_identity(out, "material", item);
        kkh_write_format(out, " %s\n", item->material);
    }
}

/* MakeHuman finds an asset by its uuid alone, so only one that has a uuid gets a line that it reads. */
static void write_item(kkh_writer *out, const kkh_look_item *item)
{
    if (!item->name[0])
        return;
    if (item->uuid[0] && kkh_mhm_has_line(item->slot)) {
        write_asset(out, item);
        return;
    }
    kkh_write_format(out, "# kkhuman %s", kkh_slot_row_of(item->slot)->shown.name);
    if (item->slot == KKH_LOOK_CLOTHES)
        write_numbers(out, item->colours[0], 3);
    kkh_write_format(out, " %s\n", item->name);
    if (item->uuid[0])
        kkh_write_format(out, "# kkhuman uuid %s\n", item->uuid);
    if (item->material[0])
        kkh_write_format(out, "# kkhuman material %s\n", item->material);
}

static void write_skin(kkh_writer *out, const kkh_look_item *skin)
{
    const bool implies_path = skin->name[0] && is_plain_word(skin->name) && !strpbrk(skin->name, "/\\") &&
                              !kkh_span_equals_any_case(kkh_span_of(skin->name), "default") &&
                              2 * strlen(skin->name) + strlen("skins//.mhmat") < KKH_LOOK_NAME_SIZE;
    if (skin->material[0]) {
        kkh_write_format(out, "skinMaterial %s\n", skin->material);
    } else if (implies_path) {
        kkh_write_format(out, "skinMaterial skins/%s/%s.mhmat\n", skin->name, skin->name);
    } else {
        kkh_write_text(out, "skinMaterial skins/default.mhmat\n");
        write_item(out, skin);
    }
}

/* MakeHuman knows a game's two-sided slider only as its two ends. */
static void write_modifier(kkh_writer *out, const kkh_pack *pack, uint32_t slider, float value)
{
    const char *name = pack->sliders[slider].shown.name;
    const uint32_t end = 2 * slider + (value < 0.0f);
    for (uint32_t at = 0; at < pack->slider_end_count; at++)
        if (pack->slider_ends[at].index == end) {
            name = pack->slider_ends[at].name;
            value = fabsf(value);
        }
    kkh_write_format(out, "modifier %s %s\n", name, kkh_decimal(value).text);
}

static void write_modifiers(kkh_writer *out, const kkh_look *look)
{
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        const kkh_slider *shown = &look->pack->sliders[slider].shown;
        if ((shown->flags & KKH_SLIDER_MACRO) || look->values[slider] != shown->default_value)
            write_modifier(out, look->pack, slider, look->values[slider]);
    }
    kkh_look settled = *look;
    if (kkh_look_settle_ancestry(&settled, KKH_ANCESTRY_ROUNDING))
        kkh_write_text(out, "# kkhuman keepAncestry\n");
}

/* Whether a reader would come to this value with no line for it. */
static bool is_implied(const kkh_look_item *item, const kkh_property_row *property)
{
    if (item->slot == KKH_LOOK_CLOTHES && property->shown.is_colour && property->place == 0)
        return true;
    if (item->slot != KKH_LOOK_HAIR || !property->shown.is_colour || !item->uuid[0])
        return kkh_property_equals(property, kkh_item_value(item, property), kkh_property_default(property));
    KKH_EACH_PROPERTY (other, KKH_LOOK_HAIR) /* MakeHuman's hair is untinted unless it has a line of colour */
        if (other->shown.is_colour && other->mhm_key &&
            !kkh_property_equals(other, kkh_item_value(item, other), white))
            return false;
    return true;
}

static void write_properties(kkh_writer *out, const kkh_look_item *item)
{
    KKH_EACH_PROPERTY (property, item->slot) {
        if (is_implied(item, property))
            continue;
        if (property->mhm_key)
            kkh_write_text(out, property->mhm_key);
        else
            kkh_write_format(out, "# kkhuman set %s %s", kkh_slot_row_of(item->slot)->shown.name,
                             property->shown.name);
        write_numbers(out, kkh_item_value(item, property), kkh_property_width(property));
        if (kkh_slot_is_list(item->slot))
            kkh_write_format(out, " %s", item->name);
        kkh_write_text(out, "\n");
    }
}

static void write_lines(kkh_writer *out, const kkh_look *look, const kkh_mhm_others *others)
{
    /* MakeHuman refuses a version that is later than its own, and 1.3 reads 1.2 as it reads itself. */
    kkh_write_text(out, KKH_MHM_SIGNATURE "\nversion v1.2.0\n");
    if (others->head_size > 0)
        kkh_write_bytes(out, others->lines.data, others->head_size);
    write_modifiers(out, look);
    for (uint32_t at = 0; at < kkh_look_item_count(look); at++)
        if (look->items[at].slot != KKH_LOOK_SKIN)
            write_item(out, &look->items[at]);
    write_skin(out, kkh_look_at(look, KKH_LOOK_SKIN, 0));
    for (uint32_t at = 0; at < kkh_look_item_count(look); at++)
        write_properties(out, &look->items[at]);
    if (others->lines.size > others->head_size)
        kkh_write_bytes(out, others->lines.data + others->head_size, others->lines.size - others->head_size);
    if (!others->has_hide_faces)
        kkh_write_text(out, "clothesHideFaces True\n");
    if (!others->has_subdivide)
        kkh_write_text(out, "subdivide False\n");
}

static kkh_status find_others(const kkh_pack *pack, kkh_span source, kkh_mhm_others *others, kkh_error *error)
{
    kkh_look loaded;
    kkh_look_init(&loaded, pack);
    KKH_TRY(kkh_look_read_mhm(&loaded, source, others, NULL, error));
    return others->lines.arena.failed ? kkh_fail_memory(error) : KKH_OK;
}

kkh_status kkh_look_write_mhm(const kkh_look *look, kkh_span source, kkh_writer *out, kkh_error *error)
{
    kkh_mhm_others others = {.lines = {.arena = kkh_arena_make(kkh_look_allocator(look))}};
    const kkh_status status = source.length > 0 ? find_others(look->pack, source, &others, error) : KKH_OK;
    if (status == KKH_OK)
        write_lines(out, look, &others);
    kkh_arena_release(&others.lines.arena);
    return status;
}
