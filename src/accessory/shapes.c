#include "accessory/shapes.h"

#include "accessory/finish.h"
#include "geometry/triangles.h"

#define DEGREE (KKH_PI / 180.0f)
#define COARSE 0.6f /* below this detail, fine rings and folds are left out */
/* Millimetres more of gap as detail falls to nothing, since long chords would sink into coarse clothes. */
#define COARSE_CLEARANCE 28.0f
/* The same for headwear. Those of the dome and of the shoulders each come in between two levels. */
#define HEADWEAR_CLEARANCE 13.0f
#define BAND_SHARE 0.45f    /* of that, below the dome */
#define SHOULDER_SHARE 2.0f /* of that, upwards */
#define HAIRLINE_LEVEL 68.0f
#define DOME_LEVEL 104.0f
#define JAW_LEVEL (-110.0f)
#define SHOULDER_LEVEL (-150.0f)
/* Below this scale a hat's ring follows the top of the head more and more. Were each vertex to follow its own
 * side, the crown would tear where they meet. */
#define CLOSING 0.75f
#define TOP_LEVEL 157.0f

/* Seen from outside, columns run right and rows up. A row that closes ends with its first vertex again. */
typedef struct grid {
    const kkh_site *site;
    const kkh_accessory_piece *piece;
    float detail; /* the share of the rows and columns */
    kkh_piece_vertex *vertices;
    uint32_t rows, columns;
} grid;

static uint32_t fewer(const grid *sheet, float count, float least)
{
    return (uint32_t)kkh_max(roundf(count * sheet->detail), kkh_min(least, count));
}

static kkh_piece_vertex *add_row(grid *sheet)
{
    kkh_piece_vertex *row = sheet->vertices + (size_t)sheet->rows++ * sheet->columns;
    for (uint32_t column = 0; column < sheet->columns; column++)
        row[column] = (kkh_piece_vertex){.shade = sheet->piece->shade,
                                         .colour = (uint8_t)(sheet->piece->colour - 1.0f),
                                         .piece = sheet->piece};
    return row;
}

/* Catmull and Rom's spline, from the second value to the third. */
static float spline(const float values[4], float t)
{
    const float rise = values[2] - values[1];
    const float leaving = 0.5f * (values[2] - values[0]), arriving = 0.5f * (values[3] - values[1]);
    return values[1] + t * (leaving + t * (3.0f * rise - 2.0f * leaving - arriving +
                                           t * (leaving + arriving - 2.0f * rise)));
}

/* `back` is 0 at the front and 1 behind. */
static float ring_value(const kkh_ring_values *ring, float back)
{
    if (ring->count < 2)
        return ring->values[0];
    const int last = (int)ring->count - 1;
    const float place = kkh_clamp(back, 0.0f, 0.99999f) * (float)last;
    float values[4];
    for (int at = 0; at < 4; at++) {
        const int index = (int)place + at - 1;
        values[at] = ring->values[index < 0 ? -index : index > last ? 2 * last - index : index];
    }
    return spline(values, place - floorf(place));
}

static kkh_vec3 top_of_head(const kkh_site *site)
{
    const kkh_hull_point top = kkh_hull_at(site, 0.0f, TOP_LEVEL);
    return kkh_v3_add_scaled(top.from, top.direction, top.radius);
}

