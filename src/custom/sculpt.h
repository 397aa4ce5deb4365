/* Morphs from a glTF or an OBJ that holds the default body: its shape keys, or else how it differs from ours.
 */
#ifndef KKH_CUSTOM_SCULPT_H
#define KKH_CUSTOM_SCULPT_H

#include "pack/pack.h"
#include "pack/plain.h"

#include <kkhuman/io.h>

/* Is given each morph, which lasts only for the call. `key` is the shape key's name, or "" for a sculpt. */
typedef struct kkh_sculpt_sink {
    kkh_status (*add)(void *user, const char *key, kkh_offsets offsets, kkh_error *error);
    void *user;
} kkh_sculpt_sink;

kkh_status kkh_sculpt_read(const kkh_pack *pack, kkh_bytes file, const kkh_load_options *options,
                           kkh_sculpt_sink sink, kkh_error *error);

#endif
