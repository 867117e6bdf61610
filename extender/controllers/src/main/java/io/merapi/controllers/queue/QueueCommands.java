package io.merapi.controllers.queue;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.bus.Command;
import io.merapi.api.scheduling.Queue;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Failures;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.WorkQueue;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves the Commands for queues, oldest first. Each is deleted after it has had its effect and
 * before the next begins, so a crash can only repeat the last one, which changes nothing.
 */
final class QueueCommands implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(QueueCommands.class);
  private static final String BACKLOG = "the waiting Commands";
  private static final String REFUSED = "CommandRefused";
  private static final int ATTEMPTS = 5;

  private final KubernetesClient client;
  private final EventRecorder events;
  private final QueueStates states;
  private final QueueWriter writer;
  private final WorkQueue<String> work = new WorkQueue<>("queue-commands", _ -> serveAll());

  /** The queues as they were last read or written here. */
  private final Map<String, Queue> queues = new HashMap<>();

  /** The UIDs of the Commands whose delay has been reported. */
  private final Set<String> delayed = new HashSet<>();

  QueueCommands(
      KubernetesClient client,
      Watches watches,
      EventRecorder events,
      GroupCounts counts,
      QueueWriter writer) {
    this.client = client;
    this.events = events;
    this.writer = writer;
    states = new QueueStates(name -> Optional.ofNullable(queues.get(name)), counts::hasGroups);
    if (!isInstalled(client)) {
      LOG.warn(
          "The cluster does not serve {}, so no Command can open or close a queue: install its CRD and restart the extender",
          HasMetadata.getFullResourceName(Command.class));
      return;
    }
    watches
        .of(Command.class)
        .listen((_, after) -> {
          if (after != null && Commands.awaitsService(after)) {
            work.add(BACKLOG);
          }
        });
  }

  void start() {
    work.start(1);
  }

  @Override
  public void close() {
    work.close();
  }

  private static boolean isInstalled(KubernetesClient client) {
    APIResourceList served = client.getApiResources(HasMetadata.getApiVersion(Command.class));
    return served != null && !served.getResources().isEmpty();
  }

  /** Reads afresh: by a watch that lags, an OpenQueue after a CloseQueue would seem needless. */
  private void serveAll() {
    List<Command> commands =
        Commands.toServe(client.resources(Command.class).inAnyNamespace().list().getItems());
    delayed.retainAll(commands.stream().map(QueueCommands::uidOf).collect(Collectors.toSet()));
    if (commands.isEmpty()) {
      return;
    }
    queues.clear();
    client.resources(Queue.class).list().getItems().forEach(this::remember);
    // A Command that fails holds back only those whose outcome could depend on it.
    Map<String, KubernetesClientException> failuresByBranch = new HashMap<>();
    for (Command command : commands) {
      String branch = targetOf(command).map(states::branchOf).orElse(Watch.key(command));
      if (failuresByBranch.containsKey(branch)) {
        continue;
      }
      try {
        serveDespiteConflicts(command);
      } catch (KubernetesClientException failure) {
        failuresByBranch.put(branch, failure);
        reportDelay(command, failure);
      }
    }
    if (!failuresByBranch.isEmpty()) {
      throw failuresByBranch.values().iterator().next();
    }
  }

  /** Conflicts are to be expected, as earlier Commands spread. They must not slow a backlog. */
  private void serveDespiteConflicts(Command command) {
    for (int attempt = 1; ; attempt++) {
      Queue queue = targetOf(command).orElse(null);
      if (queue == null) {
        refuse(
            command, command.getTarget() == null ? "it has no target" : "there is no such queue");
        return;
      }
      try {
        serve(command, queue);
        return;
      } catch (KubernetesClientException failure) {
        if (attempt == ATTEMPTS || !(Failures.isConflict(failure) || Failures.isGone(failure))) {
          throw failure;
        }
        queues.compute(Watch.key(queue), (_, _) -> client.resource(queue).get());
      }
    }
  }

  private void serve(Command command, Queue queue) {
    switch (states.commanded(queue, command.getAction())) {
      case QueueStates.Granted(Standing standing) -> {
        remember(writer.write(queue, standing, queue.getStatus().allocated()));
        delete(command);
        events.normal(
            queue,
            requireNonNullElse(command.getAction(), ""),
            describe(command) + " was carried out" + motiveOf(command));
      }
      case QueueStates.Refused(String why) -> events.warning(queue, REFUSED, refuse(command, why));
    }
  }

  private Optional<Queue> targetOf(Command command) {
    return Optional.ofNullable(command.getTarget()).map(target -> queues.get(target.name()));
  }

  private void remember(Queue queue) {
    queues.put(Watch.key(queue), queue);
  }

  /** Deletes the Command, and returns the message that it leaves. */
  private String refuse(Command command, String why) {
    delete(command);
    String message = describe(command) + " was refused: " + why;
    events.warning(command, REFUSED, message);
    return message;
  }

  private void delete(Command command) {
    client.resource(command).lockResourceVersion().delete();
  }

  private void reportDelay(Command command, KubernetesClientException failure) {
    if (!Failures.isConflict(failure) && delayed.add(uidOf(command))) {
      events.warning(
          command,
          "CommandDelayed",
          describe(command) + " will be tried again: " + Failures.describe(failure));
    }
  }

  private static String describe(Command command) {
    Command.Target target = command.getTarget();
    return "Command %s (%s%s)"
        .formatted(
            Watch.key(command),
            requireNonNullElse(command.getAction(), "no action"),
            target == null ? "" : " for queue " + target.name());
  }

  private static String motiveOf(Command command) {
    return Stream.concat(
            Stream.ofNullable(command.getReason()), Stream.ofNullable(command.getMessage()))
        .filter(text -> !text.isBlank())
        .map(text -> ": " + text)
        .collect(Collectors.joining());
  }

  private static String uidOf(Command command) {
    return command.getMetadata().getUid();
  }
}
