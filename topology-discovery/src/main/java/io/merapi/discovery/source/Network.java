package io.merapi.discovery.source;

import io.merapi.discovery.configuration.Settings;
import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.reader.BadInputException;
import io.merapi.discovery.reader.Ibnetdiscover;
import io.merapi.discovery.reader.Lldp;
import io.merapi.kube.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * Reads the sources that lie outside the cluster.
 *
 * @param secrets gives a Secret's values as they are now, so that they can be rotated
 * @param ibnetdiscover the name or path of that program
 */
public record Network(
    Function<Settings.SecretName, Map<String, String>> secrets,
    HostPrograms programs,
    String ibnetdiscover) {

  public Fabric ufm(Settings.Ufm settings) throws IOException, InterruptedException {
    var login = new UfmLogin(settings.secret(), secrets.apply(settings.secret()));
    return new UfmClient(settings, login).read();
  }

  public Fabric infiniBand(Settings.Ibnetdiscover settings)
      throws IOException, InterruptedException {
    Path file = settings.file();
    if (file != null) {
      return TimeLimit.call(
          settings.timeout(), "reading " + file, () -> parse(file, Ibnetdiscover::read));
    }
    List<String> command =
        Stream.concat(Stream.of(ibnetdiscover), settings.arguments().stream()).toList();
    return programs.run(command, settings.timeout(), Ibnetdiscover::read);
  }

  /** Each file NAME.json is of the switch NAME. */
  public static List<Lldp.Dump> switchDumps(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new IOException(folder + " is not a folder");
    }
    List<Lldp.Dump> dumps = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".json")).sorted().toList()) {
        String name = file.getFileName().toString().replaceFirst("\\.json$", "");
        dumps.add(parse(file, json -> Lldp.dump(name, json)));
      }
    }
    return dumps;
  }

  /** A large fabric's dump fits in a ConfigMap only if it is compressed. */
  private static <T> T parse(Path file, HostPrograms.Parser<T> parser) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new IOException(file + " is missing or may not be read");
    }
    try (InputStream bytes = Files.newInputStream(file);
        InputStream text = file.toString().endsWith(".gz") ? new GZIPInputStream(bytes) : bytes) {
      return parser.parse(text);
    } catch (IOException | BadInputException failure) {
      throw new IOException(file + ": " + Failures.describe(failure));
    }
  }
}
