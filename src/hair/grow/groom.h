/* Grown hair: guides, and the mesh that hangs on them. */
#ifndef KKH_HAIR_GROW_GROOM_H
#define KKH_HAIR_GROW_GROOM_H

#include "base/random.h"
#include "geometry/mesh_builder.h"
#include "hair/grow/torso_map.h"
#include "hair/style/style.h"
#include "image/colour.h"

enum {
    KKH_MAX_GUIDE_POINTS = 33
};

typedef struct kkh_guide_point {
    kkh_vec3 position;
    kkh_vec3 normal;        /* out of the mass of the hair */
    kkh_chart_point anchor; /* the skin that carries it while a slider is dragged */
    float loose;            /* the length of hair that is free to swing, from here back to where it is held */
    float chest;            /* its weight on the chest; the rest is on the head */
} kkh_guide_point;

/* A vertex's place among the guides, and its colour. */
typedef struct kkh_hair_binding {
    uint32_t point; /* it lies between this guide point and the next */
    float t;
    uint8_t tip;   /* from the root's colour to the tip's */
    uint8_t shade; /* darker deep in the hair */
    uint8_t sheen; /* the light that its surface reflects, which is paler than the hair */
} kkh_hair_binding;

typedef struct kkh_groom {
    uint32_t guide_count;
    uint32_t points_per_guide;
    kkh_guide_point *points;
    kkh_mesh_builder mesh;
    kkh_hair_binding *bindings; /* for each of its vertices */
    bool double_sided;
} kkh_groom;

/* Of ropes and tufts, which have no band of it. Without any, black hair would be a flat shape. */
#define KKH_PLAIN_SHEEN 0.16f

/* Below this share of the default triangles, cards are few and full. */
#define KKH_FINE_DETAIL 0.3f

/* What a build works from. */
typedef struct kkh_grower {
    kkh_arena *arena;   /* for the groom */
    kkh_arena *scratch; /* until the hair is grown */
    const kkh_style *style;
    const kkh_head *head;
    const kkh_scalp *scalp;
    const kkh_torso_map *torso; /* NULL if the hair is too short to reach the body */
    float stretch;              /* the look's length */
    float length;               /* the style's, on this head and with that */
    uint32_t triangles;         /* the most that the groom may have */
    float detail;               /* the whole budget, the cap's too, as a fraction of the default */
    /* A budget merges it with double-sided cloth, where a triangle and its twin would fight. */
    bool is_merged;
    kkh_kernel kernel;
    kkh_random random;
    kkh_groom *groom;
} kkh_grower;

/* Each fills the groom, or leaves it empty if the budget is too small. False if memory ran out. */
bool kkh_grow_cards(kkh_grower *grower);
bool kkh_grow_tied(kkh_grower *grower);
bool kkh_grow_ropes(kkh_grower *grower);
bool kkh_grow_rows(kkh_grower *grower);
bool kkh_grow_knots(kkh_grower *grower);
bool kkh_grow_cloud(kkh_grower *grower);

/* With spare guides after them, for the lanes of a kernel. */
bool kkh_groom_reserve_guides(kkh_grower *grower, uint32_t guide_count, uint32_t points_per_guide);
bool kkh_groom_reserve_mesh(kkh_grower *grower, uint32_t vertex_count, uint32_t triangle_count);

static inline kkh_guide_point *kkh_groom_guide(const kkh_groom *groom, uint32_t guide)
{
    return groom->points + (size_t)guide * groom->points_per_guide;
}

/* The binding for a place from 0 to 1 along a guide. */
static inline kkh_hair_binding kkh_groom_binding(const kkh_groom *groom, uint32_t guide, float along,
                                                 float shade)
{
    const float place = kkh_min(along, 0.99999f) * (float)(groom->points_per_guide - 1);
    const uint32_t before = (uint32_t)place;
    return (kkh_hair_binding){guide * groom->points_per_guide + before, place - (float)before,
                              kkh_unit_byte(kkh_smoothstep(0.05f, 0.95f, along)), kkh_unit_byte(shade),
                              kkh_unit_byte(KKH_PLAIN_SHEEN * shade * shade)};
}

static inline void kkh_groom_vertex(kkh_groom *groom, kkh_skin_point point, float u, float v,
                                    kkh_hair_binding binding)
{
    groom->bindings[kkh_builder_vertex(&groom->mesh, point.position, point.normal, u, v)] = binding;
}

/* Joins the last `rows` x `columns` vertices into a sheet. Seen from its front, rows go down and columns
 * to the right. */
static inline void kkh_groom_sheet(kkh_groom *groom, uint32_t rows, uint32_t columns)
{
    kkh_builder_sheet(&groom->mesh, rows, columns, KKH_SHEET_FLIPPED | KKH_SHEET_OTHER_DIAGONAL);
}

/* Takes in `copies` runs of `vertices` that a kernel has written, and gives each the same triangles. */
void kkh_groom_repeat(kkh_groom *groom, const uint32_t *indices, uint32_t index_count, uint32_t vertices,
                      uint32_t copies);

/* A smooth curve through a guide's points. */
typedef struct kkh_guide_frame {
    kkh_vec3 position, tangent, normal, side; /* `side` is to the right, seen from outside with the root up */
} kkh_guide_frame;

kkh_guide_frame kkh_groom_frame(const kkh_groom *groom, kkh_hair_binding binding, uint32_t guide);

float kkh_groom_guide_length(const kkh_groom *groom, uint32_t guide);

/* The guide whose tip is nearest. */
uint32_t kkh_groom_nearest_tip(const kkh_groom *groom, kkh_vec3 position);

#endif
