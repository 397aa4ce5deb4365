/* Which parts of a clip's figure rest on the floor. A clip has no mesh, so its flesh is guessed from its
 * bones. */
#ifndef KKH_ANIM_RETARGET_TOUCH_H
#define KKH_ANIM_RETARGET_TOUCH_H

#include "anim/retarget/body_parts.h"
#include "anim/retarget/source.h"

/* In legs, but for the first. */
typedef struct kkh_source_build {
    float stubbiness; /* 0 for a person, and 1 for a cartoon whose legs are much shorter than its trunk */
    float trunk_radius;
    float limb_radius;
    float tolerance; /* of those radii */
} kkh_source_build;

kkh_source_build kkh_guess_build(const kkh_retarget_source *source);

/* These read the pose that the source was last sampled in. Heights are in legs. */

/* The lower sole's height or, if a joint is lower still, about that of its skin. */
float kkh_source_lowest(const kkh_retarget_source *source, const kkh_source_pose *sampled);

/* 1 for a stubby figure on a chair, whose feet dangle where a person's would reach the floor. */
float kkh_source_dangles(const kkh_retarget_source *source, const kkh_source_build *build, float hips_height);

/* For each part, 1 if it is on a floor at that height, falling to 0 as it leaves it. */
void kkh_find_touches(const kkh_retarget_source *source, const kkh_source_build *build,
                      const kkh_source_pose *sampled, float floor, float touches[KKH_BODY_PARTS]);

#endif
