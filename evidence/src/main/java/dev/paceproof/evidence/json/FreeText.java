package dev.paceproof.evidence.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonSerialize;

/**
 * Marks the part of a result whose text need not recur: a sentence that a release may reword, or a path that depends on
 * where the evidence lies. It may be text, or a list or a map of texts. {@code verify} holds it to its shape alone, and
 * every part without this mark to its value.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.FIELD})
@JacksonAnnotationsInside
@JsonSerialize(using = FreeText.Writer.class)
public @interface FreeText {

    /** Writes the text as it is, unless the writer's attribute {@code FreeText.class} gives a placeholder for it. */
    final class Writer extends ValueSerializer<Object> {
        @Override
        public void serialize(Object value, JsonGenerator out, SerializationContext context) {
            context.writeValue(
                    out,
                    context.getAttribute(FreeText.class) instanceof String placeholder
                            ? replaced(value, placeholder)
                            : value);
        }

        @Override
        public boolean isEmpty(SerializationContext context, Object value) {
            return value instanceof List<?> list && list.isEmpty();
        }

        private static @Nullable Object replaced(@Nullable Object value, String placeholder) {
            return switch (value) {
                case null -> null;
                case List<?> list -> list.stream().map(_ -> placeholder).toList();
                case Map<?, ?> map -> {
                    Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
                    map.forEach((key, text) -> copy.put(key, replaced(text, placeholder)));
                    yield copy;
                }
                default -> placeholder;
            };
        }
    }
}
