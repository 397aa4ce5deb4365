/* Moving what a sculpt lacks along with the skin that it has: the joints, the eyes and teeth, the helper
 * shells that MakeHuman's clothes are bound to, and skin that was hidden when the body was exported. */
#ifndef KKH_CUSTOM_HELPERS_H
#define KKH_CUSTOM_HELPERS_H

#include "custom/match.h"

/* A vertex that moves as the nearest point of the skin does. */
typedef struct kkh_helper_anchor {
    uint32_t vertex;
    uint32_t corners[3];
    float weights[3];
} kkh_helper_anchor;

/* Something inside the body, such as a joint or an eye, which keeps its form and follows the skin around it.
 */
typedef struct kkh_helper_solid {
    uint32_t group;
    kkh_vec3 centre;
    float reach;
} kkh_helper_solid;

typedef struct kkh_helper_binding {
    const kkh_body_match *match;
    const uint16_t *group_of; /* for each vertex */
    uint32_t skin_count;
    const uint32_t *skin; /* the skin's vertices that the sculpt has */
    uint32_t anchor_count;
    const kkh_helper_anchor *anchors;
    uint32_t solid_count;
    const kkh_helper_solid *solids;
} kkh_helper_binding;

/* False if memory ran out. */
bool kkh_helpers_bind(kkh_arena *arena, const kkh_body_match *match, kkh_helper_binding *binding);

/* Fills in `moves`, 3 a vertex, for the vertices that the match lacks. */
void kkh_helpers_follow(const kkh_helper_binding *binding, float *moves);

#endif
