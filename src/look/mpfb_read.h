/* The JSON presets of MPFB2, MakeHuman's add-on for Blender. */
#ifndef KKH_LOOK_MPFB_READ_H
#define KKH_LOOK_MPFB_READ_H

#include "base/json.h"
#include "look/look.h"

bool kkh_is_mpfb_preset(const cJSON *root);

/* Fills a default look. What it cannot use gets a note, but for Blender's material and rig settings. */
void kkh_look_read_mpfb(kkh_look *look, const cJSON *root, const kkh_reporter *reporter);

#endif
