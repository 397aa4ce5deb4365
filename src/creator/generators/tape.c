/* Sliders for the tape measures. Each that the player has set holds while they set the next. */
#include "creator/generators/generator.h"
#include "creator/history.h"

#include <stdio.h>
#include <string.h>

#define CHILD_SCALE 0.3f /* of the least measure, in a game that has children */

static void offer(kkh_creator *creator, const cJSON *entry, kkh_binding *control)
{
    const kkh_limits *limits = &creator->rules.limits;
    kkh_control *shown = &control->shown;
    (void)entry;
    KKH_ASSERT(control->which < KKH_TAPE_COUNT);
    if (limits->min_years < KKH_ADULT_YEARS)
        shown->minimum *= CHILD_SCALE;
    if (control->which == KKH_TAPE_HEIGHT) {
        shown->maximum =
            limits->max_height > 0.0f ? kkh_min(limits->max_height, shown->maximum) : shown->maximum;
        shown->minimum = kkh_min(kkh_max(limits->min_height, shown->minimum), shown->maximum);
    }
    shown->default_value = shown->minimum;
}

static void tell_missed(kkh_creator *creator, uint32_t missed)
{
    char names[256] = "";
    for (uint32_t at = 0; at < creator->layout.control_count; at++) {
        const kkh_binding *control = &creator->layout.controls[at];
        const size_t length = strlen(names);
        if (control->generator == &kkh_tape_generator && missed >> control->which & 1)
            (void)snprintf(names + length, sizeof names - length, "%s%s", length ? ", " : "",
                           control->shown.label);
    }
    kkh_creator_tell(creator, "No body has all those measures. These were not met: {}.", names);
}

static kkh_status slide(kkh_creator *creator, const kkh_binding *control, float value, kkh_look *look,
                        kkh_error *error)
{
    kkh_workbench *bench = &creator->workbench;
    const kkh_sculpt_options options = kkh_creator_sculpt_options(creator);
    float wanted[KKH_TAPE_COUNT] = {0};
    uint32_t missed = 0;
    if (bench->tape_shape == kkh_shape_stamp(&creator->look))
        memcpy(wanted, bench->tape, sizeof wanted);
    wanted[control->which] = value;
    KKH_TRY(kkh_look_set_tape(look, wanted, &options, &missed, error));
    memcpy(bench->tape, wanted, sizeof wanted);
    bench->tape_shape = kkh_shape_stamp(look);
    if (missed)
        tell_missed(creator, missed);
    return KKH_OK;
}

/* A UI reads all five in each frame, so they are kept. No creator is a const object. */
static float value(const kkh_creator *creator, const kkh_binding *control)
{
    kkh_workbench *bench = (kkh_workbench *)&creator->workbench;
    const uint64_t shape = kkh_shape_stamp(&creator->look);
    if (bench->measured_shape != shape && kkh_look_get_tape(&creator->look, bench->measured, NULL) == KKH_OK)
        bench->measured_shape = shape;
    return bench->measured[control->which];
}

const kkh_look_generator kkh_tape_generator = {"tape",         KKH_CONTROL_SLIDER, .is_in_metres = true,
                                               .offer = offer, .slide = slide,     .value = value};
