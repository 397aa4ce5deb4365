/* What a file's first bytes say that it is, for the messages of readers that cannot use it. */
#ifndef KKH_BASE_SIGNATURE_H
#define KKH_BASE_SIGNATURE_H

#include "base/error.h"

/* KKH_ERROR_FORMAT for the stub that a clone made without Git LFS has in the place of a large file. */
kkh_status kkh_refuse_lfs_pointer(const void *data, size_t size, kkh_error *error);

/* Binary or text. */
bool kkh_is_fbx(const void *data, size_t size);

/* KKH_ERROR_UNSUPPORTED for a well-known model format that the library does not read, with what to do. */
kkh_status kkh_refuse_foreign_model(const void *data, size_t size, kkh_error *error);

#endif
