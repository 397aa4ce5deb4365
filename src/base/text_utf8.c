/* The part of text.h that errors need, and that therefore reports none. */
#include "base/text.h"

size_t kkh_printable_character(const char *text, size_t length)
{
    const uint8_t lead = (uint8_t)text[0];
    if (lead < 0x80)
        return lead >= 0x20 && lead != 0x7F ? 1 : 0;
    const size_t count = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || count > length)
        return 0;
    uint32_t point = lead & (0x7Fu >> count);
    for (size_t at = 1; at < count; at++) {
        if (((uint8_t)text[at] & 0xC0) != 0x80)
            return 0;
        point = point << 6 | ((uint8_t)text[at] & 0x3Fu);
    }
    static const uint32_t smallest[] = {0, 0, 0xA0, 0x800, 0x10000};
    const bool surrogate = point >= 0xD800 && point <= 0xDFFF;
    return point >= smallest[count] && point <= 0x10FFFF && !surrogate ? count : 0;
}
