package io.merapi.controllers;

import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.queue.BuiltInQueues;
import io.merapi.controllers.queue.QueueController;
import java.util.List;

/**
 * Those of the controllers that need no pods. As with {@link Controllers}, construct it before the
 * watches start.
 */
public final class HubControllers {
  private final BuiltInQueues queues;
  private final QueueController queueController;
  private final List<Controller> recipes;

  public HubControllers(Facilities facilities) {
    queues = new BuiltInQueues(facilities.client(), facilities.watches());
    queueController =
        new QueueController(facilities.client(), facilities.watches(), facilities.events());
    recipes = WorkloadControllers.ofRecipes(facilities);
  }

  public QueueController queueController() {
    return queueController;
  }

  public void start() {
    queues.start();
    queueController.start();
    recipes.forEach(Controller::start);
  }
}
