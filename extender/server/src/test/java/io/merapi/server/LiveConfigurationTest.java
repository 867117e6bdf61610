package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Policy;
import io.merapi.translate.configuration.PolicyCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LiveConfigurationTest {
  private static final String PLACING = "{actions: allocate, tiers: [{plugins: [{name: gang}]}]}";
  private static final String ADMITTING =
      PLACING.replace("allocate", "[enqueue, allocate], unknown: 1");

  @TempDir Path folder;

  /** The features of each policy that was set, and each state that was shown, in order. */
  private final List<String> heard = new ArrayList<>();

  private final LiveConfiguration configuration =
      new LiveConfiguration(
          event -> heard.add(describe(((Event.SetPolicy) event).policy())),
          (valid, warnings) -> heard.add((valid ? "valid " : "invalid ") + warnings),
          PolicyCatalog.EMPTY);

  @Test
  void aFileIsLoadedAtOnceAndNotAgainWhileItStaysTheSame() throws IOException {
    LiveConfiguration.FollowedFile followed = configuration.loadFile(write(PLACING));
    write(PLACING);
    settle(followed);
    assertThat(heard).containsExactly("eviction off", "[ALLOCATION]", "valid 0");
  }

  @Test
  void aChangeIsLoadedOnlyOnceItHasStayed() throws IOException {
    LiveConfiguration.FollowedFile followed = follow(write(PLACING));
    write("actions: enqueue");
    followed.check();
    write(ADMITTING);
    followed.check();
    assertThat(heard).isEmpty();
    followed.check();
    assertThat(heard).containsExactly("[ADMISSION, ALLOCATION]", "valid 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "actions: [", "actions: alocate"})
  void aBrokenFileIsReportedOnceAndLeavesThePolicyUntilItIsMended(String text) throws IOException {
    LiveConfiguration.FollowedFile followed = follow(write(ADMITTING));
    write(text);
    settle(followed);
    assertThat(heard).containsExactly("invalid 1");
    write(PLACING);
    settle(followed);
    assertThat(heard).containsExactly("invalid 1", "[ALLOCATION]", "valid 0");
  }

  @Test
  void aDeletedFileLeavesThePolicy() throws IOException {
    Path file = write(PLACING);
    LiveConfiguration.FollowedFile followed = follow(file);
    Files.delete(file);
    settle(followed);
    assertThat(heard).containsExactly("invalid 0");
  }

  @Test
  void anOversizedFileAtTheStartLeavesEvictionOff() throws IOException {
    configuration.loadFile(write(PLACING + " ".repeat(1 << 20)));
    assertThat(heard).containsExactly("eviction off", "invalid 0");
  }

  @Test
  void aFileThatIsMissingAtTheStartLeavesEvictionOffUntilItAppears() throws IOException {
    LiveConfiguration.FollowedFile followed =
        configuration.loadFile(folder.resolve("scheduler.conf"));
    write(PLACING);
    settle(followed);
    assertThat(heard).containsExactly("eviction off", "invalid 0", "[ALLOCATION]", "valid 0");
  }

  @Test
  void aLinkThatIsRepointedAsInAMountedConfigMapIsFollowed() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), write(PLACING));
    LiveConfiguration.FollowedFile followed = follow(link);
    Files.delete(link);
    Files.createSymbolicLink(link, Files.writeString(folder.resolve("next"), ADMITTING));
    settle(followed);
    assertThat(heard).containsExactly("[ADMISSION, ALLOCATION]", "valid 1");
  }

  private LiveConfiguration.FollowedFile follow(Path file) {
    LiveConfiguration.FollowedFile followed = configuration.loadFile(file);
    heard.clear();
    return followed;
  }

  private static String describe(Policy policy) {
    return policy.eviction().mode() == EvictionPolicy.Mode.OFF
        ? "eviction off"
        : policy.features().stream().sorted().toList().toString();
  }

  private static void settle(LiveConfiguration.FollowedFile followed) {
    for (int look = 0; look < 4; look++) {
      followed.check();
    }
  }

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("scheduler.conf"), text);
  }
}
