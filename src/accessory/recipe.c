#include "accessory/recipe.h"

#include "base/decimal.h"
#include "base/embedded.h"
#include "base/json.h"

#include <stddef.h>
#include <string.h>

#define FAR 1000.0f

typedef struct field field;
typedef kkh_status field_reader(const cJSON *item, const field *entry, void *to, kkh_error *error);

/* One key of a JSON object. A list of them ends with a NULL key. */
struct field {
    const char *key;
    field_reader *read; /* NULL for a key that is read elsewhere */
    size_t offset;
    float least, most;
    uint32_t count;           /* of a list of numbers */
    const char *const *words; /* to choose from; NULL ends them */
};

static kkh_status read_number(const cJSON *item, const field *entry, void *to, kkh_error *error)
{
    if (!cJSON_IsNumber(item) || item->valuedouble < (double)entry->least ||
        item->valuedouble > (double)entry->most)
        return kkh_fail(error, KKH_ERROR_FORMAT, "expected a number from %s to %s",
                        kkh_decimal(entry->least).text, kkh_decimal(entry->most).text);
    *(float *)to = (float)item->valuedouble;
    return KKH_OK;
}

static kkh_status read_whole(const cJSON *item, const field *entry, void *to, kkh_error *error)
{
    uint32_t value = 0;
    KKH_TRY(read_number(item, entry, to, error));
    return kkh_json_to_index(item, UINT32_MAX, &value)
               ? KKH_OK
               : kkh_fail(error, KKH_ERROR_FORMAT, "expected a whole number");
}

static kkh_status count_list(const cJSON *list, uint32_t least, uint32_t most, uint32_t *count,
                             kkh_error *error)
{
    *count = cJSON_IsArray(list) ? (uint32_t)cJSON_GetArraySize(list) : 0;
    if (*count >= least && *count <= most)
        return KKH_OK;
    if (least == most)
        return kkh_fail(error, KKH_ERROR_FORMAT, "expected a list of %u", (unsigned)least);
    return kkh_fail(error, KKH_ERROR_FORMAT, "expected a list of %u to %u", (unsigned)least, (unsigned)most);
}

static kkh_status read_some(const cJSON *list, const field *entry, uint32_t least, uint32_t most, float *to,
                            kkh_error *error)
{
    uint32_t count = 0;
    KKH_TRY(count_list(list, least, most, &count, error));
    for (const cJSON *item = list->child; item; item = item->next)
        KKH_TRY(read_number(item, entry, to++, error));
    return KKH_OK;
}

static kkh_status read_numbers(const cJSON *item, const field *entry, void *to, kkh_error *error)
{
    return read_some(item, entry, entry->count, entry->count, to, error);
}

static kkh_status read_ring_values(const cJSON *item, const field *entry, void *to, kkh_error *error)
{
    kkh_ring_values *ring = to;
    ring->count = cJSON_IsArray(item) ? (uint32_t)cJSON_GetArraySize(item) : 1;
    return cJSON_IsArray(item) ? read_some(item, entry, 1, KKH_RING_VALUES, ring->values, error)
                               : read_number(item, entry, ring->values, error);
}

/* Up to the entry's count of [a, b, c]. */
static kkh_status read_triples(const cJSON *list, const field *entry, void *to, kkh_error *error)
{
    uint32_t count = 0;
    float *next = to;
    KKH_TRY(count_list(list, 1, entry->count, &count, error));
    for (const cJSON *item = list->child; item; item = item->next, next += 3)
        KKH_TRY(read_some(item, entry, 3, 3, next, error));
    return KKH_OK;
}

static kkh_status read_pins(const cJSON *item, const field *entry, void *to, kkh_error *error)
{
    kkh_pins *pins = to;
    pins->count = (uint32_t)cJSON_GetArraySize(item);
    return read_triples(item, entry, pins->places, error);
}

static kkh_status read_flag(const cJSON *item, const field *entry, void *to, kkh_error *error)
{
    (void)entry;
    *(bool *)to = cJSON_IsTrue(item);
    return cJSON_IsBool(item) ? KKH_OK : kkh_fail(error, KKH_ERROR_FORMAT, "expected true or false");
}

static kkh_span text_of(const cJSON *item)
{
    return kkh_span_trim(kkh_span_of(cJSON_IsString(item) ? item->valuestring : ""));
}

