package io.merapi.server.insight;

import io.fabric8.kubernetes.api.model.authentication.UserInfo;
import java.util.Optional;

/** What the API server says of callers. */
interface Reviews {
  /** Empty if it does not accept the token. */
  Optional<UserInfo> userOf(String token);

  boolean allows(UserInfo user, Right right);
}
