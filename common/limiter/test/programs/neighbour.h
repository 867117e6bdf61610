// A library that calls dlsym from its own place among the others. It is built under several names.
#pragma once

typedef void *look_up_function(void *handle, const char *name);
look_up_function look_up;
