/* A look's list of items, and the general calls on it. */
#include "base/maths.h"
#include "look/look.h"

#include <stdio.h>
#include <string.h>

size_t kkh_look_printable_length(kkh_span text, size_t most)
{
    size_t length = 0;
    while (length < text.length) {
        const kkh_span rest = {text.start + length, text.length - length};
        const size_t size = kkh_printable_character(rest.start, rest.length);
        /* MakeHuman's reader ends a line at Unicode's line and paragraph separators. */
        if (size == 0 || length + size > most || kkh_span_starts_with(rest, "\xE2\x80\xA8") ||
            kkh_span_starts_with(rest, "\xE2\x80\xA9"))
            break;
        length += size;
    }
    return length;
}

/* `text` may lie in `to`. */
static kkh_status copy_name(char to[KKH_LOOK_NAME_SIZE], kkh_span text, kkh_status refusal, kkh_error *error)
{
    text = kkh_span_trim(text);
    if (text.length >= KKH_LOOK_NAME_SIZE)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the name \"%.*s...\" is over %d bytes long",
                        KKH_SPAN_ARGS(text), KKH_LOOK_NAME_SIZE - 1);
    if (kkh_look_printable_length(text, text.length) != text.length)
        return kkh_fail(error, refusal, "the name \"%.*s\" is not printable UTF-8 on one line",
                        KKH_SPAN_ARGS(text));
    memmove(to, text.start, text.length);
    memset(to + text.length, 0, KKH_LOOK_NAME_SIZE - text.length);
    return KKH_OK;
}

kkh_status kkh_look_name_item(kkh_look_item *item, kkh_span name, kkh_status refusal, kkh_error *error)
{
    KKH_TRY(copy_name(item->name, name, refusal, error));
    memset(item->uuid, 0, sizeof item->uuid);
    return KKH_OK;
}

/* MakeHuman names a skin only by the path of its .mhmat, which is usually skins/NAME/NAME.mhmat. */
static void name_skin_after_material(kkh_look_item *skin)
{
    kkh_span name = kkh_span_of(skin->material);
    for (const char *at = skin->material; *at; at++)
        if (*at == '/' || *at == '\\')
            name = kkh_span_of(at + 1);
    if (kkh_span_ends_with_any_case(name, ".mhmat"))
        name.length -= strlen(".mhmat");
    if (kkh_span_equals_any_case(name, "default")) /* MakeHuman's way to say that none is chosen */
        name.length = 0;
    (void)kkh_look_name_item(skin, name, KKH_ERROR_FORMAT, NULL);

    char usual[3 * KKH_LOOK_NAME_SIZE];
    (void)snprintf(usual, sizeof usual, "skins/%s/%s.mhmat", skin->name, skin->name);
    if (strcmp(usual, skin->material) == 0 && !strchr(usual, ' '))
        skin->material[0] = '\0';
}

kkh_status kkh_item_set_material(kkh_look_item *item, kkh_span path, kkh_error *error)
{
    KKH_TRY(copy_name(item->material, path, KKH_ERROR_FORMAT, error));
    if (item->slot == KKH_LOOK_SKIN && item->material[0])
        name_skin_after_material(item);
    if (!item->name[0])
        item->material[0] = '\0';
    return KKH_OK;
}

void kkh_item_store(kkh_look_item *item, const kkh_property_row *property, const float *value)
{
    KKH_ASSERT(property->place < (property->shown.is_colour ? KKH_ITEM_COLOURS : KKH_ITEM_NUMBERS));
    memmove((float *)kkh_item_value(item, property), value, kkh_property_width(property) * sizeof *value);
}

kkh_look_item kkh_item_blank(kkh_look_slot slot)
{
    kkh_look_item item = {.slot = slot};
    for (size_t at = 0; at < (size_t)KKH_ITEM_COLOURS * 3; at++)
        item.colours[at / 3][at % 3] = KKH_NO_COLOUR;
    KKH_EACH_PROPERTY (property, slot)
        kkh_item_store(&item, property, kkh_property_default(property));
    return item;
}

bool kkh_items_equal(const kkh_look_item *a, const kkh_look_item *b)
{
    if (a->slot != b->slot || strcmp(a->name, b->name) != 0 || strcmp(a->uuid, b->uuid) != 0 ||
        strcmp(a->material, b->material) != 0)
        return false;
    KKH_EACH_PROPERTY (property, a->slot)
        if (!kkh_property_equals(property, kkh_item_value(a, property), kkh_item_value(b, property)))
            return false;
    return true;
}

uint32_t kkh_look_find(const kkh_look *look, kkh_look_slot slot, kkh_span name)
{
    for (uint32_t index = 0; index < kkh_look_count(look, slot); index++)
        if (kkh_span_equals(name, kkh_look_at(look, slot, index)->name))
            return index;
    return KKH_NONE;
}

