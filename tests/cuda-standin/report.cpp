// What tests and people hear from the stand-in: counts, complaints and the names of errors.
#include <unistd.h>

#include <cstdarg>

#include "standin.h"

namespace standin {

Counts counts;

#define COUNT(name) {#name, &counts.name}
static const std::pair<const char*, std::atomic<unsigned long long>*> NAMED_COUNTS[] = {
    COUNT(launches),         COUNT(bytes_to_host), COUNT(bytes_to_device), COUNT(compilations),   COUNT(stream_waits),
    COUNT(synchronizations), COUNT(races),         COUNT(fft_plans),       COUNT(live_fft_plans),
};

static const pid_t first_process = getpid();

__attribute__((destructor)) static void write_counts() {
  const char* path = getenv("STANDIN_COUNTS");
  if (!path || !*path || getpid() != first_process) return;
  std::string json;
  for (auto [name, count] : NAMED_COUNTS)
    json += (json.empty() ? "{\"" : ", \"") + std::string(name) + "\": " + std::to_string(*count);
  FILE* file = fopen(path, "w");
  if (!file) return complain("cannot write %s", path);
  fprintf(file, "%s}\n", json.c_str());
  fclose(file);
}

void complain(const char* format, ...) {
  char text[4096];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  dprintf(STDERR_FILENO, "CUDA stand-in: %s\n", text);
}

unsigned long long setting(const char* name, unsigned long long otherwise) {
  const char* text = getenv(name);
  if (!text || !*text) return otherwise;
  char* end;
  unsigned long long value = strtoull(text, &end, 10);
  if (*end) complain("%s must be a whole number, not %s", name, text), abort();
  return value;
}

#define ERROR(name, text) {name, "CUDA_ERROR_" #name, text}
static const struct {
  Status status;
  const char *name, *text;
} ERRORS[] = {
    {SUCCESS, "CUDA_SUCCESS", "no error"},
    ERROR(INVALID_VALUE, "invalid argument"),
    ERROR(OUT_OF_MEMORY, "out of memory"),
    ERROR(NOT_INITIALIZED, "initialization error"),
    ERROR(NO_DEVICE, "no CUDA-capable device is detected"),
    ERROR(INVALID_DEVICE, "invalid device ordinal"),
    ERROR(INVALID_IMAGE, "device kernel image is invalid"),
    ERROR(INVALID_CONTEXT, "invalid device context"),
    ERROR(NO_BINARY_FOR_GPU, "no kernel image is available for execution on the device"),
    ERROR(INVALID_HANDLE, "invalid resource handle"),
    ERROR(ILLEGAL_STATE, "the operation cannot be performed in the present state"),
    ERROR(NOT_FOUND, "named symbol not found"),
    ERROR(ILLEGAL_ADDRESS, "an illegal memory access was encountered"),
    ERROR(ILLEGAL_INSTRUCTION, "an illegal instruction was encountered"),
    ERROR(LAUNCH_FAILED, "unspecified launch failure"),
};

extern "C" {

unsigned long long standinCount(const char* wanted) {
  for (auto [name, count] : NAMED_COUNTS)
    if (!strcmp(name, wanted)) return *count;
  complain("there is no count named %s", wanted);
  abort();
}

Status cuGetErrorName(int status, const char** name) {
  for (auto& error : ERRORS)
    if (error.status == status) return *name = error.name, SUCCESS;
  return *name = nullptr, INVALID_VALUE;
}

Status cuGetErrorString(int status, const char** text) {
  for (auto& error : ERRORS)
    if (error.status == status) return *text = error.text, SUCCESS;
  return *text = nullptr, INVALID_VALUE;
}
}

}  // namespace standin
