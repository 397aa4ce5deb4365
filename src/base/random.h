/* Seeded random numbers that are the same on every machine: SplitMix64.
 *
 * C leaves open the order of a call's arguments, of an initialiser's elements and of an operator's sides,
 * and compilers differ. So draw at most one number in each statement. */
#ifndef KKH_BASE_RANDOM_H
#define KKH_BASE_RANDOM_H

#include "base/maths.h"

typedef struct kkh_random {
    uint64_t state; /* starts as the seed */
} kkh_random;

static inline uint64_t kkh_scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

static inline uint64_t kkh_random_bits(kkh_random *random)
{
    random->state += 0x9E3779B97F4A7C15u;
    return kkh_scramble(random->state);
}

/* From 0 up to, but not including, `count`. */
static inline uint32_t kkh_random_below(kkh_random *random, uint32_t count)
{
    return (uint32_t)((kkh_random_bits(random) >> 32) * count >> 32);
}

static inline float kkh_random_between(kkh_random *random, float low, float high)
{
    return kkh_lerp(low, high, (float)(uint32_t)(kkh_random_bits(random) >> 40) / 16777216.0f);
}

/* A bell curve around 0 with a deviation of 1, which never passes 3.5: the sum of four uniform draws. */
static inline float kkh_random_bell(kkh_random *random)
{
    const uint64_t bits = kkh_random_bits(random);
    const uint64_t sum = (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48);
    return ((float)(uint32_t)sum / 65535.0f - 2.0f) * 1.7320508f;
}

#endif
