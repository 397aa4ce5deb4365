/* What a catalogue lists of each file, from no more than its head. */
#include "base/json.h"
#include "base/maths.h"
#include "base/signature.h"
#include "catalogue/entries.h"

#include <string.h>

enum {
    HEAD_BYTES = 8192,
    FIELD_SIZE = 256
};

typedef enum field {
    FIELD_LABEL,
    FIELD_UUID,
    FIELD_AUTHOR,
    FIELD_LICENCE,
    FIELD_HOMEPAGE,
    FIELD_TAGS,
    FIELD_SLOT,
    FIELD_HOLDERS, /* of the copyright, who stand in for an author */
    FIELD_COUNT
} field;

typedef struct head {
    char fields[FIELD_COUNT][FIELD_SIZE];
    bool says_cc0;
    bool reached_rows;
} head;

const char *kkh_recipe_format(kkh_asset_kind kind)
{
    if (kind == KKH_ASSET_GARMENT_RECIPE)
        return "kkh-garment";
    if (kind == KKH_ASSET_FITTED)
        return "kkh-fitted";
    if (kind == KKH_ASSET_MARK)
        return "kkh-mark";
    return kind == KKH_ASSET_HAIRSTYLE ? "kkh-hairstyle" : NULL;
}

static bool kind_of_folder(kkh_span name, kkh_asset_kind *kind)
{
    static const char *const folders[] = {
        [KKH_ASSET_CLOTHES] = "clothes",  [KKH_ASSET_HAIR] = "hair",         [KKH_ASSET_BROWS] = "eyebrows",
        [KKH_ASSET_LASHES] = "eyelashes", [KKH_ASSET_EYES] = "eyes",         [KKH_ASSET_TEETH] = "teeth",
        [KKH_ASSET_TONGUE] = "tongue",    [KKH_ASSET_PROXY] = "proxymeshes", [KKH_ASSET_SKIN] = "skins"};
    for (size_t at = 0; at < KKH_COUNT_OF(folders); at++) {
        if (kkh_span_equals_any_case(name, folders[at])) {
            *kind = (kkh_asset_kind)at;
            return true;
        }
    }
    return false;
}

/* The outermost folder with a kind's name counts, among the last `most` of `folder`. */
static bool kind_of_folders(kkh_span folder, size_t most, kkh_asset_kind *kind)
{
    bool found = false;
    for (; folder.length > 0 && most > 0; most--) {
        found = kind_of_folder(kkh_path_file(folder), kind) || found;
        folder = kkh_path_folder(folder);
        folder.length -= folder.length > 0 ? 1 : 0;
    }
    return found;
}

/* The catalogue may itself be "hair", or "hair/bob01". */
static bool kind_of_place(const kkh_asset_files *files, const char *path, kkh_asset_kind *kind)
{
    return kind_of_folders(kkh_span_of(path), SIZE_MAX, kind) ||
           (files->root && kind_of_folders(kkh_span_of(files->root), 2, kind));
}

/* Adds to a list. What is too long is cut between characters. */
static void append(char *list, kkh_span value)
{
    size_t length = strlen(list);
    value = kkh_span_trim(value);
    if (value.length == 0 || length + 3 >= FIELD_SIZE)
        return;
    if (length > 0) {
        list[length++] = ',';
        list[length++] = ' ';
    }
    size_t kept = value.length < FIELD_SIZE - 1 - length ? value.length : FIELD_SIZE - 1 - length;
    while (kept > 0 && kept < value.length && ((uint8_t)value.start[kept] & 0xC0) == 0x80)
        kept--;
    memcpy(list + length, value.start, kept);
    list[length + kept] = '\0';
}

static bool contains(kkh_span text, const char *piece)
{
    for (; text.length > 0; text = (kkh_span){text.start + 1, text.length - 1})
        if (text.start[0] == piece[0] && kkh_span_starts_with(text, piece))
            return true;
    return false;
}

/* "(C) 2020 Some One, https://..." gives "Some One". */
static kkh_span holder_in(kkh_span line)
{
    for (kkh_span rest = line;; line = rest) {
        const kkh_span word = kkh_span_take_word(&rest);
        if (word.length == 0 || !(strchr("(0123456789", word.start[0]) || kkh_span_equals(word, "\xC2\xA9")))
            break;
    }
    for (size_t at = 0; at < line.length; at++)
        if (kkh_span_starts_with((kkh_span){line.start + at, line.length - at}, ", http"))
            line.length = at;
    return line;
}

