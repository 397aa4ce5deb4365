#include "sheet.h"

#include "creator/framing.h"
#include "person.h"
#include "swaying.h"

#include "base/file.h"
#include "base/text.h"
#include "body/rig.h"
#include "body/transform.h"
#include "image/png_write.h"

#include <string.h>

#define VIEW_NAMES "body|back|face|profile|side|three-quarter|portrait"
#define DEGREE (KKH_PI / 180.0f)

const cli_option cli_sheet_options[] = {
    {"--view", "VIEW[,VIEW...]", VIEW_NAMES, CLI_ONCE},
    {"--size", "WxH", "the pixels of each cell", CLI_ONCE},
    {"--columns", "N", "the cells in each row", CLI_ONCE},
    {"--time", "SECONDS", "the moment of the clip to show", CLI_ONCE},
    {"--frames", "N", "a cell for each of N moments, evenly through the clip", CLI_ONCE},
    {"--expression", "FILE.mhpose", "one of MakeHuman's expressions; needs its rig", CLI_ONCE},
    {"--focus", "JOINT", "look closely at a joint, such as hand_l", CLI_ONCE},
    {"--distance", "METRES", "from the camera to what it looks at", CLI_ONCE},
    {"--yaw", "DEGREES", "move the camera round, towards the body's left", CLI_ONCE},
    {"--pitch", "DEGREES", "move the camera up", CLI_ONCE},
    {"--wireframe", NULL, "draw the triangles' edges", CLI_ONCE},
    {"--labels", NULL, "write each body's name in its cells", CLI_ONCE},
    {"--draft", NULL, "draw faster, with no anti-aliasing", CLI_ONCE},
    {0}};

#ifdef KKH_HAS_VIEWER

enum {
    LARGEST_CELL = 4096,
    LARGEST_SHEET = 1 << 26 /* pixels */
};

typedef struct view {
    float yaw; /* degrees */
    bool head_only;
} view;

/* In the order of VIEW_NAMES. */
static const view named_views[] = {{0, false},  {180, false}, {0, true}, {90, true},
                                   {90, false}, {35, false},  {26, true}};

typedef struct cell {
    size_t subject;
    view seen;
    kkh_posed_body posed;
    viewer_camera camera;
    kkh_box box;
    cli_swayed swayed;
    float prop_placement[16];
} cell;

typedef struct sheet {
    cli_run *run;
    const cli_subject *subjects;
    view views[CLI_MOST_CELLS];
    size_t view_count;
    cell cells[CLI_MOST_CELLS];
    size_t cell_count;
    uint32_t frames;
    float time;
    float yaw; /* degrees */
    float pitch;
    float distance; /* 0 to fit */
    uint32_t width; /* of a cell */
    uint32_t height;
    uint32_t columns;
    uint32_t rows;
    uint8_t *pixels;
} sheet;

static kkh_status read_views(sheet *page, const char *list)
{
    for (;; list++) {
        const size_t length = strcspn(list, ",");
        const uint32_t choice = cli_find_choice(VIEW_NAMES, list, length);
        if (choice == KKH_NONE || page->view_count == CLI_MOST_CELLS)
            return cli_fail_usage(page->run, "--view takes a list of " VIEW_NAMES ", not \"%.*s\"",
                                  (int)length, list);
        page->views[page->view_count++] = named_views[choice];
        list += length;
        if (*list == '\0')
            return KKH_OK;
    }
}

static kkh_status read_size(sheet *page)
{
    const char *text = cli_value(page->run, "--size");
    if (!text)
        return KKH_OK;
    const kkh_span first = {text, strcspn(text, "xX")};
    const kkh_span second = text[first.length] ? kkh_span_of(text + first.length + 1) : first;
    if (!kkh_span_to_index(kkh_span_trim(first), &page->width) ||
        !kkh_span_to_index(kkh_span_trim(second), &page->height) || page->width < 16 || page->height < 16 ||
        page->width > LARGEST_CELL || page->height > LARGEST_CELL)
        return cli_fail_usage(page->run, "--size takes WxH, each from 16 to %d, not \"%s\"", LARGEST_CELL,
                              text);
    return KKH_OK;
}

