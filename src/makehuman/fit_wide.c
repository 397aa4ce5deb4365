/* Each point is one quad, so nothing is transposed on the way in or out. */
#include "base/wide.h"
#include "makehuman/fit.h"

#define SPREAD(quads, lane) WIDE_SHUFFLE(quads, quads, lane, lane, lane, lane)

WIDE_INLINE void fit_block(const kkh_fit_block *block, const float *sources, wide scale, float *points)
{
    for (size_t lane = 0; lane < KKH_BLOCK; lane += WIDE_QUADS) {
        uint32_t three[WIDE];
        for (size_t quad = 0; quad < WIDE_QUADS; quad++) {
            three[4 * quad] = block->offsets[lane + quad].source;
            three[4 * quad + 1] = (uint32_t)block->weights[lane + quad].sources;
            three[4 * quad + 2] = (uint32_t)(block->weights[lane + quad].sources >> 32);
        }
        const wide weights = wide_load((const float *)(block->weights + lane));
        const wide offsets = wide_load((const float *)(block->offsets + lane));
        const wide a = wide_load_quads(sources, three, 1);
        const wide b = wide_sub(wide_load_quads(sources, three + 1, 1), a);
        const wide c = wide_sub(wide_load_quads(sources, three + 2, 1), a);
        /* As a float, the source beside the offset is a denormal, which some CPUs multiply slowly. */
        const wide offset = wide_mul(WIDE_SHUFFLE(offsets, offsets, 0, 1, 2, 2), scale);
        const wide across = wide_add(wide_mul(b, SPREAD(weights, 0)), wide_mul(c, SPREAD(weights, 1)));
        wide_store(points + 4 * lane, wide_add(wide_add(a, offset), across));
    }
}

/* The first source took up what the weights lack, where MakeHuman's origin should have. */
static void give_lacks_to_origin(const kkh_fit_block *block, const float *lacks, const float *sources,
                                 const float *origin, float *points)
{
    for (size_t lane = 0; lane < KKH_BLOCK; lane++) {
        const float *first = sources + block->offsets[lane].source;
        for (size_t axis = 0; axis < 3; axis++)
            points[4 * lane + axis] += lacks[lane] * (origin[axis] - first[axis]);
    }
}

static void fit(const kkh_fitter *fitter, const float *sources, const kkh_fitting *fitting)
{
    static const uint32_t first[WIDE] = {0};
    const wide scale = wide_load_quads(fitting->frame, first, 4);
    const uint32_t count = fitter->block_count;
    const kkh_fit_block *blocks = fitter->blocks;
    float *points = fitting->points;
    for (uint32_t first = 0, end; (first = kkh_bit_next(fitting->moved, first, count)) < count; first = end) {
        end = kkh_bit_next_clear(fitting->moved, first, count);
        for (size_t at = first; at < end; at++)
            fit_block(blocks + at, sources, scale, points + at * 4 * KKH_BLOCK);
        for (size_t at = first; fitter->lacks && at < end; at++)
            give_lacks_to_origin(blocks + at, fitter->lacks + at * KKH_BLOCK, sources, fitting->frame + 4,
                                 points + at * 4 * KKH_BLOCK);
    }
}

const kkh_fit_kernels KKH_WIDE_NAME(kkh_asset_fit_kernels) = {fit};
