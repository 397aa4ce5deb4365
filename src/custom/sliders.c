#include "custom/sliders.h"

#include "custom/settings.h"

#include <stdio.h>
#include <string.h>

enum {
    NAME_SIZE = KKH_LONGEST_SLIDER_NAME + 1
};

/* As MakeHuman ends the names of a slider's negative and positive targets. */
static const char *const opposites[][2] = {{"decr", "incr"},        {"down", "up"},        {"in", "out"},
                                           {"backward", "forward"}, {"concave", "convex"}, {"less", "more"},
                                           {"min", "max"},          {"neg", "pos"}};

typedef struct slider_builder {
    const kkh_custom_morphs *morphs;
    kkh_arena *arena;
    uint32_t count;
    kkh_added_slider *sliders; /* with room for every morph and a mirror image of it */
    size_t room;
} slider_builder;

static bool is_separator(char letter)
{
    return letter == '-' || letter == '_' || letter == ' ' || letter == '.';
}

/* The length of "custom/ears" in "custom/ears-decr|incr", or of any other name. */
static size_t stem_length(const char *name)
{
    const char *end = strchr(name, '|');
    if (!end)
        return strlen(name);
    while (!is_separator(*end))
        end--;
    return (size_t)(end - name);
}

/* By its name, either end's, or a pair's stem. */
static kkh_added_slider *find_slider(const slider_builder *build, const char *name)
{
    kkh_added_slider *by_stem = NULL;
    for (kkh_added_slider *slider = build->sliders; slider < build->sliders + build->count; slider++) {
        if (strcmp(slider->positive.name, name) == 0 ||
            (slider->negative.name && strcmp(slider->negative.name, name) == 0))
            return slider;
        if (!by_stem &&
            kkh_span_equals((kkh_span){slider->shown.name, stem_length(slider->shown.name)}, name))
            by_stem = slider;
    }
    return by_stem;
}

static kkh_added_slider one_sided(kkh_named_offsets morph)
{
    return (kkh_added_slider){
        {.name = morph.name, .description = "", .tab = "", .mirror = KKH_NONE}, morph, {0}};
}

/* Makes one slider of two, and returns it. */
static kkh_added_slider *join(slider_builder *build, kkh_added_slider *negative, kkh_added_slider *positive)
{
    KKH_ASSERT(negative != positive && !negative->negative.name && !positive->negative.name);
    positive->negative = negative->positive;
    positive->shown.flags |= negative->shown.flags;
    build->count--;
    memmove(negative, negative + 1, (size_t)(build->sliders + build->count - negative) * sizeof *negative);
    return positive > negative ? positive - 1 : positive;
}

/* The one-sided slider of this name, whose ending after the stem may be in any letter case. */
static kkh_added_slider *find_unpaired(const slider_builder *build, const char *name, size_t stem)
{
    for (kkh_added_slider *slider = build->sliders; slider < build->sliders + build->count; slider++)
        if (!slider->negative.name && strncmp(slider->positive.name, name, stem) == 0 &&
            kkh_span_equals_any_case(kkh_span_of(slider->positive.name), name))
            return slider;
    return NULL;
}

/* Joins a morph that ends in a negative word with its opposite, if there is one. */
static void join_by_name(slider_builder *build, const char *name)
{
    const size_t length = strlen(name);
    for (size_t pair = 0; pair < KKH_COUNT_OF(opposites); pair++) {
        const size_t stem = length - strlen(opposites[pair][0]);
        char other[2 * NAME_SIZE], joined[2 * NAME_SIZE];
        if (!kkh_span_ends_with_any_case(kkh_span_of(name), opposites[pair][0]) ||
            !is_separator(name[stem - 1]))
            continue;
        (void)snprintf(other, sizeof other, "%.*s%s", (int)stem, name, opposites[pair][1]);
        kkh_added_slider *positive = find_unpaired(build, other, stem);
        if (!positive ||
            snprintf(joined, sizeof joined, "%s|%s", name, positive->positive.name + stem) >= NAME_SIZE)
            continue;
        const char *kept = kkh_arena_string(build->arena, joined);
        if (kept)
            join(build, find_slider(build, name), positive)->shown.name = kept;
    }
}

static kkh_status join_as_told(slider_builder *build, kkh_added_slider **slider, const char *name,
                               kkh_error *error)
{
    kkh_added_slider *negative = find_slider(build, name);
    if (!negative)
        return kkh_fail(error, KKH_ERROR_NOT_FOUND, "there is no \"%s\" to be its negative end", name);
    if (negative == *slider && negative->negative.name && strcmp(negative->negative.name, name) == 0)
        return KKH_OK; /* their names paired them already */
    if (negative == *slider || negative->negative.name || (*slider)->negative.name)
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" cannot be its negative end: a slider has only two",
                        name);
    *slider = join(build, negative, *slider);
    return KKH_OK;
}

