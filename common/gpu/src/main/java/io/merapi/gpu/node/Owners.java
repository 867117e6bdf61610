package io.merapi.gpu.node;

import io.merapi.gpu.mig.Order;
import java.util.Optional;

/** The owners that the daemons give to their orders, which each must recognise of the other. */
public final class Owners {
  private static final String POD = "pod/";
  private static final String CLAIM = "claim/";

  private Owners() {}

  public static String container(String podUid, String container) {
    return POD + podUid + "/" + container;
  }

  public static String claim(String uid) {
    return CLAIM + uid;
  }

  /** The UID of the pod that the order is for. Empty if it is a claim's. */
  public static Optional<String> podOf(Order order) {
    return order.owner().startsWith(POD)
        ? Optional.of(order.owner().substring(POD.length()).replaceFirst("/.*", ""))
        : Optional.empty();
  }
}
