/* The look: all that makes one person, as sliders and a list of items. It is what a game saves and sends.
 *
 * Any number of threads may read a look while none changes it.
 * Only kkh_look_create allocates, unless a call says otherwise. A colour is three sRGB channels from 0 to 1.
 * A name is up to 127 bytes of printable UTF-8 on one line; spaces around it are dropped. A look does not
 * know the catalogues, so a name that nothing has is carried along, and the bake reports it. */
#ifndef KKHUMAN_LOOK_H
#define KKHUMAN_LOOK_H

#include "pack.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_look kkh_look;

/* A look with every slider at its default, no hair and no clothes, from the pack's allocator. With a NULL
 * pack it has no sliders, and serves to dress other bodies. */
KKH_API kkh_look *kkh_look_create(const kkh_pack *pack, kkh_error *error);
KKH_API void kkh_look_destroy(kkh_look *look);

/* Makes the look as it was when it was created. */
KKH_API void kkh_look_reset(kkh_look *look);

/* Both looks must have the same pack id; otherwise KKH_ERROR_MISMATCH. If they have one pack, `to` also takes
 * what `from` keeps of its save (see kkh_look_load). */
KKH_API kkh_status kkh_look_copy(kkh_look *to, const kkh_look *from, kkh_error *error);

/* Whether two looks have the same pack id, and exactly the same values, colours and names. */
KKH_API bool kkh_look_equals(const kkh_look *a, const kkh_look *b);

/* ---- Sliders ---- */

/* Sets a slider, clamped to its range. Setting one ancestry rescales the other two, so that the three sum
 * to 1. An unknown name is KKH_ERROR_NOT_FOUND (kkh_pack_find_slider words it, with the nearest name); a
 * NaN or an index past the last is KKH_ERROR_ARGUMENT. */
KKH_API kkh_status kkh_look_set(kkh_look *look, const char *slider, float value);
KKH_API kkh_status kkh_look_set_at(kkh_look *look, uint32_t slider, float value);

/* Sets the three ancestries at once, scaled to sum to 1. A share that is negative or not finite, or a sum of
 * 0, is KKH_ERROR_ARGUMENT. A pack that lacks one of the three is KKH_ERROR_NOT_FOUND. */
KKH_API kkh_status kkh_look_set_ancestry(kkh_look *look, float african, float asian, float caucasian);

/* A slider's value, or NaN if there is no such slider. */
KKH_API float kkh_look_get(const kkh_look *look, const char *slider);
KKH_API float kkh_look_get_at(const kkh_look *look, uint32_t slider);

/* Between "macrodetails/Age" and years: 0, 0.1875, 0.5 and 1 are 1, 10, 25 and 90. Both clamp, and
 * pass a NaN on. */
KKH_API float kkh_age_to_years(float age);
KKH_API float kkh_age_from_years(float years);

typedef enum kkh_mirroring {
    KKH_MIRROR_LEFT_TO_RIGHT = 0, /* each right slider takes its left twin's value */
    KKH_MIRROR_RIGHT_TO_LEFT = 1,
    KKH_MIRROR_SWAP = 2 /* twins trade values */
} kkh_mirroring;

KKH_API void kkh_look_mirror(kkh_look *look, kkh_mirroring how);

/* ---- Items: all that a person has besides sliders. An item is a slot, a name and some properties. ---- */

typedef enum kkh_look_slot {
    KKH_LOOK_SKIN = 0,
    KKH_LOOK_EYES = 1,
    KKH_LOOK_BROWS = 2,
    KKH_LOOK_LASHES = 3,
    KKH_LOOK_TEETH = 4,
    KKH_LOOK_TONGUE = 5,
    KKH_LOOK_PROXY = 6, /* another mesh for the whole skin */
    KKH_LOOK_HAIR = 7,
    KKH_LOOK_CLOTHES = 8, /* garments and accessories; the wardrobe knows which displace each other */
    KKH_LOOK_BEARD = 9,
    KKH_LOOK_MARKS = 10 /* on the skin, from the lowest layer up */
} kkh_look_slot;

/* Later releases may add fields at the end of these two. */
typedef struct kkh_slot_info {
    const char *name; /* such as "hair" */
    /* A slot of capacity 1 always has its item. The name "" then means none, or the library's own part. */
    uint32_t capacity;
} kkh_slot_info;

