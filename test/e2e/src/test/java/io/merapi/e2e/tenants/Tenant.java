package io.merapi.e2e.tenants;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleRef;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.merapi.e2e.fixture.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A service account in the test's namespace, with no rights but those that it is given. */
record Tenant(Cluster cluster, String name) {
  Tenant {
    cluster.create(
        new ServiceAccountBuilder().withNewMetadata().withName(name).endMetadata().build());
  }

  /** Gives it a ClusterRole within its namespace. */
  Tenant with(String role) {
    cluster.create(
        new RoleBindingBuilder()
            .withNewMetadata()
            .withGenerateName("tenant-")
            .endMetadata()
            .withRoleRef(referenceTo(role))
            .withSubjects(subject())
            .build());
    return this;
  }

  Tenant withEverywhere(String role) {
    cluster.create(
        new ClusterRoleBindingBuilder()
            .withNewMetadata()
            .withGenerateName("tenant-")
            .endMetadata()
            .withRoleRef(referenceTo(role))
            .withSubjects(subject())
            .build());
    return this;
  }

  /** A new binding takes a moment to count. */
  Tenant onceItMay(String verb, String resource) {
    eventually(() -> assertThat(may(verb, resource)).as("%s %s", verb, resource).isTrue());
    return this;
  }

  /** In its namespace. The resource is as in {@code jobs.batch.volcano.sh/status}. */
  boolean may(String verb, String resource) {
    String[] path = (resource + "/").split("/", -1);
    String[] kind = path[0].split("\\.", 2);
    var review =
        new SubjectAccessReviewBuilder()
            .withNewSpec()
            .withUser(user())
            .withNewResourceAttributes()
            .withNamespace(kind[0].equals("queues") ? "" : cluster.namespace())
            .withVerb(verb)
            .withResource(kind[0])
            .withGroup(kind.length > 1 ? kind[1] : "")
            .withSubresource(path[1])
            .endResourceAttributes()
            .endSpec()
            .build();
    var reviews = cluster.client().authorization().v1().subjectAccessReview();
    return reviews.create(review).getStatus().getAllowed();
  }

  /** The administrator's client, impersonating it. */
  KubernetesClient client() {
    var usual = cluster.client().getConfiguration().getRequestConfig();
    return cluster
        .client()
        .newClient(new RequestConfigBuilder(usual).withImpersonateUsername(user()).build())
        .adapt(KubernetesClient.class);
  }

  Path writeKubeconfig(Path folder) throws IOException {
    String token =
        cluster.client().serviceAccounts().withName(name).tokenRequest().getStatus().getToken();
    String administrators = Files.readString(cluster.sandbox().kubeconfig());
    String own =
        administrators.replace(cluster.client().getConfiguration().getAutoOAuthToken(), token);
    assertThat(own.contains(token)).as("the token is replaced").isTrue();
    return Files.writeString(folder.resolve(name), own);
  }

  private String user() {
    return "system:serviceaccount:%s:%s".formatted(cluster.namespace(), name);
  }

  private Subject subject() {
    return new Subject("", "ServiceAccount", name, cluster.namespace());
  }

  private static RoleRef referenceTo(String role) {
    return new RoleRef("rbac.authorization.k8s.io", "ClusterRole", role);
  }
}
