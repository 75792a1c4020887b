package dev.paceproof.api.client;

import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what an answer lacks. JSON reads an absent key as null, which only a {@link Nullable} component may be. */
public final class RequiredKeys {
    private RequiredKeys() {}

    /** The name of the first component, at any depth, that is null and must not be. */
    public static Optional<String> missing(String name, @Nullable Object value) {
        return switch (value) {
            case null -> Optional.of(name);
            case List<?> items ->
                items.stream().flatMap(item -> missing(name, item).stream()).findFirst();
            case Record record ->
                Stream.of(record.getClass().getRecordComponents())
                        .flatMap(component -> missing(record, component).stream())
                        .findFirst();
            default -> Optional.empty();
        };
    }

    private static Optional<String> missing(Record record, RecordComponent component) {
        try {
            Object value = component.getAccessor().invoke(record);
            return value == null && component.getAnnotatedType().isAnnotationPresent(Nullable.class)
                    ? Optional.empty()
                    : missing(component.getName(), value);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Every view is public", e);
        }
    }
}
