/* A look's marks on one person. Close up each is a decal, whose mesh and image everyone shares and whose
 * colour is its material's. So a marked person has no texture of their own, and a colour changes at once. */
#ifndef KKH_SKIN_MARKS_MARKS_H
#define KKH_SKIN_MARKS_MARKS_H

#include "skin/marks/decal.h"

/* A mark that tints the skin's vertices. */
typedef struct kkh_worn_wash {
    const kkh_wash *wash;
    kkh_found_mark found;
    uint32_t item;   /* among the look's marks */
    float colour[4]; /* linear, and how much of it covers */
} kkh_worn_wash;

typedef struct kkh_washes {
    uint32_t count;
    kkh_worn_wash *items; /* from the lowest up */
} kkh_washes;

/* Adds the decals, and lists the other marks in `washes`, for the skin's part to paint. */
kkh_status kkh_add_marks(const kkh_marked_skin *skin, const kkh_look *look, kkh_parts *parts,
                         kkh_washes *washes, kkh_error *error);

/* Sets their colours from the look. Returns whether any changed. */
bool kkh_washes_update(kkh_washes *washes, const kkh_look *look);

/* For a decal, the body's vertex that each of its own lies on. For any other part, NULL. */
const uint32_t *kkh_decal_roots(const kkh_part *part);

#endif
