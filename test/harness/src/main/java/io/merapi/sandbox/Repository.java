package io.merapi.sandbox;

import java.nio.file.Path;

/** Where the checkout keeps what a sandbox runs. The script {@code test/sandbox} tells us. */
record Repository(Path root, Path tools) {
  static Repository fromEnvironment() {
    return new Repository(variable("MERAPI_ROOT"), variable("MERAPI_TOOLS"));
  }

  Path tool(String name) {
    return tools.resolve("bin").resolve(name);
  }

  Path program(Component component) {
    return root.resolve("bin").resolve(component.toString());
  }

  Path limiter() {
    return root.resolve("common/limiter/target/libmerapi-limiter.so");
  }

  Path harness() {
    return root.resolve("target/programs/sandbox/run");
  }

  Path host() {
    return root.resolve("test/harness/host");
  }

  Path image(String name) {
    return root.resolve("target/images").resolve(name + ".tar");
  }

  Path simulatedGpus(String file) {
    return root.resolve("test/gpus/target").resolve(file);
  }

  Path chartValues() {
    return root.resolve("test/harness/values.yaml");
  }

  Path chart() {
    return root.resolve("manifests/merapi");
  }

  private static Path variable(String name) {
    String value = System.getenv(name);
    if (value == null) {
      throw new SandboxException(name + " is not set; run this program as test/sandbox");
    }
    return Path.of(value);
  }
}
