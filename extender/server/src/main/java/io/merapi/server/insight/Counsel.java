package io.merapi.server.insight;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.batch.Job;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Candidate;
import io.merapi.engine.spec.GroupSpec;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The way to the engine, for questions that can wait. */
public interface Counsel {
  /** Blocks until the engine has had a moment to spare. */
  <T> T ask(Function<Engine, T> question);

  /** Call within a question. Throws an {@link IllegalArgumentException} for unusable objects. */
  Candidate foresee(PodGroup group, List<Pod> pods, Consumer<String> ignored);

  /** The same for a Job, whose group has its blueprint. */
  GroupSpec foresee(Job job);
}
