#include "garment/recipe/recipe.h"

#include "base/decimal.h"
#include "base/json.h"
#include "base/maths.h"
#include "garment/recipe/built_in.h"

#include <stddef.h>
#include <string.h>

enum {
    MAX_VALUES = 4096,
    MAX_LIKENESS = 4 /* recipes in a chain of "like" */
};

typedef struct json_key json_key;
typedef kkh_status key_reader(const cJSON *item, const json_key *entry, void *to, kkh_error *error);

/* One key of a JSON object. A list of them ends with a NULL key. */
struct json_key {
    const char *key;
    key_reader *read; /* NULL for a key that is read elsewhere */
    size_t offset;
    float least, most;
};

static kkh_status read_number(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    const float value =
        cJSON_IsNumber(item) && fabs(item->valuedouble) < 1e6 ? (float)item->valuedouble : NAN;
    if (!(value >= entry->least && value <= entry->most))
        return kkh_fail(error, KKH_ERROR_FORMAT, "expected a number from %s to %s",
                        kkh_decimal(entry->least).text, kkh_decimal(entry->most).text);
    *(float *)to = value;
    return KKH_OK;
}

static kkh_status read_interval(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    if (!cJSON_IsArray(item) || cJSON_GetArraySize(item) != 2)
        return kkh_fail(error, KKH_ERROR_FORMAT, "expected [from, to], where null leaves an end open");
    kkh_interval *interval = to;
    *interval = (kkh_interval){-KKH_UNBOUNDED, KKH_UNBOUNDED};
    if (!cJSON_IsNull(item->child))
        KKH_TRY(read_number(item->child, entry, &interval->low, error));
    if (!cJSON_IsNull(item->child->next))
        KKH_TRY(read_number(item->child->next, entry, &interval->high, error));
    return interval->low <= interval->high ? KKH_OK
                                           : kkh_fail(error, KKH_ERROR_FORMAT, "it ends before it starts");
}

static kkh_status read_curve(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    kkh_curve *curve = to;
    *curve = (kkh_curve){.count = cJSON_IsArray(item) ? 0 : 1};
    if (curve->count == 1)
        return read_number(item, entry, &curve->keys[0][1], error);
    const cJSON *key = NULL;
    cJSON_ArrayForEach (key, item) {
        if (curve->count == KKH_CURVE_KEYS)
            return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a curve has at most %d keys", KKH_CURVE_KEYS);
        float *pair = curve->keys[curve->count];
        if (!kkh_json_to_floats(key, pair, 2) || fabsf(pair[0]) > KKH_UNBOUNDED ||
            (curve->count > 0 && pair[0] <= curve->keys[curve->count - 1][0]))
            return kkh_fail(error, KKH_ERROR_FORMAT, "expected [place, value] pairs with rising places");
        KKH_TRY(read_number(key->child->next, entry, &pair[1], error));
        curve->count++;
    }
    return curve->count > 0 ? KKH_OK : kkh_fail(error, KKH_ERROR_FORMAT, "the curve is empty");
}

static kkh_status read_colour(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    (void)entry;
    float *colour = to;
    bool sound = kkh_json_to_floats(item, colour, 3);
    for (int channel = 0; sound && channel < 3; channel++)
        sound = colour[channel] >= 0.0f && colour[channel] <= 1.0f;
    return sound ? KKH_OK : kkh_fail(error, KKH_ERROR_FORMAT, "expected [red, green, blue], from 0 to 1");
}

static kkh_status read_line(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    float *line = to;
    bool sound = kkh_json_to_floats(item, line, 4) && (line[0] != line[2] || line[1] != line[3]);
    for (int at = 0; sound && at < 4; at++)
        sound = line[at] >= entry->least && line[at] <= entry->most;
    return sound ? KKH_OK
                 : kkh_fail(error, KKH_ERROR_FORMAT, "expected [across, level, across, level] of two places");
}

static kkh_status read_tint(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    kkh_tint *tint = to;
    tint->fixed = true;
    return read_colour(item, entry, tint->colour, error);
}

static kkh_status read_flag(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    (void)entry;
    *(bool *)to = cJSON_IsTrue(item);
    return cJSON_IsBool(item) ? KKH_OK : kkh_fail(error, KKH_ERROR_FORMAT, "expected true or false");
}

