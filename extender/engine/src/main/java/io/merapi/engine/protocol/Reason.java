package io.merapi.engine.protocol;

/** Why a gang, or its extra members, wait. */
public record Reason(Cause cause, String message) {
  /** The kind of wait. */
  public enum Cause {
    /** A PodGroup, queue or tier is missing, faulty or closed, or placing is switched off. */
    SET_UP,
    MISSING_MEMBERS,
    MISSING_TASK_MEMBERS,
    /** A member cannot start on any node, or kube-scheduler has refused it. */
    HINDERED_MEMBER,
    QUEUE_LIMIT,
    NO_ROOM,
    /** There is room, but it is another gang's turn. */
    OUT_OF_TURN,
    /** Room is being made for the gang. */
    EVICTING,
    /** The gang is planned, and its volumes are being made. */
    VOLUMES,
    /** The gang is at the barrier, and waits for a hub to release it. */
    HELD
  }
}
