// The Linux calls that Swift's Glibc module leaves out: macros, variadics and GNU extensions.
// Unless stated otherwise, a function returns -1 and sets errno when it fails.
#pragma once

#include <libintl.h>
#include <locale.h>
#include <malloc.h>
#include <stddef.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <sys/types.h>

/// The most descriptors that the kernel passes in one message.
enum { linux_max_descriptors = 253 };

int linux_pidfd_open(pid_t pid);
int linux_memfd(const char *name);
int linux_accept(int listener);
pid_t linux_peer_process(int socket);

/// `descriptors` has room for `linux_max_descriptors`. Fails with EMFILE if any were lost.
ssize_t linux_receive(int socket, void *bytes, size_t size, int *descriptors, int *count);
ssize_t linux_send(int socket, const void *bytes, size_t size, const int *descriptors, int count);

/// Starts `path` in a session of its own with default signal handling. Descriptor `i` of the child
/// is `descriptors[i]`, and it has no others.
pid_t linux_spawn(const char *path, char *const *arguments, char *const *environment,
                  const int *descriptors, int count);

/// Gives the open file the mode, owner and extended attributes of the file at `path`, as far as
/// we may.
/// Does nothing if there is no such file.
void linux_copy_permissions(const char *path, int file);

void linux_name_thread(const char *name);

const void *linux_find(const void *bytes, long count, const char *text);

/// The environment's locale for messages, or NULL if that is not installed.
locale_t linux_messages_locale(void);
