#include "io/obj/mtl.h"

#include "base/maths.h"
#include "io/mesh.h"

#include <string.h>

typedef struct cached_image {
    const uint8_t *file; /* a load reads each file once, so the address of its bytes identifies it */
    const kkh_image *image;
} cached_image;

/* What a material's lines said, where that matters only once all have been read. */
typedef struct stated {
    bool defined;
    bool dissolve;  /* `d`, which wins over `Tr` */
    bool roughness; /* `Pr`, which wins over `Ns` */
    bool emissive_map;
    bool placed;
    float transparency;
    kkh_span colour_path, alpha_path;
} stated;

typedef struct mtl_reader {
    kkh_load *load;
    kkh_arena *arena;
    const kkh_obj *obj;
    kkh_material *materials;
    kkh_mtl_placement *placements;
    uint32_t current; /* KKH_NONE in a material that the OBJ does not use */
    stated stated[KKH_OBJ_MAX_MATERIALS];
    bool all_found;
    kkh_span folder;
    kkh_text text;
    uint32_t image_count;
    cached_image images[KKH_LOAD_MAX_FILES];
} mtl_reader;

/* The options and the path of one map. */
typedef struct map_line {
    kkh_mtl_placement placement;
    float strength;
    kkh_span path;
} map_line;

static void note_loss(const mtl_reader *reader, uint32_t material, kkh_span keyword, const char *what)
{
    const char *name = reader->obj->materials[material];
    kkh_note(&reader->load->options.reporter, KKH_NOTE_SKIPPED, name, "%s: the %.*s of \"%s\" %s.",
             reader->load->name, KKH_SPAN_ARGS(keyword), name, what);
}

static bool is_any_of(kkh_span word, const char *words)
{
    kkh_span rest = kkh_span_of(words);
    for (kkh_span known = kkh_span_take_word(&rest); known.length > 0; known = kkh_span_take_word(&rest)) {
        size_t same = 0;
        while (same < known.length && same < word.length &&
               kkh_ascii_lower(word.start[same]) == known.start[same])
            same++;
        if (same == known.length && same == word.length)
            return true;
    }
    return false;
}

/* Takes the line's next word if it is this one. */
static bool take_keyword(kkh_span *line, const char *keyword)
{
    kkh_span rest = *line;
    const bool found = kkh_span_equals_any_case(kkh_span_take_word(&rest), keyword);
    *line = found ? rest : *line;
    return found;
}

static kkh_status read_factor(mtl_reader *reader, float *value)
{
    (void)take_keyword(&reader->text.line, "-halo");
    KKH_TRY(kkh_text_float(&reader->text, value, reader->load->error));
    *value = kkh_clamp(*value, 0.0f, 1.0f);
    return KKH_OK;
}

/* One number stands for all three. */
static kkh_status read_colour(mtl_reader *reader, kkh_span keyword, float *colour)
{
    static const kkh_vec3 rgb_from_xyz[3] = {
        {3.2406f, -1.5372f, -0.4986f}, {-0.9689f, 1.8758f, 0.0415f}, {0.0557f, -0.2040f, 1.0570f}};
    if (take_keyword(&reader->text.line, "spectral")) {
        note_loss(reader, reader->current, keyword, "is left out: it is a spectral curve");
        return KKH_OK;
    }
    const bool is_xyz = take_keyword(&reader->text.line, "xyz");
    float read[3];
    KKH_TRY(kkh_text_float(&reader->text, &read[0], reader->load->error));
    read[1] = read[2] = read[0];
    const kkh_span rest = kkh_span_trim(reader->text.line);
    for (size_t at = 1; at < 3 && rest.length > 0 && rest.start[0] != '#'; at++)
        KKH_TRY(kkh_text_float(&reader->text, &read[at], reader->load->error));
    for (size_t at = 0; at < 3; at++)
        colour[at] =
            kkh_clamp(is_xyz ? kkh_v3_dot(rgb_from_xyz[at], kkh_v3_at(read, 0)) : read[at], 0.0f, 1.0f);
    return KKH_OK;
}

/* Takes up to three numbers and keeps the first `kept`. The line's last word is always left, as the path. */
static void take_numbers(kkh_span *line, float *values, size_t kept)
{
    for (size_t at = 0; at < 3; at++) {
        kkh_span rest = *line;
        float number = 0.0f;
        if (!kkh_span_to_float(kkh_span_take_word(&rest), &number) || rest.length == 0)
            return;
        if (at < kept)
            values[at] = number;
        *line = rest;
    }
}

