#include "person.h"
#include "report.h"
#include "sheet.h"

#include "base/text.h"
#include "catalogue/catalogue.h"
#include "fitted/parts.h"
#include "geometry/aabb_tree.h"
#include "look/look.h"

#include <string.h>

/* Metres along the skin's normal. */
#define COVERED_WITHIN 0.12f
#define LEAST_POKE 0.002f
#define DEEPEST_POKE 0.025f

#define USUAL_SHEET "kkhuman-check.png"

enum {
    BUILDS = 5,
    MOMENTS = 4, /* of each clip */
    SHEET_ROWS = 6
};

typedef struct build {
    const char *name;
    float gender, height, weight, muscle;
} build;

/* All are adults, since they are drawn. */
static const build builds[BUILDS] = {{"default", 0.5f, 0.5f, 0.5f, 0.5f},
                                     {"short", 0.0f, 0.25f, 0.5f, 0.5f},
                                     {"tall", 1.0f, 0.7f, 0.5f, 0.9f},
                                     {"thin", 1.0f, 0.5f, 0.0f, 0.1f},
                                     {"heavy", 0.0f, 0.5f, 1.0f, 0.1f}};

/* Of the skin's vertices that are drawn and that the asset lies over or under. */
typedef struct poke_count {
    uint32_t covered, through;
    float deepest;
} poke_count;

typedef struct checker {
    cli_run *run;
    cli_report report;
    const char *sheet; /* or NULL */
    uint32_t sheet_count;
    uint32_t faults;
    size_t waiting; /* people for the next sheet */
    cli_person people[SHEET_ROWS * BUILDS];
    cli_subject subjects[SHEET_ROWS * BUILDS];
} checker;

static kkh_look_slot look_slot_of(const kkh_asset *asset)
{
    static const kkh_look_slot slots[] = {
        [KKH_ASSET_CLOTHES] = KKH_LOOK_CLOTHES, [KKH_ASSET_HAIR] = KKH_LOOK_HAIR,
        [KKH_ASSET_BROWS] = KKH_LOOK_BROWS,     [KKH_ASSET_LASHES] = KKH_LOOK_LASHES,
        [KKH_ASSET_EYES] = KKH_LOOK_EYES,       [KKH_ASSET_TEETH] = KKH_LOOK_TEETH,
        [KKH_ASSET_TONGUE] = KKH_LOOK_TONGUE,   [KKH_ASSET_PROXY] = KKH_LOOK_PROXY,
        [KKH_ASSET_SKIN] = KKH_LOOK_SKIN,       [KKH_ASSET_GARMENT_RECIPE] = KKH_LOOK_CLOTHES,
        [KKH_ASSET_HAIRSTYLE] = KKH_LOOK_HAIR};
    return asset->kind == KKH_ASSET_FITTED ? kkh_fitted_look_slot(asset) : slots[asset->kind];
}

static kkh_status bake_wearing(cli_run *run, const kkh_wardrobe *wardrobe, const kkh_asset *asset,
                               const build *shape, cli_person *person)
{
    static const float untinted[3] = {1.0f, 1.0f, 1.0f};
    kkh_look *look = person->look = kkh_look_create(run->pack, &run->error);
    if (!look)
        return cli_failure(run);
    (void)kkh_look_set_at(look, kkh_look_macro_slider(look, KKH_MACRO_GENDER), shape->gender);
    (void)kkh_look_set_at(look, kkh_look_macro_slider(look, KKH_MACRO_HEIGHT), shape->height);
    (void)kkh_look_set_at(look, kkh_look_macro_slider(look, KKH_MACRO_WEIGHT), shape->weight);
    (void)kkh_look_set_at(look, kkh_look_macro_slider(look, KKH_MACRO_MUSCLE), shape->muscle);
    const kkh_garment *listed =
        asset->kind == KKH_ASSET_CLOTHES ? NULL : kkh_wardrobe_find(wardrobe, asset->name);
    if (look_slot_of(asset) == KKH_LOOK_CLOTHES)
        KKH_TRY(kkh_look_wear(look, asset->name, listed ? listed->colour : untinted, &run->error));
    else
        KKH_TRY(kkh_look_add_item(look, look_slot_of(asset), asset->name, &run->error));
    const kkh_bake_options options = {
        .size = sizeof options, .reporter = run->reporter, .assets = run->assets};
    person->human = kkh_bake(look, &options, &run->error);
    person->body = kkh_human_body(person->human);
    return person->human ? KKH_OK : cli_failure(run);
}

