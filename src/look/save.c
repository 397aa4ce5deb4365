/* Loading and saving a look, whatever the format. */
#include "look/save.h"

#include "base/decimal.h"
#include "base/file.h"
#include "base/maths.h"
#include "look/code.h"

#include <stdio.h>
#include <string.h>

const char *kkh_save_slot_key(kkh_look_slot slot)
{
    static const char *const keys[KKH_LOOK_SLOTS] = {"skin",  "eyes",   "eyebrows", "eyelashes",
                                                     "teeth", "tongue", "proxy"};
    return keys[slot];
}

kkh_look_item kkh_save_subject(kkh_span word)
{
    kkh_look_item subject = {{0}, {0}};
    memcpy(subject.name, word.start, kkh_look_printable_length(word, sizeof subject.name - 1));
    return subject;
}

float kkh_save_clamp(float value, float low, float high, const char *subject, const kkh_reporter *reporter)
{
    const float held = kkh_clamp(value, low, high);
    if (held != value)
        kkh_note(reporter, KKH_NOTE_CLAMPED, subject, "%s was %s, which is out of range, and is now %s.",
                 subject, kkh_decimal(value).text, kkh_decimal(held).text);
    return held;
}

static uint32_t find_slider_in_any_case(const kkh_look *look, kkh_span name)
{
    const uint32_t exact = look->pack ? kkh_pack_slider_named(look->pack, name.start, name.length) : KKH_NONE;
    for (uint32_t slider = 0; exact == KKH_NONE && slider < kkh_look_slider_count(look); slider++)
        if (kkh_span_equals_any_case(name, look->pack->sliders[slider].shown.name))
            return slider;
    return exact;
}

bool kkh_save_set_slider(kkh_look *look, kkh_span name, float value, const kkh_reporter *reporter)
{
    const uint32_t slider = find_slider_in_any_case(look, kkh_span_trim(name));
    if (slider == KKH_NONE) {
        kkh_note(reporter, KKH_NOTE_SKIPPED, kkh_save_subject(name).name,
                 "The slider \"%.*s\" is not in this pack, and was skipped.", KKH_SPAN_ARGS(name));
        return false;
    }
    const kkh_slider *shown = &look->pack->sliders[slider].shown;
    look->values[slider] = kkh_save_clamp(value, shown->minimum, shown->maximum, shown->name, reporter);
    return true;
}

static bool is_uuid(kkh_span uuid, size_t capacity)
{
    for (size_t at = 0; at < uuid.length; at++)
        if ((uint8_t)uuid.start[at] <= ' ' || (uint8_t)uuid.start[at] > '~')
            return false;
    return uuid.length < capacity;
}

bool kkh_save_name_item(kkh_look_item *item, kkh_span name, kkh_span uuid, const kkh_reporter *reporter)
{
    kkh_error error;
    if (kkh_look_name_item(item, name, KKH_ERROR_FORMAT, &error) != KKH_OK) {
        kkh_note(reporter, KKH_NOTE_SKIPPED, kkh_save_subject(name).name, "A choice was skipped: %s.",
                 error.message);
        return false;
    }
    if (!item->name[0])
        return true;
    if (is_uuid(uuid, sizeof item->uuid))
        memcpy(item->uuid, uuid.start, uuid.length);
    else
        kkh_note(reporter, KKH_NOTE_SKIPPED, item->name, "The uuid of \"%s\" is malformed, and was skipped.",
                 item->name);
    return true;
}

void kkh_save_put_on(kkh_look *look, const kkh_look_worn *worn, const kkh_reporter *reporter)
{
    const uint32_t count = look->garment_count;
    const char *name = worn->item.name;
    kkh_error error;
    if (!name[0])
        kkh_note(reporter, KKH_NOTE_SKIPPED, "clothes", "A garment with no name was skipped.");
    else if (kkh_look_put_on(look, worn, &error) != KKH_OK)
        kkh_note(reporter, KKH_NOTE_SKIPPED, name, "A garment was skipped: %s.", error.message);
    else if (look->garment_count == count)
        kkh_note(reporter, KKH_NOTE_REPLACED, name, "\"%s\" is worn twice, and the later one counts.", name);
}

