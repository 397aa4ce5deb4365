/* What swings on a human. */
#ifndef KKH_HUMAN_SWAY_H
#define KKH_HUMAN_SWAY_H

#include "human/detail.h"
#include "sim/springs/springs.h"

/* What KKH_BAKE_SPRING_BONES adds to a human. */
typedef struct kkh_human_chains {
    kkh_arena arena;
    kkh_sprung sprung;
    kkh_body body; /* the first level's, on the longer rig */
} kkh_human_chains;

/* The chains borrow nothing from the human, so they fit any equal bake. Release their arena whether or not it
 * succeeds. */
kkh_status kkh_human_make_chains(const kkh_human *human, kkh_human_chains *chains, kkh_error *error);

#endif