static kkh_status read_dye(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    KKH_TRY(read_number(item, entry, to, error));
    return floorf(*(float *)to) == *(float *)to ? KKH_OK
                                                : kkh_fail(error, KKH_ERROR_FORMAT, "expected 2 or 3");
}

/* `most` is the size of the field. */
static kkh_status read_name(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    const kkh_span name = kkh_span_trim(kkh_span_of(cJSON_IsString(item) ? item->valuestring : ""));
    const size_t most = (size_t)entry->most - 1;
    if (name.length == 0 || kkh_look_printable_length(name, most) != name.length)
        return kkh_fail(error, KKH_ERROR_FORMAT, "expected one line of text, of 1 to %u bytes",
                        (unsigned)most);
    memcpy(to, name.start, name.length);
    ((char *)to)[name.length] = '\0';
    return KKH_OK;
}

/* `words` has ", " between them. */
static kkh_status read_word(const cJSON *item, const char *words, uint32_t *index, kkh_error *error)
{
    const kkh_span given = kkh_span_trim(kkh_span_of(cJSON_IsString(item) ? item->valuestring : ""));
    kkh_span rest = kkh_span_of(words);
    for (*index = 0; rest.length > 0; ++*index) {
        const kkh_span word = kkh_span_take_word(&rest);
        char known[16] = {0};
        memcpy(known, word.start, word.length - (word.start[word.length - 1] == ',' ? 1 : 0));
        if (kkh_span_equals_any_case(given, known))
            return KKH_OK;
    }
    return kkh_fail(error, KKH_ERROR_FORMAT, "expected one of %s", words);
}

static kkh_status read_slot(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    (void)entry;
    uint32_t index = 0;
    KKH_TRY(read_word(item, "top, outer, bottom, dress, socks, shoes, gloves, back", &index, error));
    *(kkh_garment_slot *)to = index > KKH_GARMENT_GLOVES ? KKH_GARMENT_BACK : (kkh_garment_slot)index;
    return KKH_OK;
}

static kkh_status read_shape(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    (void)entry;
    uint32_t index = 0;
    KKH_TRY(read_word(item, "top, trousers, gloves, skirt, shoes, cape, hood", &index, error));
    *(kkh_piece_shape *)to = (kkh_piece_shape)index;
    return KKH_OK;
}

static kkh_status read_fabric(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    (void)entry;
    uint32_t index = 0;
    KKH_TRY(read_word(item, "plain, jersey, woven, denim, knit, leather, dots, check", &index, error));
    *(kkh_fabric *)to = (kkh_fabric)index;
    return KKH_OK;
}

static kkh_status read_creases(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    (void)entry;
    uint32_t index = 0;
    KKH_TRY(read_word(item, "usual, tailored, soft", &index, error));
    *(kkh_crease_style *)to = (kkh_crease_style)index;
    return KKH_OK;
}

static kkh_status fail_unknown_key(const char *key, const json_key *fields, kkh_error *error)
{
    const kkh_span typed = kkh_span_of(key);
    const json_key *nearest = fields;
    for (const json_key *entry = fields; entry->key; entry++)
        if (kkh_name_distance(typed, entry->key) < kkh_name_distance(typed, nearest->key))
            nearest = entry;
    return kkh_fail(error, KKH_ERROR_FORMAT, "unknown key \"%.*s\"; the nearest is \"%s\"",
                    KKH_SPAN_ARGS(typed), nearest->key);
}

static kkh_status read_object(const cJSON *object, const json_key *fields, void *to, kkh_error *error)
{
    if (!cJSON_IsObject(object))
        return kkh_fail(error, KKH_ERROR_FORMAT, "expected an object");
    uint64_t seen = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, object) {
        size_t index = 0;
        while (fields[index].key && strcmp(fields[index].key, item->string) != 0)
            index++;
        const json_key *entry = &fields[index];
        if (!entry->key)
            return fail_unknown_key(item->string, fields, error);
        if (seen >> index & 1)
            return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" is given twice", entry->key);
        seen |= (uint64_t)1 << index;
        const kkh_status status =
            entry->read ? entry->read(item, entry, (char *)to + entry->offset, error) : KKH_OK;
        if (status != KKH_OK) {
            kkh_error_locate(error, "\"%s\"", entry->key);
            return status;
        }
    }
    return KKH_OK;
}

