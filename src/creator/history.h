/* Taking a new look, and stepping back and forth among the old ones. */
#ifndef KKH_CREATOR_HISTORY_H
#define KKH_CREATOR_HISTORY_H

#include "creator/creator.h"

/* Names the look's assets as the catalogue does, and rounds it as its share code will. No item moves. */
void kkh_creator_round(const kkh_creator *creator, kkh_look *look);

/* Rounds a look and pulls it inside the limits. `reporter` may be NULL. */
kkh_status kkh_creator_conform(const kkh_creator *creator, kkh_look *look, const kkh_reporter *reporter,
                               kkh_error *error);

/* Makes a conformed look the creator's, and brings the code and the info up to date. */
void kkh_creator_set_look(kkh_creator *creator, const kkh_look *look);

/* Conforms and sets a look as one whole step. */
kkh_status kkh_creator_commit(kkh_creator *creator, kkh_look *look, kkh_error *error);

/* The same for someone else's look. */
kkh_status kkh_creator_commit_as(kkh_creator *creator, kkh_look *look, uint64_t identity, kkh_error *error);

static inline uint64_t kkh_creator_stranger(kkh_creator *creator)
{
    return ++creator->strangers;
}

/* Each move of a drag starts from the look before it. So what the limits or the ancestries' sum take away at
 * one end of a slider comes back when it returns. */
const kkh_look *kkh_creator_drag_start(const kkh_creator *creator, uint32_t control);

/* Conforms and sets a look as the latest move of that drag. */
kkh_status kkh_creator_drag_to(kkh_creator *creator, uint32_t control, kkh_look *look, kkh_error *error);

/* Brings what the info says of the history and the cast up to date. */
void kkh_creator_describe(kkh_creator *creator);

/* Tells the player, in their language. `value` takes the place of a "{}". */
void kkh_creator_tell(kkh_creator *creator, const char *english, const char *value);

static inline kkh_look *kkh_history_look(const kkh_history *history)
{
    KKH_ASSERT(history->oldest <= history->at && history->at <= history->newest);
    return &history->looks[history->at % KKH_CREATOR_HISTORY];
}

#endif
