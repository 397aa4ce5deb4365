/* A living face: blinks, small eye movements, gaze, emotions and speech, mixed in each frame.
 *
 * It drives what the body has: morphs with ARKit's and Oculus' names, as KKH_BAKE_FACE_SHAPES makes; or else
 * the face bones of the pack's own rig; and on any humanoid the neck, the head and any eye joints.
 * Only kkh_face_animator_create allocates. One thread at a time may use an animator. */
#ifndef KKHUMAN_FACE_ANIMATOR_H
#define KKHUMAN_FACE_ANIMATOR_H

#include "body.h"
#include "speech.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_face_animator kkh_face_animator;

typedef enum kkh_face_animator_flags {
    KKH_FACE_NO_BLINKS = 1,
    KKH_FACE_NO_SACCADES = 2, /* the eyes hold still on what they look at */
    KKH_FACE_NO_HEAD_TURN = 4 /* only the eyes follow the gaze */
} kkh_face_animator_flags;

typedef struct kkh_face_animator_options {
    size_t size;
    kkh_allocator allocator;
    uint64_t seed;  /* give each person their own, or a crowd blinks together */
    uint32_t flags; /* kkh_face_animator_flags */
} kkh_face_animator_options;

/* The body must outlive it. It lasts through kkh_reshape and kkh_restyle. A body with nothing to drive is
 * KKH_ERROR_MISMATCH. Any thread. */
KKH_API kkh_face_animator *
kkh_face_animator_create(const kkh_body *body, const kkh_face_animator_options *options, kkh_error *error);
KKH_API void kkh_face_animator_destroy(kkh_face_animator *animator);

/* Looks at a point in the model's space, or with NULL ahead. The eyes lead, and the head and neck follow
 * within their limits. A point behind the person is given up. Call it whenever either has moved. */
KKH_API kkh_status kkh_face_animator_look_at(kkh_face_animator *animator, const float point[3],
                                             kkh_error *error);

/* The name of an emotion, such as "happy", or NULL past the last. It lasts as long as the animator. */
KKH_API const char *kkh_face_animator_emotion(const kkh_face_animator *animator, uint32_t index);

/* Fades an emotion, named in any case, to `strength`, from 0 to 1, over `seconds`. The others stay, so they
 * blend; NULL names them all. Strengths that sum to over 1 are scaled down together. */
KKH_API kkh_status kkh_face_animator_feel(kkh_face_animator *animator, const char *emotion, float strength,
                                          float seconds, kkh_error *error);

/* Speaks from `time` seconds into the speech, which must last until a step has passed its end, or another is
 * said. Call it again to keep up with the sound's clock. NULL stops, and lets go of the speech. */
KKH_API kkh_status kkh_face_animator_say(kkh_face_animator *animator, const kkh_speech *speech, float time,
                                         kkh_error *error);

/* Moves on by `seconds`. It turns the neck, head and face in `pose`, which must be freshly sampled or copied
 * from the rig's `rest`. `morph_weights` has one for each of the body's morphs, and those that it does not
 * know stay as they are. Either may be NULL. */
KKH_API kkh_status kkh_face_animator_step(kkh_face_animator *animator, float seconds, kkh_transform *pose,
                                          float *morph_weights, kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif
