/* Reading a caller's budget. */
#ifndef KKH_BUDGET_LIMITS_H
#define KKH_BUDGET_LIMITS_H

#include <kkhuman/budget.h>

/* Copies and checks `theirs`. In the copy, no limit is UINT32_MAX and not zero. NULL gives no limits. */
kkh_status kkh_budget_read(const kkh_budget *theirs, kkh_budget *budget, kkh_error *error);

#endif
