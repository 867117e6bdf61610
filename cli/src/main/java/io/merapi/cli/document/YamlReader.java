package io.merapi.cli.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.schema.JsonSchema;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads YAML, and so JSON, with the values that Kubernetes' tools would find in it. */
public final class YamlReader {
  // Aliases can make a small file endless.
  private static final int MOST_VALUES = 5_000_000;
  private static final int MOST_DEPTH = 200;
  private static final Tag UNTAGGED = new Tag("tag:merapi.io:untagged");

  /** Leaves the meaning of unquoted words to {@link Scalars}. */
  private static final class Unresolved extends JsonSchema {
    @Override
    public ScalarResolver getScalarResolver() {
      return (_, unquoted) -> unquoted ? UNTAGGED : Tag.STR;
    }
  }

  private final Predicate<String> holdsText;
  private final Consumer<String> warnings;
  private int values;

  /**
   * @param holdsText the fields in and below which a number or a truth value is text, as written
   */
  public YamlReader(Predicate<String> holdsText, Consumer<String> warnings) {
    this.holdsText = holdsText;
    this.warnings = warnings;
  }

  /**
   * The documents that are not empty.
   *
   * @throws IllegalArgumentException if it is not YAML, naming the line
   */
  public List<JsonNode> read(byte[] file) {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new Unresolved())
            .setAllowNonScalarKeys(true)
            .setCodePointLimit(Integer.MAX_VALUE)
            .setMaxAliasesForCollections(MOST_VALUES)
            .setBufferSize(file.length + 1)
            .build();
    List<JsonNode> documents = new ArrayList<>();
    try {
      for (Node node :
          new Compose(settings)
              .composeAllFromInputStream(new ByteArrayInputStream(withoutJsonTabs(file)))) {
        documents.add(convert(node, false, 0));
      }
    } catch (MarkedYamlEngineException failure) {
      throw new IllegalArgumentException(line(failure.getProblemMark()) + failure.getProblem());
    } catch (ReaderException failure) {
      throw new IllegalArgumentException(
          "YAML does not allow the character U+%04X".formatted(failure.getCodePoint()));
    } catch (YamlEngineException failure) {
      throw new IllegalArgumentException(
          failure.getCause() instanceof CharacterCodingException
              ? "it is not UTF-8 text"
              : failure.getMessage());
    } catch (StackOverflowError _) {
      throw new IllegalArgumentException("it is nested too deeply");
    }
    documents.removeIf(JsonNode::isNull);
    return documents;
  }

  /** JSON may be indented with tabs, which YAML may not. Within its strings they are escaped. */
  private static byte[] withoutJsonTabs(byte[] file) {
    String text = new String(file, UTF_8);
    if (!text.contains("\t")) {
      return file;
    }
    try {
      JsonMapper.shared().readTree(text);
      return text.replace('\t', ' ').getBytes(UTF_8);
    } catch (JacksonException _) {
      return file;
    }
  }

  private JsonNode convert(Node node, boolean text, int depth) {
    if (++values > MOST_VALUES || depth > MOST_DEPTH) {
      throw new IllegalArgumentException(
          line(node.getStartMark()) + "it is too large or too deep once its aliases are filled in");
    }
    if (node instanceof MappingNode mapping) {
      return object(mapping, text, depth + 1);
    }
    if (node instanceof SequenceNode sequence) {
      ArrayNode array = JsonNodeFactory.instance.arrayNode();
      sequence.getValue().forEach(item -> array.add(convert(item, text, depth + 1)));
      return array;
    }
    String word = word(node);
    if (!node.getTag().equals(Tag.STR)) {
      JsonNode meaning = Scalars.meaning(word);
      if (!text || meaning.isNull()) {
        return meaning;
      }
    }
    return JsonNodeFactory.instance.stringNode(word);
  }

  private ObjectNode object(MappingNode mapping, boolean text, int depth) {
    ObjectNode object = Json.object();
    Set<String> seen = new HashSet<>();
    for (NodeTuple field : mapping.getValue()) {
      Node keyNode = field.getKeyNode();
      String key = word(keyNode);
      if (key.equals("<<") && keyNode.getTag().equals(UNTAGGED)) {
        merge(convert(field.getValueNode(), text, depth), object, keyNode);
        continue;
      }
      if (!seen.add(key)) {
        warnings.accept(
            line(keyNode.getStartMark()) + key + " is given again, and the last counts");
      }
      object.set(key, convert(field.getValueNode(), text || holdsText.test(key), depth));
    }
    return object;
  }

  private static void merge(JsonNode merged, ObjectNode object, Node place) {
    for (JsonNode source : merged.isArray() ? merged.values() : List.of(merged)) {
      if (!source.isObject()) {
        throw new IllegalArgumentException(line(place.getStartMark()) + "<< can merge only maps");
      }
      source.forEachEntry(object::putIfAbsent);
    }
  }

  private static String word(Node node) {
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    throw new IllegalArgumentException(
        line(node.getStartMark())
            + "a key must be a word; is this a template that was not filled in?");
  }

  private static String line(Optional<Mark> mark) {
    return mark.map(found -> "line " + (found.getLine() + 1) + ": ").orElse("");
  }
}
