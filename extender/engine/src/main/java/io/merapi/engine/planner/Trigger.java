package io.merapi.engine.planner;

import io.merapi.engine.cluster.Census;
import io.merapi.engine.cluster.Changes;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Shape;
import io.merapi.engine.eviction.Rights;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.reservation.Vacancies;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.topology.Topology;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Something that could help a waiting gang. Gangs that wait for the same thing share one. */
sealed interface Trigger {
  boolean hasFired(Changes changes);

  /** A node that could take one pod of this shape has been freed. */
  record RoomFor(Shape shape) implements Trigger {
    @Override
    public boolean hasFired(Changes changes) {
      return changes.freedNodes().stream()
          .anyMatch(node ->
              node.spec() != null
                  && node.roomFor(shape.request()) > 0
                  && shape.mayUse(node)
                  && hasCards(node)
                  && node.devices().fit(shape.spec().claims()));
    }

    private boolean hasCards(Node node) {
      CardWish wish = shape.spec().cards();
      return wish.isEmpty() || node.cards().search(wish, Set.of()).room() > 0;
    }
  }

  /** Pods that an inter-pod rule counts have come or gone, or the nodes that it counts by. */
  record CensusMoved(Census census) implements Trigger {
    @Override
    public boolean hasFired(Changes changes) {
      return changes.movedCensuses().contains(census) || !changes.changedNodes().isEmpty();
    }
  }

  /** A queue's limits allow this much more, beside what is promised if that counts. */
  record Headroom(Queues queues, Queue queue, Amounts demand, boolean besidePromises)
      implements Trigger {
    @Override
    public boolean hasFired(Changes changes) {
      return (besidePromises
              ? queues.findOverrunBesidePromises(queue, demand)
              : queues.findOverrun(queue, demand))
          == null;
    }
  }

  /** There may be somebody to evict, for a gang of this queue, priority and demand. */
  record Victims(Rights rights, Queue queue, int priority, Amounts demand) implements Trigger {
    @Override
    public boolean hasFired(Changes changes) {
      return rights.hasProspects(queue, priority, demand);
    }
  }

  /** A reservation is to be had. */
  record Vacancy(Vacancies vacancies, Vacancies.Contender contender) implements Trigger {
    @Override
    public boolean hasFired(Changes changes) {
      return vacancies.hasVacancy(contender);
    }
  }

  /** A node's object has come, gone or changed. */
  record NodesChanged() implements Trigger {
    @Override
    public boolean hasFired(Changes changes) {
      return !changes.changedNodes().isEmpty();
    }
  }

  /** Anything at all has happened. */
  record AnyChange() implements Trigger {
    @Override
    public boolean hasFired(Changes changes) {
      return true;
    }
  }

  /** The cluster has this much free, beside what is promised. */
  record ClusterFree(Topology topology, Tally promised, int resource, long needed)
      implements Trigger {
    @Override
    public boolean hasFired(Changes changes) {
      return topology.tree().whole().free().get(resource) - promised.get(resource) >= needed;
    }
  }

  /** The cluster has grown this large. */
  record ClusterSize(Tally size, int resource, long needed) implements Trigger {
    @Override
    public boolean hasFired(Changes changes) {
      return size.get(resource) >= needed;
    }
  }

  /**
   * Any node has been freed, as minResources can be met on nodes that no present member could use.
   */
  record AnyRoom() implements Trigger {
    @Override
    public boolean hasFired(Changes changes) {
      return !changes.freedNodes().isEmpty();
    }
  }

  /** All that could give room to these batches. */
  static Set<Trigger> roomFor(List<Batch> batches) {
    Set<Trigger> triggers = new LinkedHashSet<>();
    for (Batch batch : batches) {
      Pod pod = batch.sample();
      triggers.add(new RoomFor(pod.shape()));
      Stream.of(pod.countedIn(), pod.shape().prerequisites(), pod.shape().antiAffinity())
          .flatMap(Collection::stream)
          .forEach(census -> triggers.add(new CensusMoved(census)));
    }
    return triggers;
  }
}
