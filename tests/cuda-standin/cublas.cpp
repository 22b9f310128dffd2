// cuBLAS: one strided product. It adds terms one after another, which is the least accurate order.
#include <complex>

#include "standin.h"

namespace standin::cublas {

enum Result { OK = 0, UNINITIALIZED = 1, ALLOC_FAILED = 3, BAD_VALUE = 7, EXECUTION_FAILED = 13, NOT_SUPPORTED = 15 };
enum Type { R_32F = 0, R_64F = 1, R_16F = 2, C_32F = 4, C_64F = 5, R_16BF = 14 };
enum { PLAIN = 0, TRANSPOSED = 1, COMPUTE_32F = 68, COMPUTE_64F = 70, DEFAULT_ALGORITHM = -1 };
enum { DEFAULT_MATH = 0, DISALLOW_REDUCED_PRECISION_REDUCTION = 16 };
// Volta fails on larger batches.
constexpr int LARGEST_BATCH = 65535;
constexpr size_t HANDLE_BYTES = 1 << 20;

struct Handle {
  Context* context;
  int mode = DEFAULT_MATH;
};
static Handles<Handle> handles;

struct Bfloat16 {
  uint16_t bits;
  Bfloat16(float x) {
    uint32_t word = __builtin_bit_cast(uint32_t, x);
    bits = x != x ? 0x7fff : (word + 0x7fff + (word >> 16 & 1)) >> 16;
  }
  operator float() const { return __builtin_bit_cast(float, uint32_t(bits) << 16); }
};

// A stack of column-major matrices. `rows` and `columns` are those after any transposition.
struct Stack {
  Address address;
  int operation;
  int64_t rows, columns, leading, stride;
  char* bytes = nullptr;

