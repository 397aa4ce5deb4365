/* The problem is solved through its dual. Given a force on each quantity, every lever finds its own best
 * value, bounds and all, so Newton's method has only the few forces to find. */
#include "sculpt/levers.h"

#include "base/maths.h"

#include <string.h>

enum {
    ROWS = KKH_LEVER_ROWS,
    MOST_STEPS = 16,
    MOST_HALVINGS = 24,
    MOST_FLIPS = 6
};

#define SETTLED 1e-5 /* of each quantity, which is in metres */

typedef struct problem {
    kkh_lever *levers;
    size_t count;
    const kkh_lever_goal *goal;
} problem;

static double dot(const float *slopes, const double *forces, size_t rows)
{
    double sum = 0.0;
    for (size_t row = 0; row < rows; row++)
        sum += (double)slopes[row] * forces[row];
    return sum;
}

/* The best value on one side of 0 under these forces. Returns what it costs, less the forces' work. */
static double yield(const kkh_lever *lever, int side, const double *forces, size_t rows, float *value)
{
    const float low = side > 0 ? kkh_max(lever->low, 0.0f) : lever->low;
    const float high = side > 0 ? lever->high : kkh_min(lever->high, 0.0f);
    if (low > high)
        return (double)INFINITY;
    const double force = dot(side > 0 ? lever->above : lever->below, forces, rows);
    *value = kkh_clamp((float)((double)lever->start + force / (double)lever->cost), low, high);
    const double change = (double)(*value - lever->start);
    return 0.5 * (double)lever->cost * change * change - force * (double)*value;
}

static float best_value(const kkh_lever *lever, const double *forces, size_t rows)
{
    float value = 0.0f, other = 0.0f;
    const double cost = yield(lever, lever->side != 0 ? lever->side : 1, forces, rows, &value);
    return lever->side == 0 && yield(lever, -1, forces, rows, &other) < cost ? other : value;
}

static double effect(const kkh_lever *lever, float value, size_t row)
{
    return (double)value * (double)(value > 0.0f ? lever->above : lever->below)[row];
}

/* Sets the levers for these forces, and writes what is left of the goal, which is the dual's gradient. */
static void respond(const problem *task, const double *forces, double *left)
{
    const size_t rows = task->goal->rows;
    for (size_t row = 0; row < rows; row++)
        left[row] = (double)task->goal->change[row] - (double)task->goal->softness[row] * forces[row];
    for (kkh_lever *lever = task->levers; lever < task->levers + task->count; lever++) {
        lever->value = best_value(lever, forces, rows);
        for (size_t row = 0; row < rows; row++)
            left[row] -= effect(lever, lever->value, row) - effect(lever, lever->start, row);
    }
}

/* Turns what is left into Newton's step. The matrix is positive definite, so it needs no pivoting. */
static void find_step(const problem *task, bool at_start, double *step)
{
    const size_t rows = task->goal->rows;
    double matrix[ROWS][ROWS] = {{0}};
    for (size_t row = 0; row < rows; row++)
        matrix[row][row] = (double)task->goal->softness[row];
    for (const kkh_lever *lever = task->levers; lever < task->levers + task->count; lever++) {
        const bool is_free = lever->value > lever->low && lever->value < lever->high && lever->value != 0.0f;
        const float *slopes =
            lever->value > 0.0f || (lever->value == 0.0f && lever->side >= 0) ? lever->above : lever->below;
        for (size_t row = 0; (is_free || at_start) && row < rows; row++)
            for (size_t column = 0; column < rows; column++)
                matrix[row][column] += (double)slopes[row] * (double)slopes[column] / (double)lever->cost;
    }
    for (size_t pivot = 0; pivot < rows; pivot++) {
        for (size_t row = 0; row < rows; row++) {
            const double factor = row == pivot ? 0.0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (size_t column = pivot; column < rows; column++)
                matrix[row][column] -= factor * matrix[pivot][column];
            step[row] -= factor * step[pivot];
        }
    }
    for (size_t row = 0; row < rows; row++)
        step[row] /= matrix[row][row];
}

