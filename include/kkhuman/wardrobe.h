/* The wardrobe: the garments that have slots: the library's recipes, and a game's recipes and fitted meshes.
 * A bake needs no wardrobe; it is for listing what there is, and for dressing a look so that nothing clashes.
 */
#ifndef KKHUMAN_WARDROBE_H
#define KKHUMAN_WARDROBE_H

#include "look.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_wardrobe kkh_wardrobe;
struct kkh_assets;

/* A person wears one garment in each slot, and a dress takes the place of a top and a bottom. */
typedef enum kkh_garment_slot {
    KKH_GARMENT_TOP = 0,
    KKH_GARMENT_OUTER = 1,
    KKH_GARMENT_BOTTOM = 2, /* trousers and skirts */
    KKH_GARMENT_DRESS = 3,
    KKH_GARMENT_SOCKS = 4,
    KKH_GARMENT_SHOES = 5,
    KKH_GARMENT_GLOVES = 6,
    KKH_GARMENT_HAT = 7,     /* and helmets, hoods and crowns */
    KKH_GARMENT_GLASSES = 8, /* and masks */
    KKH_GARMENT_NECK = 9,
    KKH_GARMENT_BELT = 10,
    KKH_GARMENT_BACK = 11, /* a cape or a pack */
    KKH_GARMENT_PROP = 12, /* any other rigid thing on the body */
    KKH_GARMENT_EARS = 13,
    KKH_GARMENT_WRIST = 14
} kkh_garment_slot;

/* Lent by the wardrobe. Later releases may add fields at the end. */
typedef struct kkh_garment {
    const char *name;  /* what a look calls it, such as "t-shirt" */
    const char *label; /* for a player, such as "T-shirt" */
    kkh_garment_slot slot;
    float colour[3]; /* sRGB: what it comes in */
} kkh_garment;

typedef struct kkh_wardrobe_options {
    size_t size;
    kkh_allocator allocator;
    kkh_reporter reporter; /* hears of recipes that are broken and left out; not kept */
    /* Adds this catalogue's garments, each in the place of a built-in one of its name. Not kept. */
    const struct kkh_assets *assets;
} kkh_wardrobe_options;

/* Reads the recipes. Allocates. Any thread. */
KKH_API kkh_wardrobe *kkh_wardrobe_create(const kkh_wardrobe_options *options, kkh_error *error);
KKH_API void kkh_wardrobe_destroy(kkh_wardrobe *wardrobe);

/* The garments, by slot and then by name; NULL past the last. No allocation; any thread. */
KKH_API uint32_t kkh_wardrobe_count(const kkh_wardrobe *wardrobe);
KKH_API const kkh_garment *kkh_wardrobe_at(const kkh_wardrobe *wardrobe, uint32_t index);

/* The garment that a bake cuts for this name, in any letter case, or NULL. For one of kk-engine's that has no
 * recipe it is the nearest in the slot, so its `name` differs. No allocation; any thread. */
KKH_API const kkh_garment *kkh_wardrobe_find(const kkh_wardrobe *wardrobe, const char *name);

/* Puts a garment on a look and takes off what it displaces. With a NULL `colour`, a new garment has its own
 * and a worn one stays as it is. An unknown name is KKH_ERROR_NOT_FOUND, and the message gives the nearest.
 * MakeHuman's clothes have no slot: they stay on, and kkh_look_wear adds them. No allocation. */
KKH_API kkh_status kkh_wardrobe_wear(const kkh_wardrobe *wardrobe, kkh_look *look, const char *name,
                                     const float colour[3], kkh_error *error);

/* The last word of its constant in lower case, such as "top"; NULL past the last. Static text. */
KKH_API const char *kkh_garment_slot_name(kkh_garment_slot slot);

#ifdef __cplusplus
}
#endif

#endif
