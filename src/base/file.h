/* Whole files and folders. Paths are UTF-8 on every platform, and every message names its path. */
#ifndef KKH_BASE_FILE_H
#define KKH_BASE_FILE_H

#include "base/bytes.h"

typedef enum kkh_file_kind {
    KKH_FILE_ABSENT,
    KKH_FILE_REGULAR,
    KKH_FILE_FOLDER,
    KKH_FILE_SPECIAL /* a pipe or a device */
} kkh_file_kind;

kkh_file_kind kkh_file_kind_of(const char *path);

/* Reads a file of at most `max_size` bytes into `arena`. A zero byte follows them. */
kkh_status kkh_file_read(const char *path, size_t max_size, kkh_arena *arena, kkh_bytes *bytes,
                         kkh_error *error);

/* Replaces the file whole or not at all, through a temporary file beside it. The file keeps its permissions,
 * and a read-only one is refused. */
kkh_status kkh_file_replace(const char *path, const void *data, size_t size, kkh_error *error);

/* Makes the folder, and those above it, unless they are there. */
kkh_status kkh_folder_make(const char *path, kkh_error *error);

/* The names in a folder, in strcmp order, without those that start with a dot. */
kkh_status kkh_folder_list(const char *path, kkh_arena *arena, const char ***names, size_t *count,
                           kkh_error *error);

/* "folder/name", or NULL when out of memory. */
char *kkh_path_join(kkh_arena *arena, const char *folder, const char *name);

#endif
