package io.merapi.hub.member;

/** Whether a hub can tell what a member runs. */
public enum Contact {
  CONNECTED,
  /** Its copies are taken to run on. */
  SILENT,
  /** It has been away for so long that its parts may start elsewhere. */
  LOST
}
