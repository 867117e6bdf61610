package io.merapi.controllers.queue;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.bus.Command;
import io.merapi.api.scheduling.Queue;
import java.util.Collection;
import java.util.List;

/** Which Commands are for queues, and the order in which they were given. */
final class Commands {
  private Commands() {}

  static List<Command> toServe(Collection<Command> commands) {
    return commands.stream().filter(Commands::awaitsService).sorted(Command.OLDEST_FIRST).toList();
  }

  /** One that a finalizer keeps after its deletion has been served, or was taken back. */
  static boolean awaitsService(Command command) {
    return !command.isMarkedForDeletion() && isForQueue(command);
  }

  private static boolean isForQueue(Command command) {
    Command.Target target = command.getTarget();
    if (target == null) {
      return Command.OPEN_QUEUE.equals(command.getAction())
          || Command.CLOSE_QUEUE.equals(command.getAction());
    }
    return target.kind().equals(HasMetadata.getKind(Queue.class))
        && target.apiVersion().startsWith(HasMetadata.getGroup(Queue.class) + "/");
  }
}
