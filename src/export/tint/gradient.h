/* Vertex colours on a surface with no images, such as teeth, as UVs into a small gradient. */
#ifndef KKH_EXPORT_TINT_GRADIENT_H
#define KKH_EXPORT_TINT_GRADIENT_H

#include "export/primitive.h"

/* Replaces the UVs, and gives the material its colour image. False if memory ran out. */
bool kkh_tint_make_gradient(kkh_arena *arena, kkh_primitive *primitive);

#endif
