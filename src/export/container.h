/* The binary container of a .glb. */
#ifndef KKH_EXPORT_CONTAINER_H
#define KKH_EXPORT_CONTAINER_H

#include "base/bytes.h"

/* Makes a file of these two chunks in the memory of `binary`, which is a multiple of 4 bytes long, may be
 * empty, and is used up. */
kkh_buffer *kkh_glb_join(kkh_bytes json, kkh_writer *binary, kkh_error *error);

#endif
