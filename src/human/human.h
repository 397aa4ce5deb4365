/* A human is a bare body and its attire: the parts on it, and the arrays that join them into one body.
 *
 *     look -> bare body -> parts fitted to it -> T pose and heels -> lifted onto its shoes -> the body
 *
 * A reshape runs down that line and touches only the blocks that moved. A restyle builds a new attire. */
#ifndef KKH_HUMAN_HUMAN_H
#define KKH_HUMAN_HUMAN_H

#include "body/bounds.h"
#include "budget/runs.h"
#include "human/bare.h"
#include "human/ual_skeleton.h"
#include "look/look.h"
#include "part/contrast.h"
#include "part/tuck.h"

/* The bare body, or one part, as a run of the finished body's vertices. */
typedef struct kkh_submesh {
    kkh_part *part; /* NULL for the bare body, which comes first */
    uint32_t first_vertex;
    uint32_t vertex_count;
    kkh_part_shape shape; /* as modelled, before the T pose and the lift */
    kkh_tucks tucks;
    float lowest;
    /* The part's material as it is drawn, and the same for its opaque triangles. */
    kkh_material material;
    kkh_material opaque_material;
    kkh_recolouring recolouring;
} kkh_submesh;

typedef struct kkh_attire {
    kkh_arena arena;
    kkh_parts parts;
    kkh_layering layering;
    uint32_t submesh_count;
    kkh_material *bare_materials;
    kkh_body body;
    /* The body's arrays that change. `positions` and `normals` are NULL while the bare body's own serve. */
    float *positions;
    float *normals;
    float *tangents;
    uint8_t *colours;
    float *posed_positions; /* in the T, or on high heels; or NULL */
    float *posed_normals;
    uint64_t *moved; /* a bit for each block of the body's vertices */
    kkh_box *boxes;  /* around each KKH_BOX_BLOCKS blocks */
    float lift;
    const kkh_bare_weights *ual_weights; /* of the bare body, if the bake moves to that skeleton */
    uint32_t indexed_count;              /* the submeshes whose triangles are in the body so far */
    /* A budget takes the vertices from the submeshes. Then a transient human's body has no arrays but its
     * colours. */
    bool is_read_in_runs;
    kkh_submesh submeshes[1 + KKH_MAX_PARTS]; /* last, so that the unused need not be cleared */
} kkh_attire;

enum {
    KKH_BOX_BLOCKS = 32
};

typedef struct kkh_ual_rig {
    const kkh_ual_binding *binding;
    kkh_frame modelled[KKH_UAL_COUNT];
    float to_rest[KKH_UAL_COUNT][16]; /* from the modelled pose into the T */
    kkh_transform rest[KKH_UAL_COUNT];
    float inverse_bind[KKH_UAL_COUNT][16];
    kkh_rig rig;
} kkh_ual_rig;

struct kkh_human {
    kkh_arena arena;
    kkh_look look;
    kkh_bake_options asked;    /* as the caller gave them */
    kkh_bake_options options;  /* with defaults, and with the base layer that a minor must wear */
    kkh_bare *bare;            /* NULL from kkh_dress */
    const kkh_look *body_look; /* from kkh_dress, the look that the body was baked from; or NULL */
    kkh_cache own_cache;       /* for kkh_dress, which has no pack's */
    /* Holds what the human uses of the pack's cache or its own. The source of a level uses its human's. */
    kkh_cache holder;
    kkh_wearer wearer;
    kkh_ual_rig *ual; /* NULL unless the bake moves to that skeleton */
    kkh_attire *attire;
    kkh_transform *rest; /* the finished rig's, which shoes lift */
    float *inverse_bind;
    kkh_rig rig;
    kkh_made made;
    kkh_body body; /* with a vertex for each of the submeshes'; kkh_human_body may give a reduced one */

    /* For a human that is the source of a budget's level: see detail.h. */
    uint32_t triangle_limit;         /* hair grows only as many as are left; 0 for no limit */
    bool has_coarser_step;           /* so it gives up on an attire that is over the limit */
    bool is_distant;                 /* it and the sources beside it are all at the last `lod` */
    bool is_transient;               /* it is reduced once and then destroyed */
    struct kkh_level_set *detail;    /* NULL at full detail with no budget */
    struct kkh_human_chains *chains; /* NULL with no spring bones: see sway.h */
};