static kkh_status read_hang(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    (void)entry;
    static const json_key fields[] = {{"ease", read_curve, offsetof(kkh_hang, ease), 0.0f, 0.2f},
                                      {"taper", read_curve, offsetof(kkh_hang, taper), -1.0f, 10.0f},
                                      {0}};
    return read_object(item, fields, to, error);
}

static kkh_status read_slits(const cJSON *item, const json_key *entry, void *to, kkh_error *error)
{
    (void)entry;
    const float least_apart = 0.1f; /* turns, which leaves each room for its underlap */
    kkh_slits *slits = to;
    if (!cJSON_IsArray(item) || cJSON_GetArraySize(item) > KKH_PIECE_SLITS)
        return kkh_fail(error, KKH_ERROR_FORMAT, "expected a list of at most %d", KKH_PIECE_SLITS);
    const cJSON *place = NULL;
    cJSON_ArrayForEach (place, item) {
        float pair[2];
        if (!kkh_json_to_floats(place, pair, 2) || fabsf(pair[0]) > 0.5f)
            return kkh_fail(error, KKH_ERROR_FORMAT, "expected [turns, level], with turns from -0.5 to 0.5");
        for (const kkh_slit *other = slits->items; other < slits->items + slits->count; other++)
            if (fabsf(fabsf(other->turns - pair[0]) - 0.5f) > 0.5f - least_apart)
                return kkh_fail(error, KKH_ERROR_FORMAT, "two are within 0.1 of a turn");
        slits->items[slits->count++] = (kkh_slit){pair[0], pair[1]};
    }
    return KKH_OK;
}

static kkh_status check_slits(const kkh_pattern_piece *piece, kkh_error *error)
{
    if (piece->slits.count > 0 && piece->shape != KKH_PIECE_SKIRT)
        return kkh_fail(error, KKH_ERROR_FORMAT, "only a skirt has \"slits\"");
    for (const kkh_slit *slit = piece->slits.items; slit < piece->slits.items + piece->slits.count; slit++)
        if (slit->level < kkh_max(piece->level.low, KKH_LEVEL_SEAT) || slit->level >= piece->level.high)
            return kkh_fail(error, KKH_ERROR_FORMAT, "a slit starts within its skirt, at level 2.7 or lower");
    return KKH_OK;
}

