/* What both forms of a "kh2." payload refuse. */
#include "look/code/kh2.h"

#include "look/ids.h"

kkh_status kkh_kh2_fail_malformed(kkh_error *error)
{
    return kkh_fail(error, KKH_ERROR_FORMAT, "the code is malformed, although its checksum is right");
}

kkh_status kkh_kh2_fail_later(const char *what, uint32_t number, kkh_error *error)
{
    return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "the code needs %s %u, which is from a later release", what,
                    (unsigned)number);
}

kkh_status kkh_kh2_fail_lacking(kkh_span slider, kkh_error *error)
{
    return kkh_fail(error, KKH_ERROR_MISMATCH, "the code needs the slider \"%.*s\", which this game lacks",
                    (int)slider.length, slider.start);
}

kkh_status kkh_kh2_find_slider(const kkh_look *look, uint32_t id, uint32_t *slider, kkh_error *error)
{
    const char *name = kkh_slider_of_id(id);
    if (!name)
        return kkh_kh2_fail_later("slider", id, error);
    *slider = kkh_pack_slider_named(look->pack, name, strlen(name));
    return *slider == KKH_NONE ? kkh_kh2_fail_lacking(kkh_span_of(name), error) : KKH_OK;
}
