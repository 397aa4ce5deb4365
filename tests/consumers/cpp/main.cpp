#include <kkhuman/kkhuman.h>

#include <iostream>
#include <memory>
#include <stdexcept>

namespace
{

template <typename T>
std::unique_ptr<T, void (*)(T *)> own(T *object, void (*destroy)(T *), const kkh_error &error)
{
    if (!object)
        throw std::runtime_error(error.message);
    return {object, destroy};
}

} // namespace

int main(int argc, char **argv)
{
    try {
        kkh_error error{};
        const auto pack =
            own(kkh_pack_open(argc > 1 ? argv[1] : "", nullptr, &error), kkh_pack_destroy, error);
        const auto look = own(kkh_look_create(pack.get(), &error), kkh_look_destroy, error);
        const auto human = own(kkh_bake(look.get(), nullptr, &error), kkh_human_destroy, error);
        const kkh_body &body = *kkh_human_body(human.get());
        std::cout << body.vertex_count << " vertices, " << body.rig->joint_count << " joints\n";
    } catch (const std::exception &failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
