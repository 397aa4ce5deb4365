/* Characters that were saved facing another way than ours, as all of VRM 0.x are. */
#ifndef KKH_IO_FACING_H
#define KKH_IO_FACING_H

#include "body/model.h"
#include "io/load.h"

/* Turns a finished model about the Y axis, by the quarter turns that make it face +Z most nearly. */
void kkh_model_face_forward(kkh_load *load, kkh_model *model);

#endif
