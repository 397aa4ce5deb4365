#include "pack/archive_mesh.h"

#include "pack/archive_numbers.h"

#include <math.h>
#include <string.h>

/* A triangle's code is a byte: how long ago the edge that it stands on was opened, times CORNER_KINDS, plus
 * where its third corner is. */
enum {
    NEW_CORNER,
    CORNER_BEFORE, /* the next along the open border, one way or the other */
    CORNER_AFTER,
    STATED_CORNER,
    CORNER_KINDS,
    REMEMBERED_EDGES = 64,
    UNJOINED = (REMEMBERED_EDGES - 1) * CORNER_KINDS /* all three corners are stated */
};

typedef struct open_edge {
    uint16_t from, to, beyond;
} open_edge;

/* What the reader and the writer both know of the triangles so far. */
typedef struct border {
    uint32_t vertex_count; /* that have been used */
    uint16_t *next;        /* for each vertex, along the edges that last had no triangle beyond them */
    uint16_t *previous;
    kkh_predictor *predictors;
    uint32_t edge_count;
    open_edge edges[REMEMBERED_EDGES];
} border;

static inline void start_at_lowest(uint32_t a, uint32_t b, uint32_t c, uint32_t *corners)
{
    const uint32_t turning[5] = {a, b, c, a, b};
    const size_t first = (size_t)((b < a) & (b < c)) + 2 * (size_t)((c < a) & (c < b));
    for (size_t at = 0; at < 3; at++)
        corners[at] = turning[first + at];
}

static bool share_an_edge(const uint32_t *a, const uint32_t *b)
{
    unsigned shared = 0;
    for (size_t at = 0; at < 3; at++)
        shared += (unsigned)(a[at] == b[0]) + (a[at] == b[1]) + (a[at] == b[2]);
    return shared >= 2;
}

/* Among the next few triangles, the one that joins the latest of those before; or else the first. */
static size_t best_joined(const uint32_t *indices, size_t first, size_t count)
{
    enum {
        LOOK_BACK = 24,
        LOOK_AHEAD = 8
    };
    for (size_t back = 1; back <= LOOK_BACK && back <= first; back++)
        for (size_t at = first; at < first + LOOK_AHEAD && at < count; at++)
            if (share_an_edge(indices + 3 * (first - back), indices + 3 * at))
                return at;
    return first;
}

void kkh_join_up_triangles(uint32_t *indices, uint32_t index_count)
{
    for (size_t first = 0; first < index_count / 3; first++) {
        const size_t best = best_joined(indices, first, index_count / 3);
        uint32_t corners[3];
        memcpy(corners, indices + 3 * best, sizeof corners);
        memmove(indices + 3 * (first + 1), indices + 3 * first, (best - first) * sizeof corners);
        memcpy(indices + 3 * first, corners, sizeof corners);
    }
}

uint32_t kkh_number_by_first_use(uint32_t *indices, uint32_t index_count, uint32_t vertex_count,
                                 uint32_t *scratch, uint32_t *old_numbers)
{
    uint32_t *numbers = memset(scratch, 0xFF, vertex_count * sizeof *scratch);
    uint32_t count = 0;
    for (uint32_t *corners = indices; corners < indices + index_count; corners += 3) {
        const size_t first = numbers[corners[1]] != KKH_NONE ? 1 : numbers[corners[2]] != KKH_NONE ? 2 : 0;
        for (size_t step = 0; step < 3; step++) {
            const uint32_t vertex = corners[(first + step) % 3];
            if (numbers[vertex] != KKH_NONE)
                continue;
            numbers[vertex] = count;
            old_numbers[count++] = vertex;
        }
        start_at_lowest(numbers[corners[0]], numbers[corners[1]], numbers[corners[2]], corners);
    }
    return count;
}

static inline open_edge edge_ago(const border *known, uint32_t age)
{
    return known->edges[(known->edge_count - 1 - age) % REMEMBERED_EDGES];
}

static inline void add_edge(border *known, uint32_t from, uint32_t to, uint32_t beyond)
{
    if (known->next[to] == from || known->previous[from] == to)
        return;
    known->next[from] = (uint16_t)to;
    known->previous[to] = (uint16_t)from;
    known->edges[known->edge_count++ % REMEMBERED_EDGES] =
        (open_edge){(uint16_t)from, (uint16_t)to, (uint16_t)beyond};
}

