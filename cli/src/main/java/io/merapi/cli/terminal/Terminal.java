package io.merapi.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** All that a command gets from the process around it. Any thread may write. */
public record Terminal(
    String program,
    InputStream in,
    OutputStream out,
    PrintStream err,
    Map<String, String> environment,
    Clock clock) {
  /** Empty if it is not set. */
  public String variable(String name) {
    return environment.getOrDefault(name, "");
  }

  public void println(String line) {
    print(line + "\n");
  }

  public void print(String text) {
    write(text.getBytes(UTF_8));
  }

  /** Writes the bytes in one piece. */
  public synchronized void write(byte[] bytes) {
    try {
      out.write(bytes);
      out.flush();
    } catch (IOException failure) {
      boolean left = String.valueOf(failure.getMessage()).contains("Broken pipe");
      throw new Failure(left ? Exit.BROKEN_PIPE : Exit.FAILED, "cannot write the output", failure);
    }
  }

  /** One line on the standard error, whatever the message holds. */
  public void warn(String message) {
    err.println(program + ": " + plain(message.strip().replaceAll("\\s*\\R\\s*", " ")));
  }

  /** Warns of each message only the first time. */
  public Consumer<String> warningOnce() {
    Set<String> told = new HashSet<>();
    return message -> Optional.of(message).filter(told::add).ifPresent(this::warn);
  }

  /** Says what went wrong, and gives the exit code. */
  public Exit report(Failure failure) {
    if (failure.exit() != Exit.BROKEN_PIPE) {
      warn(failure.getMessage());
    }
    return failure.exit();
  }

  /** Others' text, without the characters that would break a row or steer a terminal. */
  public static String plain(String text) {
    char[] characters = text.toCharArray();
    for (int index = 0; index < characters.length; index++) {
      if (Character.isISOControl(characters[index])) {
        characters[index] = ' ';
      }
    }
    return new String(characters);
  }
}
