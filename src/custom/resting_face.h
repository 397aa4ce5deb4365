/* A baked face rests with closed lips and eased lids, and the template's does not. A sculpt may have started
 * from either, and its slider must hold only what the artist did. */
#ifndef KKH_CUSTOM_RESTING_FACE_H
#define KKH_CUSTOM_RESTING_FACE_H

#include "custom/match.h"

/* `moves` has 3 for each of the pack's vertices, away from the template. If they are smoother across the
 * mesh without the resting face's, it takes those out. */
kkh_status kkh_remove_resting_face(kkh_arena *scratch, const kkh_pack *pack, const kkh_body_match *match,
                                   float *moves, kkh_error *error);

#endif
