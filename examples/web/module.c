/* One person, for page/module.js. The page calls the exports, and is called back with pointers into this
 * module's memory, so it needs to know the layout of no struct. An export that fails tells page_fail why. */
#include <kkhuman/kkhuman.h>

#include <stdlib.h>

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name)))
#define IMPORT(name) __attribute__((import_module("page"), import_name(#name)))
#else
#define EXPORT(name)
#define IMPORT(name)
#endif

IMPORT(fail) void page_fail(const char *message);
IMPORT(hairstyle) void page_hairstyle(const char *name, const char *label);
IMPORT(garment) void page_garment(const char *name, const char *label, const char *slot);
IMPORT(mesh)
void page_mesh(uint32_t vertex_count, const float *positions, const float *normals, const float *uvs,
               const uint8_t *colours, const uint16_t *joints, const float *weights, uint32_t index_count,
               const uint32_t *indices, uint32_t joint_count);
IMPORT(surface)
void page_surface(const char *name, uint32_t first_index, uint32_t index_count, const float *colour,
                  float metallic, float roughness, kkh_alpha_mode alpha_mode, float alpha_cutoff,
                  bool double_sided);
/* Of the last surface. `slot` is 0 for colour, 1 for normals and 2 for metal and roughness. */
IMPORT(image) void page_image(uint32_t slot, uint32_t width, uint32_t height, const uint8_t *pixels);
IMPORT(moved) void page_moved(uint32_t first, uint32_t count, const float *positions, const float *normals);

EXPORT(allocate) void *web_allocate(size_t size);
EXPORT(release) void web_release(void *memory);
EXPORT(open) void web_open(const void *pack, size_t size);
EXPORT(load) void web_load(const char *code);
EXPORT(randomise) void web_randomise(uint32_t seed);
EXPORT(setSlider) void web_set_slider(const char *name, float value);
EXPORT(slider) float web_slider(const char *name);
EXPORT(setColour) void web_set_colour(kkh_look_colour which, float red, float green, float blue);
EXPORT(colour) const float *web_colour(kkh_look_colour which);
EXPORT(setHair) void web_set_hair(const char *style);
EXPORT(hair) const char *web_hair(void);
EXPORT(wear) void web_wear(const char *garment);
EXPORT(takeOff) void web_take_off(const char *garment);
EXPORT(garment) const char *web_garment(uint32_t index);
EXPORT(reshape) void web_reshape(void);
EXPORT(settle) const char *web_settle(void);
EXPORT(hash) const char *web_hash(void);
EXPORT(height) float web_height(void);
EXPORT(pose) const float *web_pose(float time, float walking);

enum {
    IDLE,
    WALK,
    CLIPS,
    MOST_JOINTS = 256
};

/* All of it lasts as long as the page. */
static struct {
    kkh_error error;
    kkh_pack *pack;
    kkh_wardrobe *wardrobe;
    kkh_clips *clips;
    kkh_look *look;
    kkh_human *human;
    kkh_motion *motions[CLIPS];
} app;

static bool check(bool ok)
{
    if (!ok)
        page_fail(app.error.message);
    return ok;
}

void *web_allocate(size_t size)
{
    return malloc(size);
}

void web_release(void *memory)
{
    free(memory);
}

void web_open(const void *pack, size_t size)
{
    app.pack = kkh_pack_open_memory(pack, size, NULL, &app.error);
    app.look = app.pack ? kkh_look_create(app.pack, &app.error) : NULL;
    app.clips = app.look ? kkh_clips_builtin(NULL, &app.error) : NULL;
    app.wardrobe = app.clips ? kkh_wardrobe_create(NULL, &app.error) : NULL;
    kkh_hairstyles *styles = app.wardrobe ? kkh_hairstyles_create(NULL, NULL, &app.error) : NULL;
    if (!check(styles != NULL))
        return;
    for (uint32_t at = 0; at < kkh_hairstyles_count(styles); at++)
        page_hairstyle(kkh_hairstyles_at(styles, at)->name, kkh_hairstyles_at(styles, at)->label);
    kkh_hairstyles_destroy(styles);
    for (uint32_t at = 0; at < kkh_wardrobe_count(app.wardrobe); at++) {
        const kkh_garment *garment = kkh_wardrobe_at(app.wardrobe, at);
        page_garment(garment->name, garment->label, kkh_garment_slot_name(garment->slot));
    }
}

void web_load(const char *code)
{
    check(kkh_look_from_code(app.look, code, &app.error) == KKH_OK);
}

void web_randomise(uint32_t seed)
{
    kkh_look_reset(app.look);
    check(kkh_look_randomise(app.look, seed, NULL, &app.error) == KKH_OK);
}

