/* The survey's last step: the hands and feet. */
#ifndef KKH_SKIN_SURVEY_HANDS_H
#define KKH_SKIN_SURVEY_HANDS_H

#include "skin/survey.h"

/* Fills in palm, knuckles and on_hand, once nail_ring is known. False if memory ran out. */
bool kkh_survey_hands(kkh_arena *scratch, const kkh_skin_survey *survey, kkh_skin_coords *coords);

#endif
