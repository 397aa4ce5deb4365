/* The default adult's whole skin as an OBJ, for artists to sculpt sliders on. */
#include "cli.h"

#include "base/decimal.h"
#include "base/file.h"
#include "custom/match.h"

static void write_skin(kkh_writer *out, const kkh_pack *pack, const float *positions)
{
    uint32_t vertex_count = 0, uv_count = 0;
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++) {
        if (kkh_pack_face_kind(pack, corner / 4) != KKH_GROUP_SKIN)
            continue;
        vertex_count =
            pack->face_vertices[corner] < vertex_count ? vertex_count : pack->face_vertices[corner] + 1;
        uv_count = pack->face_uvs[corner] < uv_count ? uv_count : pack->face_uvs[corner] + 1;
    }
    kkh_write_text(out, "# The default body, in metres, with +Y up and facing +Z\no body\n");
    for (const float *at = positions; at < positions + 3 * (size_t)vertex_count; at += 3)
        kkh_write_format(out, "v %s %s %s\n", kkh_decimal(at[0]).text, kkh_decimal(at[1]).text,
                         kkh_decimal(at[2]).text);
    for (const float *at = pack->uvs; at < pack->uvs + 2 * (size_t)uv_count; at += 2)
        kkh_write_format(out, "vt %s %s\n", kkh_decimal(at[0]).text, kkh_decimal(at[1]).text);
    kkh_write_text(out, "s 1\n");
    for (uint32_t face = 0; face < pack->face_count; face++) {
        const uint32_t *vertices = pack->face_vertices + 4 * (size_t)face,
                       *uvs = pack->face_uvs + 4 * (size_t)face;
        if (kkh_pack_face_kind(pack, face) != KKH_GROUP_SKIN)
            continue;
        kkh_write_text(out, "f");
        for (size_t corner = 0; corner < (vertices[3] == vertices[2] ? 3u : 4u); corner++)
            kkh_write_format(out, " %u/%u", vertices[corner] + 1, uvs[corner] + 1);
        kkh_write_text(out, "\n");
    }
}

kkh_status cli_write_sculpt_template(cli_run *run, const char *path)
{
    if (!cli_has_extension(path, ".obj"))
        return cli_fail_usage(run, "the template's name must end in .obj");
    const float *positions = NULL;
    KKH_TRY(kkh_default_body_get(run->pack, &positions, &run->error));
    kkh_writer out = {.arena = kkh_arena_make(NULL)};
    write_skin(&out, run->pack, positions);
    const kkh_status status = out.arena.failed ? kkh_fail_memory(&run->error)
                                               : kkh_file_replace(path, out.data, out.size, &run->error);
    kkh_arena_release(&out.arena);
    return status;
}
