/* Errors, notes, allocators and the other types that every part of the library shares. */
#ifndef KKHUMAN_BASE_H
#define KKHUMAN_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KKH_VERSION_MAJOR 0
#define KKH_VERSION_MINOR 5
#define KKH_VERSION_PATCH 0

#ifndef KKH_API
#if defined(_WIN32) && defined(KKH_BUILDING_SHARED)
#define KKH_API __declspec(dllexport)
#elif defined(__GNUC__) && defined(KKH_BUILDING_SHARED)
#define KKH_API __attribute__((visibility("default")))
#else
#define KKH_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* What a look-up by name returns when nothing has that name. */
#define KKH_NONE UINT32_MAX

typedef enum kkh_status {
    KKH_OK = 0,
    KKH_ERROR_ARGUMENT = 1,    /* the call is wrong: a NULL, a NaN, an index out of range */
    KKH_ERROR_MEMORY = 2,      /* the allocator returned NULL */
    KKH_ERROR_FILE = 3,        /* a file could not be read or written */
    KKH_ERROR_FORMAT = 4,      /* the data is damaged, cut short, or of another kind */
    KKH_ERROR_UNSUPPORTED = 5, /* sound, but it needs a version or a feature that is not here */
    KKH_ERROR_TOO_LARGE = 6,   /* past a limit in docs/limits.md, or larger than the caller's buffer */
    KKH_ERROR_NOT_FOUND = 7,   /* nothing has that name */
    KKH_ERROR_MISMATCH = 8,    /* made for another pack, base mesh or skeleton */
    KKH_ERROR_NOT_ALLOWED = 9, /* outside the game's limits */
    KKH_ERROR_RESTYLE = 10     /* kkh_reshape cannot make this change; kkh_restyle can */
} kkh_status;

typedef struct kkh_error {
    kkh_status code;
    char message[508]; /* one line that names the file, the place and the cause */
} kkh_error;

typedef enum kkh_note_kind {
    KKH_NOTE_SKIPPED = 0, /* unknown or broken, and left out */
    KKH_NOTE_CLAMPED = 1, /* moved into its range */
    KKH_NOTE_MISSING = 2, /* an asset or an image that is not there */
    KKH_NOTE_REPLACED = 3 /* something else stands in for it */
} kkh_note_kind;

/* Hears what a call passed over on its way to success, so that a game can tell the player. `subject` is
 * the slider, asset or file, and `message` is a whole sentence. Both last only for the callback, which
 * runs on the calling thread. All zero means that nobody listens. */
typedef struct kkh_reporter {
    void (*note)(void *user, kkh_note_kind kind, const char *subject, const char *message);
    void *user;
} kkh_reporter;

/* Where an object's memory comes from. All zero means the C library's heap. `alignment` is a power of two
 * up to 64, and `allocate` may return NULL. The callbacks run on whichever thread uses the object,
 * until it is destroyed. `release` is told the size that was asked for, and may be NULL for a linear heap.
 * cJSON's short-lived parse trees do not pass through here, because its hooks are process-wide. */
typedef struct kkh_allocator {
    void *(*allocate)(void *user, size_t size, size_t alignment);
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} kkh_allocator;

/* The instruction set of the hot loops. Every kernel gives the same bits. */
typedef enum kkh_kernel {
    KKH_KERNEL_BEST = 0, /* the fastest that this CPU runs */
    KKH_KERNEL_SCALAR = 1,
    KKH_KERNEL_SSE = 2, /* SSE2 */
    KKH_KERNEL_AVX2 = 3,
    KKH_KERNEL_AVX512 = 4, /* F and BW */
    KKH_KERNEL_NEON = 5,
    KKH_KERNEL_WASM = 6 /* WebAssembly's 128-bit SIMD */
} kkh_kernel;

/* Bytes that a writer made. A zero byte follows them, so text can be used as a C string. */
typedef struct kkh_buffer kkh_buffer;

/* The version of the library that is linked, as "major.minor.patch". Static text; any thread. */
KKH_API const char *kkh_version(void);

/* Whether this build and this CPU can run `kernel`. No allocation; any thread. */
KKH_API bool kkh_kernel_available(kkh_kernel kernel);

/* "best", "scalar", "sse", "avx2", "avx512", "neon" or "wasm"; NULL past the last. Static text; any thread.
 */
KKH_API const char *kkh_kernel_name(kkh_kernel kernel);

/* The buffer's bytes and their count. They last as long as the buffer. No allocation; any thread. */
KKH_API const void *kkh_buffer_data(const kkh_buffer *buffer);
KKH_API size_t kkh_buffer_size(const kkh_buffer *buffer);
KKH_API void kkh_buffer_destroy(kkh_buffer *buffer);

#ifdef __cplusplus
}
#endif

#endif
