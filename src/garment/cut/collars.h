/* What is sewn to a neckline: a collar, lapels, a rolled neck or a hood that is down. */
#ifndef KKH_GARMENT_CUT_COLLARS_H
#define KKH_GARMENT_CUT_COLLARS_H

#include "garment/cut/edging.h"

/* Puts points on the neckline where a collar and lapels end. Call it before listing the open edges. */
void kkh_collar_mark(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth);

/* `edges` are all the piece's open ones; it picks the neckline's. */
void kkh_collar_sew(const kkh_edging_context *work, const kkh_cloth_edge *edges, uint32_t count);

#endif
