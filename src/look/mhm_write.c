/* Writing MakeHuman's .mhm. What MakeHuman cannot know goes in "# kkhuman" comments. */
#include "base/decimal.h"
#include "look/save.h"

#include <string.h>

static const float white[3] = {1.0f, 1.0f, 1.0f};

static bool colours_differ(const float a[3], const float b[3])
{
    return a[0] != b[0] || a[1] != b[1] || a[2] != b[2];
}

static void write_channels(kkh_writer *out, const float colour[3])
{
    for (size_t channel = 0; channel < 3; channel++)
        kkh_write_format(out, " %s", kkh_decimal(colour[channel]).text);
}

static void write_colour(kkh_writer *out, const char *key, const float colour[3])
{
    kkh_write_text(out, key);
    write_channels(out, colour);
    kkh_write_text(out, "\n");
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

/* MakeHuman finds an asset by its uuid alone, so only one that has a uuid gets a line that it reads.
 * `colour` is NULL for all but garments. */
static void write_item(kkh_writer *out, const char *key, const kkh_look_item *item, const float *colour)
{
    if (!item->name[0])
        return;
    if (!item->uuid[0]) {
        kkh_write_format(out, "# kkhuman %s", key);
        if (colour)
            write_channels(out, colour);
        kkh_write_format(out, " %s\n", item->name);
        return;
    }
    if (!is_plain_word(item->name) || (colour && colours_differ(colour, white))) {
        kkh_write_format(out, "# kkhuman next %s", item->uuid);
        write_channels(out, colour ? colour : white);
        kkh_write_format(out, " %s\n", item->name);
    }
    kkh_write_format(out, "%s ", key);
    for (const char *at = item->name; *at; at++)
        kkh_write_u8(out, (uint8_t)(is_plain(*at) ? *at : '_'));
    kkh_write_format(out, " %s\n", item->uuid);
}

static void write_skin(kkh_writer *out, const kkh_look *look)
{
    const kkh_look_item *skin = &look->assets[KKH_LOOK_SKIN];
    const bool implies_path = skin->name[0] && is_plain_word(skin->name) && !strpbrk(skin->name, "/\\") &&
                              !kkh_span_equals_any_case(kkh_span_of(skin->name), "default") &&
                              2 * strlen(skin->name) + strlen("skins//.mhmat") < KKH_LOOK_NAME_SIZE;
    if (look->skin_file[0]) {
        kkh_write_format(out, "skinMaterial %s\n", look->skin_file);
    } else if (implies_path) {
        kkh_write_format(out, "skinMaterial skins/%s/%s.mhmat\n", skin->name, skin->name);
    } else {
        kkh_write_text(out, "skinMaterial skins/default.mhmat\n");
        write_item(out, "skin", skin, NULL);
    }
}

static void write_modifiers(kkh_writer *out, const kkh_look *look)
{
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        const kkh_slider *shown = &look->pack->sliders[slider].shown;
        if ((shown->flags & KKH_SLIDER_MACRO) || look->values[slider] != shown->default_value)
            kkh_write_format(out, "modifier %s %s\n", shown->name, kkh_decimal(look->values[slider]).text);
    }
    kkh_look settled = *look;
    if (kkh_look_settle_ancestry(&settled, KKH_ANCESTRY_ROUNDING))
        kkh_write_text(out, "# kkhuman keepAncestry\n");
}

static void write_colours(kkh_writer *out, const kkh_look *look)
{
    kkh_look usual;
    kkh_look_init(&usual, NULL);
    if (colours_differ(look->skin, usual.skin)) /* these two keys are kk-engine's */
        write_colour(out, "skinColor", look->skin);
    if (colours_differ(look->iris, usual.iris))
        write_colour(out, "eyeColor", look->iris);
    if (colours_differ(look->hair_root, look->hair.uuid[0] ? white : usual.hair_root) ||
        colours_differ(look->hair_tip, look->hair.uuid[0] ? white : usual.hair_tip)) {
        write_colour(out, "# kkhuman hairRoot", look->hair_root);
        write_colour(out, "# kkhuman hairTip", look->hair_tip);
    }
    if (look->hair_length != usual.hair_length)
        kkh_write_format(out, "# kkhuman hairLength %s\n", kkh_decimal(look->hair_length).text);
}

void kkh_look_write_mhm(const kkh_look *look, kkh_writer *out)
{
    /* MakeHuman refuses a version that is later than its own, and 1.3 reads 1.2 as it reads itself. */
    kkh_write_text(out, "# Written by libkkhuman\nversion v1.2.0\n");
    write_modifiers(out, look);
    for (int slot = KKH_LOOK_EYES; slot < KKH_LOOK_SLOTS; slot++)
        write_item(out, kkh_save_slot_key((kkh_look_slot)slot), &look->assets[slot], NULL);
    write_item(out, "hair", &look->hair, NULL);
    for (uint32_t at = 0; at < look->garment_count; at++)
        write_item(out, "clothes", &look->garments[at].item, look->garments[at].colour);
    kkh_write_text(out, "clothesHideFaces True\n");
    write_skin(out, look);
    write_colours(out, look);
    kkh_write_text(out, "subdivide False\n");
}
