// An LD_PRELOAD library for a time of day that stands still until a test moves it. In the folder
// $CLOCK, `now` has that time and `alarm` the one that the program waits for. The pipe `ring` takes
// the place of its timer.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

static int open_file(const char *name, int flags) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", getenv("CLOCK"), name);
  return open(path, flags | O_CLOEXEC, 0600);
}

static time_t now(void) {
  char text[32] = "";
  int file = open_file("now", O_RDONLY);
  if (read(file, text, sizeof text - 1) <= 0)
    abort();
  close(file);
  return strtol(text, NULL, 10);
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  if (clock != CLOCK_REALTIME)
    return (int)syscall(SYS_clock_gettime, clock, time);
  *time = (struct timespec){.tv_sec = now()};
  return 0;
}

int timerfd_create(int clock, int flags) {
  (void)clock, (void)flags;
  return open_file("ring", O_RDWR | O_NONBLOCK);
}

int timerfd_settime(int timer, int flags, const struct itimerspec *setting,
                    struct itimerspec *former) {
  (void)flags, (void)former;
  const time_t due = setting->it_value.tv_sec;
  int file = open_file("alarm", O_WRONLY | O_CREAT | O_TRUNC);
  dprintf(file, "%ld", due);
  close(file);
  // The test may have moved the time since the program last looked.
  const uint64_t rings = 1;
  return due != 0 && due <= now() && write(timer, &rings, sizeof rings) < 0 ? -1 : 0;
}
