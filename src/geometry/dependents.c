#include "geometry/dependents.h"

#include "geometry/groups.h"

void kkh_dependents_add(kkh_dependents_builder *builder, uint32_t input, uint32_t result)
{
    if (!builder->last_result && !builder->arena->failed)
        builder->last_result = KKH_NEW(builder->arena, uint32_t, builder->input_count);
    if (!builder->last_result || builder->last_result[input] == result + 1)
        return;
    builder->last_result[input] = result + 1;
    uint32_t *pairs =
        kkh_arena_grow(builder->arena, builder->pairs, builder->pair_count + 1, 2 * sizeof *pairs);
    if (!pairs)
        return;
    builder->pairs = pairs;
    pairs[2 * builder->pair_count] = input;
    pairs[2 * builder->pair_count++ + 1] = result;
}

bool kkh_dependents_finish(kkh_dependents_builder *builder, kkh_dependents *dependents)
{
    uint32_t *first = kkh_groups_begin(builder->arena, builder->input_count);
    uint32_t *results = KKH_NEW(builder->arena, uint32_t, builder->pair_count);
    if (builder->arena->failed)
        return false;
    for (size_t pair = 0; pair < builder->pair_count; pair++)
        kkh_groups_count(first, builder->pairs[2 * pair]);
    kkh_groups_sum(first, builder->input_count);
    for (size_t pair = 0; pair < builder->pair_count; pair++)
        results[kkh_groups_place(first, builder->pairs[2 * pair])] = builder->pairs[2 * pair + 1];
    kkh_arena_free(builder->arena, builder->pairs);
    kkh_arena_free(builder->arena, builder->last_result);
    *dependents = (kkh_dependents){builder->input_count, builder->result_count, first, results};
    return true;
}

void kkh_dependents_mark(const kkh_dependents *dependents, const uint64_t *changed, uint64_t *results)
{
    if (!changed) {
        kkh_bits_fill(results, dependents->result_count);
        return;
    }
    KKH_EACH_BIT (input, changed, dependents->input_count) {
        const uint32_t end = dependents->first[input + 1];
        for (uint32_t at = dependents->first[input]; at < end; at++)
            kkh_bit_set(results, dependents->results[at]);
    }
}
