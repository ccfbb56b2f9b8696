/*
 * A stand-in for libnvidia-ml.so.1: three GPUs, of which the second is another job's and the third
 * has one MIG instance. With -DBROKEN it cannot start.
 */
#include <stdio.h>
#include <string.h>

enum { SUCCESS, UNINITIALIZED, NOT_SUPPORTED = 3, NO_PERMISSION, NOT_FOUND = 6, NOT_LOADED = 9 };
struct device {
  const char *address, *uuid;
};
struct pci {
  char legacy[16];
  unsigned ids[5];
  char address[32];
};

static struct device devices[] = {
    {"0000:0A:00.0", "GPU-aaaa"}, {"", ""}, {"0000:C1:00.0", "GPU-cccc"}, {"", "MIG-1111"}};
static int started;

int nvmlInit_v2(void) {
#ifdef BROKEN
  return NOT_LOADED;
#endif
  started = 1;
#ifdef CHATTY
  puts("a library's chatter");
#endif
  return fflush(stdout);
}

int nvmlShutdown(void) { return started = 0; }

int nvmlDeviceGetCount_v2(unsigned *count) {
  *count = 3;
  return started ? SUCCESS : UNINITIALIZED;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, struct device **device) {
  *device = &devices[index];
  return index == 1 ? NO_PERMISSION : SUCCESS;
}

int nvmlDeviceGetPciInfo_v3(struct device *device, struct pci *pci) {
  memset(pci, 0x7f, sizeof *pci);
  strcpy(pci->legacy, device->address);
  return SUCCESS;
}

int nvmlDeviceGetUUID(struct device *device, char *uuid, unsigned length) {
  snprintf(uuid, length, "%s", device->uuid);
  return SUCCESS;
}

int nvmlDeviceGetMaxMigDeviceCount(struct device *device, unsigned *count) {
  if (device != &devices[2]) return NOT_SUPPORTED;
  *count = 7;
  return SUCCESS;
}

int nvmlDeviceGetMigDeviceHandleByIndex(struct device *device, unsigned index,
                                        struct device **mig) {
  *mig = device + 1;
  return index == 4 ? SUCCESS : NOT_FOUND;
}

int nvmlDeviceGetUtilizationRates(struct device *device, unsigned rates[2]) {
  rates[0] = 87;
  rates[1] = 12;
  return device == &devices[0] ? SUCCESS : NOT_SUPPORTED; /* as with MIG */
}

int nvmlDeviceGetMemoryInfo(struct device *device, unsigned long long memory[3]) {
  memory[0] = (device == &devices[3] ? 10ULL : 80ULL) << 30;
  memory[2] = 5ULL << 30;
  memory[1] = memory[0] - memory[2];
  return SUCCESS;
}
