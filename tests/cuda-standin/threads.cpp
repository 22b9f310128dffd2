// Runs a grid, one block at a time. A thread takes a stack of its own only when it has to wait.
//
// Threads that a barrier frees run before all others, so one warp gets as far ahead as it may. With
// the order turned round in every other block and launch, a missing barrier gives a wrong result.
#include <sys/mman.h>

#include "standin.h"

namespace standin {

extern "C" {
Index standin_thread, standin_block, standin_block_size, standin_grid_size;
}

constexpr unsigned WARP = 32, STACK = 1 << 18;
enum Meeting { SYNC, SHUFFLE, BALLOT };

static struct {
  const Kernel* kernel;
  void** parameters;
  bool backwards;
  unsigned started, finished, stacks_used, at_barrier, ready_count, ready[MOST_THREADS];
  void *host, *paused[MOST_THREADS];
  // For each warp, the lanes that wait.
  unsigned arrived[MOST_THREADS / WARP];
  struct {
    Meeting meeting;
    unsigned mask, source;
    uint64_t given, result;
  } lanes[MOST_THREADS];
} block;

// `swapcontext` is portable, but makes a system call at each change.
__attribute__((naked, noipa)) static void change_stack(void** from, void* to) {
  asm("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15; mov %rsp, (%rdi); mov %rsi, %rsp;"
      "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
}

static void start_threads();

static void* fresh_stack() {
  static char* stacks = [] {
    char* all = (char*)mmap(nullptr, MOST_THREADS * STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (unsigned i = 0; i < MOST_THREADS; i++) mprotect(all + i * STACK, 4096, PROT_NONE);
    return all;
  }();
  // Staggered, or the tops of all stacks would compete for one set of the cache.
  unsigned index = block.stacks_used++;
  void** top = (void**)(stacks + (index + 1) * STACK - index * 320);
  top[-2] = (void*)start_threads;
  return top - 8;
}

static void give_way(void** paused) {
  if (block.ready_count) {
    standin_thread.x = block.ready[--block.ready_count];
    return change_stack(paused, block.paused[standin_thread.x]);
  }
  change_stack(paused, block.started < standin_block_size.x ? fresh_stack() : block.host);
}

static void start_threads() {
  for (unsigned threads = standin_block_size.x; block.started < threads && !block.ready_count; block.finished++) {
    standin_thread.x = block.backwards ? threads - 1 - block.started : block.started;
    block.started++;
    block.kernel->call(block.parameters);
  }
  void* never_resumed;
  give_way(&never_resumed);
}

// Waits until the thread is made ready, which it may be already.
static void pause_thread() {
  unsigned thread = standin_thread.x;
  if (block.ready_count && block.ready[block.ready_count - 1] == thread) block.ready_count--;
  else give_way(&block.paused[thread]);
}

static uint64_t meet(Meeting meeting, unsigned mask, uint64_t given, unsigned source) {
  unsigned thread = standin_thread.x, first = thread / WARP * WARP, &arrived = block.arrived[thread / WARP];
  if (!(mask >> thread % WARP & 1)) fail(ILLEGAL_INSTRUCTION, "a lane is not in its own mask %#x", mask);
  if (!(mask >> source & 1)) fail(ILLEGAL_INSTRUCTION, "a shuffle reads lane %u, outside its mask %#x", source, mask);
  auto* lanes = block.lanes + first;
  lanes[thread % WARP] = {meeting, mask, source, given, 0};
  if (((arrived |= 1u << thread % WARP) & mask) == mask) {
    arrived &= ~mask;
    unsigned votes = 0;
    if (meeting == BALLOT)
      for (unsigned lane = 0; lane < WARP; lane++) votes |= (mask >> lane & lanes[lane].given & 1) << lane;
    for (unsigned i = 0; i < WARP; i++) {
      unsigned lane = block.backwards ? i : WARP - 1 - i;
      if (!(mask >> lane & 1)) continue;
      if (lanes[lane].meeting != meeting || lanes[lane].mask != mask)
        fail(ILLEGAL_INSTRUCTION, "the lanes of a warp meet in different calls");
      lanes[lane].result = meeting == BALLOT ? votes : lanes[lanes[lane].source].given;
      block.ready[block.ready_count++] = first + lane;
    }
  }
  pause_thread();
  return block.lanes[thread].result;
}

extern "C" {

void standin_sync_block() {
  if (unsigned threads = standin_block_size.x; ++block.at_barrier == threads) {
    block.at_barrier = 0;
    for (unsigned i = 0; i < threads; i++) block.ready[block.ready_count++] = block.backwards ? i : threads - 1 - i;
  }
  pause_thread();
}

void standin_sync_warp(unsigned mask) { meet(SYNC, mask, 0, standin_thread.x % WARP); }
unsigned standin_ballot(unsigned mask, int vote) { return meet(BALLOT, mask, vote != 0, standin_thread.x % WARP); }

uint64_t standin_shuffle(unsigned mask, uint64_t value, int lane, int width) {
  return meet(SHUFFLE, mask, value, (standin_thread.x % WARP & -width) | (lane & (width - 1)));
}
}

void run_grid(const Kernel& kernel, Index grid, unsigned threads, void** parameters, bool backwards) {
  block.kernel = &kernel, block.parameters = parameters;
  block.at_barrier = block.ready_count = 0, memset(block.arrived, 0, sizeof block.arrived);
  standin_grid_size = grid, standin_block_size = {threads, 1, 1};
  for (unsigned i = 0; i < grid.x; i++) {
    standin_block.x = backwards ? i : grid.x - 1 - i;
    block.backwards = backwards != standin_block.x % 2;
    block.started = block.finished = block.stacks_used = 0;
    for (auto [start, size] : kernel.shared) memset(start, 0xcd, size);
    change_stack(&block.host, fresh_stack());
    if (block.finished < threads) fail(LAUNCH_FAILED, "a barrier that some thread never reaches");
  }
}

}  // namespace standin
