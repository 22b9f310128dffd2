// Copies and fills.
#include "standin.h"

namespace standin {

static Status check_host(const void* host) {
  return host && device_at((Address)host) < 0 ? SUCCESS : (complain("%p is not host memory", host), INVALID_VALUE);
}

static Status upload(const Call& call, Address to, const void* from, size_t size, Stream*& stream) {
  char* bytes;
  TRY(enqueue(call, stream));
  if (!size) return SUCCESS;
  TRY(check_host(from));
  TRY(reach(stream, call.context, to, size, WRITE, bytes));
  counts.bytes_to_device += size;
  return memcpy(bytes, from, size), SUCCESS;
}

static Status download(const Call& call, void* to, Address from, size_t size, Stream*& stream) {
  char* bytes;
  TRY(enqueue(call, stream));
  if (!size) return SUCCESS;
  TRY(check_host(to));
  TRY(reach(stream, call.context, from, size, READ, bytes));
  counts.bytes_to_host += size;
  return memcpy(to, bytes, size), SUCCESS;
}

static Status copy_between(const Call& call, Address to, Context* to_context, Address from, Context* from_context,
                           size_t size, Stream* stream) {
  char *source, *target;
  TRY(enqueue(call, stream));
  if (!exists(to_context) || !exists(from_context)) return INVALID_CONTEXT;
  if (!size) return SUCCESS;
  if (to < from + size && from < to + size) return complain("a copy overlaps itself"), INVALID_VALUE;
  TRY(reach(stream, from_context, from, size, READ, source));
  TRY(reach(stream, to_context, to, size, WRITE, target));
  return memcpy(target, source, size), SUCCESS;
}

extern "C" {

Status cuMemcpyHtoDAsync_v2(Address to, const void* from, size_t size, Stream* stream) {
  ENTER(CONTEXT);
  return upload(call, to, from, size, stream);
}

Status cuMemcpyDtoHAsync_v2(void* to, Address from, size_t size, Stream* stream) {
  ENTER(CONTEXT);
  return download(call, to, from, size, stream);
}

Status cuMemcpyHtoD_v2(Address to, const void* from, size_t size) {
  ENTER(CONTEXT);
  Stream* stream = nullptr;
  TRY(upload(call, to, from, size, stream));
  return host_waits_for(stream), SUCCESS;
}

Status cuMemcpyDtoH_v2(void* to, Address from, size_t size) {
  ENTER(CONTEXT);
  Stream* stream = nullptr;
  TRY(download(call, to, from, size, stream));
  return host_waits_for(stream), SUCCESS;
}

Status cuMemcpyDtoDAsync_v2(Address to, Address from, size_t size, Stream* stream) {
  ENTER(CONTEXT);
  return copy_between(call, to, call.context, from, call.context, size, stream);
}

Status cuMemcpyPeerAsync(Address to, Context* to_context, Address from, Context* from_context, size_t size,
                         Stream* stream) {
  ENTER(CONTEXT);
  return copy_between(call, to, to_context, from, from_context, size, stream);
}

Status cuMemsetD8Async(Address to, unsigned char value, size_t size, Stream* stream) {
  ENTER(CONTEXT);
  char* bytes;
  TRY(enqueue(call, stream));
  if (!size) return SUCCESS;
  TRY(reach(stream, call.context, to, size, WRITE, bytes));
  return memset(bytes, value, size), SUCCESS;
}
}

}  // namespace standin
