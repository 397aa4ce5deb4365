#ifndef KKH_TESTS_ANATOMY_BULLET_H
#define KKH_TESTS_ANATOMY_BULLET_H

#include <kkhuman/anatomy.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Lets a ragdoll fall on the floor from `limbs`, its chest shoved at `push` metres a second, until Bullet
 * puts it to sleep. Returns the seconds that took, or `most_seconds`. */
float drop_in_bullet(const kkh_ragdoll *ragdoll, kkh_transform *limbs, const float push[3],
                     float most_seconds);

#ifdef __cplusplus
}
#endif

#endif
