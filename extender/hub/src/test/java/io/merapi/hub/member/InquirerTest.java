package io.merapi.hub.member;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.batch.Job;
import io.merapi.api.hub.Trial;
import io.merapi.hub.workload.Samples;
import io.merapi.hub.workload.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InquirerTest {
  private static final Trial.Answer YES = new Trial.Answer(Trial.Start.NOW, "", Map.of());
  private static final Trial.Answer NO =
      new Trial.Answer(Trial.Start.LATER, "it is full", Map.of());

  private final List<Trial> asked = new CopyOnWriteArrayList<>();
  private final Semaphore news = new Semaphore(0);
  private volatile Instant now = Instant.EPOCH;

  private Inquirer of(Supplier<Trial.Answer> answers) {
    return new Inquirer(
        trial -> {
          asked.add(trial);
          return answers.get();
        },
        news::release,
        () -> now);
  }

  private static List<Job> job(String name, int pods) {
    Workload workload = Samples.job("", Samples.task("worker", pods, 1));
    Job job = workload.outlineOf(workload.parts().getFirst());
    job.getMetadata().setName(name);
    return List.of(job);
  }

  @Test
  void likeJobsShareARefusalUntilTheMemberChanges() {
    Inquirer inquirer = of(() -> NO);

    Stream.of(job("one", 1), job("two", 1), job("larger", 2))
        .forEach(job -> inquirer.put(job).join());
    assertThat(asked).hasSize(2);

    inquirer.noteChange();
    assertThat(inquirer.put(job("three", 1)).join()).isEqualTo(NO);
    assertThat(asked).hasSize(3);
  }

  @Test
  void roomThatIsPromisedIsNotPromisedAgain() {
    Inquirer inquirer = of(() -> YES);
    inquirer.put(job("one", 1)).join();

    inquirer.expect("one", job("one", 1).getFirst());
    inquirer.put(job("two", 1)).join();

    assertThat(asked.getLast().ahead())
        .extracting(job -> job.getMetadata().getName())
        .containsExactly("one");
  }

  @Test
  void oneNamespaceCannotCloseAMemberToOthers() {
    Inquirer inquirer = of(() -> YES);
    Job bulky = job("bulky", 1).getFirst();
    bulky.getMetadata().setAnnotations(Map.of("merapi.io/padding", "x".repeat(200_000)));
    IntStream.range(0, 300).forEach(index -> inquirer.expect("part" + index, bulky));
    List<Job> foreign = job("foreign", 1);
    foreign.getFirst().getMetadata().setNamespace("other");

    assertThat(inquirer.put(job("own", 1)).join().start()).isEqualTo(Trial.Start.LATER);
    assertThat(inquirer.put(foreign).join()).isEqualTo(YES);
    assertThat(asked.getLast().ahead()).hasSize(3);
  }

  @Test
  void aSlowMemberIsNotWaitedForAndItsLateAnswerIsKept() throws InterruptedException {
    CompletableFuture<Trial.Answer> late = new CompletableFuture<>();
    Inquirer inquirer = of(late::join);
    var first = inquirer.put(job("one", 1));
    now = now.plusSeconds(3);

    assertThat(inquirer.ask(job("one", 1)).reason()).isEqualTo("it has not answered yet");
    late.complete(YES);
    news.acquire();

    assertThat(first).isCompletedWithValue(YES);
    assertThat(inquirer.ask(job("one", 1))).isEqualTo(YES);
    assertThat(asked).hasSize(1);
  }
}
