/* The library's own skin: a part with no vertices, which paints the bare body. */
#ifndef KKH_SKIN_SKIN_H
#define KKH_SKIN_SKIN_H

#include "skin/marks/decal.h"

/* With the look's marks. */
kkh_status kkh_add_skin(const kkh_marked_skin *marked, const kkh_look *look, kkh_parts *parts,
                        kkh_error *error);

#endif
