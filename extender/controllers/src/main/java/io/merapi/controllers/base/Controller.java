package io.merapi.controllers.base;

import io.merapi.kube.WorkQueue;

/**
 * Its constructor asks for the watches that it needs, and {@link #start} is called once they are
 * full.
 */
public interface Controller extends AutoCloseable {
  void start();

  @Override
  void close();

  /** One that is no more than a work queue. */
  static Controller of(WorkQueue<?> work, int workers) {
    return new Controller() {
      @Override
      public void start() {
        work.start(workers);
      }

      @Override
      public void close() {
        work.close();
      }
    };
  }
}
