#include "io/obj/obj.h"

#include "base/text.h"

#include <string.h>

typedef struct obj_reader {
    kkh_arena *arena;
    kkh_text text;
    kkh_obj obj;
    uint32_t coloured_count; /* of positions that have an entry in obj.colours */
    uint32_t material;
    kkh_error *error;
} obj_reader;

#define FAIL(reader, code, ...) kkh_text_fail(&(reader)->text, (reader)->error, code, __VA_ARGS__)

/* The statement's next word, or an empty one. A backslash joins the next line, and # starts a comment. */
static kkh_span next_word(kkh_text *text)
{
    kkh_span word = kkh_span_take_word(&text->line);
    while (word.length == 1 && word.start[0] == '\\' && text->line.length == 0 && kkh_text_next_line(text))
        word = kkh_span_take_word(&text->line);
    const char *comment = word.length > 0 ? memchr(word.start, '#', word.length) : NULL;
    if (comment) {
        word.length = (size_t)(comment - word.start);
        text->line.length = 0;
    }
    return word;
}

/* Reads at least `least` numbers, and keeps at most `most`. */
static kkh_status read_numbers(obj_reader *reader, float *values, size_t least, size_t most, size_t *count)
{
    for (*count = 0;; ++*count) {
        kkh_text word = {.line = next_word(&reader->text)};
        word.line_number = reader->text.line_number;
        if (word.line.length == 0 && *count >= least)
            return KKH_OK;
        float value = 0.0f;
        KKH_TRY(kkh_text_float(&word, &value, reader->error));
        if (*count < most)
            values[*count] = value;
    }
}

static kkh_status append_floats(obj_reader *reader, float **items, uint32_t *count, const float *values,
                                size_t width)
{
    if (*count == KKH_OBJ_MAX_ITEMS)
        return FAIL(reader, KKH_ERROR_TOO_LARGE, "over %d vertices", KKH_OBJ_MAX_ITEMS);
    float *grown = kkh_arena_grow(reader->arena, *items, (size_t)*count + 1, width * sizeof(float));
    if (!grown)
        return kkh_fail_memory(reader->error);
    memcpy(grown + *count * width, values, width * sizeof(float));
    *items = grown;
    ++*count;
    return KKH_OK;
}

static kkh_status whiten_up_to(obj_reader *reader, uint32_t count)
{
    static const float white[3] = {1.0f, 1.0f, 1.0f};
    while (reader->coloured_count < count)
        KKH_TRY(append_floats(reader, &reader->obj.colours, &reader->coloured_count, white, 3));
    return KKH_OK;
}

static kkh_status read_position(obj_reader *reader)
{
    kkh_obj *obj = &reader->obj;
    float values[6] = {0};
    size_t count = 0;
    KKH_TRY(read_numbers(reader, values, 3, 6, &count));
    if (count >= 6) {
        KKH_TRY(whiten_up_to(reader, obj->position_count));
        KKH_TRY(append_floats(reader, &obj->colours, &reader->coloured_count, values + 3, 3));
    }
    return append_floats(reader, &obj->positions, &obj->position_count, values, 3);
}

bool kkh_obj_has_non_finite(kkh_span line)
{
    for (kkh_span word = kkh_span_take_word(&line); word.length > 0 && word.start[0] != '#';
         word = kkh_span_take_word(&line)) {
        const size_t sign = word.start[0] == '-' || word.start[0] == '+';
        const kkh_span head = {word.start + sign, word.length - sign < 3 ? 0 : 3};
        if (kkh_span_equals_any_case(head, "nan") || kkh_span_equals_any_case(head, "inf") ||
            kkh_span_equals(head, "1.#"))
            return true;
    }
    return false;
}

/* Exporters write NaNs for degenerate faces. They become zeros, and a zero normal is worked out again. */
static kkh_status read_attribute(obj_reader *reader, float **items, uint32_t *count, size_t least,
                                 size_t width)
{
    float values[3] = {0};
    size_t found = 0;
    if (!kkh_obj_has_non_finite(reader->text.line))
        KKH_TRY(read_numbers(reader, values, least, width, &found));
    return append_floats(reader, items, count, values, width);
}

