breakeven_add_workload(mandelbrot DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu UNFUSED)
