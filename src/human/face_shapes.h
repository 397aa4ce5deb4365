/* Hands a human's parts to face/, which makes the morph targets. */
#ifndef KKH_HUMAN_FACE_SHAPES_H
#define KKH_HUMAN_FACE_SHAPES_H

#include "human/human.h"

/* Gives the attire's body its morphs, once its arrays are joined. */
kkh_status kkh_attire_face_morphs(const kkh_human *human, kkh_attire *attire, kkh_error *error);

#endif
