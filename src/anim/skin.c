/* Most batches go straight from the body's arrays to the caller's. One that is morphed, short or interleaved
 * passes through the stack. */
#include "anim/skin.h"

#include "base/error.h"
#include "body/floor.h"

#include <kkhuman/anim.h>

#include <string.h>

typedef struct vertex_arrays {
    float positions[3 * KKH_SKIN_BATCH + 1];
    float normals[3 * KKH_SKIN_BATCH + 1];
    float tangents[4 * KKH_SKIN_BATCH];
} vertex_arrays;

typedef struct staged_input {
    vertex_arrays arrays;
    uint16_t joints[4 * KKH_SKIN_BATCH];
    float weights[4 * KKH_SKIN_BATCH];
} staged_input;

static void stage(kkh_skin_batch *batch, size_t count, staged_input *staged)
{
    if (batch->joints == staged->joints)
        return;
    memset(staged, 0, sizeof *staged);
    batch->joints = memcpy(staged->joints, batch->joints, 4 * count * sizeof(uint16_t));
    batch->weights = memcpy(staged->weights, batch->weights, 4 * count * sizeof(float));
    batch->positions = memcpy(staged->arrays.positions, batch->positions, 3 * count * sizeof(float));
    if (batch->normals)
        batch->normals = memcpy(staged->arrays.normals, batch->normals, 3 * count * sizeof(float));
    if (batch->tangents)
        batch->tangents = memcpy(staged->arrays.tangents, batch->tangents, 4 * count * sizeof(float));
}

/* The morph's first entry for `vertex` or a later one. */
static size_t first_entry(const kkh_morph *morph, size_t vertex)
{
    size_t low = 0;
    for (size_t high = morph->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (morph->vertices[middle] < vertex)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_offset(float *vectors, size_t vector, const float *offsets, size_t entry, float weight)
{
    kkh_v3_put(vectors, vector,
               kkh_v3_add_scaled(kkh_v3_at(vectors, vector), kkh_v3_at(offsets, entry), weight));
}

static void add_morphs(const kkh_body *body, const float *weights, size_t first, size_t count,
                       kkh_skin_batch *batch, staged_input *staged)
{
    for (uint32_t index = 0; index < body->morph_count; index++) {
        const kkh_morph *morph = &body->morphs[index];
        if (weights[index] == 0.0f)
            continue;
        for (size_t entry = first_entry(morph, first);
             entry < morph->count && morph->vertices[entry] < first + count; entry++) {
            const size_t vertex = morph->vertices[entry] - first;
            stage(batch, count, staged);
            add_offset(staged->arrays.positions, vertex, morph->position_offsets, entry, weights[index]);
            if (morph->normal_offsets)
                add_offset(staged->arrays.normals, vertex, morph->normal_offsets, entry, weights[index]);
        }
    }
}

/* Where the kernel writes one attribute: NULL if it is not wanted. */
static float *destination(float *callers, size_t first_float, float *staged, bool direct)
{
    if (!callers)
        return NULL;
    return direct ? callers + first_float : staged;
}

static inline void deliver(float *to, size_t stride, const float *from, size_t width, size_t first,
                           size_t count)
{
    const size_t step = stride ? stride / sizeof(float) : width;
    for (size_t vertex = 0; to && vertex < count; vertex++)
        memcpy(to + (first + vertex) * step, from + vertex * width, width * sizeof(float));
}

static void skin_batch(const kkh_body *body, const kkh_skinning *job, const kkh_skinning_kernels *kernels,
                       size_t first, size_t count)
{
    staged_input staged;
    vertex_arrays skinned;
    const bool direct = job->stride == 0 && count == KKH_SKIN_BATCH;
    kkh_skin_batch batch = {job->matrices,
                            body->joints + 4 * first,
                            body->weights + 4 * first,
                            body->positions + 3 * first,
                            job->normals ? body->normals + 3 * first : NULL,
                            job->tangents ? body->tangents + 4 * first : NULL,
                            destination(job->positions, 3 * first, skinned.positions, direct),
                            destination(job->normals, 3 * first, skinned.normals, direct),
                            destination(job->tangents, 4 * first, skinned.tangents, direct)};
    if (first + KKH_SKIN_BATCH >= body->vertex_count) /* the kernel would read past the end */
        stage(&batch, count, &staged);
    if (job->morph_weights)
        add_morphs(body, job->morph_weights, first, count, &batch, &staged);
    kernels->skin(&batch);
    if (!direct) {
        deliver(job->positions, job->stride, skinned.positions, 3, first, count);
        deliver(job->normals, job->stride, skinned.normals, 3, first, count);
        deliver(job->tangents, job->stride, skinned.tangents, 4, first, count);
    }
}

static kkh_status check_job(const kkh_body *body, const kkh_skinning *job, kkh_error *error)
{
    if (!job->matrices || !job->positions)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "skinning needs matrices, and room for positions");
    if (job->normals && !body->normals)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the body has no normals to skin");
    if (job->tangents && !body->tangents)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the body has no tangents to skin; see KKH_BAKE_TANGENTS");
    const size_t least = (3U + (job->normals ? 3U : 0U) + (job->tangents ? 4U : 0U)) * sizeof(float);
    if (job->stride % sizeof(float) != 0 || (job->stride != 0 && job->stride < least))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the stride is %zu bytes, not a multiple of 4 from %zu up",
                        job->stride, least);
    if (job->first_vertex > body->vertex_count || job->vertex_count > body->vertex_count - job->first_vertex)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the range to skin ends past the body's %u vertices",
                        (unsigned)body->vertex_count);
    return KKH_OK;
}

kkh_status kkh_skin(const kkh_body *body, const kkh_skinning *skinning, kkh_error *error)
{
    kkh_skinning job;
    kkh_kernel kernel = KKH_KERNEL_SCALAR;
    KKH_TRY(kkh_require_skinned(body, error));
    KKH_TRY(kkh_read_options(&job, sizeof job, skinning, error));
    KKH_TRY(check_job(body, &job, error));
    KKH_TRY(kkh_kernel_resolve(job.kernel, &kernel, error));
    const kkh_skinning_kernels *kernels = KKH_PICK_WIDE(kkh_skinner, kernel);
    const size_t end = job.vertex_count ? job.first_vertex + job.vertex_count : body->vertex_count;
    for (size_t first = job.first_vertex; first < end; first += KKH_SKIN_BATCH)
        skin_batch(body, &job, kernels, first, end - first < KKH_SKIN_BATCH ? end - first : KKH_SKIN_BATCH);
    return KKH_OK;
}
