/* What simplifying the pack's skin leaves amiss on the face. */
#ifndef KKH_HUMAN_COARSE_FACE_H
#define KKH_HUMAN_COARSE_FACE_H

#include "geometry/simplify.h"

#include <kkhuman/body.h>

/* Replaces a distant level's triangles of the reference body with a list in `arena`. False if memory ran out.
 */
bool kkh_mend_coarse_face(kkh_arena *arena, const kkh_body *body, kkh_index_list *skin);

#endif
