package io.merapi.server.consultation;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.scheduling.Queue;
import io.merapi.engine.spec.GroupPhase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class GroupAnswersTest {
  @AutoClose private final Rig rig = new Rig(Rig.RESTLESS);

  GroupAnswersTest() {
    rig.node("a", "");
  }

  @Test
  void aGroupStaysPendingUntilTheServiceAdmitsItAndIsThenAnnouncedOnce() {
    rig.service.reply("jobEnqueueable", _ -> "{'status': -1}");
    rig.group("train", "minMember: 1, minResources: {cpu: 1}");
    rig.configure("", "jobEnqueueable", "jobEnqueued");
    rig.eventually(() ->
        assertThat(rig.faultOf("train"))
            .isEqualTo("the group %s, which refuses to admit it".formatted(rig.waits())));
    assertThat(rig.phases).doesNotContainValue(GroupPhase.INQUEUE);

    rig.service.reply("jobEnqueueable", _ -> "{'status': 0}");
    rig.eventually(() -> assertThat(rig.service.verbs()).contains("jobEnqueued"));
    rig.service.reply("jobEnqueueable", _ -> "{'status': -1}");
    rig.pod("train-0", "cpu: 1", "");

    rig.eventually(() -> assertThat(rig.nominations).containsKey("train-0"));
    assertThat(rig.service.callsOf("jobEnqueued")).hasSize(1);
  }

  @Test
  void aGroupWithoutMinResourcesIsAdmittedUnasked() {
    rig.gang("train", 1, "cpu: 1");

    rig.configure("", "jobEnqueueable");

    assertThat(rig.nominations).containsKey("train-0");
  }

  @Test
  void aServiceThatCountsAllocatedTasksFindsTheJobReadyOnceItHasEnough() {
    rig.service.reply(
        "jobReady",
        call -> "{'status': %b}".formatted(call.at("/job/TaskStatusIndex/2").size() >= 2));
    rig.gang("train", 1, "cpu: 1");
    rig.configure("", "jobReady");
    rig.eventually(() -> assertThat(rig.obstacleOf("train-0")).endsWith("its job is not ready"));

    rig.pod("train-1", "cpu: 1", "");

    rig.eventually(() -> assertThat(rig.nominations).containsKey("train-0"));
  }

  @Test
  void anOverusedQueueStartsNothingAndOthersGoOn() {
    rig.service.reply(
        "queueOverused",
        call -> "{'overused': %b}".formatted(call.at("/queue/Name").asString().equals("default")));
    rig.put(Queue.class, "other", "", "spec: {weight: 1}");
    rig.gang("train", 1, "cpu: 1");
    rig.pod("web-0", "cpu: 1", "");
    rig.configure("", "queueOverused");
    rig.group("web", "minMember: 1, queue: other");

    rig.eventually(() -> {
      assertThat(rig.nominations).containsOnlyKeys("web-0");
      assertThat(rig.obstacleOf("train-0")).endsWith("says that queue default is overused");
    });

    rig.service.reply("queueOverused", _ -> "{'overused': false}");
    rig.eventually(() -> assertThat(rig.nominations).containsKey("train-0"));
  }

  @Test
  void aBindingAndItsEndAreAnnouncedInOrderAndARefusalIsCounted() {
    rig.service.reply("deallocateFunc", _ -> "{'errorMessage': 'unknown pod'}");
    rig.gang("train", 1, "cpu: 1");
    rig.configure("", "allocateFunc", "deallocateFunc");

    rig.pod("train-0", "cpu: 1", "nodeName: a");
    rig.pod("train-0", "cpu: 1", "nodeName: a, priority: 0");
    rig.remove("train-0");

    rig.eventually(() ->
        assertThat(rig.metrics.counter("merapi_extender_plugin_notifications_lost").count())
            .isEqualTo(1));
    assertThat(rig.service.verbs()).containsExactly("allocateFunc", "deallocateFunc");
    assertThat(rig.service.callsOf("allocateFunc").getFirst().at("/task/NodeName").asString())
        .isEqualTo("a");
  }
}
