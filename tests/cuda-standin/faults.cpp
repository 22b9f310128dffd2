// Turns a signal in device code into an error, and explains one in host code.
#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

#include <cstdarg>

#include "standin.h"

namespace standin {

static thread_local const Context* running __attribute__((tls_model("initial-exec")));
static sigjmp_buf escape;
static Fault fault;
static struct sigaction earlier_actions[NSIG];

void fail(Status status, const char* format, ...) {
  va_list values;
  va_start(values, format);
  vsnprintf(fault.what, sizeof fault.what, format, values);
  va_end(values);
  fault.status = status;
  siglongjmp(escape, 1);
}

Fault guarded(const Context* context, const std::function<void()>& work) {
  fault.status = SUCCESS, running = context;
  if (!sigsetjmp(escape, 0)) work();
  running = nullptr;
  return fault;
}

// A pointer that the launch did not translate, since it was in memory or outside its allocation.
static bool translate_registers(Address address, ucontext_t* state) {
  Allocation* allocation = allocation_at(address);
  if (!allocation || allocation->context != running) return false;
  bool changed = false;
  for (int index = REG_R8; index < REG_RSP; index++) {
    greg_t& value = state->uc_mcontext.gregs[index];
    if (device_at(value) == running->device) value += (Address)allocation->bytes - allocation->address, changed = true;
  }
  return changed;
}

static void on_signal(int number, siginfo_t* info, void* state) {
  Address address = (Address)info->si_addr;
  int device = number == SIGSEGV ? device_at(address) : -1;
  if (running) {
    if (number == SIGILL || number == SIGFPE) fail(ILLEGAL_INSTRUCTION, "a trap");
    if (device < 0) fail(ILLEGAL_ADDRESS, "an access out of bounds");
    if (device != running->device) fail(ILLEGAL_ADDRESS, "an access to the memory of device %d", device);
    if (translate_registers(address, (ucontext_t*)state)) return;
    fail(ILLEGAL_ADDRESS, "an access to %#llx, which is freed or out of bounds", address);
  }
  if (device >= 0) complain("host code touched the memory of device %d, at %#llx", device, address);
  // A fault happens again on return, and goes to whoever had the signal before.
  sigaction(number, &earlier_actions[number], nullptr);
  if (info->si_code <= 0) raise(number);
}

void watch_for_faults() {
  struct sigaction action = {};
  action.sa_sigaction = on_signal, action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  for (int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigaction(number, &action, &earlier_actions[number]);
}

}  // namespace standin
