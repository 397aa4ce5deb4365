/* The stable ids by which a share code carries sliders and built-in items. */
#ifndef KKH_LOOK_IDS_H
#define KKH_LOOK_IDS_H

#include "pack/pack.h"

/* KKH_NONE for what has no id. */
uint32_t kkh_name_id(const char *name);
uint32_t kkh_slider_id(const kkh_pack *pack, uint32_t slider);

/* NULL past the last. */
const char *kkh_name_of_id(uint32_t id);
const char *kkh_slider_of_id(uint32_t id);

#endif
