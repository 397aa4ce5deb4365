/* Which of kkh_traits each slider and item belongs to, and the last step of every edit. */
#ifndef KKH_SCULPT_TRAITS_H
#define KKH_SCULPT_TRAITS_H

#include "look/limits.h"

#include <kkhuman/sculpt.h>

uint32_t kkh_slider_trait(const kkh_pack *pack, uint32_t slider);

/* The looks have one pack id. */
void kkh_look_take_traits(kkh_look *to, const kkh_look *from, uint32_t traits);

kkh_status kkh_check_locks(uint32_t locks, kkh_error *error);

/* Bans the sliders of these traits, so that whatever heeds the rules leaves them alone. kkh_rules_apply would
 * reset them, so it must get other rules. */
void kkh_rules_lock(kkh_rules *rules, const kkh_look *look, uint32_t locks);

/* A caller's options, checked. */
typedef struct kkh_sculpt_rules {
    kkh_rules rules;
    uint32_t locks;
} kkh_sculpt_rules;

kkh_status kkh_sculpt_rules_read(kkh_sculpt_rules *read, const kkh_look *look,
                                 const kkh_sculpt_options *options, kkh_error *error);

/* Whether an edit may move the slider of this look. */
bool kkh_sculpt_may_move(const kkh_sculpt_rules *read, const kkh_look *look, uint32_t slider);

/* Refuses a NULL, and a look of another pack than `look`'s. */
kkh_status kkh_sculpt_check_source(const kkh_look *look, const kkh_look *source, kkh_error *error);

/* Gives `edited` the locked traits of `look`, pulls it inside the limits, and only then assigns it. */
kkh_status kkh_sculpt_commit(kkh_look *look, kkh_look *edited, const kkh_sculpt_rules *read,
                             kkh_error *error);

#endif
