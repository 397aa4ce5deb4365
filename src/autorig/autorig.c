#include "autorig/bind.h"
#include "autorig/place.h"
#include "autorig/source.h"
#include "base/decimal.h"
#include "body/model.h"

#include <string.h>

#define USUAL_HEIGHT 1.75f

typedef struct rigging {
    const kkh_mesh *mesh;
    kkh_autorig_options options;
    kkh_markers markers;
    kkh_arena scratch;
    kkh_welded welded;
    kkh_upright_mesh upright;
    kkh_fit fit;
    float height; /* in metres */
} rigging;

static const char *subject(const rigging *job)
{
    return job->mesh->source ? job->mesh->source : "the mesh";
}

static kkh_status read_options(const kkh_autorig_options *options, rigging *job, kkh_error *error)
{
    const kkh_autorig_options *ours = &job->options;
    KKH_TRY(kkh_read_options(&job->options, sizeof job->options, options, error));
    if (!(ours->height == 0.0f || (ours->height >= 1e-3f && ours->height <= 1e3f)))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the height must be from 0.001 to 1000 metres");
    if (!(ours->unit == 0.0f || (ours->unit >= 1e-9f && ours->unit <= 1e6f)))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the unit must be from 1e-9 to 1e6 metres");
    if (ours->rest_pose != KKH_REST_AS_MODELLED && ours->rest_pose != KKH_REST_T)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "there is no rest pose %d", (int)ours->rest_pose);
    if (ours->markers)
        job->markers = *ours->markers;
    if (ours->up[0] != 0.0f || ours->up[1] != 0.0f || ours->up[2] != 0.0f)
        memcpy(job->markers.up, ours->up, sizeof ours->up);
    if (ours->facing[0] != 0.0f || ours->facing[1] != 0.0f || ours->facing[2] != 0.0f)
        memcpy(job->markers.facing, ours->facing, sizeof ours->facing);
    return kkh_check_markers(&job->markers, error);
}

static float choose_height(const rigging *job)
{
    static const struct {
        float least, most, metres;
        const char *name;
    } units[] = {{0.4f, 3.0f, 1.0f, NULL},
                 {8.0f, 25.0f, 0.1f, "decimetres"},
                 {55.0f, 80.0f, 0.0254f, "inches"},
                 {80.0f, 300.0f, 0.01f, "centimetres"},
                 {800.0f, 3000.0f, 0.001f, "millimetres"}};
    const float own = job->upright.height * job->welded.extent;
    if (job->options.height > 0.0f || job->options.unit > 0.0f)
        return job->options.height > 0.0f ? job->options.height : own * job->options.unit;
    for (size_t unit = 0; unit < KKH_COUNT_OF(units); unit++) {
        if (own < units[unit].least || own > units[unit].most)
            continue;
        if (units[unit].name)
            kkh_note(&job->options.reporter, KKH_NOTE_REPLACED, subject(job),
                     "%s is %s tall, so its unit was taken to be %s.", subject(job), kkh_decimal(own).text,
                     units[unit].name);
        return own * units[unit].metres;
    }
    kkh_note(&job->options.reporter, KKH_NOTE_REPLACED, subject(job),
             "%s is %s tall, which fits no usual unit, so it was scaled to 1.75 m.", subject(job),
             kkh_decimal(own).text);
    return USUAL_HEIGHT;
}

static void place_vertices(const rigging *job, float *positions, float *normals)
{
    const kkh_mesh *mesh = job->mesh;
    const kkh_upright_mesh *upright = &job->upright;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const kkh_vec3 point = kkh_upright_from_mesh(upright, kkh_v3_at(mesh->positions, vertex));
        kkh_v3_put(positions, vertex, kkh_v3_scale(point, job->height));
        if (mesh->normals)
            kkh_v3_put(normals, vertex, kkh_orient(&upright->orientation, kkh_v3_at(mesh->normals, vertex)));
    }
}