static kkh_status read_options(sheet *page, const char *views)
{
    cli_run *run = page->run;
    KKH_TRY(read_views(page, cli_has(run, "--view") ? cli_value(run, "--view") : views));
    KKH_TRY(read_size(page));
    KKH_TRY(cli_index(run, "--columns", 1, CLI_MOST_CELLS, &page->columns));
    KKH_TRY(cli_index(run, "--frames", 1, CLI_MOST_CELLS, &page->frames));
    KKH_TRY(cli_float(run, "--time", 0.0f, 1e6f, &page->time));
    KKH_TRY(cli_float(run, "--yaw", -360.0f, 360.0f, &page->yaw));
    KKH_TRY(cli_float(run, "--pitch", -90.0f, 90.0f, &page->pitch));
    KKH_TRY(cli_float(run, "--distance", 0.02f, 100.0f, &page->distance));
    if ((cli_has(run, "--time") || cli_has(run, "--frames")) && !cli_has(run, "--clip"))
        return cli_fail_usage(run, "--time and --frames need a --clip");
    return KKH_OK;
}

static kkh_status add_expression(cli_run *run, const kkh_rig *rig, const kkh_transform **pose)
{
    if (!rig)
        return kkh_fail(&run->error, KKH_ERROR_MISMATCH, "--expression needs a rigged body");
    KKH_TRY(cli_open_pack(run));
    kkh_transform *changed =
        kkh_arena_copy(&run->arena, *pose ? *pose : rig->rest, rig->joint_count, sizeof *changed);
    if (!changed)
        return kkh_fail_memory(&run->error);
    kkh_expression *expression = kkh_expression_create(run->pack, &run->error);
    kkh_status status = expression ? kkh_expression_load(expression, cli_value(run, "--expression"),
                                                         &run->reporter, &run->error)
                                   : cli_failure(run);
    if (status == KKH_OK)
        status = kkh_expression_apply(expression, 1.0f, rig, changed, &run->error);
    kkh_expression_destroy(expression);
    *pose = changed;
    return status;
}

static kkh_status hold_prop(cli_run *run, const cli_subject *subject, const kkh_transform **pose,
                            float socket[16])
{
    const kkh_rig *rig = subject->body->rig;
    kkh_transform *changed =
        kkh_arena_copy(&run->arena, *pose ? *pose : rig->rest, rig->joint_count, sizeof *changed);
    if (!changed)
        return kkh_fail_memory(&run->error);
    *pose = changed;
    KKH_TRY(kkh_grip_close(subject->grip, rig, changed, 1.0f, &run->error));
    return kkh_socket_matrix(&subject->grip->socket, rig, changed, socket, &run->error);
}

/* `pose` is NULL at rest. */
static kkh_status add_cell(sheet *page, size_t subject, const kkh_transform *pose, const view *seen)
{
    const kkh_body *body = page->subjects[subject].body;
    if (cli_has(page->run, "--expression"))
        KKH_TRY(add_expression(page->run, body->rig, &pose));
    float socket[16] = {0};
    if (page->subjects[subject].grip)
        KKH_TRY(hold_prop(page->run, &page->subjects[subject], &pose, socket));
    if (page->cell_count == CLI_MOST_CELLS)
        return cli_fail_usage(page->run, "a sheet has at most %d cells", CLI_MOST_CELLS);
    float *placement = KKH_NEW(&page->run->arena, float, 16);
    float *matrices = pose ? KKH_NEW(&page->run->arena, float, 16 * (size_t)body->rig->joint_count) : NULL;
    if (page->run->arena.failed)
        return kkh_fail_memory(&page->run->error);
    kkh_framing_place(body, placement);
    if (pose)
        kkh_pose_skinning_matrices(body->rig, pose, matrices);
    cell *shot = &page->cells[page->cell_count++];
    *shot = (cell){.subject = subject, .seen = *seen, .posed = {body, matrices, placement}};
    kkh_matrix_product(placement, socket, shot->prop_placement);
    return KKH_OK;
}

