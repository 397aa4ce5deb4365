#include "shape/correctives.h"

#include <stdlib.h>
#include <string.h>

/* One morph's offsets in one block of points. */
typedef struct kkh_corrective_run {
    uint32_t block, morph;
    uint32_t first, end;
} kkh_corrective_run;

static uint64_t sort_key(const kkh_corrective_offset *it)
{
    return (uint64_t)(it->point / KKH_BLOCK) << 32 | (it->morph * KKH_BLOCK + it->point % KKH_BLOCK);
}

static int compare_offsets(const void *a, const void *b)
{
    return (sort_key(a) > sort_key(b)) - (sort_key(a) < sort_key(b));
}

static bool starts_run(const kkh_corrective_offset *offsets, size_t at)
{
    return at == 0 || sort_key(&offsets[at]) / KKH_BLOCK != sort_key(&offsets[at - 1]) / KKH_BLOCK;
}

bool kkh_correctives_build(kkh_arena *arena, kkh_corrective_offset *offsets, uint32_t count,
                           uint32_t morph_count, kkh_correctives *correctives)
{
    qsort(offsets, count, sizeof *offsets, compare_offsets);
    uint32_t run_count = 0;
    for (size_t at = 0; at < count; at++)
        run_count += starts_run(offsets, at);
    kkh_corrective_run *runs = KKH_NEW_RAW(arena, kkh_corrective_run, run_count);
    float *quads = KKH_NEW(arena, float, 4 * (size_t)count);
    uint8_t *lanes = KKH_NEW_RAW(arena, uint8_t, count);
    if (!runs || !quads || !lanes)
        return false;
    for (uint32_t at = 0, made = 0; at < count; at++) {
        if (starts_run(offsets, at))
            runs[made++] = (kkh_corrective_run){offsets[at].point / KKH_BLOCK, offsets[at].morph, at, at};
        runs[made - 1].end++;
        kkh_v3_put(quads + 4 * (size_t)at, 0, offsets[at].offset);
        lanes[at] = (uint8_t)(offsets[at].point % KKH_BLOCK);
    }
    *correctives = (kkh_correctives){morph_count, run_count, runs, quads, lanes};
    return true;
}

bool kkh_correctives_reweigh(const kkh_correctives *correctives, const float *wanted, float *weights,
                             kkh_shape *shape)
{
    bool changed = false;
    for (size_t morph = 0; morph < correctives->morph_count; morph++)
        changed |= wanted[morph] != weights[morph];
    for (size_t at = 0; changed && shape->moved && at < correctives->run_count; at++) {
        const kkh_corrective_run *run = &correctives->runs[at];
        if (wanted[run->morph] != weights[run->morph])
            kkh_shape_reset_block(shape, run->block);
    }
    memcpy(weights, wanted, correctives->morph_count * sizeof *weights);
    return changed;
}

static void add_run(const float *restrict offsets, const uint8_t *lanes, const kkh_corrective_run *run,
                    float weight, float *restrict block)
{
    for (size_t at = run->first, end = run->end; at < end; at++) {
        float *point = block + 4 * (size_t)lanes[at];
        for (size_t axis = 0; axis < 4; axis++)
            point[axis] += offsets[4 * at + axis] * weight;
    }
}

void kkh_correctives_add(const kkh_correctives *correctives, const float *weights, kkh_shape *shape)
{
    for (size_t at = 0; at < correctives->run_count; at++) {
        const kkh_corrective_run *run = &correctives->runs[at];
        if (kkh_shape_has_placed(shape, run->block) && weights[run->morph] != 0.0f)
            add_run(correctives->offsets, correctives->lanes, run, weights[run->morph],
                    shape->points + (size_t)run->block * 4 * KKH_BLOCK);
    }
}
