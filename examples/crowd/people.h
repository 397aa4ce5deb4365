/* The people in the square: where they walk, and which budget each is drawn with. */
#ifndef CROWD_PEOPLE_H
#define CROWD_PEOPLE_H

#include "viewer/viewer.h"
#include "workers.h"

enum {
    CROWD_LEVELS = 4 /* desktop, mobile, crowd, and crowd with a smaller atlas */
};

typedef struct crowd_people crowd_people;

typedef struct crowd_counts {
    uint32_t at_level[CROWD_LEVELS];
    uint32_t waiting; /* for a first bake, or for another level */
    uint32_t in_view;
    uint32_t draws; /* of those in view, in one pass */
    uint32_t triangles;
} crowd_counts;

/* NULL if memory ran out. */
crowd_people *crowd_people_create(viewer_studio *studio, crowd_workers *workers, uint32_t count);
void crowd_people_destroy(crowd_people *people);

/* Moves everyone, and asks for the levels that the scene's camera now calls for.
 * Then it gives the scene its figures: those in view, and `scenery`. They last until the next step. */
void crowd_people_step(crowd_people *people, float seconds, float aspect, viewer_figure *scenery,
                       viewer_scene *scene, crowd_counts *counts);

/* Gives the GPU some of the people whom the workers have finished. */
kkh_status crowd_people_upload(crowd_people *people, kkh_error *error);

#endif
