/* All that swings on one person. */
#ifndef KKH_SIM_SWAY_H
#define KKH_SIM_SWAY_H

#include "sim/cloth/motion.h"

struct kkh_sway {
    kkh_arena arena;
    kkh_cloth_motion *cloth; /* either may be NULL */
    kkh_hair *hair;
};

#endif
