#include "base/signature.h"

#include <string.h>

/* Whether `mark` begins within the first `reach` bytes, after any BOM. */
static bool has_mark(const void *data, size_t size, const char *mark, size_t reach)
{
    const size_t length = strlen(mark);
    const size_t start = size >= 3 && memcmp(data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (size_t at = start; at < start + reach && at + length <= size; at++)
        if (memcmp((const char *)data + at, mark, length) == 0)
            return true;
    return false;
}

kkh_status kkh_refuse_lfs_pointer(const void *data, size_t size, kkh_error *error)
{
    if (data && has_mark(data, size, "version https://git-lfs.", 1))
        return kkh_fail(error, KKH_ERROR_FORMAT,
                        "it is a Git LFS pointer, not the file itself; fetch that with 'git lfs pull'");
    return KKH_OK;
}

bool kkh_is_fbx(const void *data, size_t size)
{
    return has_mark(data, size, "Kaydara FBX Binary", 1) || has_mark(data, size, "; FBX ", 1) ||
           has_mark(data, size, "FBXHeaderExtension:", 1) ||
           has_mark(data, size, "\nFBXHeaderExtension:", 1024);
}

kkh_status kkh_refuse_foreign_model(const void *data, size_t size, kkh_error *error)
{
    static const char export_again[] = "export it as glTF";
    static const struct {
        const char *mark;
        const char *what;
        const char *remedy;
    } formats[] = {{"BLENDER", "a Blender file", export_again},
                   {"PXR-USDC", "a USD file", export_again},
                   {"#usda ", "a USD file", export_again},
                   {"ply\n", "a PLY file", export_again},
                   {"ply\r", "a PLY file", export_again},
                   {"solid ", "an STL file", export_again},
                   {"PMX ", "a PMX file", export_again},
                   {"DRACO", "a bare Draco mesh", export_again},
                   {"PK\x03\x04", "a ZIP archive", "unpack it first"},
                   {"\x1F\x8B", "compressed with gzip", "unpack it first"},
                   {"<!DOCTYPE html", "a web page", "download the file itself"}};
    if (kkh_is_fbx(data, size))
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                        "it is an FBX file; make a glTF of it with 'kkhuman convert FILE -o FILE.glb'");
    if (has_mark(data, size, "<", 1) && has_mark(data, size, "<COLLADA", 256))
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "it is a COLLADA file; %s", export_again);
    for (size_t at = 0; at < KKH_COUNT_OF(formats); at++)
        if (has_mark(data, size, formats[at].mark, 1))
            return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "it is %s; %s", formats[at].what,
                            formats[at].remedy);
    return KKH_OK;
}
