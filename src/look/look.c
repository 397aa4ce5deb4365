/* The look as a value, and its sliders. */
#include "look/look.h"

#include "base/maths.h"

#include <string.h>

#define YOUNG_AGE 0.5f
#define YOUNG_YEARS 25.0f

uint32_t kkh_look_slider_count(const kkh_look *look)
{
    return look->pack ? look->pack->info.slider_count : 0;
}

const kkh_allocator *kkh_look_allocator(const kkh_look *look)
{
    return look->pack ? &look->pack->arena.allocator : NULL;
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

void kkh_look_init(kkh_look *look, const kkh_pack *pack)
{
    *look = (kkh_look){.pack = pack,
                       .skin = {0.80f, 0.62f, 0.52f},
                       .iris = {0.24f, 0.36f, 0.45f},
                       .hair_root = {0.20f, 0.13f, 0.07f},
                       .hair_tip = {0.35f, 0.24f, 0.13f},
                       .hair_length = 1.0f};
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++)
        look->values[slider] = pack->sliders[slider].shown.default_value;
}

void kkh_look_assign(kkh_look *to, const kkh_look *from)
{
    const kkh_arena arena = to->arena;
    *to = *from;
    to->arena = arena;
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
    return look;
}

void kkh_look_destroy(kkh_look *look)
{
    if (look)
        kkh_arena_release(&look->arena);
}

void kkh_look_reset(kkh_look *look)
{
    if (!look)
        return;
    const kkh_arena arena = look->arena;
    kkh_look_init(look, look->pack);
    look->arena = arena;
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
    kkh_look_assign(to, from);
    to->pack = pack;
    return KKH_OK;
}

static bool floats_equal(const float *a, const float *b, size_t count)
{
    for (size_t at = 0; at < count; at++)
        if (a[at] != b[at])
            return false;
    return true;
}

static bool items_equal(const kkh_look_item *a, const kkh_look_item *b)
{
    return strcmp(a->name, b->name) == 0 && strcmp(a->uuid, b->uuid) == 0;
}

bool kkh_look_wears_same(const kkh_look *a, const kkh_look *b)
{
    if (a->garment_count != b->garment_count || !items_equal(&a->hair, &b->hair))
        return false;
    for (uint32_t at = 0; at < a->garment_count; at++)
        if (!items_equal(&a->garments[at].item, &b->garments[at].item))
            return false;
    for (size_t slot = 0; slot < KKH_LOOK_SLOTS; slot++)
        if (!items_equal(&a->assets[slot], &b->assets[slot]))
            return false;
    return true;
}

bool kkh_look_equals(const kkh_look *a, const kkh_look *b)
{
    if (!a || !b || !kkh_packs_share_people(a->pack, b->pack) || !kkh_look_wears_same(a, b))
        return false;
    for (uint32_t at = 0; at < a->garment_count; at++)
        if (!floats_equal(a->garments[at].colour, b->garments[at].colour, 3))
            return false;
    return floats_equal(a->skin, b->skin, 3) && floats_equal(a->iris, b->iris, 3) &&
           floats_equal(a->hair_root, b->hair_root, 3) && floats_equal(a->hair_tip, b->hair_tip, 3) &&
           a->hair_length == b->hair_length && strcmp(a->skin_file, b->skin_file) == 0 &&
           floats_equal(a->values, b->values, kkh_look_slider_count(a));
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

static uint32_t slider_named(const kkh_look *look, const char *name)
{
    return look && look->pack && name ? kkh_pack_slider_named(look->pack, name, strlen(name)) : KKH_NONE;
}

kkh_status kkh_look_set(kkh_look *look, const char *slider, float value)
{
    if (!look || !slider)
        return KKH_ERROR_ARGUMENT;
    const uint32_t index = slider_named(look, slider);
    return index == KKH_NONE ? KKH_ERROR_NOT_FOUND : kkh_look_set_at(look, index, value);
}

float kkh_look_get_at(const kkh_look *look, uint32_t slider)
{
    return look && slider < kkh_look_slider_count(look) ? look->values[slider] : NAN;
}

float kkh_look_get(const kkh_look *look, const char *slider)
{
    return kkh_look_get_at(look, slider_named(look, slider));
}

float kkh_age_to_years(float age)
{
    const float held = isnan(age) ? age : kkh_clamp(age, 0.0f, 1.0f);
    return held < YOUNG_AGE ? 1.0f + 48.0f * held : YOUNG_YEARS + 130.0f * (held - YOUNG_AGE);
}

float kkh_age_from_years(float years)
{
    const float held = isnan(years) ? years : kkh_clamp(years, 1.0f, 90.0f);
    return held < YOUNG_YEARS ? (held - 1.0f) / 48.0f : YOUNG_AGE + (held - YOUNG_YEARS) / 130.0f;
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
