/* The look as a value, and its sliders. */
#include "look/look.h"

#include "base/maths.h"
#include "look/source.h"

#include <string.h>

/* The Age slider is two straight lines, from 1 to 25 years and from there to 90. */
#define YOUNG_AGE 0.5f
#define YOUNG_YEARS 25.0f
#define YEARS_PER_AGE_WHEN_YOUNGER 48.0f
#define YEARS_PER_AGE_WHEN_OLDER 130.0f

uint32_t kkh_look_slider_count(const kkh_look *look)
{
    return look->pack ? look->pack->info.slider_count : 0;
}

uint32_t kkh_look_cooked_slider_count(const kkh_look *look)
{
    return look->pack ? look->pack->cooked_slider_count : 0;
}

uint32_t kkh_look_macro_slider(const kkh_look *look, kkh_macro macro)
{
    return look->pack ? look->pack->macro_sliders[macro] : KKH_NONE;
}

float kkh_look_macro(const kkh_look *look, kkh_macro macro)
{
    const uint32_t slider = kkh_look_macro_slider(look, macro);
    if (slider != KKH_NONE)
        return look->values[slider];
    return macro >= KKH_MACRO_AFRICAN ? 1.0f / 3.0f : 0.5f;
}

static void set_defaults(kkh_look *look)
{
    uint8_t count = 0;
    KKH_EACH_SLOT (slot) {
        look->first_item[slot] = count;
        if (!kkh_slot_is_list(slot))
            look->items[count++] = kkh_item_blank(slot);
    }
    look->first_item[KKH_SLOT_COUNT] = count;
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++)
        look->values[slider] = look->pack->sliders[slider].shown.default_value;
}

void kkh_look_init(kkh_look *look, const kkh_pack *pack)
{
    memset(look, 0, sizeof *look);
    look->pack = pack;
    set_defaults(look);
}

void kkh_look_assign(kkh_look *to, const kkh_look *from)
{
    const size_t start = offsetof(kkh_look, pack);
    memmove((char *)to + start, (const char *)from + start, sizeof *to - start);
}

kkh_look *kkh_look_create(const kkh_pack *pack, kkh_error *error)
{
    kkh_arena arena = kkh_arena_make(pack ? &pack->arena.allocator : NULL);
    kkh_look *look = KKH_NEW_RAW(&arena, kkh_look, 1);
    if (!look) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    kkh_look_init(look, pack);
    look->arena = arena;
    kkh_look_own_sources(look);
    return look;
}

void kkh_look_destroy(kkh_look *look)
{
    if (!look)
        return;
    kkh_look_drop_source(look);
    kkh_arena_release(&look->arena);
}

void kkh_look_reset(kkh_look *look)
{
    if (!look)
        return;
    kkh_look_drop_source(look);
    set_defaults(look);
}

bool kkh_packs_share_people(const kkh_pack *a, const kkh_pack *b)
{
    return a == b || (a && b && strcmp(a->info.id, b->info.id) == 0);
}

kkh_status kkh_look_copy(kkh_look *to, const kkh_look *from, kkh_error *error)
{
    if (!to || !from)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a look is NULL");
    const kkh_pack *pack = to->pack;
    if (!kkh_packs_share_people(pack, from->pack))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the looks are of different packs; go through a save");
    kkh_look_share_source(to, from);
    kkh_look_assign(to, from);
    to->pack = pack;
    return KKH_OK;
}

bool kkh_look_wears_same(const kkh_look *a, const kkh_look *b)
{
    if (memcmp(a->first_item, b->first_item, sizeof a->first_item) != 0)
        return false;
    for (uint32_t at = 0; at < kkh_look_item_count(a); at++) {
        const kkh_look_item *ours = &a->items[at], *theirs = &b->items[at];
        if (strcmp(ours->name, theirs->name) != 0 || strcmp(ours->uuid, theirs->uuid) != 0 ||
            strcmp(ours->material, theirs->material) != 0)
            return false;
        for (size_t number = 0; ours->slot == KKH_LOOK_CLOTHES && number < KKH_ITEM_NUMBERS; number++)
            if (ours->numbers[number] != theirs->numbers[number])
                return false;
    }
    return true;
}

bool kkh_look_equals(const kkh_look *a, const kkh_look *b)
{
    if (!a || !b || !kkh_packs_share_people(a->pack, b->pack) ||
        kkh_look_item_count(a) != kkh_look_item_count(b))
        return false;
    for (uint32_t slider = 0; slider < kkh_look_slider_count(a); slider++)
        if (a->values[slider] != b->values[slider])
            return false;
    for (uint32_t at = 0; at < kkh_look_item_count(a); at++)
        if (!kkh_items_equal(&a->items[at], &b->items[at]))
            return false;
    return true;
}

/* Scales the ancestries other than `kept` to add up to `total`, equally if they are all 0. */
static bool share_ancestry(kkh_look *look, uint32_t kept, float total, float tolerance)
{
    float *shares[3];
    uint32_t count = 0;
    float sum = 0.0f;
    for (int macro = KKH_MACRO_AFRICAN; macro <= KKH_MACRO_CAUCASIAN; macro++) {
        const uint32_t slider = kkh_look_macro_slider(look, (kkh_macro)macro);
        if (slider == KKH_NONE || slider == kept)
            continue;
        shares[count++] = &look->values[slider];
        sum += look->values[slider];
    }
    if (count == 0 || fabsf(sum - total) < tolerance)
        return false;
    for (uint32_t at = 0; at < count; at++)
        *shares[at] = sum > KKH_ANCESTRY_ROUNDING ? *shares[at] / sum * total : total / (float)count;
    return true;
}

