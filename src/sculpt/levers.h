/* The smallest change of some sliders that moves a few quantities by given amounts. */
#ifndef KKH_SCULPT_LEVERS_H
#define KKH_SCULPT_LEVERS_H

#include <stdbool.h>
#include <stddef.h>

enum {
    KKH_LEVER_ROWS = 5 /* the most quantities */
};

/* A slider. Its effect is linear on each side of 0, as its two targets are. */
typedef struct kkh_lever {
    float start, low, high;
    float cost;                  /* of the square of a change; above 0 */
    float above[KKH_LEVER_ROWS]; /* the slope of each quantity above 0 */
    float below[KKH_LEVER_ROWS];
    float value;      /* the result */
    int side;         /* the solver's: 1 or -1 keeps it to that side of 0 */
    bool was_flipped; /* likewise */
} kkh_lever;

typedef struct kkh_lever_goal {
    size_t rows;
    float change[KKH_LEVER_ROWS];
    float softness[KKH_LEVER_ROWS]; /* a miss costs its square over this; above 0 */
} kkh_lever_goal;

/* Finds the values with the least cost of changes and misses. */
void kkh_levers_solve(kkh_lever *levers, size_t count, const kkh_lever_goal *goal);

#endif
