package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.SchedulerNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.time.Timing;
import io.merapi.kube.http.Address;
import io.merapi.kube.http.WebServer;
import io.merapi.translate.Translator;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The verbs on a loopback port, before a real engine. JSON is written with single quotes. Pods ask
 * for CPUs, and ours are of the group "gang", whose minimum is two.
 */
final class VerbServer implements Verbs.PodAccess, AutoCloseable {
  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  /** The node of each pod that was bound, by the pod's name. */
  final Map<String, String> bindings = new ConcurrentHashMap<>();

  private final Map<String, Pod> pods = new ConcurrentHashMap<>();
  private final Engine engine = new Engine(Timing.DEFAULT);
  private final Translator translator =
      new Translator(SchedulerNames.DEFAULT, VgpuResources.DEFAULT, engine::apply, _ -> {});
  private final EngineLoop loop = new EngineLoop(engine);
  private final HeldCalls heldCalls = new HeldCalls();
  private final Thread thread = loop.start(_ -> translator.flush(), this::carryOut);
  private final WebServer server =
      WebServer.start(new Address("127.0.0.1", 0), null, new Verbs(this, loop, heldCalls).routes());
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  VerbServer() {
    put(Queue.class, "{'metadata': {'name': 'default', 'uid': 'queue'}}");
    put(
        PodGroup.class,
        "{'metadata': {'namespace': 'team', 'name': 'gang', 'uid': 'gang'}, 'spec': {'minMember': 2}}");
  }

  static String node(String name, int cpus) {
    return "{'metadata': {'name': '%s'}, 'status': {'allocatable': {'cpu': '%d', 'pods': '110'}}}"
        .formatted(name, cpus);
  }

  static String pod(String name, String scheduler, int cpus, String node) {
    return """
    {'metadata': {'namespace': 'team', 'name': '%s', 'uid': 'uid-%s',
                  'annotations': {'scheduling.k8s.io/group-name': 'gang'}},
     'spec': {'schedulerName': '%s', 'nodeName': '%s',
              'containers': [{'name': 'main', 'resources': {'requests': {'cpu': '%d'}}}]}}\
    """
        .formatted(name, name, scheduler, node, cpus);
  }

  static Object parse(String json) {
    return JSON.unmarshal(json.replace('\'', '"'), Object.class);
  }

  /** Returns once the engine has decided what follows from the object. */
  void put(Class<? extends HasMetadata> kind, String json) {
    HasMetadata object = JSON.unmarshal(json.replace('\'', '"'), kind);
    if (object instanceof Pod pod) {
      pods.put(pod.getMetadata().getName(), pod);
    }
    // A question is answered within a round, so the second falls in a later one than the first.
    loop.submit(_ -> translator.put(object));
    loop.ask(_ -> true);
    loop.ask(_ -> true);
  }

  CompletableFuture<HttpResponse<String>> post(String verb, String json) {
    return client.sendAsync(
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:%d/%s".formatted(server.port(), verb)))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json.replace('\'', '"')))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  /** The answer of a call that must succeed, as maps and lists. */
  Object call(String verb, String json) {
    HttpResponse<String> response = post(verb, json).join();
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JSON.unmarshal(response.body(), Object.class);
  }

  /** Closes the connection of a call that is held, and returns how that call then ends. */
  Optional<String> hangUpOn(PodRef pod) {
    CompletableFuture<Optional<String>> held =
        loop.ask(_ -> {
          CompletableFuture<Optional<String>> call = heldCalls.take(pod);
          heldCalls.hold(pod, call);
          return call;
        });
    client.shutdownNow();
    return held.join();
  }

  @Override
  public boolean isOurs(Pod pod) {
    return "volcano".equals(pod.getSpec().getSchedulerName());
  }

  @Override
  public Pod lookUp(PodRef pod) {
    return pods.get(pod.name());
  }

  @Override
  public boolean awaitsDevices(Pod pod) {
    return false;
  }

  @Override
  public Optional<String> withItsClaims(Pod pod, Supplier<Optional<String>> bind) {
    return bind.get();
  }

  @Override
  public Optional<String> bind(PodRef pod, String node) {
    return Optional.ofNullable(bindings.putIfAbsent(pod.name(), node))
        .map(earlier -> "it is already bound to " + earlier);
  }

  @Override
  public void close() {
    client.shutdownNow();
    server.close();
    thread.interrupt();
  }

  private void carryOut(List<Decision> decisions, Duration timeTaken) {
    for (Decision decision : decisions) {
      if (decision instanceof Decision.Bind bind) {
        bind.placements().forEach(each -> bind(each.pod(), each.node()));
        bind.placements().forEach(each -> heldCalls.take(each.pod()).complete(Optional.empty()));
      }
    }
  }
}
