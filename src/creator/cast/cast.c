#include "creator/cast/cast.h"

#include "base/file.h"
#include "creator/generators/generator.h"
#include "creator/history.h"
#include "creator/save_file.h"
#include "image/image.h"

#include <string.h>

#define CAST_FILE_NAME "cast.kkhcast"

/* One change to the file. People are known by id, since another program may have changed it meanwhile. */
typedef struct cast_change {
    uint64_t removed;      /* or 0 */
    bool keeps_code;       /* `added` takes the code that the file has for whoever is removed */
    kkh_cast_member added; /* unless its name is NULL; then given the id that it got */
    uint32_t index;        /* where, if nobody is removed */
} cast_change;

const kkh_person *kkh_creator_person(const kkh_creator *creator, uint32_t person)
{
    return creator && person < creator->cast.count ? &creator->cast.members[person].shown : NULL;
}

static uint64_t hash_of(const char *code)
{
    return kkh_content_id(0, code, strlen(code));
}

static kkh_status load(const kkh_creator *creator, kkh_cast *cast, kkh_error *error)
{
    const char *path = creator->info.cast_path;
    *cast = (kkh_cast){.arena = kkh_arena_make(&creator->arena.allocator)};
    if (!path[0] || kkh_file_kind_of(path) == KKH_FILE_ABSENT)
        return KKH_OK;
    kkh_arena arena = kkh_arena_make(&creator->arena.allocator);
    kkh_bytes file;
    kkh_status status = kkh_file_read(path, KKH_CAST_MAX_BYTES, &arena, &file, error);
    if (status == KKH_OK) {
        status = kkh_cast_read(file, &arena.allocator, cast, error);
        if (status != KKH_OK)
            kkh_error_locate(error, "%s", path);
    }
    kkh_arena_release(&arena);
    return status;
}

/* A file that cannot be read is copied aside, and the cast begins anew. */
static kkh_status load_to_change(kkh_creator *creator, kkh_cast *cast, kkh_error *error)
{
    const kkh_status status = load(creator, cast, NULL);
    if (status == KKH_OK || status == KKH_ERROR_MEMORY)
        return status == KKH_OK ? KKH_OK : kkh_fail_memory(error);
    kkh_arena arena = kkh_arena_make(&creator->arena.allocator);
    kkh_status kept = kkh_back_up(creator->info.cast_path, "of the cast could not be read", &arena,
                                  &creator->options.reporter, error);
    kkh_arena_release(&arena);
    for (uint32_t at = 0; kept == KKH_OK && at < creator->cast.count; at++)
        kept = kkh_cast_insert(cast, at, creator->cast.members[at], error);
    return kept;
}

static kkh_status apply(kkh_cast *cast, cast_change *change, kkh_error *error)
{
    const uint32_t removed = kkh_cast_find(cast, change->removed);
    uint32_t index = change->index < cast->count ? change->index : cast->count;
    if (removed != KKH_NONE) {
        index = removed;
        change->added.source = cast->members[removed].source;
        if (change->keeps_code)
            change->added.shown.code = cast->members[removed].shown.code;
        kkh_cast_remove(cast, removed);
    }
    if (!change->added.shown.name)
        return KKH_OK;
    KKH_TRY(kkh_cast_insert(cast, index, change->added, error));
    change->added.id = cast->members[index].id;
    change->index = index;
    return KKH_OK;
}

/* What is written is read back first, so that no file is left which is past the reader's limits. */
static kkh_status store(const kkh_creator *creator, const kkh_cast *cast, kkh_cast *stored, kkh_error *error)
{
    kkh_writer out = {.arena = kkh_arena_make(&creator->arena.allocator)};
    kkh_cast_write(cast, &out);
    kkh_status status = out.arena.failed ? kkh_fail_memory(error)
                                         : kkh_cast_read((kkh_bytes){out.data, out.size},
                                                         &creator->arena.allocator, stored, error);
    if (status == KKH_OK)
        status = kkh_file_replace(creator->info.cast_path, out.data, out.size, error);
    kkh_arena_release(&out.arena);
    return status;
}

