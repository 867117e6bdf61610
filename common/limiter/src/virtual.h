// Memory from cuMemCreate, which lives until its last handle is released and its last mapping gone.
#pragma once

#include <stdint.h>

// Tells that the array, and so whatever was mapped into it, is gone.
void virtual_unmap_array(uint64_t array);
