#include "plaza.h"

#include "ground.h"
#include "walker.h"

#include <cglm/cglm.h>

#include <stdlib.h>

enum {
    PEOPLE = 7 /* the player is the first */
};

/* In metres. */
#define PERSONAL_SPACE 0.6f
#define PLAZA_RADIUS 2.8f
#define NOTICED_WITHIN 3.0f
#define GREETED_WITHIN 1.9f

#define SECONDS_BETWEEN_LINES 1.0f

static const struct {
    float x, z, heading;
    float circle; /* the radius of their stroll around the middle, anticlockwise if positive; 0 stands */
    const char *emotion, *line;
} cast[PEOPLE] = {{-0.9f, 1.1f, 0.9f, 1.4f, "happy", "Good morning, everybody."},
                  {-0.42f, 0.0f, 0.6f, 0.0f, "happy", "Welcome! You must be new in town."},
                  {0.42f, 0.05f, -0.6f, 0.0f, "doubtful", "Have we met before, perhaps?"},
                  {1.6f, 1.5f, -0.8f, -2.3f, "happy", "Lovely weather for a walk."},
                  {-2.7f, -1.5f, 0.9f, 0.0f, "surprised", "Mind the steps, they are steep!"},
                  {-1.9f, -2.5f, 0.3f, 0.0f, "sad", "I am afraid I missed my bus."},
                  {2.8f, -0.2f, -0.7f, 0.0f, "laughing", "The view is much better from up here."}};

struct demo_plaza {
    demo_walker people[PEOPLE];
    kkh_speech *lines[PEOPLE];
    demo_ground *ground;
    viewer_figure *figures[PEOPLE + 1]; /* the ground's is the last */
    bool is_steered;
    size_t speaker;
    float line_left; /* in seconds, and below 0 once it has been said */
    float camera_height;
};

static kkh_status out_of_memory(kkh_error *error)
{
    *error = (kkh_error){KKH_ERROR_MEMORY, "out of memory"};
    return error->code;
}

/* Another player's machine would make the code, and the server would pass it on. */
static kkh_human *bake_stranger(const kkh_pack *pack, uint64_t seed, kkh_error *error)
{
    const kkh_bake_options options = {sizeof options, .lod = 1};
    char code[KKH_LOOK_CODE_SIZE];
    kkh_look *theirs = kkh_look_create(pack, error);
    kkh_look *ours = theirs ? kkh_look_create(pack, error) : NULL;
    kkh_human *human = NULL;
    if (ours && kkh_look_randomise(theirs, seed, NULL, error) == KKH_OK &&
        kkh_look_to_code(theirs, code, sizeof code, error) == KKH_OK &&
        kkh_look_from_code(ours, code, error) == KKH_OK)
        human = kkh_bake(ours, &options, error);
    kkh_look_destroy(theirs);
    kkh_look_destroy(ours);
    return human;
}

static kkh_status populate(demo_plaza *plaza, viewer_studio *viewer, const kkh_pack *pack,
                           const kkh_clips *clips, uint64_t seed, kkh_error *error)
{
    for (size_t index = 0; index < PEOPLE; index++) {
        demo_walker *who = &plaza->people[index];
        if (index > 0)
            who->human = bake_stranger(pack, seed + index, error);
        who->x = cast[index].x;
        who->z = cast[index].z;
        who->heading = cast[index].heading;
        if (!who->human || demo_walker_open(who, viewer, clips, index, error) != KKH_OK)
            return error->code;
        plaza->figures[index] = who->figure;
        plaza->lines[index] = kkh_speech_from_text(cast[index].line, 0.0f, NULL, error);
        if (!plaza->lines[index])
            return error->code;
    }
    plaza->ground = demo_ground_create();
    if (!plaza->ground)
        return out_of_memory(error);
    plaza->figures[PEOPLE] = viewer_figure_create(viewer, demo_ground_body(plaza->ground), error);
    return plaza->figures[PEOPLE] ? KKH_OK : error->code;
}

demo_plaza *demo_plaza_create(viewer_studio *viewer, const kkh_pack *pack, kkh_human *player, uint64_t seed,
                              kkh_error *error)
{
    demo_plaza *plaza = calloc(1, sizeof *plaza);
    if (!plaza) {
        kkh_human_destroy(player);
        (void)out_of_memory(error);
        return NULL;
    }
    plaza->people[0].human = player;
    kkh_clips *clips = kkh_clips_builtin(NULL, error);
    if (!clips || populate(plaza, viewer, pack, clips, seed, error) != KKH_OK) {
        demo_plaza_destroy(plaza);
        plaza = NULL;
    }
    kkh_clips_destroy(clips);
    return plaza;
}

