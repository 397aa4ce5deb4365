/* What every loader shares: its options, the files that it refers to, and an allowance of work. */
#ifndef KKH_IO_LOAD_H
#define KKH_IO_LOAD_H

#include "io/folder.h"

#include <kkhuman/io.h>

enum {
    KKH_LOAD_MAX_BYTES = 512 << 20, /* of a file and all that it refers to */
    KKH_LOAD_MAX_FILES = 1024,
    /* A file may unpack to this much, and to this many bytes more for each of its own. */
    KKH_LOAD_FREE_BYTES = 32 << 20,
    KKH_LOAD_GROWTH = 32
};

typedef struct kkh_load {
    kkh_load_options options;
    const char *name;   /* never NULL */
    const char *folder; /* resolved; NULL for a file in memory */
    kkh_bytes bytes;
    kkh_arena scratch; /* released when the load ends */
    kkh_error *error;  /* never NULL */
    uint64_t bytes_read;
    uint64_t bytes_spent;
    uint32_t file_count;
    struct kkh_loaded_file *files;
    bool any_extension; /* the loader itself handles whatever glTF extensions the file requires */
} kkh_load;

/* Sets *result only if it succeeds. Its errors get the file's name in front. */
typedef kkh_status kkh_loader(kkh_load *load, void *result);

kkh_status kkh_load_path(const char *path, const kkh_load_options *options, kkh_loader *loader, void *result,
                         kkh_error *error);
kkh_status kkh_load_memory(const void *data, size_t size, const kkh_load_options *options, kkh_loader *loader,
                           void *result, kkh_error *error);

typedef kkh_status kkh_fetcher(kkh_load *load, kkh_span folder, kkh_span reference, kkh_bytes *bytes);

/* Another file, in the scratch arena. It is read once however often it is asked for. */
kkh_status kkh_load_reference(kkh_load *load, kkh_span folder, kkh_span reference, kkh_bytes *bytes);

/* The same for an image whose path may be that of its author's machine. If the path fails, its last folder
 * and file name are tried under `folder`, and then the file name alone. */
kkh_status kkh_load_texture(kkh_load *load, kkh_span folder, kkh_span reference, kkh_bytes *bytes);

/* Call before making or walking count x size bytes, wherever a file can ask for the same data many times. */
kkh_status kkh_load_spend(kkh_load *load, uint64_t count, uint64_t size);

/* Reports the error in load->error as a note and carries on, unless memory or a limit ran out. */
kkh_status kkh_load_forgive(kkh_load *load, kkh_status status, const char *subject, const char *consequence);

/* "image/png", "image/jpeg", or NULL for anything else. */
const char *kkh_image_type(kkh_bytes bytes);

/* Copies a PNG's or a JPEG's bytes into `arena`. */
kkh_status kkh_load_image(kkh_load *load, kkh_arena *arena, const char *name, kkh_bytes bytes,
                          const kkh_image **image);

#endif
