/* Finding the markers in an upright mesh's shape. */
#ifndef KKH_AUTORIG_GUESS_H
#define KKH_AUTORIG_GUESS_H

#include "autorig/paths.h"
#include "autorig/slices.h"

#include <kkhuman/autorig.h>

typedef struct kkh_arm_guess {
    kkh_vec3 shoulder, elbow, wrist, tip;
    float length; /* from the shoulder to the tip; 0 if there is no arm */
    float radius;
    float armpit_x;
} kkh_arm_guess;

typedef struct kkh_legs {
    kkh_vec3 feet[2], tops[2]; /* points inside them */
    float parting;             /* the height at which they meet; 0 if they never part */
    float flare;               /* how many times a leg's area grows there, as it does into a skirt */
} kkh_legs;

typedef struct kkh_guess {
    kkh_vec3 points[KKH_MARKER_COUNT]; /* in the upright mesh's space */
    bool has_legs;                     /* or else a robe down to the floor */
    bool has_neck;
    float toes_ahead, face_ahead; /* both are negative if the mesh faces backwards */
} kkh_guess;

/* Refuses what is no humanoid. Its memory stays in the upright mesh's arena. */
kkh_status kkh_guess_markers(kkh_upright_mesh *upright, bool needs_legs, kkh_guess *guess, kkh_error *error);

/* False if the mesh, which fills this box, lacks a foot on either side. */
bool kkh_find_legs(kkh_slicer *slicer, kkh_box box, kkh_legs *legs);

/* Places the groin, hips, knees and ankles, given the heights of the groin and the shoulders. */
void kkh_place_legs(kkh_slicer *slicer, const kkh_legs *legs, float groin, float shoulders, kkh_guess *guess);

/* False when out of memory. */
bool kkh_find_arms(kkh_slicer *slicer, const kkh_legs *legs, kkh_arena *arena, kkh_arm_guess arms[2]);

/* The optional markers, from the others. */
kkh_vec3 kkh_derive_hip(kkh_slicer *slicer, kkh_vec3 knee, float groin_height, float shoulder_height,
                        int side);
kkh_vec3 kkh_derive_ankle(kkh_slicer *slicer, kkh_vec3 knee, float hip_height, int side);
kkh_vec3 kkh_derive_shoulder(const kkh_solid *solid, const kkh_vec3 *points, int side);

#endif