/* The offsets on the other side of the body. */
static kkh_offsets reflect(kkh_arena *arena, const kkh_layers *layers, kkh_offsets offsets)
{
    kkh_offsets reflected = {0};
    uint16_t *twin_of = KKH_NEW(arena, uint16_t, layers->vertex_count);
    int16_t *dense = KKH_NEW(arena, int16_t, 3 * (size_t)layers->vertex_count);
    if (!twin_of || !dense)
        return reflected;
    for (size_t slot = 0; slot < (size_t)layers->block_count * KKH_BLOCK; slot++) {
        for (size_t side = 0; side < 2; side++) {
            const uint16_t vertex = layers->vertex_in[side][slot], twin = layers->vertex_in[1 - side][slot];
            if (vertex != KKH_NO_VERTEX)
                twin_of[vertex] = twin == KKH_NO_VERTEX ? vertex : twin;
        }
    }
    for (const kkh_offset *row = offsets.rows; row < offsets.rows + offsets.count; row++)
        for (size_t axis = 0; axis < 3; axis++)
            dense[3 * (size_t)twin_of[row->vertex] + axis] =
                (int16_t)(axis == 0 ? -row->by[0] : row->by[axis]);
    (void)kkh_offsets_from_dense(arena, dense, layers->vertex_count, &reflected);
    kkh_arena_free(arena, dense);
    kkh_arena_free(arena, twin_of);
    return reflected;
}

static kkh_status add_reflection(slider_builder *build, const kkh_added_slider *slider, const char *name,
                                 kkh_error *error)
{
    const kkh_pack *pack = build->morphs->pack;
    if (build->count == build->room || kkh_pack_find_target(pack, name) != KKH_NONE)
        return kkh_fail(error, KKH_ERROR_FORMAT, "its mirror cannot be named \"%s\"", name);
    kkh_added_slider image =
        one_sided((kkh_named_offsets){name, reflect(build->arena, &pack->layers, slider->positive.offsets)});
    if (slider->negative.name) {
        char negative[2 * NAME_SIZE]; /* no file's name has a bar, so this one is free */
        (void)snprintf(negative, sizeof negative, "%s|negative", name);
        image.negative.name = kkh_arena_string(build->arena, negative);
        image.negative.offsets = reflect(build->arena, &pack->layers, slider->negative.offsets);
    }
    image.shown.description = slider->shown.description;
    image.shown.tab = slider->shown.tab;
    image.shown.flags = slider->shown.flags;
    if (build->arena->failed)
        return kkh_fail_memory(error);
    build->sliders[build->count++] = image;
    return KKH_OK;
}

static float mean_x(const kkh_pack *pack, kkh_offsets offsets)
{
    float sum = 0.0f;
    for (uint32_t at = 0; at < offsets.count; at++)
        sum += pack->positions[3 * (size_t)offsets.rows[at].vertex];
    return sum / (float)offsets.count;
}

/* The left one is the one whose vertices lie farther along +X. */
static bool link_sides(const slider_builder *build, kkh_added_slider *a, kkh_added_slider *b)
{
    if (a->shown.mirror == (uint32_t)(b - build->sliders))
        return true;
    if (a == b || a->shown.mirror != KKH_NONE || b->shown.mirror != KKH_NONE ||
        !a->negative.name != !b->negative.name)
        return false;
    const kkh_pack *pack = build->morphs->pack;
    const bool is_left = mean_x(pack, a->positive.offsets) >= mean_x(pack, b->positive.offsets);
    a->shown.mirror = (uint32_t)(b - build->sliders);
    b->shown.mirror = (uint32_t)(a - build->sliders);
    a->shown.flags |= is_left ? KKH_SLIDER_LEFT : KKH_SLIDER_RIGHT;
    b->shown.flags |= is_left ? KKH_SLIDER_RIGHT : KKH_SLIDER_LEFT;
    return true;
}

static kkh_status mirror_as_told(slider_builder *build, kkh_added_slider *slider, const char *name,
                                 kkh_error *error)
{
    if (!find_slider(build, name) && slider->shown.mirror == KKH_NONE)
        KKH_TRY(add_reflection(build, slider, name, error));
    kkh_added_slider *other = find_slider(build, name);
    if (other && link_sides(build, slider, other))
        return KKH_OK;
    return kkh_fail(
        error, KKH_ERROR_FORMAT,
        "\"%s\" cannot be its mirror, which must be another slider of the same range with none yet", name);
}

/* MakeHuman's "l-" and "r-", and Blender's ".L" and ".R". */
static void mirror_by_name(const slider_builder *build, kkh_added_slider *left)
{
    char name[NAME_SIZE];
    (void)snprintf(name, sizeof name, "%s", left->positive.name);
    const size_t length = strlen(name);
    char *side = strrchr(name, '/') + 1;
    if (kkh_ascii_lower(side[0]) != 'l' || !is_separator(side[1]))
        side = is_separator(name[length - 2]) ? name + length - 1 : NULL;
    if (!side || kkh_ascii_lower(*side) != 'l')
        return;
    *side = *side == 'l' ? 'r' : 'R';
    kkh_added_slider *right = find_slider(build, name);
    if (right)
        (void)link_sides(build, left, right);
}

