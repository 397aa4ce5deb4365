/* The pack: a base mesh, its sliders, targets and skeleton, as `kkhuman cook` wrote them.
 *
 * One pack serves every thread, and must outlive all that is made from it. The calls here
 * allocate nothing, except the two that open one. */
#ifndef KKHUMAN_PACK_H
#define KKHUMAN_PACK_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_pack kkh_pack;

typedef struct kkh_pack_options {
    size_t size;
    /* Serves the pack, and every look and human made from it that names no allocator of its own. What bakes
     * can share, such as a garment's cut, is kept until kkh_pack_trim. So the pack grows with each garment
     * and hairstyle first worn, and any thread that bakes may call this. */
    kkh_allocator allocator;
    kkh_kernel kernel; /* one that is not available is an error */
} kkh_pack_options;

/* Lent by the pack. Later releases may add fields at the end. */
typedef struct kkh_pack_info {
    /* 64 hexadecimal digits that cover the mesh, targets, sliders, skeleton and weights, with a game's own
     * sliders. Equal ids bake the same people; packs from two releases may simplify the skin differently. */
    const char *id;
    const char *licence;
    const char *credits; /* the text of credits.json */
    uint32_t vertex_count;
    uint32_t target_count;
    uint32_t slider_count;
    uint32_t bone_count;
    uint32_t pose_unit_count; /* 0 if the pack cannot make faces */
    kkh_kernel kernel;        /* the one in use; never KKH_KERNEL_BEST */
} kkh_pack_info;

typedef enum kkh_slider_flags {
    KKH_SLIDER_MACRO = 1,      /* blends whole bodies: gender, age, weight and so on */
    KKH_SLIDER_ANCESTRY = 2,   /* one of the three shares that sum to 1 */
    KKH_SLIDER_ADULT_ONLY = 4, /* counts as its default under 18 years */
    KKH_SLIDER_HIDDEN = 8,     /* moves nothing that is baked; never show it */
    KKH_SLIDER_LEFT = 16,      /* of a pair, on the body's left */
    KKH_SLIDER_RIGHT = 32,
    KKH_SLIDER_CUSTOM = 64 /* a game's own, from kkh_pack_extend */
} kkh_slider_flags;

/* Lent by the pack. Later releases may add fields at the end. */
typedef struct kkh_slider {
    const char *name;        /* such as "nose/nose-hump-decr|incr" */
    const char *group;       /* such as "nose" */
    const char *label;       /* for a player, or "" */
    const char *description; /* likewise */
    float minimum;
    float maximum;
    float default_value;
    uint32_t flags;  /* kkh_slider_flags */
    uint32_t mirror; /* the same slider on the other side, or KKH_NONE */
    const char *tab; /* the creator's tab that a game's own slider asks for, or "" */
} kkh_slider;

/* Opens a pack, ours or kk-engine's. The bytes are not needed after the call. From a path, each prepared part
 * is read when a bake first needs it; if the file has gone or changed by then, the part is worked out
 * instead. Any thread. */
KKH_API kkh_pack *kkh_pack_open(const char *path, const kkh_pack_options *options, kkh_error *error);
KKH_API kkh_pack *kkh_pack_open_memory(const void *data, size_t size, const kkh_pack_options *options,
                                       kkh_error *error);
KKH_API void kkh_pack_destroy(kkh_pack *pack);

KKH_API const kkh_pack_info *kkh_pack_get_info(const kkh_pack *pack);

/* The slider at `index`, or NULL past the last. */
KKH_API const kkh_slider *kkh_pack_slider(const kkh_pack *pack, uint32_t index);

/* The index of the slider with exactly this name. Otherwise KKH_NONE, and `error` names the nearest. */
KKH_API uint32_t kkh_pack_find_slider(const kkh_pack *pack, const char *name, kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif
