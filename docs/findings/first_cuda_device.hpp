// The first CUDA device, for the standalone programs.
#pragma once

#include <cuda_runtime.h>

#include "experiment.hpp"

struct Gpu {
  using Memory = void*;

  Memory upload(std::vector<char>& bytes) const {
    Memory memory = nullptr;
    CHECK(cudaMalloc(&memory, bytes.size()));
    CHECK(cudaMemcpy(memory, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
    return memory;
  }
  void download(Memory from, std::vector<char>& to) const {
    CHECK(cudaMemcpy(to.data(), from, to.size(), cudaMemcpyDeviceToHost));
  }

  int device = 0;
};
