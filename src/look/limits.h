/* What checking, constraining and drawing a look share. */
#ifndef KKH_LOOK_LIMITS_H
#define KKH_LOOK_LIMITS_H

#include "look/quantise.h"

#define KKH_OLDEST_YEARS 90.0f

/* A game's limits, checked, with every default filled in. */
typedef struct kkh_rules {
    kkh_limits limits;
    float min_age; /* as values of the slider */
    float max_age;
    bool banned[KKH_MAX_SLIDERS];
} kkh_rules;

kkh_status kkh_rules_read(kkh_rules *rules, const kkh_look *look, const kkh_limits *limits, kkh_error *error);

kkh_status kkh_rules_check(const kkh_rules *rules, const kkh_look *look, kkh_error *error);

/* Sets `chosen` for each slider that `names` gives by its name or its group. */
kkh_status kkh_choose_sliders(const kkh_look *look, const char *const *names, bool *chosen, kkh_error *error);

/* The names that a slot may hold, or NULL for any. */
const char *const *kkh_allowed_names(const kkh_limits *limits, kkh_look_slot slot);

/* Whether the name is allowed, whole or as a "kh1." code cuts it. "" always is. */
bool kkh_name_is_allowed(const kkh_limits *limits, kkh_look_slot slot, const char *name);

kkh_status kkh_look_height(const kkh_look *look, float *height, kkh_error *error);

/* kkh_look_constrain, except that a failure leaves `look` half changed. */
kkh_status kkh_rules_apply(const kkh_rules *rules, kkh_look *look, kkh_error *error);

#endif
