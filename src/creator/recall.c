#include "creator/recall.h"

#include "creator/bindings.h"
#include "creator/history.h"

#include <string.h>

static kkh_look_item *garment_in(const kkh_creator *creator, const kkh_look *look, uint32_t slot)
{
    const kkh_binding place = {.kind = KKH_BINDS_ITEM, .slot = KKH_LOOK_CLOTHES, .garment_slot = slot};
    return (kkh_look_item *)kkh_binding_item(creator, &place, look);
}

/* The look as it is, and then this person's earlier ones. NULL past the last. */
static const kkh_look *steps_ago(const kkh_creator *creator, uint64_t steps)
{
    const kkh_history *history = &creator->history;
    if (steps == 0)
        return &creator->look;
    if (steps - 1 > history->at - history->oldest)
        return NULL;
    const size_t index = (size_t)((history->at - (steps - 1)) % KKH_CREATOR_HISTORY);
    return history->identities[index] == creator->identity ? &history->looks[index] : NULL;
}

/* A garment in the colour that it comes in was not dyed, so the next one comes in its own. */
static void inherit_styling(const kkh_creator *creator, kkh_look_item *garment, const kkh_look_item *earlier)
{
    const float *own = kkh_wardrobe_find(creator->wardrobe, earlier->name)->colour;
    bool is_dyed = false;
    for (size_t channel = 0; channel < 3; channel++)
        is_dyed =
            is_dyed || kkh_channel_to_byte(own[channel]) != kkh_channel_to_byte(earlier->colours[0][channel]);
    for (size_t place = is_dyed ? 0 : 1; place < KKH_ITEM_COLOURS; place++)
        memcpy(garment->colours[place], earlier->colours[place], sizeof garment->colours[place]);
    memcpy(garment->numbers, earlier->numbers, sizeof garment->numbers);
}

static void recall_styling(const kkh_creator *creator, kkh_look *look, uint32_t slot)
{
    kkh_look_item *garment = garment_in(creator, look, slot);
    if (!garment || kkh_look_find(&creator->look, KKH_LOOK_CLOTHES, kkh_span_of(garment->name)) != KKH_NONE)
        return;
    const kkh_look_item *earlier = NULL;
    for (uint64_t steps = 0; !earlier && steps_ago(creator, steps); steps++)
        earlier = garment_in(creator, steps_ago(creator, steps), slot);
    if (earlier)
        inherit_styling(creator, garment, earlier);
}

static void recall_separates(const kkh_creator *creator, kkh_look *look)
{
    static const uint32_t slots[] = {KKH_GARMENT_TOP, KKH_GARMENT_BOTTOM};
    if (!garment_in(creator, &creator->look, KKH_GARMENT_DRESS) ||
        garment_in(creator, look, KKH_GARMENT_DRESS))
        return;
    uint64_t steps = 0;
    while (steps_ago(creator, steps) && garment_in(creator, steps_ago(creator, steps), KKH_GARMENT_DRESS))
        steps++;
    const kkh_look *earlier = steps_ago(creator, steps) ? steps_ago(creator, steps) : &creator->plain;
    for (size_t at = 0; at < KKH_COUNT_OF(slots); at++)
        if (garment_in(creator, earlier, slots[at]) && !garment_in(creator, look, slots[at]))
            (void)kkh_look_put(look, garment_in(creator, earlier, slots[at]), NULL);
}

static void recall_mark(const kkh_creator *creator, kkh_look_item *mark)
{
    for (uint64_t steps = 0; steps_ago(creator, steps); steps++) {
        const kkh_look *earlier = steps_ago(creator, steps);
        const uint32_t index = kkh_look_find(earlier, KKH_LOOK_MARKS, kkh_span_of(mark->name));
        if (index != KKH_NONE) {
            *mark = *kkh_look_at(earlier, KKH_LOOK_MARKS, index);
            return;
        }
    }
}

void kkh_recall(const kkh_creator *creator, kkh_look *look)
{
    for (uint32_t slot = 0; kkh_garment_slot_name((kkh_garment_slot)slot); slot++)
        recall_styling(creator, look, slot);
    recall_separates(creator, look);
    for (uint32_t index = 0; index < kkh_look_count(look, KKH_LOOK_MARKS); index++)
        recall_mark(creator, kkh_look_edit(look, KKH_LOOK_MARKS, index));
}
