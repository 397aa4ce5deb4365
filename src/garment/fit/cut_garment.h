/* A garment as it is cached: cut once on the reference body, and bound so that it fits any shape of it. */
#ifndef KKH_GARMENT_FIT_CUT_GARMENT_H
#define KKH_GARMENT_FIT_CUT_GARMENT_H

#include "garment/fit/dress_form.h"
#include "garment/recipe/recipe.h"
#include "part/part.h"

enum {
    KKH_MOST_THINNINGS = 2,
    KKH_ALL_PIECES = (1 << KKH_RECIPE_PIECES) - 1,
    KKH_PAINTS = 1 + KKH_RECIPE_DETAILS + KKH_RECIPE_BUTTON_ROWS
};

typedef struct kkh_cut_garment {
    kkh_part part; /* all that does not change: its mesh, layer and coverage */

    const kkh_tube_drape *drapes; /* one for each tube */
    uint32_t node_count;
    const kkh_bind_block *blocks;
    const kkh_bind_term *terms;
    const kkh_cell_term *cells;
    const uint64_t *skin_reads; /* a bit for each block of skin that its vertices follow */

    const uint8_t *paints; /* for each vertex */
    const uint8_t *shades;

    /* Its thinner forms share all these arrays, and use only their first vertices. */
    uint32_t vertices_left[KKH_MOST_THINNINGS]; /* after each thinning */
    const uint16_t *heirs; /* for each vertex that the last does not leave, who takes its triangles */
} kkh_cut_garment;

/* Writes every tube's nodes. */
static inline void kkh_garment_drape(const kkh_tube_drape drapes[KKH_TUBES], kkh_form *form,
                                     const kkh_cloth_kernels *kernels, float *positions, float *normals)
{
    for (int tube = 0; tube < KKH_TUBES; tube++)
        kernels->drape(form, (kkh_tube)tube, &drapes[tube], positions, normals);
}

static inline kkh_bind_job kkh_garment_bind_job(const kkh_cut_garment *garment, const kkh_form *form,
                                                kkh_oriented_points skin, kkh_oriented_points nodes)
{
    return (kkh_bind_job){garment->terms, garment->cells,
                          skin,           nodes,
                          form->scale,    form->scale * form->plan->size / KKH_LENGTH_STEPS,
                          NULL,           NULL};
}

#endif
