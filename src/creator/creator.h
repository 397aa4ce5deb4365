/* The creator's state. Every edit changes a copy of the look and commits it, so that rounding, the limits,
 * the share code and the history are each dealt with in one place.
 *
 * The layout is read once, into bindings. A binding edits one slider, item or property, unless it has a
 * generator, which makes whole looks. */
#ifndef KKH_CREATOR_CREATOR_H
#define KKH_CREATOR_CREATOR_H

#include "creator/cast/cast_file.h"
#include "creator/words/words.h"
#include "look/limits.h"

#include <kkhuman/creator.h>
#include <kkhuman/dress.h>
#include <kkhuman/hair.h>
#include <kkhuman/sculpt.h>
#include <kkhuman/wardrobe.h>

enum {
    KKH_CREATOR_HISTORY = 128,
    KKH_CREATOR_DELETIONS = 16,
    KKH_COVER_SAMPLES = 24
};

/* The part of a look that a control edits. */
typedef enum kkh_binding_kind {
    KKH_BINDS_SLIDER,
    KKH_BINDS_ITEM, /* which item a slot holds */
    KKH_BINDS_PROPERTY,
    KKH_BINDS_GENERATOR
} kkh_binding_kind;

/* How a control's pictures are framed. The lengths are in parts of the view's height. */
typedef struct kkh_close_up {
    kkh_view view;
    float yaw, up, ahead, span;
} kkh_close_up;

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
    const struct kkh_look_generator *generator;
    uint32_t which; /* of the generator's measures or parents */
    kkh_close_up close_up;
} kkh_binding;

/* A text that the creator lends, and so must translate. */
typedef struct kkh_lent_text {
    const char **shown;
    const char *english;
    const char *contexts[2]; /* the narrower first */
} kkh_lent_text;

typedef struct kkh_layout {
    kkh_tab *tabs;
    uint32_t tab_count;
    kkh_binding *controls; /* in the order of their tabs */
    uint32_t control_count;
    kkh_named_outfit *outfits;
    uint32_t outfit_count;
    kkh_lighting *lightings;
    uint32_t lighting_count;
    kkh_backdrop *backdrops;
    uint32_t backdrop_count;
    kkh_lent_text *texts; /* listed when words are first loaded */
    size_t text_count;
} kkh_layout;

/* A ring of finished steps. The counts only grow, and wrap when they index it. */
typedef struct kkh_history {
    kkh_look *looks;
    uint64_t identities[KKH_CREATOR_HISTORY]; /* of each look: see `identity` below */
    uint64_t oldest;
    uint64_t at;
    uint64_t newest;
    uint32_t dragged; /* the control whose step is not finished, KKH_PULLED, or KKH_NONE */
} kkh_history;

#define KKH_PULLED (KKH_NONE - 1)

/* What is left off the preview because it covers a part that is being shaped. */
typedef struct kkh_covers {
    uint32_t sample_count;
    uint32_t samples[KKH_COVER_SAMPLES]; /* the pack's vertices on that part */
    uint32_t slider;                     /* which they were chosen for */
    uint32_t count;
    uint64_t names[KKH_LOOK_ITEMS]; /* hashes of the items' surfaces' names */
} kkh_covers;

/* The cast as it was before someone was deleted. */
typedef struct kkh_deletion {
    kkh_cast before;
    uint32_t index;
} kkh_deletion;

/* What the generators remember. None of it is undone. */
typedef struct kkh_workbench {
    kkh_presets *presets;
    uint32_t locks; /* kkh_traits */
    uint64_t round; /* counts the requests for other pictures */
    kkh_look parents[2];
    uint32_t parent_options[2];
    float blend;
    uint64_t last_choice;           /* see kkh_choice_stamp */
    float tape[KKH_TAPE_COUNT];     /* the measures that the player has set, or 0 */
    uint64_t tape_shape;            /* a hash of the sliders that they gave: any others end their hold */
    float measured[KKH_TAPE_COUNT]; /* the look's own, when its sliders had the next hash */
    uint64_t measured_shape;
} kkh_workbench;

typedef struct kkh_pointer {
    kkh_pull *pull;
    const kkh_pick *pick; /* NULL for a miss */
    kkh_spot spot;
    float *weights;
    const char *lit_part; /* what the weights are of, or NULL if the preview has been rebuilt since */
    uint32_t lit_sides;
    char label[64];
} kkh_pointer;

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
    kkh_covers covers;
    kkh_workbench workbench;
    kkh_pointer pointer;
    kkh_words english; /* only synonyms */
    kkh_words words;
    kkh_cast cast;
    kkh_deletion deletions[KKH_CREATOR_DELETIONS];
    uint32_t deletion_count;
    /* Who the look is: a member of the cast by their id, or else a number of its own. Edits keep it, and
     * whatever brings in someone else changes it. */
    uint64_t identity;
    uint64_t saved_identity; /* of who is in the save */
    uint64_t saved_code;     /* a hash of their code, by which another program's save is noticed */
    uint64_t strangers;      /* identities given out so far */
    uint64_t draws;          /* of random people so far */
    kkh_creator_info info;
    char code[KKH_LOOK_CODE_SIZE];
    char note[512];
};

#endif