void web_set_slider(const char *name, float value)
{
    const uint32_t slider = kkh_pack_find_slider(app.pack, name, &app.error);
    if (check(slider != KKH_NONE))
        (void)kkh_look_set_at(app.look, slider, value);
}

float web_slider(const char *name)
{
    return kkh_look_get(app.look, name);
}

void web_set_colour(kkh_look_colour which, float red, float green, float blue)
{
    (void)kkh_look_set_colour(app.look, which, (const float[]){red, green, blue});
}

const float *web_colour(kkh_look_colour which)
{
    return kkh_look_get_colour(app.look, which);
}

void web_set_hair(const char *style)
{
    check(kkh_look_set_hair(app.look, style, &app.error) == KKH_OK);
}

const char *web_hair(void)
{
    return kkh_look_get_hair(app.look);
}

void web_wear(const char *garment)
{
    check(kkh_wardrobe_wear(app.wardrobe, app.look, garment, NULL, &app.error) == KKH_OK);
}

void web_take_off(const char *garment)
{
    (void)kkh_look_take_off(app.look, garment);
}

const char *web_garment(uint32_t index)
{
    return kkh_look_get_garment(app.look, index, NULL);
}

static void send_body(const kkh_body *body)
{
    page_mesh(body->vertex_count, body->positions, body->normals, body->uvs, body->colours, body->joints,
              body->weights, body->index_count, body->indices, body->rig->joint_count);
    for (uint32_t at = 0; at < body->surface_count; at++) {
        const kkh_surface *surface = &body->surfaces[at];
        const kkh_material *material = surface->material;
        page_surface(surface->name, surface->first_index, surface->index_count, material->colour,
                     material->metallic, material->roughness, material->alpha_mode, material->alpha_cutoff,
                     material->double_sided);
        const kkh_image *images[] = {material->colour_image, material->normal_image,
                                     material->metallic_roughness_image};
        for (uint32_t slot = 0; slot < 3; slot++)
            if (images[slot] && !images[slot]->mime_type)
                page_image(slot, images[slot]->width, images[slot]->height, images[slot]->data);
    }
}

/* While a slider is dragged: only the vertices that moved go to the page. */
void web_reshape(void)
{
    kkh_changes changes;
    const kkh_status status = kkh_reshape(app.human, app.look, &changes, &app.error);
    if (status == KKH_ERROR_RESTYLE || !check(status == KKH_OK))
        return;
    const kkh_body *body = kkh_human_body(app.human);
    for (const kkh_range *range = changes.ranges; range < changes.ranges + changes.range_count; range++)
        page_moved(range->first, range->count, body->positions + 3 * (size_t)range->first,
                   body->normals + 3 * (size_t)range->first);
}

static bool bake(void)
{
    if (app.human)
        return kkh_restyle(app.human, app.look, NULL, &app.error) == KKH_OK;
    app.human = kkh_bake(app.look, NULL, &app.error);
    return app.human != NULL;
}

/* When a change is over: shows the person exactly as their share code has them, and returns that code. */
const char *web_settle(void)
{
    static char code[KKH_LOOK_CODE_SIZE];
    kkh_look_quantise(app.look, NULL);
    if (!check(kkh_look_to_code(app.look, code, sizeof code, &app.error) == KKH_OK && bake()))
        return NULL;
    const kkh_body *body = kkh_human_body(app.human);
    for (uint32_t clip = 0; clip < CLIPS; clip++) {
        kkh_motion_destroy(app.motions[clip]);
        app.motions[clip] = kkh_motion_bind(
            app.clips, kkh_clips_find(app.clips, clip == WALK ? "walk" : "idle"), body, NULL, &app.error);
        check(app.motions[clip] != NULL);
    }
    send_body(body);
    return code;
}

const char *web_hash(void)
{
    static char hash[KKH_BODY_HASH_SIZE];
    kkh_body_hash(kkh_human_body(app.human), hash);
    return hash;
}

float web_height(void)
{
    return kkh_human_body(app.human)->bounds_max[1];
}

/* The skinning matrices, between standing (0) and walking (1). */
const float *web_pose(float time, float walking)
{
    static kkh_transform poses[CLIPS][MOST_JOINTS];
    static float matrices[16 * MOST_JOINTS];
    const kkh_rig *rig = kkh_human_body(app.human)->rig;
    if (rig->joint_count > MOST_JOINTS) {
        page_fail("the pack's skeleton has too many joints for this page");
        return NULL;
    }
    for (uint32_t clip = 0; clip < CLIPS; clip++)
        if (!check(kkh_motion_sample(app.motions[clip], rig, time, KKH_PLAY_LOOP, poses[clip], &app.error) ==
                   KKH_OK))
            return NULL;
    kkh_pose_blend(rig, poses[IDLE], poses[WALK], walking, NULL);
    kkh_pose_skinning_matrices(rig, poses[IDLE], matrices);
    return matrices;
}
