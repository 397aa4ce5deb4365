/* One frame of a drag in the creator, on someone with hair and clothes: the edit, the share code, the update,
 * and the list and states that a UI reads. The baseline reshapes two bare bodies, as kk-engine's creator
 * does, though with skeletons. */
#include "bench.h"

#include "baseline.h"

#include <math.h>

#include <string.h>

enum {
    MOST_CONTROLS = 512
};

typedef struct dragging {
    kkh_creator *creator;
    uint32_t control;
    kkh_look *look;
    baseline_human *theirs[2];
    uint32_t moved; /* vertices, in the last frame */
} dragging;

/* Every frame lands on another step of the share code. */
static float fraction_at(uint32_t turn)
{
    return 0.1f + 0.8f * fabsf((float)(turn % 128) / 64.0f - 1.0f);
}

static float value_at(const kkh_control *control, uint32_t turn)
{
    return control->minimum + fraction_at(turn) * (control->maximum - control->minimum);
}

static void our_frame(void *user, uint32_t turn)
{
    dragging *drag = user;
    const kkh_control *control = kkh_creator_control(drag->creator, drag->control);
    kkh_error error;
    kkh_changes changes;
    const float colour[3] = {fraction_at(turn), 0.7f * fraction_at(turn), 0.5f * fraction_at(turn)};
    const kkh_status status =
        control->kind == KKH_CONTROL_COLOUR
            ? kkh_creator_drag_colour(drag->creator, drag->control, colour, &error)
            : kkh_creator_drag(drag->creator, drag->control, value_at(control, turn), &error);
    bench_require(status == KKH_OK &&
                      kkh_creator_update(drag->creator, 1.0f / 60.0f, &changes, &error) == KKH_OK,
                  &error);
    uint32_t listed[MOST_CONTROLS];
    const uint32_t count = kkh_creator_list(drag->creator, control->tab, NULL, listed, MOST_CONTROLS);
    for (uint32_t at = 0; at < count && at < MOST_CONTROLS; at++)
        (void)kkh_creator_state(drag->creator, listed[at]);
    for (uint32_t range = drag->moved = 0; range < changes.range_count; range++)
        drag->moved += changes.ranges[range].count;
}

static void their_frame(void *user, uint32_t turn)
{
    dragging *drag = user;
    const kkh_control *control = kkh_creator_control(drag->creator, drag->control);
    (void)kkh_look_set(drag->look, control->name, value_at(control, turn));
    baseline_reshape(drag->theirs[0], drag->look);
    baseline_reshape(drag->theirs[1], drag->look);
}

/* Not of hair or clothes, which stay the plain person's. */
static bool is_of_the_body(const kkh_tab *tab)
{
    return !tab->paged && strcmp(tab->group, "Clothes") != 0 && strcmp(tab->name, "beard") != 0;
}

static void time_drag(bench *run, const char *name, const char *control)
{
    if (!bench_wants(run, name))
        return;
    kkh_error error;
    const kkh_creator_options options = {sizeof options, .save_path = "", .seed = 1};
    dragging drag = {.creator = kkh_creator_create(run->pack, &options, &error)};
    bench_require(drag.creator != NULL, &error);
    drag.control = kkh_creator_find(drag.creator, control);
    for (uint32_t tab = 0; kkh_creator_tab(drag.creator, tab); tab++)
        if (is_of_the_body(kkh_creator_tab(drag.creator, tab)))
            bench_require(kkh_creator_randomise(drag.creator, tab, &error) == KKH_OK, &error);
    const kkh_creator_info *info = kkh_creator_get_info(drag.creator);
    drag.look = kkh_look_create(run->pack, &error);
    bench_require(drag.look && kkh_look_copy(drag.look, info->look, &error) == KKH_OK, &error);
    for (size_t bake = 0; bake < 2; bake++)
        drag.theirs[bake] = baseline_bake(run->baseline, drag.look);

    const bool shapes = kkh_creator_control(drag.creator, drag.control)->kind == KKH_CONTROL_SLIDER;
    const bench_work theirs = {shapes ? their_frame : NULL, &drag}; /* it has no colour to drag */
    bench_report(run, name, bench_compare((bench_work){our_frame, &drag}, theirs), 0.0);
    our_frame(&drag, 0);
    our_frame(&drag, 1);
    bench_figure(run, "uploaded_vertices", drag.moved);
    bench_figure(run, "vertices", kkh_human_body(info->human)->vertex_count);
    for (size_t bake = 0; bake < 2; bake++)
        baseline_human_destroy(drag.theirs[bake]);
    kkh_look_destroy(drag.look);
    kkh_creator_destroy(drag.creator);
}

void bench_creator(bench *run)
{
    time_drag(run, "creator_drag_face", "nose/nose-hump-decr|incr");
    time_drag(run, "creator_drag_waist", "measure/measure-waist-circ-decr|incr");
    time_drag(run, "creator_drag_macro", "macrodetails-universal/Weight");
    time_drag(run, "creator_drag_skin", "skin");
    time_drag(run, "creator_drag_dye", "hair-colour");
}
