/* A part is anything put on a bare body: eyeballs, brows, a garment, hair. Makers in src/face, src/makehuman,
 * src/garment and src/hair make parts, and src/human joins them and the bare body into one kkh_body.
 *
 * A reshape must equal a fresh bake. So a part's triangles, UVs and weights come from the wearer's reference
 * shape alone, and `fit` is a pure function of the current shape. Only grown hair depends on the shape that
 * it was made on. */
#ifndef KKH_PART_PART_H
#define KKH_PART_PART_H

#include "base/bits.h"
#include "base/cache.h"
#include "geometry/simplify.h"

#include <kkhuman/human.h>

typedef struct kkh_wearer {
    /* The bare body now, as modelled, with its soles on y = 0. From a look it is always on the pack's own
     * rig, with the surfaces skin, eyes, teeth and tongue; src/human moves parts to another skeleton or rest
     * pose afterwards. A fourth float may be read after its last position and normal. */
    const kkh_body *body;
    /* The same vertices in the shape to cut and bind on: the pack's default person, or else `body`. */
    const kkh_body *reference;
    kkh_cache *cache; /* for what is worked out from `reference`; a pack's is shared by all its bakes */

    const kkh_pack *pack;     /* NULL, like the next three, for a body that no look made */
    const float *points;      /* every pack vertex now, helpers too: x, y, z, 0 in metres */
    const uint32_t *point_of; /* a pack vertex's index in `points` */
    const float *reference_points;
    uint32_t point_count;
    const float *floor; /* the y that was taken off `points`: the soles' height in MakeHuman's frame */

    /* During a reshape, a bit for each block of the body's vertices whose position or normal changed, and
     * for each block of points. NULL means that everything did. */
    const uint64_t *moved_vertices;
    const uint64_t *moved_points;

    bool minor; /* under 18, or a body that was baked so. Only a restyle changes it */
    /* A budget may ask for fewer triangles than the options' level has: see kkh_triangle_share. */
    bool thinned;
    bool budgeted;     /* then a body that no look made gets as many triangles as a pack's would */
    bool never_blends; /* its budget cuts alpha out, so what is sheer must mix the skin into its own colour */
    /* The parts are wanted only for what making them leaves in the cache, and for their materials. They will
     * not be fitted, so a maker may skip whatever is this person's own. */
    bool is_rehearsal;
    bool is_fitted_once; /* so a part need keep nothing for another fit */
    kkh_kernel kernel;
    const kkh_bake_options *options; /* with their defaults filled in */
} kkh_wearer;

#define KKH_THINNED_SHARE 0.62f

/* The share of its triangles that a mesh keeps on this wearer, and a digit that names it in a cache's key. */
static inline float kkh_triangle_share(const kkh_wearer *wearer)
{
    return kkh_level_share(wearer->options->lod) * (wearer->thinned ? KKH_THINNED_SHARE : 1.0f);
}

static inline char kkh_detail_digit(const kkh_wearer *wearer)
{
    return (char)('0' + wearer->options->lod + (wearer->thinned ? KKH_LEVELS : 0));
}

/* A piece of skin, for hiding it: the pack's vertex for a body from a look, or else the body's. */
static inline uint32_t kkh_skin_id(const kkh_wearer *wearer, uint32_t vertex)
{
    return wearer->pack ? wearer->body->source_vertex[vertex] : vertex;
}

uint32_t kkh_skin_id_count(const kkh_wearer *wearer);

typedef struct kkh_part_shape {
    float *positions; /* 3 for each of the part's vertices; they keep their values between fits */
    float *normals;
    uint64_t *moved; /* starts clear; set a bit for each block of the part's vertices that was written */
    /* A byte for each vertex of each block, 1 where other cloth hides it; NULL if that is nowhere. Such a
     * vertex is still drawn at the rim of what is dropped, so `fit` may sink it. */
    const uint8_t *hidden;
} kkh_part_shape;

