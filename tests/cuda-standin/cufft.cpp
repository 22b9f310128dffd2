// cuFFT: batches of contiguous lines. It does whatever harm the documentation allows.
#include "fourier.h"
#include "standin.h"

namespace standin::cufft {

enum Result { OK = 0, BAD_PLAN = 1, ALLOC_FAILED = 2, BAD_TYPE = 3, BAD_VALUE = 4, EXEC_FAILED = 6, SETUP_FAILED = 7,
              BAD_SIZE = 8, NO_WORKSPACE = 13, NOT_SUPPORTED = 16 };
enum Type { UNPLANNED = 0, C2C = 0x29, R2C = 0x2a, C2R = 0x2c, Z2Z = 0x69, D2Z = 0x6a, Z2D = 0x6c };
enum { FORWARD = -1, INVERSE = 1, DOUBLE_PRECISION = 0x40 };
constexpr size_t PLAN_BYTES = 1 << 20, WORK_ALIGNMENT = 256;

struct Plan {
  Context* context;
  bool allocates = true;
  Type type = UNPLANNED;
  size_t points = 0, lines = 0, work_size = 0;
  Address work = 0;
  Moment last_run = {};
};
static auto& plans = *new std::map<int, Plan>;

static Result refuse(Result result, const char* why) { return complain("cuFFT: %s", why), result; }

#define FIND_PLAN(handle)                                            \
  Call call(Call::CONTEXT);                                          \
  if (call.status) return EXEC_FAILED;                               \
  if (!plans.count(handle) || plans[handle].context != call.context) \
    return refuse(BAD_PLAN, "no plan of the current context");       \
  Plan& plan = plans[handle]

template <class Real, class Wide> static void transform(const Plan& plan, char* from, char* to, int direction) {
  typedef std::complex<Wide> Value;
  int kind = plan.type & ~DOUBLE_PRECISION;
  size_t points = plan.points, bins = points / 2 + 1;
  auto *complex_in = (std::complex<Real>*)from, *complex_out = (std::complex<Real>*)to;
  Fourier<Wide> fourier(points);
  std::vector<Value> line(points);
  for (size_t number = 0; number < plan.lines; number++) {
    for (size_t i = 0; i < points; i++) {
      if (kind == R2C) line[i] = ((Real*)from)[number * points + i];
      else if (kind == C2C) line[i] = complex_in[number * points + i];
      else line[i] = i < bins ? complex_in[number * bins + i] : conj(complex_in[number * bins + points - i]);
      if (direction == INVERSE) line[i] = conj(line[i]);
    }
    // The result is undefined unless the end bins are real.
    if (kind == C2R && (line[0].imag() != 0 || (points % 2 == 0 && line[points / 2].imag() != 0))) line[0] = NAN;
    fourier.forward(line);
    for (size_t i = 0; i < (kind == R2C ? bins : points); i++) {
      if (kind == C2R) ((Real*)to)[number * points + i] = line[i].real();
      else *complex_out++ = direction == INVERSE ? conj(line[i]) : line[i];
    }
  }
}

static Result execute(int handle, Type type, Address from, Address to, int direction) {
  FIND_PLAN(handle);
  if (plan.type != type) return refuse(BAD_PLAN, "the plan is of another type");
  if (direction != FORWARD && direction != INVERSE) return BAD_VALUE;
  int kind = type & ~DOUBLE_PRECISION;
  size_t pair = type & DOUBLE_PRECISION ? 16 : 8, whole = plan.lines * plan.points * pair;
  size_t half_spectrum = plan.lines * (plan.points / 2 + 1) * pair;
  size_t from_size = kind == C2C ? whole : kind == R2C ? whole / 2 : half_spectrum;
  size_t to_size = kind == C2C ? whole : kind == R2C ? half_spectrum : whole / 2;
  if (from % pair || to % pair) return refuse(BAD_VALUE, "data must be aligned as complex numbers are");
  if (from < to + to_size && to < from + from_size && !(kind == C2C && from == to))
    return refuse(BAD_VALUE, "the input overlaps the output");
  Stream* stream = nullptr;
  char *source, *target, *work;
  if (enqueue(call, stream) || reach(stream, plan.context, from, from_size, kind == C2R ? WRITE : READ, source) ||
      reach(stream, plan.context, to, to_size, WRITE, target))
    return EXEC_FAILED;
  if (!plan.allocates && plan.work_size) {
    if (reach(stream, plan.context, plan.work, plan.work_size, WRITE, work)) return NO_WORKSPACE;
    memset(work, 0xff, plan.work_size);
  }
  counts.launches++;
  plan.last_run = now(stream);
  if (type & DOUBLE_PRECISION) transform<double, long double>(plan, source, target, direction);
  else transform<float, double>(plan, source, target, direction);
  if (kind == C2R) memset(source, 0xff, from_size);
  return OK;
}

extern "C" {

Result cufftCreate(int* handle) {
  static int last_handle;
  Call call(Call::CONTEXT);
  if (call.status) return SETUP_FAILED;
  counts.fft_plans++, counts.live_fft_plans++;
  return plans[*handle = ++last_handle] = {call.context}, OK;
}

Result cufftDestroy(int handle) {
  FIND_PLAN(handle);
  if (!has_finished(plan.last_run)) return counts.races++, refuse(BAD_PLAN, "a plan is destroyed while it may run");
  counts.live_fft_plans--;
  return plans.erase(handle), OK;
}

Result cufftSetAutoAllocation(int handle, int allocates) {
  FIND_PLAN(handle);
  if (plan.type) return refuse(BAD_PLAN, "the plan is made already");
  return plan.allocates = allocates, OK;
}

Result cufftMakePlanMany64(int handle, int rank, long long* points, long long* in_embed, long long, long long,
                           long long* out_embed, long long, long long, Type type, long long lines, size_t* work_size) {
  FIND_PLAN(handle);
  if (plan.type) return refuse(BAD_PLAN, "the plan is made already");
  if (!points || !work_size) return BAD_VALUE;
  if (rank != 1 || in_embed || out_embed) return refuse(NOT_SUPPORTED, "only contiguous lines are modelled");
  if (int kind = type & ~DOUBLE_PRECISION; kind != C2C && kind != R2C && kind != C2R) return BAD_TYPE;
  // Hardware takes more elements than this only for some lengths.
  if (*points < 1 || lines < 1 || (__int128)*points * lines >> 32) return BAD_SIZE;
  if (!has_room(plan.context, PLAN_BYTES)) return ALLOC_FAILED;
  plan.type = type, plan.points = *points, plan.lines = lines;
  // As on hardware, the easiest lengths need no work area.
  bool is_easy = *points <= 64 && !(*points & (*points - 1));
  return *work_size = plan.work_size = is_easy ? 0 : *points * lines * (type & DOUBLE_PRECISION ? 16 : 8), OK;
}

Result cufftSetWorkArea(int handle, Address work) {
  FIND_PLAN(handle);
  if (!plan.type) return refuse(BAD_PLAN, "the plan is not made yet");
  if (work % WORK_ALIGNMENT) return refuse(BAD_VALUE, "the work area is not aligned as an allocation is");
  return plan.work = work, OK;
}

Result cufftExecC2C(int plan, Address from, Address to, int direction) { return execute(plan, C2C, from, to, direction); }
Result cufftExecZ2Z(int plan, Address from, Address to, int direction) { return execute(plan, Z2Z, from, to, direction); }
Result cufftExecR2C(int plan, Address from, Address to) { return execute(plan, R2C, from, to, FORWARD); }
Result cufftExecD2Z(int plan, Address from, Address to) { return execute(plan, D2Z, from, to, FORWARD); }
Result cufftExecC2R(int plan, Address from, Address to) { return execute(plan, C2R, from, to, INVERSE); }
Result cufftExecZ2D(int plan, Address from, Address to) { return execute(plan, Z2D, from, to, INVERSE); }
}

}  // namespace standin::cufft
