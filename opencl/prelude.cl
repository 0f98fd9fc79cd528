// Comes before the device code of every OpenCL variant.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef POLYBENCH_ELEMENT T;
typedef long Index;

// OpenCL's vector of 2, 4, 8 or 16 elements of type T.
#define WIDE(lanes) POLYBENCH_JOIN(POLYBENCH_ELEMENT, lanes)
#define POLYBENCH_JOIN(a, b) POLYBENCH_PASTE(a, b)
#define POLYBENCH_PASTE(a, b) a##b

// A view arrives as two parameters: its buffer, and its place and shape in that.
typedef struct {
  Index first, size;
} Vector;
typedef struct {
  Index first, rows, cols, stride;
} Matrix;
typedef struct {
  Index first, planes, rows, cols;
} Cube;

// Parameters, with `const` before them for inputs.
#define VECTOR_OF(Element, x) global Element *x##_buffer, const Vector x
#define VECTOR(x) global T *x##_buffer, const Vector x
#define MATRIX(A) global T *A##_buffer, const Matrix A
#define CUBE(A) global T *A##_buffer, const Cube A
// A view as the argument of a function.
#define PASS(A) A##_buffer, A

// x[i], A[i][j] and A[i][j][k]
#define AT1(x, i) x##_buffer[x.first + (i)]
#define AT(A, i, j) A##_buffer[A.first + (i) * A.stride + (j)]
#define AT3(A, i, j, k) A##_buffer[A.first + ((i) * A.rows + (j)) * A.cols + (k)]

typedef struct {
  Index i, j;
} Cell;

// The first cell of this group's tile, where tiles go row by row over so many columns.
Cell tile_corner(Index cols, int tile_rows, int tile_cols) {
  const uint across = (cols + tile_cols - 1) / tile_cols, group = get_group_id(0);
  const Cell corner = {(Index)(group / across) * tile_rows, (Index)(group % across) * tile_cols};
  return corner;
}

// This item's cell under `opencl::tiles`. It may lie past the last row or column.
Cell tile_cell(Index cols) {
  const Cell corner = tile_corner(cols, 8, 32);
  const Cell cell = {corner.i + get_local_id(1), corner.j + get_local_id(0)};
  return cell;
}

T sum_of_lanes(T value, local T* room, int lane, int lanes, int step) {
  local T* own = room + get_local_id(1) * get_local_size(0) + get_local_id(0);
  *own = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    if (lane < distance) *own += own[distance * step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const T sum = own[-lane * step];
  barrier(CLK_LOCAL_MEM_FENCE);
  return sum;
}

// The sum over the items in one row of the group, or in one column, for each of them. The whole
// group must call it, with `room` for an element each. The length must be a power of two.
T sum_across(T value, local T* room) {
  return sum_of_lanes(value, room, get_local_id(0), get_local_size(0), 1);
}
T sum_down(T value, local T* room) {
  return sum_of_lanes(value, room, get_local_id(1), get_local_size(1), get_local_size(0));
}

#line 1
