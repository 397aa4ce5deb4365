/* The creator's model. */
#include "fields.h"

static const gd_field tab_fields[] = {GD_FIELD(kkh_tab, name),  GD_FIELD(kkh_tab, label),
                                      GD_FIELD(kkh_tab, view),  GD_FIELD(kkh_tab, paged),
                                      GD_FIELD(kkh_tab, group), GD_END};
static const gd_field control_fields[] = {GD_FIELD(kkh_control, kind),
                                          GD_FIELD(kkh_control, name),
                                          GD_FIELD(kkh_control, tab),
                                          GD_FIELD(kkh_control, section),
                                          GD_FIELD(kkh_control, label),
                                          GD_FIELD(kkh_control, description),
                                          GD_FIELD(kkh_control, low_label),
                                          GD_FIELD(kkh_control, high_label),
                                          GD_FIELD(kkh_control, minimum),
                                          GD_FIELD(kkh_control, maximum),
                                          GD_FIELD(kkh_control, side),
                                          GD_FIELD(kkh_control, view),
                                          GD_END};
static const gd_field option_fields[] = {GD_FIELD(kkh_option, name), GD_FIELD(kkh_option, label),
                                         GD_FIELD(kkh_option, group), GD_COLOUR_FIELD(kkh_option, colour),
                                         GD_END};
static const gd_field state_fields[] = {
    GD_FIELD(kkh_control_state, enabled),       GD_FIELD(kkh_control_state, changed),
    GD_FIELD(kkh_control_state, uneven),        GD_FIELD(kkh_control_state, value),
    GD_COLOUR_FIELD(kkh_control_state, colour), GD_FIELD(kkh_control_state, text),
    GD_FIELD(kkh_control_state, samples),       GD_END};
static const gd_field info_fields[] = {
    GD_FIELD(kkh_creator_info, code),        GD_FIELD(kkh_creator_info, height),
    GD_FIELD(kkh_creator_info, can_undo),    GD_FIELD(kkh_creator_info, can_redo),
    GD_FIELD(kkh_creator_info, mirrored),    GD_FIELD(kkh_creator_info, settled),
    GD_FIELD(kkh_creator_info, hidden),      GD_FIELD(kkh_creator_info, cast_path),
    GD_FIELD(kkh_creator_info, deleted),     GD_FIELD(kkh_creator_info, note),
    GD_FIELD(kkh_creator_info, note_number), GD_END};
static const gd_field camera_fields[] = {GD_FIELD(kkh_camera, target),        GD_FIELD(kkh_camera, distance),
                                         GD_FIELD(kkh_camera, yaw),           GD_FIELD(kkh_camera, pitch),
                                         GD_FIELD(kkh_camera, field_of_view), GD_END};
static const gd_field spot_fields[] = {GD_FIELD(kkh_spot, label), GD_FIELD(kkh_spot, control),
                                       GD_FIELD(kkh_spot, point), GD_END};
static const gd_field light_fields[] = {GD_FIELD(kkh_light, yaw), GD_FIELD(kkh_light, pitch),
                                        GD_COLOUR_FIELD(kkh_light, colour), GD_END};
static const gd_field lighting_fields[] = {GD_FIELD(kkh_lighting, label), GD_COLOUR_FIELD(kkh_lighting, sky),
                                           GD_COLOUR_FIELD(kkh_lighting, ground), GD_END};
static const gd_field backdrop_fields[] = {GD_FIELD(kkh_backdrop, label), GD_COLOUR_FIELD(kkh_backdrop, top),
                                           GD_COLOUR_FIELD(kkh_backdrop, bottom), GD_END};
static const gd_field person_fields[] = {GD_FIELD(kkh_person, name), GD_FIELD(kkh_person, code), GD_END};

static gd_value lighting(const kkh_lighting *source)
{
    gd_value record = gd_record(lighting_fields, source), lights = gd_empty(GD_TYPE(ARRAY));
    for (size_t at = 0; at < sizeof source->lights / sizeof *source->lights; at++)
        gd_append(&lights, gd_record(light_fields, &source->lights[at]));
    gd_put(&record, "lights", lights);
    return record;
}

#define CONTROL kkh_creator_control(OBJECT(0), INDEX(1))