static kkh_status read_piece(const cJSON *item, kkh_recipe *recipe, uint32_t index, kkh_error *error)
{
    static const json_key fields[] = {
        {"shape", read_shape, offsetof(kkh_pattern_piece, shape), 0.0f, 0.0f},
        {"level", read_interval, offsetof(kkh_pattern_piece, level), -0.5f, 6.0f},
        {"arm", read_interval, offsetof(kkh_pattern_piece, arm), 0.0f, 3.0f},
        {"neck_width", read_number, offsetof(kkh_pattern_piece, neck_width), 0.0f, 0.1f},
        {"neck_front", read_number, offsetof(kkh_pattern_piece, neck_front), 0.0f, 0.5f},
        {"neck_back", read_number, offsetof(kkh_pattern_piece, neck_back), 0.005f, 0.5f},
        {"neck_curve", read_number, offsetof(kkh_pattern_piece, neck_curve), 1.0f, 6.0f},
        {"strap", read_number, offsetof(kkh_pattern_piece, strap), 0.01f, 0.1f},
        {"armhole", read_number, offsetof(kkh_pattern_piece, armhole), 0.0f, 0.4f},
        {"opening", read_number, offsetof(kkh_pattern_piece, opening), 0.0f, 0.15f},
        {"tail", read_number, offsetof(kkh_pattern_piece, tail), 0.0f, 0.3f},
        {"cutaway", read_number, offsetof(kkh_pattern_piece, cutaway), 0.0f, 0.12f},
        {"collar", read_number, offsetof(kkh_pattern_piece, collar), 0.0f, 0.06f},
        {"buttoned", read_flag, offsetof(kkh_pattern_piece, is_buttoned), 0.0f, 0.0f},
        {"lapel", read_number, offsetof(kkh_pattern_piece, lapel), 0.0f, 0.1f},
        {"roll", read_number, offsetof(kkh_pattern_piece, roll), 0.0f, 0.08f},
        {"hood", read_number, offsetof(kkh_pattern_piece, hood), 0.0f, 0.15f},
        {"sleeve_drop", read_number, offsetof(kkh_pattern_piece, sleeve_drop), 0.0f, 0.2f},
        {"quilt", read_number, offsetof(kkh_pattern_piece, quilt), 0.2f, 1.0f},
        {"high_heel", read_number, offsetof(kkh_pattern_piece, high_heel), 0.0f, 0.1f},
        {"vamp", read_number, offsetof(kkh_pattern_piece, vamp), 5.0f, 5.8f},
        {"flutes", read_number, offsetof(kkh_pattern_piece, flutes), 0.0f, 0.08f},
        {"flute_count", read_number, offsetof(kkh_pattern_piece, flute_count), 3.0f, 24.0f},
        {"slits", read_slits, offsetof(kkh_pattern_piece, slits), 0.0f, 0.0f},
        {"sole", read_number, offsetof(kkh_pattern_piece, sole), 0.0f, 0.08f},
        {"heel", read_number, offsetof(kkh_pattern_piece, heel), 0.0f, 0.08f},
        {0}};
    const kkh_interval open = {-KKH_UNBOUNDED, KKH_UNBOUNDED};
    kkh_pattern_piece *piece = &recipe->pieces[index];
    *piece = (kkh_pattern_piece){.level = open,
                                 .arm = open,
                                 .neck_width = 0.01f,
                                 .neck_back = 0.02f,
                                 .neck_curve = 2.0f,
                                 .strap = 0.04f,
                                 .flute_count = 11.0f};
    KKH_TRY(read_object(item, fields, piece, error));
    if (!kkh_json_get(item, "shape"))
        return kkh_fail(error, KKH_ERROR_FORMAT, "it needs a \"shape\"");
    const kkh_interval level = piece->level;
    if (piece->shape == KKH_PIECE_TOP && level.high > 2.9f)
        return kkh_fail(error, KKH_ERROR_FORMAT, "a top ends by level 2.9; add a skirt to go lower");
    if (piece->shape == KKH_PIECE_TROUSERS && (level.low < 1.5f || level.high > 5.3f))
        return kkh_fail(error, KKH_ERROR_FORMAT, "trousers lie within levels 1.5 to 5.3");
    if (piece->shape == KKH_PIECE_SKIRT &&
        (level.low < 1.3f || level.high > 5.8f || level.high - level.low < 0.2f))
        return kkh_fail(error, KKH_ERROR_FORMAT, "a skirt spans 0.2 or more, within levels 1.3 to 5.8");
    if (piece->shape == KKH_PIECE_SHOES && (level.low < 3.2f || level.low > 5.6f))
        return kkh_fail(error, KKH_ERROR_FORMAT, "shoes start at a level from 3.2 to 5.6");
    if (piece->shape == KKH_PIECE_GLOVES && piece->arm.low < 0.4f)
        return kkh_fail(error, KKH_ERROR_FORMAT, "gloves start at an \"arm\" of 0.4 or more");
    if (piece->shape == KKH_PIECE_CAPE && (level.high < 1.3f || level.high > 5.0f))
        return kkh_fail(error, KKH_ERROR_FORMAT, "a cape ends at a level from 1.3 to 5");
    if (piece->shape == KKH_PIECE_CAPE)
        piece->level.low = KKH_LEVEL_SHOULDERS;
    if (piece->heel > piece->sole)
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"heel\" is more than \"sole\"");
    if (piece->shape != KKH_PIECE_TOP && piece->tail + piece->cutaway > 0.0f)
        return kkh_fail(error, KKH_ERROR_FORMAT, "only a top has a \"tail\" or a \"cutaway\"");
    return check_slits(piece, error);
}

