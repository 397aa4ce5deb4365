/* Making and ending a creator. */
#include "creator/cast/cast.h"
#include "creator/history.h"
#include "creator/layout.h"
#include "creator/preview.h"
#include "creator/saves.h"
#include "look/source.h"

static const char *const *copy_names(kkh_arena *arena, const char *const *names)
{
    size_t count = 0;
    while (names && names[count])
        count++;
    const char **copy = names ? KKH_NEW(arena, const char *, count + 1) : NULL;
    for (size_t at = 0; copy && at < count; at++)
        copy[at] = kkh_arena_string(arena, names[at]);
    return copy;
}

static kkh_status keep_options(kkh_creator *creator, kkh_error *error)
{
    kkh_arena *arena = &creator->arena;
    kkh_limits *limits = &creator->rules.limits;
    KKH_TRY(kkh_rules_read(&creator->rules, &creator->look, creator->options.limits, error));
    limits->size = sizeof *limits;
    limits->banned_sliders = copy_names(arena, limits->banned_sliders);
    limits->allowed_hair = copy_names(arena, limits->allowed_hair);
    limits->allowed_garments = copy_names(arena, limits->allowed_garments);
    limits->allowed_items = copy_names(arena, limits->allowed_items);
    KKH_TRY(kkh_read_options(&creator->random, sizeof creator->random, creator->options.random, error));
    const char *path = creator->options.save_path;
    creator->info.save_path = kkh_arena_string(arena, path ? path : "player1.kkhuman");
    creator->history.looks = KKH_NEW_RAW(arena, kkh_look, KKH_CREATOR_HISTORY);
    return arena->failed ? kkh_fail_memory(error) : KKH_OK;
}

static kkh_status open_catalogues(kkh_creator *creator, kkh_error *error)
{
    const kkh_wardrobe_options options = {.size = sizeof options,
                                          .allocator = creator->arena.allocator,
                                          .reporter = creator->options.reporter,
                                          .assets = creator->bake.assets};
    creator->wardrobe = kkh_wardrobe_create(&options, error);
    if (creator->wardrobe)
        creator->hairstyles = kkh_hairstyles_create(creator->bake.assets, &creator->arena.allocator, error);
    if (creator->hairstyles)
        creator->workbench.presets =
            kkh_presets_create(creator->info.pack, creator->bake.assets, &creator->options.reporter, error);
    return creator->workbench.presets ? KKH_OK : error->code;
}

static kkh_status make_plain_person(kkh_creator *creator, kkh_error *error)
{
    static const char *const outfit[] = {"t-shirt", "jeans", "sneakers"};
    kkh_look *plain = &creator->plain;
    kkh_look_init(plain, creator->info.pack);
    KKH_TRY(kkh_look_set_hair(plain, "short", error));
    for (size_t at = 0; at < KKH_COUNT_OF(outfit); at++)
        KKH_TRY(kkh_wardrobe_wear(creator->wardrobe, plain, outfit[at], NULL, error));
    return kkh_creator_conform(creator, plain, NULL, error);
}

static kkh_status choose_first_look(kkh_creator *creator, kkh_look *look, kkh_error *error)
{
    *look = creator->plain;
    if (creator->options.start) {
        KKH_TRY(kkh_look_copy(look, creator->options.start, error));
        kkh_look_share_source(&creator->look, creator->options.start);
        KKH_TRY(kkh_creator_conform(creator, look, &creator->options.reporter, error));
    }
    kkh_look_assign(&creator->loaded, look);
    KKH_TRY(kkh_creator_resume(creator, look, error));
    /* A pack's first height allocates, and so may fail; no later one does. */
    return kkh_look_height(look, &creator->info.height, error);
}

/* `error` is not NULL. */
static kkh_status start(kkh_creator *creator, kkh_error *error)
{
    KKH_TRY(keep_options(creator, error));
    KKH_TRY(open_catalogues(creator, error));
    KKH_TRY(make_plain_person(creator, error));
    KKH_TRY(kkh_layout_read(creator, kkh_embedded_files, error));
    KKH_TRY(choose_first_look(creator, kkh_history_look(&creator->history), error));
    kkh_creator_set_look(creator, kkh_history_look(&creator->history));
    KKH_TRY(kkh_cast_start(creator, error));
    return kkh_preview_start(creator, error);
}

kkh_creator *kkh_creator_create(const kkh_pack *pack, const kkh_creator_options *options, kkh_error *error)
{
    kkh_creator_options asked;
    kkh_bake_options bake;
    if (!pack) {
        kkh_set_error(error, KKH_ERROR_ARGUMENT, "a creator needs a pack");
        return NULL;
    }
    if (kkh_read_options(&asked, sizeof asked, options, error) != KKH_OK ||
        kkh_read_options(&bake, sizeof bake, asked.bake, error) != KKH_OK)
        return NULL;
    bake.size = sizeof bake;
    kkh_arena arena = kkh_arena_make(bake.allocator.allocate ? &bake.allocator : &pack->arena.allocator);
    kkh_creator *creator = KKH_NEW(&arena, kkh_creator, 1);
    if (!creator) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    creator->arena = arena;
    creator->options = asked;
    creator->bake = bake;
    creator->history.dragged = KKH_NONE;
    creator->info = (kkh_creator_info){
        .pack = pack, .look = &creator->look, .code = creator->code, .mirrored = true, .note = creator->note};
    kkh_look_init(&creator->look, pack);
    kkh_look_own_sources(&creator->look);
    kkh_look_init(&creator->loaded, pack);
    kkh_error why = {KKH_OK, ""};
    if (start(creator, &why) == KKH_OK)
        return creator;
    if (error)
        *error = why;
    kkh_creator_destroy(creator);
    return NULL;
}

void kkh_creator_destroy(kkh_creator *creator)
{
    if (!creator)
        return;
    kkh_human_destroy(creator->preview.human);
    kkh_pull_destroy(creator->pointer.pull);
    kkh_presets_destroy(creator->workbench.presets);
    kkh_cast_end(creator);
    kkh_arena_release(&creator->english.arena);
    kkh_arena_release(&creator->words.arena);
    kkh_look_drop_source(&creator->look);
    kkh_hairstyles_destroy(creator->hairstyles);
    kkh_wardrobe_destroy(creator->wardrobe);
    kkh_arena_release(&creator->arena);
}

const kkh_creator_info *kkh_creator_get_info(const kkh_creator *creator)
{
    return creator ? &creator->info : NULL;
}