static kkh_status read_word(const cJSON *item, const field *entry, void *to, kkh_error *error)
{
    const kkh_span word = text_of(item);
    const char *nearest = NULL;
    for (uint32_t at = 0; entry->words[at]; at++) {
        const char *known = entry->words[at];
        if (known[0] && kkh_span_equals_any_case(word, known)) {
            *(uint32_t *)to = at;
            return KKH_OK;
        }
        if (known[0] && (!nearest || kkh_name_distance(word, known) < kkh_name_distance(word, nearest)))
            nearest = known;
    }
    return kkh_fail(error, KKH_ERROR_FORMAT, "it cannot be \"%.*s\"; the nearest is \"%s\"",
                    KKH_SPAN_ARGS(word), nearest ? nearest : "");
}

static kkh_status read_name(const cJSON *item, const field *entry, void *to, kkh_error *error)
{
    (void)entry;
    const kkh_span name = text_of(item);
    if (name.length == 0 || kkh_look_printable_length(name, KKH_LOOK_NAME_SIZE - 1) != name.length)
        return kkh_fail(error, KKH_ERROR_FORMAT, "expected one line of text, of under %d bytes",
                        KKH_LOOK_NAME_SIZE);
    memcpy(to, name.start, name.length);
    ((char *)to)[name.length] = '\0';
    return KKH_OK;
}

static kkh_status within(kkh_status status, const char *key, kkh_error *error)
{
    if (status != KKH_OK)
        kkh_error_locate(error, "\"%s\"", key);
    return status;
}

static kkh_status in_row(kkh_status status, const char *what, uint32_t row, kkh_error *error)
{
    if (status != KKH_OK)
        kkh_error_locate(error, "%s %u", what, (unsigned)row + 1);
    return status;
}

static kkh_status read_fields(const cJSON *object, const field *fields, void *to, kkh_error *error)
{
    if (!cJSON_IsObject(object))
        return kkh_fail(error, KKH_ERROR_FORMAT, "expected an object");
    for (const cJSON *item = object->child; item; item = item->next) {
        const field *entry = fields;
        while (entry->key && strcmp(entry->key, item->string) != 0)
            entry++;
        if (!entry->key)
            return kkh_fail(error, KKH_ERROR_FORMAT, "there is no key \"%s\"", item->string);
        if (entry->read)
            KKH_TRY(within(entry->read(item, entry, (char *)to + entry->offset, error), entry->key, error));
    }
    return KKH_OK;
}

#define RING(name) .key = #name, .offset = offsetof(kkh_shell_ring, name)
#define PIECE(name) .key = #name, .offset = offsetof(kkh_accessory_piece, name)
#define WHOLE(name) .key = #name, .offset = offsetof(kkh_accessory, name)
#define RANGE(reader, from, to) .read = (reader), .least = (from), .most = (to)

/* A ring keeps the values of the one before, so that a file says only what changes. */
static kkh_status read_rings(kkh_arena *arena, const cJSON *list, kkh_accessory_piece *piece,
                             kkh_error *error)
{
    static const field fields[] = {{RING(level), RANGE(read_ring_values, -FAR, FAR)},
                                   {RING(gap), RANGE(read_ring_values, 0.0f, 100.0f)},
                                   {RING(out), RANGE(read_ring_values, -FAR, FAR)},
                                   {RING(up), RANGE(read_ring_values, -FAR, FAR)},
                                   {RING(scale), RANGE(read_ring_values, 0.0f, 4.0f)},
                                   {RING(fold), RANGE(read_ring_values, 0.0f, 50.0f)},
                                   {RING(open), RANGE(read_number, 0.0f, 170.0f)},
                                   {RING(shade), RANGE(read_number, 0.0f, 1.0f)},
                                   {RING(colour), RANGE(read_whole, 1.0f, KKH_ITEM_COLOURS)},
                                   {RING(steps), RANGE(read_whole, 1.0f, 32.0f)},
                                   {RING(fine), .read = read_flag},
                                   {0}};
    KKH_TRY(within(count_list(list, 2, KKH_ACCESSORY_ROWS, &piece->row_count, error), "rings", error));
    kkh_shell_ring *rings = KKH_NEW(arena, kkh_shell_ring, piece->row_count);
    if (!rings)
        return kkh_fail_memory(error);
    piece->rings = rings;
    kkh_shell_ring ring = {.scale = {1, {1.0f}}, .shade = 1.0f};
    uint32_t row = 0;
    for (const cJSON *item = list->child; item; item = item->next, row++) {
        ring.steps = 1.0f;
        ring.fine = false;
        KKH_TRY(in_row(read_fields(item, fields, &ring, error), "ring", row, error));
        rings[row] = ring;
    }
    return KKH_OK;
}

