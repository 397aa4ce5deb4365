/* Bakes seeded people with every kernel that this machine runs, and prints the pack's id, one hash over the
 * bare people and one over the dressed. Plain C with no test framework, so that it runs on every platform.
 *
 *   bake_hash PACK                 prints the line to pin
 *   bake_hash PACK --expect FILE   fails unless FILE has that line
 *   bake_hash PACK --each          also prints the hash after each array, to find where two platforms part */
#include "base/error.h"
#include "base/file.h"
#include "base/sha256.h"

#include <kkhuman/kkhuman.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BARE_PEOPLE = 200,
    DRESSED_PEOPLE = 12,
    SKIPPED = 77
};

typedef struct hasher {
    kkh_sha256 hash;
    uint32_t person;
    bool prints_each;
} hasher;

typedef struct result {
    kkh_digest pack, bare, dressed;
} result;

/* Every platform that we test is little-endian, so arrays are hashed as they lie. */
static void add(hasher *to, const char *name, const void *items, size_t count, size_t size)
{
    if (!items)
        return;
    kkh_sha256_add(&to->hash, items, count * size);
    if (to->prints_each) {
        kkh_sha256 so_far = to->hash;
        printf("person %u %s %.16s\n", (unsigned)to->person, name, kkh_sha256_end(&so_far).hex);
    }
}

static void add_skinned_mesh(hasher *to, const kkh_body *body)
{
    const kkh_rig *rig = body->rig;
    add(to, "positions", body->positions, body->vertex_count, 3 * sizeof(float));
    add(to, "normals", body->normals, body->vertex_count, 3 * sizeof(float));
    add(to, "joints", body->joints, body->vertex_count, 4 * sizeof(uint16_t));
    add(to, "weights", body->weights, body->vertex_count, 4 * sizeof(float));
    add(to, "indices", body->indices, body->index_count, sizeof(uint32_t));
    add(to, "parents", rig->parents, rig->joint_count, sizeof(uint32_t));
    add(to, "rest", rig->rest, rig->joint_count, sizeof(kkh_transform));
    add(to, "inverse_bind", rig->inverse_bind, rig->joint_count, 16 * sizeof(float));
}

static void add_appearance(hasher *to, const kkh_body *body)
{
    add(to, "uvs", body->uvs, body->vertex_count, 2 * sizeof(float));
    add(to, "tangents", body->tangents, body->vertex_count, 4 * sizeof(float));
    add(to, "colours", body->colours, body->vertex_count, 4);
    for (uint32_t i = 0; i < body->surface_count; i++) {
        const kkh_material *material = body->surfaces[i].material;
        add(to, "material", material->colour, 4, sizeof(float));
        if (material->colour_image)
            add(to, "image", material->colour_image->data, material->colour_image->size, 1);
    }
    for (uint32_t i = 0; i < body->morph_count; i++)
        add(to, "morph", body->morphs[i].position_offsets, body->morphs[i].count, 3 * sizeof(float));
}

static kkh_human *bake_bare(kkh_look *look, uint32_t person, kkh_error *error)
{
    const kkh_random_options shape = {.size = sizeof shape, .aspects = KKH_RANDOM_SHAPE};
    const kkh_bake_options options = {.size = sizeof options,
                                      .flags = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE};
    return kkh_look_randomise(look, person, &shape, error) == KKH_OK ? kkh_bake(look, &options, error) : NULL;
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

static bool hash_people(const kkh_pack *pack, hasher *to, uint32_t end, kkh_digest *digest, kkh_error *error)
{
    to->hash = kkh_sha256_begin();
    for (; to->person < end; to->person++) {
        const bool is_bare = to->person < BARE_PEOPLE;
        kkh_look *look = kkh_look_create(pack, error);
        if (!look)
            return false;
        kkh_human *human =
            is_bare ? bake_bare(look, to->person, error) : bake_dressed(pack, look, to->person, error);
        kkh_look_destroy(look);
        if (!human)
            return false;
        add_skinned_mesh(to, kkh_human_body(human));
        if (!is_bare)
            add_appearance(to, kkh_human_body(human));
        kkh_human_destroy(human);
    }
    *digest = kkh_sha256_end(&to->hash);
    return true;
}

static bool hash_with(kkh_kernel kernel, const char *path, bool prints_each, result *hashes, kkh_error *error)
{
    const kkh_pack_options options = {.size = sizeof options, .kernel = kernel};
    kkh_pack *pack = kkh_pack_open(path, &options, error);
    if (!pack)
        return false;
    hasher to = {.prints_each = prints_each};
    (void)snprintf(hashes->pack.hex, sizeof hashes->pack.hex, "%s", kkh_pack_get_info(pack)->id);
    const bool baked = hash_people(pack, &to, BARE_PEOPLE, &hashes->bare, error) &&
                       hash_people(pack, &to, BARE_PEOPLE + DRESSED_PEOPLE, &hashes->dressed, error);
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
