package io.merapi.nvml;

/** A version of CUDA, or a compute capability. */
public record Version(int major, int minor) {}
