/* Fits the joint weights of skirts by stochastic gradient descent, so that in everyday poses few triangles
 * fold over and no leg comes through. It prints src/garment/cut/skirt_weights.c. */
#include "costs.h"

#include <stdio.h>
#include <string.h>

enum {
    STEPS = 1500,
    POSES = 128,   /* in a step */
    TRIANGLES = 48 /* in a pose */
};

/* Of Adam, but that a cell's weights share one scale, so that a step keeps its direction. */
#define FIRST_RATE 0.02f
#define MOMENTUM 0.9f
#define MEMORY 0.99f

#define BEND_COST 6e-5f  /* of the grid's second differences */
#define LAYER_COST 5e-5f /* of differing from a long skirt, so that a coat stays over any skirt */

/* Where weights may lie, by a place's `down`. A vertex has four joints, so the pelvis ends before the shins
 * begin. The lap starts below the skin that is drawn under a waistband, and gently, or all its folding would
 * gather there. */
#define FIRST_THIGH (-0.31f)
#define STEEPEST_LAP 2.3f
#define LAST_PELVIS 0.4f
#define LAST_PELVIS_IN_FLARE 0.5f /* in front */
#define FIRST_SHIN 0.6f

static float row_down(size_t cell)
{
    return KKH_SKIRT_FIRST_ROW + KKH_SKIRT_ROW_STEP * (float)(cell / KKH_SKIRT_COLUMNS % KKH_SKIRT_ROWS);
}

/* To the nearest weights that are within the limits, are not negative, and leave the pelvis 0 or more. */
static void constrain(size_t cell, float weights[KKH_SKIRT_BONES])
{
    const size_t kind = cell / KKH_SKIRT_GRID, column = cell % KKH_SKIRT_COLUMNS;
    const float down = row_down(cell);
    const bool is_behind = column >= KKH_SKIRT_COLUMNS / 2;
    if (down < FIRST_SHIN || (is_behind && kind != KKH_SKIRT_LONG))
        weights[KKH_SKIRT_LEFT_SHIN] = weights[KKH_SKIRT_RIGHT_SHIN] = -INFINITY;
    const float most = kkh_clamp((down - FIRST_THIGH) * STEEPEST_LAP, 0.0f, 1.0f);
    const float least =
        down < (kind == KKH_SKIRT_FLARED && !is_behind ? LAST_PELVIS_IN_FLARE : LAST_PELVIS) ? 0.0f : 1.0f;
    float total = 0.0f;
    for (size_t bone = 0; bone < KKH_SKIRT_BONES; bone++)
        total += kkh_max(weights[bone], 0.0f);
    total = kkh_clamp(total, least, most);
    float low = -1.0f, high = 2.0f;
    for (int halving = 0; halving < 20; halving++) {
        const float level = 0.5f * (low + high);
        float sum = 0.0f;
        for (size_t bone = 0; bone < KKH_SKIRT_BONES; bone++)
            sum += kkh_max(weights[bone] - level, 0.0f);
        *(sum > total ? &low : &high) = level;
    }
    for (size_t bone = 0; bone < KKH_SKIRT_BONES; bone++)
        weights[bone] = kkh_max(weights[bone] - high, 0.0f);
}

/* Plain ramps at the hip, at the knee and across the middle. */
static void start(field *weights)
{
    for (size_t cell = 0; cell < KKH_SKIRT_CELLS; cell++) {
        const float around = KKH_PI * ((float)(cell % KKH_SKIRT_COLUMNS) + 0.5f) / KKH_SKIRT_COLUMNS;
        const float legs = kkh_smoothstep(-0.3f, 0.4f, row_down(cell));
        const float left = kkh_smoothstep(-0.6f, 0.6f, kkh_sin(around));
        const float shin = kkh_smoothstep(0.5f, 1.5f, row_down(cell));
        for (size_t bone = 0; bone < KKH_SKIRT_BONES; bone++)
            weights->cells[cell][bone] =
                legs * (bone < KKH_SKIRT_RIGHT_THIGH ? left : 1.0f - left) * (bone % 2 ? shin : 1.0f - shin);
        constrain(cell, weights->cells[cell]);
    }
}

static void add_smoothness(const field *weights, field *gradient)
{
    for (size_t cell = 0; cell < KKH_SKIRT_CELLS; cell++) {
        const size_t column = cell % KKH_SKIRT_COLUMNS, row = cell / KKH_SKIRT_COLUMNS % KKH_SKIRT_ROWS;
        const bool is_first = column == 0, is_last = column + 1 == KKH_SKIRT_COLUMNS;
        const size_t long_twin = (size_t)KKH_SKIRT_LONG * KKH_SKIRT_GRID + cell % KKH_SKIRT_GRID;
        const float layered = cell / KKH_SKIRT_GRID == KKH_SKIRT_CLOSE
                                  ? 0.0f
                                  : LAYER_COST * kkh_smoothstep(0.0f, 0.5f, row_down(cell));
        for (uint32_t bone = 0; bone < KKH_SKIRT_BONES; bone++) {
            const size_t beside[2][2][2] = {
                /* round the grid and down it: a cell and a bone on either side */
                {{cell - !is_first, is_first ? bone ^ KKH_SKIRT_OTHER_LEG : bone},
                 {cell + !is_last, is_last ? bone ^ KKH_SKIRT_OTHER_LEG : bone}},
                {{row > 0 ? cell - KKH_SKIRT_COLUMNS : cell, bone},
                 {row + 1 < KKH_SKIRT_ROWS ? cell + KKH_SKIRT_COLUMNS : cell, bone}}};
            const float own = weights->cells[cell][bone];
            for (size_t way = 0; way < 2; way++) {
                const size_t *before = beside[way][0], *after = beside[way][1];
                const float bend = BEND_COST * (weights->cells[before[0]][before[1]] +
                                                weights->cells[after[0]][after[1]] - 2.0f * own);
                gradient->cells[before[0]][before[1]] += bend;
                gradient->cells[after[0]][after[1]] += bend;
                gradient->cells[cell][bone] -= 2.0f * bend;
            }
            gradient->cells[cell][bone] += layered * (own - weights->cells[long_twin][bone]);
        }
    }
}

