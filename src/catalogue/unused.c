/* Art in a catalogue's folder that no look can wear as it is. */
#include "catalogue/entries.h"

#include <string.h>

enum {
    NEIGHBOURS = 64 /* on each side in the sorted list, among which an asset's own files are looked for */
};

static bool belongs_to_makehuman_asset(const kkh_asset_files *files, size_t index)
{
    const char *path = files->items[index].path;
    for (size_t at = index > NEIGHBOURS ? index - NEIGHBOURS : 0;
         at < files->count && at <= index + NEIGHBOURS; at++) {
        const kkh_span other = kkh_span_of(files->items[at].path);
        if ((kkh_span_ends_with_any_case(other, ".mhclo") || kkh_span_ends_with_any_case(other, ".proxy")) &&
            strncmp(path, other.start, kkh_path_folder(other).length) == 0)
            return true;
    }
    return false;
}

const char *kkh_asset_why_unused(const kkh_asset_files *files, size_t index)
{
    static const char *const unfitted =
        "a mesh cannot be worn until 'kkhuman fit' has made a .kkhasset of it";
    static const char *const foreign =
        "only its own program reads it: export it as glTF, and give that to 'kkhuman fit'";
    static const char *const packed = "an archive is not looked into: unpack it";
    static const struct {
        const char *extension;
        const char *const *reason;
    } kinds[] = {{".glb", &unfitted},  {".gltf", &unfitted}, {".fbx", &unfitted}, {".vrm", &unfitted},
                 {".blend", &foreign}, {".dae", &foreign},   {".max", &foreign},  {".ma", &foreign},
                 {".mb", &foreign},    {".stl", &foreign},   {".ply", &foreign},  {".zip", &packed},
                 {".7z", &packed},     {".rar", &packed}};
    const kkh_span path = kkh_span_of(files->items[index].path);
    if (kkh_span_equals_any_case((kkh_span){path.start, strcspn(path.start, "/")}, "custom"))
        return NULL; /* sliders, which kkh_pack_extend reads and reports */
    for (size_t at = 0; at < KKH_COUNT_OF(kinds); at++)
        if (kkh_span_ends_with_any_case(path, kinds[at].extension))
            return *kinds[at].reason;
    if (kkh_span_ends_with_any_case(path, ".target"))
        return "a .target is a slider only in the folder custom/";
    return kkh_span_ends_with_any_case(path, ".obj") && !belongs_to_makehuman_asset(files, index) ? unfitted
                                                                                                  : NULL;
}
