/* Preloaded into the server, where it reads these files in the folder that FAULTS names:
 *
 *   fail-flush       While it exists, every flush fails.
 *   stall-wal        While it exists, a flush of the write-ahead log waits, after making the file `stalled`.
 *   stall-database   The same for a flush of any other file.
 *   flush-ms         Each flush takes this many milliseconds longer.
 *   date-offset      The date is wrong by this many seconds.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int open_fault(const char *name, int flags) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("FAULTS"), name);
    return open(path, flags, 0600);
}

static int exists(const char *name) {
    int file = open_fault(name, O_RDONLY);
    return file >= 0 && close(file) == 0;
}

static long number_in(const char *name) {
    char text[32] = "";
    int file = open_fault(name, O_RDONLY);
    if (file < 0) return 0;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    return length > 0 ? atol(text) : 0;
}

int fdatasync(int file) {
    char link[64], path[4096] = "";
    if (exists("fail-flush")) {
        errno = EIO;
        return -1;
    }
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    int is_wal = readlink(link, path, sizeof path - 1) > 0 && strstr(path, "parlor.db-wal");
    while (exists(is_wal ? "stall-wal" : "stall-database")) {
        close(open_fault("stalled", O_WRONLY | O_CREAT));
        usleep(10000);
    }
    long delay = number_in("flush-ms");
    if (delay > 0) usleep(1000 * delay);
    return syscall(SYS_fdatasync, file);
}

int fsync(int file) { return fdatasync(file); }

int clock_gettime(clockid_t clock, struct timespec *time) {
    static int (*real)(clockid_t, struct timespec *);
    if (!real) real = dlsym(RTLD_NEXT, "clock_gettime");
    int result = real(clock, time);
    if (result == 0 && clock == CLOCK_REALTIME) time->tv_sec += number_in("date-offset");
    return result;
}
