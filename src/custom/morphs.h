/* The morphs in a catalogue's custom/ folder: each .target, each sculpt and each shape key. */
#ifndef KKH_CUSTOM_MORPHS_H
#define KKH_CUSTOM_MORPHS_H

#include "catalogue/files.h"
#include "pack/extend.h"

#define KKH_CUSTOM_PREFIX "custom/"

enum {
    /* In tenths of a millimetre. The sums hold 3.27 m, of which the cooked sliders can take 2.38. */
    KKH_CUSTOM_MAX_OFFSET = 8500
};

typedef struct kkh_custom_morphs {
    kkh_arena *arena;
    const kkh_pack *pack;
    const kkh_reporter *reporter;
    uint32_t count;
    kkh_named_offsets *items; /* named "custom/NAME", each once */
} kkh_custom_morphs;

/* What follows "custom/" in a path, in any case, or NULL. */
const char *kkh_custom_relative(const char *path);

/* Fills in the list, in order of name. A file that is broken is reported and skipped. */
kkh_status kkh_custom_morphs_read(kkh_custom_morphs *morphs, const kkh_asset_files *files, kkh_error *error);

/* Makes "custom/NAME", unless a save or a code could not carry it. */
kkh_status kkh_custom_name(kkh_arena *arena, kkh_span name, const char **full_name, kkh_error *error);

/* The morph's index, or KKH_NONE. */
uint32_t kkh_custom_morph_named(const kkh_custom_morphs *morphs, const char *full_name);

/* Reports the cause as a skipped file and carries on, unless memory ran out. */
kkh_status kkh_custom_skip(const kkh_custom_morphs *morphs, const char *path, kkh_status status,
                           kkh_error *cause, kkh_error *error);

#endif
