#include "creator/save_file.h"

#include "base/file.h"
#include "creator/history.h"
#include "look/source.h"

#include <stdio.h>
#include <string.h>

enum {
    LARGEST_BACKUP_BYTES = 64 << 20,
    MOST_BACKUPS = 999
};

typedef struct save_context {
    kkh_arena arena;
    kkh_look exact;   /* the save whose unchanged values are to survive; it owns that save's source */
    kkh_look rounded; /* the same as the creator first showed it, with its items in the same places */
    kkh_look result;
} save_context;

static bool holds(const char *path, kkh_bytes bytes, kkh_arena *arena)
{
    kkh_bytes held;
    if (kkh_file_read(path, bytes.size, arena, &held, NULL) != KKH_OK)
        return false;
    const bool same = held.size == bytes.size && memcmp(held.data, bytes.data, bytes.size) == 0;
    kkh_arena_free(arena, held.data);
    return same;
}

kkh_status kkh_back_up(const char *path, const char *reason, kkh_arena *arena, const kkh_reporter *reporter,
                       kkh_error *error)
{
    kkh_bytes bytes;
    KKH_TRY(kkh_file_read(path, LARGEST_BACKUP_BYTES, arena, &bytes, error));
    if (bytes.size == 0)
        return KKH_OK;
    const size_t capacity = strlen(path) + sizeof ".4294967295.bak";
    char *copy = KKH_NEW_RAW(arena, char, capacity);
    if (!copy)
        return kkh_fail_memory(error);
    for (unsigned number = 1; number <= MOST_BACKUPS; number++) {
        if (number == 1)
            (void)snprintf(copy, capacity, "%s.bak", path);
        else
            (void)snprintf(copy, capacity, "%s.%u.bak", path, number);
        const kkh_file_kind kind = kkh_file_kind_of(copy);
        if (kind == KKH_FILE_ABSENT)
            KKH_TRY(kkh_file_replace(copy, bytes.data, bytes.size, error));
        else if (kind != KKH_FILE_REGULAR || !holds(copy, bytes, arena))
            continue;
        kkh_note(reporter, KKH_NOTE_REPLACED, copy, "The old save %s, so it is kept as %s.", reason, copy);
        return KKH_OK;
    }
    return kkh_fail(error, KKH_ERROR_FILE, "%s: there are already %d copies of old saves beside it", path,
                    MOST_BACKUPS);
}

/* Loads the file that is about to be replaced into `exact`. `reason` says why a new save would not hold all
 * of it, and is otherwise left alone. */
static kkh_status examine(const kkh_creator *creator, const char *path, kkh_look_format format,
                          save_context *save, const char **reason, kkh_error *error)
{
    const kkh_status status = kkh_look_load(&save->exact, path, NULL, NULL);
    if (status == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    kkh_look_assign(&save->rounded, &save->exact);
    kkh_creator_round(creator, &save->rounded);
    if (status != KKH_OK)
        *reason = "could not be read";
    else if (kkh_look_source_text(&save->exact, format).length == 0)
        *reason = "is in another format";
    else if (kkh_rules_check(&creator->rules, &save->rounded, NULL) != KKH_OK)
        *reason = "is outside this game's limits";
    return KKH_OK;
}

static void restore_sliders(save_context *save)
{
    kkh_look *result = &save->result;
    bool same_ancestry = true; /* the three go together, so that they keep their sum */
    for (int macro = KKH_MACRO_AFRICAN; macro <= KKH_MACRO_CAUCASIAN; macro++)
        same_ancestry = same_ancestry && kkh_look_macro(result, (kkh_macro)macro) ==
                                             kkh_look_macro(&save->rounded, (kkh_macro)macro);
    for (uint32_t slider = 0; slider < kkh_look_slider_count(result); slider++)
        if (result->values[slider] == save->rounded.values[slider] &&
            (same_ancestry || !(result->pack->sliders[slider].shown.flags & KKH_SLIDER_ANCESTRY)))
            result->values[slider] = save->exact.values[slider];
}

static void restore_item(const save_context *save, kkh_look_item *item)
{
    const uint32_t index =
        kkh_slot_is_list(item->slot) ? kkh_look_find(&save->rounded, item->slot, kkh_span_of(item->name)) : 0;
    if (index == KKH_NONE)
        return;
    const kkh_look_item *rounded = kkh_look_at(&save->rounded, item->slot, index);
    const kkh_look_item *exact = kkh_look_at(&save->exact, item->slot, index);
    if (exact->uuid[0] && strcmp(item->name, rounded->name) == 0) {
        memcpy(item->name, exact->name, sizeof item->name);
        memcpy(item->uuid, exact->uuid, sizeof item->uuid);
    }
    KKH_EACH_PROPERTY (property, item->slot)
        if (kkh_property_equals(property, kkh_item_value(item, property), kkh_item_value(rounded, property)))
            kkh_item_store(item, property, kkh_item_value(exact, property));
}

/* The creator's look, with whatever still rounds as it did put back as it was. */
static void make_result(const kkh_creator *creator, kkh_look_format format, save_context *save)
{
    kkh_look_assign(&save->rounded, &save->exact);
    kkh_creator_round(creator, &save->rounded);
    kkh_look_assign(&save->result, &creator->look);
    if (format == KKH_LOOK_MHM)
        kkh_look_identify_assets(&save->result, creator->bake.assets);
    restore_sliders(save);
    for (uint32_t at = 0; at < kkh_look_item_count(&save->result); at++)
        restore_item(save, &save->result.items[at]);
}

static kkh_status write_save(const kkh_creator *creator, const char *path, save_context *save,
                             const kkh_reporter *reporter, kkh_error *error)
{
    const kkh_look_format format =
        kkh_span_ends_with_any_case(kkh_span_of(path), ".mhm") ? KKH_LOOK_MHM : KKH_LOOK_KKHUMAN;
    const char *reason = NULL;
    if (kkh_file_kind_of(path) == KKH_FILE_REGULAR)
        KKH_TRY(examine(creator, path, format, save, &reason, error));
    if (reason)
        KKH_TRY(kkh_back_up(path, reason, &save->arena, reporter, error));

    /* The game's save keeps the game's keys, whoever the player has loaded since. Any other file takes those
     * of the last one loaded, if that has any to give. */
    const bool keeps_its_own = kkh_look_source_text(&save->exact, format).length > 0 &&
                               (strcmp(path, creator->info.save_path) == 0 ||
                                kkh_look_source_text(&creator->look, format).length == 0);
    if (!keeps_its_own) {
        kkh_look_assign(&save->exact, &creator->loaded);
        kkh_look_share_source(&save->exact, &creator->look);
    }
    make_result(creator, format, save);
    kkh_look_assign(&save->exact, &save->result);
    return kkh_look_save(&save->exact, path, format, error);
}

kkh_status kkh_creator_write_save(const kkh_creator *creator, const char *path, const kkh_reporter *reporter,
                                  kkh_error *error)
{
    kkh_arena arena = kkh_arena_make(&creator->arena.allocator);
    save_context *save = KKH_NEW(&arena, save_context, 1);
    if (!save)
        return kkh_fail_memory(error);
    save->arena = arena;
    kkh_look_init(&save->exact, creator->info.pack);
    kkh_look_own_sources(&save->exact);
    const kkh_status status = write_save(creator, path, save, reporter, error);
    kkh_look_drop_source(&save->exact);
    kkh_arena_release(&save->arena);
    return status;
}
