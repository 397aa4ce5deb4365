/* The library's own skin: a part with no vertices, which paints the bare body. */
#ifndef KKH_SKIN_SKIN_H
#define KKH_SKIN_SKIN_H

#include "skin/survey.h"

kkh_status kkh_add_skin(const kkh_wearer *wearer, const kkh_skin_survey *survey, kkh_parts *parts,
                        kkh_error *error);

#endif
