package dev.pista.engine.source.read;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.schema.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the statements so far in a file have chosen.
 *
 * @param usualPath the path at the start of every file
 * @param writtenPath the path as the file sets it, or null while it has not
 * @param searchPath the schemas of the path in effect, without those that PostgreSQL provides
 * @param backslashEscapes whether {@code standard_conforming_strings} is off
 * @param role the role that {@code SET ROLE} has chosen, which owns what is created
 * @param vacated the names that {@code SET SCHEMA} has taken out of their schemas; an empty name stands for all in a
 * schema that was renamed
 * @param afterTransaction what holds again at the end of the transaction, after a {@code SET LOCAL}
 */
public record FileSettings(
        List<String> usualPath,
        @Nullable List<String> writtenPath,
        List<String> searchPath,
        @Nullable String tablespace,
        @Nullable String accessMethod,
        boolean backslashEscapes,
        @Nullable String role,
        Set<Name> vacated,
        @Nullable FileSettings afterTransaction) {

    public static FileSettings initial(List<String> searchPath) {
        // Interned, as the lexer's words and the catalog's names are, since every id holds one of these.
        List<String> path = searchPath.stream().map(String::intern).toList();
        return new FileSettings(path, null, path, null, null, false, null, Set.of(), null);
    }

    /** Where an object with a bare name is created. */
    String creationSchema() {
        List<String> path = searchPath.isEmpty() ? usualPath : searchPath;
        return path.isEmpty() ? "public" : path.get(0);
    }

    /** The schemas in which a bare name may be found. */
    List<String> pathFor(String name) {
        return vacated.isEmpty()
                ? searchPath
                : searchPath.stream()
                        .filter(schema ->
                                !vacated.contains(new Name(schema, name)) && !vacated.contains(new Name(schema, "")))
                        .toList();
    }

    /** The same with {@code pg_catalog}, as an empty name. It comes first unless the file puts it elsewhere. */
    List<String> lookupOrder(String name) {
        List<String> ahead = writtenPath == null
                ? List.of()
                : writtenPath.subList(0, Math.max(0, writtenPath.indexOf("pg_catalog")));
        List<String> order = new ArrayList<>(pathFor(name));
        order.add((int) order.stream().filter(ahead::contains).count(), "");
        return order;
    }

    /** Whether a built-in object hides the one that a name has been taken for, if the two are alike. */
    boolean findsBuiltInBefore(Name written, Name found) {
        List<String> order = lookupOrder(written.name());
        return written.schema().isEmpty() && order.indexOf("") <= order.indexOf(found.schema());
    }

    FileSettings withPath(@Nullable List<String> written) {
        List<String> path = written == null
                ? usualPath
                : written.stream()
                        .filter(schema ->
                                !Set.of("", "$user", "pg_catalog", "pg_temp").contains(schema))
                        .distinct()
                        .toList();
        return new FileSettings(
                usualPath, written, path, tablespace, accessMethod, backslashEscapes, role, vacated, afterTransaction);
    }

    FileSettings withStorage(@Nullable String otherTablespace, @Nullable String otherAccessMethod) {
        return new FileSettings(
                usualPath,
                writtenPath,
                searchPath,
                otherTablespace,
                otherAccessMethod,
                backslashEscapes,
                role,
                vacated,
                afterTransaction);
    }

    FileSettings withBackslashEscapes(boolean on) {
        return new FileSettings(
                usualPath, writtenPath, searchPath, tablespace, accessMethod, on, role, vacated, afterTransaction);
    }

    FileSettings withRole(@Nullable String other) {
        return new FileSettings(
                usualPath,
                writtenPath,
                searchPath,
                tablespace,
                accessMethod,
                backslashEscapes,
                other,
                vacated,
                afterTransaction);
    }

    FileSettings withVacated(Name name, boolean isVacated) {
        if (vacated.contains(name) == isVacated) {
            return this;
        }
        Set<Name> names = Stream.concat(vacated.stream(), Stream.of(name))
                .filter(other -> isVacated || !other.equals(name))
                .collect(toSet());
        return new FileSettings(
                usualPath,
                writtenPath,
                searchPath,
                tablespace,
                accessMethod,
                backslashEscapes,
                role,
                names,
                afterTransaction == null ? null : afterTransaction.withVacated(name, isVacated));
    }

    /** The settings after a change that lasts to the end of the transaction, or else of the file. */
    FileSettings changed(UnaryOperator<FileSettings> change, boolean local) {
        FileSettings now = change.apply(this);
        FileSettings later =
                local ? endOfTransaction() : afterTransaction == null ? null : change.apply(afterTransaction);
        return new FileSettings(
                usualPath,
                now.writtenPath,
                now.searchPath,
                now.tablespace,
                now.accessMethod,
                now.backslashEscapes,
                now.role,
                vacated,
                later);
    }

    FileSettings endOfTransaction() {
        return afterTransaction == null ? this : afterTransaction;
    }
}