/* On success, `before` is the creator's old cast, for the caller to release. */
static kkh_status change_file(kkh_creator *creator, cast_change *change, kkh_cast *before, kkh_error *error)
{
    kkh_cast fresh = {0}, stored = {0};
    kkh_status status = load_to_change(creator, &fresh, error);
    if (status == KKH_OK)
        status = apply(&fresh, change, error);
    if (status == KKH_OK)
        status = store(creator, &fresh, &stored, error);
    kkh_cast_release(&fresh);
    if (status != KKH_OK) {
        kkh_cast_release(&stored);
        return status;
    }
    *before = creator->cast;
    creator->cast = stored;
    kkh_creator_describe(creator);
    return KKH_OK;
}

static kkh_status change_cast(kkh_creator *creator, cast_change *change, kkh_error *error)
{
    kkh_cast before;
    KKH_TRY(change_file(creator, change, &before, error));
    kkh_cast_release(&before);
    return KKH_OK;
}

/* Says who the look is, at this step of the history. */
static void identify(kkh_creator *creator, uint64_t identity)
{
    kkh_creator_release(creator);
    creator->identity = creator->history.identities[creator->history.at % KKH_CREATOR_HISTORY] = identity;
    kkh_creator_describe(creator);
}

/* The same person, at every step. */
static void reidentify(kkh_creator *creator, uint64_t from, uint64_t to)
{
    for (size_t at = 0; at < KKH_CREATOR_HISTORY; at++)
        if (creator->history.identities[at] == from)
            creator->history.identities[at] = to;
    creator->saved_identity = creator->saved_identity == from ? to : creator->saved_identity;
    creator->identity = creator->identity == from ? to : creator->identity;
    kkh_creator_describe(creator);
}

static kkh_status add_look(kkh_creator *creator, const char *name, kkh_error *error)
{
    const bool is_named = name && kkh_span_trim(kkh_span_of(name)).length > 0;
    cast_change change = {
        .added.shown = {is_named ? name : kkh_creator_translate(creator, "Character"), creator->code},
        .index = KKH_NONE};
    const bool was_stranger = creator->info.person == KKH_NONE;
    KKH_TRY(change_cast(creator, &change, error));
    if (was_stranger)
        reidentify(creator, creator->identity, change.added.id);
    identify(creator, change.added.id);
    return KKH_OK;
}

static void describe_deletions(kkh_creator *creator)
{
    const kkh_deletion *last =
        creator->deletion_count ? &creator->deletions[creator->deletion_count - 1] : NULL;
    creator->info.deleted = last ? last->before.members[last->index].shown.name : NULL;
}

/* The cast as the file has it now, or an empty one if that cannot be read. */
static kkh_status peek(const kkh_creator *creator, kkh_cast *cast, kkh_error *error)
{
    return load(creator, cast, NULL) == KKH_ERROR_MEMORY ? kkh_fail_memory(error) : KKH_OK;
}

/* Remembers the person as the file had them, which may be newer than what this creator shows. */
static kkh_status delete_person(kkh_creator *creator, uint32_t person, kkh_error *error)
{
    const uint64_t id = creator->cast.members[person].id;
    kkh_deletion deletion = {.index = person};
    kkh_cast filed;
    KKH_TRY(peek(creator, &filed, error));
    const uint32_t index = kkh_cast_find(&filed, id);
    const kkh_status status = change_file(creator, &(cast_change){.removed = id}, &deletion.before, error);
    if (status == KKH_OK && index != KKH_NONE) {
        kkh_cast_release(&deletion.before);
        deletion = (kkh_deletion){.before = filed, .index = index};
    } else {
        kkh_cast_release(&filed);
    }
    KKH_TRY(status);
    if (creator->deletion_count == KKH_CREATOR_DELETIONS) {
        kkh_cast_release(&creator->deletions[0].before);
        memmove(creator->deletions, creator->deletions + 1, --creator->deletion_count * sizeof deletion);
    }
    creator->deletions[creator->deletion_count++] = deletion;
    describe_deletions(creator);
    return KKH_OK;
}

