/* References from one file to another, kept inside a folder. */
#ifndef KKH_IO_FOLDER_H
#define KKH_IO_FOLDER_H

#include "base/file.h"
#include "base/text.h"

/* The last part of a path, the same with no extension, and all before it, with its final slash. */
kkh_span kkh_path_file(kkh_span path);
kkh_span kkh_path_stem(kkh_span path);
kkh_span kkh_path_folder(kkh_span path);

/* Without the spaces and the double quotes around it. */
kkh_span kkh_path_unquoted(kkh_span path);

/* Whether two paths are spelt alike, with slashes of either kind. */
bool kkh_path_equals(const char *a, const char *b);

/* Where `reference` leads from `folder`, which is a clean relative path and may be empty: forward slashes, no
 * "." and no "..". One that is absolute or climbs above the start is KKH_ERROR_FORMAT. */
kkh_status kkh_path_follow(kkh_arena *arena, kkh_span folder, kkh_span reference, const char **path,
                           kkh_error *error);

/* The folder's absolute path with links resolved, or NULL when out of memory. Empty is the current folder. */
const char *kkh_folder_resolve(kkh_arena *arena, kkh_span folder);

/* Finds a clean relative `path` under a resolved `root`. KKH_ERROR_NOT_FOUND if nothing is there, and
 * KKH_ERROR_FORMAT if a link leads out of `root`. */
kkh_status kkh_folder_locate(kkh_arena *arena, const char *root, const char *path, const char **full_path,
                             kkh_file_kind *kind, kkh_error *error);

/* Locates and reads it. Pipes and devices are refused, since they may never end. */
kkh_status kkh_folder_read(kkh_arena *arena, const char *root, const char *path, size_t max_size,
                           kkh_bytes *bytes, kkh_error *error);

#endif
