/* Loose hair, as layers of textured ribbons. cards.c chooses them, and a kernel makes their vertices. */
#ifndef KKH_HAIR_GROW_CARDS_H
#define KKH_HAIR_GROW_CARDS_H

#include "base/kernel.h"
#include "hair/grow/comb.h"

enum {
    KKH_MAX_CARD_RINGS = 64
};

typedef struct kkh_card {
    kkh_chart_point chart; /* of its root */
    kkh_vec3 from_parting; /* to its root */
    uint32_t column;
    float width;
    float shade;
    float phase;
    float tightness; /* of a ringlet; its sign is the way that it winds */
    float twist;     /* in turns, about its own length */
} kkh_card;

typedef struct kkh_card_plan {
    uint32_t count;
    uint32_t segments; /* of each card, which its guide may have fewer of */
    float width;
    float sag;   /* how far a coarse card's flat segments cut into the curve that they follow */
    float turns; /* in each metre of a card; fewer than the style's if the segments could not follow those */
    bool waved;  /* the pattern is in the mesh, and not in the texture */
    bool wound;  /* into ringlets */
    bool lining;
    bool backed; /* each triangle has a twin that faces the other way */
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

typedef struct kkh_card_kernels {
    /* Writes two vertices for each ring of each card, from the groom's vertex_count on. It may overwrite
     * those of KKH_BLOCK more cards. */
    void (*shape)(const kkh_grower *grower, const kkh_card_set *set);
} kkh_card_kernels;

KKH_DECLARE_WIDE(kkh_card_kernels, kkh_card_shaper);

#endif
