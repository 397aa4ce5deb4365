#include "garment/recipe/built_in.h"

#include <string.h>

typedef struct stand_in {
    char name[KKH_STAND_IN_SIZE];
    const kkh_embedded_file *file; /* NULL ends the list */
} stand_in;

static kkh_status read_recipe(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_embedded_file *file = context;
    kkh_recipe *recipe = KKH_NEW_RAW(arena, kkh_recipe, 1);
    *item = recipe;
    if (!recipe)
        return kkh_fail_memory(error);
    const kkh_status status =
        kkh_recipe_read((kkh_bytes){file->data, file->size}, &arena->allocator, recipe, error);
    if (status != KKH_OK)
        kkh_error_locate(error, "%s", file->path);
    return status;
}

static kkh_status get_recipe(kkh_cache *cache, const kkh_embedded_file *file, const kkh_recipe **recipe,
                             kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(cache, read_recipe, file->path, file, &item, error));
    *recipe = item;
    return KKH_OK;
}

static const stand_in *list_stand_ins(kkh_arena *arena, const kkh_recipe_book *book)
{
    size_t count = 0;
    for (uint32_t at = 0; at < book->count; at++)
        count += book->recipes[at].stand_in_count;
    stand_in *list = KKH_NEW(arena, stand_in, count + 1), *next = list;
    for (const kkh_recipe *recipe = book->recipes; list && recipe < book->recipes + book->count; recipe++) {
        for (uint32_t at = 0; at < recipe->stand_in_count; at++, next++) {
            memcpy(next->name, recipe->stands_in_for[at], sizeof next->name);
            next->file = kkh_recipe_file(kkh_span_of(recipe->name));
            KKH_ASSERT(next->file);
        }
    }
    return list;
}

/* Only this needs every recipe read, and only a name that is no recipe's needs this. */
static kkh_status read_stand_ins(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    (void)context;
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    kkh_recipe_book book;
    const kkh_status status = kkh_recipe_book_read(&scratch, 0, &book, error);
    *item = status == KKH_OK ? list_stand_ins(arena, &book) : NULL;
    kkh_arena_release(&scratch);
    return arena->failed ? kkh_fail_memory(error) : status;
}

kkh_status kkh_built_in_prepare(kkh_cache *cache, kkh_error *error)
{
    return kkh_cache_get(cache, read_stand_ins, "", NULL, &(const void *){NULL}, error);
}

kkh_status kkh_built_in_recipe(kkh_cache *cache, const char *name, const kkh_recipe **recipe,
                               kkh_error *error)
{
    const kkh_span wanted = kkh_span_trim(kkh_span_of(name));
    const kkh_embedded_file *file = kkh_recipe_file(wanted);
    if (file && strcmp(file->path, KKH_BASE_LAYER_PATH) != 0) {
        KKH_TRY(get_recipe(cache, file, recipe, error));
        if (kkh_span_equals_any_case(wanted, (*recipe)->name))
            return KKH_OK;
    }
    const void *list = NULL;
    KKH_TRY(kkh_cache_get(cache, read_stand_ins, "", NULL, &list, error));
    const stand_in *found = list;
    while (found->file && !kkh_span_equals_any_case(wanted, found->name))
        found++;
    *recipe = NULL;
    return found->file ? get_recipe(cache, found->file, recipe, error) : KKH_OK;
}

kkh_status kkh_built_in_base_layer(kkh_cache *cache, const kkh_recipe **recipe, kkh_error *error)
{
    return get_recipe(cache, kkh_recipe_file(kkh_span_of("base layer")), recipe, error);
}

static kkh_status read_prints(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    (void)context;
    kkh_prints *prints = KKH_NEW(arena, kkh_prints, 1);
    *item = prints;
    return prints ? kkh_prints_read(&arena->allocator, prints, error) : kkh_fail_memory(error);
}

kkh_status kkh_built_in_prints(kkh_cache *cache, const kkh_prints **prints, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(cache, read_prints, "", NULL, &item, error));
    *prints = item;
    return KKH_OK;
}

static kkh_status read_creases(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    (void)context;
    kkh_crease_book *book = KKH_NEW_RAW(arena, kkh_crease_book, 1);
    *item = book;
    return book ? kkh_crease_book_read(arena, book, error) : kkh_fail_memory(error);
}

kkh_status kkh_built_in_creases(kkh_cache *cache, const kkh_crease_book **book, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(cache, read_creases, "", NULL, &item, error));
    *book = item;
    return KKH_OK;
}
