#include "io/load.h"

#include "base/signature.h"
#include "image/image.h"

#include <string.h>

typedef struct kkh_loaded_file {
    const char *path;
    kkh_bytes bytes;
} loaded_file;

static kkh_status fail_too_large(kkh_load *load)
{
    return kkh_fail(load->error, KKH_ERROR_TOO_LARGE, "larger than the limit of %d bytes",
                    KKH_LOAD_MAX_BYTES);
}

static kkh_status check_bytes(kkh_load *load)
{
    if (load->bytes.size == 0)
        return kkh_fail(load->error, KKH_ERROR_FORMAT, "the file is empty");
    if (load->bytes.size > KKH_LOAD_MAX_BYTES)
        return fail_too_large(load);
    KKH_TRY(kkh_refuse_lfs_pointer(load->bytes.data, load->bytes.size, load->error));
    return kkh_refuse_foreign_model(load->bytes.data, load->bytes.size, load->error);
}

static kkh_status run(kkh_load *load, kkh_loader *loader, void *result)
{
    load->bytes_read = load->bytes.size;
    kkh_status status = check_bytes(load);
    if (status == KKH_OK)
        status = loader(load, result);
    if (status != KKH_OK)
        kkh_error_locate(load->error, "%s", load->name);
    return status;
}

static kkh_status finish(kkh_load *load, kkh_status status, kkh_error *error)
{
    kkh_arena_release(&load->scratch);
    if (status != KKH_OK && error)
        *error = *load->error;
    return status;
}

kkh_status kkh_load_path(const char *path, const kkh_load_options *options, kkh_loader *loader, void *result,
                         kkh_error *error)
{
    kkh_error own_error = {0};
    kkh_load load = {.name = path, .error = &own_error};
    KKH_TRY(kkh_read_options(&load.options, sizeof load.options, options, error));
    load.scratch = kkh_arena_make(&load.options.allocator);
    kkh_status status = kkh_file_read(path, KKH_LOAD_MAX_BYTES, &load.scratch, &load.bytes, load.error);
    if (status == KKH_OK) {
        load.options.name = path;
        load.folder = kkh_folder_resolve(&load.scratch, kkh_path_folder(kkh_span_of(path)));
        status = load.folder ? run(&load, loader, result) : kkh_fail_memory(load.error);
    }
    return finish(&load, status, error);
}

kkh_status kkh_load_memory(const void *data, size_t size, const kkh_load_options *options, kkh_loader *loader,
                           void *result, kkh_error *error)
{
    kkh_error own_error = {0};
    kkh_load load = {.bytes = {data, size}, .error = &own_error};
    if (!data && size > 0)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the data is NULL");
    KKH_TRY(kkh_read_options(&load.options, sizeof load.options, options, error));
    load.name = load.options.name ? load.options.name : "memory";
    load.scratch = kkh_arena_make(&load.options.allocator);
    return finish(&load, run(&load, loader, result), error);
}

static kkh_status fetch(kkh_load *load, const char *path, kkh_bytes *bytes)
{
    const size_t room = (size_t)(KKH_LOAD_MAX_BYTES - load->bytes_read);
    if (load->folder)
        return kkh_folder_read(&load->scratch, load->folder, path, room, bytes, load->error);
    const kkh_file_source *source = &load->options.files;
    const void *data = NULL;
    size_t size = 0;
    if (!source->read)
        return kkh_fail(load->error, KKH_ERROR_NOT_FOUND, "\"%s\" is missing: the options give no files",
                        path);
    if (!source->read(source->user, path, &data, &size) || (!data && size > 0))
        return kkh_fail(load->error, KKH_ERROR_NOT_FOUND, "\"%s\" is missing", path);
    if (size > room)
        return fail_too_large(load);
    *bytes = (kkh_bytes){kkh_arena_copy(&load->scratch, data, size, 1), size};
    return bytes->data ? KKH_OK : kkh_fail_memory(load->error);
}

