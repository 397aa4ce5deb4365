/* Giving the player back what they wore earlier. It is read from the history, so an undo forgets it too. */
#ifndef KKH_CREATOR_RECALL_H
#define KKH_CREATOR_RECALL_H

#include "creator/creator.h"

/* `look` is the creator's, with other clothes or marks. Each new one takes the dye and styling of the last
 * in its place, and if a dress has gone, what it displaced is put back. */
void kkh_recall(const kkh_creator *creator, kkh_look *look);

#endif
