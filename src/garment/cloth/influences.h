/* Short lists of weighted joints or points, which stay short as they are blended. */
#ifndef KKH_GARMENT_CLOTH_INFLUENCES_H
#define KKH_GARMENT_CLOTH_INFLUENCES_H

#include "base/error.h"

enum {
    KKH_MOST_INFLUENCES = 8
};

/* The strongest few, strongest first. */
typedef struct kkh_influences {
    uint32_t count;
    uint32_t ids[KKH_MOST_INFLUENCES];
    float weights[KKH_MOST_INFLUENCES];
} kkh_influences;

/* When the list is full, the weakest drops out. */
void kkh_influences_add(kkh_influences *list, uint32_t id, float weight);
void kkh_influences_add_all(kkh_influences *list, const kkh_influences *other, float weight);

/* Keeps the `most` strongest, and scales them to sum to 1. */
void kkh_influences_normalise(kkh_influences *list, uint32_t most);
kkh_influences kkh_influences_blend(const kkh_influences *from, const kkh_influences *to, float share);

/* A list of joints as a vertex's skin weights. */
void kkh_influences_keep_four(const kkh_influences *list, uint16_t joints[4], float weights[4]);

#endif
