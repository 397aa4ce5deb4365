/* Reading a file ten times the usual size, beside reading a usual one ten times. A ratio of 1 is linear. */
#include "bench.h"

#include "base/bytes.h"

typedef struct reading {
    const struct format *format;
    const kkh_pack *pack;
    kkh_writer file;
    uint32_t times;
    kkh_arena heap;
    size_t live_bytes;
    size_t peak_bytes;
} reading;

typedef struct format {
    const char *name;
    uint32_t usual;
    void (*write)(kkh_writer *file, uint32_t count);
    void (*read)(reading *job, const kkh_load_options *options);
} format;

static void write_obj(kkh_writer *file, uint32_t count)
{
    for (uint32_t at = 0; at < count; at++)
        kkh_write_format(file, "v %u.25 %u.5 0.125\nvt 0.%u 0.5\n", at / 2, at % 2, at);
    for (uint32_t at = 1; at + 2 <= count; at++)
        kkh_write_format(file, "f %u/%u %u/%u %u/%u\n", at, at, at + 1, at + 1, at + 2, at + 2);
}

static void write_bvh(kkh_writer *file, uint32_t count)
{
    enum {
        JOINTS = 30
    };
    kkh_write_text(file, "HIERARCHY\n");
    for (uint32_t joint = 0; joint < JOINTS; joint++)
        kkh_write_format(file, "%s j%u\n{\nOFFSET 0 1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n",
                         joint ? "JOINT" : "ROOT", joint);
    for (uint32_t joint = 0; joint < JOINTS; joint++)
        kkh_write_text(file, "}\n");
    kkh_write_format(file, "MOTION\nFrames: %u\nFrame Time: 0.01\n", count);
    for (uint32_t at = 0; at < count * JOINTS; at++)
        kkh_write_format(file, "%u.5 2.25 -7.125%c", at % 90, (at + 1) % JOINTS ? ' ' : '\n');
}

static void write_mhm(kkh_writer *file, uint32_t count)
{
    kkh_write_text(file, "version v1.2.0\n");
    for (uint32_t at = 0; at < count; at++)
        kkh_write_format(file, "modifier nose/nose-hump-decr|incr 0.%u\n", at);
}

static void read_mesh(reading *job, const kkh_load_options *options)
{
    kkh_error error;
    kkh_mesh *mesh = kkh_mesh_load_memory(job->file.data, job->file.size, options, &error);
    bench_require(mesh != NULL, &error);
    kkh_mesh_destroy(mesh);
}

/* The same strip as a skinned .glb. */
static void write_glb(kkh_writer *file, uint32_t count)
{
    static const kkh_transform rest = {{0.0f}, {0.0f, 0.0f, 0.0f, 1.0f}, {1.0f, 1.0f, 1.0f}};
    static const float identity[16] = {[0] = 1.0f, [5] = 1.0f, [10] = 1.0f, [15] = 1.0f};
    kkh_error error = {KKH_ERROR_MEMORY, "out of memory"};
    write_obj(file, count);
    kkh_mesh *mesh = kkh_mesh_load_memory(file->data, file->size, NULL, &error);
    float *weights = KKH_NEW(&file->arena, float, 4 * (size_t)count);
    float *normals = KKH_NEW(&file->arena, float, 3 * (size_t)count);
    const uint16_t *joints = KKH_NEW(&file->arena, uint16_t, 4 * (size_t)count);
    bench_require(mesh && !file->arena.failed, &error);
    for (size_t vertex = 0; vertex < count; vertex++)
        weights[4 * vertex] = normals[3 * vertex] = 1.0f;
    const kkh_rig rig = {1,   (const char *const[]){"root"}, (const uint32_t[]){KKH_NONE}, &rest, identity,
                         NULL};
    const kkh_body body = {mesh->vertex_count,
                           mesh->positions,
                           normals,
                           mesh->uvs,
                           .joints = joints,
                           weights,
                           .index_count = mesh->index_count,
                           mesh->indices,
                           mesh->surface_count,
                           mesh->surfaces,
                           .rig = &rig};
    kkh_buffer *glb = kkh_body_save_glb_memory(&body, NULL, &error);
    bench_require(glb != NULL, &error);
    file->size = 0;
    kkh_write_bytes(file, kkh_buffer_data(glb), kkh_buffer_size(glb));
    kkh_buffer_destroy(glb);
    kkh_mesh_destroy(mesh);
}

static void read_clips(reading *job, const kkh_load_options *options)
{
    kkh_error error;
    kkh_clips *clips = kkh_clips_load_memory(job->file.data, job->file.size, options, &error);
    bench_require(clips != NULL, &error);
    kkh_clips_destroy(clips);
}

static void read_look(reading *job, const kkh_load_options *options)
{
    (void)options;
    kkh_error error;
    kkh_look *look = kkh_look_create(job->pack, &error);
    bench_require(look && kkh_look_load_memory(look, job->file.data, job->file.size, NULL, &error) == KKH_OK,
                  &error);
    kkh_look_destroy(look);
}

static void *allocate(void *user, size_t size, size_t alignment)
{
    reading *job = user;
    (void)alignment; /* an arena's is the greatest that may be asked for */
    job->live_bytes += size;
    job->peak_bytes = job->live_bytes > job->peak_bytes ? job->live_bytes : job->peak_bytes;
    return kkh_arena_raw(&job->heap, size, 1);
}

static void release(void *user, void *memory, size_t size)
{
    ((reading *)user)->live_bytes -= size;
    kkh_arena_free(&((reading *)user)->heap, memory);
}

static void read_file(void *user, uint32_t turn)
{
    (void)turn;
    reading *job = user;
    const kkh_load_options options = {.size = sizeof options, .allocator = {allocate, release, job}};
    for (uint32_t time = 0; time < job->times; time++)
        job->format->read(job, &options);
}

void bench_scaling(bench *run)
{
    static const format formats[] = {{"tenfold_obj", 20000, write_obj, read_mesh},
                                     {"tenfold_glb", 20000, write_glb, read_mesh},
                                     {"tenfold_bvh", 600, write_bvh, read_clips},
                                     {"tenfold_mhm", 300, write_mhm, read_look}};
    for (const format *kind = formats; kind < formats + sizeof formats / sizeof *formats; kind++) {
        if (!bench_wants(run, kind->name))
            continue;
        reading usual = {.format = kind, .pack = run->pack, .times = 10}, large = usual;
        large.times = 1;
        kind->write(&usual.file, kind->usual);
        kind->write(&large.file, 10 * kind->usual);
        bench_report(run, kind->name,
                     bench_compare((bench_work){read_file, &large}, (bench_work){read_file, &usual}), 0);
        if (usual.peak_bytes > 0)
            bench_figure(run, "memory_growth", (double)large.peak_bytes / (double)usual.peak_bytes);
        kkh_arena_release(&usual.file.arena);
        kkh_arena_release(&large.file.arena);
    }
}
