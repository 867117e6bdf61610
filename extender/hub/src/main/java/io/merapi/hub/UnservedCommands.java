package io.merapi.hub;

import io.merapi.api.bus.Command;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Facilities;
import io.merapi.hub.workload.Key;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import java.util.Objects;
import java.util.Optional;

/** Tells the authors of Commands that a hub cannot carry out, which would otherwise lie unseen. */
final class UnservedCommands {
  private UnservedCommands() {}

  static Controller of(Facilities facilities, boolean isUnderKarmada) {
    Watch<Command> commands = facilities.watches().of(Command.class);
    WorkQueue<String> work =
        new WorkQueue<>(
            "unserved-commands",
            key ->
                commands
                    .get(key)
                    .ifPresent(command ->
                        objectionTo(command, isUnderKarmada)
                            .ifPresent(why ->
                                facilities.events().warning(command, "CommandRefused", why))));
    commands.listen((before, after) -> {
      if (before == null) {
        work.add(Watch.key(Objects.requireNonNull(after)));
      }
    });
    return Controller.of(work, 1);
  }

  private static Optional<String> objectionTo(Command command, boolean isUnderKarmada) {
    return Optional.ofNullable(command.getTarget())
        .flatMap(target -> Key.Kind.of(target.apiVersion(), target.kind()))
        .map(kind ->
            switch (kind) {
              case HYPERJOB -> "a HyperJob takes no Commands: delete it to stop it";
              case JOB ->
                  isUnderKarmada
                      ? "under Karmada, the hub passes no Command on: give it in the member"
                      : null;
              case DEPLOYMENT -> null;
            });
  }
}
