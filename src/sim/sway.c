#include "sim/sway.h"

static uint32_t sheet_count(const kkh_sway *sway)
{
    return sway->cloth ? sway->cloth->sheet_count : 0;
}

void kkh_sway_destroy(kkh_sway *sway)
{
    if (!sway)
        return;
    kkh_hair_destroy(sway->hair);
    kkh_arena_release(&sway->arena);
}

kkh_status kkh_sway_step(kkh_sway *sway, const kkh_sway_frame *frame, kkh_error *error)
{
    if (!sway || !frame)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a step needs a sway and a frame");
    kkh_moment moment;
    KKH_TRY(kkh_moment_read(frame, &moment, error));
    if (sway->cloth)
        KKH_TRY(kkh_cloth_motion_offer(sway->cloth, &moment, error));
    if (sway->hair)
        KKH_TRY(kkh_hair_step(sway->hair, frame, error));
    if (sway->cloth)
        kkh_cloth_motion_step(sway->cloth, &moment);
    return KKH_OK;
}

bool kkh_sway_resting(const kkh_sway *sway)
{
    return !sway || (kkh_hair_resting(sway->hair) && (!sway->cloth || sway->cloth->carrier.resting));
}

kkh_range kkh_sway_range(const kkh_sway *sway, uint32_t index)
{
    if (!sway || index > sheet_count(sway))
        return (kkh_range){0, 0};
    return index < sheet_count(sway) ? sway->cloth->sheets[index].vertices : kkh_hair_vertices(sway->hair);
}

void kkh_sway_write_vertices(kkh_sway *sway, uint32_t index, float *positions, float *normals, size_t stride)
{
    if (!sway || !positions || index > sheet_count(sway))
        return;
    if (index == sheet_count(sway)) {
        kkh_hair_write_vertices(sway->hair, positions, normals, stride);
        return;
    }
    const kkh_sheet *sheet = &sway->cloth->sheets[index];
    kkh_sheet_place_nodes(sheet);
    sway->cloth->wrapper->write(&sheet->wrap, sway->cloth->matrix_rows, (char *)positions, (char *)normals,
                                stride ? stride : sizeof(kkh_vec3));
}
