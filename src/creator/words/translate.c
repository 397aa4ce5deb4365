/* Giving the creator another language. */
#include "base/file.h"
#include "creator/creator.h"

static void list_text(kkh_creator *creator, const char *const *shown, const char *control, const char *tab)
{
    kkh_layout *layout = &creator->layout;
    if (layout->texts) /* the texts are the creator's own, and only lent as constants */
        layout->texts[layout->text_count] = (kkh_lent_text){(const char **)shown, *shown, {control, tab}};
    layout->text_count++;
}

/* Counts the texts, and lists them if there is room. */
static void list_texts(kkh_creator *creator)
{
    kkh_layout *layout = &creator->layout;
    layout->text_count = 0;
    for (uint32_t at = 0; at < layout->tab_count; at++) {
        const kkh_tab *tab = &layout->tabs[at];
        list_text(creator, &tab->label, "tabs", tab->name);
        list_text(creator, &tab->group, "tabs", "tabs");
    }
    for (uint32_t at = 0; at < layout->control_count; at++) {
        const kkh_binding *binding = &layout->controls[at];
        const kkh_control *control = &binding->shown;
        const char *tab = layout->tabs[control->tab].name;
        /* The left slider of a pair has the words of the right, and a section those of its tab. */
        const char *name = control->side == KKH_SLIDER_LEFT && binding->twin != KKH_NONE
                               ? kkh_pack_slider(creator->info.pack, binding->twin)->name
                               : control->name;
        const char *const *texts[] = {&control->label, &control->description, &control->low_label,
                                      &control->high_label};
        list_text(creator, &control->section, tab, tab);
        for (size_t text = 0; text < KKH_COUNT_OF(texts); text++)
            list_text(creator, texts[text], name, tab);
        for (uint32_t option = 0; option < control->option_count; option++) {
            list_text(creator, &control->options[option].label, name, tab);
            list_text(creator, &control->options[option].group, name, tab);
        }
    }
    for (uint32_t at = 0; at < layout->lighting_count; at++)
        list_text(creator, &layout->lightings[at].label, "screen", "screen");
    for (uint32_t at = 0; at < layout->backdrop_count; at++)
        list_text(creator, &layout->backdrops[at].label, "screen", "screen");
}

/* Takes `words` over, whatever comes of it. */
static kkh_status adopt(kkh_creator *creator, kkh_words words, kkh_error *error)
{
    kkh_layout *layout = &creator->layout;
    if (!layout->texts) {
        list_texts(creator);
        layout->texts = KKH_NEW_RAW(&creator->arena, kkh_lent_text, layout->text_count);
        if (!layout->texts) {
            kkh_arena_release(&words.arena);
            return kkh_fail_memory(error);
        }
        list_texts(creator);
    }
    for (const kkh_lent_text *text = layout->texts; text < layout->texts + layout->text_count; text++) {
        const char *narrow = kkh_words_find(&words, text->contexts[0], text->english);
        *text->shown = narrow ? narrow : kkh_words_get(&words, text->contexts[1], text->english);
    }
    kkh_arena_release(&creator->words.arena);
    creator->words = words;
    return KKH_OK;
}

kkh_status kkh_creator_load_words_memory(kkh_creator *creator, const void *data, size_t size,
                                         kkh_error *error)
{
    kkh_words words = {0};
    if (!creator)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the creator is NULL");
    if (data)
        KKH_TRY(kkh_words_read((kkh_bytes){data, size}, &creator->arena.allocator, &words, error));
    return adopt(creator, words, error);
}

kkh_status kkh_creator_load_words(kkh_creator *creator, const char *path, kkh_error *error)
{
    if (!creator || !path)
        return kkh_creator_load_words_memory(creator, NULL, 0, error);
    kkh_arena arena = kkh_arena_make(&creator->arena.allocator);
    kkh_bytes file;
    kkh_status status = kkh_file_read(path, KKH_WORDS_MAX_BYTES, &arena, &file, error);
    if (status == KKH_OK) {
        status = kkh_creator_load_words_memory(creator, file.data, file.size, error);
        if (status != KKH_OK)
            kkh_error_locate(error, "%s", path);
    }
    kkh_arena_release(&arena);
    return status;
}

const char *kkh_creator_translate(const kkh_creator *creator, const char *english)
{
    return creator && english ? kkh_words_get(&creator->words, "screen", english) : english;
}
