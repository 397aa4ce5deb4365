#include "thumbnails.hpp"

#include "owned.hpp"

namespace kkh
{

Thumbnails::~Thumbnails()
{
    for (const auto &[key, picture] : taken)
        if (picture.texture != 0)
            renderer.release(renderer.user, picture.texture);
}

uint64_t Thumbnails::get(uint32_t control, uint32_t option, uint64_t stamp, int size)
{
    const Key key{control, option};
    const Thumbnail &picture = taken[key];
    if (renderer.photograph && !wanted && (picture.stamp != stamp || picture.size < size))
        wanted = {key, {0, stamp, size}};
    return picture.texture;
}

void Thumbnails::render_next(const kkh_creator *creator, bool wait)
{
    if (wanted && !wait) {
        auto &[key, picture] = *wanted;
        kkh_camera camera;
        const Owned<kkh_human> model(
            key.first == cast ? kkh_creator_portrait(creator, key.second, &camera, nullptr)
                              : kkh_creator_sample(creator, key.first, key.second, &camera, nullptr));
        if (model)
            picture.texture =
                renderer.photograph(renderer.user, kkh_human_body(model.get()), &camera, picture.size);
        if (taken[key].texture != 0)
            renderer.release(renderer.user, taken[key].texture);
        taken[key] = picture;
    }
    wanted.reset();
}

} // namespace kkh
