#include "sculpt/traits.h"

#include <string.h>

/* A cooked slider goes by its group, and a game's own by the first word of the tab that it asks for. */
static const struct {
    const char *name;
    uint32_t trait;
} groups[] = {{"head", KKH_TRAIT_FACE}, {"forehead", KKH_TRAIT_FACE}, {"cheek", KKH_TRAIT_FACE},
              {"chin", KKH_TRAIT_FACE}, {"eyes", KKH_TRAIT_EYES},     {"eyebrows", KKH_TRAIT_EYES},
              {"nose", KKH_TRAIT_NOSE}, {"mouth", KKH_TRAIT_MOUTH},   {"ears", KKH_TRAIT_EARS}};

uint32_t kkh_slider_trait(const kkh_pack *pack, uint32_t slider)
{
    const kkh_slider *shown = &pack->sliders[slider].shown;
    if (slider == pack->macro_sliders[KKH_MACRO_GENDER])
        return KKH_TRAIT_GENDER;
    if (slider == pack->macro_sliders[KKH_MACRO_AGE] || strcmp(shown->name, "head/head-age-decr|incr") == 0)
        return KKH_TRAIT_AGE;
    if (shown->flags & KKH_SLIDER_ANCESTRY)
        return KKH_TRAIT_ANCESTRY;
    kkh_span words = kkh_span_of(shown->flags & KKH_SLIDER_CUSTOM ? shown->tab : shown->group);
    const kkh_span group = kkh_span_take_word(&words);
    for (size_t at = 0; at < KKH_COUNT_OF(groups); at++)
        if (kkh_span_equals_any_case(group, groups[at].name))
            return groups[at].trait;
    return KKH_TRAIT_BODY;
}

static uint32_t slot_trait(kkh_look_slot slot)
{
    switch (slot) {
    case KKH_LOOK_SKIN:
    case KKH_LOOK_EYES:
        return KKH_TRAIT_COLOURS;
    case KKH_LOOK_TEETH:
    case KKH_LOOK_TONGUE:
        return KKH_TRAIT_MOUTH;
    case KKH_LOOK_PROXY:
        return KKH_TRAIT_BODY;
    case KKH_LOOK_HAIR:
    case KKH_LOOK_BEARD:
        return KKH_TRAIT_HAIR;
    case KKH_LOOK_CLOTHES:
        return KKH_TRAIT_CLOTHES;
    default:
        return KKH_TRAIT_MARKS;
    }
}

static void take_slot(kkh_look *to, const kkh_look *from, kkh_look_slot slot)
{
    while (kkh_slot_is_list(slot) && kkh_look_count(to, slot) > 0)
        kkh_look_remove(to, slot, kkh_look_count(to, slot) - 1);
    for (uint32_t index = 0; index < kkh_look_count(from, slot); index++)
        (void)kkh_look_put(to, kkh_look_at(from, slot, index), NULL); /* it fitted in `from` */
}

void kkh_look_take_traits(kkh_look *to, const kkh_look *from, uint32_t traits)
{
    if (!traits)
        return;
    for (uint32_t slider = 0; slider < kkh_look_slider_count(to); slider++)
        if (traits & kkh_slider_trait(to->pack, slider))
            to->values[slider] = from->values[slider];
    /* The hair's item has two traits. */
    const kkh_look_item coloured = *kkh_look_hair(traits & KKH_TRAIT_COLOURS ? from : to);
    KKH_EACH_SLOT (slot)
        if (traits & slot_trait(slot))
            take_slot(to, from, slot);
    memcpy(kkh_look_edit(to, KKH_LOOK_HAIR, 0)->colours, coloured.colours, sizeof coloured.colours);
}

kkh_status kkh_check_locks(uint32_t locks, kkh_error *error)
{
    return locks & ~(uint32_t)KKH_TRAIT_ALL
               ? kkh_fail(error, KKH_ERROR_ARGUMENT, "the options lock an unknown trait")
               : KKH_OK;
}

void kkh_rules_lock(kkh_rules *rules, const kkh_look *look, uint32_t locks)
{
    for (uint32_t slider = 0; locks && slider < kkh_look_slider_count(look); slider++)
        if (locks & kkh_slider_trait(look->pack, slider))
            rules->banned[slider] = true;
}

kkh_status kkh_sculpt_rules_read(kkh_sculpt_rules *read, const kkh_look *look,
                                 const kkh_sculpt_options *options, kkh_error *error)
{
    kkh_sculpt_options ours;
    KKH_TRY(kkh_read_options(&ours, sizeof ours, options, error));
    KKH_TRY(kkh_check_locks(ours.locks, error));
    read->locks = ours.locks;
    return kkh_rules_read(&read->rules, look, ours.limits, error);
}

bool kkh_sculpt_may_move(const kkh_sculpt_rules *read, const kkh_look *look, uint32_t slider)
{
    const uint32_t flags = look->pack->sliders[slider].shown.flags;
    return !read->rules.banned[slider] && !(flags & KKH_SLIDER_HIDDEN) &&
           !(flags & KKH_SLIDER_ADULT_ONLY && kkh_look_is_minor(look)) &&
           !(read->locks && read->locks & kkh_slider_trait(look->pack, slider));
}

kkh_status kkh_sculpt_check_source(const kkh_look *look, const kkh_look *source, kkh_error *error)
{
    if (!look || !source)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a look is NULL");
    return kkh_packs_share_people(look->pack, source->pack)
               ? KKH_OK
               : kkh_fail(error, KKH_ERROR_MISMATCH, "the looks are of different packs; go through a save");
}

kkh_status kkh_sculpt_commit(kkh_look *look, kkh_look *edited, const kkh_sculpt_rules *read, kkh_error *error)
{
    edited->pack = look->pack;
    kkh_look_take_traits(edited, look, read->locks);
    KKH_TRY(kkh_rules_apply(&read->rules, edited, error));
    kkh_look_assign(look, edited);
    return KKH_OK;
}