kkh_status kkh_load_reference(kkh_load *load, kkh_span folder, kkh_span reference, kkh_bytes *bytes)
{
    const char *path = NULL;
    KKH_TRY(kkh_path_follow(&load->scratch, folder, reference, &path, load->error));
    for (uint32_t at = 0; at < load->file_count; at++) {
        if (strcmp(load->files[at].path, path) == 0) {
            *bytes = load->files[at].bytes;
            return KKH_OK;
        }
    }
    if (load->file_count == KKH_LOAD_MAX_FILES)
        return kkh_fail(load->error, KKH_ERROR_TOO_LARGE, "refers to over %d files", KKH_LOAD_MAX_FILES);
    loaded_file *files = kkh_arena_grow(&load->scratch, load->files, load->file_count + 1, sizeof *files);
    if (!files)
        return kkh_fail_memory(load->error);
    load->files = files;
    KKH_TRY(fetch(load, path, bytes));
    load->bytes_read += bytes->size;
    if (kkh_refuse_lfs_pointer(bytes->data, bytes->size, load->error) != KKH_OK) {
        kkh_error_locate(load->error, "%s", path);
        return KKH_ERROR_FORMAT;
    }
    files[load->file_count++] = (loaded_file){path, *bytes};
    return KKH_OK;
}

kkh_status kkh_load_texture(kkh_load *load, kkh_span folder, kkh_span reference, kkh_bytes *bytes)
{
    const kkh_status status = kkh_load_reference(load, folder, reference, bytes);
    const kkh_span file = kkh_path_file(reference);
    if ((status != KKH_ERROR_NOT_FOUND && status != KKH_ERROR_FORMAT) || file.length == reference.length)
        return status;
    const kkh_error first = *load->error;
    const kkh_span last_folder =
        kkh_path_file((kkh_span){reference.start, reference.length - file.length - 1});
    const kkh_span tails[2] = {{last_folder.start, last_folder.length + 1 + file.length}, file};
    for (size_t at = 0; at < 2; at++) {
        const kkh_status retried = kkh_load_reference(load, folder, tails[at], bytes);
        if (retried != KKH_ERROR_NOT_FOUND && retried != KKH_ERROR_FORMAT)
            return retried;
    }
    *load->error = first;
    return status;
}

kkh_status kkh_load_spend(kkh_load *load, uint64_t count, uint64_t size)
{
    load->bytes_spent += count * size;
    if (load->bytes_spent <= KKH_LOAD_FREE_BYTES + KKH_LOAD_GROWTH * load->bytes_read)
        return KKH_OK;
    return kkh_fail(load->error, KKH_ERROR_TOO_LARGE, "unpacks to over %d times its own size",
                    KKH_LOAD_GROWTH);
}

kkh_status kkh_load_forgive(kkh_load *load, kkh_status status, const char *subject, const char *consequence)
{
    if (status == KKH_OK || status == KKH_ERROR_MEMORY || status == KKH_ERROR_TOO_LARGE)
        return status;
    kkh_note(&load->options.reporter, status == KKH_ERROR_NOT_FOUND ? KKH_NOTE_MISSING : KKH_NOTE_SKIPPED,
             subject, "%s: %s; %s.", load->name, load->error->message, consequence);
    return KKH_OK;
}

const char *kkh_image_type(kkh_bytes bytes)
{
    if (bytes.size > 8 && memcmp(bytes.data, "\x89PNG\r\n\x1A\n", 8) == 0)
        return "image/png";
    return bytes.size > 3 && memcmp(bytes.data, "\xFF\xD8\xFF", 3) == 0 ? "image/jpeg" : NULL;
}

kkh_status kkh_load_image(kkh_load *load, kkh_arena *arena, const char *name, kkh_bytes bytes,
                          const kkh_image **image)
{
    const char *type = kkh_image_type(bytes);
    if (!type)
        return kkh_fail(load->error, KKH_ERROR_UNSUPPORTED, "the image \"%s\" is not a PNG or a JPEG", name);
    KKH_TRY(kkh_load_spend(load, bytes.size, 1));
    kkh_image made = {.name = kkh_arena_string(arena, name), .mime_type = type, .size = bytes.size};
    made.data = kkh_arena_copy(arena, bytes.data, bytes.size, 1);
    if (made.data)
        kkh_image_finish(&made);
    *image = kkh_arena_copy(arena, &made, 1, sizeof made);
    return arena->failed ? kkh_fail_memory(load->error) : KKH_OK;
}
