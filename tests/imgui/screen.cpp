// The ready screen, without a window.
#include "player.hpp"

#include <random>

namespace
{

bool starts_with(const std::string &text, const char *start)
{
    return text.rfind(start, 0) == 0;
}

std::vector<std::string> names_starting(const Player &player, const char *start)
{
    std::vector<std::string> names;
    for (const Seen &widget : player.widgets())
        if (starts_with(widget.name, start))
            names.push_back(widget.name);
    return names;
}

// Visits the widgets of every control that the panel lists, and records the controls.
void visit_controls(Player &player, std::set<std::string> &visited)
{
    std::vector<std::string> names;
    for (const Seen &widget : player.widgets()) {
        const std::string control = widget.name.substr(0, widget.name.find(':'));
        if (kkh_creator_find(player.creator, control.c_str()) == KKH_NONE)
            continue;
        names.push_back(widget.name);
        visited.insert(control);
    }
    player.visit(names);
}

// Or with `last_tab`, all that lies before the controls of that one.
void reach_everything(Player &player, uint32_t last_tab = KKH_NONE)
{
    std::set<std::string> visited;
    player.visit({"search", "random-tab", "reset-tab", "mirror"});
    player.visit({"undo", "redo", "random", "menu"});
    player.press(accept);
    player.visit(names_starting(player, "menu:"));
    player.press(cancel);
    player.visit({"view:Body", "view:Back", "view:Face", "view:Profile", "turn"});
    player.visit({"hide-hair", "hide-clothes", "ruler", "scenery"});
    player.visit({"pose", "done"});
    for (uint32_t tab = 0; kkh_creator_tab(player.creator, tab); tab++) {
        if (tab == last_tab)
            return;
        const std::vector<std::string> pages = names_starting(player, "page:");
        if (pages.empty())
            visit_controls(player, visited);
        for (size_t page = 0; page < pages.size(); page++) {
            std::vector<std::string> way(pages.begin(), pages.begin() + long(page) + 1);
            way.insert(way.begin(), {"mirror", "search"});
            player.visit(way);
            player.press(accept);
            visit_controls(player, visited);
        }
        player.press(next_tab);
        if (tab == 0) {
            player.visit({"cast:add", "cast:restore"});
            player.press(next_tab);
        }
    }
    assert_int_equal(visited.size(), kkh_creator_list(player.creator, KKH_NONE, nullptr, nullptr, 0));
    assert_false(player.info->can_undo); // and nothing was changed by passing over it
}

// The first three tabs have every kind of control but colours, and are enough for a second size of window.
void a_gamepad_reaches_everything(void ** /*state*/)
{
    for (const ImVec2 size : {ImVec2{3840, 2160}, ImVec2{800, 360}}) {
        Player player(size.x, size.y);
        player.on_pad = true;
        reach_everything(player, size.x > 1000 ? 3 : KKH_NONE);
    }
}

void the_keyboard_reaches_everything(void ** /*state*/)
{
    for (const ImVec2 size : {ImVec2{1280, 720}, ImVec2{360, 740}}) {
        Player player(size.x, size.y);
        reach_everything(player, size.x > 1000 ? KKH_NONE : 3);
    }
}

void buttons_fit_any_window_without_overlapping(void ** /*state*/)
{
    Player player(1280, 720);
    for (const ImVec2 size : {ImVec2{320, 568}, ImVec2{568, 320}, ImVec2{480, 480}, ImVec2{768, 1024},
                              ImVec2{1024, 768}, ImVec2{1920, 1080}, ImVec2{3440, 1440}}) {
        ImGui::GetIO().DisplaySize = size;
        player.frames(2);
        std::vector<Seen> buttons;
        for (const char *name : {"search", "random-tab", "reset-tab", "mirror", "undo", "redo", "random",
                                 "menu", "view:Body", "turn", "hide-hair", "scenery", "pose", "done"}) {
            const Seen at = player.find(name);
            if (std::min(at.width, at.height) < 24 * std::max(1.0f, size.y / 1200))
                fail_msg("%s is too small in %g x %g", name, double(size.x), double(size.y));
            for (const Seen &other : buttons)
                if (at.x < other.x + other.width && other.x < at.x + at.width &&
                    at.y < other.y + other.height && other.y < at.y + at.height)
                    fail_msg("%s overlaps %s in %g x %g", name, other.name.c_str(), double(size.x),
                             double(size.y));
            buttons.push_back(at);
        }
    }
    assert_int_equal(player.textures.size(), renderer_has_textures ? 0 : 1); // one font atlas at a time
}

void a_finger_scrolls_without_moving_a_slider(void ** /*state*/)
{
    Player player(390, 800);
    player.open_tab("body-type");
    const Seen age = player.find("macrodetails/Age");
    player.mouse(age.x + 250, age.y + 10, false);
    for (int step = 0; step <= 4; step++)
        player.mouse(age.x + 250, age.y + 10 - 15 * float(step), true);
    player.mouse(age.x + 250, age.y - 50, false);
    assert_float_equal(player.find("macrodetails/Age").y, age.y - 60, 1);
    assert_false(player.info->can_undo);
    player.click("macrodetails/Age");
    assert_true(kkh_look_get(player.info->look, "macrodetails/Age") > 0.6f);
    player.click("reset:macrodetails/Age");
    assert_true(kkh_look_get(player.info->look, "macrodetails/Age") == 0.5f);
}

void a_gamepad_searches_and_mixes_a_colour(void ** /*state*/)
{
    Player player(1280, 720);
    player.on_pad = true;
    player.visit({"search"});
    player.press(accept);
    for (const char *letter : {"letter:s", "letter:k"}) {
        player.visit({letter});
        player.press(accept);
    }
    player.press(cancel);
    player.visit({"skin:Porcelain", "skin:any"});
    player.press(accept);
    player.visit({"picker:Brightness"});
    for (int step = 0; step < 50; step++)
        player.press(left);
    assert_true(kkh_look_get_colour(player.info->look, KKH_COLOUR_SKIN)[0] == 0);
    for (int step = 0; step < 40; step++) // through black, and back to the same hue
        player.press(right);
    assert_float_equal(kkh_look_get_colour(player.info->look, KKH_COLOUR_SKIN)[2], 0.52f, 0.01f);
}

void pictures_are_taken_once_and_when_in_sight(void ** /*state*/)
{
    Player player(1280, 720, true);
    player.click("tab:body-type");
    player.photographs = 0;
    player.click("tab:hair");
    player.frames(30);
    const int in_sight = player.photographs;
    assert_in_range(in_sight, 5, 9);
    player.click("hair:bob");
    player.frames(30);
    assert_int_equal(player.photographs, in_sight);
    player.click("random");
    player.frames(30);
    assert_int_equal(player.photographs, 2 * in_sight);
}

void turning_swings_the_hair_and_a_still_figure_sleeps(void ** /*state*/)
{
    Player player(1280, 720);
    player.click("tab:hair");
    player.click("hair:bob");
    player.click("tab:outfits");
    player.click("outfit:Smart");
    player.click("turn");
    player.frames(3);
    const kkh_stage &stage = *player.stage;
    float swing = 0;
    for (size_t at = 0; at < 3 * size_t(stage.hair.count); at++)
        swing = std::max(
            swing, std::fabs(stage.hair_positions[at] - stage.body->positions[3 * stage.hair.first + at]));
    assert_true(swing > 0.005f && stage.world[0] < 0.99f && stage.moved && stage.cloth_count == 1);
    player.click("view:Face");
    for (int frame = 0; kkh_screen_is_busy(player.screen); frame++) {
        assert_true(frame < 300);
        player.frames(1);
    }
    assert_float_equal(stage.world[0], 1, 1e-3f);
}

void careless_input_leaves_a_sound_person(void ** /*state*/)
{
    const Press presses[] = {up, down, left, right, accept, cancel, next_area, next_tab};
    Player player(900, 600);
    std::minstd_rand random(1);
    for (int step = 0; step < 400; step++) {
        const auto roll = uint32_t(random() >> 4);
        const ImVec2 size = ImGui::GetIO().DisplaySize;
        player.on_pad = roll % 2 == 0;
        if (step % 50 == 49) // down to a window that is minimised
            ImGui::GetIO().DisplaySize =
                step == 199 ? ImVec2{0, 0} : ImVec2{float(roll % 1300), float(roll / 1300 % 900)};
        if (roll % 5 < 2) {
            player.mouse(size.x * float(roll / 8 % 100) / 100, size.y * float(roll / 800 % 100) / 100,
                         roll / 5 % 2 == 0);
        } else if (roll % 5 == 2) {
            player.pad.buttons = roll / 8 & roll / 2048;
            ImGui::GetIO().AddInputCharactersUTF8(roll % 3 == 0 ? "/e\xC3\xA9%n##" : "3t+r");
            player.frames(1);
        } else {
            player.press(presses[roll / 8 % std::size(presses)]);
        }
        assert_true(std::isfinite(player.stage->camera.distance) &&
                    std::isfinite(player.stage->camera.target[1]));
    }
    assert_true(player.info->can_undo);
    assert_int_equal(kkh_look_check(player.info->look, nullptr, nullptr), KKH_OK);
}

std::string drop(Player &player, const test_path &path)
{
    kkh_screen_open(player.screen, path.text);
    player.frames(2);
    return player.find("message").label;
}

void dropped_files_are_opened_played_or_dressed(void ** /*state*/)
{
    Player player(1280, 720);
    assert_contains(drop(player, test_scratch_path("%s##absent.BVH")).c_str(), "%s##absent.BVH");
    assert_contains(drop(player, test_source_path("LICENSE")).c_str(), "Could not load");
    assert_contains(drop(player, test_source_path("tests/fixtures/bvh/arm.bvh")).c_str(), "Could not play");
    assert_contains(drop(player, test_source_path("tests/fixtures/obj/dart.obj")).c_str(), "Could not rig");
    assert_false(player.info->can_undo || player.info->guest);
    assert_contains(drop(player, test_shared_path("data/bvh/cmu_09_03_run.bvh")).c_str(), "Playing");
    assert_string_equal(player.find("pose").label.c_str(), "cmu_09_03_run");
    assert_contains(drop(player, test_shared_path("data/meshes/mannequin_a_pose.glb")).c_str(),
                    "ready to dress");
    assert_int_equal(names_starting(player, "tab:").size(), 6);

    player.click("menu");
    player.click("menu:glb");
    kkh_clips *clips = kkh_clips_load(test_scratch_path("exported.glb").text, nullptr, nullptr);
    assert_string_equal(kkh_clips_name(clips, 0), "cmu_09_03_run");
    kkh_clips_destroy(clips);
    player.click("menu");
    player.click("menu:own");
    assert_int_equal(player.stage->body->rig->joint_count, 163);
    assert_contains(drop(player, test_shared_path("data/meshes/makehuman_male_muscle.obj")).c_str(),
                    "ready to dress");
    assert_int_equal(player.stage->body->rig->joint_count, 65);
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {cmocka_unit_test(a_gamepad_reaches_everything),
                                cmocka_unit_test(the_keyboard_reaches_everything),
                                cmocka_unit_test(buttons_fit_any_window_without_overlapping),
                                cmocka_unit_test(a_finger_scrolls_without_moving_a_slider),
                                cmocka_unit_test(a_gamepad_searches_and_mixes_a_colour),
                                cmocka_unit_test(pictures_are_taken_once_and_when_in_sight),
                                cmocka_unit_test(turning_swings_the_hair_and_a_still_figure_sleeps),
                                cmocka_unit_test(careless_input_leaves_a_sound_person),
                                cmocka_unit_test(dropped_files_are_opened_played_or_dressed)};
    test_start();
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    if (IMGUI_VERSION_NUM >= 19200) {
        renderer_has_textures = true;
        failures += cmocka_run_group_tests(tests, nullptr, nullptr);
    }
    return test_finish(failures);
}
