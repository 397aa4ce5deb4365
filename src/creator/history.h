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

static inline kkh_look *kkh_history_look(const kkh_history *history)
{
    KKH_ASSERT(history->oldest <= history->at && history->at <= history->newest);
    return &history->looks[history->at % KKH_CREATOR_HISTORY];
}

#endif
