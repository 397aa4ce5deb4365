/* From morphs to sliders: which are the two ends of one, which are each other's mirror, and how they are
 * shown. */
#ifndef KKH_CUSTOM_SLIDERS_H
#define KKH_CUSTOM_SLIDERS_H

#include "custom/morphs.h"

typedef struct kkh_custom_sliders {
    uint32_t count;
    kkh_added_slider *items; /* in the morphs' arena */
} kkh_custom_sliders;

/* Reads the settings among `files`. Those that are broken are reported and skipped. */
kkh_status kkh_custom_sliders_make(const kkh_custom_morphs *morphs, const kkh_asset_files *files,
                                   kkh_custom_sliders *sliders, kkh_error *error);

#endif
