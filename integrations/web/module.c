/* The calls that src/engine.js makes. Edits go to a draft, which becomes a person's look only once it has
 * been baked, so a failure leaves the person as they were. */
#include "reply.h"

#include <stdlib.h>
#include <string.h>

EXPORT(allocate) void *web_allocate(size_t size);
EXPORT(release) void web_release(void *memory);
EXPORT(open) void web_open(const void *pack, size_t size);
EXPORT(draftFrom) void web_draft_from(const kkh_human *human);
EXPORT(draftCode) void web_draft_code(const char *code);
EXPORT(draftRandom) void web_draft_random(double seed);
EXPORT(setSlider) void web_set_slider(const char *name, float value);
EXPORT(addItem) void web_add_item(const char *slot, const char *name);
EXPORT(removeItem) void web_remove_item(const char *slot, const char *name);
EXPORT(setProperty)
void web_set_property(const char *slot, const char *item, const char *name, const float *value, size_t count);
EXPORT(bake) void web_bake(const char *budget, const char *skeleton, uint32_t lod, bool face_shapes);
EXPORT(reshape) void web_reshape(kkh_human *human);
EXPORT(restyle) void web_restyle(kkh_human *human);
EXPORT(destroy) void web_destroy(kkh_human *human);
EXPORT(hash) void web_hash(const kkh_human *human);
EXPORT(sockets) void web_sockets(const kkh_human *human);
EXPORT(clip) void web_clip(const kkh_human *human, const char *name, const void *file, size_t size);
EXPORT(glb) void web_glb(const kkh_human *human);

/* All of it lasts as long as the worker. */
static struct {
    kkh_error error;
    kkh_pack *pack;
    kkh_wardrobe *wardrobe;
    kkh_look *draft;
} app;

static bool check(bool ok)
{
    if (!ok)
        reply_fail(app.error.code, app.error.message);
    return ok;
}

void *web_allocate(size_t size)
{
    return malloc(size > 0 ? size : 1);
}

void web_release(void *memory)
{
    free(memory);
}

static void reply_styles(const char *key, kkh_hairstyles *styles)
{
    if (!check(styles != NULL))
        return;
    reply_list(key);
    for (uint32_t at = 0; at < kkh_hairstyles_count(styles); at++) {
        reply_object(NULL);
        reply_text("name", kkh_hairstyles_at(styles, at)->name);
        reply_text("label", kkh_hairstyles_at(styles, at)->label);
        reply_end();
    }
    reply_end();
    kkh_hairstyles_destroy(styles);
}

static void reply_sliders(void)
{
    reply_list("sliders");
    for (uint32_t at = 0; kkh_pack_slider(app.pack, at); at++) {
        const kkh_slider *slider = kkh_pack_slider(app.pack, at);
        if (slider->flags & KKH_SLIDER_HIDDEN)
            continue;
        reply_object(NULL);
        reply_text("name", slider->name);
        reply_text("label", slider->label);
        reply_text("group", slider->group);
        reply_number("minimum", (double)slider->minimum);
        reply_number("maximum", (double)slider->maximum);
        reply_number("defaultValue", (double)slider->default_value);
        reply_end();
    }
    reply_end();
}

void web_open(const void *pack, size_t size)
{
    app.pack = kkh_pack_open_memory(pack, size, NULL, &app.error);
    app.draft = app.pack ? kkh_look_create(app.pack, &app.error) : NULL;
    app.wardrobe = app.draft ? kkh_wardrobe_create(NULL, &app.error) : NULL;
    if (!check(app.wardrobe != NULL))
        return;
    reply_text("version", kkh_version());
    reply_text("packId", kkh_pack_get_info(app.pack)->id);
    reply_text("kernel", kkh_kernel_name(kkh_pack_get_info(app.pack)->kernel));
    reply_sliders();
    reply_styles("hairstyles", kkh_hairstyles_create(NULL, NULL, &app.error));
    reply_styles("beards", kkh_beards_create(NULL, NULL, &app.error));
    reply_list("garments");
    for (uint32_t at = 0; at < kkh_wardrobe_count(app.wardrobe); at++) {
        const kkh_garment *garment = kkh_wardrobe_at(app.wardrobe, at);
        reply_object(NULL);
        reply_text("name", garment->name);
        reply_text("label", garment->label);
        reply_text("place", kkh_garment_slot_name(garment->slot));
        reply_end();
    }
    reply_end();
}

