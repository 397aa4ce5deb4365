#ifndef KKH_TESTS_ASSETS_WEARING_H
#define KKH_TESTS_ASSETS_WEARING_H

#include "base/maths.h"
#include "catalogue/catalogue.h"
#include "human/human.h"
#include "makehuman/fit.h"
#include "support/edited.h"

#include <string.h>

#define TEST_PICTURE "\x89PNG\r\n\x1A\nand so on"

/* A catalogue, a look, and the human last baked from them. Notes gather in `log`. */
typedef struct fitting_room {
    test_text bundle;
    test_text log;
    kkh_assets *assets;
    kkh_look *look;
    kkh_bake_options options;
    kkh_human *human;
    const kkh_body *body;
} fitting_room;

/* The small assets of tests/fixtures/assets, with one change unless `old` is NULL. The look has no pack if
 * `pack` is NULL. */
void room_open(fitting_room *room, const kkh_pack *pack, const char *old, const char *fresh);
/* MakeHuman's own. */
void room_open_real(fitting_room *room, const kkh_pack *pack);
void room_close(fitting_room *room);

/* In white, which leaves an asset as it is. */
void room_wear(fitting_room *room, const char *garment);
void room_bake(fitting_room *room);

const kkh_surface *find_surface(const kkh_body *body, const char *name); /* or NULL */
const kkh_submesh *find_submesh(const kkh_human *human, const char *name);
bool bodies_are_equal(const kkh_body *a, const kkh_body *b);

#endif
