/* What the tests of looks share. */
#ifndef KKH_TESTS_LOOK_LOOKS_H
#define KKH_TESTS_LOOK_LOOKS_H

#include "support/edited.h"
#include "support/people.h"

#include "look/code/code.h"

#define GENDER "macrodetails/Gender"
#define AGE "macrodetails/Age"
#define HUMP "nose/nose-hump-decr|incr"

typedef struct code_text {
    char text[KKH_LOOK_CODE_SIZE];
} code_text;

code_text code_of(const kkh_look *look);
kkh_look default_look(const kkh_pack *pack);

/* A wild body, with colours, hair, garments and assets that no code holds exactly. */
kkh_look unrounded_look(uint64_t seed);

/* Loading `text` must fail with `code` and a message that has `cause`, and change nothing. */
void assert_refused(const kkh_pack *pack, const char *text, kkh_status code, const char *cause);

#endif
