/* Fitting one of MakeHuman's suits, with normals, beside a plain loop over its rows and faces. */
#include "base/maths.h"
#include "bench.h"
#include "human/human.h"
#include "makehuman/paint.h"

#include <string.h>

typedef struct suit {
    const kkh_wearer *wearer;
    const kkh_submesh *submesh;
    const kkh_loaded_asset *loaded;
    const uint32_t *rows; /* of our vertices */
    /* The plain loop's: */
    float *base;
    float *positions;
    float *normals;
    float *vertices; /* a position and a normal each */
} suit;

static void fit_ours(void *user, uint32_t turn)
{
    (void)turn;
    const suit *work = user;
    const kkh_submesh *submesh = work->submesh;
    memset(submesh->shape.moved, 0, kkh_words_for(kkh_blocks_for(submesh->vertex_count)) * sizeof(uint64_t));
    submesh->part->fit(submesh->part, work->wearer, &submesh->shape);
}

static void place_plainly(const suit *work)
{
    const kkh_mhclo *mhclo = &work->loaded->mhclo;
    float scale[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const kkh_mhclo_ruler ruler = mhclo->rulers[axis];
        scale[axis] =
            fabsf(work->base[3 * (size_t)ruler.from + axis] - work->base[3 * (size_t)ruler.to + axis]) /
            ruler.length;
    }
    for (size_t at = 0; at < mhclo->row_count; at++) {
        const kkh_mhclo_row *row = &mhclo->rows[at];
        kkh_vec3 place = {row->offset[0] * scale[0], row->offset[1] * scale[1], row->offset[2] * scale[2]};
        for (size_t corner = 0; corner < 3; corner++)
            place =
                kkh_v3_add_scaled(place, kkh_v3_at(work->base, row->vertices[corner]), row->weights[corner]);
        kkh_v3_put(work->positions, at, place);
    }
}

/* As in the main baseline, each quad's normal is added to its corners, and then the vertices are filled. */
static void fit_plainly(void *user, uint32_t turn)
{
    (void)turn;
    const suit *work = user;
    const kkh_obj *obj = &work->loaded->obj;
    place_plainly(work);
    memset(work->normals, 0, 3 * (size_t)obj->position_count * sizeof(float));
    for (const kkh_obj_face *face = obj->faces; face < obj->faces + obj->face_count; face++) {
        const kkh_obj_corner *corners = obj->corners + face->first_corner;
        const uint32_t quad[4] = {corners[0].position, corners[1].position, corners[2].position,
                                  corners[face->corner_count - 1].position};
        const kkh_vec3 normal = kkh_v3_cross(
            kkh_v3_sub(kkh_v3_at(work->positions, quad[2]), kkh_v3_at(work->positions, quad[0])),
            kkh_v3_sub(kkh_v3_at(work->positions, quad[3]), kkh_v3_at(work->positions, quad[1])));
        for (size_t at = 0; at < 4; at++)
            kkh_v3_put(work->normals, quad[at], kkh_v3_add(kkh_v3_at(work->normals, quad[at]), normal));
    }
    for (size_t at = 0; at < obj->position_count; at++)
        kkh_v3_put(work->normals, at, kkh_v3_unit(kkh_v3_at(work->normals, at)));
    for (size_t at = 0; at < work->submesh->vertex_count; at++) {
        const size_t point = work->loaded->triangles.vertices[at].position;
        kkh_v3_put(work->vertices, 2 * at, kkh_v3_at(work->positions, point));
        kkh_v3_put(work->vertices, 2 * at + 1, kkh_v3_at(work->normals, point));
    }
}

static float greatest_gap(const suit *work)
{
    float gap = 0.0f;
    for (size_t vertex = 0; vertex < work->submesh->vertex_count; vertex++)
        gap = kkh_max(gap, kkh_v3_distance(kkh_v3_at(work->submesh->shape.positions, vertex),
                                           kkh_v3_at(work->positions, work->rows[vertex])));
    return gap;
}

static void compare(bench *run, kkh_human *human, const char *name)
{
    suit work = {.wearer = kkh_human_wearer(human)};
    for (uint32_t at = 0; kkh_human_part(human, at) && !work.submesh; at++)
        work.submesh =
            strcmp(kkh_human_part(human, at)->part->name, name) == 0 ? kkh_human_part(human, at) : NULL;
    bench_require(work.submesh != NULL, &(kkh_error){KKH_ERROR_NOT_FOUND, "the suit was not worn"});
    if (!work.submesh)
        return;
    const kkh_asset_part *asset = (const kkh_asset_part *)work.submesh->part;
    kkh_arena arena = kkh_arena_make(NULL);
    work.loaded = asset->loaded;
    work.rows = asset->bound->rows;
    work.base = KKH_NEW(&arena, float, 3 * (size_t)run->pack->info.vertex_count);
    work.positions = KKH_NEW(&arena, float, 3 * (size_t)work.loaded->mhclo.row_count);
    work.normals = KKH_NEW(&arena, float, 3 * (size_t)work.loaded->mhclo.row_count);
    work.vertices = KKH_NEW(&arena, float, 6 * (size_t)work.submesh->vertex_count);
    bench_require(!arena.failed && kkh_human_pack_positions(human, work.base) == KKH_OK,
                  &(kkh_error){KKH_ERROR_MEMORY, "out of memory"});
    const bench_times times = bench_compare((bench_work){fit_ours, &work}, (bench_work){fit_plainly, &work});
    bench_require(greatest_gap(&work) < 1e-4f, &(kkh_error){KKH_ERROR_MISMATCH, "the two fits differ"});
    bench_report(run, "asset_fit", times, 5.0);
    kkh_arena_release(&arena);
}

void bench_asset_fit(bench *run)
{
    static const char name[] = "male_casualsuit01";
    if (!run->assets_path || !bench_wants(run, "asset_fit"))
        return;
    kkh_error error;
    const double start = bench_now_us();
    kkh_assets *assets = kkh_assets_open(run->assets_path, NULL, &error);
    const double opened = bench_now_us();
    bench_require(assets != NULL, &error);
    bench_require(kkh_assets_preload(assets, kkh_assets_find(assets, KKH_ASSET_CLOTHES, name), &error) ==
                      KKH_OK,
                  &error);
    const double loaded = bench_now_us();
    kkh_look *look = kkh_look_create(run->pack, &error);
    bench_require(look && kkh_look_wear(look, name, NULL, &error) == KKH_OK, &error);
    const kkh_bake_options options = {.size = sizeof options, .assets = assets};
    kkh_human *human = kkh_bake(look, &options, &error);
    bench_require(human != NULL, &error);
    compare(run, human, name);
    bench_figure(run, "open_us", opened - start);
    bench_figure(run, "read_us", loaded - opened);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    kkh_assets_destroy(assets);
}
