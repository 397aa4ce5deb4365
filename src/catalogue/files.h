/* The files of a catalogue, on a disk or in memory. */
#ifndef KKH_CATALOGUE_FILES_H
#define KKH_CATALOGUE_FILES_H

#include "io/folder.h"

#include <kkhuman/dress.h>

enum {
    KKH_ASSETS_MAX_FILES = 1 << 18,
    KKH_ASSETS_MAX_DEPTH = 16,
    KKH_ASSET_MAX_BYTES = 128 << 20 /* of any one file */
};

typedef struct kkh_asset_files {
    const char *root; /* resolved; NULL for files in memory */
    uint32_t count;
    kkh_memory_file *items; /* with clean relative paths, in order whatever their case */
} kkh_asset_files;

/* A total order in which names that differ only in case are neighbours. */
int kkh_asset_name_order(const char *a, const char *b);

kkh_status kkh_asset_files_from_folder(kkh_arena *arena, const char *folder, const kkh_reporter *reporter,
                                       kkh_asset_files *files, kkh_error *error);
kkh_status kkh_asset_files_from_memory(kkh_arena *arena, const kkh_memory_file *given, size_t count,
                                       const kkh_reporter *reporter, kkh_asset_files *files,
                                       kkh_error *error);

/* Many assets were made where case does not matter, so a path that differs only in that is found too. */
const kkh_memory_file *kkh_asset_files_find(const kkh_asset_files *files, const char *path);

/* The material or texture that a file names. These may be shared, as MakeHuman's eyes share theirs, so they
 * may lie anywhere in the catalogue: as in MakeHuman, a path starts beside `from` or at the top, with or
 * without "data/". Failing that, as for a place on its author's disk, the file's name alone is looked for
 * beside `from`. Nothing outside the catalogue is ever found. */
kkh_status kkh_asset_files_follow(const kkh_asset_files *files, const kkh_memory_file *from,
                                  kkh_span reference, kkh_arena *scratch, const kkh_memory_file **file,
                                  kkh_error *error);

/* Bytes from a disk go into `arena`; those in memory are not copied. */
kkh_status kkh_asset_files_read(const kkh_asset_files *files, const kkh_memory_file *file, kkh_arena *arena,
                                kkh_bytes *bytes, kkh_error *error);

/* Its first `most` bytes, or all that it has. */
kkh_status kkh_asset_files_read_start(const kkh_asset_files *files, const kkh_memory_file *file, size_t most,
                                      kkh_arena *arena, kkh_bytes *bytes, kkh_error *error);

/* Reports the error as a skipped file and carries on, unless memory ran out. */
kkh_status kkh_asset_skip(const kkh_reporter *reporter, const char *subject, kkh_status status,
                          const kkh_error *cause, kkh_error *error);

#endif
