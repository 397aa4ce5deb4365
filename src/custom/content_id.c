#include "catalogue/entries.h"
#include "pack/pack.h"

#include <kkhuman/sliders.h>

#include <string.h>

/* Notes, thumbnails and artists' working files are never read. The pack's id covers what a .target means. */
static bool is_read_by_bakes(const char *path)
{
    static const char *const unread[] = {".txt", ".md",  ".thumb", ".db",  ".ini",    ".blend",    ".blend1",
                                         ".psd", ".xcf", ".kra",   ".zip", ".target", ".target.gz"};
    for (size_t at = 0; at < KKH_COUNT_OF(unread); at++)
        if (kkh_span_ends_with_any_case(kkh_span_of(path), unread[at]))
            return false;
    return true;
}

/* Git gives text other line ends on Windows, which changes nothing that is read from it. */
static kkh_digest digest_of(kkh_bytes bytes)
{
    kkh_sha256 hash = kkh_sha256_begin();
    const bool is_text = bytes.size > 0 && !memchr(bytes.data, 0, bytes.size);
    size_t start = 0;
    for (size_t at = 0; is_text && at + 1 < bytes.size; at++) {
        if (bytes.data[at] == '\r' && bytes.data[at + 1] == '\n') {
            kkh_sha256_add(&hash, bytes.data + start, at - start);
            start = at + 1;
        }
    }
    if (bytes.size > 0)
        kkh_sha256_add(&hash, bytes.data + start, bytes.size - start);
    return kkh_sha256_end(&hash);
}

static kkh_status add_file(kkh_sha256 *hash, const kkh_assets *assets, const kkh_memory_file *file,
                           kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&assets->arena.allocator);
    kkh_bytes bytes = {0};
    kkh_error cause;
    const kkh_status status = kkh_asset_files_read(&assets->files, file, &scratch, &bytes, &cause);
    if (status == KKH_OK) {
        kkh_sha256_add(hash, file->path, strlen(file->path) + 1);
        const kkh_digest digest = digest_of(bytes);
        kkh_sha256_add(hash, digest.hex, sizeof digest.hex);
    }
    kkh_arena_release(&scratch);
    /* A file that no bake could read either counts as absent. */
    return status == KKH_ERROR_MEMORY ? kkh_fail_memory(error) : KKH_OK;
}

kkh_status kkh_pack_content_id(const kkh_pack *pack, const kkh_assets *assets, char id[KKH_CONTENT_ID_SIZE],
                               kkh_error *error)
{
    if (!pack || !id)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a content id needs a pack, and a place for the result");
    kkh_sha256 hash = kkh_sha256_begin();
    kkh_sha256_add(&hash, pack->id.hex, strlen(pack->id.hex));
    for (uint32_t at = 0; assets && at < assets->files.count; at++)
        if (is_read_by_bakes(assets->files.items[at].path))
            KKH_TRY(add_file(&hash, assets, &assets->files.items[at], error));
    const kkh_digest digest = kkh_sha256_end(&hash);
    memcpy(id, digest.hex, KKH_CONTENT_ID_SIZE);
    return KKH_OK;
}