/* Takes one index of "1/2/3". A negative one counts back from the latest of `count`. */
static bool take_index(kkh_span *rest, uint32_t count, uint32_t *index)
{
    const char *slash = rest->length > 0 ? memchr(rest->start, '/', rest->length) : NULL;
    kkh_span digits = {rest->start, slash ? (size_t)(slash - rest->start) : rest->length};
    const size_t taken = digits.length + (slash ? 1 : 0);
    *rest = (kkh_span){rest->start + taken, rest->length - taken};
    *index = KKH_NONE;
    if (digits.length == 0)
        return true;
    const bool backwards = digits.start[0] == '-';
    if (backwards || digits.start[0] == '+')
        digits = (kkh_span){digits.start + 1, digits.length - 1};
    uint32_t number = 0;
    if (!kkh_span_to_index(digits, &number) || number == 0 || (backwards && number > count))
        return false;
    *index = backwards ? count - number : number - 1;
    return true;
}

static kkh_status read_corner(obj_reader *reader, kkh_span word)
{
    kkh_obj *obj = &reader->obj;
    kkh_obj_corner corner;
    kkh_span rest = word;
    if (!take_index(&rest, obj->position_count, &corner.position) || corner.position == KKH_NONE ||
        !take_index(&rest, obj->uv_count, &corner.uv) ||
        !take_index(&rest, obj->normal_count, &corner.normal) || rest.length > 0)
        return FAIL(reader, KKH_ERROR_FORMAT, "\"%.*s\" is not a vertex of this file; indices start at 1",
                    KKH_SPAN_ARGS(word));
    if (obj->corner_count == KKH_OBJ_MAX_CORNERS)
        return FAIL(reader, KKH_ERROR_TOO_LARGE, "over %d corners", KKH_OBJ_MAX_CORNERS);
    kkh_obj_corner *grown = kkh_arena_grow(reader->arena, obj->corners, obj->corner_count + 1, sizeof *grown);
    if (!grown)
        return kkh_fail_memory(reader->error);
    obj->corners = grown;
    grown[obj->corner_count++] = corner;
    return KKH_OK;
}

static kkh_status read_face(obj_reader *reader)
{
    kkh_obj *obj = &reader->obj;
    kkh_obj_face face = {.first_corner = obj->corner_count,
                         .group = obj->group_count > 0 ? obj->group_count - 1 : KKH_NONE,
                         .material = reader->material,
                         .line = reader->text.line_number};
    for (kkh_span word = next_word(&reader->text); word.length > 0; word = next_word(&reader->text)) {
        if (++face.corner_count > KKH_OBJ_MAX_FACE_CORNERS)
            return FAIL(reader, KKH_ERROR_TOO_LARGE, "a face has over %d corners", KKH_OBJ_MAX_FACE_CORNERS);
        KKH_TRY(read_corner(reader, word));
    }
    if (face.corner_count < 3)
        return FAIL(reader, KKH_ERROR_FORMAT, "a face has fewer than 3 corners");
    if (obj->face_count == KKH_OBJ_MAX_ITEMS)
        return FAIL(reader, KKH_ERROR_TOO_LARGE, "over %d faces", KKH_OBJ_MAX_ITEMS);
    kkh_obj_face *grown = kkh_arena_grow(reader->arena, obj->faces, obj->face_count + 1, sizeof *grown);
    if (!grown)
        return kkh_fail_memory(reader->error);
    obj->faces = grown;
    grown[obj->face_count++] = face;
    return KKH_OK;
}

/* Appends the rest of the line, since names may hold spaces. */
static kkh_status read_name(obj_reader *reader, const char ***names, uint32_t *count, uint32_t limit,
                            const char *what)
{
    if (*count == limit)
        return FAIL(reader, KKH_ERROR_TOO_LARGE, "over %u %s", (unsigned)limit, what);
    const kkh_span name = kkh_span_trim(reader->text.line);
    const char *copy = kkh_arena_text(reader->arena, name.start, name.length);
    const char **grown = kkh_arena_grow(reader->arena, (void *)*names, (size_t)*count + 1, sizeof *grown);
    if (!copy || !grown)
        return kkh_fail_memory(reader->error);
    grown[(*count)++] = copy;
    *names = grown;
    return KKH_OK;
}

