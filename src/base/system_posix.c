#ifndef _WIN32
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier) */
#endif
#if defined(__linux__) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#endif

#include "base/system.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

kkh_file_kind kkh_system_examine(const char *path, uint64_t *size)
{
    struct stat status;
    *size = 0;
    if (stat(path, &status) != 0)
        return KKH_FILE_ABSENT;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? KKH_FILE_FOLDER : KKH_FILE_SPECIAL;
    *size = (uint64_t)status.st_size;
    return KKH_FILE_REGULAR;
}

bool kkh_system_is_read_only(const char *path)
{
#ifdef __wasi__ /* which has no modes, so only the host can tell */
    const int descriptor = open(path, O_WRONLY);
    if (descriptor >= 0)
        (void)close(descriptor);
    return descriptor < 0 && errno == EACCES;
#else
    struct stat status;
    return stat(path, &status) == 0 && ((status.st_mode & 0222) == 0 || access(path, W_OK) != 0);
#endif
}

FILE *kkh_system_open(const char *path)
{
    return fopen(path, "rb");
}

FILE *kkh_system_create(const char *path, const char *model)
{
    struct stat status;
    const bool has_model = stat(model, &status) == 0;
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, has_model ? 0600 : 0666);
#ifndef __wasi__
    if (descriptor >= 0 && has_model) {
        /* Only root can give a file away. The old group's rights must not pass to another group. */
        const bool same_group = fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                                fchown(descriptor, (uid_t)-1, status.st_gid) == 0;
        const mode_t mode = status.st_mode & 0777;
        (void)fchmod(descriptor, same_group ? mode : (mode & 0707) | (mode & 07) << 3);
    }
#endif
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (!file && descriptor >= 0)
        (void)close(descriptor);
    return file;
}

FILE *kkh_system_open_device(const char *path)
{
    return fopen(path, "wb");
}

#ifdef __wasi__
enum {
    MOST_LINKS = 40
};

static bool fail(int cause)
{
    errno = cause;
    return false;
}

/* WASI has no realpath. `rest` holds the steps still to take, and a link's text goes in front of them. */
bool kkh_system_resolve(const char *path, char resolved[KKH_MAX_PATH])
{
    char rest[KKH_MAX_PATH], link[KKH_MAX_PATH];
    link[0] = 0;
    if (path[0] != '/' && !getcwd(link, sizeof link))
        return false;
    if (snprintf(rest, sizeof rest, "%s/%s", link, path) >= KKH_MAX_PATH)
        return fail(ENAMETOOLONG);
    size_t length = 0;
    unsigned links = 0;
    for (const char *step = rest; *(step += strspn(step, "/"));) {
        const size_t size = strcspn(step, "/");
        const char *name = step;
        step += size;
        if (size == 2 && memcmp(name, "..", 2) == 0) {
            if (length == 0) /* the sandbox's root is some folder of the host's, and this leaves it */
                return fail(EPERM);
            while (resolved[--length] != '/')
                continue;
        } else if (size > 1 || name[0] != '.') {
            if (length + size + 2 > KKH_MAX_PATH)
                return fail(ENAMETOOLONG);
            (void)snprintf(resolved + length, size + 2, "/%.*s", (int)size, name);
            const ssize_t link_size = readlink(resolved, link, sizeof link);
            if (link_size <= 0) {
                length += size + 1;
                continue;
            }
            if (++links > MOST_LINKS || (size_t)link_size + strlen(step) >= sizeof rest)
                return fail(ELOOP);
            memmove(rest + link_size, step, strlen(step) + 1);
            step = memcpy(rest, link, (size_t)link_size);
            length = link[0] == '/' ? 0 : length;
        }
    }
    (void)snprintf(resolved + length, 2, "%s", length == 0 ? "/" : "");
    struct stat status;
    return stat(resolved, &status) == 0;
}
#else
bool kkh_system_resolve(const char *path, char resolved[KKH_MAX_PATH])
{
    return realpath(path, resolved) != NULL;
}
#endif

bool kkh_system_flush_to_disk(FILE *file)
{
    return fflush(file) == 0 && fsync(fileno(file)) == 0;
}

bool kkh_system_rename_over(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

void kkh_system_remove(const char *path)
{
    (void)unlink(path);
}

bool kkh_system_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool kkh_system_list(const char *path, void (*visit)(void *user, const char *name), void *user)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        visit(user, entry->d_name);
    return closedir(folder) == 0;
}

size_t kkh_system_large_page_size(void)
{
#ifdef MADV_HUGEPAGE
    return (size_t)2 << 20;
#else
    return 0;
#endif
}

void kkh_system_use_large_pages(void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    (void)madvise(memory, size, MADV_HUGEPAGE);
#else
    (void)memory;
    (void)size;
#endif
}

void kkh_system_pause(uint32_t tries)
{
    if (tries < 8)
        (void)sched_yield();
    else
        (void)nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}

#endif