/* `from` and `to` are rings, and the row lies `t` of the way between them. */
static void add_shell_row(grid *sheet, const kkh_shell_ring *from, const kkh_shell_ring *to, float t)
{
#define VALUE(name) kkh_lerp(ring_value(&from->name, back), ring_value(&to->name, back), t)
    const kkh_accessory_piece *piece = sheet->piece;
    const bool is_arc = piece->arc < 180.0f;
    /* From afar, an opening behind would show only a patch of scalp. */
    const float open = piece->backwards && sheet->detail < COARSE ? 0.0f : kkh_lerp(from->open, to->open, t);
    const float start = (is_arc ? -piece->arc : open) * DEGREE;
    const float end = is_arc ? -start : 2.0f * KKH_PI - start;
    /* The chords of a coarse ring would cut into the body. */
    const float widening = 1.0f / kkh_cos(0.45f * (end - start) / (float)(sheet->columns - 1));
    const float coarseness = sheet->site->landmark == KKH_SITE_EYES ? 1.0f - sheet->detail : 0.0f;
    const float clearance = HEADWEAR_CLEARANCE * coarseness * coarseness;
    kkh_piece_vertex *row = add_row(sheet);
    for (uint32_t column = 0; column < sheet->columns; column++) {
        const float across = (float)column / (float)(sheet->columns - 1);
        const float back = is_arc ? fabsf(2.0f * across - 1.0f) : 1.0f - fabsf(2.0f * across - 1.0f);
        const float turn = kkh_lerp(start, end, across) + (piece->backwards ? KKH_PI : 0.0f);
        row[column].uv[0] = turn / (2.0f * KKH_PI);
        const float level = VALUE(level) + piece->tilt * kkh_sin(turn);
        const kkh_hull_point hull = kkh_hull_at(sheet->site, turn, level);
        const float fold = VALUE(fold);
        const float phase = 2.0f * KKH_PI * (piece->folds[0] * 0.5f * back + piece->folds[1] * 0.01f * level);
        const float crest =
            sheet->detail < COARSE ? 0.6f : 0.5f + 0.5f * kkh_cos(phase + 0.6f * kkh_sin(turn));
        const float gap =
            VALUE(gap) + fold * crest +
            clearance * kkh_lerp(BAND_SHARE, 1.0f, kkh_smoothstep(HAIRLINE_LEVEL, DOME_LEVEL, level));
        const float up =
            VALUE(up) + SHOULDER_SHARE * clearance * kkh_smoothstep(JAW_LEVEL, SHOULDER_LEVEL, level);
        kkh_vec3 off = kkh_v3_scale(hull.direction, hull.radius * widening + gap);
        off = kkh_v3_add_scaled(off, kkh_v3(kkh_sin(turn), 0.0f, kkh_cos(turn)), VALUE(out));
        const float scale = VALUE(scale);
        row[column].position = kkh_v3_add(hull.from, kkh_v3(off.x * scale, off.y + up, off.z * scale));
        row[column].foot = kkh_v3_add_scaled(hull.from, hull.direction, hull.radius);
        if (scale < CLOSING && sheet->site->landmark == KKH_SITE_EYES)
            row[column].foot = kkh_v3_lerp(top_of_head(sheet->site), row[column].foot, scale / CLOSING);
        row[column].shade *=
            kkh_lerp(from->shade, to->shade, t) * (1.0f - kkh_min(0.04f * fold, 0.3f) * (1.0f - crest));
        if (to->colour > 0.0f)
            row[column].colour = (uint8_t)(to->colour - 1.0f);
    }
#undef VALUE
}

static void make_shell(grid *sheet)
{
    const kkh_accessory_piece *piece = sheet->piece;
    const float sides = sheet->detail < COARSE ? kkh_min(piece->sides, 32.0f) : piece->sides;
    sheet->columns = 2 * fewer(sheet, floorf(0.5f * sides), piece->arc < 180.0f ? 2.0f : 4.0f) + 1;
    const kkh_shell_ring *before = piece->rings;
    add_shell_row(sheet, before, before, 1.0f);
    for (const kkh_shell_ring *ring = before + 1; ring < piece->rings + piece->row_count; ring++) {
        if (ring->fine && sheet->detail < COARSE)
            continue;
        const uint32_t steps = fewer(sheet, ring->steps, ring->steps < 6.0f ? 1.0f : 3.0f);
        for (uint32_t step = 1; step <= steps; step++)
            add_shell_row(sheet, before, ring, (float)step / (float)steps);
        before = ring;
    }
}

