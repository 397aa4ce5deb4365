#include "wearing.h"

#include "body/digest.h"
#include "fuzz/asset_bundle.h"

static void start(fitting_room *room, const kkh_pack *pack, kkh_assets *assets, const kkh_error *error)
{
    if (!assets)
        fail_msg("%s", error->message);
    room->assets = assets;
    room->look = kkh_look_create(pack, NULL);
    room->options = (kkh_bake_options){.size = sizeof room->options, .assets = assets};
    room->human = NULL;
}

void room_open(fitting_room *room, const kkh_pack *pack, const char *old, const char *fresh)
{
    room->bundle = test_fixture("assets/wardrobe.txt");
    if (old)
        test_edit_all(&room->bundle, old, fresh);
    asset_bundle bundle;
    asset_bundle_split(&bundle, room->bundle.text, strlen(room->bundle.text));
    bundle.files[bundle.count++] =
        (kkh_memory_file){"clothes\\patch\\Patch.PNG", TEST_PICTURE, sizeof TEST_PICTURE};
    const kkh_assets_options options = {.size = sizeof options, .reporter = test_log_notes(&room->log)};
    kkh_error error;
    start(room, pack, kkh_assets_open_memory(bundle.files, bundle.count, &options, &error), &error);
}

void room_open_real(fitting_room *room, const kkh_pack *pack)
{
    const kkh_assets_options options = {.size = sizeof options, .reporter = test_log_notes(&room->log)};
    kkh_error error;
    start(room, pack, kkh_assets_open(test_shared_path("data/assets").text, &options, &error), &error);
}

void room_close(fitting_room *room)
{
    kkh_human_destroy(room->human);
    kkh_look_destroy(room->look);
    kkh_assets_destroy(room->assets);
}

void room_wear(fitting_room *room, const char *garment)
{
    static const float white[3] = {1.0f, 1.0f, 1.0f};
    assert_int_equal(kkh_look_wear(room->look, garment, white, NULL), KKH_OK);
}

void room_bake(fitting_room *room)
{
    kkh_error error;
    kkh_human_destroy(room->human);
    room->options.reporter = test_log_notes(&room->log);
    room->human = kkh_bake(room->look, &room->options, &error);
    if (!room->human)
        fail_msg("%s", error.message);
    room->body = kkh_human_body(room->human);
}

const kkh_surface *find_surface(const kkh_body *body, const char *name)
{
    for (uint32_t at = 0; at < body->surface_count; at++)
        if (strcmp(body->surfaces[at].name, name) == 0)
            return &body->surfaces[at];
    return NULL;
}

const kkh_submesh *find_submesh(const kkh_human *human, const char *name)
{
    const kkh_submesh *found = NULL;
    for (uint32_t at = 0; kkh_human_part(human, at); at++)
        if (strcmp(kkh_human_part(human, at)->part->name, name) == 0)
            found = kkh_human_part(human, at);
    assert_non_null(found);
    return found;
}

bool bodies_are_equal(const kkh_body *a, const kkh_body *b)
{
    const kkh_digest digests[] = {kkh_body_digest(a), kkh_body_digest(b)};
    return memcmp(&digests[0], &digests[1], sizeof digests[0]) == 0;
}
