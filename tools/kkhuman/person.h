/* From the command line to a look, a body and its files: what the commands share. */
#ifndef KKH_CLI_PERSON_H
#define KKH_CLI_PERSON_H

#include "cli.h"
#include "import/import.h"

#define CLI_LOOK_HELP                                                                                        \
    "LOOK is a .kkhuman, a .mhm, an MPFB2 preset, a share code, 'default', 'random:SEED' or 'preset:NAME'."

#define CLI_RANDOM "random:"
#define CLI_PRESET "preset:"

extern const cli_option cli_look_options[];     /* --set, --skin, --iris */
extern const cli_option cli_wear_options[];     /* --wear, --hair and the hair's colour and length */
extern const cli_option cli_skeleton_options[]; /* --rig, --rest, --face, --morph */
extern const cli_option cli_detail_options[];   /* --lod, --budget, --tangents */
extern const cli_option cli_clip_options[];     /* --clip, --in-place */
extern const cli_option cli_glb_options[];      /* --vertex-colours, --shared-textures */

/* A body and its owners. Start it as {0}, and release it whether or not a call failed. */
typedef struct cli_person {
    kkh_look *look;
    kkh_model *model;
    kkh_mesh *mesh;
    kkh_human *human;
    const kkh_body *body; /* the human's if there is one, or else the model's */
} cli_person;

void cli_person_release(cli_person *person);

/* Gives `work` an empty person, and releases it afterwards. */
kkh_status cli_with_person(cli_run *run, kkh_status (*work)(cli_run *run, cli_person *person));

/* True if the text is a whole number that fits. */
bool cli_read_seed(const char *text, size_t length, uint64_t *seed);

/* Reads a LOOK into `person->look`, and changes it as the options say. A NULL `text` gives a look with no
 * sliders, and opens no pack. */
kkh_status cli_load_look(cli_run *run, const char *text, cli_person *person);

/* Gives `work` the looks that the two operands name, and destroys them afterwards. */
kkh_status cli_with_two_looks(cli_run *run,
                              kkh_status (*work)(cli_run *run, kkh_look *first, const kkh_look *second));

/* The value of --seed, or 0. */
kkh_status cli_seed(cli_run *run, uint64_t *seed);

/* Options under which a look stays the age that it was given. */
kkh_sculpt_options cli_any_age(void);

/* Saves the look to -o, in the format that its name gives. */
kkh_status cli_save_look(cli_run *run, const kkh_look *look);

/* The same, or without -o prints its share code. */
kkh_status cli_output_look(cli_run *run, kkh_look *look);
extern const cli_option cli_look_output_options[];

/* cli_load_look, and then the bake that the options ask for, with these kkh_bake_flags besides. */
kkh_status cli_bake(cli_run *run, const char *text, uint32_t flags, cli_person *person);

/* Takes the body of `person->model`, and puts on it what --wear and --hair name, if anything. */
kkh_status cli_dress(cli_run *run, cli_person *person);

/* Loads a mesh file into `person->mesh`, and as a body with no rig, joints or weights. */
kkh_status cli_load_unrigged(cli_run *run, const char *path, cli_person *person);

/* Loads a mesh file. One that is a skinned humanoid is dressed as by cli_dress. Any other gives a body with
 * no rig, joints or weights. */
kkh_status cli_load_figure(cli_run *run, const char *path, cli_person *person);

/* The motions that every --clip names. Start it as {0}, and release it whether or not the call failed. */
typedef struct cli_motions {
    kkh_motion **items;
    uint32_t count;
} cli_motions;

/* A FILE with no #NAME gives all of its clips, or with `first_only` the first. */
kkh_status cli_bind_clips(cli_run *run, const kkh_body *body, bool first_only, cli_motions *motions);
void cli_motions_release(cli_motions *motions);

/* The weights that --morph gives the body's morphs, or NULL without it. */
kkh_status cli_morph_weights(cli_run *run, const kkh_body *body, const float **weights);

/* Whether -o names a VRM, which changes the default skeleton. */
bool cli_writes_vrm(const cli_run *run);

/* Writes the body and every --clip, as cli_glb_options say. `given` may be NULL. */
kkh_status cli_write_glb(cli_run *run, const kkh_body *body, const kkh_glb_options *given, const char *path);

/* Opens the --assets folder, if there is one, into `run->assets`, once. */
kkh_status cli_open_assets(cli_run *run);

/* The built-in garments and those of `run->assets`, for the caller to destroy. */
kkh_wardrobe *cli_open_wardrobe(cli_run *run);

#endif
