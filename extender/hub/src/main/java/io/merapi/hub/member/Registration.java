package io.merapi.hub.member;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.merapi.api.Metadata;
import io.merapi.api.schema.Absent;
import io.merapi.translate.Marks;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A member, as a Secret or a ClusterProfile describes it.
 *
 * @param access null if it cannot be used
 * @param fault why not, or empty
 */
record Registration(HasMetadata source, @Nullable Access access, String fault) {
  private static final String PROFILE = "merapi.io/cluster-profile";
  private static final String BY_TOKEN = "secretreader";
  private static final String BY_KUBECONFIG = "kubeconfig-secretreader";

  /** The second key is Cluster API's. */
  static Registration of(Secret secret) {
    String key = Absent.asEmpty(secret.getData()).containsKey("value") ? "value" : "kubeconfig";
    return attempt(secret, () -> Kubeconfigs.read(contentOf(secret, key)));
  }

  /** It does the work of SIG Multicluster's two plugins itself, and runs none. */
  static Registration of(ClusterProfile profile, Function<String, Optional<Secret>> secrets) {
    return attempt(
        profile,
        () -> {
          ClusterProfile.Status status = profile.getStatus();
          ClusterProfile.Provider provider =
              Stream.concat(
                      status.accessProviders().stream(), status.credentialProviders().stream())
                  .filter(each -> BY_TOKEN.equals(each.name()) || BY_KUBECONFIG.equals(each.name()))
                  .findFirst()
                  .orElseThrow(() ->
                      new IllegalArgumentException(
                          "it needs the access provider %s or %s; any other would run a command in the hub"
                              .formatted(BY_TOKEN, BY_KUBECONFIG)));
          return accessBy(provider, profile.getMetadata(), secrets);
        });
  }

  /** But for the version of its object. */
  boolean isLike(@Nullable Registration other) {
    return other != null
        && source.getMetadata().getUid().equals(other.source.getMetadata().getUid())
        && Objects.equals(access, other.access)
        && fault.equals(other.fault);
  }

  /** Whoever writes a profile must not get another cluster's credentials sent to their server. */
  private static Access accessBy(
      ClusterProfile.Provider provider,
      ObjectMeta profile,
      Function<String, Optional<Secret>> secrets) {
    Access.Server server = Kubeconfigs.serverOf(provider.cluster());
    if (!List.of("", profile.getNamespace()).contains(provider.setting("namespace"))) {
      throw new IllegalArgumentException(
          "its Secret must be in namespace " + profile.getNamespace());
    }
    boolean isByToken = BY_TOKEN.equals(provider.name());
    String given = provider.setting(isByToken ? "clusterName" : "name");
    String name = given.isEmpty() ? profile.getName() : given;
    Secret secret =
        secrets
            .apply(name)
            .orElseThrow(() ->
                new IllegalArgumentException("there is no Secret %s beside it".formatted(name)));
    return isByToken
        ? byToken(secret, profile.getName(), server)
        : byKubeconfig(secret, provider, server);
  }

  private static Access byToken(Secret secret, String profile, Access.Server server) {
    String name = secret.getMetadata().getName();
    if (!"Opaque".equals(secret.getType())
        || !Metadata.annotation(secret, PROFILE).orElse(name).equals(profile)) {
      throw new IllegalArgumentException(
          "Secret %s must be Opaque, and have the profile's name, or that in the annotation %s"
              .formatted(name, PROFILE));
    }
    return Kubeconfigs.accessTo(
        server, Map.of("token", new String(contentOf(secret, "token"), StandardCharsets.UTF_8)));
  }

  private static Access byKubeconfig(
      Secret secret, ClusterProfile.Provider provider, Access.Server server) {
    Access access =
        Kubeconfigs.read(contentOf(secret, provider.setting("key")), provider.setting("context"));
    if (!access.server().root().equals(server.root())) {
      throw new IllegalArgumentException(
          "the kubeconfig in Secret %s is for another server"
              .formatted(secret.getMetadata().getName()));
    }
    return access;
  }

  private static Registration attempt(HasMetadata source, Supplier<Access> reading) {
    try {
      return new Registration(source, reading.get(), "");
    } catch (IllegalArgumentException refusal) {
      return new Registration(source, null, String.valueOf(refusal.getMessage()));
    }
  }

  private static byte[] contentOf(Secret secret, String key) {
    String content = Absent.asEmpty(secret.getData()).get(key);
    if (content == null) {
      throw new IllegalArgumentException(
          "Secret %s has no key %s".formatted(secret.getMetadata().getName(), Marks.quote(key)));
    }
    return Base64.getDecoder().decode(content);
  }
}
