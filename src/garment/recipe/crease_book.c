/* The file is built in, so a fault in it is ours. */
#include "garment/recipe/crease_book.h"

#include "base/embedded.h"
#include "base/json.h"

enum {
    MOST_VALUES = 4096
};

static kkh_crease_profile read_profile(const cJSON *object)
{
    kkh_crease_profile profile = {.wander = kkh_json_get_float(object, "wander", 0.0f)};
    const cJSON *sections = kkh_json_get(object, "sections"), *item = NULL;
    KKH_ASSERT(cJSON_GetArraySize(sections) >= 2 && cJSON_GetArraySize(sections) <= KKH_MOST_CREASE_SECTIONS);
    cJSON_ArrayForEach (item, sections)
        profile.sections[profile.count++] = (kkh_crease_section){
            kkh_json_get_float(item, "across", 0.0f), kkh_json_get_float(item, "height", 0.0f),
            kkh_json_get_float(item, "lean", 0.0f), kkh_json_get_float(item, "shadow", 0.0f),
            kkh_json_get_float(item, "rubbed", 0.0f)};
    return profile;
}

static kkh_crease_line read_crease(const cJSON *item, const cJSON *profiles)
{
    float ends[2] = {-KKH_UNBOUNDED, KKH_UNBOUNDED};
    (void)kkh_json_to_floats(kkh_json_get(item, "if_it_ends"), ends, 2);
    kkh_crease_line crease = {
        .is_from_hem = kkh_json_get(item, "from_hem") != NULL,
        .if_it_ends = {ends[0], ends[1]},
        .width = kkh_json_get_float(item, "width", 0.01f),
        .sag = kkh_json_get_float(item, "sag", 0.0f),
        .strength = kkh_json_get_float(item, "strength", 1.0f),
        .side = kkh_json_get_float(item, "side", 0.0f),
        .profile = read_profile(kkh_json_get(profiles, kkh_json_get_string(item, "profile", "fold")))};
    (void)kkh_json_to_floats(kkh_json_get(item, crease.is_from_hem ? "from_hem" : "line"), crease.line, 4);
    return crease;
}

static kkh_crease_list read_list(kkh_arena *arena, const cJSON *array, const cJSON *profiles)
{
    kkh_crease_line *items = KKH_NEW_RAW(arena, kkh_crease_line, (size_t)cJSON_GetArraySize(array));
    uint32_t count = 0;
    for (const cJSON *item = array->child; items && item; item = item->next)
        items[count++] = read_crease(item, profiles);
    return (kkh_crease_list){count, items};
}

kkh_status kkh_crease_book_read(kkh_arena *arena, kkh_crease_book *book, kkh_error *error)
{
    static const char *const shapes[KKH_PIECE_SHAPES] = {
        [KKH_PIECE_TOP] = "top", [KKH_PIECE_TROUSERS] = "trousers", [KKH_PIECE_SKIRT] = "skirt"};
    static const char *const styles[KKH_CREASE_STYLES] = {"usual", "tailored", "soft"};
    static const char *const regions[KKH_HANG_REGIONS] = {"trunk", "legs", "arms"};
    const kkh_embedded_file *file = kkh_embedded_find("fabrics/creases.json");
    cJSON *root = NULL;
    KKH_TRY(kkh_json_parse(file->data, file->size, MOST_VALUES, &arena->allocator, &root, error));
    *book = (kkh_crease_book){0};
    for (size_t shape = 0; shape < KKH_PIECE_SHAPES; shape++) {
        for (size_t style = 0; shapes[shape] && style < KKH_CREASE_STYLES; style++) {
            const cJSON *set = kkh_json_get(kkh_json_get(root, shapes[shape]), styles[style]);
            for (size_t region = 0; region < KKH_HANG_REGIONS; region++) {
                const cJSON *array = kkh_json_get(set, regions[region]);
                book->lists[shape][style][region] =
                    array ? read_list(arena, array, kkh_json_get(root, "profiles"))
                          : book->lists[shape][KKH_CREASES_USUAL][region];
            }
        }
    }
    cJSON_Delete(root);
    return arena->failed ? kkh_fail_memory(error) : KKH_OK;
}
