// What a player does on the stage, in the search box and in the cast, without a window.
#include "player.hpp"

#include <cstdlib>

namespace
{

constexpr const char *hump = "nose/nose-hump-decr|incr";

// The skin's foremost vertex between two heights.
uint32_t foremost(const Player &player, float low, float high)
{
    const kkh_body &body = *player.stage->body;
    uint32_t found = KKH_NONE;
    for (uint32_t at = 0; at < body.vertex_count; at++) {
        const float *point = body.positions + 3 * size_t(at);
        if (body.source_vertex[at] != KKH_NONE && point[1] > low && point[1] < high &&
            (found == KKH_NONE || point[2] > body.positions[3 * size_t(found) + 2]))
            found = at;
    }
    return found;
}

void drag_by(Player &player, ImVec2 from, ImVec2 by)
{
    player.mouse(from.x, from.y, false);
    for (int step = 0; step <= 4; step++)
        player.mouse(from.x + by.x * float(step) / 4, from.y + by.y * float(step) / 4, true);
}

void the_nose_follows_the_pointer_from_the_front_and_the_side(void ** /*state*/)
{
    Player player(1280, 720);
    for (const auto &[view, by] : {std::pair{"view:Face", ImVec2{0, 10}}, {"view:Profile", ImVec2{12, -6}}}) {
        player.click(view);
        player.frames(3, 1);
        const uint32_t tip = foremost(player, 1.4f, 2);
        const ImVec2 before = player.pixel_of_vertex(tip), hold{before.x - (by.x > 0 ? 3 : 0), before.y};
        drag_by(player, hold, by);
        const ImVec2 after = player.pixel_of_vertex(tip);
        const kkh_camera &camera = player.stage->camera;
        const float pixel = 2 * camera.distance * std::tan(camera.field_of_view / 2) / player.stage->height;
        assert_true(std::hypot(by.x, by.y) * pixel > 0.004f);
        const float miss = std::hypot(after.x - before.x - by.x, after.y - before.y - by.y) * pixel;
        if (miss > 0.002f)
            fail_msg("in %s the tip is %g m from the pointer", view, double(miss));
        player.mouse(hold.x + by.x, hold.y + by.y, false);
        player.click("undo");
        assert_false(player.info->can_undo);
    }
    const ImVec2 tip = player.pixel_of_vertex(foremost(player, 1.4f, 2));
    for (const bool is_down : {false, true, false, false, false})
        player.mouse(tip.x - 4, tip.y, is_down);
    player.frames(2, 1);
    assert_true(player.find().name.rfind("nose/", 0) == 0 && player.find().width > 0);
    assert_false(player.info->can_undo);
}

void the_wheel_zooms_to_the_pointer_and_fingers_pan(void ** /*state*/)
{
    Player player(1280, 720);
    const uint32_t toe = foremost(player, 0, 0.1f);
    const ImVec2 before = player.pixel_of_vertex(toe);
    const float far = player.stage->camera.distance;
    player.mouse(before.x, before.y, false);
    player.scroll(7);
    const ImVec2 after = player.pixel_of_vertex(toe);
    assert_true(player.stage->camera.distance < far / 2.5f && player.stage->camera.target[1] < 0.45f);
    assert_true(std::hypot(after.x - before.x, after.y - before.y) < 40);
    kkh_screen_pinch(player.screen, 0, 200, 1);
    player.frames(3, 1);
    assert_float_equal(player.pixel_of_vertex(toe).y - after.y, 200, 40);
    player.scroll(-7);
    assert_float_equal(player.pixel_of_vertex(toe).y, before.y, 2);

    drag_by(player, {player.stage->x + 120, 300}, {80, 0}); // the backdrop
    player.frames(2, 1);
    assert_true(player.stage->camera.yaw < -0.5f && !player.info->can_undo);
}

void a_search_is_selected_and_its_slider_brings_the_camera(void ** /*state*/)
{
    Player player(1280, 720);
    player.type("/");
    player.type("pants");
    assert_true(player.find("bottom:jeans").width > 0 && player.find("bottom:skirt").order < 0);
    player.press_with_control(ImGuiKey_A);
    player.type("hmp");
    player.press(left);
    player.press(left);
    player.type("u");
    assert_string_equal(player.find("search").label.c_str(), "hump");
    const Seen slider = player.find(hump);
    drag_by(player, {slider.x + slider.width / 2, slider.y + 10}, {60, 0});
    player.frames(2, 1);
    assert_true(player.stage->camera.target[1] > 1.4f && player.stage->camera.distance < 1.2f);
}

void a_value_is_typed_and_the_ruler_shows_it(void ** /*state*/)
{
    Player player(1280, 720);
    player.open_tab("body-type");
    player.click("type:macrodetails-height/Height");
    player.type("tall");
    player.press(accept);
    assert_contains(player.find("message").label.c_str(), "type a value such as");
    player.type("181");
    player.press(accept);
    player.click("ruler");
    assert_string_equal(player.find("ruler:height").label.c_str(), "181 cm");
    player.click("scenery");
    player.click("light:sunset");
    assert_string_equal(player.stage->lighting->name, "sunset");
}

void a_finger_names_someone_and_done_asks_before_changing_them(void ** /*state*/)
{
    Player player(390, 800);
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_IsTouchScreen;
    player.open_tab("cast");
    for (const char *name : {"cast:add", "letter:b", "letter:o", "entry:accept", "person:0", "person:delete"})
        player.click(name);
    assert_null(kkh_creator_person(player.creator, 0));
    player.click("undo");
    assert_string_equal(player.find("person:0").label.c_str(), "Bo");
    const std::string saved = player.info->code;
    assert_int_equal(kkh_creator_type(player.creator, kkh_creator_find(player.creator, hump), "50", nullptr),
                     KKH_OK);
    player.click("done");
    player.click("finish:add");
    assert_string_equal(kkh_creator_person(player.creator, 0)->code, saved.c_str());
    assert_string_equal(kkh_creator_person(player.creator, 1)->code, player.info->code);
}

std::string text_of(const test_path &path)
{
    size_t size = 0;
    char *bytes = test_read_file(path.text, &size);
    std::string text(bytes, size);
    std::free(bytes);
    return text;
}

void the_export_has_face_shapes_and_what_was_hidden(void ** /*state*/)
{
    Player player(1280, 720);
    for (const char *name : {"hide-clothes", "menu", "menu:glb"})
        player.click(name);
    const std::string file = text_of(test_scratch_path("exported.glb"));
    assert_true(file.find("\"jawOpen\"") != std::string::npos && file.find("\"jeans") != std::string::npos);
}

// A label that is the same in both languages must be so in the file too.
void every_button_is_in_spanish(void ** /*state*/)
{
    Player player(1280, 720);
    const test_path words = test_source_path("assets/creator/es.kkhwords");
    const std::string file = text_of(words);
    for (const char *opener : {"tab:cast", "menu", "scenery", "pose", "expression"}) {
        player.click(opener);
        const std::vector<Seen> english = player.widgets();
        kkh_screen_open(player.screen, words.text);
        player.frames(1);
        for (const Seen &widget : english)
            if (widget.label.size() > 1 && player.find(widget.name).label == widget.label &&
                file.find("\"" + widget.label + "\": \"" + widget.label + "\"") == std::string::npos)
                fail_msg("%s still says %s", widget.name.c_str(), widget.label.c_str());
        assert_int_equal(kkh_creator_load_words(player.creator, nullptr, nullptr), KKH_OK);
        player.press(cancel);
    }
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {cmocka_unit_test(the_nose_follows_the_pointer_from_the_front_and_the_side),
                                cmocka_unit_test(the_wheel_zooms_to_the_pointer_and_fingers_pan),
                                cmocka_unit_test(a_search_is_selected_and_its_slider_brings_the_camera),
                                cmocka_unit_test(a_value_is_typed_and_the_ruler_shows_it),
                                cmocka_unit_test(a_finger_names_someone_and_done_asks_before_changing_them),
                                cmocka_unit_test(the_export_has_face_shapes_and_what_was_hidden),
                                cmocka_unit_test(every_button_is_in_spanish)};
    return RUN_TESTS(tests);
}
