// Ownership of the library's objects.
#ifndef KKH_SCREEN_OWNED_HPP
#define KKH_SCREEN_OWNED_HPP

#include <kkhuman/kkhuman.h>

#include <memory>

namespace kkh
{

struct Destroy {
    void operator()(kkh_clips *clips) const
    {
        kkh_clips_destroy(clips);
    }
    void operator()(kkh_face_animator *face) const
    {
        kkh_face_animator_destroy(face);
    }
    void operator()(kkh_sway *sway) const
    {
        kkh_sway_destroy(sway);
    }
    void operator()(kkh_human *human) const
    {
        kkh_human_destroy(human);
    }
    void operator()(kkh_mesh *mesh) const
    {
        kkh_mesh_destroy(mesh);
    }
    void operator()(kkh_model *model) const
    {
        kkh_model_destroy(model);
    }
    void operator()(kkh_motion *motion) const
    {
        kkh_motion_destroy(motion);
    }
};

template <typename Object> using Owned = std::unique_ptr<Object, Destroy>;

// Options or the like, zeroed and with their size.
template <typename Options> Options sized()
{
    Options options{};
    options.size = sizeof options;
    return options;
}

} // namespace kkh

#endif
