#include "makehuman/mhclo.h"

#include "catalogue/entries.h"

#include <math.h>
#include <string.h>

/* These keep every fitted position, and the square of every normal, finite. */
#define LARGEST_NUMBER 1000.0f
#define SHORTEST_RULER 0.001f

typedef enum section {
    SECTION_NONE,
    SECTION_VERTS,
    SECTION_DELETE,
    SECTION_WEIGHTS /* which MakeHuman reads and never uses */
} section;

/* In the order in which MakeHuman prefers them. */
static const char *const ruler_keys[4][3] = {{"x_scale", "y_scale", "z_scale"},
                                             {"shear_x", "shear_y", "shear_z"},
                                             {"l_shear_x", "l_shear_y", "l_shear_z"},
                                             {"r_shear_x", "r_shear_y", "r_shear_z"}};

typedef struct mhclo_reader {
    kkh_arena *arena;
    kkh_text text;
    kkh_mhclo mhclo;
    kkh_error *error;
    section section;
    kkh_mhclo_ruler rulers[4][3];
    uint32_t ruler_lines[4];
    uint32_t *run_ends; /* for each base vertex, one past the end of the longest deleted run that it starts */
    uint32_t last_deleted;
    uint32_t dash_line; /* of a dash that still waits for the end of its range, or 0 */
} mhclo_reader;

#define FAIL(reader, ...) kkh_text_fail(&(reader)->text, (reader)->error, KKH_ERROR_FORMAT, __VA_ARGS__)

static bool line_is_done(const kkh_text *text)
{
    const kkh_span rest = kkh_span_trim(text->line);
    return rest.length == 0 || rest.start[0] == '#';
}

static kkh_status read_vertex(mhclo_reader *reader, kkh_span word, uint32_t *vertex)
{
    kkh_text one = {.line = word, .line_number = reader->text.line_number};
    KKH_TRY(kkh_text_index(&one, vertex, reader->error));
    if (*vertex >= reader->mhclo.highest_vertex) {
        reader->mhclo.highest_vertex = *vertex;
        reader->mhclo.highest_line = one.line_number;
    }
    return kkh_mhclo_check_vertices(&reader->mhclo, KKH_BASE_MESH_VERTICES, reader->error);
}

static kkh_status take_vertex(mhclo_reader *reader, uint32_t *vertex)
{
    return read_vertex(reader, kkh_span_take_word(&reader->text.line), vertex);
}

static kkh_status take_numbers(mhclo_reader *reader, float *values, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        KKH_TRY(kkh_text_float(&reader->text, &values[at], reader->error));
        if (fabsf(values[at]) > LARGEST_NUMBER)
            return FAIL(reader, "a number is beyond 1000");
    }
    return KKH_OK;
}

static kkh_status read_row(mhclo_reader *reader)
{
    kkh_mhclo *mhclo = &reader->mhclo;
    kkh_mhclo_row row = {.weights = {1.0f, 0.0f, 0.0f}};
    KKH_TRY(take_vertex(reader, &row.vertices[0]));
    row.vertices[1] = row.vertices[2] = row.vertices[0];
    if (!line_is_done(&reader->text)) {
        KKH_TRY(take_vertex(reader, &row.vertices[1]));
        KKH_TRY(take_vertex(reader, &row.vertices[2]));
        KKH_TRY(take_numbers(reader, row.weights, 3));
    }
    if (!line_is_done(&reader->text))
        KKH_TRY(take_numbers(reader, row.offset, 3));
    if (!line_is_done(&reader->text))
        return FAIL(reader, "a row has more than 9 numbers");
    if (mhclo->row_count == KKH_MHCLO_MAX_ROWS)
        return kkh_text_fail(&reader->text, reader->error, KKH_ERROR_TOO_LARGE, "over %d vertices",
                             KKH_MHCLO_MAX_ROWS);
    kkh_mhclo_row *rows = kkh_arena_grow(reader->arena, mhclo->rows, mhclo->row_count + 1, sizeof *rows);
    if (!rows)
        return kkh_fail_memory(reader->error);
    mhclo->rows = rows;
    rows[mhclo->row_count++] = row;
    return KKH_OK;
}

