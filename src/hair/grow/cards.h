/* Loose hair, as layers of textured ribbons. cards.c chooses them, and a kernel makes their vertices. */
#ifndef KKH_HAIR_GROW_CARDS_H
#define KKH_HAIR_GROW_CARDS_H

#include "base/kernel.h"
#include "hair/grow/comb.h"

enum {
    KKH_MAX_CARD_RINGS = 64,
    KKH_RINGLET_SIDES = 5 /* odd, so that with its seam a ring has whole pairs of vertices */
};

typedef struct kkh_card {
    kkh_chart_point chart; /* of its root */
    kkh_vec3 from_parting; /* to its root */
    uint32_t column;
    float width;
    float shade;
    float phase;
    float twist; /* in turns, about its own length */
} kkh_card;

typedef struct kkh_card_plan {
    uint32_t count;
    uint32_t segments; /* of each card, which its guide may have fewer of */
    float width;
    float taper;
    float sag;   /* how far a coarse card's flat segments cut into the curve that they follow */
    float turns; /* in each metre of a card; fewer than the style's if the segments could not follow those */
    float crowding; /* from 0, for even rings, towards 1, for more of them near the root */
    float unshown;  /* the share of the texture that lies beyond the tip */
    bool upright;   /* it stands, and both its sides are drawn from one set of normals */
    bool waved;     /* the pattern is in the mesh, and not in the texture */
    bool wound;     /* each is a tube, whose texture winds round it as a ringlet */
    bool lining;
    bool backed;    /* each triangle has a twin that faces the other way */
    uint32_t backs; /* or else, the most twins there may be for where the inside of the hair shows */
} kkh_card_plan;

/* Cards of one plan, on guides that follow one another. */
typedef struct kkh_card_set {
    kkh_card_plan plan;
    uint32_t first_guide;
    uint32_t count;
    kkh_card *cards;
    kkh_strand *strands;
    uint32_t *leaders; /* for each card, the one that leads its clump */
} kkh_card_set;

/* The vertices of one ring. */
static inline uint32_t kkh_cards_across(const kkh_card_plan *plan)
{
    return plan->wound ? KKH_RINGLET_SIDES + 1 : 2;
}

static inline uint32_t kkh_segment_triangles(const kkh_card_plan *plan)
{
    return (kkh_cards_across(plan) - 1) * (plan->backed ? 4 : 2);
}

static inline uint32_t kkh_cards_triangles(const kkh_card_plan *plan)
{
    return plan->count * plan->segments * kkh_segment_triangles(plan) + plan->backs;
}

/* With what the kernel may overwrite. */
static inline uint32_t kkh_cards_vertex_room(const kkh_card_plan *plan)
{
    return plan->count > 0 ? kkh_cards_across(plan) * (plan->count + KKH_BLOCK) * (plan->segments + 1) : 0;
}

/* From 0 to 1, and far from the values for nearby indices. */
static inline float kkh_golden_step(uint32_t index)
{
    return (float)(int32_t)(index * 0x9E3779B9u >> 8) / 16777216.0f;
}

/* A curve over the scalp. Heights are metres on the usual head. */
typedef struct kkh_route {
    kkh_vec3 from, via, to; /* the control points of a quadratic curve, which is cast on the sphere */
    float height, end_height;
    float freedom; /* the fraction of its length that may swing */
} kkh_route;

/* Starts an empty set on the groom's next guides. False if memory ran out. */
bool kkh_cards_begin(kkh_grower *grower, const kkh_card_plan *plan, kkh_card_set *set);
/* Adds a plain card on the set's next guide, which is the caller's to fill. */
kkh_card *kkh_cards_add(const kkh_grower *grower, kkh_card_set *set, float length);
/* Likewise, with the guide laid along a route. */
kkh_card *kkh_cards_lay(const kkh_grower *grower, kkh_card_set *set, const kkh_route *route);
/* Puts the set's guides, vertices and triangles in the groom. */
void kkh_cards_end(const kkh_grower *grower, const kkh_card_set *set);

/* The polar angle, in turns, of the parting behind a cut fringe. Past its sides that is below the hairline.
 */
float kkh_bangs_parting(float azimuth);

/* A plan of no cards if the style has no cut fringe. */
kkh_card_plan kkh_plan_bangs(const kkh_grower *grower, bool backed);
bool kkh_grow_bangs(kkh_grower *grower, const kkh_card_plan *plan);

typedef struct kkh_card_kernels {
    /* Writes the vertices of each ring of each card, from the groom's vertex_count on. It may overwrite
     * those of KKH_BLOCK more cards. */
    void (*shape)(const kkh_grower *grower, const kkh_card_set *set);
} kkh_card_kernels;

KKH_DECLARE_WIDE(kkh_card_kernels, kkh_card_shaper);

#endif
