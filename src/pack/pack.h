/* An open pack. Every index in it has been checked, and every float is finite. */
#ifndef KKH_PACK_PACK_H
#define KKH_PACK_PACK_H

#include "base/bytes.h"
#include "base/cache.h"
#include "base/sha256.h"
#include "pack/layers.h"

#include <kkhuman/pack.h>

enum {
    KKH_MAX_PACK_BYTES = 128 << 20,
    KKH_MAX_SLIDERS = 1024,
    KKH_MAX_PACK_VERTICES = 65535,
    KKH_MAX_PACK_FACES = 262144,
    KKH_MAX_TARGETS = 4096,
    KKH_MAX_BONES = 1024,
    KKH_MAX_PACK_JOINTS = 4096,
    KKH_MAX_GROUPS = 4096
};

typedef enum kkh_macro {
    KKH_MACRO_GENDER,
    KKH_MACRO_AGE,
    KKH_MACRO_MUSCLE,
    KKH_MACRO_WEIGHT,
    KKH_MACRO_HEIGHT,
    KKH_MACRO_PROPORTIONS,
    KKH_MACRO_CUP,
    KKH_MACRO_FIRMNESS,
    KKH_MACRO_AFRICAN,
    KKH_MACRO_ASIAN,
    KKH_MACRO_CAUCASIAN,
    KKH_MACRO_COUNT
} kkh_macro;

/* The words of macro targets' names. Each three-step macro runs from its least to its most. */
typedef enum kkh_factor {
    KKH_FACTOR_FEMALE,
    KKH_FACTOR_MALE,
    KKH_FACTOR_BABY,
    KKH_FACTOR_CHILD,
    KKH_FACTOR_YOUNG,
    KKH_FACTOR_OLD,
    KKH_FACTOR_MUSCLE,
    KKH_FACTOR_WEIGHT = KKH_FACTOR_MUSCLE + 3,
    KKH_FACTOR_HEIGHT = KKH_FACTOR_WEIGHT + 3,
    KKH_FACTOR_PROPORTIONS = KKH_FACTOR_HEIGHT + 3,
    KKH_FACTOR_CUP = KKH_FACTOR_PROPORTIONS + 3,
    KKH_FACTOR_FIRMNESS = KKH_FACTOR_CUP + 3,
    KKH_FACTOR_ANCESTRY = KKH_FACTOR_FIRMNESS + 3,
    KKH_FACTOR_COUNT = KKH_FACTOR_ANCESTRY + 3
} kkh_factor;

typedef struct kkh_macro_target {
    uint32_t target;
    uint32_t factors; /* a bit for each kkh_factor */
} kkh_macro_target;

typedef struct kkh_pack_slider_entry {
    kkh_slider shown;
    uint32_t negative_target; /* KKH_NONE for a macro, and for a one-sided slider */
    uint32_t positive_target; /* KKH_NONE for a macro */
} kkh_pack_slider_entry;

/* The mean of some vertices. */
typedef struct kkh_pack_joint {
    const char *name;
    uint32_t count;
    const uint32_t *vertices;
} kkh_pack_joint;

typedef struct kkh_pack_bone {
    const char *name;
    uint32_t parent; /* an earlier bone, or KKH_NONE */
    uint32_t head;   /* joints */
    uint32_t tail;
    uint32_t plane[3]; /* joints, or KKH_NONE */
    bool has_roll;     /* MPFB2's way to say what a plane says */
    float roll;
    uint32_t weight_count; /* as in the source: not normalised, up to 12 on a vertex */
    const uint16_t *weight_vertices;
    const float *weights;
} kkh_pack_bone;

typedef struct kkh_pack_name {
    const char *name;
    uint32_t index;
} kkh_pack_name;

struct kkh_pack {
    kkh_arena arena;
    kkh_cache *cache; /* for all that is worked out from the pack and shared by its bakes */
    kkh_pack_info info;
    kkh_digest id;

    const float *positions; /* 3 a vertex, in MakeHuman's decimetres and frame */
    uint32_t uv_count;
    const float *uvs; /* 2 each, with v upward as in the OBJ */
    uint32_t face_count;
    const uint32_t *face_vertices; /* 4 a face; a triangle repeats its third */
    const uint32_t *face_uvs;      /* 4 a face */
    const uint16_t *face_groups;
    uint32_t group_count;
    const char *const *group_names; /* names repeat */
    const uint8_t *group_kinds;     /* kkh_group_kind */

    kkh_layers layers; /* the targets */
    const kkh_pack_name *targets_by_name;
    uint32_t macro_target_count;
    const kkh_macro_target *macro_targets;

    const kkh_pack_slider_entry *sliders;
    const kkh_pack_name *sliders_by_name;
    uint32_t macro_sliders[KKH_MACRO_COUNT]; /* KKH_NONE where the pack has none */
    uint16_t slider_key;                     /* kh1's hash of the cooked sliders' names */

    /* A game's own sliders follow the cooked ones. A pack that has any borrows the rest from `cooked`. */
    uint32_t cooked_slider_count;
    const struct kkh_pack *cooked; /* or NULL */
    uint32_t slider_end_count;
    const kkh_pack_name *slider_ends; /* of its two-sided ones: 2 x slider, plus 1 for the negative end */

    uint32_t joint_count;
    const kkh_pack_joint *joints;
    const kkh_pack_bone *bones;

    kkh_bytes pose_units; /* the POSE chunk, which src/face reads; it starts with a u32 count. May be empty */
    kkh_bytes levels;     /* the LODS chunk, which src/human reads. May be empty */
    bool levels_are_deflated;
    const struct kkh_prepared *prepared; /* see prepared.h; NULL if the file has none that can be used */
};

/* The groups of faces that a bake draws, in the order of its surfaces, and then the rest. */
typedef enum kkh_group_kind {
    KKH_GROUP_SKIN,
    KKH_GROUP_EYES,
    KKH_GROUP_TEETH,
    KKH_GROUP_TONGUE,
    KKH_GROUP_JOINT,
    KKH_GROUP_HELPER
} kkh_group_kind;

static inline kkh_group_kind kkh_pack_face_kind(const kkh_pack *pack, uint32_t face)
{
    return (kkh_group_kind)pack->group_kinds[pack->face_groups[face]];
}

/* The target's index, or KKH_NONE. Read its offsets with kkh_layers_expand. */
uint32_t kkh_pack_find_target(const kkh_pack *pack, const char *name);

/* Like kkh_pack_find_slider, for a name with no terminator, and with no search for the nearest. */
uint32_t kkh_pack_slider_named(const kkh_pack *pack, const char *name, size_t length);

/* The same, but it also takes the name of one end of a game's two-sided slider, which is what MakeHuman
 * saves, and what that slider was called while it had one end. Multiply a value under `name` by `sign`, 1 or
 * -1. */
uint32_t kkh_pack_slider_signed(const kkh_pack *pack, const char *name, size_t length, float *sign);

/* The cooked pack if `values` leave all of a game's own sliders at 0, and otherwise `pack`. Measuring goes
 * through it, so that adding a slider changes nobody's height, and with that no seed's person. */
const kkh_pack *kkh_pack_for_values(const kkh_pack *pack, const float *values);

/* Sorts names, and returns one that occurs twice, or NULL. */
const char *kkh_names_sort(kkh_pack_name *names, uint32_t count);
uint32_t kkh_names_find(const kkh_pack_name *sorted, uint32_t count, const char *name, size_t length);

#endif