/* A ring of the piece's section. Where `square` is 1, its corners reach those of the box around it. */
static void add_section(grid *sheet, kkh_vec3 centre, kkh_vec3 across, kkh_vec3 facing)
{
    const uint32_t sides = sheet->columns - 1;
    kkh_piece_vertex *row = add_row(sheet);
    for (uint32_t column = 0; column <= sides; column++) {
        const float turn = 2.0f * KKH_PI * ((float)(column % sides) + 0.5f) / (float)sides;
        const float x = kkh_sin(turn), z = kkh_cos(turn);
        const float power = 1.0f - 0.95f * sheet->piece->square;
        const kkh_vec3 side =
            kkh_v3_add_scaled(centre, across, (x < 0.0f ? -1.0f : 1.0f) * kkh_pow(fabsf(x), power));
        row[column].position =
            kkh_v3_add_scaled(side, facing, (z < 0.0f ? -1.0f : 1.0f) * kkh_pow(fabsf(z), power));
        row[column].foot = centre;
    }
}

static void make_lathe(grid *sheet)
{
    const kkh_accessory_piece *piece = sheet->piece;
    const kkh_vec3 axis = kkh_v3_unit(kkh_v3_at(piece->axis, 0));
    const kkh_vec3 facing =
        kkh_v3_unit_or(kkh_v3_reject(kkh_v3_at(piece->facing, 0), axis), kkh_v3_perpendicular(axis));
    const kkh_vec3 across = kkh_v3_cross(axis, facing);
    sheet->columns = fewer(sheet, piece->sides, piece->sides < 16.0f ? 4.0f : 8.0f) + 1;
    for (const kkh_piece_point *point = piece->points; point < piece->points + piece->row_count; point++)
        add_section(sheet, kkh_v3_add_scaled(kkh_v3_at(piece->at, 0), axis, point->values[1]),
                    kkh_v3_scale(across, 0.5f * piece->size[0] * point->values[0]),
                    kkh_v3_scale(facing, 0.5f * piece->size[1] * point->values[0]));
}

typedef struct path_point {
    kkh_vec3 position, facing;
    float width;
} path_point;

static kkh_vec3 skin_normal(const kkh_site *site, const kkh_hit *hit)
{
    kkh_vec3 sum = {0};
    for (size_t corner = 0; corner < 3; corner++)
        sum = kkh_v3_add_scaled(sum,
                                kkh_v3_at(site->body->normals, site->indices[3 * (size_t)hit->item + corner]),
                                hit->weights[corner]);
    return kkh_v3_unit(kkh_v3(kkh_v3_dot(sum, site->frame.axes[0]), kkh_v3_dot(sum, site->frame.axes[1]),
                              kkh_v3_dot(sum, site->frame.axes[2])));
}

/* `place` counts the piece's points. */
static path_point on_spline(const grid *sheet, float place)
{
    const kkh_accessory_piece *piece = sheet->piece;
    const int count = (int)piece->row_count;
    place = piece->closed ? place + (float)count : kkh_clamp(place, 0.0f, (float)(count - 1));
    float found[5];
    for (size_t value = 0; value < 5; value++) {
        float values[4];
        for (int at = 0; at < 4; at++) {
            const int index = (int)place + at - 1;
            const int held = index < 0 ? 0 : index < count ? index : count - 1;
            values[at] = piece->points[piece->closed ? (index + count) % count : held].values[value];
        }
        found[value] = spline(values, place - floorf(place));
    }
    path_point point = {kkh_v3_at(found, 0), kkh_v3_at(piece->facing, 0), found[3]};
    if (piece->gap >= 0.0f) {
        const kkh_hit hit = kkh_nearest(&sheet->site->skin, point.position, INFINITY, NULL);
        const float coarseness = sheet->site->landmark == KKH_SITE_SHOULDERS ? 1.0f - sheet->detail : 0.0f;
        const float clearance = COARSE_CLEARANCE * coarseness * coarseness;
        point.facing = skin_normal(sheet->site, &hit);
        point.position = kkh_v3_add_scaled(hit.point, point.facing, piece->gap + found[4] + clearance);
    }
    return point;
}

/* What is laid on the skin is smoothed, so that it does not follow every collar bone. */
static path_point on_path(const grid *sheet, float place)
{
    path_point point = on_spline(sheet, place);
    if (sheet->piece->gap < 0.0f)
        return point;
    const path_point before = on_spline(sheet, place - 0.3f), after = on_spline(sheet, place + 0.3f);
    point.position = kkh_v3_lerp(point.position, kkh_v3_lerp(before.position, after.position, 0.5f), 0.6f);
    point.facing = kkh_v3_add(point.facing, kkh_v3_add(before.facing, after.facing));
    return point;
}