/* Adds the triangle that stands on an edge, and runs against it. */
static inline void join(border *known, uint32_t age, uint32_t corner)
{
    const open_edge edge = edge_ago(known, age);
    if (corner == known->vertex_count)
        known->predictors[known->vertex_count++] =
            (kkh_predictor){edge.from > edge.to ? edge.from : edge.to,
                            edge.from > edge.to ? edge.to : edge.from, edge.beyond};
    known->edge_count -= age == 0;
    add_edge(known, edge.from, corner, edge.to);
    add_edge(known, corner, edge.to, edge.from);
}

static void add_unjoined(border *known, const uint32_t corners[3])
{
    for (size_t at = 0; at < 3; at++) {
        const uint16_t near = (uint16_t)(at > 0 ? corners[at - 1] : corners[0] - (corners[0] > 0));
        if (corners[at] == known->vertex_count)
            known->predictors[known->vertex_count++] = (kkh_predictor){near, near, near};
    }
    for (size_t at = 0; at < 3; at++)
        add_edge(known, corners[at], corners[(at + 1) % 3], corners[(at + 2) % 3]);
}

static uint8_t write_triangle(kkh_writer *out, border *known, const uint32_t corners[3])
{
    for (uint32_t age = 0; age < UNJOINED / CORNER_KINDS; age++) {
        const open_edge edge = edge_ago(known, age);
        for (size_t at = 0; at < 3; at++) {
            if (corners[at] != edge.to || corners[(at + 1) % 3] != edge.from)
                continue;
            const uint32_t corner = corners[(at + 2) % 3];
            const uint32_t kind = corner == known->vertex_count          ? NEW_CORNER
                                  : corner == known->previous[edge.from] ? CORNER_BEFORE
                                  : corner == known->next[edge.to]       ? CORNER_AFTER
                                                                         : STATED_CORNER;
            if (kind == STATED_CORNER)
                kkh_write_number(out, known->vertex_count - corner);
            join(known, age, corner);
            return (uint8_t)(age * CORNER_KINDS + kind);
        }
    }
    uint32_t used = known->vertex_count;
    for (size_t at = 0; at < 3; at++) {
        kkh_write_number(out, used - corners[at]);
        used += corners[at] == used;
    }
    add_unjoined(known, corners);
    return UNJOINED;
}

static void write_triangles(kkh_archive *archive, border *known, const uint32_t *indices, size_t count)
{
    kkh_writer *out = archive->out;
    kkh_archive_break(archive);
    const size_t codes = out->size;
    (void)kkh_write_space(out, count);
    kkh_archive_break(archive);
    for (size_t at = 0; at < count; at++) {
        const uint8_t code = write_triangle(out, known, indices + 3 * at);
        if (!out->arena.failed)
            out->data[codes + at] = code;
    }
}

static bool read_unjoined(kkh_reader *in, border *known, uint32_t vertex_count, uint32_t corners[3])
{
    uint32_t used = known->vertex_count;
    for (size_t at = 0; at < 3; at++) {
        corners[at] = used - kkh_read_number(in);
        if (corners[at] > used || corners[at] >= vertex_count)
            return false;
        used += corners[at] == used;
    }
    add_unjoined(known, corners);
    return true;
}

static bool read_triangles(kkh_reader *in, border *known, uint32_t vertex_count, uint32_t *indices,
                           size_t count)
{
    const uint8_t *codes = kkh_read_bytes(in, count, 1);
    for (size_t at = 0; codes && at < count; at++) {
        if (codes[at] >= UNJOINED) {
            if (!read_unjoined(in, known, vertex_count, indices + 3 * at))
                return false;
            continue;
        }
        const uint32_t age = codes[at] / CORNER_KINDS, kind = codes[at] % CORNER_KINDS;
        const open_edge edge = edge_ago(known, age);
        const uint32_t choices[] = {known->vertex_count, known->previous[edge.from], known->next[edge.to]};
        const uint32_t corner = kind == STATED_CORNER ? choices[0] - kkh_read_number(in) : choices[kind];
        if (corner > known->vertex_count || corner >= vertex_count)
            return false;
        start_at_lowest(edge.to, edge.from, corner, indices + 3 * at);
        join(known, age, corner);
    }
    return !in->overrun;
}

