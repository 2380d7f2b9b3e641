# The back ends that are modules of the Python package. The program brings its own copy of that
# package, so a framework's environment needs nothing of ours.
fftcheck_backend(torch API python TO_RUN "Python 3.10 or later with torch and numpy"
                 VARIABLES PYTORCH_ENABLE_MPS_FALLBACK TORCHDYNAMO_DISABLE MKL_CBWR
                 CACHE_VARIABLE TORCHINDUCTOR_CACHE_DIR)
fftcheck_backend(jax API python TO_RUN "Python 3.10 or later with jax"
                 VARIABLES JAX_PLATFORMS XLA_FLAGS CACHE_VARIABLE JAX_COMPILATION_CACHE_DIR)
fftcheck_backend(cupy API python TO_RUN "Python 3.10 or later with CuPy, such as cupy-cuda13x")
fftcheck_backend(scipy API python TO_RUN "Python 3.10 or later with scipy")
fftcheck_backend(numpy API python TO_RUN "Python 3.10 or later with numpy")
fftcheck_backend(opencv API python TO_RUN "Python 3.10 or later with opencv-python-headless"
                 VARIABLES OPENCV_OPENCL_DEVICE OPENCV_OPENCL_RUNTIME)

set(package ${PROJECT_SOURCE_DIR}/python)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${package} ${package}/fftcheck/*.py)
foreach(module start_backend.py ${modules})
  configure_file(${package}/${module} ${FFTCHECK_LIBEXEC_DIR}/python/${module} COPYONLY)
endforeach()
