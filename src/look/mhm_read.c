/* Reading MakeHuman's .mhm, and the "# kkhuman" comments that hold what MakeHuman cannot know. */
#include "look/save.h"
#include "look/save_values.h"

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
    kkh_look_item announced; /* the true name and the colour of the next asset with this uuid */
    kkh_look_item *latest;   /* the item of the last line that named one, or NULL */
    bool is_other;           /* the current line is not part of the look */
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

static void skip_line(mhm_reader *reader, kkh_span subject, const char *cause)
{
    reader->is_other = true;
    kkh_note(reader->reporter, KKH_NOTE_SKIPPED, kkh_save_subject(subject).text,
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

/* Reads all of the property's numbers into `value`, or skips the line. */
static kkh_status read_value(mhm_reader *reader, kkh_span key, const kkh_property_row *property,
                             float value[3])
{
    for (size_t at = 0; !reader->is_other && at < kkh_property_width(property); at++) {
        const kkh_span word = take_word(reader);
        KKH_TRY(refuse_decimal_comma(reader, word));
        if (!kkh_span_to_float(word, &value[at]))
            skip_line(reader, key, "lacks a number");
    }
    return KKH_OK;
}

/* The value, and in a list the name of the item after it. */
static kkh_status read_property(mhm_reader *reader, kkh_span key, kkh_look_slot slot,
                                const kkh_property_row *property)
{
    float value[3] = {0.0f};
    KKH_TRY(read_value(reader, key, property, value));
    if (reader->is_other)
        return KKH_OK;
    const kkh_span name = kkh_span_trim(reader->text.line);
    const uint32_t index = kkh_slot_is_list(slot) ? kkh_look_find(reader->look, slot, name) : 0;
    if (index == KKH_NONE) {
        skip_line(reader, name, "is not worn");
        return KKH_OK;
    }
    kkh_save_set_property(kkh_look_edit(reader->look, slot, index), property, value, reader->reporter);
    reader->hair_is_coloured =
        reader->hair_is_coloured || (slot == KKH_LOOK_HAIR && property->shown.is_colour);
    return KKH_OK;
}

/* The property whose line has `key` after `prefix`, or NULL. */
static const kkh_property_row *find_keyed_property(const char *prefix, kkh_span key, kkh_look_slot *found)
{
    KKH_EACH_SLOT (slot)
        KKH_EACH_PROPERTY (property, slot) {
            if (property->mhm_key && kkh_span_starts_with(kkh_span_of(property->mhm_key), prefix) &&
                kkh_span_equals_any_case(key, property->mhm_key + strlen(prefix))) {
                *found = slot;
                return property;
            }
        }
    return NULL;
}

static kkh_status read_modifier(mhm_reader *reader)
{
    kkh_span whole_name = reader->text.line;
    kkh_span name = take_word(reader);
    kkh_span word = take_word(reader);
    float value;
    const bool is_custom = kkh_span_starts_with(name, "custom/"); /* and so may end in a number: "horn 2" */
    if ((is_custom || !kkh_span_to_float(word, &value)) && kkh_span_trim(reader->text.line).length > 0) {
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
    reader->is_other = !kkh_save_set_slider(reader->look, name, value, reader->reporter);
    reader->known_modifiers += !reader->is_other;
    return KKH_OK;
}

/* A slot that holds one item keeps its properties, whose lines may have come first. */
static kkh_look_item start_item(const mhm_reader *reader, kkh_look_slot slot)
{
    return kkh_slot_is_list(slot) ? kkh_item_blank(slot) : *kkh_look_at(reader->look, slot, 0);
}

static void put_item(mhm_reader *reader, kkh_look_item *item, kkh_span name, kkh_span uuid)
{
    kkh_look *look = reader->look;
    reader->is_other = !kkh_save_name_item(item, name, uuid, reader->reporter) ||
                       !kkh_save_put(look, item, reader->reporter);
    reader->latest =
        reader->is_other
            ? NULL
            : kkh_look_edit(look, item->slot, kkh_look_find(look, item->slot, kkh_span_of(item->name)));
}

/* "NAME UUID". MakeHuman's clothes come in their own colours, so they start untinted. */
static void read_asset(mhm_reader *reader, kkh_look_slot slot)
{
    static const float white[3] = {1.0f, 1.0f, 1.0f};
    kkh_span name = reader->text.line;
    kkh_span uuid = take_last_word(&name);
    if (name.length == 0) {
        name = uuid;
        uuid.length = 0;
    }
    const bool is_announced = uuid.length > 0 && kkh_span_equals(uuid, reader->announced.uuid);
    kkh_look_item item = start_item(reader, slot);
    if (slot == KKH_LOOK_CLOTHES)
        memcpy(item.colours[0], is_announced ? reader->announced.colours[0] : white, sizeof white);
    put_item(reader, &item, is_announced ? kkh_span_of(reader->announced.name) : name, uuid);
    reader->announced.uuid[0] = '\0';
    if (slot == KKH_LOOK_HAIR && !reader->is_other)
        reader->hair_is_asset = item.name[0] != '\0';
}

static kkh_look_item *find_uuid(const mhm_reader *reader, kkh_span uuid)
{
    if (reader->latest && kkh_span_equals_any_case(uuid, reader->latest->uuid))
        return reader->latest;
    for (uint32_t at = 0; at < kkh_look_item_count(reader->look); at++)
        if (kkh_span_equals_any_case(uuid, reader->look->items[at].uuid))
            return &reader->look->items[at];
    return NULL;
}

/* The rest of the line is a path. */
static void read_material_of(mhm_reader *reader, kkh_span key, kkh_look_item *item)
{
    if (item)
        reader->is_other = !kkh_save_set_material(item, reader->text.line, reader->reporter);
    else
        skip_line(reader, key, "is for an asset that no line before it names");
}

/* "NAME UUID PATH", where the name and the path may hold spaces. */
static void read_material(mhm_reader *reader, kkh_span key)
{
    kkh_look_item *item = NULL;
    (void)take_word(reader);
    for (kkh_span word; !item && (word = take_word(reader)).length > 0;)
        item = find_uuid(reader, word);
    read_material_of(reader, key, item);
}

/* "clothes R G B NAME", or "next UUID R G B NAME". */
static kkh_status read_our_garment(mhm_reader *reader, kkh_span key, bool announces)
{
    const kkh_span uuid = announces ? take_word(reader) : kkh_span_of("");
    const kkh_property_row *colour = &kkh_slot_row_of(KKH_LOOK_CLOTHES)->properties[0];
    float value[3] = {0.0f};
    KKH_TRY(read_value(reader, key, colour, value));
    if (reader->is_other)
        return KKH_OK;
    kkh_look_item garment = kkh_item_blank(KKH_LOOK_CLOTHES);
    kkh_save_set_property(&garment, colour, value, reader->reporter);
    if (!announces)
        put_item(reader, &garment, reader->text.line, uuid);
    else if (kkh_save_name_item(&garment, reader->text.line, uuid, reader->reporter))
        reader->announced = garment;
    return KKH_OK;
}

/* "set SLOT PROPERTY", and then what read_property takes. */
static kkh_status read_our_setting(mhm_reader *reader)
{
    const kkh_span slot_name = take_word(reader);
    const kkh_span key = take_word(reader);
    const uint32_t slot = kkh_slot_named(slot_name);
    const kkh_property_row *property = slot == KKH_NONE ? NULL : kkh_property_named((kkh_look_slot)slot, key);
    if (property)
        return read_property(reader, key, (kkh_look_slot)slot, property);
    skip_line(reader, slot == KKH_NONE ? slot_name : key, "is unknown");
    return KKH_OK;
}

static kkh_status read_our_comment(mhm_reader *reader)
{
    const kkh_span key = take_word(reader);
    kkh_look_slot keyed_slot = KKH_LOOK_SKIN;
    const kkh_property_row *property = find_keyed_property("# kkhuman ", key, &keyed_slot);
    if (property)
        return read_property(reader, key, keyed_slot, property);
    if (kkh_span_equals_any_case(key, "set"))
        return read_our_setting(reader);
    const uint32_t slot = kkh_slot_named(key);
    if (slot == KKH_LOOK_CLOTHES || kkh_span_equals_any_case(key, "next"))
        return read_our_garment(reader, key, slot != KKH_LOOK_CLOTHES);

    if (slot != KKH_NONE) {
        kkh_look_item item = start_item(reader, (kkh_look_slot)slot);
        put_item(reader, &item, reader->text.line, kkh_span_of(""));
    } else if (kkh_span_equals_any_case(key, "material")) {
        read_material_of(reader, key, reader->latest);
    } else if (kkh_span_equals_any_case(key, "uuid") && reader->latest &&
               reader->latest->slot != KKH_LOOK_SKIN) {
        const kkh_look_item named = *reader->latest;
        (void)kkh_save_name_item(reader->latest, kkh_span_of(named.name), take_word(reader),
                                 reader->reporter);
    } else if (kkh_span_equals_any_case(key, "keepAncestry")) {
        reader->ancestry_tolerance = KKH_ANCESTRY_TOLERANCE;
    } else {
        reader->latest = NULL; /* the line may name an item of a later release, and the next its material */
        skip_line(reader, key, "is unknown");
    }
    return KKH_OK;
}

/* Whether a comment would be one of ours but for no-break spaces, which a web page or a chat puts in. */
static bool is_ours_mangled(kkh_span comment)
{
    static const char no_break[] = "\xC2\xA0";
    bool has_no_break = false;
    for (const char *wanted = "#kkhuman"; comment.length > 0;) {
        const bool is_no_break = kkh_span_starts_with(comment, no_break);
        if (*wanted && kkh_ascii_lower(comment.start[0]) == *wanted)
            wanted++;
        else if (!is_no_break && comment.start[0] != ' ')
            return has_no_break && !*wanted;
        has_no_break = has_no_break || is_no_break;
        const size_t size = is_no_break ? sizeof no_break - 1 : 1;
        comment = (kkh_span){comment.start + size, comment.length - size};
    }
    return false;
}

static kkh_status read_line(mhm_reader *reader)
{
    static const char *const not_the_person[] = {"uuid",   "name",     "tags",      "author",
                                                 "camera", "basemesh", "subdivide", "clothesHideFaces"};
    if (is_ours_mangled(reader->text.line))
        return kkh_text_fail(&reader->text, reader->error, KKH_ERROR_FORMAT,
                             "the line has no-break spaces; replace them with plain ones");
    const kkh_span key = take_word(reader);
    if (key.start[0] == '#') {
        reader->is_other = key.length != 1 || !kkh_span_equals_any_case(take_word(reader), "kkhuman");
        return reader->is_other ? KKH_OK : read_our_comment(reader);
    }
    if (kkh_span_equals_any_case(key, "modifier"))
        return read_modifier(reader);
    kkh_look_slot keyed_slot = KKH_LOOK_SKIN;
    const kkh_property_row *property = find_keyed_property("", key, &keyed_slot);
    if (property)
        return read_property(reader, key, keyed_slot, property);

    const uint32_t slot = kkh_slot_named(key);
    if (slot != KKH_NONE && kkh_mhm_has_line((kkh_look_slot)slot))
        read_asset(reader, (kkh_look_slot)slot);
    else if (kkh_span_equals_any_case(key, "skinMaterial"))
        read_material_of(reader, key, kkh_look_edit(reader->look, KKH_LOOK_SKIN, 0));
    else if (kkh_span_equals_any_case(key, "material"))
        read_material(reader, key);
    else if (is_one_of(key, not_the_person, KKH_COUNT_OF(not_the_person)))
        reader->is_other = true;
    else
        skip_line(reader, key, "is not part of a look");
    return KKH_OK;
}

/* Our signature and the version are left out, since each save writes its own. */
static kkh_status read_lines(mhm_reader *reader, kkh_mhm_others *others)
{
    bool is_head = true;
    while (kkh_text_next_line(&reader->text)) {
        const kkh_span line = reader->text.line;
        const kkh_span key = kkh_span_take_word(&(kkh_span){line.start, line.length});
        if (kkh_span_equals(line, KKH_MHM_SIGNATURE) || kkh_span_equals_any_case(key, "version"))
            continue;
        reader->is_other = false;
        KKH_TRY(read_line(reader));
        is_head = is_head && reader->is_other;
        if (!others || !reader->is_other)
            continue;
        kkh_write_bytes(&others->lines, line.start, line.length);
        kkh_write_text(&others->lines, "\n");
        others->head_size = is_head ? others->lines.size : others->head_size;
        others->has_subdivide = others->has_subdivide || kkh_span_equals_any_case(key, "subdivide");
        others->has_hide_faces = others->has_hide_faces || kkh_span_equals_any_case(key, "clothesHideFaces");
    }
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

kkh_status kkh_look_read_mhm(kkh_look *look, kkh_span save, kkh_mhm_others *others,
                             const kkh_reporter *reporter, kkh_error *error)
{
    const kkh_text text = {.unread = save};
    uint32_t major;
    KKH_TRY(read_heading(text, &major, error));
    mhm_reader reader = {.text = text,
                         .look = look,
                         .reporter = reporter,
                         .error = error,
                         .ancestry_tolerance = KKH_ANCESTRY_ROUNDING};
    KKH_TRY(read_lines(&reader, others));

    /* MakeHuman 2 has other base meshes, and its saves do not name theirs. */
    if (major == 2 && look->pack && reader.modifiers > 0 && reader.known_modifiers == 0)
        return kkh_fail(error, KKH_ERROR_MISMATCH,
                        "the pack has none of this save's sliders, so it is for another base "
                        "mesh" OTHER_MESH_REMEDY);
    if (major == 2 && reader.modifiers == 0)
        kkh_note(reporter, KKH_NOTE_REPLACED, "base mesh",
                 "The save sets no slider, so its base mesh is unknown; the default person stands in.");

    (void)kkh_look_settle_ancestry(look, reader.ancestry_tolerance);
    kkh_look_item *hair = kkh_look_edit(look, KKH_LOOK_HAIR, 0); /* one of MakeHuman's starts untinted */
    for (size_t channel = 0; reader.hair_is_asset && !reader.hair_is_coloured && channel < 3; channel++)
        hair->colours[KKH_ITEM_ROOT][channel] = hair->colours[KKH_ITEM_TIP][channel] = 1.0f;
    return KKH_OK;
}
