/* The character creator, with no UI toolkit: tabs of controls that edit one look, and a preview of it.
 * Draw it with your own UI, or take the ready screen in screen.h. See docs/creator.md.
 *
 * The look is always quantised and within the game's limits, so the player sees what others will.
 * A creator belongs to one thread at a time. Its calls allocate nothing, unless they say so. */
#ifndef KKHUMAN_CREATOR_H
#define KKHUMAN_CREATOR_H

#include "human.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_creator kkh_creator;

typedef struct kkh_creator_options {
    size_t size;
    kkh_reporter reporter; /* hears what a load or a paste had to skip or change */
    /* How to bake the preview and the result. Its allocator serves the creator too, and what its `assets`
     * hold is on offer. Copied. */
    const kkh_bake_options *bake;
    const kkh_limits *limits; /* copied; NULL means any adult */
    const kkh_look *start;    /* who to begin with if there is no save; NULL is someone in plain clothes */
    /* Read at the start if it is there, and written by kkh_creator_done. NULL means "player1.kkhuman", and
     * "" means no file. A save that cannot be read is reported, and is kept beside the new one. */
    const char *save_path;
    uint64_t seed; /* of the random people */
    /* Called by kkh_creator_done. `look` and `code` last for the call. `human` is a fresh bake, and yours. */
    void (*done)(void *user, const kkh_look *look, const char *code, kkh_human *human);
    void *user;
    /* The weights and outfits of the random people; its other fields are the creator's to set. The lists are
     * not copied, and must outlive the creator. */
    const kkh_random_options *random;
} kkh_creator_options;

/* Bakes the first preview. The pack must outlive the creator. Allocates. */
KKH_API kkh_creator *kkh_creator_create(const kkh_pack *pack, const kkh_creator_options *options,
                                        kkh_error *error);
KKH_API void kkh_creator_destroy(kkh_creator *creator);

/* ---- What to draw. All of it is lent by the creator, and later releases may add fields at the end. ---- */

typedef enum kkh_view {
    KKH_VIEW_BODY = 0,
    KKH_VIEW_BACK = 1,
    KKH_VIEW_FACE = 2,
    KKH_VIEW_PROFILE = 3,
    KKH_VIEW_TORSO = 4,
    KKH_VIEW_HAIR = 5 /* the head and shoulders, from half way to the side */
} kkh_view;

typedef struct kkh_tab {
    const char *name; /* a key for icons and translations, such as "nose" */
    const char *label;
    kkh_view view;
    bool paged; /* its sections are long, and best shown one at a time */
} kkh_tab;

typedef enum kkh_control_kind {
    KKH_CONTROL_SLIDER = 0,
    KKH_CONTROL_COLOUR = 1, /* any colour; its options are swatches */
    KKH_CONTROL_CHOICE = 2  /* its options are items, such as hairstyles, and the first is none */
} kkh_control_kind;

typedef struct kkh_option {
    const char *name; /* what a look calls it; "" for none, and for a swatch */
    const char *label;
    const char *group; /* a heading that a run of options shares, or "" */
    float colour[3];   /* sRGB: the swatch, or what the garment comes in */
} kkh_option;

typedef struct kkh_control {
    kkh_control_kind kind;
    const char *name; /* a slider's name in the pack, or a key such as "skin", "hair" or "shoes-colour" */
    uint32_t tab;
    const char *section; /* a heading that a run of controls shares */
    const char *label;
    const char *description;
    const char *low_label; /* at a slider's ends; "" for other kinds */
    const char *high_label;
    float minimum; /* within the game's limits */
    float maximum;
    float default_value;
    uint32_t side; /* KKH_SLIDER_LEFT, KKH_SLIDER_RIGHT or 0; the label does not say it */
    uint32_t option_count;
    const kkh_option *options;
} kkh_control;

/* NULL past the last. They stay as they are for the creator's life. */
KKH_API const kkh_tab *kkh_creator_tab(const kkh_creator *creator, uint32_t tab);
KKH_API const kkh_control *kkh_creator_control(const kkh_creator *creator, uint32_t control);

/* The control with exactly this name, or KKH_NONE. */
KKH_API uint32_t kkh_creator_find(const kkh_creator *creator, const char *name);

/* Writes up to `capacity` of the controls to show now, in order, and returns how many there are. `tab` may be
 * KKH_NONE for all tabs. `search` is NULL, or words that each begin a word of the control's labels, section,
 * tab or options, in any letter case. A mirrored pair is listed once, and adult-only sliders from 18. */
KKH_API uint32_t kkh_creator_list(const kkh_creator *creator, uint32_t tab, const char *search,
                                  uint32_t *controls, uint32_t capacity);

typedef struct kkh_control_state {
    bool enabled;     /* false for the colour of a garment that is not worn, and the like */
    bool changed;     /* a reset would alter it */
    float value;      /* of a slider */
    float colour[3];  /* sRGB, of a colour */
    char text[48];    /* such as "31 years", "172 cm", "+40", "#c89664" or "Box braids" */
    uint64_t samples; /* of a choice: another number means that pictures of its options are out of date */
} kkh_control_state;

/* All zero for a control that does not exist. */
KKH_API kkh_control_state kkh_creator_state(const kkh_creator *creator, uint32_t control);

/* Whether the look has this swatch, hairstyle or garment. */
KKH_API bool kkh_creator_is_chosen(const kkh_creator *creator, uint32_t control, uint32_t option);