static kkh_status delete_vertex(mhclo_reader *reader, kkh_span word)
{
    uint32_t vertex = 0;
    KKH_TRY(read_vertex(reader, word, &vertex));
    const uint32_t start = reader->dash_line > 0 ? reader->last_deleted : vertex;
    if (start > vertex)
        return FAIL(reader, "a range of delete_verts has no start, or runs backwards");
    if (reader->run_ends[start] <= vertex)
        reader->run_ends[start] = vertex + 1;
    reader->last_deleted = vertex;
    reader->dash_line = 0;
    return KKH_OK;
}

/* "4 - 9" and "4-9" both include their ends. */
static kkh_status read_deletions(mhclo_reader *reader)
{
    while (!line_is_done(&reader->text)) {
        kkh_span word = kkh_span_take_word(&reader->text.line);
        const char *dash = memchr(word.start, '-', word.length);
        const size_t before = dash ? (size_t)(dash - word.start) : word.length;
        if (dash == word.start && word.length > 1)
            return FAIL(reader, "\"%.*s\" is not a vertex", KKH_SPAN_ARGS(word));
        if (before > 0)
            KKH_TRY(delete_vertex(reader, (kkh_span){word.start, before}));
        if (dash)
            reader->dash_line = reader->text.line_number;
        if (before + 1 < word.length)
            KKH_TRY(delete_vertex(reader, (kkh_span){word.start + before + 1, word.length - before - 1}));
    }
    return KKH_OK;
}

static kkh_status read_ruler(mhclo_reader *reader, size_t kind, size_t axis)
{
    kkh_mhclo_ruler *ruler = &reader->rulers[kind][axis];
    float ends[2] = {0.0f, 0.0f};
    KKH_TRY(take_vertex(reader, &ruler->from));
    KKH_TRY(take_vertex(reader, &ruler->to));
    KKH_TRY(kind == 0 ? take_numbers(reader, ends + 1, 1) : take_numbers(reader, ends, 2));
    ruler->length = ends[1] - ends[0];
    reader->ruler_lines[kind] = reader->text.line_number;
    return fabsf(ruler->length) >= SHORTEST_RULER ? KKH_OK
                                                  : FAIL(reader, "%s has no length", ruler_keys[kind][axis]);
}

static kkh_status read_setting(mhclo_reader *reader, kkh_span key)
{
    kkh_mhclo *mhclo = &reader->mhclo;
    const kkh_asset_link link = {kkh_span_trim(reader->text.line), reader->text.line_number};
    for (size_t at = 0; at < 12; at++)
        if (kkh_span_equals_any_case(key, ruler_keys[at / 3][at % 3]))
            return read_ruler(reader, at / 3, at % 3);
    if (kkh_span_equals_any_case(key, "basemesh"))
        return kkh_asset_check_base_mesh(&reader->text, reader->error);
    if (kkh_span_equals_any_case(key, "z_depth")) {
        float depth = 0.0f;
        KKH_TRY(take_numbers(reader, &depth, 1));
        mhclo->z_depth = (int32_t)depth;
    } else if (kkh_span_equals_any_case(key, "obj_file")) {
        mhclo->obj = link;
    } else if (kkh_span_equals_any_case(key, "material")) {
        mhclo->material = link;
    } else if (kkh_span_equals_any_case(key, "vertexboneweights_file")) {
        mhclo->weights = link;
    } else if (kkh_span_equals_any_case(key, "verts")) {
        reader->section = SECTION_VERTS;
    } else if (kkh_span_equals_any_case(key, "weights")) {
        reader->section = SECTION_WEIGHTS;
    } else if (kkh_span_equals_any_case(key, "delete_verts")) {
        reader->section = SECTION_DELETE;
        return read_deletions(reader);
    }
    return KKH_OK;
}

static kkh_status read_line(mhclo_reader *reader)
{
    if (!strchr("0123456789-+.", reader->text.line.start[0]))
        return read_setting(reader, kkh_span_take_word(&reader->text.line));
    if (reader->section == SECTION_NONE)
        return FAIL(reader, "numbers come before any \"verts\" line");
    if (reader->section == SECTION_VERTS)
        return read_row(reader);
    return reader->section == SECTION_DELETE ? read_deletions(reader) : KKH_OK;
}

