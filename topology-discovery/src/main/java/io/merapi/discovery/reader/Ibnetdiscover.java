package io.merapi.discovery.reader;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@code ibnetdiscover} prints.
 *
 * <p>The format has no end mark. But each cable is listed from both ends, so a dump that is cut
 * between two lines leaves a cable with one end.
 */
public final class Ibnetdiscover {
  private static final String DEVICE = "\"([SHR])-(\\p{XDigit}{1,16})\"";
  private static final String PORT = "\\[(\\d{1,3})](?:\\[ext \\d+])?(?:\\s*\\(\\p{XDigit}+\\))?";
  private static final Pattern HEADER =
      Pattern.compile("(?:Switch|Ca|Rt)\\s*\\d+\\s*" + DEVICE + "\\s*(?:#\\s*\"(.*)\".*)?");
  private static final Pattern CABLE =
      Pattern.compile(PORT + "\\s*" + DEVICE + PORT + "\\s*(#.*)?");
  private static final String DEVICE_START = "\"([SHR]-|[SHR]?$)";
  private static final Pattern HEADER_START =
      Pattern.compile("(?:Switch|Ca|Rt)\\s*\\d+\\s*" + DEVICE_START);
  private static final Pattern CABLE_START =
      Pattern.compile("\\[\\d{1,3}][\\s(\\[]*(" + DEVICE_START + "|ext|\\p{XDigit}+\\))");
  private static final Pattern PREAMBLE =
      Pattern.compile("(vendid|devid|sysimgguid|(switch|ca|rt)guid)=");

  private enum Kind {
    SWITCH,
    ADAPTER,
    ROUTER
  }

  /** An adapter and a switch may share a GUID. */
  private record Id(Kind kind, long number) {
    static Id of(String letter, String digits) {
      Kind kind =
          switch (letter) {
            case "S" -> Kind.SWITCH;
            case "H" -> Kind.ADAPTER;
            default -> Kind.ROUTER;
          };
      return new Id(kind, HexFormat.fromHexDigitsToLong(digits));
    }

    String guid() {
      return Descriptions.guid(number);
    }

    @Override
    public String toString() {
      return kind.name().toLowerCase(Locale.ROOT) + " " + guid();
    }
  }

  private record Cable(int port, Id peer, int peerPort, int line) {}

  private record Device(Id id, String description, int line, List<Cable> cables) {}

  private final Map<Id, Device> devices = new LinkedHashMap<>();
  private final Fabric.Builder fabric = new Fabric.Builder(Source.IBNETDISCOVER);
  private @Nullable Device current;
  private boolean headerDue;
  private int line;
  private int lastLineWithText;
  private int lineWithOpenQuote;

  private Ibnetdiscover() {}

  public static Fabric read(InputStream bytes) throws IOException {
    Ibnetdiscover dump = new Ibnetdiscover();
    BufferedReader text = Text.open(bytes);
    for (String line = text.readLine(); line != null; line = text.readLine()) {
      dump.accept(Text.plain(line));
    }
    dump.checkWhole();
    return dump.fabric();
  }

  /** What is no part of the format is taken for a banner, a prompt or a message of the tool. */
  private void accept(String text) {
    line++;
    if (!text.isEmpty()) {
      lastLineWithText = line;
    }
    if (CABLE_START.matcher(text).lookingAt()) {
      acceptCable(text);
    } else if (HEADER_START.matcher(text).lookingAt()) {
      acceptHeader(text);
    } else if (PREAMBLE.matcher(text).lookingAt()) {
      headerDue = true;
    }
  }

  private void acceptHeader(String text) {
    Matcher header = whole(HEADER, text);
    Id id = Id.of(header.group(1), header.group(2));
    current =
        new Device(id, Objects.requireNonNullElse(header.group(3), ""), line, new ArrayList<>(1));
    headerDue = false;
    Device earlier = devices.put(id, current);
    if (earlier != null) {
      throw new BadInputException(
          line,
          "%s is already on line %d: is this two dumps in one?".formatted(id, earlier.line()));
    }
  }

