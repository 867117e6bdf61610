package io.merapi.server.consultation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The names and units here are those of the structs in Volcano's pkg/scheduler/api. */
class RequestsTest {
  @AutoClose private final Rig rig = new Rig(Rig.ONCE);

  RequestsTest() {
    rig.node("a", "volcano.sh/revocable-zone: night");
    rig.pod("other-0", "cpu: 1500m, nvidia.com/gpu: 2", "nodeName: a");
    rig.group(
        "train",
        "minMember: 1, minTaskMember: {worker: 1}, minResources: {cpu: 1},"
            + " networkTopology: {mode: soft}");
    rig.pod(
        "train-0",
        "memory: 1Gi, nvidia.com/gpu: 1",
        "priority: 7, schedulingGates: [name: merapi.io/gang],"
            + " initContainers: [{restartPolicy: Always, startupProbe: {tcpSocket: {port: 80}}}]");
    rig.configure(
        "", "onSessionOpen", "onSessionClose", "predicate", "jobEnqueueable", "queueOverused");
    rig.eventually(() -> assertThat(rig.service.verbs()).contains("onSessionClose"));
  }

  @Test
  void questionsComeBetweenTheOpeningAndTheClosingOfASession() {
    assertThat(rig.service.verbs())
        .hasSize(5)
        .startsWith("onSessionOpen")
        .endsWith("onSessionClose");
    assertHas(
        "onSessionOpen",
        "/Jobs/team~1train/Name=train",
        "/Nodes/a/Name=a",
        "/RevocableNodes/a/RevocableZone=night",
        "/Queues/default/Name=default");
  }

  @Test
  void aTaskCountsDevicesInThousandthsAndIsNotGatedByOurOwnGate() {
    assertHas(
        "predicate",
        "/task/UID=train-0",
        "/task/Job=team/train",
        "/task/Status=1",
        "/task/Priority=7",
        "/task/BestEffort=false",
        "/task/SchGated=false",
        "/task/HasRestartableInitContainer=true",
        "/task/Pod/spec/initContainers/0/startupProbe/tcpSocket/port=80",
        "/task/Resreq/Memory=1.073741824E9",
        "/task/Resreq/ScalarResources/nvidia.com~1gpu=1000.0",
        "/task/Resreq/ScalarResources/pods=1.0",
        "/task/Pod/spec/containers/0/resources/requests/memory=1Gi");
  }

  @Test
  void aNodeShowsItsTasksAndWhatTheyLeave() {
    assertHas(
        "predicate",
        "/node/Node/metadata/name=a",
        "/node/State/Phase=1",
        "/node/Allocatable/MaxTaskNum=2000",
        "/node/Used/MilliCPU=1500.0",
        "/node/Idle/MilliCPU=2500.0",
        "/node/Idle/ScalarResources/nvidia.com~1gpu=6000.0",
        "/node/Tasks/team~1other-0/Status=16");
  }

  @Test
  void aJobAndAQueueCarryTheirObjects() {
    assertHas(
        "jobEnqueueable",
        "/job/UID=team/train",
        "/job/Queue=default",
        "/job/MinAvailable=1",
        "/job/TaskMinAvailable/worker=1",
        "/job/TaskStatusIndex/1/train-0/Name=train-0",
        "/job/Allocated/Memory=0.0",
        "/job/TotalRequest/Memory=1.073741824E9",
        "/job/PodGroup/spec/minResources/cpu=1");
    assertHas("queueOverused", "/queue/Weight=3", "/queue/Queue/spec/capability/cpu=9000");
  }

  /** Each expectation is a JSON pointer, an equals sign and a value. */
  private void assertHas(String verb, String... expected) {
    JsonNode request = rig.service.callsOf(verb).getFirst();
    assertThat(
            Stream.of(expected)
                .map(each -> each.substring(0, each.indexOf('=')))
                .map(pointer -> pointer + "=" + request.at(pointer).asString("")))
        .containsExactly(expected);
  }
}
