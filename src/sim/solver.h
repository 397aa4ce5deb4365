/* One step of chains of points, by position-based dynamics: the guides of hair, or the columns of a sheet of
 * cloth. sim/hair/ and sim/cloth/ fill them in. Each point is drawn to its place, set at its length from the
 * point before it, and pushed out of the body. Cloth is also tied to the chains on either side. Everything is
 * in the space of the carrier at rest, so a figure far from the origin loses no precision. */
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
#define KKH_SOLVER_TOP_SPEED 8.0f   /* against the carrier, on each axis */

/* Cloth. */
#define KKH_SOLVER_GATHER 0.3f          /* the fraction of its length to which a link can shorten */
#define KKH_SOLVER_TIE 0.45f            /* the fraction of a tie's excess that each end takes up in a pass */
#define KKH_SOLVER_TIE_TOLERANCE 0.03f  /* the strain of a tie that calls for more passes */
#define KKH_SOLVER_ROW_TOLERANCE 0.015f /* and that of a whole row */
#define KKH_SOLVER_SLIDE_TOLERANCE 0.005f /* of a ring's girth: the strain worth sliding it for */
#define KKH_SOLVER_MOST_SLIDE 0.35f       /* in links */
/* The share of its slack that a panel pays out in a pass. With more, its edge stays hooked round a leg. */
#define KKH_SOLVER_PANEL_SLACK 0.05f
#define KKH_SOLVER_HASTY 0.5f /* the haste from which legs count as fast */
/* Round legs that move fast, a ring is drawn in by this many times its excess, since they push most of it
 * back. Its tension is at most so many links; more would flip a zigzag, not flatten it. */
#define KKH_SOLVER_CINCH 2.5f
#define KKH_SOLVER_MOST_CINCH 0.5f
#define KKH_SOLVER_CALM_CINCH 0.3f /* the share of both that is left round still legs, or it would shiver */
#define KKH_SOLVER_SLIDE_CLEARANCE 0.4f /* gained for each metre from the skinned place */
#define KKH_SOLVER_VISCOSITY 40.0f /* how fast a point takes on the speed of those round it, per second */
#define KKH_SOLVER_BENDING 4000.0f /* across the chains, per second squared */
#define KKH_SOLVER_SIDEWAYS 0.7f   /* the share of that which is from either side, and not from above */
#define KKH_SOLVER_UNTIED 1e6f     /* the length of a tie across a gap */
/* How far round a limb a point may get from its own side: the cosine of 114 degrees. */
#define KKH_SOLVER_FAR_SIDE (-0.4f)

enum {
    KKH_SHEET_COLUMNS = 2 * KKH_BLOCK,
    /* Passes over a row: that hangs slack, that has a strained tie, and that is too long in all. */
    KKH_SLACK_PASSES = 2,
    KKH_STRAINED_PASSES = 5,
    KKH_MOST_PASSES = 16,
    KKH_CALM_PASSES = 4,
    KKH_LONG_TIE = 4, /* columns. Ties this long carry tension round a ring in few passes */
    KKH_LEG_LIMBS = 6,
    KKH_LIMBS = KKH_LEG_LIMBS + 4 /* thighs, shins and feet, and then upper arms and forearms */
};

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

/* A capsule that tapers. */
typedef struct kkh_limb {
    kkh_collider capsule;
    float growth;    /* of the radius, from the start to the end */
    kkh_affine turn; /* of the limb from its rest */
    float sweep;     /* from 0 if it is still, to 1 if it is fast enough to pass through cloth */
} kkh_limb;

