// Ends this process's work from inside, for a time limit that even a hung worker must keep.
#pragma once

namespace fftcheck::os {

// Sets the flag that Ctrl-C would set. Any thread may call it.
void interrupt();

}  // namespace fftcheck::os