static kkh_status read_points(kkh_arena *arena, const cJSON *list, kkh_accessory_piece *piece,
                              kkh_error *error)
{
    static const field range = {RANGE(NULL, -FAR, FAR)};
    const bool is_profile = piece->generator == KKH_GENERATOR_LATHE;
    KKH_TRY(within(count_list(list, 2, KKH_ACCESSORY_ROWS, &piece->row_count, error), "points", error));
    kkh_piece_point *points = KKH_NEW(arena, kkh_piece_point, piece->row_count);
    if (!points)
        return kkh_fail_memory(error);
    piece->points = points;
    uint32_t row = 0;
    for (const cJSON *item = list->child; item; item = item->next, row++) {
        points[row].values[3] = 1.0f;
        KKH_TRY(
            in_row(read_some(item, &range, is_profile ? 2 : 3, is_profile ? 2 : 5, points[row].values, error),
                   "point", row, error));
    }
    return KKH_OK;
}

static kkh_status read_piece(kkh_arena *arena, const cJSON *item, kkh_accessory_piece *piece,
                             kkh_error *error)
{
    static const char *const shapes[] = {"shell", "tube", "pane", "lathe", NULL};
    static const char *const finishes[] = {"cloth",   "stitched", "knit",  "leather",
                                           "plastic", "metal",    "glass", NULL};
    static const field fields[] = {{.key = "shape",
                                    .offset = offsetof(kkh_accessory_piece, generator),
                                    .read = read_word,
                                    .words = shapes},
                                   {PIECE(finish), .read = read_word, .words = finishes},
                                   {PIECE(colour), RANGE(read_whole, 1.0f, KKH_ITEM_COLOURS)},
                                   {PIECE(shade), RANGE(read_number, 0.0f, 1.0f)},
                                   {PIECE(sides), RANGE(read_whole, 3.0f, 128.0f)},
                                   {PIECE(steps), RANGE(read_whole, 1.0f, 32.0f)},
                                   {PIECE(last_level), RANGE(read_whole, 0.0f, 3.0f)},
                                   {PIECE(mirror), .read = read_flag},
                                   {PIECE(closed), .read = read_flag},
                                   {PIECE(backwards), .read = read_flag},
                                   {PIECE(seams), RANGE(read_numbers, 0.0f, 16.0f), .count = 2},
                                   {PIECE(gap), RANGE(read_number, 0.0f, 100.0f)},
                                   {PIECE(at), RANGE(read_numbers, -FAR, FAR), .count = 3},
                                   {PIECE(axis), RANGE(read_numbers, -FAR, FAR), .count = 3},
                                   {PIECE(facing), RANGE(read_numbers, -FAR, FAR), .count = 3},
                                   {PIECE(size), RANGE(read_numbers, 0.0f, FAR), .count = 2},
                                   {PIECE(square), RANGE(read_number, 0.0f, 1.0f)},
                                   {PIECE(arc), RANGE(read_number, 1.0f, 180.0f)},
                                   {PIECE(tilt), RANGE(read_number, -100.0f, 100.0f)},
                                   {PIECE(folds), RANGE(read_numbers, -64.0f, 64.0f), .count = 2},
                                   {PIECE(pins), RANGE(read_pins, -FAR, FAR), .count = KKH_ACCESSORY_PINS},
                                   {.key = "name"},
                                   {.key = "rings"},
                                   {.key = "points"},
                                   {0}};
    *piece = (kkh_accessory_piece){.colour = 1.0f,
                                   .shade = 1.0f,
                                   .sides = 8.0f,
                                   .steps = 2.0f,
                                   .last_level = 3.0f,
                                   .gap = -1.0f,
                                   .axis = {0.0f, 1.0f, 0.0f},
                                   .facing = {0.0f, 0.0f, 1.0f},
                                   .size = {2.0f, 2.0f},
                                   .arc = 180.0f};
    KKH_TRY(read_fields(item, fields, piece, error));
    return piece->generator == KKH_GENERATOR_SHELL
               ? read_rings(arena, kkh_json_get(item, "rings"), piece, error)
               : read_points(arena, kkh_json_get(item, "points"), piece, error);
}

/* No fewer than it has at full detail. */
static uint32_t vertices_of(const kkh_accessory_piece *piece)
{
    uint32_t rows = 3;
    for (uint32_t row = 0; row < piece->row_count; row++) {
        const float steps = piece->rings ? piece->rings[row].steps : piece->steps;
        rows += piece->generator == KKH_GENERATOR_LATHE ? 1 : (uint32_t)steps;
    }
    return rows * ((uint32_t)piece->sides + 1) * (piece->mirror ? 2 : 1);
}

