package io.merapi.api.hub;

/** The labels and annotations of a hub and its members. */
public final class HubNames {
  /** The label of a Secret that registers a member. In a Job's status, the key of its member. */
  public static final String MEMBER = "merapi.io/member";

  /** On the Secret or ClusterProfile of a member: what the hub makes of it. */
  public static final String MEMBER_STATE = "merapi.io/member-state";

  /** On a Job at the hub: the only members that may run it. */
  public static final String CLUSTERS = "merapi.io/clusters";

  /** The label of all that a hub makes in a member. Its value tells hubs apart. */
  public static final String HUB = "merapi.io/hub";

  /** On a copy: its {@link Dispatch}'s name and UID, and its attempt. */
  public static final String DISPATCH = "merapi.io/dispatch";

  /** On a copy and its PodGroup: nothing is bound while it is there. Room is kept until then. */
  public static final String HELD_UNTIL = "merapi.io/held-until";

  /** The reason in the condition of a PodGroup that has its room, and lacks only its release. */
  public static final String HELD = "Held";

  /** On a Command in a member: the UID of the one that it repeats. */
  public static final String FORWARDED_FROM = "merapi.io/forwarded-from";

  /** In a Job's status: the Command that was served last. */
  public static final String LAST_COMMAND = "merapi.io/last-command";

  /** The job plugin by which a part's pods learn their ranks. */
  public static final String PLUGIN = "hyperjob";

  private HubNames() {}
}
