// Preloaded into duskd, it appends the address of each function to /io/called as that first runs.
// /io/functions has all their addresses, in hexadecimal. For x86-64.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

static const unsigned char breakpoint = 0xcc;
static int memory, program, calls;
static off_t base, distance_from_file;

static void trapped(int signal, siginfo_t *details, void *context) {
  (void)signal, (void)details;
  const int former = errno;
  const off_t address = --((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] - base;
  unsigned char original = 0;
  if (pread(program, &original, 1, address - distance_from_file) != 1 ||
      pwrite(memory, &original, 1, base + address) != 1 ||
      write(calls, &address, sizeof address) < 0)
    abort();
  errno = former;
}

// The workers block every signal, and a trap that is blocked would end the process.
int pthread_sigmask(int how, const sigset_t *restrict wanted, sigset_t *restrict former) {
  const int result = sigprocmask(how, wanted, former) == 0 ? 0 : errno;
  sigset_t trap;
  sigemptyset(&trap);
  sigaddset(&trap, SIGTRAP);
  sigprocmask(SIG_UNBLOCK, &trap, NULL);
  return result;
}

static int find_code(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  base = (off_t)object->dlpi_addr;
  for (int index = 0; index < object->dlpi_phnum; index++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[index];
    if (segment->p_flags & PF_X)
      distance_from_file = (off_t)(segment->p_vaddr - segment->p_offset);
  }
  return 1;
}

static void open_memory(void) { memory = open("/proc/self/mem", O_RDWR | O_CLOEXEC); }

__attribute__((constructor)) static void set_traps(void) {
  FILE *functions =
      strcmp(program_invocation_short_name, "duskd") == 0 ? fopen("/io/functions", "re") : NULL;
  if (!functions)
    return;
  dl_iterate_phdr(find_code, NULL);
  open_memory();
  // The front goes on in a child.
  pthread_atfork(NULL, NULL, open_memory);
  program = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
  calls = open("/io/called", O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = trapped, .sa_flags = SA_SIGINFO}, NULL);
  for (char line[32]; fgets(line, sizeof line, functions);) {
    if (pwrite(memory, &breakpoint, 1, base + strtol(line, NULL, 16)) != 1)
      abort();
  }
  (void)fclose(functions);
}
