/* An accessory as data; docs/accessories.md describes the JSON. Lengths are millimetres from a landmark on
 * the pack's default person. */
#ifndef KKH_ACCESSORY_RECIPE_H
#define KKH_ACCESSORY_RECIPE_H

#include "base/bytes.h"
#include "look/look.h"

#include <kkhuman/wardrobe.h>

enum {
    KKH_ACCESSORY_MAX_BYTES = 64 << 10,
    KKH_ACCESSORY_MAX_VERTICES = 16384,
    KKH_ACCESSORY_PIECES = 32,
    KKH_ACCESSORY_ROWS = 64, /* rings or points of one piece */
    KKH_ACCESSORY_PINS = 4,
    KKH_RING_VALUES = 7
};

typedef enum kkh_site_landmark {
    KKH_SITE_EYES,      /* midway between their centres */
    KKH_SITE_SHOULDERS, /* midway between their joints */
    KKH_SITE_WRIST,     /* the left one, with y towards the elbow and z out of the back of the hand */
    KKH_SITES
} kkh_site_landmark;

typedef enum kkh_generator {
    KKH_GENERATOR_SHELL, /* rings around the body */
    KKH_GENERATOR_TUBE,  /* a section along a path */
    KKH_GENERATOR_PANE,  /* the inside of a closed path */
    KKH_GENERATOR_LATHE  /* a profile around an axis */
} kkh_generator;

typedef enum kkh_finish {
    KKH_FINISH_CLOTH,
    KKH_FINISH_STITCHED,
    KKH_FINISH_KNIT,
    KKH_FINISH_LEATHER,
    KKH_FINISH_PLASTIC,
    KKH_FINISH_METAL,
    KKH_FINISH_GLASS,
    KKH_FINISHES
} kkh_finish;

/* Values at even steps from the front of a ring to its back. Both sides are alike. */
typedef struct kkh_ring_values {
    uint32_t count;
    float values[KKH_RING_VALUES];
} kkh_ring_values;

typedef struct kkh_shell_ring {
    kkh_ring_values level, gap; /* where it is on the body, and how far off */
    kkh_ring_values out, up;    /* then it is moved from there */
    kkh_ring_values scale;      /* and drawn in towards the axis */
    kkh_ring_values fold;       /* the depth of the piece's folds */
    float open;                 /* degrees left out on each side of the front */
    float shade;
    float colour; /* from 1; 0 for the piece's */
    float steps;  /* rows from the ring before */
    bool fine;    /* distant levels leave it out */
} kkh_shell_ring;

/* On a path: x, y, z, a factor for the width, and more gap. On a profile: radius and distance along. */
typedef struct kkh_piece_point {
    float values[5];
} kkh_piece_point;

typedef struct kkh_pins {
    uint32_t count;
    float places[KKH_ACCESSORY_PINS][3]; /* each off the middle has a twin on the other side */
} kkh_pins;

typedef struct kkh_accessory_piece {
    uint32_t generator; /* kkh_generator */
    uint32_t finish;    /* kkh_finish */
    float colour, shade;
    float sides, steps;
    float last_level;
    bool mirror, closed;
    bool backwards; /* a shell starts from the back */
    float gap;      /* from the skin that a path is laid on; below 0 it stays where it is */
    float at[3], axis[3], facing[3];
    float size[2];
    float square; /* 0 for a round section, to 1 for a square one */
    float arc;    /* degrees that a shell reaches on each side of the front */
    float tilt;   /* how much higher its left is than its middle */
    float folds[2];
    float seams[2]; /* of a stitched shell: how many round it, or else from its first ring to its last */
    kkh_pins pins;
    uint32_t row_count;
    const kkh_shell_ring *rings;
    const kkh_piece_point *points;
} kkh_accessory_piece;

typedef struct kkh_accessory {
    char name[KKH_LOOK_NAME_SIZE];
    char label[KKH_LOOK_NAME_SIZE];
    uint32_t slot;     /* kkh_garment_slot */
    uint32_t landmark; /* kkh_site_landmark */
    float layer;
    float colours[KKH_ITEM_COLOURS][3];
    float opacity; /* of its glass */
    bool rigid;    /* one joint carries it, and it takes no notice of clothes */
    bool hides_hair, hides_ears;
    kkh_pins pins;
    uint32_t piece_count;
    const kkh_accessory_piece *pieces;
} kkh_accessory;

/* Its pieces go into `arena`. */
kkh_status kkh_accessory_read(kkh_arena *arena, kkh_bytes json, kkh_accessory *accessory, kkh_error *error);

typedef struct kkh_accessory_book {
    uint32_t count;
    kkh_accessory *accessories;
} kkh_accessory_book;

/* The built-in ones. */
kkh_status kkh_accessory_book_read(kkh_arena *arena, kkh_accessory_book *book, kkh_error *error);

#endif
