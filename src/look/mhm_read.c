/* Reading MakeHuman's .mhm, and the "# kkhuman" comments that hold what MakeHuman cannot know. */
#include "look/save.h"

#include <string.h>

typedef struct mhm_reader {
    kkh_text text;
    kkh_look *look;
    const kkh_reporter *reporter;
    kkh_error *error;
    uint32_t modifiers;
    uint32_t known_modifiers;
    float ancestry_tolerance;
    bool hair_is_asset;
    bool hair_is_coloured;
    kkh_look_worn announced; /* the true name and the colour of the next asset with this uuid */
} mhm_reader;

static bool is_one_of(kkh_span word, const char *const *words, size_t count)
{
    for (size_t at = 0; at < count; at++)
        if (kkh_span_equals_any_case(word, words[at]))
            return true;
    return false;
}

static kkh_span take_word(mhm_reader *reader)
{
    return kkh_span_take_word(&reader->text.line);
}

/* Leaves the words before it, trimmed, in `rest`. */
static kkh_span take_last_word(kkh_span *rest)
{
    kkh_span unread = *rest;
    kkh_span last = {rest->start, 0};
    for (kkh_span word; (word = kkh_span_take_word(&unread)).length > 0;)
        last = word;
    *rest = kkh_span_trim((kkh_span){rest->start, (size_t)(last.start - rest->start)});
    return last;
}

static void skip_line(const mhm_reader *reader, kkh_span subject, const char *cause)
{
    kkh_note(reader->reporter, KKH_NOTE_SKIPPED, kkh_save_subject(subject).name,
             "Line %u was skipped: \"%.*s\" %s.", (unsigned)reader->text.line_number, KKH_SPAN_ARGS(subject),
             cause);
}

/* Skipping these as MakeHuman does would quietly turn a whole file into the default person. */
static kkh_status refuse_decimal_comma(const mhm_reader *reader, kkh_span word)
{
    if (!memchr(word.start, ',', word.length))
        return KKH_OK;
    return kkh_text_fail(&reader->text, reader->error, KKH_ERROR_FORMAT,
                         "\"%.*s\" is not a number; decimals take a point, not a comma", KKH_SPAN_ARGS(word));
}

/* Reads all `count` numbers, up to 3, or none with a note. */
static kkh_status read_numbers(mhm_reader *reader, kkh_span key, float *values, size_t count, float most)
{
    float read[3];
    for (size_t at = 0; at < count; at++) {
        const kkh_span word = take_word(reader);
        KKH_TRY(refuse_decimal_comma(reader, word));
        if (!kkh_span_to_float(word, &read[at])) {
            skip_line(reader, key, "lacks a number");
            return KKH_OK;
        }
    }
    for (size_t at = 0; at < count; at++)
        values[at] = kkh_save_clamp(read[at], 0.0f, most, kkh_save_subject(key).name, reader->reporter);
    return KKH_OK;
}

static kkh_status read_colour(mhm_reader *reader, kkh_span key, float colour[3])
{
    return read_numbers(reader, key, colour, 3, 1.0f);
}

static kkh_status read_modifier(mhm_reader *reader)
{
    kkh_span whole_name = reader->text.line;
    kkh_span name = take_word(reader);
    kkh_span word = take_word(reader);
    float value;
    if (!kkh_span_to_float(word, &value) && kkh_span_trim(reader->text.line).length > 0) {
        KKH_TRY(refuse_decimal_comma(reader, word));
        word = take_last_word(&whole_name); /* a custom target's name may hold spaces */
        name = whole_name;
    }
    KKH_TRY(refuse_decimal_comma(reader, word));
    if (!kkh_span_to_float(word, &value)) {
        skip_line(reader, name, "has no readable value");
        return KKH_OK;
    }
    reader->modifiers++;
    reader->known_modifiers += kkh_save_set_slider(reader->look, name, value, reader->reporter);
    return KKH_OK;
}

/* The hair or a slot, other than the skin's, that `key` names; or NULL. */
static kkh_look_item *item_for_key(kkh_look *look, kkh_span key)
{
    for (int slot = KKH_LOOK_EYES; slot < KKH_LOOK_SLOTS; slot++)
        if (kkh_span_equals_any_case(key, kkh_save_slot_key((kkh_look_slot)slot)))
            return &look->assets[slot];
    return kkh_span_equals_any_case(key, "hair") ? &look->hair : NULL;
}

