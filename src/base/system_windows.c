#include "base/system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

typedef struct wide_path {
    wchar_t text[KKH_MAX_PATH];
} wide_path;

/* Empty, which names no file, if the path is too long or not UTF-8. */
static wide_path widen(const char *path)
{
    wide_path wide;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide.text, KKH_MAX_PATH))
        wide.text[0] = 0;
    return wide;
}

kkh_file_kind kkh_system_examine(const char *path, uint64_t *size)
{
    WIN32_FILE_ATTRIBUTE_DATA status;
    *size = 0;
    if (!GetFileAttributesExW(widen(path).text, GetFileExInfoStandard, &status))
        return KKH_FILE_ABSENT;
    if (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return KKH_FILE_FOLDER;
    *size = (uint64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow;
    return KKH_FILE_REGULAR;
}

FILE *kkh_system_open(const char *path)
{
    return _wfopen(widen(path).text, L"rb");
}

FILE *kkh_system_create(const char *path, const char *model)
{
    (void)model; /* a new file takes its folder's permissions */
    const int descriptor =
        _wopen(widen(path).text, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    FILE *file = descriptor >= 0 ? _fdopen(descriptor, "wb") : NULL;
    if (!file && descriptor >= 0)
        (void)_close(descriptor);
    return file;
}

FILE *kkh_system_open_device(const char *path)
{
    return _wfopen(widen(path).text, L"wb");
}

bool kkh_system_resolve(const char *path, char resolved[KKH_MAX_PATH])
{
    errno = ENAMETOOLONG;
    return snprintf(resolved, KKH_MAX_PATH, "%s", path) < KKH_MAX_PATH;
}

bool kkh_system_flush_to_disk(FILE *file)
{
    return fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

bool kkh_system_rename_over(const char *from, const char *to)
{
    errno = EACCES;
    return MoveFileExW(widen(from).text, widen(to).text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

void kkh_system_remove(const char *path)
{
    (void)_wremove(widen(path).text);
}

bool kkh_system_list(const char *path, void (*visit)(void *user, const char *name), void *user)
{
    char text[KKH_MAX_PATH];
    WIN32_FIND_DATAW entry;
    errno = ENOENT;
    if (snprintf(text, sizeof text, "%s/*", path) >= KKH_MAX_PATH)
        return false;
    HANDLE search = FindFirstFileW(widen(text).text, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return false;
    do {
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, text, sizeof text, NULL, NULL))
            visit(user, text);
    } while (FindNextFileW(search, &entry));
    return FindClose(search);
}

#endif
