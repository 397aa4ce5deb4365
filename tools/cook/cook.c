#include "cook/cook.h"

#include "base/file.h"
#include "cook/context.h"
#include "human/levels.h"
#include "pack/prepared.h"
#include "pack/read.h"

#include <string.h>

enum {
    MOST_PACK_BYTES = 10000000 /* prepared parts fill it no further */
};

static void write_provenance(cook_context *context, const char *commit)
{
    kkh_json_writer *meta = &context->meta;
    kkh_json_begin_object(meta, "source");
    kkh_json_string(meta, "repo",
                    context->is_mpfb ? "https://github.com/makehumancommunity/mpfb2"
                                     : "https://github.com/makehumancommunity/makehuman");
    kkh_json_string(meta, "commit", commit ? commit : "");
    kkh_json_end_object(meta);
    kkh_json_string(meta, "licence",
                    context->is_mpfb ? "CC0-1.0 (MPFB2's copy of the MakeHuman assets)"
                                     : "CC0-1.0 (MakeHuman assets, released September 2020)");
    if (!context->is_mpfb)
        return;
    kkh_json_begin_object(meta, "credits");
    kkh_json_string(meta, "what",
                    "MPFB2's copy of MakeHuman's base mesh, morph targets, skeleton and skin weights");
    kkh_json_string(
        meta, "authors",
        "The MakeHuman Team, Data Collection AB, Joel Palmius and Jonas Hauquier; original targets by "
        "Manuel Bastioni; the skin weights in the anny package reworked by NAVER");
    kkh_json_end_object(meta);
}

/* `hashed_size` gets the length of the part of META that comes from the data. */
static kkh_status read_folder(cook_context *context, const char *commit, size_t *hashed_size,
                              kkh_error *error)
{
    if (!cook_has(context, "3dobjs/base.obj")) {
        kkh_set_error(
            error, KKH_ERROR_FILE,
            "no 3dobjs/base.obj here; name MakeHuman's makehuman/data folder, or MPFB2's data folder");
        kkh_error_locate(error, "%s", context->folder);
        return KKH_ERROR_FILE;
    }
    context->is_mpfb = cook_has(context, "targets/target.json");
    kkh_json_begin_object(&context->meta, NULL);
    kkh_json_string(&context->meta, "format", "kk-human-pack");
    kkh_json_integer(&context->meta, "version", 1);
    KKH_TRY(cook_mesh(context, error));
    KKH_TRY(cook_sliders(context, error));
    KKH_TRY(cook_skeleton(context, error));
    KKH_TRY(cook_targets(context, error));
    *hashed_size = context->chunks[KKH_CHUNK_META].size;
    write_provenance(context, commit);
    kkh_json_end_object(&context->meta);
    return KKH_OK;
}

static kkh_status collect_chunks(const cook_context *context, kkh_chunks *chunks, kkh_error *error)
{
    for (size_t chunk = 0; chunk < KKH_CHUNK_COUNT; chunk++) {
        if (context->chunks[chunk].arena.failed)
            return kkh_fail_memory(error);
        chunks->of[chunk] = (kkh_bytes){context->chunks[chunk].data, context->chunks[chunk].size};
    }
    return KKH_OK;
}

static kkh_status run_steps(cook_context *context, const char *commit, bool compatible, cook_result *result,
                            kkh_error *error)
{
    size_t hashed_size = 0;
    kkh_chunks chunks = {0};
    KKH_TRY(read_folder(context, commit, &hashed_size, error));
    KKH_TRY(collect_chunks(context, &chunks, error));
    result->pack = kkh_pack_from_chunks(&chunks, &(kkh_pack_options){0}, error);
    if (!result->pack) {
        kkh_error_locate(error, "%s", context->folder);
        return KKH_ERROR_FORMAT;
    }
    chunks.id = result->pack->id;
    context->pack = result->pack;
    KKH_TRY(cook_pose_units(context, error));
    if (!compatible) {
        kkh_layers_encode(&result->pack->layers, &context->chunks[KKH_CHUNK_DENSE_TARGETS]);
        KKH_TRY(kkh_levels_write(result->pack, &context->chunks[KKH_CHUNK_LEVELS], error));
    }
    KKH_TRY(collect_chunks(context, &chunks, error));

    kkh_sha256 hash = kkh_sha256_begin();
    kkh_sha256_add(&hash, chunks.id.hex, strlen(chunks.id.hex));
    kkh_sha256_add(&hash, chunks.of[KKH_CHUNK_META].data, hashed_size);
    kkh_sha256_add(&hash, chunks.of[KKH_CHUNK_POSE_UNITS].data, chunks.of[KKH_CHUNK_POSE_UNITS].size);
    result->content = kkh_sha256_end(&hash);
    result->file = kkh_container_write(&chunks, compatible, error);
    return result->file ? KKH_OK : KKH_ERROR_MEMORY;
}

/* Prepares the pack as a game would open it, and appends what that worked out. */
static kkh_status add_prepared_parts(cook_result *result, kkh_error *error)
{
    const kkh_bytes lean = {kkh_buffer_data(result->file), kkh_buffer_size(result->file)};
    kkh_error cause;
    kkh_pack *pack = kkh_pack_open_memory(lean.data, lean.size, NULL, error);
    if (!pack)
        return KKH_ERROR_MEMORY;
    kkh_recorder recorder = {0};
    const kkh_prepared recording = {.recorder = &recorder};
    pack->prepared = &recording;
    /* Data that cannot be dressed still makes a pack, with the parts that came before the failure. */
    if (kkh_pack_prepare(pack, NULL, &cause) == KKH_ERROR_MEMORY)
        recorder.arena.failed = true;
    kkh_writer file = {0};
    kkh_write_bytes(&file, lean.data, lean.size);
    const kkh_status status = kkh_recorder_finish(&recorder, pack, MOST_PACK_BYTES, &file, error);
    kkh_pack_destroy(pack);
    kkh_buffer_destroy(result->file);
    result->file = kkh_writer_finish(&file, error);
    return result->file ? status : KKH_ERROR_MEMORY;
}

kkh_status cook(const char *folder, const char *commit, cook_form form, cook_result *result, kkh_error *error)
{
    cook_context context = {.folder = folder};
    context.meta.out = &context.chunks[KKH_CHUNK_META];
    *result = (cook_result){0};
    kkh_status status = run_steps(&context, commit, form == COOK_COMPATIBLE, result, error);
    for (size_t chunk = 0; chunk < KKH_CHUNK_COUNT; chunk++)
        kkh_arena_release(&context.chunks[chunk].arena);
    kkh_arena_release(&context.arena);
    if (status == KKH_OK && form == COOK_PREPARED)
        status = add_prepared_parts(result, error);
    if (status != KKH_OK)
        cook_result_release(result);
    return status;
}

void cook_result_release(cook_result *result)
{
    kkh_buffer_destroy(result->file);
    kkh_pack_destroy(result->pack);
    *result = (cook_result){0};
}
