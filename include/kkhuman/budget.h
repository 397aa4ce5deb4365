/* Budgets: limits on what one person costs a renderer. Name them in kkh_bake_options. See docs/budgets.md. */
#ifndef KKHUMAN_BUDGET_H
#define KKHUMAN_BUDGET_H

#include "body.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KKH_MAX_BUDGETS 4

typedef enum kkh_budget_flags {
    KKH_BUDGET_NO_BLENDING = 1, /* blended surfaces are masked instead, so nothing needs sorting */
    /* The human keeps its bodies and frees the state that made them, if all its budgets say so. Its hair
     * cannot swing, and kkh_reshape does the work of kkh_restyle. */
    KKH_BUDGET_LEAN = 2
} kkh_budget_flags;

/* Zero it and set `size`, as with options, or change a copy of a named one. A limit of zero is no limit. */
typedef struct kkh_budget {
    size_t size;
    uint32_t triangles;     /* at least 200 */
    uint32_t draws;         /* surfaces */
    uint32_t joints;        /* at least 16 */
    uint32_t texture_bytes; /* of the body's distinct images, as RGBA8 with no mipmaps; at least 20,000 */
    uint32_t flags;         /* kkh_budget_flags */
} kkh_budget;

typedef enum kkh_budget_name {
    KKH_BUDGET_DESKTOP = 0, /* 32,000 triangles, 4 draws, 75 joints, 30 MB */
    KKH_BUDGET_MOBILE = 1,  /* 7,500 triangles, 1 draw, 75 joints, 7.5 MB, no blending */
    KKH_BUDGET_CROWD = 2    /* 3,000 triangles, 1 draw, 32 joints, 40 KB, no blending, lean */
} kkh_budget_name;

/* NULL past the last. Static data; any thread. */
KKH_API const kkh_budget *kkh_budget_named(kkh_budget_name name);

/* A budget that merges surfaces must read their images. The library reads PNG files itself, and asks this for
 * JPEG: write `width` x `height` RGBA8 pixels, top row first, or return false if the file is damaged. It runs
 * on the thread that bakes. */
typedef struct kkh_image_decoder {
    bool (*decode)(void *user, const kkh_image *file, uint32_t width, uint32_t height, uint8_t *pixels);
    void *user;
} kkh_image_decoder;

#ifdef __cplusplus
}
#endif

#endif