static kkh_status add_moments(sheet *page, size_t subject, const kkh_motion *motion, const view *seen)
{
    const kkh_rig *rig = page->subjects[subject].body->rig;
    kkh_transform *pose = KKH_NEW(&page->run->arena, kkh_transform, rig->joint_count);
    if (!pose)
        return kkh_fail_memory(&page->run->error);
    const float duration = kkh_motion_describe(motion)->duration;
    cli_swaying swaying;
    kkh_status status =
        cli_swaying_start(page->run, page->subjects[subject].human, motion, page->time, &swaying);
    for (uint32_t frame = 0; status == KKH_OK && frame < page->frames; frame++) {
        const float time = page->time + duration * (float)frame / (float)page->frames;
        status = kkh_motion_sample(motion, rig, time, time > duration ? KKH_PLAY_LOOP : KKH_PLAY_CLAMP, pose,
                                   &page->run->error);
        if (status == KKH_OK)
            status = add_cell(page, subject, pose, seen);
        if (status == KKH_OK)
            status = cli_swaying_reach(&swaying, time, &page->cells[page->cell_count - 1].swayed);
    }
    cli_swaying_end(&swaying);
    return status;
}

static kkh_status add_subject(sheet *page, size_t subject)
{
    const kkh_body *body = page->subjects[subject].body;
    cli_motions motions = {0};
    const bool moves = body->rig && page->subjects[subject].mark_count == 0; /* marks do not */
    kkh_status status = moves ? cli_bind_clips(page->run, body, true, &motions) : KKH_OK;
    for (size_t seen = 0; status == KKH_OK && seen < page->view_count; seen++) {
        if (motions.count == 0)
            status = add_cell(page, subject, NULL, &page->views[seen]);
        for (uint32_t motion = 0; status == KKH_OK && motion < motions.count; motion++)
            status = add_moments(page, subject, motions.items[motion], &page->views[seen]);
    }
    cli_motions_release(&motions);
    return status;
}

/* Rows hold whole people, or whole strips, and the sheet is about as wide as a screen. */
static kkh_status lay_out(sheet *page, size_t subject_count)
{
    const uint32_t count = (uint32_t)page->cell_count;
    bool heads_only = true;
    for (size_t seen = 0; seen < page->view_count; seen++)
        heads_only = heads_only && page->views[seen].head_only;
    if (page->width == 0) {
        page->width = count == 1 ? 600 : count <= 4 ? 480 : 320;
        page->height =
            heads_only || cli_has(page->run, "--focus") ? page->width * 9 / 8 : page->width * 11 / 8;
    }
    if (page->columns == 0) {
        const uint32_t group = page->frames > 1 ? page->frames : count / (uint32_t)subject_count;
        const float ideal = sqrtf(3.0f * (float)count * (float)page->height / (float)page->width);
        const uint32_t groups = (count + group - 1) / group;
        const uint32_t in_row = (uint32_t)kkh_max(1.0f, ideal / (float)group);
        const uint32_t rows = (groups + in_row - 1) / in_row;
        page->columns = group * ((groups + rows - 1) / rows);
    }
    page->columns = page->columns < count ? page->columns : count;
    page->rows = (count + page->columns - 1) / page->columns;
    const uint64_t area = (uint64_t)page->columns * page->width * page->rows * page->height;
    if (area > LARGEST_SHEET)
        return cli_fail_usage(page->run, "a sheet has at most %d pixels; ask for a smaller --size",
                              LARGEST_SHEET);
    page->pixels = KKH_NEW_RAW(&page->run->arena, uint8_t, 4 * (size_t)area);
    if (!page->pixels)
        return kkh_fail_memory(&page->run->error);
    memset(page->pixels, 255, 4 * (size_t)area);
    return KKH_OK;
}

