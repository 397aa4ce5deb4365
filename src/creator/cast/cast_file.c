#include "creator/cast/cast_file.h"

#include "image/image.h"
#include "look/look.h"

#include <stdio.h>
#include <string.h>

uint32_t kkh_cast_find(const kkh_cast *cast, uint64_t id)
{
    for (uint32_t at = 0; at < cast->count; at++)
        if (cast->members[at].id == id)
            return at;
    return KKH_NONE;
}

uint32_t kkh_cast_find_code(const kkh_cast *cast, const char *code)
{
    for (uint32_t at = 0; at < cast->count; at++)
        if (strcmp(cast->members[at].shown.code, code) == 0)
            return at;
    return KKH_NONE;
}

static uint64_t id_of(const char *name)
{
    return kkh_content_id(0, name, strlen(name));
}

static kkh_status check_name(kkh_span name, kkh_error *error)
{
    if (name.length >= KKH_CAST_NAME_SIZE)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a name is at most %d bytes", KKH_CAST_NAME_SIZE - 1);
    if (name.length == 0 || kkh_look_printable_length(name, name.length) != name.length)
        return kkh_fail(error, KKH_ERROR_FORMAT, "a name must be one line of UTF-8, and not empty");
    return KKH_OK;
}

/* Numbers start at `number`. */
static void choose_name(const kkh_cast *cast, kkh_span wanted, unsigned number, char name[KKH_CAST_NAME_SIZE])
{
    (void)snprintf(name, KKH_CAST_NAME_SIZE, "%.*s", (int)wanted.length, wanted.start);
    const size_t stem = kkh_look_printable_length(wanted, KKH_CAST_NAME_SIZE - sizeof " 9999");
    for (; kkh_cast_find(cast, id_of(name)) != KKH_NONE; number++)
        (void)snprintf(name + stem, KKH_CAST_NAME_SIZE - stem, " %u", number);
}

static kkh_status insert(kkh_cast *cast, uint32_t index, kkh_cast_member member, unsigned first_number,
                         kkh_error *error)
{
    KKH_ASSERT(index <= cast->count);
    const kkh_span wanted = kkh_span_trim(kkh_span_of(member.shown.name));
    char name[KKH_CAST_NAME_SIZE];
    KKH_TRY(check_name(wanted, error));
    if (cast->count == KKH_CAST_MAX_PEOPLE)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a cast has at most %d people", KKH_CAST_MAX_PEOPLE);
    choose_name(cast, wanted, first_number, name);
    member.id = id_of(name);
    member.shown.name = kkh_arena_string(&cast->arena, name);
    member.shown.code = kkh_arena_string(&cast->arena, member.shown.code);
    kkh_cast_member *members = kkh_arena_grow(&cast->arena, cast->members, cast->count + 1, sizeof *members);
    if (cast->arena.failed)
        return kkh_fail_memory(error);
    cast->members = members;
    memmove(members + index + 1, members + index, (cast->count++ - index) * sizeof *members);
    members[index] = member;
    return KKH_OK;
}

kkh_status kkh_cast_insert(kkh_cast *cast, uint32_t index, kkh_cast_member member, kkh_error *error)
{
    return insert(cast, index, member, 2, error);
}

void kkh_cast_remove(kkh_cast *cast, uint32_t index)
{
    KKH_ASSERT(index < cast->count);
    memmove(cast->members + index, cast->members + index + 1,
            (--cast->count - index) * sizeof *cast->members);
}

static kkh_status read_people(kkh_cast *cast, kkh_error *error)
{
    const cJSON *people = kkh_json_get(cast->root, "people");
    const cJSON *entry = NULL;
    if (!kkh_span_equals_any_case(kkh_span_trim(kkh_span_of(kkh_json_get_string(cast->root, "format", ""))),
                                  "kkh-cast"))
        return kkh_fail(error, KKH_ERROR_FORMAT, "its \"format\" is not \"kkh-cast\"");
    if (kkh_json_get_float(cast->root, "version", 0.0f) != 1.0f)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "its \"version\" is not the number 1");
    if (!cJSON_IsArray(people))
        return kkh_fail(error, KKH_ERROR_FORMAT, "it has no list of \"people\"");
    cJSON_ArrayForEach (entry, people) {
        const kkh_cast_member member = {
            .shown = {kkh_json_get_string(entry, "name", NULL), kkh_json_get_string(entry, "code", NULL)},
            .source = entry};
        /* A repeated name is numbered by its place, so that a file of one name is read as quickly as any. */
        const kkh_status status = member.shown.name && member.shown.code
                                      ? insert(cast, cast->count, member, cast->count + 1, error)
                                      : kkh_fail(error, KKH_ERROR_FORMAT, "lacks a \"name\" or a \"code\"");
        if (status != KKH_OK) {
            kkh_error_locate(error, "person %u", (unsigned)cast->count + 1);
            return status;
        }
    }
    return KKH_OK;
}

kkh_status kkh_cast_read(kkh_bytes file, const kkh_allocator *allocator, kkh_cast *cast, kkh_error *error)
{
    if (file.size > KKH_CAST_MAX_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a cast is at most %d bytes", KKH_CAST_MAX_BYTES);
    kkh_cast read = {.arena = kkh_arena_make(allocator)};
    KKH_TRY(kkh_json_parse(file.data, file.size, KKH_CAST_MAX_VALUES, allocator, &read.root, error));
    const kkh_status status = read_people(&read, error);
    if (status == KKH_OK)
        *cast = read;
    else
        kkh_cast_release(&read);
    return status;
}

/* `ours` ends with a NULL. */
static void copy_other_keys(kkh_json_writer *json, const cJSON *object, const char *const *ours)
{
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, object) {
        const char *const *key = ours;
        while (*key && strcmp(*key, entry->string) != 0)
            key++;
        if (!*key)
            kkh_json_copy(json, entry->string, entry);
    }
}

void kkh_cast_write(const kkh_cast *cast, kkh_writer *out)
{
    kkh_json_writer json = {.out = out, .indented = true};
    kkh_json_begin_object(&json, NULL);
    kkh_json_string(&json, "format", "kkh-cast");
    kkh_json_integer(&json, "version", 1);
    copy_other_keys(&json, cast->root, (const char *const[]){"format", "version", "people", NULL});
    kkh_json_begin_array(&json, "people");
    for (uint32_t at = 0; at < cast->count; at++) {
        const kkh_cast_member *member = &cast->members[at];
        kkh_json_begin_object(&json, NULL);
        kkh_json_string(&json, "name", member->shown.name);
        kkh_json_string(&json, "code", member->shown.code);
        copy_other_keys(&json, member->source, (const char *const[]){"name", "code", NULL});
        kkh_json_end_object(&json);
    }
    kkh_json_end_array(&json);
    kkh_json_end_object(&json);
}

void kkh_cast_release(kkh_cast *cast)
{
    cJSON_Delete(cast->root);
    kkh_arena_release(&cast->arena);
    *cast = (kkh_cast){0};
}
