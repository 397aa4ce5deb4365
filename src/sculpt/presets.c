/* Presets are ordinary saves. The folder gives the group, and the file's name gives the rest. */
#include "base/embedded.h"
#include "catalogue/entries.h"
#include "look/save.h"
#include "sculpt/traits.h"

#include <stdio.h>
#include <string.h>

#define FOLDER "presets/"

enum {
    MOST_PRESETS = 1024
};

static const struct {
    const char *name;
    uint32_t traits;
} groups[] = {{"people", KKH_TRAIT_ALL}, {"body", KKH_TRAIT_BODY}, {"face", KKH_TRAIT_FACE},
              {"eyes", KKH_TRAIT_EYES},  {"nose", KKH_TRAIT_NOSE}, {"mouth", KKH_TRAIT_MOUTH},
              {"ears", KKH_TRAIT_EARS}};

typedef struct preset_entry {
    kkh_preset shown; /* first, so that its address is the entry's */
    const kkh_presets *list;
    const kkh_look *person; /* NULL for a part, which has only `values` */
    const float *values;
} preset_entry;

struct kkh_presets {
    kkh_arena arena;
    const kkh_pack *pack;
    uint32_t count;
    preset_entry *entries;
    bool moved[KKH_MAX_SLIDERS]; /* by some part of the slider's own trait */
};

static bool has_save_extension(kkh_span path)
{
    return kkh_span_ends_with_any_case(path, ".kkhuman") || kkh_span_ends_with_any_case(path, ".mhm") ||
           kkh_span_ends_with_any_case(path, ".json");
}

/* False for a file that is not meant as a preset. `group` is KKH_NONE for a folder that names none. */
static bool find_group(const char *path, uint32_t *group)
{
    const size_t skipped = strlen(FOLDER);
    const kkh_span folder = kkh_path_folder(kkh_span_of(path));
    if (folder.length < skipped || !kkh_span_equals_any_case((kkh_span){path, skipped}, FOLDER) ||
        !has_save_extension(kkh_span_of(path)))
        return false;
    const kkh_span name = {path + skipped, strcspn(path + skipped, "/")};
    *group = folder.length == skipped ? 0 : KKH_NONE;
    for (uint32_t at = 0; at < KKH_COUNT_OF(groups); at++)
        if (kkh_span_equals_any_case(name, groups[at].name))
            *group = at;
    return true;
}

/* A number and a hyphen in front only order the files. */
static kkh_span name_in(const char *path)
{
    const kkh_span stem = kkh_path_stem(kkh_span_of(path));
    const size_t digits = strspn(stem.start, "0123456789");
    const size_t skipped =
        digits > 0 && digits + 1 < stem.length && stem.start[digits] == '-' ? digits + 1 : 0;
    return kkh_span_trim((kkh_span){stem.start + skipped, stem.length - skipped});
}

static kkh_status name_preset(kkh_presets *presets, const char *path, uint32_t group, kkh_preset *shown,
                              kkh_error *error)
{
    const kkh_span stem = name_in(path);
    if (stem.length == 0 || kkh_look_printable_length(stem, KKH_LOOK_NAME_SIZE - 1) < stem.length)
        return kkh_fail(error, KKH_ERROR_FORMAT, "a preset's name is 1 to %d bytes of printable UTF-8",
                        KKH_LOOK_NAME_SIZE - 1);
    char name[2 * KKH_LOOK_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%s%s%.*s", group > 0 ? groups[group].name : "", group > 0 ? "/" : "",
                   (int)stem.length, stem.start);
    if (kkh_presets_find(presets, name))
        return kkh_fail(error, KKH_ERROR_FORMAT, "another preset is called \"%s\"", name);
    char *label = kkh_arena_text(&presets->arena, stem.start, stem.length);
    *shown = (kkh_preset){kkh_arena_string(&presets->arena, name), label, groups[group].name,
                          groups[group].traits};
    if (!label || !shown->name)
        return kkh_fail_memory(error);
    /* A name with spaces is already written for a player, and its hyphens are meant. */
    const bool has_spaces = strchr(label, ' ') != NULL;
    for (char *at = label; *at && !has_spaces; at++)
        if (*at == '-' || *at == '_')
            *at = ' ';
    if (label[0] >= 'a' && label[0] <= 'z')
        label[0] = (char)(label[0] - 'a' + 'A');
    return KKH_OK;
}

static kkh_status add_preset(kkh_presets *presets, const char *path, uint32_t group, kkh_bytes save,
                             const kkh_reporter *reporter, kkh_error *error)
{
    if (presets->count == MOST_PRESETS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "there are over %d presets", MOST_PRESETS);
    kkh_look look;
    preset_entry entry = {.list = presets};
    kkh_look_init(&look, presets->pack);
    KKH_TRY(kkh_look_load_memory(&look, save.data, save.size, reporter, error));
    KKH_TRY(name_preset(presets, path, group, &entry.shown, error));
    kkh_look_quantise(&look, NULL);
    if (group == 0)
        entry.person = kkh_arena_copy(&presets->arena, &look, 1, sizeof look);
    else
        entry.values =
            kkh_arena_copy(&presets->arena, look.values, kkh_look_slider_count(&look), sizeof(float));
    preset_entry *entries =
        kkh_arena_grow(&presets->arena, presets->entries, presets->count + 1, sizeof entry);
    if (presets->arena.failed)
        return kkh_fail_memory(error);
    presets->entries = entries;
    entries[presets->count++] = entry;
    for (uint32_t slider = 0; group > 0 && slider < kkh_look_slider_count(&look); slider++)
        if (look.values[slider] != presets->pack->sliders[slider].shown.default_value &&
            kkh_slider_trait(presets->pack, slider) == entry.shown.traits)
            presets->moved[slider] = true;
    return KKH_OK;
}

