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
    /* The file of named people. NULL means "cast.kkhcast" in the save's folder, or none if there is no save,
     * and "" means none. It is first written when someone joins it. */
    const char *cast_path;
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
    KKH_VIEW_HAIR = 5, /* the head and shoulders, from half way to the side */
    KKH_VIEW_FEET = 6
} kkh_view;

typedef struct kkh_tab {
    const char *name; /* a key for icons and translations, such as "nose" */
    const char *label;
    kkh_view view;
    bool paged;        /* its sections are long, and best shown one at a time */
    const char *group; /* a heading that a run of tabs shares */
} kkh_tab;

typedef enum kkh_control_kind {
    KKH_CONTROL_SLIDER = 0,
    KKH_CONTROL_COLOUR = 1, /* any colour; its options are swatches */
    /* Its options are best shown as pictures. They are items, such as hairstyles, of which the first is none;
     * or presets, outfits or people. One that is called "others" draws the rest anew. */
    KKH_CONTROL_CHOICE = 2,
    KKH_CONTROL_SWITCHES = 3 /* choosing an option turns it on or off, as with the locks of random people */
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
    kkh_view view; /* that shows what it changes */
} kkh_control;

/* NULL past the last. They stay as they are for the creator's life, unless it loads other words. */
KKH_API const kkh_tab *kkh_creator_tab(const kkh_creator *creator, uint32_t tab);
KKH_API const kkh_control *kkh_creator_control(const kkh_creator *creator, uint32_t control);

/* The control with exactly this name, or KKH_NONE. */
KKH_API uint32_t kkh_creator_find(const kkh_creator *creator, const char *name);

/* Writes up to `capacity` of the controls to show now, in order, and returns how many there are. `tab` may be
 * KKH_NONE for all tabs. `search` is NULL, or words that each begin a word of the control's labels, section,
 * tab or options, or a synonym, whatever the case and accents; failing that, of its description. A mirrored
 * pair is listed once unless its sides differ, and adult-only sliders from 18. */
KKH_API uint32_t kkh_creator_list(const kkh_creator *creator, uint32_t tab, const char *search,
                                  uint32_t *controls, uint32_t capacity);

/* Likewise for the options of a control: those that the search names, or all if it names none. */
KKH_API uint32_t kkh_creator_list_options(const kkh_creator *creator, uint32_t control, const char *search,
                                          uint32_t *options, uint32_t capacity);

