/* Pointing at the figure, and pulling it. */
#include "creator/generators/generator.h"
#include "creator/history.h"

#include <stdio.h>
#include <string.h>

#define REACHED 0.002f /* metres */

/* A pair that is listed once is listed by its right side. */
static uint32_t control_of(const kkh_creator *creator, uint32_t slider)
{
    for (uint32_t at = 0; at < creator->layout.control_count; at++) {
        const kkh_binding *control = &creator->layout.controls[at];
        if (control->kind == KKH_BINDS_SLIDER && slider != KKH_NONE &&
            (control->slider == slider || (creator->info.mirrored && control->twin == slider)))
            return at;
    }
    return KKH_NONE;
}

/* "upper-arm" is "Upper arm". */
static const char *label_of(kkh_creator *creator, const char *part)
{
    char *label = creator->pointer.label;
    (void)snprintf(label, sizeof creator->pointer.label, "%s", part);
    for (char *dash = strchr(label, '-'); dash; dash = strchr(dash, '-'))
        *dash = ' ';
    if (label[0] >= 'a' && label[0] <= 'z')
        label[0] = (char)(label[0] - 'a' + 'A');
    return kkh_words_get(&creator->words, "parts", label);
}

const kkh_spot *kkh_creator_point(kkh_creator *creator, const float *posed, const float origin[3],
                                  const float direction[3])
{
    if (!creator)
        return NULL;
    kkh_creator_release(creator);
    kkh_pointer *pointer = &creator->pointer;
    const kkh_human *human = creator->preview.human;
    pointer->pick = NULL;
    if (!pointer->pull)
        pointer->pull = kkh_pull_create(creator->info.pack, NULL);
    float *weights = kkh_arena_grow(&creator->arena, pointer->weights, kkh_human_body(human)->vertex_count,
                                    sizeof *weights);
    pointer->weights = weights ? weights : pointer->weights;
    if (weights && !creator->info.guest)
        pointer->pick = kkh_pull_pick(pointer->pull, human, posed, origin, direction);
    if (!pointer->pick)
        return NULL;
    const uint32_t sides = creator->info.mirrored ? KKH_SLIDER_LEFT | KKH_SLIDER_RIGHT : pointer->pick->side;
    if (pointer->lit_part != pointer->pick->part || pointer->lit_sides != sides)
        kkh_pull_highlight(pointer->pull, human, creator->info.mirrored, weights);
    pointer->lit_part = pointer->pick->part;
    pointer->lit_sides = sides;
    pointer->spot = (kkh_spot){.label = label_of(creator, pointer->pick->part),
                               .control = control_of(creator, pointer->pick->slider),
                               .weights = weights};
    memcpy(pointer->spot.point, pointer->pick->point, sizeof pointer->spot.point);
    return &pointer->spot;
}

kkh_status kkh_creator_pull(kkh_creator *creator, const float origin[3], const float direction[3],
                            kkh_error *error)
{
    if (!creator || !creator->pointer.pick)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the creator is NULL, or no spot has been pointed at");
    kkh_pointer *pointer = &creator->pointer;
    kkh_look look = *kkh_creator_drag_start(creator, KKH_PULLED);
    const kkh_sculpt_options options = kkh_creator_sculpt_options(creator);
    if (creator->history.dragged != KKH_PULLED)
        KKH_TRY(kkh_pull_begin(pointer->pull, &look, creator->info.mirrored, &options, error));
    KKH_TRY(kkh_pull_drag(pointer->pull, &look, origin, direction, error));
    KKH_TRY(kkh_creator_drag_to(creator, KKH_PULLED, &look, error));
    memcpy(pointer->spot.point, pointer->pick->point, sizeof pointer->spot.point);
    pointer->spot.at_limit = pointer->pick->miss > REACHED;
    return KKH_OK;
}
