// Devices, their primary contexts, and what every call checks first.
#include <pthread.h>

#include "standin.h"

namespace standin {

constexpr int MOST_DEVICES = 16, DEEPEST_STACK = 64;
static std::mutex driver_lock;
static Context contexts[MOST_DEVICES];
static int devices;
static bool forked;
static Status spoiled;
// Plain data, since other thread-local destructors free device memory.
static thread_local Context* context_stack[DEEPEST_STACK];
static thread_local int context_depth;

int device_count() { return devices; }
bool exists(const Context* context) { return context >= contexts && context < contexts + devices && context->retained; }
void spoil(Status status) { spoiled = spoiled ? spoiled : status; }

Call::Call(Needs needs) {
  // A thread that the child lacks may hold the lock.
  if (!forked) lock = std::unique_lock(driver_lock);
  if (context_depth) context = context_stack[context_depth - 1];
  if (forked || !devices) status = NOT_INITIALIZED;
  else if (needs == CONTEXT) status = context ? spoiled : INVALID_CONTEXT;
}

static Status check_device(int device) { return device >= 0 && device < devices ? SUCCESS : INVALID_DEVICE; }

extern "C" {

Status cuInit(unsigned flags) {
  if (forked) return NOT_INITIALIZED;
  if (flags) return INVALID_VALUE;
  std::lock_guard lock(driver_lock);
  if (devices) return SUCCESS;
  devices = std::min<unsigned long long>(setting("STANDIN_DEVICES", 2), MOST_DEVICES);
  if (!devices) return NO_DEVICE;
  for (int device = 0; device < devices; device++) contexts[device] = {device, new_stream(&contexts[device], true)};
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
  watch_for_faults();
  return SUCCESS;
}

Status cuDriverGetVersion(int* version) { return *version = setting("STANDIN_DRIVER", 13000), SUCCESS; }

Status cuDeviceGetCount(int* count) {
  ENTER(DRIVER);
  return *count = devices, SUCCESS;
}

Status cuDeviceGet(int* device, int ordinal) {
  ENTER(DRIVER);
  TRY(check_device(ordinal));
  return *device = ordinal, SUCCESS;
}

Status cuDeviceGetAttribute(int* value, int attribute, int device) {
  enum { COMPUTE_CAPABILITY_MAJOR = 75, COMPUTE_CAPABILITY_MINOR = 76, MEMORY_POOLS_SUPPORTED = 115 };
  ENTER(DRIVER);
  TRY(check_device(device));
  switch (attribute) {
    case COMPUTE_CAPABILITY_MAJOR: return *value = 9, SUCCESS;
    case COMPUTE_CAPABILITY_MINOR: return *value = 0, SUCCESS;
    case MEMORY_POOLS_SUPPORTED: return *value = 1, SUCCESS;
  }
  return complain("device attribute %d is not modelled", attribute), INVALID_VALUE;
}

Status cuDeviceGetName(char* name, int size, int device) {
  ENTER(DRIVER);
  TRY(check_device(device));
  if (!name || size <= 0) return INVALID_VALUE;
  return snprintf(name, size, "CPU stand-in %d", device), SUCCESS;
}

Status cuDevicePrimaryCtxRetain(Context** context, int device) {
  ENTER(DRIVER);
  TRY(check_device(device));
  contexts[device].retained = true;
  return *context = &contexts[device], SUCCESS;
}

Status cuCtxPushCurrent_v2(Context* context) {
  ENTER(DRIVER);
  if (!exists(context)) return INVALID_CONTEXT;
  if (context_depth == DEEPEST_STACK) return complain("contexts are pushed and never popped"), INVALID_VALUE;
  return context_stack[context_depth++] = context, SUCCESS;
}

Status cuCtxPopCurrent_v2(Context** context) {
  ENTER(DRIVER);
  if (!call.context) return INVALID_CONTEXT;
  if (context) *context = call.context;
  return context_depth--, SUCCESS;
}

Status cuCtxGetCurrent(Context** context) {
  ENTER(DRIVER);
  return *context = call.context, SUCCESS;
}

Status cuCtxSetCurrent(Context* context) {
  ENTER(DRIVER);
  if (context && !exists(context)) return INVALID_CONTEXT;
  if (context_depth) context_depth--;
  if (context) context_stack[context_depth++] = context;
  return SUCCESS;
}
}

}  // namespace standin