kkh_status kkh_look_put(kkh_look *look, const kkh_look_item *item, kkh_error *error)
{
    const kkh_look_slot slot = item->slot;
    const kkh_slot_row *row = kkh_slot_row_of(slot);
    const uint32_t index = kkh_slot_is_list(slot) ? kkh_look_find(look, slot, kkh_span_of(item->name)) : 0;
    if (index != KKH_NONE) {
        *kkh_look_edit(look, slot, index) = *item;
        return KKH_OK;
    }
    KKH_ASSERT(item->name[0]);
    if (kkh_look_count(look, slot) == row->shown.capacity)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a look holds %u %ss, so \"%s\" is one too many",
                        (unsigned)row->shown.capacity, row->noun, item->name);
    KKH_ASSERT(kkh_look_item_count(look) < KKH_LOOK_ITEMS);
    const uint32_t end = look->first_item[slot + 1];
    memmove(&look->items[end + 1], &look->items[end], (kkh_look_item_count(look) - end) * sizeof *item);
    look->items[end] = *item;
    for (uint32_t later = (uint32_t)slot + 1; later <= KKH_SLOT_COUNT; later++)
        look->first_item[later]++;
    return KKH_OK;
}

void kkh_look_remove(kkh_look *look, kkh_look_slot slot, uint32_t index)
{
    kkh_look_item *item = kkh_look_edit(look, slot, index);
    if (!kkh_slot_is_list(slot)) {
        item->name[0] = item->uuid[0] = item->material[0] = '\0';
        return;
    }
    memmove(item, item + 1, (kkh_look_item_count(look) - look->first_item[slot] - index - 1) * sizeof *item);
    for (uint32_t later = (uint32_t)slot + 1; later <= KKH_SLOT_COUNT; later++)
        look->first_item[later]--;
}

kkh_status kkh_look_add_item(kkh_look *look, kkh_look_slot slot, const char *name, kkh_error *error)
{
    if (!look || !name || !kkh_look_slot_info(slot))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look or the name is NULL, or the slot is unknown");
    const bool is_list = kkh_slot_is_list(slot);
    kkh_look_item item = is_list ? kkh_item_blank(slot) : *kkh_look_at(look, slot, 0);
    KKH_TRY(kkh_look_name_item(&item, kkh_span_of(name), KKH_ERROR_ARGUMENT, error));
    if (is_list && !item.name[0])
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a %s needs a name", kkh_slot_row_of(slot)->noun);
    if (kkh_look_find(look, slot, kkh_span_of(item.name)) != KKH_NONE)
        return KKH_OK;
    item.material[0] = '\0';
    return kkh_look_put(look, &item, error);
}

/* A NULL name is the slot's last item. */
static uint32_t find_any(const kkh_look *look, kkh_look_slot slot, const char *name)
{
    if (name)
        return kkh_look_find(look, slot, kkh_span_trim(kkh_span_of(name)));
    return kkh_look_count(look, slot) > 0 ? kkh_look_count(look, slot) - 1 : KKH_NONE;
}

kkh_status kkh_look_remove_item(kkh_look *look, kkh_look_slot slot, const char *name)
{
    if (!look || !kkh_look_slot_info(slot))
        return KKH_ERROR_ARGUMENT;
    if (!name) {
        for (uint32_t index = kkh_look_count(look, slot); index-- > 0;)
            kkh_look_remove(look, slot, index);
        return KKH_OK;
    }
    const uint32_t index = find_any(look, slot, name);
    if (index == KKH_NONE)
        return KKH_ERROR_NOT_FOUND;
    kkh_look_remove(look, slot, index);
    return KKH_OK;
}

const char *kkh_look_get_item(const kkh_look *look, kkh_look_slot slot, uint32_t index)
{
    return look && kkh_look_slot_info(slot) && index < kkh_look_count(look, slot)
               ? kkh_look_at(look, slot, index)->name
               : NULL;
}

kkh_status kkh_look_set_property(kkh_look *look, kkh_look_slot slot, const char *item, const char *property,
                                 const float *value, kkh_error *error)
{
    if (!look || !property || !kkh_look_slot_info(slot))
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "the look or the property is NULL, or the slot is unknown");
    const char *noun = kkh_slot_row_of(slot)->noun;
    const uint32_t index = find_any(look, slot, item);
    const kkh_property_row *row = kkh_property_named(slot, kkh_span_of(property));
    if (index == KKH_NONE)
        return kkh_fail(error, KKH_ERROR_NOT_FOUND, "the look has no %s \"%s\"", noun, item ? item : "");
    if (!row)
        return kkh_fail(error, KKH_ERROR_NOT_FOUND, "\"%s\" is no property of the %s", property, noun);
    float clamped[3];
    for (size_t at = 0; value && at < kkh_property_width(row); at++) {
        if (isnan(value[at]))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "the %s of the %s is not a number", property, noun);
        clamped[at] = kkh_clamp(value[at], row->shown.minimum, row->shown.maximum);
    }
    kkh_item_store(kkh_look_edit(look, slot, index), row, value ? clamped : kkh_property_default(row));
    return KKH_OK;
}

const float *kkh_look_get_property(const kkh_look *look, kkh_look_slot slot, const char *item,
                                   const char *property)
{
    if (!look || !property || !kkh_look_slot_info(slot))
        return NULL;
    const uint32_t index = find_any(look, slot, item);
    const kkh_property_row *row = kkh_property_named(slot, kkh_span_of(property));
    if (index == KKH_NONE || !row)
        return NULL;
    const kkh_look_item *found = kkh_look_at(look, slot, index);
    return row->shown.is_colour ? kkh_item_colour(found, row->place, NULL) : kkh_item_value(found, row);
}