  int64_t stored_rows() const { return operation == PLAIN ? rows : columns; }
  bool is_valid() const {
    return (operation == PLAIN || operation == TRANSPOSED) && rows >= 0 && columns >= 0 && stride >= 0 &&
           leading >= std::max<int64_t>(1, stored_rows());
  }
  int64_t place(int64_t matrix, int64_t row, int64_t column) const {
    return matrix * stride + (operation == PLAIN ? row + column * leading : column + row * leading);
  }
  int64_t extent(int count) const { return rows && columns ? place(count - 1, rows - 1, columns - 1) + 1 : 0; }
};

struct Product {
  Stack a, b, c;
  int count;
  const void *alpha, *beta;
};

static Result refuse(Result result, const char* why) { return complain("cuBLAS: %s", why), result; }

template <class T, class Sum, class Out = T>
static Result multiply(const Handle& handle, Stream* stream, Product product) {
  auto& [a, b, c, count, alpha, beta] = product;
  for (Stack* stack : {&a, &b, &c}) {
    size_t each = stack == &c ? sizeof(Out) : sizeof(T), size = stack->extent(count) * each;
    if (!size) continue;
    if (stack->address % each) return refuse(BAD_VALUE, "a matrix is not aligned to the size of its elements");
    if (reach(stream, handle.context, stack->address, size, stack == &c ? WRITE : READ, stack->bytes))
      return EXECUTION_FAILED;
    if (stack != &c && stack->address < c.address + c.extent(count) * sizeof(Out) && c.address < stack->address + size)
      return refuse(BAD_VALUE, "the result overlaps an operand");
  }
  counts.launches++;
  // By default, hardware may keep partial sums in the result's type.
  bool rounds = sizeof(Out) == 2 && handle.mode != DISALLOW_REDUCED_PRECISION_REDUCTION;
  Sum scale = *(const Sum*)alpha, kept = *(const Sum*)beta;
  for (int matrix = 0; matrix < count; matrix++)
    for (int64_t column = 0; column < c.columns; column++)
      for (int64_t row = 0; row < c.rows; row++) {
        Sum sum = 0;
        for (int64_t i = 0; i < a.columns; i++) {
          sum += Sum(((T*)a.bytes)[a.place(matrix, row, i)]) * Sum(((T*)b.bytes)[b.place(matrix, i, column)]);
          if (rounds) sum = Sum(Out(sum));
        }
        Out& out = ((Out*)c.bytes)[c.place(matrix, row, column)];
        out = Out(kept == Sum(0) ? scale * sum : scale * sum + kept * Sum(out));
      }
  return OK;
}

extern "C" {

Result cublasGetProperty(int property, int* value) {
  enum { MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL };
  if (property < MAJOR_VERSION || property > PATCH_LEVEL) return BAD_VALUE;
  return *value = property == MAJOR_VERSION ? 13 : 0, OK;
}

Result cublasCreate_v2(Handle** handle) {
  Call call(Call::CONTEXT);
  if (call.status) return UNINITIALIZED;
  if (!has_room(call.context, HANDLE_BYTES)) return ALLOC_FAILED;
  return *handle = handles.add({call.context}), OK;
}

Result cublasDestroy_v2(Handle* handle) {
  Call call(Call::CONTEXT);
  return !call.status && handles.has(handle) && handle->context == call.context && handles.remove(handle) ? OK : UNINITIALIZED;
}

Result cublasSetMathMode(Handle* handle, int mode) {
  Call call(Call::CONTEXT);
  if (call.status || !handles.has(handle) || handle->context != call.context) return UNINITIALIZED;
  if (mode & ~DISALLOW_REDUCED_PRECISION_REDUCTION) return refuse(BAD_VALUE, "a math mode that may use TF32");
  return handle->mode = mode, OK;
}

Result cublasGemmStridedBatchedEx(Handle* handle, int turn_a, int turn_b, int m, int n, int k, const void* alpha,
                                  Address a, Type type, int lda, long long stride_a, Address b, Type type_b, int ldb,
                                  long long stride_b, const void* beta, Address c, Type type_c, int ldc,
                                  long long stride_c, int count, int compute, int algorithm) {
  Call call(Call::CONTEXT);
  Stream* stream = nullptr;
  if (call.status || enqueue(call, stream)) return EXECUTION_FAILED;
  if (!handles.has(handle) || handle->context != call.context)
    return refuse(UNINITIALIZED, "no handle of the current context");
  Product product = {{a, turn_a, m, k, lda, stride_a}, {b, turn_b, k, n, ldb, stride_b}, {c, PLAIN, m, n, ldc, stride_c},
                     count, alpha, beta};
  if (!product.a.is_valid() || !product.b.is_valid() || !product.c.is_valid() || count < 0)
    return refuse(BAD_VALUE, "a bad operation, size, leading dimension or stride");
  if (!alpha || !beta || device_at((Address)alpha) >= 0 || device_at((Address)beta) >= 0)
    return refuse(BAD_VALUE, "alpha and beta must be on the host");
  if (count > 1 && stride_c < product.c.extent(1)) return refuse(BAD_VALUE, "the results overlap each other");
  if (count > LARGEST_BATCH) return refuse(NOT_SUPPORTED, "too large a batch");
  bool is_double = type == R_64F || type == C_64F, widens = (type == R_16F || type == R_16BF) && type_c == R_32F;
  if (type_b != type || (type_c != type && !widens) || compute != (is_double ? COMPUTE_64F : COMPUTE_32F) ||
      algorithm != DEFAULT_ALGORITHM)
    return refuse(NOT_SUPPORTED, "mixed types, another precision, or a chosen algorithm");
  if (!m || !n || !count) return OK;
  if (widens && type == R_16F) return multiply<_Float16, float, float>(*handle, stream, product);
  if (widens) return multiply<Bfloat16, float, float>(*handle, stream, product);
  switch (type) {
    case R_16F: return multiply<_Float16, float>(*handle, stream, product);
    case R_16BF: return multiply<Bfloat16, float>(*handle, stream, product);
    case R_32F: return multiply<float, float>(*handle, stream, product);
    case R_64F: return multiply<double, double>(*handle, stream, product);
    case C_32F: return multiply<std::complex<float>, std::complex<float>>(*handle, stream, product);
    case C_64F: return multiply<std::complex<double>, std::complex<double>>(*handle, stream, product);
  }
  return refuse(NOT_SUPPORTED, "not a floating type");
}
}

}  // namespace standin::cublas
