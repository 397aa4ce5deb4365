/* Archiving a mesh: its triangles by how each joins an earlier one, and then its vertices' values as what
 * their neighbours fail to predict. */
#ifndef KKH_PACK_ARCHIVE_MESH_H
#define KKH_PACK_ARCHIVE_MESH_H

#include "pack/archive.h"

enum {
    KKH_MAX_ARCHIVED_VERTICES = 65535,
    KKH_MAX_ARCHIVED_VALUE = 1 << 24
};

/* Earlier vertices around one: the ends of the edge on which its first triangle stands, the later end first,
 * and the corner beyond that edge. */
typedef struct kkh_predictor {
    uint16_t near, far, beyond;
} kkh_predictor;

/* Shuffles triangles that are near each other in the list, so that most stand on an edge of the one before.
 */
void kkh_join_up_triangles(uint32_t *indices, uint32_t index_count);

/* Numbers the vertices as the triangles first use them, and starts each triangle at its lowest, which is the
 * form that can be archived. Writes each new number's old one to `old_numbers`, and returns their count.
 * `scratch` has room for `vertex_count`. */
uint32_t kkh_number_by_first_use(uint32_t *indices, uint32_t index_count, uint32_t vertex_count,
                                 uint32_t *scratch, uint32_t *old_numbers);

/* Returns each vertex's predictor, in `arena`, or NULL after a failure. */
const kkh_predictor *kkh_archive_triangles(kkh_archive *archive, kkh_arena *arena, uint32_t *indices,
                                           uint32_t index_count, uint32_t vertex_count);

/* Some of a mesh's vertices, in rising order. */
typedef struct kkh_vertex_list {
    const kkh_predictor *predictors; /* of them all */
    uint32_t count;
    const uint16_t *vertices;
} kkh_vertex_list;

/* The listed vertices' entries in `values`. The others must be 0, and when reading all must start so.
 * It makes no kkh_archive_break, since only the caller knows which columns are alike. */
void kkh_archive_vertex_values(kkh_archive *archive, const kkh_vertex_list *list, int32_t *values,
                               int32_t least, int32_t most);

enum {
    KKH_MOST_COLUMNS = 24
};

typedef struct kkh_vertex_column {
    int32_t *values;
    int32_t least, most;
    bool is_like_last; /* so that no break comes between them */
} kkh_vertex_column;

/* The same for several columns of every vertex, which is quicker to read. */
void kkh_archive_vertex_columns(kkh_archive *archive, const kkh_vertex_list *list,
                                const kkh_vertex_column *columns, size_t count);

#endif
