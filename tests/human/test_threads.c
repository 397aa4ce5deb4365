/* Threads start on a pack whose cache is empty, so they race to fill it. */
#include "support/people.h"

#include <pthread.h>

enum {
    THREADS = 4,
    PEOPLE = 3
};

typedef struct worker {
    pthread_t thread;
    const kkh_pack *pack;
    kkh_human *humans[PEOPLE];
} worker;

static void *bake_people(void *user)
{
    worker *self = user;
    kkh_look *look = kkh_look_create(self->pack, NULL);
    for (uint32_t person = 0; person < PEOPLE; person++) {
        const kkh_bake_options options = {.size = sizeof options, .skeleton = person % 2, .lod = person};
        kkh_measures measures;
        if (kkh_look_randomise(look, person, NULL, NULL) == KKH_OK &&
            kkh_look_measure(look, &measures, NULL) == KKH_OK)
            self->humans[person] = kkh_bake(look, &options, NULL);
    }
    kkh_look_destroy(look);
    return NULL;
}

static void many_threads_bake_the_same_people_from_one_pack(void **state)
{
    (void)state;
    kkh_pack *pack = kkh_pack_open(test_pack_path(), NULL, NULL);
    worker workers[THREADS];
    for (size_t at = 0; at < THREADS; at++) {
        workers[at] = (worker){.pack = pack};
        assert_int_equal(pthread_create(&workers[at].thread, NULL, bake_people, &workers[at]), 0);
    }
    for (size_t at = 0; at < THREADS; at++)
        assert_int_equal(pthread_join(workers[at].thread, NULL), 0);
    for (size_t at = THREADS; at-- > 0;) {
        for (size_t person = 0; person < PEOPLE; person++) {
            assert_non_null(workers[at].humans[person]);
            assert_same_body(kkh_human_body(workers[at].humans[person]),
                             kkh_human_body(workers[0].humans[person]));
            kkh_human_destroy(workers[at].humans[person]);
        }
    }
    kkh_pack_destroy(pack);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(many_threads_bake_the_same_people_from_one_pack)};
    return RUN_TESTS(tests);
}