void web_draft_from(const kkh_human *human)
{
    if (human)
        check(kkh_look_copy(app.draft, kkh_human_body(human)->made->look, &app.error) == KKH_OK);
    else
        kkh_look_reset(app.draft);
}

void web_draft_code(const char *code)
{
    check(kkh_look_from_code(app.draft, code, &app.error) == KKH_OK);
}

void web_draft_random(double seed)
{
    kkh_look_reset(app.draft);
    check(kkh_look_randomise(app.draft, (uint64_t)seed, NULL, &app.error) == KKH_OK);
}

void web_set_slider(const char *name, float value)
{
    const uint32_t slider = kkh_pack_find_slider(app.pack, name, &app.error);
    if (check(slider != KKH_NONE) && kkh_look_set_at(app.draft, slider, value) != KKH_OK)
        reply_fail(KKH_ERROR_ARGUMENT, "a slider's value must be a number");
}

static bool find_slot(const char *name, kkh_look_slot *slot)
{
    for (*slot = 0; kkh_look_slot_info(*slot); (*slot)++)
        if (strcmp(kkh_look_slot_info(*slot)->name, name) == 0)
            return true;
    reply_fail(KKH_ERROR_NOT_FOUND, "an item names no slot that a look has");
    return false;
}

void web_add_item(const char *slot, const char *name)
{
    kkh_look_slot found;
    if (!find_slot(slot, &found))
        return;
    bool is_there = false;
    for (uint32_t at = 0; kkh_look_get_item(app.draft, found, at); at++)
        is_there |= strcmp(kkh_look_get_item(app.draft, found, at), name) == 0;
    if (!is_there)
        check((found == KKH_LOOK_CLOTHES ? kkh_wardrobe_wear(app.wardrobe, app.draft, name, NULL, &app.error)
                                         : kkh_look_add_item(app.draft, found, name, &app.error)) == KKH_OK);
}

void web_remove_item(const char *slot, const char *name)
{
    kkh_look_slot found;
    if (find_slot(slot, &found))
        (void)kkh_look_remove_item(app.draft, found, name); /* what is not there is gone already */
}

void web_set_property(const char *slot, const char *item, const char *name, const float *value, size_t count)
{
    kkh_look_slot found;
    if (!find_slot(slot, &found))
        return;
    for (uint32_t at = 0; value && kkh_look_slot_property(found, at); at++) {
        const kkh_property *property = kkh_look_slot_property(found, at);
        if (strcmp(property->name, name) == 0 && count != (property->is_colour ? 3U : 1U)) {
            reply_fail(KKH_ERROR_ARGUMENT, "a colour is three numbers, and any other property is one");
            return;
        }
    }
    check(kkh_look_set_property(app.draft, found, item, name, value, &app.error) == KKH_OK);
}

/* Rounds the draft as its code does, so that the code bakes exactly the person who is shown. */
static bool settle_draft(void)
{
    char code[KKH_LOOK_CODE_SIZE];
    kkh_look_quantise(app.draft, NULL);
    if (!check(kkh_look_to_code(app.draft, code, sizeof code, &app.error) == KKH_OK))
        return false;
    reply_text("code", code);
    reply_object("look");
    reply_object("sliders");
    for (uint32_t at = 0; kkh_pack_slider(app.pack, at); at++)
        if (!(kkh_pack_slider(app.pack, at)->flags & KKH_SLIDER_HIDDEN))
            reply_number(kkh_pack_slider(app.pack, at)->name, (double)kkh_look_get_at(app.draft, at));
    reply_end();
    reply_look(app.draft);
    reply_end();
    return true;
}

static void hear_note(void *user, kkh_note_kind kind, const char *subject, const char *message)
{
    (void)user;
    (void)kind;
    (void)subject;
    reply_note(message);
}

