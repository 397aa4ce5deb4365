/* Cloth on the cutting table: a triangle mesh whose points carry all that a vertex will need, so that a cut
 * through a triangle only has to blend two of them.
 *
 * A failed allocation leaves the cloth sound but unfinished, and sets its arena's `failed`. */
#ifndef KKH_GARMENT_CLOTH_CLOTH_H
#define KKH_GARMENT_CLOTH_CLOTH_H

#include "garment/cloth/influences.h"
#include "garment/fit/dress_form.h"
#include "garment/recipe/recipe.h"
#include "geometry/groups.h"

/* What a point carries beyond the gauges that recipes speak of. */
enum {
    KKH_POINT_SIDE = KKH_GAUGES, /* above 0 on the left */
    KKH_POINT_HEAD,              /* its share of the head's weights */
    KKH_POINT_TRUNK_U,           /* the direction of its spoke on the trunk */
    KKH_POINT_TRUNK_V,
    KKH_POINT_LIMB_U, /* and on its leg or arm */
    KKH_POINT_LIMB_V,
    KKH_POINT_TRUNK_WEIGHT, /* its weight on the dress form's trunk */
    KKH_POINT_LIMB_WEIGHT,  /* and on its limb; the rest is on the skin */
    KKH_POINT_SINK,         /* the share of the way to the far side of its ring */
    KKH_POINT_LIMB_CHART,   /* above 0.5 where the fabric is laid along a limb */
    KKH_POINT_BEHIND,       /* above 0 on the back panel of a top */
    KKH_POINT_ON_BIAS,      /* 1 on a collar or lapel, whose grain runs along the neckline */
    KKH_POINT_SHADE,
    KKH_POINT_LEAN_X, /* what a crease adds to the normal that is drawn */
    KKH_POINT_LEAN_Y,
    KKH_POINT_LEAN_Z,
    KKH_POINT_RIGID,   /* 1 if its offset from the form does not turn with the surface */
    KKH_POINT_SLACK,   /* if above 0, how much nearer to its anchor it may come on another shape */
    KKH_POINT_SCRATCH, /* a working value, which each step may overwrite */
    KKH_POINT_VALUES
};

typedef struct kkh_cloth_point {
    kkh_vec3 position; /* on the reference body */
    kkh_vec3 normal;
    kkh_vec3 skin; /* the place beneath it */
    float values[KKH_POINT_VALUES];
    uint32_t anchor;        /* the body's nearest vertex */
    uint32_t origin;        /* the mannequin's point that it is a copy of; KKH_NONE if a cut made it */
    kkh_influences follows; /* points of skin */
    kkh_influences joints;
} kkh_cloth_point;

typedef struct kkh_cloth_triangle {
    uint32_t corners[3];
    uint32_t paint; /* 0 for plain cloth, and then the recipe's details and button rows */
} kkh_cloth_triangle;

typedef struct kkh_cloth {
    kkh_arena *arena;
    uint32_t point_count;
    kkh_cloth_point *points;
    uint32_t triangle_count;
    kkh_cloth_triangle *triangles;
} kkh_cloth;

/* A side of a triangle, and the triangle beyond it or KKH_NONE. */
typedef struct kkh_cloth_edge {
    uint32_t from, to;
    uint32_t triangle, beyond;
} kkh_cloth_edge;

kkh_cloth_point kkh_cloth_blend(const kkh_cloth_point *from, const kkh_cloth_point *to, float share);

/* The new point's index; 0 on failure. `point` is passed by value because the array may move. */
uint32_t kkh_cloth_add_point(kkh_cloth *cloth, kkh_cloth_point point);
void kkh_cloth_add_triangle(kkh_cloth *cloth, uint32_t a, uint32_t b, uint32_t c, uint32_t paint);
void kkh_cloth_add_quad(kkh_cloth *cloth, const uint32_t corners[4], uint32_t paint);

/* Copies the triangles of `from` that `wanted` marks, or all if it is NULL, with the points that they use. */
void kkh_cloth_append(kkh_cloth *cloth, const kkh_cloth *from, const bool *wanted);

/* How far from `from` to `to` an edge is split, or a negative number. */
typedef float kkh_edge_splitter(const kkh_cloth_point *from, const kkh_cloth_point *to, const void *context);

/* Splits the sides of the triangles from `first` on, and returns whether there were any. The earlier
 * triangles must have no side that the splitter would split. */
bool kkh_cloth_split_edges(kkh_cloth *cloth, uint32_t first, kkh_edge_splitter *splitter,
                           const void *context);

/* Halves edges until none is longer than `length`, or the cloth has grown too large to go on. */
void kkh_cloth_refine(kkh_cloth *cloth, float length);

/* Splits triangles along the line where a value equals `at`; with `near`, only around that detail. */
void kkh_cloth_split(kkh_cloth *cloth, int value, float at, const kkh_detail *near);

/* The same, only around the cloth whose `gauge` is at most `most`. */
void kkh_cloth_split_up_to(kkh_cloth *cloth, int value, float at, int gauge, float most);

/* Cuts away the cloth whose value is outside the interval. */
void kkh_cloth_trim(kkh_cloth *cloth, int value, kkh_interval kept);

float kkh_cloth_middle(const kkh_cloth *cloth, const kkh_cloth_triangle *triangle, int value);

/* Both give three for each triangle, in order; NULL on failure. */
uint32_t *kkh_cloth_indices(const kkh_cloth *cloth);
kkh_cloth_edge *kkh_cloth_edges(const kkh_cloth *cloth);

/* The points around each point; false on failure. */
bool kkh_cloth_neighbours(const kkh_cloth *cloth, kkh_groups *neighbours);
kkh_vec3 kkh_cloth_mean_around(const kkh_cloth *cloth, const kkh_groups *neighbours, uint32_t point);
void kkh_cloth_blur(kkh_cloth *cloth, const kkh_groups *neighbours, int value, int passes);

/* A point's KKH_POINT_SCRATCH is how much each neighbour's joints count, beside 1 for its own. */
void kkh_cloth_blur_joints(kkh_cloth *cloth, const kkh_groups *neighbours, int passes);

/* Each point's normal from the triangles, evened out over its neighbours; NULL on failure. */
kkh_vec3 *kkh_cloth_normals(const kkh_cloth *cloth, const kkh_groups *neighbours);

#endif