/* Credits are in comments as often as not: "# author: X", "# license CC0". */
static void read_field(head *found, kkh_span line)
{
    static const struct {
        const char *key;
        field field;
    } keys[] = {{"name", FIELD_LABEL},        {"uuid", FIELD_UUID},       {"tag", FIELD_TAGS},
                {"author", FIELD_AUTHOR},     {"license", FIELD_LICENCE}, {"licence", FIELD_LICENCE},
                {"homepage", FIELD_HOMEPAGE}, {"url", FIELD_HOMEPAGE},    {"copyright", FIELD_HOLDERS}};
    const bool is_comment = line.start[0] == '#' || line.start[0] == '/';
    while (line.length > 0 && (line.start[0] == '#' || line.start[0] == '/'))
        line = (kkh_span){line.start + 1, line.length - 1};
    found->says_cc0 = found->says_cc0 || (is_comment && contains(line, "released as CC0"));
    kkh_span key = kkh_span_take_word(&line);
    key.length -= kkh_span_ends_with_any_case(key, ":") ? 1 : 0;
    for (size_t at = 0; at < KKH_COUNT_OF(keys); at++) {
        const field which = keys[at].field;
        const bool is_list = which == FIELD_TAGS || which == FIELD_HOLDERS;
        const bool is_credit = which != FIELD_LABEL && which != FIELD_UUID && which != FIELD_TAGS;
        if (kkh_span_equals_any_case(key, keys[at].key) && (is_credit || !is_comment) &&
            (is_list || found->fields[which][0] == '\0'))
            append(found->fields[which], which == FIELD_HOLDERS ? holder_in(line) : line);
    }
}

kkh_status kkh_asset_check_base_mesh(const kkh_text *text, kkh_error *error)
{
    kkh_span rest = text->line;
    const kkh_span name = kkh_span_take_word(&rest);
    if (kkh_span_equals_any_case(name, "hm08"))
        return KKH_OK;
    return kkh_text_fail(text, error, KKH_ERROR_MISMATCH, "it is for the base mesh \"%.*s\", not hm08",
                         KKH_SPAN_ARGS(name));
}

static kkh_status read_fields(kkh_bytes bytes, head *found, kkh_error *error)
{
    kkh_text text;
    memset(found, 0, sizeof *found);
    KKH_TRY(kkh_text_open(&text, bytes.data, bytes.size, error));
    while (kkh_text_next_line(&text)) {
        if (text.line.start[0] >= '0' && text.line.start[0] <= '9') {
            found->reached_rows = true;
            continue;
        }
        read_field(found, text.line);
        if (kkh_span_equals_any_case(kkh_span_take_word(&text.line), "basemesh"))
            KKH_TRY(kkh_asset_check_base_mesh(&text, error));
    }
    return KKH_OK;
}

static kkh_status read_head(const kkh_assets *assets, const kkh_memory_file *file, kkh_arena *scratch,
                            head *found, kkh_error *error)
{
    kkh_bytes bytes = {0};
    KKH_TRY(kkh_asset_files_read_start(&assets->files, file, HEAD_BYTES, scratch, &bytes, error));
    const bool is_whole = bytes.size < HEAD_BYTES;
    while (!is_whole && bytes.size > 0 && bytes.data[bytes.size - 1] != '\n' &&
           bytes.data[bytes.size - 1] != '\r')
        bytes.size--;
    KKH_TRY(read_fields(bytes, found, error));
    if (is_whole || (found->reached_rows && found->fields[FIELD_UUID][0] != '\0'))
        return KKH_OK;
    KKH_TRY(kkh_asset_files_read(&assets->files, file, scratch, &bytes, error));
    return read_fields(bytes, found, error);
}

