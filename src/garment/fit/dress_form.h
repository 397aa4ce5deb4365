/* The dress form: what makes cloth bridge hollows and hang, on whatever shape the body has now.
 *
 * The body is five tubes, each a stack of rings. A ring knows how far the skin reaches in each of 32
 * directions, which describes the convex hull of that slice. In those terms ease is an addition, and hanging
 * and lying over another garment are each a maximum. A garment's rings are then turned into nodes, to which
 * its vertices are bound. */
#ifndef KKH_GARMENT_FIT_DRESS_FORM_H
#define KKH_GARMENT_FIT_DRESS_FORM_H

#include "base/arena.h"
#include "base/bits.h"
#include "base/kernel.h"
#include "base/maths.h"

typedef enum kkh_tube {
    KKH_TUBE_TRUNK, /* goes on down around both legs, for skirts */
    KKH_TUBE_LEFT_LEG,
    KKH_TUBE_RIGHT_LEG,
    KKH_TUBE_LEFT_ARM,
    KKH_TUBE_RIGHT_ARM,
    KKH_TUBES
} kkh_tube;

enum {
    KKH_SPOKES = 32,
    KKH_RINGS = 64, /* of the trunk and of each leg */
    KKH_ARM_RINGS = 21,
    KKH_BLOUSED_RINGS = 5,
    KKH_LANDMARK_POINTS = 8
};

/* The landmarks: levels 0 to 2 of the trunk, levels 3 to 5 of each leg, and places 0 to 2 of each arm. */
#define KKH_LANDMARKS_PER_TUBE 3
#define KKH_NO_REACH (-1e9f)

/* A place in the body that follows the mean of some points of skin. */
typedef struct kkh_landmark {
    uint32_t points[KKH_LANDMARK_POINTS];
    kkh_vec3 offset;
} kkh_landmark;

/* The skin points that shape one tube, ordered by the ring that they lie at on the reference. */
typedef struct kkh_tube_samples {
    const uint32_t *points;
    uint32_t ring_starts[KKH_RINGS + 1];
} kkh_tube_samples;

/* What is worked out once for a reference body. */
typedef struct kkh_form_plan {
    kkh_landmark landmarks[KKH_TUBES][KKH_LANDMARKS_PER_TUBE];
    kkh_tube_samples samples[KKH_TUBES];
    bool is_coarse;            /* for the last level: it has few samples, and hulls of fewer sides */
    float height;              /* of level 0 */
    float size;                /* beside an ordinary person's */
    float reach_u[KKH_SPOKES]; /* the directions in which reach is measured */
    float reach_v[KKH_SPOKES];
    float spoke_u[KKH_SPOKES]; /* the directions of the nodes, before a ring's box stretches them */
    float spoke_v[KKH_SPOKES];
} kkh_form_plan;

/* Spoke 0 lies along v, the front, and spoke 8 along u. */
typedef struct kkh_ring {
    kkh_vec3 origin, axis, u, v;
    float along; /* metres from the tube's first ring */
} kkh_ring;

typedef struct kkh_ring_span {
    uint32_t first, count;
} kkh_ring_span;

typedef float kkh_reach[KKH_SPOKES];

/* The form of one body now. */
typedef struct kkh_form {
    const kkh_form_plan *plan;
    float scale; /* beside the reference */
    kkh_ring rings[KKH_TUBES][KKH_RINGS];
    kkh_reach skin[KKH_TUBES][KKH_RINGS];
    kkh_reach worn[KKH_TUBES][KKH_RINGS]; /* the outside of the garments that are draped so far */
} kkh_form;

/* How one garment lies on one tube, in the reference's metres. */
typedef struct kkh_tube_drape {
    kkh_ring_span span; /* of no rings, or of two or more */
    uint32_t first_node;
    uint64_t unread; /* a bit for each ring of the span, from its first, whose nodes need not be written */
    kkh_ring_span darted; /* rings at which it stands at most `dart_gap` off what it lies over */
    float dart_gap;
    kkh_ring_span bloused; /* rings that swell by `blousing`, which no later garment has to clear */
    float blousing[KKH_BLOUSED_RINGS];
    float ease[KKH_RINGS];
    float taper[KKH_RINGS];
    float bulk[KKH_RINGS]; /* what a later garment must clear beyond the nodes; negative for nothing */
} kkh_tube_drape;

/* Three floats each, and one more at the end. */
typedef struct kkh_oriented_points {
    const float *positions;
    const float *normals;
} kkh_oriented_points;

/* A binding is kept in whole steps. */
enum {
    KKH_TERM_STEPS = 64,     /* to a weight of 1 */
    KKH_CELL_STEPS = 32,     /* along the side of a cell */
    KKH_LENGTH_STEPS = 4096, /* to a metre, on a body of size 1 */
    KKH_SUNK_STEPS = 41,     /* of length: how far a hidden vertex is drawn in */
    KKH_TURN_STEPS = 32      /* to the length of a normal */
};

/* One of the weighted points of skin that sum to each vertex of a block: its weight in the low byte, and the
 * point above that. */
typedef struct kkh_bind_term {
    uint32_t words[KKH_BLOCK];
} kkh_bind_term;

/* Likewise a place on the form: in the cell that has this node, the next one round, and the two below. */
typedef struct kkh_cell_term {
    uint32_t words[KKH_BLOCK];
} kkh_cell_term;

