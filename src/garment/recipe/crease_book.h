/* Where cloth creases, as assets/fabrics/creases.json draws it; docs/clothes.md describes the file. */
#ifndef KKH_GARMENT_RECIPE_CREASE_BOOK_H
#define KKH_GARMENT_RECIPE_CREASE_BOOK_H

#include "garment/recipe/recipe.h"

enum {
    KKH_MOST_CREASE_SECTIONS = 6
};

typedef struct kkh_crease_section {
    float across; /* in widths */
    float height; /* metres */
    float lean;   /* of the normal, towards the lower side */
    float shadow; /* the share of the light that is lost */
    float rubbed;
} kkh_crease_section;

/* A crease from above it to below. The cloth is split at all its sections but the first and the last. */
typedef struct kkh_crease_profile {
    float wander; /* metres by which each end differs from the file's, so that left and right differ */
    uint32_t count;
    kkh_crease_section sections[KKH_MOST_CREASE_SECTIONS];
} kkh_crease_profile;

typedef struct kkh_crease_line {
    float line[4]; /* turns round the body, and a place, of each end */
    bool is_from_hem;
    kkh_interval if_it_ends;
    float width, sag, strength;
    float side; /* 1 for the left alone, -1 for the right, or 0 */
    kkh_crease_profile profile;
} kkh_crease_line;

typedef struct kkh_crease_list {
    uint32_t count;
    const kkh_crease_line *items;
} kkh_crease_list;

/* A style that the file lacks for a shape has the usual creases. */
typedef struct kkh_crease_book {
    kkh_crease_list lists[KKH_PIECE_SHAPES][KKH_CREASE_STYLES][KKH_HANG_REGIONS];
} kkh_crease_book;

kkh_status kkh_crease_book_read(kkh_arena *arena, kkh_crease_book *book, kkh_error *error);

#endif
