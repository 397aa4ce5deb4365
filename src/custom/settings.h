/* custom/NAME.json, which says how the slider NAME is shown, and what it is paired with. */
#ifndef KKH_CUSTOM_SETTINGS_H
#define KKH_CUSTOM_SETTINGS_H

#include "base/bytes.h"

enum {
    KKH_SLIDER_SETTINGS_MAX_BYTES = 64 << 10
};

/* Text that the file does not give is NULL. */
typedef struct kkh_slider_settings {
    bool is_ours; /* false for JSON of another format, such as a garment's recipe */
    const char *label;
    const char *description;
    const char *tab;
    const char *negative; /* these two are whole names, "custom/NAME" */
    const char *mirror;
    bool adult_only;
    const char *unknown_key; /* the last one; they are passed over */
} kkh_slider_settings;

kkh_status kkh_slider_settings_read(kkh_arena *arena, kkh_bytes file, kkh_slider_settings *settings,
                                    kkh_error *error);

#endif
