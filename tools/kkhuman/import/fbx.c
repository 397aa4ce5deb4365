#include "import/decoders.h"

#ifdef KKH_WITH_ASSIMP

#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

static const struct aiScene *import_scene(kkh_bytes file)
{
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    /* With pivots kept, which is the default, a Mixamo clip comes out with its legs folded over its head. */
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    /* The exporter joins equal vertices, but only if the importer has not. */
    const unsigned steps = aiProcess_Triangulate | aiProcess_SortByPType | aiProcess_GlobalScale;
    const struct aiScene *scene = aiImportFileFromMemoryWithProperties(
        (const char *)file.data, (unsigned)file.size, steps, "fbx", properties);
    aiReleasePropertyStore(properties);
    return scene;
}

/* Keeps the first four in falling order. The fifth place takes what drops out. */
static void insert_weight(uint16_t joints[5], float weights[5], uint16_t joint, float weight)
{
    size_t slot = 4;
    for (; slot > 0 && weights[slot - 1] < weight; slot--) {
        joints[slot] = joints[slot - 1];
        weights[slot] = weights[slot - 1];
    }
    joints[slot] = joint;
    weights[slot] = weight;
}

/* Assimp's exporter keeps a vertex's first four weights, not its strongest, and its own step for this also
 * removes the joints that move no skin. */
static bool keep_strongest_weights(kkh_arena *arena, const struct aiMesh *mesh)
{
    uint16_t(*joints)[5] = kkh_arena_zeroed(arena, mesh->mNumVertices, sizeof *joints);
    float(*weights)[5] = kkh_arena_zeroed(arena, mesh->mNumVertices, sizeof *weights);
    if (!joints || !weights)
        return false;
    for (unsigned bone = 0; bone < mesh->mNumBones; bone++) {
        for (unsigned at = 0; at < mesh->mBones[bone]->mNumWeights; at++) {
            const struct aiVertexWeight given = mesh->mBones[bone]->mWeights[at];
            if (given.mVertexId < mesh->mNumVertices)
                insert_weight(joints[given.mVertexId], weights[given.mVertexId], (uint16_t)bone,
                              given.mWeight);
        }
    }
    for (unsigned bone = 0; bone < mesh->mNumBones; bone++) {
        struct aiBone *own = mesh->mBones[bone];
        unsigned kept = 0;
        for (unsigned at = 0; at < own->mNumWeights; at++) {
            const unsigned vertex = own->mWeights[at].mVertexId;
            for (size_t slot = 0; vertex < mesh->mNumVertices && slot < 4; slot++) {
                const float *four = weights[vertex];
                if (joints[vertex][slot] != bone || four[slot] <= 0.0f)
                    continue;
                own->mWeights[kept++] =
                    (struct aiVertexWeight){vertex, four[slot] / (four[0] + four[1] + four[2] + four[3])};
                joints[vertex][slot] = UINT16_MAX; /* a file may list a vertex twice */
                break;
            }
        }
        own->mNumWeights = kept;
    }
    return true;
}

static kkh_status export_scene(kkh_arena *arena, const struct aiScene *scene, kkh_bytes *glb,
                               kkh_error *error)
{
    for (unsigned mesh = 0; mesh < scene->mNumMeshes; mesh++)
        if (!keep_strongest_weights(arena, scene->mMeshes[mesh]))
            return kkh_fail_memory(error);
    const struct aiExportDataBlob *blob = aiExportSceneToBlob(scene, "glb2", 0);
    if (!blob)
        return kkh_fail(error, KKH_ERROR_FORMAT, "Assimp read it, but cannot write it as glTF");
    *glb = (kkh_bytes){kkh_arena_copy(arena, blob->data, blob->size, 1), blob->size};
    aiReleaseExportBlob(blob);
    return glb->data ? KKH_OK : kkh_fail_memory(error);
}

kkh_status cli_decode_fbx(kkh_arena *arena, kkh_bytes file, kkh_bytes *glb, kkh_error *error)
{
    const struct aiScene *scene = import_scene(file);
    if (!scene)
        return kkh_fail(error, KKH_ERROR_FORMAT,
                        "it is an FBX file with nothing in it that can be read; Assimp says: %s",
                        aiGetErrorString());
    const kkh_status status =
        scene->mNumMeshes == 0 && scene->mNumAnimations == 0
            ? kkh_fail(error, KKH_ERROR_FORMAT, "it is an FBX file with nothing in it: no mesh and no clip")
            : export_scene(arena, scene, glb, error);
    aiReleaseImport(scene);
    return status;
}

#else

kkh_status cli_decode_fbx(kkh_arena *arena, kkh_bytes file, kkh_bytes *glb, kkh_error *error)
{
    (void)arena;
    (void)file;
    (void)glb;
    return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "FBX" CLI_LACKS_ASSIMP);
}

#endif
