/* What every asset needs to know of a pack's base mesh. */
#ifndef KKH_MAKEHUMAN_BASE_H
#define KKH_MAKEHUMAN_BASE_H

#include "part/part.h"

enum {
    KKH_BASE_WEIGHTS = 12, /* the most that MakeHuman has on a vertex */
    KKH_ZONE_SAMPLES = 256,
    KKH_ZONE_WORDS = KKH_ZONE_SAMPLES / 64
};

/* The first four are the bits of kkh_asset_zone. */
typedef enum kkh_base_zone {
    KKH_BASE_CHEST,
    KKH_BASE_HIPS,
    KKH_BASE_FEET,
    KKH_BASE_HEAD,
    KKH_BASE_SOLES,
    KKH_BASE_ZONES
} kkh_base_zone;

typedef struct kkh_vertex_weights {
    uint32_t count;
    uint16_t joints[KKH_BASE_WEIGHTS];
    float weights[KKH_BASE_WEIGHTS];
} kkh_vertex_weights;

typedef struct kkh_asset_base {
    /* For each of the pack's vertices: */
    const kkh_vertex_weights *weights; /* summing to 1 */
    const uint32_t *nearest_skin;      /* the pack's vertex on the skin: itself, unless it is a helper's */
    const uint32_t *body_vertex;       /* one of the bare body's that stands for that */
    /* Vertices of the bare body, spread over each zone. */
    uint32_t sample_counts[KKH_BASE_ZONES];
    uint32_t samples[KKH_BASE_ZONES][KKH_ZONE_SAMPLES];
} kkh_asset_base;

/* For a wearer with a pack. It is made once, in the wearer's cache. */
kkh_status kkh_asset_base_get(const kkh_wearer *wearer, const kkh_asset_base **base, kkh_error *error);

/* Adds a weight, in the place of the weakest if there is no room. */
void kkh_vertex_weights_add(kkh_vertex_weights *to, uint32_t joint, float weight);

/* The index of the bare body's surface "skin". */
uint32_t kkh_skin_surface(const kkh_body *body);

#endif
