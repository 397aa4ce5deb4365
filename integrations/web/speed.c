/* speed PACK: times the best kernel against the scalar one, in one run. It is for WebAssembly, where the
 * whole benchmark does not build. */
#include <kkhuman/kkhuman.h>

#include <stdio.h>
#include <time.h>

enum {
    PEOPLE = 16,
    ROUNDS = 15
};

typedef enum job {
    NEW_PERSON,
    MACRO_DRAG,
    BAKE,
    BAKE_DRESSED,
    JOBS
} job;

typedef struct side {
    kkh_pack *pack;
    kkh_look *looks[2][PEOPLE]; /* bare and dressed */
    kkh_look *dragged;
    kkh_human *human;
    double least[JOBS][PEOPLE]; /* WASI has no clock of CPU time, and a short call is seldom interrupted */
} side;

static const kkh_bake_options bare = {.size = sizeof bare,
                                      .flags = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE};

static double microseconds(void)
{
    struct timespec now;
    (void)timespec_get(&now, TIME_UTC);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

static bool open_side(side *on, const char *path, kkh_kernel kernel, kkh_error *error)
{
    const kkh_pack_options options = {.size = sizeof options, .kernel = kernel};
    on->pack = kkh_pack_open(path, &options, error);
    on->dragged = on->pack ? kkh_look_create(on->pack, error) : NULL;
    for (uint32_t at = 0; on->dragged && at < 2 * PEOPLE; at++) {
        const kkh_random_options random = {.size = sizeof random, .aspects = at % 2 ? 0 : KKH_RANDOM_SHAPE};
        kkh_look *look = on->looks[at % 2][at / 2] = kkh_look_create(on->pack, error);
        if (!look || kkh_look_randomise(look, at / 2, &random, error) != KKH_OK)
            return false;
    }
    on->human = on->dragged ? kkh_bake(on->dragged, &bare, error) : NULL;
    return on->human != NULL;
}

static bool work(side *on, job kind, uint32_t person, kkh_error *error)
{
    if (kind == NEW_PERSON)
        return kkh_reshape(on->human, on->looks[0][person], NULL, error) == KKH_OK;
    if (kind == MACRO_DRAG)
        return kkh_look_set(on->dragged, "macrodetails-universal/Weight", 0.55f + 0.02f * (float)person) ==
                   KKH_OK &&
               kkh_reshape(on->human, on->dragged, NULL, error) == KKH_OK;
    kkh_human *human = kkh_bake(on->looks[kind == BAKE_DRESSED][person], kind == BAKE ? &bare : NULL, error);
    const bool baked = human != NULL;
    kkh_human_destroy(human);
    return baked;
}

static bool time_round(side *on, job kind, kkh_error *error)
{
    for (uint32_t person = 0; person < PEOPLE; person++) {
        const double start = microseconds();
        if (!work(on, kind, person, error))
            return false;
        const double taken = microseconds() - start;
        double *least = &on->least[kind][person];
        *least = *least == 0.0 || taken < *least ? taken : *least;
    }
    return true;
}

static double mean_time(const side *on, job kind)
{
    double sum = 0.0;
    for (size_t person = 0; person < PEOPLE; person++)
        sum += on->least[kind][person];
    return sum / PEOPLE;
}

int main(int count, char **arguments)
{
    static const char *const names[JOBS] = {"new_person", "macro_drag", "bake", "dressed"};
    static side sides[2];
    kkh_error error = {.message = "usage: speed PACK"};
    bool ok = count == 2 && open_side(&sides[0], arguments[1], KKH_KERNEL_BEST, &error) &&
              open_side(&sides[1], arguments[1], KKH_KERNEL_SCALAR, &error);
    for (job kind = 0; ok && kind < JOBS; kind++) {
        for (size_t turn = 0; ok && turn < 2 * (size_t)ROUNDS; turn++)
            ok = time_round(&sides[turn % 2], kind, &error);
        if (ok)
            printf("%-12s %s %7.0f us   scalar %7.0f us   %.2fx\n", names[kind],
                   kkh_kernel_name(kkh_pack_get_info(sides[0].pack)->kernel), mean_time(&sides[0], kind),
                   mean_time(&sides[1], kind), mean_time(&sides[1], kind) / mean_time(&sides[0], kind));
    }
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.message);
    return ok ? 0 : 1;
}