typedef struct kkh_creator_info {
    const kkh_pack *pack;
    const kkh_look *look;
    const char *code;       /* the look's share code */
    const kkh_human *human; /* the preview, as of the last update; another one only if that was `rebuilt` */
    const kkh_body *guest;  /* from kkh_creator_dress_body, or NULL */
    const char *save_path;  /* "" for none */
    float height;           /* of the bare body */
    bool can_undo;
    bool can_redo;
    bool mirrored;
    bool settled; /* the preview equals a fresh bake: no slider is moving, and the hair has regrown */
    /* What the reporter last heard, to show the player. `note_number` counts up with each new one. */
    const char *note;
    uint32_t note_number;
} kkh_creator_info;

/* The pointer lasts as long as the creator, and what it points at is always current. */
KKH_API const kkh_creator_info *kkh_creator_get_info(const kkh_creator *creator);

/* ---- Editing. A control of the wrong kind, or a NaN, is KKH_ERROR_ARGUMENT. ---- */

/* Move a slider or a colour. Calls on one control make one step to undo, until kkh_creator_release or any
 * other edit. The colour of something that is not worn is KKH_ERROR_NOT_FOUND. */
KKH_API kkh_status kkh_creator_drag(kkh_creator *creator, uint32_t control, float value, kkh_error *error);
KKH_API kkh_status kkh_creator_drag_colour(kkh_creator *creator, uint32_t control, const float colour[3],
                                           kkh_error *error);
KKH_API void kkh_creator_release(kkh_creator *creator);

/* Each of these is one step to undo, if it changes anything. `tab` may be KKH_NONE for the whole person.
 * Choosing one of MakeHuman's clothes that is worn takes it off. */
KKH_API kkh_status kkh_creator_choose(kkh_creator *creator, uint32_t control, uint32_t option,
                                      kkh_error *error);
KKH_API kkh_status kkh_creator_reset(kkh_creator *creator, uint32_t control, kkh_error *error);
KKH_API kkh_status kkh_creator_reset_tab(kkh_creator *creator, uint32_t tab, kkh_error *error);
KKH_API kkh_status kkh_creator_randomise(kkh_creator *creator, uint32_t tab, kkh_error *error);

/* False if there was nothing to undo or redo. The last 127 steps are kept. */
KKH_API bool kkh_creator_undo(kkh_creator *creator);
KKH_API bool kkh_creator_redo(kkh_creator *creator);

/* Whether an edit to one side is made to both, as it is at first. The look does not change. */
KKH_API void kkh_creator_set_mirrored(kkh_creator *creator, bool mirrored);

/* Replace the look, in one step, with a share code or with a file that kkh_look_load reads. It is pulled
 * inside the limits. A NULL path is the save's. Loading allocates. */
KKH_API kkh_status kkh_creator_paste(kkh_creator *creator, const char *code, kkh_error *error);
KKH_API kkh_status kkh_creator_load(kkh_creator *creator, const char *path, kkh_error *error);

/* Writes a .mhm if the path ends so, or else a .kkhuman. A NULL path is the save's. The file is replaced
 * whole or not at all, and keeps all that the player did not change: exact values, and keys or lines that are
 * not ours. One that cannot be read, is in another format or is outside the limits is first copied to
 * PATH.bak, with a note. Allocates. */
KKH_API kkh_status kkh_creator_save(const kkh_creator *creator, const char *path, kkh_error *error);

/* Puts the look's hair and clothes on another rigged body, and lists only their controls. The body must last
 * until it is replaced, and outlive the result. NULL goes back to the look's own. Allocates. */
KKH_API kkh_status kkh_creator_dress_body(kkh_creator *creator, const kkh_body *body, kkh_error *error);

/* Bakes, saves, and calls `done`, which may destroy the creator. If the first two fail it is not called.
 * Allocates. */
KKH_API kkh_status kkh_creator_done(kkh_creator *creator, kkh_error *error);

/* ---- The preview ---- */

/* Call it once a frame, with the time since the last call: it brings the preview up to the look, and says
 * what to upload. A drag only moves vertices or colours, and allocates nothing. Other hair or clothes rebuild
 * the body, and so does hair that regrows when a slider has rested for a quarter of a second, or for a whole
 * one if it is still held. If that fails, the preview stays as it was until the next edit. */
KKH_API kkh_status kkh_creator_update(kkh_creator *creator, float seconds, kkh_changes *changes,
                                      kkh_error *error);

/* A camera that orbits `target`. With no yaw or pitch it looks along -Z, at a body's front. */
typedef struct kkh_camera {
    float target[3];
    float distance;
    float yaw;           /* towards +X, the body's left */
    float pitch;         /* upwards */
    float field_of_view; /* from top to bottom */
} kkh_camera;

/* Frames the preview at rest in a picture whose width is `aspect` times its height. The body and back views
 * cost next to nothing. The others read every triangle, so keep the result. */
KKH_API kkh_camera kkh_creator_camera(const kkh_creator *creator, kkh_view view, float aspect);

/* For a picture of a hairstyle or a garment: bakes the person with it alone, and frames it in a square.
 * The human is yours. Allocates. */
KKH_API kkh_human *kkh_creator_sample(const kkh_creator *creator, uint32_t control, uint32_t option,
                                      kkh_camera *camera, kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif
