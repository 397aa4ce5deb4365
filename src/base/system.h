/* The few calls of the operating system that C lacks. On failure each leaves the cause in errno. */
#ifndef KKH_BASE_SYSTEM_H
#define KKH_BASE_SYSTEM_H

#include "base/file.h"

#include <stdio.h>

enum {
    KKH_MAX_PATH = 4096
};

/* `size` is the length of a regular file, and 0 for anything else. */
kkh_file_kind kkh_system_examine(const char *path, uint64_t *size);
/* Whether a file is there and may not be written, or is marked so for an administrator who could. */
bool kkh_system_is_read_only(const char *path);
FILE *kkh_system_open(const char *path);
/* Creates a file that must not exist yet, with the permissions of `model` if that does. */
FILE *kkh_system_create(const char *path, const char *model);
FILE *kkh_system_open_device(const char *path);
/* The absolute path, with every link followed and with forward slashes. False if nothing is there. */
bool kkh_system_resolve(const char *path, char resolved[KKH_MAX_PATH]);
bool kkh_system_flush_to_disk(FILE *file);
bool kkh_system_rename_over(const char *from, const char *to);
void kkh_system_remove(const char *path);
bool kkh_system_make_folder(const char *path);
bool kkh_system_list(const char *path, void (*visit)(void *user, const char *name), void *user);

/* 0 where a program cannot ask for them. The second is a hint about whole such pages that are not yet used.
 */
size_t kkh_system_large_page_size(void);
void kkh_system_use_large_pages(void *memory, size_t size);

/* Lets other threads run while this one waits for them: at first for a turn, and after many `tries` in a row
 * for a short sleep. */
void kkh_system_pause(uint32_t tries);

#endif
