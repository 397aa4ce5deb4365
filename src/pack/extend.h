/* A pack with more sliders than were cooked into it. */
#ifndef KKH_PACK_EXTEND_H
#define KKH_PACK_EXTEND_H

#include "pack/pack.h"
#include "pack/plain.h"

enum {
    KKH_LONGEST_SLIDER_NAME = 127
};

typedef struct kkh_named_offsets {
    const char *name; /* NULL for none */
    kkh_offsets offsets;
} kkh_named_offsets;

typedef struct kkh_added_slider {
    kkh_slider shown; /* with no range or default, and a `mirror` that counts among the added ones */
    kkh_named_offsets positive;
    kkh_named_offsets negative;
} kkh_added_slider;

/* The result borrows from `cooked`, and copies what it is given. No two sliders or ends may share a name, but
 * that a slider's positive end may have its own. */
kkh_pack *kkh_pack_add_sliders(const kkh_pack *cooked, const kkh_added_slider *added, uint32_t count,
                               kkh_error *error);

#endif
