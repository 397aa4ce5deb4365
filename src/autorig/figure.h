/* A mesh stood up to be measured: one unit tall, on y = 0, facing +Z, and mirrored about x = 0. Every length
 * in the rigger is therefore a share of the mesh's height. */
#ifndef KKH_AUTORIG_FIGURE_H
#define KKH_AUTORIG_FIGURE_H

#include "autorig/solid.h"

enum {
    KKH_MIRROR_SAMPLES = 1024
};

/* A first, coarse look at a mesh, in its own axes. */
typedef struct kkh_survey {
    const kkh_welded *welded;
    kkh_solid solid;
    kkh_vec3 core; /* the middle of the thickest parts */
    uint32_t sample_count;
    kkh_vec3 samples[KKH_MIRROR_SAMPLES]; /* spread over the surface */
} kkh_survey;

/* The figure's axes in the mesh's. */
typedef struct kkh_stance {
    kkh_vec3 left, up, facing;
} kkh_stance;

typedef enum kkh_piece_kind {
    KKH_PIECE_BODY,
    KKH_PIECE_PROP, /* something carried */
    KKH_PIECE_BASE  /* a plinth or a floor */
} kkh_piece_kind;

typedef struct kkh_figure {
    kkh_arena arena;
    const kkh_welded *welded;
    kkh_stance stance;
    kkh_vec3 offset; /* from turned, welded points to the figure's, before the scale */
    float height;    /* in welded points' units */
    const kkh_vec3 *points;
    const uint8_t *kinds;    /* a kkh_piece_kind for each piece */
    kkh_triangles triangles; /* of the body alone */
    kkh_solid solid;
} kkh_figure;

kkh_status kkh_survey_mesh(const kkh_welded *welded, kkh_arena *arena, kkh_survey *survey, kkh_error *error);

/* The two directions in which a mesh with this `up` is most like its mirror image, the likelier first. They
 * may point backwards. Returns how many are worth trying. */
uint32_t kkh_survey_facings(const kkh_survey *survey, kkh_vec3 up, kkh_vec3 facings[2]);

/* The directions need only be not parallel. */
kkh_stance kkh_stance_of(kkh_vec3 up, kkh_vec3 facing);
kkh_vec3 kkh_stance_turn(const kkh_stance *stance, kkh_vec3 vector);

/* Set the figure's arena first, and release it whether or not this fails. */
kkh_status kkh_figure_stand(const kkh_survey *survey, kkh_stance stance, kkh_figure *figure,
                            kkh_error *error);

kkh_vec3 kkh_figure_from_mesh(const kkh_figure *figure, kkh_vec3 position);
kkh_vec3 kkh_figure_to_mesh(const kkh_figure *figure, kkh_vec3 point);

/* Sides are 0 for the left and 1 for the right. */
static inline float kkh_side_sign(int side)
{
    return side ? -1.0f : 1.0f;
}

static inline kkh_vec3 kkh_mirrored(kkh_vec3 point)
{
    return kkh_v3(-point.x, point.y, point.z);
}

#endif
