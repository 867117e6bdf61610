package io.merapi.hub.dispatch;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells the copy that a Dispatch means from any other Job of that name. */
record Token(String dispatch, String uid, int attempt) {
  private static final Pattern FORM = Pattern.compile("([^/]+)/([^/]+)/(\\d{1,9})");

  static Token of(Dispatch dispatch, Part part) {
    return new Token(
        dispatch.getMetadata().getName(), dispatch.getMetadata().getUid(), part.attempt());
  }

  /** Of a copy, or of its PodGroup. */
  static Optional<Token> on(HasMetadata object) {
    return Metadata.annotation(object, HubNames.DISPATCH)
        .map(FORM::matcher)
        .filter(Matcher::matches)
        .map(parts -> new Token(parts.group(1), parts.group(2), Integer.parseInt(parts.group(3))));
  }

  static boolean isMeant(Job copy, @Nullable Dispatch dispatch) {
    return dispatch != null
        && dispatch.getSpec().parts().stream()
            .anyMatch(part ->
                part.stage() != Part.Stage.WAITING
                    && part.name().equals(copy.getMetadata().getName())
                    && of(dispatch, part).isOn(copy));
  }

  boolean isOn(Job job) {
    return on(job).equals(Optional.of(this));
  }

  @Override
  public String toString() {
    return dispatch + "/" + uid + "/" + attempt;
  }
}
