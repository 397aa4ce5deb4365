#include "creator/saves.h"

#include "base/file.h"
#include "creator/cast/cast.h"
#include "creator/history.h"
#include "creator/options.h"
#include "creator/preview.h"
#include "creator/save_file.h"
#include "look/ids.h"
#include "look/source.h"

#include <stdio.h>
#include <string.h>

/* Passes each note on to the game, and keeps the first for the player. */
typedef struct note_collector {
    const kkh_reporter *game;
    uint32_t count;
    char first[400];
} note_collector;

static void collect(void *user, kkh_note_kind kind, const char *subject, const char *message)
{
    note_collector *notes = user;
    if (notes->count++ == 0)
        memcpy(notes->first, message,
               kkh_look_printable_length(kkh_span_of(message), sizeof notes->first - 1));
    if (notes->game->note)
        notes->game->note(notes->game->user, kind, subject, message);
}

static void publish(kkh_creator *creator, const note_collector *notes)
{
    if (notes->count == 0)
        return;
    if (notes->count == 1)
        (void)snprintf(creator->note, sizeof creator->note, "%s", notes->first);
    else
        (void)snprintf(creator->note, sizeof creator->note, "%s (And %u more.)", notes->first,
                       (unsigned)notes->count - 1);
    creator->info.note_number++;
}

static bool is_offered(const kkh_creator *creator, const kkh_look_item *item)
{
    for (uint32_t at = 0; at < creator->layout.control_count; at++) {
        const kkh_binding *control = &creator->layout.controls[at];
        if (control->kind != KKH_BINDS_ITEM || control->slot != item->slot)
            continue;
        for (uint32_t option = 0; option < control->shown.option_count; option++)
            if (kkh_span_equals_any_case(kkh_span_of(item->name), control->shown.options[option].name))
                return true;
    }
    return false;
}

static bool is_available(const kkh_creator *creator, const kkh_look_item *item)
{
    kkh_asset_kind kind;
    if (kkh_options_asset_kind(item->slot, &kind) && kkh_assets_find(creator->bake.assets, kind, item->name))
        return true;
    if (item->slot == KKH_LOOK_CLOTHES)
        return kkh_wardrobe_find(creator->wardrobe, item->name) != NULL;
    /* MakeHuman's default eyes have an id, and ours take their place. */
    return is_offered(creator, item) || (item->slot == KKH_LOOK_EYES && kkh_name_id(item->name) != KKH_NONE);
}

/* Conforms a look from outside, and tells the player of all that `notes` has then collected. */
static kkh_status import(kkh_creator *creator, kkh_look *look, note_collector *notes, kkh_error *error)
{
    const kkh_reporter reporter = {collect, notes};
    KKH_TRY(kkh_creator_conform(creator, look, &reporter, error));
    for (const kkh_look_item *item = look->items; item < look->items + kkh_look_item_count(look); item++)
        if (item->name[0] && !is_available(creator, item))
            kkh_note(&reporter, KKH_NOTE_MISSING, item->name, "This game has no %s \"%s\".",
                     kkh_slot_row_of(item->slot)->noun, item->name);
    publish(creator, notes);
    return KKH_OK;
}

/* Gives `look` the file's person, conformed, and remembers the file as it was. A failure changes neither. */
static kkh_status import_file(kkh_creator *creator, const char *path, kkh_look *look, kkh_error *error)
{
    kkh_arena arena = kkh_arena_make(&creator->arena.allocator);
    kkh_look *exact = KKH_NEW_RAW(&arena, kkh_look, 2); /* too large for a small stack */
    if (!exact)
        return kkh_fail_memory(error);
    kkh_look *conformed = exact + 1;
    note_collector notes = {.game = &creator->options.reporter};
    kkh_look_init(exact, creator->info.pack);
    kkh_look_own_sources(exact);
    kkh_status status = kkh_look_load(exact, path, &(kkh_reporter){collect, &notes}, error);
    *conformed = *exact;
    if (status == KKH_OK)
        status = import(creator, conformed, &notes, error);
    if (status == KKH_OK) {
        kkh_look_assign(look, conformed);
        kkh_look_assign(&creator->loaded, exact);
        kkh_look_share_source(&creator->look, exact);
    }
    kkh_look_drop_source(exact);
    kkh_arena_release(&arena);
    return status;
}

