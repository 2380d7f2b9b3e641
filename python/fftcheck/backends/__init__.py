"""Ready-made back ends. The frameworks run by --backend NAME, and any of these modules by
--worker "python -m fftcheck.backends.NAME"."""