/* "NAME UUID", into `item`, or as a garment if that is NULL. */
static void read_asset(mhm_reader *reader, kkh_look_item *item)
{
    kkh_span name = reader->text.line;
    kkh_span uuid = take_last_word(&name);
    if (name.length == 0) {
        name = uuid;
        uuid.length = 0;
    }
    kkh_look_worn worn = {.colour = {1.0f, 1.0f, 1.0f}};
    if (uuid.length > 0 && kkh_span_equals(uuid, reader->announced.item.uuid))
        worn = reader->announced;
    else if (!kkh_save_name_item(&worn.item, name, uuid, reader->reporter))
        return;
    reader->announced.item.uuid[0] = '\0';
    if (item)
        *item = worn.item;
    else
        kkh_save_put_on(reader->look, &worn, reader->reporter);
    if (item == &reader->look->hair)
        reader->hair_is_asset = worn.item.name[0] != '\0';
}

static bool read_name(mhm_reader *reader, kkh_look_item *item, kkh_span uuid)
{
    return kkh_save_name_item(item, reader->text.line, uuid, reader->reporter);
}

/* "clothes R G B NAME", or "next UUID R G B NAME". */
static kkh_status read_our_garment(mhm_reader *reader, kkh_span key, bool announces)
{
    const kkh_span uuid = announces ? take_word(reader) : kkh_span_of("");
    kkh_look_worn worn = {.colour = {-1.0f}};
    KKH_TRY(read_colour(reader, key, worn.colour));
    if (worn.colour[0] < 0.0f || !read_name(reader, &worn.item, uuid))
        return KKH_OK;
    if (announces)
        reader->announced = worn;
    else
        kkh_save_put_on(reader->look, &worn, reader->reporter);
    return KKH_OK;
}

static kkh_status read_our_comment(mhm_reader *reader)
{
    kkh_look *look = reader->look;
    const kkh_span key = take_word(reader);
    const bool root = kkh_span_equals_any_case(key, "hairRoot");
    if (root || kkh_span_equals_any_case(key, "hairTip")) {
        reader->hair_is_coloured = true;
        return read_colour(reader, key, root ? look->hair_root : look->hair_tip);
    }
    if (kkh_span_equals_any_case(key, "hairLength"))
        return read_numbers(reader, key, &look->hair_length, 1, 2.0f);
    const bool announces = kkh_span_equals_any_case(key, "next");
    if (announces || kkh_span_equals_any_case(key, "clothes"))
        return read_our_garment(reader, key, announces);

    kkh_look_item *item = item_for_key(look, key);
    if (kkh_span_equals_any_case(key, "skin")) {
        item = &look->assets[KKH_LOOK_SKIN];
        look->skin_file[0] = '\0';
    }
    if (item)
        (void)read_name(reader, item, kkh_span_of(""));
    else if (kkh_span_equals_any_case(key, "keepAncestry"))
        reader->ancestry_tolerance = KKH_ANCESTRY_TOLERANCE;
    else
        skip_line(reader, key, "is unknown");
    return KKH_OK;
}

static kkh_status read_line(mhm_reader *reader)
{
    static const char *const not_the_person[] = {
        "version", "uuid", "name", "tags", "author", "camera", "basemesh", "subdivide", "clothesHideFaces"};
    const kkh_span key = take_word(reader);
    if (key.start[0] == '#')
        return key.length == 1 && kkh_span_equals_any_case(take_word(reader), "kkhuman")
                   ? read_our_comment(reader)
                   : KKH_OK;
    if (kkh_span_equals_any_case(key, "modifier"))
        return read_modifier(reader);
    if (kkh_span_equals_any_case(key, "skinColor"))
        return read_colour(reader, key, reader->look->skin);
    if (kkh_span_equals_any_case(key, "eyeColor"))
        return read_colour(reader, key, reader->look->iris);

    kkh_look_item *item = item_for_key(reader->look, key);
    if (item || kkh_span_equals_any_case(key, "clothes"))
        read_asset(reader, item);
    else if (kkh_span_equals_any_case(key, "skinMaterial"))
        kkh_save_set_skin_file(reader->look, reader->text.line, reader->reporter);
    else if (!is_one_of(key, not_the_person, KKH_COUNT_OF(not_the_person)))
        skip_line(reader, key, "is not part of a look");
    return KKH_OK;
}

