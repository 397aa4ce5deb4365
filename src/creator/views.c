/* Cameras for the preview, and a sample person for each option of a choice. */
#include "creator/bindings.h"
#include "creator/framing.h"
#include "creator/generators/generator.h"
#include "creator/history.h"
#include "creator/layout.h"
#include "creator/preview.h"
#include "fitted/parts.h"

#include <string.h>

#define FIELD_OF_VIEW 0.42f

static const float unmoved[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

static kkh_camera aimed(kkh_camera camera, kkh_box box, float aspect)
{
    kkh_framing_aim(&camera, box, kkh_framing_span(box, aspect, camera.field_of_view), false);
    return camera;
}

static void widen_along(kkh_box *box, const kkh_camera *camera, kkh_vec3 point)
{
    const kkh_axes axes = kkh_orbit_axes(camera->yaw, camera->pitch);
    const kkh_vec3 seen =
        kkh_v3(kkh_v3_dot(point, axes.right), kkh_v3_dot(point, axes.up), kkh_v3_dot(point, axes.back));
    kkh_box_add(box, seen);
}

/* Around the body's upright axis, so that it stays in the middle as it turns. */
static kkh_box column(const kkh_body *body, const kkh_camera *camera, float from, float to, float half_width)
{
    const float height = body->bounds_max[1] - body->bounds_min[1];
    kkh_box box = KKH_BOX_EMPTY;
    for (int corner = 0; corner < 8; corner++)
        widen_along(&box, camera,
                    kkh_v3(body->root[0] + (corner & 1 ? half_width : -half_width),
                           body->bounds_min[1] + height * (corner & 2 ? to : from),
                           body->root[2] + height * (corner & 4 ? 0.1f : -0.1f)));
    return box;
}

/* The head's box, with room beside and below it, in parts of its height. */
static kkh_box head(const kkh_body *body, const kkh_camera *camera, float around, float below)
{
    kkh_box box = kkh_framing_box(&(kkh_posed_body){body, NULL, unmoved}, camera, true);
    const float size = box.high.y - box.low.y;
    box.low = kkh_v3_add_scaled(box.low, kkh_v3(around, below, 0.0f), -size);
    box.high = kkh_v3_add_scaled(box.high, kkh_v3(around, around, 0.0f), size);
    return box;
}

/* Hair comes last in a body. Without it, a face is as large under an afro as when shaved. */
static kkh_body shaved(const kkh_body *body)
{
    kkh_body bald = *body;
    for (uint32_t at = body->surface_count; at > 1 && strcmp(body->surfaces[at - 1].name, "hair") == 0; at--)
        bald.index_count = body->surfaces[at - 1].first_index;
    return bald;
}

static kkh_camera frame_view(const kkh_body *body, kkh_view view, float aspect)
{
    const float reach = kkh_max(body->bounds_max[0] - body->root[0], body->root[0] - body->bounds_min[0]);
    const kkh_body bald = shaved(body);
    kkh_camera camera = {.field_of_view = FIELD_OF_VIEW};
    switch (view) {
    case KKH_VIEW_FACE:
    case KKH_VIEW_PROFILE:
        camera.yaw = view == KKH_VIEW_PROFILE ? -0.5f * KKH_PI : 0.0f;
        return aimed(camera, head(&bald, &camera, 0.14f, 0.06f), aspect);
    case KKH_VIEW_HAIR:
        camera.yaw = -0.55f;
        return aimed(camera, head(body, &camera, 0.15f, 0.7f), aspect);
    case KKH_VIEW_TORSO:
        camera.yaw = -0.3f;
        return aimed(camera, column(body, &camera, 0.4f, 1.0f, 0.65f * reach), aspect);
    case KKH_VIEW_FEET:
        camera.yaw = -0.5f;
        camera.pitch = 0.25f;
        return aimed(camera, column(body, &camera, 0.0f, 0.33f, 0.5f * reach), aspect);
    default:
        camera.yaw = view == KKH_VIEW_BACK ? KKH_PI : 0.0f;
        camera.pitch = 0.08f;
        return aimed(camera, column(body, &camera, 0.0f, 1.0f, reach), aspect);
    }
}

kkh_camera kkh_creator_camera(const kkh_creator *creator, kkh_view view, float aspect)
{
    if (!creator)
        return (kkh_camera){.distance = 1.0f, .field_of_view = FIELD_OF_VIEW};
    return frame_view(kkh_human_body(creator->preview.human), view, aspect > 0.0f ? aspect : 1.0f);
}

/* Gloves and shoes are small and far apart, so one of the pair fills the picture. */
static kkh_camera frame_garment(const kkh_body *body, const kkh_binding *control, const char *name)
{
    const bool paired =
        control->garment_slot >= KKH_GARMENT_SOCKS && control->garment_slot <= KKH_GARMENT_GLOVES;
    kkh_camera camera = {
        .yaw = paired ? -0.8f : -0.35f, .pitch = paired ? 0.25f : 0.05f, .field_of_view = FIELD_OF_VIEW};
    kkh_box box = KKH_BOX_EMPTY;
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++) {
        const uint32_t count = kkh_surface_is_of(surface, name) ? surface->index_count : 0;
        for (uint32_t at = 0; at < count; at++) {
            const kkh_vec3 point = kkh_v3_at(body->positions, body->indices[surface->first_index + at]);
            if (!paired || point.x < body->root[0])
                widen_along(&box, &camera, point);
        }
    }
    if (kkh_box_is_empty(box))
        return frame_view(body, KKH_VIEW_BODY, 1.0f);
    if (control->garment_slot < KKH_GARMENT_SOCKS) { /* so that a short garment looks short */
        const float lacking = 0.33f * (body->bounds_max[1] - body->bounds_min[1]) - (box.high.y - box.low.y);
        box.low.y -= kkh_max(lacking, 0.0f);
    }
    /* Sleeves may run out of the picture, so that a shirt is as large as a vest. */
    return aimed(camera, box, paired ? 1.0f : 1.35f);
}

