/* From a game's frames to the solver's substeps. Chains are solved in the space of one joint at rest, their
 * carrier: the head for hair, and the pelvis for cloth. Its motion through the world becomes forces. */
#ifndef KKH_SIM_CARRIER_H
#define KKH_SIM_CARRIER_H

#include "base/error.h"
#include "sim/solver.h"

#include <kkhuman/hair.h>

/* A game's frame, checked. */
typedef struct kkh_moment {
    float seconds;
    const float *skinning;
    kkh_affine world;
    kkh_vec3 wind;
    bool teleported;
} kkh_moment;

kkh_status kkh_moment_read(const kkh_hair_frame *frame, kkh_moment *moment, kkh_error *error);
/* `whose` is for the message, as in "head's". */
kkh_status kkh_moment_joint(const kkh_moment *moment, uint32_t joint, const char *whose, kkh_affine *matrix,
                            kkh_error *error);

typedef struct kkh_placing {
    kkh_affine joint; /* from the carrier at rest to the model's space */
    kkh_affine world;
} kkh_placing;

typedef struct kkh_carrier {
    kkh_vec3 centre; /* about which it turns */
    kkh_vec3 gravity;
    kkh_placing now;       /* in the last frame */
    kkh_placing simulated; /* in the last frame that took long enough to simulate */
    float pending;         /* the seconds since then */
    bool started;
    bool moving;       /* `velocity` is known */
    kkh_vec3 velocity; /* in the world */
    float clock;       /* for gusts */
    float still;       /* seconds for which nothing has disturbed the chains */
    float calm;        /* seconds for which they have hardly moved */
    bool resting;
} kkh_carrier;

/* Zero gravity means the Earth's. */
kkh_status kkh_carrier_start(kkh_carrier *carrier, const float gravity[3], kkh_error *error);

/* What one frame asks of the chains. Vectors are in the carrier's space. */
typedef struct kkh_passage {
    bool jumped;   /* first carry them along, and take their speed away */
    float seconds; /* to simulate; 0 for none */
    kkh_quat turn; /* of what stays still in the world */
    kkh_vec3 pull; /* gravity, less the carrier's acceleration */
    float gravity;
    kkh_vec3 air;
    float air_speed; /* in the world's metres */
} kkh_passage;

/* `limbs_moved` says that something else that the chains meet is not where it was last simulated. */
kkh_passage kkh_carrier_advance(kkh_carrier *carrier, const kkh_moment *moment, const kkh_affine *joint,
                                bool limbs_moved);

/* One of `count` equal substeps, with no body in it yet. `sail` scales the air's drag; hair's is 1. */
kkh_substep kkh_carrier_substep(const kkh_carrier *carrier, const kkh_passage *passage, uint32_t count,
                                float sail);

/* Gusts differ from chain to chain, so that they flutter. `spread` is the roots' distance from the centre,
 * and `flutter` the share of the air's speed that varies. */
void kkh_carrier_stir(const kkh_carrier *carrier, const kkh_passage *passage, float spread, float flutter,
                      const kkh_strands *strands);

/* After simulating, takes the top speed of any point in the last substep. */
void kkh_carrier_settle(kkh_carrier *carrier, const kkh_passage *passage, float speed);

#endif
