#include "wearing.h"

#include <pthread.h>

enum {
    BAKERS = 4
};

static void *bake(void *user)
{
    const fitting_room *room = user;
    return kkh_bake(room->look, &room->options, NULL);
}

static void threads_may_all_be_first_to_wear_an_asset(void **state)
{
    (void)state;
    fitting_room room;
    room_open(&room, test_pack(), NULL, NULL);
    room_wear(&room, "patch");
    assert_int_equal(kkh_look_set_hair(room.look, "tuft", NULL), KKH_OK);
    pthread_t threads[BAKERS];
    void *humans[BAKERS];
    for (size_t at = 0; at < BAKERS; at++)
        assert_int_equal(pthread_create(&threads[at], NULL, bake, &room), 0);
    for (size_t at = 0; at < BAKERS; at++)
        assert_int_equal(pthread_join(threads[at], &humans[at]), 0);
    room_bake(&room);
    for (size_t at = 0; at < BAKERS; at++) {
        assert_true(bodies_are_equal(kkh_human_body(humans[at]), room.body));
        kkh_human_destroy(humans[at]);
    }
    room_close(&room);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_may_all_be_first_to_wear_an_asset)};
    return RUN_TESTS(tests);
}