kkh_status kkh_creator_resume(kkh_creator *creator, kkh_look *look, kkh_error *error)
{
    const char *path = creator->info.save_path;
    kkh_error why;
    creator->info.has_save = path[0] && kkh_file_kind_of(path) != KKH_FILE_ABSENT;
    if (!creator->info.has_save || import_file(creator, path, look, &why) == KKH_OK)
        return KKH_OK;
    if (why.code == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    note_collector notes = {.game = &creator->options.reporter};
    kkh_note(&(kkh_reporter){collect, &notes}, KKH_NOTE_SKIPPED, path,
             "The save could not be read, and will be kept beside the new one: %s.", why.message);
    publish(creator, &notes);
    return KKH_OK;
}

kkh_status kkh_creator_paste(kkh_creator *creator, const char *code, kkh_error *error)
{
    if (!creator || !code)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the creator or the code is NULL");
    kkh_look look;
    kkh_look_init(&look, creator->info.pack);
    KKH_TRY(kkh_look_from_code(&look, code, error));
    KKH_TRY(import(creator, &look, &(note_collector){.game = &creator->options.reporter}, error));
    return kkh_creator_commit_as(creator, &look, kkh_creator_stranger(creator), error);
}

static kkh_status choose_path(const kkh_creator *creator, const char **path, kkh_error *error)
{
    if (creator && !*path)
        *path = creator->info.save_path;
    return creator && (*path)[0]
               ? KKH_OK
               : kkh_fail(error, KKH_ERROR_ARGUMENT, "the creator is NULL, or no file is named");
}

kkh_status kkh_creator_load(kkh_creator *creator, const char *path, kkh_error *error)
{
    kkh_look look;
    KKH_TRY(choose_path(creator, &path, error));
    const bool is_the_save = strcmp(path, creator->info.save_path) == 0;
    if (is_the_save && kkh_file_kind_of(path) == KKH_FILE_ABSENT)
        return kkh_fail(error, KKH_ERROR_FILE, "%s",
                        kkh_creator_translate(creator, "nothing has been saved yet"));
    KKH_TRY(import_file(creator, path, &look, error));
    return kkh_creator_commit_as(
        creator, &look, is_the_save ? creator->saved_identity : kkh_creator_stranger(creator), error);
}

kkh_status kkh_creator_save(const kkh_creator *creator, const char *path, kkh_error *error)
{
    KKH_TRY(choose_path(creator, &path, error));
    note_collector notes = {.game = &creator->options.reporter};
    const kkh_reporter reporter = {collect, &notes};
    kkh_creator *changed = (kkh_creator *)creator; /* no creator is a const object, and its look stays */
    const bool is_the_save = strcmp(path, creator->info.save_path) == 0;
    if (is_the_save)
        KKH_TRY(kkh_cast_keep_saved(changed, &reporter, error));
    KKH_TRY(kkh_creator_write_save(creator, path, &reporter, error));
    if (is_the_save) {
        changed->info.has_save = true;
        kkh_cast_note_save(changed);
    }
    publish(changed, &notes);
    return KKH_OK;
}

/* Passes copies, since the game may destroy the creator and then read them. */
static void hand_over(const kkh_creator *creator, kkh_human *human)
{
    kkh_look look = creator->look;
    kkh_look_own_sources(&look);
    kkh_look_share_source(&look, &creator->look);
    char code[KKH_LOOK_CODE_SIZE];
    memcpy(code, creator->code, sizeof code);
    creator->options.done(creator->options.user, &look, code, human);
    kkh_look_drop_source(&look);
}

kkh_status kkh_creator_done(kkh_creator *creator, kkh_error *error)
{
    if (!creator)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the creator is NULL");
    const kkh_creator_options options = creator->options;
    kkh_error why = {KKH_OK, ""};
    kkh_human *human = options.done ? kkh_creator_bake(creator, &creator->look, &creator->bake, &why) : NULL;
    if (options.done && !human)
        return kkh_fail(error, why.code, "%s", why.message);
    const kkh_status status = creator->info.save_path[0] ? kkh_creator_save(creator, NULL, error) : KKH_OK;
    if (status != KKH_OK) {
        kkh_human_destroy(human);
        return status;
    }
    kkh_creator_release(creator);
    if (options.done)
        hand_over(creator, human);
    return KKH_OK;
}
