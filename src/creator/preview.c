#include "creator/preview.h"

#include "creator/covers.h"
#include "creator/layout.h"

#include <string.h>

#define REST_SECONDS 0.25f
#define HELD_REST_SECONDS 1.0f

static const kkh_changes everything = {.joints_moved = true,
                                       .colours_changed = true,
                                       .materials_changed = true,
                                       .images_changed = true,
                                       .rebuilt = true};

kkh_human *kkh_creator_bake(const kkh_creator *creator, const kkh_look *look, const kkh_bake_options *options,
                            kkh_error *error)
{
    return creator->info.guest ? kkh_dress(creator->info.guest, look, options, error)
                               : kkh_bake(look, options, error);
}

kkh_status kkh_preview_start(kkh_creator *creator, kkh_error *error)
{
    kkh_error why = {KKH_OK, ""};
    kkh_look undressed;
    kkh_human *human =
        kkh_creator_bake(creator, kkh_covers_leave_off(creator, &undressed), &creator->bake, &why);
    if (!human)
        return kkh_fail(error, why.code, "%s", why.message);
    kkh_human_destroy(creator->preview.human);
    creator->preview = (kkh_preview){.human = human, .replaced = true};
    creator->info.human = human;
    creator->pointer.lit_part = NULL;
    creator->info.settled = true;
    return KKH_OK;
}

kkh_status kkh_creator_dress_body(kkh_creator *creator, const kkh_body *body, kkh_error *error)
{
    if (!creator)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the creator is NULL");
    const kkh_body *before = creator->info.guest;
    creator->info.guest = body;
    const kkh_status status = kkh_preview_start(creator, error);
    if (status != KKH_OK)
        creator->info.guest = before;
    return status;
}

static bool numbers_differ(const kkh_look *a, const kkh_look *b)
{
    for (uint32_t at = 0; at < kkh_look_item_count(a) && at < kkh_look_item_count(b); at++)
        for (size_t number = 0; a->items[at].name[0] && number < KKH_ITEM_NUMBERS; number++)
            if (a->items[at].numbers[number] != b->items[at].numbers[number])
                return true;
    return false;
}

/* Whether kkh_reshape would leave an item or the face shapes as they were made for `shown`. */
static bool needs_regrowing(const kkh_creator *creator, const kkh_look *look, const kkh_look *shown)
{
    const bool has_hair = kkh_look_hair(look)->name[0] != '\0';
    if (numbers_differ(look, shown))
        return true;
    return (has_hair || creator->bake.flags & KKH_BAKE_FACE_SHAPES) && !creator->info.guest &&
           memcmp(look->values, shown->values, kkh_look_slider_count(look) * sizeof *look->values) != 0;
}

/* Regrowing takes several frames, so it waits longer while a slider is held. But an item's number, such as
 * the hair's length, shows only once the item regrows. */
static float rest_needed(const kkh_creator *creator)
{
    const kkh_binding *held = kkh_creator_binding(creator, creator->history.dragged, NULL);
    const bool is_number = held && held->kind == KKH_BINDS_PROPERTY && held->shown.kind != KKH_CONTROL_COLOUR;
    return creator->history.dragged != KKH_NONE && !is_number ? HELD_REST_SECONDS : REST_SECONDS;
}

static kkh_status catch_up(kkh_creator *creator, float seconds, kkh_changes *changes, kkh_error *error)
{
    kkh_preview *preview = &creator->preview;
    const bool behind = preview->behind;
    kkh_look undressed;
    const kkh_look *look = kkh_covers_leave_off(creator, &undressed);
    preview->behind = false;
    preview->rested = behind ? 0.0f : preview->rested + seconds;
    if (behind) {
        preview->to_regrow =
            needs_regrowing(creator, look, kkh_human_body(preview->human)->made->look) || preview->to_regrow;
        if (kkh_reshape(preview->human, look, changes, NULL) == KKH_OK)
            return KKH_OK;
    } else if (!preview->to_regrow || preview->rested < rest_needed(creator)) {
        return KKH_OK;
    }
    const kkh_status status = kkh_restyle(preview->human, look, changes, error);
    preview->to_regrow = status != KKH_OK;
    preview->failed = status != KKH_OK;
    if (status == KKH_OK) /* what a coat hid was not drawn until now, and may be in the way too */
        kkh_covers_find(creator);
    return status;
}

kkh_status kkh_creator_update(kkh_creator *creator, float seconds, kkh_changes *changes, kkh_error *error)
{
    if (!creator || !changes || !(seconds >= 0.0f))
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "an update needs a creator, a time from 0 up, and `changes`");
    kkh_preview *preview = &creator->preview;
    *changes = (kkh_changes){0};
    preview->failed = preview->failed && !preview->behind;
    const kkh_status status = preview->failed ? KKH_OK : catch_up(creator, seconds, changes, error);
    if (preview->replaced)
        *changes = everything;
    preview->replaced = false;
    if (changes->rebuilt)
        creator->pointer.lit_part = NULL;
    creator->info.settled = !preview->to_regrow && !preview->behind;
    return status;
}
