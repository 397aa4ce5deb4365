/* What a mark comes to on the reference body at one level of detail. Everyone who has the mark shares it. */
#ifndef KKH_SKIN_MARKS_DECAL_H
#define KKH_SKIN_MARKS_DECAL_H

#include "skin/marks/library.h"
#include "skin/survey.h"

/* The skin that marks are put on. */
typedef struct kkh_marked_skin {
    const kkh_wearer *wearer;
    const kkh_skin_survey *survey;
    kkh_index_list triangles; /* at the wearer's level */
} kkh_marked_skin;

/* A copy of the skin's triangles under the picture. */
typedef struct kkh_decal {
    kkh_part part;   /* with only its mesh and anchors set */
    uint32_t *roots; /* the body's vertex under each of its own */
} kkh_decal;

/* The mark as a tint of the skin's vertices, for where a decal would not show. */
typedef struct kkh_wash {
    uint32_t count;
    uint32_t *vertices; /* of the body */
    uint8_t *weights;
} kkh_wash;

/* Both leave out the places that do not suit a minor, if the wearer is one. */
kkh_status kkh_decal_get(const kkh_marked_skin *skin, const kkh_found_mark *found, const kkh_decal **decal,
                         kkh_error *error);
kkh_status kkh_wash_get(const kkh_marked_skin *skin, const kkh_found_mark *found, const kkh_wash **wash,
                        kkh_error *error);

/* The lips' own coordinates count loops of edges, which one coarse triangle would stretch down to the chin.
 * So at a distant level their decal is thinned from the full skin, and is not a copy of the level's. */
bool kkh_decal_is_fine(const kkh_wearer *wearer, const kkh_mark *mark);

/* How many of its places the wearer gets. */
uint32_t kkh_mark_places_on(const kkh_wearer *wearer, const kkh_mark *mark);

#endif
