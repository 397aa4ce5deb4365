/* What a joint's name hints at. Names only weigh on the search for roles; structure decides the rest. */
#ifndef KKH_BODY_ROLE_SEARCH_NAMES_H
#define KKH_BODY_ROLE_SEARCH_NAMES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum kkh_joint_kind {
    KKH_JOINT_UNKNOWN,
    KKH_JOINT_ROOT,
    KKH_JOINT_PELVIS,
    KKH_JOINT_SPINE,
    KKH_JOINT_NECK,
    KKH_JOINT_HEAD,
    KKH_JOINT_EYE,
    KKH_JOINT_CLAVICLE,
    KKH_JOINT_SHOULDER, /* a clavicle or an upper arm */
    KKH_JOINT_UPPER_ARM,
    KKH_JOINT_ARM, /* any bone of it */
    KKH_JOINT_FOREARM,
    KKH_JOINT_HAND,
    KKH_JOINT_METACARPAL,
    KKH_JOINT_THUMB,
    KKH_JOINT_INDEX,
    KKH_JOINT_MIDDLE,
    KKH_JOINT_RING,
    KKH_JOINT_PINKY,
    KKH_JOINT_HIP, /* a thigh, or a link from the pelvis to one */
    KKH_JOINT_THIGH,
    KKH_JOINT_LEG, /* any bone of it */
    KKH_JOINT_CALF,
    KKH_JOINT_FOOT,
    KKH_JOINT_TOE,
    KKH_JOINT_KINDS
} kkh_joint_kind;

enum {
    KKH_SIDE_LEFT,
    KKH_SIDE_RIGHT,
    KKH_SIDE_NONE
};

typedef struct kkh_joint_hint {
    uint8_t kind;
    uint8_t side;
    uint8_t spelling;    /* equal for two names with the same word for their kind */
    uint8_t other_words; /* that say nothing known; the plainest of several names is the likeliest */
    bool helper;         /* for twist, IK, a prop or the like */
    bool tip;            /* it only marks where the bone before it ends */
} kkh_joint_hint;

/* Reads "mixamorig:LeftHandIndex2", "DEF-f_index.02.L" and "lfemur" alike. `name` may be NULL. */
kkh_joint_hint kkh_read_joint_name(const char *name);

#endif
