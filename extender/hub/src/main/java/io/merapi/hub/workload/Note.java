package io.merapi.hub.workload;

/** What a workload's status says of its standing with the hub. */
public record Note(String reason, String message) {
  public static final String DISPATCHED = "Dispatched";
  public static final String WAITING = "WaitingAtHub";
  public static final String INVALID = "InvalidSpec";
  public static final String MEMBER_SILENT = "MemberUnavailable";

  private static final int LONGEST = 8_192;

  /** A large fleet has much to say, and a condition holds only so much. */
  public Note {
    message = message.length() > LONGEST ? message.substring(0, LONGEST) + "..." : message;
  }
}
