package io.merapi.node;

import io.merapi.api.Metadata;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.e2e.fixture.SharedSandbox;
import io.merapi.sandbox.Component;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;

/** Carries out {@link OnRealNode}. */
final class SharedWorker extends SharedSandbox implements ExecutionCondition {
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    return Worker.canRun()
        ? ConditionEvaluationResult.enabled("run by root")
        : ConditionEvaluationResult.disabled("a real node needs Linux and root");
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Worker.class
        || super.supportsParameter(parameter, context);
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Worker.class
        ? new Worker(cluster(context))
        : cluster(context);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    super.afterEach(context);
    new Worker(cluster(context)).awaitRest();
  }

  @Override
  protected Sandbox start() {
    // The daemon looks often, so that no test waits long for it and an idle one is well tried.
    String often = "=--check-period=500ms";
    return Worker.start(
        "node",
        ProcessHandle.current(),
        "--set=vgpu.extraArgs[0]" + often,
        "--set=mig.extraArgs[1]" + often,
        "--set=dra.extraArgs[1]" + often);
  }

  @Override
  protected void showLogs(Cluster cluster) {
    show("the node's annotations", Metadata.annotations(new Worker(cluster).node()).toString());
    show("kubelet.log", cluster.sandbox().log(Component.KUBELET));
    show(
        "the daemon's log",
        cluster
            .sandbox()
            .kubectl(
                "logs", "-n", Sandbox.NAMESPACE, "daemonset/" + new Worker(cluster).daemon().name())
            .output());
    show("extender.log", cluster.sandbox().log(Component.EXTENDER));
  }
}
