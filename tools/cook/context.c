#include "cook/context.h"

#include "base/file.h"

enum {
    MAX_JSON_VALUES = 2 << 20
};

bool cook_has(cook_context *context, const char *name)
{
    const char *path = kkh_path_join(&context->arena, context->folder, name);
    return path && kkh_file_kind_of(path) != KKH_FILE_ABSENT;
}

kkh_status cook_read(cook_context *context, const char *name, kkh_bytes *bytes, kkh_error *error)
{
    const char *path = kkh_path_join(&context->arena, context->folder, name);
    return path ? kkh_file_read(path, COOK_MAX_FILE, &context->arena, bytes, error) : kkh_fail_memory(error);
}

kkh_status cook_with_json(cook_context *context, const char *name, cook_json_reader *use, kkh_error *error)
{
    kkh_bytes text;
    KKH_TRY(cook_read(context, name, &text, error));
    cJSON *root = NULL;
    kkh_status status = kkh_json_parse(text.data, text.size, MAX_JSON_VALUES, NULL, &root, error);
    if (status == KKH_OK)
        status = use(context, root, error);
    if (status != KKH_OK)
        kkh_error_locate(error, "%s/%s", context->folder, name);
    cJSON_Delete(root);
    return status;
}
