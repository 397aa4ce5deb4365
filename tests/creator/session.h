/* Driving a creator by the names of its controls. Whatever fails, fails the test. */
#ifndef KKH_TESTS_CREATOR_SESSION_H
#define KKH_TESTS_CREATOR_SESSION_H

#include "support/support.h"

#include "look/look.h"

#include <string.h>

#define NOSE "nose/nose-hump-decr|incr"
#define AGE "macrodetails/Age"
#define HEIGHT "macrodetails-height/Height"
#define RIGHT_EAR "ears/r-ear-scale-decr|incr"
#define LEFT_EAR "ears/l-ear-scale-decr|incr"

/* Sets the options' size, and no save unless they name one. */
kkh_creator *open_creator(kkh_creator_options options);

uint32_t control_named(const kkh_creator *creator, const char *name);
uint32_t tab_of(const kkh_creator *creator, const char *control);
uint32_t option_named(const kkh_creator *creator, const char *control, const char *option); /* or KKH_NONE */
bool is_listed(const kkh_creator *creator, const char *search, const char *control);
kkh_control_state state_of(const kkh_creator *creator, const char *control);
const kkh_look *look_of(const kkh_creator *creator);
bool wears(const kkh_creator *creator, const char *garment);

void drag(kkh_creator *creator, const char *control, float value);
void choose(kkh_creator *creator, const char *control, const char *option);
kkh_changes update(kkh_creator *creator, float seconds);

#endif
