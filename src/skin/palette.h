/* The colour of each pigment on one person. */
#ifndef KKH_SKIN_PALETTE_H
#define KKH_SKIN_PALETTE_H

#include "skin/complexion.h"
#include "skin/pigments.h"

/* From 0 for fair skin to 1 for dark. The tone is in linear light. */
float kkh_tone_darkness(kkh_vec3 tone);

/* Each at full weight, in linear light, over skin whose plain colour is `tone`. */
void kkh_pigment_colours(const kkh_complexion *complexion, kkh_vec3 tone, kkh_vec3 colours[KKH_PIGMENTS]);

#endif
