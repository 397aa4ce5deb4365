/* Rigging any humanoid mesh: markers, a skeleton fitted to them, and skin weights. See docs/autorig.md.
 *
 * These calls keep nothing that they were lent, and may run on any thread. */
#ifndef KKHUMAN_AUTORIG_H
#define KKHUMAN_AUTORIG_H

#include "human.h"
#include "io.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Left and right are the character's own. */
typedef enum kkh_marker {
    KKH_MARKER_CHIN = 0,
    KKH_MARKER_GROIN = 1, /* where the legs part */
    KKH_MARKER_WRIST_L = 2,
    KKH_MARKER_WRIST_R = 3,
    KKH_MARKER_ELBOW_L = 4,
    KKH_MARKER_ELBOW_R = 5,
    KKH_MARKER_KNEE_L = 6,
    KKH_MARKER_KNEE_R = 7,
    /* The rest follow from the eight above unless they are placed. */
    KKH_MARKER_SHOULDER_L = 8,
    KKH_MARKER_SHOULDER_R = 9,
    KKH_MARKER_HIP_L = 10,
    KKH_MARKER_HIP_R = 11,
    KKH_MARKER_ANKLE_L = 12,
    KKH_MARKER_ANKLE_R = 13
} kkh_marker;

#define KKH_MARKER_COUNT 14

/* Points on a mesh, in the mesh's own axes and unit. A limb's marker is its joint, inside the limb.
 * A plain value; all zero means that nothing is placed. */
typedef struct kkh_markers {
    uint32_t placed; /* 1 << marker for each point that is set */
    float points[KKH_MARKER_COUNT][3];
    float up[3];     /* the direction from the feet to the head, or zero if it is not known */
    float facing[3]; /* likewise the way that the mesh looks */
} kkh_markers;

typedef struct kkh_autorig_options {
    size_t size;
    kkh_allocator allocator;
    kkh_reporter reporter;      /* hears of a guessed turn or unit, and of hands with no fingers */
    const kkh_markers *markers; /* those that are not placed are guessed; NULL guesses all */
    float up[3];                /* in the mesh's axes; zero takes the markers', or else guesses */
    float facing[3];            /* likewise */
    float height;               /* scales the mesh to this many metres; zero takes `unit` */
    float unit;                 /* the metres in one unit of the mesh; zero guesses */
    kkh_rest_pose rest_pose;    /* KKH_REST_T moves the mesh into a T */
} kkh_autorig_options;

/* Rigs a standing humanoid on the 65 joints of Quaternius' Universal Animation Library. The body has the
 * mesh's vertices, triangles, UVs, colours, surfaces and materials, in their order, turned to face +Z, in
 * metres and with its soles on y = 0. Its `made` holds a copy of the mesh, every marker, and options that
 * point at those markers: passing them back gives the same body, bit for bit.
 *
 * A shape in which no humanoid is found is KKH_ERROR_UNSUPPORTED, and the message says what it lacks. With
 * the first eight markers placed, nothing has to be found. Allocates. */
KKH_API kkh_model *kkh_autorig(const kkh_mesh *mesh, const kkh_autorig_options *options, kkh_error *error);

/* The marker's key in a file, such as "wrist_l"; NULL past the last. Static text. */
KKH_API const char *kkh_marker_name(kkh_marker marker);

/* Markers as JSON for a person to edit. Loading what was saved gives the same bits. Of `options`, the loaders
 * use the allocator and the name. Only the buffer outlasts its call; `allocator` may be NULL. */
KKH_API kkh_status kkh_markers_load(const char *path, const kkh_load_options *options, kkh_markers *markers,
                                    kkh_error *error);
KKH_API kkh_status kkh_markers_load_memory(const void *data, size_t size, const kkh_load_options *options,
                                           kkh_markers *markers, kkh_error *error);
KKH_API kkh_status kkh_markers_save(const kkh_markers *markers, const char *path,
                                    const kkh_allocator *allocator, kkh_error *error);
KKH_API kkh_buffer *kkh_markers_save_memory(const kkh_markers *markers, const kkh_allocator *allocator,
                                            kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif
