#include "person.h"
#include "report.h"

#include "face/art.h"
#include "skin/marks/library.h"

static void report_name(cli_report *report, const char *name, const char *key, const char *value)
{
    cli_report_begin_row(report, name);
    cli_report_text(report, key, value);
    cli_report_end_row(report);
}

static void report_assets(cli_report *report, const kkh_assets *assets, kkh_asset_kind kind, const char *key)
{
    for (uint32_t index = 0; index < kkh_assets_count(assets, kind); index++)
        report_name(report, kkh_assets_at(assets, kind, index)->name, key, "asset");
}

static kkh_status report_hair(cli_run *run, cli_report *report, bool beards)
{
    kkh_hairstyles *styles =
        (beards ? kkh_beards_create : kkh_hairstyles_create)(run->assets, NULL, &run->error);
    if (!styles)
        return cli_failure(run);
    cli_report_begin_list(report, beards ? "beards" : "hair");
    for (uint32_t index = 0; index < kkh_hairstyles_count(styles); index++)
        report_name(report, kkh_hairstyles_at(styles, index)->name, "group",
                    kkh_hairstyles_at(styles, index)->group);
    if (!beards)
        report_assets(report, run->assets, KKH_ASSET_HAIR, "group");
    cli_report_end_list(report);
    kkh_hairstyles_destroy(styles);
    return KKH_OK;
}

static kkh_status report_face(cli_run *run, cli_report *report)
{
    kkh_mark_list marks;
    KKH_TRY(kkh_marks_list(&run->arena, run->assets, &marks, &run->error));
    cli_report_begin_list(report, "marks");
    for (uint32_t index = 0; index < marks.count; index++)
        report_name(report, marks.items[index].name, "group", marks.items[index].group);
    cli_report_end_list(report);
    for (int lashes = 0; lashes < 2; lashes++) {
        kkh_brow_shapes shapes;
        KKH_TRY(kkh_brow_shapes_list(&run->arena, lashes ? KKH_LOOK_LASHES : KKH_LOOK_BROWS, &shapes,
                                     &run->error));
        cli_report_begin_list(report, lashes ? "lashes" : "brows");
        for (uint32_t index = 0; index < shapes.count; index++)
            report_name(report, shapes.items[index].name, "group", "Built in");
        report_assets(report, run->assets, lashes ? KKH_ASSET_LASHES : KKH_ASSET_BROWS, "group");
        cli_report_end_list(report);
    }
    return KKH_OK;
}

static kkh_status report_garments(cli_run *run, cli_report *report)
{
    kkh_wardrobe *wardrobe = cli_open_wardrobe(run);
    if (!wardrobe)
        return cli_failure(run);
    cli_report_begin_list(report, "garments");
    for (uint32_t index = 0; index < kkh_wardrobe_count(wardrobe); index++) {
        const kkh_garment *garment = kkh_wardrobe_at(wardrobe, index);
        report_name(report, garment->name, "slot", kkh_garment_slot_name(garment->slot));
    }
    report_assets(report, run->assets, KKH_ASSET_CLOTHES, "slot");
    cli_report_end_list(report);
    kkh_wardrobe_destroy(wardrobe);
    return report_face(run, report);
}

static kkh_status report_presets(cli_run *run, cli_report *report)
{
    const kkh_status opened = cli_open_pack(run);
    if (opened == KKH_ERROR_FILE && !cli_has(run, "--pack")) { /* the other lists need none */
        kkh_note(&run->reporter, KKH_NOTE_MISSING, "presets", "Presets are not listed: %s.",
                 run->error.message);
        return KKH_OK;
    }
    KKH_TRY(opened);
    kkh_presets *presets = kkh_presets_create(run->pack, run->assets, &run->reporter, &run->error);
    if (!presets)
        return cli_failure(run);
    for (int parts = 0; parts < 2; parts++) {
        cli_report_begin_list(report, parts ? "part_presets" : "presets");
        const kkh_preset *preset = NULL;
        for (uint32_t index = 0; (preset = kkh_presets_at(presets, index)) != NULL; index++)
            if ((preset->traits != KKH_TRAIT_ALL) == parts)
                report_name(report, preset->name, "label", preset->label);
        cli_report_end_list(report);
    }
    kkh_presets_destroy(presets);
    return KKH_OK;
}

static kkh_status run_styles(cli_run *run)
{
    KKH_TRY(cli_open_assets(run));
    cli_report report;
    cli_report_begin(run, &report);
    kkh_status status = report_hair(run, &report, false);
    if (status == KKH_OK)
        status = report_hair(run, &report, true);
    if (status == KKH_OK)
        status = report_garments(run, &report);
    return cli_report_end(run, &report, status == KKH_OK ? report_presets(run, &report) : status);
}

static const cli_option options[] = {{"--json", NULL, "print a JSON object", CLI_ONCE}, {0}};

const cli_command cli_command_styles = {.name = "styles",
                                        .operands = "",
                                        .summary =
                                            "List the names that --hair, --beard, --wear and preset: take.",
                                        .options = {options},
                                        .run = run_styles};