static kkh_status focus_on_joint(cli_run *run, cell *shot, const char *name)
{
    const kkh_rig *rig = shot->posed.body->rig;
    uint32_t joint = rig ? kkh_rig_find_joint(rig, name) : KKH_NONE;
    if (rig && joint == KKH_NONE)
        joint = kkh_rig_find_role(rig, name);
    if (joint == KKH_NONE)
        return kkh_fail(
            &run->error, KKH_ERROR_NOT_FOUND,
            "--focus: the body has no joint \"%s\"; every rig has head, hand_l, foot_r and pelvis", name);
    kkh_frame frames[KKH_MAX_JOINTS];
    kkh_rig_frames(rig, frames);
    const float *pose = shot->posed.pose;
    kkh_v3_put(shot->camera.target, 0,
               pose ? kkh_matrix_move(pose + 16 * (size_t)joint, frames[joint].origin)
                    : frames[joint].origin);
    shot->camera.distance = 1.0f;
    return KKH_OK;
}

/* Whole bodies share one scale and one floor, so that their heights compare. */
static kkh_status aim_cameras(sheet *page)
{
    const float aspect = (float)page->width / (float)page->height;
    const float field_of_view = 20.0f * DEGREE;
    float body_span = 0.0f;
    for (cell *shot = page->cells; shot < page->cells + page->cell_count; shot++) {
        const float pitch = cli_has(page->run, "--pitch") || shot->seen.head_only ? page->pitch : 5.0f;
        shot->camera = (viewer_camera){.yaw = (shot->seen.yaw + page->yaw) * DEGREE,
                                       .pitch = pitch * DEGREE,
                                       .field_of_view = field_of_view};
        shot->box = kkh_framing_box(&shot->posed, &shot->camera, shot->seen.head_only);
        if (shot->seen.head_only)
            continue;
        if (page->pitch == 0.0f) /* the floor under the box's middle, which a jump leaves behind */
            shot->box.low.y =
                kkh_min(shot->box.low.y + 0.04f * (shot->box.high.z - shot->box.low.z),
                        -0.5f * (shot->box.low.z + shot->box.high.z) * tanf(shot->camera.pitch));
        body_span = kkh_max(body_span, kkh_framing_span(shot->box, aspect, field_of_view));
    }
    for (cell *shot = page->cells; shot < page->cells + page->cell_count; shot++) {
        const bool head_only = shot->seen.head_only;
        kkh_framing_aim(&shot->camera, shot->box,
                        head_only ? kkh_framing_span(shot->box, aspect, field_of_view) : body_span,
                        !head_only && page->cell_count > 1);
        if (cli_has(page->run, "--focus"))
            KKH_TRY(focus_on_joint(page->run, shot, cli_value(page->run, "--focus")));
        if (page->distance > 0.0f)
            shot->camera.distance = page->distance;
    }
    return KKH_OK;
}

static kkh_status place_marks(cli_run *run, const cli_subject *subject, const float placement[16],
                              viewer_scene *scene)
{
    viewer_mark *marks = KKH_NEW(&run->arena, viewer_mark, subject->mark_count);
    if (!marks)
        return kkh_fail_memory(&run->error);
    for (size_t mark = 0; mark < subject->mark_count; mark++) {
        marks[mark] = subject->marks[mark];
        kkh_v3_put(marks[mark].from, 0, kkh_matrix_move(placement, kkh_v3_at(marks[mark].from, 0)));
        kkh_v3_put(marks[mark].to, 0, kkh_matrix_move(placement, kkh_v3_at(marks[mark].to, 0)));
    }
    scene->marks = marks;
    scene->mark_count = subject->mark_count;
    return KKH_OK;
}

