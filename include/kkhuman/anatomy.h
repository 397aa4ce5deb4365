/* What a game needs to know of any humanoid body, as plain data: where things attach, and a ragdoll.
 * For a baked or dressed person both are measured on the bare skin, so clothes and levels of detail do not
 * change them, except that shoes raise them. A body from a file is measured with all that its mesh wears. */
#ifndef KKHUMAN_ANATOMY_H
#define KKHUMAN_ANATOMY_H

#include "body.h"
#include "io.h"

#ifdef __cplusplus
extern "C" {
#endif

/* At rest, all but the grips have the model's axes: +Y up and +Z ahead. */
typedef enum kkh_socket_id {
    /* In the middle of the fist. +Y runs along a handle, out past the thumb, and +X towards the knuckles. */
    KKH_SOCKET_LEFT_GRIP = 0,
    KKH_SOCKET_RIGHT_GRIP = 1,
    KKH_SOCKET_HEAD = 2,     /* the top of the skull */
    KKH_SOCKET_EYES = 3,     /* midway between them */
    KKH_SOCKET_BACK = 4,     /* on the skin, between the shoulder blades */
    KKH_SOCKET_HIPS = 5,     /* midway between the hip joints */
    KKH_SOCKET_LEFT_HIP = 6, /* on the skin, where a belt would hold a scabbard */
    KKH_SOCKET_RIGHT_HIP = 7,
    KKH_SOCKET_LEFT_FOOT = 8, /* on the floor, under the middle of the sole */
    KKH_SOCKET_RIGHT_FOOT = 9,
    KKH_SOCKET_COUNT = 10
} kkh_socket_id;

typedef struct kkh_socket {
    const char *name;     /* static text, such as "grip_r" */
    uint32_t joint;       /* of the body's rig */
    kkh_transform offset; /* in that joint's space. It undoes any scale that the joint has at rest */
    /* The width of the palm, head, eyes, chest or hips, or the foot's length: for scaling what is attached.
     */
    float width;
} kkh_socket;

/* Measures the body as it is now, so call it again after kkh_reshape. KKH_ERROR_MISMATCH unless it is a
 * humanoid. It reads every vertex. It allocates only for a person under a budget or at a `lod` above 0, whose
 * bare skin it bakes with that person's allocator. Any thread. */
KKH_API kkh_status kkh_body_sockets(const kkh_body *body, kkh_socket sockets[KKH_SOCKET_COUNT],
                                    kkh_error *error);

/* Writes the matrix from the socket's space to the model's, in `pose`. No allocation; any thread. */
KKH_API kkh_status kkh_socket_matrix(const kkh_socket *socket, const kkh_rig *rig, const kkh_transform *pose,
                                     float matrix[16], kkh_error *error);

#define KKH_MAX_GRIP_JOINTS 15

/* A fist that is fitted to one handle. */
typedef struct kkh_grip {
    kkh_socket
        socket;   /* for the prop, in place of the hand's own: a thick handle lies farther from the palm */
    float radius; /* of the handle, in the middle of the fist */
    uint32_t joint_count; /* 0 for a hand with no fingers */
    uint32_t joints[KKH_MAX_GRIP_JOINTS];
    float rotations[KKH_MAX_GRIP_JOINTS][4]; /* as in a pose */
} kkh_grip;

typedef struct kkh_grip_options {
    size_t size;
    kkh_allocator allocator; /* for scratch memory */
    /* What is held, in metres, with its origin in the handle and the handle along Y. It is not kept. */
    const kkh_mesh *prop;
    float radius; /* without a prop, that of a round handle, in metres */
} kkh_grip_options;

/* Lays the palm and each finger of KKH_SOCKET_LEFT_GRIP or _RIGHT_GRIP on a handle, gloves and all. A radius
 * is held between 0.1 and 2 widths of the palm. KKH_ERROR_MISMATCH unless the body is a humanoid and the prop
 * lies round its origin. Call it again after kkh_reshape, but not in each frame. Allocates. Any thread. */
KKH_API kkh_status kkh_body_grip(const kkh_body *body, kkh_socket_id hand, const kkh_grip_options *options,
                                 kkh_grip *grip, kkh_error *error);

/* Closes the hand by `weight`, from 0 to 1, in place of kkh_ik_grip. No allocation; any thread. */
KKH_API kkh_status kkh_grip_close(const kkh_grip *grip, const kkh_rig *rig, kkh_transform *pose, float weight,
                                  kkh_error *error);

#define KKH_MAX_RAGDOLL_LIMBS 16

/* A rigid capsule, and the constraint that holds it to its parent. A limb's space has its origin at the
 * centre of mass, and the capsule along Y. */
typedef struct kkh_ragdoll_limb {
    const char *name; /* static text, such as "forearm_l" */
    uint32_t joint;   /* the rig's joint that it moves */
    uint32_t parent;  /* an earlier limb, or KKH_NONE for the hips */
    float mass;       /* in kilograms, from the volume that the skin encloses */
    /* In kg m2, about any axis. It is more than the capsule's own, with which light limbs never stop shaking.
     */
    float inertia;
    float radius;
    float length;         /* between the centres of the capsule's two ends */
    kkh_transform rest;   /* from the limb's space to the model's, at rest */
    kkh_transform offset; /* from the limb's space to its joint's */
    /* The constraint's frame in this limb's space and in its parent's. X runs along the bone, and the limb
     * flexes about Z. The two frames meet in the middle of the range, so every limit is symmetric. */
    kkh_transform pivot;
    kkh_transform parent_pivot;
    /* Radians either way: of twist about X, and of swing about Y and Z, for a cone or for Euler angles. A
     * knee or an elbow is a hinge, with 0 for the first two. */
    float limits[3];
    float friction; /* in N m: a motor of this torque that aims for no speed lets the limb come to rest */
    /* Bit N is set if limb N must not collide with this one: they are joined, or they touch at rest. */
    uint32_t ignores;
} kkh_ragdoll_limb;

typedef struct kkh_ragdoll {
    uint32_t limb_count; /* 16, or fewer for a rig with a short spine */
    float mass;
    kkh_ragdoll_limb limbs[KKH_MAX_RAGDOLL_LIMBS];
} kkh_ragdoll;

/* Measures the body as it is now. KKH_ERROR_MISMATCH unless it is a humanoid that encloses some volume.
 * It takes scratch memory from `allocator`, which may be NULL. Any thread. */
KKH_API kkh_status kkh_body_ragdoll(const kkh_body *body, const kkh_allocator *allocator,
                                    kkh_ragdoll *ragdoll, kkh_error *error);

/* Between a pose of the body's rig and `limbs`: a transform from each limb's space to the model's. The first
 * hands an animated body to physics. The second sets the rotation of each limb's joint, and moves the hips;
 * fingers and other joints keep what `pose` had, and no bone stretches. No allocation; any thread. */
KKH_API kkh_status kkh_ragdoll_from_pose(const kkh_ragdoll *ragdoll, const kkh_rig *rig,
                                         const kkh_transform *pose, kkh_transform *limbs, kkh_error *error);
KKH_API kkh_status kkh_ragdoll_to_pose(const kkh_ragdoll *ragdoll, const kkh_rig *rig,
                                       const kkh_transform *limbs, kkh_transform *pose, kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif
