/* Filling an engine's vertex buffer, beside the plain loop that an engine would write, and writing a .glb. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

typedef struct engine_vertex {
    float position[3];
    float normal[3];
    float uv[2];
    uint16_t joints[4];
    float weights[4];
} engine_vertex;

typedef struct job {
    const kkh_body *body;
    kkh_vertex_layout layout;
    engine_vertex *buffer;
} job;

static void write_by_layout(void *user, uint32_t turn)
{
    (void)turn;
    const job *work = user;
    const uint32_t count = work->body->vertex_count;
    kkh_error error;
    const size_t capacity = count * sizeof *work->buffer;
    bench_require(kkh_body_write_vertices(work->body, &work->layout, 0, count, work->buffer, capacity,
                                          &error) == KKH_OK,
                  &error);
}

static void write_by_hand(void *user, uint32_t turn)
{
    (void)turn;
    const job *work = user;
    const kkh_body body = *work->body;
    for (size_t index = 0; index < body.vertex_count; index++) {
        engine_vertex *vertex = &work->buffer[index];
        memcpy(vertex->position, body.positions + 3 * index, sizeof vertex->position);
        memcpy(vertex->normal, body.normals + 3 * index, sizeof vertex->normal);
        memcpy(vertex->uv, body.uvs + 2 * index, sizeof vertex->uv);
        memcpy(vertex->joints, body.joints + 4 * index, sizeof vertex->joints);
        memcpy(vertex->weights, body.weights + 4 * index, sizeof vertex->weights);
    }
}

static void write_glb(void *user, uint32_t turn)
{
    (void)turn;
    kkh_error error;
    kkh_buffer *file = kkh_body_save_glb_memory(((const job *)user)->body, NULL, &error);
    bench_require(file != NULL, &error);
    kkh_buffer_destroy(file);
}

static void compare(bench *run, const char *name, void (*ours)(void *, uint32_t), job *work)
{
    if (bench_wants(run, name))
        bench_report(run, name, bench_compare((bench_work){ours, work}, (bench_work){write_by_hand, work}),
                     0.0);
}

void bench_export(bench *run)
{
    static const kkh_vertex_element floats[] = {{KKH_ATTRIBUTE_POSITION, KKH_FORMAT_FLOAT32, 0, 0},
                                                {KKH_ATTRIBUTE_NORMAL, KKH_FORMAT_FLOAT32, 12, 0},
                                                {KKH_ATTRIBUTE_UV, KKH_FORMAT_FLOAT32, 24, 0},
                                                {KKH_ATTRIBUTE_JOINTS, KKH_FORMAT_UINT16, 32, 0},
                                                {KKH_ATTRIBUTE_WEIGHTS, KKH_FORMAT_FLOAT32, 40, 0}};
    static const kkh_vertex_element packed[] = {{KKH_ATTRIBUTE_POSITION, KKH_FORMAT_FLOAT32, 0, 0},
                                                {KKH_ATTRIBUTE_NORMAL, KKH_FORMAT_SNORM10, 12, 0},
                                                {KKH_ATTRIBUTE_UV, KKH_FORMAT_FLOAT16, 16, 0},
                                                {KKH_ATTRIBUTE_JOINTS, KKH_FORMAT_UINT8, 20, 0},
                                                {KKH_ATTRIBUTE_WEIGHTS, KKH_FORMAT_UNORM8, 24, 0}};
    kkh_error error = {KKH_ERROR_MEMORY, "out of memory"};
    kkh_look *look = kkh_look_create(run->pack, &error);
    kkh_human *human = look ? kkh_bake(look, NULL, &error) : NULL;
    bench_require(human != NULL, &error);
    job work = {kkh_human_body(human), {sizeof(kkh_vertex_layout), floats, 5, sizeof(engine_vertex)}, NULL};
    work.buffer = calloc(work.body->vertex_count, sizeof *work.buffer);
    bench_require(work.buffer != NULL, &error);
    compare(run, "vertices_float", write_by_layout, &work);
    work.layout = (kkh_vertex_layout){sizeof work.layout, packed, 5, 28};
    compare(run, "vertices_packed", write_by_layout, &work);
    compare(run, "write_glb", write_glb, &work);
    free(work.buffer);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}
