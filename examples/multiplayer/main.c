/* Two players meet. Each sends a share code, checks the other's, and bakes both people.
 *
 *     multiplayer PACK host PORT SEED|CODE
 *     multiplayer PACK join PORT SEED|CODE */
#include "link.h"

#include <kkhuman/kkhuman.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const kkh_limits limits = {.size = sizeof limits, .min_height = 1.4f, .max_height = 2.1f};

static bool fail(kkh_error *error, const char *message)
{
    (void)snprintf(error->message, sizeof error->message, "%s", message);
    return false;
}

/* Our own person is baked from the code too, so that we see what the other side sees. */
static bool bake_player(const char *who, const char *code, kkh_look *look, kkh_error *error)
{
    if (kkh_look_from_code(look, code, error) != KKH_OK || kkh_look_check(look, &limits, error) != KKH_OK)
        return false;
    kkh_human *human = kkh_bake(look, NULL, error);
    if (!human)
        return false;
    const kkh_body *body = kkh_human_body(human);
    char hash[KKH_BODY_HASH_SIZE];
    kkh_body_hash(body, hash);
    printf("%s: %zu characters, %u vertices, hash %s\n", who, strlen(code), body->vertex_count, hash);
    kkh_human_destroy(human);
    return true;
}

static bool meet(int link, bool is_host, const char *pack_id, const char *ours, kkh_look *look,
                 kkh_error *error)
{
    char build[128], theirs[KKH_LOOK_CODE_SIZE];
    (void)snprintf(build, sizeof build, "%s %s", pack_id, kkh_version());
    if (!link_swap(link, build, theirs, sizeof theirs))
        return fail(error, "there is no link to the other player");
    if (strcmp(build, theirs) != 0)
        return fail(error, "the other player has another pack or library, so our people would differ");
    if (!link_swap(link, ours, theirs, sizeof theirs))
        return fail(error, "the other player sent no code");
    return bake_player("host", is_host ? ours : theirs, look, error) &&
           bake_player("guest", is_host ? theirs : ours, look, error);
}

/* A code is sent as it was given, as a cheat's would be. */
static bool choose_code(const char *choice, kkh_look *look, char code[KKH_LOOK_CODE_SIZE], kkh_error *error)
{
    char *end;
    const uint64_t seed = strtoull(choice, &end, 10);
    if (*end)
        return snprintf(code, KKH_LOOK_CODE_SIZE, "%s", choice) > 0;
    const kkh_random_options options = {.size = sizeof options, .limits = &limits};
    return kkh_look_randomise(look, seed, &options, error) == KKH_OK &&
           kkh_look_to_code(look, code, KKH_LOOK_CODE_SIZE, error) == KKH_OK;
}

int main(int argc, char **argv)
{
    char *end = NULL;
    const unsigned long port = argc == 5 ? strtoul(argv[3], &end, 10) : 0;
    if (!end || *end || port > 65535 || (strcmp(argv[2], "host") != 0 && strcmp(argv[2], "join") != 0)) {
        (void)fputs("usage: multiplayer PACK host|join PORT SEED|CODE\n", stderr);
        return 2;
    }
    const bool is_host = strcmp(argv[2], "host") == 0;
    kkh_error error = {0};
    char code[KKH_LOOK_CODE_SIZE];
    kkh_pack *pack = kkh_pack_open(argv[1], NULL, &error);
    kkh_look *look = pack ? kkh_look_create(pack, &error) : NULL;
    bool met = look && choose_code(argv[4], look, code, &error);
    if (met) {
        const int link = is_host ? link_host((unsigned short)port) : link_join((unsigned short)port);
        met = meet(link, is_host, kkh_pack_get_info(pack)->id, code, look, &error);
        link_close(link);
    }
    if (!met)
        (void)fprintf(stderr, "multiplayer: %s\n", error.message);
    kkh_look_destroy(look);
    kkh_pack_destroy(pack);
    return !met;
}
