#include "look/source.h"

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define ADD_ATOMICALLY(count, change) (_InterlockedExchangeAdd(count, change) + (change))
#else
#define ADD_ATOMICALLY(count, change) __atomic_add_fetch(count, change, __ATOMIC_ACQ_REL)
#endif

typedef struct kkh_look_source {
    kkh_arena arena;
    long references;
    kkh_look_format format;
    kkh_span text;
} kkh_look_source;

static kkh_look_source *source_of(const kkh_look *look)
{
    return look->owner == look ? look->source : NULL;
}

void kkh_look_drop_source(kkh_look *look)
{
    kkh_look_source *source = source_of(look);
    look->source = NULL;
    if (source && ADD_ATOMICALLY(&source->references, -1) == 0)
        kkh_arena_release(&source->arena);
}

kkh_status kkh_look_keep_source(kkh_look *look, kkh_look_format format, kkh_span text, kkh_error *error)
{
    if (look->owner != look)
        return KKH_OK;
    kkh_arena arena = kkh_arena_make(kkh_look_allocator(look));
    kkh_look_source *source = KKH_NEW(&arena, kkh_look_source, 1);
    const char *copy = kkh_arena_text(&arena, text.start, text.length);
    if (!source || !copy) {
        kkh_arena_release(&arena);
        return kkh_fail_memory(error);
    }
    *source = (kkh_look_source){arena, 1, format, {copy, text.length}};
    kkh_look_drop_source(look);
    look->source = source;
    return KKH_OK;
}

void kkh_look_share_source(kkh_look *to, const kkh_look *from)
{
    kkh_look_source *source = to->owner == to && to->pack == from->pack ? source_of(from) : NULL;
    if (source)
        (void)ADD_ATOMICALLY(&source->references, 1);
    kkh_look_drop_source(to);
    to->source = source;
}

kkh_span kkh_look_source_text(const kkh_look *look, kkh_look_format format)
{
    const kkh_look_source *source = source_of(look);
    return source && source->format == format ? source->text : kkh_span_of("");
}
