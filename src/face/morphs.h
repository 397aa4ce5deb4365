/* The face shapes of one person, as sparse morph targets. */
#ifndef KKH_FACE_MORPHS_H
#define KKH_FACE_MORPHS_H

#include "face/poser.h"

/* Makes KKH_FACE_SHAPES of them in `arena`. */
kkh_status kkh_face_morphs_make(kkh_arena *arena, const kkh_face_source *source, kkh_morph **morphs,
                                kkh_error *error);

#endif
