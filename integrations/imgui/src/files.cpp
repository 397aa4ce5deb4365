// Saves, codes, exports and dropped files, each with a word to the player.
#include "screen.hpp"

#include <cctype>

namespace kkh
{
namespace
{

std::string file_name(const std::string &path)
{
    return path.substr(path.find_last_of("/\\") + 1);
}

std::string extension_of(const std::string &path)
{
    std::string extension = path.substr(std::min(path.rfind('.'), path.size()));
    for (char &letter : extension)
        letter = char(std::tolower(static_cast<unsigned char>(letter)));
    return extension;
}

// Characters often come with one key of their bind pose, which is no animation.
bool moves(const kkh_clips *clips)
{
    for (uint32_t clip = 0; clip < kkh_clips_count(clips); clip++)
        if (kkh_clips_duration(clips, clip) > 0.1f)
            return true;
    return false;
}

void play(Screen &screen, Owned<kkh_clips> clips, const std::string &name)
{
    const uint32_t count = kkh_clips_count(clips.get());
    if (!clips ||
        !screen.animator.add_clips(std::move(clips), kkh_human_body(screen.info.human), screen.error)) {
        check(screen, screen.error.code, "Could not play that: {}.");
        return;
    }
    look_at(screen, KKH_VIEW_BODY);
    tell(screen, count == 1 ? "Playing {}." : "{} has several clips. The pose button lists them.", name);
}

// A character keeps its own skeleton if clothes can be cut for that.
void open_mesh(Screen &screen, const char *path)
{
    auto options = sized<kkh_load_options>();
    options.flags = KKH_LOAD_ANY_SKELETON;
    Owned<kkh_model> model(kkh_model_load(path, &options, nullptr));
    if (!model || !dress(screen, std::move(model))) {
        const Owned<kkh_mesh> mesh(kkh_mesh_load(path, nullptr, &screen.error));
        Owned<kkh_model> rigged(mesh ? kkh_autorig(mesh.get(), nullptr, &screen.error) : nullptr);
        if (!rigged)
            check(screen, screen.error.code, "Could not rig that: {}.");
        if (!rigged || !dress(screen, std::move(rigged)))
            return;
    }
    tell(screen, "{} is rigged and ready to dress. The menu goes back to your own body.", file_name(path));
}

} // namespace

void save(Screen &screen)
{
    if (check(screen, kkh_creator_save(screen.creator, nullptr, &screen.error), "Could not save: {}."))
        tell(screen, "Saved as {}.", file_name(screen.info.save_path));
}

void load(Screen &screen, const char *path)
{
    if (check(screen, kkh_creator_load(screen.creator, path, &screen.error), "Could not load: {}.") &&
        (!screen.imported || dress(screen, nullptr)))
        tell(screen, "Loaded {}.", file_name(path ? path : screen.info.save_path));
}

void copy_code(Screen &screen)
{
    ImGui::SetClipboardText(screen.info.code);
    tell(screen, "Share code copied. Whoever pastes it gets this very person.");
}

void paste_code(Screen &screen)
{
    const char *code = ImGui::GetClipboardText();
    if (!code || code[0] == '\0')
        show_message(screen, screen.ui.tr("There is nothing to paste. Copy a share code first.", ""), true);
    else if (check(screen, kkh_creator_paste(screen.creator, code, &screen.error),
                   "That code did not work: {}."))
        tell(screen, "Share code pasted.");
}

void export_look(Screen &screen)
{
    const std::string path = screen.export_path + ".mhm";
    if (check(screen, kkh_creator_save(screen.creator, path.c_str(), &screen.error), "Could not export: {}."))
        tell(screen, "Exported {}.", path);
}

// With the clip that is playing. The preview has no face shapes, and may have its hair or clothes hidden.
void export_model(Screen &screen)
{
    const std::string path = screen.export_path + ".glb";
    const kkh_creator_info &info = screen.info;
    kkh_bake_options bake = *kkh_human_body(info.human)->made->bake_options;
    bake.flags |= !info.guest && kkh_pack_get_info(info.pack)->pose_unit_count > 0 ? KKH_BAKE_FACE_SHAPES : 0;
    const Owned<kkh_human> human(info.guest ? kkh_dress(info.guest, info.look, &bake, &screen.error)
                                            : kkh_bake(info.look, &bake, &screen.error));
    if (!check(screen, human ? KKH_OK : screen.error.code, "Could not export: {}."))
        return;
    const kkh_body *body = kkh_human_body(human.get());
    const Animator::Pose &pose = screen.animator.poses()[screen.animator.pose()];
    const Owned<kkh_motion> motion(pose.plays ? kkh_motion_bind(pose.clips, pose.clip, body, nullptr, nullptr)
                                              : nullptr);
    const kkh_motion *motions[] = {motion.get()};
    auto options = sized<kkh_glb_options>();
    options.motions = motions;
    options.motion_count = motion ? 1 : 0;
    if (check(screen, kkh_body_save_glb(body, path.c_str(), &options, &screen.error),
              "Could not export: {}."))
        tell(screen, "Exported {}.", path);
}

bool dress(Screen &screen, Owned<kkh_model> model)
{
    const kkh_body *body = model ? kkh_model_body(model.get()) : nullptr;
    if (!check(screen, kkh_creator_dress_body(screen.creator, body, &screen.error),
               "Could not dress that: {}."))
        return false;
    screen.imported = std::move(model);
    screen.stage.body = nullptr; // it went with the old preview
    if (screen.imported && kkh_creator_find(screen.creator, "top") != KKH_NONE)
        open_tab(screen, kkh_creator_control(screen.creator, kkh_creator_find(screen.creator, "top"))->tab);
    look_at(screen, KKH_VIEW_BODY);
    return true;
}

} // namespace kkh

void kkh_screen_open(kkh_screen *screen, const char *path)
{
    using namespace kkh;
    const std::string extension = extension_of(path);
    const bool is_gltf = extension == ".glb" || extension == ".gltf";
    Owned<kkh_clips> clips(is_gltf || extension == ".bvh" ? kkh_clips_load(path, nullptr, &screen->error)
                                                          : nullptr);
    if (extension == ".bvh" || moves(clips.get()))
        play(*screen, std::move(clips), file_name(path));
    else if (extension == ".kkhwords")
        check(*screen, kkh_creator_load_words(screen->creator, path, &screen->error), "Could not load: {}.");
    else if (is_gltf || extension == ".obj")
        open_mesh(*screen, path);
    else
        load(*screen, path);
}
