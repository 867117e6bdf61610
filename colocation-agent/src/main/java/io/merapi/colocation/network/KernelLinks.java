package io.merapi.colocation.network;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Puts a token bucket at the root of a pod's {@code eth0}, as {@code tc qdisc add ... tbf} does.
 */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer here is a whole array of its own.
public final class KernelLinks implements Links {
  private static final String INTERFACE = "eth0";

  /** Shown by tc as {@code 4d45:}. It is how a later agent knows the bucket for ours. */
  private static final int HANDLE = 0x4d45 << 16;

  // From the kernel's rtnetlink.h and pkt_sched.h.
  private static final short RTM_NEWQDISC = 36;
  private static final short RTM_DELQDISC = 37;
  private static final short NLM_F_REQUEST_AND_ACK = 0x5;
  private static final short NLM_F_CREATE = 0x400;
  private static final int TC_H_ROOT = -1;
  private static final short TCA_KIND = 1;
  private static final short TCA_OPTIONS = 2;
  private static final short TCA_TBF_PARMS = 1;
  private static final short TCA_TBF_RATE64 = 4;
  private static final short TCA_TBF_BURST = 6;
  private static final byte TC_LINKLAYER_ETHERNET = 1;
  private static final int ENOENT = 2;
  private static final int EEXIST = 17;
  private static final int EINVAL = 22;

  /** Room for a few of the largest packets that segmentation offload makes. */
  private static final int LEAST_BURST = 256 << 10;

  private static final int SENT_BYTES_COLUMN = 8;

  /** NET_ADMIN, SYS_PTRACE and SYS_ADMIN. */
  private static final long CAPABILITIES = 1 << 12 | 1 << 19 | 1 << 21;

  private final Path proc;
  private final boolean isPrivileged;

  public KernelLinks(Path proc) {
    this.proc = proc;
    isPrivileged = isPrivileged(proc);
  }

  @Override
  public Optional<String> obstacle() {
    return isPrivileged
        ? Optional.empty()
        : Optional.of("the agent lacks the rights that the chart's colocation.bandwidth gives it");
  }

  /** Without the host's process IDs it is the first process itself. */
  private static boolean isPrivileged(Path proc) {
    try {
      return !Files.isSameFile(proc.resolve("1"), proc.resolve("self"))
          && Files.readAllLines(proc.resolve("self/status")).stream()
              .filter(line -> line.startsWith("CapEff:"))
              .anyMatch(line ->
                  (Long.parseUnsignedLong(line.replaceFirst(".*\\s", ""), 16) & CAPABILITIES)
                      == CAPABILITIES);
    } catch (IOException _) {
      return false;
    }
  }

  @Override
  public Optional<Long> bytesSent(long process) {
    try {
      return Files.readAllLines(proc.resolve(process + "/net/dev")).stream()
          .map(String::strip)
          .filter(line -> line.startsWith(INTERFACE + ":"))
          .findFirst()
          .map(line ->
              Long.parseLong(
                  line.substring(INTERFACE.length() + 1)
                      .strip()
                      .split(" +", -1)[SENT_BYTES_COLUMN]));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  @Override
  public void limit(long process, long bytesASecond) throws IOException {
    int error = send(process, RTM_NEWQDISC, NLM_F_CREATE, bucketOf(bytesASecond));
    if (error != 0) {
      throw new IOException(
          switch (error) {
            case EEXIST -> INTERFACE + " already has a queueing discipline";
            case ENOENT -> "the kernel has no sch_tbf";
            default -> Netlink.describe(error);
          });
    }
  }

  @Override
  public void release(long process) throws IOException {
    int error = send(process, RTM_DELQDISC, 0, new byte[0]);
    if (error != 0 && error != ENOENT && error != EINVAL) {
      throw new IOException(Netlink.describe(error));
    }
  }

  private int send(long process, short type, int flags, byte[] attributes) throws IOException {
    Path namespace = proc.resolve(process + "/ns/net");
    if (inodeOfNetwork(process).equals(inodeOfNetwork(1))) {
      throw new IOException("it uses the node's own network");
    }
    return Netlink.ask(
        namespace,
        INTERFACE,
        index -> {
          ByteBuffer message = buffer(36 + attributes.length);
          message
              .putInt(message.capacity())
              .putShort(type)
              .putShort((short) (NLM_F_REQUEST_AND_ACK | flags))
              .putLong(0);
          return message
              .putInt(0)
              .putInt(index)
              .putInt(HANDLE)
              .putInt(TC_H_ROOT)
              .putInt(0)
              .put(attributes)
              .array();
        });
  }

  /** The files in {@code net} belong to the namespace, and unlike its link anyone may see them. */
  private Object inodeOfNetwork(long process) throws IOException {
    return Files.getAttribute(proc.resolve(process + "/net/dev"), "unix:ino");
  }

  /** It holds 20 ms of traffic, and queues 50 ms more. */
  private static byte[] bucketOf(long rate) {
    int burst = Math.clamp(rate / 50, LEAST_BURST, 1 << 29);
    int queue = Math.clamp(rate / 20, 0, 1 << 29);
    ByteBuffer parameters = buffer(36).put(1, TC_LINKLAYER_ETHERNET);
    parameters.putInt(8, (int) Math.min(rate, 0xffff_ffffL)).putInt(24, burst + queue);
    byte[] options =
        join(
            attribute(TCA_TBF_PARMS, parameters.array()),
            attribute(TCA_TBF_RATE64, buffer(8).putLong(rate).array()),
            attribute(TCA_TBF_BURST, buffer(4).putInt(burst).array()));
    return join(
        attribute(TCA_KIND, "tbf\0".getBytes(StandardCharsets.US_ASCII)),
        attribute(TCA_OPTIONS, options));
  }

  /** Every value here fills whole words, and so needs no padding. */
  private static byte[] attribute(short type, byte[] value) {
    return buffer(4 + value.length)
        .putShort((short) (4 + value.length))
        .putShort(type)
        .put(value)
        .array();
  }

  private static byte[] join(byte[]... parts) {
    ByteBuffer whole = buffer(Stream.of(parts).mapToInt(part -> part.length).sum());
    Stream.of(parts).forEach(whole::put);
    return whole.array();
  }

  private static ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
  }
}
