/* Looks that come from outside or go there: saves, pasted codes, and the end. */
#include "creator/creator.h"

#include "base/file.h"

#include <stdio.h>
#include <string.h>

/* Passes each note on to the game, and keeps the first for the player. */
typedef struct listener {
    const kkh_reporter *game;
    uint32_t count;
    char first[400];
} listener;

static void hear(void *user, kkh_note_kind kind, const char *subject, const char *message)
{
    listener *heard = user;
    if (heard->count++ == 0)
        memcpy(heard->first, message,
               kkh_look_printable_length(kkh_span_of(message), sizeof heard->first - 1));
    if (heard->game->note)
        heard->game->note(heard->game->user, kind, subject, message);
}

static void publish(kkh_creator *creator, const listener *heard)
{
    if (heard->count == 0)
        return;
    if (heard->count == 1)
        (void)snprintf(creator->note, sizeof creator->note, "%s", heard->first);
    else
        (void)snprintf(creator->note, sizeof creator->note, "%s (And %u more.)", heard->first,
                       (unsigned)heard->count - 1);
    creator->info.note_number++;
}

static bool has_hairstyle(const kkh_creator *creator, const char *name)
{
    for (uint32_t at = 0; at < kkh_hairstyles_count(creator->hairstyles); at++)
        if (kkh_span_equals_any_case(kkh_span_of(name), kkh_hairstyles_at(creator->hairstyles, at)->name))
            return true;
    return kkh_assets_find(creator->bake.assets, KKH_ASSET_HAIR, name) != NULL;
}

static kkh_status admit_stranger(const kkh_creator *creator, kkh_look *look, const kkh_reporter *reporter,
                                 kkh_error *error)
{
    KKH_TRY(kkh_creator_admit(creator, look, reporter, error));
    const char *style = look->hair.name;
    if (style[0] && !has_hairstyle(creator, style))
        kkh_note(reporter, KKH_NOTE_MISSING, style, "This game has no hairstyle \"%s\".", style);
    for (uint32_t at = 0; at < look->garment_count; at++) {
        const char *name = look->garments[at].item.name;
        if (!kkh_wardrobe_find(creator->wardrobe, name) &&
            !kkh_assets_find(creator->bake.assets, KKH_ASSET_CLOTHES, name))
            kkh_note(reporter, KKH_NOTE_MISSING, name, "This game has no garment \"%s\".", name);
    }
    return KKH_OK;
}

/* From a share code if there is one, or else from the file. */
static kkh_status read_look(kkh_creator *creator, const char *code, const char *path, kkh_look *look,
                            kkh_error *error)
{
    listener heard = {.game = &creator->options.reporter};
    const kkh_reporter reporter = {hear, &heard};
    kkh_look_init(look, creator->info.pack);
    KKH_TRY(code ? kkh_look_from_code(look, code, error) : kkh_look_load(look, path, &reporter, error));
    KKH_TRY(admit_stranger(creator, look, &reporter, error));
    publish(creator, &heard);
    return KKH_OK;
}

bool kkh_creator_resume(kkh_creator *creator, kkh_look *look)
{
    const char *path = creator->info.save_path;
    kkh_error why;
    if (!path[0] || kkh_file_kind_of(path) == KKH_FILE_ABSENT)
        return false;
    if (read_look(creator, NULL, path, look, &why) == KKH_OK)
        return true;
    listener heard = {.game = &creator->options.reporter};
    kkh_note(&(kkh_reporter){hear, &heard}, KKH_NOTE_SKIPPED, path, "The save could not be read: %s.",
             why.message);
    publish(creator, &heard);
    return false;
}

kkh_status kkh_creator_paste(kkh_creator *creator, const char *code, kkh_error *error)
{
    if (!creator || !code)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the creator or the code is NULL");
    kkh_look look;
    KKH_TRY(read_look(creator, code, NULL, &look, error));
    return kkh_creator_propose(creator, &look, NULL, error);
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
    KKH_TRY(read_look(creator, NULL, path, &look, error));
    return kkh_creator_propose(creator, &look, NULL, error);
}

kkh_status kkh_creator_save(const kkh_creator *creator, const char *path, kkh_error *error)
{
    KKH_TRY(choose_path(creator, &path, error));
    if (!kkh_span_ends_with_any_case(kkh_span_of(path), ".mhm"))
        return kkh_look_save(&creator->look, path, KKH_LOOK_KKHUMAN, error);
    kkh_look look = creator->look;
    kkh_look_identify_assets(&look, creator->bake.assets);
    return kkh_look_save(&look, path, KKH_LOOK_MHM, error);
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
    /* Copies, since the game may destroy the creator and then read them. */
    const kkh_look look = creator->look;
    char code[KKH_LOOK_CODE_SIZE];
    memcpy(code, creator->code, sizeof code);
    if (options.done)
        options.done(options.user, &look, code, human);
    return KKH_OK;
}
