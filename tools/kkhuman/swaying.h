/* Plays a clip up to each moment of a picture, so that hair and clothes are where they would be in a game. */
#ifndef KKH_CLI_SWAYING_H
#define KKH_CLI_SWAYING_H

#include "cli.h"

typedef struct cli_swaying {
    cli_run *run;
    kkh_sway *sway; /* NULL if nothing can swing */
    const kkh_rig *rig;
    const kkh_motion *motion;
    kkh_transform *pose;
    float *skinning;
    bool loops;
    float speed; /* over the ground, of a clip that walks on the spot */
    float time;
    float distance;
} cli_swaying;

/* The vertices that moved, in the run's arena. */
typedef struct cli_swayed {
    kkh_range ranges[KKH_MAX_SWAY_RANGES];
    float *positions[KKH_MAX_SWAY_RANGES];
    float *normals[KKH_MAX_SWAY_RANGES];
} cli_swayed;

/* It begins a little before `time`. `human` may be NULL. End it whether or not the call failed. */
kkh_status cli_swaying_start(cli_run *run, const kkh_human *human, const kkh_motion *motion, float time,
                             cli_swaying *swaying);
kkh_status cli_swaying_reach(cli_swaying *swaying, float time, cli_swayed *swayed);
void cli_swaying_end(cli_swaying *swaying);

#endif
