/* Plans a mannequin's dress form, and tells each of its points where it lies on it. */
#ifndef KKH_GARMENT_MANNEQUIN_GAUGES_H
#define KKH_GARMENT_MANNEQUIN_GAUGES_H

#include "garment/mannequin/mannequin.h"

/* Needs the cloth, the skin and the joints. Fills the plan, and each point's gauges and weights on the form.
 */
kkh_status kkh_mannequin_gauge(kkh_mannequin *mannequin, kkh_arena *scratch, kkh_error *error);

#endif
