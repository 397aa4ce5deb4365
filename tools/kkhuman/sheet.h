/* Pictures of bodies, as one PNG with a cell for each body, view and moment. */
#ifndef KKH_CLI_SHEET_H
#define KKH_CLI_SHEET_H

#include "cli.h"

#include "viewer/viewer.h"

enum {
    CLI_MOST_CELLS = 256
};

typedef struct cli_subject {
    const kkh_body *body;     /* it may have no rig */
    const viewer_mark *marks; /* in the body's space */
    size_t mark_count;
    const char *label;      /* for --labels, or NULL */
    const kkh_human *human; /* whose hair and clothes swing in a clip, or NULL */
    const kkh_grip *grip;   /* of the right hand, on `prop`; or NULL */
    const kkh_body *prop;
} cli_subject;

/* --view, --size and the rest. A command that does not list them gets their defaults. */
extern const cli_option cli_sheet_options[];

/* Also heeds --clip and --morph. `views` is the default for --view, such as "body,side". */
kkh_status cli_draw_sheet(cli_run *run, const cli_subject *subjects, size_t count, const char *views,
                          const char *path);

#endif
