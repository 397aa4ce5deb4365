/* From --clip to motions. */
#include "person.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

const cli_option cli_clip_options[] = {
    {"--clip", "FILE[#NAME]", "clips from a glTF or BVH, or the built-in 'idle', 'walk' or 'run'",
     CLI_REPEATED},
    {"--in-place", NULL, "take the steady travel out of the clips", CLI_ONCE},
    {0}};

void cli_motions_release(cli_motions *motions)
{
    for (uint32_t motion = 0; motion < motions->count; motion++)
        kkh_motion_destroy(motions->items[motion]);
    *motions = (cli_motions){0};
}

static kkh_status bind(cli_run *run, const kkh_clips *clips, uint32_t clip, const kkh_body *body,
                       cli_motions *motions)
{
    kkh_motion **items = (kkh_motion **)kkh_arena_grow(&run->arena, (void *)motions->items,
                                                       motions->count + 1, sizeof(kkh_motion *));
    if (!items)
        return kkh_fail_memory(&run->error);
    motions->items = items;
    const kkh_motion_options options = {.size = sizeof options,
                                        .flags = cli_has(run, "--in-place") ? KKH_MOTION_IN_PLACE : 0};
    items[motions->count] = kkh_motion_bind(clips, clip, body, &options, &run->error);
    if (!items[motions->count])
        return cli_failure(run);
    motions->count++;
    return KKH_OK;
}

static kkh_status bind_named(cli_run *run, const kkh_clips *clips, const char *name, const kkh_body *body,
                             cli_motions *motions)
{
    const uint32_t found = kkh_clips_find(clips, name);
    if (found != KKH_NONE)
        return bind(run, clips, found, body, motions);
    const char *nearest = kkh_clips_name(clips, 0);
    for (uint32_t clip = 1; clip < kkh_clips_count(clips); clip++)
        if (kkh_name_distance(kkh_span_of(name), kkh_clips_name(clips, clip)) <
            kkh_name_distance(kkh_span_of(name), nearest))
            nearest = kkh_clips_name(clips, clip);
    return kkh_fail(&run->error, KKH_ERROR_NOT_FOUND, "there is no clip \"%s\"; did you mean \"%s\"?", name,
                    nearest);
}

/* Both a path and a clip's name may hold a #, so the path is the longest piece that exists. */
static size_t path_length(cli_run *run, const char *text)
{
    char *path = kkh_arena_string(&run->arena, text);
    while (path && kkh_file_kind_of(path) == KKH_FILE_ABSENT && strchr(path, '#'))
        *strrchr(path, '#') = '\0';
    return strlen(path ? path : text);
}

/* A script called "run" in the working folder is no clip; a clip file of that name is "./run". */
static bool means_built_in(const char *text)
{
    return strcmp(text, "run") == 0 ||
           (!strpbrk(text, "./\\#") && kkh_file_kind_of(text) != KKH_FILE_REGULAR);
}

static kkh_status bind_option(cli_run *run, const char *text, const kkh_body *body, bool first_only,
                              cli_motions *motions)
{
    const bool built_in = means_built_in(text);
    const size_t length = path_length(run, text);
    const char *path = kkh_arena_text(&run->arena, text, length);
    if (!path)
        return kkh_fail_memory(&run->error);
    const char *name = built_in ? text : text[length] ? text + length + 1 : NULL;
    const kkh_load_options options = cli_load_options(run);
    kkh_clips *clips = built_in ? kkh_clips_builtin(NULL, &run->error) : cli_load_clips(run, path, &options);
    if (!clips)
        return cli_failure(run);
    kkh_status status = name ? bind_named(run, clips, name, body, motions) : KKH_OK;
    const uint32_t count = first_only ? 1 : kkh_clips_count(clips);
    for (uint32_t clip = 0; !name && status == KKH_OK && clip < count; clip++)
        status = bind(run, clips, clip, body, motions);
    if (status != KKH_OK)
        kkh_error_locate(&run->error, "%s", built_in ? "--clip" : path);
    kkh_clips_destroy(clips);
    return status;
}

kkh_status cli_bind_clips(cli_run *run, const kkh_body *body, bool first_only, cli_motions *motions)
{
    for (size_t index = 0; cli_value_at(run, "--clip", index); index++)
        KKH_TRY(bind_option(run, cli_value_at(run, "--clip", index), body, first_only, motions));
    return KKH_OK;
}