static kkh_status read_detail(const cJSON *item, kkh_recipe *recipe, uint32_t index, kkh_error *error)
{
    static const json_key fields[] = {
        {"level", read_interval, offsetof(kkh_detail, within[KKH_GAUGE_LEVEL]), -0.5f, 6.0f},
        {"arm", read_interval, offsetof(kkh_detail, within[KKH_GAUGE_ARM]), 0.0f, 3.0f},
        {"sleeve", read_interval, offsetof(kkh_detail, within[KKH_GAUGE_SLEEVE]), 0.0f, 1.0f},
        {"across", read_interval, offsetof(kkh_detail, within[KKH_GAUGE_ACROSS]), 0.0f, 1.0f},
        {"depth", read_interval, offsetof(kkh_detail, within[KKH_GAUGE_DEPTH]), -1.0f, 1.0f},
        {"edge", read_interval, offsetof(kkh_detail, within[KKH_GAUGE_EDGE]), 0.0f, 1.0f},
        {"neck", read_interval, offsetof(kkh_detail, within[KKH_GAUGE_NECK]), 0.0f, 1.0f},
        {"hip", read_interval, offsetof(kkh_detail, within[KKH_GAUGE_HIP]), 0.0f, 1.0f},
        {"beside", read_interval, offsetof(kkh_detail, within[KKH_GAUGE_BESIDE]), -1.0f, 1.0f},
        {"line", read_line, offsetof(kkh_detail, line), -1.0f, KKH_LEVEL_FLOOR},
        {"colour", read_tint, offsetof(kkh_detail, tint), 0.0f, 0.0f},
        {"shade", read_number, offsetof(kkh_detail, tint.shade), 0.0f, 1.0f},
        {"raise", read_number, offsetof(kkh_detail, raise), 0.0f, 0.03f},
        {"dye", read_dye, offsetof(kkh_detail, tint.dye), 2.0f, 3.0f},
        {"stitch", read_flag, offsetof(kkh_detail, is_stitch), 0.0f, 0.0f},
        {"hole", read_flag, offsetof(kkh_detail, is_hole), 0.0f, 0.0f},
        {0}};
    kkh_detail *detail = &recipe->details[index];
    *detail = (kkh_detail){.tint.shade = 1.0f};
    for (int gauge = 0; gauge < KKH_GAUGES; gauge++)
        detail->within[gauge] = (kkh_interval){-KKH_UNBOUNDED, KKH_UNBOUNDED};
    KKH_TRY(read_object(item, fields, detail, error));
    return !kkh_json_get(item, "line") == !kkh_json_get(item, "beside")
               ? KKH_OK
               : kkh_fail(error, KKH_ERROR_FORMAT, "\"line\" and \"beside\" need each other");
}

static kkh_status read_button_row(const cJSON *item, kkh_recipe *recipe, uint32_t index, kkh_error *error)
{
    static const json_key fields[] = {
        {"level", read_interval, offsetof(kkh_button_row, level), 0.0f, 6.0f},
        {"count", read_number, offsetof(kkh_button_row, count), 1.0f, 16.0f},
        {"across", read_number, offsetof(kkh_button_row, across), -0.3f, 0.3f},
        {"radius", read_number, offsetof(kkh_button_row, radius), 0.001f, 0.03f},
        {"colour", read_tint, offsetof(kkh_button_row, tint), 0.0f, 0.0f},
        {"shade", read_number, offsetof(kkh_button_row, tint.shade), 0.0f, 1.0f},
        {"dye", read_dye, offsetof(kkh_button_row, tint.dye), 2.0f, 3.0f},
        {0}};
    kkh_button_row *row = &recipe->button_rows[index];
    *row = (kkh_button_row){.level.low = -1.0f, .count = 1.0f, .radius = 0.006f, .tint.shade = 1.0f};
    KKH_TRY(read_object(item, fields, row, error));
    if (row->level.low < 0.0f || row->level.high > 6.0f || floorf(row->count) != row->count)
        return kkh_fail(error, KKH_ERROR_FORMAT,
                        "buttons need both ends of \"level\", and a whole \"count\"");
    return KKH_OK;
}

static kkh_status read_stand_in(const cJSON *item, kkh_recipe *recipe, uint32_t index, kkh_error *error)
{
    static const json_key name = {.most = KKH_STAND_IN_SIZE};
    return read_name(item, &name, recipe->stands_in_for[index], error);
}

