package io.merapi.translate.configuration;

import io.merapi.engine.spec.Defragmentation;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Lending;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.Policy;

/** Maps Volcano's configuration to the engine's policy, by running each part's reader. */
final class ConfigurationReader {
  private ConfigurationReader() {}

  static SchedulerConfiguration read(Field document, PolicyCatalog catalog) {
    if (!document.get("kind").isAbsent()) {
      throw new InvalidConfigurationException(
          "it is a Kubernetes manifest; give the text of its volcano-scheduler.conf alone");
    }
    Reading reading = new Reading(document);
    // The actions go first, as the plugins' readers ask which are on.
    Actions.read(reading);
    Actions.Backfill backfill = Actions.readArguments(reading);

    BuiltInPlugins.read(reading);

    Long slaWaitingTime = OrderPlugins.read(reading);

    Policy.Sharing sharing = SharingPlugins.read(reading);

    Double overcommitFactor = AdmissionPlugins.read(reading);

    NodeGroupPlugin.read(reading);

    NodeChoice nodeChoice = NodeChoicePlugins.read(reading);

    LoadPolicy loads = LoadPlugins.read(reading);
    Lending lending = TdmPlugin.read(reading);
    MetricsSource metrics = MetricsSource.read(reading, loads);
    EvictionPolicy eviction = Controls.readEviction(reading);
    Long usageHalfLife = Controls.readUsageHalfLife(reading);

    Autoscaling autoscaling = Autoscaling.read(reading);

    ExtenderSettings extender = ExtenderPlugin.read(reading);

    Defragmentation defragmentation =
        Controls.readDefragmentation(reading, backfill.reservations(), extender != null);
    return new SchedulerConfiguration(
        new Policy(
            reading.features(),
            sharing,
            eviction,
            defragmentation,
            backfill.reservations(),
            backfill.headStart(),
            slaWaitingTime,
            overcommitFactor,
            usageHalfLife,
            nodeChoice,
            loads,
            lending,
            ThirdPartyPlugins.read(reading, catalog)),
        autoscaling,
        extender,
        metrics,
        reading.finish());
  }
}