static kkh_status use_material(obj_reader *reader)
{
    kkh_obj *obj = &reader->obj;
    const kkh_span name = kkh_span_trim(reader->text.line);
    for (reader->material = 0; reader->material < obj->material_count; reader->material++) {
        const char *known = obj->materials[reader->material];
        if (strncmp(known, name.start, name.length) == 0 && known[name.length] == '\0')
            return KKH_OK;
    }
    return read_name(reader, &obj->materials, &obj->material_count, KKH_OBJ_MAX_MATERIALS, "materials");
}

static kkh_status read_statement(obj_reader *reader)
{
    kkh_obj *obj = &reader->obj;
    const kkh_span keyword = next_word(&reader->text);
    if (kkh_span_equals_any_case(keyword, "v"))
        return read_position(reader);
    if (kkh_span_equals_any_case(keyword, "f"))
        return read_face(reader);
    if (kkh_span_equals_any_case(keyword, "vt"))
        return read_attribute(reader, &obj->uvs, &obj->uv_count, 1, 2);
    if (kkh_span_equals_any_case(keyword, "vn"))
        return read_attribute(reader, &obj->normals, &obj->normal_count, 3, 3);
    if (kkh_span_equals_any_case(keyword, "g"))
        return read_name(reader, &obj->groups, &obj->group_count, KKH_OBJ_MAX_GROUPS, "groups");
    if (kkh_span_equals_any_case(keyword, "usemtl"))
        return use_material(reader);
    if (kkh_span_equals_any_case(keyword, "mtllib"))
        return read_name(reader, &obj->libraries, &obj->library_count, KKH_OBJ_MAX_LIBRARIES, "mtllib lines");
    /* Such a line may be a vertex behind a stray mark, and to pass over it would shift every later index. */
    for (size_t at = 0; at < keyword.length; at++)
        if ((uint8_t)keyword.start[at] >= 0x80)
            return FAIL(reader, KKH_ERROR_FORMAT, "\"%.*s\" holds a character that no OBJ keyword has",
                        KKH_SPAN_ARGS(keyword));
    return KKH_OK;
}

static kkh_status check_index(const kkh_obj_face *face, uint32_t index, uint32_t count, const char *what,
                              kkh_error *error)
{
    if (index == KKH_NONE || index < count)
        return KKH_OK;
    return kkh_fail(error, KKH_ERROR_FORMAT, "line %u: a face uses %s %u, but the file has %u",
                    (unsigned)face->line, what, (unsigned)index + 1, (unsigned)count);
}

/* A face may come before its vertices, so this waits for the end. */
static kkh_status check_faces(const kkh_obj *obj, kkh_error *error)
{
    if (obj->face_count == 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "not an OBJ mesh: it has no faces");
    for (const kkh_obj_face *face = obj->faces; face < obj->faces + obj->face_count; face++) {
        for (uint32_t at = 0; at < face->corner_count; at++) {
            const kkh_obj_corner corner = obj->corners[face->first_corner + at];
            KKH_TRY(check_index(face, corner.position, obj->position_count, "vertex", error));
            KKH_TRY(check_index(face, corner.uv, obj->uv_count, "UV", error));
            KKH_TRY(check_index(face, corner.normal, obj->normal_count, "normal", error));
        }
    }
    return KKH_OK;
}

kkh_status kkh_obj_read(kkh_arena *arena, const void *data, size_t size, kkh_obj *obj, kkh_error *error)
{
    if (size > KKH_OBJ_MAX_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "larger than the limit of %d bytes", KKH_OBJ_MAX_BYTES);
    obj_reader reader = {.arena = arena, .material = KKH_NONE, .error = error};
    KKH_TRY(kkh_text_open(&reader.text, data, size, error));
    while (kkh_text_next_line(&reader.text))
        KKH_TRY(read_statement(&reader));
    KKH_TRY(check_faces(&reader.obj, error));
    if (reader.obj.colours)
        KKH_TRY(whiten_up_to(&reader, reader.obj.position_count));
    *obj = reader.obj;
    return KKH_OK;
}
