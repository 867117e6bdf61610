package io.merapi.kube;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The body of an answer from the API server, read as it arrives. For one thread. */
final class Download extends InputStream {
  /** The server ends a watch sooner than this, so a longer silence is a dead connection. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(90);

  private static final int PIECES_AHEAD = 32;
  private static final int LONGEST_REFUSAL = 64 * 1024;
  private static final ByteBuffer END = ByteBuffer.allocate(0);

  private final BlockingQueue<ByteBuffer> pieces = new LinkedBlockingQueue<>();

  /** How many more may be asked for. The client sends one piece for each request. */
  private final AtomicInteger credit = new AtomicInteger(PIECES_AHEAD);

  private ByteBuffer current = ByteBuffer.allocate(0);
  private @Nullable AsyncBody body;
  private volatile @Nullable Throwable failure;
  private boolean hasEnded;

  private Download() {}

  /** Throws a {@link KubernetesClientException} if the server refuses. */
  static Download of(KubernetesClient client, String path)
      throws IOException, InterruptedException {
    HttpClient http = client.getHttpClient();
    Download download = new Download();
    HttpRequest request =
        Requests.to(client, path).timeout(LONGEST_SILENCE.toSeconds(), TimeUnit.SECONDS).build();
    var answer = http.consumeBytes(request, download::receive);
    HttpResponse<AsyncBody> response;
    try {
      response = answer.get();
    } catch (ExecutionException failure) {
      throw new IOException(failure.getCause());
    } catch (InterruptedException interruption) {
      var _ = answer.thenAccept(late -> late.body().cancel());
      throw interruption;
    }
    download.begin(response.body());
    if (!response.isSuccessful()) {
      try (download) {
        throw Requests.refusal(response.code(), download.readNBytes(LONGEST_REFUSAL));
      }
    }
    return download;
  }

  @Override
  public int read() throws IOException {
    return awaitBytes() ? current.get() & 0xff : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    if (!awaitBytes()) {
      return -1;
    }
    int count = Math.min(length, current.remaining());
    current.get(target, offset, count);
    return count;
  }

  @Override
  public void close() {
    if (body != null && !body.done().isDone()) {
      body.cancel();
    }
  }

  private void begin(AsyncBody opened) {
    body = opened;
    var _ =
        opened
            .done()
            .whenComplete((_, cause) -> {
              failure = cause;
              pieces.add(END);
            });
    opened.consume();
  }

  private void receive(List<ByteBuffer> buffers, AsyncBody source) {
    boolean mayAskAgain = credit.addAndGet(-buffers.size()) > 0;
    pieces.addAll(buffers);
    if (mayAskAgain) {
      source.consume();
    }
  }

  @SuppressWarnings("ReferenceEquality") // Any empty piece equals END.
  private boolean awaitBytes() throws IOException {
    while (!current.hasRemaining() && !hasEnded) {
      current = nextPiece();
      hasEnded = current == END;
      if (credit.incrementAndGet() == 1 && body != null && !hasEnded) {
        body.consume();
      }
    }
    if (hasEnded && failure != null) {
      throw new IOException(failure);
    }
    return !hasEnded;
  }

  private ByteBuffer nextPiece() throws IOException {
    try {
      ByteBuffer piece = pieces.poll(LONGEST_SILENCE.toSeconds(), TimeUnit.SECONDS);
      if (piece == null) {
        throw new IOException("the API server has fallen silent");
      }
      return piece;
    } catch (InterruptedException _) {
      throw new InterruptedIOException();
    }
  }
}
