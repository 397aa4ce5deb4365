/* Looks and bakes that tests share. */
#ifndef KKH_TESTS_PEOPLE_H
#define KKH_TESTS_PEOPLE_H

#include "support/support.h"

#include "base/random.h"
#include "human/human.h"

enum {
    BARE = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE
};

/* An adult with every macro anywhere, and each other slider anywhere with the given chance. */
kkh_look wild_look(const kkh_pack *pack, uint64_t seed, float chance);
kkh_look random_look(const kkh_pack *pack, uint64_t seed, uint32_t aspects);
/* For a bound that was measured on one person: a seed draws another whenever the odds are retuned. */
kkh_look look_of_code(const kkh_pack *pack, const char *code);

/* Fails the test if the bake does. The options' size is set here. */
kkh_human *must_bake(const kkh_look *look, kkh_bake_options options);

/* The first digits of kkh_body_hash. */
uint64_t hash_of_human(const kkh_human *human);

void assert_same_body(const kkh_body *a, const kkh_body *b);

#endif
