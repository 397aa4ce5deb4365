/* Cutting one recipe's pieces on a mannequin. Nothing here fails but by running out of memory, which sets the
 * arena's `failed`. */
#ifndef KKH_GARMENT_CUT_CUT_H
#define KKH_GARMENT_CUT_CUT_H

#include "garment/fit/table.h"
#include "garment/mannequin/mannequin.h"
#include "garment/recipe/crease_book.h"

typedef struct kkh_cutting {
    kkh_arena *arena; /* scratch */
    const kkh_mannequin *mannequin;
    const kkh_body *body; /* the reference, which has the head that the mannequin lacks */
    const kkh_recipe *recipe;
    const kkh_part *part; /* with what follows from the recipe, and no mesh yet */
    const kkh_crease_book *creases;
    uint32_t lod;
    uint32_t triangle_budget;  /* 0 for no limit */
    uint32_t crease_triangles; /* so many are taken back from where the cloth is smooth */
    float size;                /* the mannequin's */
    float thickness;           /* the recipe's, on this mannequin and at this level of detail */
    const kkh_tube_drape *drapes;
    kkh_oriented_points nodes; /* of the garment on the reference, with nothing under it */
    bool *covered;             /* for each of the mannequin's points */
} kkh_cutting;

enum {
    KKH_MOST_DETAILED_TRIANGLES = 200000 /* of a piece; it takes no further details */
};

/* As one lane of a kkh_cell_term. */
typedef struct kkh_cell_place {
    int32_t cell, weight, down, around;
} kkh_cell_place;

/* The weighted places that a point of cloth moves with, and their sums on the reference. The weights are
 * above 0 and add up to KKH_TERM_STEPS. */
typedef struct kkh_cloth_binding {
    uint32_t skin_count;
    uint32_t skin[KKH_SKIN_TERMS];
    int32_t skin_weights[KKH_SKIN_TERMS];
    uint32_t cell_count;
    kkh_cell_place cells[KKH_CELL_TERMS];
    kkh_vec3 position, normal;
    bool is_guarded; /* it must stay above its anchor */
} kkh_cloth_binding;

kkh_cloth_binding kkh_cut_binding(const kkh_cutting *cutting, const kkh_cloth_point *point);

/* Each fills an empty cloth, trimmed to its edges, and marks the skin that it covers. */
void kkh_cut_from_skin(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth);
void kkh_cut_skirt(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth);
void kkh_cut_cape(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth);
void kkh_cut_hood(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth);
void kkh_cut_shoe(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_tube leg, kkh_cloth *cloth);

/* The level of a piece's hem, on the spoke of a point with these values. */
static inline float kkh_cut_hem_level(const kkh_pattern_piece *piece, const float *values)
{
    const float aside = values[KKH_POINT_TRUNK_U] * values[KKH_POINT_TRUNK_U];
    return piece->level.high - piece->tail * aside * aside;
}

/* The front of a long hem rides on the shoe, which would otherwise come through it as the ankle bends. */
void kkh_cut_rest_on_feet(const kkh_cutting *cutting, kkh_cloth *trousers);

/* Raises the recipe's folds on cloth that is draped, and shades their hollows. */
void kkh_cut_folds(const kkh_cutting *cutting, const kkh_pattern_piece *piece, const kkh_groups *neighbours,
                   kkh_cloth *cloth);

/* Cuts sharp folds into a piece whose edges are gauged. */
void kkh_cut_creases(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth);

/* Darkens cloth where little light reaches it, and where the recipe has wear, all that does not rub. */
void kkh_cut_shading(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth);

/* Takes the kinks out of the edge along which KKH_POINT_SCRATCH is 0. */
void kkh_cut_fair_edge(const kkh_cutting *cutting, kkh_cloth *cloth);

/* The sides that have no triangle beyond them, but for a lining's; NULL on failure. */
kkh_cloth_edge *kkh_cut_open_edges(const kkh_cloth *cloth, uint32_t *count);
bool kkh_cut_is_neckline(const kkh_cloth *cloth, const kkh_cloth_edge *edge);

/* Sets KKH_GAUGE_EDGE, and KKH_GAUGE_NECK from the edges along which it is 0. */
void kkh_cut_gauge_edges(const kkh_cutting *cutting, kkh_cloth *cloth);

/* Parts a top's front from its back. A print turns round there, and would smear on a triangle that spans
 * both. */
void kkh_cut_side_seams(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth);

/* Cuts and paints the recipe's details, and sews on its buttons. */
void kkh_cut_details(const kkh_cutting *cutting, kkh_cloth *cloth);
void kkh_cut_buttons(const kkh_cutting *cutting, kkh_cloth *cloth);

/* Whether a piece is a skirt whose whole top edge lies under the piece before it. */
bool kkh_cut_is_sewn_on(const kkh_recipe *recipe, const kkh_pattern_piece *piece);

/* Whether a point lies on the seam between a top and the skirt that hangs from it. */
bool kkh_cut_is_waist_seam(const kkh_cutting *cutting, const kkh_pattern_piece *piece, const float *values);

/* Gives the edges their thickness, closes them against the skin, and adds the collar. */
void kkh_cut_hems(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth);

/* A triangle's paint is 0 for plain cloth, a detail, or after those a row of buttons. */
kkh_tint kkh_paint_tint(const kkh_recipe *recipe, uint32_t paint);
float kkh_paint_raise(const kkh_cutting *cutting, uint32_t paint);

/* What full wear takes from the shade of cloth that never rubs. */
#define KKH_UNRUBBED_DARKENING 0.68f

/* Skin is still drawn this far in under an edge, so that no gap shows there. */
#define KKH_KEPT_SKIN 0.028f

#define KKH_LONG_SLEEVE 1.5f /* on the arm; one that goes further has a cuff */

/* The KKH_GAUGE_EDGE of cloth that is inside a garment, and takes no details and no hem. */
#define KKH_LINING (2.0f * KKH_UNBOUNDED)

#endif
