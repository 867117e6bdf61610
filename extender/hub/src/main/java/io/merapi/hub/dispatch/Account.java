package io.merapi.hub.dispatch;

import io.merapi.engine.protocol.Explanation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a workload stands, as the read API gives it.
 *
 * @param turn null unless it waits in line
 * @param members what each says now, if it waits for members
 */
public record Account(
    String kind,
    String namespace,
    String name,
    String queue,
    Explanation.@Nullable Turn turn,
    @Nullable String reason,
    List<Verdict> members,
    List<Whereabouts> parts) {

  /** What one member lacks, or that it could start some of it. */
  public record Verdict(String name, boolean canStart, String words) {}

  /** One part. The reason is its member's own. */
  public record Whereabouts(
      String name, String member, String stage, String phase, @Nullable String reason) {}
}
