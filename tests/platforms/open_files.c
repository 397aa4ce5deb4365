/* Opens an asset folder, an .mtl and a .bin, follows links that stay inside and is refused those that lead
 * out. Plain C with no test framework, so that it runs on WASI too. open_files.sh lays out the folder. */
#include "base/file.h"

#include <kkhuman/kkhuman.h>

#include <stdio.h>
#include <string.h>

static const char *folder;
static kkh_error error;
static int failures;

#define CHECK(condition) check(condition, #condition)

static void check(bool holds, const char *condition)
{
    if (!holds)
        (void)fprintf(stderr, "open_files: failed: %s (last error: %s)\n", condition, error.message);
    failures += holds ? 0 : 1;
}

static const char *path_of(const char *name)
{
    static char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static bool save(const char *name, const char *text)
{
    return kkh_file_replace(path_of(name), text, strlen(text), &error) == KKH_OK;
}

static bool has_red_material(const char *library)
{
    char text[256];
    (void)snprintf(text, sizeof text, "mtllib %s\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", library);
    CHECK(save("inside/mesh.obj", text));
    kkh_mesh *mesh = kkh_mesh_load(path_of("alias/mesh.obj"), NULL, &error);
    const bool is_red = mesh && mesh->surfaces[0].material->colour[1] == 0.0f;
    kkh_mesh_destroy(mesh);
    return is_red;
}

static bool finds_buffer(const char *uri)
{
    char text[512];
    (void)snprintf(
        text, sizeof text,
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}],"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
        "\"buffers\": [{\"uri\": \"%s\", \"byteLength\": 36}]}",
        uri);
    CHECK(save("inside/mesh.gltf", text));
    kkh_mesh *mesh = kkh_mesh_load(path_of("inside/mesh.gltf"), NULL, &error);
    const bool found = mesh && mesh->vertex_count == 3 && mesh->positions[3] == 1.0f;
    kkh_mesh_destroy(mesh);
    return found;
}

static bool lists_only_its_own(const char *name)
{
    kkh_assets *assets = kkh_assets_open(path_of(name), NULL, &error);
    const bool is_right = kkh_assets_count(assets, KKH_ASSET_HAIRSTYLE) == 1 &&
                          kkh_assets_find(assets, KKH_ASSET_HAIRSTYLE, "own");
    kkh_assets_destroy(assets);
    return is_right;
}

int main(int count, char **arguments)
{
    if (count != 2)
        return 2;
    folder = arguments[1];
    CHECK(lists_only_its_own("inside"));
    CHECK(lists_only_its_own("alias/"));
    CHECK(has_red_material("maps/red.mtl"));
    CHECK(has_red_material("near\\red.mtl"));
    CHECK(!has_red_material("far/red.mtl"));
    CHECK(finds_buffer("maps/points.bin"));
    CHECK(finds_buffer("near/points.bin"));
    CHECK(!finds_buffer("far/points.bin") && strstr(error.message, "leads outside"));
    CHECK(!finds_buffer("maps/far.bin") && strstr(error.message, "leads outside"));
    CHECK(!finds_buffer("maps/absent.bin") && strstr(error.message, "is missing"));
    CHECK(!finds_buffer("loop"));
    CHECK(save("inside/shortcut", "new"));
#ifndef __wasi__ /* which cannot see a mode, and whose host may be root */
    CHECK(!save("inside/locked", "new") && strstr(error.message, "read-only"));
#endif
    return failures > 0 ? 1 : 0;
}