typedef struct kkh_property {
    const char *name; /* such as "tip" or "length" */
    bool is_colour;   /* otherwise it is one number, which the rest describes */
    float minimum;
    float maximum;
    float default_value;
    uint32_t steps; /* the intervals to which a share code rounds the range */
} kkh_property;

/* What slots there are, and what properties their items have. NULL past the last. Static data. */
KKH_API const kkh_slot_info *kkh_look_slot_info(kkh_look_slot slot);
KKH_API const kkh_property *kkh_look_slot_property(kkh_look_slot slot, uint32_t index);

/* Adds an item, unless the slot has one of that name. In a slot of capacity 1 it takes the other's place and
 * keeps its properties. Any other slot that is full gives KKH_ERROR_TOO_LARGE. */
KKH_API kkh_status kkh_look_add_item(kkh_look *look, kkh_look_slot slot, const char *name, kkh_error *error);

/* A NULL `name` removes all of the slot's items. One that is not there is KKH_ERROR_NOT_FOUND. */
KKH_API kkh_status kkh_look_remove_item(kkh_look *look, kkh_look_slot slot, const char *name);

/* The name of the slot's item at `index`, in the order of adding, or NULL past the last. Lent until the look
 * changes. */
KKH_API const char *kkh_look_get_item(const kkh_look *look, kkh_look_slot slot, uint32_t index);

/* Sets a property of the item called `item`, or with NULL of the slot's last. `value` is three channels or
 * one number, and is clamped; NULL goes back to the default. An unknown item or property is
 * KKH_ERROR_NOT_FOUND, and a NaN is KKH_ERROR_ARGUMENT. */
KKH_API kkh_status kkh_look_set_property(kkh_look *look, kkh_look_slot slot, const char *item,
                                         const char *property, const float *value, kkh_error *error);

/* Lent until the look changes. NULL for an unknown item or property, and for a colour that the look leaves to
 * the item, such as a beard's that follows the hair. */
KKH_API const float *kkh_look_get_property(const kkh_look *look, kkh_look_slot slot, const char *item,
                                           const char *property);

/* ---- Short forms for the commonest items ---- */

typedef enum kkh_look_colour {
    KKH_COLOUR_SKIN = 0,
    KKH_COLOUR_IRIS = 1,
    KKH_COLOUR_HAIR_ROOT = 2,
    KKH_COLOUR_HAIR_TIP = 3
} kkh_look_colour;

/* Channels are clamped; a NaN is KKH_ERROR_ARGUMENT. */
KKH_API kkh_status kkh_look_set_colour(kkh_look *look, kkh_look_colour which, const float colour[3]);
/* Three channels, or NULL for an unknown `which`. Like the names below, lent until the look changes. */
KKH_API const float *kkh_look_get_colour(const kkh_look *look, kkh_look_colour which);

/* NULL or "" is no hair. */
KKH_API kkh_status kkh_look_set_hair(kkh_look *look, const char *style, kkh_error *error);
KKH_API const char *kkh_look_get_hair(const kkh_look *look);

/* Multiplies the style's length. It starts at 1 and is clamped to 0..2; a NaN is KKH_ERROR_ARGUMENT. */
KKH_API kkh_status kkh_look_set_hair_length(kkh_look *look, float length);
KKH_API float kkh_look_get_hair_length(const kkh_look *look);

/* Adds a garment, or recolours one that is worn. With a NULL `colour` a new garment is light grey and a worn
 * one stays as it is. A look holds 16; one more is KKH_ERROR_TOO_LARGE. */
KKH_API kkh_status kkh_look_wear(kkh_look *look, const char *garment, const float colour[3],
                                 kkh_error *error);

/* NULL takes off everything. A garment that is not worn is KKH_ERROR_NOT_FOUND. */
KKH_API kkh_status kkh_look_take_off(kkh_look *look, const char *garment);

/* The name of the garment at `index`, in the order of putting on, or NULL past the last. Fills `colour`
 * unless that is NULL. */
KKH_API const char *kkh_look_get_garment(const kkh_look *look, uint32_t index, float colour[3]);

/* Chooses the item of a slot that holds one, such as one of MakeHuman's skins. NULL or "" is the library's
 * own part. */