static map_line parse_map(kkh_span line)
{
    map_line map = {.placement = {.scale = {1.0f, 1.0f}}, .strength = 1.0f};
    for (;;) {
        kkh_span rest = line;
        const kkh_span option = kkh_span_take_word(&rest);
        if (rest.length == 0 || option.start[0] != '-')
            break;
        if (kkh_span_equals_any_case(option, "-s"))
            take_numbers(&rest, map.placement.scale, 2);
        else if (kkh_span_equals_any_case(option, "-o"))
            take_numbers(&rest, map.placement.offset, 2);
        else if (is_any_of(option, "-blendu -blendv -cc -clamp -imfchan -type -colorspace"))
            (void)kkh_span_take_word(&rest);
        else
            take_numbers(&rest, &map.strength, kkh_span_equals_any_case(option, "-bm") ? 1 : 0);
        line = rest;
    }
    map.path = kkh_path_unquoted(line);
    return map;
}

static kkh_status find_image(mtl_reader *reader, const char *path, const kkh_image **image)
{
    kkh_bytes bytes = {0};
    KKH_TRY(kkh_load_texture(reader->load, reader->folder, kkh_span_of(path), &bytes));
    for (uint32_t at = 0; at < reader->image_count; at++) {
        if (reader->images[at].file == bytes.data) {
            *image = reader->images[at].image;
            return KKH_OK;
        }
    }
    KKH_TRY(kkh_load_image(reader->load, reader->arena, path, bytes, image));
    KKH_ASSERT(reader->image_count < KKH_LOAD_MAX_FILES);
    reader->images[reader->image_count++] = (cached_image){bytes.data, *image};
    return KKH_OK;
}

/* A mesh has one set of UVs, so the colour map's placement holds for all, or without one the first map's. */
static void place_map(mtl_reader *reader, kkh_span keyword, const kkh_mtl_placement *wanted)
{
    kkh_mtl_placement *kept = &reader->placements[reader->current];
    bool *placed = &reader->stated[reader->current].placed;
    for (size_t axis = 0; *placed && axis < 2; axis++) {
        if (kept->scale[axis] != wanted->scale[axis] || kept->offset[axis] != wanted->offset[axis]) {
            note_loss(reader, reader->current, kkh_span_of("maps"), "differ in -s or -o, and all take one");
            break;
        }
    }
    if (!*placed || kkh_span_equals_any_case(keyword, "map_Kd"))
        *kept = *wanted;
    *placed = true;
}

static kkh_status read_map(mtl_reader *reader, kkh_span keyword, const kkh_image **image)
{
    const map_line map = parse_map(reader->text.line);
    KKH_TRY(kkh_load_spend(reader->load, 1, 4096)); /* each is a trip to the disk */
    const char *path = kkh_arena_text(&reader->load->scratch, map.path.start, map.path.length);
    if (!path)
        return kkh_fail_memory(reader->load->error);
    place_map(reader, keyword, &map.placement);
    return kkh_load_forgive(reader->load, find_image(reader, path, image), path,
                            "the material does without it");
}

/* Whether a PNG's or a JPEG's header says that it has no colour. */
static bool is_greyscale(const kkh_image *image)
{
    const uint8_t *data = image->data;
    if (data[0] != 0xFF)
        return image->size > 25 && (data[25] & 2) == 0;
    for (size_t at = 2; at + 9 < image->size && data[at] == 0xFF;
         at += 2 + ((size_t)data[at + 2] << 8 | data[at + 3]))
        if (data[at + 1] >= 0xC0 && data[at + 1] <= 0xC2) /* the frame's header */
            return data[at + 9] == 1;
    return false;
}

/* By the format a bump map holds heights, but Blender and most exporters since put the normal map there. */
static kkh_status read_bump(mtl_reader *reader, kkh_span keyword, kkh_material *material)
{
    const map_line map = parse_map(reader->text.line);
    const kkh_span name = kkh_path_file(map.path);
    const kkh_image *image = NULL;
    if (map.strength == 0.0f || material->normal_image)
        return KKH_OK;
    KKH_TRY(read_map(reader, keyword, &image));
    if (!image)
        return KKH_OK;
    const bool named_for_heights =
        !kkh_span_equals(keyword, "map_Bump") && !kkh_span_holds_any_case(name, "norm") &&
        (kkh_span_holds_any_case(name, "bump") || kkh_span_holds_any_case(name, "height"));
    if (named_for_heights || is_greyscale(image)) {
        note_loss(reader, reader->current, keyword, "is left out: it holds heights, not normals");
        return KKH_OK;
    }
    if (map.strength != 1.0f)
        note_loss(reader, reader->current, keyword, "is used at full strength, whatever -bm says");
    material->normal_image = image;
    return KKH_OK;
}

