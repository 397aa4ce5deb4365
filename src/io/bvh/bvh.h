/* A BVH as it is written: in its own unit and axes, with no rotation at rest. */
#ifndef KKH_IO_BVH_BVH_H
#define KKH_IO_BVH_BVH_H

#include "base/bytes.h"
#include "body/rig.h"

enum {
    KKH_BVH_MAX_FRAMES = 1 << 20,
    KKH_BVH_MAX_NAME = 255
};

typedef struct kkh_bvh_joint {
    const char *name; /* an End Site has its parent's and "_End" */
    uint32_t parent;  /* an earlier joint, or KKH_NONE */
    kkh_vec3 offset;
    /* Each is NULL if the joint has no such channel. */
    float *rotations;    /* x, y, z, w for each frame, relative to the parent: the channels left to right */
    float *translations; /* x, y, z for each frame, in the place of `offset` */
} kkh_bvh_joint;

typedef struct kkh_bvh {
    uint32_t joint_count; /* at most KKH_MAX_JOINTS */
    kkh_bvh_joint *joints;
    uint32_t frame_count; /* at least 1 */
    float frame_time;     /* seconds */
} kkh_bvh;

/* Whether the text starts with HIERARCHY. */
bool kkh_is_bvh(kkh_bytes bytes);

/* Errors name the line; the caller adds the file. The result is the same on every machine. */
kkh_status kkh_bvh_read(kkh_arena *arena, const void *data, size_t size, kkh_bvh *bvh, kkh_error *error);

#endif