static void make_tube(grid *sheet)
{
    const kkh_accessory_piece *piece = sheet->piece;
    const uint32_t spans = piece->row_count - (piece->closed ? 0 : 1);
    const uint32_t count =
        fewer(sheet, (float)spans * piece->steps, kkh_max(floorf(0.7f * (float)spans), 2.0f));
    sheet->columns = fewer(sheet, piece->sides, piece->square > 0.0f ? 4.0f : 3.0f) + 1;
    for (uint32_t step = 0; step <= count; step++) {
        const float place = (float)((piece->closed ? step % count : step) * spans) / (float)count;
        const path_point point = on_path(sheet, place);
        const kkh_vec3 along = kkh_v3_unit(
            kkh_v3_sub(on_path(sheet, place + 0.2f).position, on_path(sheet, place - 0.2f).position));
        const kkh_vec3 facing =
            kkh_v3_unit_or(kkh_v3_reject(point.facing, along), kkh_v3_perpendicular(along));
        const bool is_capped = !piece->closed && sheet->detail >= COARSE;
        const kkh_vec3 none = {0};
        if (is_capped && step == 0)
            add_section(sheet, point.position, none, none);
        add_section(sheet, point.position,
                    kkh_v3_scale(kkh_v3_cross(along, facing), 0.5f * piece->size[0] * point.width),
                    kkh_v3_scale(facing, 0.5f * piece->size[1]));
        if (is_capped && step == count)
            add_section(sheet, point.position, none, none);
    }
}

/* It bulges by the piece's thickness, as a lens does. Its path runs anticlockwise, seen from the front. */
static void make_pane(grid *sheet)
{
    const kkh_accessory_piece *piece = sheet->piece;
    const uint32_t count = fewer(sheet, (float)piece->row_count * piece->steps, 6.0f);
    sheet->columns = count + 1;
    kkh_piece_vertex *edge = add_row(sheet), *middle = add_row(sheet);
    kkh_vec3 centre = kkh_v3_scale(kkh_v3_unit(kkh_v3_at(piece->facing, 0)), piece->size[1]);
    for (uint32_t column = 0; column <= count; column++) {
        edge[column].position = edge[column].foot =
            on_path(sheet, (float)(column % count * piece->row_count) / (float)count).position;
        centre =
            kkh_v3_add_scaled(centre, edge[column].position, column < count ? 1.0f / (float)count : 0.0f);
    }
    for (uint32_t column = 0; column <= count; column++)
        middle[column].position = middle[column].foot = centre;
}

static bool coincide(const kkh_piece_vertex *a, const kkh_piece_vertex *b)
{
    return kkh_v3_distance(a->position, b->position) < 0.01f;
}

static void add_triangle(kkh_piece_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    kkh_piece_vertex *all = mesh->vertices;
    if (coincide(all + a, all + b) || coincide(all + b, all + c) || coincide(all + c, all + a))
        return;
    const kkh_vec3 normal = kkh_v3_unit(kkh_area_normal(all[a].position, all[b].position, all[c].position));
    const uint32_t corners[3] = {a, b, c};
    for (size_t at = 0; at < 3; at++) {
        const kkh_vec3 here = all[corners[at]].position;
        const float angle =
            kkh_acos(kkh_v3_dot(kkh_v3_unit(kkh_v3_sub(all[corners[(at + 1) % 3]].position, here)),
                                kkh_v3_unit(kkh_v3_sub(all[corners[(at + 2) % 3]].position, here))));
        all[corners[at]].normal = kkh_v3_add_scaled(all[corners[at]].normal, normal, angle);
        mesh->indices[mesh->index_count++] = corners[at];
    }
}

/* Shares normals across a row's seam, and around a row that has shrunk to a point. */
static void finish_normals(kkh_piece_vertex *row, uint32_t columns)
{
    kkh_piece_vertex *last = row + columns - 1;
    kkh_vec3 sum = {0};
    bool is_point = true;
    for (uint32_t column = 0; column < columns; column++) {
        sum = kkh_v3_add(sum, row[column].normal);
        is_point = is_point && coincide(row, row + column);
    }
    if (coincide(row, last))
        row->normal = last->normal = kkh_v3_add(row->normal, last->normal);
    for (uint32_t column = 0; column < columns; column++)
        row[column].normal = kkh_v3_unit(is_point ? sum : row[column].normal);
}

