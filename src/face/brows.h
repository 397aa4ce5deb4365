/* Brows and lashes. Each of their vertices grows from one of the skin's and has its weights, so they follow
 * every slider, pose and face shape. A brow is a copy of the triangles under it, lifted a little. */
#ifndef KKH_FACE_BROWS_H
#define KKH_FACE_BROWS_H

#include "face/mesh.h"

kkh_status kkh_add_brows_and_lashes(const kkh_wearer *wearer, const kkh_skin_survey *survey,
                                    const kkh_look *look, kkh_parts *parts, kkh_error *error);

/* For a part that the above made, the body's vertex that each of its own grows from. Otherwise NULL. */
const uint32_t *kkh_brow_roots(const kkh_part *part);

#endif
