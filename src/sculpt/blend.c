/* The person between two others. */
#include "sculpt/traits.h"

/* What the two agree on stays exact. */
static void mix_sliders(kkh_look *mixed, const kkh_look *other, float share)
{
    for (uint32_t slider = 0; slider < kkh_look_slider_count(mixed); slider++)
        if (mixed->values[slider] != other->values[slider])
            mixed->values[slider] =
                kkh_slider_quantise(&mixed->pack->sliders[slider].shown,
                                    kkh_lerp(mixed->values[slider], other->values[slider], share));
}

/* A pattern is a number, but names a print. */
static bool can_mix(kkh_look_slot slot, const kkh_property_row *property, const float *a, const float *b)
{
    if (kkh_property_equals(property, a, b))
        return false;
    if (property->shown.is_colour)
        return a[0] != KKH_NO_COLOUR && b[0] != KKH_NO_COLOUR;
    return slot != KKH_LOOK_CLOTHES || property->place != KKH_ITEM_PATTERN;
}

static void mix_item(kkh_look_item *item, const kkh_look_item *other, float share)
{
    KKH_EACH_PROPERTY (property, item->slot) {
        const float *ours = kkh_item_value(item, property), *theirs = kkh_item_value(other, property);
        if (!can_mix(item->slot, property, ours, theirs))
            continue;
        float value[3] = {0};
        for (size_t at = 0; at < kkh_property_width(property); at++)
            value[at] = kkh_property_from_step(
                &property->shown,
                kkh_property_to_step(&property->shown, kkh_lerp(ours[at], theirs[at], share)));
        kkh_item_store(item, property, value);
    }
}

/* An item of a list mixes with its namesake. */
static void mix_items(kkh_look *mixed, const kkh_look *other, float share)
{
    for (kkh_look_item *item = mixed->items; item < mixed->items + kkh_look_item_count(mixed); item++) {
        const uint32_t match =
            kkh_slot_is_list(item->slot) ? kkh_look_find(other, item->slot, kkh_span_of(item->name)) : 0;
        if (match != KKH_NONE)
            mix_item(item, kkh_look_at(other, item->slot, match), share);
    }
}

kkh_status kkh_look_blend(kkh_look *look, const kkh_look *a, const kkh_look *b, float amount,
                          const kkh_sculpt_options *options, kkh_error *error)
{
    kkh_sculpt_rules rules;
    KKH_TRY(kkh_sculpt_check_source(look, a, error));
    KKH_TRY(kkh_sculpt_check_source(look, b, error));
    KKH_TRY(kkh_sculpt_rules_read(&rules, look, options, error));
    if (!(amount >= 0.0f && amount <= 1.0f))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the amount of a blend is from 0 to 1");
    const bool nearer_a = amount <= 0.5f;
    const float share = nearer_a ? amount : 1.0f - amount;
    kkh_look mixed = *(nearer_a ? a : b);
    if (share > 0.0f) {
        mix_sliders(&mixed, nearer_a ? b : a, share);
        mix_items(&mixed, nearer_a ? b : a, share);
    }
    return kkh_sculpt_commit(look, &mixed, &rules, error);
}
