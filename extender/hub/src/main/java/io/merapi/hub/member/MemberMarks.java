package io.merapi.hub.member;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.Metadata;
import io.merapi.api.hub.HubNames;
import io.merapi.controllers.base.Facilities;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.WorkQueue;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.Map;

/** Shows each member's health on what registers it, and as a metric. */
final class MemberMarks {
  private final Facilities facilities;
  private final Map<String, Member> members;
  private final MultiGauge ready;
  private final WorkQueue<String> work = new WorkQueue<>("member-marks", this::mark);

  MemberMarks(Facilities facilities, Map<String, Member> members) {
    this.facilities = facilities;
    this.members = members;
    ready =
        MultiGauge.builder("merapi_member_ready")
            .description("Whether a member takes the hub's jobs")
            .register(facilities.metrics());
  }

  void start() {
    work.start(1);
  }

  void review(String name) {
    work.add(name);
  }

  synchronized void show() {
    ready.register(
        members.values().stream()
            .map(member ->
                MultiGauge.Row.of(Tags.of("member", member.name()), member.isReady() ? 1 : 0))
            .toList(),
        true);
  }

  /** The words of one outage vary, and only the first are written. */
  private void mark(String name) {
    Member member = members.get(name);
    if (member == null || !member.isCurrent()) {
      return;
    }
    Health health = member.health();
    HasMetadata source = member.registration().source();
    String shown = Metadata.annotation(source, HubNames.MEMBER_STATE).orElse("");
    if (health.state() == Health.State.INVALID
        ? shown.equals(health.toString())
        : shown.startsWith(health.state().toString())) {
      return;
    }
    Failures.unlessGone(() ->
        MergePatch.of(source)
            .set(health.toString(), "metadata", "annotations", HubNames.MEMBER_STATE)
            .ifUnchanged()
            .apply(facilities.client()));
    if (health.state() == Health.State.READY) {
      facilities.events().normal(source, "MemberReady", "the member takes jobs");
    } else {
      facilities.events().warning(source, "Member" + health.state(), health.message());
    }
  }
}
