/* What the fuzzers of codes and saves share: they differ in their seeds and in the way in. */
#ifndef KKH_TESTS_FUZZ_ANY_LOOK_H
#define KKH_TESTS_FUZZ_ANY_LOOK_H

#include <kkhuman/kkhuman.h>

typedef kkh_status look_reader(kkh_look *look, const uint8_t *data, size_t size);

/* Aborts if a refusal changes the look, or if what was read does not save, travel and bake. */
void fuzz_look(look_reader *read, const uint8_t *data, size_t size);

kkh_status read_save(kkh_look *look, const uint8_t *data, size_t size);

#endif
