package io.merapi.controllers.base;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watches;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;

/** What the controllers share. */
public record Facilities(
    KubernetesClient client,
    Watches watches,
    EventRecorder events,
    MeterRegistry metrics,
    InstantSource clock) {}
