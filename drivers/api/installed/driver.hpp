// <fftcheck/driver.hpp>: all that a driver outside this tree needs. Link fftcheck::driver.
#pragma once

#include "cases/layout.hpp"
#include "drivers/api/driver.hpp"
#include "drivers/api/worker.hpp"
