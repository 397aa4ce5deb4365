#include "makehuman/fit.h"

#include "base/maths.h"
#include "catalogue/files.h"
#include "pack/pack.h"

#include <string.h>

#define METRES_PER_DECIMETRE 0.1f

/* Files give weights to five decimals. So much of a point's distance from the origin is under 0.02 mm. */
static const float rounding_of_weights = 1.5e-5f;

static float weight_lacked(const kkh_mhclo_row *row)
{
    return 1.0f - (row->weights[0] + row->weights[1] + row->weights[2]);
}

static bool weights_sum_to_one(const kkh_mhclo *mhclo)
{
    for (size_t at = 0; at < mhclo->row_count; at++)
        if (fabsf(weight_lacked(&mhclo->rows[at])) > rounding_of_weights)
            return false;
    return true;
}

static void fill_lane(const kkh_mhclo_row *row, const uint32_t *point_of, kkh_fit_block *block, size_t lane)
{
    const uint64_t second = point_of[row->vertices[1]], third = point_of[row->vertices[2]];
    block->weights[lane] = (kkh_fit_weights){{row->weights[1], row->weights[2]}, 4 * (third << 32 | second)};
    block->offsets[lane] =
        (kkh_fit_offset){{row->offset[0], row->offset[1], row->offset[2]}, 4 * point_of[row->vertices[0]]};
}

kkh_status kkh_fitter_build(kkh_arena *arena, const kkh_mhclo *mhclo, const uint32_t *order,
                            const kkh_wearer *wearer, kkh_fitter *fitter, kkh_error *error)
{
    KKH_TRY(kkh_mhclo_check_vertices(mhclo, wearer->pack->info.vertex_count, error));
    const uint32_t block_count = kkh_blocks_for(mhclo->row_count);
    kkh_fit_block *blocks = KKH_NEW(arena, kkh_fit_block, block_count);
    float *lacks = weights_sum_to_one(mhclo) ? NULL : KKH_NEW(arena, float, (size_t)block_count *KKH_BLOCK);
    if (arena->failed)
        return kkh_fail_memory(error);
    kkh_dependents_builder needs = {arena, kkh_blocks_for(wearer->point_count), block_count, NULL, NULL, 0};
    for (uint32_t point = 0; point < mhclo->row_count; point++) {
        const kkh_mhclo_row *row = &mhclo->rows[order ? order[point] : point];
        fill_lane(row, wearer->point_of, &blocks[point / KKH_BLOCK], point % KKH_BLOCK);
        if (lacks)
            lacks[point] = weight_lacked(row);
        for (size_t at = 0; at < 3; at++)
            kkh_dependents_add(&needs, wearer->point_of[row->vertices[at]] / KKH_BLOCK, point / KKH_BLOCK);
    }
    *fitter = (kkh_fitter){.mhclo = mhclo, .block_count = block_count, .blocks = blocks, .lacks = lacks};
    return kkh_dependents_finish(&needs, &fitter->dependents) ? KKH_OK : kkh_fail_memory(error);
}

kkh_status kkh_fitting_start(kkh_arena *arena, const kkh_fitter *fitter, kkh_fitting *fitting,
                             kkh_error *error)
{
    *fitting = (kkh_fitting){0};
    fitting->points = KKH_NEW_RAW(arena, float, (size_t)fitter->block_count * 4 * KKH_BLOCK);
    fitting->moved = KKH_NEW(arena, uint64_t, kkh_words_for(fitter->block_count));
    return fitting->points && fitting->moved ? KKH_OK : kkh_fail_memory(error);
}

/* True if it is not as it was. */
static bool update_frame(const kkh_mhclo *mhclo, const kkh_wearer *wearer, float frame[8])
{
    bool changed = frame[5] != -*wearer->floor;
    frame[5] = -*wearer->floor;
    for (size_t axis = 0; axis < 3; axis++) {
        const kkh_mhclo_ruler *ruler = &mhclo->rulers[axis];
        float scale = METRES_PER_DECIMETRE;
        if (mhclo->has_rulers) {
            const float span = wearer->points[4 * (size_t)wearer->point_of[ruler->to] + axis] -
                               wearer->points[4 * (size_t)wearer->point_of[ruler->from] + axis];
            scale = (mhclo->rulers_are_signed ? span : fabsf(span)) / ruler->length;
        }
        changed = changed || frame[axis] != scale;
        frame[axis] = scale;
    }
    return changed;
}

bool kkh_fitter_run(const kkh_fitter *fitter, const kkh_wearer *wearer, kkh_fitting *fitting)
{
    const bool everything = update_frame(fitter->mhclo, wearer, fitting->frame) || !fitting->started;
    memset(fitting->moved, 0, kkh_words_for(fitter->block_count) * sizeof *fitting->moved);
    kkh_dependents_mark(&fitter->dependents, everything ? NULL : wearer->moved_points, fitting->moved);
    if (kkh_bit_next(fitting->moved, 0, fitter->block_count) == fitter->block_count)
        return false;
    fitting->started = true;
    KKH_PICK_WIDE(kkh_asset_fit_kernels, wearer->kernel)->fit(fitter, wearer->points, fitting);
    return true;
}

/* The OBJ gives no positions, but a file that does not match it is broken. */
static kkh_status read_alone(const char *path, kkh_bytes bytes, kkh_arena *arena, kkh_mhclo *mhclo,
                             kkh_error *error)
{
    KKH_TRY(kkh_mhclo_read(arena, bytes, mhclo, error));
    const char *folder = kkh_folder_resolve(arena, kkh_path_folder(kkh_span_of(path)));
    const char *obj_path = NULL;
    kkh_obj obj;
    kkh_status status = folder ? kkh_path_follow(arena, kkh_span_of(""), mhclo->obj.path, &obj_path, error)
                               : kkh_fail_memory(error);
    if (status == KKH_OK)
        status = kkh_folder_read(arena, folder, obj_path, KKH_ASSET_MAX_BYTES, &bytes, error);
    KKH_TRY(kkh_asset_link_locate(mhclo->obj, status, error));
    return kkh_mhclo_read_obj(arena, mhclo, bytes, &obj, error);
}

kkh_status kkh_asset_fit_file(const kkh_wearer *wearer, const char *path, kkh_arena *arena,
                              const float **positions, uint32_t *vertex_count, kkh_error *error)
{
    if (!wearer->pack)
        return kkh_fail(error, KKH_ERROR_MISMATCH, "MakeHuman's assets fit only a body that a look made");
    kkh_bytes bytes = {0};
    kkh_mhclo mhclo;
    kkh_fitter fitter;
    kkh_fitting fitting;
    KKH_TRY(kkh_file_read(path, KKH_ASSET_MAX_BYTES, arena, &bytes, error));
    kkh_status status = read_alone(path, bytes, arena, &mhclo, error);
    if (status == KKH_OK)
        status = kkh_fitter_build(arena, &mhclo, NULL, wearer, &fitter, error);
    if (status != KKH_OK) {
        kkh_error_locate(error, "%s", path);
        return status;
    }
    KKH_TRY(kkh_fitting_start(arena, &fitter, &fitting, error));
    (void)kkh_fitter_run(&fitter, wearer, &fitting);
    for (size_t point = 0; point < mhclo.row_count; point++)
        kkh_v3_put(fitting.points, point, kkh_v3_at(fitting.points + 4 * point, 0));
    *positions = fitting.points;
    *vertex_count = mhclo.row_count;
    return KKH_OK;
}
