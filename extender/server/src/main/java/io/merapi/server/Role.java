package io.merapi.server;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.controllers.plugin.JobPlugins;
import io.merapi.kube.http.Routes;
import io.merapi.server.insight.Query;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the leader does: it plans a cluster's pods, or it is a hub. */
interface Role {
  /** The engine's thread ends only if it fails. */
  record Running(Routes verbs, Function<Query, Routes.Reply> api, Thread engine) {}

  boolean isStuck();

  Metrics metrics();

  /** Throws a {@link StartupException} for a kind that it cannot do without. */
  void requireListable(KubernetesClient reader);

  /** Returns once the caches are full. */
  Running start(@Nullable JobPlugins jobPlugins) throws InterruptedException;
}
