// What translated kernels need. No C library is linked: building Windows's takes minutes, and each has its own `log`.
typedef __INT8_TYPE__ int8;
typedef __UINT8_TYPE__ uint8;
typedef __INT16_TYPE__ int16;
typedef __INT32_TYPE__ int32;
typedef __INT64_TYPE__ int64;
typedef __UINT64_TYPE__ uint64;
typedef float float32;
typedef double float64;

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
int DllMainCRTStartup(void) { return 1; }
#else
#define EXPORT __attribute__((visibility("default")))
#endif

// Set by a `raise`, and by an index that is out of bounds. Threads share it: the next call to end reports it.
EXPORT const char *failure;

#define MAX(a, b) ({ __auto_type x = (a); __auto_type y = (b); y > x ? y : x; })
#define MIN(a, b) ({ __auto_type x = (a); __auto_type y = (b); y < x ? y : x; })
#define COPY(to, from) __builtin_choose_expr(sizeof(to) > 512, (to) = (from), \
    ({ __typeof__(to) *same_type = &(from); __builtin_memcpy_inline(&(to), same_type, sizeof(to)); }))

static inline int64 modulo(int64 a, int64 b) {
    int64 rest = b ? a % b : 0;
    return rest && (rest ^ b) < 0 ? rest + b : rest;
}

static inline int64 floor_divide(int64 a, int64 b) { return b ? (a - modulo(a, b)) / b : 0; }

static inline int64 checked(int64 index, int64 length, const char *message) {
    if ((uint64)index < (uint64)length) return index;
    failure = message;
    return 0;
}

static inline float64 logarithm(float64 x) {
    int64 exponent = (__builtin_bit_cast(int64, x) - 0x3FE6A09E667F3BCD) >> 52;  // leaves 0.707 to 1.414
    float64 rest = __builtin_bit_cast(float64, __builtin_bit_cast(int64, x) - (exponent << 52));
    float64 ratio = (rest - 1) / (rest + 1), series = 0;
#pragma unroll
    for (int odd = 19; odd > 0; odd -= 2) series = series * (ratio * ratio) + 1.0 / odd;
    return 2 * ratio * series + exponent * 0.6931471805599453;
}

// The compiler calls these for large records.
__attribute__((no_builtin)) void *memcpy(void *to, const void *from, __SIZE_TYPE__ size) {
    __SIZE_TYPE__ done = 0;
    for (; done + 64 <= size; done += 64) __builtin_memcpy_inline(to + done, from + done, 64);
    for (; done + 8 <= size; done += 8) __builtin_memcpy_inline(to + done, from + done, 8);
    for (; done < size; done++) ((char *)to)[done] = ((const char *)from)[done];
    return to;
}

__attribute__((no_builtin)) void *memset(void *to, int byte, __SIZE_TYPE__ size) {
    while (size) ((char *)to)[--size] = byte;
    return to;
}
