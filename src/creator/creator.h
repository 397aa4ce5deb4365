/* The creator's state. Every edit changes a copy of the look and commits it, so that rounding, the limits,
 * the share code and the history are each dealt with in one place.
 *
 * Each file calls only those before it: options, layout, bindings, preview, history, save_file, saves, and
 * then edit, listing, views and creator. */
#ifndef KKH_CREATOR_CREATOR_H
#define KKH_CREATOR_CREATOR_H

#include "look/limits.h"

#include <kkhuman/creator.h>
#include <kkhuman/dress.h>
#include <kkhuman/hair.h>
#include <kkhuman/wardrobe.h>

enum {
    KKH_CREATOR_HISTORY = 128
};

/* The part of a look that a control edits. */
typedef enum kkh_binding_kind {
    KKH_BINDS_SLIDER,
    KKH_BINDS_ITEM, /* which item a slot holds */
    KKH_BINDS_PROPERTY
} kkh_binding_kind;

typedef struct kkh_binding {
    kkh_control shown;
    kkh_binding_kind kind;
    uint32_t slider; /* in the pack, or KKH_NONE */
    uint32_t twin;   /* the slider on the other side, or KKH_NONE */
    kkh_look_slot slot;
    uint32_t garment_slot; /* among the clothes; KKH_NONE for those that the wardrobe does not list */
    const char *item;      /* the one item of a list whose property it edits, or NULL */
    const kkh_property_row *property;
    const kkh_property_row *lightened; /* a colour that follows `property`, a little lighter; or NULL */
} kkh_binding;

typedef struct kkh_layout {
    kkh_tab *tabs;
    uint32_t tab_count;
    kkh_binding *controls; /* in the order of their tabs */
    uint32_t control_count;
} kkh_layout;

/* A ring of finished steps. The counts only grow, and wrap when they index it. */
typedef struct kkh_history {
    kkh_look *looks;
    uint64_t oldest;
    uint64_t at;
    uint64_t newest;
    uint32_t dragged; /* the control whose step is not finished, or KKH_NONE */
} kkh_history;

typedef struct kkh_preview {
    kkh_human *human;
    bool behind;   /* the look has changed since the last update */
    bool replaced; /* by another human, of which the caller has not heard */
    bool to_regrow;
    bool failed;  /* to restyle, which is not tried again until the look changes */
    float rested; /* seconds since the look changed */
} kkh_preview;

struct kkh_creator {
    kkh_arena arena;
    kkh_creator_options options; /* what it points at is copied below, and not read after the start */
    kkh_bake_options bake;
    kkh_rules rules;
    kkh_wardrobe *wardrobe;
    kkh_hairstyles *hairstyles;
    kkh_layout layout;
    kkh_random_options random;
    kkh_look look;   /* owns the source of `loaded`, so that a game which saves it loses nothing */
    kkh_look loaded; /* the last save that came in, before it was rounded and limited */
    kkh_look plain;  /* what a reset goes back to */
    kkh_history history;
    kkh_preview preview;
    uint64_t draws; /* of random people so far */
    kkh_creator_info info;
    char code[KKH_LOOK_CODE_SIZE];
    char note[512];
};

#endif
