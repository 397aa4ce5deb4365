/* The built-in walk as other programs would have saved it. */
#ifndef KKH_TESTS_ANIM_DISGUISE_H
#define KKH_TESTS_ANIM_DISGUISE_H

#include "anim/posing.h"

typedef enum name_style {
    NAMES_UAL,
    NAMES_DEF,
    NAMES_MIXAMO, /* with no root */
    NAMES_UNREAL, /* with joints for twist and IK */
    NAMES_CMU     /* with no root or fingers, and a spare joint in each hip */
} name_style;

typedef struct disguise {
    name_style names;
    float unit; /* of the joints, in metres; an armature's scale makes up for it if `scaled_armature` */
    bool scaled_armature;
    kkh_quat turn;   /* of the whole scene */
    bool rolled;     /* every joint has axes of its own */
    float arms_down; /* at rest, in radians */
    /* As a capture: it rests about the origin, walks across a floor that slopes, and its joints tremble. */
    bool captured;
} disguise;

#define WALK_SPEED (1.36f / 1.1f) /* the built-in walk's, on UAL's mannequin */

/* A set with one clip, "walk". */
kkh_clips *disguised_walk(disguise how);

#endif
