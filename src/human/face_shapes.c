#include "human/face_shapes.h"

#include "face/morphs.h"
#include "hair/beard/beard.h"

kkh_status kkh_attire_face_morphs(const kkh_human *human, kkh_attire *attire, kkh_error *error)
{
    if (!human->bare)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "face shapes need a body that is baked from a look");
    kkh_fitted_part parts[KKH_MAX_PARTS];
    uint32_t count = 0;
    const kkh_submesh *end = attire->submeshes + attire->submesh_count;
    for (const kkh_submesh *each = attire->submeshes + 1; each < end; each++)
        if (!kkh_is_beard_part(each->part)) /* a grown beard copies the skin's offsets instead */
            parts[count++] =
                (kkh_fitted_part){each->part, each->first_vertex, each->shape.positions, each->shape.normals};
    const kkh_face_source source = {.wearer = &human->wearer,
                                    .frames = human->bare->rig.frames,
                                    .joints = human->bare->rig.joints,
                                    .part_count = count,
                                    .parts = parts};
    kkh_morph *morphs;
    KKH_TRY(kkh_face_morphs_make(&attire->arena, &source, &morphs, error));
    for (const kkh_submesh *each = attire->submeshes + 1; each < end; each++)
        if (kkh_is_beard_part(each->part) &&
            !kkh_beard_follow_morphs(&attire->arena, &human->wearer, each->part, each->first_vertex, morphs,
                                     KKH_FACE_SHAPES))
            return kkh_fail_memory(error);
    attire->body.morphs = morphs;
    attire->body.morph_count = KKH_FACE_SHAPES;
    return KKH_OK;
}