/* The finish's image has one seam, along its v. A shell's vertices come with their turn in u, and their
 * distance from its first ring in v. */
static void lay_image(const grid *sheet, float widest)
{
    const uint32_t columns = sheet->columns;
    const float *seams = sheet->piece->seams;
    const bool is_shell = sheet->piece->generator == KKH_GENERATOR_SHELL;
    const kkh_piece_vertex *last_row = sheet->vertices + (size_t)(sheet->rows - 1) * columns;
    for (uint32_t at = 0; at < sheet->rows * columns; at++) {
        float *uv = sheet->vertices[at].uv;
        const float across = widest * (float)(at % columns) / (float)(columns - 1);
        if (is_shell && seams[0] > 0.0f) {
            uv[0] *= seams[0] * KKH_FINISH_REPEAT;
        } else if (is_shell && seams[1] > 0.0f) {
            uv[0] = seams[1] * KKH_FINISH_REPEAT * uv[1] / kkh_max(last_row[at % columns].uv[1], 1.0f);
            uv[1] = across;
        } else {
            uv[0] = across;
        }
    }
}

/* Two rows in one place have no triangles between them, which makes a crease. */
static void join(const grid *sheet, kkh_piece_mesh *mesh)
{
    const uint32_t columns = sheet->columns;
    float widest = 0.0f;
    for (uint32_t row = 0; row < sheet->rows; row++) {
        float width = 0.0f;
        for (uint32_t column = 0; column < columns; column++) {
            const uint32_t at = mesh->vertex_count + row * columns + column;
            kkh_piece_vertex *vertex = mesh->vertices + at;
            if (column > 0)
                width += kkh_v3_distance(vertex->position, vertex[-1].position);
            if (row > 0) {
                const kkh_piece_vertex *below = vertex - columns;
                vertex->uv[1] = below->uv[1] + kkh_v3_distance(vertex->position, below->position);
            }
            if (row > 0 && column > 0) {
                add_triangle(mesh, at - columns - 1, at - columns, at);
                add_triangle(mesh, at - columns - 1, at, at - 1);
            }
        }
        widest = kkh_max(widest, width);
    }
    for (uint32_t row = 0; row < sheet->rows; row++)
        finish_normals(sheet->vertices + (size_t)row * columns, columns);
    lay_image(sheet, widest);
    mesh->vertex_count += sheet->rows * columns;
}

static void add_mirror_image(kkh_piece_mesh *mesh, uint32_t first_vertex, uint32_t first_index)
{
    const uint32_t count = mesh->vertex_count - first_vertex;
    for (uint32_t at = 0; at < count; at++) {
        kkh_piece_vertex *twin = &mesh->vertices[mesh->vertex_count++];
        *twin = mesh->vertices[first_vertex + at];
        twin->position.x = -twin->position.x;
        twin->normal.x = -twin->normal.x;
        twin->foot.x = -twin->foot.x;
    }
    for (uint32_t at = mesh->index_count; at-- > first_index;)
        mesh->indices[mesh->index_count++] = mesh->indices[at] + count;
}

void kkh_piece_generate(const kkh_site *site, const kkh_accessory_piece *piece, float share,
                        kkh_piece_mesh *mesh)
{
    static void (*const generators[])(grid *) = {make_shell, make_tube, make_pane, make_lathe};
    const uint32_t first_vertex = mesh->vertex_count, first_index = mesh->index_count;
    grid sheet = {
        .site = site, .piece = piece, .detail = sqrtf(share), .vertices = mesh->vertices + first_vertex};
    generators[piece->generator](&sheet);
    join(&sheet, mesh);
    if (piece->mirror)
        add_mirror_image(mesh, first_vertex, first_index);
    KKH_ASSERT(mesh->vertex_count <= KKH_ACCESSORY_MAX_VERTICES);
}