GD_RECORDS(tabs, tab_fields, kkh_creator_tab(OBJECT(0), at))
GD_RECORDS(people, person_fields, kkh_creator_person(OBJECT(0), at))
GD_RECORDS(backdrops, backdrop_fields, kkh_creator_backdrop(OBJECT(0), at))
GD_LIST(lightings, kkh_creator_lighting(OBJECT(0), at), lighting(kkh_creator_lighting(OBJECT(0), at)))
GD_LIST(options, CONTROL &&at < CONTROL->option_count, gd_record(option_fields, &CONTROL->options[at]))

/* From a pack, a catalogue, the look to start with or null, and a Dictionary of the other options. */
static kkh_creator *create(gd_call *call)
{
    static const gd_field fields[] = {GD_FIELD(kkh_creator_options, save_path),
                                      GD_FIELD(kkh_creator_options, seed), GD_END};
    kkh_creator_options settings = {.size = sizeof settings, .start = OBJECT(2), .save_path = ""};
    gd_read_fields(call, VALUE(3), fields, &settings);
    settings.bake = gd_to_bake_options(call, gd_hold(call, gd_get(VALUE(3), "bake")), OBJECT(1));
    settings.limits = gd_to_limits(call, gd_hold(call, gd_get(VALUE(3), "limits")));
    return kkh_creator_create(OBJECT(0), &settings, FAULT);
}

/* The controls of a tab, or the options of a control, that a search finds. */
static gd_value search(gd_call *call,
                       uint32_t (*find)(const kkh_creator *, uint32_t, const char *, uint32_t *, uint32_t))
{
    const char *words = TEXT(2);
    const uint32_t count = find(OBJECT(0), INDEX(1), words, NULL, 0);
    uint32_t *found = gd_scratch(call, count * sizeof *found);
    find(OBJECT(0), INDEX(1), words, found, count);
    gd_value list = gd_empty(GD_TYPE(ARRAY));
    for (uint32_t at = 0; at < count; at++)
        gd_append(&list, gd_int(found[at]));
    return list;
}

static gd_value state(gd_call *call)
{
    const kkh_control_state now = kkh_creator_state(OBJECT(0), INDEX(1));
    return gd_record(state_fields, &now);
}

static gd_value update(gd_call *call)
{
    kkh_changes changes;
    return kkh_creator_update(OBJECT(0), REAL(1), &changes, FAULT) == KKH_OK ? gd_changes(&changes) : GD_NIL;
}

static gd_value camera(gd_call *call)
{
    const kkh_camera framing = kkh_creator_camera(OBJECT(0), (kkh_view)INDEX(1), REAL(2));
    return gd_record(camera_fields, &framing);
}

/* A camera, with the "human" that it frames. */
static gd_value picture(gd_call *call, kkh_human *human, const kkh_camera *framing)
{
    if (!human)
        return GD_NIL;
    gd_value record = gd_record(camera_fields, framing);
    gd_put(&record, "human", gd_handle(call, GD_HUMAN, human));
    return record;
}

static gd_value sample(gd_call *call)
{
    kkh_camera framing;
    return picture(call, kkh_creator_sample(OBJECT(0), INDEX(1), INDEX(2), &framing, FAULT), &framing);
}

static gd_value portrait(gd_call *call)
{
    kkh_camera framing;
    return picture(call, kkh_creator_portrait(OBJECT(0), INDEX(1), &framing, FAULT), &framing);
}

/* From a creator, its preview's skinning matrices, and a ray's origin and direction. Empty for a miss. */
static gd_value point(gd_call *call)
{
    const kkh_body *body = kkh_human_body(gd_to_object(VALUE(0), GD_HUMAN));
    if (!body)
        return GD_NIL;
    const kkh_skinning skinning = {.size = sizeof skinning,
                                   .matrices = gd_to_skinning(call, body->rig, VALUE(1)),
                                   .positions = gd_scratch(call, 3 * sizeof(float) * body->vertex_count)};
    const float *posed = kkh_skin(body, &skinning, FAULT) == KKH_OK ? skinning.positions : NULL;
    const kkh_spot *spot = kkh_creator_point(OBJECT(0), posed, VECTOR(2), VECTOR(3));
    gd_value record = gd_record(spot_fields, spot);
    if (spot)
        gd_put(&record, "weights", gd_floats(spot->weights, body->vertex_count));
    return record;
}