typedef struct posed_person {
    const kkh_body *body;
    bool *is_drawn_skin;
    uint32_t *worn; /* the asset's triangles */
    uint32_t worn_count;
    uint32_t *skin; /* and those of the skin */
    uint32_t skin_count;
    float *positions, *normals, *matrices;
    kkh_transform *pose;
} posed_person;

static bool start_posing(kkh_arena *arena, const kkh_body *body, const kkh_asset *asset, posed_person *posed)
{
    *posed = (posed_person){.body = body, .is_drawn_skin = KKH_NEW(arena, bool, body->vertex_count)};
    posed->worn = KKH_NEW(arena, uint32_t, body->index_count);
    posed->skin = KKH_NEW(arena, uint32_t, body->index_count);
    posed->positions = kkh_arena_copy(arena, body->positions, body->vertex_count, 3 * sizeof(float));
    posed->normals = kkh_arena_copy(arena, body->normals, body->vertex_count, 3 * sizeof(float));
    posed->matrices = KKH_NEW(arena, float, 16 * (size_t)body->rig->joint_count);
    posed->pose = KKH_NEW(arena, kkh_transform, body->rig->joint_count);
    for (uint32_t index = 0; !arena->failed && index < body->surface_count; index++) {
        const kkh_surface *surface = &body->surfaces[index];
        const bool is_skin = strcmp(surface->name, "skin") == 0,
                   is_worn = kkh_surface_is_of(surface, asset->kind == KKH_ASSET_HAIR ? "hair" : asset->name);
        for (uint32_t at = surface->first_index; at < surface->first_index + surface->index_count; at++) {
            posed->is_drawn_skin[body->indices[at]] |= is_skin;
            if (is_skin)
                posed->skin[posed->skin_count++] = body->indices[at];
            if (is_worn)
                posed->worn[posed->worn_count++] = body->indices[at];
        }
    }
    return !arena->failed;
}

/* Skin is through when the outside of the asset is just under it, and nothing of the asset is over it. Cloth
 * that is beyond the far side of a finger or an ear is not under it. */
static bool count_pokes(kkh_arena *arena, const posed_person *posed, poke_count *count)
{
    kkh_aabb_tree tree, skin;
    if (!kkh_aabb_tree_of_triangles(arena, posed->positions, posed->worn, posed->worn_count / 3, &tree) ||
        !kkh_aabb_tree_of_triangles(arena, posed->positions, posed->skin, posed->skin_count / 3, &skin))
        return false;
    for (uint32_t vertex = 0; vertex < posed->body->vertex_count; vertex++) {
        if (!posed->is_drawn_skin[vertex])
            continue;
        const kkh_vec3 out = kkh_v3_unit(kkh_v3_at(posed->normals, vertex));
        const kkh_vec3 start = kkh_v3_add_scaled(kkh_v3_at(posed->positions, vertex), out, -LEAST_POKE);
        if (kkh_raycast(&tree, start, out, COVERED_WITHIN, NULL).item != KKH_NONE) {
            count->covered++;
            continue;
        }
        const kkh_hit under = kkh_raycast(&tree, start, kkh_v3_scale(out, -1.0f), DEEPEST_POKE, NULL);
        if (under.item != KKH_NONE && under.front &&
            kkh_raycast(&skin, start, kkh_v3_scale(out, -1.0f), under.distance, NULL).item == KKH_NONE) {
            count->through++;
            count->deepest = kkh_max(count->deepest, under.distance + LEAST_POKE);
        }
    }
    return true;
}