typedef kkh_status element_reader(const cJSON *item, kkh_recipe *recipe, uint32_t index, kkh_error *error);

/* Replaces one of the recipe's lists, if the JSON has it. */
static kkh_status read_list(const cJSON *root, const char *key, element_reader *read, uint32_t most,
                            kkh_recipe *recipe, uint32_t *count, kkh_error *error)
{
    const cJSON *list = kkh_json_get(root, key);
    if (!list)
        return KKH_OK;
    if (!cJSON_IsArray(list))
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\": expected a list", key);
    *count = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        if (*count == most)
            return kkh_fail(error, KKH_ERROR_TOO_LARGE, "\"%s\": the most is %u", key, (unsigned)most);
        const kkh_status status = read(item, recipe, (*count)++, error);
        if (status != KKH_OK) {
            kkh_error_locate(error, "\"%s\", number %u", key, (unsigned)*count);
            return status;
        }
    }
    return KKH_OK;
}

static kkh_status read_fields(const cJSON *root, kkh_recipe *recipe, kkh_error *error)
{
    static const json_key fields[] = {
        {"name", read_name, offsetof(kkh_recipe, name), 0.0f, KKH_LOOK_NAME_SIZE},
        {"label", read_name, offsetof(kkh_recipe, label), 0.0f, KKH_LOOK_NAME_SIZE},
        {"slot", read_slot, offsetof(kkh_recipe, slot), 0.0f, 0.0f},
        {"fabric", read_fabric, offsetof(kkh_recipe, fabric), 0.0f, 0.0f},
        {"colour", read_colour, offsetof(kkh_recipe, colour), 0.0f, 0.0f},
        {"layer", read_number, offsetof(kkh_recipe, layer), 10.0f, 99.0f},
        {"roughness", read_number, offsetof(kkh_recipe, roughness), 0.0f, 1.0f},
        {"metallic", read_number, offsetof(kkh_recipe, metallic), 0.0f, 1.0f},
        {"wear", read_number, offsetof(kkh_recipe, wear), 0.0f, 1.0f},
        {"thickness", read_number, offsetof(kkh_recipe, thickness), 0.001f, 0.04f},
        {"folds", read_number, offsetof(kkh_recipe, folds), 0.0f, 0.03f},
        {"creases", read_creases, offsetof(kkh_recipe, creases), 0.0f, 0.0f},
        {"darts", read_number, offsetof(kkh_recipe, darts), 0.0f, 1.0f},
        {"triangles", read_number, offsetof(kkh_recipe, triangles), 0.0f, 100000.0f},
        {"trunk", read_hang, offsetof(kkh_recipe, hangs[KKH_HANG_TRUNK]), 0.0f, 0.0f},
        {"legs", read_hang, offsetof(kkh_recipe, hangs[KKH_HANG_LEGS]), 0.0f, 0.0f},
        {"arms", read_hang, offsetof(kkh_recipe, hangs[KKH_HANG_ARMS]), 0.0f, 0.0f},
        {.key = "format"},
        {.key = "version"},
        {.key = "like"},
        {.key = "author"},
        {.key = "licence"},
        {.key = "homepage"},
        {.key = "stands_in_for"},
        {.key = "pieces"},
        {.key = "details"},
        {.key = "buttons"},
        {0}};
    recipe->name[0] = '\0';
    recipe->label[0] = '\0';
    recipe->stand_in_count = 0;
    KKH_TRY(read_object(root, fields, recipe, error));
    KKH_TRY(read_list(root, "stands_in_for", read_stand_in, KKH_RECIPE_STAND_INS, recipe,
                      &recipe->stand_in_count, error));
    KKH_TRY(read_list(root, "pieces", read_piece, KKH_RECIPE_PIECES, recipe, &recipe->piece_count, error));
    KKH_TRY(
        read_list(root, "details", read_detail, KKH_RECIPE_DETAILS, recipe, &recipe->detail_count, error));
    KKH_TRY(read_list(root, "buttons", read_button_row, KKH_RECIPE_BUTTON_ROWS, recipe,
                      &recipe->button_row_count, error));
    if (recipe->name[0] == '\0' || recipe->piece_count == 0 ||
        (!kkh_json_get(root, "slot") && !kkh_json_get(root, "like")))
        return kkh_fail(error, KKH_ERROR_FORMAT, "a recipe needs a \"name\", a \"slot\" and \"pieces\"");
    if (recipe->label[0] == '\0')
        memcpy(recipe->label, recipe->name, sizeof recipe->label);
    return KKH_OK;
}

