/* Pointing the camera at a posed body. */
#ifndef KKH_CLI_FRAMING_H
#define KKH_CLI_FRAMING_H

#include "base/maths.h"
#include "viewer/viewer.h"

/* A box along the camera's right, up and back axes. */
typedef struct cli_box {
    kkh_vec3 low;
    kkh_vec3 high;
} cli_box;

typedef struct cli_posed_body {
    const kkh_body *body;
    const float *pose; /* skinning matrices, or NULL */
    const float *placement;
} cli_posed_body;

/* The identity for a rigged body. Any other mesh is stood on the floor, at a person's size if it is far from
 * one. */
void cli_place_body(const kkh_body *body, float placement[16]);

/* The box around the whole body, or around its head and the hair on it, as seen from the camera's angles. */
cli_box cli_measure(const cli_posed_body *posed, const viewer_camera *camera, bool head_only);

/* The height that a picture must span at the box's centre to show all of it, with a margin. */
float cli_span_for(cli_box box, float aspect, float field_of_view);

/* Sets the camera's target and distance. A `standing` box goes at the foot of the picture. */
void cli_aim(viewer_camera *camera, cli_box box, float span, bool standing);

#endif