static kkh_status add_file(kkh_presets *presets, const kkh_assets *assets, const kkh_memory_file *file,
                           uint32_t group, const kkh_reporter *reporter, kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&presets->arena.allocator);
    kkh_bytes save = {0};
    kkh_error cause;
    kkh_status status =
        kkh_asset_files_read_start(&assets->files, file, KKH_MAX_SAVE_BYTES + 1, &scratch, &save, &cause);
    if (status == KKH_OK)
        status = add_preset(presets, file->path, group, save, reporter, &cause);
    if (status != KKH_OK)
        kkh_error_locate(&cause, "%s", file->path);
    kkh_arena_release(&scratch);
    return kkh_asset_skip(reporter, file->path, status, &cause, error);
}

static kkh_status add_group(kkh_presets *presets, const kkh_assets *assets, uint32_t wanted,
                            const kkh_reporter *reporter, kkh_error *error)
{
    const uint32_t before = presets->count;
    uint32_t group = KKH_NONE;
    for (uint32_t at = 0; assets && at < assets->files.count; at++) {
        const kkh_memory_file *file = &assets->files.items[at];
        if (!find_group(file->path, &group))
            continue;
        if (group == wanted)
            KKH_TRY(add_file(presets, assets, file, group, reporter, error));
        else if (group == KKH_NONE && wanted == 0)
            kkh_note(reporter, KKH_NOTE_SKIPPED, file->path,
                     "%s: presets go in people/, body/, face/, eyes/, nose/, mouth/ or ears/.", file->path);
    }
    if (presets->count > before)
        return KKH_OK;
    for (const kkh_embedded_file *file = kkh_embedded_files; file->path && presets->count < MOST_PRESETS;
         file++)
        if (find_group(file->path, &group) && group == wanted)
            KKH_TRY(add_preset(presets, file->path, group, (kkh_bytes){file->data, file->size}, NULL, error));
    return KKH_OK;
}

kkh_presets *kkh_presets_create(const kkh_pack *pack, const kkh_assets *assets, const kkh_reporter *reporter,
                                kkh_error *error)
{
    if (!pack) {
        kkh_set_error(error, KKH_ERROR_ARGUMENT, "the pack is NULL");
        return NULL;
    }
    kkh_arena arena = kkh_arena_make(&pack->arena.allocator);
    kkh_presets *presets = KKH_NEW(&arena, kkh_presets, 1);
    if (!presets) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    presets->arena = arena;
    presets->pack = pack;
    for (uint32_t group = 0; group < KKH_COUNT_OF(groups); group++) {
        if (add_group(presets, assets, group, reporter, error) != KKH_OK) {
            kkh_presets_destroy(presets);
            return NULL;
        }
    }
    return presets;
}

void kkh_presets_destroy(kkh_presets *presets)
{
    if (presets)
        kkh_arena_release(&presets->arena);
}

const kkh_preset *kkh_presets_at(const kkh_presets *presets, uint32_t index)
{
    return presets && index < presets->count ? &presets->entries[index].shown : NULL;
}

const kkh_preset *kkh_presets_find(const kkh_presets *presets, const char *name)
{
    for (uint32_t index = 0; presets && name && index < presets->count; index++)
        if (kkh_span_equals_any_case(kkh_span_trim(kkh_span_of(name)), presets->entries[index].shown.name))
            return &presets->entries[index].shown;
    return NULL;
}

/* A build need not reset the height, nor a nose the game's own sliders, unless its group has a say in them.
 */
static void take_part(kkh_look *look, const preset_entry *entry)
{
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        const bool is_optional =
            look->pack->sliders[slider].shown.flags & (KKH_SLIDER_MACRO | KKH_SLIDER_CUSTOM);
        if (kkh_slider_trait(look->pack, slider) == entry->shown.traits &&
            (!is_optional || entry->list->moved[slider]))
            look->values[slider] = entry->values[slider];
    }
}

kkh_status kkh_look_apply_preset(kkh_look *look, const kkh_preset *preset, const kkh_sculpt_options *options,
                                 kkh_error *error)
{
    const preset_entry *entry = (const preset_entry *)preset;
    kkh_sculpt_rules rules;
    KKH_TRY(kkh_sculpt_rules_read(&rules, look, options, error));
    if (!entry)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the preset is NULL");
    if (!kkh_packs_share_people(look->pack, entry->list->pack))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the look and the presets are of different packs");
    kkh_look edited = *(entry->person ? entry->person : look);
    if (!entry->person)
        take_part(&edited, entry);
    return kkh_sculpt_commit(look, &edited, &rules, error);
}
