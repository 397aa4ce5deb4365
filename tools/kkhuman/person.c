/* From a look or a mesh file to a body. */
#include "person.h"

#include "base/text.h"
#include "io/mesh.h"

#ifdef KKH_HAS_VIEWER
#include "viewer/viewer.h"
#endif

#include <string.h>

const cli_option cli_skeleton_options[] = {
    {"--rig", "makehuman|ual", "MakeHuman's 163 bones (the default), or UAL's 65", CLI_ONCE},
    {"--rest", "a|t", "the rest pose; t needs --rig ual", CLI_ONCE},
    {"--face", NULL, "add ARKit's 52 shapes and 15 visemes as morphs", CLI_ONCE},
    {"--morph", "NAME=WEIGHT", "set a morph, such as jawOpen=1; implies --face", CLI_REPEATED},
    {0}};

const cli_option cli_detail_options[] = {
    {"--lod", "N", "the level of detail, from 0 (full) to 3", CLI_ONCE},
    {"--budget", "desktop|mobile|crowd",
     "keep within that many triangles, draws, joints and textures; implies --rig ual", CLI_ONCE},
    {"--tangents", NULL, "give every vertex a tangent", CLI_ONCE},
    {0}};

const cli_option cli_glb_options[] = {
    {"--vertex-colours", NULL, "keep tints in COLOR_0: smaller, but not every importer applies it", CLI_ONCE},
    {"--shared-textures", NULL, "write images beside the file, named so that people share them", CLI_ONCE},
    {0}};

void cli_person_release(cli_person *person)
{
    kkh_human_destroy(person->human);
    kkh_model_destroy(person->model);
    kkh_mesh_destroy(person->mesh);
    kkh_look_destroy(person->look);
    *person = (cli_person){0};
}

kkh_status cli_with_person(cli_run *run, kkh_status (*work)(cli_run *run, cli_person *person))
{
    cli_person person = {0};
    const kkh_status status = work(run, &person);
    cli_person_release(&person);
    return status;
}

bool cli_writes_vrm(const cli_run *run)
{
    return cli_has(run, "-o") && cli_has_extension(cli_value(run, "-o"), ".vrm");
}

static kkh_status read_detail(cli_run *run, kkh_bake_options *options)
{
    KKH_TRY(cli_open_assets(run));
    *options = (kkh_bake_options){.size = sizeof *options, .reporter = run->reporter, .assets = run->assets};
    if (cli_has(run, "--tangents"))
        options->flags |= KKH_BAKE_TANGENTS;
    uint32_t budget = KKH_NONE;
    KKH_TRY(cli_choice(run, "--budget", &budget));
    options->budgets[0] = budget != KKH_NONE ? kkh_budget_named((kkh_budget_name)budget) : NULL;
#ifdef KKH_HAS_VIEWER
    options->decoder = viewer_image_decoder();
#endif
    return cli_index(run, "--lod", 0, 3, &options->lod);
}

static kkh_status read_skeleton(cli_run *run, kkh_bake_options *options)
{
    uint32_t skeleton = options->budgets[0] ? KKH_SKELETON_UAL : KKH_SKELETON_MAKEHUMAN;
    uint32_t rest_pose = KKH_REST_AS_MODELLED;
    const bool for_vrm = cli_writes_vrm(run);
    if (for_vrm) {
        skeleton = KKH_SKELETON_UAL;
        rest_pose = KKH_REST_T;
    }
    KKH_TRY(cli_choice(run, "--rig", &skeleton));
    KKH_TRY(cli_choice(run, "--rest", &rest_pose));
    if (for_vrm && (skeleton != KKH_SKELETON_UAL || rest_pose != KKH_REST_T))
        return cli_fail_usage(run, "a VRM is always --rig ual --rest t");
    if (options->budgets[0] && skeleton != KKH_SKELETON_UAL)
        return cli_fail_usage(run, "MakeHuman's rig has too many joints for --budget");
    if (rest_pose == KKH_REST_T && skeleton != KKH_SKELETON_UAL)
        return cli_fail_usage(run, "--rest t needs --rig ual");
    options->skeleton = (kkh_skeleton)skeleton;
    options->rest_pose = (kkh_rest_pose)rest_pose;
    if (cli_has(run, "--face") || cli_has(run, "--morph") || cli_has(run, "--say"))
        options->flags |= KKH_BAKE_FACE_SHAPES;
    return KKH_OK;
}

static kkh_status keep_human(cli_run *run, kkh_human *human, cli_person *person)
{
    if (!human)
        return cli_failure(run);
    person->human = human;
    person->body = kkh_human_body(human);
    return KKH_OK;
}

kkh_status cli_bake(cli_run *run, const char *text, uint32_t flags, cli_person *person)
{
    kkh_bake_options options;
    KKH_TRY(read_detail(run, &options));
    KKH_TRY(read_skeleton(run, &options));
    options.flags |= flags;
    KKH_TRY(cli_load_look(run, text, person));
    return keep_human(run, kkh_bake(person->look, &options, &run->error), person);
}

kkh_status cli_dress(cli_run *run, cli_person *person)
{
    kkh_bake_options options;
    KKH_TRY(read_detail(run, &options));
    person->body = kkh_model_body(person->model);
    if (!cli_has(run, "--wear") && !cli_has(run, "--hair") && !cli_has(run, "--beard") && options.lod == 0 &&
        !options.budgets[0] && options.flags == 0)
        return KKH_OK;
    KKH_TRY(cli_load_look(run, NULL, person));
    return keep_human(run, kkh_dress(person->body, person->look, &options, &run->error), person);
}

