/* All of a look but its sliders: colours, hair, garments and assets. */
#include "base/maths.h"
#include "look/look.h"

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

kkh_status kkh_look_name_item(kkh_look_item *item, kkh_span name, kkh_status refusal, kkh_error *error)
{
    name = kkh_span_trim(name);
    if (name.length >= KKH_LOOK_NAME_SIZE)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the name \"%.*s...\" is over %d bytes long",
                        KKH_SPAN_ARGS(name), KKH_LOOK_NAME_SIZE - 1);
    if (kkh_look_printable_length(name, name.length) != name.length)
        return kkh_fail(error, refusal, "the name \"%.*s\" is not printable UTF-8 on one line",
                        KKH_SPAN_ARGS(name));
    kkh_look_item named = {{0}, {0}}; /* `name` may lie in `item` */
    memcpy(named.name, name.start, name.length);
    *item = named;
    return KKH_OK;
}

static bool take_colour(float *to, const float *from)
{
    if (!from || isnan(from[0]) || isnan(from[1]) || isnan(from[2]))
        return false;
    for (size_t channel = 0; channel < 3; channel++)
        to[channel] = kkh_clamp(from[channel], 0.0f, 1.0f);
    return true;
}

const float *kkh_look_get_colour(const kkh_look *look, kkh_look_colour which)
{
    if (!look || (uint32_t)which > KKH_COLOUR_HAIR_TIP)
        return NULL;
    const float *const colours[] = {look->skin, look->iris, look->hair_root, look->hair_tip};
    return colours[which];
}

kkh_status kkh_look_set_colour(kkh_look *look, kkh_look_colour which, const float colour[3])
{
    float *held = (float *)kkh_look_get_colour(look, which);
    return held && take_colour(held, colour) ? KKH_OK : KKH_ERROR_ARGUMENT;
}

/* Choosing what is already chosen keeps its uuid. */
static kkh_status choose(kkh_look_item *item, const char *name, kkh_error *error)
{
    if (name && strcmp(item->name, name) == 0)
        return KKH_OK;
    return kkh_look_name_item(item, kkh_span_of(name ? name : ""), KKH_ERROR_ARGUMENT, error);
}

kkh_status kkh_look_set_hair(kkh_look *look, const char *style, kkh_error *error)
{
    return look ? choose(&look->hair, style, error) : kkh_fail(error, KKH_ERROR_ARGUMENT, "the look is NULL");
}

const char *kkh_look_get_hair(const kkh_look *look)
{
    return look ? look->hair.name : "";
}

kkh_status kkh_look_set_hair_length(kkh_look *look, float length)
{
    if (!look || isnan(length))
        return KKH_ERROR_ARGUMENT;
    look->hair_length = kkh_clamp(length, 0.0f, 2.0f);
    return KKH_OK;
}

float kkh_look_get_hair_length(const kkh_look *look)
{
    return look ? look->hair_length : NAN;
}

/* The garment's index, or the count of garments. */
static uint32_t find_garment(const kkh_look *look, kkh_span name)
{
    uint32_t at = 0;
    while (at < look->garment_count && !kkh_span_equals(name, look->garments[at].item.name))
        at++;
    return at;
}

kkh_status kkh_look_put_on(kkh_look *look, const kkh_look_worn *worn, kkh_error *error)
{
    const uint32_t at = find_garment(look, kkh_span_of(worn->item.name));
    if (at == KKH_LOOK_GARMENTS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a look holds %d garments, so \"%s\" is one too many",
                        KKH_LOOK_GARMENTS, worn->item.name);
    look->garments[at] = *worn;
    if (at == look->garment_count)
        look->garment_count++;
    return KKH_OK;
}

kkh_status kkh_look_wear(kkh_look *look, const char *garment, const float colour[3], kkh_error *error)
{
    if (!look || !garment)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look or the garment is NULL");
    kkh_look_worn worn = {.colour = {0.9f, 0.9f, 0.9f}};
    KKH_TRY(choose(&worn.item, garment, error));
    if (!worn.item.name[0])
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a garment needs a name");
    const uint32_t at = find_garment(look, kkh_span_of(worn.item.name));
    if (at < look->garment_count)
        worn = look->garments[at];
    if (colour && !take_colour(worn.colour, colour))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the colour of \"%s\" is not a number", worn.item.name);
    return kkh_look_put_on(look, &worn, error);
}

kkh_status kkh_look_take_off(kkh_look *look, const char *garment)
{
    if (!look)
        return KKH_ERROR_ARGUMENT;
    if (!garment) {
        look->garment_count = 0;
        return KKH_OK;
    }
    uint32_t at = find_garment(look, kkh_span_trim(kkh_span_of(garment)));
    if (at == look->garment_count)
        return KKH_ERROR_NOT_FOUND;
    for (look->garment_count--; at < look->garment_count; at++)
        look->garments[at] = look->garments[at + 1];
    return KKH_OK;
}

const char *kkh_look_get_garment(const kkh_look *look, uint32_t index, float colour[3])
{
    if (!look || index >= look->garment_count)
        return NULL;
    if (colour)
        memcpy(colour, look->garments[index].colour, sizeof look->garments[index].colour);
    return look->garments[index].item.name;
}

kkh_status kkh_look_set_asset(kkh_look *look, kkh_look_slot slot, const char *name, kkh_error *error)
{
    if (!look || (uint32_t)slot >= KKH_LOOK_SLOTS)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look is NULL or the slot is unknown");
    const bool other_skin = slot == KKH_LOOK_SKIN && (!name || strcmp(name, look->assets[slot].name) != 0);
    KKH_TRY(choose(&look->assets[slot], name, error));
    if (other_skin)
        look->skin_file[0] = '\0';
    return KKH_OK;
}

const char *kkh_look_get_asset(const kkh_look *look, kkh_look_slot slot)
{
    return look && (uint32_t)slot < KKH_LOOK_SLOTS ? look->assets[slot].name : "";
}
