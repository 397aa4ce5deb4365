/* The path over the ground that a game moves a body along, in the place of the clip's own travel. */
#ifndef KKH_ANIM_RETARGET_ROOT_PATH_H
#define KKH_ANIM_RETARGET_ROOT_PATH_H

#include "anim/motion.h"

/* Where the clip is at one key. Lengths are in legs, and headings in radians from +Z towards +X. */
typedef struct kkh_travel_key {
    kkh_vec3 hips;
    kkh_vec3 root;
    float hips_heading;
    float root_heading;
} kkh_travel_key;

/* Fills `path`, which starts at the origin, and takes it out of the keys. It is the root joint's if that
 * moves, and else the hips' with their sway smoothed away. A capture is also turned to start facing +Z. The
 * keys' `root_heading` becomes the turn that was taken out of each. */
kkh_status kkh_extract_root_path(kkh_arena *arena, const float *times, kkh_travel_key *keys, size_t count,
                                 bool is_capture, kkh_root_key *path, kkh_error *error);

/* The same for only the steady travel from the first key to the last. */
void kkh_extract_steady_path(const float *times, kkh_travel_key *keys, size_t count, kkh_root_key *path);

/* Whether the hips or the root end far from where they began, or stray far on the way. */
bool kkh_clip_travels(const kkh_travel_key *keys, size_t count);

#endif
