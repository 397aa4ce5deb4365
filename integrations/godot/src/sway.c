/* Hair and cloth that swing, on a human's first level. */
#include "fields.h"
#include "mesh.h"

#include <string.h>

static kkh_sway *create(gd_call *call)
{
    const kkh_sway_options options = {.size = sizeof options, .flags = INDEX(1)};
    return kkh_sway_create(OBJECT(0), &options, FAULT);
}

/* As the "ranges" of gd_changes. */
static gd_value ranges(const kkh_sway *sway)
{
    kkh_range list[KKH_MAX_SWAY_RANGES];
    uint32_t count = 0;
    for (; count < KKH_MAX_SWAY_RANGES && kkh_sway_range(sway, count).count; count++)
        list[count] = kkh_sway_range(sway, count);
    return gd_bytes(list, count * sizeof *list);
}

/* From a sway, its mesh and human, the seconds, the skinning matrices, the world's transform, the wind, and
 * whether it was teleported. It gives the regions to upload. */
static gd_value step(gd_call *call, kkh_sway *sway, const gd_mesh *mesh, const kkh_body *body)
{
    if (!gd_mesh_fits(call, mesh, body))
        return GD_NIL;
    float world[16];
    gd_to_matrix(VALUE(5), world);
    kkh_sway_frame frame = {.size = sizeof frame,
                            .seconds = REAL(3),
                            .skinning = gd_to_skinning(call, body->rig, VALUE(4)),
                            .world = world,
                            .teleported = INDEX(7) != 0};
    memcpy(frame.wind, VECTOR(6), sizeof frame.wind);
    if (kkh_sway_step(sway, &frame, FAULT) != KKH_OK || kkh_sway_resting(sway))
        return GD_NIL;
    gd_value regions = gd_empty(GD_TYPE(ARRAY));
    kkh_range range;
    for (uint32_t at = 0; (range = kkh_sway_range(sway, at)).count; at++) {
        float *positions = gd_scratch(call, 6 * sizeof *positions * range.count),
              *normals = positions + 3 * (size_t)range.count;
        kkh_sway_write_vertices(sway, at, positions, normals, 0);
        gd_mesh_regions(mesh, body, range, positions, normals, &regions);
    }
    return regions;
}

/* clang-format off */
#define ROWS(X) \
    X(sway_create, "S:Hi", gd_handle(call, GD_SWAY, create(call))) \
    X(sway_ranges, "x:S", ranges(OBJECT(0))) \
    X(sway_step, "a:SMHfatvb", step(call, OBJECT(0), OBJECT(1), kkh_human_body(OBJECT(2))))
/* clang-format on */
GD_METHODS(gd_sway_methods, ROWS);
