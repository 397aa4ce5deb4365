/* Checksums would keep a fuzzer out of a pack's prepared parts, so this goes in behind them: the input is
 * read as a trailer's directory, and as an inflated garment, which is then fitted. */
#include "garment/fit/table.h"
#include "pack/trailer.h"
#include "part/coverage_archive.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    SKIN = 50,
    NODES = 2 * KKH_SPOKES
};

static void read_garment(kkh_archive *archive, void *arena)
{
    static const float skin[3 * SKIN + 1], nodes[3 * NODES + 1];
    kkh_garment_table table = {0};
    kkh_cut_garment garment = {0};
    kkh_table_archive(archive, arena, &(kkh_table_limits){SKIN, NODES, 4, 2, KKH_JOINT_WEIGHT_STEPS}, &table);
    if (archive->failed || !kkh_table_expand(arena, &table, &(kkh_wearer){0}, SKIN, &garment))
        return;
    const kkh_bind_job job = {garment.terms, garment.cells, {skin, skin}, {nodes, nodes},
                              1.0f,          1.0f,          NULL,         NULL};
    for (uint32_t block = 0; block < kkh_blocks_for(table.vertex_count); block++) {
        float positions[3 * KKH_BLOCK], normals[3 * KKH_BLOCK];
        kkh_cloth_scalar.bind(&job, &garment.blocks[block], positions, normals);
    }
    kkh_coverage_archive(archive, arena, SKIN, table.vertex_count, NULL, &garment.part.coverage);
    (void)kkh_garment_thin(arena, 1 + table.index_count % KKH_MOST_THINNINGS, &garment);
}

static void read_directory(kkh_pack *pack, const uint8_t *data, size_t size)
{
    kkh_writer file = {0};
    kkh_write_bytes(&file, data, size);
    kkh_write_bytes(&file, kkh_generator_version, KKH_DIGEST_DIGITS);
    kkh_write_bytes(&file, pack->id.hex, KKH_DIGEST_DIGITS);
    kkh_write_bytes(&file, data, size);
    if (!file.arena.failed) {
        kkh_trailer_footer footer = {.directory_size = (uint32_t)(file.size - size)};
        footer.directory_checksum = kkh_checksum(file.data + size, footer.directory_size);
        footer.checksum = kkh_checksum(&footer, offsetof(kkh_trailer_footer, checksum));
        memcpy(footer.magic, KKH_TRAILER_MAGIC, sizeof footer.magic);
        kkh_write_bytes(&file, &footer, sizeof footer);
        (void)kkh_prepared_open_memory(pack, (kkh_bytes){file.data, file.size}, NULL);
    }
    for (uint32_t at = 0; pack->prepared && at < pack->prepared->count; at++)
        (void)kkh_prepared_read(pack, pack->prepared->names[at].name, read_garment, &pack->arena,
                                &(bool){false}, NULL);
    kkh_arena_release(&file.arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kkh_pack pack = {0};
    read_garment(&(kkh_archive){.in.bytes = {data, size}}, &pack.arena);
    read_directory(&pack, data, size);
    kkh_arena_release(&pack.arena);
    return 0;
}