typedef struct kkh_control_state {
    bool enabled;     /* false for the colour of a garment that is not worn, and the like */
    bool changed;     /* a reset would alter it */
    bool uneven;      /* of a pair whose sides are both listed: say which side this is */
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
    bool has_save;         /* the save's file was there at the start, or has been written since */
    uint32_t hidden;       /* the kkh_hidden that were asked for */
    bool uncovered;        /* kkh_creator_uncover has left something off the preview */
    const char *cast_path; /* "" for none */
    uint32_t person;       /* who of the cast is being edited, or KKH_NONE */
    bool person_changed;   /* the look is no longer as the cast has it */
    const char *deleted;   /* the name of whom KKH_CAST_RESTORE would bring back, or NULL */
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

/* Sets a slider or a colour from what a player typed, in the units of its `text`: "31", "-40", "#c89664",
 * "172", "1,72 m" or "5 ft 8". It is one step. A value out of reach gives the nearest, with a note, and
 * anything else is KKH_ERROR_FORMAT. */
KKH_API kkh_status kkh_creator_type(kkh_creator *creator, uint32_t control, const char *text,
                                    kkh_error *error);

/* Each of these is one step to undo, if it changes anything. `tab` may be KKH_NONE for the whole person, of
 * whom a random draw keeps what the control "locks" has locked. A garment takes the dye and the fit of the
 * last one in its place, and what a dress displaced comes back when it goes. Choosing a mark or one of
 * MakeHuman's clothes that is worn takes it off. */
KKH_API kkh_status kkh_creator_choose(kkh_creator *creator, uint32_t control, uint32_t option,
                                      kkh_error *error);
KKH_API kkh_status kkh_creator_reset(kkh_creator *creator, uint32_t control, kkh_error *error);
KKH_API kkh_status kkh_creator_reset_tab(kkh_creator *creator, uint32_t tab, kkh_error *error);
KKH_API kkh_status kkh_creator_randomise(kkh_creator *creator, uint32_t tab, kkh_error *error);

/* A part of the figure. Lent until the next kkh_creator_point. */
typedef struct kkh_spot {
    const char *label;    /* such as "Nose" */
    uint32_t control;     /* to show when it is clicked, or KKH_NONE */
    float point[3];       /* on the skin; it follows a pull */
    bool at_limit;        /* a pull can bring it no nearer to the pointer */
    const float *weights; /* to light it by: from 0 to 1, for each vertex that the preview had then */
} kkh_spot;

/* Finds the part under a ray, through hair and clothes. The ray is in the space of the preview's body, and
 * `posed` has 3 floats for each of its vertices as you draw them, or is NULL at rest. It ends any drag. NULL
 * for a miss, and for a guest. Allocates when the preview has grown. The first call takes tens of
 * milliseconds, so make one as your UI opens. */
KKH_API const kkh_spot *kkh_creator_point(kkh_creator *creator, const float *posed, const float origin[3],
                                          const float direction[3]);

/* Moves the sliders so that the spot comes to lie on this ray. Hold the pose still meanwhile. Calls make one
 * step, as those of a drag do. Without a spot it is KKH_ERROR_ARGUMENT. */
KKH_API kkh_status kkh_creator_pull(kkh_creator *creator, const float origin[3], const float direction[3],
                                    kkh_error *error);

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
 * PATH.bak, with a note. Someone else in the game's save first joins the cast, unless they are in it.
 * So it changes the cast and the info, although `creator` is const. Allocates. */
KKH_API kkh_status kkh_creator_save(const kkh_creator *creator, const char *path, kkh_error *error);

/* Puts the look's hair and clothes on another rigged body, and lists only their controls. The body must last
 * until it is replaced, and outlive the result. NULL goes back to the look's own. Allocates. */
KKH_API kkh_status kkh_creator_dress_body(kkh_creator *creator, const kkh_body *body, kkh_error *error);

/* Bakes, saves, and calls `done`, which may destroy the creator. If the first two fail it is not called.
 * Allocates. */
KKH_API kkh_status kkh_creator_done(kkh_creator *creator, kkh_error *error);

/* ---- The preview ---- */

typedef enum kkh_hidden {
    KKH_HIDE_HAIR = 1, /* with the beard */
    KKH_HIDE_CLOTHES = 2
} kkh_hidden;

/* Leaves kkh_hidden things off the preview, until the player next edits one. The look keeps them.
 * Under 18 the body stays covered, as in any bake. */
KKH_API void kkh_creator_hide(kkh_creator *creator, uint32_t hidden);

/* Also leaves off whatever covers the part that a slider moves, such as long hair over an ear. Call it when
 * the player takes hold of a slider or a spot, and with KKH_NONE, which puts it all back, when they leave the
 * tab. Allocates. */
KKH_API kkh_status kkh_creator_uncover(kkh_creator *creator, uint32_t control, kkh_error *error);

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

/* For a picture of a choice's option: bakes the person with it, and frames it in a square. The human is
 * yours. Allocates. */
KKH_API kkh_human *kkh_creator_sample(const kkh_creator *creator, uint32_t control, uint32_t option,
                                      kkh_camera *camera, kkh_error *error);

/* Lights to try the person under, and backdrops, for your renderer to draw. */
typedef struct kkh_light {
    float yaw; /* of where it shines from, as a camera's, and counted from the camera's own */
    float pitch;
    float colour[3]; /* linear; 1 shows a surface that faces it in its own colour */
} kkh_light;

typedef struct kkh_lighting {
    const char *name;
    const char *label;
    kkh_light lights[3]; /* key, fill and rim */
    float sky[3];        /* linear ambient light from above, and from below */
    float ground[3];
} kkh_lighting;

typedef struct kkh_backdrop {
    const char *name;
    const char *label;
    float top[3]; /* sRGB, at the picture's edges */
    float bottom[3];
} kkh_backdrop;

/* NULL past the last. Lent as the tabs are. */
KKH_API const kkh_lighting *kkh_creator_lighting(const kkh_creator *creator, uint32_t index);
KKH_API const kkh_backdrop *kkh_creator_backdrop(const kkh_creator *creator, uint32_t index);

/* ---- The cast: named people, kept in one file ---- */

typedef struct kkh_person {
    const char *name; /* up to 64 bytes of printable UTF-8, and unlike the others' */
    const char *code;
} kkh_person;

/* NULL past the last. Lent until the cast is next edited, or the look saved. */
KKH_API const kkh_person *kkh_creator_person(const kkh_creator *creator, uint32_t person);

typedef enum kkh_cast_action {
    KKH_CAST_OPEN = 0,    /* makes them the look, in one step to undo */
    KKH_CAST_ADD = 1,     /* "save as": the look joins the cast as `name`; takes no `person` */
    KKH_CAST_REPLACE = 2, /* gives them the look */
    KKH_CAST_DUPLICATE = 3,
    KKH_CAST_RENAME = 4,
    KKH_CAST_DELETE = 5,
    KKH_CAST_RESTORE = 6,  /* takes back the last of up to 16 deletions; takes no `person` */
    KKH_CAST_AS_PARENT = 7 /* makes them the family tab's first parent, and that one its second */
} kkh_cast_action;

/* Only adding and renaming read `name`. A name that is taken gets a number after it, so nobody is replaced.
 * Each change reads the file again, and replaces it whole or not at all. Allocates. */
KKH_API kkh_status kkh_creator_edit_cast(kkh_creator *creator, kkh_cast_action action, uint32_t person,
                                         const char *name, kkh_error *error);

/* As kkh_creator_sample, for the head and shoulders of one of the cast. */
KKH_API kkh_human *kkh_creator_portrait(const kkh_creator *creator, uint32_t person, kkh_camera *camera,
                                        kkh_error *error);

/* ---- Languages ---- */

/* Gives all tabs, controls and options the words of a .kkhwords file; those that it lacks are English. NULL
 * goes back to English. Every text that was lent before ends here. Allocates. */
KKH_API kkh_status kkh_creator_load_words(kkh_creator *creator, const char *path, kkh_error *error);
KKH_API kkh_status kkh_creator_load_words_memory(kkh_creator *creator, const void *data, size_t size,
                                                 kkh_error *error);

/* The file's words for a text of your own UI, or else `english` itself. Lent until other words are loaded. */
KKH_API const char *kkh_creator_translate(const kkh_creator *creator, const char *english);

#ifdef __cplusplus
}
#endif

#endif