/* At rest, and at some moments of each motion. */
static kkh_status measure(cli_run *run, kkh_arena *arena, posed_person *posed, const cli_motions *motions,
                          poke_count *count)
{
    const kkh_rig *rig = posed->body->rig;
    if (posed->worn_count == 0)
        return KKH_OK;
    bool sound = count_pokes(arena, posed, count);
    for (uint32_t step = 0; sound && step < MOMENTS * motions->count; step++) {
        const kkh_motion *motion = motions->items[step / MOMENTS];
        const float time = kkh_motion_describe(motion)->duration * (float)(step % MOMENTS) / MOMENTS;
        KKH_TRY(kkh_motion_sample(motion, rig, time, KKH_PLAY_CLAMP, posed->pose, &run->error));
        kkh_pose_skinning_matrices(rig, posed->pose, posed->matrices);
        const kkh_skinning skinning = {.size = sizeof skinning,
                                       .matrices = posed->matrices,
                                       .positions = posed->positions,
                                       .normals = posed->normals};
        KKH_TRY(kkh_skin(posed->body, &skinning, &run->error));
        sound = count_pokes(arena, posed, count);
    }
    return sound ? KKH_OK : kkh_fail_memory(&run->error);
}

static kkh_status try_on(cli_run *run, const kkh_asset *asset, const kkh_body *body, poke_count *count,
                         uint32_t *triangles)
{
    kkh_arena arena = kkh_arena_make(NULL);
    cli_motions motions = {0};
    posed_person posed;
    kkh_status status = start_posing(&arena, body, asset, &posed) ? KKH_OK : kkh_fail_memory(&run->error);
    if (status == KKH_OK && posed.worn_count > 0)
        status = cli_bind_clips(run, body, false, &motions);
    if (status == KKH_OK)
        status = measure(run, &arena, &posed, &motions, count);
    *triangles = posed.worn_count / 3;
    cli_motions_release(&motions);
    kkh_arena_release(&arena);
    return status;
}

static void release_people(checker *check)
{
    for (; check->waiting > 0; check->waiting--)
        cli_person_release(&check->people[check->waiting - 1]);
}

/* The sheets after the first are numbered. */
static kkh_status draw_sheet(checker *check)
{
    kkh_status status = KKH_OK;
    if (check->sheet && check->waiting > 0) {
        char numbered[1024];
        cli_format(numbered, sizeof numbered, "%.*s-%u.png", (int)strlen(check->sheet) - 4, check->sheet,
                   (unsigned)++check->sheet_count);
        const char *path =
            check->sheet_count > 1 && cli_has_extension(check->sheet, ".png") ? numbered : check->sheet;
        status = cli_draw_sheet(check->run, check->subjects, check->waiting, "three-quarter", path);
    }
    release_people(check);
    return status;
}

static float percent_of(poke_count count)
{
    return roundf(1000.0f * (float)count.through / kkh_max((float)(count.covered + count.through), 1.0f)) /
           10.0f;
}

static kkh_status try_on_all(checker *check, const kkh_wardrobe *wardrobe, const kkh_asset *asset)
{
    cli_run *run = check->run;
    poke_count all = {0}, worst = {0};
    const char *worst_name = "none";
    uint32_t triangles = 0;
    for (const build *shape = builds; shape < builds + BUILDS; shape++) {
        cli_subject *subject = &check->subjects[check->waiting];
        cli_person *person = &check->people[check->waiting++];
        poke_count count = {0};
        KKH_TRY(bake_wearing(run, wardrobe, asset, shape, person));
        KKH_TRY(try_on(run, asset, person->body, &count, &triangles));
        *subject = (cli_subject){.body = person->body, .label = shape == builds ? asset->name : shape->name};
        all = (poke_count){all.covered + count.covered, all.through + count.through,
                           kkh_max(all.deepest, count.deepest)};
        if (percent_of(count) > percent_of(worst)) {
            worst = count;
            worst_name = shape->name;
        }
    }
    if (triangles > 0) {
        cli_report_count(&check->report, "triangles", triangles);
        cli_report_number(&check->report, "poke_through_percent", percent_of(all));
        cli_report_text(&check->report, "worst_body", worst_name);
        cli_report_number(&check->report, "worst_percent", percent_of(worst));
        cli_report_number(&check->report, "deepest_mm", roundf(1000.0f * all.deepest));
    }
    return KKH_OK;
}

