/* A thousand different people walk round a square. Worker threads bake them while the main thread draws, and
 * bake them again at another budget as they come near or go away. */
#define SDL_MAIN_HANDLED
#include "people.h"
#include "square.h"

#include <SDL.h>
#include <stb_image_write.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    WIDTH = 1600,
    HEIGHT = 800,
    REPORT_LINES = 3,
    ALIGNMENT = 64
};

typedef struct app {
    const char *pack_path;
    const char *picture; /* or NULL, for a window */
    uint32_t count;
    SDL_atomic_t kilobytes; /* that the library holds */
    kkh_pack *pack;
    kkh_clips *clips;
    SDL_Window *window;
    SDL_GLContext context;
    viewer_studio *studio;
    crowd_square square;
    viewer_figure *scenery;
    crowd_workers *workers;
    crowd_people *people;
    viewer_scene scene;
    crowd_counts counts;
    double worst_upload_ms, worst_step_ms;
} app;

static kkh_status fail(kkh_error *error, const char *what)
{
    error->code = KKH_ERROR_UNSUPPORTED;
    (void)snprintf(error->message, sizeof error->message, "cannot %s. %s", what, SDL_GetError());
    return error->code;
}

/* An allocator that counts. The byte before a block says how far it was moved to align it. */
static void *allocate(void *user, size_t size, size_t alignment)
{
    (void)alignment;
    uint8_t *start = malloc(size + ALIGNMENT);
    if (!start)
        return NULL;
    uint8_t *block = start + ALIGNMENT - (uintptr_t)start % ALIGNMENT;
    block[-1] = (uint8_t)(block - start);
    (void)SDL_AtomicAdd(user, (int)((size + 500) / 1000));
    return block;
}

static void release(void *user, void *memory, size_t size)
{
    uint8_t *block = memory;
    (void)SDL_AtomicAdd(user, -(int)((size + 500) / 1000));
    free(block - block[-1]);
}

