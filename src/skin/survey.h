/* Where things are on the reference body, found from its mesh, UV islands, bones and weights. */
#ifndef KKH_SKIN_SURVEY_H
#define KKH_SKIN_SURVEY_H

#include "base/maths.h"
#include "part/part.h"

enum {
    KKH_FAR_RING = 14 /* rings are counted up to this */
};

/* Where a vertex is among the features of the skin. Each value may be interpolated. Lengths are in
 * millimetres. */
typedef struct kkh_skin_coords {
    kkh_vec3 at;       /* from midway between the eyes' centres */
    float across;      /* |x|, unrolled around the temples */
    float lip_ring;    /* edge loops out from the mouth's lining; the lips end at 7 */
    float lid_ring;    /* likewise from an eye's socket; lashes root at 3 */
    float nail_ring;   /* likewise from a nail */
    float hollow;      /* 0 to 1, in creases, nostrils and ears */
    float palm;        /* 0 to 1, on palms and soles */
    float knuckles[2]; /* along a finger from its last two joints; far below 0 elsewhere */
    float on_hand[2];  /* from the wrist, towards the thumb's side and towards the fingers */
} kkh_skin_coords;

typedef struct kkh_skin_survey {
    const kkh_pack *pack;
    const kkh_body *body;
    const float *points;
    const uint32_t *point_of;
    uint32_t point_count;
    kkh_vec3 origin;               /* of the coordinates, in metres */
    float millimetre;              /* in metres, on a face that is scaled to the default person's */
    kkh_vec3 eye;                  /* the left one's centre, in the survey's millimetres */
    uint32_t skin_count;           /* the pack's first so many vertices are its skin */
    const uint32_t *skin;          /* the body's vertex for each of the pack's that is skin */
    const kkh_skin_coords *coords; /* for each of the pack's vertices */
} kkh_skin_survey;

/* From the pack's cache, for good. *survey is NULL if the mesh is not MakeHuman's. */
kkh_status kkh_skin_survey_get(const kkh_wearer *wearer, const kkh_skin_survey **survey, kkh_error *error);

static inline const kkh_skin_coords *kkh_coords_of(const kkh_skin_survey *survey, uint32_t body_vertex)
{
    return &survey->coords[survey->body->source_vertex[body_vertex]];
}

/* A point in metres in the survey's millimetres. */
static inline kkh_vec3 kkh_survey_place(const kkh_skin_survey *survey, kkh_vec3 point)
{
    return kkh_v3_scale(kkh_v3_sub(point, survey->origin), 1.0f / survey->millimetre);
}

/* Where a bone starts, in the survey's millimetres; the root, if the rig has none of that name. */
kkh_vec3 kkh_survey_joint(const kkh_skin_survey *survey, const char *bone);

/* 1 at the centre, falling smoothly to 0 on the ellipsoid. Both sides of the body count alike. */
static inline float kkh_patch_weight(kkh_vec3 at, kkh_vec3 centre, kkh_vec3 radii)
{
    const kkh_vec3 off =
        kkh_v3((fabsf(at.x) - centre.x) / radii.x, (at.y - centre.y) / radii.y, (at.z - centre.z) / radii.z);
    const float within = kkh_max(1.0f - kkh_v3_dot(off, off), 0.0f);
    return within * within;
}

typedef struct kkh_skin_patch {
    kkh_vec3 centre, radii;
    float weight;
} kkh_skin_patch;

static inline float kkh_patches_weight(kkh_vec3 at, const kkh_skin_patch *patches, size_t count)
{
    float sum = 0.0f;
    for (const kkh_skin_patch *patch = patches; patch < patches + count; patch++)
        sum += patch->weight * kkh_patch_weight(at, patch->centre, patch->radii);
    return sum;
}

/* 1 on the red of the lips, which narrows to the mouth's corners. */
static inline float kkh_lip_weight(float x, float lip_ring)
{
    const float edge = kkh_lerp(7.15f, 4.6f, kkh_smoothstep(13.0f, 24.5f, fabsf(x)));
    return kkh_smoothstep(edge + 0.65f, edge - 0.75f, lip_ring);
}

/* The rings between which a nail fades into the skin. */
#define KKH_NAIL_INSIDE 0.6f
#define KKH_NAIL_OUTSIDE 1.6f

static inline float kkh_nail_weight(const kkh_skin_coords *coords)
{
    return kkh_smoothstep(KKH_NAIL_OUTSIDE, KKH_NAIL_INSIDE, coords->nail_ring);
}

/* How far a place is above the line through the corners of its eye. */
static inline float kkh_above_eye(const kkh_skin_survey *survey, const kkh_skin_coords *coords)
{
    return coords->at.y + 1.8f - 0.09f * (fabsf(coords->at.x) - survey->eye.x);
}

/* Whether a place is above the slit of the mouth. Where the lips touch, only their normals tell them apart.
 */
static inline bool kkh_above_mouth(const kkh_skin_coords *coords, kkh_vec3 normal)
{
    return coords->at.y + 67.0f > 1.5f * normal.y;
}

/* The pack's vertices in the groups of this name, ascending. Returns how many, which is at most `most`. */
uint32_t kkh_group_vertices(const kkh_pack *pack, const char *name, uint32_t *vertices, uint32_t most);

#endif
