/* One step of chains of points, such as the guides of hair, by position-based dynamics. The solver knows
 * nothing of styles: sim/hair/ fills it in. Each point is drawn to its place in the style, set at its length
 * from the point before it, and pushed out of the body. Everything is in the space of the head at rest, so
 * the roots never move and a figure far from the origin loses no precision. */
#ifndef KKH_SIM_SOLVER_H
#define KKH_SIM_SOLVER_H

#include "base/bits.h"
#include "base/kernel.h"
#include "geometry/affine.h"
#include "sim/distance_field.h"

/* The fraction of a point's length correction that pulls on the point before it. Without it, every point
 * would act as if it were far heavier than the next (Mueller, Kim and Chentanez, 2012). */
#define KKH_SOLVER_TENSION 0.8f
#define KKH_SOLVER_PROBE_SLACK 0.2f /* in cells */
#define KKH_SOLVER_TOP_SPEED 8.0f   /* against the head, on each axis */

/* The same point of KKH_BLOCK guides. */
typedef struct kkh_point_block {
    float position[3][KKH_BLOCK];
    float velocity[3][KKH_BLOCK];
    float rest[3][KKH_BLOCK];
    float length[KKH_BLOCK];    /* from the point before */
    float stiffness[KKH_BLOCK]; /* of the spring to its place in the style, per second squared */
    float support[KKH_BLOCK];   /* the fraction of gravity that the style bears when the head is upright */
    float chest[KKH_BLOCK];
    float head_clearance[KKH_BLOCK];
    float trunk_clearance[KKH_BLOCK];
    float arm_clearance[KKH_BLOCK];
    /* Where it reads each field. These trail it with some slack: a point that changed planes at once would
     * rattle for ever on the border of two cells. */
    float head_probe[3][KKH_BLOCK];
    float trunk_probe[3][KKH_BLOCK];
} kkh_point_block;

typedef struct kkh_air_block {
    float velocity[3][KKH_BLOCK];
} kkh_air_block;

/* A capsule, such as an upper arm. */
typedef struct kkh_collider {
    kkh_vec3 start, run;
    float radius;
} kkh_collider;

typedef struct kkh_strands {
    uint32_t block_count; /* across the guides; spare lanes repeat the last guide */
    uint32_t point_count;
    kkh_point_block *blocks; /* all the roots, then all the second points, and so on */
    kkh_air_block *air;
    kkh_distance_field head, trunk;
    bool hangs; /* some of it can reach the trunk and arms */
} kkh_strands;

typedef struct kkh_substep {
    float seconds;
    kkh_affine carry; /* from the head's space before the step to that after it */
    kkh_vec3 kick;    /* the change of velocity from gravity and the head's acceleration */
    float upright;    /* the change of velocity, upward, that full support gives */
    float drag;       /* the fraction of the way that a velocity goes to the air's */
    float keep;       /* the fraction of a velocity that friction within the hair leaves */
    float cushion;    /* the fraction of a push out of the body that gives no speed */
    kkh_affine from_chest, to_chest;
    kkh_collider arms[2];
} kkh_substep;

typedef struct kkh_solver_kernels {
    /* Returns the square of the farthest that a point moved. */
    float (*step)(const kkh_strands *strands, const kkh_substep *substep);
} kkh_solver_kernels;

KKH_DECLARE_WIDE(kkh_solver_kernels, kkh_solver);

static inline kkh_vec3 kkh_lane_get(float rows[3][KKH_BLOCK], size_t lane)
{
    return kkh_v3(rows[0][lane], rows[1][lane], rows[2][lane]);
}

static inline void kkh_lane_set(float rows[3][KKH_BLOCK], size_t lane, kkh_vec3 value)
{
    rows[0][lane] = value.x;
    rows[1][lane] = value.y;
    rows[2][lane] = value.z;
}

/* From the nearest point of the capsule's axis. */
static inline kkh_vec3 kkh_collider_offset(const kkh_collider *arm, kkh_vec3 point)
{
    const kkh_vec3 offset = kkh_v3_sub(point, arm->start);
    const float t = kkh_v3_dot(offset, arm->run) / kkh_max(kkh_v3_dot(arm->run, arm->run), 1e-12f);
    return kkh_v3_add_scaled(offset, arm->run, -kkh_clamp(t, 0.0f, 1.0f));
}

#endif
