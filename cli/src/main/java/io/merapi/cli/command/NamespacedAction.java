package io.merapi.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command for objects in a namespace. */
abstract class NamespacedAction extends ClusterAction {
  private static final String FROM_CONTEXT = "VCCTL_NAMESPACE_FROM_CONTEXT";
  private static final String DEFAULT = "default";

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "Default: that of --context, else \"default\".")
  @Nullable String namespace;

  String namespace(Session session) {
    if (namespace == null) {
      namespace = usualNamespace(session);
    }
    return namespace;
  }

  /** Volcano passes over the current context's, and scripts that delete by name count on that. */
  String usualNamespace(Session session) {
    String ofContext = session.config().namespace();
    String wish = session.terminal().variable(FROM_CONTEXT);
    if (ofContext.isEmpty() || ofContext.equals(DEFAULT)) {
      return DEFAULT;
    }
    if (!context.isEmpty() || wish.equals("true")) {
      return ofContext;
    }
    if (!wish.equals("false")) {
      session
          .terminal()
          .warn(
              "using the namespace default, as Volcano does, and not your context's %s; set %s to true or false"
                  .formatted(ofContext, FROM_CONTEXT));
    }
    return DEFAULT;
  }
}