const kkh_predictor *kkh_archive_triangles(kkh_archive *archive, kkh_arena *arena, uint32_t *indices,
                                           uint32_t index_count, uint32_t vertex_count)
{
    kkh_archive_require(archive, index_count % 3 == 0 && vertex_count <= KKH_MAX_ARCHIVED_VERTICES);
    if (archive->failed)
        return NULL;
    const size_t room = (size_t)vertex_count + 1; /* the edges start as if at vertex 0 */
    border known = {.next = KKH_NEW_RAW(arena, uint16_t, 2 * room),
                    .predictors = KKH_NEW_RAW(arena, kkh_predictor, room)};
    archive->failed = archive->out_of_memory = !known.next || !known.predictors;
    if (archive->failed)
        return NULL;
    memset(known.next, 0xFF, 2 * room * sizeof *known.next);
    known.previous = known.next + room;
    if (archive->out)
        write_triangles(archive, &known, indices, index_count / 3);
    else
        kkh_archive_require(archive,
                            read_triangles(&archive->in, &known, vertex_count, indices, index_count / 3));
    kkh_archive_require(archive, known.vertex_count == vertex_count);
    return archive->failed ? NULL : known.predictors;
}

typedef enum prediction {
    NOTHING,
    NEAR_VALUE,
    MEAN,          /* of the edge's ends */
    PARALLELOGRAM, /* for what changes evenly over the surface */
    HALF_WAY,      /* between those two, for what is rough as well */
    BOUNDED,       /* the parallelogram's, kept between the ends, for what changes in steps */
    PREDICTIONS
} prediction;

/* Sums wrap, since a damaged file's values may be anything until its column has been read. */
static inline uint32_t predict(prediction how, const int32_t *values, kkh_predictor from)
{
    const int32_t near = values[from.near], far = values[from.far];
    const uint32_t ends = (uint32_t)near + (uint32_t)far;
    const uint32_t beyond = (uint32_t)values[from.beyond];
    const uint32_t bias = 4 * KKH_MAX_ARCHIVED_VALUE; /* so that negative values divide as the others do */
    switch (how) {
    case NEAR_VALUE:
        return (uint32_t)near;
    case MEAN:
        return (ends + 2 * bias) / 2 - bias;
    case PARALLELOGRAM:
        return ends - beyond;
    case HALF_WAY:
        return (3 * ends - 2 * beyond + 4 * bias + 2) / 4 - bias;
    case BOUNDED: {
        const int32_t low = near < far ? near : far, high = near < far ? far : near;
        const int32_t raised = (int32_t)(ends - beyond) < low ? low : (int32_t)(ends - beyond);
        return (uint32_t)(raised > high ? high : raised);
    }
    default:
        return 0;
    }
}

/* The first vertex has nothing before it. */
static inline uint32_t miss_of(prediction how, const kkh_vertex_list *list, const int32_t *values, size_t at)
{
    const uint32_t vertex = list->vertices[at];
    return kkh_zigzag((uint32_t)values[vertex] -
                      (vertex > 0 ? predict(how, values, list->predictors[vertex]) : 0));
}

/* Less for misses that are mostly alike, and so pack into few bits: their entropy, roughly. */
static uint64_t cost_of(prediction how, const kkh_vertex_list *list, const int32_t *values)
{
    uint32_t counts[128] = {0};
    uint64_t cost = 0;
    for (size_t at = 0; at < list->count; at++) {
        const uint32_t miss = miss_of(how, list, values, at);
        counts[miss % KKH_COUNT_OF(counts)]++;
        cost += miss < KKH_COUNT_OF(counts) ? 0 : 4 * 6;
    }
    for (size_t miss = 0; miss < KKH_COUNT_OF(counts); miss++) {
        const double odds = counts[miss] > 0 ? (double)list->count / counts[miss] : 1.0;
        int quarter_bits = 0;
        (void)frexp(odds * odds * odds * odds, &quarter_bits);
        cost += (uint64_t)counts[miss] * (uint64_t)quarter_bits;
    }
    return cost;
}

static void write_values(kkh_archive *archive, const kkh_vertex_list *list, const int32_t *values)
{
    prediction best = NOTHING;
    uint64_t least = UINT64_MAX;
    for (prediction how = NOTHING; how < PREDICTIONS; how++) {
        const uint64_t cost = cost_of(how, list, values);
        best = cost < least ? how : best;
        least = cost < least ? cost : least;
    }
    kkh_write_number(archive->out, best);
    for (size_t at = 0; at < list->count; at++)
        kkh_write_number(archive->out, miss_of(best, list, values, at));
}

