// What the stand-in's files share. It needs Linux on x86-64 with FMA.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace standin {

enum Status {
  SUCCESS = 0,
  INVALID_VALUE = 1,
  OUT_OF_MEMORY = 2,
  NOT_INITIALIZED = 3,
  NO_DEVICE = 100,
  INVALID_DEVICE = 101,
  INVALID_IMAGE = 200,
  INVALID_CONTEXT = 201,
  NO_BINARY_FOR_GPU = 209,
  INVALID_HANDLE = 400,
  ILLEGAL_STATE = 401,
  NOT_FOUND = 500,
  ILLEGAL_ADDRESS = 700,
  ILLEGAL_INSTRUCTION = 715,
  LAUNCH_FAILED = 719,
};

#define TRY(call) \
  if (Status status_ = (call)) return status_

typedef unsigned long long Address;

// The live objects of one kind, so that a stale or invented handle is an error.
template <class T> struct Handles {
  std::set<const T*>& live = *new std::set<const T*>;
  T* add(T object) { return const_cast<T*>(*live.insert(new T(std::move(object))).first); }
  bool has(const T* handle) const { return live.count(handle); }
  // Never deleted, so that no later handle has the same address.
  bool remove(const T* handle) { return live.erase(handle); }
};

// ---- report.cpp

struct Counts {
  std::atomic<unsigned long long> launches, bytes_to_host, bytes_to_device, compilations, stream_waits,
      synchronizations, races, fft_plans, live_fft_plans;
};
extern Counts counts;
void complain(const char* format, ...) __attribute__((format(printf, 1, 2)));
unsigned long long setting(const char* name, unsigned long long otherwise);

// ---- context.cpp

struct Stream;
// A device and its primary context.
struct Context {
  int device;
  Stream* legacy;
  bool retained = false;
};
int device_count();
bool exists(const Context* context);
// After a fault, every call in the process fails.
void spoil(Status status);

// Holds the one lock for the length of a call, and says whether the call may go on.
struct Call {
  enum Needs { DRIVER, CONTEXT };
  explicit Call(Needs needs);
  std::unique_lock<std::mutex> lock;
  Context* context = nullptr;
  Status status = SUCCESS;
};
#define ENTER(needs)      \
  Call call(Call::needs); \
  TRY(call.status)

// ---- streams.cpp

// Work runs at once. Vector clocks say what hardware would have been free to reorder.
typedef std::vector<uint64_t> Clock;
struct Stream {
  Context* context;
  size_t index;
  bool blocking;
  Clock seen;
};
struct Moment {
  size_t stream;
  uint64_t tick;
};
Stream* new_stream(Context* context, bool blocking);
// Finds a stream of the current context, and starts a piece of work on it.
Status enqueue(const Call& call, Stream*& stream);
Moment now(const Stream* stream);
bool follows(const Stream* stream, Moment moment);
bool has_finished(Moment moment);
bool has_created_streams();
void host_waits_for(const Stream* stream);
void host_waits_for(const Context* context);

// ---- memory.cpp

struct Pool;
struct Allocation {
  Context* context;
  Pool* pool;
  Address address;
  size_t size;
  // Where the bytes really are. Nothing is mapped at `address`.
  char* bytes;
  Moment written;
  std::vector<Moment> reads;
};
enum Use { READ, WRITE };
// The live allocation that holds this address, or ends at it.
Allocation* allocation_at(Address address);
// The device in whose range an address lies, or -1.
int device_at(Address address);
Status check_order(const Stream* stream, const Allocation& allocation, Use use);
void record(const Stream* stream, Allocation& allocation, Use use);
// Whether a library could allocate this much for itself, outside any pool.
bool has_room(const Context* context, size_t size);
// The bytes behind a range, which must lie in one allocation of `owner`.
Status reach(const Stream* stream, const Context* owner, Address address, size_t size, Use use, char*& bytes);

// ---- compiler.cpp

enum class Build { CHECKED, OPTIMISED, EXPLAINED };
Build usual_build();
std::string contents(const std::string& path);
void publish(const std::string& path, const std::string& text);
// Keeps a source, and returns the key that stands for it.
std::string keep_source(const std::string& source, bool contract);
std::string source_path(const std::string& key);
// The object file's bytes, or none and a log.
std::string compile(const std::string& key, Build build, std::string& log);

// ---- loader.cpp

struct Kernel {
  void (*call)(void** parameters);
  // The size of each parameter, then 0.
  const unsigned* sizes;
  std::vector<std::pair<char*, size_t>> shared;
};
bool load(const std::string& object, Kernel& kernel, std::string& log);

// ---- threads.cpp

struct Index {
  unsigned x, y, z;
};
constexpr unsigned MOST_THREADS = 256;
void run_grid(const Kernel& kernel, Index grid, unsigned threads, void** parameters, bool backwards);

// ---- faults.cpp

struct Fault {
  Status status;
  char what[256];
};
void watch_for_faults();
// Runs device code of this context, and catches its faults.
Fault guarded(const Context* context, const std::function<void()>& work);
[[noreturn]] void fail(Status status, const char* format, ...) __attribute__((format(printf, 2, 3)));

}  // namespace standin
