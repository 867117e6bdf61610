package io.merapi.server.certificate;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ServiceReference;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfig;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;

/** How the API server calls the webhooks of one configuration, of either kind. */
record Webhooks(HasMetadata configuration, List<WebhookClientConfig> clients) {
  static Webhooks of(MutatingWebhookConfiguration configuration) {
    return new Webhooks(
        configuration,
        configuration.getWebhooks().stream().map(MutatingWebhook::getClientConfig).toList());
  }

  static Webhooks of(ValidatingWebhookConfiguration configuration) {
    return new Webhooks(
        configuration,
        configuration.getWebhooks().stream().map(ValidatingWebhook::getClientConfig).toList());
  }

  /** The names that it expects in the certificate, spelt as the JDK reads them back. */
  Stream<String> hosts() {
    return clients.stream().map(Webhooks::hostOf);
  }

  boolean trust(Identity identity) {
    return bundles().allMatch(bundle -> bundle.contains(identity.certificate()));
  }

  boolean trustExactly(Keyring keyring) {
    return bundles().allMatch(keyring.authorities()::equals);
  }

  /** Fails with a conflict if the configuration has changed since it was read. */
  void makeTrust(Keyring keyring, KubernetesClient client) {
    ArrayNode patch = JsonMapper.shared().createArrayNode();
    set(patch, "/metadata/resourceVersion", configuration.getMetadata().getResourceVersion());
    String bundle = Keyring.encode(keyring.authorities());
    for (int index = 0; index < clients.size(); index++) {
      set(patch, "/webhooks/" + index + "/clientConfig/caBundle", bundle);
    }
    client.resource(configuration).patch(PatchContext.of(PatchType.JSON), patch.toString());
  }

  private Stream<String> bundles() {
    return clients.stream()
        .map(each -> Keyring.decode(Objects.requireNonNullElse(each.getCaBundle(), "")));
  }

  private static void set(ArrayNode patch, String path, String value) {
    patch.addObject().put("op", "add").put("path", path).put("value", value);
  }

  private static String hostOf(WebhookClientConfig client) {
    ServiceReference service = client.getService();
    if (service != null) {
      return service.getName() + "." + service.getNamespace() + ".svc";
    }
    // Unlike getHost, this allows all that the API server does, such as an underscore.
    String host = URI.create(client.getUrl()).getAuthority().replaceFirst(":[0-9]*$", "");
    return host.startsWith("[")
        ? InetAddress.ofLiteral(host).getHostAddress()
        : host.toLowerCase(Locale.ROOT);
  }
}
