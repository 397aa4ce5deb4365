/* The binary container of a .glb. */
#ifndef KKH_EXPORT_CONTAINER_H
#define KKH_EXPORT_CONTAINER_H

#include "base/bytes.h"

/* A file of these two chunks. `binary` is a multiple of 4 bytes long, and may be empty. */
kkh_buffer *kkh_glb_join(kkh_bytes json, kkh_bytes binary, const kkh_allocator *allocator, kkh_error *error);

#endif