/* Whatever a bake has to say of it is a fault. */
static kkh_status check_asset(checker *check, const kkh_wardrobe *wardrobe, const kkh_asset *asset)
{
    cli_run *run = check->run;
    const size_t notes = run->note_count;
    kkh_error fault;
    cli_report_begin_row(&check->report, asset->name);
    cli_report_text(&check->report, "file", asset->path);
    const bool has_twin = kkh_assets_find(run->assets, asset->kind, asset->name) != asset;
    const char *problem = has_twin ? "another file has its name, and is worn in its place" : NULL;
    if (!problem && kkh_assets_preload(run->assets, asset, &fault) != KKH_OK)
        problem = fault.message;
    if (!problem)
        KKH_TRY(try_on_all(check, wardrobe, asset));
    if (!problem && run->note_count > notes)
        problem = run->notes[notes];
    if (problem)
        cli_report_text(&check->report, "problem", problem);
    cli_report_end_row(&check->report);
    check->faults += problem != NULL;
    return check->waiting == KKH_COUNT_OF(check->people) ? draw_sheet(check) : KKH_OK;
}

static kkh_status check_all(checker *check)
{
    cli_run *run = check->run;
    cli_report_begin_list(&check->report, "unusable");
    for (size_t at = 0; at < run->note_count; at++, check->faults++)
        cli_report_text(&check->report, NULL, run->notes[at]);
    cli_report_end_list(&check->report);
    const kkh_wardrobe_options quiet = {.size = sizeof quiet, .assets = run->assets};
    kkh_wardrobe *wardrobe = kkh_wardrobe_create(&quiet, &run->error);
    kkh_status status = wardrobe ? KKH_OK : cli_failure(run);
    cli_report_begin_list(&check->report, "assets");
    for (uint32_t kind = 0; kind <= KKH_ASSET_FITTED; kind++)
        for (uint32_t at = 0; status == KKH_OK && at < kkh_assets_count(run->assets, (kkh_asset_kind)kind);
             at++)
            status = check_asset(check, wardrobe, kkh_assets_at(run->assets, (kkh_asset_kind)kind, at));
    cli_report_end_list(&check->report);
    kkh_wardrobe_destroy(wardrobe);
    return status;
}

/* As if the command line had it, unless it has its own. */
static bool assume(cli_run *run, const cli_option *table, const char *name, const char *value)
{
    if (cli_has(run, name))
        return true;
    while (strcmp(table->name, name) != 0)
        table++;
    cli_given *given = kkh_arena_grow(&run->arena, run->given, run->given_count + 1, sizeof *given);
    if (given) {
        run->given = given;
        given[run->given_count++] = (cli_given){table, value};
    }
    return given != NULL;
}

static kkh_status run_check(cli_run *run)
{
    checker check = {.run = run};
    if (cli_has(run, "--assets"))
        return cli_fail_usage(run, "check takes its folder as DIR, and no --assets");
#ifdef KKH_HAS_VIEWER
    check.sheet = cli_has(run, "--no-sheet") ? NULL : USUAL_SHEET;
#endif
    if (cli_has(run, "-o"))
        KKH_TRY(cli_output(run, ".png", &check.sheet));
    if (!assume(run, cli_common_options, "--assets", run->operands[0]) ||
        !assume(run, cli_clip_options, "--clip", "walk") || !assume(run, cli_sheet_options, "--labels", "") ||
        !assume(run, cli_sheet_options, "--columns", "5") ||
        !assume(run, cli_sheet_options, "--size", "280x440"))
        return kkh_fail_memory(&run->error);
    KKH_TRY(cli_open_pack(run));
    cli_report_begin(run, &check.report);
    kkh_status status = cli_report_end(run, &check.report, check_all(&check));
    if (status == KKH_OK)
        status = draw_sheet(&check);
    release_people(&check);
    if (status == KKH_OK && check.faults > 0)
        return kkh_fail(&run->error, KKH_ERROR_FORMAT, "%u of the files in %s cannot be used as they are",
                        (unsigned)check.faults, run->operands[0]);
    return status;
}

static const cli_option options[] = {
    {"-o", "FILE.png", "the sheet to write, in place of " USUAL_SHEET, CLI_ONCE},
    {"--no-sheet", NULL, "draw none", CLI_ONCE},
    {"--json", NULL, "print a JSON object", CLI_ONCE},
    {0}};

const cli_command cli_command_check = {
    .name = "check",
    .operands = "DIR",
    .summary = "Try each asset of a catalogue on five adults, standing and moving, and draw a sheet.",
    .details =
        "It reports how much skin comes through each, and names every file that cannot be used. If there\n"
        "is one, the exit status is 1. With no --clip they walk.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {options, cli_sheet_options, cli_clip_options},
    .run = run_check};
