#ifndef KKH_BODY_CHECK_H
#define KKH_BODY_CHECK_H

#include <kkhuman/body.h>

/* Refuses a body that a game filled in wrongly: a missing array, an index out of range, a NaN. */
kkh_status kkh_body_check(const kkh_body *body, kkh_error *error);

#endif