/* One allocation holds all of an entry's text. */
static kkh_status keep_head(kkh_arena *arena, head *found, kkh_span name, kkh_asset *shown, kkh_error *error)
{
    if (found->fields[FIELD_LABEL][0] == '\0')
        append(found->fields[FIELD_LABEL], name);
    if (found->fields[FIELD_AUTHOR][0] == '\0')
        append(found->fields[FIELD_AUTHOR], kkh_span_of(found->fields[FIELD_HOLDERS]));
    if (found->fields[FIELD_LICENCE][0] == '\0' && found->says_cc0)
        append(found->fields[FIELD_LICENCE], kkh_span_of("CC0-1.0"));
    const char **places[] = {&shown->label,    &shown->uuid, &shown->author, &shown->licence,
                             &shown->homepage, &shown->tags, &shown->slot};
    size_t size = name.length + 1;
    for (size_t at = 0; at < KKH_COUNT_OF(places); at++)
        size += strlen(found->fields[at]) + 1;
    char *text = KKH_NEW(arena, char, size);
    if (!text)
        return kkh_fail_memory(error);
    shown->name = memcpy(text, name.start, name.length);
    text += name.length + 1;
    for (size_t at = 0; at < KKH_COUNT_OF(places); at++) {
        size = strlen(found->fields[at]) + 1;
        *places[at] = memcpy(text, found->fields[at], size);
        text += size;
    }
    return KKH_OK;
}

static kkh_status keep_json_head(kkh_assets *assets, const cJSON *json, kkh_asset_entry *entry,
                                 kkh_error *error)
{
    const char *name = kkh_json_get_string(json, "name", "");
    if (name[0] == '\0' || strlen(name) >= KKH_LOOK_NAME_SIZE)
        return kkh_fail(error, KKH_ERROR_FORMAT, "a recipe needs a \"name\" of under %d bytes",
                        KKH_LOOK_NAME_SIZE);
    head found = {0};
    append(found.fields[FIELD_LABEL], kkh_span_of(kkh_json_get_string(json, "label", "")));
    append(found.fields[FIELD_AUTHOR], kkh_span_of(kkh_json_get_string(json, "author", "")));
    append(found.fields[FIELD_HOMEPAGE], kkh_span_of(kkh_json_get_string(json, "url", "")));
    append(found.fields[FIELD_LICENCE],
           kkh_span_of(kkh_json_get_string(json, "licence", kkh_json_get_string(json, "license", ""))));
    if (entry->shown.kind == KKH_ASSET_FITTED)
        append(found.fields[FIELD_SLOT], kkh_span_of(kkh_json_get_string(json, "slot", "")));
    return keep_head(&assets->arena, &found, kkh_span_of(name), &entry->shown, error);
}

static kkh_status keep_recipe(kkh_assets *assets, const cJSON *json, kkh_bytes bytes, kkh_asset_entry *entry,
                              kkh_error *error)
{
    const char *format = kkh_json_get_string(json, "format", "");
    entry->is_accessory = strcmp(format, "kkh-accessory") == 0;
    if (entry->is_accessory)
        format = kkh_recipe_format(KKH_ASSET_GARMENT_RECIPE);
    const bool is_garment = strcmp(format, kkh_recipe_format(KKH_ASSET_GARMENT_RECIPE)) == 0;
    entry->shown.kind = is_garment ? KKH_ASSET_GARMENT_RECIPE : KKH_ASSET_HAIRSTYLE;
    if (strcmp(format, kkh_recipe_format(KKH_ASSET_MARK)) == 0)
        entry->shown.kind = KKH_ASSET_MARK;
    if (strcmp(format, kkh_recipe_format(entry->shown.kind)) != 0)
        return KKH_OK;
    entry->recipe = (kkh_bytes){
        (const uint8_t *)kkh_arena_text(&assets->arena, (const char *)bytes.data, bytes.size), bytes.size};
    return entry->recipe.data ? keep_json_head(assets, json, entry, error) : kkh_fail_memory(error);
}

