/* Keeping the preview up with the look, at the least cost. */
#include "creator/creator.h"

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
    kkh_human *human = kkh_creator_bake(creator, &creator->look, &creator->bake, &why);
    if (!human)
        return kkh_fail(error, why.code, "%s", why.message);
    kkh_human_destroy(creator->preview.human);
    creator->preview = (kkh_preview){.human = human, .replaced = true};
    creator->info.human = human;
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

/* Whether kkh_reshape would leave the hair or the face shapes as they were made for `shown`. */
static bool outgrows(const kkh_creator *creator, const kkh_look *shown)
{
    const kkh_look *look = &creator->look;
    const bool has_hair = look->hair.name[0] != '\0';
    if (has_hair && look->hair_length != shown->hair_length)
        return true;
    return (has_hair || creator->bake.flags & KKH_BAKE_FACE_SHAPES) && !creator->info.guest &&
           memcmp(look->values, shown->values, kkh_look_slider_count(look) * sizeof *look->values) != 0;
}

/* A hand that pauses in a drag should not meet a hitch. But the hair's length shows only once it regrows. */
static float rest_needed(const kkh_creator *creator)
{
    const kkh_binding *held = kkh_creator_binding(creator, creator->history.dragged, NULL);
    return held && held->field != KKH_FIELD_HAIR_LENGTH ? HELD_REST_SECONDS : REST_SECONDS;
}

static kkh_status catch_up(kkh_creator *creator, float seconds, kkh_changes *changes, kkh_error *error)
{
    kkh_preview *preview = &creator->preview;
    const bool behind = preview->behind;
    preview->behind = false;
    preview->rested = behind ? 0.0f : preview->rested + seconds;
    if (behind) {
        preview->to_regrow =
            outgrows(creator, kkh_human_body(preview->human)->made->look) || preview->to_regrow;
        if (kkh_reshape(preview->human, &creator->look, changes, NULL) == KKH_OK)
            return KKH_OK;
    } else if (!preview->to_regrow || preview->rested < rest_needed(creator)) {
        return KKH_OK;
    }
    const kkh_status status = kkh_restyle(preview->human, &creator->look, changes, error);
    preview->to_regrow = status != KKH_OK;
    preview->failed = status != KKH_OK;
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
    creator->info.settled = !preview->to_regrow;
    return status;
}
