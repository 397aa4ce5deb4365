/* What the readers of both formats share: taking a file's values into a look, with a note for each that is
 * skipped or clamped. A call that returns false has skipped its value. */
#ifndef KKH_LOOK_SAVE_VALUES_H
#define KKH_LOOK_SAVE_VALUES_H

#include "look/look.h"

/* The slider of this name, in any letter case, or KKH_NONE. `sign` is -1 if it names the low end of a pair.
 */
uint32_t kkh_save_find_slider(const kkh_look *look, kkh_span name, float *sign);

/* Sets a slider without rescaling the other ancestries. */
bool kkh_save_set_slider(kkh_look *look, kkh_span name, float value, const kkh_reporter *reporter);

void kkh_save_set_property(kkh_look_item *item, const kkh_property_row *property, const float *value,
                           const kkh_reporter *reporter);

/* `uuid` may be empty. The item is left with no material. */
bool kkh_save_name_item(kkh_look_item *item, kkh_span name, kkh_span uuid, const kkh_reporter *reporter);

bool kkh_save_set_material(kkh_look_item *item, kkh_span path, const kkh_reporter *reporter);

bool kkh_save_put(kkh_look *look, const kkh_look_item *item, const kkh_reporter *reporter);

typedef struct kkh_subject {
    char text[KKH_LOOK_NAME_SIZE];
} kkh_subject;

/* A word of the file as a note's subject: printable, and cut if it is long. */
kkh_subject kkh_save_subject(kkh_span word);

#endif
