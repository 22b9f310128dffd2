// Streams and events, as an order among pieces of work.
#include "standin.h"

namespace standin {

struct Event {
  Context* context;
  Clock seen;
};
static Handles<Event> events;
static Handles<Stream> created_streams;
static auto& all_streams = *new std::vector<Stream*>;
// What the host has waited for, and so precedes all later work.
static Clock& finished = *new Clock;

static void merge(Clock& into, const Clock& from) {
  if (into.size() < from.size()) into.resize(from.size());
  for (size_t i = 0; i < from.size(); i++) into[i] = std::max(into[i], from[i]);
}

Stream* new_stream(Context* context, bool blocking) {
  size_t index = all_streams.size();
  return all_streams.emplace_back(new Stream{context, index, blocking, Clock(index + 1)});
}

static Status find_stream(const Call& call, Stream*& stream) {
  enum { DEFAULT, LEGACY, PER_THREAD };
  static thread_local Stream* of_thread[16];
  if ((uintptr_t)stream <= LEGACY) return stream = call.context->legacy, SUCCESS;
  if ((uintptr_t)stream != PER_THREAD) return created_streams.has(stream) ? SUCCESS : INVALID_HANDLE;
  Stream*& own = of_thread[call.context->device];
  return stream = own = own ? own : new_stream(call.context, true), SUCCESS;
}

// The legacy stream and the blocking streams of its context wait for each other.
static void advance(Stream* stream) {
  Stream* legacy = stream->context->legacy;
  merge(stream->seen, finished);
  if (stream == legacy) {
    for (Stream* other : all_streams)
      if (other->blocking && other->context == stream->context) merge(stream->seen, other->seen);
  } else if (stream->blocking) {
    merge(stream->seen, legacy->seen);
  }
  stream->seen[stream->index]++;
}

Status enqueue(const Call& call, Stream*& stream) {
  TRY(find_stream(call, stream));
  if (stream->context != call.context) return complain("a stream of another context"), INVALID_HANDLE;
  return advance(stream), SUCCESS;
}

Moment now(const Stream* stream) { return {stream->index, stream->seen[stream->index]}; }

bool follows(const Stream* stream, Moment moment) {
  return moment.stream < stream->seen.size() && stream->seen[moment.stream] >= moment.tick;
}

bool has_finished(Moment moment) { return (moment.stream < finished.size() ? finished[moment.stream] : 0) >= moment.tick; }

bool has_created_streams() { return !created_streams.live.empty(); }
void host_waits_for(const Stream* stream) { merge(finished, stream->seen); }

void host_waits_for(const Context* context) {
  for (Stream* stream : all_streams)
    if (stream->context == context) host_waits_for(stream);
}

extern "C" {

Status cuStreamCreate(Stream** stream, unsigned flags) {
  enum { NON_BLOCKING = 1 };
  ENTER(CONTEXT);
  if (flags > NON_BLOCKING) return INVALID_VALUE;
  created_streams.live.insert(*stream = new_stream(call.context, flags != NON_BLOCKING));
  return SUCCESS;
}

Status cuStreamDestroy_v2(Stream* stream) {
  ENTER(DRIVER);
  return created_streams.remove(stream) ? SUCCESS : INVALID_HANDLE;
}

Status cuStreamSynchronize(Stream* stream) {
  ENTER(CONTEXT);
  TRY(find_stream(call, stream));
  counts.synchronizations++;
  return advance(stream), host_waits_for(stream), SUCCESS;
}

Status cuCtxSynchronize() {
  ENTER(CONTEXT);
  counts.synchronizations++;
  return host_waits_for(call.context), SUCCESS;
}

Status cuEventCreate(Event** event, unsigned flags) {
  enum { BLOCKING_SYNC = 1, DISABLE_TIMING = 2 };
  ENTER(CONTEXT);
  if (flags & ~(BLOCKING_SYNC | DISABLE_TIMING)) return INVALID_VALUE;
  return *event = events.add({call.context, {}}), SUCCESS;
}

Status cuEventDestroy_v2(Event* event) {
  ENTER(CONTEXT);
  return events.remove(event) ? SUCCESS : INVALID_HANDLE;
}

Status cuEventRecord(Event* event, Stream* stream) {
  ENTER(CONTEXT);
  TRY(enqueue(call, stream));
  if (!events.has(event) || event->context != call.context) return INVALID_HANDLE;
  return event->seen = stream->seen, SUCCESS;
}

Status cuEventSynchronize(Event* event) {
  ENTER(CONTEXT);
  if (!events.has(event)) return INVALID_HANDLE;
  counts.synchronizations++;
  return merge(finished, event->seen), SUCCESS;
}

// As on hardware, the event may be of another context.
Status cuStreamWaitEvent(Stream* stream, Event* event, unsigned flags) {
  ENTER(CONTEXT);
  TRY(enqueue(call, stream));
  if (!events.has(event)) return INVALID_HANDLE;
  if (flags) return INVALID_VALUE;
  counts.stream_waits++;
  return merge(stream->seen, event->seen), SUCCESS;
}
}

}  // namespace standin
