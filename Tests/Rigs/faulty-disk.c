// An LD_PRELOAD library for the disk faults that a real disk will not produce on demand.
// Files in the folder $FAULTS switch them on: stall, fail-file, fail-folder and stall-proc.
// Each fsync and rename is appended to $FAULTS/calls.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_on(const char *name) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", getenv("FAULTS"), name);
  return access(path, F_OK) == 0;
}

static void record(const char *call) {
  char path[4096];
  snprintf(path, sizeof path, "%s/calls", getenv("FAULTS"));
  int log = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
  dprintf(log, "%s\n", call);
  close(log);
}

int fsync(int descriptor) {
  struct stat status;
  int is_folder = fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode);
  record(is_folder ? "fsync-folder" : "fsync-file");
  while (is_on("stall"))
    usleep(1000);
  if (is_on(is_folder ? "fail-folder" : "fail-file")) {
    errno = EIO;
    return -1;
  }
  return (int)syscall(SYS_fsync, descriptor);
}

// As when a sandbox's root is on a file system that hangs.
int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it is started on the line above.
  int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
  va_end(rest);
  while (strncmp(path, "/proc/", 6) == 0 && strstr(path, "/root") && is_on("stall-proc"))
    usleep(1000);
  return openat(AT_FDCWD, path, flags, mode);
}

int rename(const char *from, const char *to) {
  record("rename");
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
