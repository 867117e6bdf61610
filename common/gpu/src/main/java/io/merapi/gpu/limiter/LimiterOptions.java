package io.merapi.gpu.limiter;

import io.merapi.gpu.node.NodeOptions;
import io.merapi.kube.StartupException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a daemon that shares cards in software. */
public final class LimiterOptions {
  @Option(
      names = "--limiter",
      paramLabel = "NAME",
      description = "merapi, hami-core or none. Default: ${DEFAULT-VALUE}.")
  String limiter = "merapi";

  @Option(
      names = "--limiter-library",
      paramLabel = "FILE",
      description =
          "Default: the image's own, or for hami-core the host's /usr/local/vgpu/libvgpu.so.")
  @Nullable Path limiterLibrary;

  @Option(
      names = "--allow-disable-control",
      description = "Let a container that sets CUDA_DISABLE_CONTROL=true run without the limiter.")
  boolean allowDisableControl;

  /** Throws a {@link StartupException} for flags that make no sense. */
  public void validate() {
    NodeOptions.require(
        limiter.matches("merapi|hami-core|none"), "--limiter must be merapi, hami-core or none");
    NodeOptions.require(
        limiterLibrary == null || !limiter.equals("none"),
        "--limiter-library has no use with --limiter none");
  }

  public Limiter limiter(NodeOptions node) {
    Path folder = node.state("limiter");
    return switch (limiter) {
      case "merapi" -> Limiter.merapi(library(OwnLimiter.IN_IMAGE), folder);
      case "hami-core" ->
          Limiter.hamiCore(library("/usr/local/vgpu/libvgpu.so"), node.host(), folder);
      default -> Limiter.none();
    };
  }

  /** Whether a container that sets {@link OptOut#VARIABLE} may do without the limiter. */
  public boolean allowsOptOut() {
    return allowDisableControl;
  }

  private Path library(String usual) {
    return limiterLibrary == null ? Path.of(usual) : limiterLibrary.toAbsolutePath();
  }
}
