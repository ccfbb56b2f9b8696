// Preloaded into a guest kernel. User-Mode Linux before 6.13 keeps 2,696 bytes of a process's vector registers, but
// the host takes them back only whole, and a processor with AMX has more. No guest uses the rest, so it is zeros.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <elf.h>
#include <linux/ptrace.h>
#include <string.h>
#include <sys/types.h>
#include <sys/uio.h>

static long (*host_ptrace)(int, pid_t, void *, void *);

__attribute__((constructor)) static void find_host_ptrace(void) { host_ptrace = dlsym(RTLD_NEXT, "ptrace"); }

long ptrace(int request, pid_t pid, void *address, void *data) {
  static char registers[1 << 16];
  static struct iovec whole = {registers, sizeof registers};
  if (request != PTRACE_SETREGSET || address != (void *)NT_X86_XSTATE) return host_ptrace(request, pid, address, data);

  // A read cuts the length down to the host's.
  if (whole.iov_len == sizeof registers) {
    if (host_ptrace(PTRACE_GETREGSET, pid, address, &whole) < 0) return -1;
    memset(registers, 0, whole.iov_len);
  }
  const struct iovec *kept = data;
  memcpy(registers, kept->iov_base, kept->iov_len);
  return host_ptrace(request, pid, address, &whole);
}
