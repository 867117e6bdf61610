package io.merapi.server;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.batch.Job;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Candidate;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.kube.Watches;
import io.merapi.server.accounting.GpuMeter;
import io.merapi.server.accounting.TimesheetStore;
import io.merapi.server.insight.Counsel;
import io.merapi.server.insight.ReadApi;
import io.merapi.server.insight.Subjects;
import io.merapi.server.insight.Viewers;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What people may ask of the leader: the read API, and the count of GPU-hours behind it. */
final class Insight {
  private final ReadApi api;
  private final GpuMeter meter;

  /** Make it before the watches start. */
  Insight(
      KubernetesClient client,
      Watches watches,
      EngineLoop loop,
      ClusterFeed feed,
      @Nullable Shelf hours) {
    meter =
        new GpuMeter(
            () -> loop.askWhenIdle(Engine::entitlements),
            new TimesheetStore(hours),
            InstantSource.system());
    feed.tap(meter::note);
    api =
        new ReadApi(
            new Viewers(client),
            new Counsel() {
              @Override
              public <T> T ask(Function<Engine, T> question) {
                return loop.askWhenIdle(question);
              }

              @Override
              public Candidate foresee(PodGroup group, List<Pod> pods, Consumer<String> ignored) {
                return feed.foresee(group, pods, ignored);
              }

              @Override
              public GroupSpec foresee(Job job) {
                return feed.foresee(job);
              }
            },
            new Subjects(watches.of(PodGroup.class), watches.of(Pod.class)),
            meter,
            InstantSource.system());
  }

  ReadApi api() {
    return api;
  }

  GpuMeter meter() {
    return meter;
  }
}