static void sample_gradient(const specimen *skirts, uint32_t count, const field *weights, kkh_random *random,
                            field *gradient)
{
    static trial it;
    memset(gradient, 0, sizeof *gradient);
    for (int pose = 0; pose < POSES; pose++) {
        const specimen *skirt = &skirts[kkh_random_below(random, count)];
        start_trial(skirt, random_pose(skirt->legs, random), &it);
        it.pose.importance /= POSES * TRIANGLES;
        for (int triangle = 0; triangle < TRIANGLES; triangle++)
            add_triangle_costs(weights, &it, kkh_random_below(random, skirt->triangle_count), gradient);
    }
    add_smoothness(weights, gradient);
}

static void descend(const specimen *skirts, uint32_t count, field *weights)
{
    static field gradient, velocity;
    static float squares[KKH_SKIRT_CELLS];
    kkh_random random = {1};
    for (int step = 0; step < STEPS; step++) {
        sample_gradient(skirts, count, weights, &random, &gradient);
        const float rate = FIRST_RATE * (1.0f - (float)step / STEPS);
        for (size_t cell = 0; cell < KKH_SKIRT_CELLS; cell++) {
            float square = 0.0f;
            for (size_t bone = 0; bone < KKH_SKIRT_BONES; bone++)
                square += gradient.cells[cell][bone] * gradient.cells[cell][bone];
            squares[cell] = kkh_lerp(square, squares[cell], kkh_min(MEMORY, (float)step / (float)(step + 1)));
            for (size_t bone = 0; bone < KKH_SKIRT_BONES; bone++) {
                float *speed = &velocity.cells[cell][bone];
                *speed = kkh_lerp(gradient.cells[cell][bone], *speed, MOMENTUM);
                weights->cells[cell][bone] -=
                    rate * kkh_clamp(*speed / (sqrtf(squares[cell]) + 1e-9f), -1.0f, 1.0f);
            }
            constrain(cell, weights->cells[cell]);
        }
    }
}

static void print(const field *weights)
{
    static const char *const bones[KKH_SKIRT_BONES] = {"its own thigh", "its own shin", "the other thigh",
                                                       "the other shin"};
    static const char *const kinds[KKH_SKIRT_KINDS] = {"short or open", "close", "flared", "long"};
    printf("/* Written by tools/skirt_weights. Each line runs from the front to the back. */\n"
           "#include \"garment/cut/skirt_field.h\"\n\n/* clang-format off */\n"
           "const uint8_t kkh_skirt_weights[KKH_SKIRT_BONES][KKH_SKIRT_CELLS] = {\n");
    for (size_t bone = 0; bone < KKH_SKIRT_BONES; bone++) {
        printf("    {\n");
        for (size_t cell = 0; cell < KKH_SKIRT_CELLS; cell++) {
            if (cell % KKH_SKIRT_GRID == 0)
                printf("        /* A %s skirt, on %s. */\n", kinds[cell / KKH_SKIRT_GRID], bones[bone]);
            float before = 0.5f; /* they are rounded as running sums, so that they still add up */
            for (size_t earlier = 0; earlier < bone; earlier++)
                before += 100.0f * weights->cells[cell][earlier];
            printf("%s%4d,%s", cell % KKH_SKIRT_COLUMNS == 0 ? "       " : "",
                   (int)(before + 100.0f * weights->cells[cell][bone]) - (int)before,
                   (cell + 1) % KKH_SKIRT_COLUMNS == 0 ? "\n" : "");
        }
        printf("    },\n");
    }
    printf("};\n/* clang-format on */\n");
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fprintf(stderr, "usage: kkhuman-skirt-weights PACK > src/garment/cut/skirt_weights.c\n");
        return 2;
    }
    static field weights;
    kkh_error error;
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_pack *pack = kkh_pack_open(argv[1], NULL, &error);
    uint32_t count = 0;
    const specimen *skirts = pack ? make_specimens(&arena, pack, &count, &error) : NULL;
    if (skirts) {
        start(&weights);
        descend(skirts, count, &weights);
        print(&weights);
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    kkh_arena_release(&arena);
    kkh_pack_destroy(pack);
    return skirts ? 0 : 1;
}