/* Takes the digits at the front of `rest`, and the point after them. KKH_NONE if there are none. */
static uint32_t take_version_part(kkh_span *rest)
{
    kkh_span digits = {rest->start, 0};
    while (digits.length < rest->length && rest->start[digits.length] >= '0' &&
           rest->start[digits.length] <= '9')
        digits.length++;
    const size_t taken = digits.length + (digits.length < rest->length && rest->start[digits.length] == '.');
    *rest = (kkh_span){rest->start + taken, rest->length - taken};
    uint32_t part = KKH_NONE;
    (void)kkh_span_to_index(digits, &part);
    return part;
}

static kkh_status read_version(kkh_text *text, uint32_t *major, kkh_error *error)
{
    const kkh_span version = kkh_span_take_word(&text->line);
    kkh_span rest = version;
    if (rest.length > 0 && kkh_ascii_lower(rest.start[0]) == 'v')
        rest = (kkh_span){rest.start + 1, rest.length - 1};
    *major = take_version_part(&rest);
    const uint32_t minor = take_version_part(&rest);
    if (*major == KKH_NONE || minor == KKH_NONE)
        return kkh_text_fail(text, error, KKH_ERROR_FORMAT, "\"%.*s\" is not a version such as v1.2.0",
                             KKH_SPAN_ARGS(version));
    if (*major == 0 || (*major == 1 && minor == 0))
        return kkh_text_fail(text, error, KKH_ERROR_UNSUPPORTED,
                             "this save is from MakeHuman 1.0 or before, whose sliders differ; open it in "
                             "MakeHuman 1.1 to 1.3 and save it again");
    if (*major > 2 || (*major == 1 && minor > 3))
        return kkh_text_fail(text, error, KKH_ERROR_UNSUPPORTED,
                             "version %.*s is unknown; save it from MakeHuman 1.1 to 1.3, or 2",
                             KKH_SPAN_ARGS(version));
    return KKH_OK;
}

#define OTHER_MESH_REMEDY "; make the person on MakeHuman's standard base mesh, hm08"

/* Runs before the rest, so that a file of another kind gets one error and no notes. */
static kkh_status read_heading(kkh_text text, uint32_t *major, kkh_error *error)
{
    *major = KKH_NONE;
    while (kkh_text_next_line(&text)) {
        const kkh_span key = kkh_span_take_word(&text.line);
        const kkh_span rest = kkh_span_trim(text.line);
        if (kkh_span_equals_any_case(key, "version"))
            KKH_TRY(read_version(&text, major, error));
        else if (kkh_span_equals_any_case(key, "basemesh") && !kkh_span_equals_any_case(rest, "hm08"))
            return kkh_text_fail(&text, error, KKH_ERROR_MISMATCH,
                                 "this save is for the base mesh \"%.*s\"" OTHER_MESH_REMEDY,
                                 KKH_SPAN_ARGS(rest));
    }
    if (*major == KKH_NONE)
        return kkh_fail(error, KKH_ERROR_FORMAT,
                        "this is not a share code, a kk-human save or a .mhm, which has a line such as "
                        "\"version v1.2.0\"");
    return KKH_OK;
}

kkh_status kkh_look_read_mhm(kkh_look *look, kkh_text text, const kkh_reporter *reporter, kkh_error *error)
{
    uint32_t major;
    KKH_TRY(read_heading(text, &major, error));
    mhm_reader reader = {.text = text,
                         .look = look,
                         .reporter = reporter,
                         .error = error,
                         .ancestry_tolerance = KKH_ANCESTRY_ROUNDING};
    while (kkh_text_next_line(&reader.text))
        KKH_TRY(read_line(&reader));

    /* MakeHuman 2 has other base meshes, and its saves do not name theirs. */
    if (major == 2 && look->pack && reader.modifiers > 0 && reader.known_modifiers == 0)
        return kkh_fail(error, KKH_ERROR_MISMATCH,
                        "the pack has none of this save's sliders, so it is for another base "
                        "mesh" OTHER_MESH_REMEDY);
    if (major == 2 && reader.modifiers == 0)
        kkh_note(reporter, KKH_NOTE_REPLACED, "base mesh",
                 "The save sets no slider, so its base mesh is unknown; the default person stands in.");

    (void)kkh_look_settle_ancestry(look, reader.ancestry_tolerance);
    for (size_t channel = 0; reader.hair_is_asset && !reader.hair_is_coloured && channel < 3; channel++)
        look->hair_root[channel] = look->hair_tip[channel] = 1.0f;
    return KKH_OK;
}
