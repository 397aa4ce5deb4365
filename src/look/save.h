/* The readers and writers of saves, and what they share. A reader fills a default look. */
#ifndef KKH_LOOK_SAVE_H
#define KKH_LOOK_SAVE_H

#include "look/look.h"

enum {
    KKH_MAX_SAVE_BYTES = 1 << 20
};

kkh_status kkh_look_read_json(kkh_look *look, kkh_span save, const kkh_reporter *reporter, kkh_error *error);
void kkh_look_write_json(const kkh_look *look, kkh_writer *out);

kkh_status kkh_look_read_mhm(kkh_look *look, kkh_text text, const kkh_reporter *reporter, kkh_error *error);
void kkh_look_write_mhm(const kkh_look *look, kkh_writer *out);

/* Each slot's key, in both formats. */
const char *kkh_save_slot_key(kkh_look_slot slot);

/* Sets a slider alone, and notes a clamp. Returns false, with a note, if the pack has no such slider. */
bool kkh_save_set_slider(kkh_look *look, kkh_span name, float value, const kkh_reporter *reporter);

/* `value` within the range, with a note about `subject` if it was not. */
float kkh_save_clamp(float value, float low, float high, const char *subject, const kkh_reporter *reporter);

/* Fills `item`, or returns false with a note. `uuid` may be empty. */
bool kkh_save_name_item(kkh_look_item *item, kkh_span name, kkh_span uuid, const kkh_reporter *reporter);

/* Adds a garment, with a note if there is no room or it displaces another. */
void kkh_save_put_on(kkh_look *look, const kkh_look_worn *worn, const kkh_reporter *reporter);

/* Chooses the skin by the path of its .mhmat. */
void kkh_save_set_skin_file(kkh_look *look, kkh_span path, const kkh_reporter *reporter);

/* Someone else's word as a note's subject: printable, and cut if it is long. */
kkh_look_item kkh_save_subject(kkh_span word);

#endif
