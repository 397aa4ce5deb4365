/* Fifty random players join, from their codes to finished characters with faces, clothes and hair. Each is
 * kept until the next round replaces it. */
#include "bench.h"

enum {
    PLAYERS = 50
};

typedef struct lobby {
    kkh_look *look;
    kkh_bake_options options;
    char codes[PLAYERS][KKH_LOOK_CODE_SIZE];
    kkh_human *humans[PLAYERS];
} lobby;

static void join(void *user, uint32_t turn)
{
    (void)turn;
    lobby *room = user;
    kkh_error error;
    for (size_t player = 0; player < PLAYERS; player++) {
        bench_require(kkh_look_from_code(room->look, room->codes[player], &error) == KKH_OK, &error);
        kkh_human_destroy(room->humans[player]);
        room->humans[player] = kkh_bake(room->look, &room->options, &error);
        bench_require(room->humans[player] != NULL, &error);
    }
}

static double join_us(lobby *room)
{
    return bench_compare((bench_work){join, room}, (bench_work){NULL, NULL}).ours_us;
}

void bench_join_dressed(bench *run)
{
    if (!bench_wants(run, "join_dressed"))
        return;
    kkh_error error;
    lobby room = {.look = kkh_look_create(run->pack, &error), .options.size = sizeof room.options};
    for (uint32_t player = 0; player < PLAYERS; player++)
        bench_require(room.look && kkh_look_randomise(room.look, player + 1, NULL, &error) == KKH_OK &&
                          kkh_look_to_code(room.look, room.codes[player], KKH_LOOK_CODE_SIZE, &error) ==
                              KKH_OK,
                      &error);
    const double start = bench_now_us();
    join(&room, 0);
    const double first = bench_now_us() - start;
    const double warm = join_us(&room);
    bench_report(run, "join_dressed", (bench_times){warm, 0.0}, 0);
    bench_figure(run, "player_us", warm / PLAYERS);
    /* The first round also cuts each garment and draws each texture, which the pack then keeps. */
    bench_figure(run, "first_round_us", first);
    room.options.lod = 2;
    bench_figure(run, "lod2_player_us", join_us(&room) / PLAYERS);
    for (size_t player = 0; player < PLAYERS; player++)
        kkh_human_destroy(room.humans[player]);
    kkh_look_destroy(room.look);
}