static kkh_status read_pieces(kkh_arena *arena, const cJSON *list, kkh_accessory *accessory, kkh_error *error)
{
    KKH_TRY(
        within(count_list(list, 1, KKH_ACCESSORY_PIECES, &accessory->piece_count, error), "pieces", error));
    kkh_accessory_piece *pieces = KKH_NEW(arena, kkh_accessory_piece, accessory->piece_count);
    if (!pieces)
        return kkh_fail_memory(error);
    accessory->pieces = pieces;
    uint32_t at = 0, vertices = 0;
    for (const cJSON *item = list->child; item; item = item->next, at++) {
        KKH_TRY(in_row(read_piece(arena, item, &pieces[at], error), "piece", at, error));
        vertices += vertices_of(&pieces[at]);
    }
    if (vertices > KKH_ACCESSORY_MAX_VERTICES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "its pieces have over %d vertices",
                        KKH_ACCESSORY_MAX_VERTICES);
    return KKH_OK;
}

static kkh_status read_root(kkh_arena *arena, const cJSON *root, kkh_accessory *accessory, kkh_error *error)
{
    /* By kkh_garment_slot. Those that dress the body are not for accessories. */
    static const char *const slots[] = {"",        "",     "",     "",     "",     "",     "",      "hat",
                                        "glasses", "neck", "belt", "back", "prop", "ears", "wrist", NULL};
    static const char *const landmarks[] = {"eyes", "shoulders", "wrist", NULL};
    static const field fields[] = {
        {WHOLE(name), .read = read_name},
        {WHOLE(label), .read = read_name},
        {WHOLE(slot), .read = read_word, .words = slots},
        {WHOLE(landmark), .read = read_word, .words = landmarks},
        {WHOLE(layer), RANGE(read_whole, 20.0f, 100.0f)},
        {WHOLE(colours), RANGE(read_triples, 0.0f, 1.0f), .count = KKH_ITEM_COLOURS},
        {WHOLE(opacity), RANGE(read_number, 0.0f, 1.0f)},
        {WHOLE(rigid), .read = read_flag},
        {WHOLE(hides_hair), .read = read_flag},
        {WHOLE(hides_ears), .read = read_flag},
        {WHOLE(pins), RANGE(read_pins, -FAR, FAR), .count = KKH_ACCESSORY_PINS},
        {.key = "format"},
        {.key = "version"},
        {.key = "author"},
        {.key = "licence"},
        {.key = "license"},
        {.key = "url"},
        {.key = "pieces"},
        {0}};
    if (strcmp(kkh_json_get_string(root, "format", ""), "kkh-accessory") != 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "its \"format\" is not \"kkh-accessory\"");
    if (kkh_json_get(root, "version") && kkh_json_get_float(root, "version", 0.0f) != 1.0f)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "its \"version\" is not 1");
    *accessory = (kkh_accessory){.layer = 70.0f,
                                 .opacity = 0.5f,
                                 .colours = {{0.8f, 0.8f, 0.8f}, {0.2f, 0.2f, 0.2f}, {0.5f, 0.5f, 0.5f}}};
    KKH_TRY(read_fields(root, fields, accessory, error));
    if (accessory->name[0] == '\0' || !kkh_json_get(root, "slot"))
        return kkh_fail(error, KKH_ERROR_FORMAT, "an accessory needs a \"name\" and a \"slot\"");
    if (accessory->label[0] == '\0')
        memcpy(accessory->label, accessory->name, sizeof accessory->label);
    return read_pieces(arena, kkh_json_get(root, "pieces"), accessory, error);
}

kkh_status kkh_accessory_read(kkh_arena *arena, kkh_bytes json, kkh_accessory *accessory, kkh_error *error)
{
    if (json.size > KKH_ACCESSORY_MAX_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "an accessory has at most %d bytes",
                        KKH_ACCESSORY_MAX_BYTES);
    cJSON *root = NULL;
    KKH_TRY(
        kkh_json_parse(json.data, json.size, KKH_ACCESSORY_MAX_BYTES / 4, &arena->allocator, &root, error));
    const kkh_status status = read_root(arena, root, accessory, error);
    cJSON_Delete(root);
    return status;
}

kkh_status kkh_accessory_book_read(kkh_arena *arena, kkh_accessory_book *book, kkh_error *error)
{
    const kkh_embedded_file *files = kkh_embedded_files;
    while (files->path && !kkh_span_starts_with(kkh_span_of(files->path), "accessories/"))
        files++;
    uint32_t count = 0;
    while (files[count].path && kkh_span_starts_with(kkh_span_of(files[count].path), "accessories/"))
        count++;
    *book = (kkh_accessory_book){count, KKH_NEW(arena, kkh_accessory, count)};
    if (!book->accessories)
        return kkh_fail_memory(error);
    for (uint32_t at = 0; at < count; at++) {
        const kkh_bytes json = {files[at].data, files[at].size};
        KKH_TRY(
            within(kkh_accessory_read(arena, json, &book->accessories[at], error), files[at].path, error));
    }
    return KKH_OK;
}
