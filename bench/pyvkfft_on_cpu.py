"""pyvkfft-test, which takes only GPUs, made to take PoCL. Run it with pyvkfft's own Python."""

from importlib import import_module
from types import SimpleNamespace

# At import, since the tester's worker processes import this file afresh.
opencl = import_module("pyopencl")
kinds = {
    name: getattr(opencl.device_type, name) for name in dir(opencl.device_type) if name.isupper()
}
vars(opencl)["device_type"] = SimpleNamespace(**{**kinds, "GPU": kinds["ALL"]})

if __name__ == "__main__":
    import_module("pyvkfft.scripts.pyvkfft_test").main()
