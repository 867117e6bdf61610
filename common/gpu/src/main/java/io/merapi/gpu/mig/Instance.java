package io.merapi.gpu.mig;

/**
 * An instance that is ready for use. Its ids and UUID can change when it is made again.
 *
 * @param uuid starts with {@code MIG-}
 */
public record Instance(Order order, String uuid, int gpuInstanceId, int computeInstanceId) {}
