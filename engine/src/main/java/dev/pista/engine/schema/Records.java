package dev.pista.engine.schema;

import java.lang.reflect.RecordComponent;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Rebuilds the records of the model by reflection, so that a change to all of them need not list each kind. */
public final class Records {
    private static final Map<Class<?>, RecordComponent[]> COMPONENTS = new ConcurrentHashMap<>();

    private Records() {}

    /** A copy in which each component that is not null is what the function makes of its name and value. */
    public static Record rebuilt(Record value, BiFunction<String, Object, Object> change) {
        RecordComponent[] parts = COMPONENTS.computeIfAbsent(value.getClass(), Class::getRecordComponents);
        Class<?>[] types = new Class<?>[parts.length];
        @Nullable Object[] arguments = new Object[parts.length];
        try {
            for (int i = 0; i < parts.length; i++) {
                types[i] = parts[i].getType();
                Object part = parts[i].getAccessor().invoke(value);
                if (part != null) {
                    arguments[i] = change.apply(parts[i].getName(), part);
                }
            }
            return value.getClass().getConstructor(types).newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot rebuild " + value.getClass(), e);
        }
    }
}
