/* Which results to redo when some of their inputs change. */
#ifndef KKH_GEOMETRY_DEPENDENTS_H
#define KKH_GEOMETRY_DEPENDENTS_H

#include "base/arena.h"
#include "base/bits.h"

typedef struct kkh_dependents {
    uint32_t input_count;
    uint32_t result_count;
    const uint32_t *first; /* for each input and one more, its place in `results` */
    const uint32_t *results;
} kkh_dependents;

/* Start it with its first three fields. Name all the inputs of one result before those of the next. */
typedef struct kkh_dependents_builder {
    kkh_arena *arena;
    uint32_t input_count;
    uint32_t result_count;
    uint32_t *last_result; /* of each input, plus 1 */
    uint32_t *pairs;
    size_t pair_count;
} kkh_dependents_builder;

void kkh_dependents_add(kkh_dependents_builder *builder, uint32_t input, uint32_t result);

/* False if the arena has failed. */
bool kkh_dependents_finish(kkh_dependents_builder *builder, kkh_dependents *dependents);

/* Sets the bit of each result that needs a changed input. With NULL for `changed`, sets them all. */
void kkh_dependents_mark(const kkh_dependents *dependents, const uint64_t *changed, uint64_t *results);

#endif
