/* From finished cloth to a garment's vertices, triangles and binding. */
#ifndef KKH_GARMENT_CUT_BIND_H
#define KKH_GARMENT_CUT_BIND_H

#include "garment/cut/cut.h"
#include "garment/fit/cut_garment.h"

/* The garment's arrays go into `arena`. */
kkh_status kkh_garment_bind(const kkh_cutting *cutting, const kkh_wearer *wearer, const kkh_cloth *cloth,
                            kkh_arena *arena, kkh_cut_garment *garment, kkh_error *error);

#endif