typedef struct kkh_part_paint {
    bool first;                   /* nothing is painted yet; otherwise write only what the look changed */
    uint8_t *colours;             /* 4 for each of the part's vertices; they start white */
    uint8_t *body_colours;        /* likewise for the bare body's vertices */
    kkh_material *body_materials; /* one for each of the bare body's surfaces */
    kkh_changes *changes;         /* set colours_changed, materials_changed and images_changed */
    kkh_index_list drawn;         /* if it has any, no other of `body_colours` will be read */
} kkh_part_paint;

/* How a part takes part in layering.h. */
typedef enum kkh_part_role {
    KKH_PART_FEATURE, /* it hides nothing and nothing hides it: eyes, brows, and hair that is grown to fit */
    KKH_PART_CLOTH,   /* anything worn */
    KKH_PART_HAIR,    /* modelled hair, which a hat presses in */
    KKH_PART_BODY     /* a mesh in the place of the skin, and hidden as the skin is */
} kkh_part_role;

/* Places on the body that have room for one garment. */
typedef enum kkh_place {
    KKH_PLACE_TOP = 1,
    KKH_PLACE_BOTTOM = 2,
    KKH_PLACE_SOCKS = 4,
    KKH_PLACE_SHOES = 8
} kkh_place;

enum {
    KKH_UV_STEPS = 512,           /* to a repeat of the texture */
    KKH_JOINT_WEIGHT_STEPS = 64,  /* to a weight of 1 */
    KKH_SKIRT_WEIGHT_STEPS = 255, /* a stride moves a hem so far that a 64th of it would fold triangles */
    KKH_MAX_PACKED_VERTICES = 65535
};

/* In whole steps. The weights fall, and add up to kkh_part_weight_steps. */
typedef struct kkh_packed_vertex {
    int16_t uv[2];
    uint8_t weights[4];
} kkh_packed_vertex;

/* Embed it as the first member of a struct with the part's own state. */
typedef struct kkh_part {
    const char *name;      /* of its surface */
    kkh_material material; /* `paint` may change it */
    uint32_t vertex_count; /* 0 for a part that only paints or hides */
    const float *uvs;
    const uint16_t *joints; /* 4 a vertex, on the rig of the wearer's body */
    const float *weights;
    uint32_t index_count;
    const uint32_t *indices;     /* at the level of detail in the wearer's options */
    uint32_t opaque_index_count; /* these come first, and are drawn opaque whatever the material's mode */
    /* Garments are most of what a pack holds, so they have these in the place of `uvs`, `weights` and
     * `indices`, and of `joints` and `anchors` where those fit. The functions below read either kind. */
    const kkh_packed_vertex *packed;
    const uint16_t *short_indices;
    const uint8_t *byte_joints;
    const uint16_t *short_anchors;
    /* Grown hair is large and each person's own, so these spare it a copy. `weigh` writes its joints and
     * weights when the body has room for them, and the part has none until then. `own_positions` and
     * `fixed_normals` are its shape's for good, and a fourth float may be read after the last. */
    void (*weigh)(const struct kkh_part *part, uint16_t *joints, float *weights);
    float *own_positions;
    float *fixed_normals;

    kkh_part_role role;
    int32_t layer; /* cloth lies over cloth of a lower layer */
    /* The library cut it, so it makes room for others that are, and what it claims to cover is exact. */
    bool tailored;
    bool has_skirt; /* among its tailored pieces */
    bool has_slits; /* in that skirt */
    uint32_t cover_count;
    const uint32_t *covers;              /* the skin ids that it claims to cover */
    const uint32_t *anchors;             /* the skin id under each vertex; a feature needs none */
    const struct kkh_coverage *coverage; /* from kkh_coverage_measure; what the library grows has none */
    uint32_t takes; /* the kkh_place bits where no recipe's garment can be worn with it */
    const char
        *replaces; /* drops the body's surface of this name, and earlier parts so named but for cloth */
    bool stands;   /* its lowest point, if below the soles, lifts the whole person: shoes */
    const float
        *skin_tone; /* if it paints over the skin, the mean colour that it gives it, in linear light */
    const float
        *ground; /* if it is masked and lies on the skin, the linear colour that its edge may fade to */

    /* Neither may allocate or fail, and either may be NULL. Both run after a bake, `fit` again whenever the
     * shape changes, and `paint` whenever the look does. */
    void (*fit)(struct kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape);
    void (*paint)(struct kkh_part *part, const kkh_wearer *wearer, const kkh_look *look,
                  const kkh_part_paint *paint);
} kkh_part;

