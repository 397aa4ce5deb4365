/* The ready creator screen, on Dear ImGui 1.86 or later. See docs/creator.md.
 *
 * It fills the display of the current ImGui context, except for a stage on which the game draws the figure
 * with its own renderer. It leaves ImGui's style alone. Use it on the thread that owns that context, and
 * destroy it first. Its own memory is from the C++ heap. */
#ifndef KKHUMAN_SCREEN_H
#define KKHUMAN_SCREEN_H

#include <kkhuman/kkhuman.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_screen kkh_screen;

/* A texture is whatever your ImGui back end takes as an ImTextureID, and 0 is none. */
typedef struct kkh_screen_renderer {
    /* Makes a texture of RGBA8 pixels, top row first, with linear filtering. */
    uint64_t (*upload)(void *user, const uint8_t *pixels, int width, int height);
    /* Draws a body at rest into a new square texture, top row first. Called at most once a frame. If this is
     * NULL, hairstyles and garments show only their names. */
    uint64_t (*photograph)(void *user, const kkh_body *body, const kkh_camera *camera, int size);
    /* Frees a texture from either of those. No draw list of the current frame uses it. */
    void (*release)(void *user, uint64_t texture);
    void *user;
} kkh_screen_renderer;

typedef struct kkh_screen_options {
    size_t size;
    kkh_screen_renderer renderer;
    const char *font_folder; /* holds Inter-Regular.otf and Inter-SemiBold.otf; NULL means "kkhuman-data" */
    /* What the menu's exports write, with ".glb" or ".mhm" after it. NULL leaves them out. */
    const char *export_path;
    float scale;  /* multiplies the size of everything, as for a television; zero means 1 */
    bool still;   /* start with the figure not moving, for a slow renderer */
    bool scenery; /* your renderer draws the stage's lighting and backdrop, so the player may choose them */
} kkh_screen_options;

/* The creator must outlive the screen, so its `done` callback may destroy neither. */
kkh_screen *kkh_screen_create(kkh_creator *creator, const kkh_screen_options *options, kkh_error *error);
void kkh_screen_destroy(kkh_screen *screen);

/* By their places on an Xbox controller. */
typedef enum kkh_pad_buttons {
    KKH_PAD_A = 1 << 0,
    KKH_PAD_B = 1 << 1,
    KKH_PAD_X = 1 << 2,
    KKH_PAD_Y = 1 << 3,
    KKH_PAD_BACK = 1 << 4,
    KKH_PAD_START = 1 << 5,
    KKH_PAD_LEFT_STICK = 1 << 6,
    KKH_PAD_RIGHT_STICK = 1 << 7,
    KKH_PAD_LEFT_SHOULDER = 1 << 8,
    KKH_PAD_RIGHT_SHOULDER = 1 << 9,
    KKH_PAD_UP = 1 << 10,
    KKH_PAD_DOWN = 1 << 11,
    KKH_PAD_LEFT = 1 << 12,
    KKH_PAD_RIGHT = 1 << 13
} kkh_pad_buttons;

typedef struct kkh_pad {
    uint32_t buttons;    /* the kkh_pad_buttons that are down */
    float left_stick[2]; /* from -1 to 1, rightwards and downwards, with no dead zone taken out */
    float right_stick[2];
    float triggers[2]; /* left and right, from 0 to 1 */
} kkh_pad;

/* Vertices to put in the place of the body's. The arrays start at the range's first. */
typedef struct kkh_swung_vertices {
    kkh_range range;
    const float *positions;
    const float *normals;
} kkh_swung_vertices;

/* What to draw under ImGui's draw data. Lent until the next call on the screen. */
typedef struct kkh_stage {
    float x, y, width, height; /* in ImGui's units, from the top left */
    kkh_camera camera;
    const kkh_body *body;
    kkh_changes changes;   /* what to upload; when it is `rebuilt`, `body` may be another */
    const float *skinning; /* 16 floats for each joint of the body's rig */
    float world[16];       /* turns the figure on the spot */
    /* Swinging hair. If the count is not 0, put these in the place of the body's, after `changes`. */
    kkh_range hair;
    const float *hair_positions;
    const float *hair_normals;
    bool moved; /* false if the last frame's picture of the stage would do */
    const kkh_lighting *lighting;
    const kkh_backdrop *backdrop;
    const float *morph_weights; /* one for each morph, if the face has those and no bones; or else NULL */
    uint32_t cloth_count;       /* swinging skirts, coats and capes, to treat as the hair */
    kkh_swung_vertices cloth[KKH_MAX_SWAY_RANGES];
} kkh_stage;

/* Runs one frame, between ImGui's NewFrame and Render. It reads the mouse and the keyboard from ImGui, and
 * updates the creator. `pad` may be NULL. */
const kkh_stage *kkh_screen_draw(kkh_screen *screen, const kkh_pad *pad);

/* Instead of that, for the scene after Done: a caption over the game, and one button. True when the player
 * presses it, or Escape or B. */
bool kkh_screen_draw_banner(kkh_screen *screen, const kkh_pad *pad, const char *title, const char *text,
                            const char *button);

/* Two fingers on the display: their middle has moved by so much, in ImGui's units, and the gap between them
 * has been multiplied by `spread`. It pans and zooms the stage. One finger is ImGui's mouse; with
 * ImGuiConfigFlags_IsTouchScreen set, the screen shows keys of its own to type on. */
void kkh_screen_pinch(kkh_screen *screen, float across, float down, float spread);

/* Whether the next frame may differ from the last with no input. If not, a game may sleep. */
bool kkh_screen_is_busy(const kkh_screen *screen);

/* Opens a file that was dropped on the window, and tells the player how that went. A save replaces the look.
 * A BVH, or a glTF with animations, is played. Any other mesh is rigged if need be, and can be dressed. A
 * .kkhwords file changes the language. */
void kkh_screen_open(kkh_screen *screen, const char *path);

/* What the last frame showed, for a screen reader, a tutorial or a test. */
typedef struct kkh_widget {
    const char *name;          /* such as "done", "tab:nose", "hair:afro" or a slider's name; or "message" */
    const char *label;         /* its words */
    float x, y, width, height; /* a slider's track, or what can be clicked; all 0 if it is scrolled away */
    bool focused;
} kkh_widget;

/* False past the last. The texts last until the next frame. */
bool kkh_screen_widget(const kkh_screen *screen, uint32_t index, kkh_widget *widget);

#ifdef __cplusplus
}
#endif

#endif
