package io.merapi.gpu.health;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Why a card is withdrawn. Its text holds all that a restarted daemon needs, as in {@code Xid 119,
 * the card's firmware did not answer [fault 1, boot 5e1f09c2, 216000 J]}.
 *
 * @param number 1, or more if the card failed again soon after its last return
 * @param boot the node's boot in which the fault came, if it was an event that leaves no symptom.
 *     Such a fault lasts until a reset is proved.
 * @param joules the card's energy counter before that event
 */
record Fault(String words, int number, Optional<String> boot, OptionalLong joules) {
  private static final Pattern TEXT =
      Pattern.compile("(.*) \\[fault (\\d{1,9})(?:, boot (\\w+))?(?:, (\\d{1,18}) J)?]");
  private static final Pattern XID = Pattern.compile("Xid (\\d{1,9})\\b");

  /** Text of another form is taken for an event of the present boot. */
  static Fault parse(String text, String presentBoot) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      return new Fault(text, 1, Optional.of(presentBoot), OptionalLong.empty());
    }
    String joules = parts.group(4);
    return new Fault(
        parts.group(1),
        Integer.parseInt(parts.group(2)),
        Optional.ofNullable(parts.group(3)),
        joules == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(joules)));
  }

  String text() {
    return words
        + " [fault "
        + number
        + boot.map(id -> ", boot " + id).orElse("")
        + (joules.isPresent() ? ", " + joules.getAsLong() + " J" : "")
        + "]";
  }

  /** The Xid by which an operator can have this fault ignored. */
  Optional<Integer> xid() {
    if (words.equals(Symptom.DOUBLE_BIT_ERROR.words())) {
      return Optional.of(Xids.DOUBLE_BIT_ERROR);
    }
    Matcher xid = XID.matcher(words);
    return xid.lookingAt() ? Optional.of(Integer.parseInt(xid.group(1))) : Optional.empty();
  }
}
