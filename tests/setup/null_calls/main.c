/* Runs each generated call in a process of its own, so that one crash hides no other and no call changes the
 * samples for the next. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier) */

#include "setup/null_calls/samples.h"
#include "support/support.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static kkh_look *look;
static kkh_human *human;
static kkh_mesh *mesh;
static kkh_model *model;

void *zeros(size_t size)
{
    static size_t buffers[16][ZEROS_SIZE / sizeof(size_t)];
    static size_t next;
    size_t *buffer = buffers[next++ % 16];
    memset(buffer, 0, 1024);
    buffer[0] = size;
    return buffer;
}

const char *sample_path(void)
{
    static test_path path;
    path = test_scratch_path("file");
    return path.text;
}

const char *sample_folder(void)
{
    static test_path path;
    path = test_scratch_path("");
    return path.text;
}

const kkh_pack *sample_kkh_pack(void)
{
    return test_pack();
}

const kkh_look *sample_kkh_look(void)
{
    return look;
}

const kkh_human *sample_kkh_human(void)
{
    return human;
}

const kkh_body *sample_kkh_body(void)
{
    return kkh_human_body(human);
}

const kkh_rig *sample_kkh_rig(void)
{
    return sample_kkh_body()->rig;
}

const kkh_transform *sample_kkh_transform(void)
{
    return memcpy(zeros(0), sample_kkh_rig()->rest, sample_kkh_rig()->joint_count * sizeof(kkh_transform));
}

const kkh_mesh *sample_kkh_mesh(void)
{
    return mesh;
}

const kkh_model *sample_kkh_model(void)
{
    return model;
}

const kkh_preset *sample_kkh_preset(void)
{
    return kkh_presets_at(kkh_presets_create(test_pack(), NULL, NULL, NULL), 0);
}

const kkh_creator_options *sample_kkh_creator_options(void)
{
    static kkh_creator_options options = {.size = sizeof options, .seed = 1};
    options.save_path = sample_path();
    return &options;
}

void note_object(const char *type, const void *object)
{
    if (!object)
        fail_msg("no export made a %s from the samples: add sample_%s to samples.h", type, type);
}

static void make_samples(void)
{
    const kkh_load_options any = {.size = sizeof any, .flags = KKH_LOAD_ANY_SKELETON};
    (void)remove(sample_path());
    look = kkh_look_create(test_pack(), NULL);
    assert_int_equal(kkh_look_set_hair(look, "long", NULL), KKH_OK);
    human = kkh_bake(look, NULL, NULL);
    mesh = kkh_mesh_load(test_source_path("tests/fixtures/obj/dart.obj").text, NULL, NULL);
    model = kkh_model_load(test_source_path("tests/fixtures/gltf/figure.glb").text, &any, NULL);
    assert_true(human && mesh && model);
    make_objects();
}

static bool survives(const null_call *each)
{
    const pid_t child = fork();
    if (child == 0) {
        static const int caught[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL}; /* by cmocka */
        for (size_t at = 0; at < sizeof caught / sizeof *caught; at++)
            (void)signal(caught[at], SIG_DFL);
        each->call();
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static void every_export_survives_null(void **state)
{
    (void)state;
    make_samples();
    size_t crashes = 0;
    const null_call *each = null_calls;
    for (; each->title; each++) {
        if (!survives(each)) {
            print_error("crashed: %s\n", each->title);
            crashes++;
        }
    }
    print_message("%d calls\n", (int)(each - null_calls));
    assert_int_equal(crashes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_export_survives_null)};
    return RUN_TESTS(tests);
}