static inline uint32_t kkh_part_index(const kkh_part *part, size_t at)
{
    return part->short_indices ? part->short_indices[at] : part->indices[at];
}

static inline float kkh_part_uv(const kkh_part *part, size_t vertex, size_t axis)
{
    return part->packed ? (float)part->packed[vertex].uv[axis] / KKH_UV_STEPS : part->uvs[2 * vertex + axis];
}

static inline int32_t kkh_part_weight_steps(const kkh_part *part)
{
    return part->has_skirt ? KKH_SKIRT_WEIGHT_STEPS : KKH_JOINT_WEIGHT_STEPS;
}

static inline float kkh_part_weight(const kkh_part *part, size_t vertex, size_t slot)
{
    return part->packed
               ? (float)part->packed[vertex].weights[slot] * (1.0f / (float)kkh_part_weight_steps(part))
               : part->weights[4 * vertex + slot];
}

static inline uint16_t kkh_part_joint(const kkh_part *part, size_t vertex, size_t slot)
{
    return part->byte_joints ? part->byte_joints[4 * vertex + slot] : part->joints[4 * vertex + slot];
}

static inline uint32_t kkh_part_anchor(const kkh_part *part, size_t vertex)
{
    return part->short_anchors ? part->short_anchors[vertex] : part->anchors[vertex];
}

/* Makes a byte for each vertex of each block, 1 if its anchor is in a set of skin ids; or gives NULL if none
 * is. False if memory ran out. */
bool kkh_part_look_up_anchors(kkh_arena *arena, const kkh_part *part, const uint64_t *set, uint8_t **found);

/* Each writes the whole of one array, for a part that has vertices. */
void kkh_part_write_uvs(const kkh_part *part, float *uvs);
void kkh_part_write_joints(const kkh_part *part, uint16_t *joints);
void kkh_part_write_weights(const kkh_part *part, float *weights);

static inline uint32_t kkh_opaque_index_count(const kkh_part *part)
{
    return part->material.alpha_mode == KKH_ALPHA_OPAQUE ? part->index_count : part->opaque_index_count;
}

enum {
    KKH_MAX_PARTS = 96
};

/* Parts are fitted in this order, so one may read the state of an earlier one. */
typedef struct kkh_parts {
    kkh_arena *arena; /* for the parts and their state; it lasts until the next restyle */
    uint32_t count;
    kkh_part *items[KKH_MAX_PARTS];
    const float
        *positions[KKH_MAX_PARTS]; /* of those that are fitted: for grown hair's maker, all earlier ones */
    const uint8_t *hidden[KKH_MAX_PARTS]; /* likewise, from their kkh_part_shape */
    /* What an earlier maker has made of the look, so that later ones pass it over. */
    uint64_t garments_made; /* a bit for each */
    uint32_t slots_made;    /* a bit for each kkh_look_slot whose name is a built-in shape's */
    bool hair_made;
    bool has_beard_shadow; /* the skin of the jaw takes some of the beard's colour */
    bool beard_made;
} kkh_parts;

/* What each maker of parts looks like. It adds none, one or several. */
typedef kkh_status kkh_part_maker(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts,
                                  kkh_error *error);

kkh_status kkh_parts_add(kkh_parts *parts, kkh_part *part, kkh_error *error);

/* An opaque, non-metallic material from an sRGB colour. */
kkh_material kkh_plain_material(const float srgb[3], float roughness);

#endif