static kkh_status read_any_map(mtl_reader *reader, kkh_span keyword, kkh_material *material, stated *said)
{
    if (kkh_span_equals_any_case(keyword, "map_Kd")) {
        said->colour_path = parse_map(reader->text.line).path;
        return read_map(reader, keyword, &material->colour_image);
    }
    if (kkh_span_equals_any_case(keyword, "map_Ke")) {
        said->emissive_map = true;
        return read_map(reader, keyword, &material->emissive_image);
    }
    if (is_any_of(keyword, "norm map_norm map_normal map_kn"))
        return read_map(reader, keyword, &material->normal_image);
    if (is_any_of(keyword, "bump map_bump"))
        return read_bump(reader, keyword, material);
    if (kkh_span_equals_any_case(keyword, "map_d"))
        said->alpha_path = parse_map(reader->text.line).path;
    else if (is_any_of(keyword,
                       "map_ks map_ns map_pr map_pm map_ps map_tr map_refl map_disp refl disp decal"))
        note_loss(reader, reader->current, keyword, "is left out");
    return KKH_OK;
}

static kkh_status read_property(mtl_reader *reader, kkh_span keyword)
{
    kkh_material *material = &reader->materials[reader->current];
    stated *said = &reader->stated[reader->current];
    if (is_any_of(keyword, "kd ke tr pm d pr ns") &&
        (kkh_span_trim(reader->text.line).length == 0 || kkh_obj_has_non_finite(reader->text.line))) {
        note_loss(reader, reader->current, keyword, "is left out: it has no finite value");
        return KKH_OK;
    }
    if (kkh_span_equals_any_case(keyword, "Kd"))
        return read_colour(reader, keyword, material->colour);
    if (kkh_span_equals_any_case(keyword, "Ke"))
        return read_colour(reader, keyword, material->emissive);
    if (kkh_span_equals_any_case(keyword, "Tr"))
        return read_factor(reader, &said->transparency);
    if (kkh_span_equals_any_case(keyword, "Pm"))
        return read_factor(reader, &material->metallic);
    if (kkh_span_equals_any_case(keyword, "d")) {
        said->dissolve = true;
        return read_factor(reader, &material->colour[3]);
    }
    if (kkh_span_equals_any_case(keyword, "Pr")) {
        said->roughness = true;
        return read_factor(reader, &material->roughness);
    }
    if (kkh_span_equals_any_case(keyword, "Ns") && !said->roughness) {
        float exponent = 0.0f;
        KKH_TRY(kkh_text_float(&reader->text, &exponent, reader->load->error));
        material->roughness = 1.0f - sqrtf(kkh_clamp(exponent / 1000.0f, 0.0f, 1.0f));
    }
    return read_any_map(reader, keyword, material, said);
}

/* Settles what depends on several lines. */
static void finish_material(mtl_reader *reader, uint32_t index)
{
    kkh_material *material = &reader->materials[index];
    const stated *said = &reader->stated[index];
    if (material->colour_image) /* exporters leave any Kd beside a map, even black */
        kkh_v3_put(material->colour, 0, kkh_v3(1.0f, 1.0f, 1.0f));
    if (said->emissive_map && !material->emissive_image) /* Ke was meant to scale the map */
        kkh_v3_put(material->emissive, 0, kkh_v3(0.0f, 0.0f, 0.0f));
    else if (said->emissive_map && kkh_v3_length(kkh_v3_at(material->emissive, 0)) == 0.0f)
        kkh_v3_put(material->emissive, 0, kkh_v3(1.0f, 1.0f, 1.0f));
    if (!said->dissolve && said->transparency == 1.0f) /* some exporters write the opacity there */
        note_loss(reader, index, kkh_span_of("Tr"), "is 1, which would hide it, so it is taken as opaque");
    else if (!said->dissolve)
        material->colour[3] = 1.0f - said->transparency;
    const kkh_span alpha = said->alpha_path;
    if (alpha.length > 0 && (alpha.length != said->colour_path.length ||
                             memcmp(alpha.start, said->colour_path.start, alpha.length) != 0))
        note_loss(reader, index, kkh_span_of("map_d"), "is left out: only the alpha of map_Kd can be used");
    if (material->colour[3] < 1.0f)
        material->alpha_mode = KKH_ALPHA_BLEND;
    else if (alpha.length > 0)
        material->alpha_mode = KKH_ALPHA_MASK;
}

