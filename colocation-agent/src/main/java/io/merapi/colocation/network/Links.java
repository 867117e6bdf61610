package io.merapi.colocation.network;

import java.io.IOException;
import java.util.Optional;

/** The pods' network interfaces, each reached through a process of its pod. */
public interface Links {
  /** Why no limit can be set on this node, if none can. */
  Optional<String> obstacle();

  /** Empty if the process has gone. */
  Optional<Long> bytesSent(long process);

  /** Leaves alone a queueing discipline that somebody else has set, and then throws. */
  void limit(long process, long bytesASecond) throws IOException;

  /** Takes away a limit of ours, if there is one. */
  void release(long process) throws IOException;
}