KKH_API kkh_status kkh_look_set_asset(kkh_look *look, kkh_look_slot slot, const char *name, kkh_error *error);
KKH_API const char *kkh_look_get_asset(const kkh_look *look, kkh_look_slot slot);

/* ---- Share codes: "kh2." text, or its payload as bytes ---- */

/* The longest code and payload. An ordinary look takes a twentieth of that, and only scores of very long
 * names take more. The text's size counts its terminator. */
#define KKH_LOOK_CODE_SIZE 8200
#define KKH_LOOK_BYTES_SIZE 6144

/* Rounds the look as a code rounds it. Bake this, and you see what everyone who gets your code sees. A code
 * finds MakeHuman's assets by name (see kkh_look_identify_assets), so `reporter`, which may be NULL, hears of
 * each uuid that is left out. */
KKH_API void kkh_look_quantise(kkh_look *look, const kkh_reporter *reporter);

/* Write the quantised look, whole. Too small a `capacity` is KKH_ERROR_TOO_LARGE. */
KKH_API kkh_status kkh_look_to_code(const kkh_look *look, char *code, size_t capacity, kkh_error *error);
KKH_API kkh_status kkh_look_to_bytes(const kkh_look *look, void *bytes, size_t capacity, size_t *size,
                                     kkh_error *error);

/* Writes kk-engine's "kh1." code, which has no checksum and holds only sliders, hair, garments and their main
 * colours. `reporter`, which may be NULL, hears all that is left out, and each name that is cut to 32 bytes.
 */
KKH_API kkh_status kkh_look_to_kh1(const kkh_look *look, char *code, size_t capacity,
                                   const kkh_reporter *reporter, kkh_error *error);

/* Replace the whole look from a code of either kind. Safe on a stranger's input. The code may lie in a line
 * of chat or a URL, and white space and quotes within it are ignored. A mistyped "kh2." code is
 * KKH_ERROR_FORMAT. One that needs a slider which the pack lacks is KKH_ERROR_MISMATCH, and the message names
 * the slider. */
KKH_API kkh_status kkh_look_from_code(kkh_look *look, const char *code, kkh_error *error);
KKH_API kkh_status kkh_look_from_bytes(kkh_look *look, const void *bytes, size_t size, kkh_error *error);

/* ---- Saves. These calls allocate, from the pack's allocator. ---- */

typedef enum kkh_look_format {
    KKH_LOOK_KKHUMAN = 0, /* kk-engine's JSON, as in a .kkhuman file */
    KKH_LOOK_MHM = 1      /* MakeHuman's */
} kkh_look_format;

/* Replace the whole look with a kk-human save, a .mhm, an MPFB2 preset or a share code, told apart by
 * content. `reporter`, which may be NULL, hears what was skipped or clamped.
 *
 * The look keeps the keys, lines and sliders that it skipped, and writes them back when it is saved in the
 * same format. They last until it is next replaced whole: by a load, a code, a copy or a reset. */
KKH_API kkh_status kkh_look_load(kkh_look *look, const char *path, const kkh_reporter *reporter,
                                 kkh_error *error);
KKH_API kkh_status kkh_look_load_memory(kkh_look *look, const void *data, size_t size,
                                        const kkh_reporter *reporter, kkh_error *error);

/* Either format loads back as exactly this look. A file is replaced whole or not at all. */
KKH_API kkh_status kkh_look_save(const kkh_look *look, const char *path, kkh_look_format format,
                                 kkh_error *error);
KKH_API kkh_buffer *kkh_look_save_memory(const kkh_look *look, kkh_look_format format, kkh_error *error);

/* ---- Limits and random people. A pack's first height allocates in the pack; nothing else here does. ---- */

/* What a game lets in. NULL, or all zero but `size`, means any adult. Each list ends with a NULL. */
typedef struct kkh_limits {
    size_t size;
    float min_years;  /* zero means 18; 1 lets everyone in */
    float max_years;  /* zero means no limit; raised if no age that a share code holds is in the range */
    float min_height; /* of the bare body, in metres; zero means no limit */
    float max_height;
    /* Sliders, or groups of them such as "measure", that must stay at their defaults. */
    const char *const *banned_sliders;
    /* NULL allows every name, and an empty list none. A look with no hair or no clothes always passes. */
    const char *const *allowed_hair;
    const char *const *allowed_garments;
    const char *const *allowed_items; /* in every other slot: skins, proxies, beards, marks and so on */
} kkh_limits;

