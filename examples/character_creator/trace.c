/* What a test that drives the window from outside needs to know: where things are, and what came of it. */
#include "app.h"

#include "base/file.h"
#include "base/json.h"

static void write_widgets(kkh_json_writer *json, const kkh_screen *screen)
{
    kkh_widget widget;
    kkh_json_begin_object(json, "widgets");
    for (uint32_t index = 0; kkh_screen_widget(screen, index, &widget); index++) {
        kkh_json_begin_object(json, widget.name);
        kkh_json_string(json, "label", widget.label);
        kkh_json_floats(json, "rect", (const float[]){widget.x, widget.y, widget.width, widget.height}, 4);
        kkh_json_bool(json, "focused", widget.focused);
        kkh_json_end_object(json);
    }
    kkh_json_end_object(json);
}

kkh_status demo_write_trace(const demo_app *app, kkh_error *error)
{
    const kkh_creator_info *info = kkh_creator_get_info(app->creator);
    kkh_writer out = {.arena = kkh_arena_make(NULL)};
    kkh_json_writer json = {.out = &out};
    kkh_json_begin_object(&json, NULL);
    kkh_json_string(&json, "scene", app->plaza ? "plaza" : "creator");
    kkh_json_string(&json, "code", info->code);
    kkh_json_integer(&json, "inputs", app->inputs);
    kkh_json_integer(&json, "uploaded_bytes", (int64_t)viewer_uploaded_bytes(app->studio.viewer));
    kkh_json_float(&json, "screen_us", app->screen_us);
    kkh_json_bool(&json, "busy", demo_is_busy(app));
    write_widgets(&json, app->screen);
    kkh_json_end_object(&json);
    const kkh_status status = out.arena.failed
                                  ? kkh_fail_memory(error)
                                  : kkh_file_replace(app->options.trace, out.data, out.size, error);
    kkh_arena_release(&out.arena);
    return status;
}
