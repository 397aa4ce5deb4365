/* Looks that come from outside or go there: saves, pasted codes, and the result. */
#ifndef KKH_CREATOR_SAVES_H
#define KKH_CREATOR_SAVES_H

#include "creator/creator.h"

/* Replaces `look` with the start-up save, if there is a sound one. Fails only for lack of memory. */
kkh_status kkh_creator_resume(kkh_creator *creator, kkh_look *look, kkh_error *error);

#endif
