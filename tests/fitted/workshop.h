/* A catalogue in memory that tests fit meshes into, and ways to look at who wears them. */
#ifndef KKH_TESTS_FITTED_WORKSHOP_H
#define KKH_TESTS_FITTED_WORKSHOP_H

#include "support/people.h"

#include "body/roles.h"
#include "geometry/box.h"

enum {
    WORKSHOP_FILES = 8,
    TUBE_SIDES = 16,
    TUBE_RINGS = 9,
    BUILDS = 6
};

/* Start it as {0}. */
typedef struct workshop {
    size_t count;
    kkh_buffer *buffers[WORKSHOP_FILES];
    char paths[WORKSHOP_FILES][32];
    kkh_assets *assets;
} workshop;

/* Fails the test if the fit does. Humans from the catalogue as it was must be gone. */
void workshop_fit(workshop *shop, kkh_fit_options options);
void workshop_close(workshop *shop);

/* An upright tube around the trunk, of two materials: "cloth" below and "trim" on its top ring. */
typedef struct tube {
    kkh_mesh mesh;
    float positions[3 * TUBE_SIDES * TUBE_RINGS];
    float uvs[2 * TUBE_SIDES * TUBE_RINGS];
    uint32_t indices[6 * TUBE_SIDES * (TUBE_RINGS - 1)];
    kkh_material materials[2];
    kkh_surface surfaces[2];
} tube;

void tube_make(tube *made, float low, float high);

/* Adults: a short woman, a tall man, a thin man, a heavy woman, a heavy man and an old woman. BUILDS gives
 * the default person. */
kkh_look build_look(size_t build);

/* Whether a surface has this name, or starts with it and a slash. */
bool wears(const kkh_body *body, const char *name);

/* The triangles of those surfaces; free them. */
uint32_t *triangles_of(const kkh_body *body, const char *name, uint32_t *index_count);
kkh_box box_of_worn(const kkh_body *body, const char *name);

/* How much of the vertex the left arm or leg moves, less how much the right one does. */
float limb_weight(const kkh_body *body, const kkh_roles *roles, size_t vertex, bool leg);

#endif
