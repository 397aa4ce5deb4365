/* Loading and saving a look, whatever the format. */
#include "look/save.h"

#include "base/file.h"
#include "look/code/code.h"
#include "look/source.h"

/* A .mhm may mention a code in a comment, so a code within other text is the last thing tried. */
static bool is_code(kkh_text text)
{
    const kkh_span whole = text.unread;
    if (kkh_code_starts_text(whole))
        return true;
    while (kkh_text_next_line(&text))
        if (kkh_span_equals_any_case(kkh_span_take_word(&text.line), "version"))
            return false;
    return whole.length <= KKH_MAX_PASTED_BYTES && kkh_code_is_in_text(whole);
}

kkh_status kkh_look_load_memory(kkh_look *look, const void *data, size_t size, const kkh_reporter *reporter,
                                kkh_error *error)
{
    if (!look || (!data && size > 0))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look or the data is NULL");
    if (size > KKH_MAX_SAVE_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a save is at most %d bytes, and this has %zu",
                        KKH_MAX_SAVE_BYTES, size);
    kkh_text text;
    KKH_TRY(kkh_text_open(&text, data, size, error));
    kkh_text first = text;
    if (!kkh_text_next_line(&first))
        return kkh_fail(error, KKH_ERROR_FORMAT, "the save is empty");
    /* A line of chat may start with a bracket too. */
    const bool is_json = first.line.start[0] == '{' || (first.line.start[0] == '[' && !is_code(text));
    if (!is_json && is_code(text))
        return kkh_code_read_text(look, text.unread, error);

    kkh_look read;
    kkh_look_init(&read, look->pack);
    bool is_preset = false;
    KKH_TRY(is_json ? kkh_look_read_json(&read, text.unread, &is_preset, reporter, error)
                    : kkh_look_read_mhm(&read, text.unread, NULL, reporter, error));
    if (is_preset) /* nothing writes that format, so none of it is kept */
        kkh_look_drop_source(look);
    else
        KKH_TRY(kkh_look_keep_source(look, is_json ? KKH_LOOK_KKHUMAN : KKH_LOOK_MHM, text.unread, error));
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

/* What is kept of a source may bring a save past the limits, and then nothing could open it. */
static kkh_status check_loads(const kkh_pack *pack, const kkh_writer *out, kkh_error *error)
{
    kkh_look read;
    kkh_look_init(&read, pack);
    return kkh_look_load_memory(&read, out->data, out->size, NULL, error);
}

static kkh_status write_any(const kkh_look *look, kkh_look_format format, kkh_buffer **buffer,
                            kkh_error *error)
{
    if (!look || (format != KKH_LOOK_KKHUMAN && format != KKH_LOOK_MHM))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look is NULL or the format is unknown");
    kkh_writer out = {.arena = kkh_arena_make(kkh_look_allocator(look))};
    const kkh_span source = kkh_look_source_text(look, format);
    kkh_status status =
        (format == KKH_LOOK_MHM ? kkh_look_write_mhm : kkh_look_write_json)(look, source, &out, error);
    if (status == KKH_OK && source.length > 0 && !out.arena.failed)
        status = check_loads(look->pack, &out, error);
    if (status != KKH_OK) {
        kkh_arena_release(&out.arena);
        return status;
    }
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
