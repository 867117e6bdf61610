package io.merapi.hub.line;

import io.merapi.engine.Engine;
import java.util.function.Consumer;
import java.util.function.Function;

/** The way to the engine. */
public interface EngineThread {
  void submit(Consumer<Engine> work);

  /** Blocks until the engine has had a moment to spare. */
  <T> T ask(Function<Engine, T> question);
}
