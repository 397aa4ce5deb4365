/* The benchmark's clocks and its second thread, which differ from system to system. */
#include "bench.h"

static const kkh_error no_thread = {KKH_ERROR_MEMORY, "cannot start a thread"};

#ifdef _WIN32
#include <windows.h>

double bench_wall_us(void)
{
    LARGE_INTEGER ticks, frequency;
    (void)QueryPerformanceCounter(&ticks);
    (void)QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart * 1e6 / (double)frequency.QuadPart;
}

/* Windows counts a process's CPU time in steps of 16 ms, which is half a round. */
double bench_now_us(void)
{
    return bench_wall_us();
}

static DWORD WINAPI run_thread(void *user)
{
    const bench_work *work = user;
    work->run(work->user, 0);
    return 0;
}

void bench_in_parallel(bench_work first, bench_work second)
{
    HANDLE thread = CreateThread(NULL, 0, run_thread, &second, 0, NULL);
    bench_require(thread != NULL, &no_thread);
    first.run(first.user, 0);
    (void)WaitForSingleObject(thread, INFINITE);
    (void)CloseHandle(thread);
}
#else
#include <pthread.h>
#include <time.h>

double bench_wall_us(void)
{
    struct timespec now;
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* The CPU's time leaves out what other programs take. */
double bench_now_us(void)
{
    return (double)clock() * (1e6 / CLOCKS_PER_SEC);
}

static void *run_thread(void *user)
{
    const bench_work *work = user;
    work->run(work->user, 0);
    return NULL;
}

void bench_in_parallel(bench_work first, bench_work second)
{
    pthread_t thread;
    bench_require(pthread_create(&thread, NULL, run_thread, &second) == 0, &no_thread);
    first.run(first.user, 0);
    (void)pthread_join(thread, NULL);
}
#endif
