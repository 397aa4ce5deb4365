#include "base/system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

enum {
    LONGEST_PLAIN_PATH = MAX_PATH - 13, /* a folder's must leave room for an 8.3 name */
    PREFIX_ROOM = 8                     /* for the prefix of a longer one */
};

typedef struct wide_path {
    wchar_t text[PREFIX_ROOM + KKH_MAX_PATH];
} wide_path;

/* Empty, which names no file, if the path is too long or not UTF-8. */
static wide_path widen(const char *path)
{
    wide_path wide = {{0}};
    wchar_t given[KKH_MAX_PATH];
    wchar_t *full = wide.text + PREFIX_ROOM;
    const DWORD length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, KKH_MAX_PATH)
                             ? GetFullPathNameW(given, KKH_MAX_PATH, full, NULL)
                             : 0;
    if (length == 0 || length >= KKH_MAX_PATH)
        return wide;
    const bool is_drive = full[1] == L':';
    const bool is_share = !is_drive && full[2] != L'?' && full[2] != L'.';
    const wchar_t *prefix = L"";
    if (length > LONGEST_PLAIN_PATH && (is_drive || is_share)) {
        prefix = is_drive ? L"\\\\?\\" : L"\\\\?\\UNC";
        full += is_share ? 1 : 0;
    }
    memcpy(wide.text, prefix, wcslen(prefix) * sizeof *prefix);
    memmove(wide.text + wcslen(prefix), full, (wcslen(full) + 1) * sizeof *full);
    return wide;
}

/* Puts the last error into errno, and returns false. */
static bool fail(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        errno = EEXIST;
        break;
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
        errno = ENOENT;
        break;
    case ERROR_FILENAME_EXCED_RANGE:
        errno = ENAMETOOLONG;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    default:
        errno = EACCES;
    }
    return false;
}

/* A handle that can only ask about a file or a folder. It follows links and junctions. */
static HANDLE open_to_ask(const char *path)
{
    return CreateFileW(widen(path).text, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

kkh_file_kind kkh_system_examine(const char *path, uint64_t *size)
{
    *size = 0;
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return KKH_FILE_ABSENT;
    BY_HANDLE_FILE_INFORMATION status;
    const bool is_on_disk = GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &status);
    (void)CloseHandle(file);
    if (!is_on_disk)
        return KKH_FILE_SPECIAL;
    if (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return KKH_FILE_FOLDER;
    *size = (uint64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow;
    return KKH_FILE_REGULAR;
}

bool kkh_system_is_read_only(const char *path)
{
    const DWORD attributes = GetFileAttributesW(widen(path).text);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0;
}

FILE *kkh_system_open(const char *path)
{
    return _wfopen(widen(path).text, L"rb");
}

FILE *kkh_system_create(const char *path, const char *model)
{
    const wide_path wide_model = widen(model);
    DWORD attributes = GetFileAttributesW(wide_model.text);
    attributes = attributes == INVALID_FILE_ATTRIBUTES
                     ? FILE_ATTRIBUTE_NORMAL
                     : attributes & (FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM |
                                     FILE_ATTRIBUTE_ENCRYPTED | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED);
    DWORD access_list[1024], needed;
    SECURITY_ATTRIBUTES security = {sizeof security, NULL, FALSE};
    if (GetFileSecurityW(wide_model.text, DACL_SECURITY_INFORMATION, access_list, sizeof access_list,
                         &needed))
        security.lpSecurityDescriptor = access_list;

    HANDLE handle = CreateFileW(widen(path).text, GENERIC_WRITE, 0, &security, CREATE_NEW, attributes, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        (void)fail();
        return NULL;
    }
    const int descriptor = _open_osfhandle((intptr_t)handle, _O_WRONLY | _O_BINARY);
    FILE *file = descriptor >= 0 ? _fdopen(descriptor, "wb") : NULL;
    if (!file)
        (void)(descriptor >= 0 ? _close(descriptor) : CloseHandle(handle));
    return file;
}

FILE *kkh_system_open_device(const char *path)
{
    return _wfopen(widen(path).text, L"wb");
}

bool kkh_system_resolve(const char *path, char resolved[KKH_MAX_PATH])
{
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return fail();
    wchar_t final[KKH_MAX_PATH];
    const DWORD length = GetFinalPathNameByHandleW(file, final, KKH_MAX_PATH, VOLUME_NAME_DOS);
    (void)CloseHandle(file);
    errno = length == 0 ? ENOENT : ENAMETOOLONG;
    if (length == 0 || length >= KKH_MAX_PATH)
        return false;

    /* It comes as \\?\C:\x or \\?\UNC\server\x, in which a forward slash would not part folders. */
    wchar_t *plain = final + 4;
    if (wcsncmp(plain, L"UNC\\", 4) == 0) {
        plain += 2;
        plain[0] = L'\\';
    }
    for (wchar_t *letter = plain; *letter; letter++)
        *letter = *letter == L'\\' ? L'/' : *letter;
    return WideCharToMultiByte(CP_UTF8, 0, plain, -1, resolved, KKH_MAX_PATH, NULL, NULL) > 0;
}

bool kkh_system_flush_to_disk(FILE *file)
{
    return fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

bool kkh_system_rename_over(const char *from, const char *to)
{
    return MoveFileExW(widen(from).text, widen(to).text,
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) ||
           fail();
}

void kkh_system_remove(const char *path)
{
    (void)DeleteFileW(widen(path).text);
}

bool kkh_system_make_folder(const char *path)
{
    return _wmkdir(widen(path).text) == 0;
}

bool kkh_system_list(const char *path, void (*visit)(void *user, const char *name), void *user)
{
    char text[KKH_MAX_PATH];
    WIN32_FIND_DATAW entry;
    errno = ENAMETOOLONG;
    if (snprintf(text, sizeof text, "%s/*", path) >= KKH_MAX_PATH)
        return false;
    HANDLE search = FindFirstFileW(widen(text).text, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return fail();
    do {
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, text, sizeof text, NULL, NULL))
            visit(user, text);
    } while (FindNextFileW(search, &entry));
    return FindClose(search);
}

size_t kkh_system_large_page_size(void)
{
    return 0;
}

void kkh_system_use_large_pages(void *memory, size_t size)
{
    (void)memory;
    (void)size;
}

/* A sleep may last a whole frame here, so it is put off for longer. */
void kkh_system_pause(uint32_t tries)
{
    if (tries < 20000)
        (void)SwitchToThread();
    else
        Sleep(1);
}

#endif
