#include "creator/history.h"

#include <string.h>

void kkh_creator_describe(kkh_creator *creator)
{
    const kkh_history *history = &creator->history;
    const bool unfinished = !kkh_look_equals(&creator->look, kkh_history_look(history));
    creator->info.can_undo = unfinished || history->at > history->oldest;
    creator->info.can_redo = !unfinished && history->at < history->newest;
    const uint32_t person = creator->info.person = kkh_cast_find(&creator->cast, creator->identity);
    creator->info.person_changed =
        person != KKH_NONE && strcmp(creator->cast.members[person].shown.code, creator->code) != 0;
}

void kkh_creator_tell(kkh_creator *creator, const char *english, const char *value)
{
    kkh_words_fill(creator->note, sizeof creator->note, kkh_creator_translate(creator, english), value);
    creator->info.note_number++;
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
    kkh_creator_describe(creator);
}

void kkh_creator_release(kkh_creator *creator)
{
    if (!creator)
        return;
    kkh_history *history = &creator->history;
    history->dragged = KKH_NONE;
    if (kkh_look_equals(&creator->look, kkh_history_look(history))) {
        creator->identity = history->identities[history->at % KKH_CREATOR_HISTORY];
        kkh_creator_describe(creator);
        return;
    }
    history->newest = ++history->at;
    if (history->at - history->oldest == KKH_CREATOR_HISTORY)
        history->oldest++;
    *kkh_history_look(history) = creator->look;
    history->identities[history->at % KKH_CREATOR_HISTORY] = creator->identity;
    kkh_creator_describe(creator);
}

kkh_status kkh_creator_commit_as(kkh_creator *creator, kkh_look *look, uint64_t identity, kkh_error *error)
{
    KKH_TRY(kkh_creator_conform(creator, look, NULL, error));
    kkh_creator_release(creator);
    creator->identity = identity;
    kkh_creator_set_look(creator, look);
    kkh_creator_release(creator);
    return KKH_OK;
}

kkh_status kkh_creator_commit(kkh_creator *creator, kkh_look *look, kkh_error *error)
{
    return kkh_creator_commit_as(creator, look, creator->identity, error);
}

const kkh_look *kkh_creator_drag_start(const kkh_creator *creator, uint32_t control)
{
    return creator->history.dragged == control ? kkh_history_look(&creator->history) : &creator->look;
}

kkh_status kkh_creator_drag_to(kkh_creator *creator, uint32_t control, kkh_look *look, kkh_error *error)
{
    KKH_TRY(kkh_creator_conform(creator, look, NULL, error));
    if (creator->history.dragged != control)
        kkh_creator_release(creator);
    creator->history.dragged = control;
    kkh_creator_set_look(creator, look);
    return KKH_OK;
}

static bool step_to(kkh_creator *creator, uint64_t at)
{
    creator->history.at = at;
    creator->identity = creator->history.identities[at % KKH_CREATOR_HISTORY];
    kkh_creator_set_look(creator, kkh_history_look(&creator->history));
    kkh_creator_describe(creator);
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
