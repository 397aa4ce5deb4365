#include "app.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char usage[] =
    "usage: character_creator [OPTIONS] [FILE]\n"
    "Make a person, and then walk among others. Done prints the share code.\n"
    "FILE is opened as if it were dropped on the window: a save, a clip or a mesh.\n\n"
    "  --save FILE    what is read at the start and written by Save and Done (player1.kkhuman)\n"
    "  --pack FILE    another pack than the one beside the program\n"
    "  --assets DIR   more to wear: MakeHuman's assets, and your own recipes and sliders\n"
    "  --words FILE   another language, such as kkhuman-data/es.kkhwords beside the program\n"
    "  --size WxH     of the window, from 320x320 (1280x720)\n"
    "  --seed N       of the random people (the clock)\n"
    "  --all-ages     let people be under 18\n"
    "  --draft        with no GPU, never spend time on smoothing, or on small pictures' shadows\n"
    "  --trace FILE   write the share code and each widget's place there after every frame, as JSON\n";

static bool read_number(const char **text, char last, uint64_t least, uint64_t most, uint64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoull(*text, &end, 10);
    const bool sound =
        **text >= '0' && **text <= '9' && errno == 0 && *end == last && *number >= least && *number <= most;
    *text = end + 1;
    return sound;
}

static bool read_value(demo_options *options, const char *name, const char *value)
{
    const struct {
        const char *name;
        const char **value;
    } paths[] = {{"--save", &options->save},
                 {"--pack", &options->pack},
                 {"--assets", &options->assets},
                 {"--words", &options->words},
                 {"--trace", &options->trace}};
    for (size_t path = 0; path < SDL_arraysize(paths); path++) {
        if (strcmp(name, paths[path].name) == 0) {
            *paths[path].value = value;
            return true;
        }
    }
    if (strcmp(name, "--seed") == 0)
        return read_number(&value, '\0', 0, UINT64_MAX, &options->seed);
    uint64_t width = 0, height = 0;
    if (strcmp(name, "--size") != 0 || !read_number(&value, 'x', 320, 8192, &width) ||
        !read_number(&value, '\0', 320, 8192, &height))
        return false;
    options->width = (int)width;
    options->height = (int)height;
    return true;
}

static int run(const demo_options *options, const char *file)
{
    demo_app app;
    kkh_error error;
    kkh_status status = demo_open(&app, options, &error);
    if (status == KKH_OK && file)
        kkh_screen_open(app.screen, file);
    while (status == KKH_OK && !app.quit) {
        status = demo_frame(&app, &error);
        if (!app.quit && !demo_is_busy(&app))
            (void)SDL_WaitEventTimeout(NULL, 1000);
    }
    if (status != KKH_OK)
        (void)fprintf(stderr, "character_creator: %s\n", error.message);
    demo_close(&app);
    return status == KKH_OK ? 0 : 1;
}

int main(int count, char **arguments)
{
    char files[4096], pack[sizeof files + 32];
    char *folder = SDL_GetBasePath();
    (void)snprintf(files, sizeof files, "%skkhuman-data", folder ? folder : "");
    (void)snprintf(pack, sizeof pack, "%s/makehuman.kkhpack", files);
    SDL_free(folder);
    demo_options options = {.files = files,
                            .pack = pack,
                            .save = "player1.kkhuman",
                            .seed = (uint64_t)time(NULL),
                            .width = 1280,
                            .height = 720};
    const char *file = NULL;
    for (int at = 1; at < count; at++) {
        const char *argument = arguments[at];
        if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0)
            return fputs(usage, stdout) < 0;
        if (strcmp(argument, "--all-ages") == 0) {
            options.all_ages = true;
        } else if (strcmp(argument, "--draft") == 0) {
            options.draft = true;
        } else if (argument[0] != '-' && !file) {
            file = argument;
        } else if (++at == count || !read_value(&options, argument, arguments[at])) {
            (void)fprintf(stderr, "character_creator: %s is unknown, or lacks a sound value\n%s", argument,
                          usage);
            return 2;
        }
    }
    return run(&options, file);
}
