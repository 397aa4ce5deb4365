#include "garment/mannequin/reference_form.h"

#include "garment/mannequin/mannequin.h"
#include "pack/prepared.h"

static const char part_name[] = "dress form";
static const float least_length = 1e-3f, most_length = 100.0f;

typedef struct stored_form {
    kkh_arena *arena;
    kkh_reference_form *form;
} stored_form;

static void archive_form(kkh_archive *archive, void *object)
{
    const stored_form *stored = object;
    kkh_reference_form *form = stored->form;
    kkh_form_plan *plan = &form->plan;
    kkh_archive_floats(archive, &plan->height, 1, least_length, most_length);
    kkh_archive_floats(archive, &plan->size, 1, least_length, most_length);
    uint32_t sample_count = plan->samples[KKH_TUBES - 1].ring_starts[KKH_RINGS];
    kkh_archive_count(archive, &sample_count, form->skin_count);
    uint32_t *points =
        kkh_archive_array(archive, stored->arena, plan->samples[0].points, sample_count, sizeof *points);
    kkh_archive_ids(archive, points, sample_count, 1, form->skin_count);
    for (size_t tube = 0; tube < KKH_TUBES; tube++) {
        plan->samples[tube].points = points;
        kkh_archive_ids(archive, plan->samples[tube].ring_starts, KKH_RINGS + 1, 1, sample_count + 1);
        for (kkh_landmark *landmark = plan->landmarks[tube];
             landmark < plan->landmarks[tube] + KKH_LANDMARKS_PER_TUBE; landmark++) {
            float offset[3];
            kkh_v3_put(offset, 0, landmark->offset);
            kkh_archive_ids(archive, landmark->points, KKH_LANDMARK_POINTS, 1, form->skin_count);
            kkh_archive_floats(archive, offset, 3, -most_length, most_length);
            landmark->offset = kkh_v3_at(offset, 0);
        }
    }
    const size_t words = kkh_words_for(kkh_blocks_for(form->skin_count));
    uint64_t *reads = kkh_archive_array(archive, stored->arena, form->form_reads, words, sizeof *reads);
    kkh_archive_bytes(archive, reads, words * sizeof *reads);
    form->form_reads = reads;
}

static kkh_status fill(kkh_arena *arena, const kkh_wearer *wearer, kkh_reference_form *form, kkh_error *error)
{
    form->skin = (kkh_oriented_points){wearer->reference->positions, wearer->reference->normals};
    form->skin_count = wearer->reference->vertex_count;
    kkh_form_plan_directions(&form->plan);
    bool found = false;
    KKH_TRY(
        kkh_prepared_read(wearer->pack, part_name, archive_form, &(stored_form){arena, form}, &found, error));
    if (found)
        return KKH_OK;
    const kkh_mannequin *mannequin = NULL;
    KKH_TRY(kkh_mannequin_get(wearer, &mannequin, error));
    *form = (kkh_reference_form){.plan = mannequin->plan,
                                 .skin = mannequin->skin,
                                 .skin_count = mannequin->skin_count,
                                 .form_reads = mannequin->form_reads};
    kkh_reference_form copy = *form;
    kkh_prepared_record(wearer->pack, part_name, 0, archive_form, &(stored_form){NULL, &copy});
    return KKH_OK;
}

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_reference_form *form = KKH_NEW(arena, kkh_reference_form, 1);
    *item = form;
    KKH_TRY(form ? fill(arena, context, form, error) : kkh_fail_memory(error));
    form->coarse_plan = form->plan;
    return kkh_form_plan_coarsen(arena, &form->coarse_plan, form->skin.positions) ? KKH_OK
                                                                                  : kkh_fail_memory(error);
}

kkh_status kkh_reference_form_get(const kkh_wearer *wearer, const kkh_reference_form **form, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, build, "", wearer, &item, error));
    *form = item;
    return KKH_OK;
}