static kkh_status restore_person(kkh_creator *creator, kkh_error *error)
{
    if (creator->deletion_count == 0)
        return kkh_fail(error, KKH_ERROR_NOT_FOUND, "nobody has been deleted");
    kkh_deletion *last = &creator->deletions[creator->deletion_count - 1];
    KKH_TRY(change_cast(
        creator, &(cast_change){.added = last->before.members[last->index], .index = last->index}, error));
    kkh_cast_release(&last->before);
    creator->deletion_count--;
    describe_deletions(creator);
    return KKH_OK;
}

static kkh_status make_parent(kkh_creator *creator, const char *code, kkh_error *error)
{
    kkh_look look;
    kkh_look_init(&look, creator->info.pack);
    KKH_TRY(kkh_look_from_code(&look, code, error));
    KKH_TRY(kkh_creator_conform(creator, &look, NULL, error));
    kkh_family_add_parent(creator, &look);
    return KKH_OK;
}

static kkh_status edit_person(kkh_creator *creator, kkh_cast_action action, uint32_t person, const char *name,
                              kkh_error *error)
{
    const kkh_cast_member member = creator->cast.members[person];
    cast_change change = {.removed = member.id, .added = member, .index = person};
    switch (action) {
    case KKH_CAST_OPEN:
        KKH_TRY(kkh_creator_paste(creator, member.shown.code, error));
        identify(creator, member.id);
        return KKH_OK;
    case KKH_CAST_REPLACE:
        change.added.shown.code = creator->code;
        KKH_TRY(change_cast(creator, &change, error));
        identify(creator, change.added.id);
        return KKH_OK;
    case KKH_CAST_DUPLICATE:
        return change_cast(creator, &(cast_change){.added.shown = member.shown, .index = person + 1}, error);
    case KKH_CAST_RENAME:
        change.added.shown.name = name ? name : "";
        change.keeps_code = true;
        KKH_TRY(change_cast(creator, &change, error));
        reidentify(creator, member.id, change.added.id);
        return KKH_OK;
    case KKH_CAST_DELETE:
        return delete_person(creator, person, error);
    case KKH_CAST_AS_PARENT:
        return make_parent(creator, member.shown.code, error);
    default:
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the cast has no action %d", (int)action);
    }
}

kkh_status kkh_creator_edit_cast(kkh_creator *creator, kkh_cast_action action, uint32_t person,
                                 const char *name, kkh_error *error)
{
    if (!creator || !creator->info.cast_path[0])
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the creator is NULL, or has no cast");
    if (action == KKH_CAST_ADD)
        return add_look(creator, name, error);
    if (action == KKH_CAST_RESTORE)
        return restore_person(creator, error);
    if (person >= creator->cast.count)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the cast has no person %u", (unsigned)person);
    return edit_person(creator, action, person, name, error);
}

void kkh_cast_note_save(kkh_creator *creator)
{
    creator->saved_identity = creator->identity;
    creator->saved_code = hash_of(creator->code);
}

/* The code of who is in the save, or "" if it is missing, or is one that the save's writer keeps a copy of.
 */
static kkh_status read_saved_code(const kkh_creator *creator, kkh_arena *arena, char **code, kkh_error *error)
{
    kkh_look *look = KKH_NEW_RAW(arena, kkh_look, 1);
    *code = KKH_NEW(arena, char, KKH_LOOK_CODE_SIZE);
    if (arena->failed)
        return kkh_fail_memory(error);
    kkh_look_init(look, creator->info.pack);
    const kkh_status status = kkh_look_load(look, creator->info.save_path, NULL, NULL);
    if (status != KKH_OK)
        return status == KKH_ERROR_MEMORY ? kkh_fail_memory(error) : KKH_OK;
    kkh_creator_round(creator, look);
    return kkh_rules_check(&creator->rules, look, NULL) == KKH_OK
               ? kkh_look_to_code(look, *code, KKH_LOOK_CODE_SIZE, error)
               : KKH_OK;
}

