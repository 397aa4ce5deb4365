/* From a pack's points to an asset's, by the rows of its .mhclo, redoing only what moved. */
#ifndef KKH_MAKEHUMAN_FIT_H
#define KKH_MAKEHUMAN_FIT_H

#include "base/kernel.h"
#include "geometry/dependents.h"
#include "makehuman/mhclo.h"
#include "part/part.h"

/* A row is two quads. Its sources are the first floats of three of the wearer's points. */
typedef struct kkh_fit_weights {
    float values[2];  /* of the second and third source */
    uint64_t sources; /* those two, the second in the low half: the fit waits on loads, and this is one */
} kkh_fit_weights;

typedef struct kkh_fit_offset {
    float xyz[3];
    uint32_t source; /* the first */
} kkh_fit_offset;

typedef struct kkh_fit_block {
    kkh_fit_weights weights[KKH_BLOCK];
    kkh_fit_offset offsets[KKH_BLOCK];
} kkh_fit_block;

/* Constant, so bakes may share one. It points into no pack. */
typedef struct kkh_fitter {
    const kkh_mhclo *mhclo;
    uint32_t block_count;
    const kkh_fit_block *blocks;
    const float *lacks;        /* for each point, what its weights lack of 1; NULL if that is only rounding */
    kkh_dependents dependents; /* from the blocks of the wearer's points to its own */
} kkh_fitter;

/* One wearer's fitted asset. */
typedef struct kkh_fitting {
    float *points;   /* x, y, z, 0, in whole blocks */
    uint64_t *moved; /* the blocks that the last fit wrote */
    bool started;
    float frame[8]; /* that fit's scale for offsets, and where MakeHuman's origin was: a quad each */
} kkh_fitting;

/* Point i is the row order[i], or the row i if `order` is NULL. */
kkh_status kkh_fitter_build(kkh_arena *arena, const kkh_mhclo *mhclo, const uint32_t *order,
                            const kkh_wearer *wearer, kkh_fitter *fitter, kkh_error *error);
kkh_status kkh_fitting_start(kkh_arena *arena, const kkh_fitter *fitter, kkh_fitting *fitting,
                             kkh_error *error);

/* False if nothing moved. No allocation. */
bool kkh_fitter_run(const kkh_fitter *fitter, const kkh_wearer *wearer, kkh_fitting *fitting);

/* Fits the .mhclo or .proxy at `path` to a wearer with a pack: 3 floats for each vertex, in its OBJ's order.
 */
kkh_status kkh_asset_fit_file(const kkh_wearer *wearer, const char *path, kkh_arena *arena,
                              const float **positions, uint32_t *vertex_count, kkh_error *error);

typedef struct kkh_fit_kernels {
    void (*fit)(const kkh_fitter *fitter, const float *sources, const kkh_fitting *fitting);
} kkh_fit_kernels;

KKH_DECLARE_WIDE(kkh_fit_kernels, kkh_asset_fit_kernels);

#endif
