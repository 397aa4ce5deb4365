/* A mark as its file describes it: docs/marks.md has the format. */
#ifndef KKH_SKIN_MARKS_MARK_H
#define KKH_SKIN_MARKS_MARK_H

#include "base/json.h"
#include "base/maths.h"

enum {
    KKH_MARK_VERSION = 1,
    KKH_MARK_MAX_VALUES = 4096, /* in its JSON */
    KKH_MARK_MAX_PLACES = 8
};

typedef enum kkh_mark_area {
    KKH_ON_FACE,
    KKH_ON_LIPS,
    KKH_ON_EYELID,
    KKH_ON_HAND,
    KKH_ON_NECK,
    KKH_ON_CHEST,
    KKH_ON_BACK,
    KKH_ON_UPPER_ARM,
    KKH_ON_FOREARM,
    KKH_ON_THIGH,
    KKH_ON_SHIN,
    KKH_MARK_AREAS
} kkh_mark_area;

typedef struct kkh_mark_place {
    kkh_mark_area area;
    bool on_right;
    bool mirrored; /* the picture is flipped, as the right one of a pair is */
    float at[2];   /* of the picture's middle, in the area's millimetres */
} kkh_mark_place;

/* What a mark is when the look gives it no colour. */
typedef struct kkh_mark_colour {
    kkh_vec3 on_fair, on_dark; /* linear */
    bool tints;                /* they multiply the skin's tone */
} kkh_mark_colour;

typedef struct kkh_mark {
    const char *name, *label, *group;
    const char *image; /* a game's PNG, from its file; NULL if the mark is built in, and drawn from `json` */
    kkh_bytes json;
    kkh_mark_colour colour;
    float opacity, roughness;
    float size[2];    /* of the picture, in millimetres */
    bool is_speckled; /* under a budget, a subtle mark keeps its spots at level 2 as well as its tint */
    bool is_subtle;   /* distant levels tint the skin's vertices, and draw no decal */
    uint32_t place_count;
    kkh_mark_place places[2 * KKH_MARK_MAX_PLACES];
} kkh_mark;

/* The text goes into `arena`, and `json` is kept, not copied. Only a built-in mark may have no image. */
kkh_status kkh_mark_parse(kkh_arena *arena, kkh_bytes json, bool built_in, kkh_mark *mark, kkh_error *error);

/* Under 18 no other area is marked, so that the skin beside the clothes keeps the colour that they are held
 * apart from. */
static inline bool kkh_area_suits_minors(kkh_mark_area area)
{
    return area <= KKH_ON_HAND;
}

#endif