static kkh_status draw_cell(sheet *page, viewer_studio *studio, viewer_figure *const figures[2], size_t index)
{
    viewer_figure *figure = figures[0];
    cli_run *run = page->run;
    const cell *shot = &page->cells[index];
    const cli_subject *subject = &page->subjects[shot->subject];
    const float *weights = NULL;
    KKH_TRY(cli_morph_weights(run, subject->body, &weights));
    viewer_figure_morph(figure, weights);
    for (size_t at = 0; at < KKH_MAX_SWAY_RANGES && shot->swayed.ranges[at].count > 0; at++)
        (void)viewer_figure_replace(figure, shot->swayed.ranges[at], shot->swayed.positions[at],
                                    shot->swayed.normals[at], false);
    viewer_figure_pose(figure, shot->posed.pose);
    viewer_figure_place(figure, shot->posed.placement);
    if (figures[1])
        viewer_figure_place(figures[1], shot->prop_placement);
    viewer_scene scene = {.camera = shot->camera,
                          .figures = figures,
                          .figure_count = figures[1] ? 2 : 1,
                          .wireframe = cli_has(run, "--wireframe"),
                          .smoothing = cli_has(run, "--draft") ? VIEWER_NO_SMOOTHING : VIEWER_SUPERSAMPLE};
    KKH_TRY(place_marks(run, subject, shot->posed.placement, &scene));
    const size_t stride = 4 * (size_t)page->columns * page->width;
    uint8_t *corner = page->pixels + index / page->columns * page->height * stride +
                      index % page->columns * page->width * 4;
    KKH_TRY(
        viewer_draw_pixels(studio, &scene, (int)page->width, (int)page->height, corner, stride, &run->error));
    if (subject->label && cli_has(run, "--labels"))
        viewer_write_label(subject->label, (int)page->width, (int)page->height, corner, stride);
    return KKH_OK;
}

static kkh_status draw_cells(sheet *page)
{
    cli_run *run = page->run;
    viewer_studio *studio = viewer_create_headless(&run->reporter, &run->error);
    viewer_figure *figures[2] = {NULL, NULL}; /* the subject, and the prop that all of them hold */
    const kkh_body *prop = page->subjects[0].prop;
    if (studio && prop)
        figures[1] = viewer_figure_create(studio, prop, &run->error);
    kkh_status status = studio && (figures[1] || !prop) ? KKH_OK : cli_failure(run);
    for (size_t index = 0; status == KKH_OK && index < page->cell_count; index++) {
        if (index == 0 || page->cells[index].subject != page->cells[index - 1].subject) {
            viewer_figure_destroy(figures[0]);
            figures[0] = viewer_figure_create(studio, page->cells[index].posed.body, &run->error);
        }
        status = figures[0] ? draw_cell(page, studio, figures, index) : cli_failure(run);
    }
    viewer_figure_destroy(figures[0]);
    viewer_figure_destroy(figures[1]);
    viewer_destroy(studio);
    return status;
}

kkh_status cli_draw_sheet(cli_run *run, const cli_subject *subjects, size_t count, const char *views,
                          const char *path)
{
    sheet page = {.run = run, .subjects = subjects, .frames = 1};
    KKH_TRY(read_options(&page, views));
    for (size_t subject = 0; subject < count; subject++)
        KKH_TRY(add_subject(&page, subject));
    KKH_TRY(lay_out(&page, count));
    KKH_TRY(aim_cameras(&page));
    KKH_TRY(draw_cells(&page));
    kkh_writer png = {.arena = kkh_arena_make(NULL)};
    kkh_png_write(&png, page.pixels, page.columns * page.width, page.rows * page.height);
    const kkh_status status = png.arena.failed ? kkh_fail_memory(&run->error)
                                               : kkh_file_replace(path, png.data, png.size, &run->error);
    kkh_arena_release(&png.arena);
    return status;
}

#else

kkh_status cli_draw_sheet(cli_run *run, const cli_subject *subjects, size_t count, const char *views,
                          const char *path)
{
    (void)subjects;
    (void)count;
    (void)views;
    return kkh_fail(&run->error, KKH_ERROR_UNSUPPORTED,
                    "cannot draw %s: this kkhuman was built without SDL2 and stb (libsdl2-dev, libstb-dev)",
                    path);
}

#endif
