/* A garment as data; docs/clothes.md describes the JSON. A recipe holds no pointers, so assignment copies it.
 * Lengths are metres on a person of ordinary size, and scale with the wearer. */
#ifndef KKH_GARMENT_RECIPE_RECIPE_H
#define KKH_GARMENT_RECIPE_RECIPE_H

#include "base/bytes.h"
#include "garment/recipe/levels.h"
#include "garment/recipe/prints.h"
#include "look/look.h"

#include <kkhuman/wardrobe.h>

enum {
    KKH_GARMENT_MAX_BYTES = 64 << 10,
    KKH_RECIPE_PIECES = 4,
    KKH_RECIPE_DETAILS = 32,
    KKH_RECIPE_BUTTON_ROWS = 4,
    KKH_PIECE_SLITS = 4,
    KKH_RECIPE_STAND_INS = 12,
    KKH_STAND_IN_SIZE = 32,
    KKH_CURVE_KEYS = 8
};

#define KKH_LEAST_WRINKLED_FOLDS 0.004f /* cloth with shallower ones has no creases and no normal map */

/* Where a point of cloth is, in terms that mean the same on every body. */
typedef enum kkh_gauge {
    KKH_GAUGE_LEVEL,  /* 0 base of the neck, 1 armpits, 2 waist, 3 crotch, 4 knees, 5 ankles, 6 floor */
    KKH_GAUGE_ARM,    /* 0 shoulder and all the trunk, 1 elbow, 2 wrist */
    KKH_GAUGE_SLEEVE, /* 0 on the trunk, 1 on the arm, 0.5 at the seam between them */
    KKH_GAUGE_ACROSS, /* sideways from the middle of the body, or of a shoe or sock */
    KKH_GAUGE_DEPTH,  /* in front of the side seam; in a shoe, in front of the ankle */
    KKH_GAUGE_EDGE,   /* from the nearest edge of the piece */
    KKH_GAUGE_NECK,   /* from the neckline */
    KKH_GAUGE_HIP,    /* from the side seam at level 2.3, for the mouths of pockets */
    KKH_GAUGE_BESIDE, /* from the line of the detail that is being cut */
    KKH_GAUGES
} kkh_gauge;

/* Straight lines between keys, and level beyond them. */
typedef struct kkh_curve {
    uint32_t count;
    float keys[KKH_CURVE_KEYS][2];
} kkh_curve;

/* The parts of the body on which a recipe says how its cloth hangs. */
typedef enum kkh_hang_region {
    KKH_HANG_TRUNK,
    KKH_HANG_LEGS,
    KKH_HANG_ARMS,
    KKH_HANG_REGIONS
} kkh_hang_region;

/* How cloth hangs, along KKH_GAUGE_LEVEL or KKH_GAUGE_ARM. */
typedef struct kkh_hang {
    kkh_curve ease;  /* room around the body */
    kkh_curve taper; /* the most that it narrows for each metre that it falls; below 0 it flares */
} kkh_hang;

/* cut/shapes.c says how each is cut. */
typedef enum kkh_piece_shape {
    KKH_PIECE_TOP,
    KKH_PIECE_TROUSERS,
    KKH_PIECE_GLOVES,
    KKH_PIECE_SKIRT,
    KKH_PIECE_SHOES,
    KKH_PIECE_CAPE,
    KKH_PIECE_HOOD,
    KKH_PIECE_SHAPES
} kkh_piece_shape;

/* It runs from a skirt's hem up to `level`. */
typedef struct kkh_slit {
    float turns; /* from the front, round by the left */
    float level;
} kkh_slit;

typedef struct kkh_slits {
    uint32_t count;
    kkh_slit items[KKH_PIECE_SLITS];
} kkh_slits;

