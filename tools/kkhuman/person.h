/* From the command line to a look, a body and its files: what the commands share. */
#ifndef KKH_CLI_PERSON_H
#define KKH_CLI_PERSON_H

#include "cli.h"

#define CLI_LOOK_HELP "LOOK is a .kkhuman or .mhm file, a share code, 'default' or 'random:SEED'."

extern const cli_option cli_look_options[];     /* --set, --skin, --iris */
extern const cli_option cli_wear_options[];     /* --wear, --hair and the hair's colour and length */
extern const cli_option cli_skeleton_options[]; /* --rig, --rest, --face */
extern const cli_option cli_detail_options[];   /* --lod, --tangents */
extern const cli_option cli_clip_options[];     /* --clip, repeated */

/* A body and its owners. Start it as {0}, and release it whether or not a call failed. */
typedef struct cli_person {
    kkh_look *look;
    kkh_model *model;
    kkh_human *human;
    const kkh_body *body; /* the human's if there is one, or else the model's */
} cli_person;

void cli_person_release(cli_person *person);

/* Reads a LOOK into `person->look`, and changes it as the options say. A NULL `text` gives a look with no
 * sliders, and opens no pack. */
kkh_status cli_load_look(cli_run *run, const char *text, cli_person *person);

/* cli_load_look, and then the bake that the options ask for, with these kkh_bake_flags besides. */
kkh_status cli_bake(cli_run *run, const char *text, uint32_t flags, cli_person *person);

/* Takes the body of `person->model`, and puts on it what --wear and --hair name, if anything. */
kkh_status cli_dress(cli_run *run, cli_person *person);

/* Writes the body and every --clip. */
kkh_status cli_write_glb(cli_run *run, const kkh_body *body, const char *path);

/* Opens every --assets folder into `run->assets`, once. */
kkh_status cli_open_assets(cli_run *run);
void cli_close_assets(cli_run *run);

#endif
