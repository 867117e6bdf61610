package io.merapi.controllers.plugin.builtin;

import io.merapi.policy.job.JobPlugin;
import java.util.List;

/** The plugins that are always there. */
public final class BuiltInPlugins {
  private BuiltInPlugins() {}

  /** In the order of their turns: {@code hcclrank} reads the rank that {@code pytorch} gives. */
  public static List<JobPlugin> all() {
    return List.of(
        new EnvPlugin(),
        new SvcPlugin(),
        new SshPlugin(),
        new MpiPlugin(),
        new PyTorchPlugin(),
        new HyperJobPlugin(),
        new TensorFlowPlugin(),
        new RayPlugin(),
        new HcclRankPlugin());
  }
}
