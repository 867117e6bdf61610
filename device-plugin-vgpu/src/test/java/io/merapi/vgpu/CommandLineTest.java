package io.merapi.vgpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --limiter=hami                                 | --limiter must be merapi, hami-core or none
          --limiter=none --limiter-library=x.so          | --limiter-library has no use
          --device-configmap=name                        | --device-configmap must be NAMESPACE/NAME
          --driver-injection=env                         | Invalid value for option '--driver-injection'
          --check-period=1h                              | --check-period must be from 100ms to 1m
          --host-root=FOLDER/absent                      | absent is not a folder
          --state-directory=FOLDER/file/state            | device-plugin-vgpu: cannot
          --state-directory=FOLDER --driver-injection=cdi | absent does not exist
          """)
  void saysInOneLineWhyItCannotStart(String flags, String message) throws IOException {
    Files.createFile(folder.resolve("file"));
    StringWriter errors = new StringWriter();
    String[] arguments =
        ("--node-name=here --kubeconfig=FOLDER/absent --cdi-directory=FOLDER/cdi " + flags)
            .replace("FOLDER", folder.toString())
            .split(" ");

    assertThat(new Main().commandLine().setErr(new PrintWriter(errors)).execute(arguments))
        .isNotZero();
    assertThat(errors.toString().lines().findFirst()).get().asString().contains(message);
  }
}
