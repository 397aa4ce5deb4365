#ifndef _WIN32
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier) */
#endif

#include "base/system.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

FILE *kkh_system_open(const char *path)
{
    return fopen(path, "rb");
}

FILE *kkh_system_create(const char *path, const char *model)
{
    struct stat status;
    const mode_t mode = stat(model, &status) == 0 ? status.st_mode & 0777 : 0666;
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (!file && descriptor >= 0)
        (void)close(descriptor);
    return file;
}

FILE *kkh_system_open_device(const char *path)
{
    return fopen(path, "wb");
}

bool kkh_system_resolve(const char *path, char resolved[KKH_MAX_PATH])
{
#ifndef __wasi__ /* which has no realpath */
    if (realpath(path, resolved))
        return true;
#endif
    if (snprintf(resolved, KKH_MAX_PATH, "%s", path) < KKH_MAX_PATH)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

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

bool kkh_system_list(const char *path, void (*visit)(void *user, const char *name), void *user)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        visit(user, entry->d_name);
    return closedir(folder) == 0;
}

#endif
