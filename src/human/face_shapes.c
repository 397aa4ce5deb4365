#include "human/face_shapes.h"

#include "face/morphs.h"

kkh_status kkh_attire_face_morphs(const kkh_human *human, kkh_attire *attire, kkh_error *error)
{
    if (!human->bare)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "face shapes need a body that is baked from a look");
    kkh_fitted_part parts[KKH_MAX_PARTS];
    for (uint32_t at = 1; at < attire->submesh_count; at++)
        parts[at - 1] =
            (kkh_fitted_part){attire->submeshes[at].part, attire->submeshes[at].first_vertex,
                              attire->submeshes[at].shape.positions, attire->submeshes[at].shape.normals};
    const kkh_face_source source = {.wearer = &human->wearer,
                                    .frames = human->bare->rig.frames,
                                    .joints = human->bare->rig.joints,
                                    .part_count = attire->submesh_count - 1,
                                    .parts = parts};
    KKH_TRY(kkh_face_morphs_make(&attire->arena, &source, &attire->body.morphs, error));
    attire->body.morph_count = KKH_FACE_SHAPES;
    return KKH_OK;
}