/* `how` is a constant wherever this is inlined, which makes a loop for each. */
static inline bool read_values(kkh_reader *reader, prediction how, kkh_vertex_list list, int32_t *values,
                               uint32_t least, uint32_t span)
{
    kkh_reader in = *reader; /* a copy, which can stay in registers */
    bool outside = false;
    for (size_t at = 0; at < list.count; at++) {
        const uint32_t vertex = list.vertices[at];
        const uint32_t value =
            predict(how, values, list.predictors[vertex]) + kkh_unzigzag(kkh_read_number(&in));
        outside |= value - least > span;
        values[vertex] = (int32_t)value;
    }
    *reader = in;
    return !outside && !in.overrun;
}

void kkh_archive_vertex_values(kkh_archive *archive, const kkh_vertex_list *list, int32_t *values,
                               int32_t least, int32_t most)
{
    if (archive->failed || list->count == 0)
        return;
    kkh_archive_require(archive,
                        least <= most && least >= -KKH_MAX_ARCHIVED_VALUE && most <= KKH_MAX_ARCHIVED_VALUE);
    const uint32_t low = (uint32_t)least, span = (uint32_t)most - low;
    if (archive->out) {
        for (size_t at = 0; at < list->count; at++)
            kkh_archive_require(archive, (uint32_t)values[list->vertices[at]] - low <= span);
        write_values(archive, list, values);
        return;
    }
    kkh_reader *in = &archive->in;
    const uint32_t how = kkh_read_number(in);
    kkh_archive_require(archive, how == NEAR_VALUE ? read_values(in, NEAR_VALUE, *list, values, low, span)
                                 : how == MEAN     ? read_values(in, MEAN, *list, values, low, span)
                                 : how == PARALLELOGRAM
                                     ? read_values(in, PARALLELOGRAM, *list, values, low, span)
                                 : how == HALF_WAY ? read_values(in, HALF_WAY, *list, values, low, span)
                                 : how == BOUNDED  ? read_values(in, BOUNDED, *list, values, low, span)
                                                   : read_values(in, NOTHING, *list, values, low, span));
}

static void read_misses(kkh_reader *reader, kkh_vertex_list list, int32_t *values)
{
    kkh_reader in = *reader;
    for (size_t at = 0; at < list.count; at++)
        values[list.vertices[at]] = (int32_t)kkh_unzigzag(kkh_read_number(&in));
    *reader = in;
}

/* Each value waits for the ones before it in its column, so going across the columns keeps the CPU busy. */
static bool add_bounded_predictions(kkh_vertex_list list, const kkh_vertex_column *columns, size_t count)
{
    for (size_t at = 0; at < list.count; at++) {
        const uint32_t vertex = list.vertices[at];
        const kkh_predictor from = list.predictors[vertex];
        for (size_t column = 0; vertex > 0 && column < count; column++) {
            int32_t *values = columns[column].values;
            values[vertex] = (int32_t)((uint32_t)values[vertex] + predict(BOUNDED, values, from));
        }
    }
    unsigned outside = 0;
    for (const kkh_vertex_column *column = columns; column < columns + count; column++)
        for (size_t vertex = 0; vertex < list.count; vertex++)
            outside |=
                (unsigned)(column->values[vertex] < column->least) | (column->values[vertex] > column->most);
    return !outside;
}

void kkh_archive_vertex_columns(kkh_archive *archive, const kkh_vertex_list *list,
                                const kkh_vertex_column *columns, size_t count)
{
    KKH_ASSERT(count <= KKH_MOST_COLUMNS &&
               (list->count == 0 || list->vertices[list->count - 1] == list->count - 1));
    kkh_vertex_column bounded[KKH_MOST_COLUMNS]; /* as most are */
    size_t bounded_count = 0;
    for (const kkh_vertex_column *column = columns; column < columns + count && list->count > 0; column++) {
        if (!column->is_like_last)
            kkh_archive_break(archive);
        kkh_reader ahead = archive->in;
        if (archive->out || archive->failed || kkh_read_number(&ahead) != BOUNDED) {
            kkh_archive_vertex_values(archive, list, column->values, column->least, column->most);
            continue;
        }
        read_misses(&ahead, *list, column->values);
        archive->in = ahead;
        bounded[bounded_count++] = *column;
    }
    if (!archive->failed && bounded_count > 0)
        kkh_archive_require(archive,
                            !archive->in.overrun && add_bounded_predictions(*list, bounded, bounded_count));
}
