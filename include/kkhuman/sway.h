/* What swings on a person: grown hair, skirts, dresses, coats and capes. See docs/sway.md.
 *
 * Skinning alone moves all of them. For more, take one of two ways: step a kkh_sway in each frame, or bake
 * with KKH_BAKE_SPRING_BONES and give kkh_human_springs to your engine's own spring bones.
 * Use each kkh_sway from one thread at a time; different ones may be stepped side by side. */
#ifndef KKHUMAN_SWAY_H
#define KKHUMAN_SWAY_H

#include "hair.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_sway kkh_sway;
typedef kkh_hair_frame kkh_sway_frame;

typedef enum kkh_sway_flags {
    KKH_SWAY_NO_HAIR = 1,
    KKH_SWAY_NO_CLOTH = 2
} kkh_sway_flags;

typedef struct kkh_sway_options {
    size_t size;
    kkh_allocator allocator; /* zero takes the human's */
    float gravity[3];        /* in the world, in m/s2; zero means 9.81 along -Y */
    uint32_t level;          /* whose vertices it moves, as for kkh_human_level */
    uint32_t flags;          /* kkh_sway_flags */
} kkh_sway_options;

/* Takes a copy of all that swings on the human, and of the shape of its body to collide with. Make another
 * after the human changes. It does not need the human afterwards. If nothing swings it has no ranges, and
 * steps do nothing. A lean human, or one with spring bones, is KKH_ERROR_UNSUPPORTED. Allocates. Any thread.
 */
KKH_API kkh_sway *kkh_sway_create(const kkh_human *human, const kkh_sway_options *options, kkh_error *error);
KKH_API void kkh_sway_destroy(kkh_sway *sway);

/* Moves it all under gravity, inertia and wind, and out of the body and the layers beneath. Numbers that are
 * not finite, a negative time and a matrix with no inverse are KKH_ERROR_ARGUMENT. No allocation. */
KKH_API kkh_status kkh_sway_step(kkh_sway *sway, const kkh_sway_frame *frame, kkh_error *error);

/* Whether all has come to rest: the last step moved nothing, so there is nothing to upload, and steps cost
 * next to nothing until the figure or the wind moves. No allocation. */
KKH_API bool kkh_sway_resting(const kkh_sway *sway);

#define KKH_MAX_SWAY_RANGES 5

/* A run of the body's vertices that it moves: one for each garment, and then the hair's. They do not overlap,
 * and past the last the count is 0. No allocation. */
KKH_API kkh_range kkh_sway_range(const kkh_sway *sway, uint32_t index);

/* Writes three floats for each vertex of one range, starting with its first, `stride` bytes apart (0 means
 * 12). They are in the rest pose's space: put them in the place of the body's own and skin them as ever,
 * with the matrices of the last step. `normals` may be NULL. It only writes to the outputs, so they may be
 * mapped GPU memory. No allocation. */
KKH_API void kkh_sway_write_vertices(kkh_sway *sway, uint32_t index, float *positions, float *normals,
                                     size_t stride);

typedef enum kkh_spring_kind {
    KKH_SPRING_HAIR = 0,
    KKH_SPRING_SKIRT = 1, /* of a dress, a robe or a coat too */
    KKH_SPRING_CAPE = 2
} kkh_spring_kind;

/* How the bone from one joint to the next swings. The numbers mean what they do in VRM 1.0. */
typedef struct kkh_spring_joint {
    float stiffness; /* the pull back to its rest, in metres a second */
    float gravity;   /* the pull downwards, likewise */
    float drag;      /* the share of its speed that it loses in each frame, from 0 to 1 */
    float radius;    /* with which its end collides */
} kkh_spring_joint;

/* Consecutive joints of the body's rig, each the parent of the next. The last only marks the tip. */
typedef struct kkh_spring_chain {
    kkh_spring_kind kind;
    uint32_t first_joint;
    uint32_t joint_count;
    uint32_t colliders; /* a bit for each that it meets */
    const kkh_spring_joint *joints;
} kkh_spring_chain;

/* Later releases may add fields at the end. */
typedef struct kkh_springs {
    uint32_t chain_count;
    const kkh_spring_chain *chains;
    uint32_t collider_count;      /* at most 32 */
    const kkh_capsule *colliders; /* at rest, in the model's space; a sphere has equal ends */
} kkh_springs;

/* The chains of a human that was baked with KKH_BAKE_SPRING_BONES, or else NULL. Their joints come after all
 * others in kkh_human_body's rig, and their number depends on the look, so bind motions again after a change.
 * The pointer lasts as long as the human, and its arrays until a change. No allocation; any thread. */
KKH_API const kkh_springs *kkh_human_springs(const kkh_human *human);

#ifdef __cplusplus
}
#endif

#endif
