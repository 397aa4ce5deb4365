/* Keeping the preview up with the look, at the least cost. */
#ifndef KKH_CREATOR_PREVIEW_H
#define KKH_CREATOR_PREVIEW_H

#include "creator/creator.h"

/* Bakes the look, or puts it on the guest. */
kkh_human *kkh_creator_bake(const kkh_creator *creator, const kkh_look *look, const kkh_bake_options *options,
                            kkh_error *error);

/* Replaces the preview with a new one of the look. */
kkh_status kkh_preview_start(kkh_creator *creator, kkh_error *error);

#endif
