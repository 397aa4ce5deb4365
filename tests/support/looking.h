/* Looks at a baked face as a renderer would, from the body's public arrays alone. */
#ifndef KKH_TESTS_LOOKING_H
#define KKH_TESTS_LOOKING_H

#include "support/people.h"

typedef struct sighting {
    const kkh_surface *surface; /* NULL if the ray meets nothing */
    kkh_vec3 point;
    kkh_vec3 colour; /* linear: the material's, times its picture, times the vertices' */
    float alpha;
} sighting;

/* NULL if the body has none of that name. */
const kkh_surface *find_surface(const kkh_body *body, const char *name);

/* The triangles of a surface that have a vertex within `reach` of a point. Free `indices` with test_free. */
typedef struct patch {
    const kkh_body *body;
    const kkh_surface *surface;
    uint32_t index_count;
    uint32_t *indices;
} patch;

patch patch_around(const kkh_body *body, const char *surface, kkh_vec3 centre, float reach);

/* The first front face that a ray meets. `alpha` is of all its layers together. */
sighting look_along(const patch *seen, kkh_vec3 from, kkh_vec3 direction);

/* The mean over a square of rays, `step` apart, that start 3 cm before a point. */
sighting look_at(const kkh_human *human, const char *surface, kkh_vec3 point, kkh_vec3 direction, float step);
/* The same from the front, in millimetres from the left eye's centre. */
sighting face_at(const kkh_human *human, const char *surface, float x, float y, float step);

kkh_vec3 joint_place(const kkh_human *human, const char *bone);
kkh_vec3 bone_tail_place(const kkh_human *human, const char *bone);
float brightness(kkh_vec3 colour);
float redness(kkh_vec3 colour);

#endif
