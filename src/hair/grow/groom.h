/* Grown hair: guides, and the mesh that hangs on them. */
#ifndef KKH_HAIR_GROW_GROOM_H
#define KKH_HAIR_GROW_GROOM_H

#include "base/random.h"
#include "hair/grow/drape.h"
#include "hair/style/style.h"
#include "image/colour.h"

enum {
    KKH_MAX_GUIDE_POINTS = 33,
    KKH_MAX_SITES = 256
};

typedef struct kkh_guide_point {
    kkh_vec3 position;
    kkh_vec3 normal;       /* out of the mass of the hair */
    kkh_chart_point rides; /* the skin that carries it while a slider is dragged */
    float loose;           /* the length of hair between here and where it last lay fast */
    float chest;           /* its weight on the chest; the rest is on the head */
} kkh_guide_point;

/* A vertex's place among the guides, and its colour. */
typedef struct kkh_hair_tag {
    uint32_t point; /* it lies between this guide point and the next */
    float share;
    uint8_t tip;   /* from the root's colour to the tip's */
    uint8_t shade; /* darker deep in the hair */
} kkh_hair_tag;

typedef struct kkh_groom {
    uint32_t guide_count;
    uint32_t points_per_guide;
    kkh_guide_point *points;
    uint32_t vertex_count;
    kkh_vec3 *positions;
    kkh_vec3 *normals;
    float *uvs;
    kkh_hair_tag *tags;
    uint32_t index_count;
    uint32_t *indices;
    bool double_sided;
} kkh_groom;

/* What a build works from. */
typedef struct kkh_grower {
    kkh_arena *arena;   /* for the groom */
    kkh_arena *scratch; /* until the hair is grown */
    const kkh_style *style;
    const kkh_head *head;
    const kkh_scalp *scalp;
    const kkh_drape *drape; /* NULL if the hair is too short to reach the body */
    float stretch;          /* the look's length */
    float length;           /* the style's, on this head and with that */
    uint32_t triangles;     /* the most that the groom may have */
    float detail;           /* the whole budget, the cap's too, as a share of the default */
    kkh_kernel kernel;
    kkh_random random;
    kkh_groom *groom;
} kkh_grower;

/* Each fills the groom, or leaves it empty if the budget is too small. False if memory ran out. */
bool kkh_grow_cards(kkh_grower *grower);
bool kkh_grow_ropes(kkh_grower *grower);
bool kkh_grow_rows(kkh_grower *grower);
bool kkh_grow_knots(kkh_grower *grower);
bool kkh_grow_cloud(kkh_grower *grower);

bool kkh_groom_reserve_guides(kkh_grower *grower, uint32_t guide_count, uint32_t points_per_guide);
bool kkh_groom_reserve_mesh(kkh_grower *grower, uint32_t vertex_count, uint32_t triangle_count);

static inline kkh_guide_point *kkh_groom_guide(const kkh_groom *groom, uint32_t guide)
{
    return groom->points + (size_t)guide * groom->points_per_guide;
}

/* The tag for a place from 0 to 1 along a guide. */
static inline kkh_hair_tag kkh_groom_tag(const kkh_groom *groom, uint32_t guide, float along, float shade)
{
    const float place = kkh_min(along, 0.99999f) * (float)(groom->points_per_guide - 1);
    const uint32_t before = (uint32_t)place;
    return (kkh_hair_tag){guide * groom->points_per_guide + before, place - (float)before,
                          kkh_unit_byte(kkh_smoothstep(0.05f, 0.95f, along)), kkh_unit_byte(shade)};
}

static inline void kkh_groom_vertex(kkh_groom *groom, kkh_skin_point point, float u, float v,
                                    kkh_hair_tag tag)
{
    const size_t at = groom->vertex_count++;
    groom->positions[at] = point.position;
    groom->normals[at] = point.normal;
    groom->uvs[2 * at] = u;
    groom->uvs[2 * at + 1] = v;
    groom->tags[at] = tag;
}

static inline void kkh_groom_triangle(kkh_groom *groom, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *indices = groom->indices + groom->index_count;
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
    groom->index_count += 3;
}

/* Joins the last `rows` x `columns` vertices into a sheet. Seen from its front, rows go down and columns
 * to the right. */
void kkh_groom_sheet(kkh_groom *groom, uint32_t rows, uint32_t columns);

/* A smooth curve through a guide's points. */
typedef struct kkh_guide_frame {
    kkh_vec3 position, tangent, normal, side; /* `side` is to the right, seen from outside with the root up */
} kkh_guide_frame;

kkh_guide_frame kkh_groom_frame(const kkh_groom *groom, kkh_hair_tag tag, uint32_t guide);

float kkh_groom_guide_length(const kkh_groom *groom, uint32_t guide);

/* The guide whose tip is nearest. */
uint32_t kkh_groom_nearest_tip(const kkh_groom *groom, kkh_vec3 position);

#endif
