/* The parts of a body that can rest on the floor. */
#ifndef KKH_ANIM_RETARGET_BODY_PARTS_H
#define KKH_ANIM_RETARGET_BODY_PARTS_H

/* Add 1 to a limb's part for the right side. */
typedef enum kkh_body_part {
    KKH_BODY_SEAT,  /* with the belly and the tops of the thighs */
    KKH_BODY_CHEST, /* with the shoulders */
    KKH_BODY_HEAD,
    KKH_BODY_ELBOW,
    KKH_BODY_HAND = KKH_BODY_ELBOW + 2,
    KKH_BODY_KNEE = KKH_BODY_HAND + 2,
    KKH_BODY_FOOT = KKH_BODY_KNEE + 2,
    KKH_BODY_PARTS = KKH_BODY_FOOT + 2
} kkh_body_part;

#endif
