/* The face's art values, from assets/. */
#ifndef KKH_FACE_ART_H
#define KKH_FACE_ART_H

#include "base/cache.h"
#include "base/json.h"
#include "look/look.h"

/* Parses the built-in file at `path`, which must exist. Free it with cJSON_Delete. */
kkh_status kkh_face_art_parse(const char *path, const kkh_allocator *allocator, cJSON **json,
                              kkh_error *error);

enum {
    KKH_BROW_STATIONS = 6
};

/* A shape of brows or of lashes. All shapes share one texture and one mesh. */
typedef struct kkh_brow_shape {
    const char *name, *label;
    /* At even steps along the brow from the nose's end: how far it is raised, in millimetres, and how many
     * times as thick it is. */
    float rises[KKH_BROW_STATIONS], thicknesses[KKH_BROW_STATIONS];
    float length;   /* of lashes, as a factor */
    float fullness; /* of the second layer, from 0 to 1; below 0 it follows the gender */
} kkh_brow_shape;

typedef struct kkh_brow_shapes {
    uint32_t count;
    kkh_brow_shape *items;
} kkh_brow_shapes;

/* `slot` is KKH_LOOK_BROWS or KKH_LOOK_LASHES. */
kkh_status kkh_brow_shapes_list(kkh_arena *arena, kkh_look_slot slot, kkh_brow_shapes *shapes,
                                kkh_error *error);

/* The built-in shape that the look's item names, in any letter case, from the cache; or NULL. */
kkh_status kkh_brow_shape_find(kkh_cache *cache, const kkh_look_item *item, const kkh_brow_shape **shape,
                               kkh_error *error);

#endif
