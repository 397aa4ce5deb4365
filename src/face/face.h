/* The library's own face: painted skin with its marks, eyeballs, teeth, brows and lashes. */
#ifndef KKH_FACE_FACE_H
#define KKH_FACE_FACE_H

#include "part/part.h"

/* For a wearer that a look made. The triangles are those of its level of detail. It adds nothing unless the
 * pack's mesh is MakeHuman's. */
kkh_status kkh_face_parts(const kkh_wearer *wearer, kkh_index_list skin_triangles, const kkh_look *look,
                          kkh_parts *parts, kkh_error *error);

#endif