void web_bake(const char *budget, const char *skeleton, uint32_t lod, bool face_shapes)
{
    static const char *const budgets[] = {"desktop", "mobile", "crowd"};
    static const kkh_budget_name names[] = {KKH_BUDGET_DESKTOP, KKH_BUDGET_MOBILE, KKH_BUDGET_CROWD};
    const bool on_ual = strcmp(skeleton, "ual") == 0;
    kkh_bake_options options = {.size = sizeof options,
                                .reporter = {hear_note, NULL},
                                .flags = face_shapes ? KKH_BAKE_FACE_SHAPES : 0,
                                .skeleton = on_ual ? KKH_SKELETON_UAL : KKH_SKELETON_MAKEHUMAN,
                                .lod = lod};
    for (size_t at = 0; budget && at < sizeof names / sizeof *names; at++)
        if (strcmp(budget, budgets[at]) == 0)
            options.budgets[0] = kkh_budget_named(names[at]);
    if ((budget && !options.budgets[0]) || (!on_ual && strcmp(skeleton, "makehuman") != 0)) {
        reply_fail(KKH_ERROR_ARGUMENT,
                   "a budget is desktop, mobile or crowd, and a skeleton is makehuman or ual");
        return;
    }
    if (!settle_draft())
        return;
    const kkh_human *human = kkh_bake(app.draft, &options, &app.error);
    if (!check(human != NULL))
        return;
    reply_number("handle", (double)(uintptr_t)human);
    reply_body(kkh_human_body(human));
}

void web_restyle(kkh_human *human)
{
    kkh_changes changes;
    if (settle_draft() && check(kkh_restyle(human, app.draft, &changes, &app.error) == KKH_OK))
        reply_changes(kkh_human_body(human), &changes);
}

void web_reshape(kkh_human *human)
{
    kkh_changes changes;
    const kkh_status status = kkh_reshape(human, app.draft, &changes, &app.error);
    if (status == KKH_ERROR_RESTYLE)
        web_restyle(human);
    else if (check(status == KKH_OK))
        reply_changes(kkh_human_body(human), &changes);
}

void web_destroy(kkh_human *human)
{
    kkh_human_destroy(human);
}

void web_hash(const kkh_human *human)
{
    char hash[KKH_BODY_HASH_SIZE];
    kkh_body_hash(kkh_human_body(human), hash);
    reply_text("hash", hash);
}

void web_sockets(const kkh_human *human)
{
    kkh_socket sockets[KKH_SOCKET_COUNT];
    if (!check(kkh_body_sockets(kkh_human_body(human), sockets, &app.error) == KKH_OK))
        return;
    for (const kkh_socket *socket = sockets; socket < sockets + KKH_SOCKET_COUNT; socket++) {
        reply_object(socket->name);
        reply_number("joint", socket->joint);
        reply_number("width", (double)socket->width);
        reply_transform(&socket->offset);
        reply_end();
    }
}

static void reply_motion(const kkh_motion *motion, const kkh_rig *rig)
{
    const kkh_motion_info *info = kkh_motion_describe(motion);
    kkh_transform *poses = calloc(info->key_count, rig->joint_count * sizeof *poses);
    if (!poses) {
        reply_fail(KKH_ERROR_MEMORY, "out of memory");
        return;
    }
    for (size_t key = 0; key < info->key_count; key++)
        check(kkh_motion_sample(motion, rig, info->key_times[key], KKH_PLAY_CLAMP,
                                poses + key * rig->joint_count, &app.error) == KKH_OK);
    reply_text("name", info->name);
    reply_number("duration", (double)info->duration);
    reply_number("groundSpeed", (double)info->ground_speed);
    reply_array("times", REPLY_FLOATS, info->key_times, info->key_count);
    reply_array("poses", REPLY_FLOATS, poses,
                (size_t)info->key_count * rig->joint_count * (sizeof *poses / sizeof(float)));
    free(poses);
}

void web_clip(const kkh_human *human, const char *name, const void *file, size_t size)
{
    const kkh_body *body = kkh_human_body(human);
    kkh_clips *clips =
        file ? kkh_clips_load_memory(file, size, NULL, &app.error) : kkh_clips_builtin(NULL, &app.error);
    if (!check(clips != NULL))
        return;
    const uint32_t clip = name ? kkh_clips_find(clips, name) : 0;
    kkh_motion *motion = clip == KKH_NONE ? NULL : kkh_motion_bind(clips, clip, body, NULL, &app.error);
    if (clip == KKH_NONE)
        reply_fail(KKH_ERROR_NOT_FOUND, "there is no clip of that name");
    else if (check(motion != NULL))
        reply_motion(motion, body->rig);
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
}

void web_glb(const kkh_human *human)
{
    kkh_buffer *file = kkh_body_save_glb_memory(kkh_human_body(human), NULL, &app.error);
    if (check(file != NULL))
        reply_array("bytes", REPLY_BYTES, kkh_buffer_data(file), kkh_buffer_size(file));
    kkh_buffer_destroy(file);
}
