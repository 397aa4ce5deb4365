/* The one place that decides, from the parts' coverage, what the parts of one person do to each other and to
 * the skin: what is displaced, what the base layer must cover, and what is hidden.
 *
 * None of it depends on the wearer's shape, so it still holds after a reshape. Two things make the rule safe.
 * Guarded skin is never drawn, so none can come through cloth on any body or in any pose. And a triangle over
 * guarded skin is dropped only where other cloth that can be trusted lies over it, so no hole opens. */
#ifndef KKH_PART_LAYERING_H
#define KKH_PART_LAYERING_H

#include "part/coverage.h"

/* The layers of the built-in recipes, for placing other clothes among them. */
enum {
    KKH_LAYER_OVER_BASE = 12,
    KKH_LAYER_SOCKS = 20,
    KKH_LAYER_LEGGINGS = 40,
    KKH_LAYER_SHOES = 45,
    KKH_LAYER_TROUSERS = 46,
    KKH_LAYER_BELT = 47,
    KKH_LAYER_JACKETS = 60
};

/* A part that leaves no room for a garment of these kkh_place bits, or NULL. */
const kkh_part *kkh_displacing_part(const kkh_parts *parts, uint32_t places);

/* Whether hair must keep under one of the parts. */
bool kkh_parts_include_hat(const kkh_parts *parts);

/* A bit for each of the wearer's two guarded zones that the parts leave partly bare, for the base layer to
 * cover. It takes no notice of KKH_BAKE_NO_BASE_LAYER. */
uint32_t kkh_zones_left_bare(const kkh_wearer *wearer, const kkh_skin_map *map, const kkh_part *const *parts,
                             uint32_t count);

typedef struct kkh_layering {
    const kkh_wearer *wearer;
    const kkh_parts *parts;
    const kkh_skin_map *map; /* NULL if the wearer has no pack, or wears nothing that needs it */
    const uint64_t *guarded; /* or NULL */
    size_t words;
    float heel_pitch; /* the most that any shoe needs */
    uint64_t *hidden_skin;
    uint64_t *workspace; /* two sets */
} kkh_layering;

/* For when all the cloth is there. Later parts may still be added. */
kkh_status kkh_layering_start(kkh_arena *arena, const kkh_wearer *wearer, const kkh_parts *parts,
                              kkh_layering *layering, kkh_error *error);

/* Whether a part from `first_part` on replaces the surface of this name. */
bool kkh_is_replaced(const kkh_parts *parts, const char *name, uint32_t first_part);

/* Writes a byte for every vertex of the bare body. A triangle is dropped when all its corners are hidden. It
 * returns false, and may write nothing, if no vertex is. */
bool kkh_find_hidden_skin(const kkh_layering *layering, uint8_t *hidden);

/* The same for a part, as a kkh_part_shape has it. False if memory ran out. */
bool kkh_find_hidden_vertices(kkh_arena *arena, const kkh_layering *layering, const kkh_part *part,
                              const uint8_t **hidden);

#endif
