rumple_find_package(fmt)
rumple_find_package(hwy)
rumple_find_package(TBB)

rumple_layer(core PUBLIC fmt::fmt hwy::hwy PRIVATE TBB::tbb)

# Kernels work on blocks of 8 floats, so these targets cover every processor that gains from its
# own build: AVX-512, AVX2, NEON, and the compiler's baseline. Lanes must have a fixed size.
target_compile_definitions(rumple_core PUBLIC
    "$<BUILD_INTERFACE:HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE|HWY_RVV|HWY_NEON_BF16)>")
if(NOT MSVC)
    # Element templates are inlined into the kernels, so no vector crosses a function boundary.
    target_compile_options(rumple_core PUBLIC "$<BUILD_INTERFACE:-ffp-contract=fast;-Wno-psabi>")
endif()