/* Goes along the step to about where the dual stops rising. False if it cannot rise. */
static bool advance(const problem *task, const double *step, double *forces, double *left)
{
    const size_t rows = task->goal->rows;
    double first_slope = 0.0, low = 0.0, high = 1.0, tried[ROWS] = {0};
    for (size_t row = 0; row < rows; row++)
        first_slope += left[row] * step[row];
    bool found = false;
    for (int halving = 0; halving < MOST_HALVINGS && !found; halving++) {
        const double length = halving == 0 ? 1.0 : 0.5 * (low + high);
        double slope = 0.0;
        for (size_t row = 0; row < rows; row++)
            tried[row] = forces[row] + length * step[row];
        respond(task, tried, left);
        for (size_t row = 0; row < rows; row++)
            slope += left[row] * step[row];
        found = fabs(slope) < 0.1 * first_slope || (halving == 0 && slope > 0.0);
        *(slope > 0.0 ? &low : &high) = length;
    }
    for (size_t row = 0; row < rows; row++)
        forces[row] = tried[row];
    return found;
}

static bool is_settled(const double *left, size_t rows)
{
    for (size_t row = 0; row < rows; row++)
        if (fabs(left[row]) > SETTLED)
            return false;
    return true;
}

static bool settle(const problem *task, bool is_convex, double *forces)
{
    double left[ROWS] = {0};
    respond(task, forces, left);
    for (int count = 0; count < MOST_STEPS && !is_settled(left, task->goal->rows); count++) {
        double step[ROWS];
        memcpy(step, left, sizeof step);
        find_step(task, count == 0, step);
        if (!advance(task, step, forces, left) && !is_convex)
            break;
    }
    return is_settled(left, task->goal->rows);
}

static double total_cost(const problem *task)
{
    double cost = 0.0;
    for (size_t row = 0; row < task->goal->rows; row++) {
        double miss = (double)task->goal->change[row];
        for (const kkh_lever *lever = task->levers; lever < task->levers + task->count; lever++)
            miss -= effect(lever, lever->value, row) - effect(lever, lever->start, row);
        cost += miss * miss / (double)task->goal->softness[row];
    }
    for (const kkh_lever *lever = task->levers; lever < task->levers + task->count; lever++)
        cost += (double)(lever->cost * (lever->value - lever->start) * (lever->value - lever->start));
    return cost;
}

/* The lever that the forces draw hardest to its other side, or NULL. */
static kkh_lever *keenest_to_flip(const problem *task, const double *forces)
{
    kkh_lever *keenest = NULL;
    double most = 0.0;
    for (kkh_lever *lever = task->levers; lever < task->levers + task->count; lever++) {
        float unused = 0.0f;
        const double here = yield(lever, lever->side, forces, task->goal->rows, &unused);
        const double gain = here - yield(lever, -lever->side, forces, task->goal->rows, &unused);
        if (gain > most && !lever->was_flipped) {
            most = gain;
            keenest = lever;
        }
    }
    return keenest;
}

/* A lever whose two ends push alike jumps between them, so that no forces balance. With each kept to one side
 * the problem is convex, and a few trials find better sides. */
static void choose_sides(const problem *task, double *forces)
{
    for (kkh_lever *lever = task->levers; lever < task->levers + task->count; lever++)
        lever->side = lever->value < 0.0f || lever->high <= 0.0f ? -1 : 1;
    (void)settle(task, true, forces);
    double least = total_cost(task);
    kkh_lever *lever = NULL;
    for (int flips = 0; flips < MOST_FLIPS && (lever = keenest_to_flip(task, forces)) != NULL; flips++) {
        double tried[ROWS] = {0}, left[ROWS];
        lever->side = -lever->side;
        lever->was_flipped = true;
        (void)settle(task, true, tried);
        if (total_cost(task) < least) {
            least = total_cost(task);
            memcpy(forces, tried, sizeof tried);
        } else {
            lever->side = -lever->side;
            respond(task, forces, left);
        }
    }
}

void kkh_levers_solve(kkh_lever *levers, size_t count, const kkh_lever_goal *goal)
{
    const problem task = {levers, count, goal};
    double forces[ROWS] = {0};
    for (kkh_lever *lever = levers; lever < levers + count; lever++) {
        lever->side = 0;
        lever->was_flipped = false;
    }
    if (!settle(&task, false, forces))
        choose_sides(&task, forces);
}