/* Where the mesh has no normal, the smooth one of all the triangles at that place. */
static bool finish_normals(rigging *job, float *normals)
{
    const kkh_welded *welded = &job->welded;
    kkh_vec3 *smooth = KKH_NEW(&job->scratch, kkh_vec3, welded->point_count);
    if (!smooth)
        return false;
    const kkh_triangles all = {job->upright.points, welded->triangles.corners, welded->triangles.count};
    for (size_t triangle = 0; triangle < all.count; triangle++) {
        const kkh_vec3 cross = kkh_triangle_cross(&all, triangle);
        for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
            smooth[all.corners[corner]] = kkh_v3_add(smooth[all.corners[corner]], cross);
    }
    for (uint32_t vertex = 0; vertex < job->mesh->vertex_count; vertex++)
        kkh_v3_put(normals, vertex,
                   kkh_v3_unit_or(kkh_v3_at(normals, vertex), kkh_v3_unit(smooth[welded->point_of[vertex]])));
    return true;
}

/* Moves the skin and the frames into UAL's T. */
static void pose_as_t(const kkh_body *body, kkh_frame *frames, float *positions, float *normals)
{
    kkh_frame posed[KKH_UAL_COUNT];
    kkh_quat turns[KKH_UAL_COUNT];
    kkh_ual_t_pose(frames, posed);
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++)
        turns[joint] = kkh_quat_mul(posed[joint].rotation, kkh_quat_inverse(frames[joint].rotation));
    float lowest = INFINITY;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        kkh_vec3 position = {0};
        kkh_vec3 normal = {0};
        for (size_t slot = 4 * vertex; slot < 4 * vertex + 4; slot++) {
            const uint16_t joint = body->joints[slot];
            const kkh_vec3 offset =
                kkh_quat_rotate(turns[joint], kkh_v3_sub(kkh_v3_at(positions, vertex), frames[joint].origin));
            position =
                kkh_v3_add_scaled(position, kkh_v3_add(posed[joint].origin, offset), body->weights[slot]);
            normal = kkh_v3_add_scaled(normal, kkh_quat_rotate(turns[joint], kkh_v3_at(normals, vertex)),
                                       body->weights[slot]);
        }
        kkh_v3_put(positions, vertex, position);
        kkh_v3_put(normals, vertex, kkh_v3_unit(normal));
        if (body->joints[4 * vertex] >= KKH_UAL_THIGH_L)
            lowest = kkh_min(lowest, position.y);
    }
    memcpy(frames, posed, sizeof posed);
    if (lowest == INFINITY)
        return;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        positions[3 * vertex + 1] -= lowest;
    for (size_t joint = KKH_UAL_PELVIS; joint < KKH_UAL_COUNT; joint++)
        frames[joint].origin.y -= lowest;
}

static bool write_rig(const kkh_frame *frames, kkh_model *model)
{
    kkh_transform *rest = KKH_NEW(&model->arena, kkh_transform, KKH_UAL_COUNT);
    float *inverse_bind = KKH_NEW(&model->arena, float, 16 * KKH_UAL_COUNT);
    if (model->arena.failed)
        return false;
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++)
        kkh_frame_to_joint(&frames[joint], joint ? &frames[kkh_ual_parents[joint]] : NULL, &rest[joint],
                           &inverse_bind[16 * joint]);
    model->rig = (kkh_rig){KKH_UAL_COUNT, kkh_ual_names, kkh_ual_parents, rest, inverse_bind, NULL};
    kkh_v3_put(model->body.root, 0, frames[KKH_UAL_ROOT].origin);
    return true;
}

static void measure_bounds(kkh_body *body)
{
    const kkh_box box = kkh_box_of(body->positions, NULL, body->vertex_count);
    kkh_v3_put(body->bounds_min, 0, box.low);
    kkh_v3_put(body->bounds_max, 0, box.high);
}

/* The body shares the copy's arrays where it does not change them. */
static bool record_source(const rigging *job, kkh_model *model)
{
    const kkh_mesh *mesh = kkh_copy_mesh(job->mesh, &model->arena);
    const kkh_markers *markers = kkh_arena_copy(&model->arena, &job->markers, 1, sizeof *markers);
    kkh_autorig_options *options = kkh_arena_copy(&model->arena, &job->options, 1, sizeof *options);
    if (model->arena.failed)
        return false;
    options->size = sizeof *options;
    options->markers = markers;
    options->reporter = (kkh_reporter){0}; /* it was only lent */
    model->made = (kkh_made){.producer = KKH_MADE_FROM_MARKERS,
                             .source = mesh->source,
                             .mesh = mesh,
                             .markers = markers,
                             .autorig_options = options};
    kkh_body *body = &model->body;
    body->vertex_count = mesh->vertex_count;
    body->uvs = mesh->uvs ? mesh->uvs : KKH_NEW(&model->arena, float, 2 * (size_t)mesh->vertex_count);
    body->colours = mesh->colours;
    body->index_count = mesh->index_count;
    body->indices = mesh->indices;
    body->surface_count = mesh->surface_count;
    body->surfaces = mesh->surfaces;
    return !model->arena.failed;
}

