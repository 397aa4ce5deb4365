/* Shortening the skin's long triangles where they run under clothes. At a low level one can reach from a bare
 * ankle to the knee, and would come through the trousers when the knee bends. */
#ifndef KKH_PART_CLIP_SKIN_H
#define KKH_PART_CLIP_SKIN_H

#include "part/layering.h"

/* Vertices of full detail that lie along each long edge. */
typedef struct kkh_edge_stops kkh_edge_stops;

/* For the skin's triangles at the wearer's level, once trimmed, from its cache. NULL where none is long. */
kkh_status kkh_edge_stops_get(const kkh_layering *layering, kkh_index_list skin, const kkh_edge_stops **stops,
                              kkh_error *error);

/* Writes the triangles that are not wholly hidden, ending each long edge at a hidden stop. `hidden` is a byte
 * of workspace for each vertex, and `to` has room for twice as many. Returns the count of indices. */
uint32_t kkh_clip_skin(kkh_index_list skin, const kkh_edge_stops *stops, const kkh_layering *layering,
                       uint8_t *hidden, uint32_t *to);

#endif
