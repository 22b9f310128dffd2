// NVRTC. An image is one line that names the architecture and the kept source.
#include <algorithm>

#include "standin.h"

namespace standin::nvrtc {

enum Result { OK = 0, INVALID_INPUT = 3, INVALID_PROGRAM = 4, INVALID_OPTION = 5, COMPILATION = 6 };
constexpr int ARCHITECTURES[] = {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};

struct Program {
  std::string source, log, image;
};

static bool names_architecture(const std::string& option, int& architecture) {
  for (int known : ARCHITECTURES)
    for (const char* start : {"--gpu-architecture=sm_", "-arch=sm_"})
      if (option == start + std::to_string(known)) return architecture = known, true;
  return false;
}

static Result give(const Program* program, std::string Program::*field, size_t* size, char* text) {
  if (!program) return INVALID_PROGRAM;
  if (!size && !text) return INVALID_INPUT;
  const std::string& value = program->*field;
  if (size) *size = value.size() + 1;
  if (text) memcpy(text, value.c_str(), value.size() + 1);
  return OK;
}

extern "C" {

Result nvrtcVersion(int* major, int* minor) { return *major = 13, *minor = 0, OK; }
Result nvrtcGetNumSupportedArchs(int* count) { return *count = std::size(ARCHITECTURES), OK; }
Result nvrtcGetSupportedArchs(int* all) { return memcpy(all, ARCHITECTURES, sizeof ARCHITECTURES), OK; }

const char* nvrtcGetErrorString(int result) {
  switch (result) {
    case OK: return "NVRTC_SUCCESS";
    case INVALID_INPUT: return "NVRTC_ERROR_INVALID_INPUT";
    case INVALID_PROGRAM: return "NVRTC_ERROR_INVALID_PROGRAM";
    case INVALID_OPTION: return "NVRTC_ERROR_INVALID_OPTION";
    case COMPILATION: return "NVRTC_ERROR_COMPILATION";
  }
  return "NVRTC_ERROR unknown";
}

Result nvrtcCreateProgram(Program** program, const char* source, const char*, int headers, const char**, const char**) {
  if (!program) return INVALID_PROGRAM;
  if (!source || headers) return INVALID_INPUT;
  return *program = new Program{source, "", ""}, OK;
}

Result nvrtcDestroyProgram(Program** program) {
  if (!program || !*program) return INVALID_PROGRAM;
  return delete *program, *program = nullptr, OK;
}

Result nvrtcCompileProgram(Program* program, int count, const char** options) {
  if (!program) return INVALID_PROGRAM;
  if (count < 0 || (count && !options)) return INVALID_INPUT;
  int architecture = ARCHITECTURES[0];
  bool contract = true;
  for (std::string option : std::vector(options, options + count)) {
    if (option == "--fmad=false" || option == "--fmad=true") contract = option == "--fmad=true";
    else if (option != "--std=c++17" && option != "-default-device" && !names_architecture(option, architecture))
      return program->log = "nvrtc: error: unrecognized option " + option, INVALID_OPTION;
  }
  counts.compilations++;
  std::string key = keep_source(program->source, contract);
  if (compile(key, usual_build(), program->log).empty()) return COMPILATION;
  program->image = "stand-in sm_" + std::to_string(architecture) + " " + key + ".";
  return OK;
}

Result nvrtcGetCUBINSize(Program* program, size_t* size) { return give(program, &Program::image, size, nullptr); }
Result nvrtcGetCUBIN(Program* program, char* image) { return give(program, &Program::image, nullptr, image); }
Result nvrtcGetProgramLogSize(Program* program, size_t* size) { return give(program, &Program::log, size, nullptr); }
Result nvrtcGetProgramLog(Program* program, char* log) { return give(program, &Program::log, nullptr, log); }
}

}  // namespace standin::nvrtc
