#include "io/obj/mtl.h"

#include "base/maths.h"
#include "io/mesh.h"

#include <string.h>

typedef struct picture {
    const uint8_t *file; /* a load reads each file once, so its bytes name it */
    const kkh_image *image;
} picture;

typedef struct mtl_reader {
    kkh_load *load;
    kkh_arena *arena;
    const kkh_obj *obj;
    kkh_material *materials;
    kkh_material *current; /* NULL in one that the OBJ does not use */
    bool defined[KKH_OBJ_MAX_MATERIALS];
    bool all_found;
    kkh_span folder;
    kkh_text text;
    uint32_t picture_count;
    picture pictures[KKH_LOAD_MAX_FILES];
} mtl_reader;

static kkh_status read_share(mtl_reader *reader, float *value)
{
    KKH_TRY(kkh_text_float(&reader->text, value, reader->load->error));
    *value = kkh_clamp(*value, 0.0f, 1.0f);
    return KKH_OK;
}

/* One number stands for all three. */
static kkh_status read_colour(mtl_reader *reader, float *colour)
{
    KKH_TRY(read_share(reader, &colour[0]));
    colour[1] = colour[2] = colour[0];
    const kkh_span rest = kkh_span_trim(reader->text.line);
    if (rest.length == 0 || rest.start[0] == '#')
        return KKH_OK;
    KKH_TRY(read_share(reader, &colour[1]));
    return read_share(reader, &colour[2]);
}

/* What follows options such as "-s 1 1 1" and "-clamp on". */
static kkh_span map_path(kkh_span line)
{
    for (bool in_option = false;;) {
        kkh_span rest = line;
        const kkh_span word = kkh_span_take_word(&rest);
        float number = 0.0f;
        const bool is_value = kkh_span_to_float(word, &number) || kkh_span_equals(word, "on") ||
                              kkh_span_equals(word, "off") || word.length == 1;
        if (rest.length == 0 || !(word.start[0] == '-' || (in_option && is_value)))
            return kkh_span_trim(line);
        in_option = true;
        line = rest;
    }
}

static kkh_status find_image(mtl_reader *reader, const char *path, const kkh_image **image)
{
    kkh_bytes bytes = {0};
    KKH_TRY(kkh_load_reference(reader->load, reader->folder, kkh_span_of(path), &bytes));
    for (uint32_t at = 0; at < reader->picture_count; at++) {
        if (reader->pictures[at].file == bytes.data) {
            *image = reader->pictures[at].image;
            return KKH_OK;
        }
    }
    KKH_TRY(kkh_load_image(reader->load, reader->arena, path, bytes, image));
    reader->pictures[reader->picture_count++] = (picture){bytes.data, *image};
    return KKH_OK;
}

static kkh_status read_map(mtl_reader *reader, const kkh_image **image)
{
    const kkh_span written = map_path(reader->text.line);
    KKH_TRY(kkh_load_spend(reader->load, 1, 4096)); /* each is a trip to the disk */
    const char *path = kkh_arena_text(&reader->load->scratch, written.start, written.length);
    if (!path)
        return kkh_fail_memory(reader->load->error);
    return kkh_load_forgive(reader->load, find_image(reader, path, image), path,
                            "the material does without it");
}

static kkh_status read_property(mtl_reader *reader, kkh_span keyword, kkh_material *material)
{
    if (kkh_span_equals_any_case(keyword, "Kd"))
        return read_colour(reader, material->colour);
    if (kkh_span_equals_any_case(keyword, "Ke"))
        return read_colour(reader, material->emissive);
    if (kkh_span_equals_any_case(keyword, "d"))
        return read_share(reader, &material->colour[3]);
    if (kkh_span_equals_any_case(keyword, "Pr"))
        return read_share(reader, &material->roughness);
    if (kkh_span_equals_any_case(keyword, "Pm"))
        return read_share(reader, &material->metallic);
    if (kkh_span_equals_any_case(keyword, "map_Kd"))
        return read_map(reader, &material->colour_image);
    if (kkh_span_equals_any_case(keyword, "norm"))
        return read_map(reader, &material->normal_image);
    if (kkh_span_equals_any_case(keyword, "map_d"))
        material->alpha_mode = KKH_ALPHA_MASK;
    if (kkh_span_equals_any_case(keyword, "Ns")) {
        float exponent = 0.0f;
        KKH_TRY(kkh_text_float(&reader->text, &exponent, reader->load->error));
        material->roughness = 1.0f - sqrtf(kkh_clamp(exponent / 1000.0f, 0.0f, 1.0f));
    }
    return KKH_OK;
}