void kkh_save_set_skin_file(kkh_look *look, kkh_span path, const kkh_reporter *reporter)
{
    kkh_look_item file;
    if (!kkh_save_name_item(&file, path, kkh_span_of(""), reporter))
        return;
    kkh_span name = kkh_span_of(file.name);
    for (const char *at = file.name; *at; at++)
        if (*at == '/' || *at == '\\')
            name = kkh_span_of(at + 1);
    if (kkh_span_ends_with_any_case(name, ".mhmat"))
        name.length -= strlen(".mhmat");
    if (kkh_span_equals_any_case(name, "default")) /* MakeHuman's way to say that none is chosen */
        name.length = 0;
    kkh_look_item *skin = &look->assets[KKH_LOOK_SKIN];
    (void)kkh_look_name_item(skin, name, KKH_ERROR_FORMAT, NULL);

    char usual[3 * KKH_LOOK_NAME_SIZE];
    (void)snprintf(usual, sizeof usual, "skins/%s/%s.mhmat", skin->name, skin->name);
    look->skin_file[0] = '\0';
    if (skin->name[0] && (strcmp(usual, file.name) != 0 || strchr(usual, ' ')))
        memcpy(look->skin_file, file.name, sizeof look->skin_file);
}

static kkh_status read_any(kkh_look *look, const void *data, size_t size, const kkh_reporter *reporter,
                           kkh_error *error)
{
    kkh_text text;
    KKH_TRY(kkh_text_open(&text, data, size, error));
    kkh_text first = text;
    if (!kkh_text_next_line(&first))
        return kkh_fail(error, KKH_ERROR_FORMAT, "the save is empty");
    if (first.line.start[0] == '{' || first.line.start[0] == '[')
        return kkh_look_read_json(look, text.unread, reporter, error);
    if (kkh_code_is_text(text.unread))
        return kkh_code_read_text(look, text.unread, error);
    return kkh_look_read_mhm(look, text, reporter, error);
}

kkh_status kkh_look_load_memory(kkh_look *look, const void *data, size_t size, const kkh_reporter *reporter,
                                kkh_error *error)
{
    if (!look || (!data && size > 0))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look or the data is NULL");
    if (size > KKH_MAX_SAVE_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a save is at most %d bytes, and this has %zu",
                        KKH_MAX_SAVE_BYTES, size);
    kkh_look read;
    kkh_look_init(&read, look->pack);
    KKH_TRY(read_any(&read, data, size, reporter, error));
    kkh_look_assign(look, &read);
    return KKH_OK;
}

kkh_status kkh_look_load(kkh_look *look, const char *path, const kkh_reporter *reporter, kkh_error *error)
{
    if (!look || !path)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look or the path is NULL");
    kkh_arena arena = kkh_arena_make(kkh_look_allocator(look));
    kkh_bytes bytes;
    kkh_status status = kkh_file_read(path, KKH_MAX_SAVE_BYTES, &arena, &bytes, error);
    if (status == KKH_OK) {
        status = kkh_look_load_memory(look, bytes.data, bytes.size, reporter, error);
        if (status != KKH_OK)
            kkh_error_locate(error, "%s", path);
    }
    kkh_arena_release(&arena);
    return status;
}

static kkh_status write_any(const kkh_look *look, kkh_look_format format, kkh_buffer **buffer,
                            kkh_error *error)
{
    if (!look || (format != KKH_LOOK_KKHUMAN && format != KKH_LOOK_MHM))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look is NULL or the format is unknown");
    kkh_writer out = {.arena = kkh_arena_make(kkh_look_allocator(look))};
    if (format == KKH_LOOK_MHM)
        kkh_look_write_mhm(look, &out);
    else
        kkh_look_write_json(look, &out);
    *buffer = kkh_writer_finish(&out, error);
    return *buffer ? KKH_OK : KKH_ERROR_MEMORY;
}

kkh_buffer *kkh_look_save_memory(const kkh_look *look, kkh_look_format format, kkh_error *error)
{
    kkh_buffer *buffer = NULL;
    (void)write_any(look, format, &buffer, error);
    return buffer;
}

kkh_status kkh_look_save(const kkh_look *look, const char *path, kkh_look_format format, kkh_error *error)
{
    if (!path)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the path is NULL");
    kkh_buffer *buffer = NULL;
    KKH_TRY(write_any(look, format, &buffer, error));
    const kkh_status status = kkh_file_replace(path, kkh_buffer_data(buffer), kkh_buffer_size(buffer), error);
    kkh_buffer_destroy(buffer);
    return status;
}
