/* The value that an export gives back. src/engine.js builds it from these calls, so JavaScript needs to know
 * the layout of no struct. A NULL key adds to the open list. */
#ifndef KKH_WEB_REPLY_H
#define KKH_WEB_REPLY_H

#include <kkhuman/kkhuman.h>

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name)))
#define IMPORT(name) __attribute__((import_module("reply"), import_name(#name)))
#else
#define EXPORT(name)
#define IMPORT(name)
#endif

/* In the order of ARRAYS in src/engine.js. */
typedef enum reply_kind {
    REPLY_FLOATS,
    REPLY_BYTES,
    REPLY_SHORTS,
    REPLY_INTEGERS
} reply_kind;

IMPORT(fail) void reply_fail(kkh_status code, const char *message);
IMPORT(note) void reply_note(const char *message);
IMPORT(object) void reply_object(const char *key);
IMPORT(list) void reply_list(const char *key);
IMPORT(end) void reply_end(void);
IMPORT(number) void reply_number(const char *key, double number);
IMPORT(flag) void reply_flag(const char *key, bool flag);
IMPORT(text) void reply_text(const char *key, const char *text);
/* A copy, or null for NULL. */
IMPORT(array) void reply_array(const char *key, reply_kind kind, const void *items, size_t count);
/* Whether the other side lacks this image, and from now on has it. */
IMPORT(lacksImage) bool reply_lacks_image(uint64_t id);

void reply_transform(const kkh_transform *transform);
void reply_look(const kkh_look *look);
void reply_body(const kkh_body *body);
void reply_changes(const kkh_body *body, const kkh_changes *changes);

#endif
