/* The "game": the player walks among people who arrive as share codes. */
#ifndef DEMO_PLAZA_H
#define DEMO_PLAZA_H

#include "viewer/viewer.h"

#include <kkhuman/kkhuman.h>

typedef struct demo_plaza demo_plaza;

/* Takes `player`, even if it fails. */
demo_plaza *demo_plaza_create(viewer_studio *viewer, const kkh_pack *pack, kkh_human *player, uint64_t seed,
                              kkh_error *error);
void demo_plaza_destroy(demo_plaza *plaza);

/* `steering` is rightwards and towards the camera, from -1 to 1. The player strolls until first steered.
 * The scene lasts until the next step. */
viewer_scene demo_plaza_step(demo_plaza *plaza, const float steering[2], float seconds, float aspect);

/* What somebody is saying, or NULL. Static text. */
const char *demo_plaza_line(const demo_plaza *plaza);

#endif
