package io.merapi.hub;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.batch.Job;
import io.merapi.api.data.DataSource;
import io.merapi.api.data.DataSourceClaim;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.training.HyperJob;
import io.merapi.controllers.admission.HubRules;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Facilities;
import io.merapi.hub.data.DataSources;
import io.merapi.hub.data.DataStatuses;
import io.merapi.hub.dispatch.Account;
import io.merapi.hub.dispatch.Dispatcher;
import io.merapi.hub.dispatch.Limits;
import io.merapi.hub.karmada.Karmada;
import io.merapi.hub.line.Line;
import io.merapi.hub.member.Members;
import io.merapi.hub.workload.HyperJobReading;
import io.merapi.hub.workload.Key;
import io.merapi.kube.StartupException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/** All that a hub does beyond what any cluster's extender does for queues and admission. */
public final class Hub {
  /** The kinds that only a hub needs. */
  public static final List<Class<? extends HasMetadata>> KINDS =
      List.of(Job.class, HyperJob.class, Dispatch.class, DataSource.class, DataSourceClaim.class);

  /**
   * What the flags decide.
   *
   * @param namespace of the Secrets and ClusterProfiles that register members
   * @param schedulerName of the members' Merapi, and for a job that names none
   */
  public record Settings(
      boolean isUnderKarmada, String namespace, String schedulerName, Limits limits) {}

  /** How workloads get to clusters. */
  private interface Way {
    /** Returns once the line has every entry. */
    void fill() throws InterruptedException;

    Controller controller();

    Optional<Account> explain(Key key);

    List<Members.Row> members();
  }

  private final Way way;
  private final Controller dataStatuses;
  private final Controller unservedCommands;

  /** Make it before the watches start. */
  public Hub(Facilities facilities, Line line, Settings settings) {
    DataSources data =
        new DataSources(
            facilities.watches(),
            settings.isUnderKarmada()
                ? EnumSet.allOf(Key.Kind.class)
                : EnumSet.of(Key.Kind.JOB, Key.Kind.HYPERJOB));
    dataStatuses = new DataStatuses(facilities, data);
    unservedCommands = UnservedCommands.of(facilities, settings.isUnderKarmada());
    line.follow(facilities.watches());
    way =
        settings.isUnderKarmada()
            ? new ByKarmada(new Karmada(facilities, line, data, settings.schedulerName()))
            : byDispatch(facilities, line, data, settings);
  }

  public static HubRules rules(boolean isUnderKarmada) {
    return new HubRules() {
      @Override
      public Outline outline(HyperJob job, String schedulerName) {
        return new HyperJobReading(job, schedulerName, isUnderKarmada).outline();
      }

      @Override
      public boolean holds(String apiVersion, String kind) {
        return isUnderKarmada && Karmada.heldKind(apiVersion, kind).isPresent();
      }
    };
  }

  /** Call once the watches are full, and before the engine decides. */
  public void fill() throws InterruptedException {
    way.fill();
  }

  public void start() {
    List.of(way.controller(), dataStatuses, unservedCommands).forEach(Controller::start);
  }

  public Optional<Account> explain(Key key) {
    return way.explain(key);
  }

  public List<Members.Row> members() {
    return way.members();
  }

  private static Way byDispatch(
      Facilities facilities, Line line, DataSources data, Settings settings) {
    Members members =
        new Members(
            facilities,
            new Members.Settings(
                identityOf(facilities.client()),
                settings.namespace(),
                settings.schedulerName(),
                settings.limits().member(),
                facilities.clock()));
    Dispatcher dispatcher = new Dispatcher(facilities, line, members, data, settings.limits());
    line.listen(dispatcher);
    return new ByDispatch(members, dispatcher);
  }

  /** It lasts as long as the cluster's storage does, and so as the Dispatches. */
  private static String identityOf(KubernetesClient client) {
    return client.namespaces().withField("metadata.name", "kube-system").list().getItems().stream()
        .findFirst()
        .map(namespace -> namespace.getMetadata().getUid())
        .orElseThrow(() ->
            new StartupException(
                "a hub is known by the UID of namespace kube-system, which does not exist"));
  }

  private record ByDispatch(Members all, Dispatcher controller) implements Way {
    @Override
    public void fill() throws InterruptedException {
      all.start(controller);
      controller.refresh();
    }

    @Override
    public Optional<Account> explain(Key key) {
      return controller.explain(key);
    }

    @Override
    public List<Members.Row> members() {
      return all.rows();
    }
  }

  private record ByKarmada(Karmada controller) implements Way {
    @Override
    public void fill() {
      controller.refresh();
    }

    @Override
    public Optional<Account> explain(Key key) {
      return controller.explain(key);
    }

    @Override
    public List<Members.Row> members() {
      return controller.rows();
    }
  }
}
