/* What a test that drives the window from outside needs to know: where things are, and what came of it. */
#include "app.h"

#include <inttypes.h>
#include <stdio.h>

static void write_string(FILE *file, const char *text)
{
    (void)fputc('"', file);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        (void)fprintf(file, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
    (void)fputc('"', file);
}

static const char *boolean(bool value)
{
    return value ? "true" : "false";
}

static void write_state(FILE *file, const demo_app *app)
{
    (void)fprintf(file, "{\"scene\": \"%s\", \"code\": ", app->plaza ? "plaza" : "creator");
    write_string(file, kkh_creator_get_info(app->creator)->code);
    (void)fprintf(file, ", \"inputs\": %" PRIu32 ", \"uploaded_bytes\": %" PRIu64, app->inputs,
                  viewer_uploaded_bytes(app->studio.viewer));
    (void)fprintf(file, ", \"screen_us\": %g, \"busy\": %s, \"widgets\": {", (double)app->screen_us,
                  boolean(demo_is_busy(app)));
    kkh_widget widget;
    for (uint32_t index = 0; kkh_screen_widget(app->screen, index, &widget); index++) {
        (void)fputs(index > 0 ? ",\n" : "\n", file);
        write_string(file, widget.name);
        (void)fputs(": {\"label\": ", file);
        write_string(file, widget.label);
        (void)fprintf(file, ", \"rect\": [%g, %g, %g, %g], \"focused\": %s}", (double)widget.x,
                      (double)widget.y, (double)widget.width, (double)widget.height, boolean(widget.focused));
    }
    (void)fputs("}}\n", file);
}

/* The reader never sees half a file, because it is written under another name first. */
kkh_status demo_write_trace(const demo_app *app, kkh_error *error)
{
    char draft[4096];
    (void)snprintf(draft, sizeof draft, "%s.new", app->options.trace);
    FILE *file = fopen(draft, "wb");
    if (file)
        write_state(file, app);
#ifdef _WIN32
    (void)remove(app->options.trace); /* rename does not replace a file there */
#endif
    if (file && fclose(file) == 0 && rename(draft, app->options.trace) == 0)
        return KKH_OK;
    error->code = KKH_ERROR_FILE;
    (void)snprintf(error->message, sizeof error->message, "cannot write %s", app->options.trace);
    return error->code;
}
