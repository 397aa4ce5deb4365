/* Bakes seeded people with every kernel that this machine runs, and prints the pack's id, one hash over the
 * bare people and one over the dressed. Plain C with no test framework, so that it runs on every platform.
 *
 *   bake_hash PACK                 prints the line to pin
 *   bake_hash PACK --expect FILE   fails unless FILE has that line
 *   bake_hash PACK --each          also prints each person's hash, to find where two platforms part */
#include "base/error.h"
#include "base/file.h"
#include "body/digest.h"

#include <kkhuman/kkhuman.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BARE_PEOPLE = 200,
    DRESSED_PEOPLE = 12,
    SKIPPED = 77
};

typedef struct result {
    kkh_digest pack, bare, dressed;
} result;

/* A relative, varied and given measures, and then bare again. */
static kkh_status sculpt(kkh_look *look, uint32_t person, kkh_error *error)
{
    const float metres[KKH_TAPE_COUNT] = {1.72f, 0.98f, 0.004f * (float)(person + 150), 1.02f, 0.8f};
    KKH_TRY(kkh_look_relative(look, look, look, person, 0.0f, NULL, error));
    KKH_TRY(kkh_look_vary(look, person, 0.5f, NULL, error));
    KKH_TRY(kkh_look_set_tape(look, metres, NULL, NULL, error));
    KKH_TRY(kkh_look_remove_item(look, KKH_LOOK_BEARD, NULL));
    KKH_TRY(kkh_look_remove_item(look, KKH_LOOK_MARKS, NULL));
    KKH_TRY(kkh_look_take_off(look, NULL));
    return kkh_look_set_hair(look, NULL, error);
}

static kkh_human *bake_bare(kkh_look *look, uint32_t person, kkh_error *error)
{
    const kkh_random_options shape = {.size = sizeof shape, .aspects = KKH_RANDOM_SHAPE};
    const kkh_bake_options options = {.size = sizeof options,
                                      .flags = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE};
    if (kkh_look_randomise(look, person, &shape, error) != KKH_OK)
        return NULL;
    return person % 40 != 39 || sculpt(look, person, error) == KKH_OK ? kkh_bake(look, &options, error)
                                                                      : NULL;
}

/* The dozen cover both skeletons, the T pose, tangents, every level of detail and, if it can, face shapes. */
static kkh_human *bake_dressed(const kkh_pack *pack, kkh_look *look, uint32_t person, kkh_error *error)
{
    const bool has_face_shapes = person == BARE_PEOPLE && kkh_pack_get_info(pack)->pose_unit_count > 0;
    const kkh_bake_options options = {.size = sizeof options,
                                      .flags = (person % 3 == 0 ? KKH_BAKE_TANGENTS : 0U) |
                                               (has_face_shapes ? KKH_BAKE_FACE_SHAPES : 0U),
                                      .skeleton = person % 2 ? KKH_SKELETON_UAL : KKH_SKELETON_MAKEHUMAN,
                                      .rest_pose = person % 4 == 3 ? KKH_REST_T : KKH_REST_AS_MODELLED,
                                      .lod = person < BARE_PEOPLE + 9 ? 0 : person - (BARE_PEOPLE + 8)};
    uint64_t seed = (uint64_t)person << 8;
    for (int tries = 0; tries < 256; tries++) {
        if (kkh_look_randomise(look, seed++, NULL, error) != KKH_OK)
            return NULL;
        if (kkh_look_get_hair(look)[0] && kkh_look_get_garment(look, 0, NULL))
            return kkh_bake(look, &options, error);
    }
    (void)kkh_fail(error, KKH_ERROR_NOT_FOUND, "no random person has both hair and clothes");
    return NULL;
}

static bool add_person(const kkh_pack *pack, uint32_t person, bool prints_each, kkh_sha256 *hash,
                       kkh_error *error)
{
    kkh_look *look = kkh_look_create(pack, error);
    if (!look)
        return false;
    kkh_human *human =
        person < BARE_PEOPLE ? bake_bare(look, person, error) : bake_dressed(pack, look, person, error);
    kkh_look_destroy(look);
    if (!human)
        return false;
    const kkh_digest digest = kkh_body_digest(kkh_human_body(human));
    kkh_human_destroy(human);
    kkh_sha256_add(hash, digest.hex, sizeof digest.hex);
    if (prints_each)
        printf("person %u %s\n", (unsigned)person, digest.hex);
    return true;
}

static bool hash_with(kkh_kernel kernel, const char *path, bool prints_each, result *hashes, kkh_error *error)
{
    const kkh_pack_options options = {.size = sizeof options, .kernel = kernel};
    kkh_pack *pack = kkh_pack_open(path, &options, error);
    if (!pack)
        return false;
    kkh_sha256 bare = kkh_sha256_begin();
    kkh_sha256 dressed = kkh_sha256_begin();
    bool baked = true;
    for (uint32_t person = 0; baked && person < BARE_PEOPLE + DRESSED_PEOPLE; person++)
        baked = add_person(pack, person, prints_each, person < BARE_PEOPLE ? &bare : &dressed, error);
    (void)snprintf(hashes->pack.hex, sizeof hashes->pack.hex, "%s", kkh_pack_get_info(pack)->id);
    hashes->bare = kkh_sha256_end(&bare);
    hashes->dressed = kkh_sha256_end(&dressed);
    kkh_pack_destroy(pack);
    return baked;
}

static int fail(const char *message)
{
    (void)fprintf(stderr, "bake_hash: %s\n", message);
    return 1;
}

static int compare_with_pinned(const char *path, const result *hashes, const char *line)
{
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_bytes pinned;
    kkh_error error;
    int status = 0;
    if (kkh_file_read(path, 1 << 16, &arena, &pinned, &error) != KKH_OK) {
        status = fail(error.message);
    } else if (!strstr((const char *)pinned.data, hashes->pack.hex)) {
        (void)fail("no hashes are pinned for this pack");
        status = getenv("KKH_NO_SKIPS") ? 1 : SKIPPED;
    } else if (!strstr((const char *)pinned.data, line)) {
        status = fail("the bakes differ from the pinned ones. If that is meant: ./run pin bakes");
    }
    kkh_arena_release(&arena);
    return status;
}

int main(int count, char **arguments)
{
    const bool expects = count == 4 && strcmp(arguments[2], "--expect") == 0;
    const bool prints_each = count == 3 && strcmp(arguments[2], "--each") == 0;
    if (count != 2 && !expects && !prints_each)
        return fail("usage: bake_hash PACK [--expect FILE | --each]");

    result scalar = {0};
    for (kkh_kernel kernel = KKH_KERNEL_SCALAR; kkh_kernel_name(kernel); kernel = (kkh_kernel)(kernel + 1)) {
        if (!kkh_kernel_available(kernel))
            continue;
        result hashes = {0};
        kkh_error error;
        if (!hash_with(kernel, arguments[1], prints_each, &hashes, &error))
            return fail(error.message);
        (void)fprintf(stderr, "%-6s bare %.16s dressed %.16s\n", kkh_kernel_name(kernel), hashes.bare.hex,
                      hashes.dressed.hex);
        if (kernel == KKH_KERNEL_SCALAR)
            scalar = hashes;
        else if (memcmp(&hashes, &scalar, sizeof scalar) != 0)
            return fail("this kernel's bakes differ from the scalar ones");
    }

    char line[256];
    (void)snprintf(line, sizeof line, "pack %s bare %s dressed %s", scalar.pack.hex, scalar.bare.hex,
                   scalar.dressed.hex);
    puts(line);
    return expects ? compare_with_pinned(arguments[3], &scalar, line) : 0;
}