static kkh_status keep(kkh_creator *creator, const char *code, kkh_arena *arena, const kkh_reporter *reporter,
                       kkh_error *error)
{
    kkh_cast filed;
    KKH_TRY(peek(creator, &filed, error));
    const bool is_filed = kkh_cast_find_code(&filed, code) != KKH_NONE;
    kkh_cast_release(&filed);
    if (is_filed)
        return KKH_OK;
    cast_change change = {.added.shown = {kkh_creator_translate(creator, "Earlier character"), code},
                          .index = KKH_NONE};
    if (change_cast(creator, &change, NULL) != KKH_OK)
        return kkh_back_up(creator->info.save_path, "holds someone else", arena, reporter, error);
    const char *name = creator->cast.members[change.index].shown.name;
    char message[256];
    kkh_words_fill(
        message, sizeof message,
        kkh_creator_translate(creator, "The person who was saved before is now in the cast, as {}."), name);
    kkh_note(reporter, KKH_NOTE_REPLACED, name, "%s", message);
    return KKH_OK;
}

kkh_status kkh_cast_keep_saved(kkh_creator *creator, const kkh_reporter *reporter, kkh_error *error)
{
    if (!creator->info.cast_path[0])
        return KKH_OK;
    kkh_arena arena = kkh_arena_make(&creator->arena.allocator);
    char *code = NULL;
    kkh_status status = read_saved_code(creator, &arena, &code, error);
    if (status == KKH_OK && code[0] && strcmp(code, creator->code) != 0 &&
        (creator->identity != creator->saved_identity || hash_of(code) != creator->saved_code))
        status = keep(creator, code, &arena, reporter, error);
    kkh_arena_release(&arena);
    return status;
}

static const char *choose_path(kkh_creator *creator)
{
    const char *save = creator->info.save_path;
    if (creator->options.cast_path || !save[0])
        return kkh_arena_string(&creator->arena,
                                creator->options.cast_path ? creator->options.cast_path : "");
    size_t folder = strlen(save);
    while (folder > 0 && save[folder - 1] != '/' && save[folder - 1] != '\\')
        folder--;
    char *path = KKH_NEW_RAW(&creator->arena, char, folder + sizeof CAST_FILE_NAME);
    if (path) {
        memcpy(path, save, folder); /* NOLINT(bugprone-not-null-terminated-result): the name follows */
        memcpy(path + folder, CAST_FILE_NAME, sizeof CAST_FILE_NAME);
    }
    return path;
}

kkh_status kkh_cast_start(kkh_creator *creator, kkh_error *error)
{
    kkh_error why = {KKH_OK, ""};
    creator->info.cast_path = choose_path(creator);
    if (!creator->info.cast_path || load(creator, &creator->cast, &why) == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    if (why.code != KKH_OK) {
        kkh_creator_tell(creator, "The cast could not be read, and will be kept beside the new one: {}.",
                         why.message);
        kkh_note(&creator->options.reporter, KKH_NOTE_SKIPPED, creator->info.cast_path, "%s", creator->note);
    }
    const uint32_t person = kkh_cast_find_code(&creator->cast, creator->code);
    identify(creator, person != KKH_NONE ? creator->cast.members[person].id : kkh_creator_stranger(creator));
    kkh_cast_note_save(creator);
    return KKH_OK;
}

void kkh_cast_end(kkh_creator *creator)
{
    kkh_cast_release(&creator->cast);
    while (creator->deletion_count > 0)
        kkh_cast_release(&creator->deletions[--creator->deletion_count].before);
}
