/* Taking a new look, and stepping back and forth among the old ones. */
#include "creator/creator.h"

static void describe_history(kkh_creator *creator)
{
    const kkh_history *history = &creator->history;
    const bool unfinished = !kkh_look_equals(&creator->look, kkh_history_look(history));
    creator->info.can_undo = unfinished || history->at > history->oldest;
    creator->info.can_redo = !unfinished && history->at < history->newest;
}

kkh_status kkh_creator_admit(const kkh_creator *creator, kkh_look *look, const kkh_reporter *reporter,
                             kkh_error *error)
{
    kkh_look_identify_assets(look, creator->bake.assets);
    /* A code finds assets by name, so losing a UUID is no news to the player. */
    look->hair.uuid[0] = '\0';
    for (uint32_t at = 0; at < look->garment_count; at++)
        look->garments[at].item.uuid[0] = '\0';
    kkh_look_quantise(look, reporter);
    if (kkh_rules_check(&creator->rules, look, NULL) == KKH_OK)
        return KKH_OK;
    return kkh_look_constrain(look, &creator->rules.limits, reporter, error);
}

void kkh_creator_adopt(kkh_creator *creator, const kkh_look *look)
{
    if (creator->code[0] && kkh_look_equals(look, &creator->look))
        return;
    kkh_look_assign(&creator->look, look);
    (void)kkh_look_to_code(look, creator->code, sizeof creator->code, NULL);
    (void)kkh_look_height(look, &creator->info.height, NULL);
    creator->preview.behind = true;
    creator->info.settled = false;
    describe_history(creator);
}

void kkh_creator_release(kkh_creator *creator)
{
    if (!creator)
        return;
    kkh_history *history = &creator->history;
    history->dragged = KKH_NONE;
    if (kkh_look_equals(&creator->look, kkh_history_look(history)))
        return;
    history->newest = ++history->at;
    if (history->at - history->oldest == KKH_CREATOR_HISTORY)
        history->oldest++;
    *kkh_history_look(history) = creator->look;
    describe_history(creator);
}

kkh_status kkh_creator_propose(kkh_creator *creator, kkh_look *look, const kkh_reporter *reporter,
                               kkh_error *error)
{
    KKH_TRY(kkh_creator_admit(creator, look, reporter, error));
    kkh_creator_release(creator);
    kkh_creator_adopt(creator, look);
    kkh_creator_release(creator);
    return KKH_OK;
}

static bool step_to(kkh_creator *creator, uint64_t at)
{
    creator->history.at = at;
    kkh_creator_adopt(creator, kkh_history_look(&creator->history));
    return true;
}

bool kkh_creator_undo(kkh_creator *creator)
{
    kkh_creator_release(creator);
    return creator && creator->info.can_undo && step_to(creator, creator->history.at - 1);
}

bool kkh_creator_redo(kkh_creator *creator)
{
    kkh_creator_release(creator);
    return creator && creator->info.can_redo && step_to(creator, creator->history.at + 1);
}
