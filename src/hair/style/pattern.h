/* What a pattern's mesh and its texture must agree on. docs/hair.md says how to add a pattern. */
#ifndef KKH_HAIR_STYLE_PATTERN_H
#define KKH_HAIR_STYLE_PATTERN_H

#include "hair/style/style.h"

/* A texture for cards has columns, from the fullest to the wispiest, with the roots at the top. One for a
 * cloud has a solid quarter at the top left, and a tuft in each of the others. One for ropes goes once round
 * a rope, and repeats along it. */
enum {
    KKH_CARD_COLUMNS = 4,
    KKH_FLAT_RINGLETS = 2, /* the first columns of curls; the others go once round a tube */
    KKH_FEWEST_TURNS = 9,  /* that a texture of curls has from root to tip */
    KKH_ROPE_LOBES = 8     /* strands that show down one side of a rope's texture */
};

/* The middle of the fullest column of long hair has no gaps, between these heights. Its width is in columns.
 */
#define KKH_SOLID_TOP 0.08f
#define KKH_SOLID_BOTTOM 0.55f
#define KKH_SOLID_WIDTH 0.56f

/* In a cloud's texture: how far the core keeps from the sides of its quarter, and how far a tuft's card
 * reaches from the middle of its own. Half the inset is clear, or a small copy would bleed it into the cards'
 * edges. */
#define KKH_CORE_INSET 0.08f
#define KKH_TUFT_REACH 0.235f

/* It is grown as tubes, and not as cards or tufts. */
static inline bool kkh_pattern_is_rope(kkh_hair_pattern pattern)
{
    return pattern == KKH_HAIR_BRAID || pattern == KKH_HAIR_TWIST || pattern == KKH_HAIR_LOC;
}

typedef struct kkh_rope_point {
    float height; /* from 0 in a groove to 1 on a strand */
    float across; /* the strand that shows here, from -1 to 1 */
    uint32_t strand;
} kkh_rope_point;

/* The surface of a rope at a point of its texture. `u` is from -1 to 2, and `v` repeats. */
kkh_rope_point kkh_rope_at(kkh_hair_pattern pattern, float u, float v);

#endif
