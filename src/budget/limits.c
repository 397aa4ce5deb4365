#include "budget/limits.h"

#include "base/error.h"

const kkh_budget *kkh_budget_named(kkh_budget_name name)
{
    static const kkh_budget named[] = {
        [KKH_BUDGET_DESKTOP] = {sizeof(kkh_budget), 32000, 4, 75, 30000000, 0},
        [KKH_BUDGET_MOBILE] = {sizeof(kkh_budget), 7500, 1, 75, 7500000, KKH_BUDGET_NO_BLENDING},
        [KKH_BUDGET_CROWD] = {sizeof(kkh_budget), 3000, 1, 32, 40000,
                              KKH_BUDGET_NO_BLENDING | KKH_BUDGET_LEAN}};
    return (size_t)name < KKH_COUNT_OF(named) ? &named[name] : NULL;
}

static kkh_status read_limit(uint32_t *limit, uint32_t least, const char *unit, kkh_error *error)
{
    if (*limit == 0)
        *limit = UINT32_MAX;
    if (*limit < least)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a budget must allow at least %u %s, not %u",
                        (unsigned)least, unit, (unsigned)*limit);
    return KKH_OK;
}

kkh_status kkh_budget_read(const kkh_budget *theirs, kkh_budget *budget, kkh_error *error)
{
    KKH_TRY(kkh_read_options(budget, sizeof *budget, theirs, error));
    budget->size = sizeof *budget;
    if ((budget->flags & ~(uint32_t)(KKH_BUDGET_NO_BLENDING | KKH_BUDGET_LEAN)) != 0)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a budget has an unknown flag");
    KKH_TRY(read_limit(&budget->triangles, 200, "triangles", error));
    KKH_TRY(read_limit(&budget->draws, 1, "draw", error));
    KKH_TRY(read_limit(&budget->joints, 16, "joints", error));
    return read_limit(&budget->texture_bytes, 20000, "bytes of textures", error);
}
