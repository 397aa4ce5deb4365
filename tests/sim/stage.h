/* Dressed people in clips, and measures of how their hanging cloth is drawn. */
#ifndef KKH_TESTS_STAGE_H
#define KKH_TESTS_STAGE_H

#include "geometry/aabb_tree.h"
#include "support/people.h"

enum {
    STAGE_PEOPLE = 3 /* a woman, a tall heavy man and a short slight woman */
};

/* `outfit` has garments with commas between them. */
kkh_look *stage_look(uint32_t person, const char *outfit);

/* UAL's four, and then the library's own. */
typedef enum stage_clip {
    STAGE_WALK,
    STAGE_JOG,
    STAGE_CROUCH,
    STAGE_SIT,
    STAGE_OWN_WALK,
    STAGE_OWN_RUN,
    STAGE_CLIPS
} stage_clip;

extern const char *const stage_clip_names[STAGE_CLIPS];

typedef struct actor {
    kkh_human *human;
    const kkh_body *body;
    kkh_sway *sway; /* or NULL */
    kkh_motion *motion;
    kkh_transform *pose;
    float *skinning;
    float world[16];
    float time;
    /* As they are drawn, after actor_draw. */
    float *positions, *normals;
    /* All of its triangles, from actor_watch until it is drawn again. */
    kkh_aabb_tree scene;
    kkh_arena scene_arena;
} actor;

/* It takes the human over. */
actor actor_of(kkh_human *human);
actor actor_in(uint32_t person, const char *outfit, kkh_bake_options options);
void actor_destroy(actor *it);

void actor_sway(actor *it, uint32_t level);
void actor_play(actor *it, stage_clip clip);
/* Moves on through the clip and over the ground, and steps the sway. */
void actor_advance(actor *it, float seconds);
void actor_draw(actor *it);
/* Has the measures of this drawing also count the faults that are in sight. */
void actor_watch(actor *it);
/* Whether nothing of the person hides a point from one of 49 directions, from level to straight above. */
bool is_in_sight(const actor *it, kkh_vec3 point);

typedef struct tally {
    uint32_t count, faults;
    uint32_t seen; /* of the faults, after actor_watch */
} tally;

static inline void tally_add(tally *sum, tally more)
{
    sum->count += more.count;
    sum->faults += more.faults;
    sum->seen += more.seen;
}

static inline double tally_percent(tally sum)
{
    return sum.count ? 100.0 * sum.faults / sum.count : 0.0;
}

static inline double percent_in_sight(tally sum)
{
    return tally_percent((tally){.count = sum.count, .faults = sum.seen});
}

/* The garment's triangles below the waist, lining and all, and those whose face is now more than a right
 * angle from the normals that shade it. */
tally count_inverted(const actor *it, const char *garment);

/* The drawn vertices of the legs and of all else that is worn on them, and those that have come through the
 * garment: the way to them from the hip, along the leg, crosses it an odd number of times. What comes out
 * under the hem does not. With `inner`, the vertices are those of that garment instead. */
tally count_through(const actor *it, const char *garment, const char *inner);

/* The two legs, and those whose bones pass right through the garment. A calf that does so below the hem has
 * no vertices in count_through. */
tally count_pierced(const actor *it, const char *garment);

/* The skin of the thighs that is left out, and that which a hem has risen past: straight out from the bone
 * there is none of the garment, so the leg is seen to end. */
tally count_bared(const actor *it, const char *garment);

/* By how much of its length the cloth below the crotch is longer than at rest: the sum of the edges that run
 * down it, and the worst such sum of those that run round it in a band of 10 cm. */
typedef struct stretch {
    float down, around;
} stretch;

stretch measure_stretch(const actor *it, const char *garment);

#endif