kkh_status cli_load_unrigged(cli_run *run, const char *path, cli_person *person)
{
    static const kkh_material clay = {.colour = {0.55f, 0.5f, 0.45f, 1.0f}, .roughness = 0.6f};
    const kkh_mesh *mesh = person->mesh = cli_load_mesh(run, path, NULL);
    if (!mesh)
        return cli_failure(run);
    kkh_body *body = KKH_NEW(&run->arena, kkh_body, 1);
    kkh_surface *whole = KKH_NEW(&run->arena, kkh_surface, 1);
    float *normals = KKH_NEW(&run->arena, float, 3 * (size_t)mesh->vertex_count);
    if (!body || !whole || !normals)
        return kkh_fail_memory(&run->error);
    if (!mesh->normals)
        KKH_TRY(kkh_mesh_fill_normals(&run->arena, mesh, normals, &run->error));
    *whole = (kkh_surface){"mesh", 0, mesh->index_count, &clay};
    *body = (kkh_body){.vertex_count = mesh->vertex_count,
                       .positions = mesh->positions,
                       .normals = mesh->normals ? mesh->normals : normals,
                       .uvs = mesh->uvs,
                       .colours = mesh->colours,
                       .index_count = mesh->index_count,
                       .indices = mesh->indices,
                       .surface_count = mesh->surface_count ? mesh->surface_count : 1,
                       .surfaces = mesh->surface_count ? mesh->surfaces : whole};
    person->body = body;
    return KKH_OK;
}

kkh_status cli_load_figure(cli_run *run, const char *path, cli_person *person)
{
    kkh_load_options options = cli_load_options(run);
    options.flags = KKH_LOAD_ANY_SKELETON;
    if (cli_has_extension(path, ".obj"))
        kkh_set_error(&run->error, KKH_ERROR_MISMATCH, "%s has no skeleton", path);
    else
        person->model = cli_load_model(run, path, &options);
    if (person->model)
        return cli_dress(run, person);
    const kkh_error why_not = run->error;
    KKH_TRY(cli_load_unrigged(run, path, person));
    if (cli_has(run, "--clip") || cli_has(run, "--wear") || cli_has(run, "--hair") ||
        cli_has(run, "--budget"))
        return kkh_fail(&run->error, KKH_ERROR_MISMATCH, "%s; to move or dress it, see 'kkhuman rig --help'",
                        why_not.message);
    return KKH_OK;
}

static kkh_status set_morph(cli_run *run, const kkh_body *body, const char *text, float *weights)
{
    const char *name = NULL;
    float weight = 0.0f;
    KKH_TRY(cli_assignment(run, "--morph", text, &name, &weight));
    if (body->morph_count == 0)
        return kkh_fail(&run->error, KKH_ERROR_NOT_FOUND, "--morph %s: this body has no morphs", name);
    uint32_t nearest = 0;
    for (uint32_t morph = 0; morph < body->morph_count; morph++) {
        if (kkh_span_equals_any_case(kkh_span_of(name), body->morphs[morph].name)) {
            weights[morph] = weight;
            return KKH_OK;
        }
        if (kkh_name_distance(kkh_span_of(name), body->morphs[morph].name) <
            kkh_name_distance(kkh_span_of(name), body->morphs[nearest].name))
            nearest = morph;
    }
    return kkh_fail(&run->error, KKH_ERROR_NOT_FOUND, "there is no morph \"%s\"; did you mean \"%s\"?", name,
                    body->morphs[nearest].name);
}

kkh_status cli_morph_weights(cli_run *run, const kkh_body *body, const float **weights)
{
    *weights = NULL;
    if (!cli_has(run, "--morph"))
        return KKH_OK;
    float *set = KKH_NEW(&run->arena, float, body->morph_count);
    if (!set)
        return kkh_fail_memory(&run->error);
    for (size_t index = 0; cli_value_at(run, "--morph", index); index++)
        KKH_TRY(set_morph(run, body, cli_value_at(run, "--morph", index), set));
    *weights = set;
    return KKH_OK;
}

kkh_status cli_write_glb(cli_run *run, const kkh_body *body, const kkh_glb_options *given, const char *path)
{
    kkh_glb_options options = given ? *given : (kkh_glb_options){.size = sizeof options};
    options.flags |= cli_has(run, "--vertex-colours") ? KKH_GLB_VERTEX_COLOURS : 0;
    options.flags |= cli_has(run, "--shared-textures") ? KKH_GLB_SHARED_TEXTURES : 0;
    KKH_TRY(cli_morph_weights(run, body, &options.morph_weights));
    cli_motions motions = {0};
    kkh_status status = cli_bind_clips(run, body, false, &motions);
    options.motions = (const kkh_motion *const *)motions.items;
    options.motion_count = motions.count;
    kkh_speech *speech = NULL;
    if (status == KKH_OK && cli_has(run, "--say")) {
        options.speech = speech = kkh_speech_from_text(cli_value(run, "--say"), 0.0f, NULL, &run->error);
        status = speech ? KKH_OK : cli_failure(run);
    }
    if (status == KKH_OK)
        status = kkh_body_save_glb(body, path, &options, &run->error);
    kkh_speech_destroy(speech);
    cli_motions_release(&motions);
    return status;
}
