package io.merapi.bench.cluster;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.vertx.core.Future;
import io.vertx.core.parsetools.RecordParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Notes the moment at which a watch first shows each pod with a node. */
final class Binds implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int LENGTH_BYTES = 4;

  /** Those of "k8s\0", with which every object begins. */
  private static final int MAGIC_BYTES = 4;

  private final BlockingQueue<Bind> seen = new LinkedBlockingQueue<>();
  private final Api api;
  private volatile String version;
  private volatile boolean isClosed;
  private volatile Runnable hangUp = () -> {};

  /** The moment is one of {@link System#nanoTime}. */
  record Bind(String pod, long moment) {}

  /** Sees the binds from now on. */
  Binds(Api api) {
    this.api = api;
    version = Long.toString(api.revision());
    follow().await();
  }

  /** The next so many, in their order. */
  List<Bind> await(int count) throws InterruptedException {
    List<Bind> binds = new ArrayList<>();
    while (binds.size() < count) {
      Bind next = seen.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      if (next == null) {
        throw new IllegalStateException("it bound only %d of %d".formatted(binds.size(), count));
      }
      binds.add(next);
    }
    return binds;
  }

  @Override
  public void close() {
    isClosed = true;
    hangUp.run();
  }

  /** The API server ends a watch that falls behind, as any can beside a frozen one. */
  private Future<?> follow() {
    String query = "?watch=true&fieldSelector=spec.nodeName!%3D&resourceVersion=";
    return api.watch(Manifests.PODS + query + version)
        .onSuccess(response -> {
          hangUp = () -> response.request().connection().close();
          response.handler(frames()).end().onComplete(_ -> followAgain());
        });
  }

  private void followAgain() {
    if (!isClosed) {
      follow();
    }
  }

  /** Each is a length, and then an event of that length. */
  private RecordParser frames() {
    RecordParser parser = RecordParser.newFixed(LENGTH_BYTES);
    return parser.handler(piece -> {
      boolean isLength = piece.length() == LENGTH_BYTES;
      if (!isLength) {
        note(ByteString.copyFrom(piece.getBytes()));
      }
      parser.fixedSizeMode(isLength ? piece.getInt(0) : LENGTH_BYTES);
    });
  }

  /** A pod is added to this watch as it gets its node. */
  private void note(ByteString event) {
    String type = field(event, 1).toStringUtf8();
    ByteString envelope = field(field(event, 2), 1).substring(MAGIC_BYTES);
    ByteString metadata = field(field(envelope, 2), 1);
    if (type.equals("ERROR")) {
      // What it has missed cannot be timed, so the run fails for want of binds.
      close();
      return;
    }
    version = field(metadata, 6).toStringUtf8();
    if (type.equals("ADDED")) {
      seen.add(new Bind(field(metadata, 1).toStringUtf8(), System.nanoTime()));
    }
  }

  private static ByteString field(ByteString message, int number) {
    try {
      CodedInputStream input = message.newCodedInput();
      for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
        if (WireFormat.getTagFieldNumber(tag) == number) {
          return input.readBytes();
        }
        input.skipField(tag);
      }
      return ByteString.EMPTY;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
