/* The order in which the bare body's triangles are drawn, which a pack may have prepared. */
#ifndef KKH_HUMAN_BARE_ORDER_H
#define KKH_HUMAN_BARE_ORDER_H

#include "pack/pack.h"

/* As kkh_order_triangles, for the triangles of one of the pack's surfaces. */
kkh_status kkh_order_bare_triangles(const kkh_pack *pack, kkh_group_kind surface, uint32_t *indices,
                                    uint32_t index_count, uint32_t vertex_count, kkh_error *error);

#endif