void demo_plaza_destroy(demo_plaza *plaza)
{
    if (!plaza)
        return;
    for (size_t index = 0; index < PEOPLE; index++) {
        demo_walker_close(&plaza->people[index]);
        kkh_speech_destroy(plaza->lines[index]);
    }
    viewer_figure_destroy(plaza->figures[PEOPLE]);
    free(plaza->ground);
    free(plaza);
}

/* Along the circle, and back to it if they have strayed. */
static void stroll(const demo_walker *who, float circle, float way[2])
{
    const float radius = fmaxf(hypotf(who->x, who->z), 0.01f);
    const float along = circle > 0.0f ? 1.0f : -1.0f;
    const float outwards = 2.0f * (fabsf(circle) - radius) - 0.15f;
    way[0] = (along * who->z + outwards * who->x) / radius;
    way[1] = (-along * who->x + outwards * who->z) / radius;
}

static float distance_from_player(const demo_plaza *plaza, size_t index)
{
    return hypotf(plaza->people[0].x - plaza->people[index].x, plaza->people[0].z - plaza->people[index].z);
}

static void keep_clear(demo_plaza *plaza)
{
    demo_walker *player = &plaza->people[0];
    for (size_t index = 1; index < PEOPLE; index++) {
        const demo_walker *other = &plaza->people[index];
        const float gap = fmaxf(distance_from_player(plaza, index), 0.01f);
        const float push = fmaxf(PERSONAL_SPACE - gap, 0.0f) / gap;
        player->x += (player->x - other->x) * push;
        player->z += (player->z - other->z) * push;
    }
    const float inside = PLAZA_RADIUS / fmaxf(hypotf(player->x, player->z), PLAZA_RADIUS);
    player->x *= inside;
    player->z *= inside;
}

/* Those who are near the player speak in turn. */
static void converse(demo_plaza *plaza, float seconds)
{
    plaza->line_left -= seconds;
    if (plaza->line_left > -SECONDS_BETWEEN_LINES)
        return;
    (void)kkh_face_animator_feel(plaza->people[plaza->speaker].face, NULL, 0.0f, 1.5f, NULL);
    do
        plaza->speaker = (plaza->speaker + 1) % PEOPLE;
    while (plaza->speaker > 0 && distance_from_player(plaza, plaza->speaker) > GREETED_WITHIN);
    kkh_face_animator *face = plaza->people[plaza->speaker].face;
    (void)kkh_face_animator_feel(face, cast[plaza->speaker].emotion, 0.7f, 0.4f, NULL);
    (void)kkh_face_animator_say(face, plaza->lines[plaza->speaker], 0.0f, NULL);
    plaza->line_left = kkh_speech_describe(plaza->lines[plaza->speaker])->duration;
}

const char *demo_plaza_line(const demo_plaza *plaza)
{
    return plaza->line_left > 0.0f ? cast[plaza->speaker].line : NULL;
}

viewer_scene demo_plaza_step(demo_plaza *plaza, const float steering[2], float seconds, float aspect)
{
    const demo_walker *player = &plaza->people[0];
    plaza->is_steered |= hypotf(steering[0], steering[1]) > 0.3f;
    for (size_t index = 0; index < PEOPLE; index++) {
        float way[2] = {index == 0 ? steering[0] : 0.0f, index == 0 ? steering[1] : 0.0f};
        if (cast[index].circle != 0.0f && (index > 0 || !plaza->is_steered))
            stroll(&plaza->people[index], cast[index].circle, way);
        demo_walker_move(&plaza->people[index], way, seconds);
    }
    keep_clear(plaza);
    converse(plaza, seconds);
    demo_walker_pose(&plaza->people[0], plaza->speaker > 0 ? plaza->people[plaza->speaker].eyes : NULL,
                     seconds);
    for (size_t index = 1; index < PEOPLE; index++)
        demo_walker_pose(&plaza->people[index],
                         distance_from_player(plaza, index) < NOTICED_WITHIN ? player->eyes : NULL, seconds);
    plaza->camera_height += (player->y - plaza->camera_height) * (1.0f - expf(-2.0f * seconds));
    const float follow = aspect < 1.0f ? 1.0f : 0.7f;
    return (viewer_scene){
        .camera = {.target = {follow * player->x, 0.85f + plaza->camera_height, 0.9f * player->z},
                   .distance = 4.8f,
                   .pitch = 0.14f,
                   .field_of_view = aspect < 1.0f ? 0.8f : 0.58f},
        .figures = plaza->figures,
        .figure_count = PEOPLE + 1,
        .shadowless_count = 1,
        .far_plane = 30.0f};
}
