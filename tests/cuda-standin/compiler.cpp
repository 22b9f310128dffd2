// Turns a kernel's source into an object file with g++, and keeps both by content.
#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

#include "standin.h"

namespace standin {

static std::string kernel_folder() {
  const char* folder = getenv("STANDIN_KERNELS");
  if (!folder) complain("start the program with tests/cuda-standin/run"), abort();
  return folder;
}

static std::string read_all(int file) {
  std::string text;
  char chunk[1 << 14];
  for (ssize_t size; (size = read(file, chunk, sizeof chunk)) > 0 || (size < 0 && errno == EINTR);)
    if (size > 0) text.append(chunk, size);
  close(file);
  return text;
}

std::string contents(const std::string& path) { return read_all(open(path.c_str(), O_RDONLY | O_CLOEXEC)); }

static std::string partial_path(const std::string& path) { return path + ".partial" + std::to_string(gettid()); }

void publish(const std::string& path, const std::string& text) {
  std::string partial = partial_path(path);
  FILE* file = fopen(partial.c_str(), "we");
  if (!file || fwrite(text.data(), 1, text.size(), file) != text.size() || fclose(file) ||
      rename(partial.c_str(), path.c_str()))
    complain("cannot write %s: %s", path.c_str(), strerror(errno)), abort();
}

std::string source_path(const std::string& key) { return kernel_folder() + "/" + key + ".cu"; }

// The key's first letter says whether `a * b + c` may be contracted.
std::string keep_source(const std::string& source, bool contract) {
  char key[40];
  snprintf(key, sizeof key, "%c%016zx%zx", contract ? 'c' : 'e', std::hash<std::string>()(source), source.size());
  if (access(source_path(key).c_str(), R_OK)) publish(source_path(key), source);
  return key;
}

Build usual_build() { return setting("STANDIN_OPTIMISE", 0) ? Build::OPTIMISED : Build::CHECKED; }

static bool run_program(std::vector<const char*> words, std::string& log) {
  int ends[2], status = -1;
  if (pipe2(ends, O_CLOEXEC)) return log = strerror(errno), false;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  words.push_back(nullptr);
  pid_t child;
  int error = posix_spawnp(&child, words[0], &actions, nullptr, (char**)words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  log = read_all(ends[0]);
  if (error) return log = std::string(words[0]) + ": " + strerror(error), false;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status == 0;
}

std::string compile(const std::string& key, Build build, std::string& log) {
  std::string source = source_path(key), folder = kernel_folder();
  std::string header = folder + "/device.h", exports = folder + "/exports.h";
  std::string path = folder + "/" + key + "." + std::to_string((int)build) + ".o", partial = partial_path(path);
  if (std::string object = contents(path); !object.empty()) return object;

  std::vector<const char*> words = {
      "g++", "-c", "-pipe", "-std=c++17", "-nostdinc", "-w", "-fmax-errors=10", "-mfma",
      "-fpie", "-fwhole-program", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "-fno-strict-aliasing",
      "-fno-math-errno", "-fno-asynchronous-unwind-tables", "-fno-stack-protector", "-fcf-protection=none",
      // Leaves `__shared__` variables alone in .bss.
      "-fno-zero-initialized-in-bss",
      "-include", header.c_str(), "-include", source.c_str(), "-x", "c++", exports.c_str(), "-o", partial.c_str()};
  bool contract = key[0] == 'c';
  words.push_back(contract ? "-ffp-contract=fast" : "-ffp-contract=off");
  words.push_back(contract || build == Build::OPTIMISED ? "-O2" : "-O0");
  if (build != Build::OPTIMISED) {
    words.push_back("-fsanitize=shift-exponent,integer-divide-by-zero,signed-integer-overflow,float-cast-overflow,"
                    "bounds,alignment,bool,return,unreachable,builtin");
    words.push_back(build == Build::CHECKED ? "-fsanitize-undefined-trap-on-error" : "-fno-sanitize-recover=all");
  }

  // Whoever waits here finds the object made.
  int lock = open(source.c_str(), O_RDONLY | O_CLOEXEC);
  flock(lock, LOCK_EX);
  if (access(path.c_str(), R_OK) && run_program(words, log)) rename(partial.c_str(), path.c_str());
  flock(lock, LOCK_UN), close(lock);
  return contents(path);
}

}  // namespace standin