/* KKH_ERROR_NOT_ALLOWED, with the reason, if the look is outside the limits, or is under 18 with an
 * adult-only slider moved. Any other error is a fault in the limits. */
KKH_API kkh_status kkh_look_check(const kkh_look *look, const kkh_limits *limits, kkh_error *error);

/* Pulls the look inside the limits, so that both it and its share code pass kkh_look_check. `reporter`,
 * which may be NULL, hears each change. KKH_ERROR_NOT_ALLOWED if no body within them is found. */
KKH_API kkh_status kkh_look_constrain(kkh_look *look, const kkh_limits *limits, const kkh_reporter *reporter,
                                      kkh_error *error);

typedef enum kkh_random_aspects {
    KKH_RANDOM_SHAPE = 1,
    KKH_RANDOM_COLOURS = 2, /* of skin, iris and hair */
    KKH_RANDOM_HAIR = 4,    /* style and length */
    KKH_RANDOM_CLOTHES = 8,
    KKH_RANDOM_MARKS = 16 /* freckles, make-up, tattoos and the like, and the shapes of brows and lashes */
} kkh_random_aspects;

/* The sides of a person that can be locked, or taken from a preset. Each slider and item is in one. */
typedef enum kkh_traits {
    KKH_TRAIT_GENDER = 1,
    KKH_TRAIT_AGE = 2,
    KKH_TRAIT_ANCESTRY = 4,
    KKH_TRAIT_BODY = 8,  /* height, build, neck and limbs */
    KKH_TRAIT_FACE = 16, /* the shape of the head, forehead, cheeks and chin */
    KKH_TRAIT_EYES = 32, /* their shape, and the set of the brows */
    KKH_TRAIT_NOSE = 64,
    KKH_TRAIT_MOUTH = 128,
    KKH_TRAIT_EARS = 256,
    KKH_TRAIT_COLOURS = 512, /* of skin, iris and hair */
    KKH_TRAIT_HAIR = 1024,   /* with the beard */
    KKH_TRAIT_CLOTHES = 2048,
    KKH_TRAIT_MARKS = 4096, /* with brows and lashes */
    KKH_TRAIT_ALL = 8191
} kkh_traits;

/* How often a hairstyle, garment, outfit or mark is drawn: 1 is as usual, 2 twice as often and 0 never. */
typedef struct kkh_random_weight {
    const char *name;
    float weight;
} kkh_random_weight;

typedef struct kkh_outfit_garment {
    const char *name;
    const float *colour; /* NULL is one that is drawn for it, or its own */
} kkh_outfit_garment;

/* Garments that are worn together, such as a guard's uniform. */
typedef struct kkh_named_outfit {
    const char *name;
    const kkh_outfit_garment *garments; /* ends with a NULL name */
} kkh_named_outfit;

struct kkh_assets;
struct kkh_hairstyles;
struct kkh_wardrobe;

typedef struct kkh_random_options {
    size_t size;
    uint32_t aspects; /* kkh_random_aspects; zero means all, or the shape alone if `sliders` is given */
    /* The sliders, or groups of them such as "nose", to draw, ending with a NULL. NULL means all. */
    const char *const *sliders;
    const kkh_limits *limits; /* NULL means any adult */
    /* A catalogue, and the two lists made from it. Its hair and garments are drawn among the built-in ones.
     */
    const struct kkh_assets *assets;
    const struct kkh_wardrobe *wardrobe;
    const struct kkh_hairstyles *hairstyles;
    const kkh_random_weight *weights; /* ends with a NULL name */
    /* Ends with a NULL name. If given, everyone wears one of these whose garments the limits allow. */
    const kkh_named_outfit *outfits;
    const char *outfit; /* the name of the one to wear; NULL draws it */
    uint32_t locks;     /* kkh_traits that stay as they are; the rest is drawn to suit them */
} kkh_random_options;

/* Draws a believable person, or some aspects of one to suit the rest, and pulls the look inside the limits.
 * A seed gives the same result on every platform. What is drawn is already quantised. */
KKH_API kkh_status kkh_look_randomise(kkh_look *look, uint64_t seed, const kkh_random_options *options,
                                      kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif
