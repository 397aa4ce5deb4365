/* kkhuman-compare: this release beside the first, in one run. It prints the tables of docs/performance.md. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include "side.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void require(bool ok, const char *message)
{
    kkh_error error = {KKH_ERROR_FILE, ""};
    (void)snprintf(error.message, sizeof error.message, "%s", message ? message : "");
    bench_require(ok, &error);
}

static void find_call(void *library, const char *name, void *call)
{
    void *found = dlsym(library, name);
    require(found != NULL, name);
    memcpy(call, (const void *)&found, sizeof found);
}

static side load_side(const char *library_path, const char *pack_path, bool is_ours)
{
    side loaded = {.pack_path = pack_path};
    void *library = dlopen(library_path, RTLD_NOW | RTLD_LOCAL);
    require(library != NULL, dlerror());
#define FIND_CALL(name) find_call(library, "kkh_" #name, (void *)&loaded.name);
    SHARED_CALLS(FIND_CALL)
    if (is_ours) {
        OUR_CALLS(FIND_CALL)
    }
    loaded.pack_options = (kkh_pack_options){.size = sizeof loaded.pack_options,
                                             .kernel = bench_forced_kernel(loaded.kernel_name)};
    return loaded;
}

bool compare_wants(const comparison *run, const char *name)
{
    bool wanted = !run->wanted[0];
    for (char **each = run->wanted; *each; each++)
        wanted = wanted || strcmp(*each, name) == 0;
    return wanted;
}

void *compare_shared_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED, "out of memory");
    return memory;
}

void compare_in_new_process(bench_work work)
{
    (void)fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        work.run(work.user, 0);
        (void)fflush(stdout);
        _exit(0);
    }
    int status = 1;
    require(child > 0 && waitpid(child, &status, 0) == child && status == 0, "a case failed");
}

int main(int count, char **arguments)
{
    if (count < 5) {
        (void)fputs("usage: kkhuman-compare LIBRARY PACK FIRST_LIBRARY FIRST_PACK [CASE...]\n", stderr);
        return 2;
    }
    comparison run = {load_side(arguments[1], arguments[2], true),
                      load_side(arguments[3], arguments[4], false), arguments + 5,
                      compare_shared_memory((size_t)STRANGERS * CODE_SIZE)};
    compare_all(&run);
    return 0;
}
