// Device memory and pools.
//
// The addresses that callers get are never mapped, so host code and other devices fault on them. The
// bytes lie in a second range, and a launch translates its parameters, which takes no system call.
//
// An allocation is aligned to 16 bytes, where hardware gives 256, so that it ends within 15 bytes of a
// guard page. Those bytes, and some before its start, are checked when it is freed.
#include <sys/mman.h>

#include "standin.h"

namespace standin {

constexpr size_t PAGE = 4096, ALIGNMENT = 16, MARGIN = 64, DEVICE_RANGE = 1ull << 39;
// Larger blocks go back to the system when they are freed.
constexpr size_t LARGEST_RESIDENT = 1 << 20;
// A guard costs two of the 65,530 mappings that Linux allows. Further blocks have only their margins.
constexpr size_t MOST_GUARDED = 8192;
// As a float or an index, this is far from any right answer.
constexpr char GARBAGE = char(0xcd);

struct Pool {
  Context* context;
  uint64_t release_threshold = 0;
  size_t kept = 0;
};
static Handles<Pool> pools;

struct DeviceMemory {
  Address addresses;
  char* bytes;
  size_t limit, taken = 0, frontier = PAGE, blocks = 0;
  // Where unused blocks end, by their size.
  std::map<size_t, std::vector<size_t>> spare;
};
static auto& memories = *new std::vector<DeviceMemory>;
static auto& allocations = *new std::map<Address, Allocation, std::greater<>>;

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static char* reserve_range() {
  void* range = mmap(nullptr, DEVICE_RANGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (range == MAP_FAILED) complain("cannot reserve addresses for a device"), abort();
  return (char*)range;
}

static DeviceMemory& memory_of(const Context* context) {
  while (memories.size() < (size_t)device_count())
    memories.push_back({(Address)reserve_range(), reserve_range(), setting("STANDIN_MEMORY", 16ull << 30)});
  return memories[context->device];
}

static size_t block_size(size_t size) {
  size_t block = PAGE;
  while (block < size + MARGIN + ALIGNMENT) block *= 2;
  return block;
}

// Hardware hands memory out in units of 512 bytes.
static size_t charge(size_t size) { return round_up(size, 512); }

bool has_room(const Context* context, size_t size) { return memory_of(context).taken + size <= memory_of(context).limit; }

int device_at(Address address) {
  for (size_t device = 0; device < memories.size(); device++)
    if (address - memories[device].addresses < DEVICE_RANGE) return device;
  return -1;
}

Allocation* allocation_at(Address address) {
  auto found = allocations.lower_bound(address);
  return found != allocations.end() && address - found->first <= found->second.size ? &found->second : nullptr;
}

Status check_order(const Stream* stream, const Allocation& allocation, Use use) {
  bool ordered = follows(stream, allocation.written);
  if (use == WRITE)
    for (Moment read : allocation.reads) ordered &= follows(stream, read);
  if (ordered) return SUCCESS;
  counts.races++;
  complain("a stream uses %#llx without waiting for another stream's work on it", allocation.address);
  return ILLEGAL_STATE;
}

void record(const Stream* stream, Allocation& allocation, Use use) {
  if (use == WRITE) return void(allocation.written = now(stream));
  for (Moment& read : allocation.reads)
    if (read.stream == stream->index) return void(read = now(stream));
  allocation.reads.push_back(now(stream));
}

Status reach(const Stream* stream, const Context* owner, Address address, size_t size, Use use, char*& bytes) {
  Allocation* allocation = allocation_at(address);
  if (!allocation || allocation->context != owner || size > allocation->address + allocation->size - address) {
    complain("%zu bytes at %#llx are not within an allocation of device %d", size, address, owner->device);
    return INVALID_VALUE;
  }
  TRY(check_order(stream, *allocation, use));
  record(stream, *allocation, use);
  return bytes = allocation->bytes + (address - allocation->address), SUCCESS;
}

static Status allocate(const Stream* stream, Pool* pool, size_t size, Address* address) {
  DeviceMemory& memory = memory_of(stream->context);
  if (size > DEVICE_RANGE / 4) return OUT_OF_MEMORY;
  // What a pool keeps serves only requests that it covers, so a larger one needs a trim.
  size_t reused = pool && pool->kept >= charge(size) ? charge(size) : 0;
  if (memory.taken + charge(size) - reused > memory.limit) return OUT_OF_MEMORY;
  size_t block = block_size(size), end;
  if (auto& spare = memory.spare[block]; !spare.empty()) {
    end = spare.back(), spare.pop_back();
  } else {
    end = memory.frontier + block;
    if (end + PAGE > DEVICE_RANGE || mprotect(memory.bytes + memory.frontier, block, PROT_READ | PROT_WRITE))
      return complain("out of addresses or mappings, with %zu allocations", allocations.size()), OUT_OF_MEMORY;
    if (block > LARGEST_RESIDENT) madvise(memory.bytes + memory.frontier, block, MADV_HUGEPAGE);
    memory.frontier = end + (++memory.blocks <= MOST_GUARDED ? 16 * PAGE : 0);
  }
  if (pool) pool->kept -= reused;
  memory.taken += charge(size) - reused;
  size_t start = end - round_up(size, ALIGNMENT);
  memset(memory.bytes + start - MARGIN, GARBAGE, end - start + MARGIN);
  *address = memory.addresses + start;
  allocations[*address] = {stream->context, pool, *address, size, memory.bytes + start, now(stream), {}};
  return SUCCESS;
}

static bool untouched(const char* from, const char* to) {
  while (from < to && *from == GARBAGE) from++;
  return from == to;
}

static Status release(const Stream* stream, Address address) {
  Allocation* allocation = allocation_at(address);
  if (!allocation || allocation->address != address || allocation->context != stream->context)
    return complain("%#llx is no allocation of device %d", address, stream->context->device), INVALID_VALUE;
  TRY(check_order(stream, *allocation, WRITE));
  DeviceMemory& memory = memory_of(stream->context);
  size_t size = allocation->size, block = block_size(size);
  char *start = allocation->bytes, *end = start + round_up(size, ALIGNMENT);
  if (!untouched(start - MARGIN, start) || !untouched(start + size, end)) {
    complain("a kernel wrote just outside the %zu bytes at %#llx", size, address);
    spoil(ILLEGAL_ADDRESS);
  }
  if (block > LARGEST_RESIDENT) madvise(end - block, block, MADV_DONTNEED);
  memory.spare[block].push_back(end - memory.bytes);
  if (allocation->pool && allocation->pool->release_threshold) allocation->pool->kept += charge(size);
  else memory.taken -= charge(size);
  allocations.erase(address);
  return SUCCESS;
}

struct PoolProperties {
  int allocation_type, handle_types, location_type, device;
};

extern "C" {

Status cuMemPoolCreate(Pool** pool, const PoolProperties* properties) {
  enum { PINNED = 1, ON_DEVICE = 1 };
  ENTER(CONTEXT);
  if (properties->allocation_type != PINNED || properties->handle_types || properties->location_type != ON_DEVICE)
    return INVALID_VALUE;
  if (properties->device != call.context->device) return complain("a pool for another device"), INVALID_VALUE;
  return *pool = pools.add({call.context}), SUCCESS;
}

Status cuMemPoolSetAttribute(Pool* pool, int attribute, const void* value) {
  enum { RELEASE_THRESHOLD = 4 };
  ENTER(CONTEXT);
  if (!pools.has(pool) || pool->context != call.context || attribute != RELEASE_THRESHOLD) return INVALID_VALUE;
  return pool->release_threshold = *(const uint64_t*)value, SUCCESS;
}

Status cuMemPoolTrimTo(Pool* pool, size_t keep) {
  ENTER(CONTEXT);
  if (!pools.has(pool) || pool->context != call.context) return INVALID_VALUE;
  size_t released = pool->kept - std::min(keep, pool->kept);
  pool->kept -= released, memory_of(call.context).taken -= released;
  return SUCCESS;
}

Status cuMemAllocFromPoolAsync(Address* address, size_t size, Pool* pool, Stream* stream) {
  ENTER(CONTEXT);
  TRY(enqueue(call, stream));
  if (!pools.has(pool) || pool->context != call.context) return INVALID_VALUE;
  return size ? allocate(stream, pool, size, address) : (*address = 0, SUCCESS);
}

Status cuMemFreeAsync(Address address, Stream* stream) {
  ENTER(CONTEXT);
  TRY(enqueue(call, stream));
  return address ? release(stream, address) : SUCCESS;
}

Status cuMemAlloc_v2(Address* address, size_t size) {
  ENTER(CONTEXT);
  if (!size) return INVALID_VALUE;
  TRY(allocate(call.context->legacy, nullptr, size, address));
  // Any stream may use it at once.
  return allocation_at(*address)->written = {}, SUCCESS;
}

Status cuMemFree_v2(Address address) {
  ENTER(CONTEXT);
  Stream* stream = nullptr;
  host_waits_for(call.context);
  TRY(enqueue(call, stream));
  return address ? release(stream, address) : SUCCESS;
}

Status cuMemGetInfo_v2(size_t* free, size_t* total) {
  ENTER(CONTEXT);
  DeviceMemory& memory = memory_of(call.context);
  return *free = memory.limit - memory.taken, *total = memory.limit, SUCCESS;
}

Status cuPointerGetAttribute(void* value, int attribute, Address address) {
  enum { MEMORY_TYPE = 2, IS_MANAGED = 8, DEVICE_ORDINAL = 9, RANGE_START = 11, RANGE_SIZE = 12, DEVICE_MEMORY = 2 };
  ENTER(DRIVER);
  Allocation* allocation = allocation_at(address);
  if (!allocation || address == allocation->address + allocation->size) return INVALID_VALUE;
  switch (attribute) {
    case MEMORY_TYPE: return *(unsigned*)value = DEVICE_MEMORY, SUCCESS;
    case IS_MANAGED: return *(unsigned*)value = 0, SUCCESS;
    case DEVICE_ORDINAL: return *(int*)value = allocation->context->device, SUCCESS;
    case RANGE_START: return *(Address*)value = allocation->address, SUCCESS;
    case RANGE_SIZE: return *(size_t*)value = allocation->size, SUCCESS;
  }
  return complain("pointer attribute %d is not modelled", attribute), INVALID_VALUE;
}
}

}  // namespace standin
