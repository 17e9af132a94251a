package dev.pista.engine.schema;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Rebuilds the records of the model by reflection, so that a change to all of them need not list each kind. */
public final class Records {
    private static final Map<Class<?>, Field[]> COMPONENTS = new ConcurrentHashMap<>();
    private static final Map<Class<?>, Constructor<?>> CONSTRUCTORS = new ConcurrentHashMap<>();

    private Records() {}

    /** A copy in which each component that is not null is what the function makes of its name and value. */
    public static Record rebuilt(Record value, BiFunction<String, Object, Object> change) {
        Field[] parts = components(value);
        @Nullable Object[] arguments = new Object[parts.length];
        boolean changed = false;
        for (int i = 0; i < parts.length; i++) {
            Object part = read(parts[i], value);
            arguments[i] = part == null ? null : change.apply(parts[i].getName(), part);
            changed |= arguments[i] != part;
        }
        try {
            return changed
                    ? (Record) CONSTRUCTORS
                            .computeIfAbsent(value.getClass(), type -> constructor(type, parts))
                            .newInstance(arguments)
                    : value;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot rebuild " + value.getClass(), e);
        }
    }

    /** As fields, since the first calls of an accessor by reflection cost more than a short command gains by them. */
    public static Field[] components(Record value) {
        Field[] known = COMPONENTS.get(value.getClass());
        return known != null ? known : COMPONENTS.computeIfAbsent(value.getClass(), Records::fields);
    }

    public static @Nullable Object read(Field component, Record value) {
        try {
            return component.get(value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot read " + component, e);
        }
    }

    private static Field[] fields(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        Field[] fields = new Field[components.length];
        try {
            for (int i = 0; i < fields.length; i++) {
                fields[i] = type.getDeclaredField(components[i].getName());
            }
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException("cannot read " + type, e);
        }
        Field.setAccessible(fields, true);
        return fields;
    }

    private static Constructor<?> constructor(Class<?> type, Field[] parts) {
        try {
            return type.getConstructor(Arrays.stream(parts).map(Field::getType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("cannot rebuild " + type, e);
        }
    }
}