/* This thread's own time where the system tells it, so that busy workers do not count against the frame. */
static double cpu_ms(void)
{
#ifdef CLOCK_THREAD_CPUTIME_ID
    struct timespec now;
    (void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
#else
    return 1e3 * (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
#endif
}

static kkh_status open_window(app *demo, kkh_error *error)
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return fail(error, "open the display");
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    demo->window = SDL_CreateWindow("Crowd", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT,
                                    SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    demo->context = demo->window ? SDL_GL_CreateContext(demo->window) : NULL;
    if (!demo->context)
        return fail(error, "open a window with OpenGL 3.3");
    (void)SDL_GL_SetSwapInterval(1);
    demo->studio = viewer_create(SDL_GL_GetProcAddress, NULL, error);
    return demo->studio ? KKH_OK : error->code;
}

static kkh_status start(app *demo, kkh_error *error)
{
    const kkh_pack_options options = {sizeof options, .allocator = {allocate, release, &demo->kilobytes}};
    demo->pack = kkh_pack_open(demo->pack_path, &options, error);
    demo->clips = demo->pack ? kkh_clips_builtin(&options.allocator, error) : NULL;
    if (demo->clips && demo->picture)
        demo->studio = viewer_create_headless(NULL, error);
    if (!demo->clips || (demo->picture ? !demo->studio : open_window(demo, error) != KKH_OK))
        return error->code;
    crowd_square_build(&demo->square);
    demo->scenery = viewer_figure_create(demo->studio, &demo->square.body, error);
    if (!demo->scenery)
        return error->code;
    demo->workers = crowd_workers_start(demo->pack, demo->clips, SDL_GetCPUCount() - 1);
    demo->people = demo->workers ? crowd_people_create(demo->studio, demo->workers, demo->count) : NULL;
    demo->scene =
        (viewer_scene){.camera = {.distance = 12.0f, .yaw = 0.4f, .pitch = 0.2f, .field_of_view = 0.62f},
                       .smoothing = demo->picture ? VIEWER_SUPERSAMPLE : VIEWER_MULTISAMPLE,
                       .far_plane = 120.0f};
    return demo->people ? KKH_OK : fail(error, "start the workers");
}

static void stop(app *demo)
{
    crowd_workers_stop(demo->workers);
    crowd_people_destroy(demo->people);
    viewer_figure_destroy(demo->scenery);
    viewer_destroy(demo->studio);
    if (demo->context)
        SDL_GL_DeleteContext(demo->context);
    if (demo->window)
        SDL_DestroyWindow(demo->window);
    SDL_Quit();
    kkh_clips_destroy(demo->clips);
    kkh_pack_destroy(demo->pack);
}

/* All of a frame but the drawing: walking, posing, choosing levels and uploading. */
static kkh_status update(app *demo, float seconds, float aspect, kkh_error *error)
{
    viewer_camera *camera = &demo->scene.camera;
    camera->yaw += 0.02f * seconds;
    camera->target[0] = 16.0f * SDL_sinf(camera->yaw + 0.25f);
    camera->target[1] = 1.0f;
    camera->target[2] = 16.0f * SDL_cosf(camera->yaw + 0.25f);
    const double before = cpu_ms();
    const kkh_status status = crowd_people_upload(demo->people, error);
    const double uploaded = cpu_ms();
    if (status == KKH_OK)
        crowd_people_step(demo->people, seconds, aspect, demo->scenery, &demo->scene, &demo->counts);
    const double stepped = cpu_ms();
    demo->worst_upload_ms = SDL_max(demo->worst_upload_ms, uploaded - before);
    demo->worst_step_ms = SDL_max(demo->worst_step_ms, stepped - uploaded);
    return status;
}

static void report(app *demo, char lines[REPORT_LINES][96])
{
    const crowd_counts *counts = &demo->counts;
    (void)snprintf(lines[0], sizeof lines[0], "%u people, %u in view, %u draws, %uk tris",
                   counts->at_level[0] + counts->at_level[1] + counts->at_level[2] + counts->at_level[3],
                   counts->in_view, counts->draws, counts->triangles / 1000);
    (void)snprintf(lines[1], sizeof lines[1], "heap %d MB, textures %u MB",
                   SDL_AtomicGet(&demo->kilobytes) / 1000,
                   (unsigned)(viewer_texture_bytes(demo->studio) / 1000000));
    (void)snprintf(lines[2], sizeof lines[2], "worst ms of CPU: pose %.1f, upload %.1f", demo->worst_step_ms,
                   demo->worst_upload_ms);
}

static kkh_status play(app *demo, kkh_error *error)
{
    double worst_frame_ms = 0.0;
    char lines[REPORT_LINES][96], title[400] = "";
    for (uint32_t last = SDL_GetTicks(), frame = 0;; frame++) {
        for (SDL_Event event; SDL_PollEvent(&event);)
            if (event.type == SDL_QUIT ||
                (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) {
                (void)puts(title);
                return KKH_OK;
            }
        int width = 1, height = 1;
        SDL_GL_GetDrawableSize(demo->window, &width, &height);
        const uint32_t now = SDL_GetTicks();
        const float seconds = SDL_min((float)(now - last) / 1000.0f, 0.1f);
        const double before = cpu_ms();
        last = now;
        if (update(demo, seconds, (float)width / (float)SDL_max(height, 1), error) != KKH_OK ||
            viewer_draw(demo->studio, &demo->scene, 0, 0, SDL_max(width, 1), SDL_max(height, 1), error) !=
                KKH_OK)
            return error->code;
        const double taken = cpu_ms() - before;
        worst_frame_ms = SDL_max(worst_frame_ms, taken);
        SDL_GL_SwapWindow(demo->window);
        report(demo, lines);
        (void)snprintf(title, sizeof title, "%s; %s; %s, whole frame %.1f", lines[0], lines[1], lines[2],
                       worst_frame_ms);
        if (frame % 10 == 0)
            SDL_SetWindowTitle(demo->window, title);
    }
}

/* Runs frames with no display until everyone is there, and draws the last. */
static kkh_status take_picture(app *demo, kkh_error *error)
{
    const size_t stride = 4 * (size_t)WIDTH;
    do {
        if (update(demo, 0.0f, (float)WIDTH / HEIGHT, error) != KKH_OK)
            return error->code;
        SDL_Delay(16);
    } while (demo->counts.waiting > 0);
    uint8_t *pixels = malloc(stride * HEIGHT);
    kkh_status status =
        pixels ? viewer_draw_pixels(demo->studio, &demo->scene, WIDTH, HEIGHT, pixels, stride, error)
               : fail(error, "hold the picture");
    char lines[REPORT_LINES][96];
    report(demo, lines);
    for (size_t y = 0; status == KKH_OK && y < 26 * REPORT_LINES + 12; y++)
        for (size_t at = 0; at < 4 * (size_t)540; at++)
            pixels[y * stride + at] = at % 4 == 3 ? 255 : pixels[y * stride + at] / 4;
    for (size_t line = 0; status == KKH_OK && line < REPORT_LINES; line++) {
        viewer_write_label(lines[line], WIDTH, 40, pixels + 26 * line * stride, stride);
        (void)puts(lines[line]);
    }
    if (status == KKH_OK && !stbi_write_png(demo->picture, WIDTH, HEIGHT, 4, pixels, (int)stride))
        status = fail(error, "write the picture");
    free(pixels);
    return status;
}

static bool read_arguments(app *demo, int count, char **arguments)
{
    for (int at = 1; at + 1 < count; at += 2) {
        char *end = NULL;
        const unsigned long number = strtoul(arguments[at + 1], &end, 10);
        if (SDL_strcmp(arguments[at], "--pack") == 0)
            demo->pack_path = arguments[at + 1];
        else if (SDL_strcmp(arguments[at], "--picture") == 0)
            demo->picture = arguments[at + 1];
        else if (SDL_strcmp(arguments[at], "--people") == 0 && *end == '\0' && number >= 1 && number <= 10000)
            demo->count = (uint32_t)number;
        else
            return false;
    }
    return count % 2 == 1;
}

int main(int count, char **arguments)
{
    static app demo = {.pack_path = DEFAULT_PACK, .count = 1000};
    if (!read_arguments(&demo, count, arguments)) {
        (void)fputs("usage: crowd [--people 1..10000] [--pack FILE] [--picture FILE.png]\n", stderr);
        return 2;
    }
    kkh_error error;
    kkh_status status = start(&demo, &error);
    if (status == KKH_OK)
        status = demo.picture ? take_picture(&demo, &error) : play(&demo, &error);
    if (status != KKH_OK)
        (void)fprintf(stderr, "crowd: %s\n", error.message);
    stop(&demo);
    return status == KKH_OK ? 0 : 1;
}
