/* The last resort for a body that has too many triangles though its parts were made for the budget. It takes
 * milliseconds, and its result depends on the body's shape. */
#ifndef KKH_BUDGET_DECIMATE_H
#define KKH_BUDGET_DECIMATE_H

#include "base/arena.h"

#include <kkhuman/body.h>

uint64_t kkh_drawn_triangles(const kkh_body *body);

/* Gives `body` new indices and surfaces, in `arena`, with at most `limit` triangles over the same vertices. A
 * surface may come out empty. `on_head` marks the joints whose vertices matter most. */
kkh_status kkh_decimate(kkh_arena *arena, kkh_body *body, const bool *on_head, uint32_t limit,
                        kkh_error *error);

#endif
