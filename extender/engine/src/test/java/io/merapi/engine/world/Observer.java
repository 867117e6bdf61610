package io.merapi.engine.world;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import java.util.List;

/** Looks on as a world runs. */
public interface Observer {
  /** Something has changed in the API server. */
  default void happened(Event event) {}

  /** An event has reached the engine. */
  default void delivered(Event event) {}

  /** The engine has decided, perhaps nothing, and the {@link Outlook} shows the result. */
  default void decided(List<Decision> decisions) {}

  /** A new engine is about to hear of everything. */
  default void restarted() {}
}
