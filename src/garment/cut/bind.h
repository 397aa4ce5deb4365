/* From finished cloth to a garment's vertices, triangles and binding. */
#ifndef KKH_GARMENT_CUT_BIND_H
#define KKH_GARMENT_CUT_BIND_H

#include "garment/cut/cut.h"

/* The table lies in the cutting's arena. */
kkh_status kkh_garment_bind(const kkh_cutting *cutting, const kkh_cloth *cloth, kkh_garment_table *table,
                            kkh_error *error);

#endif