/* clang-format off */
#define ROWS(X) \
    X(creator_create, "R:PALd", gd_handle(call, GD_CREATOR, create(call))) \
    X(creator_info, "d:R", gd_record(info_fields, kkh_creator_get_info(OBJECT(0)))) \
    X(creator_tabs, "a:R", tabs(call)) \
    X(creator_list, "a:Ris", search(call, kkh_creator_list)) \
    X(creator_list_options, "a:Ris", search(call, kkh_creator_list_options)) \
    X(creator_find, "i:Rs", gd_index(kkh_creator_find(OBJECT(0), TEXT(1)))) \
    X(creator_control, "d:Ri", gd_record(control_fields, CONTROL)) \
    X(creator_options, "a:Ri", options(call)) \
    X(creator_state, "d:Ri", state(call)) \
    X(creator_is_chosen, "b:Rii", gd_bool(kkh_creator_is_chosen(OBJECT(0), INDEX(1), INDEX(2)))) \
    X(creator_drag, "i:Rif", STATUS(kkh_creator_drag(OBJECT(0), INDEX(1), REAL(2), FAULT))) \
    X(creator_drag_colour, "i:Ric", STATUS(kkh_creator_drag_colour(OBJECT(0), INDEX(1), COLOUR(2), FAULT))) \
    X(creator_release, "-:R", NOTHING(kkh_creator_release(OBJECT(0)))) \
    X(creator_choose, "i:Rii", STATUS(kkh_creator_choose(OBJECT(0), INDEX(1), INDEX(2), FAULT))) \
    X(creator_reset, "i:Ri", STATUS(kkh_creator_reset(OBJECT(0), INDEX(1), FAULT))) \
    X(creator_reset_tab, "i:Ri", STATUS(kkh_creator_reset_tab(OBJECT(0), INDEX(1), FAULT))) \
    X(creator_randomise, "i:Ri", STATUS(kkh_creator_randomise(OBJECT(0), INDEX(1), FAULT))) \
    X(creator_undo, "b:R", gd_bool(kkh_creator_undo(OBJECT(0)))) \
    X(creator_redo, "b:R", gd_bool(kkh_creator_redo(OBJECT(0)))) \
    X(creator_set_mirrored, "-:Rb", NOTHING(kkh_creator_set_mirrored(OBJECT(0), INDEX(1) != 0))) \
    X(creator_paste, "i:Rs", STATUS(kkh_creator_paste(OBJECT(0), TEXT(1), FAULT))) \
    X(creator_save, "i:R", STATUS(kkh_creator_save(OBJECT(0), NULL, FAULT))) \
    X(creator_update, "d:Rf", update(call)) \
    X(creator_camera, "d:Rif", camera(call)) \
    X(creator_type, "i:Ris", STATUS(kkh_creator_type(OBJECT(0), INDEX(1), TEXT(2), FAULT))) \
    X(creator_point, "d:Ravv", point(call)) \
    X(creator_pull, "i:Rvv", STATUS(kkh_creator_pull(OBJECT(0), VECTOR(1), VECTOR(2), FAULT))) \
    X(creator_hide, "-:Ri", NOTHING(kkh_creator_hide(OBJECT(0), INDEX(1)))) \
    X(creator_uncover, "i:Ri", STATUS(kkh_creator_uncover(OBJECT(0), INDEX(1), FAULT))) \
    X(creator_lightings, "a:R", lightings(call)) \
    X(creator_backdrops, "a:R", backdrops(call)) \
    X(creator_people, "a:R", people(call)) \
    X(creator_edit_cast, "i:Riis", STATUS(kkh_creator_edit_cast(OBJECT(0), (kkh_cast_action)INDEX(1), INDEX(2), TEXT(3), FAULT))) \
    X(creator_portrait, "d:Ri", portrait(call)) \
    X(creator_load_words, "i:Rx", STATUS(kkh_creator_load_words_memory(OBJECT(0), BYTES(1), FAULT))) \
    X(creator_translate, "s:Rs", gd_text(kkh_creator_translate(OBJECT(0), TEXT(1)))) \
    X(creator_sample, "d:Rii", sample(call))
/* clang-format on */
GD_METHODS(gd_creator_methods, ROWS);
