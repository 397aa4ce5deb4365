/* One closed, even surface around a body of any make. */
#ifndef KKH_GARMENT_MANNEQUIN_SHRINK_WRAP_H
#define KKH_GARMENT_MANNEQUIN_SHRINK_WRAP_H

#include "garment/mannequin/mannequin.h"

typedef struct kkh_wrap_source {
    const kkh_body *body;
    kkh_cloth_point (*point_at)(const void *context, uint32_t vertex);
    const void *context;
} kkh_wrap_source;

/* Fills an empty cloth, given the mannequin's joints and levels. It stays empty if the body sprawls too far.
 */
void kkh_shrink_wrap(const kkh_mannequin *mannequin, const kkh_wrap_source *source, kkh_cloth *wrap);

#endif