  private void acceptCable(String text) {
    Matcher cable = whole(CABLE, text);
    if (current == null || headerDue) {
      throw new BadInputException(
          line, "a port with no Switch or Ca line above it: the dump is cut off here");
    }
    current
        .cables()
        .add(
            new Cable(
                Integer.parseInt(cable.group(1)),
                Id.of(cable.group(2), cable.group(3)),
                Integer.parseInt(cable.group(4)),
                line));
  }

  private Matcher whole(Pattern form, String text) {
    Matcher matcher = form.matcher(text);
    // Only at the dump's end is that a cut: a host may put a quote into its description.
    boolean quoteIsOpen = text.chars().filter(character -> character == '"').count() % 2 != 0;
    lineWithOpenQuote = quoteIsOpen ? line : 0;
    if (!matcher.matches()) {
      throw new BadInputException(line, "the line is cut off or damaged");
    }
    return matcher;
  }

  private void checkWhole() {
    if (lineWithOpenQuote > 0) {
      throw new BadInputException(lineWithOpenQuote, "the line is cut off");
    }
    if (headerDue) {
      throw new BadInputException(
          lastLineWithText, "the dump is cut off: a record has no Switch or Ca line");
    }
    if (devices.isEmpty()) {
      throw new BadInputException(
          line == 0
              ? "it is empty"
              : "no Switch or Ca record up to its end on line %d: it is cut off, or not from ibnetdiscover"
                  .formatted(line));
    }
    if (current != null && current.id().kind() == Kind.SWITCH && current.cables().isEmpty()) {
      throw new BadInputException(
          lastLineWithText, "the dump is cut off: it ends without the ports of " + current.id());
    }
    for (Device device : devices.values()) {
      for (Cable cable : device.cables()) {
        Device peer = devices.get(cable.peer());
        if (peer == null || peer.cables().isEmpty()) {
          throw new BadInputException(
              lastLineWithText,
              "the dump is cut off: it ends without the %s of %s, to which line %d has a link"
                  .formatted(peer == null ? "record" : "ports", cable.peer(), cable.line()));
        }
        if (peer.equals(current) && !isListedBack(device, cable)) {
          throw new BadInputException(
              lastLineWithText,
              "the dump is cut off: it ends without port %d of %s, to which line %d has a link"
                  .formatted(cable.peerPort(), cable.peer(), cable.line()));
        }
      }
    }
  }

  private boolean isListedBack(Device device, Cable cable) {
    return Objects.requireNonNull(devices.get(cable.peer())).cables().stream()
        .anyMatch(back -> back.port() == cable.peerPort() && back.peer().equals(device.id()));
  }

  private Fabric fabric() {
    List<String> oneEnded = new ArrayList<>();
    List<String> unlinked = new ArrayList<>();
    for (Device device : devices.values()) {
      List<String> switches = new ArrayList<>();
      for (Cable cable : device.cables()) {
        if (!isListedBack(device, cable)) {
          oneEnded.add("line " + cable.line());
        } else if (cable.peer().kind() == Kind.SWITCH) {
          switches.add(cable.peer().guid());
        }
      }
      if (device.id().kind() == Kind.SWITCH) {
        fabric.addSwitch(device.id().guid(), Descriptions.switchName(device.description()));
        switches.forEach(peer -> fabric.trunk(device.id().guid(), peer));
      } else if (device.id().kind() == Kind.ADAPTER
          && !Descriptions.isAggregationNode(device.description())) {
        Descriptions.host(device.description())
            .ifPresentOrElse(
                host -> switches.forEach(peer -> fabric.link(host, peer)), fabric::unnamedAdapter);
        if (switches.isEmpty()) {
          unlinked.add(device.description().isBlank() ? device.id().guid() : device.description());
        }
      }
    }
    fabric.warn("links that only one end lists are taken to be down", oneEnded);
    fabric.warn("adapters with no link to a switch", unlinked);
    return fabric.build();
  }
}
