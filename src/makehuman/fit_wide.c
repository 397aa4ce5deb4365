/* Each point is one quad, so nothing is transposed on the way in or out. */
#include "base/wide.h"
#include "makehuman/fit.h"

#define SPREAD(quads, lane) WIDE_SHUFFLE(quads, quads, lane, lane, lane, lane)

static void fit(const kkh_fitter *fitter, const float *sources, const kkh_fitting *fitting)
{
    static const uint32_t first[WIDE] = {0};
    const wide scale = wide_load_quads(fitting->frame, first, 4);
    const wide origin = wide_load_quads(fitting->frame + 4, first, 4);
    KKH_EACH_BIT (index, fitting->moved, fitter->block_count) {
        const kkh_fit_block *block = &fitter->blocks[index];
        const uint32_t *three = block->sources;
        float *points = fitting->points + (size_t)index * 4 * KKH_BLOCK;
        for (size_t at = 0; at < (size_t)4 * KKH_BLOCK; at += WIDE, three += WIDE) {
            const wide weights = wide_load(block->weights + at);
            const wide a = wide_mul(wide_load_quads(sources, three, 4), SPREAD(weights, 0));
            const wide b = wide_mul(wide_load_quads(sources, three + 1, 4), SPREAD(weights, 1));
            const wide c = wide_mul(wide_load_quads(sources, three + 2, 4), SPREAD(weights, 2));
            const wide offset = wide_add(wide_mul(wide_load(block->offsets + at), scale),
                                         wide_mul(origin, SPREAD(weights, 3)));
            wide_store(points + at, wide_add(wide_add(a, b), wide_add(c, offset)));
        }
    }
}

const kkh_fit_kernels KKH_WIDE_NAME(kkh_asset_fit_kernels) = {fit};
