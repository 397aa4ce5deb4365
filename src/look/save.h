/* The readers and writers of saves. A reader fills a default look. A writer also writes whatever `source`,
 * the save that the look was loaded from, holds and a look has no place for. `source` may be empty. */
#ifndef KKH_LOOK_SAVE_H
#define KKH_LOOK_SAVE_H

#include "look/look.h"

enum {
    KKH_MAX_SAVE_BYTES = 1 << 20
};

/* `is_preset` says whether the JSON was MPFB2's and not ours. */
kkh_status kkh_look_read_json(kkh_look *look, kkh_span save, bool *is_preset, const kkh_reporter *reporter,
                              kkh_error *error);
kkh_status kkh_look_write_json(const kkh_look *look, kkh_span source, kkh_writer *out, kkh_error *error);

/* The lines of a .mhm that are not part of the look. */
typedef struct kkh_mhm_others {
    kkh_writer lines;
    size_t head_size; /* of those that stood before the look's first line */
    bool has_subdivide;
    bool has_hide_faces;
} kkh_mhm_others;

/* `others` may be NULL. */
kkh_status kkh_look_read_mhm(kkh_look *look, kkh_span save, kkh_mhm_others *others,
                             const kkh_reporter *reporter, kkh_error *error);
kkh_status kkh_look_write_mhm(const kkh_look *look, kkh_span source, kkh_writer *out, kkh_error *error);

/* Whether MakeHuman has a line of the form "SLOT NAME UUID" for the slot. */
static inline bool kkh_mhm_has_line(kkh_look_slot slot)
{
    return slot != KKH_LOOK_SKIN && slot <= KKH_LOOK_CLOTHES;
}

#define KKH_MHM_SIGNATURE "# Written by libkkhuman"

#endif
