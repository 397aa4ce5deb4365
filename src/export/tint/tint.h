/* Moves a primitive's vertex colours into its material, for importers that ignore or mishandle COLOR_0.
 *
 * One colour goes into the material's factor. Others are painted into a copy of its colour image. Where the
 * image repeats, as cloth does, or where triangles of different colours use the same texels, as hair cards
 * do, the material's images become atlases with a page for each, and the UVs move there. */
#ifndef KKH_EXPORT_TINT_TINT_H
#define KKH_EXPORT_TINT_TINT_H

#include "export/primitive.h"

typedef enum kkh_tint_result {
    KKH_TINT_NO_MEMORY,
    KKH_TINT_KEPT,     /* an image is a file's bytes, so the colours stay */
    KKH_TINT_IN_PLACE, /* the UVs are as they were */
    KKH_TINT_MOVED
} kkh_tint_result;

/* What is new lies in `arena`. */
kkh_tint_result kkh_bake_tint(kkh_arena *arena, kkh_primitive *primitive);

#endif