typedef struct kkh_pattern_piece {
    kkh_piece_shape shape;
    kkh_interval level, arm;
    float neck_width; /* beyond the neck on each side */
    float neck_front; /* below level 0; with none, the piece goes up the neck as far as `level` says */
    float neck_back;
    float neck_curve;  /* 1 is a V, 2 round, 4 nearly square */
    float strap;       /* with `armhole`, the width of the cloth over each shoulder */
    float armhole;     /* its depth below level 0; 0 leaves the sleeves on */
    float opening;     /* half the gap down the front */
    float tail;        /* the levels by which its hem rises at the sides */
    float cutaway;     /* half the gap into which its fronts curve away at the hem */
    float collar;      /* its height */
    bool is_buttoned;  /* the collar is closed at the throat */
    float lapel;       /* with a collar, its width at the notch */
    float roll;        /* the height of a close, rolled neck */
    float hood;        /* how far one that is down reaches from the nape */
    float sleeve_drop; /* how far a sleeve hangs behind the wrist */
    float quilt;       /* the levels from one seam to the next */
    float flutes;      /* their depth at a skirt's hem */
    float flute_count;
    kkh_slits slits;
    float sole;      /* its thickness */
    float heel;      /* how far the arch is cut into it */
    float high_heel; /* its length, which pitches the foot */
    float vamp;      /* the level to which a shoe is cut away over the instep, or 0 */
} kkh_pattern_piece;

typedef struct kkh_tint {
    bool fixed; /* `colour` stands in for the wearer's choice */
    float colour[3];
    float shade;
    float dye; /* 2 or 3 if the look's colour of that number, where it has one, goes before both */
} kkh_tint;

/* A band, seam or pocket: the cloth that lies within every interval. */
typedef struct kkh_detail {
    kkh_interval within[KKH_GAUGES];
    float line[4]; /* across and level of two places on it. It is mirrored unless an across is negative */
    kkh_tint tint;
    float raise;
    bool is_stitch; /* it is a row of stitches */
    bool is_hole;   /* the cloth is cut away here */
} kkh_detail;

typedef struct kkh_button_row {
    kkh_interval level;
    float count;
    float across; /* towards the wearer's left */
    float radius;
    kkh_tint tint;
} kkh_button_row;

typedef enum kkh_fabric {
    KKH_FABRIC_PLAIN,
    KKH_FABRIC_JERSEY,
    KKH_FABRIC_WOVEN,
    KKH_FABRIC_DENIM,
    KKH_FABRIC_KNIT,
    KKH_FABRIC_LEATHER,
    KKH_FABRIC_DOTS,
    KKH_FABRIC_CHECK,
    KKH_FABRICS
} kkh_fabric;

typedef enum kkh_crease_style {
    KKH_CREASES_USUAL,
    KKH_CREASES_TAILORED,
    KKH_CREASES_SOFT,
    KKH_CREASE_STYLES
} kkh_crease_style;

typedef struct kkh_recipe {
    char name[KKH_LOOK_NAME_SIZE];
    char label[KKH_LOOK_NAME_SIZE];
    uint32_t stand_in_count;
    char stands_in_for[KKH_RECIPE_STAND_INS][KKH_STAND_IN_SIZE];
    kkh_garment_slot slot;
    kkh_fabric fabric;
    kkh_crease_style creases;
    float colour[3];
    float layer;
    float roughness;
    float metallic;
    float wear;      /* how much paler it is where it rubs */
    float thickness; /* from the skin to the cloth's outer face, where it lies closest */
    float folds;     /* their height */
    float darts;     /* from 0 to 1: how closely it is shaped to an adult's bust and waist */
    float triangles; /* the most at full detail, or 0 for as many as the cut gives */
    kkh_hang hangs[KKH_HANG_REGIONS];
    uint32_t piece_count;
    kkh_pattern_piece pieces[KKH_RECIPE_PIECES];
    uint32_t detail_count;
    kkh_detail details[KKH_RECIPE_DETAILS];
    uint32_t button_row_count;
    kkh_button_row button_rows[KKH_RECIPE_BUTTON_ROWS];
} kkh_recipe;

kkh_status kkh_recipe_read(kkh_bytes json, const kkh_allocator *allocator, kkh_recipe *recipe,
                           kkh_error *error);

float kkh_curve_at(const kkh_curve *curve, float place);

/* Then it hides no skin. */
bool kkh_recipe_has_holes(const kkh_recipe *recipe);

typedef struct kkh_recipe_book {
    uint32_t count;
    kkh_recipe *recipes;
} kkh_recipe_book;

/* The built-in recipes, with room for `spare` more. */
kkh_status kkh_recipe_book_read(kkh_arena *arena, uint32_t spare, kkh_recipe_book *book, kkh_error *error);

/* The recipe of this name in any case, or else one that stands in for it, or NULL. */
const kkh_recipe *kkh_recipe_book_find(const kkh_recipe_book *book, const char *name);

/* Whether garments of these slots cannot be worn together. */
bool kkh_slots_clash(kkh_garment_slot a, kkh_garment_slot b);

#endif
