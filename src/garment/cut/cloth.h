/* Cloth on the cutting table: a triangle mesh whose points carry all that a vertex will need, so that a cut
 * through a triangle only has to blend two of them.
 *
 * A failed allocation leaves the cloth sound but unfinished, and sets its arena's `failed`. */
#ifndef KKH_GARMENT_CUT_CLOTH_H
#define KKH_GARMENT_CUT_CLOTH_H

#include "garment/fit/dress_form.h"
#include "garment/recipe/recipe.h"
#include "geometry/index_table.h"

enum {
    KKH_MIX_SIZE = 8
};

/* The strongest few of some weighted things, strongest first. */
typedef struct kkh_mix {
    uint32_t count;
    uint32_t ids[KKH_MIX_SIZE];
    float weights[KKH_MIX_SIZE];
} kkh_mix;

/* What a point carries beyond the gauges that recipes speak of. */
enum {
    KKH_POINT_SIDE = KKH_GAUGES, /* above 0 on the left */
    KKH_POINT_HEAD,              /* its share of the head's weights */
    KKH_POINT_TRUNK_U,           /* the direction of its spoke on the trunk */
    KKH_POINT_TRUNK_V,
    KKH_POINT_LIMB_U, /* and on its leg or arm */
    KKH_POINT_LIMB_V,
    KKH_POINT_TRUNK_HOLD, /* how far it follows the form's trunk, and limb; for the rest it follows the skin
                           */
    KKH_POINT_LIMB_HOLD,
    KKH_POINT_SINK,       /* the share of the way to the far side of its ring */
    KKH_POINT_LIMB_CHART, /* above 0.5 where the fabric is laid along a limb */
    KKH_POINT_SHADE,
    KKH_POINT_RIGID, /* 1 if its offset from the form does not turn with the surface */
    KKH_POINT_SLACK, /* if above 0, how much nearer to its anchor it may come on another shape */
    KKH_POINT_CUT,   /* for whoever is cutting */
    KKH_POINT_VALUES
};

typedef struct kkh_cloth_point {
    kkh_vec3 position; /* on the reference body */
    kkh_vec3 normal;
    kkh_vec3 skin; /* the place beneath it */
    float values[KKH_POINT_VALUES];
    uint32_t anchor; /* the body's nearest vertex */
    uint32_t origin; /* the figure's point that it is a copy of; KKH_NONE if a cut made it */
    kkh_mix follows; /* points of skin */
    kkh_mix joints;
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

/* The points around each point. */
typedef struct kkh_neighbours {
    uint32_t *starts; /* one for each point, and the end */
    uint32_t *points;
} kkh_neighbours;

/* Adds `weight` of each of `other`. The weakest may fall out; kkh_mix_settle makes the rest sum to 1. */
void kkh_mix_add(kkh_mix *mix, uint32_t id, float weight);
void kkh_mix_add_all(kkh_mix *mix, const kkh_mix *other, float weight);
void kkh_mix_settle(kkh_mix *mix, uint32_t most);
kkh_mix kkh_mix_blend(const kkh_mix *from, const kkh_mix *to, float share);

/* For a mix of joints. */
void kkh_mix_keep_four(const kkh_mix *mix, uint16_t joints[4], float weights[4]);

kkh_cloth_point kkh_cloth_blend(const kkh_cloth_point *from, const kkh_cloth_point *to, float share);

/* The new point's index; 0 on failure. `point` is passed by value because the array may move. */
uint32_t kkh_cloth_add_point(kkh_cloth *cloth, kkh_cloth_point point);
void kkh_cloth_add_triangle(kkh_cloth *cloth, uint32_t a, uint32_t b, uint32_t c, uint32_t paint);
void kkh_cloth_add_quad(kkh_cloth *cloth, const uint32_t corners[4], uint32_t paint);

/* Copies the triangles of `from` that `wanted` marks, or all if it is NULL, with the points that they use. */
void kkh_cloth_append(kkh_cloth *cloth, const kkh_cloth *from, const bool *wanted);

/* How far from `from` to `to` an edge is split, or a negative number. */
typedef float kkh_edge_splitter(const kkh_cloth_point *from, const kkh_cloth_point *to, const void *context);

/* Returns whether anything was split. */
bool kkh_cloth_split_edges(kkh_cloth *cloth, kkh_edge_splitter *splitter, const void *context);

/* Halves edges until none is longer than `length`, or the cloth has grown too large to go on. */
void kkh_cloth_refine(kkh_cloth *cloth, float length);

/* Splits triangles along the line where a value equals `at`; with `near`, only around that detail. */
void kkh_cloth_split(kkh_cloth *cloth, int value, float at, const kkh_detail *near);

/* Cuts away the cloth whose value is outside the interval. */
void kkh_cloth_trim(kkh_cloth *cloth, int value, kkh_interval kept);

float kkh_cloth_middle(const kkh_cloth *cloth, const kkh_cloth_triangle *triangle, int value);

/* Three for each triangle, in order; NULL on failure. */
kkh_cloth_edge *kkh_cloth_edges(const kkh_cloth *cloth);

bool kkh_cloth_neighbours(const kkh_cloth *cloth, kkh_neighbours *neighbours);
kkh_vec3 kkh_cloth_mean_around(const kkh_cloth *cloth, const kkh_neighbours *neighbours, uint32_t point);
void kkh_cloth_blur(kkh_cloth *cloth, const kkh_neighbours *neighbours, int value, int passes);

/* Each neighbour's joints count for KKH_POINT_CUT beside a point's own. */
void kkh_cloth_blur_joints(kkh_cloth *cloth, const kkh_neighbours *neighbours, int passes);

/* Each point's normal from the triangles, evened out over its neighbours; NULL on failure. */
kkh_vec3 *kkh_cloth_normals(const kkh_cloth *cloth, const kkh_neighbours *neighbours);

#endif
