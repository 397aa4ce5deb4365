/* A blink that closes this very eye. Eyes differ too much for one strength to close them all. */
#ifndef KKH_FACE_BLINK_H
#define KKH_FACE_BLINK_H

#include "face/batch.h"

/* Writes the offsets of the lids and lashes into one lane of the batch. False if memory ran out. */
bool kkh_face_blink(kkh_arena *scratch, const kkh_face_shape *shape, const kkh_shape_batch *batch,
                    size_t lane);

#endif
