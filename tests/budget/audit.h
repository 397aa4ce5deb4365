/* Reading a body's cost from its arrays alone. */
#ifndef KKH_TESTS_BUDGET_AUDIT_H
#define KKH_TESTS_BUDGET_AUDIT_H

#include "support/people.h"

uint64_t texture_bytes_of(const kkh_body *body);

/* Fails the test unless the body is sound, uses every vertex and keeps within the budget, which may be NULL.
 */
void assert_within(const kkh_body *body, const kkh_budget *budget);

/* The linear colour and the alpha that a surface draws in the middle of the triangle at `corners`. Its image
 * must be pixels. */
void colour_in_triangle(const kkh_body *body, const kkh_material *material, const uint32_t *corners,
                        float rgba[4]);

kkh_look dressed_look(uint64_t seed);

#endif