static void start_material(mtl_reader *reader)
{
    const kkh_span name = kkh_span_trim(reader->text.line);
    reader->current = NULL;
    for (uint32_t at = 0; at < reader->obj->material_count && !reader->current; at++) {
        const char *known = reader->obj->materials[at];
        if (!reader->defined[at] && strncmp(known, name.start, name.length) == 0 && !known[name.length]) {
            reader->defined[at] = true;
            reader->current = &reader->materials[at];
        }
    }
}

static kkh_status read_lines(mtl_reader *reader, kkh_bytes bytes)
{
    reader->current = NULL;
    KKH_TRY(kkh_text_open(&reader->text, bytes.data, bytes.size, reader->load->error));
    while (kkh_text_next_line(&reader->text)) {
        const kkh_span keyword = kkh_span_take_word(&reader->text.line);
        if (kkh_span_equals_any_case(keyword, "newmtl"))
            start_material(reader);
        else if (reader->current)
            KKH_TRY(read_property(reader, keyword, reader->current));
    }
    return KKH_OK;
}

static kkh_status read_file(mtl_reader *reader, kkh_span path, kkh_bytes bytes)
{
    reader->folder = kkh_path_folder(path);
    const kkh_status status = read_lines(reader, bytes);
    if (status != KKH_OK)
        kkh_error_locate(reader->load->error, "%.*s", KKH_SPAN_ARGS(path));
    return status;
}

/* Several files may share the line, and a name may hold spaces, so each ends at its ".mtl". */
static kkh_status read_library(mtl_reader *reader, const char *line)
{
    kkh_span rest = kkh_span_of(line);
    for (uint32_t count = 0; rest.length > 0 && count < KKH_OBJ_MAX_LIBRARIES; count++) {
        kkh_span path = kkh_span_trim(rest);
        while (rest.length > 0 && !kkh_span_ends_with_any_case(kkh_span_take_word(&rest), ".mtl"))
            continue;
        path.length -= rest.length;
        kkh_bytes bytes = {0};
        const kkh_status status = kkh_load_reference(reader->load, kkh_span_of(""), path, &bytes);
        reader->all_found = reader->all_found && status == KKH_OK;
        KKH_TRY(kkh_load_spend(reader->load, bytes.size, 8));
        KKH_TRY(status == KKH_OK ? read_file(reader, path, bytes)
                                 : kkh_load_forgive(reader->load, status, line, "its materials are plain"));
    }
    return KKH_OK;
}

kkh_status kkh_mtl_read(kkh_load *load, const kkh_obj *obj, kkh_arena *arena, kkh_material *materials)
{
    mtl_reader *reader = KKH_NEW(&load->scratch, mtl_reader, 1);
    if (!reader)
        return kkh_fail_memory(load->error);
    reader->load = load;
    reader->arena = arena;
    reader->obj = obj;
    reader->materials = materials;
    reader->all_found = obj->library_count > 0;
    for (uint32_t at = 0; at < obj->material_count; at++)
        materials[at] = kkh_mesh_plain_material();
    for (uint32_t at = 0; at < obj->library_count; at++)
        KKH_TRY(read_library(reader, obj->libraries[at]));
    for (uint32_t at = 0; at < obj->material_count; at++) {
        kkh_material *material = &materials[at];
        if (reader->all_found && !reader->defined[at])
            kkh_note(&load->options.reporter, KKH_NOTE_MISSING, obj->materials[at],
                     "%s: no .mtl has the material \"%s\", so it is plain.", load->name, obj->materials[at]);
        if (material->colour_image) /* exporters leave any Kd beside a map, even black */
            material->colour[0] = material->colour[1] = material->colour[2] = 1.0f;
        if (material->colour[3] < 1.0f)
            material->alpha_mode = KKH_ALPHA_BLEND;
    }
    return KKH_OK;
}
