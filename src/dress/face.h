/* The library's own face: painted skin, eyeballs, teeth, brows and lashes. */
#ifndef KKH_DRESS_FACE_H
#define KKH_DRESS_FACE_H

#include "body/part.h"

/* For a wearer that a look made. It adds nothing unless the pack's mesh is MakeHuman's. */
kkh_part_maker kkh_face_parts;

#endif
