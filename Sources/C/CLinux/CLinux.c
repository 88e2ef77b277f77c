#define _GNU_SOURCE
#include "CLinux.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

typedef union {
  struct cmsghdr alignment;
  char bytes[CMSG_SPACE(sizeof(int) * linux_max_descriptors)];
} control_buffer;

int linux_pidfd_open(pid_t pid) { return (int)syscall(SYS_pidfd_open, pid, 0); }

int linux_memfd(const char *name) { return memfd_create(name, MFD_CLOEXEC); }

int linux_accept(int listener) {
  return accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
}

pid_t linux_peer_process(int socket) {
  struct ucred credentials;
  socklen_t size = sizeof credentials;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &credentials, &size) < 0 ? -1
                                                                              : credentials.pid;
}

ssize_t linux_receive(int socket, void *bytes, size_t size, int *descriptors, int *count) {
  control_buffer control;
  struct iovec data = {bytes, size};
  struct msghdr message = {
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
  *count = 0;
  ssize_t received = recvmsg(socket, &message, MSG_CMSG_CLOEXEC | MSG_DONTWAIT);
  if (received < 0)
    return -1;
  struct cmsghdr *header = CMSG_FIRSTHDR(&message);
  if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS) {
    *count = (int)((header->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    memcpy(descriptors, CMSG_DATA(header), sizeof(int) * (size_t)*count);
  }
  if (message.msg_flags & MSG_CTRUNC) {
    while (*count > 0)
      close(descriptors[--*count]);
    errno = EMFILE;
    return -1;
  }
  return received;
}

ssize_t linux_send(int socket, const void *bytes, size_t size, const int *descriptors, int count) {
  control_buffer control;
  struct iovec data = {(void *)bytes, size};
  struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1};
  if (count > linux_max_descriptors) {
    errno = EINVAL;
    return -1;
  }
  if (count > 0) {
    size_t length = sizeof(int) * (size_t)count;
    memset(&control, 0, sizeof control);
    message.msg_control = &control;
    message.msg_controllen = CMSG_SPACE(length);
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(length);
    memcpy(CMSG_DATA(header), descriptors, length);
  }
  return sendmsg(socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT);
}

pid_t linux_spawn(const char *path, char *const *arguments, char *const *environment,
                  const int *descriptors, int count) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Go by way of numbers above all sources, so that no source is overwritten before its turn.
  int spare = count;
  for (int i = 0; i < count; i++)
    if (descriptors[i] >= spare)
      spare = descriptors[i] + 1;
  for (int i = 0; i < count; i++)
    posix_spawn_file_actions_adddup2(&actions, descriptors[i], spare + i);
  for (int i = 0; i < count; i++)
    posix_spawn_file_actions_adddup2(&actions, spare + i, i);
  posix_spawn_file_actions_addclosefrom_np(&actions, count);

  posix_spawnattr_t attributes;
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t pid;
  int error = posix_spawn(&pid, path, &actions, &attributes, arguments, environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  return error ? -1 : pid;
}

void linux_copy_permissions(const char *path, int file) {
  struct stat old;
  if (stat(path, &old) != 0 || !S_ISREG(old.st_mode))
    return;
  // Under another group, that group's bits would open the file to the wrong people.
  if (fchown(file, old.st_uid, old.st_gid) != 0 && fchown(file, (uid_t)-1, old.st_gid) != 0)
    old.st_mode &= ~(mode_t)S_IRWXG;
  fchmod(file, old.st_mode & 07777);
  // An access list is one of these. One that cannot be set, such as another label, is passed over.
  char *names = malloc(XATTR_LIST_MAX + XATTR_SIZE_MAX);
  if (!names)
    return;
  char *value = names + XATTR_LIST_MAX;
  const ssize_t length = listxattr(path, names, XATTR_LIST_MAX);
  for (const char *name = names; name < names + length; name += strlen(name) + 1) {
    const ssize_t size = getxattr(path, name, value, XATTR_SIZE_MAX);
    if (size >= 0)
      fsetxattr(file, name, value, (size_t)size, 0);
  }
  free(names);
}

void linux_name_thread(const char *name) { prctl(PR_SET_NAME, name); }

const void *linux_find(const void *bytes, long count, const char *text) {
  return memmem(bytes, (size_t)count, text, strlen(text));
}

locale_t linux_messages_locale(void) { return newlocale(LC_MESSAGES_MASK, "", NULL); }