bool kkh_look_settle_ancestry(kkh_look *look, float tolerance)
{
    return share_ancestry(look, KKH_NONE, 1.0f, tolerance);
}

kkh_status kkh_look_set_at(kkh_look *look, uint32_t slider, float value)
{
    if (!look || slider >= kkh_look_slider_count(look) || isnan(value))
        return KKH_ERROR_ARGUMENT;
    const kkh_slider *shown = &look->pack->sliders[slider].shown;
    look->values[slider] = kkh_clamp(value, shown->minimum, shown->maximum);
    if (shown->flags & KKH_SLIDER_ANCESTRY)
        (void)share_ancestry(look, slider, 1.0f - look->values[slider], 0.0f);
    return KKH_OK;
}

kkh_status kkh_look_set_ancestry(kkh_look *look, float african, float asian, float caucasian)
{
    const float shares[] = {african, asian, caucasian};
    const float sum = african + asian + caucasian;
    if (!look || african < 0.0f || asian < 0.0f || caucasian < 0.0f || !isfinite(sum) || sum <= 0.0f)
        return KKH_ERROR_ARGUMENT;
    for (int macro = KKH_MACRO_AFRICAN; macro <= KKH_MACRO_CAUCASIAN; macro++)
        if (kkh_look_macro_slider(look, (kkh_macro)macro) == KKH_NONE)
            return KKH_ERROR_NOT_FOUND;
    for (int at = 0; at < 3; at++)
        look->values[kkh_look_macro_slider(look, (kkh_macro)(KKH_MACRO_AFRICAN + at))] = shares[at] / sum;
    return KKH_OK;
}

static uint32_t slider_named(const kkh_look *look, const char *name, float *sign)
{
    return look && look->pack && name ? kkh_pack_slider_signed(look->pack, name, strlen(name), sign)
                                      : KKH_NONE;
}

kkh_status kkh_look_set(kkh_look *look, const char *slider, float value)
{
    if (!look || !slider)
        return KKH_ERROR_ARGUMENT;
    float sign = 1.0f;
    const uint32_t index = slider_named(look, slider, &sign);
    return index == KKH_NONE ? KKH_ERROR_NOT_FOUND : kkh_look_set_at(look, index, sign * value);
}

float kkh_look_get_at(const kkh_look *look, uint32_t slider)
{
    return look && slider < kkh_look_slider_count(look) ? look->values[slider] : NAN;
}

float kkh_look_get(const kkh_look *look, const char *slider)
{
    float sign = 1.0f;
    const uint32_t index = slider_named(look, slider, &sign);
    return sign * kkh_look_get_at(look, index);
}

float kkh_age_to_years(float age)
{
    const float held = isnan(age) ? age : kkh_clamp(age, 0.0f, 1.0f);
    return held < YOUNG_AGE ? 1.0f + YEARS_PER_AGE_WHEN_YOUNGER * held
                            : YOUNG_YEARS + YEARS_PER_AGE_WHEN_OLDER * (held - YOUNG_AGE);
}

float kkh_age_from_years(float years)
{
    const float held = isnan(years) ? years : kkh_clamp(years, 1.0f, 90.0f);
    return held < YOUNG_YEARS ? (held - 1.0f) / YEARS_PER_AGE_WHEN_YOUNGER
                              : YOUNG_AGE + (held - YOUNG_YEARS) / YEARS_PER_AGE_WHEN_OLDER;
}

bool kkh_look_is_minor(const kkh_look *look)
{
    return kkh_look_macro(look, KKH_MACRO_AGE) < kkh_age_from_years(KKH_ADULT_YEARS);
}

void kkh_look_shape_values(const kkh_look *look, float *values)
{
    const uint32_t count = kkh_look_slider_count(look);
    memcpy(values, look->values, count * sizeof *values);
    if (!kkh_look_is_minor(look))
        return;
    for (uint32_t slider = 0; slider < count; slider++)
        if (look->pack->sliders[slider].shown.flags & KKH_SLIDER_ADULT_ONLY)
            values[slider] = look->pack->sliders[slider].shown.default_value;
}

void kkh_look_mirror(kkh_look *look, kkh_mirroring how)
{
    for (uint32_t left = 0; look && left < kkh_look_slider_count(look); left++) {
        const kkh_slider *shown = &look->pack->sliders[left].shown;
        if (!(shown->flags & KKH_SLIDER_LEFT) || shown->mirror == KKH_NONE)
            continue;
        const float left_value = look->values[left];
        if (how != KKH_MIRROR_LEFT_TO_RIGHT)
            (void)kkh_look_set_at(look, left, look->values[shown->mirror]);
        if (how != KKH_MIRROR_RIGHT_TO_LEFT)
            (void)kkh_look_set_at(look, shown->mirror, left_value);
    }
}
