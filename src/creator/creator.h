/* What the creator's files share. Every edit changes a copy of the look and proposes it, so that rounding,
 * the limits, the share code and the history are each dealt with in one place. */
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

/* The part of a look that a control edits. From the hair on, they suit any body. */
typedef enum kkh_field {
    KKH_FIELD_SLIDER,
    KKH_FIELD_SKIN,
    KKH_FIELD_IRIS,
    KKH_FIELD_HAIR,
    KKH_FIELD_HAIR_LENGTH,
    KKH_FIELD_HAIR_COLOUR, /* roots, and tips to match */
    KKH_FIELD_HAIR_TIPS,
    KKH_FIELD_GARMENT,
    KKH_FIELD_GARMENT_COLOUR,
    KKH_FIELD_EXTRAS /* MakeHuman's clothes, which have no slot */
} kkh_field;

typedef struct kkh_binding {
    kkh_control shown;
    kkh_field field;
    uint32_t slider; /* in the pack, or KKH_NONE */
    uint32_t twin;   /* the slider on the other side, or KKH_NONE */
    kkh_garment_slot slot;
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
    kkh_look look;
    kkh_look plain; /* what a reset goes back to */
    kkh_history history;
    kkh_preview preview;
    uint64_t draws; /* of random people so far */
    kkh_creator_info info;
    char code[KKH_LOOK_CODE_SIZE];
    char note[512];
};

/* Needs the creator's pack, rules, wardrobe and hairstyles. */
kkh_status kkh_layout_read(kkh_creator *creator, kkh_error *error);

/* Gives a choice its hairstyles or garments. False when out of memory. */
bool kkh_layout_offer(kkh_creator *creator, kkh_binding *control);

/* NULL, with `error` filled, if the creator is NULL or has no such control. */
const kkh_binding *kkh_creator_binding(const kkh_creator *creator, uint32_t control, kkh_error *error);

/* Rounds a look and pulls it inside the limits. `reporter` may be NULL. */
kkh_status kkh_creator_admit(const kkh_creator *creator, kkh_look *look, const kkh_reporter *reporter,
                             kkh_error *error);

/* Makes an admitted look the creator's, and brings the code and the info up to date. */
void kkh_creator_adopt(kkh_creator *creator, const kkh_look *look);

/* Admits and adopts a look as one whole step. */
kkh_status kkh_creator_propose(kkh_creator *creator, kkh_look *look, const kkh_reporter *reporter,
                               kkh_error *error);

static inline kkh_look *kkh_history_look(const kkh_history *history)
{
    return &history->looks[history->at % KKH_CREATOR_HISTORY];
}

/* Where a control's value lies in a look. NULL for the colour of what is not worn. */
const float *kkh_field_colour(const kkh_creator *creator, const kkh_binding *control, const kkh_look *look);
float kkh_field_value(const kkh_binding *control, const kkh_look *look);

/* The first garment of the look that belongs to a garment's, a garment colour's or the extras' control. */
const kkh_look_worn *kkh_field_worn(const kkh_creator *creator, const kkh_binding *control,
                                    const kkh_look *look);

void kkh_field_set_value(const kkh_creator *creator, const kkh_binding *control, kkh_look *look, float value);
kkh_status kkh_field_set_colour(const kkh_creator *creator, const kkh_binding *control, kkh_look *look,
                                const float colour[3], kkh_error *error);
kkh_status kkh_field_choose(const kkh_creator *creator, const kkh_binding *control, kkh_look *look,
                            const kkh_option *option, kkh_error *error);
bool kkh_field_has(const kkh_creator *creator, const kkh_binding *control, const kkh_look *look,
                   const kkh_option *option);
void kkh_field_reset(const kkh_creator *creator, const kkh_binding *control, kkh_look *look);

/* Bakes the look, or puts it on the guest. */
kkh_human *kkh_creator_bake(const kkh_creator *creator, const kkh_look *look, const kkh_bake_options *options,
                            kkh_error *error);

/* Replaces the preview with a new one of the look. */
kkh_status kkh_preview_start(kkh_creator *creator, kkh_error *error);

/* Takes the start-up save, if there is a sound one. */
bool kkh_creator_resume(kkh_creator *creator, kkh_look *look);

#endif
