package io.merapi.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a folder, and a server whose kubeconfig lies in it. */
@Timeout(120)
abstract class WithServer {
  @TempDir Path folder;
  ScriptedServer server;

  @BeforeEach
  void start() throws IOException {
    server = new ScriptedServer(folder);
  }

  @AfterEach
  void stop() {
    server.close();
  }
}
