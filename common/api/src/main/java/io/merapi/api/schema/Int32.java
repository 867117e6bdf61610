package io.merapi.api.schema;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** An {@code int} field that saturates: API servers store larger numbers despite the schema. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
@JacksonAnnotationsInside
@JsonDeserialize(using = Int32.Reader.class)
public @interface Int32 {
  /** With this attribute a reader refuses what is no number, as no API server has done so. */
  String UNCHECKED_SOURCE = "uncheckedSource";

  /** The same for an {@link Integer} that may be absent. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
  @JacksonAnnotationsInside
  @JsonDeserialize(using = NullableReader.class)
  @interface OrAbsent {}

  /** Reads the nearest {@code int}. */
  final class NullableReader extends ValueDeserializer<Integer> {
    @Override
    public Integer deserialize(JsonParser parser, DeserializationContext context) {
      return Reader.nearest(parser, context);
    }
  }

  /** Reads the nearest {@code int}, and an absent value as zero. */
  final class Reader extends ValueDeserializer<Integer> {
    @Override
    public Integer deserialize(JsonParser parser, DeserializationContext context) {
      return Reader.nearest(parser, context);
    }

    @Override
    public Integer getNullValue(DeserializationContext context) {
      return 0;
    }

    private static int nearest(JsonParser parser, DeserializationContext context) {
      return context.getAttribute(UNCHECKED_SOURCE) == null || parser.currentToken().isNumeric()
          ? (int) parser.getValueAsDouble()
          : context.<Integer>reportInputMismatch(Integer.class, "not a number");
    }
  }
}