/* What the rest of a person must leave for hair. */
static inline uint32_t kkh_least_hair_triangles(uint32_t limit)
{
    return limit / 10;
}

/* The steps of a bake: create, one of the starts, and put on. Free it whether or not they succeed. */
kkh_human *kkh_human_create(const kkh_look *look, const kkh_bake_options *options, kkh_error *error);
kkh_status kkh_human_start_from_look(kkh_human *human, kkh_error *error);
kkh_status kkh_human_start_from_body(kkh_human *human, const kkh_body *body, kkh_error *error);
/* Shares the bare body and the cache of a started human, which must outlive this one. */
kkh_status kkh_human_start_beside(kkh_human *human, const kkh_human *other, kkh_error *error);
/* Makes the attire of the human's look, in the place of any that it has. If it gives up, it has what it had.
 */
kkh_status kkh_human_put_on(kkh_human *human, kkh_error *error);
void kkh_human_free(kkh_human *human);

/* The steps of a reshape, which allocate nothing. The first returns whether the bare body moved. */
bool kkh_human_shape(kkh_human *human, const kkh_look *look);
void kkh_human_follow(kkh_human *human, const kkh_look *look, bool moved, kkh_changes *changes);

kkh_status kkh_human_restyle(kkh_human *human, const kkh_look *look, kkh_changes *changes, kkh_error *error);
/* A baked human keeps its own pack, since the look's may be another copy that is closed first. */
void kkh_human_take_look(const kkh_human *human, kkh_look *to, const kkh_look *look);

/* Makes the look's parts on the wearer as it is now, and joins them. The human is not changed.
 * `attire` is NULL if it gave up. */
kkh_status kkh_attire_create(const kkh_human *human, const kkh_look *look, kkh_attire **attire,
                             kkh_error *error);
void kkh_attire_destroy(kkh_attire *attire);
kkh_status kkh_attire_join(const kkh_human *human, kkh_attire *attire, kkh_error *error);
/* None unless it `is_read_in_runs`. They are not lifted. False if memory ran out. */
bool kkh_attire_runs(const kkh_human *human, kkh_arena *scratch, kkh_vertex_runs *runs);
/* Adds the triangles of the submeshes that have come since it was last called. */
kkh_status kkh_attire_index(const kkh_human *human, kkh_attire *attire, kkh_error *error);

/* Fits every part to what the wearer says has moved. */
void kkh_attire_fit(kkh_attire *attire, const kkh_wearer *wearer);
/* `before` is the look that was last painted, or NULL. */
void kkh_attire_paint(const kkh_human *human, const kkh_look *look, const kkh_look *before,
                      kkh_changes *changes);

/* Carries what moved in the submeshes, or everything, through to the finished body. */
void kkh_human_finish(kkh_human *human, bool everything, kkh_changes *changes);
/* Redoes the tangents of a submesh's vertices in the blocks that `attire->moved` marks. */
void kkh_submesh_tangents(const kkh_human *human, const kkh_submesh *submesh);

static inline const kkh_wearer *kkh_human_wearer(const kkh_human *human)
{
    return &human->wearer;
}

/* A bake with no assets leaves out the helpers that clothes are fitted to. This shapes them from now on. */
const kkh_wearer *kkh_human_wearer_with_helpers(kkh_human *human);

/* The submesh of part `index`, or NULL past the last. */
static inline const kkh_submesh *kkh_human_part(const kkh_human *human, uint32_t index)
{
    return human->attire && index + 1 < human->attire->submesh_count ? &human->attire->submeshes[index + 1]
                                                                     : NULL;
}

/* What the body's y adds to the wearer's. Not for a lean human, which has no attire. */
static inline float kkh_human_lift(const kkh_human *human)
{
    return human->attire->lift;
}

/* Three floats for every vertex of the pack, in metres, with the bare soles on y = 0, and the face not yet
 * settled. */
kkh_status kkh_human_pack_positions(kkh_human *human, float *xyz);

#endif