static kkh_status choose_rulers(mhclo_reader *reader)
{
    size_t kind = 0;
    while (kind < 4 && reader->ruler_lines[kind] == 0)
        kind++;
    if (kind == 4)
        return KKH_OK;
    for (size_t axis = 0; axis < 3; axis++)
        if (reader->rulers[kind][axis].length == 0.0f)
            return kkh_fail(reader->error, KKH_ERROR_FORMAT, "line %u: there is no %s to go with it",
                            (unsigned)reader->ruler_lines[kind], ruler_keys[kind][axis]);
    memcpy(reader->mhclo.rulers, reader->rulers[kind], sizeof reader->mhclo.rulers);
    reader->mhclo.has_rulers = true;
    reader->mhclo.rulers_are_signed = kind > 0;
    return KKH_OK;
}

kkh_status kkh_mhclo_read(kkh_arena *arena, kkh_bytes bytes, kkh_mhclo *mhclo, kkh_error *error)
{
    mhclo_reader reader = {
        .arena = arena, .mhclo = {.z_depth = 50}, .error = error, .last_deleted = KKH_NONE};
    reader.run_ends = KKH_NEW(arena, uint32_t, KKH_BASE_MESH_VERTICES);
    if (!reader.run_ends)
        return kkh_fail_memory(error);
    KKH_TRY(kkh_text_open(&reader.text, bytes.data, bytes.size, error));
    while (kkh_text_next_line(&reader.text))
        KKH_TRY(read_line(&reader));
    if (reader.dash_line > 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "line %u: a range has no end", (unsigned)reader.dash_line);
    if (reader.mhclo.row_count == 0 || reader.mhclo.obj.path.length == 0)
        return FAIL(&reader, "the file ends with no %s", reader.mhclo.row_count ? "obj_file" : "verts");
    KKH_TRY(choose_rulers(&reader));

    /* The list never overtakes the runs, so it takes their place. */
    reader.mhclo.deleted = reader.run_ends;
    for (uint32_t vertex = 0, end = 0; vertex < KKH_BASE_MESH_VERTICES; vertex++) {
        end = reader.run_ends[vertex] > end ? reader.run_ends[vertex] : end;
        if (vertex < end)
            reader.mhclo.deleted[reader.mhclo.deleted_count++] = vertex;
    }
    *mhclo = reader.mhclo;
    return KKH_OK;
}

kkh_status kkh_asset_link_locate(kkh_asset_link link, kkh_status status, kkh_error *error)
{
    if (status != KKH_OK)
        kkh_error_locate(error, "line %u", (unsigned)link.line);
    return status;
}

kkh_status kkh_mhclo_read_obj(kkh_arena *arena, const kkh_mhclo *mhclo, kkh_bytes bytes, kkh_obj *obj,
                              kkh_error *error)
{
    kkh_status status = kkh_obj_read(arena, bytes.data, bytes.size, obj, error);
    if (status == KKH_OK && obj->position_count != mhclo->row_count)
        status = kkh_fail(error, KKH_ERROR_FORMAT, "it has %u vertices, but \"verts\" lists %u",
                          (unsigned)obj->position_count, (unsigned)mhclo->row_count);
    if (status != KKH_OK)
        kkh_error_locate(error, "%.*s", KKH_SPAN_ARGS(mhclo->obj.path));
    return kkh_asset_link_locate(mhclo->obj, status, error);
}

kkh_status kkh_mhclo_check_vertices(const kkh_mhclo *mhclo, uint32_t vertex_count, kkh_error *error)
{
    if (mhclo->highest_vertex < vertex_count)
        return KKH_OK;
    return kkh_fail(error, KKH_ERROR_MISMATCH, "line %u: vertex %u is beyond the base mesh, which has %u",
                    (unsigned)mhclo->highest_line, (unsigned)mhclo->highest_vertex, (unsigned)vertex_count);
}
