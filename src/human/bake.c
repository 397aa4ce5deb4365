/* The public calls, which choose between a plain human and one that has levels. */
#include "human/sway.h"

static const kkh_body *plain_level(const kkh_human *human, uint32_t level)
{
    return human->detail ? &human->detail->levels[level].body : &human->body;
}

static void attach_chains(kkh_human *human)
{
    human->chains->body = kkh_sprung_body(&human->chains->sprung, plain_level(human, 0));
}

static kkh_status add_chains(kkh_human *human, kkh_error *error)
{
    if (!human->attire) {
        kkh_note(&human->asked.reporter, KKH_NOTE_SKIPPED, "spring bones",
                 "A lean human has no spring bones.");
        return KKH_OK;
    }
    human->chains = KKH_NEW(&human->arena, kkh_human_chains, 1);
    if (!human->chains)
        return kkh_fail_memory(error);
    KKH_TRY(kkh_human_make_chains(human, human->chains, error));
    attach_chains(human);
    return KKH_OK;
}

static kkh_human *bake(const kkh_body *body, const kkh_look *look, const kkh_bake_options *options,
                       kkh_error *error)
{
    kkh_human *human = kkh_human_create(look, options, error);
    if (!human)
        return NULL;
    const bool has_levels = human->asked.lod > 0 || human->asked.budgets[0];
    kkh_status status = body         ? kkh_human_start_from_body(human, body, error)
                        : has_levels ? KKH_OK
                                     : kkh_human_start_from_look(human, error);
    if (status == KKH_OK)
        status = has_levels ? kkh_detail_create(human, error) : kkh_human_put_on(human, error);
    if (status == KKH_OK && (human->asked.flags & KKH_BAKE_SPRING_BONES))
        status = add_chains(human, error);
    if (status == KKH_OK)
        return human;
    kkh_human_destroy(human);
    return NULL;
}

kkh_human *kkh_bake(const kkh_look *look, const kkh_bake_options *options, kkh_error *error)
{
    return bake(NULL, look, options, error);
}

kkh_human *kkh_dress(const kkh_body *body, const kkh_look *look, const kkh_bake_options *options,
                     kkh_error *error)
{
    if (body)
        return bake(body, look, options, error);
    kkh_set_error(error, KKH_ERROR_ARGUMENT, "the body is NULL");
    return NULL;
}

void kkh_human_destroy(kkh_human *human)
{
    if (human && human->chains)
        kkh_arena_release(&human->chains->arena);
    if (human && human->detail)
        kkh_detail_release(human);
    kkh_human_free(human);
}

const kkh_body *kkh_human_level(const kkh_human *human, uint32_t level, kkh_changes *changes)
{
    static const kkh_changes everything = {.joints_moved = true,
                                           .colours_changed = true,
                                           .materials_changed = true,
                                           .images_changed = true,
                                           .rebuilt = true};
    if (!human || level >= (human->detail ? human->detail->count : 1))
        return NULL;
    if (changes)
        *changes = human->asked.budgets[0] ? human->detail->levels[level].changes : everything;
    return human->chains && level == 0 ? &human->chains->body : plain_level(human, level);
}

const kkh_body *kkh_human_body(const kkh_human *human)
{
    return kkh_human_level(human, 0, NULL);
}

static kkh_status check_change(const kkh_human *human, const kkh_look *look, kkh_error *error)
{
    if (!human || !look)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the human or the look is NULL");
    if (human->wearer.pack && !kkh_packs_share_people(look->pack, human->look.pack))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the look is of another pack than the human");
    return KKH_OK;
}

/* Makes the human anew, and lets go of what only its old self used. `changes` is for one with no levels. */
static kkh_status remake(kkh_human *human, const kkh_look *look, kkh_changes *changes, kkh_error *error)
{
    kkh_cache before = human->holder;
    human->holder = kkh_cache_holder(before.shared, &human->arena.allocator);
    const kkh_status status = human->detail ? kkh_detail_restyle(human, look, error)
                                            : kkh_human_restyle(human, look, changes, error);
    kkh_cache_release(status == KKH_OK ? &before : &human->holder);
    if (status != KKH_OK)
        human->holder = before;
    (void)kkh_cache_trim(&human->own_cache);
    return status;
}

/* New chains come from a second bake, so that nothing can fail once the human has changed. */
static kkh_status restyle(kkh_human *human, const kkh_look *look, kkh_changes *changes, kkh_error *error)
{
    if (!human->chains)
        return remake(human, look, changes, error);
    kkh_bake_options options = human->asked;
    options.size = sizeof options;
    options.allocator = human->arena.allocator;
    options.reporter = (kkh_reporter){0};
    kkh_look wanted = {0};
    kkh_human_take_look(human, &wanted, look);
    kkh_error unheard;
    error = error ? error : &unheard;
    kkh_human *twin = bake(human->made.undressed, &wanted, &options, error);
    const kkh_status status = twin ? remake(human, look, changes, error) : error->code;
    if (twin && status == KKH_OK) {
        const kkh_human_chains old = *human->chains;
        *human->chains = *twin->chains;
        *twin->chains = old;
        attach_chains(human);
    }
    kkh_human_destroy(twin);
    return status;
}

kkh_status kkh_reshape(kkh_human *human, const kkh_look *look, kkh_changes *changes, kkh_error *error)
{
    KKH_TRY(check_change(human, look, error));
    if (!kkh_look_wears_same(look, &human->look))
        return kkh_fail(error, KKH_ERROR_RESTYLE, "the look has other hair or clothes; use kkh_restyle");
    if (human->wearer.pack && kkh_look_is_minor(look) != human->wearer.minor)
        return kkh_fail(error, KKH_ERROR_RESTYLE,
                        "the age crosses 18, under which more of the body is covered; use kkh_restyle");
    kkh_changes found;
    if (human->chains || (human->detail && human->detail->is_lean))
        KKH_TRY(restyle(human, look, &found, error));
    else if (human->detail)
        KKH_TRY(kkh_detail_reshape(human, look, error));
    else
        kkh_human_follow(human, look, kkh_human_shape(human, look), &found);
    if (changes)
        *changes = human->detail ? human->detail->levels[0].changes : found;
    return KKH_OK;
}

kkh_status kkh_restyle(kkh_human *human, const kkh_look *look, kkh_changes *changes, kkh_error *error)
{
    KKH_TRY(check_change(human, look, error));
    kkh_changes found;
    KKH_TRY(restyle(human, look, &found, error));
    if (changes)
        *changes = human->detail ? human->detail->levels[0].changes : found;
    return KKH_OK;
}
