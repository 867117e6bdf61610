package io.merapi.api.schema;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Map;

/**
 * A map from resource names to quantities, kept as text for {@link io.merapi.api.Quantities}.
 *
 * <p>The schema lets through values such as {@code 1e1.5} and {@code 1e999999999}, on which the
 * {@code equals} and {@code hashCode} of fabric8's {@link Quantity} throw or never return.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
@JacksonAnnotationsInside
@SchemaFrom(type = ResourceList.Schema.class)
public @interface ResourceList {
  /** What the CRD says of such a field. */
  interface Schema extends Map<String, Quantity> {}
}
