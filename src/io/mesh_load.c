/* A mesh from a file of either kind. */
#include "io/gltf/bind_pose.h"
#include "io/gltf/scene.h"
#include "io/obj/obj_mesh.h"

typedef struct loaded_mesh {
    kkh_mesh mesh; /* first, so that its address is the owner's */
    kkh_arena arena;
} loaded_mesh;

static kkh_status read_gltf(kkh_gltf *gltf, void *user)
{
    loaded_mesh *loaded = user;
    kkh_gltf_scene scene;
    KKH_TRY(kkh_gltf_take_bind_pose(gltf));
    KKH_TRY(kkh_gltf_read_scene(gltf, &loaded->arena, false, &scene));
    loaded->mesh = scene.mesh;
    return KKH_OK;
}

static kkh_status read_mesh(kkh_load *load, loaded_mesh *loaded)
{
    KKH_TRY(kkh_is_gltf(load->bytes) ? kkh_gltf_with(load, read_gltf, loaded)
                                     : kkh_mesh_from_obj(load, &loaded->arena, &loaded->mesh));
    loaded->mesh.size = sizeof loaded->mesh;
    if (load->options.name)
        loaded->mesh.source = kkh_arena_string(&loaded->arena, load->options.name);
    return loaded->arena.failed ? kkh_fail_memory(load->error) : KKH_OK;
}

static kkh_status load_mesh(kkh_load *load, void *result)
{
    kkh_arena arena = kkh_arena_make(&load->options.allocator);
    loaded_mesh *loaded = KKH_NEW(&arena, loaded_mesh, 1);
    if (!loaded)
        return kkh_fail_memory(load->error);
    loaded->arena = arena;
    const kkh_status status = read_mesh(load, loaded);
    if (status == KKH_OK)
        *(kkh_mesh **)result = &loaded->mesh;
    else
        kkh_arena_release(&loaded->arena);
    return status;
}

kkh_mesh *kkh_mesh_load(const char *path, const kkh_load_options *options, kkh_error *error)
{
    kkh_mesh *mesh = NULL;
    (void)kkh_load_path(path, options, load_mesh, (void *)&mesh, error);
    return mesh;
}

kkh_mesh *kkh_mesh_load_memory(const void *data, size_t size, const kkh_load_options *options,
                               kkh_error *error)
{
    kkh_mesh *mesh = NULL;
    (void)kkh_load_memory(data, size, options, load_mesh, (void *)&mesh, error);
    return mesh;
}

void kkh_mesh_destroy(kkh_mesh *mesh)
{
    if (mesh)
        kkh_arena_release(&((loaded_mesh *)mesh)->arena);
}
