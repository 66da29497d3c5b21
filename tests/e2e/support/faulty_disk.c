/* Preloaded into the server. While the file that FAULT names exists, every flush fails. While the one that STALL
 * names exists, a flush of the database's own file waits, and each flush of its log adds a byte to that file. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int fdatasync(int file) {
    char link[64], path[4096] = "";
    if (access(getenv("FAULT"), F_OK) == 0) {
        errno = EIO;
        return -1;
    }
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (readlink(link, path, sizeof path - 1) > 0 && strstr(path, "parlor.db-wal")) {
        int count = open(getenv("STALL"), O_WRONLY | O_APPEND);
        if (count >= 0 && write(count, ".", 1) == 1) close(count);
    } else {
        while (access(getenv("STALL"), F_OK) == 0) usleep(10000);
    }
    return syscall(SYS_fdatasync, file);
}

int fsync(int file) { return fdatasync(file); }
