/* A catalogue of assets and recipes that each try one way round the covering rule. */
#ifndef KKH_TESTS_PART_HOSTILE_H
#define KKH_TESTS_PART_HOSTILE_H

#include "support/support.h"

/* In sRGB. Some of them are painted with it. */
extern const float hostile_skin[3];

/* Made once, from the test pack's own skin. hostile.c lists what it holds. */
const kkh_assets *hostile_assets(void);

#endif