static void start_material(mtl_reader *reader)
{
    const kkh_span name = kkh_span_trim(reader->text.line);
    reader->current = KKH_NONE;
    for (uint32_t at = 0; at < reader->obj->material_count && reader->current == KKH_NONE; at++) {
        const char *known = reader->obj->materials[at];
        if (!reader->stated[at].defined && strncmp(known, name.start, name.length) == 0 &&
            !known[name.length]) {
            reader->stated[at].defined = true;
            reader->current = at;
        }
    }
}

static kkh_status read_lines(mtl_reader *reader, kkh_bytes bytes)
{
    reader->current = KKH_NONE;
    KKH_TRY(kkh_text_open(&reader->text, bytes.data, bytes.size, reader->load->error));
    while (kkh_text_next_line(&reader->text)) {
        const kkh_span keyword = kkh_span_take_word(&reader->text.line);
        if (kkh_span_equals_any_case(keyword, "newmtl"))
            start_material(reader);
        else if (reader->current != KKH_NONE)
            KKH_TRY(read_property(reader, keyword));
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

static bool ends_library(kkh_span word)
{
    return kkh_span_ends_with_any_case(word, ".mtl") || kkh_span_ends_with_any_case(word, ".mtl\"");
}

/* Several files may share the line, and a name may hold spaces, so each ends at its ".mtl". */
static kkh_status read_library(mtl_reader *reader, const char *line)
{
    kkh_span rest = kkh_span_of(line);
    for (uint32_t count = 0; rest.length > 0 && count < KKH_OBJ_MAX_LIBRARIES; count++) {
        kkh_span path = kkh_span_trim(rest);
        while (rest.length > 0 && !ends_library(kkh_span_take_word(&rest)))
            continue;
        path.length -= rest.length;
        path = kkh_path_unquoted(path);
        kkh_bytes bytes = {0};
        kkh_status status = kkh_load_reference(reader->load, kkh_span_of(""), path, &bytes);
        if (status == KKH_ERROR_FORMAT &&
            kkh_path_file(path).length < path.length) { /* on its author's disk */
            const kkh_error outside = *reader->load->error;
            path = kkh_path_file(path);
            if (kkh_load_reference(reader->load, kkh_span_of(""), path, &bytes) == KKH_OK)
                status = KKH_OK;
            else if (reader->load->error->code == KKH_ERROR_MEMORY)
                return KKH_ERROR_MEMORY;
            else
                *reader->load->error = outside;
        }
        reader->all_found = reader->all_found && status == KKH_OK;
        KKH_TRY(kkh_load_spend(reader->load, bytes.size, 8));
        KKH_TRY(status == KKH_OK ? read_file(reader, path, bytes)
                                 : kkh_load_forgive(reader->load, status, line, "its materials are plain"));
    }
    return KKH_OK;
}

kkh_status kkh_mtl_read(kkh_load *load, const kkh_obj *obj, kkh_arena *arena, kkh_material *materials,
                        kkh_mtl_placement *placements)
{
    mtl_reader *reader = KKH_NEW(&load->scratch, mtl_reader, 1);
    if (!reader)
        return kkh_fail_memory(load->error);
    reader->load = load;
    reader->arena = arena;
    reader->obj = obj;
    reader->materials = materials;
    reader->placements = placements;
    reader->all_found = obj->library_count > 0;
    for (uint32_t at = 0; at < obj->material_count; at++) {
        materials[at] = kkh_mesh_plain_material();
        placements[at] = (kkh_mtl_placement){.scale = {1.0f, 1.0f}};
    }
    for (uint32_t at = 0; at < obj->library_count; at++)
        KKH_TRY(read_library(reader, obj->libraries[at]));
    for (uint32_t at = 0; at < obj->material_count; at++) {
        if (reader->all_found && !reader->stated[at].defined)
            kkh_note(&load->options.reporter, KKH_NOTE_MISSING, obj->materials[at],
                     "%s: no .mtl has the material \"%s\", so it is plain.", load->name, obj->materials[at]);
        finish_material(reader, at);
    }
    return KKH_OK;
}
