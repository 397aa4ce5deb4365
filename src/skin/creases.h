/* Creases of the face and hands, and the wrinkles that come with age. */
#ifndef KKH_SKIN_CREASES_H
#define KKH_SKIN_CREASES_H

/* In millimetres. It bows to the left of its course, and fades out at both ends. */
typedef struct kkh_crease {
    float from[2], to[2];
    float bow, half_width;
    float shadow; /* in the colour, at every age */
    float depth;  /* of its relief, at the age of 90 */
} kkh_crease;

enum {
    KKH_FACE_CREASES = 41,
    KKH_PALM_CREASES = 4
};

extern const kkh_crease kkh_face_creases[KKH_FACE_CREASES]; /* by the skin coordinates `across` and y */
extern const kkh_crease kkh_palm_creases[KKH_PALM_CREASES]; /* by `on_hand` */

#endif