static bool build_body(rigging *job, kkh_model *model)
{
    const size_t count = job->mesh->vertex_count;
    float *positions = KKH_NEW(&model->arena, float, 3 * count);
    float *normals = KKH_NEW(&model->arena, float, 3 * count);
    uint16_t *joints = KKH_NEW(&model->arena, uint16_t, 4 * count);
    float *weights = KKH_NEW(&model->arena, float, 4 * count);
    if (!record_source(job, model) ||
        !kkh_bind_skin(&job->upright, &job->fit, job->mesh->vertex_count, joints, weights))
        return false;
    model->body.positions = positions;
    model->body.normals = normals;
    model->body.joints = joints;
    model->body.weights = weights;
    place_vertices(job, positions, normals);
    if (!finish_normals(job, normals))
        return false;
    kkh_vec3 origins[KKH_UAL_COUNT];
    kkh_frame frames[KKH_UAL_COUNT];
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++)
        origins[joint] = kkh_v3_scale(job->fit.origins[joint], job->height);
    kkh_ual_frames(origins, frames);
    if (job->options.rest_pose == KKH_REST_T)
        pose_as_t(&model->body, frames, positions, normals);
    measure_bounds(&model->body);
    return write_rig(frames, model);
}

static kkh_status rig(rigging *job, kkh_model *model, kkh_error *error)
{
    const kkh_reporter *reporter = &job->options.reporter;
    const bool told = kkh_direction_is_given(job->markers.facing);
    KKH_TRY(kkh_check_mesh(job->mesh, error));
    KKH_TRY(kkh_weld_mesh(job->mesh, &job->scratch, &job->welded, error));
    kkh_symmetry *symmetry = KKH_NEW(&job->scratch, kkh_symmetry, 1);
    if (!symmetry)
        return kkh_fail_memory(error);
    KKH_TRY(kkh_symmetry_measure(&job->welded, &job->scratch, symmetry, error));
    KKH_TRY(kkh_place_markers(symmetry, &job->markers, &job->upright, error));
    if (!kkh_fit_skeleton(&job->upright, &job->markers, &job->fit))
        return kkh_fail_memory(error);
    if (!told && job->upright.orientation.facing.z < 1.0f)
        kkh_note(reporter, KKH_NOTE_REPLACED, subject(job), "%s was turned to stand along +Y and face +Z.",
                 subject(job));
    if (!job->fit.finger_counts[0] || !job->fit.finger_counts[1])
        kkh_note(reporter, KKH_NOTE_SKIPPED, subject(job),
                 "%s has a hand with no separate fingers, which will move as one piece.", subject(job));
    job->height = choose_height(job);
    return build_body(job, model) ? KKH_OK : kkh_fail_memory(error);
}

kkh_model *kkh_autorig(const kkh_mesh *mesh, const kkh_autorig_options *options, kkh_error *error)
{
    kkh_mesh ours = {0};
    rigging job = {.mesh = &ours};
    if (kkh_read_options(&ours, sizeof ours, mesh, error) != KKH_OK ||
        read_options(options, &job, error) != KKH_OK)
        return NULL;
    kkh_model *model = kkh_model_create(&job.options.allocator, error);
    if (!model)
        return NULL;
    job.scratch = kkh_arena_make(&job.options.allocator);
    job.upright.arena = kkh_arena_make(&job.options.allocator);
    /* Ways up that were tried and dropped leave messages, which the caller must not see on success. */
    kkh_error cause = {0};
    const kkh_status status = rig(&job, model, &cause);
    kkh_arena_release(&job.upright.arena);
    kkh_arena_release(&job.scratch);
    if (status == KKH_OK)
        return model;
    if (ours.source)
        kkh_error_locate(&cause, "%s", ours.source);
    if (error)
        *error = cause;
    kkh_model_destroy(model);
    return NULL;
}
