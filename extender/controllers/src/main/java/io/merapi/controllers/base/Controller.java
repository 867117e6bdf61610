package io.merapi.controllers.base;

/**
 * Its constructor asks for the watches that it needs, and {@link #start} is called once they are
 * full.
 */
public interface Controller extends AutoCloseable {
  void start();

  @Override
  void close();
}
