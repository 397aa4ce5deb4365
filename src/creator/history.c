#include "creator/history.h"

static void describe_history(kkh_creator *creator)
{
    const kkh_history *history = &creator->history;
    const bool unfinished = !kkh_look_equals(&creator->look, kkh_history_look(history));
    creator->info.can_undo = unfinished || history->at > history->oldest;
    creator->info.can_redo = !unfinished && history->at < history->newest;
}

void kkh_creator_round(const kkh_creator *creator, kkh_look *look)
{
    kkh_look_identify_assets(look, creator->bake.assets);
    kkh_look_quantise(look, NULL); /* a save gets its uuids back, so their loss is no news to the player */
}

kkh_status kkh_creator_conform(const kkh_creator *creator, kkh_look *look, const kkh_reporter *reporter,
                               kkh_error *error)
{
    kkh_creator_round(creator, look);
    if (kkh_rules_check(&creator->rules, look, NULL) == KKH_OK)
        return KKH_OK;
    return kkh_look_constrain(look, &creator->rules.limits, reporter, error);
}

void kkh_creator_set_look(kkh_creator *creator, const kkh_look *look)
{
    if (creator->code[0] && kkh_look_equals(look, &creator->look))
        return;
    kkh_look_assign(&creator->look, look);
    if (kkh_look_to_code(look, creator->code, sizeof creator->code, NULL) != KKH_OK)
        creator->code[0] = '\0';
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

kkh_status kkh_creator_commit(kkh_creator *creator, kkh_look *look, kkh_error *error)
{
    KKH_TRY(kkh_creator_conform(creator, look, NULL, error));
    kkh_creator_release(creator);
    kkh_creator_set_look(creator, look);
    kkh_creator_release(creator);
    return KKH_OK;
}

static bool step_to(kkh_creator *creator, uint64_t at)
{
    creator->history.at = at;
    kkh_creator_set_look(creator, kkh_history_look(&creator->history));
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
