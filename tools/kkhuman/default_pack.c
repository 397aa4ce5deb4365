/* Finding and opening the pack. */
#include "cli.h"
#include "person.h"

#include "base/system.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#if defined(_WIN32)
#include <windows.h>
#elif defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

static bool find_executable(char path[KKH_MAX_PATH])
{
#if defined(_WIN32)
    wchar_t wide[KKH_MAX_PATH];
    return GetModuleFileNameW(NULL, wide, KKH_MAX_PATH) > 0 &&
           WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, KKH_MAX_PATH, NULL, NULL) > 0;
#elif defined(__APPLE__)
    char link[KKH_MAX_PATH];
    uint32_t size = sizeof link;
    return _NSGetExecutablePath(link, &size) == 0 && kkh_system_resolve(link, path);
#else
    return kkh_system_resolve("/proc/self/exe", path);
#endif
}

/* Beside an installed command, then in its source tree, then where the build cooked it. */
static const char *find_default_pack(kkh_arena *arena)
{
    static const char *const places[] = {"../share/kkhuman/makehuman.kkhpack",
                                         "../../assets/humans/makehuman.kkhpack"};
    char folder[KKH_MAX_PATH];
    if (find_executable(folder)) {
        size_t length = strlen(folder);
        while (length > 0 && folder[length] != '/' && folder[length] != '\\')
            length--;
        folder[length] = '\0';
        for (size_t place = 0; place < KKH_COUNT_OF(places); place++) {
            const char *path = kkh_path_join(arena, folder, places[place]);
            if (path && kkh_file_kind_of(path) == KKH_FILE_REGULAR)
                return path;
        }
    }
    return kkh_file_kind_of(KKH_BUILT_PACK) == KKH_FILE_REGULAR ? KKH_BUILT_PACK : NULL;
}

static kkh_status read_kernel(cli_run *run, kkh_kernel *kernel)
{
    const char *wanted = getenv("KKH_KERNEL");
    const kkh_span name = kkh_span_trim(kkh_span_of(wanted ? wanted : ""));
    if (name.length == 0)
        return KKH_OK;
    for (int each = KKH_KERNEL_BEST; kkh_kernel_name((kkh_kernel)each); each++) {
        if (kkh_span_equals_any_case(name, kkh_kernel_name((kkh_kernel)each))) {
            *kernel = (kkh_kernel)each;
            return KKH_OK;
        }
    }
    return cli_fail_usage(run, "KKH_KERNEL is \"%.*s\", but must be scalar, sse, avx2, avx512 or neon",
                          KKH_SPAN_ARGS(name));
}

kkh_status cli_open_pack(cli_run *run)
{
    if (run->pack)
        return KKH_OK;
    kkh_pack_options options = {.size = sizeof options};
    KKH_TRY(read_kernel(run, &options.kernel));
    const char *path = cli_has(run, "--pack") ? cli_value(run, "--pack") : find_default_pack(&run->arena);
    if (!path)
        return kkh_fail(&run->error, KKH_ERROR_FILE,
                        "no pack is installed: cook one with './run build', or name one with --pack FILE");
    run->pack = kkh_pack_open(path, &options, &run->error);
    if (run->pack && cli_has(run, "--assets")) {
        KKH_TRY(cli_open_assets(run));
        run->cooked_pack = run->pack;
        run->pack = kkh_pack_extend(run->cooked_pack, run->assets, &run->reporter, &run->error);
    }
    return run->pack ? KKH_OK : cli_failure(run);
}
