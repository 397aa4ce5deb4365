/* The library's own face: painted skin, eyeballs, teeth, brows and lashes. */
#ifndef KKH_FACE_FACE_H
#define KKH_FACE_FACE_H

#include "part/part.h"

/* For a wearer that a look made. It adds nothing unless the pack's mesh is MakeHuman's. */
kkh_part_maker kkh_face_parts;

#endif
