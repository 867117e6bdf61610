package io.merapi.vgpu;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.gpu.node.Announcer;
import io.merapi.gpu.plugin.offer.Offer;
import io.merapi.gpu.plugin.offer.Survey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnnouncerTest {
  @TempDir Path folder;
  private final List<String> events = new ArrayList<>();
  private FakeNode node;
  private Announcer announcer;

  @BeforeEach
  void start() {
    node = new FakeNode(folder);
    restart();
  }

  @Test
  void eachPodOnAFailedCardHearsOnce() {
    node.bind("spared", "GPU-0,NVIDIA,100,0:");
    node.bind("struck", "GPU-1,NVIDIA,100,0:;GPU-1,NVIDIA,100,0:");
    assertThat(announce()).isEmpty();

    node.faults.put("GPU-1", "Xid 119");
    String message = " GpuFault: Card GPU-1 of node gpu-1 has failed: Xid 119";
    assertThat(announce()).containsExactly("gpu-1" + message, "struck" + message);
    assertThat(announce()).isEmpty();

    restart();
    assertThat(announce()).isEmpty();
    node.bind("late", "GPU-1,NVIDIA,100,0:");
    assertThat(announce()).containsExactly("late" + message);

    node.faults.clear();
    assertThat(announce()).isEmpty();
    node.faults.put("GPU-1", "Xid 119");
    assertThat(announce()).hasSize(3);
  }

  @Test
  void aProblemIsToldOnce() {
    node.driverProblem = "no driver";
    assertThat(announce()).containsExactly("gpu-1 VgpuUnavailable: no driver");
    assertThat(announce()).isEmpty();

    restart();
    assertThat(announce()).isEmpty();
  }

  private void restart() {
    announcer =
        new Announcer(
            (object, reason, message) ->
                events.add(object.getMetadata().getName() + " " + reason + ": " + message),
            "Vgpu");
  }

  private List<String> announce() {
    events.clear();
    Survey survey = node.survey();
    announcer.announce(survey.base(), survey.cardsOfPods());
    node.node.getMetadata().setAnnotations(new Offer(survey).annotations());
    return events;
  }
}