static const char *first_garment(const kkh_wardrobe *wardrobe, uint32_t slot)
{
    for (uint32_t at = 0; at < kkh_wardrobe_count(wardrobe); at++)
        if ((uint32_t)kkh_wardrobe_at(wardrobe, at)->slot == slot)
            return kkh_wardrobe_at(wardrobe, at)->name;
    return NULL;
}

static kkh_camera frame_close_up(const kkh_body *body, kkh_close_up close_up)
{
    kkh_camera camera = frame_view(body, close_up.view, 1.0f);
    const float height = 2.0f * camera.distance * tanf(0.5f * camera.field_of_view);
    camera.yaw = close_up.yaw;
    camera.target[1] += close_up.up * height;
    camera.target[2] += close_up.ahead * height;
    camera.distance *= close_up.span;
    return camera;
}

static kkh_human *bake_sample(const kkh_creator *creator, const kkh_look *look, kkh_error *error)
{
    const kkh_bake_options options = {.size = sizeof options,
                                      .allocator = creator->bake.allocator,
                                      .assets = creator->bake.assets,
                                      .flags = creator->bake.flags & KKH_BAKE_PLAIN_FACE};
    return kkh_creator_bake(creator, look, &options, error);
}

static kkh_human *sample_generator(const kkh_creator *creator, const kkh_binding *choice, uint32_t option,
                                   kkh_camera *camera, kkh_error *error)
{
    kkh_look look = creator->look;
    if (choice->generator->make(creator, choice, option, &look, error) != KKH_OK)
        return NULL;
    if (choice->generator->shows_bare) {
        (void)kkh_look_remove_item(&look, KKH_LOOK_HAIR, NULL);
        (void)kkh_look_remove_item(&look, KKH_LOOK_BEARD, NULL);
        (void)kkh_look_take_off(&look, NULL);
    }
    kkh_human *human = bake_sample(creator, &look, error);
    if (human)
        *camera = frame_close_up(kkh_human_body(human), choice->close_up);
    return human;
}

kkh_human *kkh_creator_portrait(const kkh_creator *creator, uint32_t person, kkh_camera *camera,
                                kkh_error *error)
{
    static const kkh_close_up portrait = {KKH_VIEW_FACE, .yaw = -0.3f, .span = 1.02f};
    if (!kkh_creator_person(creator, person) || !camera) {
        kkh_set_error(error, KKH_ERROR_ARGUMENT, "a portrait needs one of the cast, and a camera to fill");
        return NULL;
    }
    kkh_look look;
    kkh_look_init(&look, creator->info.pack);
    if (kkh_look_from_code(&look, kkh_creator_person(creator, person)->code, error) != KKH_OK ||
        kkh_creator_conform(creator, &look, NULL, error) != KKH_OK)
        return NULL;
    kkh_human *human = bake_sample(creator, &look, error);
    if (human)
        *camera = frame_close_up(kkh_human_body(human), portrait);
    return human;
}

kkh_human *kkh_creator_sample(const kkh_creator *creator, uint32_t control, uint32_t option,
                              kkh_camera *camera, kkh_error *error)
{
    const kkh_binding *choice = kkh_creator_binding(creator, control, error);
    if (!choice)
        return NULL;
    if (choice->shown.kind != KKH_CONTROL_CHOICE || option >= choice->shown.option_count || !camera) {
        kkh_set_error(error, KKH_ERROR_ARGUMENT,
                      "a sample needs an option of a choice, and a camera to fill");
        return NULL;
    }
    if (choice->generator)
        return sample_generator(creator, choice, option, camera, error);
    const kkh_option *modelled = &choice->shown.options[option];
    kkh_look look = creator->look;
    (void)kkh_look_set_hair(&look, NULL, NULL);
    (void)kkh_look_set_hair_length(&look, 1.0f);
    (void)kkh_look_take_off(&look, NULL);
    (void)kkh_look_remove_item(&look, choice->slot, NULL);
    const char *shown = modelled->name;
    if (choice->kind == KKH_BINDS_PROPERTY) { /* it is shown on what is worn, or else on a stand-in */
        const kkh_look_item *worn = kkh_binding_item(creator, choice, &creator->look);
        shown = worn ? worn->name : first_garment(creator->wardrobe, choice->garment_slot);
        if ((worn ? kkh_look_put(&look, worn, error)
                  : kkh_wardrobe_wear(creator->wardrobe, &look, shown, NULL, error)) != KKH_OK)
            return NULL;
    }
    if (kkh_binding_choose(creator, choice, &look, modelled, error) != KKH_OK)
        return NULL;
    kkh_human *human = bake_sample(creator, &look, error);
    if (!human)
        return NULL;
    const kkh_body *body = kkh_human_body(human);
    if (choice->slot == KKH_LOOK_HAIR) {
        *camera = (kkh_camera){.yaw = -0.7f, .field_of_view = FIELD_OF_VIEW};
        *camera = aimed(*camera, head(body, camera, 0.0f, 0.25f), 1.0f);
    } else if (choice->slot == KKH_LOOK_CLOTHES) {
        *camera = frame_garment(body, choice, shown);
    } else {
        *camera = frame_close_up(body, choice->close_up);
    }
    return human;
}