/* What one row of cloth has besides its point blocks. */
typedef struct kkh_sheet_row {
    float skinned[2][3][KKH_SHEET_COLUMNS]; /* where skinning puts it, before and after the frame */
    float facing[3][KKH_SHEET_COLUMNS];     /* its normal there */
    float down[3][KKH_SHEET_COLUMNS];       /* and the way to its hem */
    float flare[3][KKH_SHEET_COLUMNS];      /* from there to its spring's goal, which holds it out at rest */
    float bulge[3][KKH_SHEET_COLUMNS];      /* from the middle of its two neighbours, at rest */
    float bends[KKH_SHEET_COLUMNS];         /* 0 at an open edge, or else 1 */
    float ties[2][KKH_SHEET_COLUMNS];  /* the farthest from the next column, and from the KKH_LONG_TIE-th */
    float leash[KKH_SHEET_COLUMNS];    /* the farthest from its skinned place */
    float backstop[KKH_SHEET_COLUMNS]; /* the same inwards, which stands for the trunk */
    float hitch[KKH_SHEET_COLUMNS];    /* and upwards, so that it does not bare skin that is not drawn */
    float clearance[2][KKH_SHEET_COLUMNS]; /* from limbs: at its skinned place, and far from it */
    float beneath[4][KKH_SHEET_COLUMNS];   /* a plane that stands for the layer under it */
    float girth;                           /* the sum of its ties */
    uint32_t gaps;                 /* a bit for each column that is not tied to the next, as at a slit */
    float tied[KKH_SHEET_COLUMNS]; /* 0 for those, or else 1 */
    float gather;                  /* the fraction of its length to which a link down to it can shorten */
    float give; /* a factor on its ties, above 1 while a stride is too long for the cloth */
} kkh_sheet_row;

typedef struct kkh_weave {
    kkh_sheet_row *rows;
    float outward[3][KKH_SHEET_COLUMNS]; /* each column's side of the limbs, at rest */
    uint32_t limb_count;
    bool is_layered;
} kkh_weave;

typedef struct kkh_strands {
    uint32_t block_count; /* across the guides; spare lanes repeat the last guide */
    uint32_t point_count;
    kkh_point_block *blocks; /* all the roots, then all the second points, and so on */
    kkh_air_block *air;
    kkh_distance_field head, trunk;
    bool hangs;             /* some of it can reach the trunk and arms */
    const kkh_weave *weave; /* for cloth, which has no fields; NULL for hair */
} kkh_strands;

typedef struct kkh_substep {
    float seconds;
    kkh_affine carry; /* from the carrier's space before the step to that after it */
    kkh_vec3 kick;    /* the change of velocity from gravity and the carrier's acceleration */
    float upright;    /* the change of velocity, upward, that full support gives */
    float drag;       /* the fraction of the way that a velocity goes to the air's */
    float keep;       /* the fraction of a velocity that friction among the chains leaves */
    float cushion;    /* the fraction of a push out of the body that gives no speed */
    kkh_affine from_chest, to_chest;
    kkh_collider arms[2];
    /* For cloth. */
    float progress; /* through the frame, from 0 to 1 */
    const kkh_limb *limbs;
    float haste; /* the most `sweep` of any leg */
    kkh_vec3 up; /* the floor's normal */
    float floor; /* and its height along that */
} kkh_substep;

typedef struct kkh_solver_kernels {
    /* Returns the square of the farthest that a point moved. */
    float (*step)(const kkh_strands *strands, const kkh_substep *substep);
} kkh_solver_kernels;

KKH_DECLARE_WIDE(kkh_solver_kernels, kkh_solver);

/* `excess` is the row's length over its girth. Cloth cannot settle while the count keeps changing, so round
 * slow legs it is fixed. */
static inline uint32_t kkh_passes_needed(const kkh_sheet_row *row, float haste, float excess,
                                         bool is_strained)
{
    if (haste < KKH_SOLVER_HASTY)
        return KKH_CALM_PASSES;
    /* A panel cannot borrow slack from across a gap. */
    if (excess > KKH_SOLVER_ROW_TOLERANCE * row->girth || (is_strained && row->gaps != 0))
        return KKH_MOST_PASSES;
    return is_strained ? KKH_STRAINED_PASSES : KKH_SLACK_PASSES;
}

/* The tension that shortens a ring by `excess`. `bending` is the sum of the squares of its turns. */
static inline float kkh_cinch_tension(float girth, float haste, float excess, float bending)
{
    return kkh_lerp(KKH_SOLVER_CALM_CINCH, 1.0f, haste) *
           kkh_min(KKH_SOLVER_CINCH * excess / bending, KKH_SOLVER_MOST_CINCH * girth / KKH_SHEET_COLUMNS);
}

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