static void set_defaults(kkh_recipe *recipe)
{
    memset(recipe, 0, sizeof *recipe);
    recipe->colour[0] = recipe->colour[1] = recipe->colour[2] = 0.8f;
    recipe->layer = 48.0f;
    recipe->roughness = 0.9f;
    recipe->thickness = 0.004f;
    for (int region = 0; region < KKH_HANG_REGIONS; region++)
        recipe->hangs[region] = (kkh_hang){.ease.count = 1, .taper = {1, {{0.0f, 2.0f}}}};
}

const kkh_embedded_file *kkh_recipe_file(kkh_span name)
{
    static const char folder[] = "wardrobe/";
    for (const kkh_embedded_file *file = kkh_embedded_files; file->path; file++) {
        size_t at = 0;
        while (folder[at] && file->path[at] == folder[at])
            at++;
        if (folder[at])
            continue;
        const char *stem = file->path + at;
        for (at = 0;
             at < name.length && stem[at] == (name.start[at] == ' ' ? '-' : kkh_ascii_lower(name.start[at]));)
            at++;
        if (at == name.length && strcmp(stem + at, ".json") == 0)
            return file;
    }
    return NULL;
}

/* Parses one recipe, and gives the JSON of the one that it is like, if any. */
static kkh_status parse(kkh_bytes *json, const kkh_allocator *allocator, cJSON **root, kkh_error *error)
{
    if (json->size > KKH_GARMENT_MAX_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a recipe has at most %d bytes", KKH_GARMENT_MAX_BYTES);
    KKH_TRY(kkh_json_parse(json->data, json->size, MAX_VALUES, allocator, root, error));
    if (strcmp(kkh_json_get_string(*root, "format", ""), "kkh-garment") != 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "its \"format\" is not \"kkh-garment\"");
    if (kkh_json_get(*root, "version") && kkh_json_get_float(*root, "version", 0.0f) != 1.0f)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "its \"version\" is not 1");
    const kkh_embedded_file *like =
        kkh_recipe_file(kkh_span_trim(kkh_span_of(kkh_json_get_string(*root, "like", ""))));
    *json = like ? (kkh_bytes){like->data, like->size} : (kkh_bytes){0};
    if (kkh_json_get(*root, "like") && !json->data)
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"like\": expected the name of a built-in garment");
    return KKH_OK;
}

kkh_status kkh_recipe_read(kkh_bytes json, const kkh_allocator *allocator, kkh_recipe *recipe,
                           kkh_error *error)
{
    cJSON *chain[MAX_LIKENESS] = {NULL};
    kkh_status status = KKH_OK;
    size_t count = 0;
    do
        status = parse(&json, allocator, &chain[count++], error);
    while (status == KKH_OK && json.data && count < MAX_LIKENESS);

    set_defaults(recipe);
    while (count-- > 0) {
        if (status == KKH_OK)
            status = read_fields(chain[count], recipe, error);
        cJSON_Delete(chain[count]);
    }
    return status;
}

float kkh_curve_at(const kkh_curve *curve, float place)
{
    uint32_t after = 0;
    while (after < curve->count && curve->keys[after][0] < place)
        after++;
    if (after == 0 || after == curve->count)
        return curve->keys[after == 0 ? 0 : after - 1][1];
    const float *from = curve->keys[after - 1];
    const float *to = curve->keys[after];
    return kkh_lerp(from[1], to[1], (place - from[0]) / (to[0] - from[0]));
}

bool kkh_recipe_has_holes(const kkh_recipe *recipe)
{
    for (uint32_t index = 0; index < recipe->detail_count; index++)
        if (recipe->details[index].is_hole)
            return true;
    return false;
}