/* A folder may hold any other JSON, which is none of our business. */
static kkh_status describe_recipe(kkh_assets *assets, kkh_arena *scratch, kkh_asset_entry *entry,
                                  kkh_error *error)
{
    kkh_bytes bytes = {0};
    KKH_TRY(kkh_asset_files_read_start(&assets->files, entry->file, KKH_RECIPE_MAX_BYTES + 1, scratch, &bytes,
                                       error));
    const kkh_span text = {(const char *)bytes.data, bytes.size};
    const bool is_utf16 = kkh_span_starts_with(text, "\xFF\xFE") || kkh_span_starts_with(text, "\xFE\xFF");
    if (!is_utf16 && !contains(text, "kkh-accessory") &&
        !contains(text, kkh_recipe_format(KKH_ASSET_GARMENT_RECIPE)) &&
        !contains(text, kkh_recipe_format(KKH_ASSET_HAIRSTYLE)) &&
        !contains(text, kkh_recipe_format(KKH_ASSET_MARK)))
        return KKH_OK;
    if (bytes.size > KKH_RECIPE_MAX_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a recipe is over %d bytes", KKH_RECIPE_MAX_BYTES);
    cJSON *json = NULL;
    KKH_TRY(
        kkh_json_parse(bytes.data, bytes.size, KKH_RECIPE_MAX_BYTES / 8, &scratch->allocator, &json, error));
    const kkh_status status = keep_recipe(assets, json, bytes, entry, error);
    cJSON_Delete(json);
    return status;
}

kkh_status kkh_fitted_head(kkh_reader *in, kkh_bytes *json, kkh_error *error)
{
    KKH_TRY(kkh_refuse_lfs_pointer(in->bytes.data, in->bytes.size, error));
    const uint8_t *magic = kkh_read_bytes(in, 1, sizeof KKH_FITTED_MAGIC - 1);
    if (!magic || memcmp(magic, KKH_FITTED_MAGIC, sizeof KKH_FITTED_MAGIC - 1) != 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "it is not a file that 'kkhuman fit' made");
    const uint32_t version = kkh_read_u32(in);
    if (version > KKH_FITTED_VERSION)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "it has version %u, and this library reads up to %d",
                        (unsigned)version, KKH_FITTED_VERSION);
    json->size = kkh_read_u32(in);
    json->data = kkh_read_bytes(in, json->size, 1);
    if (version == 0 || !json->data || json->size > KKH_FITTED_HEAD_BYTES)
        return kkh_fail(error, KKH_ERROR_FORMAT, "its head is damaged or cut short");
    return KKH_OK;
}

static kkh_status describe_fitted(kkh_assets *assets, kkh_arena *scratch, kkh_asset_entry *entry,
                                  kkh_error *error)
{
    kkh_reader in = {0};
    kkh_bytes text = {0};
    cJSON *json = NULL;
    KKH_TRY(kkh_asset_files_read_start(&assets->files, entry->file, HEAD_BYTES, scratch, &in.bytes, error));
    KKH_TRY(kkh_fitted_head(&in, &text, error));
    KKH_TRY(kkh_json_parse(text.data, text.size, KKH_FITTED_HEAD_BYTES, &scratch->allocator, &json, error));
    entry->shown.kind = KKH_ASSET_FITTED;
    const bool has_colour = kkh_json_to_floats(kkh_json_get(json, "colour"), entry->colour, 3);
    for (size_t channel = 0; channel < 3; channel++)
        entry->colour[channel] = has_colour ? kkh_clamp(entry->colour[channel], 0.0f, 1.0f) : 1.0f;
    const kkh_status status = keep_json_head(assets, json, entry, error);
    cJSON_Delete(json);
    return status;
}

static kkh_status describe(kkh_assets *assets, kkh_arena *scratch, kkh_asset_entry *entry, kkh_error *error)
{
    const kkh_span path = kkh_span_of(entry->file->path);
    if (kkh_span_ends_with_any_case(path, ".json"))
        return describe_recipe(assets, scratch, entry, error);
    if (kkh_span_ends_with_any_case(path, ".kkhasset"))
        return describe_fitted(assets, scratch, entry, error);
    kkh_asset_kind *kind = &entry->shown.kind;
    const bool is_skin = kind_of_place(&assets->files, path.start, kind) && *kind == KKH_ASSET_SKIN;
    if (kkh_span_ends_with_any_case(path, ".proxy")) {
        *kind = KKH_ASSET_PROXY;
    } else if (kkh_span_ends_with_any_case(path, ".mhclo")) {
        entry->unfiled = is_skin || !kind_of_place(&assets->files, path.start, kind);
        *kind = entry->unfiled ? KKH_ASSET_CLOTHES : *kind;
    } else if (!is_skin || !kkh_span_ends_with_any_case(path, ".mhmat")) {
        return KKH_OK;
    }
    head found;
    KKH_TRY(read_head(assets, entry->file, scratch, &found, error));
    return keep_head(&assets->arena, &found, kkh_path_stem(path), &entry->shown, error);
}

kkh_status kkh_asset_describe(kkh_assets *assets, const kkh_memory_file *file, kkh_asset_entry *entry,
                              kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&assets->arena.allocator);
    *entry = (kkh_asset_entry){.shown = {.path = file->path}, .file = file};
    const kkh_status status = describe(assets, &scratch, entry, error);
    if (status != KKH_OK)
        kkh_error_locate(error, "%s", file->path);
    kkh_arena_release(&scratch);
    return status;
}