/* The most that a vertex has of each. */
enum {
    KKH_SKIN_TERMS = 8,
    KKH_CELL_TERMS = 2
};

/* The bits at which their fields start, after the weight. */
enum {
    KKH_TERM_POINT = 8,
    KKH_MAX_BOUND_POINTS = 1 << 24,
    KKH_CELL_DOWN = 8,
    KKH_CELL_AROUND = 14,
    KKH_CELL_NODE = 19
};

/* With P and N the sums of the terms' positions and normals, a vertex lies at P + N x lift + shift, and faces
 * along N + turn. A guard follows the terms of skin, in the room of two: whole words for a point, and then
 * for the least height above it, to which the vertex is raised. */
typedef struct kkh_bind_block {
    int16_t lift[KKH_BLOCK];
    int16_t shift[3][KKH_BLOCK];
    int8_t turn[3][KKH_BLOCK];
    uint32_t first_term;
    uint32_t first_cell;
    uint8_t skin_terms;
    uint8_t cell_terms;
    uint8_t guard_terms; /* 0 or 2 */
} kkh_bind_block;

typedef struct kkh_bind_job {
    const kkh_bind_term *terms;
    const kkh_cell_term *cells;
    kkh_oriented_points skin, nodes;
    float scale; /* beside the reference */
    float step;  /* of lengths, in metres */
    /* A byte for each vertex of the block in hand; or NULL for none. One that is pressed loses half of its
     * lift, and one that is sunk goes further in along N. */
    const uint8_t *pressed, *sunk;
} kkh_bind_job;

static inline uint32_t kkh_next_node_around(uint32_t node)
{
    return node - node % KKH_SPOKES + (node + 1) % KKH_SPOKES;
}

typedef struct kkh_cloth_kernels {
    /* Raises form->skin by the tube's own samples of these rings. */
    void (*reach)(kkh_form *form, kkh_tube tube, kkh_ring_span span, const float *skin);
    /* Writes the tube's nodes, and raises form->worn. */
    void (*drape)(kkh_form *form, kkh_tube tube, const kkh_tube_drape *drape, float *positions,
                  float *normals);
    /* Writes KKH_BLOCK vertices. */
    void (*bind)(const kkh_bind_job *job, const kkh_bind_block *block, float *positions, float *normals);
} kkh_cloth_kernels;

KKH_DECLARE_WIDE(kkh_cloth_kernels, kkh_cloth);

static inline bool kkh_tube_is_arm(kkh_tube tube)
{
    return tube >= KKH_TUBE_LEFT_ARM;
}

static inline uint32_t kkh_tube_rings(kkh_tube tube)
{
    return kkh_tube_is_arm(tube) ? KKH_ARM_RINGS : KKH_RINGS;
}

/* Between a ring's number, which may have a fraction, and its level or its place on the arm. */
float kkh_ring_place(kkh_tube tube, uint32_t ring);
float kkh_ring_at_place(kkh_tube tube, float place);

/* The last ring before `position`, short of the tube's last, searching from `ring`. `share` is the way on to
 * the next one, and leaves 0..1 only beyond the tube's ends. */
static inline uint32_t kkh_ring_before(const kkh_ring *rings, uint32_t count, uint32_t ring,
                                       kkh_vec3 position, float *share)
{
    ring = ring < count - 2 ? ring : count - 2;
    float past = kkh_v3_dot(kkh_v3_sub(position, rings[ring].origin), rings[ring].axis);
    float next = kkh_v3_dot(kkh_v3_sub(position, rings[ring + 1].origin), rings[ring + 1].axis);
    while (past < 0.0f && ring > 0) {
        next = past;
        ring--;
        past = kkh_v3_dot(kkh_v3_sub(position, rings[ring].origin), rings[ring].axis);
    }
    while (next > 0.0f && ring < count - 2) {
        past = next;
        ring++;
        next = kkh_v3_dot(kkh_v3_sub(position, rings[ring + 1].origin), rings[ring + 1].axis);
    }
    *share = past / kkh_max(past - next, 1e-6f);
    return ring;
}

void kkh_form_plan_directions(kkh_form_plan *plan);

/* Makes a copy of a plan coarse. `skin` is the reference's. False if memory ran out. */
bool kkh_form_plan_coarsen(kkh_arena *arena, kkh_form_plan *plan, const float *skin);

/* The points of skin that a form depends on. */
uint32_t kkh_form_input_count(const kkh_form_plan *plan);

/* Brings a record of their positions up to date, and returns whether any changed. `blocks` marks those of the
 * skin that may have; NULL starts the record. */
bool kkh_form_record_inputs(const kkh_form_plan *plan, const float *skin, const uint64_t *blocks,
                            kkh_vec3 *record);

/* Sets the form's rings and scale from the skin. */
void kkh_form_place_rings(kkh_form *form, const kkh_form_plan *plan, const float *skin);

/* Then measures the skin at the rings that are wanted, and takes off what was worn. */
void kkh_form_measure(kkh_form *form, const kkh_ring_span wanted[KKH_TUBES], const float *skin,
                      const kkh_cloth_kernels *kernels);

kkh_ring_span kkh_ring_span_join(kkh_ring_span a, kkh_ring_span b);

#endif
