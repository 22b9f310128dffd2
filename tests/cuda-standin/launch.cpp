// Modules, and the launch of their kernels.
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <string_view>

#include "standin.h"

namespace standin {

constexpr size_t MOST_PARAMETER_BYTES = 4096, MOST_SHARED_BYTES = 48 << 10;

// A module has one kernel, so its handle is its function's too.
struct Module {
  Context* context;
  std::string key;
  Kernel kernel;
  unsigned launches = 0;
};
static Handles<Module> modules;

static Status read_image(const char* image, std::string& key) {
  int architecture, length = 0;
  char name[40];
  if (!image) return INVALID_VALUE;
  std::string text(image, strnlen(image, 64));
  sscanf(text.c_str(), "stand-in sm_%d %39[0-9a-f].%n", &architecture, name, &length);
  if (!length || access(source_path(name).c_str(), R_OK)) return INVALID_IMAGE;
  return key = name, architecture == 90 ? SUCCESS : NO_BINARY_FOR_GPU;
}

static void collect_source(const std::string& key) {
  const char* folder = getenv("STANDIN_SOURCES");
  if (!folder || !*folder) return;
  mkdir(folder, 0777);
  publish(folder + ("/" + key) + ".cu", contents(source_path(key)));
}

static bool within_limits(const Kernel& kernel, std::string& log) {
  size_t parameters = 0, shared = 0;
  for (const unsigned* size = kernel.sizes; *size; size++) {
    size_t alignment = std::min(*size & -*size, 8u);
    parameters = (parameters + alignment - 1) / alignment * alignment + *size;
  }
  for (auto [start, size] : kernel.shared) shared += size;
  log = std::to_string(parameters) + " bytes of parameters and " + std::to_string(shared) + " of shared memory";
  return parameters <= MOST_PARAMETER_BYTES && shared <= MOST_SHARED_BYTES;
}

// A launch's own copy of its parameters, with this device's addresses turned into real ones.
struct Parameters {
  alignas(16) char bytes[17 * MOST_PARAMETER_BYTES];
  std::vector<void*> each;
  std::vector<Allocation*> reached;

  void take(const Module& module, void** given) {
    each.clear(), reached.clear();
    char* next = bytes;
    for (const unsigned* size = module.kernel.sizes; *size; next += (*size++ + 15) / 16 * 16) {
      each.push_back(memcpy(next, *given++, *size));
      for (Address* word = (Address*)next; (char*)(word + 1) <= next + *size; word++) {
        Allocation* allocation = device_at(*word) == module.context->device ? allocation_at(*word) : nullptr;
        if (!allocation) continue;
        *word += (Address)allocation->bytes - allocation->address;
        if (std::find(reached.begin(), reached.end(), allocation) == reached.end()) reached.push_back(allocation);
      }
    }
  }
};

// Tells what a kernel wrote from what it only read. That matters only where there are other streams.
static size_t fingerprint(const Allocation& allocation) {
  static size_t unknown;
  if (!has_created_streams() || allocation.size > 1 << 20) return unknown++;
  return std::hash<std::string_view>()({allocation.bytes, allocation.size});
}

static Fault run_kernel(const Module& module, const Kernel& kernel, Index grid, unsigned threads, void** parameters) {
  return guarded(module.context, [&] { run_grid(kernel, grid, threads, parameters, module.launches % 2); });
}

// A trap says nothing of its cause, so the launch is repeated with a build that does.
static void explain(Fault& fault, const Module& module, Index grid, unsigned threads, void** parameters) {
  std::string log;
  Kernel kernel;
  if (fault.status != ILLEGAL_INSTRUCTION || !load(compile(module.key, Build::EXPLAINED, log), kernel, log)) return;
  if (Fault again = run_kernel(module, kernel, grid, threads, parameters); again.status == fault.status) fault = again;
}

extern "C" {

extern Index standin_thread, standin_block;

Status cuModuleLoadData(Module** module, const char* image) {
  ENTER(CONTEXT);
  std::string key, log;
  call.lock.unlock();
  TRY(read_image(image, key));
  std::string object = compile(key, usual_build(), log);
  collect_source(key);
  call.lock.lock();
  Kernel kernel;
  if (!load(object, kernel, log) || !within_limits(kernel, log))
    return complain("cannot load %s: %s", source_path(key).c_str(), log.c_str()), INVALID_IMAGE;
  return *module = modules.add({call.context, key, kernel}), SUCCESS;
}

Status cuModuleUnload(Module* module) {
  ENTER(CONTEXT);
  return modules.has(module) && module->context == call.context && modules.remove(module) ? SUCCESS : INVALID_HANDLE;
}

Status cuModuleGetFunction(Module** function, Module* module, const char* name) {
  ENTER(CONTEXT);
  if (!modules.has(module) || module->context != call.context) return INVALID_HANDLE;
  return strcmp(name, "kernel") ? NOT_FOUND : (*function = module, SUCCESS);
}

Status cuLaunchKernel(Module* module, unsigned blocks, unsigned grid_y, unsigned grid_z, unsigned threads,
                      unsigned block_y, unsigned block_z, unsigned shared_bytes, Stream* stream, void** given,
                      void** extra) {
  ENTER(CONTEXT);
  TRY(enqueue(call, stream));
  if (!modules.has(module) || module->context != call.context) return INVALID_HANDLE;
  if (!blocks || blocks >> 31 || !threads || threads > MOST_THREADS) return INVALID_VALUE;
  if (!given && *module->kernel.sizes) return INVALID_VALUE;
  if (grid_y != 1 || grid_z != 1 || block_y != 1 || block_z != 1 || shared_bytes || extra)
    return complain("only launches of one dimension, with static shared memory, are modelled"), INVALID_VALUE;

  static Parameters& parameters = *new Parameters;
  parameters.take(*module, given);
  std::vector<size_t> before;
  for (Allocation* allocation : parameters.reached) {
    TRY(check_order(stream, *allocation, READ));
    before.push_back(fingerprint(*allocation));
  }
  counts.launches++;
  Index grid = {blocks, 1, 1};
  if (Fault fault = run_kernel(*module, module->kernel, grid, threads, parameters.each.data()); fault.status) {
    unsigned thread = standin_thread.x, block = standin_block.x;
    explain(fault, *module, grid, threads, parameters.each.data());
    complain("%s, in thread %u of block %u of %s", fault.what, thread, block, source_path(module->key).c_str());
    // As on hardware, the launch succeeds and later calls fail.
    spoil(fault.status);
  }
  module->launches++;
  for (size_t i = 0; i < before.size(); i++)
    record(stream, *parameters.reached[i], fingerprint(*parameters.reached[i]) == before[i] ? READ : WRITE);
  return SUCCESS;
}
}

}  // namespace standin
