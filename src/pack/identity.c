/* What a pack is, and whose. */
#include "pack/read.h"

#include <string.h>

static void add_number(kkh_sha256 *hash, uint32_t number)
{
    kkh_sha256_add(hash, &number, sizeof number);
}

static void add_array(kkh_sha256 *hash, const void *items, size_t count, size_t size)
{
    add_number(hash, (uint32_t)count);
    kkh_sha256_add(hash, items, count * size);
}

static void add_joint(kkh_sha256 *hash, const kkh_pack *pack, uint32_t joint)
{
    if (joint == KKH_NONE)
        add_number(hash, 0);
    else
        add_array(hash, pack->joints[joint].vertices, pack->joints[joint].count, sizeof(uint32_t));
}

kkh_digest kkh_pack_identify(const kkh_pack *pack, kkh_bytes plain_targets)
{
    kkh_sha256 hash = kkh_sha256_begin();
    add_array(&hash, pack->positions, pack->info.vertex_count, 3 * sizeof(float));
    add_array(&hash, pack->uvs, pack->uv_count, 2 * sizeof(float));
    add_array(&hash, pack->face_vertices, pack->face_count, 4 * sizeof(uint32_t));
    add_array(&hash, pack->face_uvs, pack->face_count, 4 * sizeof(uint32_t));
    add_array(&hash, pack->face_groups, pack->face_count, sizeof(uint16_t));
    for (uint32_t group = 0; group < pack->group_count; group++)
        add_array(&hash, pack->group_names[group], strlen(pack->group_names[group]), 1);
    add_array(&hash, plain_targets.data, plain_targets.size, 1);
    add_array(&hash, pack->macro_sliders, KKH_MACRO_COUNT, sizeof(uint32_t));
    for (uint32_t index = 0; index < pack->info.slider_count; index++) {
        const kkh_pack_slider_entry *slider = &pack->sliders[index];
        const float range[] = {slider->shown.minimum, slider->shown.maximum, slider->shown.default_value};
        add_array(&hash, slider->shown.name, strlen(slider->shown.name), 1);
        add_array(&hash, range, KKH_COUNT_OF(range), sizeof(float));
        add_number(&hash, slider->negative_target);
        add_number(&hash, slider->positive_target);
    }
    for (uint32_t index = 0; index < pack->info.bone_count; index++) {
        const kkh_pack_bone *bone = &pack->bones[index];
        add_array(&hash, bone->name, strlen(bone->name), 1);
        add_number(&hash, bone->parent);
        add_joint(&hash, pack, bone->head);
        add_joint(&hash, pack, bone->tail);
        for (size_t corner = 0; corner < 3; corner++)
            add_joint(&hash, pack, bone->plane[corner]);
        add_array(&hash, &bone->roll, bone->has_roll ? 1 : 0, sizeof(float));
        add_array(&hash, bone->weight_vertices, bone->weight_count, sizeof(uint16_t));
        add_array(&hash, bone->weights, bone->weight_count, sizeof(float));
    }
    return kkh_sha256_end(&hash);
}

/* kk-engine's packs state only their source, so the rest defaults to MakeHuman's. */
kkh_status kkh_pack_read_credits(kkh_pack *pack, const cJSON *meta, kkh_error *error)
{
    static const char *const defaults[][2] = {
        {"what", "MakeHuman's base mesh, morph targets, skeleton and skin weights"},
        {"authors",
         "The MakeHuman Team, Data Collection AB, Joel Palmius and Jonas Hauquier; original targets "
         "by Manuel Bastioni"},
        {"licence", "CC0-1.0"},
        {"url", "http://www.makehumancommunity.org"}};
    kkh_writer out = {.arena = kkh_arena_make(&pack->arena.allocator)};
    kkh_json_writer json = {.out = &out, .indented = true};
    kkh_json_begin_object(&json, NULL);
    kkh_json_string(&json, "format", "kk-human-credits");
    kkh_json_integer(&json, "version", 1);
    kkh_json_begin_array(&json, "assets");
    kkh_json_begin_object(&json, NULL);
    for (size_t at = 0; at < KKH_COUNT_OF(defaults); at++)
        kkh_json_string(&json, defaults[at][0],
                        kkh_json_get_string(kkh_json_get(meta, "credits"), defaults[at][0], defaults[at][1]));
    kkh_json_begin_object(&json, "source");
    const cJSON *source = kkh_json_get(meta, "source");
    const cJSON *member;
    cJSON_ArrayForEach (member, source)
        if (member->string && cJSON_IsString(member))
            kkh_json_string(&json, member->string, member->valuestring);
    kkh_json_end_object(&json);
    kkh_json_end_object(&json);
    kkh_json_end_array(&json);
    kkh_json_end_object(&json);

    if (!out.arena.failed)
        pack->info.credits = kkh_arena_text(&pack->arena, (const char *)out.data, out.size);
    kkh_arena_release(&out.arena);
    pack->info.licence = kkh_arena_string(&pack->arena, kkh_json_get_string(meta, "licence", ""));
    return pack->info.credits && pack->info.licence ? KKH_OK : kkh_fail_memory(error);
}