/* "Long nose" for "custom/long_nose". */
static const char *label_from_name(kkh_arena *arena, const char *name)
{
    const kkh_span last = kkh_path_file((kkh_span){name, stem_length(name)});
    char *label = kkh_arena_text(arena, last.start, last.length);
    for (char *letter = label; label && *letter; letter++)
        if (*letter == '_' || *letter == '-')
            *letter = ' ';
    if (label && label[0] >= 'a' && label[0] <= 'z')
        label[0] = (char)(label[0] - 'a' + 'A');
    return label;
}

typedef struct settings_file {
    const char *path;
    const char *name; /* of its slider */
    kkh_slider_settings settings;
} settings_file;

/* All but the mirror, which holds an index and so must wait until no more sliders are joined. */
static kkh_status apply_settings(slider_builder *build, const kkh_asset_files *files,
                                 const kkh_memory_file *entry, settings_file *file, kkh_error *error)
{
    kkh_bytes bytes;
    KKH_TRY(kkh_asset_files_read_start(files, entry, KKH_SLIDER_SETTINGS_MAX_BYTES + 1, build->arena, &bytes,
                                       error));
    const kkh_slider_settings *settings = &file->settings;
    const kkh_status status = kkh_slider_settings_read(build->arena, bytes, &file->settings, error);
    if (files->root)
        kkh_arena_free(build->arena, bytes.data);
    if (status != KKH_OK || !settings->is_ours)
        return status;
    if (settings->unknown_key)
        kkh_note(build->morphs->reporter, KKH_NOTE_SKIPPED, entry->path,
                 "%s: \"%.*s\" is not one of label, description, tab, negative, mirror and adult_only; that "
                 "key is "
                 "skipped.",
                 entry->path, KKH_SPAN_ARGS(kkh_span_of(settings->unknown_key)));
    kkh_span name = kkh_span_of(kkh_custom_relative(entry->path));
    name.length -= strlen(".json");
    KKH_TRY(kkh_custom_name(build->arena, name, &file->name, error));
    kkh_added_slider *slider = find_slider(build, file->name);
    if (!slider)
        return kkh_fail(error, KKH_ERROR_NOT_FOUND, "there is no slider \"%s\" for it to describe",
                        file->name);
    if (settings->negative)
        KKH_TRY(join_as_told(build, &slider, settings->negative, error));
    slider->shown.label = settings->label ? settings->label : slider->shown.label;
    slider->shown.description = settings->description ? settings->description : slider->shown.description;
    slider->shown.tab = settings->tab ? settings->tab : slider->shown.tab;
    slider->shown.flags |= settings->adult_only ? KKH_SLIDER_ADULT_ONLY : 0;
    return KKH_OK;
}

static kkh_status apply_all_settings(slider_builder *build, const kkh_asset_files *files, kkh_error *error)
{
    settings_file *mirrored = NULL;
    size_t count = 0;
    kkh_error cause;
    for (const kkh_memory_file *entry = files->items; entry != files->items + files->count; entry++) {
        if (!kkh_custom_relative(entry->path) ||
            !kkh_span_ends_with_any_case(kkh_span_of(entry->path), ".json"))
            continue;
        settings_file file = {.path = entry->path};
        const kkh_status status = apply_settings(build, files, entry, &file, &cause);
        KKH_TRY(kkh_custom_skip(build->morphs, entry->path, status, &cause, error));
        if (status != KKH_OK || !file.settings.mirror)
            continue;
        mirrored = kkh_arena_grow(build->arena, mirrored, count + 1, sizeof *mirrored);
        if (!mirrored)
            return kkh_fail_memory(error);
        mirrored[count++] = file;
    }
    for (size_t at = 0; at < count; at++) {
        const settings_file *file = &mirrored[at];
        const kkh_status status =
            mirror_as_told(build, find_slider(build, file->name), file->settings.mirror, &cause);
        KKH_TRY(kkh_custom_skip(build->morphs, file->path, status, &cause, error));
    }
    return KKH_OK;
}

kkh_status kkh_custom_sliders_make(const kkh_custom_morphs *morphs, const kkh_asset_files *files,
                                   kkh_custom_sliders *sliders, kkh_error *error)
{
    slider_builder build = {morphs, morphs->arena, morphs->count, .room = 2 * (size_t)morphs->count};
    build.sliders = KKH_NEW(build.arena, kkh_added_slider, build.room);
    if (!build.sliders)
        return kkh_fail_memory(error);
    for (uint32_t at = 0; at < morphs->count; at++)
        build.sliders[at] = one_sided(morphs->items[at]);
    for (uint32_t at = 0; at < morphs->count; at++)
        join_by_name(&build, morphs->items[at].name);
    if (files->count > 0)
        KKH_TRY(apply_all_settings(&build, files, error));
    for (kkh_added_slider *slider = build.sliders; slider < build.sliders + build.count; slider++) {
        mirror_by_name(&build, slider);
        if (!slider->shown.label)
            slider->shown.label = label_from_name(build.arena, slider->shown.name);
    }
    *sliders = (kkh_custom_sliders){build.count, build.sliders};
    return build.arena->failed ? kkh_fail_memory(error) : KKH_OK;
}
