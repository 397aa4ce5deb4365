/* People to dress, and the measure of what shows through their clothes. */
#ifndef KKH_TESTS_FITTING_ROOM_H
#define KKH_TESTS_FITTING_ROOM_H

#include "support/support.h"

enum {
    ROOM_EXTREMES = 14, /* the first people, each with sliders at their ends */
    ROOM_OUTFITS = 18
};

/* Person `index`: an extreme, or else an adult with every slider drawn. They wear nothing and have no hair.
 */
kkh_look *room_person(uint32_t index);

/* Garments with commas between them. */
const char *room_outfit(uint32_t index);
void room_wear(kkh_look *look, const char *outfit);

/* With a plain face, which is quicker. */
kkh_human *room_bake(const kkh_look *look, uint32_t lod);

const kkh_surface *room_surface(const kkh_body *body, const char *name);
bool room_is_garment(const char *surface_name);

/* Which of a dressed body's vertices lie under a garment. It holds for any body with the same triangles. */
typedef struct room_layers room_layers;
room_layers *room_layers_find(const kkh_body *body);
void room_layers_destroy(room_layers *layers);

typedef struct room_tally {
    uint64_t drawn; /* vertices under a garment; those that are left out cannot show, and do not count */
    uint64_t showing;
    uint64_t deep; /* others, over 8 cm inside a garment at rest, as an inner thigh is in a skirt */
    uint64_t deep_showing;
} room_tally;

/* A drawn, covered vertex shows if its normal leads out through no garment worn over it, nor meets one close
 * by, and either such a garment lies just behind it or it is on the rim of a hole where triangles were
 * dropped. */
room_tally room_look_for_gaps(const room_layers *layers, const float *positions, const float *normals);

/* The same at four moments spread through a clip. `phase`, from 0 to 1, shifts them. */
room_tally room_watch_clip(const room_layers *layers, const kkh_body *body, const kkh_clips *clips,
                           uint32_t clip, float phase);

void room_tally_add(room_tally *sum, room_tally more);

#endif
