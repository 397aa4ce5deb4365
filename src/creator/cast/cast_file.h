/* A .kkhcast file: names, each with a share code. A name is only ever text, and no part of a path. */
#ifndef KKH_CREATOR_CAST_CAST_FILE_H
#define KKH_CREATOR_CAST_CAST_FILE_H

#include "base/json.h"
#include "base/text.h"

#include <kkhuman/creator.h>

enum {
    KKH_CAST_MAX_BYTES = 4 << 20,
    KKH_CAST_MAX_VALUES = 32768,
    KKH_CAST_MAX_PEOPLE = 1000,
    KKH_CAST_NAME_SIZE = 65
};

typedef struct kkh_cast_member {
    kkh_person shown;
    uint64_t id;         /* from the name */
    const cJSON *source; /* its object in a file, whose other keys are written back; or NULL */
} kkh_cast_member;

/* All zero is an empty cast. */
typedef struct kkh_cast {
    kkh_arena arena;
    cJSON *root;
    kkh_cast_member *members;
    uint32_t count;
} kkh_cast;

/* Codes are not read, so someone whom this game cannot make stays in the file. A failure leaves `cast` alone.
 */
kkh_status kkh_cast_read(kkh_bytes file, const kkh_allocator *allocator, kkh_cast *cast, kkh_error *error);
void kkh_cast_write(const kkh_cast *cast, kkh_writer *out);
void kkh_cast_release(kkh_cast *cast);

/* Each gives an index, or KKH_NONE. */
uint32_t kkh_cast_find(const kkh_cast *cast, uint64_t id);
uint32_t kkh_cast_find_code(const kkh_cast *cast, const char *code);

/* Puts a copy of `member` before `index`, with its name checked, trimmed, and numbered if it is taken. */
kkh_status kkh_cast_insert(kkh_cast *cast, uint32_t index, kkh_cast_member member, kkh_error *error);
void kkh_cast_remove(kkh_cast *cast, uint32_t index);

#endif
